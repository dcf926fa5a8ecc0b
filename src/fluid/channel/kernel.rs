//! The shallow-water equations on staggered columns, after Stelling and Duinmeijer.
//!
//! Each column has a depth h, a whole number. The face on its left has the bed's `step` up into it, a velocity
//! u, and the whole flux F that passed in the last substep. So volume is exact, and a level surface has a slope of
//! exactly nothing. For a face between columns L and R, with − and + the faces beside it, and λ = dt / dx:
//!
//! ```text
//! in₋ = max(F₋ + F, 0)      in₊ = max(−F − F₊, 0)      den = max(hL + hR, in₋ + in₊, 1)
//! v   = u + (in₋ (u₋ − u) + in₊ (u₊ − u)) / den                   the momentum that is carried in
//! d   = hR − hL + step + θ (2 F − F₋ − F₊)                        the slope, and damping of the shortest waves
//! u'  = (v − min(g λ, C² / λ hf) d) / (1 + k dt + cf dt |u| / hf)      hf: the greater depth over the sill
//! F'  = trunc(λ u' × the depth over the sill upstream)
//! ```
//!
//! At a cliff only what is over the sill counts. Waves are held to C columns a substep and liquid to half of one, so
//! that too few substeps slow a flood and never blow it up.

use std::ops::Range;

use super::BLOCK_COLUMNS;
use crate::base::simd::{IntLanes, Kernel, Lanes, MAX_LANES};

/// C and θ.
pub(super) const COURANT: f32 = 0.5;
const SMOOTHING: f32 = 0.25;
/// A step of this many px is a cliff, and liquid that is shallower than this does not flow.
pub(super) const CLIFF_PX: f32 = 16.0;
pub(super) const FILM_PX: f32 = 1.0 / 64.0;
/// A surface is read this many px under ground that is dry, and under a film twice as deep as that which stays.
const UNDERGROUND: f32 = 3.0;
/// Liquid that is slower than this many px/s is quiet.
const QUIET: f32 = 0.25;

/// What a substep of one channel needs. Depths are in its own counts.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Terms {
    /// λ; g λ for each count; C² / λ.
    pub ratio: f32,
    pub pull: f32,
    pub most_pull: f32,
    /// 1 + k dt; cf dt, in counts.
    pub damping: f32,
    pub friction: f32,
    pub per_px: f32,
    pub deepest: f32,
    /// 1 / `per_px`; 1 / dt; g.
    pub px_a_count: f32,
    pub substeps_a_second: f32,
    pub gravity: f32,
}

/// Finds the velocity and flux of some faces. The inputs begin one before the first, and end one after the last.
pub(super) struct Faces<'a> {
    pub terms: Terms,
    pub depths: &'a [i32],
    pub steps: &'a [i32],
    pub velocities: &'a [f32],
    pub fluxes: &'a [f32],
    pub out: [&'a mut [f32]; 2],
}

/// The two columns beside a face, and the step between their beds.
#[derive(Clone, Copy)]
struct Sides<L> {
    left: L,
    right: L,
    step: L,
    /// Of the surface, from left to right. It is worked out in whole numbers.
    rise: L,
}

impl<L: Lanes> Sides<L> {
    #[cfg_attr(optimised, inline(always))]
    fn load(zero: L, depths: &[i32], steps: &[i32]) -> Self {
        let (left, right, step) =
            (zero.load_ints(depths), zero.load_ints(&depths[1..]), zero.load_ints(&steps[1..]));
        let rise = L::from_ints(right.minus(left).plus(step));
        Self {
            left: L::from_ints(left),
            right: L::from_ints(right),
            step: L::from_ints(step),
            rise,
        }
    }

    /// The depth of each over the higher bed. It is negative for a surface under that.
    #[cfg_attr(optimised, inline(always))]
    fn over_sill(self, zero: L) -> [L; 2] {
        [self.left - self.step.at_least(zero), self.right + self.step.at_most(zero)]
    }
}

impl Terms {
    /// u′, as a numerator and a denominator. Both are multiplied through by `den` and `hf`, to leave one division.
    #[cfg_attr(optimised, inline(always))]
    fn velocity<L: Lanes>(
        &self,
        zero: L,
        sides: Sides<L>,
        velocities: &[f32],
        fluxes: &[f32],
    ) -> [L; 2] {
        let [over_left, over_right] = sides.over_sill(zero);
        let (mut held, mut rise) = (sides.left + sides.right, sides.rise);
        let is_cliff = zero.splat(CLIFF_PX * self.per_px).less_eq(sides.step.abs());
        if L::any(is_cliff) {
            let (short_left, short_right) = (over_left.at_most(zero), over_right.at_most(zero));
            held = L::select(is_cliff, over_left - short_left + (over_right - short_right), held);
            rise = L::select(is_cliff, rise + (short_left - short_right), rise);
        }
        let (velocity, flux) = (zero.load(&velocities[1..]), zero.load(&fluxes[1..]));
        let (before, after) = (zero.load(fluxes) + flux, zero.load(&fluxes[2..]) + flux);
        let rise = rise + (flux * (4.0 * SMOOTHING) - (before + after) * SMOOTHING);
        let (in_before, out_after) = (before.at_least(zero), after.at_most(zero));
        let mass = held.at_least(zero + 1.0).at_least(in_before - out_after);
        let carried = in_before * (zero.load(velocities) - velocity)
            + out_after * (velocity - zero.load(&velocities[2..]));
        let depth = over_left.at_least(over_right).at_least(zero + 1.0);
        let pull = (depth * self.pull).at_most(zero + self.most_pull);
        [
            (velocity * depth - pull * rise) * mass + carried * depth,
            mass * (depth * self.damping + velocity.abs() * self.friction),
        ]
    }

    /// The velocity and flux of the counts that are `due` into a first column of this `depth`.
    pub fn inlet(&self, due: f32, depth: f32) -> [f32; 2] {
        let (flux, depth) = (
            due.at_most(0.25 * self.deepest).floor().only(depth < self.deepest),
            depth.at_least(self.per_px),
        );
        // It comes in no faster than a wave could go back against it.
        let critical = (self.pull * depth / self.ratio).sqrt();
        [(flux / (self.ratio * depth)).at_most(critical).at_most(0.499 / self.ratio), flux]
    }

    /// The depth of a vector of columns in px, and the y of their surface.
    #[cfg_attr(optimised, inline(always))]
    fn surface<L: Lanes>(&self, zero: L, beds: &[f32], depths: &[i32]) -> (L, L) {
        let depth = L::from_ints(zero.load_ints(depths)) * self.px_a_count;
        (depth, zero.load(beds) - depth)
    }

    /// What comes of a `wanted` velocity, and its flux F′.
    #[cfg_attr(optimised, inline(always))]
    fn flow<L: Lanes>(&self, zero: L, sides: Sides<L>, wanted: L) -> [L; 2] {
        let ([over_left, over_right], fastest) = (sides.over_sill(zero), 0.499 / self.ratio);
        let upstream = L::select(wanted.is_positive(), over_left, over_right);
        let downstream = L::select(wanted.is_positive(), sides.right, sides.left);
        let flows = zero.splat(FILM_PX * self.per_px).less(upstream)
            & downstream.less(zero + self.deepest)
            & zero.splat(1e-6).less(wanted.abs());
        let velocity = wanted.within(-fastest, fastest).only(flows);
        [velocity, L::from_ints((upstream * self.ratio * velocity).truncate())]
    }
}

impl Kernel for Faces<'_> {
    type Output = ();

    /// One loop would be a chain too long for a processor to overlap its turns, so there are two.
    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        let Self { terms, depths, steps, velocities, fluxes, out: [new_velocities, new_fluxes] } =
            self;
        let outputs =
            new_velocities.chunks_exact_mut(L::COUNT).zip(new_fluxes.chunks_exact_mut(L::COUNT));
        for (((over, under), (depths, steps)), (velocities, fluxes)) in outputs
            .zip(around::<L, _>(depths).zip(around::<L, _>(steps)))
            .zip(around::<L, _>(velocities).zip(around::<L, _>(fluxes)))
        {
            let fraction =
                terms.velocity(zero, Sides::load(zero, depths, steps), velocities, fluxes);
            fraction[0].store(over);
            fraction[1].store(under);
        }
        let outputs =
            new_velocities.chunks_exact_mut(L::COUNT).zip(new_fluxes.chunks_exact_mut(L::COUNT));
        for ((velocity, flux), (depths, steps)) in
            outputs.zip(around::<L, _>(depths).zip(around::<L, _>(steps)))
        {
            let found = terms.flow(
                zero,
                Sides::load(zero, depths, steps),
                zero.load(velocity) / zero.load(flux),
            );
            found[0].store(velocity);
            found[1].store(flux);
        }
    }
}

/// Each vector of an input, with the value before it and the one after.
#[cfg_attr(optimised, inline(always))]
fn around<L: Lanes, T>(values: &[T]) -> impl Iterator<Item = &[T]> {
    values.windows(L::COUNT + 2).step_by(L::COUNT)
}

/// Moves liquid between some columns. The fluxes go on one face past the last.
pub(super) struct Columns<'a> {
    pub fluxes: &'a [f32],
    pub depths: &'a mut [i32],
}

impl Kernel for Columns<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        let fluxes =
            self.fluxes.chunks_exact(L::COUNT).zip(self.fluxes[1..].chunks_exact(L::COUNT));
        for (depth, (left, right)) in self.depths.chunks_exact_mut(L::COUNT).zip(fluxes) {
            let gain = zero.load(left).truncate().minus(zero.load(right).truncate());
            zero.load_ints(depth).plus(gain).store(depth);
        }
    }
}

/// What some columns come to, taken together.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Summary {
    pub is_loud: bool,
    /// A surface is near the top of its slab.
    pub is_brimming: bool,
    /// No wave is faster, in px/s.
    pub fastest: f32,
}

/// Works out what bodies and pictures read of some columns. The inputs begin one before the first, and end one after
/// the last.
pub(super) struct Surfaces<'a> {
    pub terms: Terms,
    pub beds: &'a [f32],
    pub brims: &'a [f32],
    pub depths: &'a [i32],
    pub velocities: &'a [f32],
    pub fluxes: &'a [f32],
    /// The y of the surface, and its speed along each axis.
    pub out: [&'a mut [f32]; 3],
    /// One for each block.
    pub summaries: &'a mut [Summary],
}

impl Kernel for Surfaces<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(mut self, zero: L) {
        for (block, first) in (0..self.out[0].len()).step_by(BLOCK_COLUMNS).enumerate() {
            self.summaries[block] =
                self.block(zero, first..self.out[0].len().min(first + BLOCK_COLUMNS));
        }
    }
}

impl Surfaces<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn block<L: Lanes>(&mut self, zero: L, columns: Range<usize>) -> Summary {
        let Self {
            terms, beds, brims, depths, velocities, fluxes, out: [ys, across, down], ..
        } = self;
        let (first, ys) = (columns.start, &mut ys[columns]);
        let (across, down, beds, brims) =
            (&mut across[first..], &mut down[first..], &beds[first..], &brims[first..]);
        let (depths, velocities, fluxes) =
            (&depths[first..], &velocities[first..], &fluxes[first..]);
        let (mut is_brimming, mut fastest, mut deepest) = (zero.mask(false), zero, zero);
        let outputs = ys
            .chunks_exact_mut(L::COUNT)
            .zip(across.chunks_exact_mut(L::COUNT).zip(down.chunks_exact_mut(L::COUNT)));
        let columns = around::<L, _>(beds).zip(around::<L, _>(depths)).zip(around::<L, _>(brims));
        let faces = around::<L, _>(velocities).zip(around::<L, _>(fluxes));
        for (((out, (across, down)), ((beds, depths), brims)), (velocities, fluxes)) in
            outputs.zip(columns).zip(faces)
        {
            let (depth, mut y) = terms.surface(zero, &beds[1..], &depths[1..]);
            let is_dry = depth.less(zero + 2.0 * FILM_PX);
            if L::any(is_dry) {
                // It is read in line with any liquid beside it, and under any ground.
                let beside = lowered(terms.surface(zero, beds, depths))
                    .at_least(lowered(terms.surface(zero, &beds[2..], &depths[2..])));
                y = L::select(is_dry, lowered((depth, y)).at_least(beside), y);
            }
            let (before, after) = (zero.load(&velocities[1..]), zero.load(&velocities[2..]));
            is_brimming = is_brimming | y.less(zero.load(&brims[1..]));
            (fastest, deepest) = (fastest.at_least(before.abs()), deepest.at_least(depth));
            y.store(out);
            ((before + after) * 0.5).store(across);
            ((zero.load(&fluxes[2..]) - zero.load(&fluxes[1..]))
                * (terms.px_a_count * terms.substeps_a_second))
                .store(down);
        }
        let mut values = [0.0; MAX_LANES];
        let [fastest, deepest] = [fastest, deepest].map(
            #[cfg_attr(optimised, inline(always))]
            |lanes| {
                lanes.store(&mut values);
                // Floats that are not negative are in the order of their bits.
                f32::from_bits(
                    values.into_iter().fold(0, |most, lane| most.max(lane.to_bits() as i32)) as u32,
                )
            },
        );
        Summary {
            is_loud: fastest > QUIET,
            is_brimming: L::any(is_brimming),
            fastest: fastest + (deepest * terms.gravity).sqrt(),
        }
    }
}

/// The y of a surface, or one under the ground if it is dry.
#[cfg_attr(optimised, inline(always))]
fn lowered<L: Lanes>((depth, y): (L, L)) -> L {
    y + y.splat(UNDERGROUND).only(depth.less(y.splat(2.0 * FILM_PX)))
}
