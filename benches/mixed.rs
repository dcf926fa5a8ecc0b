//! A level with everything in it, against one ten times its size, on one thread with nothing asleep.
//!
//! It is 100 valleys. In each a river falls into a lake that has swell, a sloping beach and a weir. A holed ship with
//! two compartments is pumped as she floods, eight swimmers are steered on every tick, and 91 boxes and balls fall as
//! the rain of `millpond stress`. Beside the lake is a mine, where twice a second a cell is dug or filled and a bucket
//! is carried from the bottom to the top.

mod race;

use std::collections::BTreeMap;
use std::time::Duration;

use millpond::stress::Rain;
use millpond::*;

const SWIMMERS: usize = 8;
const DEBRIS: usize = 91;
const ROUND_TICKS: u32 = 30;
const CELL: f32 = 16.0;
const MINE_AT: [f32; 2] = [1500.0, 90.0];
const MINE: [&str; 10] = [
    "#~~~~~##....##~~~~~#",
    "#~~~~~##....##~~~~~#",
    "########....########",
    "##....###..###....##",
    "##....########....##",
    "####..##~~~~##..####",
    "########~~~~########",
    "#..................#",
    "#~~~~~~~~~~~~~~~~~~#",
    "####################",
];

struct Game {
    world: World,
    valleys: usize,
    rain: Rain,
    swimmers: Vec<(EntityId, EntityEdit)>,
    random: fastrand::Rng,
}

/// A point in the valley of this number.
fn place(valley: usize, [x, y]: [f32; 2]) -> [f32; 2] {
    [x + (valley % 20) as f32 * 2000.0, y + (valley / 20) as f32 * 600.0]
}

fn ground(valley: usize) -> Result<RegionDef> {
    let lake = PoolDef::rect([560.0, 100.0], [840.0, 160.0]).swell(Some(Swell::new(6.0, 200.0)));
    let solids = [
        SolidDef::rect([-40.0, -160.0], [40.0, 440.0]),
        SolidDef::rect([0.0, 70.0], [560.0, 210.0]),
        SolidDef::rect([560.0, 260.0], [840.0, 20.0]),
        SolidDef::polygon([[1150.0, 260.0], [1400.0, 80.0], [1400.0, 260.0]]),
        SolidDef::rect([1400.0, 80.0], [100.0, 200.0]),
        SolidDef::rect([1820.0, -160.0], [40.0, 440.0]),
    ];
    let river = ChannelDef::new([[0.0, 30.0], [600.0, 54.0]]).inflow(800.0).right(ChannelEnd::Open);
    let region = RegionDef::new().solids(solids).pool(lake).channel(river);
    region.cells(format!("mine {valley}"), MINE_AT, CELL, &MINE, PoolSettings::default())
}

fn launch_ship(world: &mut World, lake: PoolId, at: [f32; 2]) -> Result<()> {
    let holds = [-36.0, 36.0].map(|x| CompartmentDef::new([x, 0.0], [68.0, 30.0]));
    let hull = EntityDef::hull(at, [Part::rect([0.0; 2], [160.0, 40.0])]).density(0.4);
    let ship = world.spawn(hull.platform(true).compartments(holds))?;
    let holds = Vec::from_iter(world.entity(ship)?.compartments());
    world.add_link(LinkDef::new(lake, holds[0], 12.0, 2.0).x(-70.0))?;
    world.add_link(LinkDef::new(holds[0], holds[1], 12.0, 6.0))?;
    world.add_source(SourceDef::remove(Placement::in_pool(holds[1]), 400.0)).map(drop)
}

impl Game {
    fn new(valleys: usize) -> Result<Self> {
        let mut world = World::new(WorldDef::default().sleep(false))?;
        world.set_cosmetics(false);
        let mut swimmers = Vec::new();
        for valley in 0..valleys {
            world.add_region(&ground(valley)?.offset(place(valley, [0.0; 2])))?;
            let lake = world.liquid_at(place(valley, [800.0, 200.0])).expect("it has a lake").pool;
            world.add_source(SourceDef::relax(Placement::in_pool(lake), 0.0))?;
            launch_ship(&mut world, lake, place(valley, [850.0, 96.0]))?;
            for x in (0..SWIMMERS).map(|swimmer| 620.0 + 90.0 * swimmer as f32) {
                let def = EntityDef::rect(place(valley, [x, 40.0]), [14.0, 30.0]);
                let swimmer = world.spawn(def.swimmer(SwimmerDef::default()))?;
                swimmers.push((swimmer, EntityEdit::Steer(SwimInput::default())));
            }
        }
        let rain = Rain::start(&mut world, DEBRIS * valleys, 1)?;
        Ok(Self { world, valleys, rain, swimmers, random: fastrand::Rng::with_seed(1) })
    }

    fn work_the_mine(&mut self, valley: usize) -> Result<()> {
        let cell = |[column, row]: [f32; 2]| {
            place(valley, [MINE_AT[0] + CELL * column, MINE_AT[1] + CELL * row])
        };
        let face = cell([self.random.u8(1..19), self.random.u8(2..7)].map(f32::from));
        match self.random.bool() {
            true => self.world.dig(face, [CELL; 2])?,
            false => _ = self.world.fill(face, [CELL; 2])?,
        }
        if let Some(Scoop { liquid, volume, .. }) = self.world.scoop(cell([10.0, 8.9]), 100.0)? {
            self.world.pour(cell([1.5 + 17.0 * self.random.f32(), -1.0]), liquid, volume)?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let turn = self.world.tick() as usize;
        // Each swimmer changes its mind every two seconds.
        for (_, edit) in self.swimmers.iter_mut().skip(turn % 120).step_by(120) {
            let way = [2.0 * self.random.f32() - 1.0, 1.5 * self.random.f32() - 1.0];
            *edit = EntityEdit::Steer(SwimInput::toward(way).jump(self.random.u8(..4) == 0));
        }
        self.world.edit_all(&self.swimmers)?;
        (turn % 30..self.valleys).step_by(30).try_for_each(|valley| self.work_the_mine(valley))?;
        self.rain.fall(&mut self.world);
        self.world.step();
        Ok(())
    }

    fn mean_tick(&mut self) -> Duration {
        race::time(|| (0..ROUND_TICKS).for_each(|_| self.tick().unwrap())) / ROUND_TICKS
    }

    fn describe(&mut self) {
        let mut stages = BTreeMap::<_, Duration>::new();
        self.world.set_timing(true);
        for _ in 0..ROUND_TICKS {
            self.tick().unwrap();
            for (stage, time) in self.world.timings() {
                *stages.entry(stage).or_default() += time / ROUND_TICKS;
            }
        }
        println!("{} valleys: {:?}\n    {stages:.0?}", self.valleys, self.world.counts());
    }
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let (valleys, rounds) = if race::is_measuring() { (100, 10) } else { (1, 1) };
    let mut sides = [Game::new(10 * valleys)?, Game::new(valleys)?];
    let mut round = || sides.each_mut().map(Game::mean_tick);
    (0..rounds).for_each(|_| _ = round());
    race::print_ratio("a tick of ten times the level", (0..rounds).map(|_| round()));
    sides.iter_mut().for_each(Game::describe);
    Ok(())
}
