//! What has changed since the last step in ways that contexts may have relied on.

use super::bucket::Bucket;
use super::layout::{BOUNDS, flag};
use crate::entity::context::{Environment, searched};
use crate::math::Area;
use crate::simd::{Kernel, Lanes};

/// Every context is tested against every area, so they are kept few.
const MOST_AREAS: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Areas {
    areas: [Area; MOST_AREAS],
    count: usize,
}

impl Areas {
    pub fn add(&mut self, area: Area) {
        let at = self.count.min(MOST_AREAS - 1);
        self.areas[at] = if at < self.count { self.areas[at].union(area) } else { area };
        self.count = at + 1;
    }

    fn overlap(&self, area: Area) -> bool {
        self.areas[..self.count].iter().any(|own| own.overlaps(area))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Outdated {
    /// Where pools, solids or stirs have come, gone or changed.
    pub shapes: Areas,
    /// Where levels have moved, which few contexts depend on.
    pub levels: Areas,
}

impl Outdated {
    pub fn forget_contexts(&self, bucket: &mut Bucket, environment: &Environment<'_>) {
        if self.shapes.count + self.levels.count > 0 {
            environment.engine.run(Forget { outdated: self, bucket, environment });
        }
    }
}

struct Forget<'a> {
    outdated: &'a Outdated,
    bucket: &'a mut Bucket,
    environment: &'a Environment<'a>,
}

impl Kernel for Forget<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self { outdated: Outdated { shapes, levels }, bucket, environment } = self;
        let at_risk = if shapes.count > 0 { flag::HAS_CONTEXT } else { flag::DEPENDS_ON_LEVELS };
        for first in (0..bucket.len()).step_by(L::COUNT) {
            for lane in
                crate::buffer::set_bits(L::bits(bucket.pages.rows(zero, first).has(at_risk)).into())
            {
                let body = bucket.body(first + lane as usize);
                let mut row = bucket.pages.row_mut(first + lane as usize);
                let area = searched(&body, row.get(BOUNDS), environment);
                if shapes.overlap(area) || row.has(flag::DEPENDS_ON_LEVELS) && levels.overlap(area)
                {
                    row.forget_context();
                }
            }
        }
    }
}
