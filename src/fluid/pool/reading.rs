//! What a body reads of a pool on every tick, in a form that lanes can gather.

use super::Pools;
use crate::base::buffer::push_gently;
use crate::base::math::{Height, Xy};
use crate::base::simd::{Quads, Record, to_quads};
use crate::fluid::liquid::LiquidDef;
use crate::fluid::ripple::ColumnMap;

record! {
    /// All zeros is a pool that is flat and lifts nothing.
    pub(crate) struct PoolReading {
        columns: ColumnMap<L>,
        level: Height<L>,
        /// Of its liquid, or 0 if it lifts nothing.
        density: L,
        drag: L,
    }
}

record! {
    /// The rest, which is all zeros for most pools.
    pub(crate) struct PoolMotion {
        flow: Xy<L>,
        /// Of its level, in px/s with y down.
        level_speed: L,
        /// Whether its ripples are in patches, which its `columns` cannot describe.
        roams: L,
    }
}

/// Both, by one more than each pool's index. The first are of no pool.
#[derive(Debug)]
pub(crate) struct Readings {
    pub pools: Vec<Quads<2>>,
    pub motions: Vec<Quads<1>>,
}
reusing_clone!(Readings { pools, motions });

impl Default for Readings {
    fn default() -> Self {
        Self { pools: vec![Quads::default()], motions: vec![Quads::default()] }
    }
}

impl Pools {
    #[inline]
    pub fn reading(&self, index: u32) -> (PoolReading, PoolMotion) {
        let (Readings { pools, motions }, at) = (&*self.readings, index as usize + 1);
        (Record::read(&pools[at], 0), Record::read(&motions[at], 0))
    }

    fn fresh_reading(&self, index: u32, liquids: &[LiquidDef]) -> (PoolReading, PoolMotion) {
        let (settings, fill) = (&self.table[index].settings, self.fill(index));
        let (liquid, columns) = (&liquids[usize::from(settings.liquid.index)], fill.run.map());
        let reading = PoolReading {
            columns: columns.unwrap_or_default(),
            level: Height::new(fill.level),
            density: if settings.buoyancy { liquid.density } else { 0.0 },
            drag: liquid.drag,
        };
        let (flow, roams) = (settings.flow.into(), f32::from(columns.is_none()));
        (reading, PoolMotion { flow, level_speed: fill.level_speed(), roams })
    }

    /// Brings a pool's readings up to date, whether or not it is still there.
    pub fn refresh_reading(&mut self, index: u32, liquids: &[LiquidDef]) {
        let fresh = self.table.has(index).then(|| self.fresh_reading(index, liquids));
        let ((reading, motion), at) = (fresh.unwrap_or_default(), index as usize + 1);
        let Readings { pools, motions } = &mut *self.readings;
        while pools.len() <= at {
            push_gently(pools, Quads::default());
            push_gently(motions, Quads::default());
        }
        (pools[at], motions[at]) = (to_quads(reading), to_quads(motion));
    }
}
