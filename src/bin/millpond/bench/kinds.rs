//! What a body of each kind costs against a plain crate, and a real level against a generated one.

use anyhow::{Result, ensure};
use millpond::stress::draw;
use millpond::{
    EntityDef, EntityEdit, EntityId, Footprint, ForceDef, Frame, HostedForce, LiquidId, Placement,
    PoolDef, Pose, SourceDef, Swell, SwimmerDef, World, WorldDef,
};

use super::race::{Race, Side};
use super::{Bench, Workload};
use crate::timing::{median, time};

const BODIES_A_POOL: usize = 20;
/// Each body is dropped again this often.
const CYCLE_TICKS: usize = 420;
const TICKS_A_ROUND: u32 = 20;
const WARM_UP_ROUNDS: usize = 10;
const ROUNDS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Lava,
    Filling,
    Current,
    Swimmer,
    Swell,
    Hosted,
    Rotating,
    HostedRotating,
}

const RACES: [(Kind, &str, &str); 8] = [
    (Kind::Lava, "lava_vs_plain", "in lava"),
    (Kind::Filling, "filling_vs_plain", "in a pool that is filling"),
    (Kind::Current, "current_vs_plain", "in a force's current"),
    (Kind::Swimmer, "swimmer_vs_plain", "a swimmer"),
    (Kind::Swell, "swell_vs_plain", "on swell"),
    (Kind::Hosted, "hosted_vs_plain", "hosted, with its pose and its force"),
    (Kind::Rotating, "rotating_vs_plain", "rotating"),
    (Kind::HostedRotating, "hosted_rotating_vs_plain", "hosted and rotating"),
];

/// Basins under a rain of one kind of body.
struct Case {
    world: World,
    pools: usize,
    ids: Vec<EntityId>,
    /// How many drops there have been.
    turn: usize,
    /// The host's side, if they are hosted. Its own work is not timed.
    poses: Vec<Pose>,
    masses: Vec<f32>,
    forces: Vec<HostedForce>,
}

fn corner(pool: usize) -> [f32; 2] {
    [(pool % 20) as f32 * 700.0, (pool / 20) as f32 * 400.0]
}

impl Case {
    fn new(bench: &Bench, kind: Kind, bodies: usize) -> Result<Self> {
        let Workload { mut world, .. } = bench.rain_on(World::new(WorldDef::default())?, 0)?;
        let pools = bodies.div_ceil(BODIES_A_POOL);
        for [x, y] in (0..pools).map(corner) {
            let def = PoolDef::rect([x, y], [600.0, 140.0]).basin(true);
            let pool = world.add_pool(match kind {
                Kind::Swell => def.swell(Swell::new(12.0, 200.0)),
                Kind::Lava => def.liquid(LiquidId::LAVA),
                _ => def,
            })?;
            if kind == Kind::Filling {
                world.add_source(SourceDef::add(Placement::in_pool(pool), 300.0))?;
            } else if kind == Kind::Current {
                let place = Placement::at(Footprint::rect([x + 300.0, y + 60.0], [500.0, 160.0]));
                world.add_force(ForceDef::current(place, [10.0, 0.0]))?;
            }
        }
        let (ids, poses, masses, forces) = Default::default();
        let mut case = Self { world, pools, ids, turn: 0, poses, masses, forces };
        (0..bodies).try_for_each(|_| case.spawn(kind))?;
        Ok(case)
    }

    fn spawn(&mut self, kind: Kind) -> Result<()> {
        let draw = |which: u64| draw(which, self.turn as u64);
        let (size, density) = ([8.0 + 24.0 * draw(4), 8.0 + 24.0 * draw(5)], 0.2 + 0.7 * draw(6));
        let (site, is_hosted) = (self.site(), matches!(kind, Kind::Hosted | Kind::HostedRotating));
        let def = EntityDef::rect(site, size).density(density).hosted(is_hosted);
        let id = self.world.spawn(match kind {
            Kind::Swimmer => def.swimmer(SwimmerDef::default()),
            _ => def.rotates(matches!(kind, Kind::Rotating | Kind::HostedRotating)),
        })?;
        self.ids.push(id);
        self.poses.extend(is_hosted.then(|| Pose::new(id, site, [0.0; 2])));
        self.masses.push(size[0] * size[1] * density);
        Ok(())
    }

    /// Where the next drop is from.
    fn site(&mut self) -> [f32; 2] {
        self.turn += 1;
        let draw = |which: u64| draw(which, self.turn as u64);
        let [x, y] = corner((draw(1) * self.pools as f32) as usize);
        [x + 20.0 + 560.0 * draw(2), y - 24.0 - 70.0 * draw(3)]
    }

    /// Returns the ms that millpond's calls took.
    fn tick(&mut self) -> Result<f64> {
        for _ in 0..self.ids.len() / CYCLE_TICKS {
            let (body, site) = (self.turn % self.ids.len(), self.site());
            let id = self.ids[body];
            match self.poses.get_mut(body) {
                Some(pose) => *pose = Pose::new(id, site, [0.0; 2]).teleport(true),
                None => self.world.edit_all(&[
                    (id, EntityEdit::Teleport(site)),
                    (id, EntityEdit::Velocity([0.0; 2])),
                ])?,
            }
        }
        let (frame, mut outcome) = (Frame::default(), Ok(()));
        let ms = time(|| {
            let posed = self.world.set_poses(&frame, &self.poses);
            self.world.step();
            outcome = posed.and(self.world.hosted_forces_into(&frame, &mut self.forces));
        });
        let WorldDef { gravity, tick_rate, .. } = self.world.def().to_owned();
        for ((pose, mass), force) in self.poses.iter_mut().zip(&self.masses).zip(&self.forces) {
            pose.velocity[1] += (force.force[1] / mass + gravity) / tick_rate as f32;
            pose.position[1] += pose.velocity[1] / tick_rate as f32;
            pose.teleport = false;
        }
        outcome?;
        Ok(ms)
    }

    fn round(&mut self) -> Result<f64> {
        Ok(median((0..TICKS_A_ROUND).map(|_| self.tick()).collect::<Result<Vec<_>>>()?))
    }
}

pub fn bodies(bench: &Bench, bodies: usize) -> Result<Vec<Race>> {
    ensure!(bodies > 0, "--kinds needs at least one entity");
    let race = |(kind, name, what): (Kind, &'static str, &str)| {
        let mut cases = [Case::new(bench, kind, bodies)?, Case::new(bench, Kind::Plain, bodies)?];
        let mut sides = [what, "a plain crate"].map(Side::new);
        for round in 0..WARM_UP_ROUNDS + ROUNDS {
            for (case, side) in cases.iter_mut().zip(&mut sides) {
                let ms = case.round()?;
                if round >= WARM_UP_ROUNDS {
                    side.record(ms);
                }
            }
        }
        let wet = cases[0].world.entities().filter(|entity| entity.immersion() > 0.0).count();
        ensure!(wet >= bodies * 3 / 4, "only {wet} of {bodies} bodies are wet in {name}");
        let [kind, plain] = sides.map(|side| side.each_of(bodies));
        let what = format!("time a body, for {bodies} in {} basins on one thread", cases[0].pools);
        Ok(Race::new(name, what, kind, plain))
    };
    bench.one_thread.install(|| RACES.into_iter().map(race).collect())
}

pub fn level(bench: &Bench, mut level: Workload) -> Result<Vec<Race>> {
    let entities = level.world.counts().entities;
    let pools = entities.div_ceil(BODIES_A_POOL).max(1);
    let (mut generated, mut scalar_steps) = (bench.basins(pools, entities)?, 0);
    let [mut real, mut plain] = ["the level".into(), format!("{pools} basins")].map(Side::new);
    bench.one_thread.install(|| {
        for _ in 0..WARM_UP_ROUNDS as u32 * TICKS_A_ROUND {
            level.tick();
            generated.tick();
        }
        for _ in 0..ROUNDS {
            real.round(TICKS_A_ROUND, || {
                level.tick();
                scalar_steps += level.world.counts().scalar_entities;
            });
            plain.round(TICKS_A_ROUND, || generated.tick());
        }
    });
    let share = scalar_steps as f64 / (entities * ROUNDS * TICKS_A_ROUND as usize).max(1) as f64;
    let what = format!(
        "one tick of {entities} entities on one thread ({:.1}% off the vector path on the level)",
        100.0 * share
    );
    Ok(vec![Race::new("level_vs_generated", what, real, plain)])
}
