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

/// `near` and `far` are the sums of the two sprung heights that are one column away, and two.
#[cfg_attr(optimised, inline(always))]
fn spread<L: Lanes>(stencil: &Stencil, here: L, near: L, far: L) -> L {
    new_height(here, near * stencil.nearest[0] + far * stencil.nearest[1])
}

/// The same from the sprung heights two columns to the `left` and `right`. A shift by one lane costs two shuffles on
/// x86-64, and is not needed: the columns on each side of one are two apart, so their sum is in the next lane.
#[cfg_attr(optimised, inline(always))]
fn spread_between<L: Lanes>(stencil: &Stencil, left: L, here: L, right: L) -> L {
    spread(stencil, here, (left + here).middles(here + right), left + right)
}

/// For a whole pool that fits in one vector.
#[cfg_attr(optimised, inline(always))]
pub(super) fn step_short<L: Lanes>(zero: L, block: &Block, now: &[f32], before: &mut [f32]) {
    let here = block.stencil.spring(zero.load(now), zero.load(before));
    let [left, far_left, right, far_right] = &NEIGHBOURS[usize::from(block.len)];
    let near = here.picked(left) + here.picked(right);
    spread(&block.stencil, here, near, here.picked(far_left) + here.picked(far_right))
        .store(before);
}

/// For a whole pool that fills one vector and fits in two. It has no branch, which lengths in no order would mislead.
#[cfg_attr(optimised, inline(always))]
pub(super) fn step_pair<L: Lanes>(zero: L, block: &Block, now: &[f32], before: &mut [f32]) {
    let (stencil, shift) = (&block.stencil, (usize::from(block.len) - L::COUNT).min(MAX_LANES / 2));
    let first = stencil.spring(zero.load(now), zero.load(before));
    let last = stencil.spring(zero.load(&now[shift..]), zero.load(&before[shift..]));
    let [behind, beyond] = &const { across_the_overlap(L::COUNT) }[shift];
    let [_, far_left, _, far_right] = &NEIGHBOURS[L::COUNT];
    let [right, _] = first.straddling(last.picked(beyond));
    spread_between(stencil, first.picked(far_left), first, right).store(before);
    let [_, left] = first.picked(behind).straddling(last);
    spread_between(stencil, left, last, last.picked(far_right)).store(&mut before[shift..]);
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
    let here = sprung!(0);
    let behind = match block.joined[0] {
        true => zero.load(&halos[block.joint as usize].before),
        false => here,
    };
    let [_, left] = behind.reversed().straddling(here);

    // The last vector ends where the block does, so that no lane needs a mask. It may overlap the
    // one before, and so is worked out first and stored last.
    let last_at = len - L::COUNT;
    let last = sprung!(last_at);
    let left_of_last = match last_at {
        0 => left,
        1 => left.middles(here),
        _ => sprung!(last_at - 2),
    };
    let beyond = match block.joined[1] {
        true => zero.load(&halos[block.joint.wrapping_add(1) as usize].after),
        false => last.reversed(),
    };
    let [right_of_last, _] = last.straddling(beyond);
    let ending = spread_between(&stencil, left_of_last, last, right_of_last);

    let (out, rest) = before.split_at_mut(L::COUNT);
    let mut sweep = Sweep { stencil, left, here, out };
    let mut lines_now = now[L::COUNT..].chunks_exact(MAX_LANES);
    let mut lines_before = rest.chunks_exact_mut(MAX_LANES);
    for (now, before) in lines_now.by_ref().zip(&mut lines_before) {
        fetch_columns_ahead(now, before);
        sweep.pass_over(now, before);
    }
    sweep.pass_over(lines_now.remainder(), lines_before.into_remainder());
    ending.store(&mut before[last_at..]);
}

/// A vector that is sprung, and waits for the one after it.
struct Sweep<'a, L> {
    stencil: Stencil,
    left: L,
    here: L,
    out: &'a mut [f32],
}

impl<'a, L: Lanes> Sweep<'a, L> {
    #[cfg_attr(optimised, inline(always))]
    fn pass_over(&mut self, now: &[f32], before: &'a mut [f32]) {
        for (now, before) in now.chunks_exact(L::COUNT).zip(before.chunks_exact_mut(L::COUNT)) {
            let next = self.stencil.spring(self.here.load(now), self.here.load(before));
            let [right, left_of_next] = self.here.straddling(next);
            spread_between(&self.stencil, self.left, self.here, right).store(self.out);
            (self.left, self.here, self.out) = (left_of_next, next, before);
        }
    }
}
