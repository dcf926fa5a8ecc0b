//! The liquid's velocity: each pool's own flow, changed by whatever stirs it.
//!
//! There is no velocity field to step. Hydraulics keeps one [`Stir`] here for each force, source
//! and link that is moving liquid, and readers add them up at the point that they ask about.

use glam::Vec2;

use crate::codec::{Codec, Decoder, require};
use crate::error::each_within;
use crate::footprint::{Falloff, Footprint};
use crate::grid::{Entries, Grid};
use crate::math::{Area, Origin, Rect, Xy};
use crate::simd::{Lanes, Quads, Record, to_quads};
use crate::table::Table;
use crate::{ForceId, PoolId, Result, limits};

/// A stir's priority, then the kind and index of its owner.
type Order = (i32, (u8, u32));

/// Where more stirs than this overlap, those first in order are left out.
pub(crate) const MOST_AT_A_POINT: usize = 16;

/// The velocity that a stir gives at full weight.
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
pub(crate) struct Stir {
    pub footprint: Footprint,
    pub bounds: Area,
    /// It moves the pools of this body alone.
    pub body: PoolId,
    /// Stirs apply in this order: priority, kind, index.
    pub order: Order,
    pub pattern: Pattern,
}
codec!(Stir { footprint, bounds, body, order, pattern });

impl Stir {
    fn field(&self) -> StirField {
        let plain = StirField {
            bounds: Origin::default().rect(self.bounds),
            falloff: self.footprint.falloff(),
            share: 1.0,
            core: 0.1 * self.footprint.size[0].at_most(self.footprint.size[1]),
            ..StirField::default()
        };
        match self.pattern {
            Pattern::Drift { velocity } => StirField { velocity: velocity.into(), ..plain },
            Pattern::Outward { speed } => StirField { outward: speed, ..plain },
            Pattern::Swirl { speed } => StirField { swirl: speed, ..plain },
            Pattern::Towards { target, share } => {
                StirField { velocity: target.into(), replaces: 1.0, share, ..plain }
            }
        }
    }
}

record! {
    /// A stir of any pattern, in one form. All zeros stirs nothing.
    pub(crate) struct StirField {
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

pub(crate) type StirQuads = Quads<5>;

impl<L: Lanes> StirField<L> {
    /// What it makes of the liquid's `velocity` at `point`, which is in the world.
    #[inline(always)]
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

/// Held by a stir's owner. It is never saved, and nothing depends on its value.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct StirHandle(Option<ForceId>);

impl StirHandle {
    pub fn is_active(self) -> bool {
        self.0.is_some()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    stirs: Table<ForceId, (Stir, Entries)>,
    grid: Grid,
    /// By one more than a stir's index. The first stirs nothing.
    fields: Vec<StirQuads>,
}
reusing_clone!(Flow { stirs, grid, fields });

impl Flow {
    /// Starts, changes or ends a stir. Calls `changed` with each area where the velocity may now
    /// differ, and whether a stir has come or gone there.
    pub fn set(
        &mut self,
        handle: &mut StirHandle,
        stir: Option<Stir>,
        mut changed: impl FnMut(Area, bool),
    ) {
        if let Some(id) = handle.0 {
            let (old, entries) = &mut self.stirs[id.index()];
            if Some(*old) == stir {
                return;
            }
            let place = |stir: &Stir| (stir.bounds, stir.body, stir.order);
            let staying = stir.filter(|stir| place(stir) == place(old));
            changed(old.bounds, staying.is_none());
            if let Some(stir) = staying {
                *old = stir;
                self.fields[id.index() as usize + 1] = to_quads(stir.field());
                return;
            }
            self.grid.remove(entries);
            self.stirs.remove(id).ok();
        }
        handle.0 = stir.map(|stir| {
            let (mut entries, index) = (Entries::default(), self.stirs.next_id().index());
            self.grid.insert(stir.bounds, index, &mut entries);
            self.fields.resize(self.fields.len().max(index as usize + 2), Default::default());
            self.fields[index as usize + 1] = to_quads(stir.field());
            changed(stir.bounds, true);
            self.stirs.insert((stir, entries))
        });
    }

    pub fn encode(&self, handle: StirHandle, out: &mut Vec<u8>) {
        handle.0.map(|id| self.stirs[id.index()].0).encode(out);
    }

    /// Reads what [`encode`](Self::encode) wrote. `rank` is the kind and index of the stir's owner.
    pub fn decode(&mut self, rank: (u8, u32), input: &mut Decoder<'_>) -> Result<StirHandle> {
        let (stir, mut handle) = (<Option<Stir> as Codec>::decode(input)?, StirHandle::default());
        if let Some(stir) = &stir {
            stir.footprint.check()?;
            let (vector, share) = match stir.pattern {
                Pattern::Drift { velocity } => (velocity, 0.0),
                Pattern::Outward { speed } | Pattern::Swirl { speed } => (Vec2::splat(speed), 0.0),
                Pattern::Towards { target, share } => (target, share),
            };
            each_within("current", vector.into(), limits::SPEED)?;
            let sound =
                stir.bounds.is_sound() && stir.order.1 == rank && (0.0..=1.0).contains(&share);
            require(sound, "an impossible current")?;
        }
        self.set(&mut handle, stir, |_, _| {});
        Ok(handle)
    }

    pub fn is_empty(&self) -> bool {
        self.grid.is_empty()
    }

    pub fn fields(&self) -> &[StirQuads] {
        &self.fields
    }

    /// The stirs that move the pools of `body` within `area`.
    pub fn stirs_in(&self, area: Area, body: PoolId) -> Stirs {
        let mut stirs = Stirs { found: [Default::default(); _], count: 0, is_whole: true };
        self.grid.query(area, |_, index| {
            let stir = &self.stirs[index].0;
            if stir.body == body {
                stirs.found[stirs.count] = (stir.order, index);
                stirs.found[..=stirs.count].sort_unstable_by(|a, b| b.cmp(a));
                stirs.is_whole &= stirs.count < MOST_AT_A_POINT;
                stirs.count = MOST_AT_A_POINT.min(stirs.count + 1);
            }
        });
        stirs
    }

    /// The velocity at `point`, which is in the world, in a pool of `body` that has this `flow`.
    #[inline]
    pub fn velocity(&self, point: Xy, body: PoolId, flow: Xy) -> Xy {
        if self.is_empty() { flow } else { self.stirred(point, body, flow) }
    }

    fn stirred(&self, point: Xy, body: PoolId, flow: Xy) -> Xy {
        // Far from the centre, bounds are rounded by up to a sixteenth of a px.
        let spot = Origin::default().cover(Rect::around(point, Xy::both(0.125)));
        self.stirs_in(spot, body).fields().fold(flow, |velocity, field| {
            StirField::read(&self.fields[field as usize], 0).apply(point, velocity)
        })
    }
}

/// The stirs in an area, up to [`MOST_AT_A_POINT`].
pub(crate) struct Stirs {
    /// Each one's order and index, the last to apply first.
    found: [(Order, u32); MOST_AT_A_POINT + 1],
    count: usize,
    /// Whether none was left out.
    pub is_whole: bool,
}

impl Stirs {
    /// Their places among the [`Flow::fields`], in the order in which they apply.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = u32> {
        self.found[..self.count].iter().rev().map(|&(_, index)| index + 1)
    }
}
