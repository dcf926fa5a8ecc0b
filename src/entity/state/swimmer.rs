//! What a character has.

use crate::base::codec::{Decode, Decoder, Encoder, require};
use crate::base::error::each_within;
use crate::base::limits::SPEED;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::base::{LiquidId, Result, SwimState};
use crate::entity::def::{SwimInput, SwimmerDef};

/// In the order of their numbers, which are how lanes know them.
const STATES: [SwimState; 4] =
    [SwimState::Dry, SwimState::Wading, SwimState::Swimming, SwimState::Diving];

record! {
    /// A [`SwimmerDef`], with flags for its switches.
    pub(crate) struct Ability {
        air_seconds: L,
        /// The bits of the same in whole ticks.
        breath: L,
        drowning_damage: L,
        swim_speed: L,
        walk_speed: L,
        jump_speed: L,
        swim_depth: L,
        gravity_scale: L,
        can_swim: L,
        floats: L,
        climb_height: L,
    }
}

record! {
    /// What a tick can change.
    pub(crate) struct Gait {
        /// The number of its [`SwimState`].
        state: L,
        /// The bits of a whole number of ticks.
        air: L,
        /// The velocity that it is swimming for.
        stroke: Xy<L>,
        /// Flags. While it leaps, it is on its way up out of the liquid, which has let go of it.
        head_under: L,
        leaping: L,
        /// It is on its way up from a jump, whose key is still held.
        jumping: L,
        grounded: L,
        /// Of what it stands on.
        ground_velocity: Xy<L>,
    }
}

record! {
    pub(crate) struct Swimmer {
        gait: Gait<L>,
        ability: Ability<L>,
        /// A [`SwimInput`].
        direction: Xy<L>,
        jump: L,
        /// The index of the liquid of its last event.
        liquid: L,
    }
}

impl<L: Lanes> Gait<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn is(&self, state: SwimState) -> L::Mask {
        (self.state - number_of(state)).abs().less(self.state.splat(0.5))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn swims(&self) -> L::Mask {
        self.state.splat(number_of(SwimState::Swimming)).less_eq(self.state)
    }
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn number_of(state: SwimState) -> f32 {
    f32::from(state as u8)
}

impl Swimmer {
    pub fn new(def: SwimmerDef, tick_rate: u32) -> Self {
        let mut swimmer = Self::default();
        swimmer.set_def(def, tick_rate);
        swimmer.gait.air = swimmer.ability.breath;
        swimmer
    }

    pub fn def(&self) -> SwimmerDef {
        let Ability { drowning_damage, swim_speed, walk_speed, jump_speed, .. } = self.ability;
        let Ability { air_seconds, swim_depth, gravity_scale, can_swim, floats, .. } = self.ability;
        SwimmerDef {
            air: air_seconds,
            drowning_damage,
            swim_speed,
            walk_speed,
            jump_speed,
            swim_depth,
            gravity_scale,
            can_swim: can_swim > 0.0,
            floats: floats > 0.0,
            climb_height: self.ability.climb_height,
        }
    }

    pub fn set_def(&mut self, def: SwimmerDef, tick_rate: u32) {
        let SwimmerDef { drowning_damage, swim_speed, walk_speed, jump_speed, .. } = def;
        self.ability = Ability {
            air_seconds: def.air,
            breath: f32::from_bits(def.breath(tick_rate)),
            drowning_damage,
            swim_speed,
            walk_speed,
            jump_speed,
            swim_depth: def.swim_depth,
            gravity_scale: def.gravity_scale,
            can_swim: def.can_swim.into(),
            floats: def.floats.into(),
            climb_height: def.climb_height,
        };
    }

    pub fn steer(&mut self, input: SwimInput) {
        (self.direction, self.jump) = (input.direction.into(), input.jump.into());
    }

    pub fn state(&self) -> SwimState {
        STATES[self.gait.state as usize]
    }

    pub fn air_seconds(&self, tick_rate: u32) -> f32 {
        self.gait.air.to_bits() as f32 / tick_rate as f32
    }

    pub fn liquid(&self) -> LiquidId {
        LiquidId { index: self.liquid as u8 }
    }

    pub fn input(&self) -> SwimInput {
        SwimInput::toward(self.direction).jump(self.jump > 0.0)
    }

    pub fn encode(&self, out: &mut impl Encoder) {
        let Gait { air, stroke, head_under, leaping, grounded, jumping, .. } = self.gait;
        out.field("def", &self.def());
        out.field("input", &self.input());
        out.field("state", &self.state());
        out.field("head_under", &(head_under > 0.0));
        out.field("air_ticks", &air.to_bits());
        out.field("stroke", &stroke);
        out.field("liquid", &self.liquid());
        out.field("leaping", &(leaping > 0.0));
        out.field("grounded", &(grounded > 0.0));
        out.field("jumping", &(jumping > 0.0));
        out.field("ground_velocity", &self.gait.ground_velocity);
    }

    pub fn decode(input: &mut Decoder, tick_rate: u32, liquids: usize) -> Result<Self> {
        let ((def, steering), (state, head_under)): ((SwimmerDef, SwimInput), (_, bool)) =
            Decode::decode(input)?;
        let ((air, stroke), (liquid, switches)): ((u32, Xy), (LiquidId, [bool; 2])) =
            Decode::decode(input)?;
        let (jumping, ground_velocity): (bool, Xy) = input.since(2)?;
        def.check()?;
        each_within("velocity", ground_velocity.into(), 2.0 * SPEED)?;
        steering.check()?;
        require(
            air < 1 << 30
                && stroke.x.is_finite()
                && stroke.y.is_finite()
                && usize::from(liquid.index) < liquids,
            "a swimmer in an impossible state",
        )?;
        let (state, air, [leaping, grounded]) =
            (number_of(state), f32::from_bits(air), switches.map(f32::from));
        let [head_under, jumping] = [head_under, jumping].map(f32::from);
        let gait =
            Gait { state, air, stroke, head_under, leaping, jumping, grounded, ground_velocity };
        let mut swimmer = Self { gait, liquid: liquid.index.into(), ..Self::new(def, tick_rate) };
        swimmer.steer(steering);
        Ok(swimmer)
    }
}
