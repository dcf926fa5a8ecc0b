//! The liquid that an upright body is in, as a mean over all its slabs.

use std::borrow::Borrow;

use super::wet_area::UprightShape;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::entity::context::{Layer, Slab, Surroundings};
use crate::entity::state::Coupling;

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
    #[cfg_attr(optimised, inline(always))]
    pub fn new(
        slab: &Slab<L>,
        coupling: Coupling<L>,
        [velocity, acceleration]: [Xy<L>; 2],
    ) -> Self {
        let density = slab.pool.density * coupling.buoyancy;
        Self { density, drag: density * (slab.pool.drag * coupling.drag), velocity, acceleration }
    }

    /// That at the middle of what `outline` has in `layer`.
    #[cfg_attr(optimised, inline(always))]
    pub fn under(
        outline: &UprightShape<L>,
        coupling: Coupling<L>,
        around: &impl Surroundings<L>,
        (slab, layer): (&Slab<L>, &Layer<L>),
    ) -> Self {
        let point = Xy::new(outline.centre.x, outline.rect().intersection(layer.rect).middle().y);
        Self::new(slab, coupling, around.flow_at(slab, point, layer.orbit.as_ref()))
    }
}

/// Rounding must not leave the shares on each side of a seam just short of the whole.
#[cfg_attr(optimised, inline(always))]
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
    /// That of a body with this `share` in one slab.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(share: L, medium: Medium<L>) -> Self {
        let share = share.only(medium.density.is_positive());
        Self { share, reach: share, medium }
    }

    /// Takes another slab into the mean. The first that is wet gives its own medium exactly.
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, share: L, medium: Medium<L>) {
        let Self { share, medium, .. } = Self::new(share, medium);
        self.share = self.share + share;
        self.medium =
            self.medium + (medium - self.medium) * (share / self.share).only(share.is_positive());
    }

    /// Once all its slabs are in.
    #[cfg_attr(optimised, inline(always))]
    pub fn whole(self) -> Self {
        let share = whole_share(self.share);
        Self { share, reach: share, ..self }
    }

    /// Whether the liquid acts on the body at all.
    #[cfg_attr(optimised, inline(always))]
    pub fn acts(&self) -> L::Mask {
        self.reach.abs().is_positive()
    }

    /// The liquid's velocity, or zero if it does not act.
    #[cfg_attr(optimised, inline(always))]
    pub fn flow(&self) -> Xy<L> {
        Xy::new(self.medium.velocity.x.only(self.acts()), self.medium.velocity.y.only(self.acts()))
    }
}

impl Submersion {
    pub fn of(
        outline: &UprightShape,
        coupling: Coupling,
        around: &impl Surroundings<f32>,
        layers: impl IntoIterator<Item = impl Borrow<(Slab, Layer)>>,
    ) -> Self {
        let mut wet = Self::default();
        for found in layers {
            let (slab, layer) = found.borrow();
            if outline.touches(layer.rect) {
                let medium = Medium::under(outline, coupling, around, (slab, layer));
                wet.add(outline.share_in(layer.rect), medium);
            }
        }
        wet.whole()
    }
}
