// A world as a whole: making it, stepping it, and keeping it.

using System;
using static Millpond.Native;

namespace Millpond;

/// <summary>Liquid, and all that is in it. Units are px and seconds, and y points down.</summary>
/// <remarks>
/// One thread may use it at a time. A span that it returns is overwritten by the next call of the same method.
/// </remarks>
public sealed unsafe partial class World : IDisposable
{
    private Results<WorldEvent> _events;

    private readonly WorldHandle _handle;

    internal World(WorldHandle handle) => _handle = handle;

    /// <summary>An empty world, with every default.</summary>
    public World() : this(WorldDef.Default) { }

    /// <summary>An empty world.</summary>
    public World(in WorldDef def) => Check(mp_world_new(def, out _handle));

    /// <summary>The same calls give the same bits in every release that has the same number here.</summary>
    public static uint SimVersion => mp_sim_version();

    /// <summary>The release of the native library: 10,000 times its major number, 100 times its minor, and its patch.</summary>
    public static uint Version => mp_version();

    /// <summary>What holds for all of it.</summary>
    public WorldDef Def => Check(mp_world_def(_handle, out var def), def);

    /// <summary>The steps that it has taken.</summary>
    public ulong Tick => Check(mp_world_tick(_handle, out var tick), tick);

    /// <summary>Sets how many threads large worlds share, once and before any world is made. With 1, none is started. By default there is one for each core.</summary>
    public static void SetThreads(uint count) => Check(mp_set_threads(count));

    /// <summary>Opens a saved world, from any language's binding or from the tool.</summary>
    public static World FromBytes(ReadOnlySpan<byte> bytes)
    {
        fixed (byte* start = bytes)
        {
            return new(Check(mp_world_from_bytes(start, (nuint)bytes.Length, out var world), world));
        }
    }

    /// <summary>Frees it. Any later call throws <see cref="ObjectDisposedException"/>.</summary>
    public void Dispose() => _handle.Dispose();

    /// <summary>Advances by one tick, and replaces the events.</summary>
    public void Step() =>
        Check(mp_world_step(_handle));

    /// <summary>Takes as many steps as <c>seconds</c> of frame time are worth, and keeps the events of all.</summary>
    public Advance Advance(float seconds) =>
        Check(mp_world_advance(_handle, seconds, out var result), result);

    /// <summary>What happened in the last step or advance.</summary>
    public ReadOnlySpan<WorldEvent> Events() =>
        _events.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_events(world, buffer, capacity, count));

    /// <summary>A hash of all that decides the future. It costs several steps.</summary>
    public ulong Hash() =>
        Check(mp_world_hash(_handle, out var result), result);

    /// <summary>Saves all of the world but its particles and foam.</summary>
    public byte[] ToBytes() =>
        TakeBytes(mp_world_to_bytes(_handle, out var bytes), bytes);

    /// <summary>Overwrites a snapshot. That allocates nothing unless the world has outgrown it.</summary>
    public void SnapshotInto(Snapshot snapshot) => Check(mp_world_snapshot_into(_handle, Open(snapshot.Handle)));

    /// <summary>Goes back to a snapshot, of this world or of any other.</summary>
    public void Restore(Snapshot snapshot) => Check(mp_world_restore(_handle, Open(snapshot.Handle)));

    /// <summary>Starts to record, for <c>millpond replay</c> and <c>diff</c>, with a hash every <c>hashInterval</c> ticks.</summary>
    public void StartRecording(uint hashInterval = 600) =>
        Check(mp_world_start_recording(_handle, hashInterval));

    /// <summary>Takes the whole ticks that have been recorded since the last call, to add to a file.</summary>
    public byte[] TakeRecording() =>
        TakeBytes(mp_world_take_recording(_handle, out var bytes), bytes);

    /// <summary>Ends the recording, and takes the rest of it.</summary>
    public byte[] StopRecording() =>
        TakeBytes(mp_world_stop_recording(_handle, out var bytes), bytes);

}

/// <summary>A world at one tick, for rollback. A new one is that of an empty world.</summary>
public sealed class Snapshot : IDisposable
{
    internal SnapshotHandle Handle { get; } = Check(mp_snapshot_new(out var handle), handle);

    /// <summary>Frees it.</summary>
    public void Dispose() => Handle.Dispose();
}
