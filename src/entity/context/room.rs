//! Reading the liquid around a body: its surface, and its velocity.

use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Origin, Rect, Xy};
use crate::pool::{PoolMotion, PoolReading, share_of_rise};
use crate::simd::{Lanes, zeroed};
use crate::swell::{Heave, Orbit};

/// The top of liquid that is not there: below everything.
const ABSENT: f32 = 1e9;

/// A rectangle that one pool can fill, from a ceiling down to a floor. No two rooms of one body
/// hold liquid in the same place.
#[derive(Clone, Copy)]
pub(crate) struct Room<L: Lanes = f32> {
    /// Which of the body's rooms it is.
    pub slot: usize,
    pub bounds: Rect<L>,
    pub level: L,
    pub pool: PoolReading<L>,
    pub motion: PoolMotion<L>,
}

/// The liquid in a room, with the flat top that an upright box feels.
#[derive(Clone, Copy)]
pub(crate) struct Layer<L: Lanes = f32> {
    pub rect: Rect<L>,
    /// `None` if there is no swell.
    pub orbit: Option<Orbit<L>>,
}

impl<L: Lanes> Room<L> {
    /// Whether its top is the pool's surface, and so moves.
    #[inline(always)]
    pub fn is_free(&self) -> L::Mask {
        self.bounds.top.less(self.level)
    }

    #[inline(always)]
    pub fn has_liquid(&self) -> L::Mask {
        self.level.less(self.bounds.bottom)
    }

    /// The top of its liquid where the pool's surface is at `y`.
    #[inline(always)]
    pub fn top_at(&self, y: L) -> L {
        L::select(self.is_free(), y.between(self.bounds.top, self.bounds.bottom), self.bounds.top)
    }

    /// Its liquid, from `top` or from its level, whichever is higher. A trough that bares the floor is
    /// no more an Exit than a bob is.
    #[inline(always)]
    pub fn without_troughs(&self, top: L) -> Rect<L> {
        let rest = L::select(self.has_liquid(), self.top_at(self.level), top);
        Rect { top: top.at_most(rest), ..self.bounds }
    }

    /// Whether a surface that strayed `crest` px from the level could touch `body`.
    #[inline(always)]
    pub fn is_within_reach(&self, body: Rect<L>, crest: f32) -> L::Mask {
        let near = (body.top - crest).less_eq(self.level) & self.level.less_eq(body.bottom + crest);
        self.is_free() & self.has_liquid() & self.bounds.overlaps(body) & near
    }
}

/// Where an upright box reads the surface: the middle of each third of its width.
#[inline(always)]
pub(crate) fn sample_points<L: Lanes>(x: L, half_width: L) -> [L; 3] {
    let third = half_width * (2.0 / 3.0);
    [x - third, x, x + third]
}

/// The liquid around one body, or around one in each lane. Points are from its origin.
pub(crate) trait Surroundings<L: Lanes> {
    fn origin(&self) -> Origin<L::Ints>;
    fn rooms(&self) -> usize;
    fn room(&self, slot: usize) -> Room<L>;
    /// The ripples' offset from the level.
    fn ripple(&self, room: &Room<L>, x: L) -> L;
    /// `xs` are in the world, in shape units. `None` is the same as a swell of zeros.
    fn swell<const N: usize>(&self, room: &Room<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]>;
    /// False only if no room has a flow, a stir or a level with a speed.
    fn may_flow(&self) -> bool;
    /// What the room's stirs make of `flow` at `point`, which is in the world.
    fn stirred(&self, room: &Room<L>, point: Xy<L>, flow: Xy<L>) -> Xy<L>;

    /// The y of the liquid's top over `x`, and the swell's motion there.
    #[inline(always)]
    fn top_over(&self, room: &Room<L>, x: L) -> (L, Orbit<L>) {
        let y = room.level + self.ripple(room, x).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT);
        match self.swell(room, [self.origin().x_units(x)]) {
            Some([heave]) => (room.top_at(y + heave.offset), heave.orbit),
            None => (room.top_at(y), zeroed(x)),
        }
    }

    /// The liquid under an upright box at `x`: the mean over its [`sample_points`].
    #[inline(always)]
    fn layer(&self, room: &Room<L>, x: L, half_width: L) -> Layer<L> {
        let [left, middle, right] = sample_points(x, half_width);
        let ripples = x.splat(0.0)
            + self.ripple(room, left)
            + self.ripple(room, middle)
            + self.ripple(room, right);
        self.layer_with(ripples, room, x, half_width)
    }

    /// The same, given the sum of the `ripples` at those points.
    #[inline(always)]
    fn layer_with(&self, ripples: L, room: &Room<L>, x: L, half_width: L) -> Layer<L> {
        let ([left, middle, right], origin) = (sample_points(x, half_width), self.origin());
        let mut y = room.level + (ripples * (1.0 / 3.0)).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT);
        let xs = [origin.x_units(left), origin.x_units(middle), origin.x_units(right)];
        let mut orbit = None;
        if let Some([left, middle, right]) = self.swell(room, xs) {
            y = y + (left.offset + middle.offset + right.offset) * (1.0 / 3.0);
            orbit = Some((left.orbit + middle.orbit + right.orbit) * x.splat(1.0 / 3.0));
        }
        let top = room.top_at(y);
        let top = L::select(room.has_liquid() & top.less(room.bounds.bottom), top, x.splat(ABSENT));
        Layer { rect: Rect { top, ..room.bounds }, orbit }
    }

    /// The liquid's velocity and acceleration at `point`, under a surface that moves by `orbit`.
    #[inline(always)]
    fn flow_at(&self, room: &Room<L>, point: Xy<L>, orbit: Option<&Orbit<L>>) -> [Xy<L>; 2] {
        let [mut velocity, mut acceleration] = [Xy::both(point.x.splat(0.0)); 2];
        if self.may_flow() {
            velocity = self.stirred(room, self.origin().px() + point, room.motion.flow);
            let rise = room.motion.level_speed.only(room.is_free());
            if L::any(rise.abs().is_positive()) {
                velocity.y =
                    velocity.y + rise * share_of_rise(point.y, room.level, room.bounds.bottom);
            }
        }
        if let Some(orbit) = orbit {
            let share = orbit.share_at(point.y - room.level);
            (velocity, acceleration) =
                (velocity + orbit.velocity * share, orbit.acceleration * share);
        }
        [velocity, acceleration]
    }
}
