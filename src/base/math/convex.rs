//! Cutting convex polygons, whose corners go clockwise on screen.

use super::{Trapezoid, Xy};
use crate::base::simd::Lanes;

/// A part with less area than this many px² is only rounding.
const SLIVER: f32 = 1e-3;

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..corners.len()).map(|from| [corners[from], *corners.get(from + 1).unwrap_or(&corners[0])])
}

pub(crate) fn area(corners: &[Xy]) -> f32 {
    edges(corners).map(|[from, to]| 0.5 * (from - corners[0]).cross(to - corners[0])).sum()
}

#[inline]
pub(crate) fn holds(corners: &[Xy], point: Xy) -> bool {
    edges(corners).all(|[from, to]| (to - from).cross(point - from) >= 0.0)
}

/// The part of a polygon that is on the inner side of an edge's line.
fn clipped(corners: &[Xy], [start, end]: [Xy; 2]) -> Vec<Xy> {
    let (inset, mut kept) = (|point: Xy| (end - start).cross(point - start), Vec::new());
    for [from, to] in edges(corners) {
        kept.extend((inset(from) >= 0.0).then_some(from));
        if inset(from).at_most(inset(to)) < 0.0 && inset(from).at_least(inset(to)) > 0.0 {
            kept.push(from + (to - from) * (inset(from) / (inset(from) - inset(to))));
        }
    }
    kept
}

/// What two have in common, unless that is nothing.
pub(crate) fn shared(one: &[Xy], other: &[Xy]) -> Option<Vec<Xy>> {
    Some(edges(other).fold(one.to_vec(), |part, cut| clipped(&part, cut)))
        .filter(|part| area(part) >= SLIVER)
}

/// What is left of `pieces` without a `hole`, as convex pieces. The flattest edges of the hole cut
/// first, which keeps floors in one piece.
pub(crate) fn subtract(pieces: Vec<Vec<Xy>>, hole: &[Xy]) -> Vec<Vec<Xy>> {
    let (mut cuts, mut left) = (Vec::from_iter(edges(hole)), Vec::new());
    cuts.sort_by(|a, b| (a[0].y - a[1].y).abs().total_cmp(&(b[0].y - b[1].y).abs()));
    for mut piece in pieces {
        if shared(&piece, hole).is_none() {
            left.push(piece);
            continue;
        }
        for &[start, end] in &cuts {
            left.extend(Some(clipped(&piece, [end, start])).filter(|part| area(part) >= SLIVER));
            piece = clipped(&piece, [start, end]);
        }
    }
    left
}

/// Visits the upright slices of a polygon in shape units, from the left.
pub(crate) fn each_slice(corners: &[[i32; 2]], mut visit: impl FnMut(Trapezoid)) {
    let span_at = |x: i32| {
        let crossing = edges(corners)
            .filter(|[from, to]| (from[0].min(to[0])..=from[0].max(to[0])).contains(&x));
        crossing.fold([i32::MAX, i32::MIN], |[top, bottom], [from, to]| {
            let rise = i64::from(to[1] - from[1]) * i64::from(x - from[0]);
            let y = from[1] + rise.checked_div((to[0] - from[0]).into()).unwrap_or(0) as i32;
            [top.min(y), bottom.max(y)]
        })
    };
    let next = |x: i32| corners.iter().map(|corner| corner[0]).filter(|&other| other > x).min();
    let Some((mut left, mut near)) = next(i32::MIN).map(|x| (x, span_at(x))) else { return };
    while let Some(right) = next(left) {
        let far = span_at(right);
        visit(Trapezoid { left, right, top: [near[0], far[0]], bottom: [near[1], far[1]] });
        (left, near) = (right, far);
    }
}
