//! Adding, changing and removing entities.

use std::mem::MaybeUninit;

use millpond::{EntityEdit, EntityId, SwimInput};

use super::def::{MpEntityDef, MpSwimmerDef};
use crate::border::{answer, array, given, with_scratch};
use crate::ids::MpEntityId;
use crate::status::{MpStatus, Result, guard};
use crate::values::MpVec2;
use crate::world::{MpWorld, change};

/// What a player asks of a swimmer. It holds until replaced.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpSwimInput {
    /// The swimmer.
    pub entity: MpEntityId,
    /// Each part from -1 to 1, with y down.
    pub direction: MpVec2,
    /// Jumps from the ground, swims up, and leaps out at the surface.
    pub jump: bool,
}

fn edit(world: Option<&mut MpWorld>, id: MpEntityId, edit: EntityEdit) -> Result {
    Ok(change(world)?.edit(id.into(), edit)?)
}

/// Adds an entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_spawn(
    world: Option<&mut MpWorld>,
    def: Option<&MpEntityDef>,
    result: Option<&mut MaybeUninit<MpEntityId>>,
) -> MpStatus {
    answer(result, || {
        let mut world = change(world)?;
        let def = unsafe { given(def, "def")?.read(&world) }?;
        Ok(world.spawn(def)?.into())
    })
}

/// Removes an entity. The next step delivers an Exit for each liquid that it was in.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_despawn(world: Option<&mut MpWorld>, id: MpEntityId) -> MpStatus {
    guard(|| Ok(change(world)?.despawn(id.into())?))
}

/// Steers many swimmers, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_steer(
    world: Option<&mut MpWorld>,
    inputs: *const MpSwimInput,
    count: usize,
) -> MpStatus {
    guard(|| {
        with_scratch!(|edits: (EntityId, EntityEdit)| {
            edits.clear();
            edits.extend(unsafe { array(inputs, count, "inputs") }?.iter().map(|input| {
                let steer = SwimInput::toward(input.direction).jump(input.jump);
                (input.entity.into(), EntityEdit::Steer(steer))
            }));
            Ok(change(world)?.edit_all(edits)?)
        })
    })
}

/// Moves an entity without touching what lies between.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_teleport(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    position: MpVec2,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Teleport(position.into())))
}

/// Sets an entity's velocity, in px/s.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_velocity(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    velocity: MpVec2,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Velocity(velocity.into())))
}

/// Adds momentum, in mass times px/s, where a px² of water has a mass of 1.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_apply_impulse(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    impulse: MpVec2,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Impulse(impulse.into())))
}

/// The same at a point in the world, so that it turns a hull too.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_apply_impulse_at(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    impulse: MpVec2,
    point: MpVec2,
) -> MpStatus {
    guard(|| {
        edit(world, id, EntityEdit::ImpulseAt { impulse: impulse.into(), point: point.into() })
    })
}

/// Sets how a hull lies and turns.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_turn(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    angle: f32,
    spin: f32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Turn { angle, spin }))
}

/// Sets an entity's density. A part that has its own keeps that.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_density(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    density: f32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Density(density)))
}

/// Sets an entity's drag.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_drag(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    drag: f32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Drag(drag)))
}

/// Sets a hull's angular drag.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_angular_drag(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    drag: f32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::AngularDrag(drag)))
}

/// Sets the liquid's hold on an entity.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_buoyancy(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    buoyancy: f32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Buoyancy(buoyancy)))
}

/// Sets which pools affect an entity.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_layers(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    layers: u32,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Layers(layers)))
}

/// Sets an entity's user data.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_user_data(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    user_data: u64,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::UserData(user_data)))
}

/// Changes how a swimmer swims.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_swimmer(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    def: Option<&MpSwimmerDef>,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::Swimmer(given(def, "def")?.read()?)))
}

/// While this is on, one-way solids do not hold the entity.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_set_entity_drop_through(
    world: Option<&mut MpWorld>,
    id: MpEntityId,
    on: bool,
) -> MpStatus {
    guard(|| edit(world, id, EntityEdit::DropThrough(on)))
}

/// Fixes `cargo` to `carrier` as the two now lie.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_attach(
    world: Option<&mut MpWorld>,
    cargo: MpEntityId,
    carrier: MpEntityId,
) -> MpStatus {
    guard(|| Ok(change(world)?.attach(cargo.into(), carrier.into())?))
}

/// Lets an entity go from whatever it is attached to.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_detach(world: Option<&mut MpWorld>, cargo: MpEntityId) -> MpStatus {
    guard(|| Ok(change(world)?.detach(cargo.into())?))
}
