//! Kinds of liquid: the three built in, and a game's own.

use crate::base::Result;
use crate::base::error::{ensure, in_range};

/// What a liquid does and how it looks.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LiquidDef {
    /// Unique in a world, whatever the letter case.
    pub name: String,
    /// Water is 1.
    pub density: f32,
    /// Multiplies the drag of what is in it. Water is 1.
    pub drag: f32,
    /// Damage a second, from an entity's Enter to its Exit.
    pub damage: f32,
    /// Red, green, blue and alpha at the surface.
    pub surface_color: [u8; 4],
    /// Red, green, blue and alpha in the depths.
    pub deep_color: [u8; 4],
    /// Whether it gives off light and embers.
    pub glows: bool,
}
codec!(LiquidDef { name, density, drag, damage, surface_color, deep_color, glows });

impl LiquidDef {
    /// A liquid that is like water in all but its name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            density: 1.0,
            drag: 1.0,
            damage: 0.0,
            surface_color: [40, 130, 200, 160],
            deep_color: [10, 40, 80, 220],
            glows: false,
        }
    }

    setters!(density: f32, drag: f32, damage: f32, surface_color: [u8; 4], deep_color: [u8; 4], glows: bool);

    pub(crate) fn built_in() -> Vec<Self> {
        let hazard = |name, damage, surface, deep| {
            Self::new(name).damage(damage).surface_color(surface).deep_color(deep).glows(true)
        };
        vec![
            Self::new("water"),
            hazard("lava", 50.0, [255, 160, 30, 240], [200, 50, 10, 250]).density(2.5).drag(3.0),
            hazard("acid", 25.0, [100, 255, 50, 200], [40, 120, 20, 230]),
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure(!self.name.is_empty(), "a liquid needs a name")?;
        in_range("liquid density", self.density, 0.01, 100.0)?;
        in_range("liquid drag", self.drag, 0.0, 100.0)?;
        in_range("damage", self.damage, 0.0, 1e9)
    }
}
