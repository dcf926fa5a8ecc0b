//! The scripted game. game.c and ../../csharp/tests/Game.cs play it too, and all must print the same:
//! the world's hash, and a digest of what its queries answered. Its defs leave few fields at their defaults.

use millpond::level::Level;
use millpond::*;

struct Digest(u64);

impl Digest {
    fn see<const N: usize>(&mut self, numbers: [f32; N]) {
        for number in numbers {
            self.0 = (self.0 ^ u64::from(number.to_bits())).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

struct Game {
    world: World,
    seen: Digest,
    oil: LiquidId,
    sea: PoolId,
    lock: PoolId,
    river: PoolId,
    lift: SolidId,
    cave: RegionId,
    barrel: EntityId,
    hero: EntityId,
    barge: EntityId,
    hosted: EntityId,
    gate: LinkId,
    spring: SourceId,
    vortex: ForceId,
    paddle: WaveMakerId,
}

fn cave() -> Result<RegionDef> {
    let (rows, water) = (["#~~#..#", "#~~#..#", "#######"], PoolSettings::default());
    Ok(RegionDef::new()
        .offset([2000.0, 0.0])
        .cells("cave", [0.0, 0.0], 20.0, &rows, water)?
        .solids([SolidDef::rect([220.0, 20.0], [20.0, 40.0])])
        .pool(PoolDef::rect([200.0, 10.0], [80.0, 50.0])))
}

fn build() -> Result<Game> {
    let mut world = World::new(WorldDef::default().gravity(500.0).tick_rate(50).max_catch_up(4))?;
    let oil = LiquidDef::new("oil").density(0.8).drag(2.0).damage(3.0).glows(true);
    let oil = world.add_liquid(oil.surface_color([9, 8, 7, 200]).deep_color([1, 2, 3, 250]))?;
    world.set_reaction([LiquidId::WATER, LiquidId::LAVA], Some(Reaction::Liquid(oil)))?;

    let swell =
        Swell::new(8.0, 200.0).direction(0.3).spread(0.4).choppiness(0.6).speed(0.9).seed(7);
    let sea = PoolDef::rect([0.0, 100.0], [800.0, 300.0]).name("sea").basin(true).swell(swell);
    let sea = world.add_pool(sea.ripples(RippleDef::RIVER.column_count(100)).flow([5.0, 0.0]))?;
    let lock = PoolDef::rect([840.0, 200.0], [200.0, 100.0]).rim(120.0).level(250.0);
    let lock = world.add_pool(lock)?;
    world.add_pool(PoolDef::ocean(3000.0, 200.0).liquid(oil).ceiling(2900.0))?;
    let river = ChannelDef::new([[3000.0, 100.0], [3400.0, 140.0]]).name("river").inflow(900.0);
    let river = river.surface([[3000.0, 90.0], [3100.0, 90.0]]).right(ChannelEnd::Open);
    let river = world.add_channel(river.column_width(8.0).friction(0.02).damping(0.2))?;

    let lift = SolidDef::rect([700.0, 60.0], [48.0, 8.0]).velocity([0.0, 30.0]).travel(90.0);
    let lift = world.add_solid(lift.one_way(true))?;
    let ramp = SolidDef::polygon([[0.0, 400.0], [0.0, 300.0], [200.0, 400.0]]);
    world.add_solid(ramp.friction(0.2))?;
    let cave = world.add_region(&cave()?)?;

    let barrel = EntityDef::circle([100.0, 20.0], 12.0).velocity([20.0, 90.0]).density(0.7);
    let barrel = world.spawn(barrel.drag(3.0).buoyancy(0.9).layers(5).user_data(11))?;
    let swimmer = SwimmerDef::default().air(0.5).drowning_damage(7.0).swim_speed(90.0);
    let swimmer = swimmer.walk_speed(150.0).jump_speed(250.0).swim_depth(0.6).gravity_scale(0.2);
    let hero = EntityDef::rect([200.0, 150.0], [12.0, 24.0]).name("hero");
    let hero = world.spawn(hero.swimmer(swimmer.climb_height(25.0).floats(false)))?;
    let parts = [
        Part::rect([0.0, 0.0], [160.0, 40.0]),
        Part::circle([0.0, 26.0], 6.0).density(3.0),
        Part::polygon([[80.0, -20.0], [100.0, -20.0], [80.0, 20.0]]).angle(0.01),
        Part::pontoon([-90.0, 0.0], 8.0),
    ];
    let hold = CompartmentDef::new([0.0, 1.0], [140.0, 30.0]).volume(100.0);
    let barge = EntityDef::hull([400.0, 100.0], parts).compartments([hold]).platform(true);
    let barge = world.spawn(barge.angle(0.1).spin(0.2).angular_drag(1.5).takes_damage(false))?;
    let hosted = EntityDef::rect([600.0, 50.0], [32.0, 32.0]).hosted(true).user_data(12);
    let hosted = world.spawn(hosted.wake_speed(20.0).splash_speed(10.0))?;

    let gate = world.add_link(LinkDef::new(sea, lock, 230.0, 10.0).open(0.5))?;
    let hold = world.entity(barge)?.compartments().next().expect("it has one");
    world.add_link(LinkDef::new(sea, hold, 15.0, 4.0).x(-30.0).hatch(true))?;
    let pipe = Footprint::ellipse([300.0, 200.0], [60.0, 40.0]).angle(0.2).feather(5.0);
    let pipe = Placement::at(pipe).priority(2).duration(3.0);
    let spring =
        world.add_source(SourceDef::add(pipe, 500.0).total(900.0).velocity([9.0, -8.0]))?;
    world.add_source(SourceDef::relax(Placement::in_pool(lock), 9.0).rate(400.0).response(3.0))?;
    let spout = Placement::at(Footprint::rect([2090.0, 10.0], [4.0, 4.0]));
    world.add_source(SourceDef::add(spout, 50.0).liquid(LiquidId::LAVA))?;
    let vortex = world.add_force(ForceDef::vortex(pipe, 80.0).response(1.5))?;
    world.add_force(ForceDef::current(Placement::in_pool(lock), [7.0, 1.0]))?;
    let paddle = WaveMakerDef::new(Placement::in_pool(lock), 3.0, 70.0).frequency(1.5);
    let paddle = world.add_wave_maker(paddle.direction(-1.0).phase(0.5).response(8.0))?;
    let seen = Digest(0);
    #[rustfmt::skip]
    let game = Game {
        world, seen, oil, sea, lock, river, lift, cave, barrel, hero, barge, hosted, gate, spring, vortex, paddle,
    };
    Ok(game)
}

impl Game {
    /// A host's physics, in metres, for one body.
    fn play(&mut self, ticks: u32) -> Result<()> {
        let Self { world, seen, .. } = self;
        let frame = Frame::meters(32.0).water_density(1000.0).gravity(15.625).tick_rate(50);
        let [x, mut y] = frame.to_host(world.entity(self.hosted)?.position());
        let (mut speed, mut forces) = (0.0, Vec::new());
        for tick in 0..ticks {
            let pose = Pose::new(self.hosted, [x, y], [0.0, speed]).angle(0.25).spin(0.125);
            world.set_poses(&frame, &[pose.teleport(tick == 0)])?;
            let steer = SwimInput::toward([0.5, 0.25]).jump(tick > 50);
            world.edit(self.hero, EntityEdit::Steer(steer))?;
            world.step();
            world.hosted_forces_into(&frame, &mut forces)?;
            let lift = forces[0];
            seen.see([lift.torque, lift.immersion, lift.liquid_velocity[0], lift.user_data as f32]);
            speed += (lift.force[1] / 512.0 - 15.625) / 64.0;
            y += speed / 64.0;
            for event in world.events() {
                let [speed, width, amount] = match event.kind {
                    EventKind::Splash { speed, width, .. } => [speed, width, 0.0],
                    EventKind::Wake { speed, .. } => [speed, 0.0, 0.0],
                    EventKind::Damage { amount, .. } => [0.0, 0.0, amount],
                    _ => [0.0; 3],
                };
                let (is_exit, is_hero) =
                    (event.kind == EventKind::Exit, event.entity == Some(self.hero));
                seen.see([event.tick as f32, event.position[0], speed, width, amount]);
                seen.see([is_exit.into(), is_hero.into()]);
            }
        }
        Ok(())
    }

    fn edit(&mut self) -> Result<()> {
        let Self { world, seen, barrel, barge, .. } = self;
        world.set_liquid(self.oil, world.liquid(self.oil)?.clone().drag(2.5))?;
        world.set_pool_settings(self.lock, world.pool(self.lock)?.settings().layers(3))?;
        world.move_pool(self.lock, [850.0, 200.0])?;
        world.resize_pool(self.lock, [210.0, 110.0])?;
        world.set_level(self.sea, 104.0, 0.5)?;
        world.set_channel(self.river, world.channel(self.river)?.inflow(700.0))?;
        world.set_solid(self.lift, world.solid(self.lift)?.friction(0.75))?;
        world.set_solid_velocity(self.lift, [10.0, 0.0])?;
        world.dig([2060.0, 0.0], [20.0, 40.0])?;
        let lost = world.fill([2020.0, 30.0], [10.0, 10.0])?;
        let poured = world.pour([2100.0, 5.0], self.oil, 40.0)?;
        let scooped = world.scoop([500.0, 300.0], 60.0)?.expect("it is in the sea").volume;
        let splashed = world.splash([50.0, 0.0], 20.0, 300.0)?;
        seen.see([lost as f32, poured as f32, scooped as f32, splashed.into()]);
        world.edit_all(&[
            (*barrel, EntityEdit::Teleport([390.0, 60.0])),
            (*barrel, EntityEdit::Velocity([1.0, 2.0])),
            (*barrel, EntityEdit::Impulse([300.0, 400.0])),
            (*barrel, EntityEdit::Density(0.6)),
            (*barrel, EntityEdit::Drag(2.5)),
            (*barrel, EntityEdit::Buoyancy(1.25)),
            (*barrel, EntityEdit::Layers(7)),
            (*barrel, EntityEdit::UserData(13)),
            (*barrel, EntityEdit::DropThrough(true)),
            (*barge, EntityEdit::Turn { angle: 0.05, spin: -0.1 }),
            (*barge, EntityEdit::ImpulseAt { impulse: [0.0, 9000.0], point: [440.0, 100.0] }),
            (*barge, EntityEdit::AngularDrag(2.0)),
            (self.hero, EntityEdit::Swimmer(SwimmerDef::default().can_swim(false))),
        ])?;
        world.attach(*barrel, *barge)?;
        world.set_link(self.gate, world.link(self.gate)?.open(1.0))?;
        world.set_source(self.spring, world.source(self.spring)?.rate(600.0))?;
        world.set_force(self.vortex, world.force(self.vortex)?.response(2.5))?;
        world.set_wave_maker(self.paddle, world.wave_maker(self.paddle)?.one_shot(true))?;
        world.restart_source(self.spring)?;
        world.restart_force(self.vortex)?;
        world.restart_wave_maker(self.paddle)
    }

    fn look(&mut self) -> Result<()> {
        let Self { world, seen, .. } = self;
        for pool in world.pools().chain(world.channels()).chain(world.compartments()) {
            seen.see([pool.position()[0], pool.size()[1], pool.level(), pool.volume() as f32]);
        }
        let (mut states, mut columns, mut ids, mut vertices) = (vec![], vec![], vec![], vec![]);
        world.entity_states_into(&mut states);
        for it in states {
            let whole = world.entity(it.entity)?;
            seen.see([it.position[1], it.velocity[0], it.angle, it.spin, it.immersion, it.damage]);
            seen.see([whole.mass(), whole.air().unwrap_or(-1.0), whole.user_data() as f32]);
        }
        world.channel_columns_into(self.river, &mut columns)?;
        columns.iter().for_each(|it| seen.see([it.x, it.bed, it.depth, it.speed]));
        world.mesh_into(&MeshDef::new([0.0, 0.0], [900.0, 500.0]).spacing(9.0), &mut vertices)?;
        for it in vertices {
            seen.see([it.position[1], it.color[2].into(), it.depth, it.flow[0], it.foam]);
        }
        let surface = world.surface_at([50.0, 0.0]).expect("the sea is below");
        let liquid = world.liquid_at([50.0, 200.0]).expect("it is in the sea");
        seen.see([surface.y, surface.normal[0], surface.velocity[1], liquid.depth]);
        let ray = RayDef::new([50.0, 0.0], [60.0, 900.0]).surfaces(false);
        let hit = world.cast_ray(&ray)?.expect("the ramp is below");
        seen.see([hit.point[1], hit.normal[0], hit.distance, world.link_rate(self.gate)?]);
        world.entities_in_rect_into([300.0, 0.0], [200.0, 200.0], &mut ids)?;
        let immersion = world.immersion_at([50.0, 100.0], [20.0, 40.0])?;
        seen.see([ids.len() as f32, immersion, world.is_solid_at([9.0, 390.0]).into()]);
        let (rope, mut lift) =
            (PointDef::default().thickness(6.0).density(0.4).drag(3.0), [[0.0; 2]]);
        world.float_points(&Frame::PIXELS, &rope, &[[50.0, 200.0]], &[[3.0, 4.0]], &mut lift)?;
        seen.see(lift[0]);
        seen.see([world.particles().len() as f32, world.solids().count() as f32]);
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        let world = &mut self.world;
        let volumes = world.remove_region(self.cave)?;
        world.add_region(&cave()?.volumes(volumes))?;
        let well = Level::from_scene(include_str!("well.toml"))?.to_region(world, "east/")?;
        world.add_region(&well.offset([5000.0, 0.0]))?;
        world.detach(self.barrel)?;
        world.despawn(self.barrel)?;
        world.remove_link(self.gate)?;
        world.remove_source(self.spring)?;
        world.remove_force(self.vortex)?;
        world.remove_wave_maker(self.paddle)?;
        world.remove_solid(self.lift)?;
        Ok(world.remove_pool(self.lock)?)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = build()?;
    game.play(60)?;
    game.edit()?;
    let snapshot = game.world.snapshot();
    game.play(5)?;
    game.world.restore(&snapshot);
    game.play(60)?;
    game.look()?;
    game.world = World::from_bytes(&game.world.to_bytes())?;
    game.tidy()?;
    let advance = game.world.advance(0.25)?;
    game.seen.see([advance.ticks as f32, advance.fraction, advance.dropped]);
    println!(
        "tick {}, hash {:016x}, digest {:016x}",
        game.world.tick(),
        game.world.hash(),
        game.seen.0
    );
    Ok(())
}
