//! Entities: what is in the liquid.
//!
//! An entity lives in one of three places. Awake upright ones are rows of a bucket, for the vector
//! path. Asleep they are set aside, where a grid finds them when something changes nearby. Hulls,
//! hosted entities and swimmers are actors. Ids reach all three through a table.

mod body;
mod cull;
mod def;
mod float;
mod harm;
mod hull;
mod place;
mod probe;
mod report;
mod rows;
mod save;
mod step;
mod swimmer;
mod triggers;
mod upright;

use std::sync::Arc;

pub(crate) use body::{Actor, Body};
pub use def::{EntityDef, EntityShape};
pub(crate) use def::{MOST_SPIN, check_angular_drag, check_material, check_turning};
pub(crate) use hull::Hull;
pub use hull::{Part, PartForce, PartShape};
pub use probe::PointDef;
pub(crate) use probe::{immersion, part_forces};
pub(crate) use report::{Conditions, Outcome, Scratch};
pub(crate) use step::Tasks;
pub(crate) use swimmer::Swimmer;
pub use swimmer::{SwimInput, SwimmerDef};
pub(crate) use triggers::disturbance;
pub(crate) use upright::Outline;

use crate::error::at_most;
use crate::grid::{Entries, Grid};
use crate::names::Names;
use crate::pool::Waters;
use crate::table::Table;
use crate::{EntityId, Result, limits};
use harm::Harm;
use hull::HullShape;
use place::{PackedPlace, Place};
use rows::{Bucket, Outdated};

#[derive(Debug, Default)]
pub(crate) struct Entities {
    places: Table<EntityId, PackedPlace>,
    buckets: Vec<Bucket>,
    /// For each stretch of columns, a bucket that last had room.
    open_buckets: Vec<u32>,
    sleepers: Vec<(Body, Entries)>,
    actors: Vec<Actor>,
    sleeping_actors: usize,
    /// All that sleeps, by entity index.
    resting: Grid,
    pub outdated: Outdated,
    pub names: Arc<Names>,
    pub harm: Harm,
    /// By entity index; zero past the end.
    user_data: Vec<u64>,
}
reusing_clone!(Entities {
    places,
    buckets,
    open_buckets,
    sleepers,
    actors,
    sleeping_actors,
    resting,
    outdated,
    names,
    harm,
    user_data
});

impl Entities {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn awake(&self) -> usize {
        self.len() - self.sleepers.len() - self.sleeping_actors
    }

    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&self.sleepers[..])
            + size_of_val(&self.actors[..])
            + size_of_val(&self.user_data[..]);
        let rows: usize = self.buckets.iter().map(Bucket::bytes).sum();
        self.places.bytes() + rows + lists + self.resting.bytes() + self.harm.bytes()
    }

    pub fn shrink_to_fit(&mut self) {
        self.buckets.iter_mut().for_each(Bucket::shrink_to_fit);
        self.sleepers.shrink_to_fit();
        self.actors.shrink_to_fit();
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.places.iter().map(|(id, _)| id)
    }

    pub fn id_at(&self, index: u32) -> EntityId {
        self.places.id_at(index)
    }

    /// The index of a living entity.
    pub fn index(&self, id: EntityId) -> Result<u32> {
        self.places.get(id).map(|_| id.index())
    }

    pub fn body(&self, index: u32) -> Body {
        match self.place(index) {
            Place::Row { bucket, row } => self.buckets[bucket].body(row),
            Place::Sleeper(at) => self.sleepers[at].0,
            Place::Actor(at) => self.actors[at].body,
        }
    }

    pub fn actor(&self, index: u32) -> Option<&Actor> {
        match self.place(index) {
            Place::Actor(at) => Some(&self.actors[at]),
            _ => None,
        }
    }

    /// Wakes it too.
    pub fn actor_mut(&mut self, index: u32) -> Option<&mut Actor> {
        let Place::Actor(at) = self.place(index) else { return None };
        self.wake(index);
        Some(&mut self.actors[at])
    }

    pub fn is_asleep(&self, index: u32) -> bool {
        match self.place(index) {
            Place::Row { .. } => false,
            Place::Sleeper(_) => true,
            Place::Actor(at) => self.actors[at].asleep.is_some(),
        }
    }

    pub fn user_data(&self, index: u32) -> u64 {
        self.user_data.get(index as usize).copied().unwrap_or(0)
    }

    pub fn set_user_data(&mut self, index: u32, data: u64) {
        if data != self.user_data(index) {
            self.user_data.resize(self.user_data.len().max(index as usize + 1), 0);
            self.user_data[index as usize] = data;
        }
    }

    pub fn spawn(
        &mut self,
        def: EntityDef,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) -> Result<EntityId> {
        def.check()?;
        at_most("entities", self.len() + 1, limits::ENTITIES)?;
        self.names.check_unused("entity", def.name.as_deref())?;
        let id = self.places.next_id();
        let mut body = Body::new(&def, id.index());
        let shape = def.is_hull().then(|| self.hull_shape(&def)).transpose()?;
        let hull = shape.map(|shape| Hull::new(&def, shape, &mut body));
        let swimmer = def.swimmer.map(|def| Swimmer::new(def, conditions.tick_rate));

        self.places.insert(Place::Sleeper(0).into());
        self.admit(Actor { body, hull, swimmer, asleep: None });
        if let Place::Row { bucket, row } = self.place(id.index()) {
            // At once, or a crowd would all pass through the first buckets and leave them oversized.
            self.buckets[bucket].find_cell(row, &conditions.waters, &mut scratch.survey);
            self.rehome(id.index());
        }
        self.set_user_data(id.index(), def.user_data);
        if let Some(name) = def.name {
            Arc::make_mut(&mut self.names).insert(id.index(), name);
        }
        Ok(id)
    }

    /// A fleet that is spawned together shares one shape.
    fn hull_shape(&self, def: &EntityDef) -> Result<Arc<HullShape>> {
        let parts = HullShape::parts_of(def);
        match self.actors.last().and_then(|actor| actor.hull.as_ref()) {
            Some(last) if last.shape.parts == parts && last.shape.density == def.density => {
                Ok(last.shape.clone())
            }
            _ => HullShape::new(parts, def.density).map(Arc::new),
        }
    }

    pub fn despawn(&mut self, id: EntityId) -> Result<Body> {
        let index = self.index(id)?;
        let body = self.body(index);
        self.evict(index);
        self.places.remove(id)?;
        self.harm.forget(index);
        self.set_user_data(index, 0);
        if self.names.name(index).is_some() {
            Arc::make_mut(&mut self.names).remove(index);
        }
        Ok(body)
    }

    /// Wakes an entity and changes it.
    pub fn edit(
        &mut self,
        index: u32,
        waters: &Waters<'_>,
        edit: impl FnOnce(&mut Body, Option<&mut Hull>, Option<&mut Swimmer>),
    ) {
        self.wake(index);
        match self.place(index) {
            Place::Row { bucket, row } => {
                let mut body = self.buckets[bucket].body(row);
                body.motion.calm = 0.0;
                edit(&mut body, None, None);
                self.buckets[bucket].store(row, &body, waters);
            }
            Place::Actor(at) => {
                let Actor { body, hull, swimmer, .. } = &mut self.actors[at];
                body.motion.calm = 0.0;
                edit(body, hull.as_mut(), swimmer.as_mut());
            }
            Place::Sleeper(_) => unreachable!("it was just woken"),
        }
    }

    /// Asks for what an edit reads to be brought into cache.
    pub fn fetch_body(&self, index: u32) {
        if let Place::Row { bucket, row } = self.place(index) {
            self.buckets[bucket].fetch(row);
        }
    }
}
