//! Rows of one class, and one task for a thread.
//!
//! Sixteen rows make a page, with a cache line for each field. Which bucket or row an entity is in
//! never shows in a result.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};

use super::layout::{BODY, Class, Fields, FieldsMut, Layout};
use crate::base::buffer::{push_gently, reserve_gently};
use crate::base::grid::Entries;
use crate::base::simd::{Lanes, MAX_LANES, Strided, WORDS_A_LINE, prefetch};
use crate::entity::state::{Body, Entity, Tags};

pub(crate) const BUCKET_ROWS: usize = 2048;
pub(crate) const PAGE_ROWS: usize = MAX_LANES;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; PAGE_ROWS]);

/// The fields of all the rows. Those past the last row are zero.
#[derive(Debug, Default)]
pub(crate) struct Pages {
    lines: Vec<Line>,
    fields: usize,
}
reusing_clone!(Pages { lines, fields });

/// Where the vector of rows that begins at `row` lies, among pages of this many `fields`.
#[cfg_attr(optimised, inline(always))]
fn span_of<L: Lanes>(row: usize, fields: usize) -> Range<usize> {
    let start = row / PAGE_ROWS * PAGE_ROWS * fields + row % PAGE_ROWS;
    start..start + (fields * PAGE_ROWS - PAGE_ROWS + L::COUNT)
}

/// A bucket's pages, borrowed for the length of a kernel.
pub(crate) struct AllPages<'a> {
    values: &'a mut [f32],
    fields: usize,
}

impl AllPages<'_> {
    /// Asks for the first or second `half` of as much as the vector at `row` takes up. A page is read
    /// in too many strides for the CPU to guess, and requests in a burst would queue.
    #[cfg_attr(optimised, inline(always))]
    pub fn fetch_share<L: Lanes>(&self, row: usize, half: usize) {
        let share = (self.fields * L::COUNT).div_ceil(2 * WORDS_A_LINE);
        for line in half * share..(half + 1) * share {
            prefetch(self.values, row * self.fields + line * WORDS_A_LINE);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn rows<L: Lanes>(&self, zero: L, row: usize) -> Fields<'_, L> {
        Strided { zero, values: &self.values[span_of::<L>(row, self.fields)], stride: PAGE_ROWS }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn rows_mut<L: Lanes>(&mut self, zero: L, row: usize) -> FieldsMut<'_, L> {
        let values = &mut self.values[span_of::<L>(row, self.fields)];
        Strided { zero, values, stride: PAGE_ROWS }
    }
}

impl Pages {
    #[cfg_attr(optimised, inline(always))]
    pub fn all(&mut self) -> AllPages<'_> {
        // Saying so here spares a kernel its bounds checks on these fields.
        assert!(self.fields >= Layout::slab(1) && self.fields < 1 << 16, "awake rows have a slab");
        AllPages { values: bytemuck::cast_slice_mut(&mut self.lines), fields: self.fields }
    }

    /// The vector of rows that begins at `row`.
    #[cfg_attr(optimised, inline(always))]
    pub fn rows<L: Lanes>(&self, zero: L, row: usize) -> Fields<'_, L> {
        let values = &bytemuck::cast_slice(&self.lines)[span_of::<L>(row, self.fields)];
        Strided { zero, values, stride: PAGE_ROWS }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn rows_mut<L: Lanes>(&mut self, zero: L, row: usize) -> FieldsMut<'_, L> {
        let values = &mut bytemuck::cast_slice_mut(&mut self.lines)[span_of::<L>(row, self.fields)];
        Strided { zero, values, stride: PAGE_ROWS }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn row(&self, row: usize) -> Fields<'_> {
        self.rows(0.0, row)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn row_mut(&mut self, row: usize) -> FieldsMut<'_> {
        self.rows_mut(0.0, row)
    }

    /// One field of all the rows in the page of `row`.
    #[inline]
    pub fn line(&self, row: usize, field: usize) -> &[f32; PAGE_ROWS] {
        &self.lines[row / PAGE_ROWS * self.fields + field].0
    }

    pub fn fetch_all(&self) {
        (0..self.lines.len()).for_each(|line| prefetch(&self.lines, line));
    }

    /// Asks for some of a row's fields to be brought into cache. It need not exist.
    #[cfg_attr(optimised, inline(always))]
    pub fn fetch(&self, row: usize, fields: Range<usize>) {
        fields.for_each(|field| prefetch(&self.lines, row / PAGE_ROWS * self.fields + field));
    }
}

#[derive(Debug, Default)]
pub(crate) struct Bucket {
    pub layout: Layout,
    pub pages: Pages,
    pub tags: Vec<Tags>,
    /// Of sleepers alone: each one's place in the grid that wakes them.
    pub(super) entries: Vec<Entries>,
    /// The most fields that its rows have had, and so that it has memory for.
    pub(super) widest: usize,
}
reusing_clone!(Bucket { layout, pages, tags, entries, widest });

/// A copy into these keeps any that are spare, emptied, so that a rollback allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Buckets(Vec<Bucket>);

impl Clone for Buckets {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.resize_with(self.0.len().max(source.0.len()), Bucket::default);
        let empty = Bucket::default();
        for (at, bucket) in self.0.iter_mut().enumerate() {
            bucket.clone_from(source.0.get(at).unwrap_or(&empty));
        }
    }
}

impl Deref for Buckets {
    type Target = Vec<Bucket>;

    fn deref(&self) -> &Vec<Bucket> {
        &self.0
    }
}

impl DerefMut for Buckets {
    fn deref_mut(&mut self) -> &mut Vec<Bucket> {
        &mut self.0
    }
}

impl Bucket {
    pub fn len(&self) -> usize {
        self.tags.len()
    }

    pub fn class(&self) -> Class {
        self.layout.class
    }

    /// It must be empty.
    pub(super) fn set_class(&mut self, class: Class) {
        self.layout = Layout::new(class);
        self.pages.fields = self.layout.fields;
        self.widest = self.widest.max(self.layout.fields);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages.lines[..])
            + size_of_val(&self.tags[..])
            + size_of_val(&self.entries[..])
    }

    pub fn shrink_to_fit(&mut self) {
        self.widest = self.layout.fields;
        self.pages.lines.shrink_to_fit();
        self.tags.shrink_to_fit();
        self.entries.shrink_to_fit();
    }

    #[inline]
    pub fn body(&self, row: usize) -> Body {
        self.pages.row(row).get(BODY)
    }

    #[inline]
    pub fn entity(&self, row: usize) -> Entity {
        self.layout.entity(self.pages.row(row), self.tags[row])
    }

    #[inline]
    pub fn set_entity(&mut self, row: usize, entity: &Entity) {
        self.tags[row] = entity.tags;
        self.layout.set_entity(&mut self.pages.row_mut(row), entity);
    }

    /// Adds a row of zeros.
    pub(super) fn push(&mut self, tags: Tags) -> usize {
        let (row, Pages { lines, fields }) = (self.tags.len(), &mut self.pages);
        if row.is_multiple_of(PAGE_ROWS) {
            reserve_gently(lines, *fields);
            lines.resize(lines.len() + *fields, Line::zeroed());
        }
        push_gently(&mut self.tags, tags);
        row
    }

    /// Removes a row, and moves the last into its place. Returns that one's index, if it moved.
    pub fn swap_remove(&mut self, row: usize) -> Option<u32> {
        let (last, pages) = (self.tags.len() - 1, &mut self.pages);
        let (from, to) =
            (span_of::<f32>(last, pages.fields).start, span_of::<f32>(row, pages.fields).start);
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut pages.lines);
        for at in (0..pages.fields).map(|field| field * PAGE_ROWS) {
            values[to + at] = values[from + at];
            values[from + at] = 0.0;
        }
        pages.lines.truncate(last.div_ceil(PAGE_ROWS) * pages.fields);
        self.tags.swap_remove(row);
        self.tags.get(row).map(|tags| tags.index)
    }
}
