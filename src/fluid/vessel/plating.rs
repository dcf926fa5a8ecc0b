//! What is solid of a hull: its parts, less its compartments and the doorways that stand open.

use super::hollow::Hollow;
use crate::base::math::{Rect, Xy, convex};
use crate::base::simd::Lanes;

/// Compartments that touch have a wall this many px thick between them.
const BULKHEAD: f32 = 1.0;
/// A link that goes through more px of hull than this is a pipe, and no doorway.
const THICKEST_WALL: f32 = 32.0;
/// A hull has no more doorways than this.
const MOST_DOORWAYS: usize = 256;

/// A convex piece, in its hull's own axes.
#[derive(Debug, Clone)]
pub(crate) struct Plate {
    pub corners: Vec<Xy>,
    pub bounds: Rect,
}

/// An open link, in its hull's own axes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Doorway {
    pub centre: Xy,
    pub size: f32,
    pub is_hatch: bool,
    /// The compartments at its ends. `None` is the outside.
    pub ends: [Option<Rect>; 2],
}

impl Doorway {
    /// The hole that it makes in a hull of these `parts`.
    pub fn hole(&self, parts: &[Vec<Xy>]) -> Option<Rect> {
        let flip = |rect: Rect| match self.is_hatch {
            true => Rect { left: rect.top, top: rect.left, right: rect.bottom, bottom: rect.right },
            false => rect,
        };
        // From here on it is a door, and leads along x.
        let centre = flip(Rect::at(self.centre)).middle();
        let (mut hole, ends) = (
            Rect::around(centre, Xy::new(BULKHEAD, 0.5 * self.size)),
            self.ends.map(|end| end.map(flip)),
        );
        for room in ends.into_iter().flatten() {
            let x = room.nearest(centre).x;
            (hole.left, hole.right) =
                (hole.left.at_most(x - BULKHEAD), hole.right.at_least(x + BULKHEAD));
            (hole.top, hole.bottom) =
                (hole.top.at_least(room.top), hole.bottom.at_most(room.bottom));
        }
        match ends {
            [Some(room), None] | [None, Some(room)] if centre.x < room.middle().x => {
                hole.left = room.left - THICKEST_WALL
            }
            [Some(room), None] | [None, Some(room)] => hole.right = room.right + THICKEST_WALL,
            _ => {}
        }
        let width = hole.right - hole.left;
        (hole.top < hole.bottom && 0.0 < width && width <= THICKEST_WALL + 2.0 * BULKHEAD)
            .then_some(())?;
        let cut = parts.iter().filter_map(|part| convex::shared(part, &flip(hole).corners()));
        cut.map(|corners| bounds_of(&corners)).reduce(Rect::union)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Plating {
    pub plates: Vec<Plate>,
    /// The rectangles that were taken out of its parts.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "they are only drawn"))]
    pub holes: Vec<Rect>,
}

impl Plating {
    pub fn new(
        parts: &[Vec<Xy>],
        hollows: &[Hollow],
        doorways: impl Iterator<Item = Rect>,
    ) -> Self {
        let rooms = hollows.iter().map(|hollow| within_bulkheads(hollow.rect, hollows));
        let holes = Vec::from_iter(rooms.chain(doorways.take(MOST_DOORWAYS)));
        let pieces = holes
            .iter()
            .fold(parts.to_vec(), |pieces, hole| convex::subtract(pieces, &hole.corners()));
        let plate = |corners: Vec<Xy>| Plate { bounds: bounds_of(&corners), corners };
        Self { plates: pieces.into_iter().map(plate).collect(), holes }
    }
}

pub(super) fn bounds_of<'a>(corners: impl IntoIterator<Item = &'a Xy>) -> Rect {
    corners.into_iter().map(|&corner| Rect::at(corner)).reduce(Rect::union).unwrap_or_default()
}

/// A `room`, drawn back from each of the `others` that it touches.
fn within_bulkheads(room: Rect, others: &[Hollow]) -> Rect {
    let (inner, half) = (room.grown(Xy::both(-0.25 * BULKHEAD)), 0.5 * BULKHEAD);
    let wall = |[x, y]: [f32; 2]| {
        let beyond = inner.shifted(Xy::new(x, y).scaled(BULKHEAD));
        half.only(others.iter().any(|other| other.rect != room && other.rect.overlaps(beyond)))
    };
    Rect {
        left: room.left + wall([-1.0, 0.0]),
        top: room.top + wall([0.0, -1.0]),
        right: room.right - wall([1.0, 0.0]),
        bottom: room.bottom - wall([0.0, 1.0]),
    }
}
