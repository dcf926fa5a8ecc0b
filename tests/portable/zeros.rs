//! The least and greatest of two zeros, in this target's own vectors.

#[allow(dead_code, unexpected_cfgs)]
#[path = "../../src/base/simd"]
mod simd {
    mod lanes;
    mod portable;
    mod scalar;

    pub(crate) use lanes::{IntLanes, Lanes, Picks};
}

use std::hint::black_box;

use simd::Lanes;

/// Whether the second is what comes out, whichever sign it has.
pub fn keep_their_order() -> bool {
    fn holds<L: Lanes>(zero: L) -> bool {
        [[0.0_f32, -0.0], [-0.0, 0.0]].into_iter().all(|pair| {
            let [value, limit] = pair.map(|it| black_box(zero.splat(it)));
            [value.at_most(limit), value.at_least(limit)].into_iter().all(|found| {
                let mut lanes = [1.0; 4];
                found.store(&mut lanes);
                lanes[0].to_bits() == pair[1].to_bits()
            })
        })
    }
    holds(0.0) && holds(wide::f32x4::ZERO)
}
