//! Upright boxes and circles, and swimmers, in lanes.
//!
//! A few vectors go through each stage together. One alone is a single chain of loads, divisions and
//! square roots, too long for the CPU to overlap it with the next.

use std::hint::black_box;

use super::slots::Slots;
use super::watch::{Touch, TriggerWatch};
use super::{Inputs, Rows};
use crate::base::math::{Rect, Xy};
use crate::base::simd::{Kernel, Lanes, zeroed};
use crate::entity::context::Face;
use crate::entity::context::{Surroundings, sample_points};
use crate::entity::physics::buoyancy::upright_velocity;
use crate::entity::physics::rest::{count_still, is_plainly_disturbed};
use crate::entity::physics::slide::{Passage, Slid, slide, slide_in_box};
use crate::entity::physics::strides::is_soft_entry;
use crate::entity::physics::submersion::{Medium, Submersion};
use crate::entity::physics::swim::Depth;
use crate::entity::physics::trace::Tracer;
use crate::entity::physics::wet_area::UprightShape;
use crate::entity::state::{Body, Gait, Motion, Swimmer};
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::{BODY, BOUNDS, Fields, FieldsMut, Layout, Mark, flag};
use crate::fluid::pool::PoolReading;
use crate::fluid::ripple::ColumnSpot;

const VECTORS: usize = 8;

/// With `PLAIN`, the rows are of a class that [`is_plain`](crate::entity::store::layout::Class::is_plain),
/// and the code for all else is left out. So is that for moving liquid, without `FLOWS`. `SLABS` is
/// the most that they can have. With `FACE`, they are plain but for one slope.
pub(super) struct Uprights<
    'a,
    const PLAIN: bool,
    const FLOWS: bool,
    const SLABS: usize,
    const FACE: bool = false,
> {
    pub bucket: &'a mut Bucket,
    pub inputs: &'a Inputs<'a>,
    pub left: &'a mut Rows,
}

/// What one stage leaves for the next, for one vector.
#[derive(Clone, Copy)]
struct Progress<L: Lanes, const SLABS: usize> {
    spots: [ColumnSpot<L>; 3],
    /// For each slab: the sum of the ripples at those spots, and then the top of the liquid.
    tops: [L; SLABS],
    /// Of the last slab.
    reading: PoolReading<L>,
    wet: Submersion<L>,
    per_size: Xy<L>,
    /// Of the densest liquid, times the body's buoyancy.
    density: L,
    is_disturbed: L::Mask,
    velocity: Xy<L>,
    depth: Depth<L>,
    gait: Gait<L>,
    has_events: L::Mask,
}

impl<L: Lanes, const SLABS: usize> Progress<L, SLABS> {
    #[cfg_attr(optimised, inline(always))]
    fn new(zero: L) -> Self {
        Self {
            spots: [ColumnSpot { index: zero.splat_int(0), share: zero }; _],
            tops: [zero; _],
            reading: zeroed(zero),
            wet: zeroed(zero),
            per_size: zeroed(zero),
            density: zero,
            is_disturbed: zero.mask(false),
            velocity: zeroed(zero),
            depth: zeroed(zero),
            gait: zeroed(zero),
            has_events: zero.mask(false),
        }
    }
}

impl<const PLAIN: bool, const FLOWS: bool, const SLABS: usize, const FACE: bool> Kernel
    for Uprights<'_, PLAIN, FLOWS, SLABS, FACE>
{
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        // Copies, which the compiler knows that no store can change.
        let (end, layout, inputs) = (self.bucket.len(), self.bucket.layout, *self.inputs);
        let stages = Stages::<PLAIN, FLOWS, SLABS, FACE> { layout: &layout, inputs: &inputs };
        // A real level has many buckets of a few rows, and filling all the vectors would cost more than stepping them.
        let (mut one, mut few, mut all);
        let progress: &mut [_] = match end.div_ceil(L::COUNT) {
            ..=1 => {
                one = [Progress::new(zero)];
                &mut one
            }
            2..=3 => {
                few = [Progress::new(zero); 3];
                &mut few
            }
            _ => {
                all = [Progress::new(zero); VECTORS];
                &mut all
            }
        };
        let mut pages = self.bucket.pages.all();
        for first in (0..end).step_by(VECTORS * L::COUNT) {
            let progress = &mut progress[..(end - first).div_ceil(L::COUNT).min(VECTORS)];
            macro_rules! each_vector {
                (|$row:ident, $progress:ident| $work:expr) => {
                    for (vector, $progress) in progress.iter_mut().enumerate() {
                        let $row = first + vector * L::COUNT;
                        $work;
                    }
                };
            }
            for slot in 0..stages.slabs() {
                each_vector!(|row, progress| stages.locate(pages.rows(zero, row), slot, progress));
                each_vector!(|row, at| stages.read_ripples(pages.rows(zero, row), slot, at));
            }
            each_vector!(|row, progress| {
                pages.fetch_share::<L>(row + VECTORS * L::COUNT, 0);
                stages.wet(pages.rows(zero, row), progress);
            });
            each_vector!(|row, progress| {
                pages.fetch_share::<L>(row + VECTORS * L::COUNT, 1);
                stages.push(pages.rows(zero, row), progress);
            });
            each_vector!(|row, progress| {
                let done = stages.travel(pages.rows_mut(zero, row), progress);
                self.left.add_undone::<L>(row, done, end);
            });
        }
    }
}

struct Stages<'a, const PLAIN: bool, const FLOWS: bool, const SLABS: usize, const FACE: bool> {
    layout: &'a Layout,
    inputs: &'a Inputs<'a>,
}

impl<const PLAIN: bool, const FLOWS: bool, const SLABS: usize, const FACE: bool>
    Stages<'_, PLAIN, FLOWS, SLABS, FACE>
{
    #[cfg_attr(optimised, inline(always))]
    fn has_swimmers(&self) -> bool {
        !PLAIN && self.layout.class.kind.is_swimmer
    }

    #[cfg_attr(optimised, inline(always))]
    fn is_spanned(&self) -> bool {
        PLAIN || self.layout.class.is_spanned
    }

    #[cfg_attr(optimised, inline(always))]
    fn slabs(&self) -> usize {
        if PLAIN { 1 } else { SLABS.min(self.layout.class.slabs.into()) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn around<'a, L: Lanes>(&'a self, rows: Fields<'a, L>) -> Slots<'a, L, PLAIN> {
        Slots {
            rows,
            may_flow: FLOWS && (PLAIN || self.inputs.may_flow(&self.layout.class)),
            layout: self.layout,
            inputs: self.inputs,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn locate<L: Lanes>(
        &self,
        rows: Fields<'_, L>,
        slot: usize,
        progress: &mut Progress<L, SLABS>,
    ) {
        let (body, reading) = (rows.get::<Body<L>>(BODY), self.around(rows).reading(slot));
        let [left, middle, right] = sample_points(body.motion.position.x, body.half.x);
        let (origin, columns) = (body.origin.x, reading.columns);
        progress.reading = PoolReading { columns: progress.reading.columns, ..reading };
        progress.spots = [
            columns.locate(origin, left),
            columns.locate(origin, middle),
            columns.locate(origin, right),
        ];
    }

    #[cfg_attr(optimised, inline(always))]
    fn read_ripples<L: Lanes>(
        &self,
        rows: Fields<'_, L>,
        slot: usize,
        progress: &mut Progress<L, SLABS>,
    ) {
        let (around, body, mut sum) = (self.around(rows), rows.get::<Body<L>>(BODY), rows.zero);
        // A loop that is not unrolled, or the indices of all three would not fit in registers.
        for (point, spot) in black_box(&progress.spots[..]).iter().enumerate() {
            let mut ripple = spot.read(self.inputs.heights);
            if around.may_roam() {
                let x = sample_points(body.motion.position.x, body.half.x)[point];
                ripple = around.with_roaming(ripple, &around.slab(slot), x);
            }
            sum = sum + ripple;
        }
        progress.tops[slot] = sum;
    }

    /// The surface, and how much of each body is under it.
    #[cfg_attr(optimised, inline(always))]
    fn wet<L: Lanes>(&self, rows: Fields<'_, L>, progress: &mut Progress<L, SLABS>) {
        let (body, around, zero) = (rows.get::<Body<L>>(BODY), self.around(rows), rows.zero);
        let outline = UprightShape::new(body.motion.position, body.half, rows.has(flag::ROUND));
        let (mut wet, mut depth): (Submersion<L>, Depth<L>) = (zeroed(zero), zeroed(zero));
        let (mut is_disturbed, mut density) = (zero.mask(false), zero);
        for slot in 0..self.slabs() {
            let is_last = slot + 1 == self.slabs();
            let slab = around
                .slab_with(slot, if is_last { progress.reading } else { around.reading(slot) });
            let layer =
                around.layer_with(progress.tops[slot], &slab, outline.centre.x, outline.half.x);
            let medium =
                Medium::under(&outline, self.layout.coupling(&rows), &around, (&slab, &layer));
            if self.is_spanned() {
                wet = Submersion::new(outline.share_under(layer.rect.top), medium);
            } else {
                wet.add(outline.share_in(layer.rect), medium);
            }
            if self.has_swimmers() {
                depth.add(&outline, layer.rect);
            }
            if self.inputs.may_sleep {
                is_disturbed = is_disturbed | is_plainly_disturbed(outline.rect(), &slab, &layer);
            }
            (progress.tops[slot], density) = (layer.rect.top, density.at_least(medium.density));
        }
        (progress.wet, progress.per_size) = (wet, outline.per_size);
        (progress.is_disturbed, progress.density) = (is_disturbed, density);
        if self.has_swimmers() {
            progress.depth = depth;
        }
    }

    /// Buoyancy and drag, or a swimmer's stroke.
    #[cfg_attr(optimised, inline(always))]
    fn push<L: Lanes>(&self, rows: Fields<'_, L>, progress: &mut Progress<L, SLABS>) {
        let (mut body, step, wet) =
            (rows.get::<Body<L>>(BODY), self.inputs.step, progress.wet.whole());
        let solid = (body.density, progress.per_size);
        progress.wet.share = wet.share;
        if self.has_swimmers() {
            let mut swimmer: Swimmer<L> = rows.get(self.layout.swimmer);
            progress.has_events =
                swimmer.observe(&progress.depth, wet.flow(), body.half.y * 2.0).any();
            if self.inputs.is_climb_due {
                progress.has_events = progress.has_events
                    | swimmer.wants_to_climb(&body) & !self.faces_a_cliff(rows, &swimmer);
            }
            swimmer.take_off(&mut body.motion.velocity);
            (progress.velocity, progress.gait) =
                (swimmer.velocity(&body.motion, solid, &wet, step), swimmer.gait);
        } else {
            progress.velocity =
                upright_velocity(&body.motion, solid, &wet, self.around(rows).may_flow(), step);
        }
    }

    /// Moves the bodies that are quiet, and says which those are.
    #[cfg_attr(optimised, inline(always))]
    fn travel<L: Lanes>(
        &self,
        mut rows: FieldsMut<'_, L>,
        progress: &Progress<L, SLABS>,
    ) -> L::Mask {
        let (body, inputs) = (rows.get::<Body<L>>(BODY), self.inputs);
        let (slid, is_within) = self.slide(rows.borrowed(), progress.velocity);
        let (mut done, mut clear_ticks) = (rows.zero.mask(false), rows.zero);
        if self.is_spanned() {
            done = self.stays_wet_or_dry(rows.borrowed(), progress.tops[0], slid.position);
        }
        if !L::all(done) {
            (done, clear_ticks) = self.watch(rows.borrowed(), progress, slid.position);
        }
        done = done & is_within;

        let still_ticks = count_still(body.motion.still_ticks, slid.velocity, inputs.half_second);
        let mut may_sleep =
            still_ticks.splat(inputs.half_second).less_eq(still_ticks) & !progress.is_disturbed;
        let mut gait = progress.gait;
        if self.has_swimmers() {
            let mut moved = Swimmer { gait, ..rows.get(self.layout.swimmer) };
            moved.land(&slid);
            (done, may_sleep, gait) =
                (done & !progress.has_events, may_sleep & moved.is_idle(), moved.gait);
        }
        if inputs.may_sleep {
            done = done & !may_sleep;
        }
        let (position, velocity, wet) = (slid.position, slid.velocity, progress.wet.share);
        rows.set_where(done, BODY, Motion { position, velocity, wet, still_ticks, clear_ticks });
        if self.has_swimmers() {
            rows.set_where(done, self.layout.swimmer, gait);
        }
        done
    }

    /// Also says which bodies' contexts hold all that they could have met.
    #[cfg_attr(optimised, inline(always))]
    fn slide<L: Lanes>(&self, rows: Fields<'_, L>, velocity: Xy<L>) -> (Slid<L>, L::Mask) {
        let (body, bounds) = (rows.get::<Body<L>>(BODY), rows.get::<Rect<L>>(BOUNDS));
        let (way, round, dt) =
            ([body.motion.position, velocity], rows.has(flag::ROUND), self.inputs.step.dt);
        if !FACE && (PLAIN || self.layout.class.obstacles == 0) {
            let (slid, target) = slide_in_box(bounds, way, (round, self.has_swimmers()), dt);
            return (slid, rows.keeps_within(target));
        }
        let sliding = (Tracer::new(body.half, round), self.has_swimmers());
        let (slid, Passage { swept, was_buried, is_jammed }) = match FACE {
            true => slide(&Face(rows.get(self.layout.obstacle(0))), way, sliding, [dt, 0.0]),
            false => slide(&self.around(rows), way, sliding, [dt, 0.0]),
        };
        let is_short = swept.half().extent().less(rows.zero.splat(0.5 * self.inputs.farthest_step));
        let may_be_crushed = is_jammed & rows.zero.mask(self.inputs.has_movers);
        (slid, bounds.encloses(swept) & is_short & !was_buried & !may_be_crushed)
    }

    /// Whether a swimmer is steered at a wall that is too high to climb.
    #[cfg_attr(optimised, inline(always))]
    fn faces_a_cliff<L: Lanes>(&self, rows: Fields<'_, L>, swimmer: &Swimmer<L>) -> L::Mask {
        let (body, bounds) = (rows.get::<Body<L>>(BODY), rows.get::<Rect<L>>(BOUNDS));
        let (Xy { x, y }, is_right) = (body.motion.position, swimmer.direction.x.is_positive());
        let is_at_wall = is_right & rows.has(flag::WALLS[2]) & bounds.right.less_eq(x)
            | !is_right & rows.has(flag::WALLS[0]) & x.less_eq(bounds.left);
        is_at_wall & bounds.top.less(y - swimmer.highest_climb(&body))
    }

    /// The two usual ways for a body that one slab spans to pass [`watch`](Self::watch), which are
    /// quicker to test.
    #[cfg_attr(optimised, inline(always))]
    fn stays_wet_or_dry<L: Lanes>(&self, rows: Fields<'_, L>, top: L, to: Xy<L>) -> L::Mask {
        let Body { motion: Motion { position: from, .. }, half, .. } = rows.get::<Body<L>>(BODY);
        let (way, highest, lowest) =
            ((to - from).abs(), from.y.at_most(to.y), from.y.at_least(to.y));
        let is_slow = way.x.at_least(way.y).less(top.splat(self.inputs.farthest_step));
        let is_one_step = is_slow & (way.y.less_eq(half.y) | (top + half.y).less_eq(highest));
        let stays_wet = rows.is(flag::IS_QUIET | Mark::Own.at(0), flag::MARKS & !flag::IS_INSIDE);
        let stays_dry = rows.is(flag::IS_QUIET, flag::MARKS);
        stays_wet & (top - half.y).less(highest) & is_one_step
            | stays_dry & lowest.less_eq(top - half.y)
    }

    /// Which bodies can go `to` a place in one step and with no event, and their ticks clear if so.
    #[cfg_attr(optimised, inline(always))]
    fn watch<L: Lanes>(
        &self,
        rows: Fields<'_, L>,
        progress: &Progress<L, SLABS>,
        to: Xy<L>,
    ) -> (L::Mask, L) {
        let (body, tops) = (rows.get::<Body<L>>(BODY), &progress.tops[..self.slabs()]);
        let from = body.motion.position;
        let (path, way) = (Rect::spanning(from, to), (to - from).abs());
        let is_slow = way.x.at_least(way.y).less(way.x.splat(self.inputs.farthest_step));
        let is_gentle = way.y.less_eq(body.half.y);
        let may_enter =
            progress.wet.share.is_positive() | is_soft_entry(&body, progress.density, way);
        let (mut watch, mut is_one_step) = (TriggerWatch::new(&rows), rows.zero.mask(true));
        for (slot, &top) in tops.iter().enumerate() {
            let liquid = Rect { top, ..self.around(rows).bounds(slot) }.grown(body.half);
            let (is_near, at_start, at_end) =
                (liquid.overlaps(path), liquid.surrounds(from), liquid.surrounds(to));
            let (touched, throughout) = (at_start | at_end, at_start & at_end);
            watch.add(&rows, slot, Touch { is_near, touched, at_end, throughout });
            let is_under = (top + body.half.y).less_eq(path.top);
            is_one_step = is_one_step
                & (!is_near | is_slow & (is_gentle | is_under) & (may_enter | at_start));
        }
        let mut is_held = rows.zero.mask(false);
        if L::any(watch.lingering(&rows)) {
            for (slot, &top) in tops.iter().enumerate() {
                let liquid = self.around(rows).slab(slot).without_troughs(top);
                is_held = is_held
                    | TriggerWatch::holds_on(&rows, slot, liquid, Rect::around(to, body.half));
            }
        }
        let (is_quiet, clear_ticks) =
            watch.verdict(&rows, is_held, body.motion.clear_ticks, self.inputs.half_second);
        (is_quiet & is_one_step, clear_ticks)
    }
}
