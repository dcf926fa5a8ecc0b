//! Many worlds, stepped in one call.

use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::id::Table;
use crate::{Result, RoomId, World};

/// The rooms of a server: worlds that are stepped together, spread over threads.
///
/// Each room carries a `T` of yours, such as its inputs and snapshots. Rooms never affect each
/// other, and each gives the same results as it would alone.
///
/// ```
/// use millpond::{Batch, PoolDef, World, WorldDef};
///
/// let mut level = World::new(WorldDef::default())?;
/// level.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
///
/// let mut batch = Batch::new();
/// let rooms: Vec<_> = (0..100).map(|_| batch.insert(level.clone(), ())).collect();
/// batch.step();
/// assert_eq!(batch.world(rooms[7])?.tick(), 1);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Batch<T = ()> {
    rooms: Table<RoomId, (World, T)>,
    threads: Option<Arc<ThreadPool>>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { rooms: Table::default(), threads: None }
    }
}

impl<T> Batch<T> {
    /// An empty batch that runs on rayon's current thread pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty batch that runs on `threads`.
    pub fn on(threads: Arc<ThreadPool>) -> Self {
        Self { threads: Some(threads), ..Self::default() }
    }

    /// Adds a room, and turns its cosmetics off. Clones of one world share its geometry.
    pub fn insert(&mut self, mut world: World, data: T) -> RoomId {
        world.set_cosmetics(false);
        self.rooms.insert((world, data))
    }

    /// Takes a room out.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: RoomId) -> Result<(World, T)> {
        self.rooms.remove(id)
    }

    /// A room's world.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn world(&self, id: RoomId) -> Result<&World> {
        self.rooms.get(id).map(|(world, _)| world)
    }

    /// A room's world and data, to change.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn room_mut(&mut self, id: RoomId) -> Result<(&mut World, &mut T)> {
        self.rooms.get_mut(id).map(|(world, data)| (world, data))
    }

    /// Every room, in id order.
    pub fn iter(&self) -> impl Iterator<Item = (RoomId, &World, &T)> {
        self.rooms.iter().map(|(id, (world, data))| (id, world, data))
    }

    /// The number of rooms.
    pub fn len(&self) -> usize {
        self.rooms.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T: Send> Batch<T> {
    /// Steps every room once.
    pub fn step(&mut self) {
        self.for_each(|_, world, _| world.step());
    }

    /// Runs `work` on every room, in parallel: to restore, apply inputs, step and snapshot each by
    /// its own amount.
    pub fn for_each(&mut self, work: impl Fn(RoomId, &mut World, &mut T) + Sync) {
        let mut run =
            || self.rooms.par_iter_mut().for_each(|(id, (world, data))| work(id, world, data));
        match &self.threads {
            Some(threads) => threads.install(run),
            None => run(),
        }
    }
}
