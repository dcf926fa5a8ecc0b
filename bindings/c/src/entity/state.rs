//! Reading entities.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use millpond::{EntityRef, EntityState, SwimState};

use super::def::MpSwimmerDef;
use crate::border::{Buffer, answer, search, text, with_scratch};
use crate::ids::{MpEntityId, MpPoolId};
use crate::pools::MpPool;
use crate::status::{MpStatus, guard};
use crate::values::{MpOptional, MpVec2};
use crate::world::{MpWorld, read};

/// How a swimmer stands to the liquid. A later release may add more.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MpSwimState {
    /// Out of it, or not a swimmer.
    Dry = 0,
    /// In it, and on foot.
    Wading = 1,
    /// Afloat, with its head out.
    Swimming = 2,
    /// Swimming with its head under.
    Diving = 3,
}

impl From<SwimState> for MpSwimState {
    fn from(state: SwimState) -> Self {
        match state {
            SwimState::Wading => Self::Wading,
            SwimState::Swimming => Self::Swimming,
            SwimState::Diving => Self::Diving,
            _ => Self::Dry,
        }
    }
}

/// One entity's motion, for reading many at once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpEntityState {
    /// Whose it is.
    pub entity: MpEntityId,
    /// As it was given.
    pub user_data: u64,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: MpVec2,
    /// Of its centre of mass, in px/s.
    pub velocity: MpVec2,
    /// In radians, from -π to π.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// The share of it that was in liquid for the last step.
    pub immersion: f32,
    /// All that it has taken so far.
    pub damage: f32,
    /// Whether it is at rest and costs nothing.
    pub asleep: bool,
    pub reserved: [u64; 1],
}

/// An entity as it is now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpEntity {
    /// Its id.
    pub id: MpEntityId,
    /// As it was given.
    pub user_data: u64,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: MpVec2,
    /// Of its centre of mass, in px/s.
    pub velocity: MpVec2,
    /// In radians, from -π to π.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// The share of it that is in liquid.
    pub immersion: f32,
    /// All that it has taken so far.
    pub damage: f32,
    /// Its area in px² times its density.
    pub mass: f32,
    /// A swimmer's, in seconds.
    pub air: MpOptional,
    /// The platform or hull that holds it up, if any.
    pub standing_on: MpEntityId,
    /// What it is attached to, if anything.
    pub attached_to: MpEntityId,
    /// The compartment that it is in, if any.
    pub compartment: MpPoolId,
    /// How it stands to the liquid.
    pub swim_state: MpSwimState,
    /// Whether it is a swimmer that stands on a solid.
    pub grounded: bool,
    /// Whether it is at rest and costs nothing.
    pub asleep: bool,
    pub reserved: [u64; 4],
}

impl From<EntityRef<'_>> for MpEntity {
    fn from(entity: EntityRef) -> Self {
        Self {
            id: entity.id().into(),
            user_data: entity.user_data(),
            position: entity.position().into(),
            velocity: entity.velocity().into(),
            angle: entity.angle(),
            spin: entity.spin(),
            immersion: entity.immersion(),
            damage: entity.damage(),
            mass: entity.mass(),
            air: entity.air().into(),
            standing_on: entity.standing_on().into(),
            attached_to: entity.attached_to().into(),
            compartment: entity.compartment().into(),
            swim_state: entity.swim_state().map_or(MpSwimState::Dry, Into::into),
            grounded: entity.is_grounded() == Some(true),
            asleep: entity.is_asleep(),
            reserved: [0; 4],
        }
    }
}

/// One entity.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_entity(
    world: Option<&MpWorld>,
    id: MpEntityId,
    result: Option<&mut MaybeUninit<MpEntity>>,
) -> MpStatus {
    answer(result, || Ok(read(world)?.entity(id.into())?.into()))
}

/// The state of every entity, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_entity_states(
    world: Option<&MpWorld>,
    buffer: *mut MpEntityState,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        with_scratch!(|states: EntityState| {
            read(world)?.entity_states_into(states);
            buffer.fill(states.iter().map(|state| {
                from_fields!(MpEntityState from state: entity, user_data, position, velocity, angle,
                    spin, immersion, damage, asleep; reserved: [0])
            }))
        })
    })
}

/// The entity with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_find_entity(
    world: Option<&MpWorld>,
    name: *const c_char,
    result: Option<&mut MaybeUninit<MpEntityId>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || {
        Ok(read(world)?.find_entity(unsafe { text(name, "name") }?).map(Into::into))
    })
}

/// A hull's compartments, in the order in which they were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_compartments_of(
    world: Option<&MpWorld>,
    id: MpEntityId,
    buffer: *mut MpPool,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let world = read(world)?;
        let hull = world.entity(id.into())?;
        buffer.fill_from(|| Ok(hull.compartments().flat_map(|id| world.pool(id)).map(MpPool::from)))
    })
}

/// How an entity swims, if it is a swimmer.
#[unsafe(no_mangle)]
pub extern "C" fn mp_world_swimmer(
    world: Option<&MpWorld>,
    id: MpEntityId,
    result: Option<&mut MaybeUninit<MpSwimmerDef>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> MpStatus {
    search(result, found, || Ok(read(world)?.entity(id.into())?.swimmer().map(Into::into)))
}
