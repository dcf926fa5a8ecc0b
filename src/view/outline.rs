//! The liquid in a view, as it is drawn: what meshes and pixels are both made from.

use std::collections::HashMap;

use glam::Vec2;

use super::aboard::interiors_in;
use crate::base::error::in_range;
use crate::base::math::{IRect, Origin, Rect, to_px, to_units};
use crate::base::simd::Lanes;
use crate::base::{Result, limits};
use crate::cosmetic::FoamPatch;
use crate::entity::state::{Body, Tags};
use crate::fluid::nearby::{Nearby, Piece};
use crate::fluid::ripple::{Moment, Run, SUBSTEP_RATE};
use crate::fluid::surface::Surface;
use crate::fluid::swell::Heave;
use crate::fluid::vessel::Interior;
use crate::hydraulics::LinkDef;
use crate::terrain::Occupant;
use crate::world::World;

/// Liquid this many px outside the view is gathered too, for its shores and its glow.
pub(crate) const MARGIN: f32 = 96.0;
/// The same for entities, for their foam and for where they were a tick ago.
const BODY_MARGIN: f32 = 32.0;
/// Pools that are within this many px of each other count as unbroken.
const TOUCHING: f32 = 0.5;

/// Patches of foam fall between points that are farther apart than this many px.
const COARSEST_FOAM: f32 = 16.0;

/// A rectangle to look at, cut down to the world.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Window {
    pub origin: Origin,
    pub rect: Rect,
}

impl Window {
    pub fn checked(position: [f32; 2], size: [f32; 2]) -> Result<Self> {
        position.into_iter().try_for_each(|at| in_range("view position", at, -1e9, 1e9))?;
        size.into_iter().try_for_each(|side| in_range("view size", side, 0.0, 1e9))?;
        let half = Vec2::from(size) * 0.5;
        Ok(Self::around(Vec2::from(position) + half, half))
    }

    pub fn around(centre: Vec2, half: Vec2) -> Self {
        let (origin, _) =
            Origin::split(centre.map(|at| at.within(-limits::EXTENT, limits::EXTENT)));
        let world = origin.rect(IRect::WORLD.grown(to_units(limits::ENTITY_SIZE)));
        let wanted = Rect::around(centre - Vec2::from(origin.to_world(Vec2::ZERO)), half);
        let [left, right] = [wanted.left, wanted.right].map(|x| x.within(world.left, world.right));
        let [top, bottom] = [wanted.top, wanted.bottom].map(|y| y.within(world.top, world.bottom));
        Self { origin, rect: Rect { left, top, right, bottom } }
    }

    pub fn area(self) -> IRect {
        self.origin.cover(self.rect)
    }
}

/// A piece of liquid, with what its shading needs to meet its neighbours' without a seam.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Strip {
    pub piece: Piece,
    /// The highest level, and the lowest floor, of all the liquid that it is unbroken with.
    pub depths: [f32; 2],
    /// The ends of the open surface that it is part of.
    pub shores: [f32; 2],
}

/// One point of the top of a strip.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub point: Vec2,
    /// From 0 to 1.
    pub foam: f32,
    /// The swell's velocity.
    pub orbit: Vec2,
    /// The ceiling and the floor there, which slopes may bring nearer.
    pub room: [f32; 2],
}

/// How to trace a surface.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TraceSettings {
    /// Between points, in px. Waves too short for it fade out.
    pub spacing: f32,
    /// How far foam reaches from a shore, in px.
    pub shore_foam: f32,
    /// How far before the present tick, in ticks from 0 to 1.
    pub lag: f32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Outline {
    pub nearby: Nearby,
    pub strips: Vec<Strip>,
    /// The compartments, from the left, and the liquid in them. The other strips take no notice of them.
    pub interiors: Vec<Interior>,
    pub strips_aboard: Vec<Strip>,
    /// The entities in and just around the view, in no set order.
    pub bodies: Vec<(Body, Tags)>,
    /// Ordered by pool, and measured from the origin.
    foam: Vec<FoamPatch>,
    depths: HashMap<u32, [f32; 2]>,
    unbroken: Vec<u32>,
    units: Vec<i32>,
    heaves: Vec<Heave>,
    samples: Vec<Sample>,
}

impl Outline {
    /// `spacing` is that of the points that will be traced.
    pub fn gather(&mut self, world: &World, window: Window, spacing: f32) {
        let reach = window.rect.grown(Vec2::splat(MARGIN));
        self.nearby.gather(&world.fluid(), window.origin, reach, u32::MAX);
        self.strips.clear();
        self.depths.clear();
        for index in 0..self.nearby.pieces.len() {
            let piece = self.nearby.pieces[index];
            if let Some(channel) = world.state.channels.get(piece.pool) {
                // All that is higher than its datum is shaded as shallow, or a river would darken as it fell.
                let [head, floor] = [channel.datum, to_px(channel.bounds().bottom)]
                    .map(|y| window.origin.level(y.into()));
                self.strips.push(Strip {
                    piece,
                    depths: [head, floor],
                    shores: [piece.rect.left - MARGIN, piece.rect.right + MARGIN],
                });
                continue;
            }
            let depths = self.sound(world, piece.pool);
            let pools = &world.state.pools;
            let surface = pools.table[piece.pool].extent(pools.fill(piece.pool).span).span;
            let Rect { left, right, .. } = match piece.has_banks(&world.fluid()) {
                true => piece.rect.intersection(window.origin.rect(surface)),
                false => piece.rect,
            };
            self.strips.push(Strip { piece, depths, shores: [left, right] });
        }
        self.find_shores();
        interiors_in(world, (window.origin, reach), &mut self.interiors);
        self.strips_aboard.clear();
        self.strips_aboard.extend(self.interiors.iter().filter_map(|interior| {
            let (piece, Rect { left, right, bottom, .. }) =
                (Piece::aboard(&world.fluid(), interior)?, interior.bounds);
            // Liquid in a hull has no beach to foam on.
            Some(Strip {
                piece,
                depths: [piece.level, bottom],
                shores: [left - MARGIN, right + MARGIN],
            })
        }));
        self.bodies.clear();
        let around = window.area().grown(to_units(BODY_MARGIN));
        world.state.entities.visit_in(around, |body, tags| self.bodies.push((body, tags)));
        self.foam.clear();
        if spacing <= COARSEST_FOAM {
            self.gather_foam(world, window);
        }
    }

    /// The [`Strip::depths`] of a pool, by a flood fill through the openings of its body, and on into
    /// other bodies that lie against it.
    fn sound(&mut self, world: &World, pool: u32) -> [f32; 2] {
        let (pools, links) = (&world.state.pools, &world.state.hydraulics.links);
        let own = |pool: u32| {
            let floor = self.nearby.origin.rect(pools.table[pool].shape.bounds).bottom;
            [self.nearby.origin.level(pools.fill(pool).level), floor]
        };
        let mut depths = own(pool);

        if let Some(&known) = self.depths.get(&pool) {
            return known;
        }
        self.unbroken.clear();
        self.unbroken.push(pool);
        self.depths.insert(pool, depths);
        let mut visited = 0;
        while let Some(&pool) = self.unbroken.get(visited) {
            let mut visit = |other: u32| {
                if self.depths.insert(other, depths).is_none() {
                    let [level, floor] = own(other);
                    depths = [depths[0].at_most(level), depths[1].at_least(floor)];
                    self.unbroken.push(other);
                }
            };
            let openings = links.of(pool).map(|link| &links.table[link].def);
            openings
                .filter(|def| is_drowned(world, def))
                .flat_map(LinkDef::pools)
                .for_each(&mut visit);
            each_against(world, pool, visit);
            visited += 1;
        }
        self.depths.extend(self.unbroken.iter().map(|&pool| (pool, depths)));
        depths
    }

    fn find_shores(&mut self) {
        let row = |strip: &Strip| (strip.piece.free, strip.piece.rect.top.round() as i32);
        self.strips.sort_unstable_by(|a, b| {
            let across = a.piece.rect.left.total_cmp(&b.piece.rect.left);
            row(a).cmp(&row(b)).then(across).then(a.piece.pool.cmp(&b.piece.pool))
        });
        let abut =
            |a: &Strip, b: &Strip| row(a) == row(b) && a.piece.rect.right == b.piece.rect.left;
        for stretch in self.strips.chunk_by_mut(abut) {
            let shores = [stretch[0].shores[0], stretch[stretch.len() - 1].shores[1]];
            stretch.iter_mut().for_each(|strip| strip.shores = shores);
        }
    }

    /// The world's patches, and one around each floater.
    fn gather_foam(&mut self, world: &World, window: Window) {
        let left = to_px(window.origin.x);
        let patches = world.cosmetics.foam.patches().iter();
        self.foam.extend(patches.map(|patch| FoamPatch { x: patch.x - left, ..*patch }));
        for (body, tags) in
            self.bodies.iter().filter(|(body, _)| (0.02..0.98).contains(&body.motion.wet))
        {
            let floater = world.entity_at(tags.index);
            let bounds = floater.entity.bounds(floater.shape);
            let (x, radius) =
                (body.origin.to_world(bounds.middle())[0] - left, bounds.half().x + 10.0);
            self.foam.push(FoamPatch { pool: tags.pool, x, radius, strength: 0.6 });
        }
        self.foam.sort_unstable_by(|a, b| {
            let by_shape = a.x.total_cmp(&b.x).then(a.radius.total_cmp(&b.radius));
            a.pool.index().cmp(&b.pool.index()).then(by_shape)
        });
    }

    /// The top of `strip` over each of `xs`, which go from left to right.
    pub fn trace(
        &mut self,
        world: &World,
        strip: &Strip,
        pen: TraceSettings,
        xs: impl Iterator<Item = f32>,
    ) -> &[Sample] {
        let (fluid, origin) = (world.fluid(), self.nearby.origin);
        let flat = |x| {
            let room = strip.piece.between_banks(&fluid, origin, x);
            Sample { point: Vec2::new(x, strip.piece.rect.top), foam: 0.0, orbit: Vec2::ZERO, room }
        };
        self.samples.clear();
        self.samples.extend(xs.map(flat));
        if strip.piece.free {
            if world.state.pools.fill(strip.piece.pool).is_channel {
                self.follow_channel(world, &strip.piece, pen);
            }
            self.add_swell(world, &strip.piece, pen);
            self.add_ripples(world, &strip.piece, pen);
            self.add_foam(strip, pen);
            for Sample { point, .. } in &mut self.samples {
                point.y = strip.piece.top_at(point.y);
            }
        }
        &self.samples
    }

    /// Liquid foams where it runs faster than its own waves, and where it is steep.
    fn follow_channel(&mut self, world: &World, piece: &Piece, pen: TraceSettings) {
        let surface = world.fluid().surface(piece.pool, self.nearby.origin);
        let (lag, gravity) =
            (pen.lag / world.def().tick_rate as f32, world.def().gravity.at_least(1.0));
        for sample in &mut self.samples {
            let Heave { offset, slope, orbit } = surface.heave(None, sample.point.x);
            let sinking = orbit.velocity.y - orbit.velocity.x * slope.within(-1.0, 1.0);
            sample.point.y = surface.level + offset - (sinking * lag).within(-4.0, 4.0);
            sample.orbit = orbit.velocity.into();
            let froude = orbit.velocity.x.abs()
                / (gravity * (sample.room[1] - sample.point.y).at_least(2.0)).sqrt();
            sample.foam += (0.4 * (froude - 0.7)).within(0.0, 0.55)
                + (sinking.abs() / 100.0 - 0.2).within(0.0, 0.8);
        }
    }

    fn add_swell(&mut self, world: &World, piece: &Piece, pen: TraceSettings) {
        let (fluid, pool) = (world.fluid(), &world.state.pools.table[piece.pool]);
        let Some(sea) = pool.sea.as_ref().filter(|_| fluid.sea(piece.pool).is_some()) else {
            return;
        };
        let surface = fluid.surface(piece.pool, self.nearby.origin);
        self.units.clear();
        self.units.extend(self.samples.iter().map(|sample| surface.units(sample.point.x)));
        self.heaves.resize(self.units.len(), Heave::default());
        let waves = sea.at(fluid.tick, pen.lag).drawable_at(pen.spacing);
        waves.over_each(world.workers.engine, &self.units, &mut self.heaves);
        let choppiness = pool.settings.swell.map_or(0.0, |swell| swell.choppiness);
        for (sample, heave) in self.samples.iter_mut().zip(&self.heaves) {
            let height = -heave.offset / sea.crest.at_least(2.0);
            sample.point.y += heave.offset;
            sample.orbit = heave.orbit.velocity.into();
            sample.foam += 3.0 * choppiness * (height - 0.35).at_least(0.0);
        }
    }

    fn add_ripples(&mut self, world: &World, piece: &Piece, pen: TraceSettings) {
        let (pools, cosmetic) = (&world.state.pools, &world.cosmetics.ripples);
        let mut surface = world.fluid().surface(piece.pool, self.nearby.origin);
        let flat = Run::default();
        if pools.table[piece.pool].settings.ripples.cosmetic {
            let run = cosmetic.run(pools, piece.pool).unwrap_or(&flat);
            surface = Surface { ripples: &cosmetic.ripples, run, ..surface };
        }
        // Points more than a few columns apart would pick crests and troughs at random.
        let weight = (2.0 - pen.spacing * surface.run.per_px / 5.0).within(0.0, 1.0);
        if weight == 0.0 || surface.run.columns == 0 {
            return;
        }
        let lag = substeps_behind(world, pen.lag);
        for sample in &mut self.samples {
            let [now, before] =
                [Moment::Now, Moment::Before].map(|at| surface.ripple(at, sample.point.x));
            sample.point.y += weight * (now + (before - now) * lag);
            sample.foam += weight * (0.5 * (now - before).abs() - 0.15).within(0.0, 0.5);
        }
    }

    fn add_foam(&mut self, strip: &Strip, pen: TraceSettings) {
        let first = self.foam.partition_point(|patch| patch.pool.index() < strip.piece.pool);
        for patch in self.foam[first..].iter().take_while(|it| it.pool.index() == strip.piece.pool)
        {
            let first = self.samples.partition_point(|it| it.point.x < patch.x - patch.radius);
            let under = self.samples[first..].iter_mut();
            for sample in under.take_while(|it| it.point.x < patch.x + patch.radius) {
                sample.foam += patch.at(sample.point.x);
            }
        }
        for Sample { point, foam, .. } in &mut self.samples {
            let from_shore = (point.x - strip.shores[0]).at_most(strip.shores[1] - point.x);
            let shore = (pen.shore_foam - from_shore).at_least(0.0) / pen.shore_foam.at_least(1.0);
            *foam = (*foam + 0.6 * shore).at_most(1.0);
        }
    }
}

/// Visits the pools of other bodies whose liquid is the same as a pool's, and touches it along an edge.
fn each_against(world: &World, pool: u32, mut visit: impl FnMut(u32)) {
    let (pools, terrain) = (&world.state.pools, &world.state.terrain);
    let own = &pools.table[pool];
    let wet = |pool: u32, slab: IRect| IRect {
        top: slab.top.max(to_units(pools.fill(pool).level as f32)),
        ..slab
    };
    let touching = to_units(TOUCHING);
    terrain.query(wet(pool, own.shape.outer).grown(touching), |slab, occupant| {
        let Occupant::Pool(other) = occupant else { return };
        let (theirs, record) = (wet(other, slab), &pools.table[other]);
        if record.body == own.body
            || record.settings.liquid != own.settings.liquid
            || theirs.is_empty()
        {
            return;
        }
        terrain.query(theirs.grown(touching), |slab, occupant| {
            let shared = wet(pool, slab).intersection(theirs);
            let [less, more] =
                [shared.width().min(shared.height()), shared.width().max(shared.height())];
            if occupant == Occupant::Pool(pool)
                && !wet(pool, slab).is_empty()
                && less.abs() <= touching
                && more > touching
            {
                visit(other);
            }
        });
    });
}

/// Whether an opening inside one body has liquid on both sides.
fn is_drowned(world: &World, link: &LinkDef) -> bool {
    let (pools, [from, to]) = (&world.state.pools, link.pools());
    pools.table[from].body == pools.table[to].body && link.is_drowned(pools)
}

/// How far the moment `lag` ticks ago lies before the last ripple substep, from 0 to 1.
fn substeps_behind(world: &World, lag: f32) -> f32 {
    let rate = u64::from(world.def().tick_rate);
    let since_substep = (world.tick() % rate * u64::from(SUBSTEP_RATE) % rate) as f32;
    ((lag * SUBSTEP_RATE as f32 - since_substep) / rate as f32).within(0.0, 1.0)
}
