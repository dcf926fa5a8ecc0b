//! What has changed since the last step in ways that contexts may have relied on.

use super::bucket::Bucket;
use super::layout::{BODY, BOUNDS};
use crate::base::buffer::{IndexSet, set_bits};
use crate::base::grid::{Entries, Grid};
use crate::base::math::{IRect, Rect, to_px};
use crate::base::simd::{Kernel, Lanes};
use crate::entity::context::{
    Environment, OverlappingPools, PoolOverlap, searched, searched_in_px,
};
use crate::entity::state::Body;

/// Every context is tested against the first few areas, in lanes. More go in a grid, and the rest count as one.
const FEW_AREAS: usize = 128;
const MOST_AREAS: usize = 4096;

#[derive(Debug, Default)]
pub(crate) struct Outdated {
    areas: Vec<IRect>,
    more: Grid,
    count: usize,
    levels: IndexSet,
    high_waters: IndexSet,
}
reusing_clone!(Outdated { areas, more, count, levels, high_waters });

impl Outdated {
    /// Notes that a pool, a solid or a flow field has come, gone or changed in `area`.
    pub fn add_area(&mut self, area: IRect) {
        self.count += 1;
        match self.areas.get_mut(FEW_AREAS) {
            Some(last) => *last = last.union(area),
            None if (FEW_AREAS + 1..MOST_AREAS).contains(&self.count) => {
                self.more.insert(
                    area.intersection(IRect::WORLD.grown(1 << 24)),
                    0,
                    &mut Entries::default(),
                );
            }
            None => self.areas.push(area),
        }
    }

    /// Notes that a pool's level has moved, which few contexts depend on.
    pub fn add_level(&mut self, pool: u32) {
        self.levels.insert(pool);
    }

    /// Notes that a pool's high-water mark has moved.
    pub fn add_high_water(&mut self, pool: u32) {
        self.high_waters.insert(pool);
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.more.clear();
        self.count = 0;
        self.levels.clear();
        self.high_waters.clear();
    }

    pub fn forget_contexts(&self, bucket: &mut Bucket, environment: &Environment) {
        let moved = |is_exact: bool| if is_exact { &self.levels } else { &self.high_waters };
        let overlap = bucket.class().overlap;
        if overlap != PoolOverlap::None && !moved(overlap == PoolOverlap::Close).is_untouched() {
            for row in 0..bucket.len() {
                let mut fields = bucket.pages.row_mut(row);
                let rivals: OverlappingPools = fields.get(bucket.layout.rivals);
                if rivals.has_any_moved(|pool, is_exact| moved(is_exact).contains(pool)) {
                    fields.forget_context();
                }
            }
        }
        if !self.areas.is_empty() {
            environment.engine.run(Forgetting { areas: &self.areas, bucket, environment });
        }
        for row in 0..if self.more.is_empty() { 0 } else { bucket.len() } {
            let (body, mut fields) = (bucket.body(row), bucket.pages.row_mut(row));
            self.more.query(searched(&body, fields.get(BOUNDS), environment), |_, _| {
                fields.forget_context()
            });
        }
    }
}

/// Ends the contexts that may have seen one of `areas`.
struct Forgetting<'a> {
    areas: &'a [IRect],
    bucket: &'a mut Bucket,
    environment: &'a Environment<'a>,
}

impl Kernel for Forgetting<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        let Self { areas, bucket, environment } = self;
        for first in (0..bucket.len()).step_by(L::COUNT) {
            let (rows, mut is_outdated) = (bucket.pages.rows(zero, first), zero.mask(false));
            let seen = searched_in_px(&rows.get::<Body<L>>(BODY), rows.get(BOUNDS), environment);
            for &IRect { left, top, right, bottom } in areas {
                let [left, top, right, bottom] = [left, top, right, bottom].map(to_px);
                let area = Rect {
                    left: zero.splat(left),
                    top: zero.splat(top),
                    right: zero.splat(right),
                    bottom: zero.splat(bottom),
                };
                is_outdated = is_outdated | area.overlaps(seen);
            }
            for row in set_bits(L::bits(is_outdated).into()).map(|lane| first + lane as usize) {
                if row < bucket.len() {
                    bucket.pages.row_mut(row).forget_context();
                }
            }
        }
    }
}
