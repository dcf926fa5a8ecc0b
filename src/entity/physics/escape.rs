//! Freeing a body that was put inside a solid.

use crate::base::limits::EXTENT;
use crate::base::math::{IRect, Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::HullShape;
use crate::terrain::Terrain;

/// The first search goes this many px, and each later one four times as far.
const FIRST_REACH: f32 = 96.0;
/// A body with no way out among this many solids stays buried.
const MOST_SOLIDS: usize = 4096;
/// Ways out that go sideways and then up or down are tried for this many of the nearest edges.
const MOST_EDGES: usize = 8;

/// Whether the middle of every part of a hull is in a solid, which is too deep for contacts to undo.
pub(crate) fn is_hull_buried(
    terrain: &Terrain,
    origin: Origin,
    shape: &HullShape,
    position: Xy,
    angle: f32,
) -> bool {
    let axis = Xy::heading(angle);
    shape.geometry.iter().all(|part| {
        let (middle, mut is_buried) = (position + axis.rotate(part.middle()), false);
        terrain.solids_in(origin.cover(Rect::at(middle)), |solid| {
            is_buried |= origin.rect(solid).holds(middle)
        });
        is_buried
    })
}

/// The nearest place to `start` at which a box of this `half` size is in no solid. `outlines` is
/// scratch.
pub(crate) fn way_out(
    terrain: &Terrain,
    origin: Origin,
    [start, half]: [Xy; 2],
    outlines: &mut Vec<Rect>,
) -> Option<Xy> {
    let mut reach = FIRST_REACH;
    loop {
        let searched = Rect::around(start, Xy::both(reach)).intersection(origin.rect(IRect::WORLD));
        outlines.clear();
        terrain.solids_in(origin.cover(searched.grown(half)), |solid| {
            outlines.push(origin.rect(solid).grown(half));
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
fn nearest_free(outlines: &[Rect], start: Xy, within: Rect) -> Option<Xy> {
    let rank = |at: Xy| ((at - start).dot(at - start), at.y, at.x);
    let offer = |best: &mut Option<Xy>, at: Xy| {
        if within.surrounds(at) && best.is_none_or(|best| rank(at) < rank(best)) {
            *best = Some(at);
        }
    };
    let mut best = None;
    offer(&mut best, hop(outlines, start, |at, solid| Xy::new(at.x.at_most(solid.left), at.y)));
    offer(&mut best, hop(outlines, start, |at, solid| Xy::new(at.x.at_least(solid.right), at.y)));
    let (mut x, away) = (start.x, |x: f32| ((x - start.x).abs(), x));
    for _ in 0..=MOST_EDGES {
        let from = Xy::new(x, start.y);
        if best.is_some_and(|best| rank(best).0 <= rank(from).0) {
            break;
        }
        offer(&mut best, hop(outlines, from, |at, solid| Xy::new(at.x, at.y.at_most(solid.top))));
        offer(
            &mut best,
            hop(outlines, from, |at, solid| Xy::new(at.x, at.y.at_least(solid.bottom))),
        );
        let edges = outlines.iter().flat_map(|solid| [solid.left, solid.right]);
        let farther = edges.filter(|&edge| away(edge) > away(x));
        let Some(next) = farther.reduce(|a, b| if away(b) < away(a) { b } else { a }) else {
            break;
        };
        x = next;
    }
    best
}

/// Takes the `exit` from each outline that `at` is in, until it is in none.
fn hop(outlines: &[Rect], mut at: Xy, exit: impl Fn(Xy, Rect) -> Xy) -> Xy {
    loop {
        let from = at;
        at = outlines
            .iter()
            .fold(at, |at, &solid| if solid.surrounds(at) { exit(at, solid) } else { at });
        if at == from {
            return at;
        }
    }
}
