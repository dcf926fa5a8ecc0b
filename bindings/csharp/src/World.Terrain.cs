// Solids, regions and digging.

using System;
using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<RegionId> _regions;
    private Results<PoolId> _regionPools;
    private Results<SolidId> _solids;

    /// <summary>Adds a solid. It displaces no liquid: for that, add it in a region.</summary>
    public SolidId AddSolid(in SolidDef def) =>
        Check(mp_world_add_solid(_handle, def, out var result), result);

    /// <summary>One solid, where it is now.</summary>
    public SolidDef GetSolid(SolidId id) =>
        Check(mp_world_solid(_handle, id, out var result), result);

    /// <summary>Every solid, in id order.</summary>
    public ReadOnlySpan<SolidId> Solids() =>
        _solids.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_solids(world, buffer, capacity, count));

    /// <summary>The solid with this name.</summary>
    public SolidId? FindSolid(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_solid(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Puts another solid in the place of one. It carries nothing there.</summary>
    public void SetSolid(SolidId id, in SolidDef def) =>
        Check(mp_world_set_solid(_handle, id, def));

    /// <summary>Starts, turns or stops a solid. It is cheap enough for every tick.</summary>
    public void SetSolidVelocity(SolidId id, Vec2 velocity) =>
        Check(mp_world_set_solid_velocity(_handle, id, velocity));

    /// <summary>Removes a solid.</summary>
    public void RemoveSolid(SolidId id) =>
        Check(mp_world_remove_solid(_handle, id));

    /// <summary>Adds solids and liquid of any shape. Cells are lines of <c>#</c> for solid, <c>~</c> for liquid and <c>.</c> for air, and need a name.</summary>
    public RegionId AddRegion(
        RegionDef def, string? name = null, string? rows = null, ReadOnlySpan<SolidDef> solids = default,
        ReadOnlySpan<PoolDef> pools = default, ReadOnlySpan<byte> volumes = default)
    {
        fixed (byte* text = Text(name), lines = Text(rows))
        fixed (SolidDef* solidsStart = solids)
        fixed (PoolDef* poolsStart = pools)
        fixed (byte* volumesStart = volumes)
        {
            def.name = text;
            def.rows = lines;
            def.solids = solidsStart;
            def.solid_count = (nuint)solids.Length;
            def.pools = poolsStart;
            def.pool_count = (nuint)pools.Length;
            def.volumes = volumesStart;
            def.volumes_length = (nuint)volumes.Length;
            return Check(mp_world_add_region(_handle, def, out var id), id);
        }
    }

    /// <summary>Streams a level's liquid and solids in, as a region. The prefix goes before their names.</summary>
    public RegionId AddLevel(Level level, string prefix = "", Vec2 offset = default, ReadOnlySpan<byte> volumes = default)
    {
        fixed (byte* text = Text(prefix), start = volumes)
        {
            return Check(mp_world_add_level(_handle, Open(level.Handle), text, offset, start, (nuint)volumes.Length, out var id), id);
        }
    }

    /// <summary>Removes a region. Returns its volumes, to add it with again.</summary>
    public byte[] RemoveRegion(RegionId id) =>
        TakeBytes(mp_world_remove_region(_handle, id, out var bytes), bytes);

    /// <summary>Takes a rectangle out of every solid that does not move. Pools that it touches become free.</summary>
    public void Dig(Vec2 position, Vec2 size) =>
        Check(mp_world_dig(_handle, position, size));

    /// <summary>Makes a rectangle solid, and pushes its liquid aside. Returns the px² that had nowhere to go.</summary>
    public double Fill(Vec2 position, Vec2 size) =>
        Check(mp_world_fill(_handle, position, size, out var result), result);

    /// <summary>Every region, in id order.</summary>
    public ReadOnlySpan<RegionId> Regions() =>
        _regions.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_regions(world, buffer, capacity, count));

    /// <summary>The pools that a region was added with, less any that have been removed.</summary>
    public ReadOnlySpan<PoolId> RegionPools(RegionId id) =>
        _regionPools.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_region_pools(world, it, buffer, capacity, count));
}
