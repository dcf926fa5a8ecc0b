//! The values that an entity may have.

use std::f32::consts::TAU;

use crate::base::error::in_range;
use crate::base::{Result, limits};

/// The shortest side of an entity, in px.
pub(crate) const LEAST_SIZE: f32 = 1.0 / 16.0;

pub(crate) fn check_size([width, height]: [f32; 2]) -> Result<()> {
    in_range("width", width, LEAST_SIZE, limits::ENTITY_SIZE)?;
    in_range("height", height, LEAST_SIZE, limits::ENTITY_SIZE)
}

pub(crate) fn check_radius(radius: f32) -> Result<()> {
    in_range("radius", radius, LEAST_SIZE / 2.0, limits::ENTITY_SIZE / 2.0)
}

pub(crate) fn check_density(density: f32) -> Result<()> {
    in_range("density", density, 1e-4, 1e4)
}

pub(crate) fn check_material(density: f32, drag: f32, buoyancy: f32) -> Result<()> {
    check_density(density)?;
    in_range("drag", drag, 0.0, 1000.0)?;
    in_range("buoyancy", buoyancy, if buoyancy == 0.0 { 0.0 } else { 1e-3 }, 1000.0)
}

pub(crate) fn check_turning(angle: f32, spin: f32) -> Result<()> {
    in_range("angle", angle, -1e5 * TAU, 1e5 * TAU)?;
    in_range("spin", spin, -limits::SPIN, limits::SPIN)
}

pub(crate) fn check_angular_drag(angular_drag: f32) -> Result<()> {
    in_range("angular drag", angular_drag, 0.0, 1000.0)
}

pub(crate) fn check_handling(angular_drag: f32, wake_speed: f32, splash_speed: f32) -> Result<()> {
    check_angular_drag(angular_drag)?;
    in_range("wake speed", wake_speed, 1.0, 2.0 * limits::SPEED)?;
    in_range("splash speed", splash_speed, 1.0, 2.0 * limits::SPEED)
}
