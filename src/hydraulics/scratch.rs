//! Buffers for liquid that finds its own way. No result depends on what they hold between calls.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::base::buffer::IndexSet;
use crate::base::tracked::Tracked;
use crate::fluid::pool::Hold;
use crate::fluid::stream::Start;

/// Pools by a y, the highest first.
pub(super) type HighestFirst = BinaryHeap<Reverse<(i32, u32)>>;

/// Long falls are remembered, since searching empty space is slow.
#[derive(Debug, Clone, Default)]
pub(super) struct Clearances {
    /// For a point, the y down to which there is nothing under it.
    pub clear_to: HashMap<[i32; 2], i32>,
    /// The [`Terrain::additions`](crate::terrain::Terrain::additions) that this is true of.
    pub additions: Tracked<()>,
}

/// A search through linked pools.
#[derive(Debug, Clone, Default)]
pub(super) struct PoolSearch {
    queue: HighestFirst,
    seen: IndexSet,
    pub found: Vec<u32>,
}

impl PoolSearch {
    pub fn begin(&mut self, pool: u32) {
        self.found.drain(..).for_each(|pool| self.seen.remove(pool));
        self.queue.clear();
        self.offer(pool, 0);
    }

    /// Queues a pool that is reached at `y`, unless it has been.
    pub fn offer(&mut self, pool: u32, y: i32) {
        if !self.seen.contains(pool) {
            self.seen.insert(pool);
            self.found.push(pool);
            self.queue.push(Reverse((y, pool)));
        }
    }

    pub fn highest(&mut self) -> Option<u32> {
        self.queue.pop().map(|Reverse((_, pool))| pool)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct FloodScratch {
    /// How many sealed pools have passed on the spill in hand.
    pub(super) relays: u32,
    pub(super) clearances: Clearances,
    pub(super) search: PoolSearch,
    /// Pools that may be over their capacity, by their tops.
    pub(super) brimming: HighestFirst,
    /// What has left pools during the solver's turn, each with the pool's index and hold.
    pub(super) leaving: Vec<(Start, i64, (u32, Hold))>,
    /// What the solver gave pools that they have no room for.
    pub(super) misplaced: Vec<(u32, i64)>,
    pub(super) brinks: Vec<Start>,
    pub(super) slots: Vec<u32>,
    pub(super) heavier: Vec<u32>,
}

impl FloodScratch {
    /// For when the terrain goes back in time, and what was removed is there again.
    pub fn forget(&mut self) {
        self.clearances.clear_to.clear();
    }
}
