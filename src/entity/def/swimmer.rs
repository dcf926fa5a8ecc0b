//! How a character is described and steered.

use crate::base::error::{each_within, in_range};
use crate::base::{Result, limits};

/// How a character swims and breathes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SwimmerDef {
    /// How long it can hold its breath, in seconds. Air comes back four times as fast.
    /// By default 10.
    pub air: f32,
    /// Damage a second while it has no air. By default 10.
    pub drowning_damage: f32,
    /// In px/s. Against a current it loses 0.6 of the current's speed. By default 100.
    pub swim_speed: f32,
    /// On foot, in px/s. Wading is slower with depth. By default 160.
    pub walk_speed: f32,
    /// From the ground, or out of the liquid, in px/s. By default 260.
    pub jump_speed: f32,
    /// It swims once this share of its height is under; until then it wades. By default 0.65.
    pub swim_depth: f32,
    /// The share of gravity that it feels with its head under. By default 0.15.
    pub gravity_scale: f32,
    /// If not, it walks on the bottom. By default it can.
    pub can_swim: bool,
    /// Whether it rises to the surface when not steered up or down. By default it does.
    pub floats: bool,
    /// Swimming against a bank this many px over the surface, or lower, it climbs out. By default 20.
    pub climb_height: f32,
}
codec! {SwimmerDef {
    air, drowning_damage, swim_speed, walk_speed, jump_speed, swim_depth, gravity_scale, can_swim,
    floats; since 2: climb_height
}}

impl Default for SwimmerDef {
    fn default() -> Self {
        Self {
            air: 10.0,
            drowning_damage: 10.0,
            swim_speed: 100.0,
            walk_speed: 160.0,
            jump_speed: 260.0,
            swim_depth: 0.65,
            gravity_scale: 0.15,
            can_swim: true,
            floats: true,
            climb_height: 20.0,
        }
    }
}

impl SwimmerDef {
    setters!(
        air: f32, drowning_damage: f32, swim_speed: f32, walk_speed: f32, jump_speed: f32,
        swim_depth: f32, gravity_scale: f32, can_swim: bool, floats: bool, climb_height: f32,
    );

    pub(crate) fn check(&self) -> Result<()> {
        in_range("air", self.air, 0.0, 1e6)?;
        in_range("drowning damage", self.drowning_damage, 0.0, 1e9)?;
        in_range("swim speed", self.swim_speed, 0.0, limits::SPEED)?;
        in_range("walk speed", self.walk_speed, 0.0, limits::SPEED)?;
        in_range("jump speed", self.jump_speed, 0.0, limits::SPEED)?;
        in_range("swim depth", self.swim_depth, 0.2, 0.75)?;
        in_range("climb height", self.climb_height, 0.0, 1000.0)?;
        in_range("gravity scale", self.gravity_scale, 0.0, 1.0)
    }

    /// A full breath, in ticks.
    pub(crate) fn breath(&self, tick_rate: u32) -> u32 {
        ((self.air * tick_rate as f32).round() as u32).max(1)
    }
}

/// What a player asks of a swimmer. It holds until replaced.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SwimInput {
    /// Each part from -1 to 1, with y down. On foot x walks, and a y of over a half drops through one-way
    /// solids.
    pub direction: [f32; 2],
    /// Jumps from the ground, swims up, and leaps out at the surface. Letting go on the way up makes
    /// the jump lower.
    pub jump: bool,
}
codec!(SwimInput { direction, jump });

impl SwimInput {
    /// Steers this way, without jumping.
    pub fn toward(direction: impl Into<[f32; 2]>) -> Self {
        Self { direction: direction.into(), jump: false }
    }

    setters!(jump: bool);

    pub(crate) fn check(&self) -> Result<()> {
        each_within("swim direction", self.direction, 1.0)
    }
}
