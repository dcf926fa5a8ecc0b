//! Asking what the liquid does to something, without moving it.

use glam::Vec2;

use super::def::{check_material, check_size};
use super::float::drag_growth;
use super::hull::softened_lift;
use super::report::Conditions;
use super::upright::{self, Outline};
use super::{Body, EntityDef, Hull, PartForce};
use crate::Result;
use crate::pool::Nearby;
use crate::simd::Lanes;

/// The points of a rope, cloth or jelly. See [`World::float_points`](crate::World::float_points).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PointDef {
    /// How thick the material is, in px: a point goes from dry to wet over this distance.
    /// By default 4.
    pub thickness: f32,
    /// Water is 1. By default 0.5.
    pub density: f32,
    /// As for an entity. By default 2.
    pub drag: f32,
    /// As for an entity.
    pub layers: u32,
}

impl Default for PointDef {
    fn default() -> Self {
        Self { thickness: 4.0, density: 0.5, drag: 2.0, layers: u32::MAX }
    }
}

impl PointDef {
    setters!(thickness: f32, density: f32, drag: f32, layers: u32);

    /// A body to stand in for each point in turn.
    pub(crate) fn stand_in(&self) -> Result<Body> {
        check_size([self.thickness; 2])?;
        check_material(self.density, self.drag, 1.0)?;
        let def = EntityDef::rect([0.0; 2], [self.thickness; 2]);
        Ok(Body::new(&def.density(self.density).drag(self.drag).layers(self.layers), 0))
    }
}

impl Body {
    /// The acceleration that the liquid gives it, softened for a host's explicit integrator.
    /// `None` if no liquid has hold of it.
    pub fn acceleration(&self, conditions: &Conditions<'_>, nearby: &mut Nearby) -> Option<Vec2> {
        upright::look_around(self, Vec2::ZERO, conditions, nearby);
        let hold = upright::hold(&conditions.waters, nearby, self, self.motion.position)?;
        let (gravity, dt, height) = (conditions.gravity, conditions.dt, 2.0 * self.half.y);
        let (lift, _) = softened_lift(hold.density, hold.share, 1.0, gravity * dt * dt / height);
        let slip = Vec2::from(hold.flow) - self.motion.velocity;
        let spring = if hold.share < 1.0 { dt * gravity / height } else { 0.0 };
        let drag = hold.share * hold.drag * drag_growth(slip.length(), 1.0 / height);
        let push = slip * (drag + spring).at_most(hold.density / dt) - Vec2::Y * gravity * lift;
        Some(push / hold.density)
    }
}

/// The share of an entity that is in liquid now.
pub(crate) fn immersion(
    body: &Body,
    hull: Option<&Hull>,
    conditions: &Conditions<'_>,
    nearby: &mut Nearby,
) -> f32 {
    if let Some(hull) = hull {
        let wet =
            hull.part_forces(body, conditions).iter().fold(0.0, |wet, force| wet + force.wet_area);
        return (wet / hull.shape.area).at_most(1.0);
    }
    upright::look_around(body, Vec2::ZERO, conditions, nearby);
    Outline::of(body, body.motion.position).immersion(nearby.pieces.iter())
}

pub(crate) fn part_forces(
    body: &Body,
    hull: Option<&Hull>,
    conditions: &Conditions<'_>,
) -> Vec<PartForce> {
    if let Some(hull) = hull {
        return hull.part_forces(body, conditions);
    }
    let mut nearby = Nearby::default();
    upright::look_around(body, Vec2::ZERO, conditions, &mut nearby);
    let hold = upright::hold(&conditions.waters, &nearby, body, body.motion.position);
    Vec::from_iter(hold.map(|hold| {
        let (wet_area, slip) =
            (hold.share * body.face(), Vec2::from(hold.flow) - body.motion.velocity);
        let displaced = wet_area * body.traits.density / hold.density;
        let drag = hold.drag * drag_growth(slip.length(), 0.5 / body.half.y);
        let point = body
            .traits
            .origin
            .to_world(body.motion.position + Vec2::Y * body.half.y * (1.0 - hold.share));
        PartForce {
            part: 0,
            point,
            wet_area,
            buoyancy: [0.0, -conditions.gravity * displaced],
            drag: (slip * displaced * drag).into(),
        }
    }))
}
