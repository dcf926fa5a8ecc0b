//! An upright body against solids: friction on what it stands on, then its way, turned aside by each
//! plane that it meets.
//!
//! A body that a level or upright face has stopped is exactly on that outline, and never inside it by
//! a rounding error. So among such faces alone all of this comes down to [`slide_in_box`].

use super::trace::{Hit, Path, ROUNDING, Tracer};
use crate::base::limits::SPEED;
use crate::base::math::{Rect, Xy};
use crate::base::simd::{Lanes, Record};
use crate::entity::context::{Obstacles, Plane};
use crate::terrain::USUAL_FRICTION;

/// A ball resists rolling as if the ground pushed this share of its radius ahead of it.
pub(super) const ROLLING_RESISTANCE: f32 = 0.03;
/// A body stands on what is within this many px under it.
const TOUCH: f32 = 1.0 / 64.0;
/// A swimmer can walk on a slope of up to 50°: this is its cosine, and a little over its tangent.
const WALKABLE: f32 = 0.64;
const STEEPEST_WALK: f32 = 1.25;
/// Two planes whose normals' cross product is less than this jam a body, and do not squeeze it out.
const LEAST_WEDGE: f32 = 0.2;
/// The same for the two sides of a valley, which may be much nearer to level.
const LEAST_VALLEY: f32 = 0.02;
const MOST_BUMPS: usize = 4;

/// Within the speed limit, and zero rather than on its way to subnormal.
#[cfg_attr(optimised, inline(always))]
pub(super) fn tidy<L: Lanes>(speed: L) -> L {
    speed.within(-SPEED, SPEED).only(speed.splat(1e-6).less_eq(speed.abs()))
}

/// The speed along a surface that friction takes, by Coulomb's law: |Δv| ≤ μ × the speed into it.
#[cfg_attr(optimised, inline(always))]
fn rubbed_off<L: Lanes>([along, into]: [L; 2], friction: L, round: L::Mask) -> L {
    let grip = into * L::select(round, friction.at_most(into.splat(ROLLING_RESISTANCE)), friction);
    along.between(-grip, grip)
}

#[derive(Clone, Copy)]
pub(crate) struct Slid<L: Lanes = f32> {
    pub position: Xy<L>,
    pub velocity: Xy<L>,
    pub is_grounded: L::Mask,
    /// Of what it stands on.
    pub ground_velocity: Xy<L>,
}

/// A slide inside `walls`, and the point that it made for. A body that `walks` feels no friction.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn slide_in_box<L: Lanes>(
    walls: Rect<L>,
    [from, velocity]: [Xy<L>; 2],
    (round, walks): (L::Mask, bool),
    dt: f32,
) -> (Slid<L>, Xy<L>) {
    let (mut across, down) = (tidy(velocity.x), tidy(velocity.y));
    let presses = walls.bottom.less(from.y + TOUCH) & down.is_positive();
    if !walks {
        across = across
            - rubbed_off([across, down.only(presses)], down.splat(USUAL_FRICTION), round)
            + 0.0;
    }
    let target = Xy::new(from.x + across * dt, from.y + down * dt + down.flag(presses));
    let is_grounded = walls.bottom.less(target.y);
    let across = across.only(walls.left.less_eq(target.x) & target.x.less_eq(walls.right));
    let down = down.only(walls.top.less_eq(target.y) & !is_grounded);
    // Adding zero makes −0 into +0, whichever of two equal limits was met.
    let position = Xy::new(
        target.x.between(walls.left, walls.right) + 0.0,
        target.y.between(walls.top, walls.bottom) + 0.0,
    );
    let ground_velocity = Xy::both(down.splat(0.0));
    (Slid { position, velocity: Xy::new(across, down), is_grounded, ground_velocity }, target)
}

/// What else a [`slide`] found.
#[derive(Clone, Copy)]
pub(crate) struct Passage<L: Lanes = f32> {
    /// The box around all the points at which it looked for solids.
    pub swept: Rect<L>,
    /// It began deep in a solid.
    pub was_buried: L::Mask,
    /// It found no way on, and stopped.
    pub is_jammed: L::Mask,
}

/// Moves a body for `dt`, in a step that ends `early` seconds before the tick does. One that `walks`
/// feels no friction, and keeps to the ground.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn slide<L: Lanes>(
    obstacles: &(impl Obstacles<L> + ?Sized),
    [from, velocity]: [Xy<L>; 2],
    (tracer, walks): (Tracer<L>, bool),
    [dt, early]: [f32; 2],
) -> (Slid<L>, Passage<L>) {
    let (zero, velocity) = (from.x.splat(0.0), Xy::new(tidy(velocity.x), tidy(velocity.y)));
    let [begun, ended] = [zero.splat(early + dt), zero.splat(early)];
    let probe = Path { from, to: Xy::new(from.x, from.y + TOUCH), early: [begun; 2] };
    let (mut footing, was_buried) = tracer.first_hit(obstacles, &probe, true);
    let (Plane { normal, offset }, slip) = (footing.plane, velocity - footing.velocity);
    footing.plane.offset = offset + normal.dot(footing.velocity) * dt;
    let into = -slip.dot(normal);
    let presses = footing.is_some()
        & if walks { is_walkable(normal) & slip.y.is_positive() } else { into.is_positive() };
    let mut velocity = velocity;
    if !walks {
        let lost = rubbed_off(
            [slip.dot(normal.perp()), into.only(presses)],
            footing.friction,
            tracer.round,
        );
        velocity = velocity - normal.perp() * lost;
    }
    let mut way = Way {
        path: Path { from, to: from + velocity.scaled(dt), early: [begun, ended] },
        velocity,
        unturned: from,
        last: Hit::none(zero),
        ground: Hit::none(zero),
        walks,
        is_on_foot: presses & zero.mask(walks),
    };
    way.turn(&footing, presses);

    let (mut swept, mut is_open, mut is_jammed) =
        (Rect::at(from), zero.mask(true), zero.mask(false));
    for bump in 1..=MOST_BUMPS {
        let (hit, _) = tracer.first_hit(obstacles, &way.path, false);
        is_open = is_open & hit.is_some();
        if !L::any(is_open) {
            break;
        }
        let jams = way.bump(&hit, is_open) | is_open & zero.mask(bump == MOST_BUMPS);
        swept = swept.union(Rect::at(way.path.from));
        (is_jammed, is_open) = (is_jammed | jams, is_open & !jams);
        way.path.to = Xy::choose(jams, way.path.from, way.path.to);
        way.velocity = Xy::choose(jams, Xy::both(zero), way.velocity);
    }
    swept = swept.union(Rect::at(way.path.to));
    if walks && L::any(way.is_on_foot) {
        let lowest = way.keep_to_the_ground(obstacles, &tracer, (way.path.to.x - from.x).abs());
        swept.bottom = swept.bottom.at_least(lowest);
    }
    let Way { path: Path { to, .. }, velocity, ground, .. } = way;
    let (position, velocity) = (to + Xy::both(zero), Xy::new(tidy(velocity.x), tidy(velocity.y)));
    let slid = Slid {
        position,
        velocity,
        is_grounded: ground.is_some(),
        ground_velocity: ground.velocity,
    };
    (slid, Passage { swept, was_buried, is_jammed })
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn is_walkable<L: Lanes>(normal: Xy<L>) -> L::Mask {
    normal.y.less(normal.y.splat(-WALKABLE))
}

/// What is left of a body's step.
struct Way<L: Lanes> {
    path: Path<L>,
    velocity: Xy<L>,
    /// Where the path ended before its last turn.
    unturned: Xy<L>,
    /// What turned it last, and the last of those that it can stand on.
    last: Hit<L>,
    ground: Hit<L>,
    walks: bool,
    /// It walks, and began on the ground.
    is_on_foot: L::Mask,
}

impl<L: Lanes> Way<L> {
    /// Puts the end of the way on the plane of `hit`, and takes away the speed into that, in the `lanes`.
    /// One that walks keeps its pace up a slope, and treats a steeper one as a wall.
    #[cfg_attr(optimised, inline(always))]
    fn turn(&mut self, hit: &Hit<L>, lanes: L::Mask) {
        let (Plane { normal, offset }, zero) = (hit.plane, hit.time.splat(0.0));
        let (is_ground, mut push) = (is_walkable(normal), normal);
        if self.walks {
            let is_wall = self.is_on_foot & zero.splat(0.1).less(normal.x.abs());
            push = Xy::new(normal.x.only(!is_ground), normal.y.only(is_ground | !is_wall));
        }
        let push = push * push.dot(normal).at_least(zero + 1e-6).inverse();
        let pushed = self.path.to - push * hit.plane.gap(self.path.to);
        let to = Xy::new(
            L::select(normal.y.abs().is_positive(), pushed.x, offset * normal.x),
            L::select(normal.x.abs().is_positive(), pushed.y, offset * normal.y),
        );
        let mut velocity =
            self.velocity - push * (self.velocity - hit.velocity).dot(normal).at_most(zero);
        velocity.y = L::select(is_ground & zero.mask(self.walks), hit.velocity.y, velocity.y);
        self.unturned = Xy::choose(lanes, self.path.to, self.unturned);
        self.path.to = Xy::choose(lanes, to, self.path.to);
        self.velocity = Xy::choose(lanes, velocity, self.velocity);
        self.last = Hit::choose(lanes, *hit, self.last);
        self.ground = Hit::choose(lanes & is_ground, *hit, self.ground);
    }

    /// Goes on to `hit` and turns there, in the `lanes`. Returns those in which it is jammed.
    #[cfg_attr(optimised, inline(always))]
    fn bump(&mut self, hit: &Hit<L>, lanes: L::Mask) -> L::Mask {
        let (Path { from, to, early: [now, end] }, last, zero) =
            (self.path, self.last, hit.time.splat(0.0));
        self.path.from = Xy::choose(lanes, from + (to - from) * hit.time, from);
        self.path.early[0] = L::select(lanes, now + (end - now) * hit.time, now);
        let (first, second) = (last.plane.normal, hit.plane.normal);
        let wedge = first.cross(second);
        // Turned by one side of a valley and then the other, a body would rock there for ever.
        let is_valley = (first.x * second.x).less(zero)
            & zero.splat(LEAST_VALLEY).less(wedge.abs())
            & zero.mask(!self.walks);
        let settles = is_valley
            & last.plane.gap(self.unturned - second * hit.plane.gap(self.unturned)).less(zero);
        self.turn(hit, lanes);
        let is_cornered =
            lanes & last.is_some() & (settles | last.plane.gap(self.path.to).less(zero - ROUNDING));
        if !L::any(is_cornered) {
            return is_cornered;
        }
        // It ends where the two planes cross, and moves as that point does.

        let crossing = |a: L, b: L| (first.perp() * b - second.perp() * a) * wedge.inverse();
        let is_wide = zero.splat(LEAST_WEDGE).less(wedge.abs())
            | settles & (first.y * second.y).is_positive();
        let moves = crossing(last.velocity.dot(first), hit.velocity.dot(second));
        self.path.to = Xy::choose(
            is_cornered & is_wide,
            crossing(last.plane.offset, hit.plane.offset),
            self.path.to,
        );
        self.velocity = Xy::choose(is_cornered & is_wide, moves, self.velocity);
        is_cornered & !is_wide
    }

    /// Brings a walker who has gone a `stride` down to ground that falls away. Returns the lowest y
    /// at which it looked.
    #[cfg_attr(optimised, inline(always))]
    fn keep_to_the_ground(
        &mut self,
        obstacles: &(impl Obstacles<L> + ?Sized),
        tracer: &Tracer<L>,
        stride: L,
    ) -> L {
        let (from, drop) = (self.path.to, (stride * STEEPEST_WALK + TOUCH).only(self.is_on_foot));
        let probe =
            Path { from, to: Xy::new(from.x, from.y + drop), early: [self.path.early[1]; 2] };
        let (below, _) = tracer.first_hit(obstacles, &probe, true);
        self.ground = Hit::choose(self.is_on_foot, Hit::none(drop.splat(0.0)), self.ground);
        self.turn(&below, self.is_on_foot & below.is_some() & is_walkable(below.plane.normal));
        from.y + drop * below.time.at_most(drop.splat(1.0))
    }
}
