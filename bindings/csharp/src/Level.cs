// Scenes, Tiled maps and LDtk projects.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static Millpond.Native;

namespace Millpond;

/// <summary>A scene, a Tiled map, levels of an LDtk project or a saved world, read and ready to run.</summary>
public sealed unsafe class Level : IDisposable
{
    private Level(LevelHandle handle)
    {
        Handle = handle;
        Check(mp_level_warnings(handle, out var text));
        Warnings = ReadText(text).Split('\n', StringSplitOptions.RemoveEmptyEntries);
    }

    /// <summary>What is odd about the file, but did not stop it being read.</summary>
    public IReadOnlyList<string> Warnings { get; }

    internal LevelHandle Handle { get; }

    /// <summary>Reads a file, and those that it refers to. Its kind is told from its content.</summary>
    public static Level Open(string path, LoadOptions? options = null)
    {
        using var pins = new Pins();
        return new(Check(mp_level_open(pins.Text(path), (options ?? new()).Pin(pins), out var level), level));
    }

    /// <summary>Reads one file from memory, and opens no other, so it suits levels that you do not trust.</summary>
    public static Level FromBytes(ReadOnlySpan<byte> bytes, LoadOptions? options = null)
    {
        using var pins = new Pins();
        fixed (byte* start = bytes)
        {
            return new(Check(mp_level_from_bytes(start, (nuint)bytes.Length, (options ?? new()).Pin(pins), out var level), level));
        }
    }

    /// <summary>Makes a world that holds all of the level.</summary>
    public World ToWorld() => new(Check(mp_level_to_world(Handle, out var world), world));

    /// <summary>Frees it. Worlds that were made from it go on.</summary>
    public void Dispose() => Handle.Dispose();
}

/// <summary>Chooses levels from a project, and corrects what is taken as liquid or solid.</summary>
public sealed class LoadOptions
{
    /// <summary>The only level of an LDtk project, or map of a Tiled world, to load.</summary>
    public string? Level { get; set; }

    /// <summary>The world of an LDtk project that has several. By default the first.</summary>
    public string? World { get; set; }

    /// <summary>The <c>worldDepth</c> of an LDtk project to load.</summary>
    public int Depth { get; set; }

    /// <summary>Floods all that is open below this y.</summary>
    public float? WaterLine { get; set; }

    /// <summary>Turns on free liquid, whatever the level says.</summary>
    public bool FreeLiquid { get; set; }

    /// <summary>Lets a map with no liquid make a world.</summary>
    public bool AllowDry { get; set; }

    /// <summary>Corrections, such as <c>("lava", "layer:Sea")</c>. A role is a liquid, <c>solid</c>, <c>one_way</c> or <c>ignore</c>.</summary>
    public IList<(string Role, string Selector)> Overrides { get; } = [];

    /// <summary>Files by their paths. If there are any, these are read, and never the disk.</summary>
    public IDictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();

    internal unsafe MpLoadOptions Pin(Pins pins)
    {
        var overrides = Overrides.Select(it => new MpOverride { role = pins.Text(it.Role), selector = pins.Text(it.Selector) });
        var files = Files.Select(it => new MpFile { path = pins.Text(it.Key), bytes = pins.Hold(it.Value), length = (nuint)it.Value.Length });
        return mp_load_options_default() with
        {
            level = pins.Text(Level),
            world = pins.Text(World),
            overrides = pins.Hold(overrides.ToArray()),
            override_count = (nuint)Overrides.Count,
            files = pins.Hold(files.ToArray()),
            file_count = (nuint)Files.Count,
            Depth = Depth,
            WaterLine = WaterLine,
            FreeLiquid = FreeLiquid,
            AllowDry = AllowDry,
        };
    }
}

/// <summary>Keeps arrays where they are, for a call that takes pointers to pointers.</summary>
internal sealed unsafe class Pins : IDisposable
{
    private readonly List<GCHandle> _held = [];

    internal T* Hold<T>(T[]? items) where T : unmanaged
    {
        _held.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
        return (T*)_held[^1].AddrOfPinnedObject();
    }

    internal byte* Text(string? text) => Hold(Native.Text(text));

    public void Dispose() => _held.ForEach(held => held.Free());
}
