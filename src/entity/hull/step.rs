//! One tick of a batch of hulls.

use glam::{Vec2, Vec3};

use super::soak::{Pose, Soak};
use super::survey::Surveyed;
use super::{BATCH, Hull, Lift, contact, dynamics};
use crate::EventKind;
use crate::entity::body::{Actor, Body};
use crate::entity::def::MOST_SPIN;
use crate::entity::float::{self, STRIDE};
use crate::entity::report::{Conditions, Outcome, Scratch};
use crate::entity::triggers::{self, Passage};
use crate::entity::upright::{self, solids};
use crate::math::{Area, Rect, direction};
use crate::pool::{Nearby, Piece};
use crate::simd::Lanes;

const MOST_SUBSTEPS: f32 = 16.0;
/// A hull turns by at most this many radians a substep.
const MOST_TURN: f32 = 0.2;
const WAKES_A_SECOND: u32 = 10;

/// Steps the awake hulls among `actors`.
pub(in crate::entity) fn step_all(
    actors: &mut [Actor],
    conditions: &Conditions<'_>,
    scratch: &mut Scratch,
) {
    for batch in actors.chunks_mut(BATCH) {
        scratch.hulls.clear();
        awake_hulls(batch).for_each(|(hull, body)| hull.survey(body, conditions, scratch));
        scratch.hulls.heave(&conditions.waters, conditions.engine);
        for (turn, (hull, body)) in awake_hulls(batch).enumerate() {
            hull.step(body, turn, conditions, scratch);
        }
    }
}

fn awake_hulls(actors: &mut [Actor]) -> impl Iterator<Item = (&mut Hull, &mut Body)> {
    let awake = actors.iter_mut().filter(|actor| actor.asleep.is_none());
    awake.filter_map(|actor| Some((actor.hull.as_mut()?, &mut actor.body)))
}

impl Hull {
    /// Where it will be after `dt` if nothing acts on it. A hosted hull is where it was put.
    #[inline]
    fn coasted(&self, body: &Body, dt: f32) -> Pose {
        let (dt, rates) =
            (if self.hosting.is_some() { 0.0 } else { dt }, body.motion.velocity.extend(self.spin));
        Pose {
            position: body.motion.position + body.motion.velocity * dt,
            axis: direction(self.angle + self.spin * dt),
            rates,
        }
    }

    fn survey(&self, body: &mut Body, conditions: &Conditions<'_>, scratch: &mut Scratch) {
        let (waters, dt) = (&conditions.waters, conditions.dt);
        let margin =
            (body.motion.velocity.abs() + 3.0 * conditions.gravity * dt) * (2.0 * dt) + 2.0;
        let look = |body: &Body, nearby: &mut Nearby| {
            nearby.gather(waters, body.traits.origin, body.rect().grown(margin), body.traits.layers)
        };
        look(body, &mut scratch.nearby);
        if let Some(piece) = self.open_water(body, margin, conditions, &scratch.nearby) {
            return scratch.hulls.add_raft(|rafts| rafts.add(self, body, piece, waters, dt));
        }
        if self.hosting.is_none() && self.is_buried(body, scratch) {
            let free = solids::way_out(waters, body, body.half);
            body.motion.position = free.unwrap_or(body.motion.position);
            body.follow_with_origin();
            look(body, &mut scratch.nearby);
        }
        scratch.hulls.add(&self.shape, &self.coasted(body, dt), &scratch.nearby, waters);
    }

    /// The liquid around it, if it can be soaked as a raft.
    #[inline]
    fn open_water<'a>(
        &self,
        body: &Body,
        margin: Vec2,
        conditions: &Conditions<'_>,
        nearby: &'a Nearby,
    ) -> Option<&'a Piece> {
        let ([piece], []) = (&nearby.pieces[..], &nearby.solids[..]) else { return None };
        let (reach, mut stirred) = (body.rect().grown(margin), false);
        let is_raft = self.shape.samples == self.shape.members.len()
            && self.hosting.is_none()
            && self.substeps(body, true, conditions.dt) == 1;
        let surrounds = Rect { top: piece.ceiling, ..piece.rect }.intersection(reach) == reach;
        conditions.waters.flow.query(body.traits.origin.cover(reach), |_| stirred = true);
        (is_raft && surrounds && !stirred && piece.free && piece.buoyancy && piece.triggers)
            .then_some(piece)
    }

    #[inline]
    fn substeps(&self, body: &Body, near_liquid: bool, dt: f32) -> u32 {
        let plunge = (body.motion.velocity.y.abs() + self.spin.abs() * self.shape.radius)
            / (STRIDE * self.shape.thickness);
        let strides =
            (self.spin.abs() / MOST_TURN).at_least(if near_liquid { plunge } else { 0.0 }) * dt;
        strides.at_most(MOST_SUBSTEPS - 1.0) as u32 + 1
    }

    /// Whether the middle of every part is in a solid, which is too deep for contacts to undo.
    fn is_buried(&self, body: &Body, scratch: &Scratch) -> bool {
        !scratch.nearby.solids.is_empty() && {
            let axis = direction(self.angle);
            let mut middles = self.shape.members.iter().map(|member| member.bounds(axis).centre());
            middles.all(|middle| {
                solids::is_buried(&scratch.nearby, Vec2::splat(1e-3), body.motion.position + middle)
            })
        }
    }

    fn step(
        &mut self,
        body: &mut Body,
        turn: usize,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        let start = body.motion;
        let (soak, from) = match self.hosting {
            Some(hosting) => {
                (self.weigh(body, turn, conditions, scratch), start.position - hosting.swept)
            }
            None => (self.advance(body, turn, conditions, scratch), start.position),
        };
        scratch.tally.floating_hulls += usize::from(soak.wet_parts > 0);
        scratch.tally.hull_parts += self.shape.members.len();
        scratch.tally.wet_parts += soak.wet_parts as usize;

        let traits = &mut body.traits;
        let same_pool =
            soak.pool.is_some_and(|pool| traits.pool == conditions.waters.pools.table.id_at(pool));
        let touches_all_near = match scratch.hulls.surveyed[turn].raft {
            Some(_) => soak.liquids != 0,
            None => scratch
                .hulls
                .pieces(turn)
                .iter()
                .all(|(piece, _)| piece.triggers && piece.liquid.bit() == soak.liquids),
        };
        let unchanged = touches_all_near
            && (traits.inside, traits.clear) == (soak.liquids, 0)
            && (same_pool || soak.liquids == 0);
        if !unchanged || self.hosting.is_some() && from != start.position {
            self.trigger(body, [from, start.velocity], &soak, conditions, scratch);
        }
        self.make_wake(body, &soak, conditions, scratch);

        let fastest = body.motion.velocity.abs() + self.spin.abs() * self.shape.radius;
        body.motion.calm =
            float::count_calm(start.calm, fastest.into(), conditions.half_second().into());
        if self.hosting.is_none()
            && conditions.may_sleep
            && body.motion.calm >= conditions.half_second().into()
        {
            scratch.nearby.gather(
                &conditions.waters,
                body.traits.origin,
                body.rect(),
                body.traits.layers,
            );
            if upright::is_settled(body, conditions, &scratch.nearby) {
                scratch.reports.add(body.traits.index, Outcome::Sleep);
            }
        }
        body.follow_with_origin();
    }

    /// Works out the force on a hosted hull.
    fn weigh(
        &mut self,
        body: &mut Body,
        turn: usize,
        conditions: &Conditions<'_>,
        scratch: &Scratch,
    ) -> Soak {
        let pose = self.pose(body);
        let soak = scratch
            .hulls
            .bath(turn, &self.shape, &body.traits, &conditions.waters)
            .soak(&pose, |_, _, _, _| {});
        let width = self.shape.bounds(pose.axis).size().x;
        let force =
            dynamics::hosted_force(self, &soak, &pose, width, conditions.gravity, conditions.dt);
        let lift = Lift::new(&self.shape, &soak, force);
        body.motion.wet = lift.immersion;
        self.hosting = Some(super::Hosting { swept: Vec2::ZERO, lift });
        soak
    }

    /// Moves a simulated hull. The liquid is read where each substep is heading, so that a light
    /// hull lands on the surface instead of being thrown out of it.
    fn advance(
        &mut self,
        body: &mut Body,
        turn: usize,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) -> Soak {
        let hulls = &mut scratch.hulls;
        let Surveyed { solids, raft, .. } = hulls.surveyed[turn].clone();
        let near_liquid = !hulls.pieces(turn).is_empty();
        let substeps =
            if raft.is_some() { 1 } else { self.substeps(body, near_liquid, conditions.dt) };
        let (dt, mut soak) = (conditions.dt / substeps as f32, Soak::default());
        for _ in 0..substeps {
            soak = match raft.zip(hulls.rafts.as_ref()) {
                Some((lane, rafts)) => rafts.soak(lane),
                None => hulls
                    .bath(turn, &self.shape, &body.traits, &conditions.waters)
                    .soak(&self.coasted(body, dt), |_, _, _, _| {}),
            };
            let wet = (soak.area / self.shape.area).at_most(1.0);
            let kept = if wet > body.motion.wet { body.motion.wet / wet } else { 1.0 };
            let (mut rates, response) = dynamics::accelerate(
                self,
                &soak,
                body.motion.velocity.extend(self.spin),
                kept,
                conditions.gravity,
                dt,
            );
            if !solids.is_empty() {
                let mut pose = Pose { rates, ..self.pose(body) };
                contact::collide(
                    &self.shape,
                    &mut pose,
                    &response,
                    &hulls.solids[solids.clone()],
                    dt,
                    &mut hulls.contacts,
                );
                rates = pose.rates;
            }
            self.travel(body, rates, dt);
            body.motion.wet = wet;
        }
        soak
    }

    #[inline]
    fn travel(&mut self, body: &mut Body, rates: Vec3, dt: f32) {
        let velocity = rates.truncate().map(float::tidy);
        let (target, world) =
            (body.motion.position + velocity * dt, body.traits.origin.rect(Area::WORLD));
        body.motion.position = Vec2::new(
            target.x.within(world.left, world.right),
            target.y.within(world.top, world.bottom),
        );
        let free = body.motion.position.cmpeq(target);
        body.motion.velocity = Vec2::select(free, velocity, Vec2::ZERO);
        self.spin =
            if free.all() { float::tidy(rates.z).within(-MOST_SPIN, MOST_SPIN) } else { 0.0 };
        self.turn_to(self.angle + self.spin * dt);
    }

    /// Triggers go by the upright box around the hull, and by the parts known to be wet.
    fn trigger(
        &self,
        body: &mut Body,
        [from, velocity]: [Vec2; 2],
        soak: &Soak,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        let bounds = self.bounds();
        let (points, half) = (
            [from, body.motion.position].map(|point| point + bounds.centre()),
            bounds.size() * 0.5,
        );
        let swept = Rect::around(points[0], half).union(Rect::around(points[1], half));
        scratch.nearby.gather(
            &conditions.waters,
            body.traits.origin,
            swept.grown(Vec2::ONE),
            body.traits.layers,
        );
        scratch.nearby.flatten(&conditions.waters, points[1].x, half.x);
        let passage = Passage {
            points: &points,
            half,
            velocity,
            splash_speed: self.splash_speed,
            wet_with: soak.liquids,
        };
        triggers::update(&mut body.traits, &passage, conditions, scratch);
    }

    /// Only sideways speed makes a wake: one driven by bobbing would keep the hull going for ever.
    fn make_wake(
        &self,
        body: &Body,
        soak: &Soak,
        conditions: &Conditions<'_>,
        scratch: &mut Scratch,
    ) {
        let Some(pool) = soak.cuts.filter(|_| soak.displaced.area > 0.0) else { return };
        let speed = body.motion.velocity.x - soak.momentum.x / soak.displaced.area;
        let (waters, period) = (&conditions.waters, conditions.tick_rate.div_ceil(WAKES_A_SECOND));
        if speed.abs() <= self.wake_speed || !waters.tick.is_multiple_of(period.into()) {
            return;
        }
        let (bounds, origin) = (self.bounds(), body.traits.origin);
        let stern = body.motion.position.x + if speed > 0.0 { bounds.left } else { bounds.right };
        let surface = waters.surface(pool, origin);
        let point =
            Vec2::new(stern, surface.y(stern, &surface.heave(waters.waves(pool).as_ref(), stern)));
        let draught = soak.area / bounds.size().x;
        let outcomes = triggers::disturbance(
            EventKind::Wake { speed },
            waters,
            pool,
            origin,
            point,
            [2.0 * draught, 0.2 * speed.abs()],
        );
        outcomes.into_iter().for_each(|outcome| scratch.reports.add(body.traits.index, outcome));
    }
}
