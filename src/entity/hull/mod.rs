//! Hulls: entities that turn, or have parts, or that a host moves.

mod contact;
mod dynamics;
mod polygon;
mod raft;
mod shape;
mod soak;
mod step;
mod survey;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec2;

pub(super) use dynamics::softened_lift;
pub(super) use shape::HullShape;
pub use shape::{Part, PartShape};
pub(super) use step::step_all;
pub(crate) use survey::HullScratch;

use super::EntityDef;
use super::body::Body;
use super::def::{check_handling, check_turning};
use super::report::Conditions;
use crate::codec::require;
use crate::error::each_within;
use crate::math::{Rect, direction};
use crate::pool::Nearby;
use crate::simd::Lanes;
use crate::{Result, limits};
use soak::Pose;

/// Enough hulls to fill the swell's vectors, and few enough that their data stays in cache.
const BATCH: usize = 64;

/// What the liquid did to a hosted entity on the last tick.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lift {
    pub force: Vec2,
    pub torque: f32,
    pub flow: Vec2,
    pub immersion: f32,
}
codec!(Lift { force, torque, flow, immersion });

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hosting {
    /// How far it has been swept since the last tick.
    pub swept: Vec2,
    pub lift: Lift,
}
codec!(Hosting { swept, lift });

#[derive(Debug, Clone)]
pub(crate) struct Hull {
    pub shape: Arc<HullShape>,
    /// From -π to π.
    pub angle: f32,
    pub spin: f32,
    pub rotates: bool,
    pub angular_drag: f32,
    wake_speed: f32,
    splash_speed: f32,
    pub hosting: Option<Hosting>,
}
codec!(Hull { shape, angle, spin, rotates, angular_drag, wake_speed, splash_speed, hosting });

/// The liquid's push on one wet part of an entity, for a debug draw.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PartForce {
    /// Which part; 0 for an entity that has none.
    pub part: usize,
    /// The centroid of what is wet, in px.
    pub point: [f32; 2],
    /// How much is wet, in px².
    pub wet_area: f32,
    /// In mass times px/s², where a px² of water has a mass of 1.
    pub buoyancy: [f32; 2],
    /// In the same units.
    pub drag: [f32; 2],
}

impl Hull {
    /// `body` comes with its position at the entity's, and leaves with it at the centre of mass.
    pub(super) fn new(def: &EntityDef, shape: Arc<HullShape>, body: &mut Body) -> Self {
        let EntityDef { rotates, angular_drag, wake_speed, splash_speed, .. } = *def;
        let (spin, hosting) =
            (if rotates { def.spin } else { 0.0 }, def.hosted.then(Hosting::default));
        let mut hull = Self {
            shape,
            angle: 0.0,
            spin,
            rotates,
            angular_drag,
            wake_speed,
            splash_speed,
            hosting,
        };
        hull.turn_to(def.angle);
        body.half = Vec2::splat(hull.shape.radius);
        body.motion.position += hull.centre_offset();
        hull
    }

    pub fn turn_to(&mut self, angle: f32) {
        self.angle = angle - (angle / TAU).nearest_whole() * TAU;
    }

    /// From the entity's position to its centre of mass.
    pub fn centre_offset(&self) -> Vec2 {
        direction(self.angle).rotate(self.shape.centre)
    }

    /// The upright box around it, from its centre of mass.
    pub fn bounds(&self) -> Rect {
        self.shape.bounds(direction(self.angle))
    }

    /// `body` as the upright box around the hull.
    pub fn upright_box(&self, body: &Body) -> Body {
        let (bounds, mut boxed) = (self.bounds(), *body);
        boxed.motion.position += bounds.centre();
        boxed.half = bounds.size() * 0.5;
        boxed
    }

    fn pose(&self, body: &Body) -> Pose {
        Pose {
            position: body.motion.position,
            axis: direction(self.angle),
            rates: body.motion.velocity.extend(self.spin),
        }
    }

    /// The liquid's push on each wet part, where the hull is now.
    pub fn part_forces(&self, body: &Body, conditions: &Conditions<'_>) -> Vec<PartForce> {
        let (waters, traits, pose) = (&conditions.waters, &body.traits, self.pose(body));
        let (mut nearby, mut scratch, mut forces) =
            (Nearby::default(), HullScratch::default(), Vec::new());
        nearby.gather(waters, traits.origin, body.rect(), traits.layers);
        scratch.add(&self.shape, &pose, &nearby, waters);
        scratch.heave(waters, conditions.engine);
        scratch.bath(0, &self.shape, traits, waters).soak(&pose, |part, patch, density, drag| {
            let (wet_area, point) = (
                patch.moments.area,
                traits.origin.to_world(pose.position + patch.moments.centroid()),
            );
            let buoyancy = [0.0, -conditions.gravity * density * wet_area];
            forces.push(PartForce { part, point, wet_area, buoyancy, drag: drag.into() });
        });
        forces
    }

    /// Checks a hull that was read from bytes.
    pub(super) fn check(&self, body: &Body) -> Result<()> {
        check_turning(self.angle, self.spin)?;
        check_handling(self.angular_drag, self.wake_speed, self.splash_speed)?;
        let Hosting { swept, lift } = self.hosting.unwrap_or_default();
        each_within("sweep", swept.into(), 2.5 * limits::EXTENT)?;
        let finite = lift.force.is_finite()
            && lift.flow.is_finite()
            && (lift.torque + lift.immersion).is_finite();
        require(
            finite && body.half == Vec2::splat(self.shape.radius),
            "a hull in an impossible state",
        )
    }
}
