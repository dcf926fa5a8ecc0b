//! Asking a world what is in it, and about the liquid at a place.

mod entity_ref;
mod pool_ref;
mod ray;

use glam::Vec2;

pub use entity_ref::EntityRef;
pub use pool_ref::PoolRef;
pub use ray::{RayDef, RayHit, RayTarget};

use super::State;
use super::World;
use crate::base::error::{in_range, in_world};
use crate::base::math::{IRect, Origin, VOLUME_UNITS, to_units};
use crate::base::{EntityId, Error, LinkId, LiquidId, PoolId, RegionId, Result, SolidId, limits};
use crate::entity::physics::probe::share_in_liquid;
use crate::entity::physics::wet_area::UprightShape;
use crate::fluid::liquid::LiquidDef;
use crate::fluid::pool::Site;
use crate::fluid::query::{LiquidPoint, SurfacePoint, VerticalProbe};
use crate::fluid::surface::Fluid;
use crate::hydraulics::{Ledger, LinkDef, Sheet, Waterfall};
use crate::terrain::SolidDef;

/// How much there is in a world, and how much of it the last step worked on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Pools, compartments and channels.
    pub pools: usize,
    /// Solids, not counting the walls of basins.
    pub solids: usize,
    /// Ripple columns.
    pub columns: usize,
    /// Physical columns that the next substep will step.
    pub awake_columns: usize,
    /// Entities.
    pub entities: usize,
    /// Entities that the next step will move.
    pub awake_entities: usize,
    /// Entities that the last step took one at a time, for some stage or all. It serves the tool,
    /// and is not part of the API.
    #[doc(hidden)]
    pub scalar_entities: usize,
    /// Awake hulls and hosted entities with a wet part.
    pub floating_hulls: usize,
    /// The parts of all awake hulls and hosted entities.
    pub hull_parts: usize,
    /// Those of them that are wet.
    pub wet_parts: usize,
}

/// One entity's motion, for reading many at once. See [`World::entity_states_into`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EntityState {
    /// Whose it is.
    pub entity: EntityId,
    /// See [`EntityDef::user_data`](crate::EntityDef#structfield.user_data).
    pub user_data: u64,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: [f32; 2],
    /// Of its centre of mass, in px/s.
    pub velocity: [f32; 2],
    /// In radians, from -π to π.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// As the last step used it, which is a tick behind [`EntityRef::immersion`].
    pub immersion: f32,
    /// All that it has taken so far.
    pub damage: f32,
    /// Whether it is at rest and costs nothing.
    pub asleep: bool,
}

impl World {
    /// One pool, compartment or channel.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn pool(&self, id: PoolId) -> Result<PoolRef<'_>> {
        let pool = self.state.pools.table.get(id)?;
        Ok(PoolRef { world: self, id, pool, fill: self.state.pools.fill(id.index()) })
    }

    /// Every pool, in id order, but for the [`compartments`](Self::compartments) and [`channels`](Self::channels).
    pub fn pools(&self) -> impl Iterator<Item = PoolRef<'_>> {
        self.pools_where(Site::is_plain)
    }

    /// Every compartment of every hull, in id order.
    pub fn compartments(&self) -> impl Iterator<Item = PoolRef<'_>> {
        self.pools_where(|site| site.hull.is_some())
    }

    /// Every channel, in id order.
    pub fn channels(&self) -> impl Iterator<Item = PoolRef<'_>> {
        self.state
            .channels
            .pools()
            .filter_map(|pool| self.pool(self.state.pools.table.id_at(pool)).ok())
    }

    fn pools_where(&self, is_chosen: fn(&Site) -> bool) -> impl Iterator<Item = PoolRef<'_>> {
        let pools = self.state.pools.table.iter().filter(move |(_, pool)| is_chosen(&pool.site));
        pools.filter_map(|(id, _)| self.pool(id).ok())
    }

    /// The pool, compartment or channel with this name.
    pub fn find_pool(&self, name: &str) -> Option<PoolId> {
        self.state.pools.names.find(name).map(|index| self.state.pools.table.id_at(index))
    }

    /// Every solid, in id order. The [`walls`](PoolRef::walls) of a basin belong to its pool, and
    /// are not among them.
    pub fn solids(&self) -> impl Iterator<Item = (SolidId, SolidDef)> {
        self.state.terrain.solid_ids().filter_map(|id| Some((id, self.solid(id).ok()?)))
    }

    /// One solid, where it is now.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn solid(&self, id: SolidId) -> Result<SolidDef> {
        self.state.terrain.solid(id)
    }

    /// The other pieces that [`dig`](Self::dig) has left of a solid, in id order, even if that is itself gone.
    pub fn offcuts(&self, id: SolidId) -> impl Iterator<Item = SolidId> {
        self.state.terrain.offcuts.of(id)
    }

    /// A solid's name, if it has one.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn solid_name(&self, id: SolidId) -> Result<Option<&str>> {
        self.solid(id).map(|_| self.state.terrain.names.name(id.index()))
    }

    /// The solid with this name.
    pub fn find_solid(&self, name: &str) -> Option<SolidId> {
        self.state.terrain.solid_id(self.state.terrain.names.find(name)?)
    }

    /// Whether `point` is in a solid or a basin's wall. One-way solids do not count.
    pub fn is_solid_at(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = point.into();
        in_world("point", point).is_ok() && {
            let [left, top] = point.map(to_units);
            let spot = IRect { left, top, right: left + 1, bottom: top + 1 };
            self.state.terrain.is_solid_in(spot, |slice| !slice.one_way)
        }
    }

    /// One entity.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn entity(&self, id: EntityId) -> Result<EntityRef<'_>> {
        self.state.entities.index(id).map(|index| self.entity_at(index))
    }

    pub(crate) fn entity_at(&self, index: u32) -> EntityRef<'_> {
        let entities = &self.state.entities;
        EntityRef { world: self, entity: entities.entity(index), shape: entities.shapes.get(index) }
    }

    /// Every entity, in id order.
    pub fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.state.entities.ids().map(|id| self.entity_at(id.index()))
    }

    /// The entity with this name.
    pub fn find_entity(&self, name: &str) -> Option<EntityId> {
        self.state.entities.names.find(name).map(|index| self.state.entities.id_at(index))
    }

    /// Replaces the contents of `out` with the state of every entity, in id order.
    pub fn entity_states_into(&self, out: &mut Vec<EntityState>) {
        out.clear();
        out.extend(self.entities().map(|entity| EntityState {
            entity: entity.id(),
            user_data: entity.user_data(),
            position: entity.position(),
            velocity: entity.velocity(),
            angle: entity.angle(),
            spin: entity.spin(),
            immersion: entity.entity.body.motion.wet,
            damage: entity.damage(),
            asleep: entity.is_asleep(),
        }));
    }

    /// How much there is, and how much is awake.
    pub fn counts(&self) -> Counts {
        let (state, tally) = (&self.state, self.buffers.entities.tally);
        Counts {
            pools: state.pools.table.len(),
            solids: state.terrain.solid_count(),
            columns: state.pools.columns,
            awake_columns: (self.ripples.awake_columns() + state.channels.awake_columns)
                .min(state.pools.columns),
            entities: state.entities.len(),
            awake_entities: state.entities.awake(),
            scalar_entities: tally.scalar_entities,
            floating_hulls: tally.floating_hulls,
            hull_parts: tally.hull_parts,
            wet_parts: tally.wet_parts,
        }
    }

    /// Every region, in id order.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> {
        self.state.regions.iter().map(|(id, _)| id)
    }

    /// The pools that a region was added with, less any that have been removed.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn region_pools(&self, id: RegionId) -> Result<impl Iterator<Item = PoolId>> {
        let pools = self.state.regions.get(id)?.pools.iter().copied();
        Ok(pools.filter(|&pool| self.state.pools.table.get(pool).is_ok()))
    }

    /// A liquid's definition.
    ///
    /// # Errors
    /// If the id is from another world.
    pub fn liquid(&self, id: LiquidId) -> Result<&LiquidDef> {
        self.state
            .liquids
            .get(usize::from(id.index))
            .ok_or(Error::Stale { kind: "liquid", index: id.index() })
    }

    /// Every liquid, the built-in ones first.
    pub fn liquids(&self) -> impl Iterator<Item = (LiquidId, &LiquidDef)> {
        self.state.liquids.iter().zip(0..).map(|(def, index)| (LiquidId { index }, def))
    }

    /// The liquid with this name, in any letter case.
    pub fn find_liquid(&self, name: &str) -> Option<LiquidId> {
        self.liquids().find(|(_, def)| def.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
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

    /// All the liquid that has entered and left the world.
    pub fn ledger(&self) -> Ledger {
        self.state.hydraulics.ledger
    }

    /// The liquid that fell on the last tick: from rims, links and spouts, as painted falls, and as free liquid.
    pub fn waterfalls(&self) -> &[Waterfall] {
        &self.buffers.changes.waterfalls
    }

    /// The free liquid that ran along the ground on the last tick.
    pub fn sheets(&self) -> &[Sheet] {
        &self.buffers.changes.sheets
    }

    /// The px² of free liquid that is on its way between pools.
    pub fn falling_volume(&self) -> f64 {
        self.state.flow.streams.volume() as f64 / VOLUME_UNITS
    }

    /// A pool, and all that are one liquid with it, in id order: those that open links with liquid on both
    /// sides join it to.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn connected_pools(&self, id: PoolId) -> Result<impl Iterator<Item = PoolId>> {
        let pools = &self.state.pools;
        let mut found = pools
            .table
            .get(id)
            .map(|_| self.state.hydraulics.links.connected(id.index(), pools, false))?;
        found.sort_unstable();
        Ok(found.into_iter().map(|pool| pools.table.id_at(pool)))
    }

    /// The top of the liquid that holds `point`, or else of the first liquid below it.
    ///
    /// ```
    /// # use millpond::*;
    /// # let mut world = World::new(WorldDef::default())?;
    /// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
    /// assert_eq!(world.surface_at([300.0, 0.0]).map(|surface| surface.y), Some(100.0));
    /// assert_eq!(world.surface_at([700.0, 0.0]), None);
    /// # Ok::<(), millpond::Error>(())
    /// ```
    pub fn surface_at(&self, point: impl Into<[f32; 2]>) -> Option<SurfacePoint> {
        self.surface_at_tick(point, self.tick())
    }

    /// The same, with the swell as it is at any tick, past or future. Levels and ripples, which
    /// depend on what happens, are as they are now.
    pub fn surface_at_tick(&self, point: impl Into<[f32; 2]>, tick: u64) -> Option<SurfacePoint> {
        VerticalProbe::new(Fluid { tick, ..self.fluid() }, point.into())?.surface()
    }

    /// The liquid at `point`, if there is any.
    pub fn liquid_at(&self, point: impl Into<[f32; 2]>) -> Option<LiquidPoint> {
        VerticalProbe::new(self.fluid(), point.into())?.liquid()
    }

    /// The share of an upright box that is in liquid, from 0 to 1, as an entity there would feel it.
    ///
    /// # Errors
    /// If the box has no size or lies outside the world.
    pub fn immersion_at(
        &self,
        center: impl Into<[f32; 2]>,
        size: impl Into<[f32; 2]>,
    ) -> Result<f32> {
        let (center, size) = (center.into(), size.into());
        in_world("center", center)?;
        size.into_iter().try_for_each(|side| in_range("size", side, 1e-3, limits::EXTENT))?;
        let ((origin, centre), half) = (Origin::split(center), Vec2::from(size) * 0.5);
        let outline = UprightShape::new(centre.into(), half.into(), false);
        Ok(share_in_liquid(
            &outline,
            origin,
            u32::MAX,
            &self.fluid().felt_in(origin, outline.rect(), |_| true),
        ))
    }

    /// Replaces the contents of `out` with the entities whose shapes overlap the rectangle that has its
    /// top left corner at `position`, in id order. It glances at every entity that is awake.
    ///
    /// # Errors
    /// If the rectangle has no size or lies outside the world.
    pub fn entities_in_rect_into(
        &self,
        position: impl Into<[f32; 2]>,
        size: impl Into<[f32; 2]>,
        out: &mut Vec<EntityId>,
    ) -> Result<()> {
        let (area, entities) =
            (IRect::checked(position.into(), size.into())?, &self.state.entities);
        out.clear();
        entities.visit_in(area, |body, tags| {
            let overlaps = entities
                .entity(tags.index)
                .overlaps(entities.shapes.get(tags.index), body.origin.rect(area));
            out.extend(overlaps.then(|| entities.id_at(tags.index)));
        });
        out.sort_unstable();
        Ok(())
    }

    /// The entities that touch a pool's liquid, in id order. It looks at every entity.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn entities_in(&self, pool: PoolId) -> Result<impl Iterator<Item = EntityId>> {
        self.state.pools.table.get(pool)?;
        let State { pools, vessels, .. } = &self.state;
        let reach = vessels
            .with_pool(pool.index(), pools)
            .map_or_else(|| pools.reach(pool.index()), |vessel| vessel.reach);
        let inside = self.entities().filter(move |entity| {
            entity.entity.body.area().overlaps(reach) && entity.touches(pool)
        });
        Ok(inside.map(|entity| entity.id()))
    }
}
