//! The liquid's velocity: each pool's own flow, changed by the flow fields on it.
//!
//! There is no velocity field to step. Hydraulics keeps one [`FlowField`] here for each force, source
//! and link that is moving liquid, and readers add them up at the point that they ask about.

use glam::Vec2;

use super::footprint::{Falloff, Footprint};
use super::stream::Streams;
use crate::base::codec::require;
use crate::base::error::each_within;
use crate::base::grid::{Entries, Grid};
use crate::base::math::{IRect, Origin, Rect, Xy};
use crate::base::simd::{Lanes, Quads, Record, to_quads};
use crate::base::table::Table;
use crate::base::{ForceId, PoolId, Result, limits};

/// A flow field's priority, then the kind and index of its owner.
type Order = (i32, (u8, u32));

/// Where more flow fields than this overlap, those first in order are left out.
pub(crate) const MOST_AT_A_POINT: usize = 16;

/// The velocity that a flow field gives at full weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    /// Added.
    Drift { velocity: Vec2 },
    /// Added, away from the centre, in px/s.
    Outward { speed: f32 },
    /// Added, anticlockwise on screen, in px/s.
    Swirl { speed: f32 },
    /// Replaces this share of the velocity.
    Towards { target: Vec2, share: f32 },
}
codec!(enum Pattern { 0 => Drift { velocity }, 1 => Outward { speed }, 2 => Swirl { speed }, 3 => Towards { target, share } });

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct FlowField {
    pub footprint: Footprint,
    pub bounds: IRect,
    /// It moves the pools of this body alone.
    pub body: PoolId,
    /// Flow fields apply in this order: priority, kind, index.
    pub order: Order,
    pub pattern: Pattern,
}
codec!(FlowField { footprint, bounds, body, order, pattern });

impl FlowField {
    fn terms(&self) -> FlowTerms {
        let plain = FlowTerms {
            bounds: Origin::default().rect(self.bounds),
            falloff: self.footprint.falloff(),
            share: 1.0,
            core: 0.1 * self.footprint.size[0].at_most(self.footprint.size[1]),
            ..FlowTerms::default()
        };
        match self.pattern {
            Pattern::Drift { velocity } => FlowTerms { velocity: velocity.into(), ..plain },
            Pattern::Outward { speed } => FlowTerms { outward: speed, ..plain },
            Pattern::Swirl { speed } => FlowTerms { swirl: speed, ..plain },
            Pattern::Towards { target, share } => {
                FlowTerms { velocity: target.into(), replaces: 1.0, share, ..plain }
            }
        }
    }
}

record! {
    /// A flow field of any pattern, in one form. All zeros moves nothing.
    pub(crate) struct FlowTerms {
        bounds: Rect<L>,
        falloff: Falloff<L>,
        velocity: Xy<L>,
        /// 1 if `velocity` takes the place of the liquid's, and 0 if it is added.
        replaces: L,
        share: L,
        outward: L,
        swirl: L,
        /// Within this many px of the centre, where the direction flips, those two are softened.
        core: L,
    }
}

pub(crate) type FlowQuads = Quads<5>;

impl<L: Lanes> FlowTerms<L> {
    /// What it makes of the liquid's `velocity` at `point`, which is in the world.
    #[cfg_attr(optimised, inline(always))]
    pub fn apply(&self, point: Xy<L>, velocity: Xy<L>) -> Xy<L> {
        let mut change = (self.velocity - velocity * self.replaces) * self.share;
        let turns = (self.outward.abs() + self.swirl.abs()).is_positive();
        if L::any(turns) {
            let offset = point - self.falloff.centre;
            let away = offset * offset.length().at_least(self.core).inverse();
            change = Xy::choose(turns, away * self.outward - away.perp() * self.swirl, change);
        }
        let Rect { left, top, right, bottom } = self.bounds;
        let inside = left.less_eq(point.x)
            & point.x.less(right)
            & top.less_eq(point.y)
            & point.y.less(bottom);
        let Xy { x, y } = velocity + change * self.falloff.weight(point);
        let most = limits::SPEED;
        Xy::choose(inside, Xy::new(x.within(-most, most), y.within(-most, most)), velocity)
    }
}

/// Held by a flow field's owner. It is never saved, and nothing depends on its value.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FlowHandle(Option<ForceId>);

impl FlowHandle {
    pub fn is_active(self) -> bool {
        self.0.is_some()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    fields: Table<ForceId, (FlowField, Entries)>,
    grid: Grid,
    /// By one more than a flow field's index. The first moves nothing.
    terms: Vec<FlowQuads>,
    pub streams: Streams,
}
reusing_clone!(Flow { fields, grid, terms, streams });

impl Flow {
    /// Starts, changes or ends a flow field. Calls `changed` with each area where the velocity may now
    /// differ, and whether a flow field has come or gone there.
    pub fn set(
        &mut self,
        handle: &mut FlowHandle,
        field: Option<FlowField>,
        mut changed: impl FnMut(IRect, bool),
    ) {
        if let Some(id) = handle.0 {
            let (old, entries) = &mut self.fields[id.index()];
            if Some(*old) == field {
                return;
            }
            let place = |field: &FlowField| (field.bounds, field.body, field.order);
            let staying = field.filter(|field| place(field) == place(old));
            changed(old.bounds, staying.is_none());
            if let Some(field) = staying {
                *old = field;
                self.terms[id.index() as usize + 1] = to_quads(field.terms());
                return;
            }
            self.grid.remove(entries);
            self.fields.remove(id).ok();
        }
        handle.0 = field.map(|field| {
            let (mut entries, index) = (Entries::default(), self.fields.next_id().index());
            self.grid.insert(field.bounds, index, &mut entries);
            self.terms.resize(self.terms.len().max(index as usize + 2), Default::default());
            self.terms[index as usize + 1] = to_quads(field.terms());
            changed(field.bounds, true);
            self.fields.insert((field, entries))
        });
    }

    pub fn get(&self, handle: FlowHandle) -> Option<FlowField> {
        handle.0.map(|id| self.fields[id.index()].0)
    }

    /// Takes in what [`get`](Self::get) gave. `rank` is the kind and index of its owner.
    pub fn adopt(&mut self, rank: (u8, u32), field: Option<FlowField>) -> Result<FlowHandle> {
        let mut handle = FlowHandle::default();
        if let Some(field) = &field {
            field.footprint.check()?;
            let (vector, share) = match field.pattern {
                Pattern::Drift { velocity } => (velocity, 0.0),
                Pattern::Outward { speed } | Pattern::Swirl { speed } => (Vec2::splat(speed), 0.0),
                Pattern::Towards { target, share } => (target, share),
            };
            each_within("current", vector.into(), limits::SPEED)?;
            let sound =
                field.bounds.is_sound() && field.order.1 == rank && (0.0..=1.0).contains(&share);
            require(sound, "an impossible current")?;
        }
        self.set(&mut handle, field, |_, _| {});
        Ok(handle)
    }

    pub fn is_empty(&self) -> bool {
        self.grid.is_empty()
    }

    pub fn terms(&self) -> &[FlowQuads] {
        &self.terms
    }

    /// The flow fields that move the pools of `body` within `area`.
    pub fn fields_in(&self, area: IRect, body: PoolId) -> FlowFieldList {
        let mut fields = FlowFieldList { found: [Default::default(); _], count: 0, is_whole: true };
        self.grid.query(area, |_, index| {
            let field = &self.fields[index].0;
            if field.body == body {
                fields.found[fields.count] = (field.order, index);
                fields.found[..=fields.count].sort_unstable_by(|a, b| b.cmp(a));
                fields.is_whole &= fields.count < MOST_AT_A_POINT;
                fields.count = MOST_AT_A_POINT.min(fields.count + 1);
            }
        });
        fields
    }

    /// The velocity at `point`, which is in the world, in a pool of `body` that has this `flow`.
    #[inline]
    pub fn velocity(&self, point: Xy, body: PoolId, flow: Xy) -> Xy {
        if self.is_empty() { flow } else { self.with_flow_fields(point, body, flow) }
    }

    fn with_flow_fields(&self, point: Xy, body: PoolId, flow: Xy) -> Xy {
        // Far from the centre, bounds are rounded by up to a sixteenth of a px.
        let spot = Origin::default().cover(Rect::around(point, Xy::both(0.125)));
        self.fields_in(spot, body).places().fold(flow, |velocity, place| {
            FlowTerms::read(&self.terms[place as usize], 0).apply(point, velocity)
        })
    }
}

/// The flow fields in an area, up to [`MOST_AT_A_POINT`].
pub(crate) struct FlowFieldList {
    /// Each one's order and index, the last to apply first.
    found: [(Order, u32); MOST_AT_A_POINT + 1],
    count: usize,
    /// Whether none was left out.
    pub is_whole: bool,
}

impl FlowFieldList {
    /// Their places among the [`Flow::terms`], in the order in which they apply.
    pub fn places(&self) -> impl ExactSizeIterator<Item = u32> {
        self.found[..self.count].iter().rev().map(|&(_, index)| index + 1)
    }
}
