//! Enter, Exit and splashes, from all that an entity touched during a tick.

use super::drag::ADDED_MASS;
use super::report::{Outcome, Reports};
use super::soak::soaking;
use super::swim::SwimEvents;
use super::wet_area::UprightShape;
use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::base::{DamageCause, EventKind, LiquidId, PoolId};
use crate::entity::context::{Environment, Gathered, Layer};
use crate::entity::state::{Body, Restraint, Swimmer, Tags};
use crate::fluid::nearby::{Nearby, Piece};
use crate::fluid::pool::RippleImpulse;

/// An entity this many px clear has left at once. A nearer one has after half a second.
pub(crate) const WELL_CLEAR: f32 = 32.0;

/// One entity's tick, as its triggers see it.
pub(crate) struct Triggers<'a> {
    tags: &'a mut Tags,
    reports: &'a mut Reports,
    environment: &'a Environment<'a>,
    origin: Origin,
    density: f32,
    /// Downwards, at the start.
    speed: f32,
    splash_speed: f32,
    at_start: Tags,
    clear_ticks: f32,
    /// The liquids with triggers that it has touched, and whether its own pool was one of theirs.
    touched: u32,
    is_in_pool: bool,
    /// A pool with no triggers is splashed by whatever was not wet when the tick began.
    has_splashed: bool,
}

impl<'a> Triggers<'a> {
    pub fn new(
        (body, tags): (&Body, &'a mut Tags),
        (splash_speed, is_wet): (f32, bool),
        environment: &'a Environment<'a>,
        reports: &'a mut Reports,
    ) -> Self {
        Self {
            at_start: *tags,
            clear_ticks: body.motion.clear_ticks,
            tags,
            reports,
            environment,
            origin: body.origin,
            density: body.density,
            speed: body.motion.velocity.y,
            splash_speed,
            touched: 0,
            is_in_pool: false,
            has_splashed: is_wet,
        }
    }

    /// Whether touching `piece` would be an Enter.
    pub fn would_enter(&self, piece: &Piece) -> bool {
        piece.triggers && self.tags.inside & piece.liquid.bit() == 0
    }

    /// Notes that it touched `piece` while the box around it went `from` one place `to` another.
    pub fn touch(&mut self, piece: &Piece, layer: &Layer, [from, to]: [Rect; 2]) {
        let enters = self.would_enter(piece);
        if piece.triggers {
            let pool = self.environment.fluid.pools.table.id_at(piece.pool);
            self.touched |= piece.liquid.bit();
            self.tags.inside |= piece.liquid.bit();
            if enters
                || !self.is_in_pool
                || pool == self.at_start.pool && self.tags.inside == self.at_start.inside
            {
                (self.tags.pool, self.is_in_pool) = (pool, true);
            }
        }
        if enters {
            self.report(EventKind::Enter, self.tags.pool, piece.liquid, to.middle());
        }
        if enters || !piece.triggers && !std::mem::replace(&mut self.has_splashed, true) {
            self.splash(piece, layer, [from, to]);
        }
    }

    fn splash(&mut self, piece: &Piece, layer: &Layer, [from, to]: [Rect; 2]) {
        let fluid = &self.environment.fluid;
        let heave = layer.orbit.map_or(0.0, |orbit| orbit.velocity.y);
        let speed = self.speed - heave - fluid.pools.fill(piece.pool).level_speed();
        let top = layer.rect.top.at_most(layer.rect.bottom);
        if !piece.free || speed <= self.splash_speed || from.top >= top {
            return;
        }
        let point = Xy::new(to.middle().x.between(piece.rect.left, piece.rect.right), top);
        let density = self.density / fluid.liquid(piece.liquid).density;
        let (width, heft) = (to.size().x, density / (density + ADDED_MASS));
        self.disturb(EventKind::Splash { speed, width }, piece.pool, point, [width, speed * heft]);
    }

    /// Notes the streams that strike the box around it, and returns their liquids.
    fn touch_streams(&mut self, rect: Rect) -> u32 {
        let liquids = soaking(self.origin, rect, self.tags.layers, self.environment).liquids;
        for liquid in LiquidId::each_in(liquids & !self.tags.inside) {
            self.report(EventKind::Enter, PoolId::NONE, liquid, rect.middle());
        }
        (self.touched, self.tags.inside) = (self.touched | liquids, self.tags.inside | liquids);
        liquids
    }

    /// Reports a splash or a wake at `point`, and pushes the columns there. See [`RippleImpulse::splash`].
    pub fn disturb(&mut self, kind: EventKind, pool: u32, point: Xy, size: [f32; 2]) {
        let pools = self.environment.fluid.pools;
        self.report(kind, pools.table.id_at(pool), pools.table[pool].settings.liquid, point);
        let x = self.environment.fluid.surface(pool, self.origin).units(point.x);
        let impulse = RippleImpulse::splash(pools, pool, x, size);
        self.reports.add(self.tags.index, Outcome::Impulse(impulse));
    }

    /// Pushes the liquid of a channel along under a hull in `rect`. See [`RippleImpulse::plough`].
    pub fn plough(&mut self, pool: u32, rect: Rect, plough: [f32; 2]) {
        let (x, radius) = (
            self.origin.x_units(rect.middle().x),
            rect.half().x.at_least(self.environment.fluid.pools.table[pool].column_px()),
        );
        self.reports.add(
            self.tags.index,
            Outcome::Impulse(RippleImpulse { pool, x, radius, speed: 0.0, plough }),
        );
    }

    /// Reports the Exits, given the liquids that it `touches` now that the box around it is `rect`.
    /// The surface is read under `sounded`, and `nearby` is scratch. Returns the count of ticks clear.
    pub fn finish(
        &mut self,
        touches: u32,
        sounded: &UprightShape,
        rect: Rect,
        nearby: &mut Nearby,
    ) -> f32 {
        let streams = self.touch_streams(rect);
        let (fluid, wait) = (&self.environment.fluid, self.environment.half_second());
        let has_waited = self.clear_ticks + 1.0 >= wait;
        for liquid in LiquidId::each_in(self.tags.inside & !(touches | streams)) {
            let holds = |&pool: &PoolId| {
                fluid.pools.table.get(pool).is_ok_and(|pool| pool.settings.liquid == liquid)
            };
            let known = [self.tags.pool, self.at_start.pool].into_iter().find(holds);
            let is_due = has_waited && self.touched & liquid.bit() == 0;
            let nearest =
                (!is_due || known.is_none()).then(|| self.nearest(liquid, sounded, rect, nearby));
            match nearest.flatten() {
                Some((gap, _)) if gap < WELL_CLEAR && !is_due => {}
                nearest => {
                    let pool = known.or(nearest.map(|(_, pool)| pool));
                    self.exit(liquid, pool.unwrap_or(self.at_start.pool), rect.middle());
                }
            }
        }
        if streams != 0 && streams == self.tags.inside && touches == 0 && !self.is_in_pool {
            self.tags.pool = PoolId::NONE;
        }
        let mut changed = LiquidId::each_in(self.tags.inside ^ self.at_start.inside);
        if self.tags.takes_damage && changed.any(|liquid| fluid.liquid(liquid).damage > 0.0) {
            self.reports.add(self.tags.index, Outcome::Burn);
        }
        (self.clear_ticks + 1.0).at_most(wait).only(self.tags.inside & !self.touched != 0)
    }

    /// The gap to the nearest pool of `liquid` that has triggers, whatever else overlaps it.
    fn nearest(
        &self,
        liquid: LiquidId,
        sounded: &UprightShape,
        rect: Rect,
        nearby: &mut Nearby,
    ) -> Option<(f32, PoolId)> {
        let (fluid, reach) = (&self.environment.fluid, rect.grown(Xy::both(WELL_CLEAR)));
        nearby.gather_unresolved(fluid, self.origin, reach, self.tags.layers);
        nearby.pieces.retain(|piece| piece.triggers && piece.liquid == liquid);
        let around = Gathered { fluid, nearby };
        let gaps = around.layers(sounded.centre.x, sounded.half.x).map(|(slab, layer)| {
            let pool = fluid.pools.table.id_at(around.piece(&slab).pool);
            (slab.without_troughs(layer.rect.top).gap(rect), pool)
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    }

    fn exit(&mut self, liquid: LiquidId, pool: PoolId, at: Xy) {
        let amount = self.environment.fluid.liquid(liquid).damage * self.environment.step.dt;
        // Passing right through within one tick still hurts for that tick.
        if self.at_start.inside & liquid.bit() == 0 && amount > 0.0 && self.tags.takes_damage {
            self.report(EventKind::Damage { amount, cause: DamageCause::Liquid }, pool, liquid, at);
        }
        self.tags.inside &= !liquid.bit();
        self.report(EventKind::Exit, pool, liquid, at);
    }

    /// Reports the `news` of a swimmer who is `at` a point, and touches `piece` there.
    pub fn tell(&mut self, swimmer: &mut Swimmer, news: SwimEvents, piece: Option<&Piece>, at: Xy) {
        if !news.any() {
            return;
        }
        let pools = &self.environment.fluid.pools.table;
        let pool = piece.map_or(self.tags.pool, |piece| pools.id_at(piece.pool));
        let liquid = piece.map(|piece| piece.liquid).or(LiquidId::each_in(self.tags.inside).next());
        let liquid = liquid.unwrap_or(swimmer.liquid());
        swimmer.liquid = liquid.index.into();
        let amount = swimmer.ability.drowning_damage * self.environment.step.dt;
        let drowns = news.is_drowning && self.tags.takes_damage;
        let kinds = [
            news.changed_state.then_some(EventKind::Swim { state: swimmer.state() }),
            news.ran_out_of_air.then_some(EventKind::OutOfAir),
            drowns.then_some(EventKind::Damage { amount, cause: DamageCause::Drowning }),
        ];
        kinds.into_iter().flatten().for_each(|kind| self.report(kind, pool, liquid, at));
    }

    /// Notes which mover, if any, is passing through the entity, whose centre is `at` a point.
    pub fn note_crusher(&mut self, solid: Option<u32>, at: Xy) {
        let id = solid.and_then(|solid| self.environment.fluid.terrain.solid_id(solid));
        if let (Some(solid), false) = (id, self.is_crushed()) {
            self.report(EventKind::Crushed { solid }, self.tags.pool, LiquidId::WATER, at);
        }
        self.tags.restraints.set(Restraint::Crushed, solid.is_some());
    }

    pub fn is_crushed(&self) -> bool {
        self.tags.is_crushed()
    }

    fn report(&mut self, kind: EventKind, pool: PoolId, liquid: LiquidId, at: Xy) {
        let position = self.origin.to_world(at);
        self.reports.add(self.tags.index, Outcome::Event { kind, pool, liquid, position });
    }
}
