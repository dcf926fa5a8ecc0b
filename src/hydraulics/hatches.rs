//! The pools under a pool, among those that were cut from one liquid.

use super::links::Links;
use crate::base::buffer::IndexSet;
use crate::fluid::pool::Pools;

/// Scratch for a search down through open hatches.
#[derive(Debug, Clone, Default)]
pub(super) struct HatchSearch {
    found: Vec<u32>,
    seen: IndexSet,
}

impl HatchSearch {
    /// The indices of the pools that liquid could run down to from `top`, each once.
    pub fn beneath(&mut self, top: u32, links: &Links, pools: &Pools) -> impl Iterator<Item = u32> {
        self.found.drain(..).for_each(|pool| self.seen.remove(pool));
        let (mut upper, mut searched) = (Some(top), 0);
        while let Some(pool) = upper {
            let above = &pools.table[pool];
            let defs = links.of(pool).map(|link| &links.table[link].def);
            for end in defs.filter(|def| def.hatch && def.open > 0.0).flat_map(|def| def.pools()) {
                let below = &pools.table[end];
                let is_lower = below.shape.bounds.bottom > above.shape.bounds.bottom;
                if is_lower && below.body == above.body && !self.seen.contains(end) {
                    self.seen.insert(end);
                    self.found.push(end);
                }
            }
            upper = self.found.get(searched).copied();
            searched += 1;
        }
        self.found.iter().copied()
    }
}
