// What is at a place, and what a game draws.

using System;
using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<EntityId> _entitiesInRect;
    private Results<Vertex> _mesh;
    private Results<Particle> _particles;

    /// <summary>The top of the liquid that holds <c>point</c>, or else of the first liquid below it.</summary>
    public SurfacePoint? SurfaceAt(Vec2 point) =>
        Check(mp_world_surface_at(_handle, point, out var result, out var found), result, found);

    /// <summary>The liquid at <c>point</c>, if there is any.</summary>
    public LiquidPoint? LiquidAt(Vec2 point) =>
        Check(mp_world_liquid_at(_handle, point, out var result, out var found), result, found);

    /// <summary>Whether <c>point</c> is in a solid or a basin's wall. One-way solids do not count.</summary>
    public bool IsSolidAt(Vec2 point) =>
        Check(mp_world_is_solid_at(_handle, point, out var result), result);

    /// <summary>The share of an upright box that is in liquid.</summary>
    public float ImmersionAt(Vec2 center, Vec2 size) =>
        Check(mp_world_immersion_at(_handle, center, size, out var result), result);

    /// <summary>The first solid or surface along a ray.</summary>
    public RayHit? CastRay(in RayDef ray) =>
        Check(mp_world_cast_ray(_handle, ray, out var result, out var found), result, found);

    /// <summary>The entities that overlap the rectangle with this top left corner and size, in id order.</summary>
    public ReadOnlySpan<EntityId> EntitiesInRect(Vec2 position, Vec2 size) =>
        _entitiesInRect.Read(_handle, (position, size), static (world, it, buffer, capacity, count) =>
            mp_world_entities_in_rect(world, it.position, it.size, buffer, capacity, count));

    /// <summary>One triangle strip of all the liquid in a view, with its falls and its surface line.</summary>
    public ReadOnlySpan<Vertex> Mesh(in MeshDef def) =>
        _mesh.Read(_handle, def, static (world, it, buffer, capacity, count) =>
            mp_world_mesh(world, it, buffer, capacity, count));

    /// <summary>Every particle, in no set order. There are 2,048 at most.</summary>
    public ReadOnlySpan<Particle> Particles() =>
        _particles.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_particles(world, buffer, capacity, count));

    /// <summary>Turns particles, foam and cosmetic ripples on or off. They start on, and no result depends on them.</summary>
    public void SetCosmetics(bool on) =>
        Check(mp_world_set_cosmetics(_handle, on));

    /// <summary>Starts particles and foam only within a rectangle, or anywhere if its size is zero.</summary>
    public void SetFocus(Vec2 position, Vec2 size) =>
        Check(mp_world_set_focus(_handle, position, size));
}
