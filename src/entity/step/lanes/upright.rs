//! Upright boxes and circles, and swimmers, in lanes.
//!
//! A few vectors go through each stage together. One alone is a single chain of loads, divisions and
//! square roots, too long for the CPU to overlap it with the next.

use super::slots::Slots;
use super::{Inputs, Rows};
use crate::entity::context::{MOST_ROOMS, RoomSlot, Surroundings};
use crate::entity::physics::buoyancy::upright_velocity;
use crate::entity::physics::rest::{count_still, is_plainly_disturbed};
use crate::entity::physics::slide::slide;
use crate::entity::physics::submersion::WetSum;
use crate::entity::physics::swim::Depth;
use crate::entity::physics::wet_area::Outline;
use crate::entity::state::{Body, Gait, Motion, Swimmer};
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::{BODY, BOUNDS, Fields, FieldsMut, Layout, flag};
use crate::math::{Rect, Xy};
use crate::simd::{Kernel, Lanes, zeroed};

const VECTORS: usize = 4;

/// `LIVELY` is as for [`Slots`], and swimmers need it too.
pub(super) struct Uprights<'a, const LIVELY: bool> {
    pub bucket: &'a mut Bucket,
    pub inputs: &'a Inputs<'a>,
    pub left: &'a mut Rows,
}

/// What one stage leaves for the next, for one vector.
#[derive(Clone, Copy)]
struct Progress<L: Lanes> {
    /// Of the liquid in each room.
    tops: [L; MOST_ROOMS],
    sum: WetSum<L>,
    depth: Depth<L>,
    is_disturbed: L::Mask,
    velocity: Xy<L>,
    wet: L,
    gait: Gait<L>,
    has_news: L::Mask,
}

impl<const LIVELY: bool> Kernel for Uprights<'_, LIVELY> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (end, Bucket { layout, pages, .. }) = (self.bucket.len(), self.bucket);
        let stages = Stages::<LIVELY> { layout, inputs: self.inputs };
        let mut progress = [Progress {
            tops: [zero; _],
            sum: zeroed(zero),
            depth: zeroed(zero),
            is_disturbed: zero.mask(false),
            velocity: zeroed(zero),
            wet: zero,
            gait: zeroed(zero),
            has_news: zero.mask(false),
        }; VECTORS];
        for first in (0..end).step_by(VECTORS * L::COUNT) {
            let progress = &mut progress[..(end - first).div_ceil(L::COUNT).min(VECTORS)];
            for (vector, progress) in progress.iter_mut().enumerate() {
                stages.wet(pages.rows(zero, first + vector * L::COUNT), progress);
            }
            for (vector, progress) in progress.iter_mut().enumerate() {
                stages.push(pages.rows(zero, first + vector * L::COUNT), progress);
            }
            for (vector, progress) in progress.iter().enumerate() {
                let first = first + vector * L::COUNT;
                self.left.add_undone::<L>(
                    first,
                    stages.travel(pages.rows_mut(zero, first), progress),
                    end,
                );
            }
        }
    }
}

struct Stages<'a, const LIVELY: bool> {
    layout: &'a Layout,
    inputs: &'a Inputs<'a>,
}

#[inline(always)]
fn outline_of<L: Lanes>(rows: &Fields<'_, L>, body: &Body<L>) -> Outline<L> {
    Outline { centre: body.motion.position, half: body.half, round: rows.has(flag::ROUND) }
}

impl<const LIVELY: bool> Stages<'_, LIVELY> {
    #[inline(always)]
    fn has_swimmers(&self) -> bool {
        LIVELY && self.layout.class.kind.is_swimmer
    }

    /// The surface, and how much of each body is under it.
    #[inline(always)]
    fn wet<L: Lanes>(&self, rows: Fields<'_, L>, progress: &mut Progress<L>) {
        let (body, zero) = (rows.get::<Body<L>>(BODY), rows.zero);
        let (around, outline) = (
            Slots::<L, LIVELY> { rows, layout: self.layout, inputs: self.inputs },
            outline_of(&rows, &body),
        );
        let (mut sum, mut depth): (WetSum<L>, Depth<L>) = (zeroed(zero), zeroed(zero));
        let mut is_disturbed = zero.mask(false);
        for slot in 0..around.rooms() {
            let room = around.room(slot);
            let layer = around.layer(&room, outline.centre.x, outline.half.x);
            sum.add(&outline, body.coupling, &around, (&room, &layer));
            if self.has_swimmers() {
                depth.add(&outline, layer.rect);
            }
            if self.inputs.environment.may_sleep {
                is_disturbed = is_disturbed | is_plainly_disturbed(outline.rect(), &room, &layer);
            }
            progress.tops[slot] = layer.rect.top;
        }
        (progress.sum, progress.depth, progress.is_disturbed) = (sum, depth, is_disturbed);
    }

    /// Buoyancy and drag, or a swimmer's stroke.
    #[inline(always)]
    fn push<L: Lanes>(&self, rows: Fields<'_, L>, progress: &mut Progress<L>) {
        let (mut body, step) = (rows.get::<Body<L>>(BODY), self.inputs.environment.step);
        let (wet, solid) =
            (progress.sum.mean(), (body.density, outline_of(&rows, &body).per_size()));
        progress.wet = wet.share;
        if self.has_swimmers() {
            let mut swimmer: Swimmer<L> = rows.get(self.layout.swimmer);
            progress.has_news =
                swimmer.observe(&progress.depth, wet.medium.velocity, body.half.y * 2.0).any();
            swimmer.take_off(&mut body.motion.velocity);
            (progress.velocity, progress.gait) =
                (swimmer.velocity(&body.motion, solid, &wet, step), swimmer.gait);
        } else {
            progress.velocity = upright_velocity(&body.motion, solid, &wet, step);
        }
    }

    /// Moves the bodies that are quiet, and says which those are.
    #[inline(always)]
    fn travel<L: Lanes>(&self, mut rows: FieldsMut<'_, L>, progress: &Progress<L>) -> L::Mask {
        let (body, environment) = (rows.get::<Body<L>>(BODY), self.inputs.environment);
        let (from, half_second) = (body.motion.position, f32::from(environment.half_second()));
        let slid = slide(
            &rows.get::<Rect<L>>(BOUNDS),
            [from, progress.velocity],
            !self.has_swimmers(),
            environment.step.dt,
        );
        let (path, way) = (Rect::spanning(from, slid.position), (slid.position - from).abs());
        let mut done = rows.has(flag::IS_QUIET) & rows.keeps_within(Rect::at(slid.position));

        let is_slow = way.x.at_least(way.y).less(way.x.splat(environment.margin() - 1.0));
        let is_gentle = way.y.less_eq(body.half.y);
        for (slot, &top) in progress.tops[..self.layout.class.rooms.into()].iter().enumerate() {
            let liquid =
                Rect { top, ..rows.get::<RoomSlot<L>>(Layout::room(slot)).bounds }.grown(body.half);
            let stays_in = liquid.encloses(path)
                & is_slow
                & (is_gentle | (top + body.half.y).less_eq(path.top));
            let is_marked = rows.has(flag::marked(slot));
            done = done & (is_marked & stays_in | !is_marked & !liquid.overlaps(path));
        }

        let still_ticks = count_still(body.motion.still_ticks, slid.velocity, half_second);
        let mut may_sleep =
            still_ticks.splat(half_second).less_eq(still_ticks) & !progress.is_disturbed;
        let mut swimmer = None;
        if self.has_swimmers() {
            let mut moved = Swimmer { gait: progress.gait, ..rows.get(self.layout.swimmer) };
            moved.land(slid.velocity, slid.is_grounded);
            (done, may_sleep, swimmer) =
                (done & !progress.has_news, may_sleep & moved.is_idle(), Some(moved));
        }
        if environment.may_sleep {
            done = done & !may_sleep;
        }
        let motion = Motion {
            position: slid.position,
            velocity: slid.velocity,
            wet: progress.wet,
            still_ticks,
        };
        rows.set_where(done, BODY, motion);
        if let Some(swimmer) = swimmer {
            rows.set_where(done, self.layout.swimmer, swimmer.gait);
        }
        done
    }
}
