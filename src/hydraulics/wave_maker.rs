//! Wave makers. They pull the surface towards a target instead of pushing it, so they cannot pile up.

use std::f32::consts::TAU;

use super::feature::{Feature, FeatureDef, Features, Placement};
use crate::base::error::in_range;
use crate::base::math::{sin_cos, to_px, to_units};
use crate::base::{Result, WaveMakerId, limits};
use crate::fluid::pool::RippleWriter;
use crate::fluid::ripple::SUBSTEP_RATE;

/// Something that drives the surface, where its footprint crosses it, towards a travelling wave.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WaveMakerDef {
    /// Where and when.
    pub placement: Placement,
    /// From rest to crest, in px.
    pub amplitude: f32,
    /// In px.
    pub wavelength: f32,
    /// Crests a second.
    pub frequency: f32,
    /// 1 travels rightwards and -1 leftwards. At 0 the whole footprint rises and falls as one.
    pub direction: f32,
    /// In radians. At 0 it starts with a crest at the footprint's centre.
    pub phase: f32,
    /// About how many times a second the surface reaches the target. By default 10.
    pub response: f32,
    /// Sets the surface to the target once, then waits to be restarted.
    pub one_shot: bool,
}
codec! {WaveMakerDef {
    placement, amplitude, wavelength, frequency, direction, phase, response, one_shot,
}}

impl WaveMakerDef {
    /// A continuous wave travelling rightwards, one crest a second.
    pub fn new(placement: Placement, amplitude: f32, wavelength: f32) -> Self {
        Self {
            placement,
            amplitude,
            wavelength,
            frequency: 1.0,
            direction: 1.0,
            phase: 0.0,
            response: 10.0,
            one_shot: false,
        }
    }

    setters!(placement: Placement, amplitude: f32, wavelength: f32, frequency: f32, direction: f32, phase: f32, response: f32, one_shot: bool);
    enabled_setter!();
}

impl FeatureDef for WaveMakerDef {
    type Id = WaveMakerId;
    const RANK: u8 = 3;

    fn placement(&self) -> &Placement {
        &self.placement
    }

    fn check_own(&self) -> Result<()> {
        in_range("amplitude", self.amplitude, 0.0, limits::RIPPLE_HEIGHT)?;
        in_range("wavelength", self.wavelength, 4.0, limits::EXTENT)?;
        in_range("frequency", self.frequency, 0.0, 10.0)?;
        in_range("direction", self.direction, -1.0, 1.0)?;
        in_range("phase", self.phase, -TAU, TAU)?;
        in_range("response", self.response, 0.01, 1000.0)
    }
}

impl Feature<WaveMakerDef> {
    fn is_spent(&self) -> bool {
        !self.has_time_left(SUBSTEP_RATE) || self.def.one_shot && self.acted > 0
    }

    fn is_on(&self) -> bool {
        self.def.placement.enabled && !self.is_spent()
    }

    /// Pulls each column towards −amplitude cos(2π (direction x / wavelength − frequency t) + phase).
    fn drive(&self, ripples: &mut RippleWriter) {
        let (def, pool) = (&self.def, self.pool.index());
        let (footprint, fill) = (&def.placement.footprint, ripples.pools.fill(pool));
        let shape = &ripples.pools.table[pool].shape;
        let (centre, radius) = match footprint.is_whole_pool() && !shape.endless {
            true => {
                (shape.bounds.left + shape.bounds.width() / 2, 0.5 * to_px(shape.bounds.width()))
            }
            false if footprint.is_whole_pool() => (to_units(footprint.center[0]), limits::EXTENT),
            false => (to_units(footprint.center[0]), footprint.reach().x),
        };
        let per_substep = f64::from(def.frequency) / f64::from(SUBSTEP_RATE);
        let elapsed = (per_substep * self.acted as f64).fract() as f32;
        let pull =
            if def.one_shot { 1.0 } else { def.response / (SUBSTEP_RATE as f32 + def.response) };
        let turns_at = |x: f32| def.direction * x / def.wavelength - elapsed + def.phase / TAU;
        if fill.is_channel {
            return self.drive_channel((|x| def.amplitude * sin_cos(turns_at(x)).1, pull), ripples);
        }
        let (level, falloff) = (fill.level as f32, footprint.falloff());
        ripples.disturb(pool, centre, radius, |x, [now, before]| {
            let pull = pull * falloff.weight([to_px(centre) + x, level].into());
            let turns = turns_at(x);
            let towards = |height: f32, turns: f32| {
                height + (-def.amplitude * sin_cos(turns).1 - height) * pull
            };
            [towards(now, turns), towards(before, turns + per_substep as f32)]
        });
    }
}

impl Features<WaveMakerDef> {
    /// One ripple substep.
    pub(super) fn drive(&mut self, ripples: &mut RippleWriter) {
        self.keep_busy(|_| true);
        self.busy.sort_unstable_by_key(|&index| (self.table[index].def.placement.priority, index));
        for &index in &self.busy {
            let maker = &mut self.table[index];
            if maker.is_on() && ripples.pools.has_surface(maker.pool.index()) {
                maker.drive(ripples);
                maker.acted += 1;
            }
        }
        self.keep_busy(Feature::is_on);
    }
}
