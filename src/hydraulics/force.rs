//! Forces: currents, jets and whirlpools.

use glam::Vec2;

use super::FluidEditor;
use super::feature::{Feature, FeatureDef, Features, Placement};
use crate::base::error::{each_within, in_range};
use crate::base::math::to_units;
use crate::base::simd::Lanes;
use crate::base::{ForceId, Result, limits};
use crate::fluid::flow::Pattern;
use crate::fluid::pool::RippleWriter;

/// The deepest that a vortex draws the surface down, in px.
const DEEPEST_DIP: f32 = 40.0;
/// The share of the way to that dip that the surface moves in a substep.
const DIP_PULL: f32 = 0.25;

/// Which way a force pushes. Each has a constructor on [`ForceDef`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum ForceMode {
    /// One way everywhere.
    #[non_exhaustive]
    Directional {
        /// In px/s².
        acceleration: [f32; 2],
    },
    /// Away from the footprint's centre, or towards it if negative.
    #[non_exhaustive]
    Radial {
        /// In px/s².
        acceleration: f32,
    },
    /// Around the footprint's centre, anticlockwise on screen if positive. It dips the surface.
    #[non_exhaustive]
    Vortex {
        /// In px/s².
        acceleration: f32,
    },
    /// Towards one velocity, whatever the liquid was doing.
    #[non_exhaustive]
    Current {
        /// In px/s.
        velocity: [f32; 2],
    },
}
codec!(enum ForceMode {
    0 => Directional { acceleration }, 1 => Radial { acceleration }, 2 => Vortex { acceleration },
    3 => Current { velocity },
});

/// Something that sets liquid moving, and so carries what is in it.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// let race = Placement::at(Footprint::rect([300.0, 175.0], [200.0, 150.0]));
/// world.add_force(ForceDef::current(race, [40.0, 0.0]))?;
/// (0..300).for_each(|_| world.step());
/// assert_eq!(world.liquid_at([300.0, 175.0]).unwrap().velocity, [40.0, 0.0]);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ForceDef {
    /// Where and when.
    pub placement: Placement,
    /// Which way and how hard.
    pub mode: ForceMode,
    /// About how many times a second the liquid gets up to speed, and slows again afterwards. An
    /// acceleration settles at a speed of `acceleration / response`. By default 2.
    pub response: f32,
}
codec!(ForceDef { placement, mode, response });

impl ForceDef {
    fn new(placement: Placement, mode: ForceMode) -> Self {
        Self { placement, mode, response: 2.0 }
    }

    /// See [`ForceMode::Directional`].
    pub fn directional(placement: Placement, acceleration: impl Into<[f32; 2]>) -> Self {
        Self::new(placement, ForceMode::Directional { acceleration: acceleration.into() })
    }

    /// See [`ForceMode::Radial`].
    pub fn radial(placement: Placement, acceleration: f32) -> Self {
        Self::new(placement, ForceMode::Radial { acceleration })
    }

    /// See [`ForceMode::Vortex`].
    pub fn vortex(placement: Placement, acceleration: f32) -> Self {
        Self::new(placement, ForceMode::Vortex { acceleration })
    }

    /// See [`ForceMode::Current`].
    pub fn current(placement: Placement, velocity: impl Into<[f32; 2]>) -> Self {
        Self::new(placement, ForceMode::Current { velocity: velocity.into() })
    }

    setters!(placement: Placement, response: f32);
    enabled_setter!();

    fn pattern(&self, gain: f32) -> Pattern {
        let speed = |acceleration: f32| {
            (gain * acceleration / self.response).within(-limits::SPEED, limits::SPEED)
        };
        match self.mode {
            ForceMode::Directional { acceleration } => {
                Pattern::Drift { velocity: Vec2::from(acceleration).map(speed) }
            }
            ForceMode::Radial { acceleration } => Pattern::Outward { speed: speed(acceleration) },
            ForceMode::Vortex { acceleration } => Pattern::Swirl { speed: speed(acceleration) },
            ForceMode::Current { velocity } => {
                Pattern::Towards { target: velocity.into(), share: gain }
            }
        }
    }
}

impl FeatureDef for ForceDef {
    type Id = ForceId;
    const RANK: u8 = 2;

    fn placement(&self) -> &Placement {
        &self.placement
    }

    fn check_own(&self) -> Result<()> {
        in_range("response", self.response, 0.01, 1000.0)?;
        let most = limits::SPEED * self.response;
        match self.mode {
            ForceMode::Directional { acceleration } => {
                each_within("acceleration", acceleration, most)
            }
            ForceMode::Radial { acceleration } | ForceMode::Vortex { acceleration } => {
                in_range("acceleration", acceleration, -most, most)
            }
            ForceMode::Current { velocity } => each_within("velocity", velocity, limits::SPEED),
        }
    }
}

impl Feature<ForceDef> {
    fn is_on(&self, tick_rate: u32) -> bool {
        self.def.placement.enabled && self.has_time_left(tick_rate)
    }
}

impl Features<ForceDef> {
    pub(super) fn act(&mut self, editor: &mut FluidEditor) {
        self.keep_busy(|_| true);
        self.busy.sort_unstable_by_key(|&index| (self.table[index].def.placement.priority, index));
        for &index in &self.busy {
            let force = &mut self.table[index];
            let acts = force.is_on(editor.tick_rate) && !editor.pools.is_dry(force.pool.index());
            // A vortex turns across a channel's columns, so it alone is a flow field there too.
            let is_real = editor.pools.fill(force.pool.index()).is_channel
                && !matches!(force.def.mode, ForceMode::Vortex { .. });
            if acts && is_real {
                force.act_in_channel(editor);
            }
            let (target, response) = (f32::from(acts && !is_real), force.def.response);
            // One implicit step of d gain / dt = response (target − gain).
            let gain = force.gain
                + (target - force.gain) * response / (editor.tick_rate as f32 + response);
            // Near enough is there, so that the flow stops changing and entities can sleep.
            let arrived = (gain - target).abs() < 1e-3 || gain == force.gain;
            force.gain = if arrived { target } else { gain };
            force.acted += u64::from(acts);
            let flow_field = force
                .flow_field(index, editor.pools, force.def.pattern(force.gain))
                .filter(|_| force.gain > 0.0 && !is_real);
            editor.set_flow_field(&mut force.flow_field, flow_field);
        }
        self.keep_busy(|force| force.is_on(editor.tick_rate) || force.gain > 0.0);
    }

    /// Draws the surface down over each vortex, by the head of its speed: v² / 2g.
    pub(super) fn dip(&self, ripples: &mut RippleWriter, gravity: f32) {
        for force in
            self.busy.iter().map(|&index| &self.table[index]).filter(|force| force.gain > 0.0)
        {
            let Pattern::Swirl { speed } = force.def.pattern(force.gain) else { continue };
            let (footprint, pool) = (&force.def.placement.footprint, force.pool.index());
            let reach = match footprint.is_whole_pool() {
                true => Vec2::from(ripples.pools.table[pool].shape.bounds.size()) * 0.5,
                false => footprint.reach(),
            };
            let cover = footprint.center[1] - reach.y - ripples.pools.fill(pool).level as f32;
            let felt = (1.0 - cover / reach.y).within(0.0, 1.0);
            let depth = felt * (speed * speed / (2.0 * gravity.at_least(1.0))).at_most(DEEPEST_DIP);
            if depth > 0.0 {
                ripples.disturb(pool, to_units(footprint.center[0]), reach.x, |x, heights| {
                    let near = 1.0 - x.abs() / reach.x;
                    heights
                        .map(|height| height + (depth * near * near - height) * (DIP_PULL * near))
                });
            }
        }
    }
}
