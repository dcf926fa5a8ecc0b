//! Finding the entities in a view.

use super::{Body, Entities};
use crate::math::Area;

impl Entities {
    /// Visits every body that overlaps `area`, in no set order.
    ///
    /// Sleepers come from their grid. Those awake have no index by position and are all looked at,
    /// which costs far less than stepping them did.
    pub fn visit_in(&self, area: Area, mut visit: impl FnMut(&Body)) {
        let mut offer = |body: &Body| {
            if body.area().overlaps(area) {
                visit(body);
            }
        };
        self.resting.query(area, |_, index| offer(&self.body(index)));
        for bucket in &self.buckets {
            (0..bucket.len()).for_each(|row| offer(&bucket.body(row)));
        }
        let awake = self.actors.iter().filter(|actor| actor.asleep.is_none());
        awake.for_each(|actor| offer(&actor.body));
    }
}
