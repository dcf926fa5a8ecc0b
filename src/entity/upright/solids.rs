//! An upright body against solids.
//!
//! Every test compares the body's centre with a solid grown by the body's half size. A body that
//! was stopped is then exactly on that outline, and never inside it by a rounding error.

use glam::Vec2;

use crate::entity::body::Body;
use crate::math::{Area, Rect};
use crate::pool::{Nearby, Waters};
use crate::simd::Lanes;

/// A body that is buried deeper than this many solids in every direction stays buried.
const MOST_HOPS: usize = 256;

pub(in crate::entity) fn is_grounded(nearby: &Nearby, half: Vec2, centre: Vec2) -> bool {
    let mut outlines = nearby.solids.iter().map(|solid| solid.grown(half));
    outlines.any(|solid| solid.top == centre.y && solid.left < centre.x && centre.x < solid.right)
}

/// How far a body gets from `from` towards `to`, going across and then down.
pub(super) fn slide(nearby: &Nearby, half: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let outlines = nearby.solids.iter().map(|solid| solid.grown(half));
    let stop = |from: f32, to: f32, near: f32, far: f32| match from {
        _ if from <= near => to.at_most(near),
        _ if from >= far => to.at_least(far),
        _ => to,
    };
    let world = nearby.origin.rect(Area::WORLD);
    let level = outlines.clone().filter(|solid| solid.top < from.y && from.y < solid.bottom);
    let x = level.fold(to.x.within(world.left, world.right), |x, solid| {
        stop(from.x, x, solid.left, solid.right)
    });
    let in_line = outlines.filter(|solid| solid.left < x && x < solid.right);
    let y = in_line.fold(to.y.within(world.top, world.bottom), |y, solid| {
        stop(from.y, y, solid.top, solid.bottom)
    });
    Vec2::new(x, y)
}

pub(in crate::entity) fn is_buried(nearby: &Nearby, half: Vec2, centre: Vec2) -> bool {
    nearby.solids.iter().any(|solid| solid.grown(half).surrounds(centre))
}

/// The nearest place straight up, left, right or down where a box around `body` is in no solid.
pub(in crate::entity) fn way_out(waters: &Waters<'_>, body: &Body, half: Vec2) -> Option<Vec2> {
    let (origin, start) = (body.traits.origin, body.motion.position);
    let exits: [fn(Vec2, Rect) -> Vec2; 4] = [
        |at, solid| at.with_y(at.y.at_most(solid.top)),
        |at, solid| at.with_x(at.x.at_most(solid.left)),
        |at, solid| at.with_x(at.x.at_least(solid.right)),
        |at, solid| at.with_y(at.y.at_least(solid.bottom)),
    ];
    let places = exits.into_iter().filter_map(|exit| {
        let mut at = start;
        for _ in 0..MOST_HOPS {
            let from = at;
            waters.terrain.solids_in(origin.cover(Rect::around(from, half)), |solid| {
                let solid = origin.rect(solid).grown(half);
                if solid.surrounds(from) {
                    at = exit(at, solid);
                }
            });
            if at == from {
                return origin.rect(Area::WORLD).surrounds(at).then_some(at);
            }
        }
        None
    });
    places.min_by(|a, b| a.distance_squared(start).total_cmp(&b.distance_squared(start)))
}
