// Where each def starts. Their fields are in Native.g.cs.

using System;
using static Millpond.Native;

namespace Millpond;

public partial struct WorldDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static WorldDef Default => mp_world_def_default();
}

public partial struct PoolDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static PoolDef Default => mp_pool_def_default();

    /// <summary>Still water whose surface starts at the position.</summary>
    public static PoolDef Rect(Vec2 position, Vec2 size) =>
        Default with { Position = position, Size = size };

    /// <summary>An endless ocean with its surface at this y.</summary>
    public static PoolDef Ocean(float y, float depth) =>
        Default with { Position = (0, y), Size = (1, depth), Endless = true };
}

public partial struct PoolSettings
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static PoolSettings Default => mp_pool_settings_default();
}

public partial struct RippleDef
{
    /// <summary>Ripples that are ready tuned.</summary>
    public static RippleDef Preset(RipplePreset preset) => Check(mp_ripple_def_preset(preset, out var def), def);
}

public partial struct LiquidDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static LiquidDef Default => mp_liquid_def_default();
}

public partial struct SolidDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static SolidDef Default => mp_solid_def_default();

    /// <summary>A rectangle with its top left corner at the position.</summary>
    public static SolidDef Rect(Vec2 position, Vec2 size) =>
        Default with { Position = position, Size = size };

    /// <summary>A convex polygon, from its corners in the world.</summary>
    public static unsafe SolidDef Polygon(ReadOnlySpan<Vec2> corners)
    {
        var def = Default;
        def.corner_count = Corners.Copy(corners, def.corners);
        return def;
    }

    /// <summary>Its corners in the world, in order.</summary>
    public readonly unsafe Vec2[] GetCorners()
    {
        var copy = this;
        var origin = Position;
        var offsets = corner_count > 0
            ? new ReadOnlySpan<Vec2>(copy.corners, (int)corner_count).ToArray()
            : new Vec2[] { (0, 0), (Size.X, 0), Size, (0, Size.Y) };
        return Array.ConvertAll(offsets, offset => new Vec2(origin.X + offset.X, origin.Y + offset.Y));
    }
}

public partial struct RegionDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static RegionDef Default => mp_region_def_default();
}

public partial struct ChannelDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static ChannelDef Default => mp_channel_def_default();
}

public partial struct EntityDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static EntityDef Default => mp_entity_def_default();

    /// <summary>An upright box.</summary>
    public static EntityDef Rect(Vec2 center, Vec2 size) =>
        Default with { Position = center, Size = size };

    /// <summary>A disc.</summary>
    public static EntityDef Circle(Vec2 center, float radius) =>
        Default with { Shape = EntityShape.Circle, Position = center, Radius = radius };

    /// <summary>A rotating body, of the parts that it is spawned with.</summary>
    public static EntityDef Hull(Vec2 position) =>
        mp_hull_def_default() with { Position = position };
}

public partial struct Part
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static Part Default => mp_part_default();

    /// <summary>A rectangle around the offset.</summary>
    public static Part Rect(Vec2 offset, Vec2 size) =>
        Default with { Offset = offset, Size = size };

    /// <summary>A disc around the offset.</summary>
    public static Part Circle(Vec2 offset, float radius) =>
        Default with { Shape = PartShape.Circle, Offset = offset, Radius = radius };

    /// <summary>A pontoon around the offset.</summary>
    public static Part Pontoon(Vec2 offset, float radius) =>
        Default with { Shape = PartShape.Pontoon, Offset = offset, Radius = radius };

    /// <summary>A convex polygon, with its corners measured from the entity's position.</summary>
    public static unsafe Part Polygon(ReadOnlySpan<Vec2> corners)
    {
        var def = Default with { Shape = PartShape.Polygon };
        def.corner_count = Corners.Copy(corners, def.corners);
        return def;
    }
}

public partial struct CompartmentDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static CompartmentDef Default => mp_compartment_def_default();
}

public partial struct SwimmerDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static SwimmerDef Default => mp_swimmer_def_default();
}

public partial struct Placement
{
    /// <summary>All of this pool.</summary>
    public static Placement InPool(PoolId pool) => SourceDef.Default.Placement with { Pool = pool };

    /// <summary>An ellipse of this whole size, in whichever pool is there.</summary>
    public static Placement Ellipse(Vec2 center, Vec2 size) =>
        InPool(default) with { Shape = FootprintShape.Ellipse, Center = center, Size = size };

    /// <summary>A rectangle of this whole size, in whichever pool is there.</summary>
    public static Placement Rect(Vec2 center, Vec2 size) => Ellipse(center, size) with { Shape = FootprintShape.Rect };
}

public partial struct SourceDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static SourceDef Default => mp_source_def_default();
}

public partial struct ForceDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static ForceDef Default => mp_force_def_default();
}

public partial struct WaveMakerDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static WaveMakerDef Default => mp_wave_maker_def_default();
}

public partial struct LinkDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static LinkDef Default => mp_link_def_default();
}

public partial struct Frame
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static Frame Default => mp_frame_default();

    /// <summary>Metres with y up, at this many pixels a metre.</summary>
    public static Frame Meters(float scale) =>
        Default with { Scale = scale, YUp = true };

    /// <summary>A host's point, velocity or acceleration in millpond's units.</summary>
    public readonly Vec2 ToWorld(Vec2 vector) => Check(mp_frame_to_world(this, vector, out var result), result);

    /// <summary>One of millpond's points, velocities or accelerations in the host's units.</summary>
    public readonly Vec2 ToHost(Vec2 vector) => Check(mp_frame_to_host(this, vector, out var result), result);
}

public partial struct PointDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static PointDef Default => mp_point_def_default();
}

public partial struct RayDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static RayDef Default => mp_ray_def_default();
}

public partial struct MeshDef
{
    /// <summary>Every default. One that is made with <c>new</c> is refused.</summary>
    public static MeshDef Default => mp_mesh_def_default();
}

internal static class Corners
{
    private const int Room = 12;

    /// <summary>Returns their count.</summary>
    internal static unsafe uint Copy(ReadOnlySpan<Vec2> corners, float* room)
    {
        if (corners.IsEmpty || !corners.TryCopyTo(new Span<Vec2>(room, Room)))
        {
            throw new MillpondException(Status.Invalid, $"a polygon has {corners.Length} corners, and may have 3 to {Room}");
        }
        return (uint)corners.Length;
    }
}
