//! Whether a hull passes through a rectangle between two ticks.

use crate::base::math::{Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::{Corners, HullShape, Parts};

/// Whether any part of a hull that lies along `axis` overlaps `rect`, on a straight way `from` one
/// position `to` another.
pub(crate) fn sweeps_through(shape: &HullShape, axis: Xy, [from, to]: [Xy; 2], rect: Rect) -> bool {
    let mut corners = Corners::default();
    shape.geometry.iter().enumerate().any(|(index, part)| {
        let count = shape.corners(index, axis, &mut corners);
        let bounds = part.head.bounds(axis, &corners[..count]);
        // Cut short, since the far corners of a long rectangle are too coarse to reckon with.
        let swept = bounds.shifted(from).union(bounds.shifted(to));
        let near = rect.intersection(swept.grown(Xy::both(1.0))).shifted(from.scaled(-1.0));
        rect.overlaps(swept)
            && match count {
                0 => disc_sweeps(axis.rotate(part.head.centre), part.head.radius, to - from, near),
                _ => polygon_sweeps(&corners[..count], to - from, near),
            }
    })
}

fn disc_sweeps(centre: Xy, radius: f32, way: Xy, rect: Rect) -> bool {
    let grazes = |corner: Xy| {
        let along = ((corner - centre).dot(way) / way.dot(way).at_least(1e-12)).within(0.0, 1.0);
        (centre + way * along - corner).length() < radius
    };
    let sides = [Xy::new(radius, 0.0), Xy::new(0.0, radius)];
    sides.into_iter().any(|by| rect.grown(by).is_crossed(centre, centre + way))
        || rect.corners().into_iter().any(grazes)
}

/// They meet unless an edge, or the way itself, separates them. The upright axes have been tried.
fn polygon_sweeps(corners: &[Xy], way: Xy, rect: Rect) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| to - from);
    edges.chain((way != Xy::default()).then_some(way)).all(|edge| {
        let shadow = |points: &[Xy]| {
            let places = points.iter().map(|&point| edge.cross(point));
            places
                .fold([f32::MAX, f32::MIN], |[low, high], at| [low.at_most(at), high.at_least(at)])
        };
        let ([low, high], [near, far], shift) =
            (shadow(corners), shadow(&rect.corners()), edge.cross(way));
        low + shift.at_most(0.0) < far && near < high + shift.at_least(0.0)
    })
}
