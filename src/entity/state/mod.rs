//! An entity at one tick. The structs with an `L` are one entity at `f32`, and a vector of them in
//! wider lanes.

mod body;
mod hull;
mod shape;
mod swimmer;

pub(crate) use body::{Body, Coupling, Motion, ROAM, Restraint, Tags, half_second};
pub(crate) use hull::{Hosting, Hull, Lift, Load, Turning};
pub(crate) use shape::{Corners, HullShape, MassProperties, PartHead, Parts};
pub(crate) use swimmer::{Gait, Swimmer, number_of};

use super::def::EntityDef;
use crate::base::math::Xy;
use crate::fluid::vessel::Stance;

/// All of one entity but a hull's shape, which is shared.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entity {
    pub body: Body,
    pub coupling: Coupling,
    pub tags: Tags,
    pub hull: Option<Hull>,
    /// Only a hull can be hosted.
    pub hosting: Option<Hosting>,
    pub swimmer: Option<Swimmer>,
    /// A vessel has one. It is worked out afresh before each tick.
    pub load: Option<Load>,
}

impl Entity {
    pub fn new(def: &EntityDef, shape: Option<&HullShape>, index: u32, tick_rate: u32) -> Self {
        let (mut body, mut hull) = (Body::new(def), shape.map(|_| Hull::new(def)));
        if let Some((shape, hull)) = shape.zip(hull) {
            body.half = Xy::both(shape.radius);
            body.motion.position = body.motion.position + shape.centre_at(hull.turning.angle);
        }
        if def.fixed {
            body.motion.velocity = Xy::default();
            hull.iter_mut().for_each(|hull| hull.turning.spin = 0.0);
        }
        Self {
            body,
            coupling: Coupling { drag: def.drag, buoyancy: def.buoyancy },
            tags: Tags::new(def, index),
            hull,
            hosting: def.hosted.then(Hosting::default),
            swimmer: def.swimmer.map(|def| Swimmer::new(def, tick_rate)),
            load: def.is_vessel().then(Load::default),
        }
    }

    pub fn turning(&self) -> Turning {
        self.hull.map_or(Turning::default(), |hull| hull.turning)
    }

    pub fn stance(&self) -> Stance {
        Stance {
            origin: self.body.origin,
            centre: self.body.motion.position,
            axis: Xy::heading(self.turning().angle),
        }
    }

    /// Whether one-way solids let it through.
    pub fn drops(&self) -> bool {
        self.tags.drops || self.swimmer.is_some_and(|swimmer| swimmer.direction.y > 0.5)
    }

    /// From its position to its centre of mass.
    pub fn centre_offset(&self, shape: Option<&HullShape>) -> Xy {
        shape.map_or(Xy::default(), |shape| shape.centre_at(self.turning().angle))
    }

    /// The px² that it covers.
    pub fn area(&self, shape: Option<&HullShape>) -> f32 {
        let corners = if self.tags.round { std::f32::consts::PI } else { 4.0 };
        shape.map_or(self.body.half.x * self.body.half.y * corners, |shape| shape.properties.area)
    }

    pub fn mass(&self, shape: Option<&HullShape>) -> f32 {
        shape.map_or(self.area(None) * self.body.density, |shape| shape.properties.mass)
    }

    /// The upright box around it, from its origin.
    pub fn bounds(&self, shape: Option<&HullShape>) -> crate::base::math::Rect {
        let turned = |shape: &HullShape| shape.bounds_at(self.turning().angle);
        shape.map_or(self.body.rect(), |shape| turned(shape).shifted(self.body.motion.position))
    }
}
