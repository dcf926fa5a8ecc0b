//! Building vessels, and keeping them true to their entities and their links.

use std::sync::Arc;

use crate::base::codec::{Decode, Decoder, Encoder, require};
use crate::base::error::{check_count, each_within, ensure, in_range, invalid};
use crate::base::math::{IRect, Moments, Origin, Rect, VOLUME_UNITS, Xy, convex, to_units};
use crate::base::{EntityId, LiquidId, PoolId, Result, limits};
use crate::entity::def::{CompartmentDef, EntityDef, EntityEdit};
use crate::entity::state::HullShape;
use crate::fluid::pool::{PoolPlan, PoolSettings, RegionPlan, Shape, Site};
use crate::fluid::vessel::{Build, Doorway, Hollow, Plating, Stance, Vessel};
use crate::hydraulics::LinkDef;
use crate::world::{State, World, environment};

/// A link that is at least this far open lets bodies through.
const AJAR: f32 = 0.5;
/// This share of a compartment may lie outside its hull, since a disc is met as a polygon.
const OVERHANG: f32 = 1e-3;

impl World {
    pub(super) fn spawn_vessel(
        &mut self,
        mut def: EntityDef,
        shape: Arc<HullShape>,
    ) -> Result<EntityId> {
        let (index, compartments) =
            (self.state.entities.next_index(), std::mem::take(&mut def.compartments));
        check_count("compartments in a hull", compartments.len(), limits::COMPARTMENTS)?;
        let drafts = compartments.iter().enumerate().map(|(place, compartment)| {
            self.plan_compartment(compartment, index)
                .map_err(|cause| invalid(format!("{}: {cause}", title(&compartments, place))))
        });
        let drafts = drafts.collect::<Result<Vec<_>>>()?;
        let rooms = Vec::from_iter(drafts.iter().map(|draft| draft.shape.bounds));
        check_fit(&rooms, &shape, |place| title(&compartments, place))?;
        let pools = self.build(RegionPlan::of_pools(drafts))?.pools;
        let is_platform = def.platform;
        let id = self.state.entities.spawn(def.platform(true), Some(shape), &environment!(self));
        self.build_vessel(index, is_platform, pools.into_iter().map(PoolId::index));
        self.move_vessel(index, true);
        Ok(id)
    }

    fn plan_compartment(&self, def: &CompartmentDef, hull: u32) -> Result<PoolPlan> {
        self.liquid(def.liquid)?;
        each_within("its offset", def.offset, limits::ENTITY_SIZE)?;
        in_range("its width", def.size[0], 1.0, limits::ENTITY_SIZE)?;
        in_range("its height", def.size[1], 1.0, limits::ENTITY_SIZE)?;
        in_range("its volume", def.volume as f32, 0.0, def.size[0] * def.size[1])?;
        let Rect { left, top, right, bottom } = Rect::around(def.offset, Xy::from(def.size) * 0.5);
        let [left, top, right, bottom] = [left, top, right, bottom].map(to_units);
        let shape = Shape::new(vec![IRect { left, top, right, bottom }], Vec::new(), bottom - 1);
        let volume = ((def.volume * VOLUME_UNITS).round() as i64).min(shape.capacity());
        let rest = (shape.surface_of(volume).1 as i32).min(bottom - 1);
        let (settings, site) = (
            PoolSettings::default().liquid(def.liquid),
            Site { hull: Some(hull), ..Site::default() },
        );
        Ok(PoolPlan {
            name: def.name.clone(),
            settings,
            shape: Shape { rest, ..shape },
            volume,
            unsettled: false,
            site,
        })
    }

    /// Makes or remakes the vessel of an entity whose compartments are `pools`.
    fn build_vessel(&mut self, index: u32, is_platform: bool, pools: impl Iterator<Item = u32>) {
        let State { entities, vessels, pools: all, hydraulics, .. } = &mut self.state;
        let (entity, Some(shape)) = (entities.entity(index), entities.shapes.get(index)) else {
            return;
        };
        let datum = shape.centre.scaled(-1.0);
        let room = |pool: u32| Origin::default().rect(all.table[pool].shape.bounds).shifted(datum);
        let hollows = Vec::from_iter(pools.map(|pool| Hollow {
            pool,
            rect: room(pool),
            capacity: all.table[pool].shape.capacity(),
        }));
        let parts = Vec::from_iter(shape.geometry.iter().map(|part| part.polygon()));

        let links = hydraulics.links.of_hull(index).map(|link| &hydraulics.links.table[link].def);
        let doorways = links.filter(|def| def.open >= AJAR).filter_map(|def| {
            let ends = def.pools().map(|pool| all.fill(pool).hull.map(|_| room(pool)));
            Doorway {
                centre: datum + def.centre_aboard(all),
                size: def.size,
                is_hatch: def.hatch,
                ends,
            }
            .hole(&parts)
        });
        let (plating, is_unyielding) = (
            Plating::new(&parts, &hollows, doorways),
            entity.hosting.is_some() || entity.tags.is_fixed(),
        );
        vessels.set(index, Build { is_platform, is_unyielding, datum, parts, hollows, plating });
    }

    /// After a change to the links or the weight of a vessel, if it is still there.
    pub(super) fn replate(&mut self, index: u32) {
        let Some(Vessel { build, reach, .. }) = self.state.vessels.all.get(index).cloned() else {
            return;
        };
        self.build_vessel(index, build.is_platform, build.hollows.iter().map(|hollow| hollow.pool));

        self.state.entities.wake_in(reach, &mut self.buffers.sleepers);
    }

    pub(super) fn follow_edit(&mut self, index: u32, edit: EntityEdit) {
        if let EntityEdit::Density(_) = edit {
            self.replate(index);
        }
        self.move_vessel(index, matches!(edit, EntityEdit::Teleport(_) | EntityEdit::Turn { .. }));
    }

    /// See `Entities::follow_edit`.
    pub(in crate::world) fn move_vessel(&mut self, index: u32, jumps: bool) {
        let (dt, State { entities, vessels, .. }) = (self.environment().step.dt, &mut self.state);
        entities.follow_edit(index, jumps, (vessels, dt), &mut self.buffers.sleepers);
    }

    /// That of an entity which has gone, if it had one.
    pub(super) fn remove_vessel(&mut self, index: u32) {
        if self.state.vessels.all.get(index).is_some()
            && let Some(Vessel { build, reach, .. }) = self.state.vessels.remove(index)
        {
            let pools = Vec::from_iter(
                build.hollows.iter().map(|hollow| self.state.pools.table.id_at(hollow.pool)),
            );
            self.edit_fluid(|hydraulics, editor| hydraulics.remove_pools(&pools, editor));
            self.state.entities.wake_in(reach, &mut self.buffers.sleepers);
        }
    }

    /// Refuses a call that is only for a pool with one level and one place.
    pub(super) fn check_plain(&self, id: PoolId) -> Result<()> {
        self.check_ashore(id)?;
        ensure(
            !self.state.pools.fill(id.index()).is_channel,
            "that is a channel, which has no one level: see `set_channel`",
        )
    }

    /// Refuses a call that makes no sense for a compartment.
    pub(super) fn check_ashore(&self, id: PoolId) -> Result<()> {
        ensure(
            self.state.pools.table.get(id)?.site.hull.is_none(),
            "that is a compartment, which moves and goes with its entity: fill it with a link, a source or `pour`",
        )
    }

    /// Gives `liquid` to a compartment and all that are linked to it, if they are dry and joined to no pool outside.
    pub(super) fn rinse(&mut self, pool: u32, liquid: LiquidId) -> bool {
        let (State { pools, hydraulics, .. }, mut found, mut searched) =
            (&self.state, vec![pool], 0);
        while let Some(&pool) = found.get(searched) {
            if pools.fill(pool).hull.is_none() || pools.fill(pool).volume > 0 {
                return false;
            }
            for other in hydraulics
                .links
                .all_of(pool)
                .map(|link| hydraulics.links.table[link].def.other_end(pool))
            {
                found.extend((!found.contains(&other)).then_some(other));
            }
            searched += 1;
        }
        self.edit_fluid(|_, editor| {
            for pool in found {
                editor.pools.retune(pool, editor.terrain, editor.ripples, |pool| {
                    pool.settings.liquid = liquid
                });
                editor.note_pool(pool);
            }
        });
        true
    }

    /// The same for whichever end of a link can take the liquid of the other.
    pub(super) fn rinse_either(&mut self, def: &LinkDef) -> bool {
        let [from, to] = def.pools().map(|pool| self.state.pools.table[pool].settings.liquid);
        self.rinse(def.to.index(), from) || self.rinse(def.from.index(), to)
    }

    pub(in crate::world) fn encode_vessels(&self, out: &mut impl Encoder) {
        for (index, Vessel { build, before, liquid, .. }) in self.state.vessels.all.iter() {
            out.thing::<EntityId>(index, |out| {
                out.field("is_platform", &build.is_platform);
                out.field("last_stance", before);
                out.field("liquid_aboard", liquid);
                out.list("compartments", build.hollows.iter().map(|hollow| hollow.pool));
            });
        }
    }

    /// There is one for each entity that has a load.
    pub(in crate::world) fn decode_vessels(&mut self, input: &mut Decoder) -> Result<()> {
        let (entities, mut compartments) = (&self.state.entities, 0);
        for index in Vec::from_iter(
            entities
                .ids()
                .map(EntityId::index)
                .filter(|&index| entities.entity(index).load.is_some()),
        ) {
            let (((is_platform, (before, liquid)), pools), all) = (
                <((bool, (Stance, Option<Moments>)), Vec<u32>)>::decode(input)?,
                &self.state.pools,
            );
            check_count("compartments in a hull", pools.len(), limits::COMPARTMENTS)?;
            let is_own = |&pool: &u32| all.table.has(pool) && all.fill(pool).hull == Some(index);
            let Moments { area, first, polar } = liquid.unwrap_or_default();
            let is_mass = [area, first.x.abs(), first.y.abs(), polar]
                .iter()
                .all(|value| (0.0..1e30).contains(value));
            require(
                is_mass && before.is_sound() && pools.iter().all(is_own),
                "an impossible vessel",
            )?;
            let rooms = Vec::from_iter(pools.iter().map(|&pool| all.table[pool].shape.bounds));
            let fits = self
                .state
                .entities
                .shapes
                .get(index)
                .is_some_and(|shape| check_fit(&rooms, shape, |_| String::new()).is_ok());
            require(fits, "a compartment outside its hull")?;
            compartments += pools.len();
            self.build_vessel(index, is_platform, pools.into_iter());
            self.state
                .vessels
                .all
                .get_mut(index)
                .into_iter()
                .for_each(|vessel| (vessel.before, vessel.liquid) = (before, liquid));
            self.move_vessel(index, false);
        }
        require(compartments == self.compartments().count(), "a compartment of no hull")
    }
}

/// What to call a compartment in an error.
fn title(compartments: &[CompartmentDef], place: usize) -> String {
    compartments[place]
        .name
        .as_ref()
        .map_or(format!("compartment {}", place + 1), |name| format!("compartment {name:?}"))
}

/// Refuses `rooms` that overlap, or lie outside a hull.
fn check_fit(rooms: &[IRect], shape: &HullShape, title: impl Fn(usize) -> String) -> Result<()> {
    for (place, room) in rooms.iter().enumerate() {
        if let Some(other) = rooms[..place].iter().position(|other| other.grown(-1).overlaps(*room))
        {
            return Err(invalid(format!(
                "{} overlaps {}: compartments may only touch",
                title(place),
                title(other)
            )));
        }
        let corners = Origin::default().rect(*room).shifted(shape.centre.scaled(-1.0)).corners();
        let outside = shape
            .geometry
            .iter()
            .fold(vec![corners.to_vec()], |left, part| convex::subtract(left, &part.polygon()));
        if outside.iter().map(|piece| convex::area(piece)).sum::<f32>()
            > OVERHANG * convex::area(&corners)
        {
            let fix = "its x and y are those of its centre, from the entity's position";
            return Err(invalid(format!("{} reaches outside its hull: {fix}", title(place))));
        }
    }
    Ok(())
}
