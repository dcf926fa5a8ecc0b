// Entities, and bodies that the game moves.

using System;
using static Millpond.Native;

namespace Millpond;

public sealed unsafe partial class World
{
    private Results<EntityState> _entityStates;
    private Results<Pool> _compartmentsOf;
    private Results<HostedForce> _hostedForces;

    /// <summary>Adds an entity. Only a hull has parts.</summary>
    public EntityId Spawn(
        EntityDef def, ReadOnlySpan<Part> parts = default, ReadOnlySpan<CompartmentDef> compartments = default,
        string? name = null)
    {
        fixed (byte* text = Text(name))
        fixed (Part* partsStart = parts)
        fixed (CompartmentDef* compartmentsStart = compartments)
        {
            def.name = text;
            def.parts = partsStart;
            def.part_count = (nuint)parts.Length;
            def.compartments = compartmentsStart;
            def.compartment_count = (nuint)compartments.Length;
            return Check(mp_world_spawn(_handle, def, out var id), id);
        }
    }

    /// <summary>Removes an entity. The next step delivers an Exit for each liquid that it was in.</summary>
    public void Despawn(EntityId id) =>
        Check(mp_world_despawn(_handle, id));

    /// <summary>Steers many swimmers, or none.</summary>
    public void Steer(ReadOnlySpan<SwimInput> inputs)
    {
        fixed (SwimInput* start = inputs)
        {
            Check(mp_world_steer(_handle, start, (nuint)inputs.Length));
        }
    }

    /// <summary>Moves an entity without touching what lies between.</summary>
    public void Teleport(EntityId id, Vec2 position) =>
        Check(mp_world_teleport(_handle, id, position));

    /// <summary>Sets an entity's velocity, in px/s.</summary>
    public void SetEntityVelocity(EntityId id, Vec2 velocity) =>
        Check(mp_world_set_entity_velocity(_handle, id, velocity));

    /// <summary>Adds momentum, in mass times px/s, where a px² of water has a mass of 1.</summary>
    public void ApplyImpulse(EntityId id, Vec2 impulse) =>
        Check(mp_world_apply_impulse(_handle, id, impulse));

    /// <summary>Adds momentum at a point in the world, so that it turns a hull too.</summary>
    public void ApplyImpulseAt(EntityId id, Vec2 impulse, Vec2 point) =>
        Check(mp_world_apply_impulse_at(_handle, id, impulse, point));

    /// <summary>Sets how a hull lies and turns.</summary>
    public void Turn(EntityId id, float angle, float spin) =>
        Check(mp_world_turn(_handle, id, angle, spin));

    /// <summary>Sets an entity's density. A part that has its own keeps that.</summary>
    public void SetEntityDensity(EntityId id, float density) =>
        Check(mp_world_set_entity_density(_handle, id, density));

    /// <summary>Sets an entity's drag.</summary>
    public void SetEntityDrag(EntityId id, float drag) =>
        Check(mp_world_set_entity_drag(_handle, id, drag));

    /// <summary>Sets a hull's angular drag.</summary>
    public void SetEntityAngularDrag(EntityId id, float drag) =>
        Check(mp_world_set_entity_angular_drag(_handle, id, drag));

    /// <summary>Sets the liquid's hold on an entity.</summary>
    public void SetEntityBuoyancy(EntityId id, float buoyancy) =>
        Check(mp_world_set_entity_buoyancy(_handle, id, buoyancy));

    /// <summary>Sets which pools affect an entity.</summary>
    public void SetEntityLayers(EntityId id, uint layers) =>
        Check(mp_world_set_entity_layers(_handle, id, layers));

    /// <summary>Sets an entity's user data.</summary>
    public void SetEntityUserData(EntityId id, ulong userData) =>
        Check(mp_world_set_entity_user_data(_handle, id, userData));

    /// <summary>Changes how a swimmer swims.</summary>
    public void SetEntitySwimmer(EntityId id, in SwimmerDef def) =>
        Check(mp_world_set_entity_swimmer(_handle, id, def));

    /// <summary>While this is on, one-way solids do not hold the entity.</summary>
    public void SetEntityDropThrough(EntityId id, bool on) =>
        Check(mp_world_set_entity_drop_through(_handle, id, on));

    /// <summary>Fixes <c>cargo</c> to <c>carrier</c> as the two now lie.</summary>
    public void Attach(EntityId cargo, EntityId carrier) =>
        Check(mp_world_attach(_handle, cargo, carrier));

    /// <summary>Lets an entity go from whatever it is attached to.</summary>
    public void Detach(EntityId cargo) =>
        Check(mp_world_detach(_handle, cargo));

    /// <summary>One entity.</summary>
    public Entity GetEntity(EntityId id) =>
        Check(mp_world_entity(_handle, id, out var result), result);

    /// <summary>The state of every entity, in id order.</summary>
    public ReadOnlySpan<EntityState> EntityStates() =>
        _entityStates.Read(_handle, 0, static (world, _, buffer, capacity, count) =>
            mp_world_entity_states(world, buffer, capacity, count));

    /// <summary>The entity with this name.</summary>
    public EntityId? FindEntity(string name)
    {
        fixed (byte* text = Text(name))
        {
            return Check(mp_world_find_entity(_handle, text, out var id, out var found), id, found);
        }
    }

    /// <summary>A hull's compartments, in the order in which they were given.</summary>
    public ReadOnlySpan<Pool> CompartmentsOf(EntityId id) =>
        _compartmentsOf.Read(_handle, id, static (world, it, buffer, capacity, count) =>
            mp_world_compartments_of(world, it, buffer, capacity, count));

    /// <summary>Tells the world where hosted entities are, before a step. One bad pose refuses them all.</summary>
    public void SetPoses(in Frame frame, ReadOnlySpan<HostedPose> poses)
    {
        fixed (HostedPose* start = poses)
        {
            Check(mp_world_set_poses(_handle, frame, start, (nuint)poses.Length));
        }
    }

    /// <summary>The last step's result for each hosted entity, in id order.</summary>
    public ReadOnlySpan<HostedForce> HostedForces(in Frame frame) =>
        _hostedForces.Read(_handle, frame, static (world, it, buffer, capacity, count) =>
            mp_world_hosted_forces(world, it, buffer, capacity, count));

    /// <summary>The buoyancy and drag of the points of a rope or a cloth, as an acceleration for each to hold for one tick.</summary>
    public void FloatPoints(
        in Frame frame, in PointDef def, ReadOnlySpan<Vec2> positions, ReadOnlySpan<Vec2> velocities, Span<Vec2> accelerations)
    {
        if (velocities.Length != positions.Length)
        {
            throw new MillpondException(Status.Invalid, "positions and velocities must be of one length");
        }
        nuint count;
        fixed (Vec2* at = positions, moving = velocities, buffer = accelerations)
        {
            Check(mp_world_float_points(
                _handle, frame, def, at, moving, (nuint)positions.Length, buffer, (nuint)accelerations.Length, &count));
        }
    }

    /// <summary>How an entity swims, if it is a swimmer.</summary>
    public SwimmerDef? GetSwimmer(EntityId id) =>
        Check(mp_world_swimmer(_handle, id, out var result, out var found), result, found);
}
