// Reading names, and giving those that do not come with a def.

using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<byte> _name;

    /// <summary>An entity's name, if it has one.</summary>
    public string? EntityName(EntityId id) =>
        ReadName(_name.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_entity_name(world, it, buffer, capacity, count)));

    /// <summary>A pool's name, if it has one.</summary>
    public string? PoolName(PoolId id) =>
        ReadName(_name.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_pool_name(world, it, buffer, capacity, count)));

    /// <summary>Names a solid, so that it can be found again after a save.</summary>
    public void SetSolidName(SolidId id, string name)
    {
        fixed (byte* text = Text(name))
        {
            Check(mp_world_set_solid_name(_handle, id, text));
        }
    }

    /// <summary>Names a source, so that it can be found again after a save.</summary>
    public void SetSourceName(SourceId id, string name)
    {
        fixed (byte* text = Text(name))
        {
            Check(mp_world_set_source_name(_handle, id, text));
        }
    }

    /// <summary>Names a force, so that it can be found again after a save.</summary>
    public void SetForceName(ForceId id, string name)
    {
        fixed (byte* text = Text(name))
        {
            Check(mp_world_set_force_name(_handle, id, text));
        }
    }

    /// <summary>Names a wave maker, so that it can be found again after a save.</summary>
    public void SetWaveMakerName(WaveMakerId id, string name)
    {
        fixed (byte* text = Text(name))
        {
            Check(mp_world_set_wave_maker_name(_handle, id, text));
        }
    }

    /// <summary>Names a link, so that it can be found again after a save.</summary>
    public void SetLinkName(LinkId id, string name)
    {
        fixed (byte* text = Text(name))
        {
            Check(mp_world_set_link_name(_handle, id, text));
        }
    }
}
