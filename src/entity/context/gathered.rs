//! The surroundings of one body, fresh from the grid.

use super::slab::{Layer, Slab, Surroundings};
use crate::base::math::{Origin, Rect, Xy};
use crate::fluid::channel::ChannelView;
use crate::fluid::nearby::{Nearby, Piece};
use crate::fluid::ripple::Moment;
use crate::fluid::surface::Fluid;
use crate::fluid::swell::Heave;

#[derive(Clone, Copy)]
pub(crate) struct Gathered<'a> {
    pub fluid: &'a Fluid<'a>,
    pub nearby: &'a Nearby,
}

impl<'a> Gathered<'a> {
    /// What is within `reach`, on `layers`.
    pub fn new(
        fluid: &'a Fluid<'a>,
        nearby: &'a mut Nearby,
        origin: Origin,
        reach: Rect,
        layers: u32,
    ) -> Self {
        nearby.gather(fluid, origin, reach, layers);
        Self { fluid, nearby }
    }

    pub fn piece(&self, slab: &Slab) -> &'a Piece {
        &self.nearby.pieces[slab.slot]
    }

    /// Each slab, with its liquid as an upright box at `x` feels it.
    pub fn layers(self, x: f32, half_width: f32) -> impl Iterator<Item = (Slab, Layer)> {
        (0..self.slabs()).map(move |slot| {
            let slab = self.slab(slot);
            (slab, self.layer(&slab, x, half_width))
        })
    }
}

impl Surroundings<f32> for Gathered<'_> {
    fn origin(&self) -> Origin {
        self.nearby.origin
    }

    fn slabs(&self) -> usize {
        self.nearby.pieces.len()
    }

    #[inline]
    fn slab(&self, slot: usize) -> Slab {
        let piece = &self.nearby.pieces[slot];
        let (pool, mut motion) = self.fluid.pools.reading(piece.pool);
        if self.fluid.inside == Some(piece.pool)
            && let Some(interior) = self.fluid.interior(piece.pool, self.origin())
        {
            (motion.flow, motion.level_speed) = (interior.velocity, interior.level_speed);
        }
        let slab = Slab {
            slot,
            bounds: piece.slab(),
            level: piece.level,
            pool,
            motion,
            is_channel: false,
        };
        self.fluid.channels.view(piece.pool).map_or(slab, |view| slab.with_channels(view))
    }

    #[inline]
    fn ripple(&self, slab: &Slab, x: f32) -> f32 {
        let (ripples, origin_x) = (self.fluid.ripples, self.origin().x);
        if self.fluid.inside.is_some() {
            return self.fluid.surface(self.piece(slab).pool, self.origin()).ripple(Moment::Now, x);
        }
        if slab.motion.roams == 0.0 {
            return slab.pool.columns.read(ripples.heights(), origin_x, x);
        }
        ripples.height(&self.fluid.pools.fill(self.piece(slab).pool).run, Moment::Now, origin_x, x)
    }

    #[inline]
    fn swell<const N: usize>(&self, slab: &Slab, xs: [i32; N]) -> Option<[Heave; N]> {
        self.fluid.waves(self.piece(slab).pool).map(|waves| waves.over_few(xs))
    }

    #[inline]
    fn channel(&self, slab: &Slab) -> Option<ChannelView<'_>> {
        slab.is_channel.then(|| self.fluid.channels.view(self.piece(slab).pool))?
    }

    fn may_flow(&self) -> bool {
        true
    }

    #[inline]
    fn with_flow_fields(&self, slab: &Slab, point: Xy, flow: Xy) -> Xy {
        let body = self.fluid.pools.table[self.piece(slab).pool].body;
        self.fluid.flow.velocity(point, body, flow)
    }
}
