//! What a body reads of a pool on every tick, in a form that lanes can gather.

use super::Pools;
use crate::LiquidDef;
use crate::buffer::reserve_gently;
use crate::math::{Height, Xy};
use crate::ripple::ColumnMap;
use crate::simd::{Quads, Record, to_quads};

record! {
    /// All zeros is a pool that is flat and lifts nothing.
    pub(crate) struct PoolReading {
        columns: ColumnMap<L>,
        level: Height<L>,
        /// Of its liquid, or 0 if it lifts nothing.
        density: L,
        drag: L,
        flow: Xy<L>,
        /// Of its level, in px/s with y down.
        level_speed: L,
        /// Whether its ripples are in patches, which `columns` cannot describe.
        roams: L,
    }
}

pub(crate) type PoolQuads = Quads<3>;

impl Pools {
    #[inline]
    pub fn reading(&self, index: u32) -> PoolReading {
        PoolReading::read(&self.readings[index as usize + 1], 0)
    }

    fn fresh_reading(&self, index: u32, liquids: &[LiquidDef]) -> PoolReading {
        let (settings, fill) = (&self.table[index].settings, self.fill(index));
        let (liquid, columns) = (&liquids[usize::from(settings.liquid.index)], fill.run.map());
        PoolReading {
            columns: columns.unwrap_or_default(),
            level: Height::new(fill.level),
            density: if settings.buoyancy { liquid.density } else { 0.0 },
            drag: liquid.drag,
            flow: settings.flow.into(),
            level_speed: fill.level_speed(),
            roams: f32::from(columns.is_none()),
        }
    }

    /// Brings a pool's entry among the `readings` up to date, whether or not it is still there.
    pub fn refresh_reading(&mut self, index: u32, liquids: &[LiquidDef]) {
        let reading = self.table.has(index).then(|| self.fresh_reading(index, liquids));
        let count = self.table.slots() + 1;
        let more = count.saturating_sub(self.readings.len());
        reserve_gently(&mut self.readings, more);
        self.readings.resize(count, PoolQuads::default());
        self.readings[index as usize + 1] = to_quads(reading.unwrap_or_default());
    }
}
