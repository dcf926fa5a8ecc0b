//! Conversion between millpond's units and a host's.

use crate::Result;
use crate::error::in_range;

/// A host's units and axes. millpond's own are pixels, y down, and water of density 1.
///
/// ```
/// let frame = millpond::Frame::metres(32.0);
/// assert_eq!(frame.to_world([1.0, 2.0]), [32.0, -64.0]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Pixels in the host's unit of length.
    pub scale: f32,
    /// Whether the host's y points up. Angles and torques then change sign too.
    pub y_up: bool,
    /// The mass, to the host, of one square unit of water.
    pub water_density: f32,
}

impl Default for Frame {
    fn default() -> Self {
        Self::PIXELS
    }
}

impl Frame {
    /// No conversion.
    pub const PIXELS: Self = Self { scale: 1.0, y_up: false, water_density: 1.0 };

    /// Metres with y up, at `scale` pixels a metre.
    pub fn metres(scale: f32) -> Self {
        Self { scale, y_up: true, ..Self::PIXELS }
    }

    setters!(scale: f32, y_up: bool, water_density: f32);

    /// A host's point, velocity or acceleration in millpond's units.
    pub fn to_world(&self, vector: impl Into<[f32; 2]>) -> [f32; 2] {
        let [x, y] = vector.into();
        [x * self.scale, self.flip(y) * self.scale]
    }

    /// One of millpond's points, velocities or accelerations in the host's units.
    pub fn to_host(&self, vector: impl Into<[f32; 2]>) -> [f32; 2] {
        let [x, y] = vector.into();
        [x / self.scale, self.flip(y) / self.scale]
    }

    /// One of millpond's masses in the host's units.
    pub fn mass_to_host(&self, mass: f32) -> f32 {
        mass * self.water_density / (self.scale * self.scale)
    }

    pub(crate) fn force_to_host(&self, force: impl Into<[f32; 2]>) -> [f32; 2] {
        self.to_host(force).map(|part| self.mass_to_host(part))
    }

    pub(crate) fn torque_to_host(&self, torque: f32) -> f32 {
        self.mass_to_host(self.flip(torque)) / (self.scale * self.scale)
    }

    /// A height, angle or spin, either way.
    pub(crate) fn flip(&self, value: f32) -> f32 {
        if self.y_up { -value } else { value }
    }

    pub(crate) fn check(&self) -> Result<()> {
        in_range("frame scale", self.scale, 1e-3, 1e4)?;
        in_range("frame water density", self.water_density, 1e-6, 1e6)
    }
}
