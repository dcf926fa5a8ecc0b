//! What sources, forces and wave makers share: a place, an order and a lifetime.

use std::sync::Arc;

use super::FluidEditor;
use super::by_pool::ByPool;
use crate::base::buffer::IndexSet;
use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::error::{check_count, in_range, invalid};
use crate::base::id::Id;
use crate::base::math::VOLUME_UNITS;
use crate::base::math::{EDGE, IRect, to_units};
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{LiquidId, PoolId, Result, limits};
use crate::fluid::flow::{Flow, FlowField, FlowHandle, Pattern};
use crate::fluid::footprint::Footprint;
use crate::fluid::pool::Pools;
use crate::terrain::{Occupant, Terrain};

/// Where, when and in which order a source, force or wave maker acts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Its pool. If `None`, the pool at the footprint's centre, or else the first below that. But see
    /// [`SourceDef::liquid`](super::SourceDef#structfield.liquid).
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

    /// The named pool; else one whose room holds the footprint's centre, or is the first below it.
    pub(crate) fn find_pool(&self, pools: &Pools, terrain: &Terrain) -> Result<PoolId> {
        if let Some(pool) = self.pool {
            return pools.table.get(pool).map(|_| pool);
        }
        let ([x, y], mut best) = (self.footprint.center.map(to_units), None);
        terrain.query(
            IRect { left: x, top: y, right: x + 1, bottom: EDGE + 1 },
            |area, occupant| {
                // How much of a pool's headroom the grid holds is a cache, so go by floors alone.
                if let Occupant::Pool(pool) | Occupant::Channel(pool) = occupant {
                    let key = (area.bottom, pools.fill(pool).level_units(), pool);
                    best = Some(best.map_or(key, |best| key.min(best)));
                }
            },
        );
        let [x, y] = self.footprint.center;
        let missing = || {
            invalid(format!(
                "there is no pool at or below ({x}, {y}): move the footprint, or name a pool"
            ))
        };
        best.map(|(_, _, pool)| pools.table.id_at(pool)).ok_or_else(missing)
    }
}

pub(crate) trait FeatureDef: Copy + Encode + Decode {
    type Id: Id;
    /// Orders flow fields of equal priority.
    const RANK: u8;
    /// Whether its pool may be a compartment.
    const ACTS_ABOARD: bool = false;
    fn placement(&self) -> &Placement;
    fn check_own(&self) -> Result<()>;

    /// That of a spout, which acts where it is, in no pool.
    fn liquid_of_its_own(&self) -> Option<LiquidId> {
        None
    }

    fn is_spout(&self) -> bool {
        self.liquid_of_its_own().is_some()
    }

    /// It as it is kept, with its pool. `is_free` is `WorldDef::free_liquid`.
    fn situate(self, pools: &Pools, terrain: &Terrain, _is_free: bool) -> Result<(Self, PoolId)> {
        self.placement().find_pool(pools, terrain).map(|pool| (self, pool))
    }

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
    /// Whether a source's pool is a channel. Not state.
    pub is_in_channel: bool,
    pub flow_field: FlowHandle,
}

impl<D: FeatureDef> Feature<D> {
    fn new(def: D, pool: PoolId) -> Self {
        let (tap, flow_field) = (pool.index(), FlowHandle::default());
        Self {
            def,
            pool,
            tap,
            acted: 0,
            moved: 0,
            gain: 0.0,
            overruled: false,
            is_in_channel: false,
            flow_field,
        }
    }

    /// `rate` is how many times a second it counts `acted`.
    pub fn has_time_left(&self, rate: u32) -> bool {
        let limit = |seconds: f32| (f64::from(seconds) * f64::from(rate)).round() as u64;
        self.def.placement().duration.is_none_or(|seconds| self.acted < limit(seconds))
    }

    pub fn flow_field(&self, index: u32, pools: &Pools, pattern: Pattern) -> Option<FlowField> {
        let (Placement { footprint, priority, .. }, pool) =
            (*self.def.placement(), &pools.table[self.pool.index()]);
        let bounds = if footprint.is_whole_pool() { pool.shape.bounds } else { footprint.bounds() };
        let (body, order) = (pool.body, (priority, (D::RANK, index)));
        bounds.is_sound().then_some(FlowField { footprint, bounds, body, order, pattern })
    }
}

#[derive(Debug)]
pub(crate) struct Features<D: FeatureDef> {
    pub table: Table<D::Id, Feature<D>>,
    pub names: Arc<Names>,
    by_pool: ByPool,
    /// The indices of all that may have work to do. Listing an idle one changes nothing, and one
    /// that was removed stays until [`keep_busy`](Self::keep_busy).
    pub(super) busy: Vec<u32>,
    is_busy: IndexSet,
}
reusing_clone!(Features<D: FeatureDef> { table, names, by_pool, busy, is_busy });

impl<D: FeatureDef> Default for Features<D> {
    fn default() -> Self {
        let (table, names, by_pool, busy, is_busy) = Default::default();
        Self { table, names, by_pool, busy, is_busy }
    }
}

impl<D: FeatureDef> Features<D> {
    pub fn add(&mut self, def: D, pool: PoolId) -> Result<D::Id> {
        check_count("of one kind of feature", self.table.len() + 1, limits::FEATURES)?;
        let id = self.table.insert(Feature::new(def, pool));
        self.by_pool.insert(pool.index(), id.parts().0);
        self.rouse(id).map(|_| id)
    }

    pub fn set(&mut self, id: D::Id, def: D, pool: PoolId) -> Result<()> {
        let feature = self.rouse(id)?;
        feature.def = def;
        let old = std::mem::replace(&mut feature.pool, pool);
        if old != pool {
            self.by_pool.remove(old.index(), id.parts().0);
            self.by_pool.insert(pool.index(), id.parts().0);
        }
        Ok(())
    }

    /// For a change that may give it work.
    pub fn rouse(&mut self, id: D::Id) -> Result<&mut Feature<D>> {
        let (feature, index) = (self.table.get_mut(id)?, id.parts().0);
        if !self.is_busy.contains(index) {
            self.is_busy.insert(index);
            self.busy.push(index);
        }
        Ok(feature)
    }

    /// Keeps on the busy list those that still exist, and that `has_work` picks.
    pub(super) fn keep_busy(&mut self, has_work: impl Fn(&Feature<D>) -> bool) {
        self.busy.retain(|&index| {
            let is_kept = self.table.has(index) && has_work(&self.table[index]);
            if !is_kept {
                self.is_busy.remove(index);
            }
            is_kept
        });
    }

    pub fn remove(&mut self, id: D::Id, editor: &mut FluidEditor) -> Result<()> {
        let mut feature = self.table.remove(id)?;
        editor.set_flow_field(&mut feature.flow_field, None);
        self.by_pool.remove(feature.pool.index(), id.parts().0);
        self.names.forget(id.parts().0);
        Ok(())
    }

    pub(super) fn remove_all_of(features: &mut Tracked<Self>, pool: u32, editor: &mut FluidEditor) {
        for index in Vec::from_iter(features.by_pool.of(pool)) {
            let id = features.table.id_at(index);
            features.remove(id, editor).ok();
        }
    }

    pub(super) fn has_any_in(&self, pool: u32) -> bool {
        self.by_pool.of(pool).next().is_some()
    }

    /// Moves all that are in a pool to its `heir`.
    pub(super) fn hand_over(features: &mut Tracked<Self>, pool: u32, heir: PoolId) {
        for index in Vec::from_iter(features.by_pool.of(pool)) {
            let (id, def) = (features.table.id_at(index), features.table[index].def);

            features.set(id, def, heir).ok();
        }
    }

    pub fn encode(&self, flow: &Flow, out: &mut impl Encoder) {
        self.table.encode_with(out, |_, feature, out| {
            feature.def.encode(out);
            out.field("pool", &feature.pool);
            out.field("acted", &feature.acted);
            out.scaled("moved", feature.moved, VOLUME_UNITS);
            out.field("gain", &feature.gain);
            out.field("current", &flow.get(feature.flow_field));
        });
        self.names.encode::<D::Id>(out);
    }

    pub fn decode(
        input: &mut Decoder,
        pools: &Pools,
        flow: &mut Flow,
        liquids: usize,
    ) -> Result<Self> {
        let table = Table::decode_with(input, |id: D::Id, input| {
            let ((def, pool), (acted, (moved, gain))) =
                <((D, PoolId), (u64, (i64, f32)))>::decode(input)?;
            def.check()?;
            match def.liquid_of_its_own() {
                Some(liquid) => require(
                    pool == PoolId::NONE && usize::from(liquid.index) < liquids,
                    "an impossible spout",
                )?,
                None => require(
                    pools.table.get(pool)?.site.hull.is_none() || D::ACTS_ABOARD,
                    "a force in a compartment",
                )?,
            }
            require(
                acted < 1 << 60 && moved >= 0 && (0.0..=1.0).contains(&gain),
                "a feature in an impossible state",
            )?;
            let flow_field = flow.adopt((D::RANK, id.parts().0), Decode::decode(input)?)?;
            Ok(Feature { acted, moved, gain, flow_field, ..Feature::new(def, pool) })
        })?;
        let names = input.since::<Names>(2)?.within(&table)?;
        let mut features = Self { names, ..Self::default() };
        for (id, feature) in table.iter() {
            features.by_pool.insert(feature.pool.index(), id.parts().0);
            features.is_busy.insert(id.parts().0);
            features.busy.push(id.parts().0);
        }
        Ok(Self { table, ..features })
    }
}
