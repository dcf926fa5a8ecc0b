//! How the points of a rope are described.

use super::ranges::{check_material, check_size};
use crate::base::Result;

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

    pub(crate) fn check(&self) -> Result<()> {
        check_size([self.thickness; 2])?;
        check_material(self.density, self.drag, 1.0)
    }
}
