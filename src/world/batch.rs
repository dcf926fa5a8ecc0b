//! Many worlds, stepped in one call.

use rayon::prelude::*;

use super::World;
use crate::base::table::Table;
use crate::base::{Result, RoomId};

/// The rooms of a server: worlds that are stepped together, spread over threads.
///
/// Each room carries a `T` of yours, such as its inputs and snapshots. Rooms never affect each
/// other, and each gives the same results as it would alone.
///
/// Like [`World::step`], it uses the rayon thread pool that it is called in, or else the global one.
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
/// let (world, ()) = batch.room(rooms[7])?;
/// assert_eq!(world.tick(), 1);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Batch<T = ()> {
    rooms: Table<RoomId, (World, T)>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { rooms: Table::default() }
    }
}

impl<T> Batch<T> {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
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

    /// A room's world and data.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn room(&self, id: RoomId) -> Result<(&World, &T)> {
        self.rooms.get(id).map(|(world, data)| (world, data))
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

    /// Every room, in id order, to change one at a time.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (RoomId, &mut World, &mut T)> {
        self.rooms.iter_mut().map(|(id, (world, data))| (id, world, data))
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
    ///
    /// Do not hold a `Mutex` across [`World::step`] in `work`. A thread that waits in a large room's
    /// step may start on another room, and would then wait for its own lock for ever.
    pub fn for_each(&mut self, work: impl Fn(RoomId, &mut World, &mut T) + Sync) {
        self.rooms.par_iter_mut().for_each(|(id, (world, data))| work(id, world, data));
    }

    /// Like [`for_each`](Self::for_each), for work that can fail. One room's failure stops no other.
    ///
    /// # Errors
    /// Each room whose `work` failed, with its error, in id order.
    pub fn try_for_each<E: Send>(
        &mut self,
        work: impl Fn(RoomId, &mut World, &mut T) -> Result<(), E> + Sync,
    ) -> Result<(), Vec<(RoomId, E)>> {
        let rooms = self.rooms.par_iter_mut();
        let failures: Vec<_> = rooms
            .filter_map(|(id, (world, data))| Some((id, work(id, world, data).err()?)))
            .collect();
        if failures.is_empty() { Ok(()) } else { Err(failures) }
    }
}
