//! The liquid's velocity: each pool's own flow, changed by whatever stirs it.
//!
//! There is no velocity field to step. Hydraulics keeps one [`Stir`] here for each force, source
//! and link that is moving liquid, and readers add them up at the point that they ask about.

use glam::Vec2;

use crate::codec::{Codec, Decoder, require};
use crate::error::each_within;
use crate::footprint::Footprint;
use crate::grid::{Entries, Grid};
use crate::math::Area;
use crate::simd::Lanes;
use crate::table::Table;
use crate::{ForceId, PoolId, Result, limits};

/// Where more stirs than this overlap, those first in order are left out.
const MOST_AT_A_POINT: usize = 16;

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
    pub order: (i32, (u8, u32)),
    pub pattern: Pattern,
}
codec!(Stir { footprint, bounds, body, order, pattern });

impl Stir {
    fn apply(&self, point: [f32; 2], velocity: Vec2) -> Vec2 {
        let weight = self.footprint.weight(point);
        // Softened at the centre, where the direction flips.
        let outward = || {
            let offset = Vec2::from(point) - Vec2::from(self.footprint.center);
            let core = 0.1 * self.footprint.size[0].at_most(self.footprint.size[1]);
            offset / offset.length().at_least(core)
        };
        velocity
            + weight
                * match self.pattern {
                    Pattern::Drift { velocity } => velocity,
                    Pattern::Outward { speed } => outward() * speed,
                    Pattern::Swirl { speed } => -outward().perp() * speed,
                    Pattern::Towards { target, share } => (target - velocity) * share,
                }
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
}
reusing_clone!(Flow { stirs, grid });

impl Flow {
    /// Starts, changes or ends a stir. Calls `changed` with each area where the velocity may now
    /// differ, and whether the stir is new there.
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
            changed(old.bounds, false);
            if let Some(stir) = stir.filter(|stir| stir.bounds == old.bounds) {
                *old = stir;
                return;
            }
            self.grid.remove(entries);
            self.stirs.remove(id).ok();
        }
        handle.0 = stir.map(|stir| {
            let mut entries = Entries::default();
            self.grid.insert(stir.bounds, self.stirs.next_id().index(), &mut entries);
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

    /// Visits the bounds of the stirs that overlap `area`.
    pub fn query(&self, area: Area, mut visit: impl FnMut(Area)) {
        if !self.grid.is_empty() {
            self.grid.query(area, |bounds, _| visit(bounds));
        }
    }

    /// The velocity at `point`, which lies in the one-unit area `spot` of a pool with this `flow`.
    #[inline]
    pub fn velocity(&self, spot: Area, point: [f32; 2], body: PoolId, flow: Vec2) -> Vec2 {
        if self.grid.is_empty() { flow } else { self.stirred(spot, point, body, flow) }
    }

    fn stirred(&self, spot: Area, point: [f32; 2], body: PoolId, flow: Vec2) -> Vec2 {
        let (mut found, mut count) = ([((0, (0, 0)), 0); MOST_AT_A_POINT + 1], 0);
        self.grid.query(spot, |_, index| {
            let stir = &self.stirs[index].0;
            if stir.body == body {
                found[count] = (stir.order, index);
                found[..=count].sort_unstable_by(|a, b| b.cmp(a));
                count = MOST_AT_A_POINT.min(count + 1);
            }
        });
        let stirs = found[..count].iter().rev().map(|&(_, index)| &self.stirs[index].0);
        let velocity = stirs.fold(flow, |velocity, stir| stir.apply(point, velocity));
        velocity.map(|speed| speed.within(-limits::SPEED, limits::SPEED))
    }
}
