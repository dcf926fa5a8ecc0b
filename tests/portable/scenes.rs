//! Scenes that between them use every feature of the simulator.
//!
//! A scene's inputs depend only on the world's state, so it can be resumed from any save.

use millpond::*;

/// Something to put in a world, and the inputs to give it before each step.
struct Act {
    build: fn(&mut World) -> Result<()>,
    play: fn(&mut World) -> Result<()>,
}

pub struct Scene {
    pub name: &'static str,
    tick_rate: u32,
    pub ticks: u64,
    acts: &'static [Act],
}

/// Every feature in one small world.
pub const EVERYTHING: Scene =
    Scene { name: "everything", tick_rate: 60, ticks: 600, acts: &[PITS, HARBOUR, WATERWORKS] };

pub const SHIPS: Scene = Scene { name: "fleet", tick_rate: 60, ticks: 900, acts: &[FLEET] };

pub const RIVERS: Scene = Scene { name: "river", tick_rate: 60, ticks: 900, acts: &[RIVER] };

pub const SCENES: [Scene; 9] = [
    EVERYTHING,
    SHIPS,
    RIVERS,
    // Long enough for things to fall asleep.
    Scene { name: "pits", tick_rate: 30, ticks: 1800, acts: &[PITS] },
    Scene { name: "harbour", tick_rate: 128, ticks: 900, acts: &[HARBOUR] },
    Scene { name: "waterworks", tick_rate: 50, ticks: 900, acts: &[WATERWORKS] },
    Scene { name: "shore", tick_rate: 60, ticks: 600, acts: &[SHORE] },
    Scene { name: "mine", tick_rate: 60, ticks: 900, acts: &[MINE] },
    // Large enough to be spread over threads.
    Scene { name: "crowd", tick_rate: 60, ticks: 90, acts: &[CROWD] },
];

impl Scene {
    pub fn build(&self) -> Result<World> {
        let mut world = World::new(WorldDef::default().tick_rate(self.tick_rate))?;
        self.acts.iter().try_for_each(|act| (act.build)(&mut world))?;
        Ok(world)
    }

    pub fn tick(&self, world: &mut World) -> Result<()> {
        self.acts.iter().try_for_each(|act| (act.play)(world))?;
        world.step();
        Ok(())
    }
}

fn pool(world: &World, name: &str) -> PoolId {
    world.find_pool(name).expect("the scene has this pool")
}

fn entity(world: &World, name: &str) -> EntityId {
    world.find_entity(name).expect("the scene has this entity")
}

/// Each liquid and kind of ripple, upright entities, a swimmer, and edits.
const PITS: Act = Act { build: build_pits, play: play_pits };

fn build_pits(world: &mut World) -> Result<()> {
    let oil = world.add_liquid(LiquidDef::new("oil").density(0.8).drag(2.0).damage(1.0))?;
    let pits = [
        ("lake", LiquidId::WATER, RippleDef::CALM_LAKE.passes(3)),
        ("lava", LiquidId::LAVA, RippleDef::LAVA),
        ("acid", LiquidId::ACID, RippleDef::ACID.column_count(17)),
        ("oil", oil, RippleDef::RIVER.cosmetic(true)),
    ];
    for ((name, liquid, ripples), x) in pits.into_iter().zip([0.0, 250.0, 500.0, 750.0]) {
        let pit = PoolDef::rect([x, 100.0], [200.0, 120.0]).name(name).basin(true);
        world.add_pool(pit.liquid(liquid).ripples(ripples))?;
        world.spawn(EntityDef::rect([x + 40.0, 20.0], [24.0, 16.0]).velocity([30.0, 0.0]))?;
        world.spawn(EntityDef::circle([x + 150.0, 60.0], 8.0).density(3.0).takes_damage(false))?;
    }
    world.add_solid(SolidDef::rect([120.0, 180.0], [60.0, 8.0]))?;
    world.spawn(EntityDef::circle([100.0, 0.0], 6.0).density(0.01).name("cork").user_data(7))?;
    let diver = EntityDef::rect([600.0, 70.0], [16.0, 32.0]).name("diver");
    world.spawn(diver.swimmer(SwimmerDef::default().air(0.5)))?;
    Ok(())
}

fn play_pits(world: &mut World) -> Result<()> {
    let (cork, diver) = (entity(world, "cork"), entity(world, "diver"));
    match world.tick() {
        10 => world.edit(diver, EntityEdit::Steer(SwimInput::toward([0.3, 1.0]))),
        20 => world.spawn(EntityDef::rect([300.0, 90.0], [4.0, 4.0]).name("shot")).map(drop),
        22 => world.edit(entity(world, "shot"), EntityEdit::Impulse([0.0, 20_000.0])),
        60 => world.despawn(entity(world, "shot")),
        90 => world.splash([60.0, 90.0], 20.0, 250.0).map(drop),
        200 => world.edit(cork, EntityEdit::Teleport([800.0, 150.0])),
        220 => world.edit(diver, EntityEdit::Steer(SwimInput::toward([-1.0, 0.0]).jump(true))),
        260 => world.resize_pool(pool(world, "lava"), [180.0, 100.0]),
        280 => world.move_pool(pool(world, "oil"), [760.0, 110.0]),
        300 => world.edit_all(&[(cork, EntityEdit::Drag(5.0)), (cork, EntityEdit::Buoyancy(0.5))]),
        400 => world.remove_pool(pool(world, "acid")),
        _ => Ok(()),
    }
}

/// Swell on an endless ocean far from the origin, every part of a hull, and a hosted body.
const HARBOUR: Act = Act { build: build_harbour, play: play_harbour };
const QUAY: f32 = 300_000.0;

fn build_harbour(world: &mut World) -> Result<()> {
    let swell = Swell::new(16.0, 240.0).choppiness(0.8).seed(3);
    world.add_pool(PoolDef::ocean(2000.0, 200.0).name("sea").swell(swell).flow([12.0, 0.0]))?;
    world.add_solid(SolidDef::rect([QUAY + 250.0, 2100.0], [400.0, 20.0]))?;
    let parts = [
        Part::polygon([[-40.0, -8.0], [40.0, -8.0], [28.0, 10.0], [-28.0, 10.0]]),
        Part::rect([0.0, 14.0], [20.0, 4.0]).density(3.0).angle(0.1),
        Part::circle([-48.0, 0.0], 8.0),
        Part::pontoon([48.0, 0.0], 8.0),
    ];
    let boat = EntityDef::hull([QUAY, 1970.0], parts).name("boat").density(0.3);
    world.spawn(boat.angle(0.5).velocity([150.0, 0.0]))?;
    world.spawn(
        EntityDef::rect([QUAY + 300.0, 1950.0], [40.0, 10.0]).density(4.0).rotates(true).spin(2.0),
    )?;
    world.spawn(EntityDef::circle([QUAY - 200.0, 1990.0], 10.0))?;
    let guest = EntityDef::rect([QUAY - 100.0, 1960.0], [24.0, 16.0]).name("guest").density(0.2);
    world.spawn(guest.hosted(true).swimmer(SwimmerDef::default()))?;
    Ok(())
}

fn play_harbour(world: &mut World) -> Result<()> {
    match world.tick() {
        100 => {
            let sea = world.pool(pool(world, "sea"))?;
            world.set_pool_settings(sea.id(), sea.settings().swell(Swell::new(30.0, 400.0)))?;
        }
        250 => {
            let boat = world.entity(entity(world, "boat"))?;
            let [x, y] = boat.position();
            world.edit(
                boat.id(),
                EntityEdit::ImpulseAt { impulse: [0.0, 30_000.0], point: [x + 40.0, y] },
            )?;
        }
        _ => {}
    }
    host_guest(world)
}

/// The smallest physics engine: it keeps its one body in the world.
fn host_guest(world: &mut World) -> Result<()> {
    let (frame, mut forces) = (Frame::meters(32.0).water_density(1000.0), Vec::new());
    world.hosted_forces_into(&frame, &mut forces)?;
    let (guest, dt) = (world.entity(entity(world, "guest"))?, 1.0 / world.def().tick_rate as f32);
    let (mass, gravity) =
        (frame.mass_to_host(guest.mass()), frame.to_host([0.0, world.def().gravity]));
    let (position, velocity) = (frame.to_host(guest.position()), frame.to_host(guest.velocity()));
    let velocity =
        [0, 1].map(|axis| velocity[axis] + (forces[0].force[axis] / mass + gravity[axis]) * dt);
    let position = [0, 1].map(|axis| position[axis] + velocity[axis] * dt);
    let pose = Pose::new(guest.id(), position, velocity).angle(0.2).teleport(world.tick() == 5);
    world.set_poses(&frame, &[pose])
}

/// A cave of several pools, links, a spill, and every kind of source, force and wave maker.
const WATERWORKS: Act = Act { build: build_waterworks, play: play_waterworks };

fn build_waterworks(world: &mut World) -> Result<()> {
    let rows = ["#..#..#", "#~~#..#", "#~~#~~#", "#~~~~~#", "#######"];
    let cave =
        RegionDef::new().cells("cave", [0.0, 600.0], 24.0, &rows, PoolSettings::default())?;
    world.add_region(&cave)?;
    world.add_source(
        SourceDef::add(Placement::in_pool(pool(world, "cave/0")), 200.0).total(500.0),
    )?;

    let tank = |name, at| PoolDef::rect(at, [120.0, 60.0]).name(name).basin(true);
    let cistern = world.add_pool(tank("cistern", [300.0, 600.0]).rim(596.0))?;
    let vault = world.add_pool(tank("vault", [460.0, 640.0]).ceiling(630.0))?;
    let sump =
        world.add_pool(PoolDef::rect([240.0, 800.0], [400.0, 80.0]).name("sump").basin(true))?;
    let puddle = world.add_pool(tank("puddle", [700.0, 600.0]).level(655.0))?;
    world.add_link(LinkDef::new(cistern, vault, 650.0, 8.0))?;
    world.add_link(LinkDef::new(vault, sump, 700.0, 4.0).hatch(true).open(0.0))?;

    let spot = |x| Placement::at(Footprint::ellipse([x, 830.0], [120.0, 80.0]));
    world.add_source(SourceDef::add(Placement::in_pool(cistern), 1500.0).velocity([20.0, 0.0]))?;
    world.add_source(SourceDef::remove(Placement::in_pool(puddle), 400.0))?;
    world.add_source(SourceDef::relax(Placement::in_pool(sump), 4.0))?;
    world.add_force(ForceDef::directional(spot(300.0), [80.0, -20.0]))?;
    world.add_force(ForceDef::radial(spot(380.0).duration(3.0), 120.0))?;
    world.add_force(ForceDef::vortex(spot(460.0), 150.0))?;
    let race = Placement::at(Footprint::rect([540.0, 830.0], [160.0, 80.0])).priority(1);
    world.add_force(ForceDef::current(race, [-40.0, 0.0]))?;
    world.add_wave_maker(WaveMakerDef::new(spot(280.0), 4.0, 60.0))?;
    world.add_wave_maker(WaveMakerDef::new(spot(600.0), 6.0, 40.0).one_shot(true))?;
    for (x, y) in [(48.0, 610.0), (500.0, 660.0), (320.0, 790.0), (450.0, 840.0), (750.0, 640.0)] {
        world.spawn(EntityDef::rect([x, y], [12.0, 12.0]).density(0.8))?;
    }
    Ok(())
}

fn play_waterworks(world: &mut World) -> Result<()> {
    let (hatch, one_shot) =
        (world.links().map(|(id, _)| id).last(), world.wave_makers().map(|(id, _)| id).last());
    match (world.tick(), hatch, one_shot) {
        (110, ..) => world.set_level(pool(world, "puddle"), 620.0, 2.0),
        (300, Some(hatch), _) => world.set_link(hatch, world.link(hatch)?.open(0.7)),
        (350, _, Some(one_shot)) => world.restart_wave_maker(one_shot),
        (500, Some(hatch), _) => world.remove_link(hatch),
        _ => Ok(()),
    }
}

/// A beach, a pier, a lift and a press, with one of each kind of body and a scheduled walk.
const SHORE: Act = Act { build: build_shore, play: |_| Ok(()) };

fn build_shore(world: &mut World) -> Result<()> {
    let solids = [
        SolidDef::polygon([[0.0, 0.0], [300.0, 170.0], [0.0, 170.0]]),
        SolidDef::rect([-200.0, 0.0], [200.0, 170.0]),
        SolidDef::rect([0.0, 170.0], [600.0, 16.0]),
        SolidDef::rect([300.0, 50.0], [90.0, 4.0]).one_way(true),
        SolidDef::rect([450.0, 20.0], [60.0, 8.0]).velocity([5.0, 45.0]).travel(90.0),
        SolidDef::rect([-190.0, -70.0], [50.0, 30.0]).velocity([0.0, 30.0]).travel(38.0),
    ];
    let shore = RegionDef::new().solids(solids).pool(PoolDef::rect([0.0, 70.0], [600.0, 100.0]));
    world.add_region(&shore.fall([560.0, 0.0], [16.0, 80.0], LiquidId::WATER))?;
    for at in [-165.0, 30.0, 340.0, 480.0].map(|x| [x, -20.0]) {
        for def in [EntityDef::rect(at, [14.0, 12.0]), EntityDef::circle(at, 7.0)] {
            world.spawn(def.clone().rotates(true))?;
            world.spawn(def.density(1.5))?;
        }
    }
    let walker = world
        .spawn(EntityDef::rect([-40.0, -20.0], [14.0, 30.0]).swimmer(SwimmerDef::default()))?;
    [(10, 1.0), (260, -1.0)].into_iter().try_for_each(|(tick, way)| {
        world.schedule(tick, Edit::Entity(walker, EntityEdit::Steer(SwimInput::toward([way, 0.0]))))
    })
}

/// Thousands of entities, on pools of many blocks of columns.
const CROWD: Act = Act { build: build_crowd, play: |_| Ok(()) };

fn build_crowd(world: &mut World) -> Result<()> {
    for row in 0..8 {
        let y = 300.0 * row as f32;
        world.add_pool(PoolDef::rect([0.0, y], [24_000.0, 80.0]).basin(true))?;
        for place in 0..800 {
            let vary = |modulus: u32| (place * 7919 % modulus) as f32;
            let at = [15.0 + 30.0 * place as f32, y - vary(61)];
            let def =
                EntityDef::rect(at, [8.0 + vary(17), 8.0 + vary(13)]).rotates(place % 20 == 0);
            world.spawn(def.density(0.1 + vary(11) / 8.0))?;
        }
    }
    Ok(())
}

/// Free liquid: a breached dam, a slope, a plug, and lava that sets.
const MINE: Act = Act { build: build_mine, play: play_mine };

fn build_mine(world: &mut World) -> Result<()> {
    let rows =
        ["#~~~#.......#", "#~~~#.......#", "######..#...#", "#.......#...#", "#############"];
    let cave = RegionDef::new().cells("mine", [0.0; 2], 24.0, &rows, PoolSettings::default())?;
    world.enable_free_liquid();
    world.add_region(&cave.solids([SolidDef::polygon([
        [24.0, 72.0],
        [90.0, 96.0],
        [24.0, 96.0],
    ])]))?;
    world.set_reaction([LiquidId::WATER, LiquidId::LAVA], Some(Reaction::Solid))?;
    world.spawn(EntityDef::rect([60.0, 0.0], [10.0; 2]).density(0.5))?;
    world.spawn(EntityDef::circle([150.0, 80.0], 5.0).density(0.7)).map(drop)
}

fn play_mine(world: &mut World) -> Result<()> {
    match world.tick() {
        10 => world.dig([96.0, 30.0], [24.0, 18.0]),
        20 => world.pour([250.0, 10.0], LiquidId::LAVA, 900.0).map(drop),
        300 => world.dig([190.0, 70.0], [30.0, 9.0]),
        450 => world.fill([100.0, 60.0], [11.0, 36.0]).map(drop),
        500 => world.pour([150.0, 10.0], LiquidId::ACID, 300.0).map(drop),
        600 => world.scoop([130.0, 90.0], 400.0).map(drop),
        _ => Ok(()),
    }
}

/// A ship with a crew and cargo is holed, and a raft drifts into her.
const FLEET: Act = Act { build: build_fleet, play: play_fleet };

fn build_fleet(world: &mut World) -> Result<()> {
    let sea =
        PoolDef::rect([-300.0, 100.0], [600.0, 200.0]).basin(true).swell(Swell::new(8.0, 150.0));
    let sea = world.add_pool(sea.ripples(RippleDef::default().column_count(30)))?;
    let holds = [("aft", -35.0), ("fore", 35.0)]
        .map(|(name, x)| CompartmentDef::new([x, 0.0], [70.0, 36.0]).name(name));
    let ship = EntityDef::hull([0.0, 92.0], [Part::rect([0.0; 2], [160.0, 48.0])]).name("ship");
    let ship = world.spawn(ship.density(0.35).platform(true).compartments(holds))?;
    world.add_link(LinkDef::new(sea, pool(world, "aft"), 14.0, 4.0).x(-70.0))?;
    world.add_link(LinkDef::new(pool(world, "aft"), pool(world, "fore"), 4.0, 28.0))?;
    let mate =
        world.spawn(EntityDef::rect([30.0, 98.0], [10.0, 20.0]).swimmer(SwimmerDef::default()))?;
    world.edit(mate, EntityEdit::Steer(SwimInput::toward([-0.2, 0.0])))?;
    world.spawn(EntityDef::rect([20.0, 40.0], [16.0, 12.0]).rotates(true))?;
    world.spawn(
        EntityDef::rect([-160.0, 99.0], [60.0, 10.0])
            .platform(true)
            .drag(0.1)
            .velocity([60.0, 0.0]),
    )?;
    let float = world.spawn(EntityDef::circle([90.0, 100.0], 9.0).density(0.1).name("float"))?;
    world.attach(float, ship)
}

fn play_fleet(world: &mut World) -> Result<()> {
    match world.tick() {
        300 => world.detach(entity(world, "float")),
        500 => world.edit(entity(world, "ship"), EntityEdit::Density(0.6)),
        _ => Ok(()),
    }
}

/// A surge carries things over a weir into a lake, and the bed is dug through.
const RIVER: Act = Act { build: build_river, play: play_river };

fn build_river(world: &mut World) -> Result<()> {
    let bed = [[0.0, 100.0], [300.0, 120.0], [310.0, 105.0], [330.0, 140.0], [900.0, 170.0]];
    let river = ChannelDef::new(bed).surface([[0.0, 60.0], [120.0, 60.0]]).name("river");
    world.add_channel(river.inflow(1500.0).right(ChannelEnd::Open))?;
    world.add_pool(
        PoolDef::rect([900.0, 160.0], [400.0, 80.0]).ripples(RippleDef::default().column_count(30)),
    )?;
    let paddle = Placement::at(Footprint::ellipse([600.0, 150.0], [80.0, 60.0]));
    world.add_wave_maker(WaveMakerDef::new(paddle, 3.0, 90.0))?;
    world.add_force(ForceDef::current(paddle, [20.0, 0.0]))?;
    world.spawn(EntityDef::rect([60.0, 58.0], [40.0, 8.0]).rotates(true).density(0.4))?;
    world.spawn(EntityDef::circle([200.0, 20.0], 6.0).density(0.5))?;
    world
        .spawn(EntityDef::rect([500.0, 120.0], [10.0, 20.0]).swimmer(SwimmerDef::default()))
        .map(drop)
}

fn play_river(world: &mut World) -> Result<()> {
    match world.tick() {
        600 => world.dig([700.0, 150.0], [12.0, 50.0]),
        _ => Ok(()),
    }
}
