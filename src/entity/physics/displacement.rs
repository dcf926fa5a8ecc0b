//! The liquid that a hull displaces, summed over its parts and slabs.

use super::drag::drag_growth;
use super::rigid::{HullPose, Twist};
use super::submersion::Medium;
use super::wet_area::{SurfaceSampler, WetPatch};
use crate::base::math::{Chord, Moments, Rect, Xy};
use crate::base::simd::{Lanes, Record, zeroed};
use crate::entity::context::{Slab, Surroundings};
use crate::entity::state::{Corners, Coupling, Parts};

record! {
    /// All is measured from the centre of mass.
    pub(crate) struct Displacement {
        area: L,
        /// The mass of the liquid, its momentum, and the force that accelerates it.
        mass: Moments<L>,
        momentum: Twist<L>,
        push: Twist<L>,
        /// The first two again, weighted by drag.
        drag: Moments<L>,
        drag_momentum: Twist<L>,
        /// Weighted by the liquid's density.
        waterline: Chord<L>,
    }
}

/// What a hull has in one slab.
#[derive(Clone, Copy)]
pub(crate) struct Wetting<L: Lanes = f32> {
    pub is_wet: L::Mask,
    pub cuts_surface: L::Mask,
    /// The hull's [`bounds`](Parts::bounds), which are found on the way.
    pub extent: Rect<L>,
}

/// A hull at one pose.
pub(crate) struct Placed<'a, L: Lanes, P> {
    pub parts: &'a P,
    pub pose: HullPose<L>,
    pub coupling: Coupling<L>,
    /// One over its width and height at an angle of zero.
    pub per_size: Xy<L>,
}

/// Told of each part's patch: the part, its wet lanes, the patch, and the liquid there, whose drag
/// has grown with speed.
pub(crate) trait PatchWatcher<L: Lanes> {
    fn see(&mut self, part: usize, is_wet: L::Mask, patch: &Moments<L>, medium: &Medium<L>);
}

/// For each part, a bit for each lane in which it is wet.
pub(crate) struct WetParts(pub [u16; crate::base::limits::HULL_PARTS]);

impl WetParts {
    pub const NONE: Self = Self([0; _]);

    /// Among the first `parts`, in the `lanes` whose bits are set.
    #[cfg_attr(optimised, inline(always))]
    pub fn count(&self, parts: usize, lanes: u32) -> usize {
        self.0[..parts].iter().map(|&wet| (u32::from(wet) & lanes).count_ones() as usize).sum()
    }
}

impl<L: Lanes> PatchWatcher<L> for WetParts {
    #[cfg_attr(optimised, inline(always))]
    fn see(&mut self, part: usize, is_wet: L::Mask, _: &Moments<L>, _: &Medium<L>) {
        self.0[part] |= L::bits(is_wet) as u16;
    }
}

impl<L: Lanes> Displacement<L> {
    /// Adds all that `hull` has in `slab`. `corners` is scratch.
    #[cfg_attr(optimised, inline(always))]
    pub fn add_slab(
        &mut self,
        hull: &Placed<'_, L, impl Parts<L>>,
        (around, slab): (&impl Surroundings<L>, &Slab<L>),
        corners: &mut Corners<L>,
        watcher: &mut impl PatchWatcher<L>,
    ) -> Wetting<L> {
        let HullPose { position, axis, rates } = hull.pose;
        let (sampler, zero) = (SurfaceSampler { around, slab, position }, axis.x.splat(0.0));
        let mut wetting = Wetting {
            is_wet: zero.mask(false),
            cuts_surface: zero.mask(false),
            extent: zeroed(zero),
        };
        for part in 0..hull.parts.count() {
            let (head, count) = (hull.parts.head(part), hull.parts.corners(part, axis, corners));
            let (extent, is_disc) =
                (head.bounds(axis, &corners[..count]), head.radius.is_positive());
            wetting.extent = head.widen(wetting.extent, extent);
            let is_near =
                head.samples.is_positive() & slab.has_liquid() & sampler.bounds().overlaps(extent);
            let mut patch: WetPatch<L> = zeroed(zero);
            if L::any(is_near & !is_disc) {
                patch = sampler.polygon(&head, &corners[..count], extent);
            }
            if L::any(is_near & is_disc) {
                patch =
                    WetPatch::choose(is_disc, sampler.disc(&head, axis.rotate(head.centre)), patch);
            }
            let is_wet = is_near & zero.splat(1e-9).less(patch.wet.moments.area);
            if !L::any(is_wet) {
                continue;
            }
            let WetPatch { wet, orbit } = WetPatch::choose(is_wet, patch, zeroed(zero));
            let arm = wet.moments.centroid();
            let mut medium = Medium::new(
                slab,
                hull.coupling,
                around.flow_at(slab, position + arm, Some(&orbit)),
            );
            let slip = axis.unrotate(medium.velocity - rates.velocity_at(arm));
            medium.drag = medium.drag * drag_growth(slip, hull.per_size, zero + 1.0);
            self.add_patch(wet.moments, wet.chord, arm, &medium);
            watcher.see(part, is_wet, &wet.moments, &medium);
            wetting.is_wet = wetting.is_wet | is_wet;
            wetting.cuts_surface = wetting.cuts_surface | wet.chord.width.is_positive();
        }
        wetting
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add_patch(
        &mut self,
        patch: Moments<L>,
        waterline: Chord<L>,
        arm: Xy<L>,
        medium: &Medium<L>,
    ) {
        let flow = Twist::at(arm, medium.velocity * patch.area);
        self.area = self.area + patch.area;
        self.mass = self.mass + patch * medium.density;
        self.momentum = self.momentum + flow * medium.density;
        self.push = self.push + Twist::at(arm, medium.acceleration * (patch.area * medium.density));
        self.drag = self.drag + patch * medium.drag;
        self.drag_momentum = self.drag_momentum + flow * medium.drag;
        self.waterline = self.waterline + waterline * medium.density;
    }

    /// The liquid's mean velocity.
    #[cfg_attr(optimised, inline(always))]
    pub fn flow(&self) -> Xy<L> {
        self.momentum.linear * self.mass.area.at_least(self.area.splat(1e-20)).inverse()
    }

    /// The share of a hull of this `area` that is wet.
    #[cfg_attr(optimised, inline(always))]
    pub fn share_of(&self, area: L) -> L {
        (self.area / area).at_most(area.splat(1.0))
    }
}
