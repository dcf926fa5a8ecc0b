//! Reading the liquid around a body: its surface, and its velocity.

use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::{Lanes, Record, zeroed};
use crate::fluid::channel::{ChannelView, FREE_BY};
use crate::fluid::pool::{PoolMotion, PoolReading};
use crate::fluid::surface::motion_at;
use crate::fluid::swell::{Heave, Orbit};

/// The top of liquid that is not there: below everything.
const ABSENT: f32 = 1e9;

/// A rectangle that one pool can fill, from a ceiling down to a floor. No two slabs of one body
/// hold liquid in the same place.
#[derive(Clone, Copy)]
pub(crate) struct Slab<L: Lanes = f32> {
    /// Which of the body's slabs it is.
    pub slot: usize,
    pub bounds: Rect<L>,
    pub level: L,
    pub pool: PoolReading<L>,
    pub motion: PoolMotion<L>,
    /// Its level then means nothing: see [`FREE_BY`].
    pub is_channel: L::Mask,
}

/// The liquid in a slab, with the flat top that an upright box feels.
#[derive(Clone, Copy)]
pub(crate) struct Layer<L: Lanes = f32> {
    pub rect: Rect<L>,
    /// `None` if there is no swell.
    pub orbit: Option<Orbit<L>>,
}

impl<L: Lanes> Slab<L> {
    /// The same, where those of its lanes are channels that `view` has.
    #[cfg_attr(optimised, inline(always))]
    pub fn with_channels(self, view: ChannelView<'_, L>) -> Self {
        let is_channel = view.is_there();
        Self {
            level: L::select(is_channel, self.bounds.top + FREE_BY, self.level),
            is_channel,
            ..self
        }
    }

    /// Whether its top is the pool's surface, and so moves.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_free(&self) -> L::Mask {
        self.bounds.top.less(self.level)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has_liquid(&self) -> L::Mask {
        self.level.less(self.bounds.bottom)
    }

    /// The top of its liquid where the pool's surface is at `y`.
    #[cfg_attr(optimised, inline(always))]
    pub fn top_at(&self, y: L) -> L {
        L::select(self.is_free(), y.between(self.bounds.top, self.bounds.bottom), self.bounds.top)
    }

    /// Its liquid, from `top` or from its level, whichever is higher. A trough that bares the floor is
    /// no more an Exit than a bob is.
    #[cfg_attr(optimised, inline(always))]
    pub fn without_troughs(&self, top: L) -> Rect<L> {
        let rest = L::select(self.has_liquid() & !self.is_channel, self.top_at(self.level), top);
        Rect { top: top.at_most(rest), ..self.bounds }
    }

    /// Whether a surface that strayed `crest` px from the level could touch `body`.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_within_reach(&self, body: Rect<L>, crest: f32) -> L::Mask {
        let near = (body.top - crest).less_eq(self.level) & self.level.less_eq(body.bottom + crest);
        self.is_free() & self.has_liquid() & self.bounds.overlaps(body) & near & !self.is_channel
    }
}

/// Where an upright box reads the surface: the middle of each third of its width.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn sample_points<L: Lanes>(x: L, half_width: L) -> [L; 3] {
    let third = half_width * (2.0 / 3.0);
    [x - third, x, x + third]
}

/// The liquid around one body, or around one in each lane. Points are from its origin.
pub(crate) trait Surroundings<L: Lanes> {
    fn origin(&self) -> Origin<L::Ints>;
    fn slabs(&self) -> usize;
    fn slab(&self, slot: usize) -> Slab<L>;
    /// The ripples' offset from the level.
    fn ripple(&self, slab: &Slab<L>, x: L) -> L;
    /// `xs` are in the world, in shape units. `None` is the same as a swell of zeros.
    fn swell<const N: usize>(&self, slab: &Slab<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]>;
    /// `None` if the slab is a channel in no lane.
    fn channel(&self, slab: &Slab<L>) -> Option<ChannelView<'_, L>>;
    /// False only if no slab has a flow, a flow field or a level with a speed.
    fn may_flow(&self) -> bool;
    /// What the slab's flow fields make of `flow` at `point`, which is in the world.
    fn with_flow_fields(&self, slab: &Slab<L>, point: Xy<L>, flow: Xy<L>) -> Xy<L>;

    /// The swell, or what a channel has in its place.
    #[cfg_attr(optimised, inline(always))]
    fn heaves<const N: usize>(&self, slab: &Slab<L>, xs: [L::Ints; N]) -> Option<[Heave<L>; N]> {
        let swell = self.swell(slab, xs);
        let Some(channel) = self.channel(slab) else { return swell };
        let (mut heaves, datum) = (
            swell.unwrap_or([zeroed(slab.level); N]),
            slab.pool.level.from(self.origin()) - slab.level,
        );
        for (heave, x) in heaves.iter_mut().zip(xs) {
            let found = channel.heave(x);
            *heave = Heave::choose(
                slab.is_channel,
                Heave { offset: found.offset + datum, ..found },
                *heave,
            );
        }
        Some(heaves)
    }

    /// The y of the liquid's top over `x`, and the swell's motion there.
    #[cfg_attr(optimised, inline(always))]
    fn top_over(&self, slab: &Slab<L>, x: L) -> (L, Orbit<L>) {
        let y = slab.level + self.ripple(slab, x).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT);
        match self.heaves(slab, [self.origin().x_units(x)]) {
            Some([heave]) => (slab.top_at(y + heave.offset), heave.orbit),
            None => (slab.top_at(y), zeroed(x)),
        }
    }

    /// The liquid under an upright box at `x`: the mean over its [`sample_points`].
    #[cfg_attr(optimised, inline(always))]
    fn layer(&self, slab: &Slab<L>, x: L, half_width: L) -> Layer<L> {
        let [left, middle, right] = sample_points(x, half_width);
        let ripples = x.splat(0.0)
            + self.ripple(slab, left)
            + self.ripple(slab, middle)
            + self.ripple(slab, right);
        self.layer_with(ripples, slab, x, half_width)
    }

    /// The same, given the sum of the `ripples` at those points.
    #[cfg_attr(optimised, inline(always))]
    fn layer_with(&self, ripples: L, slab: &Slab<L>, x: L, half_width: L) -> Layer<L> {
        let ([left, middle, right], origin) = (sample_points(x, half_width), self.origin());
        let mut y = slab.level + (ripples * (1.0 / 3.0)).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT);
        let xs = [origin.x_units(left), origin.x_units(middle), origin.x_units(right)];
        let mut orbit = None;
        if let Some([left, middle, right]) = self.heaves(slab, xs) {
            y = y + (left.offset + middle.offset + right.offset) * (1.0 / 3.0);
            orbit = Some((left.orbit + middle.orbit + right.orbit) * x.splat(1.0 / 3.0));
        }
        let top = slab.top_at(y);
        let top = L::select(slab.has_liquid() & top.less(slab.bounds.bottom), top, x.splat(ABSENT));
        Layer { rect: Rect { top, ..slab.bounds }, orbit }
    }

    /// The liquid's velocity and acceleration at `point`, under a surface that moves by `orbit`.
    #[cfg_attr(optimised, inline(always))]
    fn flow_at(&self, slab: &Slab<L>, point: Xy<L>, orbit: Option<&Orbit<L>>) -> [Xy<L>; 2] {
        let (mut flow, mut rise) = (zeroed(point.x), point.x.splat(0.0));
        if self.may_flow() {
            flow = self.with_flow_fields(slab, self.origin().px() + point, slab.motion.flow);
            rise = slab.motion.level_speed.only(slab.is_free());
        }
        motion_at(point.y, [slab.level, slab.bounds.bottom], (flow, rise), orbit)
    }
}
