//! Swell: four Gerstner waves that are a function of the tick, and so need no state.
//!
//! Phases are wrapping integers, in turns, of both x and the tick. They are as exact after a month
//! and a million pixels out as at the start. A change of settings fades from one set of waves to
//! the next.

mod gerstner;

use std::f32::consts::TAU;

pub(crate) use gerstner::{Heave, Orbit, Waves, heave};

use crate::base::codec::{Decode, Decoder, Encoder};
use crate::base::error::in_range;
use crate::base::math::{UNITS, Xy, direction, random};
use crate::base::simd::Lanes;
use crate::base::{Result, limits};
use gerstner::{SeaState, TURN, Wave, turns_a_px};

/// Each wave's share of the height and the choppiness, and its length against the longest.
const SHARES: [f32; 4] = [0.5, 0.26, 0.15, 0.09];
const LENGTHS: [f32; 4] = [1.0, 0.61, 0.37, 0.23];

/// Rolling waves, with ripples on top of them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Swell {
    /// Trough to crest where all four waves meet, in px.
    pub height: f32,
    /// Between the crests of the longest wave, in px.
    pub length: f32,
    /// The way the waves travel, seen from above, in radians: 0 is rightwards, π leftwards, and
    /// those between are partly towards the viewer, so they look longer.
    pub direction: f32,
    /// How far the shorter waves turn from that, from 0 (a swell) to 1 (any way at all).
    /// By default 0.2.
    pub spread: f32,
    /// From 0 (round) to 1 (pointed crests and wide troughs). By default 0.5.
    pub choppiness: f32,
    /// 1 is the speed of real waves of that length in deep water. By default 1.
    pub speed: f32,
    /// Picks another arrangement of the same waves.
    pub seed: u32,
}
codec!(Swell { height, length, direction, spread, choppiness, speed, seed });

impl Swell {
    /// Waves of this height and length, in px, travelling rightwards.
    pub fn new(height: f32, length: f32) -> Self {
        Self { height, length, direction: 0.0, spread: 0.2, choppiness: 0.5, speed: 1.0, seed: 0 }
    }

    setters!(height: f32, length: f32, direction: f32, spread: f32, choppiness: f32, speed: f32, seed: u32);

    pub(crate) fn check(&self) -> Result<()> {
        in_range("wave height", self.height, 0.0, 4096.0)?;
        in_range("wave length", self.length, 8.0, 65_536.0)?;
        in_range("wave direction", self.direction, -TAU, TAU)?;
        in_range("wave spread", self.spread, 0.0, 1.0)?;
        in_range("choppiness", self.choppiness, 0.0, 1.0)?;
        in_range("wave speed", self.speed, 0.0, 16.0)
    }

    /// Enough to find the surface within 0.05 px, however tall it is for its length.
    fn newton_steps(&self) -> f32 {
        match self.choppiness {
            ..=0.0 => 0.0,
            ..=0.5 if self.height <= 32.0 => 1.0,
            ..=0.8 => 2.0,
            _ => 7.0,
        }
    }

    fn waves(&self, clock: Clock) -> [Train; 4] {
        std::array::from_fn(|index| {
            let draw = |which: u64| random(self.seed.into(), 3 * index as u64 + which);
            let varies = index.min(1) as f32;
            let length = self.length * LENGTHS[index] * (1.0 + varies * 0.2 * (draw(0) - 0.5));
            let along = direction(self.direction + varies * self.spread * TAU * (draw(1) - 0.5)).x;
            // Deep water: f = √(g / 2πλ).
            let turns_a_second = self.speed * (clock.gravity / (TAU * length)).sqrt();
            let turns_a_tick = f64::from(turns_a_second) / f64::from(clock.tick_rate);
            let amplitude = 0.5 * self.height * SHARES[index];
            let orbit = (amplitude * TAU * turns_a_second).at_most(limits::SPEED / 8.0);
            let per_unit = (along * TURN / (length * UNITS)) as i32;
            let at_first = Wave {
                per_unit: f32::from_bit_pattern(per_unit),
                phase: f32::from_bits((draw(2) * TURN) as u32),
                per_px: turns_a_px(per_unit),
                swing: self.choppiness * SHARES[index] * along * length / TAU,
                amplitude,
                orbit: Xy::new(orbit * along, orbit),
                // Waves so steep that they outrun gravity would throw what floats on them.
                frequency: (TAU * turns_a_second).at_most(0.25 * clock.gravity / (orbit + 1e-6)),
            };
            let per_tick = (turns_a_tick.fract() * f64::from(TURN) * f64::from(TURN)) as u64;
            Train { at_first, per_tick }
        })
    }
}

/// What sets the speed of waves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Clock {
    pub tick_rate: u32,
    pub gravity: f32,
}

/// One wave through time.
#[derive(Debug, Clone, Copy, Default)]
struct Train {
    at_first: Wave,
    /// In 2⁻⁶⁴ turns.
    per_tick: u64,
}

impl Train {
    #[inline]
    fn at(&self, tick: u64, lag: f32, weight: f32) -> Wave {
        let Self { at_first: wave, per_tick } = *self;
        let elapsed = (per_tick.wrapping_mul(tick) >> 32) as u32;
        let behind = ((per_tick >> 32) as f32 * lag) as u32;
        Wave {
            phase: f32::from_bits(wave.phase.to_bits().wrapping_sub(elapsed).wrapping_add(behind)),
            amplitude: wave.amplitude * weight,
            swing: wave.swing * weight,
            orbit: wave.orbit * weight,
            ..wave
        }
    }
}

/// A pool's swell through time: what it was, what it is fading to, and what is to follow that.
#[derive(Debug, Clone)]
pub(crate) struct Sea {
    stages: [Option<Swell>; 3],
    /// When the first fade began. Each takes a second.
    start: u64,
    fade_ticks: u32,
    waves: [[Train; 4]; 3],
    /// The highest that the surface can rise, and the longest wave, in px.
    pub crest: f32,
    length: f32,
}

impl Sea {
    pub fn steady(swell: Option<Swell>, clock: Clock) -> Self {
        Self::new([swell; 3], 0, clock)
    }

    fn new(stages: [Option<Swell>; 3], start: u64, clock: Clock) -> Self {
        let waves = stages.map(|stage| stage.map(|swell| swell.waves(clock)).unwrap_or_default());
        let crest =
            stages.iter().flatten().fold(0.0, |crest, swell| crest.at_least(0.5 * swell.height));
        let length =
            stages.iter().flatten().fold(1.0, |length, swell| length.at_least(swell.length));
        Self { stages, start, fade_ticks: clock.tick_rate, waves, crest, length }
    }

    /// This sea heading for `swell`. A fade under way finishes first, so the surface never jumps.
    pub fn changed(&self, swell: Option<Swell>, tick: u64, clock: Clock) -> Self {
        let (stage, progress) = self.stage_at(tick);
        let (from, to) = (self.stages[stage], self.stages[stage + 1]);
        if from == to || progress == 1.0 {
            Self::new([to, swell, swell], tick, clock)
        } else {
            let start = self.start + stage as u64 * u64::from(self.fade_ticks);
            Self::new([from, to, swell], start, clock)
        }
    }

    /// Whether the surface is flat from `tick` on.
    pub fn is_over(&self, tick: u64) -> bool {
        self.stages[2].is_none() && self.stage_at(tick) == (1, 1.0)
    }

    fn stage_at(&self, tick: u64) -> (usize, f32) {
        let (elapsed, fade) = (tick.saturating_sub(self.start), u64::from(self.fade_ticks));
        let stage = u64::from(elapsed >= fade);
        (stage as usize, (elapsed - stage * fade).min(fade) as f32 / fade as f32)
    }

    /// The waves as they stand `lag` (0 to 1) of a tick before `tick`.
    pub fn at(&self, tick: u64, lag: f32) -> Waves {
        let mut now = Waves::FLAT;
        self.write_at(tick, lag, &mut now);
        now
    }

    /// The same, in place of other waves.
    pub fn write_at(&self, tick: u64, lag: f32, now: &mut Waves) {
        let (stage, progress) = self.stage_at(tick);
        let steady = self.stages[stage] == self.stages[stage + 1];
        let blend = if steady { 1.0 } else { progress * progress * (3.0 - 2.0 * progress) };
        let stages = [(stage, 1.0 - blend), (stage + 1, blend)].into_iter();
        let stages = stages.filter(|&(_, weight)| weight > 0.0);
        let swells = stages.clone().filter_map(|(stage, _)| self.stages[stage]);
        let newton_steps = swells.fold(0.0, |steps, swell| swell.newton_steps().at_least(steps));
        let per_depth = self.per_depth();
        now.begin(SeaState { newton_steps, per_depth, ..SeaState::default() });
        for (stage, weight) in stages.filter(|&(stage, _)| self.stages[stage].is_some()) {
            let [a, b, c, d] = &self.waves[stage];
            let at = |train: &Train| train.at(tick, lag, weight);
            now.add([at(a), at(b), at(c), at(d)]);
        }
    }

    /// Waves stir the liquid down to about half their length.
    pub fn per_depth(&self) -> f32 {
        2.0 / self.length
    }

    pub fn encode(&self, out: &mut impl Encoder) {
        out.field("stages", &self.stages);
        out.field("start", &self.start);
    }

    pub fn decode(input: &mut Decoder, clock: Clock) -> Result<Self> {
        let (stages, start) = <([Option<Swell>; 3], u64)>::decode(input)?;
        stages.iter().flatten().try_for_each(Swell::check)?;
        Ok(Self::new(stages, start, clock))
    }
}

#[cfg(test)]
#[allow(clippy::disallowed_methods)]
mod tests {
    use super::*;

    const CLOCK: Clock = Clock { tick_rate: 60, gravity: 400.0 };

    /// Where the liquid that rests at `x` is at `tick`, by the Gerstner formulas in `f64`.
    fn exact_point(swell: &Swell, x: f64, tick: u64) -> [f64; 2] {
        swell.waves(CLOCK).iter().fold([x, 0.0], |[across, down], train| {
            let wave = train.at_first;
            let turns = (f64::from(wave.per_unit.bit_pattern()) * x * 256.0
                + f64::from(wave.phase.bit_pattern())
                - train.per_tick as f64 / f64::from(TURN) * tick as f64)
                / f64::from(TURN);
            let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
            [across - f64::from(wave.swing) * sin, down - f64::from(wave.amplitude) * cos]
        })
    }

    #[test]
    fn the_query_finds_the_gerstner_surface_at_the_start_and_after_a_month() {
        for (seed, choppiness) in (0..60).zip([0.0, 0.5, 0.8, 0.8, 1.0].into_iter().cycle()) {
            let length = [60.0, 200.0, 400.0, 900.0][seed as usize % 4];
            let swell = Swell::new(0.08 * length, length).choppiness(choppiness).seed(seed);
            for (tick, home) in [(0, 0.0), (30 * 24 * 3600 * 60, 900_000.0)] {
                let waves = Sea::steady(Some(swell), CLOCK).at(tick, 0.0);
                for step in 0..2000 {
                    let [x, y] = exact_point(&swell, home + 1.7 * f64::from(step), tick);
                    let found = waves.over((x * 256.0).round() as i32).offset;
                    let error = (f64::from(found) - y).abs();
                    assert!(error < 0.05, "{error} px out for {swell:?} at {x}, tick {tick}");
                }
            }
        }
    }
}
