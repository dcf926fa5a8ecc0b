//! The surroundings of one body, fresh from the grid.

use std::cell::RefCell;

use super::room::{Layer, Room, Surroundings};
use crate::math::{Origin, Rect, Xy};
use crate::pool::{Nearby, Piece, Waters};
use crate::ripple::Moment;
use crate::swell::Heave;

/// Queries take `&self` and must not allocate, so they share one buffer a thread.
pub(crate) fn with_nearby<T>(query: impl FnOnce(&mut Nearby) -> T) -> T {
    thread_local!(static NEARBY: RefCell<Nearby> = RefCell::default());
    NEARBY.with_borrow_mut(query)
}

#[derive(Clone, Copy)]
pub(crate) struct Gathered<'a> {
    pub waters: &'a Waters<'a>,
    pub nearby: &'a Nearby,
}

impl<'a> Gathered<'a> {
    /// What is within `reach`, on `layers`.
    pub fn new(
        waters: &'a Waters<'a>,
        nearby: &'a mut Nearby,
        origin: Origin,
        reach: Rect,
        layers: u32,
    ) -> Self {
        nearby.gather(waters, origin, reach, layers);
        Self { waters, nearby }
    }

    pub fn piece(&self, room: &Room) -> &'a Piece {
        &self.nearby.pieces[room.slot]
    }

    /// Each room, with its liquid as an upright box at `x` feels it.
    pub fn layers(self, x: f32, half_width: f32) -> impl Iterator<Item = (Room, Layer)> {
        (0..self.rooms()).map(move |slot| {
            let room = self.room(slot);
            (room, self.layer(&room, x, half_width))
        })
    }
}

impl Surroundings<f32> for Gathered<'_> {
    fn origin(&self) -> Origin {
        self.nearby.origin
    }

    fn rooms(&self) -> usize {
        self.nearby.pieces.len()
    }

    #[inline]
    fn room(&self, slot: usize) -> Room {
        let piece = &self.nearby.pieces[slot];
        let (pool, motion) = self.waters.pools.reading(piece.pool);
        Room { slot, bounds: piece.room(), level: piece.level, pool, motion }
    }

    #[inline]
    fn ripple(&self, room: &Room, x: f32) -> f32 {
        let (ripples, origin_x) = (self.waters.ripples, self.origin().x);
        if room.motion.roams == 0.0 {
            return room.pool.columns.read(ripples.heights(), origin_x, x);
        }
        ripples.height(&self.waters.pools.fill(self.piece(room).pool).run, Moment::Now, origin_x, x)
    }

    #[inline]
    fn swell<const N: usize>(&self, room: &Room, xs: [i32; N]) -> Option<[Heave; N]> {
        self.waters.waves(self.piece(room).pool).map(|waves| waves.over_few(xs))
    }

    fn may_flow(&self) -> bool {
        true
    }

    #[inline]
    fn stirred(&self, room: &Room, point: Xy, flow: Xy) -> Xy {
        let body = self.waters.pools.table[self.piece(room).pool].body;
        self.waters.flow.velocity(point, body, flow)
    }
}
