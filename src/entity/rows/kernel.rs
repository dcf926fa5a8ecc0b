//! The vector path: a tick for every body that stays in its cell and causes no event.
//!
//! A page goes through five short loops: vector indices, scalar loads of the columns (gather
//! instructions are slower), immersion, forces and motion. As one loop it is a single chain of
//! divisions and square roots, too long for the CPU to overlap one vector with the next. A row that
//! meets anything unusual is left untouched and reported, for the scalar path to step.

use super::page::{Floats, Page, QUIET_DRY, QUIET_WET, ROUND, ROWS, SOLID_SIDES, SPANNED};
use crate::entity::float::{self, Hold};
use crate::limits::RIPPLE_HEIGHT;
use crate::pool::Surface;
use crate::ripple::Ruler;
use crate::simd::{IntLanes, Kernel, Lanes, WORDS_A_LINE, prefetch};

pub(super) struct StepRows<'a> {
    pub pages: &'a mut [Page],
    pub rows: usize,
    pub heights: &'a [f32],
    pub rules: Rules,
    /// For each page, a bit for each row that was left.
    pub left_over: &'a mut [u64],
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub gravity: f32,
    pub dt: f32,
    pub half_second: f32,
    pub may_sleep: bool,
}

/// What one loop leaves for the next.
#[repr(align(64))]
struct Passing {
    /// For each of a body's three sample points: the column before it, how far it is on to the
    /// next, and the heights of both.
    column: [[i32; ROWS]; 3],
    between: [Floats; 3],
    heights: [[[f32; 2]; ROWS]; 3],
    ripple: Floats,
    share: Floats,
    afloat: [Floats; 2],
}

impl Kernel for StepRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (floats, three) = ([0.0; ROWS], [[0.0; ROWS]; 3]);
        let column = [[0; ROWS]; 3];
        let mut passing = Passing {
            column,
            between: three,
            heights: [[[0.0; 2]; ROWS]; 3],
            ripple: floats,
            share: floats,
            afloat: [floats; 2],
        };
        for index in 0..self.pages.len() {
            let Some((page, later)) = self.pages[index..].split_first_mut() else { break };
            let rows = (self.rows - index * ROWS).min(ROWS);
            let vectors = 0..rows.div_ceil(L::COUNT).min(ROWS / L::COUNT);
            let mut ahead = Ahead { page: bytemuck::cast_slice(later), fetched: 0 };
            for vector in vectors.clone() {
                locate(zero, page, vector * L::COUNT, &mut passing);
                ahead.fetch(L::COUNT, 2);
            }
            for four in 0..(vectors.end * L::COUNT).div_ceil(4).min(ROWS / 4) {
                load_columns(self.heights, 4 * four, &mut passing);
                ahead.fetch(4, 8);
            }
            for vector in vectors.clone() {
                immerse(zero, page, vector * L::COUNT, &mut passing);
                ahead.fetch(L::COUNT, 4);
            }
            for vector in vectors.clone() {
                push(zero, page, vector * L::COUNT, self.rules, &mut passing);
                ahead.fetch(L::COUNT, 4);
            }
            let mut done = 0;
            for vector in vectors {
                let at = vector * L::COUNT;
                ahead.fetch(L::COUNT, 3);
                done |= u64::from(travel(zero, page, at, self.rules, &passing)) << at;
            }
            debug_assert!(rows < ROWS || ahead.fetched == size_of::<Page>() / 4, "all is fetched");
            self.left_over[index] = !done & u64::MAX >> (ROWS - rows);
        }
    }
}

/// Fetches the next page, which is read in too many strides for the CPU to guess. The requests are
/// spread over all five loops: in bursts they queue, and the kernel takes half as long again.
struct Ahead<'a> {
    page: &'a [u32],
    fetched: usize,
}

impl Ahead<'_> {
    /// Fetches as much as `fields` of `rows` rows take up.
    #[inline(always)]
    fn fetch(&mut self, rows: usize, fields: usize) {
        for word in (0..rows * fields).step_by(WORDS_A_LINE) {
            prefetch(self.page, self.fetched + word);
        }
        self.fetched += rows * fields;
    }
}

#[inline(always)]
fn locate<L: Lanes>(zero: L, page: &Page, at: usize, passing: &mut Passing) {
    let ruler = Ruler {
        start: zero.load_ints(&page.first_column[at..]),
        zero: zero.load(&page.column_at_zero[at..]),
        per_px: zero.load(&page.columns_per_px[at..]),
        last: zero.load(&page.last_column[at..]),
    };
    let xs = Surface::sample_points(zero.load(&page.x[at..]), zero.load(&page.half_width[at..]));
    for (point, x) in xs.into_iter().enumerate() {
        let (column, between) = ruler.locate(x);
        column.store(&mut passing.column[point][at..]);
        between.store(&mut passing.between[point][at..]);
    }
}

#[inline(always)]
fn load_columns(heights: &[f32], first_row: usize, passing: &mut Passing) {
    for row in first_row..first_row + 4 {
        for point in 0..3 {
            let column = passing.column[point][row] as u32 as usize;
            match heights.get(column..column + 2) {
                Some(pair) => passing.heights[point][row].copy_from_slice(pair),
                // A row with no cell may point anywhere. This keeps the compiler from gathering.
                None => std::hint::black_box(()),
            }
        }
    }
}

#[inline(always)]
fn immerse<L: Lanes>(zero: L, page: &Page, at: usize, passing: &mut Passing) {
    let mut heights = [zero; 3];
    for (point, height) in heights.iter_mut().enumerate() {
        let pairs = passing.heights[point][at..].as_flattened();
        let [first, next] = zero.load(pairs).unzipped(zero.load(&pairs[L::COUNT..]));
        *height = Ruler::<L, _>::blend(first, next, zero.load(&passing.between[point][at..]));
    }
    let (ripple, round) =
        (Surface::mean_ripple(heights), L::has_flag(zero.load_ints(&page.flags[at..]), ROUND));
    let surface = zero.load(&page.level[at..]) + ripple;
    ripple.store(&mut passing.ripple[at..]);
    float::wet_share(surface, zero.load(&page.y[at..]), zero.load(&page.half_height[at..]), round)
        .store(&mut passing.share[at..]);
}

/// The velocity that each body would have if it were wet.
#[inline(always)]
fn push<L: Lanes>(zero: L, page: &Page, at: usize, rules: Rules, passing: &mut Passing) {
    let (share, flow) = (zero.load(&passing.share[at..]), [zero.load(&page.flow[at..]), zero]);
    let hold = Hold {
        share,
        reach: share,
        density: zero.load(&page.density[at..]),
        drag: zero.load(&page.drag[at..]),
        flow,
    };
    let velocity = [zero.load(&page.vx[at..]), zero.load(&page.vy[at..])];
    let (was_wet, half_height) = (zero.load(&page.wet[at..]), zero.load(&page.half_height[at..]));
    let [across, down] =
        float::in_liquid(velocity, was_wet, half_height, &hold, rules.gravity, rules.dt);
    across.store(&mut passing.afloat[0][at..]);
    down.store(&mut passing.afloat[1][at..]);
}

/// Moves the rows from `at` that can be stepped here, and returns a bit for each.
#[inline(always)]
fn travel<L: Lanes>(zero: L, page: &mut Page, at: usize, rules: Rules, passing: &Passing) -> u32 {
    macro_rules! load {
        ($field:expr) => {
            zero.load(&$field[at..])
        };
    }
    let flags = zero.load_ints(&page.flags[at..]);
    let (x, y, half_height) = (load!(page.x), load!(page.y), load!(page.half_height));
    let (level, ripple) = (load!(page.level), load!(passing.ripple));
    let (touching_at, covered_at) = (level + ripple - half_height, level + ripple + half_height);
    let (wet, velocity) = (touching_at.less(y), [load!(page.vx), load!(page.vy)]);
    let falling = float::in_air(velocity, rules.gravity, rules.dt);
    let free = [
        L::select(wet, load!(passing.afloat[0]), falling[0]),
        L::select(wet, load!(passing.afloat[1]), falling[1]),
    ];

    let (left, right, bottom) = (load!(page.left), load!(page.right), load!(page.bottom));
    let floored = L::has_flag(flags, SOLID_SIDES[2]);
    let [vx, vy] = float::on_floor(free, floored & bottom.less_eq(y));
    let (to_x, to_y) = (x + vx * rules.dt, y + vy * rules.dt);
    let (hits_left, hits_right, lands) = (to_x.less(left), right.less(to_x), bottom.less(to_y));
    let (to_x, to_y) = (to_x.at_least(left).at_most(right), to_y.at_most(bottom));
    let [vx, vy] = [L::select(hits_left | hits_right, zero, vx), L::select(lands, zero, vy)];
    let calm = float::count_calm(load!(page.calm), [vx, vy], rules.half_second);

    // All that the scalar path must see to.
    let leaves = hits_left & !L::has_flag(flags, SOLID_SIDES[0])
        | hits_right & !L::has_flag(flags, SOLID_SIDES[1])
        | lands & !floored
        | to_y.less(load!(page.top));
    let gentle = (to_y - y).abs().less_eq(half_height) | covered_at.less_eq(y.at_most(to_y));
    let stays_wet = L::has_flag(flags, QUIET_WET) & touching_at.less(y.at_most(to_y)) & gentle;
    let stays_dry = L::has_flag(flags, QUIET_DRY) & y.at_least(to_y).less_eq(touching_at);
    let mut done = (stays_wet | stays_dry) & !leaves;
    if rules.may_sleep {
        let beyond_ripples = (half_height + (RIPPLE_HEIGHT - 1.0)).less((level - to_y).abs());
        let may_be_calm =
            beyond_ripples | ripple.abs().less_eq(zero) | !L::has_flag(flags, SPANNED);
        done = done & !(zero.splat(rules.half_second).less_eq(calm) & may_be_calm);
    }

    let share = L::select(wet, load!(passing.share), zero);
    let (fields, done_bits) = (
        [&mut page.x, &mut page.y, &mut page.vx, &mut page.vy, &mut page.wet, &mut page.calm],
        L::bits(done),
    );
    let changes = fields.into_iter().zip([to_x, to_y, vx, vy, share, calm]);
    // The compiler turns a blend and a store into a masked store, which is very slow on AMD.
    if done_bits.count_ones() as usize == L::COUNT {
        for (field, value) in changes {
            value.store(&mut field[at..]);
        }
    } else {
        for (field, value) in changes {
            L::select(done, value, load!(field)).store(&mut field[at..]);
        }
    }
    done_bits
}
