//! A tick that is recorded to a file, against the same tick unrecorded.
//!
//! Name a level after `--`, or it generates one. Each round is one interval between hashes, so it pays
//! for one. Two worlds take turns at every tick, and swap roles, since their memory may lie differently.

mod race;

use std::time::Duration;

use millpond::level::{Level, LoadOptions};
use millpond::stress::{self, Rain};
use millpond::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Work {
    Rain,
    /// As many swimmers, each steered on every tick.
    Steering,
    /// As many hosted bodies, each posed on every tick.
    Poses,
    /// Rain, with seven ticks undone and played again on every tick.
    Rollback,
}

struct Game {
    world: World,
    rain: Rain,
    edits: Vec<(EntityId, EntityEdit)>,
    poses: Vec<Pose>,
    forces: Vec<HostedForce>,
    ring: Vec<Snapshot>,
}

impl Game {
    fn new(mut world: World, work: Work, count: usize) -> Result<Self> {
        let (mut edits, mut poses) = (Vec::new(), Vec::new());
        let mut rain = Rain::start(&mut world, count, 1)?;
        if matches!(work, Work::Steering | Work::Poses) {
            (0..120).for_each(|_| world.step());
            for (id, at) in Vec::from_iter(world.entities().map(|it| (it.id(), it.position()))) {
                world.despawn(id)?;
                let def = EntityDef::rect(at, [12.0, 24.0]).takes_damage(false);
                if work == Work::Poses {
                    poses.push(Pose::new(world.spawn(def.hosted(true))?, at, [0.0; 2]));
                } else {
                    let id = world.spawn(def.swimmer(SwimmerDef::default()))?;
                    edits.push((id, EntityEdit::Steer(SwimInput::toward([0.3, 0.0]))));
                }
            }
            rain = Rain::start(&mut world, 0, 1)?;
        }
        let ring = vec![Snapshot::default(); if work == Work::Rollback { 8 } else { 0 }];
        Ok(Self { world, rain, edits, poses, forces: Vec::new(), ring })
    }

    fn tick(&mut self) -> Result<()> {
        let (now, world) = (self.world.tick() as usize, &mut self.world);
        let from = if self.ring.is_empty() || now < 8 { now } else { now - 7 };
        if from < now {
            world.restore(&self.ring[from % 8]);
        }
        for tick in from..=now {
            self.ring.get_mut(tick % 8).into_iter().for_each(|it| world.snapshot_into(it));
            self.rain.fall(world);
            if !self.edits.is_empty() {
                world.edit_all(&self.edits)?;
            }
            if !self.poses.is_empty() {
                world.set_poses(&Frame::PIXELS, &self.poses)?;
            }
            world.step();
            world.hosted_forces_into(&Frame::PIXELS, &mut self.forces)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut level = World::new(WorldDef::default())?;
    match std::env::args().skip(1).find(|arg| !arg.starts_with('-')) {
        Some(path) => level = Level::open(path, &LoadOptions::default())?.to_world()?,
        None => stress::add_basins(&mut level, 100, 100, 1)?,
    }
    level.set_sleep(false);
    level.set_cosmetics(false);
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let def = RecordingDef::default();
    let (ticks, counts) =
        if race::is_measuring() { (def.hash_interval, vec![100, 10_000]) } else { (2, vec![10]) };
    for count in counts {
        for work in [Work::Rain, Work::Steering, Work::Poses, Work::Rollback] {
            let mut games =
                [Game::new(level.clone(), work, count)?, Game::new(level.clone(), work, count)?];
            let mut bytes = 0;
            let rounds = (0..5).map(|_| {
                let mut times = [Duration::ZERO; 2];
                for recorded in [0, 1] {
                    games[recorded].world.start_recording(def).unwrap();
                    games[recorded].world.write_recording(std::io::sink()).unwrap();
                    let mut file = tempfile::tempfile().unwrap();
                    for side in
                        (0..ticks).flat_map(|tick| if tick % 2 == 0 { [0, 1] } else { [1, 0] })
                    {
                        times[side ^ recorded] += race::time(|| {
                            games[side].tick().unwrap();
                            games[side].world.write_recording(&mut file).unwrap();
                        });
                    }
                    (bytes, _) =
                        (file.metadata().unwrap().len(), games[recorded].world.stop_recording());
                }
                times.map(|time| time / (2 * ticks))
            });
            race::print_ratio(&format!("{work:?}, {count} entities"), Vec::from_iter(rounds));
            println!("    {} bytes a tick", bytes / u64::from(ticks));
        }
    }
    Ok(())
}
