//! Adding, reshaping and removing pools, with the ledger and all that acts on them.

use super::editor::FluidEditor;
use super::feature::Features;
use super::link::LinkDef;
use super::{DRY, FULL, Hydraulics};
use crate::base::error::check_count;
use crate::base::{PoolId, Result, limits};
use crate::fluid::pool::{Opening, Pool, Pools, Region, RegionPlan};
use crate::fluid::swell::Clock;
use crate::terrain::SolidPlan;

impl Hydraulics {
    pub fn add_region(
        &mut self,
        plan: RegionPlan,
        clock: Clock,
        editor: &mut FluidEditor,
    ) -> Result<Region> {
        plan.check_fits(editor.pools, editor.terrain)?;
        check_count("links", self.links.table.len() + plan.openings.len(), limits::FEATURES)?;
        let fingerprint = Some(plan.fingerprint());
        let (bodies, mut pools) = (plan.bodies(), Vec::with_capacity(plan.drafts.len()));
        let solids = plan.blocks.into_iter().map(SolidPlan::plain).chain(plan.solids);
        let solids = solids.map(|solid| editor.add_solid(solid)).collect();
        for (draft, body) in plan.drafts.into_iter().zip(bodies) {
            let body = pools.get(body as usize).copied().unwrap_or(editor.pools.table.next_id());
            let (volume, unsettled) = (draft.volume, draft.unsettled);
            let id = editor.pools.insert(draft, body, clock, editor.terrain, editor.ripples);
            self.register(id.index(), volume, editor.pools);
            if unsettled {
                self.unsettle(id.index());
            }
            editor.note_pool(id.index());
            pools.push(id);
        }
        for Opening { pools: ends, gap } in plan.openings {
            self.links.add(LinkDef::across(ends.map(|end| pools[end as usize]), gap));
        }
        Ok(Region { pools, solids, fingerprint })
    }

    /// Gives a pool a new shape or new columns. See [`Pools::rebuild`].
    pub fn reshape(
        &mut self,
        pool: u32,
        (volume, shift): (i64, i32),
        editor: &mut FluidEditor,
        edit: impl FnOnce(&mut Pool),
    ) {
        let (before, shape) =
            (editor.pools.fill(pool).volume, editor.pools.table[pool].shape.clone());
        editor.note_pool(pool);
        editor.pools.rebuild(pool, (volume, shift), editor.terrain, editor.ripples, edit);
        editor.note_pool(pool);
        if shape != editor.pools.table[pool].shape {
            self.register(pool, volume - before, editor.pools);
            self.unsettle(pool);
        }
        editor.compact_columns();
    }

    /// Removes those of `pools` that exist, with their links, sources, forces and wave makers.
    pub fn remove_pools(&mut self, pools: &[PoolId], editor: &mut FluidEditor) {
        for &id in pools {
            let Ok(pool) = editor.pools.table.get(id).map(|_| id.index()) else { continue };
            editor.note_pool(pool);
            self.ledger.record(-editor.pools.fill(pool).volume);
            self.unsettled.remove(pool);
            self.ramping.remove(pool);
            Features::remove_all_of(&mut self.sources, pool, editor);
            Features::remove_all_of(&mut self.forces, pool, editor);
            Features::remove_all_of(&mut self.wave_makers, pool, editor);
            self.remove_links_of(pool, |_| true, editor);
            editor.pools.remove(id, editor.terrain, editor.ripples).ok();
        }
        editor.compact_columns();
    }

    /// Removes each link of a pool whose two ends are `chosen`.
    pub fn remove_links_of(
        &mut self,
        pool: u32,
        chosen: impl Fn([&Pool; 2]) -> bool,
        editor: &mut FluidEditor,
    ) {
        let ends =
            |link: u32| self.links.table[link].def.pools().map(|end| &editor.pools.table[end]);
        for link in Vec::from_iter(self.links.of(pool).filter(|&link| chosen(ends(link)))) {
            let id = self.links.table.id_at(link);
            self.links.remove(id, editor).ok();
        }
    }

    /// Enters a pool that is new, or has a new shape, and whose volume changed by `change`.
    fn register(&mut self, pool: u32, change: i64, pools: &Pools) {
        self.ledger.record(change);
        let count = self.marks.len().max(pool as usize + 1);
        self.marks.resize(count, 0);
        let full = pools.fill(pool).volume >= pools.table[pool].shape.capacity();
        self.marks[pool as usize] = if pools.is_dry(pool) {
            DRY
        } else if full {
            FULL
        } else {
            0
        };
    }
}
