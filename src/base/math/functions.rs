//! Functions that give the same bits on every platform and at every lane width.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::base::simd::Lanes;

/// Sine and cosine of an angle in turns, within 4e-7, for angles of up to a million turns.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn sin_cos<L: Lanes>(turns: L) -> (L, L) {
    let (folded, to_crossing) = fold(turns);
    (quarter_sine(folded), quarter_sine(to_crossing))
}

/// The same within 0.005.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn rough_sin_cos<L: Lanes>(turns: L) -> (L, L) {
    let (folded, to_crossing) = fold(turns);
    (rough_quarter_sine(folded), rough_quarter_sine(to_crossing))
}

#[cfg_attr(optimised, inline(always))]
fn rough_quarter_sine<L: Lanes>(turns: L) -> L {
    (turns * turns * -35.363_71 + 6.192_265) * turns
}

/// The angles of up to a quarter turn either way whose sines are the sine and the cosine.
#[cfg_attr(optimised, inline(always))]
fn fold<L: Lanes>(turns: L) -> (L, L) {
    let x = turns - turns.nearest_whole();
    (x.between(x.splat(-0.5) - x, x.splat(0.5) - x), x.splat(0.25) - x.abs())
}

/// The sine of up to a quarter turn either way: a minimax polynomial.
#[cfg_attr(optimised, inline(always))]
fn quarter_sine<L: Lanes>(turns: L) -> L {
    let square = turns * turns;
    let high = (square * 39.536_705 - 76.549_78) * square + 81.601_006;
    ((high * square - 41.341_656) * square + TAU) * turns
}

/// The unit vector at `radians` from +x towards +y.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = sin_cos(radians / TAU);
    Vec2::new(cos, sin)
}

/// The share of a disc that lies below a chord, given the share of its diameter that does.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn disc_share<L: Lanes>(depth: L) -> L {
    let (half, rest) = (depth.splat(0.5), depth.splat(1.0) - depth);
    let cap = depth.at_most(rest);
    // The series for a circular segment, with its last terms fitted to give 1/2 at 1/2.
    let series = ((cap * 0.053_332 + 0.0885) * cap + 0.509_296) * cap;
    let share = cap * cap.sqrt() * (depth.splat(1.697_653) - series);
    L::select(depth.less(half), share, depth.splat(1.0) - share)
}

/// A counter-based random number in `0..1`: the same `seed` and `counter` always give the same.
pub(crate) fn random(seed: u64, counter: u64) -> f32 {
    let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&counter.to_le_bytes(), seed);
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// The speed after a fall from rest, and of liquid that leaves a hole this far under its surface.
///
/// ```text
/// v = √(2 g h)
/// ```
#[inline]
pub(crate) fn fall_speed(gravity: f32, height: f32) -> f32 {
    (2.0 * gravity * height).sqrt()
}

#[cfg(test)]
#[allow(clippy::disallowed_methods)]
mod tests {
    use super::*;

    #[test]
    fn sin_cos_matches_the_platform() {
        for step in -5000..5000 {
            let turns = step as f32 / 1777.0;
            let (sin, cos) = sin_cos(turns);
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            assert!((f64::from(sin) - exact.0).abs() < 4e-7, "sin of {turns}");
            assert!((f64::from(cos) - exact.1).abs() < 4e-7, "cos of {turns}");
        }
    }

    #[test]
    fn disc_share_matches_the_segment_formula() {
        for step in 0..=100 {
            let depth = step as f32 / 100.0;
            let angle = 2.0 * (1.0 - 2.0 * depth).acos();
            assert!((disc_share(depth) - (angle - angle.sin()) / TAU).abs() < 2e-4, "at {depth}");
        }
    }
}
