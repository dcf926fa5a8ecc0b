//! Which links or features each pool has.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::PoolId;
use crate::base::buffer::Sparse;

/// Only edits change it, so snapshots share it.
#[derive(Debug, Clone, Default)]
pub(super) struct ByPool(Arc<Sparse<BTreeSet<u32>>>);

impl ByPool {
    /// Highest first, so that the order never depends on history.
    pub fn of(&self, pool: u32) -> impl Iterator<Item = u32> {
        self.0.get(pool).into_iter().flat_map(|indices| indices.iter().rev().copied())
    }

    pub fn insert(&mut self, pool: u32, index: u32) {
        if pool != PoolId::NONE.index() {
            Arc::make_mut(&mut self.0).entry(pool).insert(index);
        }
    }

    pub fn remove(&mut self, pool: u32, index: u32) {
        if pool != PoolId::NONE.index() {
            Arc::make_mut(&mut self.0).entry(pool).remove(&index);
        }
    }
}
