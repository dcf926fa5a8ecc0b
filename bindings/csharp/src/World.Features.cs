// Sources, forces, wave makers and links.

using System;
using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<SourceId> _sources;
    private Results<ForceId> _forces;
    private Results<WaveMakerId> _waveMakers;
    private Results<LinkId> _links;

    /// <summary>Adds a source.</summary>
    public SourceId AddSource(in SourceDef def) =>
        Check(mp_world_add_source(_handle, def, out var result), result);

    /// <summary>A source's def.</summary>
    public SourceDef GetSource(SourceId id) =>
        Check(mp_world_source(_handle, id, out var result), result);

    /// <summary>Changes a source.</summary>
    public void SetSource(SourceId id, in SourceDef def) =>
        Check(mp_world_set_source(_handle, id, def));

    /// <summary>Starts a source again, as if it were new.</summary>
    public void RestartSource(SourceId id) =>
        Check(mp_world_restart_source(_handle, id));

    /// <summary>Removes a source.</summary>
    public void RemoveSource(SourceId id) =>
        Check(mp_world_remove_source(_handle, id));

    /// <summary>The source with this name.</summary>
    public SourceId? FindSource(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_source(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Adds a force.</summary>
    public ForceId AddForce(in ForceDef def) =>
        Check(mp_world_add_force(_handle, def, out var result), result);

    /// <summary>A force's def.</summary>
    public ForceDef GetForce(ForceId id) =>
        Check(mp_world_force(_handle, id, out var result), result);

    /// <summary>Changes a force.</summary>
    public void SetForce(ForceId id, in ForceDef def) =>
        Check(mp_world_set_force(_handle, id, def));

    /// <summary>Starts a force again, as if it were new.</summary>
    public void RestartForce(ForceId id) =>
        Check(mp_world_restart_force(_handle, id));

    /// <summary>Removes a force.</summary>
    public void RemoveForce(ForceId id) =>
        Check(mp_world_remove_force(_handle, id));

    /// <summary>The force with this name.</summary>
    public ForceId? FindForce(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_force(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Adds a wave maker.</summary>
    public WaveMakerId AddWaveMaker(in WaveMakerDef def) =>
        Check(mp_world_add_wave_maker(_handle, def, out var result), result);

    /// <summary>A wave maker's def.</summary>
    public WaveMakerDef GetWaveMaker(WaveMakerId id) =>
        Check(mp_world_wave_maker(_handle, id, out var result), result);

    /// <summary>Changes a wave maker.</summary>
    public void SetWaveMaker(WaveMakerId id, in WaveMakerDef def) =>
        Check(mp_world_set_wave_maker(_handle, id, def));

    /// <summary>Starts a wave maker again, as if it were new.</summary>
    public void RestartWaveMaker(WaveMakerId id) =>
        Check(mp_world_restart_wave_maker(_handle, id));

    /// <summary>Removes a wave maker.</summary>
    public void RemoveWaveMaker(WaveMakerId id) =>
        Check(mp_world_remove_wave_maker(_handle, id));

    /// <summary>The wave maker with this name.</summary>
    public WaveMakerId? FindWaveMaker(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_wave_maker(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>Adds a link.</summary>
    public LinkId AddLink(in LinkDef def) =>
        Check(mp_world_add_link(_handle, def, out var result), result);

    /// <summary>A link's def.</summary>
    public LinkDef GetLink(LinkId id) =>
        Check(mp_world_link(_handle, id, out var result), result);

    /// <summary>Changes a link.</summary>
    public void SetLink(LinkId id, in LinkDef def) =>
        Check(mp_world_set_link(_handle, id, def));

    /// <summary>Removes a link.</summary>
    public void RemoveLink(LinkId id) =>
        Check(mp_world_remove_link(_handle, id));

    /// <summary>The link with this name.</summary>
    public LinkId? FindLink(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_link(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>What passed through a link on the last tick, in px² a second; negative towards its <c>from</c>.</summary>
    public float LinkRate(LinkId id) =>
        Check(mp_world_link_rate(_handle, id, out var result), result);

    /// <summary>Every source, in id order.</summary>
    public ReadOnlySpan<SourceId> Sources() =>
        _sources.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_sources(world, buffer, capacity, count));

    /// <summary>Every force, in id order.</summary>
    public ReadOnlySpan<ForceId> Forces() =>
        _forces.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_forces(world, buffer, capacity, count));

    /// <summary>Every wave maker, in id order.</summary>
    public ReadOnlySpan<WaveMakerId> WaveMakers() =>
        _waveMakers.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_wave_makers(world, buffer, capacity, count));

    /// <summary>Every link, in id order.</summary>
    public ReadOnlySpan<LinkId> Links() =>
        _links.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_links(world, buffer, capacity, count));
}
