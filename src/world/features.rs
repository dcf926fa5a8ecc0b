//! Adding, changing and removing sources, forces, wave makers and links.

use super::World;
use crate::error::{at_most, ensure, invalid};
use crate::hydraulics::{Feature, FeatureDef};
use crate::math::{Area, EDGE, UNITS, to_units};
use crate::terrain::Occupant;
use crate::{
    ForceDef, ForceId, Ledger, LinkDef, LinkId, Placement, PoolId, Result, SourceDef, SourceId,
    Waterfall, WaveMakerDef, WaveMakerId, limits,
};

/// The same five calls for each kind of feature.
macro_rules! feature_calls {
    ($noun:literal, $list:ident, $def:ident, $id:ident, $add:ident, $get:ident, $set:ident, $restart:ident, $remove:ident) => {
        #[doc = concat!("Adds a ", $noun, ".")]
        ///
        /// # Errors
        /// If a value is out of range, or its pool is stale or cannot be found.
        pub fn $add(&mut self, def: $def) -> Result<$id> {
            def.check()?;
            let pool = self.resolve(&def.placement)?;
            self.state.hydraulics.$list.add(def, pool)
        }

        #[doc = concat!("A ", $noun, "'s definition, with the pool that it acts on filled in.")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $get(&self, id: $id) -> Result<$def> {
            let &Feature { def, pool, .. } = self.state.hydraulics.$list.table.get(id)?;
            Ok(def.placement(def.placement.pool(pool)))
        }

        #[doc = concat!("Every ", $noun, ", in id order.")]
        pub fn $list(&self) -> impl Iterator<Item = ($id, $def)> {
            let ids = self.state.hydraulics.$list.table.iter().map(|(id, _)| id);
            ids.filter_map(|id| Some((id, self.$get(id).ok()?)))
        }

        #[doc = concat!("Changes, enables or disables a ", $noun, ". The time for which it has acted still counts.")]
        ///
        /// # Errors
        /// If the id is stale, or the definition would not be accepted as new.
        pub fn $set(&mut self, id: $id, def: $def) -> Result<()> {
            def.check()?;
            let pool = self.resolve(&def.placement)?;
            let feature = self.state.hydraulics.$list.rouse(id)?;
            (feature.def, feature.pool) = (def, pool);
            Ok(())
        }

        #[doc = concat!("Starts a ", $noun, "'s life again, as if it had never acted.")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $restart(&mut self, id: $id) -> Result<()> {
            let feature = self.state.hydraulics.$list.rouse(id)?;
            (feature.acted, feature.moved) = (0, 0);
            Ok(())
        }

        #[doc = concat!("Removes a ", $noun, ".")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $remove(&mut self, id: $id) -> Result<()> {
            self.with_works(|hydraulics, _, works| hydraulics.$list.remove(id, works))
        }
    };
}

impl World {
    feature_calls!(
        "source",
        sources,
        SourceDef,
        SourceId,
        add_source,
        source,
        set_source,
        restart_source,
        remove_source
    );
    feature_calls!(
        "force",
        forces,
        ForceDef,
        ForceId,
        add_force,
        force,
        set_force,
        restart_force,
        remove_force
    );
    feature_calls!(
        "wave maker",
        wave_makers,
        WaveMakerDef,
        WaveMakerId,
        add_wave_maker,
        wave_maker,
        set_wave_maker,
        restart_wave_maker,
        remove_wave_maker
    );

    /// Joins two pools.
    ///
    /// # Errors
    /// If a pool is stale, the two hold different liquids, or a value is out of range.
    pub fn add_link(&mut self, def: LinkDef) -> Result<LinkId> {
        def.check(&self.state.pools)?;
        let [from, to] = def.pools().map(|pool| self.state.pools.table[pool].settings.liquid);
        self.check_alike(from, to)?;
        at_most("links", self.state.hydraulics.links.table.len() + 1, limits::FEATURES)?;
        self.unsettle_ends(&def);
        Ok(self.state.hydraulics.links.add(def))
    }

    /// A link's definition.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn link(&self, id: LinkId) -> Result<LinkDef> {
        self.state.hydraulics.links.table.get(id).map(|link| link.def)
    }

    /// What passed through a link on the last tick, in px² a second; negative towards its `from`.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn link_rate(&self, id: LinkId) -> Result<f32> {
        self.state.hydraulics.links.table.get(id).map(|link| link.flow)
    }

    /// Every link in id order, the openings within regions included.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, LinkDef)> {
        self.state.hydraulics.links.table.iter().map(|(id, link)| (id, link.def))
    }

    /// Opens, shuts, moves or resizes a link.
    ///
    /// # Errors
    /// If the id is stale, a value is out of range, or `def` names other pools.
    pub fn set_link(&mut self, id: LinkId, def: LinkDef) -> Result<()> {
        def.check(&self.state.pools)?;
        ensure(
            self.link(id)?.pools() == def.pools(),
            "a link keeps its pools: remove it and add another",
        )?;
        self.unsettle_ends(&def);
        self.with_works(|hydraulics, _, works| {
            let link = hydraulics.links.table.get_mut(id)?;
            link.def = def;
            if def.open == 0.0 {
                link.flow = 0.0;
                works.stir(&mut link.stir, None);
            }
            Ok(())
        })
    }

    /// Removes a link.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        self.with_works(|hydraulics, _, works| hydraulics.remove_link(id, works))
    }

    /// All the liquid that has entered and left the world.
    pub fn ledger(&self) -> Ledger {
        self.state.hydraulics.ledger
    }

    /// The liquid that fell from rims, links and spouts on the last tick.
    pub fn waterfalls(&self) -> &[Waterfall] {
        &self.buffers.changes.waterfalls
    }

    fn unsettle_ends(&mut self, def: &LinkDef) {
        if def.open > 0.0 {
            def.pools().into_iter().for_each(|pool| self.state.hydraulics.unsettle(pool));
        }
    }

    /// The named pool; else one whose room holds the footprint's centre, or is the first below it.
    fn resolve(&self, placement: &Placement) -> Result<PoolId> {
        let pools = &self.state.pools;
        if let Some(pool) = placement.pool {
            return pools.table.get(pool).map(|_| pool);
        }
        let ([x, y], mut best) = (placement.footprint.center.map(to_units), None);
        self.state.terrain.query(
            Area { left: x, top: y, right: x + 1, bottom: EDGE + 1 },
            |area, occupant| {
                // How much of a pool's headroom the grid holds is a cache, so go by floors alone.
                if let Occupant::Pool(pool) = occupant {
                    let key =
                        (area.bottom, (pools.fill(pool).level * f64::from(UNITS)) as i32, pool);
                    best = Some(best.map_or(key, |best| key.min(best)));
                }
            },
        );
        let [x, y] = placement.footprint.center;
        let missing = || {
            invalid(format!(
                "there is no pool at or below ({x}, {y}): move the footprint, or name a pool"
            ))
        };
        best.map(|(_, _, pool)| pools.table.id_at(pool)).ok_or_else(missing)
    }
}
