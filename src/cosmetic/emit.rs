//! What gives off particles and foam. Each cause looks at a bounded sample of the world a tick.

use glam::Vec2;

use super::ParticleKind;
use super::foam::Foam;
use super::medium::{Medium, current, spot, surface_y};
use super::particles::{Particle, ParticleStore};
use crate::base::math::{IRect, UNITS, random, sin_cos, to_px};
use crate::base::simd::Lanes;
use crate::base::{Event, EventKind, LiquidId};
use crate::entity::store::Entities;
use crate::fluid::surface::Fluid;
use crate::hydraulics::Waterfall;
use crate::terrain::Occupant;

/// The most waterfalls, and swimmers, that are looked at in a tick.
const SAMPLE: usize = 32;
/// Vertical lines along which embers and motes may start, each tick.
const SOUNDINGS: usize = 3;
/// With no focus, a sounding stands for no more than this much of a pool, in shape units.
const WIDEST_SAMPLE: i32 = 4096 * UNITS as i32;
const EMBERS_A_PX_SECOND: f32 = 0.09;
const MOTES_A_SQUARE_PX_SECOND: f32 = 1.2e-3;
/// A current slower than this many px/s shows no motes.
const SLOWEST_CURRENT: f32 = 5.0;
const BREATHS_A_SECOND: f32 = 2.0;

pub(crate) struct Emitter<'a> {
    pub fluid: Fluid<'a>,
    pub particles: &'a mut ParticleStore,
    pub foam: &'a mut Foam,
    pub focus: Option<IRect>,
    pub dt: f32,
    /// Random numbers drawn on this tick.
    pub draws: u64,
}

impl Emitter<'_> {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        self.draws += 1;
        least + (most - least) * random(self.fluid.tick, self.draws)
    }

    fn happens(&mut self, chance: f32) -> bool {
        self.between(0.0, 1.0) < chance
    }

    fn is_in_focus(&self, point: Vec2) -> bool {
        self.focus.is_none_or(|focus| focus.overlaps(spot(point)))
    }

    /// Up to [`SAMPLE`] of `count` places, others on each tick, and how many each stands for.
    fn sample(&self, count: usize) -> (impl Iterator<Item = usize> + use<>, f32) {
        let stride = count.div_ceil(SAMPLE).max(1);
        (((self.fluid.tick % stride as u64) as usize..count).step_by(stride), stride as f32)
    }

    pub fn follow_events(&mut self, events: &[Event]) {
        for event in events {
            let (speed, width, lean) = match event.kind {
                EventKind::Splash { speed, width } => (speed, width, 0.0),
                EventKind::Wake { speed } => (0.6 * speed.abs(), 6.0, 0.3 * speed),
                _ => continue,
            };
            let at = Vec2::from(event.position);
            if self.is_in_focus(at) {
                self.foam.add(event.pool, at.x, 0.7 * width + 12.0, speed / 250.0);
                self.splash(event.liquid, at, [width, speed], lean);
            }
        }
    }

    fn splash(&mut self, liquid: LiquidId, at: Vec2, [width, speed]: [f32; 2], lean: f32) {
        let count = 9.0 * (speed / 200.0).within(0.3, 3.0) * (width / 12.0).within(0.4, 3.0);
        for index in 0..count as u32 {
            if self.particles.is_full() {
                return;
            }
            // Those from the edges fly outwards, which makes a crown.
            let side = self.between(-1.0, 1.0);
            let (across, up) = sin_cos(0.08 * side + self.between(-0.04, 0.04));
            let pace = speed.at_most(420.0) * self.between(0.2, 0.62);
            let position = at + Vec2::new(0.6 * width * side, -1.0);
            self.droplet(liquid, position, Vec2::new(across * pace + lean, -up * pace));
            if index % 3 == 0 && speed > 120.0 {
                let plunge = Vec2::new(20.0 * side, pace * self.between(0.3, 1.4));
                self.bubble(liquid, position + Vec2::Y * 14.0, plunge);
            }
        }
    }

    fn droplet(&mut self, liquid: LiquidId, position: Vec2, velocity: Vec2) {
        let (size, seconds) = (self.between(1.2, 3.2), self.between(0.6, 1.2));
        let kind = ParticleKind::Droplet;
        self.particles.add(Particle { kind, liquid, position, velocity, size, seconds });
    }

    fn bubble(&mut self, liquid: LiquidId, position: Vec2, velocity: Vec2) {
        let (size, seconds) = (self.between(2.0, 5.0), self.between(1.2, 2.6));
        let kind = ParticleKind::Bubble;
        self.particles.add(Particle { kind, liquid, position, velocity, size, seconds });
    }

    pub fn churn_under(&mut self, waterfalls: &[Waterfall]) {
        for fall in self.sample(waterfalls.len()).0.map(|at| &waterfalls[at]) {
            let (side, pace) = (self.between(-1.0, 1.0), self.between(0.3, 1.0));
            let foot = Vec2::new(fall.x + 0.5 * fall.width * side, fall.bottom);
            if !self.is_in_focus(foot) || !self.happens(5.0 * fall.width * self.dt) {
                continue;
            }
            let speed =
                (12.0 * (fall.bottom - fall.top).at_least(0.0).sqrt()).at_most(150.0) * pace;
            self.droplet(fall.liquid, foot - Vec2::Y, Vec2::new(0.6 * side, -0.9) * speed);
            let below = foot + Vec2::Y * 10.0;
            if let Medium::Liquid { pool } = Medium::at(&self.fluid, below)
                && self.happens(0.4)
            {
                self.bubble(fall.liquid, below, Vec2::new(0.7 * side, 1.6) * speed);
                let pool = self.fluid.pools.table.id_at(pool);
                self.foam.add(pool, foot.x + 10.0 * side, fall.width + 16.0, 0.25);
            }
        }
    }

    pub fn breathe(&mut self, entities: &Entities) {
        let (count, swimmer) = entities.awake_swimmers();
        let (turns, stands_for) = self.sample(count);
        for (body, _) in turns.filter_map(swimmer).filter(|(_, it)| it.gait.head_under > 0.0) {
            let mouth = Vec2::from(body.centre()) - Vec2::Y * 0.5 * body.half.y;
            if self.is_in_focus(mouth)
                && self.happens(BREATHS_A_SECOND * stands_for * self.dt)
                && let Medium::Liquid { pool } = Medium::at(&self.fluid, mouth)
            {
                for _ in 0..3 {
                    let puff = Vec2::new(self.between(-25.0, 25.0), self.between(-70.0, 0.0));
                    let liquid = self.fluid.pools.table[pool].settings.liquid;
                    self.bubble(liquid, mouth, 0.5 * Vec2::from(body.motion.velocity) + puff);
                }
            }
        }
    }

    /// Starts embers and motes along a few random vertical lines.
    pub fn decorate(&mut self) {
        for _ in 0..SOUNDINGS {
            let Some((area, stands_for)) = self.area_to_decorate() else { continue };
            let left = area.left + self.between(0.0, area.width() as f32) as i32;
            let px_seconds = to_px(area.width()) * stands_for * self.dt / SOUNDINGS as f32;
            let line = IRect { left, right: left + 1, ..area };
            self.fluid.terrain.query(line, |room, occupant| {
                if let Occupant::Pool(pool) | Occupant::Channel(pool) = occupant
                    && self.particles.has_room_to_spare()
                {
                    self.decorate_line(pool, room.intersection(line), px_seconds);
                }
            });
        }
    }

    /// The focus, or else a random pool; and how many such areas it stands for.
    fn area_to_decorate(&mut self) -> Option<(IRect, f32)> {
        if let Some(focus) = self.focus {
            return Some((focus, 1.0));
        }
        let pools = self.fluid.pools;
        let slots = pools.table.slots() as f32;
        let pool = Some(self.between(0.0, slots) as u32).filter(|&pool| pools.table.has(pool))?;
        let reach = pools.reach(pool);
        let excess = (reach.width() - WIDEST_SAMPLE).max(0) / 2;
        Some((IRect { left: reach.left + excess, right: reach.right - excess, ..reach }, slots))
    }

    /// `px_seconds` is the width and time that this line through a pool's room stands for.
    fn decorate_line(&mut self, pool: u32, line: IRect, px_seconds: f32) {
        let liquid = self.fluid.pools.table[pool].settings.liquid;
        let span = self.fluid.channels.span_at(pool, line.left);
        let level =
            span.map_or(self.fluid.pools.fill(pool).level as f32, |[surface, _]| to_px(surface));
        let [x, top, bottom] =
            [line.left, line.top, span.map_or(line.bottom, |[_, bed]| bed.min(line.bottom))]
                .map(to_px);
        if bottom <= level {
            return;
        }
        let glows = self.fluid.liquid(liquid).glows;
        if glows && top < level && self.happens(EMBERS_A_PX_SECOND * px_seconds) {
            let position = Vec2::new(x, surface_y(&self.fluid, pool, x));
            let velocity = Vec2::new(self.between(-8.0, 8.0), self.between(-30.0, -10.0));
            let (size, seconds) = (self.between(1.5, 3.5), self.between(0.7, 1.8));
            let kind = ParticleKind::Ember;
            self.particles.add(Particle { kind, liquid, position, velocity, size, seconds });
        }
        let top = top.at_least(level);
        if self.happens(MOTES_A_SQUARE_PX_SECOND * px_seconds * (bottom - top)) {
            let position = Vec2::new(x, self.between(top, bottom));
            let velocity = current(&self.fluid, pool, position);
            if velocity.length() > SLOWEST_CURRENT {
                let (size, seconds) = (self.between(1.0, 2.0), self.between(1.5, 3.0));
                let kind = ParticleKind::Mote;
                self.particles.add(Particle { kind, liquid, position, velocity, size, seconds });
            }
        }
    }
}
