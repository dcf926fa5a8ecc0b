//! Freeing a body that was put inside a solid.

use crate::base::limits::EXTENT;
use crate::base::math::{IRect, Origin, Rect, Xy};
use crate::entity::context::Environment;
use crate::entity::context::{Bumper, Obstacle};
use crate::entity::state::HullShape;
use crate::terrain::Slice;

/// The first search goes this many px, and each later one four times as far.
const FIRST_REACH: f32 = 96.0;
/// A body with no way out among this many solids stays buried.
const MOST_SOLIDS: usize = 4096;
/// Ways out that go sideways and then up or down are tried for this many of the nearest edges.
const MOST_EDGES: usize = 8;
/// A body is put this many px clear of a slope, which is more than rounding.
const CLEARANCE: f32 = 1.0 / 128.0;

/// Whether the middle of every part of a hull is in a solid, which is too deep for contacts to undo.
pub(crate) fn is_hull_buried(
    environment: &Environment,
    origin: Origin,
    shape: &HullShape,
    position: Xy,
    angle: f32,
) -> bool {
    let axis = Xy::heading(angle);
    shape.geometry.iter().all(|part| {
        let middle = position + axis.rotate(part.middle());
        let mut is_buried = false;
        environment.slices_in(origin.cover(Rect::at(middle)), |slice| {
            let ([top, bottom], sides) =
                (origin.span_of(slice.shape, middle.x), origin.rect(slice.shape.bounds()));
            is_buried |= slice.holds_liquid() && Rect { top, bottom, ..sides }.holds(middle);
        });
        is_buried
    })
}

/// The nearest place to `start` at which a body is in no solid, with movers as they were when the tick
/// began. `outlines` is scratch.
pub(crate) fn way_out(
    environment: &Environment,
    body: Bumper,
    start: Xy,
    outlines: &mut Vec<Obstacle>,
) -> Option<Xy> {
    let Bumper { origin, half, .. } = body;
    let mut reach = FIRST_REACH;
    loop {
        let searched = Rect::around(start, Xy::both(reach)).intersection(origin.rect(IRect::WORLD));
        outlines.clear();
        environment.slices_in(origin.cover(searched.grown(half)), |slice| {
            outlines.extend(
                (!slice.one_way).then(|| body.fixed(&Slice { shape: slice.before(), ..slice })),
            );
        });
        if outlines.len() > MOST_SOLIDS {
            return None;
        }
        let found = nearest_free(outlines, start, searched);
        if found.is_some_and(|at| (at - start).length() <= reach) || reach > 2.0 * EXTENT {
            return found;
        }
        reach *= 4.0;
    }
}

/// The nearest free point lies level with `start`, or else on a side of an outline or in line with
/// `start`. Of two as near, the higher wins, and then the one on the left.
fn nearest_free(outlines: &[Obstacle], start: Xy, within: Rect) -> Option<Xy> {
    let rank = |at: Xy| ((at - start).dot(at - start), at.y, at.x);
    let offer = |best: &mut Option<Xy>, at: Xy| {
        if within.surrounds(at) && best.is_none_or(|best| rank(at) < rank(best)) {
            *best = Some(at);
        }
    };
    let mut best = None;
    offer(&mut best, hop(outlines, start, Xy::new(-1.0, 0.0)));
    offer(&mut best, hop(outlines, start, Xy::new(1.0, 0.0)));
    let (mut x, away) = (start.x, |x: f32| ((x - start.x).abs(), x));
    for _ in 0..=MOST_EDGES {
        let from = Xy::new(x, start.y);
        if best.is_some_and(|best| rank(best).0 <= rank(from).0) {
            break;
        }
        offer(&mut best, hop(outlines, from, Xy::new(0.0, -1.0)));
        offer(&mut best, hop(outlines, from, Xy::new(0.0, 1.0)));
        let edges = outlines.iter().flat_map(|solid| [solid.bounds.left, solid.bounds.right]);
        let farther = edges.filter(|&edge| away(edge) > away(x));
        let Some(next) = farther.reduce(|a, b| if away(b) < away(a) { b } else { a }) else {
            break;
        };
        x = next;
    }
    best
}

/// Goes along an axis, the `way` given, out of each outline that `at` is in, until it is in none.
fn hop(outlines: &[Obstacle], mut at: Xy, way: Xy) -> Xy {
    loop {
        let holding = outlines
            .iter()
            .filter(|solid| solid.bounds.surrounds(at) && solid.gap(Rect::at(at)) < 0.0);
        // The farthest exit, so that the order of the outlines does not show.
        let exits = holding.map(|solid| exit(solid, at, way)).filter(|&exit| exit != at);
        match exits.reduce(|a, b| if b.dot(way) > a.dot(way) { b } else { a }) {
            Some(exit) => at = exit,
            None => return at,
        }
    }
}

fn exit(solid: &Obstacle, at: Xy, way: Xy) -> Xy {
    let out_of_box = solid.bounds.nearest(at + way * 1e9);
    let planes = [solid.upper, solid.lower].into_iter().filter(|plane| plane.normal.dot(way) > 0.0);
    let exits =
        planes.map(|plane| at + way * ((CLEARANCE - plane.gap(at)) / plane.normal.dot(way)));
    exits.fold(out_of_box, |a, b| if b.dot(way) < a.dot(way) { b } else { a })
}
