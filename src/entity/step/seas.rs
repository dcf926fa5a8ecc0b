//! This tick's waves, for the pools that awake entities are near.

use crate::buffer::Sparse;
use crate::entity::context::{Liveliness, RoomSlot};
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::Layout;
use crate::pool::Waters;
use crate::swell::{WaveTable, Waves};

#[derive(Debug, Clone, Default)]
pub(super) struct Seas {
    /// The first is flat.
    pub tables: Vec<WaveTable>,
    /// By a pool's place among the readings, the place of its table.
    pub places: Sparse<u32>,
    listed: Vec<u32>,
}

impl Seas {
    pub fn prepare(&mut self, buckets: &[Bucket], waters: &Waters<'_>) {
        self.listed.drain(..).for_each(|reading| self.places.set(reading, 0));
        self.tables.clear();
        for bucket in
            buckets.iter().filter(|bucket| bucket.class().liveliness == Liveliness::Swelling)
        {
            self.tables.extend(self.tables.is_empty().then_some(Waves::FLAT.0));
            for slot in (0..bucket.class().rooms.into()).map(Layout::room) {
                for row in 0..bucket.len() {
                    if let Some(pool) = bucket.pages.row(row).get::<RoomSlot>(slot).pool() {
                        self.add(pool, waters);
                    }
                }
            }
        }
    }

    #[inline]
    fn add(&mut self, pool: u32, waters: &Waters<'_>) {
        // A context can outlive its pool until its bucket is stepped.
        if self.places.value(pool + 1) == 0 && waters.pools.table.has(pool) {
            *self.places.entry(pool + 1) = self.tables.len() as u32;
            self.tables.push(waters.waves(pool).unwrap_or(Waves::FLAT).0);
            self.listed.push(pool + 1);
        }
    }
}
