//! Characters: wading, swimming, diving and breath.

use super::buoyancy::upright_velocity;
use super::slide::Slid;
use super::submersion::{Submersion, whole_share};
use super::wet_area::UprightShape;
use crate::base::SwimState::{Diving, Dry, Swimming, Wading};
use crate::base::math::{Rect, Xy};
use crate::base::simd::{IntLanes, Lanes, Record};
use crate::entity::context::TimeStep;
use crate::entity::state::{Motion, Swimmer, number_of};

/// The mouth is this share of the height below the top.
const MOUTH: f32 = 0.1;
/// A floating swimmer is this far under, as a share of its height.
pub(super) const FLOATING_DEPTH: f32 = 0.78;
/// A swimmer goes back to wading this much shallower than it began to swim.
const HYSTERESIS: f32 = 0.1;
/// How many times a second a swimmer reaches the velocity that it wants, in liquid and on foot.
const STROKE_RATE: f32 = 6.0;
const STRIDE_RATE: f32 = 14.0;
/// Swimming against a current loses this share of the current's speed.
const HEADWAY_LOSS: f32 = 0.6;
/// A jump whose key is let go keeps this share of its speed upwards.
const SHORT_JUMP: f32 = 0.5;
/// Air comes back this many times as fast as it goes.
const REFILL: i32 = 4;

record! {
    /// How deep a swimmer stands, summed over its slabs whether or not they lift it.
    pub(crate) struct Depth {
        /// Of the box around it.
        share: L,
        /// A flag.
        head_under: L,
    }
}

impl<L: Lanes> Depth<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, outline: &UprightShape<L>, liquid: Rect<L>) {
        let UprightShape { centre, half, .. } = *outline;
        let mouth = Xy::new(centre.x, centre.y - half.y * (1.0 - 2.0 * MOUTH));
        let covered = half.x.flag(liquid.holds(mouth) & outline.touches(liquid));
        self.share =
            self.share + UprightShape { round: half.x.mask(false), ..*outline }.share_in(liquid);
        self.head_under = self.head_under.at_least(covered);
    }
}

/// What a tick did to a swimmer that calls for an event.
#[derive(Clone, Copy)]
pub(crate) struct SwimEvents<L: Lanes = f32> {
    pub changed_state: L::Mask,
    pub ran_out_of_air: L::Mask,
    pub is_drowning: L::Mask,
}

impl<L: Lanes> SwimEvents<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn any(&self) -> L::Mask {
        self.changed_state | self.ran_out_of_air | self.is_drowning
    }
}

impl<L: Lanes> Swimmer<L> {
    /// Updates its state, its air and its stroke, in liquid that moves at `flow`.
    #[cfg_attr(optimised, inline(always))]
    pub fn observe(&mut self, depth: &Depth<L>, flow: Xy<L>, height: L) -> SwimEvents<L> {
        let (share, head_under, zero) =
            (whole_share(depth.share), depth.head_under.is_positive(), height.splat(0.0));
        let needed = self.ability.swim_depth - zero.splat(HYSTERESIS).only(self.gait.swims());
        let swims = self.ability.can_swim.is_positive() & needed.less_eq(share);
        let afloat = L::select(head_under, zero + number_of(Diving), zero + number_of(Swimming));
        let on_foot =
            L::select(share.is_positive(), zero + number_of(Wading), zero + number_of(Dry));
        let state = L::select(swims, afloat, on_foot);
        let changed_state = (state - self.gait.state).abs().is_positive();

        let (air, breath) = (self.gait.air.bit_pattern(), self.ability.breath.bit_pattern());
        let had = L::from_ints(lesser::<L>(air, breath));
        let less = lesser::<L>(air, breath).minus(zero.flag(had.is_positive()).truncate());
        let more = lesser::<L>(air.plus(zero.splat_int(REFILL)), breath);
        self.gait.air = L::select(head_under, L::from_bit_pattern(less), L::from_bit_pattern(more));
        (self.gait.state, self.gait.head_under) = (state, depth.head_under);
        self.gait.stroke = Xy::choose(swims, self.stroke(flow, share, height), Xy::both(zero));
        SwimEvents {
            changed_state,
            ran_out_of_air: head_under & had.is_positive() & had.less(zero + 2.0),
            is_drowning: head_under
                & !had.is_positive()
                & self.ability.drowning_damage.is_positive(),
        }
    }

    /// The velocity that it wants, with `share` of its `height` under liquid that moves at `flow`.
    #[cfg_attr(optimised, inline(always))]
    fn stroke(&self, flow: Xy<L>, share: L, height: L) -> Xy<L> {
        let (speed, zero) = (self.ability.swim_speed, share.splat(0.0));
        let steer = Xy::new(
            self.direction.x,
            L::select(self.jump.is_positive(), zero - 1.0, self.direction.y),
        );
        let length = steer.length();
        let against = (-flow.dot(steer)).at_least(zero) / length.at_least(zero + 1e-3);
        let mut own =
            steer * ((speed + against * (1.0 - HEADWAY_LOSS)) / length.at_least(zero + 1.0));
        // No stroke lifts it higher than it floats.
        let surfacing = (zero + FLOATING_DEPTH - share) * height * (0.5 * STROKE_RATE);
        let surfacing = L::select(share.less(zero + 1.0), surfacing.between(-speed, speed), -speed);
        let drifts = !steer.y.abs().is_positive() & self.ability.floats.is_positive();
        own.y = L::select(steer.y.less(zero), own.y.at_least(surfacing), own.y);
        own.y = L::select(drifts, surfacing.at_least(speed * -0.5), own.y);
        flow + own + Xy::both(zero)
    }

    /// Jumps from the ground or leaps out of the liquid, if it is asked to and can; or cuts a jump short.
    #[cfg_attr(optimised, inline(always))]
    pub fn take_off(&mut self, velocity: &mut Xy<L>) {
        let at_surface = self.gait.is(Swimming) & !self.gait.leaping.is_positive();
        let on_ground = self.gait.grounded.is_positive() & !self.gait.swims();
        let jumps = self.jump.is_positive() & (at_surface | on_ground);
        let is_cut = self.gait.jumping.is_positive() & !self.jump.is_positive();
        let rising = L::select(
            is_cut & velocity.y.less(velocity.y.splat(0.0)),
            velocity.y * SHORT_JUMP,
            velocity.y,
        );
        velocity.y =
            L::select(jumps, self.gait.ground_velocity.y - self.ability.jump_speed, rising);
        self.gait.jumping = velocity.y.flag(jumps | self.gait.jumping.is_positive() & !is_cut);
        self.gait.leaping = L::select(jumps, velocity.y.flag(at_surface), self.gait.leaping);
    }

    /// Its velocity after a step. See [`upright_velocity`].
    #[cfg_attr(optimised, inline(always))]
    pub fn velocity(
        &self,
        motion: &Motion<L>,
        (density, per_size): (L, Xy<L>),
        wet: &Submersion<L>,
        step: TimeStep,
    ) -> Xy<L> {
        let (Self { gait, ability, .. }, zero) = (self, density.splat(0.0));
        let (Xy { x, y }, is_held) = (motion.velocity, !gait.leaping.is_positive());
        let sinks = gait.head_under.is_positive() | !ability.floats.is_positive();
        let sinking = y + (ability.gravity_scale * (step.gravity * step.dt)).only(sinks);
        let rate = zero.splat(STROKE_RATE * step.dt);
        let swimming =
            Xy::new(approach(x, gait.stroke.x, rate), approach(sinking, gait.stroke.y, rate));

        // On foot it is heavy enough to stand on the bottom, whatever its density.
        let wet =
            Submersion { share: wet.share.only(is_held), reach: wet.reach.only(is_held), ..*wet };
        let heavy = density.at_least(wet.medium.density * 2.0);
        let falling = upright_velocity(motion, (heavy, per_size), &wet, true, step).y;
        let hindrance = wet.share * 0.5;
        let pace = self.direction.x * ability.walk_speed * (zero + 1.0 - hindrance)
            + hindrance * wet.medium.velocity.x
            + gait.ground_velocity.x;
        let footing = L::select(gait.grounded.is_positive(), zero + 1.0, zero + 0.3);
        let walking = Xy::new(approach(x, pace, footing * (STRIDE_RATE * step.dt)), falling);
        Xy::choose(gait.swims() & is_held, swimming, walking)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn land(&mut self, slid: &Slid<L>) {
        let (zero, gait) = (slid.velocity.y.splat(0.0), &mut self.gait);
        let is_rising = slid.velocity.y.less(zero) & !slid.is_grounded;
        (gait.leaping, gait.jumping) = (gait.leaping.only(is_rising), gait.jumping.only(is_rising));
        (gait.grounded, gait.ground_velocity) = (zero.flag(slid.is_grounded), slid.ground_velocity);
    }

    /// Whether it wants nothing, and its air is not changing.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_idle(&self) -> L::Mask {
        let lack =
            L::from_ints(self.ability.breath.bit_pattern().minus(self.gait.air.bit_pattern()));
        !(self.direction.extent() + self.jump + self.gait.head_under + lack.abs()).is_positive()
    }
}

/// One implicit step from a speed towards another. `rate` is k dt in dv/dt = k (to − v).
#[cfg_attr(optimised, inline(always))]
fn approach<L: Lanes>(from: L, to: L, rate: L) -> L {
    (from + to * rate) / (rate + 1.0)
}

#[cfg_attr(optimised, inline(always))]
fn lesser<L: Lanes>(a: L::Ints, b: L::Ints) -> L::Ints {
    let is_less = L::from_ints(b.minus(a)).is_positive();
    L::select(is_less, L::from_bit_pattern(a), L::from_bit_pattern(b)).bit_pattern()
}
