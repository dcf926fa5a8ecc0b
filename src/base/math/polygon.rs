//! The area and moments of the part of a convex polygon that lies under a line.

use super::plane::Xy;
use crate::base::simd::{Lanes, zeroed};

record! {
    /// Area, with its first and polar second moments about the origin. Times a density, it is mass.
    pub(crate) struct Moments { area: L, first: Xy<L>, polar: L }
}
linear!(Moments { area, first, polar });
codec!(Moments { area, first, polar });

impl<L: Lanes> Moments<L> {
    /// `spread` is the mean squared distance of its points from `centroid`.
    #[cfg_attr(optimised, inline(always))]
    pub fn patch(area: L, centroid: Xy<L>, spread: L) -> Self {
        Self { area, first: centroid * area, polar: area * (centroid.dot(centroid) + spread) }
    }

    /// The origin, if it has no area.
    #[cfg_attr(optimised, inline(always))]
    pub fn centroid(&self) -> Xy<L> {
        self.first * self.area.at_least(self.area.splat(1e-20)).inverse()
    }
}

record! {
    /// The width of a horizontal cut, with its first and second moments about x = 0.
    pub(crate) struct Chord { width: L, first: L, second: L }
}
linear!(Chord { width, first, second });

impl<L: Lanes> Chord<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn around(middle: L, width: L) -> Self {
        let spread = width * width * (1.0 / 12.0);
        Self { width, first: width * middle, second: width * (middle * middle + spread) }
    }
}

record! {
    /// The part of a shape that lies under a line, and where the line cuts it.
    pub(crate) struct Segment { moments: Moments<L>, chord: Chord<L> }
}
linear!(Segment { moments, chord });

/// The line through `point` with this `slope`, from `left` to `right`.
#[derive(Clone, Copy)]
pub(crate) struct Line<L: Lanes> {
    pub point: Xy<L>,
    pub slope: L,
    pub left: L,
    pub right: L,
}

impl<L: Lanes> Line<L> {
    #[cfg_attr(optimised, inline(always))]
    fn y(&self, x: L) -> L {
        self.point.y + self.slope * (x - self.point.x)
    }
}

/// The area is positive if the `corners` go clockwise on screen. A corner may be repeated.
///
/// By Green's theorem it is a sum over the edges, with no clipping to branch on. Each edge adds the
/// strip between itself and the line, where it is the deeper: that of an upper edge is negative.
/// The integrands are at most cubic in x, so two Gauss points give them exactly.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn polygon_under<L: Lanes>(corners: &[Xy<L>], line: Line<L>) -> Segment<L> {
    /// From the middle of an interval to its Gauss points, over its length: 1 / √12.
    const GAUSS: f32 = 0.288_675_13;
    let zero = line.slope.splat(0.0);
    let (mut sum, mut is_cut) = (zeroed::<L, Segment<L>>(zero), zero.mask(false));
    let mut last = corners[corners.len() - 1];
    for &to in corners {
        let from = std::mem::replace(&mut last, to);
        let (start, end) =
            (from.x.between(line.left, line.right), to.x.between(line.left, line.right));
        let has_width = (end - start).abs().is_positive();
        if !L::any(has_width) {
            continue;
        }
        let run = to.x - from.x;
        let slope = ((to.y - from.y) / run).only(zero.splat(1e-6).less(run.abs()));
        let before = from.y + slope * (start - from.x) - line.y(start);
        let after = from.y + slope * (end - from.x) - line.y(end);
        is_cut = is_cut | has_width & before.at_most(after).less(zero);
        if !L::any(has_width & zero.less_eq(before.at_least(after))) {
            continue;
        }
        let crossing = start + (end - start) * (before / (before - after)).within(0.0, 1.0);
        let start = L::select(before.less(zero), crossing, start);
        let end = L::select(after.less(zero), crossing, end);

        let (before, after) = (before.at_least(zero), after.at_least(zero));
        let (middle, width) = ((start + end) * 0.5, start - end);
        for side in [-GAUSS, GAUSS] {
            let x = middle + width * side;
            let depth = (before + after) * 0.5 + (before - after) * side;
            let centre = Xy::new(x, line.y(x) + depth * 0.5);
            let column = Moments::patch(width * depth * 0.5, centre, depth * depth * (1.0 / 12.0));
            sum.moments = sum.moments + column;
        }
        sum.chord = sum.chord + Chord::around(middle, width);
    }
    // Under the line the upper and lower edges cancel, but only to within rounding.
    Segment { chord: sum.chord * zero.flag(is_cut), ..sum }
}
