//! Exact shapes with slanted edges, as upright slices in whole shape units.

use std::collections::BTreeMap;

use super::fixed::{IRect, UNITS};

/// A slanted edge becomes no more than this many rows.
const MOST_ROWS: i32 = 256;

/// A shape with upright sides, of which one may have no height. Each pair of ys is left, then right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Trapezoid {
    pub left: i32,
    pub right: i32,
    pub top: [i32; 2],
    pub bottom: [i32; 2],
}

impl From<IRect> for Trapezoid {
    #[inline]
    fn from(IRect { left, top, right, bottom }: IRect) -> Self {
        Self { left, right, top: [top; 2], bottom: [bottom; 2] }
    }
}

impl Trapezoid {
    #[inline]
    pub fn bounds(self) -> IRect {
        let Self { left, right, top, bottom } = self;
        IRect { left, top: top[0].min(top[1]), right, bottom: bottom[0].max(bottom[1]) }
    }

    #[inline]
    pub fn is_rect(self) -> bool {
        self.top[0] == self.top[1] && self.bottom[0] == self.bottom[1]
    }

    pub fn shifted(self, [x, y]: [i32; 2]) -> Self {
        let [top, bottom] = [self.top, self.bottom].map(|ends| ends.map(|end| end + y));
        Self { left: self.left + x, right: self.right + x, top, bottom }
    }

    /// Clockwise on screen, from the top left. A triangle repeats one.
    pub fn corners(self) -> [[i32; 2]; 4] {
        let Self { left, right, top, bottom } = self;
        [[left, top[0]], [right, top[1]], [right, bottom[1]], [left, bottom[0]]]
    }

    /// Its top and bottom at `x`, or at the nearer side.
    pub fn span_at(self, x: f64) -> [f64; 2] {
        let share =
            ((x - f64::from(self.left)) / f64::from(self.right - self.left)).clamp(0.0, 1.0);
        [self.top, self.bottom].map(|[from, to]| f64::from(from) + f64::from(to - from) * share)
    }

    /// Its left and right ends at `y`, which is within its bounds.
    fn chord_at(self, y: f64) -> [f64; 2] {
        let [mut left, mut right] = [self.left, self.right].map(f64::from);
        for ([from, to], sign) in [(self.top, 1), (self.bottom, -1)] {
            let run = f64::from(self.right - self.left) / f64::from(to - from);
            let x = f64::from(self.left) + (y - f64::from(from)) * run;
            match (sign * (to - from)).signum() {
                1 if x < right => right = x,
                -1 if x > left => left = x,
                _ => {}
            }
        }
        [left, right]
    }

    pub fn overlaps(self, area: IRect) -> bool {
        let ends = [area.left, area.right].map(|x| self.span_at(x.into()));
        self.bounds().overlaps(area)
            && ends.iter().any(|[top, _]| *top < area.bottom.into())
            && ends.iter().any(|[_, bottom]| *bottom > area.top.into())
    }

    /// The same area as rectangles, from the top down, each touching the next. Each is as wide as the
    /// shape is halfway up it, so the area under any of their edges is right.
    pub fn rows(self) -> impl Iterator<Item = IRect> {
        self.rows_between(i32::MIN, i32::MAX)
    }

    /// Those of its [`rows`](Self::rows) that lie partly between two ys.
    pub fn rows_between(self, top: i32, bottom: i32) -> impl Iterator<Item = IRect> {
        let bounds = self.bounds();
        let row_at = move |y: i32| {
            (y < bottom.min(bounds.bottom)).then(|| {
                let row = self.band_at(y);
                let above = if row.top > bounds.top { self.band_at(row.top - 1) } else { bounds };
                let left = row.left.min(above.right).min(self.right - 1);
                IRect { left, right: row.right.max(above.left).max(left + 1), ..row }
            })
        };
        std::iter::successors(row_at(top.max(bounds.top)), move |row| row_at(row.bottom))
    }

    /// The row that holds `y`, before it is made to touch the one above.
    pub fn band_at(self, y: i32) -> IRect {
        let (mut top, mut bottom) = (i32::MIN, i32::MAX);
        for [from, to] in [self.top, self.bottom] {
            let (high, low) = (from.min(to), from.max(to));
            if y < high {
                bottom = bottom.min(high);
            } else if low <= y {
                top = top.max(low);
            } else {
                let height = row_height(low - high);
                let edge = y.div_euclid(height) * height;
                (top, bottom) = (top.max(edge).max(high), bottom.min(edge + height).min(low));
            }
        }
        let [left, right] =
            self.chord_at(f64::from(top).midpoint(bottom.into())).map(|x| x.round() as i32);
        IRect { left, top, right, bottom }
    }

    /// The convex part of it that lies in `area`, clockwise. It may be flat, or have no corners.
    pub fn clipped(self, area: IRect) -> Vec<[i32; 2]> {
        let mut corners = Vec::from(self.corners());
        for (axis, limit, sign) in
            [(0, area.left, 1), (0, area.right, -1), (1, area.top, 1), (1, area.bottom, -1)]
        {
            let (uncut, inside) = (std::mem::take(&mut corners), |point: [i32; 2]| {
                i64::from(sign * (point[axis] - limit))
            });
            for (&from, &to) in uncut.iter().zip(uncut.iter().cycle().skip(1)) {
                corners.extend((inside(from) >= 0).then_some(from));
                if inside(from) * inside(to) < 0 {
                    let share = inside(from) as f64 / (inside(from) - inside(to)) as f64;
                    corners.push([0, 1].map(|axis| {
                        from[axis] + (f64::from(to[axis] - from[axis]) * share).round() as i32
                    }));
                }
            }
        }
        corners.dedup();

        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        corners
    }
}

/// Of the rows of a slant that has this `rise`: a px, unless it is very low or very tall. All shapes
/// share one grid, so that a bank and its water meet without gaps.
fn row_height(rise: i32) -> i32 {
    let mut height = UNITS as i32;
    while height > 1 && rise < 8 * height {
        height /= 2;
    }
    while rise / height > MOST_ROWS {
        height *= 2;
    }
    height
}

/// A closed outline, cut upright at each of its corners.
pub(crate) struct Slicer {
    xs: Vec<i32>,
    /// Each from left to right.
    edges: Vec<[[i32; 2]; 2]>,
}

impl Slicer {
    pub fn new(corners: &[[i32; 2]]) -> Self {
        let mut xs = Vec::from_iter(corners.iter().map(|[x, _]| *x));
        xs.sort_unstable();
        xs.dedup();
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        Self { xs, edges: edges.map(|(&from, &to)| [from.min(to), from.max(to)]).collect() }
    }

    /// Each edge, once for each strip between corners that it crosses.
    pub fn crossings(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
        let strip = |[x, _]: [i32; 2]| self.xs.partition_point(|&other| other < x);
        self.edges.iter().map(move |&[from, to]| strip(from)..strip(to)).enumerate()
    }

    /// What is inside by the even-odd rule, in as few slices as keep each top and bottom straight.
    pub fn slices(&self) -> Vec<Trapezoid> {
        let ends = |edge: usize, strip: usize| {
            let [[left, from], [right, to]] = self.edges[edge];
            let line = Trapezoid { left, right, top: [from, to], bottom: [from, to] };
            [strip, strip + 1].map(|at| line.span_at(self.xs[at].into())[0].round() as i32)
        };
        let mut crossings = Vec::new();
        for (edge, strips) in self.crossings() {
            crossings
                .extend(strips.map(|strip| (strip, ends(edge, strip).iter().sum::<i32>(), edge)));
        }
        crossings.sort_unstable();
        let (mut slices, mut latest) = (Vec::<Trapezoid>::new(), BTreeMap::<_, usize>::new());
        for &[(strip, _, upper), (.., lower)] in crossings.as_chunks().0 {
            let (top, bottom) = (ends(upper, strip), ends(lower, strip));
            let bottom = [bottom[0].max(top[0]), bottom[1].max(top[1])];
            let (left, right) = (self.xs[strip], self.xs[strip + 1]);
            match latest.get(&(upper, lower)).map(|&at| &mut slices[at]) {
                Some(last) if last.right == left => {
                    (last.right, last.top[1], last.bottom[1]) = (right, top[1], bottom[1]);
                }
                _ if top == bottom => {}
                _ => {
                    latest.insert((upper, lower), slices.len());
                    slices.push(Trapezoid { left, right, top, bottom });
                }
            }
        }
        slices
    }
}
