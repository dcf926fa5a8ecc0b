//! What happened in a step.

use std::mem::MaybeUninit;

use millpond::{DamageCause, Event, EventKind};

use crate::border::Buffer;
use crate::entity::state::MpSwimState;
use crate::ids::{MpEntityId, MpPoolId, MpSolidId};
use crate::status::{MpStatus, guard};
use crate::values::{MP_WATER, MpLiquidId, MpVec2};
use crate::world::{MpWorld, read};

/// The kinds of event. A later release may add more.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MpEventKind {
    /// An entity touched a liquid that it was not in. Exactly one Exit follows.
    Enter = 0,
    /// An entity left a liquid.
    Exit = 1,
    /// Something crossed the surface, with a speed and a width.
    Splash = 2,
    /// Something cuts the surface, with a speed.
    Wake = 3,
    /// An entity was harmed, by an amount.
    Damage = 4,
    /// A swimmer has a new swim state.
    Swim = 5,
    /// A swimmer's air reached zero.
    OutOfAir = 6,
    /// A pool's last liquid left it.
    RanDry = 7,
    /// A pool's liquid reached its ceiling or rim.
    Filled = 8,
    /// A pool began to spill over its rim.
    Overflowed = 9,
    /// A moving solid has left an entity no room.
    Crushed = 10,
    /// Liquid has made a new pool.
    Formed = 11,
    /// A pool has become one liquid with the other pool.
    Merged = 12,
    /// A pool has parted from the other pool.
    Split = 13,
    /// A pool that liquid made has emptied, and is removed.
    DriedUp = 14,
    /// The other liquid came, and the two reacted.
    Reacted = 15,
    /// Liquid found a hollow, but the world has as many pools as it may.
    PoolLimit = 16,
}

/// What an entity was harmed by.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum MpDamageCause {
    /// The liquid that it is in.
    Liquid = 0,
    /// Having no air.
    Drowning = 1,
}

/// One thing that happened. Fields that its kind does not name are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MpEvent {
    /// The world's tick once the step that delivered it had run.
    pub tick: u64,
    /// What happened.
    pub kind: MpEventKind,
    /// In which liquid.
    pub liquid: MpLiquidId,
    /// To whom, if anyone. It may since have been despawned.
    pub entity: MpEntityId,
    /// In which pool, if any. It may since have been removed.
    pub pool: MpPoolId,
    /// Where, in px.
    pub position: MpVec2,
    /// That of a splash or a wake, in px/s.
    pub speed: f32,
    /// That of a splash, in px.
    pub width: f32,
    /// The health that damage takes off.
    pub amount: f32,
    /// What a swimmer now is.
    pub swim_state: MpSwimState,
    /// The one that crushes.
    pub solid: MpSolidId,
    /// The one that it merged with or split from.
    pub other_pool: MpPoolId,
    /// The one that it reacted with.
    pub other_liquid: MpLiquidId,
    /// What damage comes from.
    pub cause: MpDamageCause,
    pub reserved: [u64; 2],
}

impl From<&Event> for MpEvent {
    fn from(event: &Event) -> Self {
        let of = |kind| {
            from_fields!(Self from event: tick, liquid, entity, position;
            pool: event.in_pool().into(), kind, speed: 0.0, width: 0.0, amount: 0.0, swim_state: MpSwimState::Dry,
            solid: MpSolidId::default(), other_pool: MpPoolId::default(), other_liquid: MP_WATER,
            cause: MpDamageCause::Liquid, reserved: [0; 2])
        };
        match event.kind {
            EventKind::Enter => of(MpEventKind::Enter),
            EventKind::Exit => of(MpEventKind::Exit),
            EventKind::OutOfAir => of(MpEventKind::OutOfAir),
            EventKind::RanDry => of(MpEventKind::RanDry),
            EventKind::Filled => of(MpEventKind::Filled),
            EventKind::Overflowed => of(MpEventKind::Overflowed),
            EventKind::Formed => of(MpEventKind::Formed),
            EventKind::DriedUp => of(MpEventKind::DriedUp),
            EventKind::PoolLimit => of(MpEventKind::PoolLimit),

            EventKind::Splash { speed, width, .. } => {
                Self { speed, width, ..of(MpEventKind::Splash) }
            }
            EventKind::Wake { speed, .. } => Self { speed, ..of(MpEventKind::Wake) },
            EventKind::Damage { amount, cause, .. } => {
                let cause = match cause {
                    DamageCause::Drowning => MpDamageCause::Drowning,
                    _ => MpDamageCause::Liquid,
                };
                Self { amount, cause, ..of(MpEventKind::Damage) }
            }
            EventKind::Swim { state, .. } => {
                Self { swim_state: state.into(), ..of(MpEventKind::Swim) }
            }
            EventKind::Crushed { solid, .. } => {
                Self { solid: solid.into(), ..of(MpEventKind::Crushed) }
            }
            EventKind::Merged { with, .. } => {
                Self { other_pool: with.into(), ..of(MpEventKind::Merged) }
            }
            EventKind::Split { from, .. } => {
                Self { other_pool: from.into(), ..of(MpEventKind::Split) }
            }
            EventKind::Reacted { with, .. } => {
                Self { other_liquid: with.into(), ..of(MpEventKind::Reacted) }
            }
            kind => unreachable!("{kind:?} is missing from the C library"),
        }
    }
}

/// What happened in the last step or advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mp_world_events(
    world: Option<&MpWorld>,
    buffer: *mut MpEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> MpStatus {
    guard(|| {
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.fill(read(world)?.events().iter().map(MpEvent::from))
    })
}
