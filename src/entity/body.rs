//! An entity's state, whole, as the scalar code sees it.

use glam::Vec2;

use super::def::{check_material, check_size};
use super::hull::Hull;
use super::swimmer::Swimmer;
use super::{EntityDef, EntityShape};
use crate::codec::require;
use crate::error::each_within;
use crate::grid::Entries;
use crate::math::{Area, EDGE, Origin, Rect, UNITS};
use crate::{LiquidDef, PoolId, Result, limits};

/// An entity farther than this many px from its origin takes a new one.
pub(super) const ROAM: f32 = 1024.0;

/// What changes on every tick.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    /// Of the centre of mass, from the origin.
    pub position: Vec2,
    pub velocity: Vec2,
    /// The share that was wet when forces were last worked out.
    pub wet: f32,
    /// Ticks spent almost still, up to half a second's.
    pub calm: f32,
}
codec!(Motion { position, velocity, wet, calm });

/// What the vector path has no use for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Traits {
    pub index: u32,
    pub origin: Origin,
    pub density: f32,
    pub drag: f32,
    pub buoyancy: f32,
    pub layers: u32,
    /// The liquids that it has entered and not exited, a bit each.
    pub inside: u32,
    /// The last pool with triggers that it touched.
    pub pool: PoolId,
    /// Ticks for which it has not touched some liquid that it is inside, up to half a second's.
    pub clear: u16,
    pub round: bool,
    pub takes_damage: bool,
}
codec!(Traits {
    index,
    origin,
    density,
    drag,
    buoyancy,
    layers,
    inside,
    pool,
    clear,
    round,
    takes_damage
});

impl Traits {
    /// Its density over the liquid's, and its drag there.
    pub fn in_liquid(&self, liquid: &LiquidDef) -> (f32, f32) {
        (self.density / (liquid.density * self.buoyancy), self.drag * liquid.drag)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Body {
    pub motion: Motion,
    /// Half its width and height; for a hull, those of a square that holds it at any angle.
    pub half: Vec2,
    pub traits: Traits,
}
codec!(Body { motion, half, traits });

impl Body {
    pub fn new(def: &EntityDef, index: u32) -> Self {
        let (origin, position) = Origin::split(def.position);
        let (half, round) = match def.shape {
            EntityShape::Rect { size } => (Vec2::from(size) * 0.5, false),
            EntityShape::Circle { radius } => (Vec2::splat(radius), true),
            EntityShape::Hull { .. } => (Vec2::ONE, false),
        };
        let EntityDef { density, drag, buoyancy, layers, takes_damage, .. } = *def;
        let (inside, pool, clear) = (0, PoolId::from_bits(u64::MAX), 0);
        Self {
            motion: Motion { position, velocity: def.velocity.into(), ..Motion::default() },
            half,
            traits: Traits {
                index,
                origin,
                density,
                drag,
                buoyancy,
                layers,
                inside,
                pool,
                clear,
                round,
                takes_damage,
            },
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::around(self.motion.position, self.half)
    }

    pub fn area(&self) -> Area {
        self.traits.origin.cover(self.rect())
    }

    /// The px² that an upright body covers.
    pub fn face(&self) -> f32 {
        self.half.x * self.half.y * if self.traits.round { std::f32::consts::PI } else { 4.0 }
    }

    pub fn mass(&self, hull: Option<&Hull>) -> f32 {
        hull.map_or(self.face() * self.traits.density, |hull| hull.shape.mass)
    }

    /// Its centre of mass in the world.
    pub fn centre(&self) -> [f32; 2] {
        self.traits.origin.to_world(self.motion.position)
    }

    pub fn place_at(&mut self, point: impl Into<Vec2>) {
        (self.traits.origin, self.motion.position) = Origin::split(point);
    }

    pub fn follow_with_origin(&mut self) {
        let position = self.motion.position;
        if position.x.abs() > ROAM || position.y.abs() > ROAM {
            (self.traits.origin, self.motion.position) = self.traits.origin.nearest(position);
        }
    }

    /// Checks a body that was read from bytes.
    pub fn check(&self, index: u32, liquids: usize) -> Result<()> {
        let (Motion { position, velocity, wet, calm }, traits) = (self.motion, &self.traits);
        each_within("position", position.into(), 4.0 * limits::ENTITY_SIZE)?;
        each_within("velocity", velocity.into(), limits::SPEED)?;
        check_material(traits.density, traits.drag, traits.buoyancy)?;
        let is_origin = |units: i32| {
            units % UNITS as i32 == 0 && units.unsigned_abs() < (EDGE + EDGE / 8) as u32
        };
        require(
            traits.index == index
                && is_origin(traits.origin.x)
                && is_origin(traits.origin.y)
                && (0.0..=1.0).contains(&wet)
                && (0.0..=1000.0).contains(&calm)
                && u64::from(traits.inside) >> liquids == 0,
            "an entity in an impossible state",
        )
    }

    pub fn check_upright(&self) -> Result<()> {
        check_size((self.half * 2.0).into())
    }
}

/// A hull, a hosted entity or a swimmer: all that takes the scalar path on every tick.
#[derive(Debug, Clone)]
pub(crate) struct Actor {
    pub body: Body,
    pub hull: Option<Hull>,
    pub swimmer: Option<Swimmer>,
    /// Its place among the sleepers, while it is one.
    pub asleep: Option<Entries>,
}
