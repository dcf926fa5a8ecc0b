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
        let mut cuts = [self.top, self.bottom].concat();
        for [from, to] in [self.top, self.bottom] {
            cuts.extend(row_edges(from.min(to), from.max(to)));
        }
        cuts.sort_unstable();
        cuts.dedup();
        let mut above = [self.left, self.right];
        (1..cuts.len()).map(move |row| {
            let (top, bottom) = (cuts[row - 1], cuts[row]);
            let [left, right] =
                self.chord_at(f64::from(top + bottom) / 2.0).map(|x| x.round() as i32);
            let left = left.min(above[1]).min(self.right - 1);
            above = [left, right.max(above[0]).max(left + 1)];
            IRect { left, top, right: above[1], bottom }
        })
    }
}

/// Where to cut a slant that runs from `top` to `bottom` into rows: at each px, unless it is very low
/// or very tall. All shapes share one grid, so that a bank and its water meet without gaps.
fn row_edges(top: i32, bottom: i32) -> impl Iterator<Item = i32> {
    let mut step = UNITS as i32;
    while step > 1 && bottom - top < 8 * step {
        step /= 2;
    }
    while (bottom - top) / step > MOST_ROWS {
        step *= 2;
    }
    (top.div_euclid(step) + 1..=bottom.div_euclid(step)).map(move |row| row * step)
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
