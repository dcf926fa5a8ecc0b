//! Awake upright entities, in structure-of-arrays buckets.
//!
//! A bucket holds entities that read the same stretch of columns, so that those stay in cache,
//! and is one task for a thread. Which bucket or row an entity is in never shows in a result.

mod cell;
mod kernel;
mod page;
mod step;

use bytemuck::Zeroable;

pub(super) use cell::Survey;

use super::body::{Body, Traits};
use crate::buffer::{IndexSet, push_gently};
use crate::math::Area;
use crate::pool::Waters;
use crate::simd::{Lanes, prefetch};
use page::{EDITED_FIELDS, Page, ROWS, Row, WANTS_CELL};

pub(super) const BUCKET_ROWS: usize = 2048;
/// A bucket serves 2¹⁴ columns: 64 KB of heights.
const STRETCH_SHIFT: u32 = 14;

/// What has changed since the last step in ways that cells may have relied on.
#[derive(Debug, Default)]
pub(crate) struct Outdated {
    areas: Vec<Area>,
    pools: IndexSet,
}
reusing_clone!(Outdated { areas, pools });

impl Outdated {
    pub fn add_area(&mut self, area: Area) {
        // Every cell is tested against every area, so keep them few.
        match self.areas.get_mut(7) {
            Some(last) => *last = last.union(area),
            None => self.areas.push(area),
        }
    }

    pub fn add_pool(&mut self, pool: u32) {
        self.pools.insert(pool);
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.pools.clear();
    }
}

/// A row on its way between buckets.
#[derive(Debug, Clone, Copy)]
pub(super) struct Loose(Row, pub Traits);

/// What a bucket's step did with the rows that now read another stretch of columns.
#[derive(Debug, Clone, Default)]
pub(crate) struct Moves {
    leaving: Vec<(usize, u32)>,
    /// Each that left, with its new stretch.
    pub(super) strays: Vec<(Loose, u32)>,
    /// Each entity that filled a gap, with its new row.
    pub(super) shifted: Vec<(u32, usize)>,
}

#[derive(Debug, Default)]
pub(super) struct Bucket {
    /// Which stretch of columns it is for.
    pub stretch: u32,
    pages: Vec<Page>,
    traits: Vec<Traits>,
}
reusing_clone!(Bucket { stretch, pages, traits });

impl Bucket {
    pub fn len(&self) -> usize {
        self.traits.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..]) + size_of_val(&self.traits[..])
    }

    pub fn shrink_to_fit(&mut self) {
        self.pages.shrink_to_fit();
        self.traits.shrink_to_fit();
    }

    pub fn body(&self, row: usize) -> Body {
        self.pages[row / ROWS].body(row % ROWS, self.traits[row])
    }

    /// Asks for what an edit of a row reads to be brought into cache.
    pub fn fetch(&self, row: usize) {
        prefetch(&self.traits, row);
        let page: &[u32] = bytemuck::cast_slice(&self.pages[row / ROWS..]);
        (0..EDITED_FIELDS).for_each(|field| prefetch(page, field * ROWS + row % ROWS));
    }

    pub fn entity_at(&self, row: usize) -> Option<u32> {
        self.traits.get(row).map(|traits| traits.index)
    }

    pub fn push_without_cell(&mut self, body: &Body) -> usize {
        let row = self.push(Loose(Row::default(), body.traits));
        self.pages[row / ROWS].set_body(row % ROWS, body);
        self.pages[row / ROWS].flags[row % ROWS] = WANTS_CELL;
        row
    }

    pub fn copy(&self, row: usize) -> Loose {
        Loose(self.pages[row / ROWS].row(row % ROWS), self.traits[row])
    }

    pub fn push(&mut self, Loose(values, traits): Loose) -> usize {
        let row = self.len();
        if row.is_multiple_of(ROWS) {
            push_gently(&mut self.pages, Page::zeroed());
        }
        self.pages[row / ROWS].set_row(row % ROWS, values);
        push_gently(&mut self.traits, traits);
        row
    }

    /// Removes a row, and moves the last into its place.
    pub fn swap_remove(&mut self, row: usize) {
        let last = self.len() - 1;
        let moved = self.pages[last / ROWS].row(last % ROWS);
        self.pages[row / ROWS].set_row(row % ROWS, moved);
        self.pages.truncate(last.div_ceil(ROWS));
        self.traits.swap_remove(row);
    }

    /// The stretch of columns that a row reads, if that is not this bucket's.
    pub fn better_stretch(&self, row: usize) -> Option<u32> {
        let (page, row) = (&self.pages[row / ROWS], row % ROWS);
        let column = page.first_column[row] as u32
            + page.column_at_zero[row].at_most(page.last_column[row]) as u32;
        let reads = page.cell_bounds(row).is_some() && page.first_column[row] != 0;
        Some(column >> STRETCH_SHIFT).filter(|&stretch| reads && stretch != self.stretch)
    }

    /// Writes a body back. If that takes it out of its cell, it wants a new one.
    pub fn store(&mut self, row: usize, body: &Body, waters: &Waters<'_>) {
        let old = std::mem::replace(&mut self.traits[row], body.traits);
        let (page, row) = (&mut self.pages[row / ROWS], row % ROWS);
        page.set_body(row, body);
        let cached = |traits: &Traits| (traits.origin, traits.drag, traits.buoyancy, traits.layers);
        match page.cell_bounds(row) {
            Some(bounds)
                if bounds.holds(body.motion.position) && cached(&old) == cached(&body.traits) =>
            {
                page.set_quiet(row, &body.traits, waters);
            }
            Some(_) => page.flags[row] = WANTS_CELL,
            None => {}
        }
    }

    pub fn find_cell(&mut self, row: usize, waters: &Waters<'_>, survey: &mut Survey) {
        let body = self.body(row);
        let (page, row) = (&mut self.pages[row / ROWS], row % ROWS);
        page.forget_cell(row);
        if let Some(cell) = survey.find_cell(&body, waters) {
            page.set_cell(row, &cell, &body.traits, waters);
            page.set_quiet(row, &body.traits, waters);
        }
    }

    fn forget_cells(&mut self, outdated: &Outdated) {
        if outdated.areas.is_empty() && outdated.pools.is_untouched() {
            return;
        }
        for (page, traits) in self.pages.iter_mut().zip(self.traits.chunks(ROWS)) {
            for (row, traits) in traits.iter().enumerate() {
                let touches = |area: &Area| {
                    // Liquid that appears on the surface above changes the cell too.
                    let half = glam::Vec2::new(
                        page.half_width[row],
                        page.half_height[row] + crate::limits::RIPPLE_HEIGHT,
                    );
                    page.cell_bounds(row)
                        .is_some_and(|cell| traits.origin.cover(cell.grown(half)).overlaps(*area))
                };
                if page.home(row).is_some_and(|pool| outdated.pools.contains(pool))
                    || outdated.areas.iter().any(touches)
                {
                    page.forget_cell(row);
                }
            }
        }
    }
}
