// Pools, channels and liquids.

using System;
using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<PoolId> _connectedPools;
    private Results<Pool> _pools;
    private Results<Pool> _channels;
    private Results<ChannelColumn> _channelColumns;

    /// <summary>Adds a rectangular pool. To cut solids out of it, add both as a region.</summary>
    public PoolId AddPool(PoolDef def, string? name = null)
    {
        fixed (byte* text = Text(name))
        {
            def.name = text;
            return Check(mp_world_add_pool(_handle, def, out var id), id);
        }
    }

    /// <summary>Removes a pool or a channel, with its links, sources, forces and wave makers.</summary>
    public void RemovePool(PoolId id) =>
        Check(mp_world_remove_pool(_handle, id));

    /// <summary>Moves a pool, with its liquid and its basin.</summary>
    public void MovePool(PoolId id, Vec2 position) =>
        Check(mp_world_move_pool(_handle, id, position));

    /// <summary>Gives a rectangular pool a new width and depth. Its left edge and its level stay.</summary>
    public void ResizePool(PoolId id, Vec2 size) =>
        Check(mp_world_resize_pool(_handle, id, size));

    /// <summary>Moves a pool's level to <c>y</c> over <c>seconds</c>, or at once if that is 0.</summary>
    public void SetLevel(PoolId id, float y, float seconds = 0) =>
        Check(mp_world_set_level(_handle, id, y, seconds));

    /// <summary>A pool's liquid, ripples, waves and current.</summary>
    public PoolSettings GetPoolSettings(PoolId id) =>
        Check(mp_world_pool_settings(_handle, id, out var result), result);

    /// <summary>Changes a pool's liquid, ripples, waves and current.</summary>
    public void SetPoolSettings(PoolId id, in PoolSettings settings) =>
        Check(mp_world_set_pool_settings(_handle, id, settings));

    /// <summary>Splashes the surface at or below <c>point</c>, as something <c>width</c> px wide that falls at <c>speed</c> px/s would. Returns whether there was an open surface.</summary>
    public bool Splash(Vec2 point, float width, float speed) =>
        Check(mp_world_splash(_handle, point, width, speed, out var result), result);

    /// <summary>One pool, compartment or channel.</summary>
    public Pool GetPool(PoolId id) =>
        Check(mp_world_pool(_handle, id, out var result), result);

    /// <summary>Every pool in id order, but for compartments and channels.</summary>
    public ReadOnlySpan<Pool> Pools() =>
        _pools.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_pools(world, buffer, capacity, count));

    /// <summary>The pool, compartment or channel with this name.</summary>
    public PoolId? FindPool(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_pool(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Adds a channel, which has the id of a pool. Its bed, and its surface at the start, go from left to right.</summary>
    public PoolId AddChannel(ChannelDef def, ReadOnlySpan<Vec2> bed, ReadOnlySpan<Vec2> surface = default, string? name = null)
    {
        fixed (byte* text = Text(name))
        fixed (Vec2* bedStart = bed)
        fixed (Vec2* surfaceStart = surface)
        {
            def.name = text;
            def.bed = bedStart;
            def.bed_count = (nuint)bed.Length;
            def.surface = surfaceStart;
            def.surface_count = (nuint)surface.Length;
            return Check(mp_world_add_channel(_handle, def, out var id), id);
        }
    }

    /// <summary>A channel's def.</summary>
    public ChannelDef GetChannel(PoolId id) =>
        Check(mp_world_channel(_handle, id, out var result), result);

    /// <summary>Changes a channel's friction, damping, ends or inflow, and its bed if one is given.</summary>
    public void SetChannel(PoolId id, ChannelDef def, ReadOnlySpan<Vec2> bed = default)
    {
        fixed (Vec2* bedStart = bed)
        {
            def.bed = bedStart;
            def.bed_count = (nuint)bed.Length;
            Check(mp_world_set_channel(_handle, id, def));
        }
    }

    /// <summary>Every channel, in id order.</summary>
    public ReadOnlySpan<Pool> Channels() =>
        _channels.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_channels(world, buffer, capacity, count));

    /// <summary>A channel's columns, from left to right.</summary>
    public ReadOnlySpan<ChannelColumn> ChannelColumns(PoolId id) =>
        _channelColumns.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_channel_columns(world, it, buffer, capacity, count));

    /// <summary>Defines a liquid.</summary>
    public LiquidId AddLiquid(LiquidDef def, string name)
    {
        fixed (byte* text = Text(name))
        {
            def.name = text;
            return Check(mp_world_add_liquid(_handle, def, out var id), id);
        }
    }

    /// <summary>A liquid's def.</summary>
    public LiquidDef GetLiquid(LiquidId id) =>
        Check(mp_world_liquid(_handle, id, out var result), result);

    /// <summary>Changes a liquid in every pool that holds it.</summary>
    public void SetLiquid(LiquidId id, in LiquidDef def) =>
        Check(mp_world_set_liquid(_handle, id, def));

    /// <summary>The liquid with this name, in any letter case.</summary>
    public LiquidId? FindLiquid(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_liquid(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Sets what two liquids make. <c>product</c> is read only if that is a liquid.</summary>
    public void SetReaction(LiquidId first, LiquidId second, Reaction reaction, LiquidId product = default) =>
        Check(mp_world_set_reaction(_handle, first, second, reaction, product));

    /// <summary>Pours <c>volume</c> px² of free liquid at a point. Returns how much there was room for.</summary>
    public double Pour(Vec2 point, LiquidId liquid, double volume) =>
        Check(mp_world_pour(_handle, point, liquid, volume, out var result), result);

    /// <summary>Takes up to <c>volume</c> px² from the liquid at a point, if there is any.</summary>
    public Scoop? Scoop(Vec2 point, double volume) =>
        Check(mp_world_scoop(_handle, point, volume, out var result, out var found), result, found);

    /// <summary>A pool, and all that are one liquid with it, in id order.</summary>
    public ReadOnlySpan<PoolId> ConnectedPools(PoolId id) =>
        _connectedPools.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_connected_pools(world, it, buffer, capacity, count));

    /// <summary>Changes the liquid of a pool and of all its connected pools.</summary>
    public void SetConnectedLiquid(PoolId id, LiquidId liquid) =>
        Check(mp_world_set_connected_liquid(_handle, id, liquid));
}
