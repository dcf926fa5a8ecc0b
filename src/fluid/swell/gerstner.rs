//! The height and motion of the swell over an x.
//!
//! Liquid that rests at x₀ is, with θ = k x₀ − ω t for each wave, at
//!
//! ```text
//! x = x₀ − Σ swing sin θ        y = −Σ amplitude cos θ
//! ```
//!
//! Newton's method finds x₀ from x. Every sample is worked out afresh: a table for each pool would
//! pay only above about thirty bodies to a hundred columns, and would bend the surface that they feel.

use std::f32::consts::TAU;

use crate::base::math::{UNITS, Xy, rough_sin_cos, sin_cos};
use crate::base::simd::{
    Engine, IntLanes, Kernel, Lanes, MAX_LANES, Quads, Record, Strided, to_quads, zeroed,
};

pub(super) const TURN: f32 = 4_294_967_296.0;
/// Four waves, and four more that are fading out.
const MOST_WAVES: usize = 8;

record! {
    /// One wave at one moment.
    pub(crate) struct Wave {
        /// The bits of whole numbers of 2⁻³² turns: for each shape unit, and at x = 0.
        per_unit: L,
        phase: L,
        /// In turns.
        per_px: L,
        /// How far the wave moves the surface sideways, in px.
        swing: L,
        amplitude: L,
        /// The liquid's greatest speed along each axis.
        orbit: Xy<L>,
        /// Its greatest acceleration over that speed.
        frequency: L,
    }
}

record! {
    /// What holds for all of a pool's waves.
    pub(crate) struct SeaState {
        count: L,
        newton_steps: L,
        /// In px/s. Troughs are wider than crests, so without this the liquid at a fixed x would on
        /// average flow against the waves.
        drift: L,
        /// One over the depth that the waves stir.
        per_depth: L,
    }
}

record! {
    /// How the swell moves the liquid at the surface.
    pub(crate) struct Orbit { velocity: Xy<L>, acceleration: Xy<L>, per_depth: L }
}
linear!(Orbit { velocity, acceleration, per_depth });

impl<L: Lanes> Orbit<L> {
    /// The share of that motion which is left `depth` px under the level.
    #[cfg_attr(optimised, inline(always))]
    pub fn share_at(&self, depth: L) -> L {
        let fade = (depth.splat(1.0) - depth * self.per_depth).within(0.0, 1.0);
        fade * fade
    }
}

record! {
    /// The swell over one x, in px and seconds with y down.
    pub(crate) struct Heave { offset: L, slope: L, orbit: Orbit<L> }
}

/// A pool's swell at one moment: its [`SeaState`], then its [`Wave`]s. All zeros is a flat sea.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Waves(Quads<{ 1 + 2 * MOST_WAVES }>);

impl Waves {
    pub const FLAT: Self = Self([[0.0; 4]; _]);

    /// Makes this a sea with no waves.
    #[inline]
    pub(super) fn begin(&mut self, state: SeaState) {
        self.0[1..9].fill([0.0; 4]);
        if SeaState::read(&self.0, 0).count > 4.0 {
            self.0[9..].fill([0.0; 4]);
        }
        state.write(&mut self.0, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, waves: [Wave; 4]) {
        let mut state = SeaState::read(&self.0, 0);
        let places = &mut self.0[if state.count == 0.0 { 1 } else { 9 }..][..8];
        for (wave, place) in waves.into_iter().zip(places.chunks_exact_mut(2)) {
            place.copy_from_slice(&to_quads::<2>(wave));
            state.drift += 0.5 * wave.orbit.x * wave.swing * wave.per_px * TAU;
        }
        SeaState { count: state.count + 4.0, ..state }.write(&mut self.0, 0);
    }

    fn place(wave: usize) -> usize {
        SeaState::<f32>::FIELDS + wave * Wave::<f32>::FIELDS
    }

    /// The swell over `x`, in shape units.
    pub fn over(&self, x: i32) -> Heave {
        heave(0.0, &[self; _], [x])[0]
    }

    /// The same for up to four points, which take no longer than one.
    pub fn over_few<const N: usize>(&self, xs: [i32; N]) -> [Heave; N] {
        let (zero, mut padded, mut fields) = (wide::f32x4::ZERO, [0; 4], [0.0; 4 * HEAVE_FIELDS]);
        padded[..N].copy_from_slice(&xs);
        let [found] = heave(zero, &[self; _], [zero.load_ints(&padded)]);
        Strided { zero, values: &mut fields[..], stride: 4 }.set(0, found);
        std::array::from_fn(|lane| Strided { zero: 0.0, values: &fields[lane..], stride: 4 }.get(0))
    }

    /// The swell over each of `xs`, a vector at a time.
    pub fn over_each(&self, engine: Engine, xs: &[i32], out: &mut [Heave]) {
        engine.run(OverEach { waves: self, xs, out });
    }

    /// Fades out the waves that points `spacing` px apart are too sparse to draw.
    pub fn drawable_at(mut self, spacing: f32) -> Self {
        for place in (0..MOST_WAVES).map(Self::place) {
            let wave = Wave::read(&self.0, place);
            let weight = (2.0 - 6.0 * wave.per_px.abs() * spacing).within(0.0, 1.0);
            Wave { amplitude: wave.amplitude * weight, swing: wave.swing * weight, ..wave }
                .write(&mut self.0, place);
        }
        self
    }
}

const HEAVE_FIELDS: usize = <Heave as Record<f32>>::FIELDS;

/// The swell over `xs`, in shape units, where each lane has one of the `seas`.
///
/// Each Newton step waits on the last, so one vector alone leaves the CPU idle for much of the time.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn heave<L: Lanes, const N: usize>(
    zero: L,
    seas: &[&Waves; MAX_LANES],
    xs: [L::Ints; N],
) -> [Heave<L>; N] {
    let state = SeaState::read(&[quad_of(zero, seas, 0)], 0);
    let count = if L::any(zero.splat(4.0).less(state.count)) { MOST_WAVES } else { 4 };
    // For each wave: its turns in a px, its swing, and its turns at each x.
    let (mut waves, mut reach) = ([(zero, zero, [zero; N]); MOST_WAVES], zero);
    for (index, found) in waves[..count].iter_mut().enumerate() {
        let [per_unit, phase, per_px, swing] = quad_of(zero, seas, 1 + 2 * index);
        (found.0, found.1, reach) = (per_px, swing, reach + swing.abs());
        for (turns, x) in found.2.iter_mut().zip(xs) {
            let phase = x.times(per_unit.bit_pattern()).plus(phase.bit_pattern());
            *turns = L::from_ints(phase) * (1.0 / TURN);
        }
    }
    let waves = &waves[..count];

    // How far from x the liquid that is now over it lies at rest.
    // The first guess takes it to have moved as far as the liquid that rests at x.
    let mut shift = [zero; N];
    for (_, swing, turns) in if L::any(reach.is_positive()) { waves } else { &[] } {
        for at in 0..N {
            shift[at] = shift[at] + rough_sin_cos(turns[at]).0 * *swing;
        }
    }
    for step in 0.. {
        let goes_on = zero.splat(step as f32).less(state.newton_steps);
        if !L::any(goes_on) {
            break;
        }
        // The first step only gets near, so a rough sine serves it.
        let [miss, stretch] = match step == 0 {
            true => misses::<L, N, true>(waves, shift),
            false => misses::<L, N, false>(waves, shift),
        };
        for at in 0..N {
            shift[at] = shift[at] - newton_step(miss[at], stretch[at], reach).only(goes_on);
        }
    }

    let orbit = Orbit { velocity: Xy::new(state.drift, zero), ..zeroed(zero) };
    let flat = Heave { orbit: Orbit { per_depth: state.per_depth, ..orbit }, ..zeroed(zero) };
    let (mut heaves, mut miss, mut stretch) = ([flat; N], shift, [zero.splat(1.0); N]);
    for (index, &(per_px, swing, turns)) in waves.iter().enumerate() {
        let [amplitude, across, down, frequency] = quad_of(zero, seas, 2 + 2 * index);
        for (at, Heave { offset, slope, orbit }) in heaves.iter_mut().enumerate() {
            let (sin, cos) = sin_cos(turns[at] + shift[at] * per_px);
            miss[at] = miss[at] - sin * swing;
            stretch[at] = stretch[at] - cos * (swing * per_px * TAU);
            *offset = *offset - cos * amplitude;
            *slope = *slope + sin * (amplitude * per_px * TAU);
            orbit.velocity = orbit.velocity + Xy::new(cos * across, sin * -down);
            orbit.acceleration =
                orbit.acceleration + Xy::new(sin * (across * frequency), cos * (down * frequency));
        }
    }
    // One more step costs almost nothing, taken along the slope.
    for (at, Heave { offset, slope, .. }) in heaves.iter_mut().enumerate() {
        let last_step = newton_step(miss[at], stretch[at], reach);
        *offset = *offset - (*slope * last_step).within(-0.25, 0.25);
        *slope = *slope / stretch[at].at_least(zero.splat(LEAST_STRETCH));
    }
    heaves
}

/// How far from each x the liquid that rests `shift` px from it now is, and how fast that changes.
#[cfg_attr(optimised, inline(always))]
fn misses<L: Lanes, const N: usize, const IS_ROUGH: bool>(
    waves: &[(L, L, [L; N])],
    shift: [L; N],
) -> [[L; N]; 2] {
    let (mut miss, mut stretch) = (shift, [shift[0].splat(1.0); N]);
    for (per_px, swing, turns) in waves {
        let steepness = *swing * *per_px * TAU;
        for at in 0..N {
            let turns = turns[at] + shift[at] * *per_px;
            let (sin, cos) = if IS_ROUGH { rough_sin_cos(turns) } else { sin_cos(turns) };
            (miss[at], stretch[at]) = (miss[at] - sin * *swing, stretch[at] - cos * steepness);
        }
    }
    [miss, stretch]
}

#[cfg_attr(optimised, inline(always))]
fn quad_of<L: Lanes>(zero: L, seas: &[&Waves; MAX_LANES], at: usize) -> [L; 4] {
    zero.transposed(
        #[cfg_attr(optimised, inline(always))]
        |lane| seas[lane].0[at],
    )
}

/// Beside a pointed crest the surface is hardly stretched, and a whole step would overshoot.
const LEAST_STRETCH: f32 = 0.05;

#[cfg_attr(optimised, inline(always))]
fn newton_step<L: Lanes>(miss: L, stretch: L, reach: L) -> L {
    (miss / stretch.at_least(miss.splat(LEAST_STRETCH))).between(reach * -0.6, reach * 0.6)
}

pub(super) fn turns_a_px(per_unit: i32) -> f32 {
    per_unit as f32 * (UNITS / TURN)
}

struct OverEach<'a> {
    waves: &'a Waves,
    xs: &'a [i32],
    out: &'a mut [Heave],
}

impl Kernel for OverEach<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        let stride = 2 * MAX_LANES;
        for (xs, out) in self.xs.chunks(2 * L::COUNT).zip(self.out.chunks_mut(2 * L::COUNT)) {
            let (mut padded, mut fields) =
                ([0; 2 * MAX_LANES], [0.0; 2 * MAX_LANES * HEAVE_FIELDS]);
            padded[..xs.len()].copy_from_slice(xs);
            let xs = [zero.load_ints(&padded), zero.load_ints(&padded[L::COUNT..])];
            let found = heave(zero, &[self.waves; _], xs);
            for (at, found) in found.into_iter().enumerate() {
                Strided { zero, values: &mut fields[at * L::COUNT..], stride }.set(0, found);
            }
            for (lane, out) in out.iter_mut().enumerate() {
                *out = Strided { zero: 0.0, values: &fields[lane..], stride }.get(0);
            }
        }
    }
}
