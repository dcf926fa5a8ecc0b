//! The liquid that an upright body is in, as a mean over all its rooms.

use super::wet_area::Outline;
use crate::entity::context::{Layer, Room, Surroundings};
use crate::entity::state::Coupling;
use crate::math::Xy;
use crate::simd::{Lanes, zeroed};

record! {
    /// The liquid at a point, as one body feels it.
    pub(crate) struct Medium {
        /// Zero if it does not lift the body.
        density: L,
        /// For each px² and each px/s, before it grows with speed.
        drag: L,
        velocity: Xy<L>,
        acceleration: Xy<L>,
    }
}
linear!(Medium { density, drag, velocity, acceleration });

impl<L: Lanes> Medium<L> {
    #[inline(always)]
    pub fn new(
        room: &Room<L>,
        coupling: Coupling<L>,
        [velocity, acceleration]: [Xy<L>; 2],
    ) -> Self {
        let density = room.pool.density * coupling.buoyancy;
        Self { density, drag: density * (room.pool.drag * coupling.drag), velocity, acceleration }
    }

    /// That at the middle of what `outline` has in `layer`.
    #[inline(always)]
    pub fn under(
        outline: &Outline<L>,
        coupling: Coupling<L>,
        around: &impl Surroundings<L>,
        (room, layer): (&Room<L>, &Layer<L>),
    ) -> Self {
        let point = Xy::new(outline.centre.x, outline.rect().intersection(layer.rect).middle().y);
        Self::new(room, coupling, around.flow_at(room, point, layer.orbit.as_ref()))
    }
}

record! {
    /// Sums over the rooms that lift a body, each weighted by the share of the body that is in it.
    pub(crate) struct WetSum { share: L, medium: Medium<L> }
}

impl<L: Lanes> WetSum<L> {
    #[inline(always)]
    pub fn add(
        &mut self,
        outline: &Outline<L>,
        coupling: Coupling<L>,
        around: &impl Surroundings<L>,
        (room, layer): (&Room<L>, &Layer<L>),
    ) {
        let medium = Medium::under(outline, coupling, around, (room, layer));
        let share = outline.share_in(layer.rect).only(medium.density.is_positive());
        *self = Self { share: self.share + share, medium: self.medium + medium * share };
    }

    #[inline(always)]
    pub fn mean(&self) -> Submersion<L> {
        let medium = self.medium * self.share.at_least(self.share.splat(1e-12)).inverse();
        let share = whole_share(self.share);
        Submersion { share, reach: share, medium }
    }
}

/// Rounding must not leave the shares on each side of a seam just short of the whole.
#[inline(always)]
pub(crate) fn whole_share<L: Lanes>(sum: L) -> L {
    L::select(sum.splat(0.9999).less(sum), sum.splat(1.0), sum.only(sum.splat(1e-9).less(sum)))
}

record! {
    pub(crate) struct Submersion {
        /// The share of the body that is wet.
        share: L,
        /// The same, but below zero by the gap in heights for a body that is about to land.
        reach: L,
        medium: Medium<L>,
    }
}

impl<L: Lanes> Submersion<L> {
    /// Whether the liquid acts on the body at all.
    #[inline(always)]
    pub fn acts(&self) -> L::Mask {
        self.reach.abs().is_positive()
    }
}

impl Submersion {
    pub fn of(
        outline: &Outline,
        coupling: Coupling,
        around: &impl Surroundings<f32>,
        layers: &[(Room, Layer)],
    ) -> Self {
        let mut sum: WetSum = zeroed(0.0);
        for (room, layer) in layers.iter().filter(|(_, layer)| outline.touches(layer.rect)) {
            sum.add(outline, coupling, around, (room, layer));
        }
        sum.mean()
    }
}
