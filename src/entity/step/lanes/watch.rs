//! Which lanes' triggers have nothing to report.
//!
//! Lanes know nothing of pools and liquids. Each slab's [`Mark`] says what touching it would mean,
//! which is enough to let a body bob out of its liquid and back, or move between slabs of its pool.

use crate::base::math::Rect;
use crate::base::simd::Lanes;
use crate::entity::physics::triggers::WELL_CLEAR;
use crate::entity::store::layout::{Fields, Mark, flag};

/// How a body met one slab's liquid during a tick.
pub(super) struct Touch<L: Lanes> {
    /// It may have touched it; it did; it does as the tick ends; and it did all along.
    pub is_near: L::Mask,
    pub touched: L::Mask,
    pub at_end: L::Mask,
    pub throughout: L::Mask,
}

#[derive(Clone, Copy)]
pub(super) struct TriggerWatch<L: Lanes> {
    is_quiet: L::Mask,
    /// Whether it touched its liquid, and its pool, and does so still.
    touched: L::Mask,
    touched_own: L::Mask,
    is_wet: L::Mask,
    has_pinned: L::Mask,
}

impl<L: Lanes> TriggerWatch<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(rows: &Fields<'_, L>) -> Self {
        let (is_quiet, no) = (rows.has(flag::IS_QUIET), rows.zero.mask(false));
        Self { is_quiet, touched: no, touched_own: no, is_wet: no, has_pinned: no }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, rows: &Fields<'_, L>, slot: usize, touch: Touch<L>) {
        let (is_known, must_touch) =
            (rows.has(Mark::Known.at(slot)), rows.has(Mark::Pinned.at(slot)));
        let is_pinned = must_touch & !is_known;
        let is_expected =
            is_known & touch.touched | is_pinned & touch.throughout | !is_pinned & !touch.is_near;
        self.is_quiet = self.is_quiet & is_expected;
        self.touched = self.touched | is_known & touch.touched;
        self.touched_own = self.touched_own | is_known & must_touch & touch.touched;
        self.is_wet = self.is_wet | is_known & touch.at_end;
        self.has_pinned = self.has_pinned | is_pinned;
    }

    /// The lanes that are inside a liquid and out of touch with it, which may be an Exit.
    #[cfg_attr(optimised, inline(always))]
    pub fn lingering(&self, rows: &Fields<'_, L>) -> L::Mask {
        self.is_quiet & rows.has(flag::IS_INSIDE) & !self.is_wet
    }

    /// Whether a slab's `liquid` is enough to keep a body in `rect` from an Exit.
    #[cfg_attr(optimised, inline(always))]
    pub fn holds_on(rows: &Fields<'_, L>, slot: usize, liquid: Rect<L>, rect: Rect<L>) -> L::Mask {
        rows.has(Mark::Known.at(slot)) & liquid.gap(rect).less(rows.zero.splat(WELL_CLEAR - 0.25))
    }

    /// The lanes that are quiet, given those that some slab [`holds_on`](Self::holds_on) to, and
    /// their new count of ticks clear.
    #[cfg_attr(optimised, inline(always))]
    pub fn verdict(
        &self,
        rows: &Fields<'_, L>,
        is_held: L::Mask,
        clear_ticks: L,
        wait: f32,
    ) -> (L::Mask, L) {
        let is_inside = rows.has(flag::IS_INSIDE);
        let clear_ticks = (clear_ticks + 1.0).only(is_inside & !self.touched);
        let keeps_pool = self.touched_own | !(self.touched | self.has_pinned);
        let stays =
            (self.is_wet | is_held) & clear_ticks.less(clear_ticks.splat(wait)) & keeps_pool;
        (self.is_quiet & (stays | !is_inside), clear_ticks)
    }
}
