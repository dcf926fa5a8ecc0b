//! Soaks hulls of pontoons in open water, one hull a lane.
//!
//! This is `soak` for the case of a fleet: one surface, and no wall, floor or stir within reach.
//! It agrees with `soak` to within rounding. Which of the two a hull takes depends on the state
//! alone, and no lane depends on another, so batching never shows.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::polygon::Moments;
use super::shape::HullShape;
use super::soak::Soak;
use super::{BATCH, Hull};
use crate::entity::body::Body;
use crate::entity::float::drag_growth;
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{UNITS, disc_share, sin_cos};
use crate::pool::{Piece, Waters};
use crate::ripple::Moment;
use crate::simd::{Engine, IntLanes, Kernel, Lanes, MAX_LANES};
use crate::swell::{ABREAST, Heave};

/// A group may start at any lane, so its last vector can run past the batch.
const LANES: usize = BATCH + MAX_LANES;
/// Where each sum starts. Those of displaced mass and of drag are four moments, then a momentum.
const DISPLACED: usize = 0;
const DRAG: usize = 7;
const MOMENTUM: usize = 4;
const WATERLINE: usize = 14;
const AREA: usize = 17;
const WET_PARTS: usize = 18;
const SUMS: usize = 19;

#[derive(Debug, Clone)]
pub(super) struct Rafts {
    count: usize,
    /// Neighbours that share a pool and a shape.
    groups: Vec<(Range<usize>, u32, Arc<HullShape>)>,
    origin_x: [i32; LANES],
    /// Where each is heading (x, depth below the level, angle), its rates, its density factor and drag.
    poses: [[f32; LANES]; 8],
    /// Its liquid, as a set, and its pool.
    liquids: [(u32, u32); BATCH],
    sums: [[f32; LANES]; SUMS],
}

impl Default for Rafts {
    fn default() -> Self {
        Self {
            count: 0,
            groups: Vec::new(),
            origin_x: [0; _],
            poses: [[0.0; _]; _],
            liquids: [(0, 0); _],
            sums: [[0.0; _]; _],
        }
    }
}

impl Rafts {
    pub fn clear(&mut self) {
        self.count = 0;
        self.groups.clear();
    }

    /// Returns the hull's lane.
    #[inline]
    pub fn add(
        &mut self,
        hull: &Hull,
        body: &Body,
        piece: &Piece,
        waters: &Waters<'_>,
        dt: f32,
    ) -> usize {
        let (lane, liquid, velocity) =
            (self.count, waters.liquid(piece.liquid), body.motion.velocity);
        let (ahead, angle) = (body.motion.position + velocity * dt, hull.angle + hull.spin * dt);
        let (density, drag) =
            (liquid.density * body.traits.buoyancy, liquid.drag * body.traits.drag);
        let pose = [
            ahead.x,
            ahead.y - piece.level,
            angle,
            velocity.x,
            velocity.y,
            hull.spin,
            density,
            drag,
        ];
        self.poses.iter_mut().zip(pose).for_each(|(field, value)| field[lane] = value);
        self.origin_x[lane] = body.traits.origin.x;
        self.liquids[lane] = (piece.liquid.bit(), piece.pool);
        self.count += 1;
        match self.groups.last_mut() {
            Some((lanes, pool, shape))
                if *pool == piece.pool && Arc::ptr_eq(shape, &hull.shape) =>
            {
                lanes.end += 1
            }
            _ => self.groups.push((lane..lane + 1, piece.pool, hull.shape.clone())),
        }
        lane
    }

    pub fn soak_all(&mut self, waters: &Waters<'_>, engine: Engine) {
        for (lanes, pool, shape) in &self.groups {
            let (origin_x, poses, sums) = (&self.origin_x, &self.poses, &mut self.sums);
            engine.run(Group {
                lanes: lanes.clone(),
                pool: *pool,
                shape,
                waters,
                origin_x,
                poses,
                sums,
            });
        }
    }

    #[inline]
    pub fn soak(&self, lane: usize) -> Soak {
        let sum = |index: usize| self.sums[index][lane];
        let three = |first: usize| Vec3::new(sum(first), sum(first + 1), sum(first + 2));
        let moments = |first: usize| Moments {
            area: sum(first),
            first: Vec2::new(sum(first + 1), sum(first + 2)),
            polar: sum(first + 3),
        };
        let ((liquids, pool), wet_parts, waterline) =
            (self.liquids[lane], sum(WET_PARTS) as u32, three(WATERLINE));
        Soak {
            displaced: moments(DISPLACED),
            momentum: three(DISPLACED + MOMENTUM),
            drag: moments(DRAG),
            drag_momentum: three(DRAG + MOMENTUM),
            waterline,
            area: sum(AREA),
            wet_parts,
            liquids: if wet_parts > 0 { liquids } else { 0 },
            pool: (wet_parts > 0).then_some(pool),
            cuts: (waterline.x > 0.0).then_some(pool),
        }
    }
}

struct Group<'a> {
    lanes: Range<usize>,
    pool: u32,
    shape: &'a HullShape,
    waters: &'a Waters<'a>,
    origin_x: &'a [i32; LANES],
    poses: &'a [[f32; LANES]; 8],
    sums: &'a mut [[f32; LANES]; SUMS],
}

impl Kernel for Group<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let (waves, run) = (self.waters.waves(self.pool), &self.waters.pools.fill(self.pool).run);
        let ripples = self.waters.ripples.is_awake(run);
        for at in self.lanes.clone().step_by(L::COUNT) {
            let (x, origin_x) =
                (zero.load(&self.poses[0][at..]), zero.load_ints(&self.origin_x[at..]));
            let (sin, cos) = sin_cos(zero.load(&self.poses[2][at..]) * (1.0 / TAU));
            self.sums.iter_mut().for_each(|sum| sum[at..at + L::COUNT].fill(0.0));
            for members in self.shape.members.chunks(ABREAST) {
                let (mut arms, mut units) = ([[zero; 2]; ABREAST], [origin_x; ABREAST]);
                for (index, member) in members.iter().enumerate() {
                    let Vec2 { x: along, y: down } = member.centre;
                    arms[index] = [cos * along - sin * down, sin * along + cos * down];
                    units[index] = origin_x.plus(((x + arms[index][0]) * UNITS).truncate());
                }
                let mut heaves =
                    [Heave { offset: zero, slope: zero, velocity: [zero; 2] }; ABREAST];
                if let Some(waves) = &waves {
                    heaves = waves.over_abreast(zero, units);
                }
                for (index, member) in members.iter().enumerate() {
                    if ripples {
                        heaves[index].offset =
                            heaves[index].offset + self.ripples(at, x + arms[index][0]);
                    }
                    self.add_pontoon(at, member.radius, arms[index], &heaves[index]);
                }
            }
        }
    }
}

impl Group<'_> {
    #[inline(always)]
    fn ripples<L: Lanes>(&self, at: usize, x: L) -> L {
        let (run, mut values) = (&self.waters.pools.fill(self.pool).run, [0.0; MAX_LANES]);
        x.store(&mut values);
        for (value, &origin_x) in
            values[..L::COUNT].iter_mut().zip(&self.origin_x[at..self.lanes.end])
        {
            *value = self.waters.ripples.height(run, Moment::Now, origin_x, *value);
        }
        x.load(&values).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT)
    }

    #[inline(always)]
    fn add_pontoon<L: Lanes>(&mut self, at: usize, radius: f32, [x, y]: [L; 2], heave: &Heave<L>) {
        let (pool, one) = (&self.waters.pools.table[self.pool], x.splat(1.0));
        let mut pose = [x; 8];
        for (value, field) in pose.iter_mut().zip(self.poses) {
            *value = x.load(&field[at..]);
        }
        let [_, depth, _, vx, vy, spin, density, drag] = pose;

        let cut = ((heave.offset - depth - y) * (1.0 / radius)).within(-1.0, 1.0);
        let (share, half_chord) = (disc_share((one - cut) * 0.5), (one - cut * cut).sqrt());
        let wet = x.splat(1e-6).less(share);
        let sag = half_chord * half_chord * half_chord * (2.0 / (3.0 * PI))
            / share.at_least(x.splat(1e-6));
        let (y, area) =
            (y + sag * radius, L::select(wet, share * (PI * radius * radius), x.splat(0.0)));

        let per_depth = pool.sea.as_ref().map_or(0.0, |sea| 2.0 / sea.length);
        let fade = (one - (depth + y) * per_depth).within(0.0, 1.0);
        let [across, down] = pool.settings.flow;
        let flow =
            [heave.velocity[0] * fade * fade + across, heave.velocity[1] * fade * fade + down];
        let slip = [flow[0] - vx + spin * y, flow[1] - vy - spin * x];
        let speed = (slip[0] * slip[0] + slip[1] * slip[1]).sqrt();
        let drag = drag * drag_growth(speed, speed.splat(1.0 / self.shape.thickness));

        // In the order in which `Rafts::soak` reads them.
        let spread = x * x + y * y + share * (0.5 * radius * radius);
        let for_each_mass = [one, x, y, spread, flow[0], flow[1], x * flow[1] - y * flow[0]];
        let (mass, chord) =
            (area * density, L::select(wet, half_chord * (2.0 * radius), x.splat(0.0)));
        let (line, wet) = (chord * density, L::select(wet, one, x.splat(0.0)));
        let rest = [line, line * x, line * (x * x + chord * chord * (1.0 / 12.0)), area, wet];
        for (index, sum) in self.sums.iter_mut().enumerate() {
            let term = match index {
                DISPLACED..DRAG => for_each_mass[index] * mass,
                DRAG..WATERLINE => for_each_mass[index - DRAG] * (mass * drag),
                _ => rest[index - WATERLINE],
            };
            (x.load(&sum[at..]) + term).store(&mut sum[at..]);
        }
    }
}
