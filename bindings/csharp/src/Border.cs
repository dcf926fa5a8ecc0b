// What every call needs on its way to the native library and back.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Millpond;

/// <summary>A call was refused. It has changed nothing, unless its status is a panic.</summary>
public sealed class MillpondException : Exception
{
    internal MillpondException(Status status, string message) : base(message) => Status = status;

    /// <summary>The kind of refusal. The message is for people, and may change.</summary>
    public Status Status { get; }
}

internal static unsafe partial class Native
{
    private static readonly UTF8Encoding Utf8 = new(false, throwOnInvalidBytes: true);

    internal static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw new MillpondException(status, ReadText(mp_last_error()));
        }
    }

    internal static T Check<T>(Status status, T result)
    {
        Check(status);
        return result;
    }

    internal static T? Check<T>(Status status, T result, bool found) where T : struct =>
        Check(status, found) ? result : null;

    /// <summary>Mono would throw this too, but would then never free the call's other handle.</summary>
    internal static T Open<T>(T handle) where T : Owned =>
        handle.IsClosed ? throw new ObjectDisposedException(typeof(T).Name) : handle;

    internal static string ReadText(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

    internal static string? ReadName(ReadOnlySpan<byte> name) => name.IsEmpty ? null : Utf8.GetString(name[..^1]);

    internal static byte[]? Text(string? text) => text switch
    {
        null => null,
        _ when text.Contains('\0') => throw new MillpondException(Status.Invalid, "text holds a zero character"),
        _ => Utf8.GetBytes(text + '\0'),
    };

    internal static byte[] TakeBytes(Status status, BytesHandle bytes)
    {
        using (bytes)
        {
            Check(status);
            return new ReadOnlySpan<byte>(mp_bytes_data(bytes), checked((int)mp_bytes_length(bytes))).ToArray();
        }
    }
}

/// <summary>An array that one bulk call fills again and again.</summary>
internal unsafe struct Results<T> where T : unmanaged
{
    internal delegate Status Call<TArgument>(WorldHandle world, TArgument argument, T* buffer, nuint capacity, nuint* count);

    private T[]? _items;

    internal ReadOnlySpan<T> Read<TArgument>(WorldHandle world, TArgument argument, Call<TArgument> call)
    {
        while (true)
        {
            nuint count;
            Status status;
            fixed (T* buffer = _items)
            {
                status = call(world, argument, buffer, (nuint)(_items?.Length ?? 0), &count);
            }
            if (status != Status.ShortBuffer)
            {
                Native.Check(status);
                return _items.AsSpan(0, (int)count);
            }
            _items = new T[checked((int)(count + (count / 2)))];
        }
    }
}

/// <summary>Something that the native library made. It is freed once, and never during a call.</summary>
internal abstract class Owned() : SafeHandle(IntPtr.Zero, ownsHandle: true)
{
    public override bool IsInvalid => handle == IntPtr.Zero;

    protected abstract void Free();

    protected override bool ReleaseHandle()
    {
        Free();
        return true;
    }
}

internal sealed class WorldHandle : Owned
{
    protected override void Free() => Native.mp_world_free(handle);
}

internal sealed class SnapshotHandle : Owned
{
    protected override void Free() => Native.mp_snapshot_free(handle);
}

internal sealed class LevelHandle : Owned
{
    protected override void Free() => Native.mp_level_free(handle);
}

internal sealed class BytesHandle : Owned
{
    protected override void Free() => Native.mp_bytes_free(handle);
}
