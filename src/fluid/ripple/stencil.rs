//! One substep of the classic spring model, folded into two formulas.
//!
//! That model adds the same amount to a column's velocity as to its height, so the velocity is
//! always `now - before` and need not be stored. The springs then give
//! `sprung = now * of_now - before * of_before`, and all the passes together are one symmetric
//! weighted sum of `sprung`, mirrored at the ends. A substep writes one array instead of two.

use super::def::{MAX_PASSES, RippleDef};
use crate::base::simd::Lanes;

#[derive(Debug, Clone, Copy)]
pub(super) struct Stencil {
    /// Both include a column's own weight, which saves a multiplication.
    of_now: f32,
    of_before: f32,
    /// The first two of [`weights`].
    pub nearest: [f32; 2],
    pub spread: f32,
    pub passes: u8,
}

impl Stencil {
    pub fn new(def: &RippleDef) -> Self {
        let (keep, passes) = (1.0 - f64::from(def.dampening), def.passes as u8);
        let (own, [near, far, ..]) = weights(def.spread, passes);
        Self {
            of_now: (own * (1.0 + keep - keep * f64::from(def.tension))) as f32,
            of_before: (own * keep) as f32,
            nearest: [near, far],
            spread: def.spread,
            passes,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn spring<L: Lanes>(&self, now: L, before: L) -> L {
        now * self.of_now - before * self.of_before
    }
}

/// A column's own weight, which is positive at any stable spread, and then those of its
/// neighbours as shares of that, nearest first.
pub(super) fn weights(spread: f32, passes: u8) -> (f64, [f32; MAX_PASSES]) {
    let (spread, mut weights) = (f64::from(spread), [0.0; MAX_PASSES + 2]);
    weights[0] = 1.0;
    for _ in 0..passes {
        let last = weights;
        for distance in 0..=MAX_PASSES {
            let beside = last[distance.abs_diff(1)] + last[distance + 1];
            weights[distance] = (1.0 - 2.0 * spread) * last[distance] + spread * beside;
        }
    }
    // A weight this small changes nothing, and its products could be subnormal.
    let share = |weight: f64| if weight.abs() < 1e-12 { 0.0 } else { (weight / weights[0]) as f32 };
    (weights[0], std::array::from_fn(|nearer| share(weights[nearer + 1])))
}
