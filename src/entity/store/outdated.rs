//! What has changed since the last step in ways that contexts may have relied on.

use super::bucket::Bucket;
use super::layout::{BOUNDS, flag};
use crate::buffer::IndexSet;
use crate::entity::context::{Environment, Rivalry, Rivals, searched};
use crate::math::Area;

/// Every context is tested against every area, so they are kept few.
const MOST_AREAS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Outdated {
    areas: Vec<Area>,
    levels: IndexSet,
    high_waters: IndexSet,
}
reusing_clone!(Outdated { areas, levels, high_waters });

impl Outdated {
    /// Notes that a pool, a solid or a stir has come, gone or changed in `area`.
    pub fn add_area(&mut self, area: Area) {
        match self.areas.get_mut(MOST_AREAS - 1) {
            Some(last) => *last = last.union(area),
            None => self.areas.push(area),
        }
    }

    /// Notes that a pool's level has moved, which few contexts depend on.
    pub fn add_level(&mut self, pool: u32) {
        self.levels.insert(pool);
    }

    /// Notes that a pool has risen past its high-water mark.
    pub fn add_high_water(&mut self, pool: u32) {
        self.high_waters.insert(pool);
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.levels.clear();
        self.high_waters.clear();
    }

    pub fn forget_contexts(&self, bucket: &mut Bucket, environment: &Environment<'_>) {
        let rivalry = bucket.class().rivalry;
        let moved = if rivalry == Rivalry::Close { &self.levels } else { &self.high_waters };
        let has_moved = |pool: u32| pool == Rivals::ANY || moved.contains(pool);
        let may_have_moved = rivalry != Rivalry::None && !moved.is_untouched();
        for row in 0..if may_have_moved || !self.areas.is_empty() { bucket.len() } else { 0 } {
            let (body, mut fields) = (bucket.body(row), bucket.pages.row_mut(row));
            let is_changed = || {
                let searched = searched(&body, fields.get(BOUNDS), environment);
                self.areas.iter().any(|area| area.overlaps(searched))
            };
            if fields.has(flag::HAS_CONTEXT)
                && (may_have_moved
                    && fields
                        .get::<Rivals>(bucket.layout.rivals)
                        .pools()
                        .into_iter()
                        .any(has_moved)
                    || !self.areas.is_empty() && is_changed())
            {
                fields.forget_context();
            }
        }
    }
}
