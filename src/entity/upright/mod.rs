//! One tick of an upright box or circle, among any liquid and solids.
//!
//! This is the definition. The vector path in `rows` does the common cases faster, to the bit.

pub(super) mod solids;
mod wetting;

use glam::Vec2;

pub(crate) use wetting::Outline;
pub(super) use wetting::hold;

use super::body::{Body, Motion};
use super::float::{self, Hold, STRIDE};
use super::report::{Conditions, Outcome, Scratch};
use super::triggers::{self, Passage, SPLASH_SPEED, crosses};
use crate::limits::{RIPPLE_HEIGHT, SPEED};
use crate::math::Rect;
use crate::pool::Nearby;
use crate::simd::Lanes;

const MOST_SUBSTEPS: usize = 16;

/// Decides a body's velocity.
pub(super) trait Drive {
    fn velocity(
        &self,
        body: &Body,
        motion: &Motion,
        hold: Option<Hold<f32>>,
        gravity: f32,
        dt: f32,
    ) -> [f32; 2];

    /// Whether a floor slows it.
    fn scrapes(&self) -> bool {
        true
    }
}

/// Gravity and the liquid, and nothing else.
pub(super) struct Adrift;

impl Drive for Adrift {
    #[inline]
    fn velocity(
        &self,
        body: &Body,
        motion: &Motion,
        hold: Option<Hold<f32>>,
        gravity: f32,
        dt: f32,
    ) -> [f32; 2] {
        match hold {
            Some(hold) => float::in_liquid(
                motion.velocity.into(),
                motion.wet,
                body.half.y,
                &hold,
                gravity,
                dt,
            ),
            None => float::in_air(motion.velocity.into(), gravity, dt),
        }
    }
}

/// Where a tick takes a body, and by which points.
struct Route {
    motion: Motion,
    points: [Vec2; MOST_SUBSTEPS + 1],
    substeps: usize,
}

/// Moves a body by one tick, reports its events, and asks for sleep when it has settled.
pub(super) fn step(body: &mut Body, conditions: &Conditions<'_>, scratch: &mut Scratch) {
    travel(body, &Adrift, conditions, scratch);
    if is_settled(body, conditions, &scratch.nearby) {
        scratch.reports.add(body.traits.index, Outcome::Sleep);
    }
    body.follow_with_origin();
}

/// Leaves in `scratch.nearby` what is around the body.
pub(super) fn travel(
    body: &mut Body,
    drive: &impl Drive,
    conditions: &Conditions<'_>,
    scratch: &mut Scratch,
) {
    let (dt, nearby) = (conditions.dt, &mut scratch.nearby);
    let likely = likely_travel(body, conditions);
    look_around(body, likely, conditions, nearby);
    if solids::is_buried(nearby, body.half, body.motion.position) {
        let free = solids::way_out(&conditions.waters, body, body.half);
        body.motion.position = free.unwrap_or(body.motion.position);
        body.follow_with_origin();
        look_around(body, likely, conditions, nearby);
    }
    let start = body.motion;
    let mut route = plan(body, drive, conditions, nearby);
    let seen = Rect::around(start.position, likely);
    if !route.points[..=route.substeps].iter().all(|&point| seen.surrounds(point)) {
        // A strong current, or a jump, took it farther than expected.
        look_around(body, Vec2::splat(SPEED * dt + 1.0), conditions, nearby);
        route = plan(body, drive, conditions, nearby);
    }
    body.motion = route.motion;
    body.motion.calm = float::count_calm(
        start.calm,
        route.motion.velocity.into(),
        conditions.half_second().into(),
    );
    let passage = Passage {
        points: &route.points[..=route.substeps],
        half: body.half,
        velocity: start.velocity,
        splash_speed: SPLASH_SPEED,
        wet_with: 0,
    };
    triggers::update(&mut body.traits, &passage, conditions, scratch);
}

/// How far a body can go this tick, unless something pushes it hard.
pub(super) fn likely_travel(body: &Body, conditions: &Conditions<'_>) -> Vec2 {
    (body.motion.velocity.abs() + 3.0 * conditions.gravity * conditions.dt) * conditions.dt + 1.0
}

/// Gathers what is within `margin` of a body, with the surface as it feels it.
pub(super) fn look_around(
    body: &Body,
    margin: Vec2,
    conditions: &Conditions<'_>,
    nearby: &mut Nearby,
) {
    nearby.gather(
        &conditions.waters,
        body.traits.origin,
        body.rect().grown(margin),
        body.traits.layers,
    );
    nearby.flatten(&conditions.waters, body.motion.position.x, body.half.x);
}

/// One whole step, unless that would stride across the surface.
fn plan(body: &Body, drive: &impl Drive, conditions: &Conditions<'_>, nearby: &Nearby) -> Route {
    let (waters, start) = (&conditions.waters, body.motion);
    let held = hold(waters, nearby, body, start.position);
    let end = advance(body, start, held, drive, (conditions.gravity, conditions.dt), nearby);
    let mut route = Route { motion: end, points: [start.position; _], substeps: 1 };
    route.points[1] = end.position;

    let strides = (end.position - start.position).abs() / (body.half * Vec2::new(1.0, STRIDE));
    let strides = match held {
        Some(_) if (end.position.y - start.position.y).abs() <= body.half.y => {
            return route;
        }
        Some(held) => {
            let under = |hold: Hold<f32>| hold.share == 1.0;
            if under(held) && hold(waters, nearby, body, end.position).is_some_and(under) {
                return route;
            }
            strides.y
        }
        None => {
            let mut pieces = wetting::lifting(nearby, body);
            if !pieces
                .any(|piece| crosses(start.position, end.position, piece.rect.grown(body.half)))
            {
                return route;
            }
            strides.x.at_least(strides.y)
        }
    };
    (route.motion, route.substeps) = (start, (strides as usize + 1).min(MOST_SUBSTEPS));
    let dt = conditions.dt / route.substeps as f32;
    for point in &mut route.points[1..=route.substeps] {
        let at = route.motion.position;
        let held = hold(waters, nearby, body, at)
            .or_else(|| wetting::hold_below(waters, nearby, body, at));
        route.motion = advance(body, route.motion, held, drive, (conditions.gravity, dt), nearby);
        *point = route.motion.position;
    }
    route
}

#[inline]
fn advance(
    body: &Body,
    motion: Motion,
    hold: Option<Hold<f32>>,
    drive: &impl Drive,
    (gravity, dt): (f32, f32),
    nearby: &Nearby,
) -> Motion {
    let scrapes = drive.scrapes() && solids::is_grounded(nearby, body.half, motion.position);
    let velocity =
        Vec2::from(float::on_floor(drive.velocity(body, &motion, hold, gravity, dt), scrapes));
    let target = motion.position + velocity * dt;
    let position = solids::slide(nearby, body.half, motion.position, target);
    let velocity = Vec2::select(position.cmpeq(target), velocity, Vec2::ZERO);
    Motion { position, velocity, wet: hold.map_or(0.0, |hold| hold.share), ..motion }
}

/// Whether a body has been still for long enough, with no Exit due and no surface moving near it.
pub(super) fn is_settled(body: &Body, conditions: &Conditions<'_>, nearby: &Nearby) -> bool {
    let (waters, wait) = (&conditions.waters, conditions.half_second());
    if !conditions.may_sleep
        || body.motion.calm < f32::from(wait)
        || (1..wait).contains(&body.traits.clear)
    {
        return false;
    }
    let (centre, area) = (body.motion.position, body.area());
    nearby.pieces.iter().filter(|piece| piece.free).all(|piece| {
        let distance = (piece.level - centre.y).abs() - body.half.y;
        let beside = piece.rect.grown(body.half);
        let swell_reaches =
            waters.has_waves(piece.pool) && distance <= waters.pools.table[piece.pool].crest();
        let ripples_reach = distance <= RIPPLE_HEIGHT
            && !waters.ripples.is_calm(&waters.pools.fill(piece.pool).run, area.left, area.right);
        centre.x <= beside.left || beside.right <= centre.x || !(swell_reaches || ripples_reach)
    })
}
