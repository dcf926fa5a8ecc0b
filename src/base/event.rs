//! What happened during a step.

use super::{EntityId, LiquidId, PoolId, SolidId};

/// One thing that happened. Replaying a tick gives events equal to those of the first time.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]).liquid(LiquidId::ACID))?;
/// let rat = world.spawn(EntityDef::circle([300.0, 120.0], 8.0))?;
/// world.step();
///
/// let mut health = 10.0;
/// for event in world.events().iter().filter(|event| event.entity == Some(rat)) {
///     match event.kind {
///         EventKind::Enter => println!("it fell in {}", world.liquid(event.liquid)?.name),
///         EventKind::Damage { amount, .. } => health -= amount,
///         _ => {}
///     }
/// }
/// assert!(health < 10.0);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The world's tick once the step that delivered it had run.
    pub tick: u64,
    /// What happened.
    pub kind: EventKind,
    /// To whom, unless it happened to the pool alone. It may since have been despawned.
    pub entity: Option<EntityId>,
    /// In which pool. It may since have been removed, and is a stale id if there was [none](Self::in_pool).
    pub pool: PoolId,
    /// In which liquid.
    pub liquid: LiquidId,
    /// Where, in px: on the surface for splashes, wakes and pools, else the entity's centre.
    pub position: [f32; 2],
}
codec!(Event { tick, kind, entity, pool, liquid, position });

impl Event {
    /// Its [`pool`](#structfield.pool), unless it happened in none: in a fall or a sheet, or on dry ground.
    pub fn in_pool(&self) -> Option<PoolId> {
        let has_one = !matches!(self.kind, EventKind::Crushed { .. } | EventKind::PoolLimit);
        Some(self.pool).filter(|&pool| has_one && pool != PoolId::NONE)
    }
}

/// The kinds of [`Event`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An entity touched a liquid that it was not in. Exactly one `Exit` follows.
    Enter,
    /// An entity left a liquid: it is 32 px clear, or has not touched it for half a second.
    Exit,
    /// Something struck the surface.
    #[non_exhaustive]
    Splash {
        /// How fast, in px/s.
        speed: f32,
        /// How wide it was, in px.
        width: f32,
    },
    /// A hull is cutting through the surface. Repeats ten times a second while it does.
    #[non_exhaustive]
    Wake {
        /// How fast it moves through the liquid, in px/s; negative is leftwards.
        speed: f32,
    },
    /// An entity was harmed on this tick.
    #[non_exhaustive]
    Damage {
        /// The health to take off.
        amount: f32,
        /// By what.
        cause: DamageCause,
    },
    /// A swimmer's state changed.
    #[non_exhaustive]
    Swim {
        /// What it is now.
        state: SwimState,
    },
    /// A swimmer's air reached zero.
    OutOfAir,
    /// A pool's last liquid left it.
    RanDry,
    /// A pool's liquid reached its ceiling or rim.
    Filled,
    /// A pool began to spill over its rim.
    Overflowed,
    /// A solid that moves has pressed an entity against another, and now passes through it. The
    /// event's pool and liquid mean nothing.
    #[non_exhaustive]
    Crushed {
        /// The one that moves.
        solid: SolidId,
    },
    /// Liquid has made a new pool.
    Formed,
    /// A pool has become one liquid with another. It may have been removed, and that have its liquid.
    #[non_exhaustive]
    Merged {
        /// The pool that now has the surface.
        with: PoolId,
    },
    /// A pool has parted from another, which may have been removed.
    #[non_exhaustive]
    Split {
        /// The pool that it was one liquid with.
        from: PoolId,
    },
    /// A pool that liquid made has emptied, and is removed.
    DriedUp,
    /// Another liquid has met a pool's, and they have reacted.
    #[non_exhaustive]
    Reacted {
        /// The liquid that came.
        with: LiquidId,
    },
    /// Liquid found a hollow, but the world has as many pools or columns as it may. The liquid has left
    /// through the ledger. The event's pool means nothing.
    PoolLimit,
}
codec!(enum EventKind {
    0 => Enter, 1 => Exit, 2 => Splash { speed, width }, 3 => Wake { speed },
    4 => Damage { amount, cause }, 5 => Swim { state }, 6 => OutOfAir, 7 => RanDry, 8 => Filled,
    9 => Overflowed, 10 => Crushed { solid }, 11 => Formed, 12 => Merged { with },
    13 => Split { from }, 14 => DriedUp, 15 => Reacted { with }, 16 => PoolLimit,
});

impl EventKind {
    /// The kind in snake case, such as `out_of_air`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Splash { .. } => "splash",
            Self::Wake { .. } => "wake",
            Self::Damage { .. } => "damage",
            Self::Swim { .. } => "swim",
            Self::OutOfAir => "out_of_air",
            Self::RanDry => "ran_dry",
            Self::Filled => "filled",
            Self::Overflowed => "overflowed",
            Self::Crushed { .. } => "crushed",
            Self::Formed => "formed",
            Self::Merged { .. } => "merged",
            Self::Split { .. } => "split",
            Self::DriedUp => "dried_up",
            Self::Reacted { .. } => "reacted",
            Self::PoolLimit => "pool_limit",
        }
    }
}

/// What did the harm in [`EventKind::Damage`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DamageCause {
    /// Contact with the event's liquid.
    Liquid,
    /// Having no air.
    Drowning,
}
codec!(enum DamageCause { 0 => Liquid, 1 => Drowning });

/// How a swimmer stands to the liquid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwimState {
    /// Out of it.
    #[default]
    Dry,
    /// In it and on foot: it is shallow, or the swimmer cannot swim.
    Wading,
    /// Afloat with its head out.
    Swimming,
    /// Swimming with its head under.
    Diving,
}
codec!(enum SwimState { 0 => Dry, 1 => Wading, 2 => Swimming, 3 => Diving });

impl SwimState {
    /// The state in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dry => "dry",
            Self::Wading => "wading",
            Self::Swimming => "swimming",
            Self::Diving => "diving",
        }
    }
}
