//! Counts of one tick's work.

use std::ops::AddAssign;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    /// The entities that took some stage one at a time.
    pub scalar_entities: usize,
    pub floating_hulls: usize,
    pub hull_parts: usize,
    pub wet_parts: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.scalar_entities += other.scalar_entities;
        self.floating_hulls += other.floating_hulls;
        self.hull_parts += other.hull_parts;
        self.wet_parts += other.wet_parts;
    }
}
