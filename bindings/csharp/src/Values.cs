// The small types that every call shares.

using System.Numerics;

namespace Millpond;

public partial record struct Vec2
{
    /// <summary>From its parts.</summary>
    public Vec2(float x, float y) => (X, Y) = (x, y);

    /// <summary>So that <c>(x, y)</c> will do for one.</summary>
    public static implicit operator Vec2((float X, float Y) pair) => new(pair.X, pair.Y);

    /// <summary>From the runtime's own vector.</summary>
    public static implicit operator Vec2(Vector2 vector) => new(vector.X, vector.Y);

    /// <summary>To the runtime's own vector.</summary>
    public static implicit operator Vector2(Vec2 vector) => new(vector.X, vector.Y);
}

/// <summary>Names one of a world's liquids: one of these, or one that was added.</summary>
public enum LiquidId : uint
{
    /// <summary>Density 1, and harmless.</summary>
    Water = 0,
    /// <summary>Dense and thick; 50 damage a second.</summary>
    Lava = 1,
    /// <summary>25 damage a second.</summary>
    Acid = 2,
}

/// <summary>A <c>float?</c>, as the native library lays one out. Its <c>default</c> is 0, and not null.</summary>
public readonly record struct OptionalFloat
{
    private const float Unset = -1e10f;

    private readonly float _number;

    private OptionalFloat(float number) => _number = number;

    /// <summary>The number, or null.</summary>
    public float? Value => _number == Unset ? null : _number;

    /// <summary>So that a number or null will do for one.</summary>
    public static implicit operator OptionalFloat(float? value) => new(value ?? Unset);
}
