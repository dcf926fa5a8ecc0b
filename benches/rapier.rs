//! The huge level in rapier2d against the same in millpond, tick for tick, each on two threads.
//!
//! Rapier has each pool as a sensor, the same solids and entities, and millpond's formula for
//! buoyancy and drag. Nothing sleeps or is teleported, and entities neither turn nor meet.
//! Rapier is given one solver iteration, no continuous collision and no events, and its surfaces
//! are flat: millpond also steps a million columns, sweeps its entities and reports events.
//! Each of [`TUNINGS`] is tried, and the race is against the fastest that does comparable work.
//!
//! `cargo bench --bench rapier -- 1000` races on that many pools instead, and a level's path in
//! place of the number races on that level, with 10,000 entities.

mod race;

use std::time::Duration;

use millpond::level::{Level, LoadOptions};
use millpond::stress::{self, Rain};
use millpond::{EntityRef, EntityShape, World, WorldDef};
use rapier2d::prelude::{
    BroadPhaseBvh, BvhOptimizationStrategy, ColliderBuilder, Group, InteractionGroups,
    InteractionTestMode, PhysicsWorld, RigidBodyBuilder, Vector,
};

const THREADS: usize = 2;
const WARM_UP_TICKS: usize = 30;
const TICKS: usize = 151;
/// Rapier's own tolerances at 32 px to the metre, kept at every tuning.
const SINKS_IN_PX: f32 = 0.16;
const CONTACT_PX: f32 = 0.64;

const SCENERY: InteractionGroups =
    InteractionGroups::new(Group::GROUP_1, Group::GROUP_2, InteractionTestMode::And);
const ENTITIES: InteractionGroups =
    InteractionGroups::new(Group::GROUP_2, Group::GROUP_1, InteractionTestMode::And);

#[derive(Debug, Clone, Copy)]
struct Tuning {
    /// Scales how far a body moves before the broad phase looks again.
    length_unit: f32,
    tidies_tree: bool,
}

const TUNINGS: [Tuning; 6] = [
    Tuning { length_unit: 32.0, tidies_tree: true },
    Tuning { length_unit: 128.0, tidies_tree: true },
    Tuning { length_unit: 512.0, tidies_tree: true },
    Tuning { length_unit: 512.0, tidies_tree: false },
    Tuning { length_unit: 2048.0, tidies_tree: true },
    Tuning { length_unit: 2048.0, tidies_tree: false },
];

#[derive(Clone, Copy)]
struct Liquid {
    level: f32,
    density: f32,
    drag: f32,
}

struct Floater {
    height: f32,
    round: bool,
    density: f32,
    wet: f32,
    /// Found anew on each tick.
    liquid: Option<Liquid>,
}

impl Floater {
    /// The velocity to which Rapier can add gravity to get the one that millpond would give.
    fn velocity(&mut self, y: f32, velocity: Vector, gravity: f32, dt: f32) -> Option<Vector> {
        let was_wet = std::mem::take(&mut self.wet);
        let liquid = self.liquid.take()?;
        let depth = ((y - liquid.level) / self.height + 0.5).clamp(0.0, 1.0);
        // A cheaper curve than a disc's true share.
        self.wet = if self.round { depth * depth * (3.0 - 2.0 * depth) } else { depth };

        let density = self.density / liquid.density;
        let mass = density + 0.5 * self.wet;
        let velocity = velocity * ((density + 0.5 * was_wet) / mass).min(1.0);
        let drag = self.wet * liquid.drag * (2.0 + 0.5 * velocity.length() / self.height);
        let (resistance, down) = (mass + drag * dt, mass * velocity.y + density * gravity * dt);
        let ahead = (self.wet * resistance + down * dt / self.height)
            / (resistance + gravity * dt * dt / self.height);
        let lift = gravity * dt * if self.wet < 1.0 { ahead.clamp(0.0, 1.0) } else { 1.0 };
        Some(Vector::new(mass * velocity.x, down - lift) / resistance - Vector::Y * gravity * dt)
    }
}

/// A sensor's `user_data` is its place in `liquids`, and an entity's its place in `floaters`.
struct Rival {
    physics: PhysicsWorld,
    liquids: Vec<Liquid>,
    floaters: Vec<Floater>,
}

fn scenery([x, y]: [f32; 2], [width, height]: [f32; 2]) -> ColliderBuilder {
    ColliderBuilder::cuboid(width / 2.0, height / 2.0)
        .translation(Vector::new(x + width / 2.0, y + height / 2.0))
        .collision_groups(SCENERY)
}

impl Rival {
    fn mirror(world: &World, tuning: Tuning) -> millpond::Result<Self> {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vector::new(0.0, world.def().gravity);
        let settings = &mut physics.integration_parameters;
        (settings.length_unit, settings.max_ccd_substeps) = (tuning.length_unit, 0);
        (settings.num_solver_iterations, settings.num_internal_stabilization_iterations) = (1, 0);
        settings.normalized_allowed_linear_error = SINKS_IN_PX / tuning.length_unit;
        settings.normalized_prediction_distance = CONTACT_PX / tuning.length_unit;
        if !tuning.tidies_tree {
            let strategy = BvhOptimizationStrategy::None;
            physics.broad_phase = BroadPhaseBvh::with_optimization_strategy(strategy);
        }

        let mut liquids = Vec::new();
        for pool in world.pools() {
            let ([x, y], [width, depth]) = (pool.position(), pool.size());
            let sensor = scenery([x, y], [width, depth]).sensor(true);
            physics.insert_collider(sensor.user_data(liquids.len() as u128), None);
            for wall in pool.walls() {
                physics.insert_collider(scenery(wall.position, wall.size), None);
            }
            let liquid = world.liquid(pool.settings().liquid)?;
            liquids.push(Liquid {
                level: pool.level(),
                density: liquid.density,
                drag: liquid.drag,
            });
        }
        for (_, solid) in world.solids() {
            physics.insert_collider(scenery(solid.position, solid.size), None);
        }

        // In the order of the level, which suits Rapier's caches better than the order of spawning.
        let mut entities: Vec<_> = world.entities().collect();
        entities.sort_by_key(|entity| {
            ((entity.position()[1] + 200.0) as i32 / 400, entity.position()[0] as i32)
        });
        let mut rival = Self { physics, liquids, floaters: Vec::new() };
        entities.iter().for_each(|entity| rival.add(entity));
        Ok(rival)
    }

    fn add(&mut self, entity: &EntityRef<'_>) {
        let (collider, height, round) = match entity.shape() {
            EntityShape::Circle { radius, .. } => {
                (ColliderBuilder::ball(radius), 2.0 * radius, true)
            }
            EntityShape::Rect { size: [width, height], .. } => {
                (ColliderBuilder::cuboid(width / 2.0, height / 2.0), height, false)
            }
            _ => unreachable!("rain is boxes and circles"),
        };
        let (place, density) = (self.floaters.len() as u128, entity.density());
        let body = RigidBodyBuilder::dynamic()
            .translation(entity.position().into())
            .linvel(entity.velocity().into());
        self.physics.insert(
            body.lock_rotations().can_sleep(false).user_data(place),
            collider.density(density).collision_groups(ENTITIES).user_data(place),
        );
        self.floaters.push(Floater { height, round, density, wet: 0.0, liquid: None });
    }

    fn float(&mut self) {
        let Self { physics, liquids, floaters } = self;
        for (a, b, _) in physics.narrow_phase.intersection_pairs().filter(|pair| pair.2) {
            let (a, b) = (&physics.colliders[a], &physics.colliders[b]);
            let (pool, entity) = if a.is_sensor() { (a, b) } else { (b, a) };
            let (found, liquid) =
                (&mut floaters[entity.user_data as usize].liquid, liquids[pool.user_data as usize]);
            // Of pools that lie one on another, the highest has the surface.
            *found = found.filter(|found| found.level < liquid.level).or(Some(liquid));
        }
        let (gravity, dt) = (physics.gravity.y, physics.integration_parameters.dt);
        for (_, body) in physics.bodies.iter_mut() {
            let floater = &mut floaters[body.user_data as usize];
            if let Some(velocity) =
                floater.velocity(body.translation().y, body.linvel(), gravity, dt)
            {
                body.set_linvel(velocity, false);
            }
        }
    }
}

/// The number of wet entities, and their mean immersion.
fn wetness(immersions: impl Iterator<Item = f32>) -> (f64, f64) {
    let wet: Vec<_> = immersions.filter(|&share| share > 0.0).map(f64::from).collect();
    (wet.len() as f64, wet.iter().sum::<f64>() / wet.len() as f64)
}

/// Rapier's buoyancy pass, the rest of its tick, and millpond's tick.
type Round = [Duration; 3];

/// `None` unless both sides end with as many entities wet, and as deep, to within `slack`.
fn race(mut world: World, tuning: Tuning, slack: f64) -> millpond::Result<Option<Vec<Round>>> {
    let mut rival = Rival::mirror(&world, tuning)?;
    let mut rounds = Vec::new();
    for _ in 0..WARM_UP_TICKS + TICKS {
        let (floating, stepping) =
            (race::time(|| rival.float()), race::time(|| rival.physics.step()));
        rounds.push([floating, stepping, race::time(|| world.step())]);
    }
    let ours = wetness(world.entities().map(|entity| entity.immersion()));
    let theirs = wetness(rival.floaters.iter().map(|floater| floater.wet));
    println!(
        "{tuning:?}\n  wet entities and mean immersion: millpond {ours:.3?}, rapier2d {theirs:.3?}"
    );
    let alike = (theirs.0 / ours.0 - 1.0).abs() < slack && (theirs.1 - ours.1).abs() < slack;
    Ok(alike.then(|| rounds.split_off(WARM_UP_TICKS)))
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// With the slack that it needs. A real level's pools are small enough for so many entities to raise
/// waves of many px, which Rapier's do not have, and Rapier takes each as one rectangle.
fn level() -> Result<(World, f64), Failure> {
    let asked = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let usual = if race::is_measuring() { 10_000 } else { 100 };
    let (mut world, entities, slack) = match asked.map_or(Ok(usual), |arg| arg.parse().or(Err(arg)))
    {
        Ok(pools) => {
            let mut world = World::new(WorldDef::default())?;
            stress::add_basins(&mut world, pools, 100, 1)?;
            (world, 10 * pools, 0.03)
        }
        Err(path) => (Level::open(path, &LoadOptions::default())?.to_world()?, 10_000, 0.2),
    };
    world.set_sleep(false);
    world.set_cosmetics(false);
    Rain::start(&mut world, entities, 1)?;
    // Some of the rain starts inside solids, which Rapier would be slow to push it out of.
    world.step();
    Ok((world, slack))
}

fn run() -> Result<(), Failure> {
    let (world, slack) = level()?;
    let whole_ticks = |&[floating, stepping, ours]: &Round| [floating + stepping, ours];
    let mut races = Vec::new();
    for tuning in TUNINGS {
        if let Some(rounds) = race(world.clone(), tuning, slack)? {
            race::print_ratio("  rapier2d against millpond", rounds.iter().map(whole_ticks));
            races.push(rounds);
        }
    }
    let their_time =
        |rounds: &&Vec<Round>| rounds.iter().map(|round| whole_ticks(round)[0]).sum::<Duration>();
    let best = races.iter().min_by_key(their_time).expect("no tuning did comparable work");
    race::print_ratio("rapier2d at its best, against millpond", best.iter().map(whole_ticks));
    let without_buoyancy = best.iter().map(|&[_, stepping, ours]| [stepping, ours]);
    race::print_ratio("the same if its buoyancy were free", without_buoyancy);
    Ok(())
}

fn main() -> Result<(), Failure> {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()?.install(run)
}
