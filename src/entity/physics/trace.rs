//! Where an upright body that goes in a straight line first meets a solid.
//!
//! The body is a point, and each solid is grown by its shape. The point enters that outline when it
//! has crossed all of its planes. Any plane that it is then within a lip of could turn it aside, and
//! the one that has least to undo does. So seams, and steps lower than the lip, catch nothing.

use crate::base::math::{Rect, Xy};
use crate::base::simd::{Lanes, Record, zeroed};
use crate::entity::context::{Drift, Obstacle, Obstacles, Plane};

/// In px. A small body's is less.
pub(crate) const LIP: f32 = 1.0 / 8.0;
/// Rounding may leave a body this many px inside a plane that is slanted or moves.
pub(super) const ROUNDING: f32 = 1.0 / 512.0;
/// A plane faces up if the y of its normal is under this.
const UPWARD: f32 = -0.05;

/// The shape of an upright body.
#[derive(Clone, Copy)]
pub(crate) struct Tracer<L: Lanes = f32> {
    pub round: L::Mask,
    radius: L,
    pub lip: L,
}

/// From one point to another, each this many seconds before the tick ends.
#[derive(Clone, Copy)]
pub(crate) struct Path<L: Lanes = f32> {
    pub from: Xy<L>,
    pub to: Xy<L>,
    pub early: [L; 2],
}

record! {
    pub(crate) struct Hit {
        /// The share of the path before it, which is over 1 if there is none.
        time: L,
        /// A flag. Of two hits at one time, one that is clear of corners comes first.
        is_at_corner: L,
        /// Where it is at the path's end.
        plane: Plane<L>,
        velocity: Xy<L>,
        friction: L,
    }
}

impl<L: Lanes> Hit<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn none(zero: L) -> Self {
        Self { time: zero + 2.0, ..zeroed(zero) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_some(&self) -> L::Mask {
        self.time.less_eq(self.time.splat(1.0))
    }
}

impl<L: Lanes> Tracer<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(half: Xy<L>, round: L::Mask) -> Self {
        Self {
            round,
            radius: half.x,
            lip: (half.x.at_most(half.y) * 0.5).at_most(half.x.splat(LIP)),
        }
    }

    /// The first hit, and whether the path begins deep in a solid, which it then passes through. With
    /// `floors_only`, only a plane that faces up is hit.
    #[cfg_attr(optimised, inline(always))]
    pub fn first_hit(
        &self,
        obstacles: &(impl Obstacles<L> + ?Sized),
        path: &Path<L>,
        floors_only: bool,
    ) -> (Hit<L>, L::Mask) {
        if let Some(face) = obstacles.face() {
            return self.hit_face(face, path);
        }
        let zero = self.lip.splat(0.0);
        let (mut first, mut is_buried) = (Hit::none(zero), zero.mask(false));
        for slot in 0..obstacles.count() {
            let (obstacle, Drift { shift, velocity }) = obstacles.get(slot);
            let [from, to] = [
                path.from - shift + velocity * path.early[0],
                path.to - shift + velocity * path.early[1],
            ];
            if !L::any(obstacle.bounds.overlaps(Rect::spanning(from, to))) {
                continue;
            }
            let is_one_way = obstacle.one_way.is_positive();
            let (mut hit, is_inside) =
                self.hit(&obstacle, [from, to], is_one_way | zero.mask(floors_only), velocity);
            is_buried = is_buried | is_inside & !is_one_way;
            let is_rising = zero.less_eq(hit.plane.normal.dot(to - from));
            let is_sooner = hit.time.less(first.time)
                | hit.time.less_eq(first.time) & hit.is_at_corner.less(first.is_at_corner);
            hit.plane.offset =
                hit.plane.offset + hit.plane.normal.dot(shift - velocity * path.early[1]);
            first = Hit::choose(hit.is_some() & is_sooner & !(is_one_way & is_rising), hit, first);
        }
        (first, is_buried)
    }

    /// What [`hit`](Self::hit) comes to, where only the upper plane is near.
    #[cfg_attr(optimised, inline(always))]
    fn hit_face(&self, face: &Obstacle<L>, path: &Path<L>) -> (Hit<L>, L::Mask) {
        let (start, end, none) =
            (face.upper.gap(path.from), face.upper.gap(path.to), Hit::none(self.lip.splat(0.0)));
        let time = entry(start, end);
        let is_near = (-self.lip).less(start + (end - start) * time);
        let hit = Hit { time, plane: face.upper, friction: face.friction, ..none };
        (Hit::choose(is_near & end.less(end.splat(-ROUNDING)), hit, none), !is_near)
    }

    /// Also says whether the way begins deep inside.
    #[cfg_attr(optimised, inline(always))]
    fn hit(
        &self,
        obstacle: &Obstacle<L>,
        [from, to]: [Xy<L>; 2],
        floors_only: L::Mask,
        velocity: Xy<L>,
    ) -> (Hit<L>, L::Mask) {
        let (zero, Rect { left, top, right, bottom }) = (self.lip.splat(0.0), obstacle.bounds);
        let (one, within_lip) = (zero + 1.0, -self.lip);
        let side = |x: f32, y: f32, offset: L| Plane {
            normal: Xy::new(zero.splat(x), zero.splat(y)),
            offset,
        };
        let sides = [
            (obstacle.upper, obstacle.upper.gap(from), obstacle.upper.gap(to)),
            (side(0.0, -1.0, -top), top - from.y, top - to.y),
            (side(-1.0, 0.0, -left), left - from.x, left - to.x),
            (side(1.0, 0.0, right), from.x - right, to.x - right),
            (side(0.0, 1.0, bottom), from.y - bottom, to.y - bottom),
            (obstacle.lower, obstacle.lower.gap(from), obstacle.lower.gap(to)),
        ];
        let mut time = zero;
        for &(_, start, end) in &sides {
            time = time.at_least(entry(start, end));
        }
        let (mut plane, mut least, mut near) = (zeroed::<L, Plane<L>>(zero), zero - 1e9, zero);
        for &(side, start, end) in &sides {
            let is_near = within_lip.less(start + (end - start) * time);
            let may_turn = !floors_only | side.normal.y.less(zero + UPWARD) | zero.less_eq(end);
            let is_best = is_near & may_turn & least.less(end);
            (plane, least) = (Plane::choose(is_best, side, plane), L::select(is_best, end, least));
            near = near + zero.flag(is_near);
        }
        let (mut is_inside, is_at_corner) = (!near.is_positive(), one.less(near));
        let is_rounded = is_at_corner
            | (plane.normal.x * plane.normal.y).abs().is_positive()
            | velocity.extent().is_positive();
        let is_hit = least.less(-zero.splat(ROUNDING).only(is_rounded)) & (zero - 1e9).less(least);
        let missed = zero + 2.0;
        let mut hit = Hit {
            time: L::select(is_hit, time, missed),
            is_at_corner: zero.flag(is_at_corner),
            plane,
            velocity,
            friction: obstacle.friction,
        };
        let may_round = self.round & least.less(zero);
        if L::any(may_round) {
            let (corner, faces_it) = nearest_corner(obstacle, from + (to - from) * time);
            let (over, is_deep) = self.hit_corner(corner, [from, to], floors_only);
            let over =
                Hit { time: over.time.at_least(time), velocity, friction: hit.friction, ..over };
            hit = Hit::choose(may_round & faces_it, over, hit);
            is_inside = is_inside & (is_deep | !(may_round & faces_it));
        }
        (hit, is_inside)
    }

    /// A ball against a corner. With f from the corner to the ball and w its way, it solves
    /// |f + w t| = r. Also says whether the ball begins deep inside.
    #[cfg_attr(optimised, inline(always))]
    fn hit_corner(
        &self,
        corner: Xy<L>,
        [from, to]: [Xy<L>; 2],
        floors_only: L::Mask,
    ) -> (Hit<L>, L::Mask) {
        let (zero, apart, way) = (self.lip.splat(0.0), from - corner, to - from);
        let (radius, nearest) = (self.radius - ROUNDING, self.radius - self.lip);
        let (closing, excess) = (-apart.dot(way), apart.dot(apart) - radius * radius);
        let discriminant = closing * closing - way.dot(way) * excess;
        let time = (excess / (closing + discriminant.at_least(zero).sqrt()))
            .only(excess.is_positive() & closing.is_positive());
        let outward = apart + way * time;
        let normal = outward * outward.length().at_least(zero + 1e-9).inverse();
        let plane = Plane { normal, offset: normal.dot(corner) + radius };
        let is_deep = apart.dot(apart).less(nearest * nearest);
        let is_hit = plane.gap(to).less(zero - ROUNDING)
            & (discriminant.is_positive() | !excess.is_positive())
            & (!floors_only | normal.y.less(zero + UPWARD))
            & !is_deep;
        (
            Hit {
                time: L::select(is_hit, time, zero + 2.0),
                is_at_corner: zero + 1.0,
                plane,
                ..zeroed(zero)
            },
            is_deep,
        )
    }
}

/// The share of a way at which it crosses a plane inwards, given its gaps; or zero if it does not.
#[cfg_attr(optimised, inline(always))]
fn entry<L: Lanes>(start: L, end: L) -> L {
    (start / (start - end)).only(start.is_positive() & end.less(end.splat(0.0)))
}

/// The corner of a slice that is nearest to `point`, and whether it is nearer than any edge is.
#[cfg_attr(optimised, inline(always))]
fn nearest_corner<L: Lanes>(
    &Obstacle { sides, tops, bottoms, .. }: &Obstacle<L>,
    point: Xy<L>,
) -> (Xy<L>, L::Mask) {
    let corners = [
        Xy::new(sides.x, tops.x),
        Xy::new(sides.y, tops.y),
        Xy::new(sides.y, bottoms.y),
        Xy::new(sides.x, bottoms.x),
    ];
    let (mut nearest, mut least) = (corners[0], (point - corners[0]).dot(point - corners[0]));
    for &corner in &corners[1..] {
        let squared = (point - corner).dot(point - corner);
        (nearest, least) =
            (Xy::choose(squared.less(least), corner, nearest), squared.at_most(least));
    }
    let mut faces_it = least.mask(true);
    for &corner in &corners {
        faces_it = faces_it & !(corner - nearest).dot(point - nearest).is_positive();
    }
    (nearest, faces_it)
}
