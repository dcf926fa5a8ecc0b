//! The vector path: a tick for every body that stays in its cell and causes no event.
//!
//! Each page takes three short loops: vector indices, scalar loads of the columns (gather
//! instructions are no faster), then branch-free physics. A row that meets anything unusual is
//! left untouched and reported, for the scalar path to step.

use super::page::{Page, QUIET_DRY, QUIET_WET, ROUND, ROWS, SOLID_SIDES, SPANNED};
use crate::entity::float::{self, Hold};
use crate::limits::RIPPLE_HEIGHT;
use crate::pool::Surface;
use crate::ripple::Ruler;
use crate::simd::{IntLanes, Kernel, Lanes, prefetch};

pub(super) struct StepRows<'a> {
    pub pages: &'a mut [Page],
    pub rows: usize,
    pub heights: &'a [f32],
    pub gravity: f32,
    pub dt: f32,
    pub half_second: f32,
    pub may_sleep: bool,
    /// For each page, a bit for each row that was left.
    pub left_over: &'a mut [u64],
}

/// For each of a body's three sample points, the column before it and how far it is to the next.
#[repr(align(64))]
struct Places {
    index: [[i32; ROWS]; 3],
    share: [[f32; ROWS]; 3],
}

/// The heights of those two columns.
#[repr(align(64))]
struct Samples {
    first: [[f32; ROWS]; 3],
    next: [[f32; ROWS]; 3],
}

impl Kernel for StepRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let floats = [[0.0; ROWS]; 3];
        let mut samples = Samples { first: floats, next: floats };
        let [mut places, mut coming] =
            [(); 2].map(|()| Places { index: [[0; ROWS]; 3], share: floats });
        let (mut places, mut coming) = (&mut places, &mut coming);
        let (pages, left_over) =
            (std::mem::take(&mut self.pages), std::mem::take(&mut self.left_over));
        let vectors_in =
            |page: usize| self.rows.saturating_sub(page * ROWS).min(ROWS).div_ceil(L::COUNT);
        for vector in 0..vectors_in(0) {
            locate(zero, &pages[0], vector * L::COUNT, places);
        }
        for index in 0..pages.len() {
            load_columns(self.heights, vectors_in(index) * L::COUNT, places, &mut samples);
            let mut done = 0;
            for vector in 0..vectors_in(index).min(ROWS / L::COUNT) {
                let at = vector * L::COUNT;
                if vector < vectors_in(index + 1) {
                    locate(zero, &pages[index + 1], at, coming);
                    fetch_ahead(
                        self.heights,
                        &coming.index[1][at..at + L::COUNT],
                        &pages[index + 1..],
                        at,
                    );
                }
                done |=
                    u64::from(self.advance(zero, &mut pages[index], at, places, &samples)) << at;
            }
            let rows = (self.rows - index * ROWS).min(ROWS);
            left_over[index] = !done & u64::MAX >> (ROWS - rows);
            std::mem::swap(&mut places, &mut coming);
        }
    }
}

/// Fetches the next page's columns, and this vector's share of the page after that. Waiting for
/// memory is otherwise half of the time.
#[inline(always)]
fn fetch_ahead(heights: &[f32], columns: &[i32], later_pages: &[Page], at: usize) {
    const BYTES_A_ROW: usize = size_of::<Page>() / ROWS;
    columns.iter().for_each(|&column| prefetch(heights, column as usize));
    for line in 0..(columns.len() * BYTES_A_ROW).div_ceil(64) {
        prefetch::<u8>(
            bytemuck::cast_slice(later_pages),
            size_of::<Page>() + at * BYTES_A_ROW + 64 * line,
        );
    }
}

#[inline(always)]
fn locate<L: Lanes>(zero: L, page: &Page, at: usize, places: &mut Places) {
    let ruler = Ruler {
        start: zero.load_ints(&page.first_column[at..]),
        zero: zero.load(&page.column_at_zero[at..]),
        per_px: zero.load(&page.columns_per_px[at..]),
        last: zero.load(&page.last_column[at..]),
    };
    let xs = Surface::sample_points(zero.load(&page.x[at..]), zero.load(&page.half_width[at..]));
    for (point, x) in xs.into_iter().enumerate() {
        let (index, share) = ruler.locate(x);
        index.store(&mut places.index[point][at..]);
        share.store(&mut places.share[point][at..]);
    }
}

#[inline(always)]
fn load_columns(heights: &[f32], rows: usize, places: &Places, samples: &mut Samples) {
    for row in 0..rows.min(ROWS) {
        for point in 0..3 {
            // A row with no cell may point anywhere, and what it reads is thrown away.
            let index = places.index[point][row] as u32 as usize;
            if let Some(&[first, next]) = heights.get(index..index.wrapping_add(2)) {
                (samples.first[point][row], samples.next[point][row]) = (first, next);
            }
        }
    }
}

impl StepRows<'_> {
    /// Steps the rows from `at` that can be stepped here, and returns a bit for each.
    #[inline(always)]
    fn advance<L: Lanes>(
        &self,
        zero: L,
        page: &mut Page,
        at: usize,
        places: &Places,
        samples: &Samples,
    ) -> u32 {
        macro_rules! load {
            ($field:expr) => {
                zero.load(&$field[at..])
            };
        }
        macro_rules! height {
            ($point:literal) => {
                Ruler::<L, _>::blend(
                    load!(samples.first[$point]),
                    load!(samples.next[$point]),
                    load!(places.share[$point]),
                )
            };
        }
        let flags = zero.load_ints(&page.flags[at..]);
        let (x, y, half_height) = (load!(page.x), load!(page.y), load!(page.half_height));
        let (velocity, was_wet, was_calm) =
            ([load!(page.vx), load!(page.vy)], load!(page.wet), load!(page.calm));

        // Immersion.
        let (level, ripple) =
            (load!(page.level), Surface::mean_ripple([height!(0), height!(1), height!(2)]));
        let surface = level + ripple;
        let (touching_at, covered_at) = (surface - half_height, surface + half_height);
        let wet = touching_at.less(y);
        let share = L::select(
            wet,
            float::wet_share(surface, y, half_height, L::has_flag(flags, ROUND)),
            zero,
        );

        // Forces.
        let hold = Hold {
            share,
            reach: share,
            density: load!(page.density),
            drag: load!(page.drag),
            flow: [load!(page.flow), zero],
        };
        let afloat = float::in_liquid(velocity, was_wet, half_height, &hold, self.gravity, self.dt);
        let falling = float::in_air(velocity, self.gravity, self.dt);
        let free = [L::select(wet, afloat[0], falling[0]), L::select(wet, afloat[1], falling[1])];

        // Motion.
        let (left, top, right, bottom) =
            (load!(page.left), load!(page.top), load!(page.right), load!(page.bottom));
        let floored = L::has_flag(flags, SOLID_SIDES[2]);
        let [vx, vy] = float::on_floor(free, floored & bottom.less_eq(y));
        let (to_x, to_y) = (x + vx * self.dt, y + vy * self.dt);
        let (hits_left, hits_right, lands) = (to_x.less(left), right.less(to_x), bottom.less(to_y));
        let (to_x, to_y) = (to_x.at_least(left).at_most(right), to_y.at_most(bottom));
        let new_velocity =
            [L::select(hits_left | hits_right, zero, vx), L::select(lands, zero, vy)];
        let calm = float::count_calm(was_calm, new_velocity, self.half_second);

        // All that the scalar path must see to.
        let leaves = hits_left & !L::has_flag(flags, SOLID_SIDES[0])
            | hits_right & !L::has_flag(flags, SOLID_SIDES[1])
            | lands & !floored
            | to_y.less(top);
        let gentle = (to_y - y).abs().less_eq(half_height) | covered_at.less_eq(y.at_most(to_y));
        let stays_wet = L::has_flag(flags, QUIET_WET) & touching_at.less(y.at_most(to_y)) & gentle;
        let stays_dry = L::has_flag(flags, QUIET_DRY) & y.at_least(to_y).less_eq(touching_at);
        let mut done = (stays_wet | stays_dry) & !leaves;
        if self.may_sleep {
            let beyond_ripples = (half_height + (RIPPLE_HEIGHT - 1.0)).less((level - to_y).abs());
            let sleepy = zero.splat(self.half_second).less_eq(calm)
                & (beyond_ripples | ripple.abs().less_eq(zero) | !L::has_flag(flags, SPANNED));
            done = done & !sleepy;
        }

        L::select(done, to_x, x).store(&mut page.x[at..]);
        L::select(done, to_y, y).store(&mut page.y[at..]);
        L::select(done, new_velocity[0], velocity[0]).store(&mut page.vx[at..]);
        L::select(done, new_velocity[1], velocity[1]).store(&mut page.vy[at..]);
        L::select(done, share, was_wet).store(&mut page.wet[at..]);
        L::select(done, calm, was_calm).store(&mut page.calm[at..]);
        L::bits(done)
    }
}
