//! What must hold after every tick.

use std::collections::{BTreeMap, BTreeSet};

use millpond::*;

use crate::level::WIDTH;

/// Queries and drawing cost more than a step, so they are checked once in this many ticks.
const QUERY_EVERY: u64 = 50;
/// A run that missed one of these did not soak every feature.
const MUST_BE_SEEN: &str = "enter exit splash wake damage swim out_of_air ran_dry filled overflowed \
    formed split dried_up sleeper waterfall particle";

#[derive(Default)]
pub struct Audit {
    /// Who has Entered what, and not yet Exited.
    inside: BTreeSet<(EntityId, LiquidId)>,
    pub seen: BTreeMap<&'static str, usize>,
    states: Vec<EntityState>,
    vertices: Vec<Vertex>,
}

impl Audit {
    pub fn check(&mut self, world: &World) -> Result<()> {
        check_ledger(world);
        world.events().iter().for_each(|event| self.follow(event));
        world.entity_states_into(&mut self.states);
        for state in &self.states {
            let others = [state.angle, state.spin, state.immersion, state.damage];
            assert_finite(world, state, &[&state.position, &state.velocity, &others]);
        }
        if world.tick().is_multiple_of(QUERY_EVERY) {
            self.check_entities(world);
            self.check_drawing(world)?;
            check_queries(world)?;
        }
        Ok(())
    }

    /// For once every entity has been despawned.
    pub fn finish(&self) {
        assert!(self.inside.is_empty(), "no Exit for {:?}", self.inside);
        for what in MUST_BE_SEEN.split_whitespace() {
            assert!(self.seen.get(what).is_some_and(|&count| count > 0), "there was no {what}");
        }
    }

    fn saw(&mut self, what: &'static str, count: usize) {
        *self.seen.entry(what).or_default() += count;
    }

    fn follow(&mut self, event: &Event) {
        self.saw(event.kind.name(), 1);
        let pair = || (event.entity.expect("only entities cross"), event.liquid);
        let is_sound = match event.kind {
            EventKind::Enter => self.inside.insert(pair()),
            EventKind::Exit => self.inside.remove(&pair()),
            EventKind::Splash { speed, width, .. } => (speed + width).is_finite(),
            EventKind::Wake { speed, .. } => speed.is_finite(),
            EventKind::Damage { amount, .. } => amount.is_finite(),
            _ => true,
        };
        assert!(is_sound && event.position.iter().all(|at| at.is_finite()), "{event:?}");
    }

    /// The events so far must tell exactly who is in what.
    fn check_entities(&mut self, world: &World) {
        let mut inside = BTreeSet::new();
        for entity in world.entities() {
            assert_finite(world, &entity, &[&[entity.immersion(), entity.air().unwrap_or(0.0)]]);
            let liquids = world.liquids().map(|(id, _)| id).filter(|&id| entity.is_in(id));
            inside.extend(liquids.map(|liquid| (entity.id(), liquid)));
            self.saw("sleeper", entity.is_asleep().into());
        }
        assert_eq!(inside, self.inside, "at tick {}", world.tick());
    }

    fn check_drawing(&mut self, world: &World) -> Result<()> {
        let particles = world.particles();
        let motion = [particles.positions, particles.velocities].map(<[_]>::as_flattened);
        assert_finite(world, &"a particle", &[motion[0], motion[1], particles.sizes]);
        self.saw("particle", particles.sizes.len());
        for fall in world.waterfalls() {
            assert_finite(world, fall, &[&[fall.x, fall.top, fall.bottom, fall.width]]);
            self.saw("waterfall", 1);
        }
        let view = MeshDef::new([0.0, -120.0], [WIDTH, 700.0]).spacing(12.0);
        world.mesh_into(&view, &mut self.vertices)?;
        for vertex in &self.vertices {
            let others = [vertex.depth, vertex.foam];
            assert_finite(world, vertex, &[&vertex.position, &vertex.flow, &others]);
        }
        Ok(())
    }
}

fn check_ledger(world: &World) {
    let held: i128 = world
        .pools()
        .chain(world.compartments())
        .chain(world.channels())
        .map(|pool| (pool.volume() * Ledger::UNITS) as i128)
        .sum();
    let held = held + (world.falling_volume() * Ledger::UNITS) as i128;
    assert_eq!(held, world.ledger().added - world.ledger().removed, "at tick {}", world.tick());
    for pool in world.pools() {
        assert!(pool.volume() >= 0.0 && pool.level().is_finite(), "{pool:?} at {}", world.tick());
    }
}

fn check_queries(world: &World) -> Result<()> {
    for pool in world.pools() {
        let [left, right] = pool.surface_span();
        let point = [0.5 * (left + right), pool.level()];
        if let Some(surface) = world.surface_at(point) {
            assert_finite(world, &surface, &[&[surface.y], &surface.normal, &surface.velocity]);
        }
        let mut lift = [[0.0; 2]];
        world.float_points(
            &Frame::PIXELS,
            &PointDef::default(),
            &[point],
            &[[9.0; 2]],
            &mut lift,
        )?;
        assert_finite(world, &pool, &[&lift[0], &[pool.max_ripple()]]);
    }
    for (link, _) in world.links() {
        assert_finite(world, &link, &[&[world.link_rate(link)?]]);
    }
    Ok(())
}

#[track_caller]
fn assert_finite(world: &World, what: &dyn std::fmt::Debug, numbers: &[&[f32]]) {
    let is_finite = numbers.iter().copied().flatten().all(|number| number.is_finite());
    assert!(is_finite, "{what:?} is not finite at tick {}", world.tick());
}
