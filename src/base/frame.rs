//! Conversion between millpond's units and a host's.

use super::Result;
use super::error::{in_range, invalid};
use super::math::Xy;

/// Gravities within this share of each other are the same, so that 9.8 passes for 9.81.
const GRAVITY_TOLERANCE: f32 = 2e-3;

/// A host's units and axes. millpond's own are pixels, y down, and water of density 1.
///
/// Calls that take a frame convert all that goes in and out. Definitions, queries and events are
/// always in px, and the methods here convert those.
///
/// ```
/// use millpond::{Frame, PoolDef, World, WorldDef};
///
/// let frame = Frame::meters(32.0).gravity(9.81).tick_rate(60);
/// let mut world = World::new(WorldDef::default().gravity(frame.length_to_world(9.81)))?;
/// world.add_pool(PoolDef::rect(frame.to_world([0.0, 2.0]), frame.size_to_world([20.0, 2.0])))?;
///
/// let surface = world.surface_at(frame.to_world([5.0, 10.0])).unwrap();
/// assert_eq!(frame.to_host([0.0, surface.y]), [0.0, 2.0]);
/// # Ok::<(), millpond::Error>(())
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
    /// The host's gravity, downwards, in its own units. If it is given, a world whose gravity
    /// differs refuses the frame, since bodies would float at the wrong depth there.
    pub gravity: Option<f32>,
    /// The host's ticks in a second. If it is given, a world at another rate refuses the frame.
    pub tick_rate: Option<u32>,
}
codec!(Frame { scale, y_up, water_density, gravity, tick_rate });

impl Default for Frame {
    fn default() -> Self {
        Self::PIXELS
    }
}

impl Frame {
    /// No conversion.
    pub const PIXELS: Self =
        Self { scale: 1.0, y_up: false, water_density: 1.0, gravity: None, tick_rate: None };

    /// Metres with y up, at `scale` pixels a metre.
    pub fn meters(scale: f32) -> Self {
        Self { scale, y_up: true, ..Self::PIXELS }
    }

    setters!(scale: f32, y_up: bool, water_density: f32, gravity: impl Into<Option<f32>>, tick_rate: impl Into<Option<u32>>);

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

    /// A host's width and height in px. Unlike a point's, its y keeps its sign.
    pub fn size_to_world(&self, size: impl Into<[f32; 2]>) -> [f32; 2] {
        size.into().map(|side| self.length_to_world(side))
    }

    /// A host's radius, depth, speed or strength of gravity in millpond's units.
    pub fn length_to_world(&self, length: f32) -> f32 {
        length * self.scale
    }

    /// One of millpond's radii, depths or speeds in the host's units.
    pub fn length_to_host(&self, length: f32) -> f32 {
        length / self.scale
    }

    /// A host's angle or spin as millpond's, which is clockwise on screen.
    pub fn angle_to_world(&self, angle: f32) -> f32 {
        self.flip(angle)
    }

    /// One of millpond's angles or spins as the host's.
    pub fn angle_to_host(&self, angle: f32) -> f32 {
        self.flip(angle)
    }

    /// One of millpond's masses in the host's units.
    pub fn mass_to_host(&self, mass: f32) -> f32 {
        mass * self.water_density / (self.scale * self.scale)
    }

    /// What to multiply a velocity, a force and a torque by to have them in the host's units.
    pub(crate) fn factors_to_host(&self) -> (Xy, Xy, f32) {
        let (velocity, mass) = (Xy::from(self.to_host([1.0; 2])), self.mass_to_host(1.0));
        (velocity, velocity * mass, velocity.x * velocity.y * mass)
    }

    fn flip(&self, value: f32) -> f32 {
        if self.y_up { -value } else { value }
    }

    /// `gravity` and `tick_rate` are those of the world that it is used with.
    pub(crate) fn check(&self, gravity: f32, tick_rate: u32) -> Result<()> {
        in_range("frame scale", self.scale, 1e-3, 1e4)?;
        in_range("frame water density", self.water_density, 1e-6, 1e6)?;
        if let Some(own) = self.gravity {
            in_range("frame gravity", own, 0.0, 1e9)?;
            let own = self.length_to_world(own);
            if (own - gravity).abs() > GRAVITY_TOLERANCE * gravity {
                return Err(invalid(format!(
                    "the host's gravity is {own} px/s², but the world's is {gravity}: \
                     set WorldDef::gravity to {own}"
                )));
            }
        }
        match self.tick_rate {
            Some(own) if own != tick_rate => Err(invalid(format!(
                "the host takes {own} ticks a second, but the world takes {tick_rate}: \
                 set WorldDef::tick_rate to {own}"
            ))),
            _ => Ok(()),
        }
    }
}
