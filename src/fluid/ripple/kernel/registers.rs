//! A block of up to two passes, in one sweep.

use super::{fetch_columns_ahead, new_height};
use crate::base::simd::{Lanes, MAX_LANES, Picks};
use crate::fluid::ripple::stencil::Stencil;
use crate::fluid::ripple::{Block, Halo};

/// By a block's length, the columns one and two to the left and right of each, mirrored at the
/// ends. Padding picks itself, and so stays zero.
static NEIGHBOURS: [[Picks; 4]; MAX_LANES + 1] = {
    let mut table = [[Picks([0; _]); 4]; _];
    let mut at = 0;
    while at < table.len() * 4 * MAX_LANES {
        let (len, side, own) = (at / MAX_LANES / 4, at / MAX_LANES % 4, at % MAX_LANES);
        let mut lane = own;
        if lane < len {
            lane = (lane + [2 * len - 1, 2 * len - 2, 1, 2][side]) % (2 * len);
            lane = if lane < len { lane } else { 2 * len - 1 - lane };
        }
        table[len][side].0[own] = lane as u32;
        at += 1;
    }
    table
};

/// By how far a pool's last vector starts after its first, where in the first lie the two columns before the last, and
/// where in the last lie the two after the first. Each pair is at the end of the vector that faces the other.
const fn across_the_overlap(count: usize) -> [[Picks; 2]; MAX_LANES / 2 + 1] {
    let mut table = [[Picks([0; _]); 2]; _];
    let mut at = 0;
    while count > 1 && at < table.len() * 2 {
        let (shift, out) = (at / 2, at % 2);
        let lane = if shift > out { shift - 1 - out } else { out - shift } % count;
        table[shift][0].0[count - 1 - out] = lane as u32;
        table[shift][1].0[out] = (count - 1 - lane) as u32;
        at += 1;
    }
    table
}

/// `left` and `right` are the sprung heights one and two columns away.
#[cfg_attr(optimised, inline(always))]
fn spread<L: Lanes>(stencil: &Stencil, here: L, left: [L; 2], right: [L; 2]) -> L {
    let [near, far] = stencil.nearest;
    new_height(here, (left[0] + right[0]) * near + (left[1] + right[1]) * far)
}

/// For a whole pool that fits in one vector.
#[cfg_attr(optimised, inline(always))]
pub(super) fn step_short<L: Lanes>(zero: L, block: &Block, now: &[f32], before: &mut [f32]) {
    let here = block.stencil.spring(zero.load(now), zero.load(before));
    let [a, b, c, d] = &NEIGHBOURS[usize::from(block.len)];
    let (left, right) = ([here.picked(a), here.picked(b)], [here.picked(c), here.picked(d)]);
    spread(&block.stencil, here, left, right).store(before);
}

/// For a whole pool that fills one vector and fits in two. It has no branch, which lengths in no order would mislead.
#[cfg_attr(optimised, inline(always))]
pub(super) fn step_pair<L: Lanes>(zero: L, block: &Block, now: &[f32], before: &mut [f32]) {
    let (stencil, shift) = (&block.stencil, (usize::from(block.len) - L::COUNT).min(MAX_LANES / 2));
    let first = stencil.spring(zero.load(now), zero.load(before));
    let last = stencil.spring(zero.load(&now[shift..]), zero.load(&before[shift..]));
    let [behind, beyond] = &const { across_the_overlap(L::COUNT) }[shift];
    let [a, b, c, d] = &NEIGHBOURS[L::COUNT];
    let [near, far, ..] = first.straddling(last.picked(beyond));
    spread(stencil, first, [first.picked(a), first.picked(b)], [near, far]).store(before);
    let [.., far, near] = first.picked(behind).straddling(last);
    spread(stencil, last, [near, far], [last.picked(c), last.picked(d)])
        .store(&mut before[shift..]);
}

/// For a block that fills at least one vector.
#[cfg_attr(optimised, inline(always))]
pub(super) fn step_long<L: Lanes>(
    zero: L,
    block: &Block,
    halos: &[Halo],
    now: &[f32],
    before: &mut [f32],
) {
    let (stencil, len) = (block.stencil, usize::from(block.len));
    macro_rules! sprung {
        ($at:expr) => {
            stencil.spring(zero.load(&now[$at..]), zero.load(&before[$at..]))
        };
    }
    let mut here = sprung!(0);
    let behind = match block.joined[0] {
        true => zero.load(&halos[block.joint as usize].before),
        false => here,
    };
    let [.., far, near] = behind.reversed().straddling(here);
    let mut left = [near, far];

    // The last vector ends where the block does, so that no lane needs a mask. It may overlap the
    // one before, and so is worked out first and stored last.
    let last_at = len - L::COUNT;
    let last = sprung!(last_at);
    let left_of_last = match last_at {
        0 => left,
        1 => [here, left[0]],
        _ => [sprung!(last_at - 1), sprung!(last_at - 2)],
    };
    let beyond = match block.joined[1] {
        true => zero.load(&halos[block.joint.wrapping_add(1) as usize].after),
        false => last.reversed(),
    };
    let [near, far, ..] = last.straddling(beyond);
    let ending = spread(&stencil, last, left_of_last, [near, far]);

    let (mut out, rest) = before.split_at_mut(L::COUNT);
    let vectors = now[L::COUNT..].chunks_exact(L::COUNT);
    for (now, before) in vectors.zip(rest.chunks_exact_mut(L::COUNT)) {
        fetch_columns_ahead(now, before);
        let next = stencil.spring(zero.load(now), zero.load(before));
        let [right, far_right, far, near] = here.straddling(next);
        spread(&stencil, here, left, [right, far_right]).store(out);
        (here, left, out) = (next, [near, far], before);
    }
    ending.store(&mut before[last_at..]);
}
