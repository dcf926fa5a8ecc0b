//! One tick of an entity whose carriers have moved.
//!
//! It takes the same laws as any other. What a deck did to it is the difference between a tick with the deck and
//! one without; what a joint did, that between its free tick and where the joint puts it.

use super::{Buffers, reach_of, visit_carriers};
use crate::base::LiquidId;
use crate::base::math::{Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::{Bumper, Deck, Decks, Drift, Environment, Solids, TimeStep};
use crate::entity::physics::drag::ADDED_MASS;
use crate::entity::physics::report::Reports;
use crate::entity::physics::rigid::{Travel, Twist};
use crate::entity::physics::trace::{Path, Tracer};
use crate::entity::state::{Entity, HullShape, Restraint, Turning};
use crate::entity::step::workspace::with_workspace;
use crate::entity::step::{StepBuffers, Tally, scalar};
use crate::entity::store::Entities;
use crate::entity::store::bearings::{Bearing, Grip};
use crate::fluid::surface::Fluid;
use crate::fluid::vessel::Vessel;

/// A deck has touched a body if it changed its speed by more than this many px/s.
const TOUCH: f32 = 1e-3;
/// A load wakes its carrier when it changes by enough to move that at this many px/s.
const JOLT: f32 = 0.01;
/// Decks are placed this many px beyond a rider's reach, for it to climb onto or be put out on.
const BEYOND: f32 = 64.0;

impl Entities {
    pub fn ride(&mut self, index: u32, environment: &Environment, buffers: &mut StepBuffers) {
        let (StepBuffers { riders: buffers, tally, .. }, before) = (buffers, self.bearing(index));
        let mut rider = Rider {
            entity: self.entity(index),
            shape: self.shapes.get(index),
            environment: *environment,
        };
        let (load, has_cargo) = buffers.loads.get(index).copied().unwrap_or_default();
        rider.entity.load = rider.entity.load.or(has_cargo.then_some(load));
        let after = match before.filter(Bearing::is_attached) {
            Some(bearing) => Some(rider.follow_joint(self, bearing, (buffers, tally))),
            None => rider.meet_decks(self, before, (buffers, tally)),
        };
        let mut entity = rider.entity;
        // A vessel bears its cargo in lanes.
        let is_coupled =
            after.is_some() || has_cargo && environment.fluid.vessels.all.get(index).is_none();
        entity.tags.restraints.set(Restraint::Coupled, is_coupled);
        self.put_back(&entity);
        let [left, joined] = [before, after].map(|it| it.map(|bearing| bearing.carrier));
        for carrier in left.into_iter().chain(joined.filter(|_| joined != left)) {
            let [old, new] = [before, after].map(|it| {
                it.filter(|it| it.carrier == carrier).map_or(Xy::default(), |it| it.impulse.linear)
            });
            let mass = self.entity(carrier.index()).mass(self.shapes.get(carrier.index()));
            let is_moving = after.is_some_and(|it| it.grip == Grip::Standing)
                && entity.body.motion.still_ticks == 0.0;
            buffers.jolted.extend(
                (is_moving || (new - old).extent() > JOLT * mass).then_some(carrier.index()),
            );
        }
        match after {
            Some(bearing) => self.bearings.insert(index, bearing),
            None if before.is_some() => _ = self.bearings.remove(index),
            None => {}
        }
    }
}

#[derive(Clone, Copy)]
struct Rider<'a> {
    entity: Entity,
    shape: Option<&'a HullShape>,
    environment: Environment<'a>,
}

impl<'a> Rider<'a> {
    fn rates(&self) -> Twist {
        Travel::of(&self.entity.body.motion, self.entity.turning()).rates
    }

    fn set_rates(&mut self, rates: Twist) {
        let Twist { linear, angular } = rates.tidied();
        self.entity.body.motion.velocity = linear;
        self.entity
            .hull
            .iter_mut()
            .for_each(|hull| hull.turning.spin = angular.only(hull.rotates > 0.0));
    }

    /// The point by which a deck carries it: a box's feet, and else its centre of mass.
    fn foothold(&self) -> Xy {
        let body = &self.entity.body;
        body.motion.position
            + Xy::new(0.0, body.half.y.only(self.shape.is_none() && !self.entity.tags.round))
    }

    /// Its own and its load's.
    fn mass(&self) -> f32 {
        self.entity.mass(self.shape) + self.entity.load.map_or(0.0, |load| load.mass.area)
    }

    /// The impulse that changes its speed by a px/s in a step of `dt`: R in `buoyancy`, and the waterline's spring.
    fn resistance(&self, dt: f32) -> f32 {
        let (Entity { body, coupling, tags, .. }, gravity) =
            (&self.entity, self.environment.step.gravity);
        let liquid = self
            .environment
            .fluid
            .liquid(LiquidId::each_in(tags.inside).next().unwrap_or_default());
        let (wet, density) = (
            body.motion.wet.only(self.entity.swimmer.is_none()),
            liquid.density * coupling.buoyancy,
        );
        let spring = (gravity * dt * dt * self.entity.bounds(self.shape).size().x)
            .only(0.0 < wet && wet < 1.0);
        self.mass()
            + density
                * (wet
                    * self.entity.area(self.shape)
                    * (ADDED_MASS + liquid.drag * coupling.drag * dt)
                    + spring)
    }

    /// The impulse that makes a `change` in its rates, for something of this `mass`; and its inertia then.
    fn impulse_for(&self, change: Twist, mass: f32) -> (Twist, f32) {
        let turns = self.entity.hull.is_some_and(|hull| hull.rotates > 0.0);
        let spread =
            self.shape.map_or(0.0, |shape| shape.properties.inertia / shape.properties.mass);
        let inertia = (mass * spread).only(turns);
        (Twist { linear: change.linear * mass, angular: change.angular * inertia }, inertia)
    }

    fn step(&mut self, solids: Solids, reports: &mut Reports) -> Tally {
        let (environment, density) =
            (Environment { solids, ..self.environment }, self.entity.body.density);
        if let Some(load) = self.entity.load.filter(|_| self.shape.is_none()) {
            // An upright body takes its load as density, and as an impulse for all that is not the weight of that.
            let TimeStep { dt, gravity } = environment.step;
            let falls = self.entity.swimmer.is_none_or(|swimmer| !swimmer.gait.swims());
            let push = (load.force - Xy::new(0.0, (load.mass.area * gravity).only(falls)))
                * (dt / self.resistance(0.0));
            self.set_rates(self.rates() + Twist { linear: push, angular: 0.0 });
            self.entity.body.density = self.mass() / self.entity.area(None);
        }
        let tally = with_workspace(|workspace, _| {
            scalar::step(&mut self.entity, self.shape, &environment, workspace, reports)
        });
        self.entity.body.density = density;
        tally
    }

    /// Lists the vessels that are `near`, and returns the one that it is in. It may not sleep while any of them stirs.
    fn look_around(&mut self, entities: &Entities, near: &mut Vec<u32>) -> Option<u32> {
        let (vessels, own) = (self.environment.fluid.vessels, self.entity.tags.index);
        let (origin, bounds) = (self.entity.body.origin, self.entity.bounds(self.shape));
        let as_spawned = Entity { load: vessels.all.get(own).and(self.entity.load), ..self.entity };
        let (mut inside, mut stirs) = (None, false);
        near.clear();
        visit_carriers(
            &as_spawned,
            reach_of(&self.entity, &self.environment),
            vessels,
            |index, vessel| {
                if entities.chain(index).all(|link| link != own) {
                    let hollow = vessel.hollow_around(vessel.before.seen_from(origin), bounds);
                    inside = inside.max(hollow.map(|hollow| (vessel.rank(index), hollow.pool)));
                    stirs |= vessel.stirs;
                    near.push(index);
                }
            },
        );
        near.sort_unstable();
        self.environment.may_sleep &= !stirs;
        self.environment.fluid =
            Fluid { inside: inside.map(|(_, pool)| pool), ..self.environment.fluid };
        inside.map(|((.., index), _)| index)
    }

    fn follow_joint(
        &mut self,
        entities: &Entities,
        bearing: Bearing,
        (buffers, tally): (&mut Buffers, &mut Tally),
    ) -> Bearing {
        let (index, dt) = (bearing.carrier.index(), self.environment.step.dt);
        let (carrier, Grip::Attached { angle }) = (entities.entity(index), bearing.grip) else {
            return bearing;
        };
        let turning = carrier.turning();
        let lever = carrier.stance().axis.rotate(bearing.anchor)
            - carrier.centre_offset(entities.shapes.get(index));
        let angle = self.entity.hull.map_or(0.0, |hull| {
            if hull.rotates > 0.0 { turning.angle + angle } else { hull.turning.angle }
        });
        let arm = self.shape.map_or(Xy::default(), |shape| shape.centre_at(angle));
        let rates = Travel::of(&carrier.body.motion, turning).rates;
        let deck = Twist { linear: rates.velocity_at(lever + arm), ..rates }.tidied();
        let put = |rider: &mut Self, early: f32| {
            let body = &mut rider.entity.body;
            body.origin = carrier.body.origin;
            body.motion.position = carrier.body.motion.position + lever + arm - deck.linear * early;
            let world = body.origin.rect(crate::base::math::IRect::WORLD);
            body.motion.position = world.nearest(body.motion.position);
            body.follow_with_origin();
            rider
                .entity
                .hull
                .iter_mut()
                .for_each(|hull| hull.turning = Turning::new(angle, hull.turning.spin));
        };
        // Any push that the game has given it goes on to the carrier.
        self.set_rates(self.rates() - bearing.deck + deck);
        put(self, dt);
        self.look_around(entities, &mut buffers.near);
        let still_ticks = self.entity.body.motion.still_ticks;
        let is_held_still = entities.is_asleep(index);
        self.entity.body.motion.still_ticks = 0.0;
        *tally += self.step(Solids::Nothing, &mut buffers.reports);
        let (free, mass) = (self.rates(), self.resistance(dt));
        put(self, 0.0);
        self.set_rates(deck);
        let (impulse, inertia) = self.impulse_for(free - self.rates(), mass);
        let is_steady = (impulse - bearing.impulse).linear.extent() < JOLT * mass;
        self.entity.body.motion.still_ticks = (still_ticks + 1.0)
            .at_most(self.environment.half_second())
            .only(is_held_still && is_steady);
        scalar::ask_for_sleep(&self.entity, &self.environment, &mut buffers.reports);
        Bearing { arm, impulse, mass: [mass, inertia], deck: self.rates(), ..bearing }
    }

    fn meet_decks(
        &mut self,
        entities: &Entities,
        before: Option<Bearing>,
        (buffers, tally): (&mut Buffers, &mut Tally),
    ) -> Option<Bearing> {
        let within = self.look_around(entities, &mut buffers.near);
        let Buffers { near, decks, reports, unheard, .. } = buffers;
        self.find_decks(near, within, decks);
        if decks.decks.is_empty() {
            *tally += self.step(Solids::Terrain, reports);
            return None;
        }
        let before = before.filter(|bearing| {
            decks.decks.iter().any(|deck| deck.vessel == bearing.carrier.index())
        });
        self.go_with_the_deck(before, within, decks);
        let (start, mut free) = (*self, *self);
        *tally += self.step(Solids::TerrainAnd(decks), reports);
        free.step(Solids::Terrain, unheard);
        unheard.0.clear();
        self.stay_solid_unless_pinned(&start.entity);
        let taken = free.rates() - self.rates();
        let grip = self.grip(taken.linear);
        let last = before.map(|bearing| bearing.carrier.index());
        let vessel = match grip {
            Grip::Loose => {
                within.or(last.filter(|_| self.is_airborne() || self.has_jumped(&start)))?
            }
            _ => within.or_else(|| self.nearest_deck(decks, last))?,
        };
        let deck = decks.decks.iter().find(|deck| deck.vessel == vessel)?;
        let has_stood = before.is_some_and(|bearing| bearing.grip == Grip::Standing);
        let (impulse, mass) =
            self.given(&start, taken, [within.is_some(), has_stood, grip != Grip::Loose]);
        let Vessel { stance, build, .. } = self.environment.fluid.vessels.all.get(vessel)?;
        let anchor = stance.seen_from(self.entity.body.origin).own(self.foothold()) - build.datum;
        let deck = Twist { linear: deck.velocity, angular: deck.spin };
        Some(Bearing {
            carrier: entities.id_at(vessel),
            grip,
            anchor,
            arm: Xy::default(),
            impulse,
            mass,
            deck,
        })
    }

    /// Places the platforms that are `near`, and the vessel that it is `within`.
    fn find_decks(&self, near: &[u32], within: Option<u32>, decks: &mut Decks) {
        let (origin, dt) = (self.entity.body.origin, self.environment.step.dt);
        let reach = origin.rect(reach_of(&self.entity, &self.environment)).grown(Xy::both(BEYOND));
        decks.clear();
        for &index in near.iter().filter(|_| self.entity.hosting.is_none()) {
            if let Some(vessel) = self
                .environment
                .fluid
                .vessels
                .all
                .get(index)
                .filter(|vessel| vessel.build.is_platform || within == Some(index))
            {
                let deck = Deck::at((index, vessel), (origin, self.foothold()), dt);
                decks.add(
                    (vessel, deck),
                    (origin, reach.union(reach.shifted(deck.velocity * dt))),
                    dt,
                );
            }
        }
    }

    /// Gives it its carrier's change of speed, and a swimmer that speed to walk from.
    fn go_with_the_deck(&mut self, before: Option<Bearing>, within: Option<u32>, decks: &Decks) {
        let carrier = before.map(|bearing| bearing.carrier.index()).or(within);
        let Some(deck) = decks.decks.iter().find(|deck| Some(deck.vessel) == carrier) else {
            return;
        };
        let grip = before.map_or(Grip::Loose, |bearing| bearing.grip);
        if let Some(bearing) = before.filter(|_| grip != Grip::Loose) {
            let change = Twist { linear: deck.velocity, angular: deck.spin } - bearing.deck;
            self.set_rates(
                self.rates()
                    + Twist { angular: change.angular.only(bearing.mass[1] > 0.0), ..change },
            );
        }
        if let Some(swimmer) = self
            .entity
            .swimmer
            .as_mut()
            .filter(|swimmer| grip == Grip::Standing || swimmer.gait.grounded == 0.0)
        {
            swimmer.gait.ground_velocity = deck.velocity;
        }
        if grip == Grip::Standing && self.shape.is_none() {
            self.seat(deck, decks);
        }
    }

    /// An upright body meets a deck as if that did not turn, so it is first put back on it.
    fn seat(&mut self, deck: &Deck, decks: &Decks) {
        let (Entity { body, tags, .. }, dt) = (&mut self.entity, self.environment.step.dt);
        let (bumper, drift) = (
            Bumper { origin: body.origin, half: body.half, round: tags.round },
            Drift { shift: Xy::default(), velocity: deck.velocity },
        );
        let range = Xy::new(0.0, 2.0 * deck.spin.abs() * dt * body.half.x + 1.0 / 32.0);
        let path = Path {
            from: body.motion.position - range,
            to: body.motion.position + range,
            early: [dt; 2],
        };
        let (tracer, mut time) = (Tracer::new(body.half, tags.round), 2.0_f32);
        decks.slices_in(body.origin.cover(body.rect().grown(range)), |slice| {
            if decks.of(&slice).is_some_and(|own| own.vessel == deck.vessel) {
                let (hit, _) = tracer.first_hit(&[(bumper.fixed(&slice), drift)][..], &path, true);
                time = time.at_most(hit.time);
            }
        });
        if 0.0 < time && time <= 1.0 {
            body.motion.position = path.from + range * (2.0 * time);
        }
    }

    /// A vessel passes through what it pins against the terrain. Anything else that is in it is put out.
    fn stay_solid_unless_pinned(&mut self, start: &Entity) {
        let around =
            self.entity.body.origin.cover(self.entity.bounds(self.shape).grown(Xy::both(1.0)));
        if self.entity.tags.is_crushed() && !start.tags.is_crushed() {
            let is_pinned = self.environment.fluid.terrain.is_solid_in(around, |_| true);
            self.entity.tags.restraints.set(Restraint::Crushed, is_pinned);
        }
    }

    /// How it meets a deck that has `taken` this much of its velocity.
    fn grip(&self, taken: Xy) -> Grip {
        let is_upheld = self
            .entity
            .swimmer
            .map_or(taken.y > 0.25 * taken.x.abs(), |swimmer| swimmer.gait.grounded > 0.0);
        match taken {
            Xy { y, .. } if y > TOUCH && is_upheld => Grip::Standing,
            _ if taken.extent() > TOUCH => Grip::Pressing,
            _ => Grip::Loose,
        }
    }

    fn is_airborne(&self) -> bool {
        self.entity
            .swimmer
            .is_some_and(|swimmer| swimmer.gait.grounded == 0.0 && !swimmer.gait.swims())
    }

    fn has_jumped(&self, start: &Self) -> bool {
        let gaits = start
            .entity
            .swimmer
            .zip(self.entity.swimmer)
            .map(|(before, after)| [before.gait, after.gait]);
        gaits.is_some_and(|[before, after]| before.grounded > 0.0 && after.jumping > 0.0)
    }

    /// The vessel that it is nearest to. Of two that it touches, it keeps the `last`.
    fn nearest_deck(&self, decks: &Decks, last: Option<u32>) -> Option<u32> {
        if let [only] = decks.decks[..] {
            return Some(only.vessel);
        }
        let bounds = self.entity.bounds(self.shape);
        let bumper = Bumper {
            origin: self.entity.body.origin,
            half: bounds.half(),
            round: self.entity.tags.round && self.shape.is_none(),
        };
        let mut nearest = None;
        decks.all_slices(|slice| {
            let Some(Deck { vessel, .. }) = decks.of(&slice) else { return };
            let gap = bumper.fixed(&slice).gap(Rect::at(bounds.middle())).at_least(0.0)
                + 0.1.only(last != Some(vessel));
            if nearest.is_none_or(|(least, _)| gap < least) {
                nearest = Some((gap, vessel));
            }
        });
        nearest.map(|(_, vessel)| vessel)
    }

    /// The impulse that it gave its carrier since the `start`, and the mass and inertia that go with that.
    fn given(
        &self,
        start: &Self,
        taken: Twist,
        [is_inside, has_stood, touches]: [bool; 3],
    ) -> (Twist, [f32; 2]) {
        let TimeStep { dt, gravity } = self.environment.step;
        let mass = if is_inside { self.mass() } else { self.resistance(dt) };
        let (mut impulse, inertia) = self.impulse_for(taken, mass);
        // All that acts on it but its weight and its load.
        let (mut all, _) = self.impulse_for(start.rates() - self.rates(), self.mass());
        let load = self.entity.load.unwrap_or_default();
        all.linear =
            all.linear + (Xy::new(0.0, self.entity.mass(self.shape) * gravity) + load.force) * dt;
        all.angular += load.torque * dt;
        let has_jumped = has_stood && self.has_jumped(start);
        if is_inside || has_jumped {
            impulse = all;
        } else if has_stood && self.entity.swimmer.is_some_and(|swimmer| !swimmer.gait.swims()) {
            // It walks by pushing on the deck.
            impulse.linear.x = all.linear.x;
        }
        (
            impulse,
            [mass.only(touches || has_jumped), inertia.only(touches && taken.linear.y > TOUCH)],
        )
    }
}
