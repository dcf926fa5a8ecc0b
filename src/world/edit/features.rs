//! Adding, changing and removing sources, forces, wave makers and links.

use crate::base::PoolId;
use crate::base::error::{check_count, ensure};
use crate::base::{ForceId, LinkId, Result, SourceId, WaveMakerId, limits};
use crate::hydraulics::{Feature, FeatureDef, ForceDef, LinkDef, SourceDef, WaveMakerDef};
use crate::world::World;
use crate::world::record::recorded;

/// The same five calls for each kind of feature.
macro_rules! feature_calls {
    ($noun:literal, $list:ident, $def:ident, $id:ident, $add:ident, $get:ident, $set:ident, $restart:ident, $remove:ident) => {
        #[doc = concat!("Adds a ", $noun, ".")]
        ///
        /// # Errors
        /// If a value is out of range, or its pool is stale or cannot be found.
        pub fn $add(&mut self, def: $def) -> Result<$id> {
            recorded!(self.$add(def));
            let (def, pool) = self.situate(def)?;
            self.state.hydraulics.$list.add(def, pool)
        }

        #[doc = concat!("A ", $noun, "'s definition, with the pool that it acts on filled in.")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $get(&self, id: $id) -> Result<$def> {
            let &Feature { def, pool, .. } = self.state.hydraulics.$list.table.get(id)?;
            Ok(def.placement(def.placement.pool((pool != PoolId::NONE).then_some(pool))))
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
            recorded!(self.$set(id, def));
            let (def, pool) = self.situate(def)?;
            self.state.hydraulics.$list.set(id, def, pool)
        }

        #[doc = concat!("Starts a ", $noun, "'s life again, as if it had never acted.")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $restart(&mut self, id: $id) -> Result<()> {
            recorded!(self.$restart(id));
            let feature = self.state.hydraulics.$list.rouse(id)?;
            (feature.acted, feature.moved) = (0, 0);
            Ok(())
        }

        #[doc = concat!("Removes a ", $noun, ".")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $remove(&mut self, id: $id) -> Result<()> {
            recorded!(self.$remove(id));
            self.edit_fluid(|hydraulics, editor| hydraulics.$list.remove(id, editor))
        }
    };
}

/// The same three calls for their names, and for those of links.
macro_rules! name_calls {
    ($noun:literal, $list:ident, $id:ident, $set:ident, $get:ident, $find:ident) => {
        #[doc = concat!("Names a ", $noun, ", in place of any name that it had.")]
        ///
        /// # Errors
        /// If the id is stale, or another of its kind has the name.
        pub fn $set(&mut self, id: $id, name: impl Into<String>) -> Result<()> {
            let name: String = name.into();
            recorded!(self.$set(id, name));
            self.state.hydraulics.$list.table.get(id)?;
            self.state.hydraulics.$list.names.rename($noun, id.index(), name)
        }

        #[doc = concat!("A ", $noun, "'s name, if it has one.")]
        ///
        /// # Errors
        /// If the id is stale.
        pub fn $get(&self, id: $id) -> Result<Option<&str>> {
            let list = &self.state.hydraulics.$list;
            list.table.get(id).map(|_| list.names.name(id.index()))
        }

        #[doc = concat!("The ", $noun, " with this name.")]
        pub fn $find(&self, name: &str) -> Option<$id> {
            let list = &self.state.hydraulics.$list;
            list.names.find(name).map(|index| list.table.id_at(index))
        }
    };
}

impl World {
    name_calls!("source", sources, SourceId, set_source_name, source_name, find_source);
    name_calls!("force", forces, ForceId, set_force_name, force_name, find_force);
    name_calls! {
        "wave maker", wave_makers, WaveMakerId, set_wave_maker_name, wave_maker_name, find_wave_maker
    }
    name_calls!("link", links, LinkId, set_link_name, link_name, find_link);
    feature_calls! {
        "source", sources, SourceDef, SourceId,
        add_source, source, set_source, restart_source, remove_source
    }
    feature_calls! {
        "force", forces, ForceDef, ForceId,
        add_force, force, set_force, restart_force, remove_force
    }
    feature_calls! {
        "wave maker", wave_makers, WaveMakerDef, WaveMakerId,
        add_wave_maker, wave_maker, set_wave_maker, restart_wave_maker, remove_wave_maker
    }

    /// Joins two pools or compartments.
    ///
    /// # Errors
    /// If a pool is stale, the two hold different liquids or are in different hulls, or a value is out of range.
    pub fn add_link(&mut self, def: LinkDef) -> Result<LinkId> {
        recorded!(self.add_link(def));
        def.check(&self.state.pools)?;
        let [from, to] = def.pools().map(|pool| self.state.pools.table[pool].settings.liquid);
        check_count("links", self.state.hydraulics.links.table.len() + 1, limits::FEATURES)?;
        if from != to && !self.rinse_either(&def) {
            self.check_alike(from, to)?;
        }
        self.unsettle_ends(&def);
        let hull = def.hull(&self.state.pools);
        let id = self.state.hydraulics.links.add_aboard(def, None, hull);
        hull.into_iter().for_each(|hull| self.replate(hull));
        Ok(id)
    }

    /// Opens, shuts, moves or resizes a link.
    ///
    /// # Errors
    /// If the id is stale, a value is out of range, or `def` names other pools.
    pub fn set_link(&mut self, id: LinkId, def: LinkDef) -> Result<()> {
        recorded!(self.set_link(id, def));
        def.check(&self.state.pools)?;
        ensure(
            self.link(id)?.pools() == def.pools(),
            "a link keeps its pools: remove it and add another",
        )?;
        self.unsettle_ends(&def);
        self.edit_fluid(|hydraulics, editor| {
            let link = hydraulics.links.table.get_mut(id)?;
            editor.changes.new_doorways.extend(link.hull.filter(|_| link.def != def));
            link.def = def;
            if def.open == 0.0 {
                link.flow = 0.0;
                link.set_currents([None; 2], editor);
            }
            Ok(())
        })
    }

    /// Removes a link.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        recorded!(self.remove_link(id));
        self.edit_fluid(|hydraulics, editor| {
            let link = *hydraulics.links.table.get(id)?;
            // Or the next survey would find the opening again.
            link.opening
                .iter()
                .flat_map(|_| link.def.pools())
                .for_each(|pool| hydraulics.declare(pool, editor));
            hydraulics.links.remove(id, editor)
        })
    }

    fn situate<D: FeatureDef>(&self, def: D) -> Result<(D, PoolId)> {
        def.check()?;
        def.liquid_of_its_own().map_or(Ok(()), |liquid| self.liquid(liquid).map(drop))?;
        let is_aboard = def.placement().pool.is_some_and(|pool| {
            self.state.pools.table.get(pool).is_ok_and(|pool| pool.site.hull.is_some())
        });
        ensure(D::ACTS_ABOARD || !is_aboard, "only a source can act in a compartment")?;
        def.situate(&self.state.pools, &self.state.terrain, self.state.def.free_liquid)
    }

    fn unsettle_ends(&mut self, def: &LinkDef) {
        if def.open > 0.0 {
            def.pools().into_iter().for_each(|pool| self.state.hydraulics.unsettle(pool));
        }
    }
}
