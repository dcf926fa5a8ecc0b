//! What every entity has.

use crate::base::codec::require;
use crate::base::error::each_within;
use crate::base::math::{EDGE, IRect, Origin, Rect, UNITS, Xy};
use crate::base::{PoolId, Result, limits};
use crate::entity::def::{EntityDef, EntityShape, USUAL_DRAG};

/// An entity farther than this many px from its origin takes a new one.
pub(crate) const ROAM: f32 = 1024.0;

/// In ticks: how long an entity waits to sleep, or to Exit.
pub(crate) fn half_second(tick_rate: u32) -> f32 {
    tick_rate.div_ceil(2) as f32
}

record! {
    /// What changes on every tick.
    pub(crate) struct Motion {
        /// Of the centre of mass, from the origin.
        position: Xy<L>,
        velocity: Xy<L>,
        /// The share that was wet when forces were last worked out.
        wet: L,
        /// Ticks spent almost still, up to half a second's.
        still_ticks: L,
        /// Ticks for which it has not touched some liquid that it is inside, up to the same.
        clear_ticks: L,
    }
}
codec!(Motion { position: hidden, velocity, wet, still_ticks, clear_ticks });

record! {
    /// What an entity multiplies the liquid's drag and lift by.
    #[derive(PartialEq)]
    pub(crate) struct Coupling { drag: L, buoyancy: L }
}
codec!(Coupling { drag, buoyancy });

impl Coupling {
    pub const USUAL: Self = Self { drag: USUAL_DRAG, buoyancy: 1.0 };
}

record! {
    pub(crate) struct Body {
        motion: Motion<L>,
        /// Half its width and height; for a hull, those of a square that holds it at any angle.
        half: Xy<L>,
        origin: Origin<L::Ints>,
        density: L,
    }
}
codec!(Body { motion: merged, half, origin: hidden, density });

impl Body {
    pub fn new(def: &EntityDef) -> Self {
        let (origin, position) = Origin::split(def.position);
        let half = match def.shape {
            EntityShape::Rect { size } => Xy::from(size) * 0.5,
            EntityShape::Circle { radius } => Xy::both(radius),
            EntityShape::Hull { .. } => Xy::both(1.0),
        };
        let (position, velocity) = (position.into(), def.velocity.into());
        let motion = Motion { position, velocity, ..Motion::default() };
        Self { motion, half, origin, density: def.density }
    }

    pub fn rect(&self) -> Rect {
        Rect::around(self.motion.position, self.half)
    }

    pub fn area(&self) -> IRect {
        self.origin.cover(self.rect())
    }

    /// Its centre of mass in the world.
    pub fn centre(&self) -> [f32; 2] {
        self.origin.to_world(self.motion.position)
    }

    /// Puts its centre of mass `offset` from a `point` in the world.
    pub fn place_at(&mut self, point: Xy, offset: Xy) {
        let (origin, position) = Origin::split(point);
        (self.origin, self.motion.position) = (origin, Xy::from(position) + offset);
    }

    /// A jump is no bob, so an Exit need not wait the usual half second.
    pub fn note_teleport(&mut self, tags: &Tags, tick_rate: u32) {
        self.motion.clear_ticks = if tags.inside == 0 { 0.0 } else { half_second(tick_rate) };
    }

    pub fn follow_with_origin(&mut self) {
        if self.motion.position.extent() > ROAM {
            let (origin, position) = self.origin.nearest(self.motion.position.into());
            (self.origin, self.motion.position) = (origin, position.into());
        }
    }

    /// Checks a body that was read from bytes.
    pub fn check(&self) -> Result<()> {
        let Motion { position, velocity, wet, still_ticks, clear_ticks } = self.motion;
        each_within("position", position.into(), 4.0 * limits::ENTITY_SIZE)?;
        each_within("velocity", velocity.into(), limits::SPEED)?;
        let is_origin = |units: i32| {
            units % UNITS as i32 == 0 && units.unsigned_abs() < (EDGE + EDGE / 8) as u32
        };
        require(
            is_origin(self.origin.x)
                && is_origin(self.origin.y)
                && (0.0..=1.0).contains(&wet)
                && [still_ticks, clear_ticks].iter().all(|ticks| (0.0..=1000.0).contains(ticks)),
            "an entity in an impossible state",
        )
    }
}

/// The part of an entity that lanes have no use for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tags {
    pub index: u32,
    pub layers: u32,
    /// The liquids that it has entered and not exited, a bit each.
    pub inside: u32,
    /// The pool with triggers that it touches, or last touched.
    pub pool: PoolId,
    pub round: bool,
    pub takes_damage: bool,
    /// Whether it has been told to drop through one-way solids.
    pub drops: bool,
    pub restraints: Restraints,
}
codec!(Tags { index, layers, inside, pool, round, takes_damage, drops, restraints });

/// What keeps an entity from moving freely, and so out of lanes. It is a set of bits.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Restraints {
    bits: u8,
}
codec!(Restraints { bits: merged });

#[derive(Clone, Copy)]
pub(crate) enum Restraint {
    /// A mover is passing through it.
    Crushed = 1,
    /// It bears on another entity, or has one attached to it.
    Coupled = 2,
    Fixed = 4,
}

impl Restraints {
    pub fn any(self) -> bool {
        self.bits != 0
    }

    pub fn has(self, restraint: Restraint) -> bool {
        self.bits & restraint as u8 != 0
    }

    pub fn set(&mut self, restraint: Restraint, is_on: bool) {
        self.bits = self.bits & !(restraint as u8) | (restraint as u8 * u8::from(is_on));
    }
}

impl Tags {
    pub fn is_crushed(&self) -> bool {
        self.restraints.has(Restraint::Crushed)
    }

    pub fn is_fixed(&self) -> bool {
        self.restraints.has(Restraint::Fixed)
    }

    pub fn new(def: &EntityDef, index: u32) -> Self {
        Self {
            index,
            layers: def.layers,
            inside: 0,
            pool: PoolId::NONE,
            round: matches!(def.shape, EntityShape::Circle { .. }),
            takes_damage: def.takes_damage,
            drops: false,
            restraints: Restraints { bits: Restraint::Fixed as u8 * u8::from(def.fixed) },
        }
    }
}
