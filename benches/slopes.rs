//! 10,000 bodies among slopes, against the same among rectangles, on one thread with nothing asleep.
//!
//! Each of 500 rooms has a pond between two banks, and a hill on each bank. These are polygons on one
//! side, and boxes of the same area on the other. Boxes and balls rain all over the room, and each is
//! dropped again every seven seconds.

mod race;

use millpond::{EntityDef, EntityEdit, EntityId, PoolDef, RegionDef, SolidDef, World, WorldDef};

const BODIES_A_ROOM: usize = 20;
const CYCLE_TICKS: usize = 420;
const ROUND_TICKS: usize = 20;

struct Rain {
    world: World,
    bodies: Vec<EntityId>,
    rooms: usize,
    random: fastrand::Rng,
    turn: usize,
}

fn corner(room: usize) -> [f32; 2] {
    [(room % 20) as f32 * 900.0, (room / 20) as f32 * 500.0]
}

fn room(is_sloped: bool) -> RegionDef {
    let rect = |[x, y, width, height]: [f32; 4]| SolidDef::rect([x, y], [width, height]);
    let shell =
        [[-16.0, -200.0, 16.0, 340.0], [800.0, -200.0, 16.0, 340.0], [-16.0, 140.0, 832.0, 16.0]];
    let mut solids = Vec::from(shell.map(rect));
    for side in [|x: f32| x, |x| 800.0 - x] {
        let polygon =
            |corners: &[[f32; 2]]| SolidDef::polygon(corners.iter().map(|&[x, y]| [side(x), y]));
        let between = |from: f32, to: f32, top, height| {
            rect([side(from).min(side(to)), top, to - from, height])
        };
        solids.extend(match is_sloped {
            true => [
                polygon(&[[0.0, -20.0], [120.0, -20.0], [360.0, 140.0], [0.0, 140.0]]),
                polygon(&[[0.0, -20.0], [60.0, -44.0], [120.0, -20.0]]),
            ],
            false => [between(0.0, 240.0, -20.0, 160.0), between(30.0, 90.0, -44.0, 24.0)],
        });
    }
    RegionDef::new().solids(solids).pool(PoolDef::rect([0.0; 2], [800.0, 140.0]))
}

impl Rain {
    fn new(rooms: usize, is_sloped: bool) -> millpond::Result<Self> {
        let mut world = World::new(WorldDef::default().sleep(false))?;
        world.set_cosmetics(false);
        for offset in (0..rooms).map(corner) {
            world.add_region(&room(is_sloped).offset(offset))?;
        }
        let mut rain =
            Self { world, bodies: Vec::new(), rooms, random: fastrand::Rng::with_seed(1), turn: 0 };
        for body in 0..rooms * BODIES_A_ROOM {
            let (site, size) = (rain.site(), 8.0 + 24.0 * rain.random.f32());
            let def = if body % 2 == 0 {
                EntityDef::rect(site, [size; 2])
            } else {
                EntityDef::circle(site, 0.5 * size)
            };
            rain.bodies.push(rain.world.spawn(def.density(0.2 + 1.3 * rain.random.f32()))?);
        }
        Ok(rain)
    }

    fn site(&mut self) -> [f32; 2] {
        let [x, y] = corner(self.random.usize(..self.rooms));
        [x + 20.0 + 760.0 * self.random.f32(), y - 64.0 - 60.0 * self.random.f32()]
    }

    fn round(&mut self) {
        for _ in 0..ROUND_TICKS {
            for _ in 0..self.bodies.len() / CYCLE_TICKS {
                let (body, site) = (self.bodies[self.turn % self.bodies.len()], self.site());
                let edits = [EntityEdit::Teleport(site), EntityEdit::Velocity([0.0; 2])];
                self.world.edit_all(&edits.map(|edit| (body, edit))).unwrap();
                self.turn += 1;
            }
            self.world.step();
        }
    }
}

fn main() -> millpond::Result<()> {
    let (rooms, rounds) = if race::is_measuring() { (500, 40) } else { (25, 1) };
    let mut sides = [Rain::new(rooms, true)?, Rain::new(rooms, false)?];
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut round =
            || sides.each_mut().map(|side| race::time(|| side.round()) / ROUND_TICKS as u32);
        (0..rounds / 2).for_each(|_| _ = round());
        race::print_ratio("a tick among slopes, against rectangles", (0..rounds).map(|_| round()));
    });
    let alone = sides.map(|side| side.world.counts().scalar_entities);
    println!("off the vector path on the last tick: {alone:?}");
    Ok(())
}
