//! Which row each entity is in, and moving it between rows.

use std::num::NonZeroU32;

use super::Entities;
use super::bucket::{BUCKET_ROWS, Bucket, PAGE_ROWS};
use super::layout::{Class, FieldsMut, Kind, Layout};
use crate::base::buffer::{push_gently, reserve_gently};
use crate::base::grid::Entries;
use crate::base::math::{IRect, UNITS};
use crate::base::simd::Strided;
use crate::entity::context::{Context, Environment, with_search};
use crate::entity::state::{Entity, Tags};

/// A change wakes sleepers this far away, in shape units.
const WAKE_MARGIN: i32 = 4 * UNITS as i32;

/// A group is 2¹⁴ columns: 64 KB of heights.
pub(crate) const COLUMN_GROUP_SHIFT: u32 = 14;

/// The group of columns that an entity reads, if that matters. Hosted entities stay in the order of
/// their ids instead, which is that of their poses and forces.
pub(crate) fn column_group(
    entity: &Entity,
    context: &Context,
    environment: &Environment,
) -> Option<u32> {
    let first =
        context.slabs.first().filter(|_| environment.is_large && entity.hosting.is_none())?;
    let columns = environment.fluid.pools.reading(first.1).0.columns;
    let column = columns.locate(entity.body.origin.x, entity.body.motion.position.x).index;
    (column != 0).then_some(column as u32 >> COLUMN_GROUP_SHIFT)
}

/// A bucket and a row in it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place(NonZeroU32);

impl Place {
    pub const UNSET: Self = Self(NonZeroU32::MAX);

    fn new(bucket: usize, row: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add((bucket * BUCKET_ROWS + row) as u32))
    }

    #[inline]
    pub fn get(self) -> (usize, usize) {
        let at = self.0.get() as usize - 1;
        (at / BUCKET_ROWS, at % BUCKET_ROWS)
    }
}

/// The rows that a bucket's step found to be of another class now.
#[derive(Debug, Clone, Default)]
pub(crate) struct Moves {
    leaving: Vec<usize>,
    /// Each one's class, and all their fields, one after another.
    migrants: Vec<(Class, Tags)>,
    fields: Vec<f32>,
    /// Each entity that filled a gap, with its new row.
    shifted: Vec<(u32, usize)>,
}

impl Moves {
    /// Returns the fields, all zero, that `row` is to have in its new class.
    pub fn send(&mut self, row: usize, layout: &Layout, tags: Tags) -> FieldsMut<'_> {
        let start = self.fields.len();
        self.leaving.push(row);
        push_gently(&mut self.migrants, (layout.class, tags));
        reserve_gently(&mut self.fields, layout.fields);
        self.fields.resize(start + layout.fields, 0.0);
        Strided { zero: 0.0, values: &mut self.fields[start..], stride: 1 }
    }

    /// Takes out the rows that were sent, which were in order, here where they are in cache.
    pub fn close_gaps(&mut self, bucket: &mut Bucket) {
        for row in self.leaving.drain(..).rev() {
            self.shifted.extend(bucket.swap_remove(row).map(|entity| (entity, row)));
        }
    }
}

impl Entities {
    #[inline]
    pub(in crate::entity) fn row_of(&self, index: u32) -> (&Bucket, usize) {
        let (bucket, row) = self.places[index].get();
        (&self.buckets[bucket], row)
    }

    /// Gives a row to a new entity, with its context at once, or a crowd would all pass through the first buckets and leave them
    /// oversized.
    pub(super) fn admit_awake(&mut self, entity: &Entity, environment: &Environment) {
        let kind = Kind::of(entity, self.shapes.get(entity.tags.index));
        with_search(|search| {
            let context = search.find(entity, environment);
            let group = context.and_then(|context| column_group(entity, context, environment));
            self.admit(entity, Class::awake(kind, context, group.unwrap_or(0)), context);
        });
    }

    /// Gives a row to an entity that has none.
    pub(super) fn admit(&mut self, entity: &Entity, class: Class, context: Option<&Context>) {
        let (bucket, row) = self.add_row(class, entity.tags);
        let Bucket { layout, pages, entries, .. } = &mut self.buckets[bucket];
        layout.set_new(&mut pages.row_mut(row), entity, self.shapes.get(entity.tags.index));
        context.iter().for_each(|context| layout.set_context(&mut pages.row_mut(row), context));
        if class.is_asleep() {
            push_gently(entries, Entries::default());
            self.sleepers.insert(entity.body.area(), entity.tags.index, &mut entries[row]);
            self.asleep += 1;
        }
    }

    fn add_row(&mut self, class: Class, tags: Tags) -> (usize, usize) {
        let bucket = self.bucket_with_room(class);
        let row = self.buckets[bucket].push(tags);
        self.places[tags.index] = Place::new(bucket, row);
        (bucket, row)
    }

    fn bucket_with_room(&mut self, class: Class) -> usize {
        let fits = |bucket: &Bucket| bucket.class() == class && bucket.len() < BUCKET_ROWS;
        let known = self.open_buckets.binary_search_by(|open| open.0.cmp(&class));
        let open = known.map(|at| self.open_buckets[at].1);
        if let Some(open) = open.ok().filter(|&open| fits(&self.buckets[open])) {
            return open;
        }
        let found = self.buckets.iter().position(|bucket| bucket.len() > 0 && fits(bucket));
        // A bucket keeps its memory, so one that has held wide rows is saved for wide rows.
        let found = found.or_else(|| {
            let (fields, empty) = (
                Layout::new(class).fields,
                self.buckets.iter().enumerate().filter(|(_, bucket)| bucket.len() == 0),
            );
            let misfit = |bucket: &Bucket| (bucket.widest < fields, bucket.widest.abs_diff(fields));
            empty.min_by_key(|(_, bucket)| misfit(bucket)).map(|(at, _)| at)
        });
        let open = found.unwrap_or(self.buckets.len());
        if open == self.buckets.len() {
            self.buckets.push(Bucket::default());
        }
        self.buckets[open].set_class(class);
        // Or every class that the world has ever had would stay in the list.
        self.open_buckets.retain(|&(other, bucket)| other != class && bucket != open);
        let at = self.open_buckets.partition_point(|open| open.0 < class);
        self.open_buckets.insert(at, (class, open));
        open
    }

    /// Takes an entity out of its row, which the last one there then fills.
    pub(super) fn evict(&mut self, index: u32) -> (Entity, Kind) {
        let place = self.places[index];
        let (bucket, row) = (&mut self.buckets[place.get().0], place.get().1);
        let found = (bucket.entity(row), bucket.class().kind);
        if bucket.class().is_asleep() {
            self.sleepers.remove(&mut bucket.entries.swap_remove(row));
            self.asleep -= 1;
        }
        if let Some(moved) = bucket.swap_remove(row) {
            self.places[moved] = place;
        }
        found
    }

    /// Notes where the rows are that filled the gaps in a `bucket`. This comes before any arrive.
    pub fn note_shifts(&mut self, bucket: usize, moves: &mut Moves) {
        for (index, row) in moves.shifted.drain(..) {
            self.places[index] = Place::new(bucket, row);
        }
    }

    pub fn take_in(&mut self, moves: &mut Moves) {
        let mut fields = &moves.fields[..];
        for (class, tags) in moves.migrants.drain(..) {
            let (bucket, row) = self.add_row(class, tags);
            let Bucket { layout, pages, .. } = &mut self.buckets[bucket];
            let slots = pages.row_mut(row).values.iter_mut().step_by(PAGE_ROWS);
            slots.zip(&fields[..layout.fields]).for_each(|(slot, &value)| *slot = value);
            fields = &fields[layout.fields..];
        }
        moves.fields.clear();
    }

    /// Moves an entity that is awake to the end of a bucket for another group of columns.
    #[cfg(test)]
    pub fn regroup(&mut self, index: u32, column_group: u32) {
        let ((bucket, row), mut moves) = (self.row_of(index), Moves::default());
        if !bucket.class().is_asleep() {
            let layout = Layout::new(Class { column_group, ..bucket.class() });
            let mut copy = moves.send(row, &layout, bucket.tags[row]);
            (0..layout.fields)
                .for_each(|field| copy.set(field, bucket.pages.row(row).get::<f32>(field)));
            self.evict(index);
            self.take_in(&mut moves);
        }
    }

    pub fn put_to_sleep(&mut self, index: u32) {
        let (entity, kind) = self.evict(index);
        self.admit(&entity, Class::asleep(kind), None);
    }

    #[inline]
    pub fn wake(&mut self, index: u32) {
        if self.is_asleep(index) {
            let (mut entity, kind) = self.evict(index);
            entity.body.motion.still_ticks = 0.0;
            self.admit(&entity, Class::awake(kind, None, 0), None);
        }
    }

    /// Wakes whatever sleeps in or beside `area`. `found` is scratch.
    #[inline]
    pub fn wake_in(&mut self, area: IRect, found: &mut Vec<u32>) {
        if self.asleep > 0 {
            self.sleepers.query(area.grown(WAKE_MARGIN), |_, index| found.push(index));
            found.drain(..).for_each(|index| self.wake(index));
        }
    }
}
