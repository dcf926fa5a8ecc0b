//! The worlds under test, and one timed tick of them all.

use anyhow::Result;
use millpond::stress::Rain;
use millpond::{Batch, Snapshot, World};

use super::Args;
use crate::timing::time;

struct Room {
    /// None once the entities are left to settle.
    rain: Option<Rain>,
    /// The world as it was before each of the latest ticks, by tick modulo their number.
    snapshots: Vec<Snapshot>,
}

pub struct Rooms {
    batch: Batch<Room>,
    first_tick: u64,
}

/// One tick of all rooms. Counts are totals.
#[derive(Debug, Default)]
pub struct Tick {
    pub ms: f64,
    /// Of one step of the first room.
    pub stages: Vec<f64>,
    pub awake_columns: usize,
    pub awake_entities: usize,
    pub scalar_entities: usize,
    pub events: usize,
}

impl Rooms {
    pub fn new(level: World, entities: usize, args: &Args) -> Result<Self> {
        let mut rooms = Self { batch: Batch::new(), first_tick: level.tick() };
        for (mut world, index) in
            std::iter::repeat_n(level, args.worlds.unwrap_or(1) as usize).zip(0..)
        {
            let rain = Rain::start(&mut world, entities, args.seed.wrapping_add(index))?;
            // In a small room the clock would be a tenth of the work, so only one is timed.
            world.set_timing(index == 0);
            let snapshots = (0..args.rollback).map(|_| world.snapshot()).collect();
            rooms.batch.insert(world, Room { rain: (!args.idle).then_some(rain), snapshots });
        }
        Ok(rooms)
    }

    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.batch.iter().map(|(_, world, _)| world)
    }

    pub fn first(&self) -> &World {
        self.worlds().next().expect("there is at least one room")
    }

    pub fn tick(&mut self) -> Tick {
        let first_tick = self.first_tick;
        let ms = time(|| self.batch.for_each(|_, world, room| room.tick(world, first_tick)));
        let stages = self.first().timings().map(|(_, time)| time.as_secs_f64() * 1e3).collect();
        self.worlds().fold(Tick { ms, stages, ..Tick::default() }, |mut tick, world| {
            let counts = world.counts();
            tick.awake_columns += counts.awake_columns;
            tick.awake_entities += counts.awake_entities;
            tick.scalar_entities += counts.scalar_entities;
            tick.events += world.events().len();
            tick
        })
    }
}

impl Room {
    /// Goes back as far as the snapshots reach, then forwards to one tick later than it was.
    fn tick(&mut self, world: &mut World, first_tick: u64) {
        let (goal, depth) = (world.tick() + 1, self.snapshots.len() as u64);
        if depth > 0 {
            let oldest = world.tick().saturating_sub(depth).max(first_tick);
            world.restore(&self.snapshots[(oldest % depth) as usize]);
        }
        while world.tick() < goal {
            if depth > 0 && world.tick() + depth >= goal {
                world.snapshot_into(&mut self.snapshots[(world.tick() % depth) as usize]);
            }
            self.rain.iter().for_each(|rain| rain.fall(world));
            world.step();
        }
    }
}
