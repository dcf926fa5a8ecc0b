//! One tick of a bucket: the vector path, then the scalar path for the rows that it left.
//!
//! On a large level those few rows would spend most of their time waiting for memory, one miss
//! after another, so what the first of them will read is fetched abreast.

use std::hint::black_box;

use glam::Vec2;

use super::cell::{searched, widest_cell};
use super::kernel::{Rules, StepRows};
use super::page::{ROWS, WANTS_CELL, is_in};
use super::{BUCKET_ROWS, Bucket, Moves, Outdated, STRETCH_SHIFT};
use crate::buffer::{fill, set_bits};
use crate::entity::body::Body;
use crate::entity::report::{Conditions, Scratch};
use crate::entity::triggers::WELL_CLEAR;
use crate::entity::upright;
use crate::math::Area;
use crate::pool::Alone;
use crate::simd::{FETCHED_AT_ONCE, WORDS_A_LINE, prefetch};

/// With this many rows, a bucket reads a good share of its stretch.
const DENSE_ROWS: usize = 256;
/// A row with no cell looks for one on one tick in this many.
const RETRY_TICKS: u64 = 16;

impl Bucket {
    pub fn step(
        &mut self,
        outdated: &Outdated,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        // The kernel fetches each later page during the one before.
        prefetch(&self.pages, 0);
        self.forget_cells(outdated);
        let (heights, mut left_over) =
            (conditions.waters.ripples.heights(), [0; BUCKET_ROWS / ROWS]);
        if conditions.is_large {
            self.fetch_columns(heights);
        }
        let Conditions { gravity, dt, may_sleep, .. } = *conditions;
        let rules = Rules { gravity, dt, may_sleep, half_second: conditions.half_second().into() };
        let (rows, pages) = (self.traits.len(), &mut self.pages[..]);
        conditions.engine.run(StepRows { pages, rows, heights, rules, left_over: &mut left_over });

        let pages = left_over[..self.pages.len()].iter().zip((0..).step_by(ROWS));
        let rows =
            pages.flat_map(|(&rows, first)| set_bits(rows).map(move |row| first + row as usize));
        if conditions.is_large {
            self.fetch_surroundings(rows.clone(), conditions);
        }
        rows.for_each(|row| self.step_scalar(row, conditions, scratch));
        self.send_off(&mut scratch.moves);
    }

    /// Takes out the rows that belong elsewhere, here where they are in cache.
    fn send_off(&mut self, moves: &mut Moves) {
        for (row, stretch) in moves.leaving.drain(..).rev() {
            moves.strays.push((self.copy(row), stretch));
            self.swap_remove(row);
            moves.shifted.extend(self.entity_at(row).map(|entity| (entity, row)));
        }
    }

    /// Reading its stretch in order is far quicker than missing the cache for each row.
    fn fetch_columns(&self, heights: &[f32]) {
        if self.len() >= DENSE_ROWS {
            let stretch =
                heights.chunks(1 << STRETCH_SHIFT).nth(self.stretch as usize).unwrap_or_default();
            let lines = stretch.chunks_exact(WORDS_A_LINE);
            black_box(lines.fold(0, |bits, line| bits | line[0].to_bits()));
        }
    }

    fn fetch_surroundings(
        &self,
        rows: impl Iterator<Item = usize> + Clone,
        conditions: &Conditions<'_>,
    ) {
        for row in rows.clone().take(4 * FETCHED_AT_ONCE) {
            prefetch(&self.traits, row);
            if let Some(home) = self.pages[row / ROWS].home(row % ROWS) {
                conditions.waters.pools.fetch(home);
            }
        }
        let searches = rows.take(4 * FETCHED_AT_ONCE).filter_map(|row| {
            let body = self.body(row);
            let margin = match body.traits.clear {
                0 => upright::likely_travel(&body, conditions),
                _ => Vec2::splat(WELL_CLEAR),
            };
            let within = self.pages[row / ROWS].alone_within(row % ROWS);
            let is_spared = within.is_some_and(|within| within.encloses(body.rect().grown(margin)));
            (!is_spared).then(|| searched(&body, widest_cell(&body)))
        });
        let mut areas = [Area::default(); FETCHED_AT_ONCE];
        let count = fill(&mut areas, searches);
        conditions.waters.fetch(&areas, count);
    }

    fn step_scalar(&mut self, row: usize, conditions: &Conditions<'_>, scratch: &mut Scratch) {
        let mut body = self.body(row);
        scratch.nearby.alone = self.alone(row, &body, conditions);
        upright::step(&mut body, conditions, scratch);
        scratch.nearby.alone = None;
        self.store(row, &body, &conditions.waters);
        let flags = self.pages[row / ROWS].flags[row % ROWS];
        let turn = conditions.waters.tick.wrapping_add(body.traits.index.into());
        if flags == WANTS_CELL || flags == 0 && turn.is_multiple_of(RETRY_TICKS) {
            self.find_cell(row, &conditions.waters, &mut scratch.survey);
            scratch.moves.leaving.extend(self.better_stretch(row).map(|stretch| (row, stretch)));
        }
        scratch.tally.scalar_entities += 1;
    }

    /// What a row's cell says of its surroundings. Falling asleep, or leaving another pool, can
    /// depend on liquid beyond that.
    fn alone(&self, row: usize, body: &Body, conditions: &Conditions<'_>) -> Option<Alone> {
        let (page, waters) = (&self.pages[row / ROWS], &conditions.waters);
        let (within, pool) = (page.alone_within(row % ROWS)?, page.home(row % ROWS)?);
        let room = waters.pools.table[pool].sole_room?;
        let may_settle =
            conditions.may_sleep && body.motion.calm + 1.0 >= conditions.half_second().into();
        let knows_no_other = body.traits.inside == 0 || is_in(pool, &body.traits, waters);
        (knows_no_other && !may_settle).then_some(Alone { within, pool, room })
    }
}
