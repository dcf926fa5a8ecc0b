//! Characters: wading, swimming, diving and breath.

use glam::Vec2;

use super::body::{Body, Motion};
use super::float::Hold;
use super::report::{Conditions, Scratch};
use super::triggers;
use super::upright::{self, Adrift, Drive, Outline, solids};
use crate::codec::require;
use crate::error::{each_within, in_range};
use crate::pool::{Nearby, Piece};
use crate::simd::Lanes;
use crate::{DamageCause, EventKind, LiquidId, Result, SwimState, limits};

/// The mouth is this share of the height below the top.
const MOUTH: f32 = 0.1;
/// A floating swimmer is this far under, as a share of its height.
const FLOATING_DEPTH: f32 = 0.78;
/// A swimmer goes back to wading this much shallower than it began to swim.
const HYSTERESIS: f32 = 0.1;
/// How many times a second a swimmer reaches the velocity that it wants, in liquid and on foot.
const STROKE_RATE: f32 = 6.0;
const STRIDE_RATE: f32 = 14.0;
/// Swimming against a current loses this share of the current's speed.
const HEADWAY_LOSS: f32 = 0.6;
/// Air comes back this many times as fast as it goes.
const REFILL: u32 = 4;

/// How a character swims and breathes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SwimmerDef {
    /// How long it can hold its breath, in seconds. Air comes back four times as fast.
    /// By default 10.
    pub air: f32,
    /// Damage a second while it has no air. By default 10.
    pub drowning_damage: f32,
    /// In px/s. Against a current it loses 0.6 of the current's speed. By default 100.
    pub swim_speed: f32,
    /// On foot, in px/s. Wading is slower with depth. By default 160.
    pub walk_speed: f32,
    /// From the ground, or out of the liquid, in px/s. By default 260.
    pub jump_speed: f32,
    /// It swims once this share of its height is under; until then it wades. By default 0.65.
    pub swim_depth: f32,
    /// The share of gravity that it feels with its head under. By default 0.15.
    pub gravity_scale: f32,
    /// If not, it walks on the bottom. By default it can.
    pub can_swim: bool,
    /// Whether it rises to the surface when not steered up or down. By default it does.
    pub floats: bool,
}
codec!(SwimmerDef {
    air,
    drowning_damage,
    swim_speed,
    walk_speed,
    jump_speed,
    swim_depth,
    gravity_scale,
    can_swim,
    floats
});

impl Default for SwimmerDef {
    fn default() -> Self {
        Self {
            air: 10.0,
            drowning_damage: 10.0,
            swim_speed: 100.0,
            walk_speed: 160.0,
            jump_speed: 260.0,
            swim_depth: 0.65,
            gravity_scale: 0.15,
            can_swim: true,
            floats: true,
        }
    }
}

impl SwimmerDef {
    setters!(
        air: f32, drowning_damage: f32, swim_speed: f32, walk_speed: f32, jump_speed: f32,
        swim_depth: f32, gravity_scale: f32, can_swim: bool, floats: bool,
    );

    pub(crate) fn check(&self) -> Result<()> {
        in_range("air", self.air, 0.0, 1e6)?;
        in_range("drowning damage", self.drowning_damage, 0.0, 1e9)?;
        in_range("swim speed", self.swim_speed, 0.0, limits::SPEED)?;
        in_range("walk speed", self.walk_speed, 0.0, limits::SPEED)?;
        in_range("jump speed", self.jump_speed, 0.0, limits::SPEED)?;
        in_range("swim depth", self.swim_depth, 0.2, 0.75)?;
        in_range("gravity scale", self.gravity_scale, 0.0, 1.0)
    }

    /// A full breath, in ticks.
    fn breath(&self, tick_rate: u32) -> u32 {
        ((self.air * tick_rate as f32).round() as u32).max(1)
    }
}

/// What a player asks of a swimmer. It holds until replaced.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct SwimInput {
    /// Each part from -1 to 1, with y down. On foot only x counts.
    pub direction: [f32; 2],
    /// Jumps from the ground, swims up, and leaps out at the surface.
    pub jump: bool,
}
codec!(SwimInput { direction, jump });

impl SwimInput {
    /// Steers this way, without jumping.
    pub fn toward(direction: impl Into<[f32; 2]>) -> Self {
        Self { direction: direction.into(), jump: false }
    }

    setters!(jump: bool);

    pub(crate) fn check(&self) -> Result<()> {
        each_within("swim direction", self.direction, 1.0)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Swimmer {
    pub def: SwimmerDef,
    pub input: SwimInput,
    pub state: SwimState,
    pub head_under: bool,
    /// In ticks.
    pub air: u32,
    /// The velocity that it is swimming for.
    pub stroke: Vec2,
    /// The liquid that it was last in.
    liquid: LiquidId,
    /// On its way up out of the liquid, which has let go of it.
    leaping: bool,
    pub grounded: bool,
}
codec!(Swimmer { def, input, state, head_under, air, stroke, liquid, leaping, grounded });

impl Swimmer {
    pub fn new(def: SwimmerDef, tick_rate: u32) -> Self {
        Self {
            def,
            input: SwimInput::default(),
            state: SwimState::Dry,
            head_under: false,
            air: def.breath(tick_rate),
            stroke: Vec2::ZERO,
            liquid: LiquidId::WATER,
            leaping: false,
            grounded: false,
        }
    }

    pub fn check(&self, liquids: usize) -> Result<()> {
        self.def.check()?;
        self.input.check()?;
        require(
            self.stroke.is_finite() && usize::from(self.liquid.index) < liquids,
            "a swimmer in an impossible state",
        )
    }

    fn swims(&self) -> bool {
        matches!(self.state, SwimState::Swimming | SwimState::Diving)
    }

    /// A tick of a swimmer that the world moves.
    pub(super) fn step(
        &mut self,
        body: &mut Body,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        let at_surface = self.state == SwimState::Swimming && !self.leaping;
        if self.input.jump && (at_surface || self.grounded && !self.swims()) {
            body.motion.velocity.y = -self.def.jump_speed;
            self.leaping = at_surface;
        }
        upright::travel(body, self, conditions, scratch);
        self.leaping &= body.motion.velocity.y < 0.0;
        self.observe(body, conditions, scratch);
        self.grounded = solids::is_grounded(&scratch.nearby, body.half, body.motion.position);
        body.follow_with_origin();
    }

    /// Updates its state, its stroke and its air from where `body` now is.
    pub(super) fn observe(
        &mut self,
        body: &Body,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        upright::look_around(body, Vec2::ONE, conditions, &mut scratch.nearby);
        let (nearby, centre) = (&scratch.nearby, body.motion.position);
        let outline = Outline { round: false, ..Outline::of(body, centre) };
        let depth = outline.immersion(nearby.pieces.iter());
        self.head_under = is_wet(nearby, centre - Vec2::Y * body.half.y * (1.0 - 2.0 * MOUTH));
        let swim_depth = self.def.swim_depth - if self.swims() { HYSTERESIS } else { 0.0 };
        let state = match (self.def.can_swim && depth >= swim_depth, self.head_under) {
            (true, true) => SwimState::Diving,
            (true, false) => SwimState::Swimming,
            _ if depth > 0.0 => SwimState::Wading,
            _ => SwimState::Dry,
        };
        let touched = nearby.pieces.iter().find(|piece| outline.touches(piece));
        self.liquid = touched.map_or(self.liquid, |piece| piece.liquid);
        let traits = super::body::Traits {
            pool: touched
                .map_or(body.traits.pool, |piece| conditions.waters.pools.table.id_at(piece.pool)),
            ..body.traits
        };
        let liquid = self.liquid;
        let mut report =
            |kind| triggers::report(&traits, kind, liquid, centre, &mut scratch.reports);
        if std::mem::replace(&mut self.state, state) != state {
            report(EventKind::Swim { state });
        }
        if let Some(kind) = self
            .breathe(conditions)
            .filter(|kind| traits.takes_damage || *kind == EventKind::OutOfAir)
        {
            report(kind);
        }
        let flow = upright::hold(&conditions.waters, nearby, body, centre)
            .map_or(Vec2::ZERO, |hold| hold.flow.into());
        self.stroke =
            if self.swims() { self.stroke_in(flow, depth, 2.0 * body.half.y) } else { Vec2::ZERO };
    }

    fn breathe(&mut self, conditions: &Conditions<'_>) -> Option<EventKind> {
        let breath = self.def.breath(conditions.tick_rate);
        if !self.head_under {
            self.air = breath.min(self.air.saturating_add(REFILL));
            return None;
        }
        let had = self.air.min(breath);
        self.air = had.saturating_sub(1);
        let amount = self.def.drowning_damage * conditions.dt;
        match had {
            0 => {
                (amount > 0.0).then_some(EventKind::Damage { amount, cause: DamageCause::Drowning })
            }
            1 => Some(EventKind::OutOfAir),
            _ => None,
        }
    }

    /// The velocity that it wants, with `depth` of its `height` under liquid that moves at `flow`.
    fn stroke_in(&self, flow: Vec2, depth: f32, height: f32) -> Vec2 {
        let mut steer = Vec2::from(self.input.direction);
        if self.input.jump {
            steer.y = -1.0;
        }
        steer /= steer.length().at_least(1.0);
        let against = (-flow.dot(steer)).at_least(0.0) / steer.length().at_least(1e-3);
        let mut own = steer * (self.def.swim_speed + (1.0 - HEADWAY_LOSS) * against);
        // No stroke lifts it higher than it floats.
        let surfacing = (FLOATING_DEPTH - depth) * height * 0.5 * STROKE_RATE;
        let surfacing = if depth < 1.0 {
            surfacing.within(-self.def.swim_speed, self.def.swim_speed)
        } else {
            -self.def.swim_speed
        };
        if steer.y < 0.0 {
            own.y = own.y.at_least(surfacing);
        } else if steer.y == 0.0 && self.def.floats {
            own.y = surfacing.at_least(-0.5 * self.def.swim_speed);
        }
        flow + own
    }
}

fn is_wet(nearby: &Nearby, point: Vec2) -> bool {
    nearby.pieces.iter().any(|Piece { rect, .. }| rect.holds(point))
}

impl Drive for Swimmer {
    fn velocity(
        &self,
        body: &Body,
        motion: &Motion,
        hold: Option<Hold<f32>>,
        gravity: f32,
        dt: f32,
    ) -> [f32; 2] {
        let approach = |from: f32, to: f32, rate: f32| (from + to * rate * dt) / (1.0 + rate * dt);
        let Vec2 { x, y } = motion.velocity;
        if self.swims() && !self.leaping {
            let sinks = self.head_under || !self.def.floats;
            let y = y + if sinks { gravity * self.def.gravity_scale * dt } else { 0.0 };
            return [
                approach(x, self.stroke.x, STROKE_RATE),
                approach(y, self.stroke.y, STROKE_RATE),
            ];
        }
        // On foot it is heavy enough to stand on the bottom, whatever its density.
        let hold = hold
            .filter(|_| !self.leaping)
            .map(|hold| Hold { density: hold.density.at_least(2.0), ..hold });
        let [_, y] = Adrift.velocity(body, motion, hold, gravity, dt);
        let (share, flow) = hold.map_or((0.0, 0.0), |hold| (hold.share, hold.flow[0]));
        let pace = self.input.direction[0] * self.def.walk_speed * (1.0 - 0.5 * share)
            + 0.5 * share * flow;
        [approach(x, pace, if self.grounded { STRIDE_RATE } else { 0.3 * STRIDE_RATE }), y]
    }

    fn scrapes(&self) -> bool {
        false
    }
}
