//! How much of each shape lies in liquid.

use std::f32::consts::PI;

use crate::base::math::{Chord, Line, Moments, Rect, Segment, Xy, disc_share, polygon_under};
use crate::base::simd::{Lanes, Record, zeroed};
use crate::entity::context::{Slab, Surroundings};
use crate::entity::state::PartHead;
use crate::fluid::swell::Orbit;

/// An upright box, or the disc inside a square.
#[derive(Clone, Copy)]
pub(crate) struct UprightShape<L: Lanes = f32> {
    pub centre: Xy<L>,
    pub half: Xy<L>,
    pub round: L::Mask,
    /// One over its width and its height.
    pub per_size: Xy<L>,
}

impl<L: Lanes> UprightShape<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(centre: Xy<L>, half: Xy<L>, round: L::Mask) -> Self {
        let one_half = half.x.splat(0.5);
        Self { centre, half, round, per_size: Xy::new(one_half / half.x, one_half / half.y) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn boxed(rect: Rect<L>) -> Self {
        Self::new(rect.middle(), rect.half(), rect.left.mask(false))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn rect(&self) -> Rect<L> {
        Rect::around(self.centre, self.half)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn touches(&self, liquid: Rect<L>) -> L::Mask {
        liquid.grown(self.half).surrounds(self.centre)
    }

    /// The share of it that is under `top`.
    #[cfg_attr(optimised, inline(always))]
    pub fn share_under(&self, top: L) -> L {
        let y = self.centre.y;
        let share = self.beyond((y - top) * self.per_size.y).only((top - self.half.y).less(y));
        L::select((top + self.half.y).less_eq(y), y.splat(1.0), share)
    }

    /// The share of it inside `liquid`. For a disc that is cut both ways this is a product of two
    /// exact shares, which still adds up to the whole over any division.
    #[cfg_attr(optimised, inline(always))]
    pub fn share_in(&self, liquid: Rect<L>) -> L {
        let (Xy { x, y }, per_size, touches) = (self.centre, self.per_size, self.touches(liquid));
        let within = liquid.grown(self.half.scaled(-1.0));
        let under = self.share_under(liquid.top);
        let is_cut = touches & (x.less(within.left) | within.right.less(x) | within.bottom.less(y));
        if !L::any(is_cut) {
            return under.only(touches);
        }
        let tall = under - self.beyond((y - liquid.bottom) * per_size.y);
        let wide = self.beyond((x - liquid.left) * per_size.x)
            - self.beyond((x - liquid.right) * per_size.x);
        L::select(is_cut, (tall * wide).at_least(x.splat(0.0)), under.only(touches))
    }

    /// The share of it beyond a line that its centre is `sizes` of its own size past.
    #[cfg_attr(optimised, inline(always))]
    fn beyond(&self, sizes: L) -> L {
        let depth = (sizes + 0.5).within(0.0, 1.0);
        if L::COUNT > 1 || L::any(self.round) {
            L::select(self.round, disc_share(depth), depth)
        } else {
            depth
        }
    }
}

record! {
    /// The wet part of one part of a hull in one slab, measured from the centre of mass.
    pub(crate) struct WetPatch {
        /// Its chord is the waterline.
        wet: Segment<L>,
        /// The mean over it.
        orbit: Orbit<L>,
    }
}

/// A slab, as a hull whose centre of mass is at `position` reads it.
pub(super) struct SurfaceSampler<'a, L: Lanes, S> {
    pub around: &'a S,
    pub slab: &'a Slab<L>,
    pub position: Xy<L>,
}

impl<L: Lanes, S: Surroundings<L>> SurfaceSampler<'_, L, S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn bounds(&self) -> Rect<L> {
        self.slab.bounds.shifted(self.position.scaled(-1.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn top_over(&self, x: L) -> (L, Orbit<L>) {
        let (y, orbit) = self.around.top_over(self.slab, self.position.x + x);
        (y - self.position.y, orbit)
    }

    /// A polygon, under a surface that is straight across each of its strips.
    #[cfg_attr(optimised, inline(always))]
    pub fn polygon(&self, head: &PartHead<L>, corners: &[Xy<L>], extent: Rect<L>) -> WetPatch<L> {
        let (slab, zero) = (self.bounds(), head.samples.splat(0.0));
        let strips = (head.samples - 1.0).at_least(zero.splat(1.0));
        let width = (extent.right - extent.left) / strips;
        // Far over the polygon the surface's height changes nothing but the rounding.
        let highest = extent.top - (extent.half().x + extent.half().y) * 4.0;
        let (mut patch, mut from) = (zeroed::<L, WetPatch<L>>(zero), Xy::both(zero));
        for sample in 0.. {
            let number = zero.splat(sample as f32);
            let is_taken = number.less(head.samples);
            if !L::any(is_taken) {
                break;
            }
            let x = extent.left + width * number.at_most(strips);
            let (y, orbit) = self.top_over(x);
            let to = Xy::new(x, y.at_least(highest));
            patch.orbit = patch.orbit + orbit * head.samples.inverse().only(is_taken);
            if sample > 0 {
                let (left, right) = (from.x.at_least(slab.left), to.x.at_most(slab.right));
                let slope = (to.y - from.y) / width.at_least(zero.splat(1e-3));
                let line = Line { point: from, slope, left, right: right.at_least(left) };
                let wider = patch.wet + polygon_under(corners, line);
                patch.wet = Segment::choose(is_taken, wider, patch.wet);
            }
            from = to;
        }
        patch.wet.chord = patch.wet.chord * zero.flag(self.slab.is_free());

        let is_aground = slab.bottom.less(extent.bottom);
        if L::any(is_aground) {
            let Rect { left, right, bottom, .. } = slab;
            let floor = Line { point: Xy::new(zero, bottom), slope: zero, left, right };
            let buried = polygon_under(corners, floor).moments;
            let rest = patch.wet.moments - buried;
            let rest = Moments::choose((buried.area * 1e-4).less(rest.area), rest, zeroed(zero));
            patch.wet.moments = Moments::choose(is_aground, rest, patch.wet.moments);
        }
        patch
    }

    /// A disc at `centre`, under a straight surface. With one sample that is level.
    #[cfg_attr(optimised, inline(always))]
    pub fn disc(&self, head: &PartHead<L>, centre: Xy<L>) -> WetPatch<L> {
        let (slab, radius, zero) = (self.bounds(), head.radius, centre.x.splat(0.0));
        // At half the radius, two points give a disc the mean of a curved surface exactly.
        let tilts = zero.splat(1.0).less(head.samples);
        let spread = (radius * 0.5).only(tilts);
        let ((mut top, mut orbit), mut down) =
            (self.top_over(centre.x - spread), Xy::new(zero, zero + 1.0));
        if L::any(tilts) {
            let (right, right_orbit) = self.top_over(centre.x + spread);
            let normal = Xy::new((top - right) / radius, zero + 1.0);
            down = Xy::choose(tilts, normal * normal.length().inverse(), down);
            top = L::select(tilts, (top + right) * 0.5, top);
            orbit = Orbit::choose(tilts, (orbit + right_orbit) * zero.splat(0.5), orbit);
        }
        let per_radius = radius.inverse();
        let under = Cap::beyond((top - centre.y) * down.y * per_radius);
        let (mut tall, mut wide) =
            (under, Cap { share: zero + 1.0, moment: zero, half_chord: zero });
        let is_cut = !Rect { top: zero.splat(-1e9), ..slab }
            .encloses(Rect::around(centre, Xy::both(radius)));
        if L::any(is_cut) {
            let sides = Cap::beyond((slab.left - centre.x) * per_radius)
                - Cap::beyond((slab.right - centre.x) * per_radius);
            let above_floor = under - Cap::beyond((slab.bottom - centre.y) * per_radius);
            (tall, wide) =
                (Cap::choose(is_cut, above_floor, tall), Cap::choose(is_cut, sides, wide));
        }
        let least = zero.splat(1e-6);
        let is_wet = least.less(tall.share) & least.less(wide.share);
        let sag = down * (tall.moment / tall.share.at_least(least));
        let sway = Xy::new(wide.moment / wide.share.at_least(least), zero);
        let centroid = centre + (sag + sway) * radius;
        let area = (radius * radius * PI * tall.share * wide.share).only(is_wet);
        let width = (radius * 2.0 * under.half_chord * wide.share).only(self.slab.is_free());
        let moments = Moments::patch(area, centroid, radius * radius * 0.5 * tall.share);
        WetPatch { wet: Segment { moments, chord: Chord::around(centroid.x, width) }, orbit }
    }
}

record! {
    /// The part of a unit disc beyond a cut: its share of the disc, and of its first moment.
    struct Cap { share: L, moment: L, half_chord: L }
}
linear!(Cap { share, moment, half_chord });

impl<L: Lanes> Cap<L> {
    /// `cut` is measured from the centre. With c² = 1 − cut², the moment is 2c³ / 3π.
    #[cfg_attr(optimised, inline(always))]
    fn beyond(cut: L) -> Self {
        let (cut, one) = (cut.within(-1.0, 1.0), cut.splat(1.0));
        let half_chord = (one - cut * cut).sqrt();
        let moment = half_chord * half_chord * half_chord * (2.0 / (3.0 * PI));
        Self { share: disc_share((one - cut) * 0.5), moment, half_chord }
    }
}
