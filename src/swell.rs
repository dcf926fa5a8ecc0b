//! Swell: four Gerstner waves that are a function of the tick, and so need no state.
//!
//! Phases are wrapping integers, in turns, of both x and the tick. They are as exact after a month
//! and a million pixels out as at the start. A change of settings fades from one set of waves to
//! the next.

use std::f32::consts::TAU;

use crate::codec::{Codec, Decoder};
use crate::error::in_range;
use crate::math::{UNITS, direction, random, sin_cos, sin_rough_cos};
use crate::simd::{Engine, IntLanes, Kernel, Lanes, MAX_LANES};
use crate::{Result, limits};

/// Each wave's share of the height and the choppiness, and its length against the longest.
const SHARES: [f32; 4] = [0.5, 0.26, 0.15, 0.09];
const LENGTHS: [f32; 4] = [1.0, 0.61, 0.37, 0.23];
/// How many vectors the swell is best worked out for at once.
pub(crate) const ABREAST: usize = 4;
const TURN: f32 = 4_294_967_296.0;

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

    fn waves(&self, clock: Clock) -> [Wave; 4] {
        std::array::from_fn(|index| {
            let draw = |which: u64| random(self.seed.into(), 3 * index as u64 + which);
            let varies = index.min(1) as f32;
            let length = self.length * LENGTHS[index] * (1.0 + varies * 0.2 * (draw(0) - 0.5));
            let along = direction(self.direction + varies * self.spread * TAU * (draw(1) - 0.5)).x;
            let turns_a_second = self.speed * (clock.gravity / (TAU * length)).sqrt();
            let turns_a_tick = f64::from(turns_a_second) / f64::from(clock.tick_rate);
            let amplitude = 0.5 * self.height * SHARES[index];
            let orbit = (amplitude * TAU * turns_a_second).at_most(limits::SPEED / 8.0);
            Wave {
                per_unit: (along * TURN / (length * UNITS)) as i32,
                per_tick: (turns_a_tick.fract() * f64::from(TURN) * f64::from(TURN)) as u64,
                phase: (draw(2) * TURN) as u32 as i32,
                amplitude,
                swing: self.choppiness * SHARES[index] * along * length / TAU,
                orbit: [orbit * along, orbit],
            }
        })
    }
}

/// What sets the speed of waves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Clock {
    pub tick_rate: u32,
    pub gravity: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Wave {
    /// In 2⁻³² turns a shape unit.
    pub per_unit: i32,
    /// In 2⁻⁶⁴ turns.
    pub per_tick: u64,
    /// At x = 0, in 2⁻³² turns.
    pub phase: i32,
    pub amplitude: f32,
    /// How far the wave moves the surface sideways, in px.
    pub swing: f32,
    /// The liquid's greatest speed along each axis.
    orbit: [f32; 2],
}

/// A pool's swell through time: what it was, what it is fading to, and what is to follow that.
#[derive(Debug, Clone)]
pub(crate) struct Sea {
    stages: [Option<Swell>; 3],
    /// When the first fade began. Each takes a second.
    start: u64,
    fade_ticks: u32,
    waves: [[Wave; 4]; 3],
    /// The highest that the surface can rise, and the longest wave, in px.
    pub crest: f32,
    pub length: f32,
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
        let (stage, progress) = self.stage_at(tick);
        let steady = self.stages[stage] == self.stages[stage + 1];
        let blend = if steady { 1.0 } else { progress * progress * (3.0 - 2.0 * progress) };
        let mut now = Waves { waves: [Wave::default(); 8], count: 0, newton_steps: 4 };
        for (stage, weight) in [(stage, 1.0 - blend), (stage + 1, blend)] {
            let Some(swell) = self.stages[stage].filter(|_| weight > 0.0) else { continue };
            if swell.choppiness > 0.8 {
                now.newton_steps = 10;
            }
            for wave in self.waves[stage] {
                let elapsed = (wave.per_tick.wrapping_mul(tick) >> 32) as i32;
                let behind = ((wave.per_tick >> 32) as f32 * lag) as u32 as i32;
                now.waves[now.count] = Wave {
                    phase: wave.phase.wrapping_sub(elapsed).wrapping_add(behind),
                    amplitude: wave.amplitude * weight,
                    swing: wave.swing * weight,
                    orbit: wave.orbit.map(|speed| speed * weight),
                    ..wave
                };
                now.count += 1;
            }
        }
        now
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        (self.stages, self.start).encode(out);
    }

    pub fn decode(input: &mut Decoder<'_>, clock: Clock) -> Result<Self> {
        let (stages, start) = <([Option<Swell>; 3], u64)>::decode(input)?;
        stages.iter().flatten().try_for_each(Swell::check)?;
        Ok(Self::new(stages, start, clock))
    }
}

/// The swell at one moment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Waves {
    waves: [Wave; 8],
    count: usize,
    newton_steps: u32,
}

/// The swell over one x, in px and px/s with y down.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Heave<L> {
    pub offset: L,
    pub slope: L,
    pub velocity: [L; 2],
}

impl Waves {
    /// The swell over `x`, in shape units.
    pub fn over(&self, x: i32) -> Heave<f32> {
        self.over_abreast(0.0, [x])[0]
    }

    /// [`over`](Self::over) for three points, which take no longer than one.
    pub fn over_three(&self, [a, b, c]: [i32; 3]) -> [Heave<f32>; 3] {
        let zero = wide::f32x4::ZERO;
        let [Heave { offset, slope, velocity }] =
            self.over_abreast(zero, [zero.load_ints(&[a, b, c, c])]);
        [0, 1, 2].map(|lane| Heave {
            offset: offset.as_array()[lane],
            slope: slope.as_array()[lane],
            velocity: velocity.map(|speed| speed.as_array()[lane]),
        })
    }

    /// The same for several vectors at once. Each Newton step waits on the last, so one vector alone
    /// leaves the CPU idle for most of the time.
    #[inline(always)]
    pub fn over_abreast<L: Lanes, const N: usize>(
        &self,
        zero: L,
        xs: [L::Ints; N],
    ) -> [Heave<L>; N] {
        let waves = &self.waves[..self.count];
        let per_px = |wave: &Wave| wave.per_unit as f32 * (UNITS / TURN);
        let (mut turns, mut reach) = ([[zero; N]; 8], 0.0);
        for (wave, turns) in waves.iter().zip(&mut turns) {
            for at in 0..N {
                let phase =
                    xs[at].times(zero.splat_int(wave.per_unit)).plus(zero.splat_int(wave.phase));
                turns[at] = L::from_ints(phase) * (1.0 / TURN);
            }
            reach += wave.swing.abs();
        }
        // Newton's method finds how far from `x` the liquid that is now over it lies at rest.
        let (mut shift, mut stretch) = ([zero; N], [zero.splat(1.0); N]);
        for _ in 0..self.newton_steps {
            let mut miss = shift;
            stretch = [zero.splat(1.0); N];
            for (wave, turns) in waves.iter().zip(&turns) {
                for at in 0..N {
                    let (sin, cos) = sin_rough_cos(turns[at] + shift[at] * per_px(wave));
                    miss[at] = miss[at] - sin * wave.swing;
                    stretch[at] = stretch[at] - cos * (wave.swing * per_px(wave) * TAU);
                }
            }
            for at in 0..N {
                // Beside a pointed crest a whole step would overshoot.
                stretch[at] = stretch[at].at_least(zero.splat(0.05));
                shift[at] = shift[at] - (miss[at] / stretch[at]).within(-0.6 * reach, 0.6 * reach);
            }
        }
        let mut heaves = [Heave { offset: zero, slope: zero, velocity: [zero; 2] }; N];
        for (wave, turns) in waves.iter().zip(&turns) {
            for (at, heave) in heaves.iter_mut().enumerate() {
                let (sin, cos) = sin_cos(turns[at] + shift[at] * per_px(wave));
                heave.offset = heave.offset - cos * wave.amplitude;
                heave.slope = heave.slope + sin * (wave.amplitude * per_px(wave) * TAU);
                heave.velocity[0] = heave.velocity[0] + cos * wave.orbit[0];
                heave.velocity[1] = heave.velocity[1] - sin * wave.orbit[1];
            }
        }
        for at in 0..N {
            heaves[at].slope = heaves[at].slope / stretch[at];
        }
        heaves
    }

    /// Fades out the waves that points `spacing` px apart are too sparse to draw.
    pub fn drawable_at(mut self, spacing: f32) -> Self {
        for wave in &mut self.waves[..self.count] {
            let turns_a_point = (wave.per_unit as f32).abs() * (UNITS / TURN) * spacing;
            let weight = (2.0 - 6.0 * turns_a_point).within(0.0, 1.0);
            (wave.amplitude, wave.swing) = (wave.amplitude * weight, wave.swing * weight);
        }
        self
    }

    /// The swell over each of `xs`, a vector at a time.
    pub fn over_each(&self, engine: Engine, xs: &[i32], out: &mut [Heave<f32>]) {
        engine.run(OverEach { waves: self, xs, out });
    }
}

struct OverEach<'a> {
    waves: &'a Waves,
    xs: &'a [i32],
    out: &'a mut [Heave<f32>],
}

impl Kernel for OverEach<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let count = ABREAST * L::COUNT;
        for (xs, out) in self.xs.chunks(count).zip(self.out.chunks_mut(count)) {
            let (mut padded, mut vectors) =
                ([0; ABREAST * MAX_LANES], [zero.splat_int(0); ABREAST]);
            padded[..xs.len()].copy_from_slice(xs);
            for (at, vector) in vectors.iter_mut().enumerate() {
                *vector = zero.load_ints(&padded[at * L::COUNT..]);
            }
            let [mut offset, mut slope, mut across, mut down] = [[0.0; ABREAST * MAX_LANES]; 4];
            for (at, heave) in self.waves.over_abreast(zero, vectors).iter().enumerate() {
                heave.offset.store(&mut offset[at * L::COUNT..]);
                heave.slope.store(&mut slope[at * L::COUNT..]);
                heave.velocity[0].store(&mut across[at * L::COUNT..]);
                heave.velocity[1].store(&mut down[at * L::COUNT..]);
            }
            for (lane, out) in out.iter_mut().enumerate() {
                let velocity = [across[lane], down[lane]];
                *out = Heave { offset: offset[lane], slope: slope[lane], velocity };
            }
        }
    }
}

#[cfg(test)]
#[allow(clippy::disallowed_methods)]
mod tests {
    use super::*;

    const CLOCK: Clock = Clock { tick_rate: 60, gravity: 400.0 };

    /// Where the liquid that rests at `x` is at `tick`, by the Gerstner formulas in `f64`.
    fn exact_point(swell: &Swell, x: f64, tick: u64) -> [f64; 2] {
        swell.waves(CLOCK).iter().fold([x, 0.0], |[across, down], wave| {
            let turns = (f64::from(wave.per_unit) * x * 256.0 + f64::from(wave.phase)
                - wave.per_tick as f64 / f64::from(TURN) * tick as f64)
                / f64::from(TURN);
            let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
            [across - f64::from(wave.swing) * sin, down - f64::from(wave.amplitude) * cos]
        })
    }

    #[test]
    fn the_query_finds_the_gerstner_surface_at_the_start_and_after_a_month() {
        for (seed, choppiness) in (0..24).zip([0.0, 0.8, 0.8, 1.0].into_iter().cycle()) {
            let length = [60.0, 200.0, 900.0][seed as usize % 3];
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
