//! Where entities are kept: as rows in buckets, which ids reach through a table.

pub(crate) mod bearings;
pub(crate) mod bucket;
mod edit;
mod format_1;
mod harm;
mod hosted;
pub(crate) mod layout;
pub(crate) mod outdated;
pub(crate) mod place;
mod save;
mod saved;
mod vessels;

use std::sync::Arc;

use super::context::Environment;
use super::def::EntityDef;
use super::state::{Body, Entity, HullShape, Swimmer, Tags};
use crate::base::buffer::{IndexSet, Sparse};
use crate::base::error::check_count;
use crate::base::grid::Grid;
use crate::base::index_map::IndexMap;
use crate::base::math::IRect;
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{EntityId, Result, limits};
use bucket::Bucket;
use layout::Class;
use outdated::Outdated;
use place::Place;

/// The hulls' shapes, by entity index.
#[derive(Debug, Default)]
pub(crate) struct Shapes {
    by_index: Tracked<Sparse<Option<Arc<HullShape>>>>,
    /// A fleet that is spawned together shares one.
    latest: Option<Arc<HullShape>>,
}
reusing_clone!(Shapes { by_index, latest });

impl Shapes {
    #[inline]
    pub fn get(&self, index: u32) -> Option<&HullShape> {
        self.by_index.get(index)?.as_deref()
    }

    fn build(&self, def: &EntityDef) -> Result<Arc<HullShape>> {
        let parts = HullShape::parts_of(def);
        match &self.latest {
            Some(latest) if latest.parts == parts && latest.density == def.density => {
                Ok(latest.clone())
            }
            _ => HullShape::new(parts, def.density).map(Arc::new),
        }
    }

    fn set(&mut self, index: u32, shape: Option<Arc<HullShape>>) {
        if shape.is_some() || self.get(index).is_some() {
            self.latest.clone_from(&shape);
            *self.by_index.entry(index) = shape;
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Entities {
    places: Table<EntityId, Place>,
    pub(in crate::entity) buckets: bucket::Buckets,
    /// For each class in order, a bucket that last had room.
    open_buckets: Vec<(Class, usize)>,
    /// All that sleeps, by entity index.
    pub(in crate::entity) sleepers: Grid,
    asleep: usize,
    pub outdated: Outdated,
    pub shapes: Shapes,
    pub names: Arc<Names>,
    // The rest are kept apart, so that the entities which lack them pay nothing.
    hosted: IndexSet,
    /// All that are in harmful liquid.
    burning: IndexSet,
    pub damage: Sparse<f64>,
    pub user_data: Sparse<u64>,
    /// By the index of the one that bears on another.
    pub(in crate::entity) bearings: Tracked<IndexMap<bearings::Bearing>>,
}
reusing_clone! {Entities {
    places, buckets, open_buckets, sleepers, asleep, outdated, shapes, names, hosted, burning,
    damage, user_data, bearings,
}}

impl Entities {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn awake(&self) -> usize {
        self.len() - self.asleep
    }

    pub fn bytes(&self) -> usize {
        let apart = self.hosted.bytes()
            + self.burning.bytes()
            + self.damage.bytes()
            + self.user_data.bytes();
        let rows: usize = self.buckets.iter().map(Bucket::bytes).sum();
        self.places.bytes() + rows + self.sleepers.bytes() + apart
    }

    pub fn shrink_to_fit(&mut self) {
        self.buckets.iter_mut().for_each(Bucket::shrink_to_fit);
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.places.iter().map(|(id, _)| id)
    }

    #[inline]
    pub fn id_at(&self, index: u32) -> EntityId {
        self.places.id_at(index)
    }

    /// The index of a living entity.
    #[inline]
    pub fn index(&self, id: EntityId) -> Result<u32> {
        self.places.get(id).map(|_| id.index())
    }

    #[inline]
    pub fn entity(&self, index: u32) -> Entity {
        let (bucket, row) = self.row_of(index);
        bucket.entity(row)
    }

    #[inline]
    pub fn tags(&self, index: u32) -> Tags {
        let (bucket, row) = self.row_of(index);
        bucket.tags[row]
    }

    #[inline]
    pub fn is_asleep(&self, index: u32) -> bool {
        self.row_of(index).0.class().is_asleep()
    }

    /// Checks all of `def` but its compartments, and returns its shape if it is a hull.
    pub fn check_new(&self, def: &EntityDef) -> Result<Option<Arc<HullShape>>> {
        def.check()?;
        check_count("entities", self.len() + 1, limits::ENTITIES)?;
        self.names.check_unused("entity", def.name.as_deref())?;
        def.is_hull().then(|| self.shapes.build(def)).transpose()
    }

    pub fn next_index(&self) -> u32 {
        self.places.next_id().index()
    }

    pub fn spawn(
        &mut self,
        def: EntityDef,
        shape: Option<Arc<HullShape>>,
        environment: &Environment,
    ) -> EntityId {
        let index = self.places.insert(Place::UNSET).index();
        let entity = Entity::new(&def, shape.as_deref(), index, environment.tick_rate);
        self.keep_apart(&entity, shape, def.user_data);
        if let Some(name) = def.name {
            Arc::make_mut(&mut self.names).insert(index, name);
        }
        self.admit_awake(&entity, environment);
        self.id_at(index)
    }

    fn keep_apart(&mut self, entity: &Entity, shape: Option<Arc<HullShape>>, user_data: u64) {
        self.shapes.set(entity.tags.index, shape);
        self.user_data.set(entity.tags.index, user_data);
        if entity.hosting.is_some() {
            self.hosted.insert(entity.tags.index);
        }
    }

    pub fn despawn(&mut self, id: EntityId) -> Result<Entity> {
        let index = self.index(id)?;
        self.let_go(index);
        let (entity, _) = self.evict(index);
        self.places.remove(id)?;
        self.shapes.set(index, None);
        self.hosted.remove(index);
        self.burning.remove(index);
        self.damage.set(index, 0.0);
        self.user_data.set(index, 0);
        self.names.forget(index);
        Ok(entity)
    }

    /// The same for an entity's id.
    pub fn fetch_id(&self, index: u32) {
        self.places.fetch(index);
    }

    /// Visits every entity that overlaps `area`, in no set order.
    ///
    /// Sleepers come from their grid. Those awake have no index by position and are all looked at,
    /// which costs far less than stepping them did.
    pub fn visit_in(&self, area: IRect, mut visit: impl FnMut(Body, Tags)) {
        let mut offer = |(bucket, row): (&Bucket, usize)| {
            let body = bucket.body(row);
            if body.area().overlaps(area) {
                visit(body, bucket.tags[row]);
            }
        };
        self.sleepers.query(area, |_, index| offer(self.row_of(index)));
        for bucket in self.buckets.iter().filter(|bucket| !bucket.class().is_asleep()) {
            (0..bucket.len()).for_each(|row| offer((bucket, row)));
        }
    }

    /// How many swimmers are awake, and the `turn`th of them in no set order.
    pub fn awake_swimmers(&self) -> (usize, impl Fn(usize) -> Option<(Body, Swimmer)>) {
        let classes = self.buckets.iter().filter(|bucket| bucket.class().kind.is_swimmer);
        let buckets = classes.filter(|bucket| !bucket.class().is_asleep());
        (buckets.clone().map(Bucket::len).sum(), move |mut turn: usize| {
            let bucket = buckets.clone().find(|bucket| {
                let is_here = turn < bucket.len();
                turn -= if is_here { 0 } else { bucket.len() };
                is_here
            })?;
            Some((bucket.body(turn), bucket.entity(turn).swimmer?))
        })
    }
}
