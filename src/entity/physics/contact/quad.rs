//! A slice of a solid, measured from a hull's centre of mass.

use crate::base::math::convex;
use crate::base::math::{Origin, Rect, Xy, to_px};
use crate::base::simd::Lanes;
use crate::entity::context::Deck;
use crate::terrain::Slice;

#[derive(Debug, Clone, Copy)]
pub(super) struct Quad {
    /// Clockwise on screen. A triangle uses three.
    corners: [Xy; 4],
    count: usize,
    pub bounds: Rect,
    /// At the hull's centre of mass. Only a deck has a spin.
    pub velocity: Xy,
    pub spin: f32,
    pub slice: Slice,
}

pub(super) fn edge(corners: &[Xy], first: usize) -> [Xy; 2] {
    [corners[first], corners[if first + 1 == corners.len() { 0 } else { first + 1 }]]
}

/// For an edge of a polygon whose corners go clockwise on screen.
pub(super) fn outward([from, to]: [Xy; 2]) -> Xy {
    let (way, length) = ((from - to).perp(), (from - to).length().at_least(1e-9));
    Xy::new(way.x / length, way.y / length)
}

/// The share of the way along an edge that is nearest to `point`.
pub(super) fn share_along([from, to]: [Xy; 2], point: Xy) -> f32 {
    (point - from).dot(to - from) / (to - from).dot(to - from)
}

impl Quad {
    /// Where `slice` is `early` seconds before the tick ends, from `position`. A far corner of a long one
    /// would be too coarse to reckon with, so it is cut to `window`.
    pub fn new(
        (slice, deck): (Slice, Option<Deck>),
        (origin, position): (Origin, Xy),
        window: Rect,
        (early, tick_rate): (f32, u32),
    ) -> Option<Self> {
        let moved = slice.moved.unwrap_or_default().map(to_px);
        let (velocity, spin) = deck
            .map_or((Xy::from(moved).scaled(tick_rate as f32), 0.0), |deck| {
                (deck.velocity, deck.spin)
            });
        let (position, window) = (position + velocity * early, window.shifted(velocity * early));
        let Rect { left, right, .. } = origin.rect(slice.shape.bounds()).intersection(window);
        let [[top_left, bottom_left], [top_right, bottom_right]] =
            [left, right].map(|x| origin.span_of(slice.shape, x));
        let tops = if top_left.at_least(top_right) < window.top {
            [bottom_left, bottom_right].map(|y| y.at_most(window.top))
        } else {
            [top_left, top_right]
        };
        let bottoms = if bottom_left.at_most(bottom_right) > window.bottom {
            [top_left, top_right].map(|y| y.at_least(window.bottom))
        } else {
            [bottom_left, bottom_right]
        };
        let all = [[left, tops[0]], [right, tops[1]], [right, bottoms[1]], [left, bottoms[0]]];
        let mut all = all.map(|corner| Xy::from(corner) - position);
        if spin != 0.0 {
            all = all.map(|corner| Xy::heading(-spin * early).rotate(corner));
        }
        let (mut corners, mut count) = (all, 0);
        for at in (0..4).filter(|&at| (all[at] - all[(at + 1) % 4]).extent() > 1e-3) {
            (corners[count], count) = (all[at], count + 1);
        }
        let bounds = Rect::spanning(all[0], all[2]).union(Rect::spanning(all[1], all[3]));
        let is_there = count > 2 && left < right;
        is_there.then_some(Self { corners, count, bounds, velocity, spin, slice })
    }

    pub fn corners(&self) -> &[Xy] {
        &self.corners[..self.count]
    }

    pub fn edges(&self) -> impl Iterator<Item = [Xy; 2]> {
        (0..self.count).map(|side| edge(self.corners(), side))
    }

    pub fn holds(&self, point: Xy) -> bool {
        self.bounds.holds(point) && convex::holds(self.corners(), point)
    }

    /// The corner that is nearer to `point` than any edge is, if there is one.
    pub fn corner_facing(&self, point: Xy) -> Option<usize> {
        let faces = |&corner: &Xy| {
            corner != point
                && self.corners().iter().all(|&other| (other - corner).dot(point - corner) <= 0.0)
        };
        self.corners().iter().position(faces)
    }
}
