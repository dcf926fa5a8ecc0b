//! Adding, reshaping and removing pools, with the ledger and all that acts on them.

use super::editor::FluidEditor;
use super::feature::Features;
use super::link::{Link, LinkDef};
use super::{DRY, FULL, Hydraulics};
use crate::base::error::check_count;
use crate::base::{PoolId, Result, limits};
use crate::fluid::pool::{Hold, Opening, Pool, Pools, Region, RegionPlan, Shape, bodies};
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
        let (fingerprint, is_free) = (Some(plan.fingerprint()), editor.is_free);
        let (bodies, mut pools) =
            (bodies(plan.drafts.len(), &plan.openings), Vec::with_capacity(plan.drafts.len()));
        let first_solid = plan.blocks.len();
        let solids = plan.blocks.into_iter().map(SolidPlan::plain).chain(plan.solids);
        let mut solids = Vec::from_iter(solids.map(|solid| editor.add_solid(solid)));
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
            self.links.add(LinkDef::across(ends.map(|end| pools[end as usize]), gap), Some(gap));
        }
        for &pool in pools.iter().filter(|_| is_free) {
            if editor.pools.table.get(pool).is_ok_and(|pool| pool.site.hull.is_none()) {
                solids.extend(self.free_if_grounded(pool.index(), editor));
            }
        }
        let channels = plan.channels.into_iter().map(|channel| {
            let own = solids[first_solid..][channel.solids.clone()].to_vec();
            self.add_channel(channel, own, clock, editor)
        });
        let channels = channels.collect();
        self.relieve(editor);
        Ok(Region { pools, solids, fingerprint, channels, offset: plan.offset })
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

    /// The same for a shape that the game has chosen. Its openings close if it moves.
    pub fn set_shape(
        &mut self,
        pool: u32,
        shape: Shape,
        contents: (i64, i32),
        editor: &mut FluidEditor,
    ) {
        let old = &editor.pools.table[pool];
        let (stays, was_free) = (
            old.shape.floor().left == shape.floor().left && old.shape.rest == shape.rest,
            old.site.hold == Hold::Free,
        );
        self.remove_links_of(pool, |link| link.opening.is_some() && (was_free || !stays), editor);
        self.declare(pool, editor);
        self.reshape(pool, contents, editor, |pool| pool.shape = shape);
        if editor.is_free {
            self.free_if_grounded(pool, editor);
        }
        self.relieve(editor);
    }

    /// Removes those of `pools` that exist, with their links, sources, forces and wave makers.
    pub fn remove_pools(&mut self, pools: &[PoolId], editor: &mut FluidEditor) {
        for &id in pools {
            if editor.pools.table.get(id).is_ok() {
                editor.note_pool(id.index());
                self.ledger.record(-editor.pools.fill(id.index()).volume);
                self.remove_pool(id, editor);
            }
        }
        editor.compact_columns();
    }

    /// The same for one, whose liquid the caller sees to.
    pub(super) fn remove_pool(&mut self, id: PoolId, editor: &mut FluidEditor) {
        let pool = id.index();
        editor.note_room(pool);
        for set in [&mut self.unsettled, &mut self.ramping, &mut self.unsurveyed, &mut self.layered]
        {
            set.remove(pool);
        }
        editor.changes.impulses.retain(|impulse| impulse.pool != pool);
        editor.ripples.woken.retain(|woken| woken.owner != pool);
        Features::remove_all_of(&mut self.sources, pool, editor);
        Features::remove_all_of(&mut self.forces, pool, editor);
        Features::remove_all_of(&mut self.wave_makers, pool, editor);
        self.remove_links_of(pool, |_| true, editor);
        editor.channels.remove(pool, editor.terrain);
        editor.pools.remove(id, editor.terrain, editor.ripples).ok();
    }

    /// Removes each link of a pool that is `chosen`.
    pub fn remove_links_of(
        &mut self,
        pool: u32,
        chosen: impl Fn(&Link) -> bool,
        editor: &mut FluidEditor,
    ) {
        for link in
            Vec::from_iter(self.links.all_of(pool).filter(|&link| chosen(&self.links.table[link])))
        {
            let id = self.links.table.id_at(link);
            self.links.remove(id, editor).ok();
        }
    }

    /// Enters a pool that is new, or has a new shape, and whose volume changed by `change`.
    pub(super) fn register(&mut self, pool: u32, change: i64, pools: &Pools) {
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
