//! This tick's waves, for the pools that awake entities are near.

use crate::base::buffer::Sparse;
use crate::entity::context::FlowKind;
use crate::entity::store::bucket::{Bucket, PAGE_ROWS};
use crate::entity::store::layout::Layout;
use crate::fluid::surface::Fluid;
use crate::fluid::swell::Waves;

#[derive(Debug, Clone, Default)]
pub(super) struct WaveTables {
    /// The first is flat, and those past the pools that are `listed` are spare.
    pub tables: Vec<Waves>,
    /// By a pool's place among the readings, the place of its table.
    pub places: Sparse<u32>,
    listed: Vec<u32>,
}

impl WaveTables {
    pub fn prepare(&mut self, buckets: &[Bucket], fluid: &Fluid) {
        self.listed.drain(..).for_each(|reading| self.places.set(reading, 0));
        for bucket in buckets.iter().filter(|bucket| bucket.class().flow_kind == FlowKind::Swelling)
        {
            self.tables.extend(self.tables.is_empty().then_some(Waves::FLAT));
            for field in (0..bucket.class().slabs.into()).map(Layout::reading) {
                for first in (0..bucket.len()).step_by(PAGE_ROWS) {
                    for bits in bucket.pages.line(first, field) {
                        if bits.to_bits() != 0 && self.places.value(bits.to_bits()) == 0 {
                            self.add(bits.to_bits() - 1, fluid);
                        }
                    }
                }
            }
        }
    }

    fn add(&mut self, pool: u32, fluid: &Fluid) {
        // A context can outlive its pool until its bucket is stepped.
        if fluid.pools.table.has(pool) {
            self.listed.push(pool + 1);
            let place = self.listed.len();
            *self.places.entry(pool + 1) = place as u32;
            self.tables.extend((place == self.tables.len()).then_some(Waves::FLAT));
            match fluid.sea(pool) {
                Some(sea) => sea.write_at(fluid.tick, 0.0, &mut self.tables[place]),
                None => self.tables[place] = Waves::FLAT,
            }
        }
    }
}
