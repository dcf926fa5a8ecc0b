//! Where each entity is kept, and moving it between those places.

use std::num::NonZeroU32;

use super::rows::{BUCKET_ROWS, Bucket, Loose};
use super::{Actor, Body, Entities, Scratch};
use crate::buffer::push_gently;
use crate::grid::Entries;
use crate::math::{Area, UNITS};

/// A change wakes sleepers this far away, in shape units: a little more than an Exit's margin.
const WAKE_MARGIN: i32 = 4 * UNITS as i32;

#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    Row { bucket: usize, row: usize },
    Sleeper(usize),
    Actor(usize),
}

/// A [`Place`] in four bytes: its kind in the lowest two bits.
#[derive(Debug, Clone, Copy)]
pub(super) struct PackedPlace(NonZeroU32);

impl From<Place> for PackedPlace {
    fn from(place: Place) -> Self {
        let (kind, at) = match place {
            Place::Row { bucket, row } => (1, bucket * BUCKET_ROWS + row),
            Place::Sleeper(at) => (2, at),
            Place::Actor(at) => (3, at),
        };
        Self(NonZeroU32::new((at as u32) << 2 | kind).expect("no kind is zero"))
    }
}

impl Entities {
    pub(super) fn place(&self, index: u32) -> Place {
        let bits = self.places[index].0.get() as usize;
        match (bits & 3, bits >> 2) {
            (1, at) => Place::Row { bucket: at / BUCKET_ROWS, row: at % BUCKET_ROWS },
            (2, at) => Place::Sleeper(at),
            (_, at) => Place::Actor(at),
        }
    }

    fn set_place(&mut self, index: u32, place: Place) {
        self.places[index] = place.into();
    }

    /// Finds a place for an awake entity that has none.
    pub(super) fn admit(&mut self, actor: Actor) {
        if actor.hull.is_none() && actor.swimmer.is_none() {
            return self.add_row(&actor.body);
        }
        self.set_place(actor.body.traits.index, Place::Actor(self.actors.len()));
        self.actors.push(actor);
    }

    fn add_row(&mut self, body: &Body) {
        let bucket = self.bucket_with_room(0);
        let row = self.buckets[bucket].push_without_cell(body);
        self.set_place(body.traits.index, Place::Row { bucket, row });
    }

    fn bucket_with_room(&mut self, stretch: u32) -> usize {
        let fits = |bucket: &Bucket| bucket.stretch == stretch && bucket.len() < BUCKET_ROWS;
        self.open_buckets.resize(self.open_buckets.len().max(stretch as usize + 1), 0);
        let open = &mut self.open_buckets[stretch as usize];
        if !self.buckets.get(*open as usize).is_some_and(fits) {
            let found = self
                .buckets
                .iter()
                .position(fits)
                .or_else(|| self.buckets.iter().position(|bucket| bucket.len() == 0));
            *open = found.unwrap_or(self.buckets.len()) as u32;
            self.buckets.resize_with(self.buckets.len().max(*open as usize + 1), Bucket::default);
            self.buckets[*open as usize].stretch = stretch;
        }
        *open as usize
    }

    /// Takes an entity out of its place, which the last one there then fills.
    pub(super) fn evict(&mut self, index: u32) {
        let place = self.place(index);
        let moved = match place {
            Place::Row { bucket, row } => {
                self.buckets[bucket].swap_remove(row);
                self.buckets[bucket].entity_at(row)
            }
            Place::Sleeper(at) => {
                self.resting.remove(&mut self.sleepers.swap_remove(at).1);
                self.sleepers.get(at).map(|(body, _)| body.traits.index)
            }
            Place::Actor(at) => {
                self.wake(index);
                self.actors.swap_remove(at);
                self.actors.get(at).map(|actor| actor.body.traits.index)
            }
        };
        if let Some(moved) = moved {
            self.set_place(moved, place);
        }
    }

    /// Moves a row to a bucket for the columns that it reads.
    pub(super) fn rehome(&mut self, index: u32) {
        let Place::Row { bucket, row } = self.place(index) else { return };
        if let Some(stretch) = self.buckets[bucket].better_stretch(row) {
            self.move_row(index, stretch);
        }
    }

    pub fn move_row(&mut self, index: u32, stretch: u32) {
        let Place::Row { bucket, row } = self.place(index) else { return };
        let loose = self.buckets[bucket].copy(row);
        self.evict(index);
        self.take_in(loose, stretch);
    }

    /// Finishes the moves that each bucket began in its step.
    pub(super) fn finish_moves(&mut self, for_buckets: &mut [Scratch]) {
        for (bucket, scratch) in for_buckets.iter_mut().enumerate() {
            for (index, row) in scratch.moves.shifted.drain(..) {
                self.set_place(index, Place::Row { bucket, row });
            }
            for (loose, stretch) in scratch.moves.strays.drain(..) {
                self.take_in(loose, stretch);
            }
        }
    }

    fn take_in(&mut self, loose: Loose, stretch: u32) {
        let bucket = self.bucket_with_room(stretch);
        let row = self.buckets[bucket].push(loose);
        self.set_place(loose.1.index, Place::Row { bucket, row });
    }

    pub(super) fn put_to_sleep(&mut self, index: u32) {
        let (body, mut entries) = (self.body(index), Entries::default());
        self.resting.insert(body.area(), index, &mut entries);
        if let Place::Actor(at) = self.place(index) {
            self.actors[at].asleep = Some(entries);
            self.sleeping_actors += 1;
        } else {
            self.evict(index);
            self.set_place(index, Place::Sleeper(self.sleepers.len()));
            push_gently(&mut self.sleepers, (body, entries));
        }
    }

    pub(super) fn wake(&mut self, index: u32) {
        match self.place(index) {
            Place::Row { .. } => {}
            Place::Sleeper(at) => {
                let mut body = self.sleepers[at].0;
                body.motion.calm = 0.0;
                self.evict(index);
                self.add_row(&body);
            }
            Place::Actor(at) => {
                if let Some(mut entries) = self.actors[at].asleep.take() {
                    self.actors[at].body.motion.calm = 0.0;
                    self.resting.remove(&mut entries);
                    self.sleeping_actors -= 1;
                }
            }
        }
    }

    /// Wakes whatever sleeps in or beside `area`. `found` is scratch.
    pub fn wake_in(&mut self, area: Area, found: &mut Vec<u32>) {
        self.resting.query(area.grown(WAKE_MARGIN), |_, index| found.push(index));
        found.drain(..).for_each(|index| self.wake(index));
    }
}
