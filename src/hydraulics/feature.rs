//! What sources, forces and wave makers share: a place, an order and a lifetime.

use super::Works;
use crate::codec::{Codec, Decoder, require};
use crate::error::{at_most, in_range};
use crate::flow::{Flow, Pattern, Stir, StirHandle};
use crate::id::Id;
use crate::pool::Pools;
use crate::table::Table;
use crate::tracked::Tracked;
use crate::{Footprint, PoolId, Result, limits};

/// Where, when and in which order a source, force or wave maker acts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Its pool. If `None`, the pool at the footprint's centre, or else the first below that.
    pub pool: Option<PoolId>,
    /// The part of the pool that it acts on.
    pub footprint: Footprint,
    /// Of two that compete, the higher has its way. Ties go by id.
    pub priority: i32,
    /// It ends after acting for this many simulated seconds. Time when it cannot act is not counted.
    /// One that has ended stays in the world, until it is restarted or removed.
    pub duration: Option<f32>,
    /// While this is off it waits, and costs nothing.
    pub enabled: bool,
}
codec!(Placement { pool, footprint, priority, duration, enabled });

impl Default for Placement {
    fn default() -> Self {
        Self {
            pool: None,
            footprint: Footprint::whole_pool(),
            priority: 0,
            duration: None,
            enabled: true,
        }
    }
}

impl Placement {
    /// All of this pool.
    pub fn in_pool(pool: PoolId) -> Self {
        Self { pool: Some(pool), ..Self::default() }
    }

    /// This footprint, in whichever pool is there.
    pub fn at(footprint: Footprint) -> Self {
        Self { footprint, ..Self::default() }
    }

    setters!(pool: impl Into<Option<PoolId>>, footprint: Footprint, priority: i32, duration: impl Into<Option<f32>>, enabled: bool);

    fn check(&self) -> Result<()> {
        self.footprint.check()?;
        self.duration.map_or(Ok(()), |seconds| in_range("duration", seconds, 0.0, 1e9))
    }
}

pub(crate) trait FeatureDef: Copy + Codec {
    type Id: Id;
    /// Orders stirs of equal priority.
    const RANK: u8;
    fn placement(&self) -> &Placement;
    fn check_own(&self) -> Result<()>;

    fn check(&self) -> Result<()> {
        self.placement().check().and_then(|()| self.check_own())
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Feature<D> {
    pub def: D,
    pub pool: PoolId,
    /// The index of the pool whose volume a source changes on this tick. Not state.
    pub tap: u32,
    /// Since it was started: in ticks, or for a wave maker in ripple substeps.
    pub acted: u64,
    /// The ledger units that a source has moved.
    pub moved: i64,
    /// How far a force has got the liquid up to speed, from 0 to 1.
    pub gain: f32,
    /// Whether a source gives way on this tick to another that holds its pool's level.
    pub overruled: bool,
    pub stir: StirHandle,
}

impl<D: FeatureDef> Feature<D> {
    /// `rate` is how many times a second it counts `acted`.
    pub fn has_time_left(&self, rate: u32) -> bool {
        let limit = |seconds: f32| (f64::from(seconds) * f64::from(rate)).round() as u64;
        self.def.placement().duration.is_none_or(|seconds| self.acted < limit(seconds))
    }

    pub fn stir(&self, index: u32, pools: &Pools, pattern: Pattern) -> Option<Stir> {
        let (Placement { footprint, priority, .. }, pool) =
            (*self.def.placement(), &pools.table[self.pool.index()]);
        let bounds = if footprint.is_whole_pool() { pool.shape.bounds } else { footprint.bounds() };
        bounds.is_sound().then_some(Stir {
            footprint,
            bounds,
            body: pool.body,
            order: (priority, (D::RANK, index)),
            pattern,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Features<D: FeatureDef> {
    pub table: Table<D::Id, Feature<D>>,
    /// The indices of all that may have work to do. Listing an idle one changes nothing.
    pub busy: Vec<u32>,
}

impl<D: FeatureDef> Default for Features<D> {
    fn default() -> Self {
        Self { table: Table::default(), busy: Vec::new() }
    }
}

impl<D: FeatureDef> Clone for Features<D> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), busy: self.busy.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.table.clone_from(&source.table);
        self.busy.clone_from(&source.busy);
    }
}

impl<D: FeatureDef> Features<D> {
    pub fn add(&mut self, def: D, pool: PoolId) -> Result<D::Id> {
        at_most("of one kind of feature", self.table.len() + 1, limits::FEATURES)?;
        let id = self.table.insert(Feature {
            def,
            pool,
            tap: pool.index(),
            acted: 0,
            moved: 0,
            gain: 0.0,
            overruled: false,
            stir: StirHandle::default(),
        });
        self.busy.push(id.parts().0);
        Ok(id)
    }

    /// For a change that may give it work.
    pub fn rouse(&mut self, id: D::Id) -> Result<&mut Feature<D>> {
        let feature = self.table.get_mut(id)?;
        if !self.busy.contains(&id.parts().0) {
            self.busy.push(id.parts().0);
        }
        Ok(feature)
    }

    pub fn remove(&mut self, id: D::Id, works: &mut Works<'_>) -> Result<()> {
        works.stir(&mut self.table.remove(id)?.stir, None);
        self.busy.retain(|&index| index != id.parts().0);
        Ok(())
    }

    pub(super) fn remove_orphans(features: &mut Tracked<Self>, works: &mut Works<'_>) {
        let orphans = features
            .table
            .iter()
            .filter(|(_, feature)| works.pools.table.get(feature.pool).is_err());
        for id in orphans.map(|(id, _)| id).collect::<Vec<_>>() {
            features.remove(id, works).ok();
        }
    }

    pub fn encode(&self, flow: &Flow, out: &mut Vec<u8>) {
        self.table.encode_with(out, |_, feature, out| {
            ((feature.def, feature.pool), (feature.acted, (feature.moved, feature.gain)))
                .encode(out);
            flow.encode(feature.stir, out);
        });
    }

    pub fn decode(input: &mut Decoder<'_>, pools: &Pools, flow: &mut Flow) -> Result<Self> {
        let table = Table::decode_with(input, |id: D::Id, input| {
            let ((def, pool), (acted, (moved, gain))) =
                <((D, PoolId), (u64, (i64, f32)))>::decode(input)?;
            def.check()?;
            pools.table.get(pool)?;
            require(
                acted < 1 << 60 && moved >= 0 && (0.0..=1.0).contains(&gain),
                "a feature in an impossible state",
            )?;
            Ok(Feature {
                def,
                pool,
                tap: pool.index(),
                acted,
                moved,
                gain,
                overruled: false,
                stir: flow.decode((D::RANK, id.parts().0), input)?,
            })
        })?;
        Ok(Self { busy: table.iter().map(|(id, _)| id.parts().0).collect(), table })
    }
}
