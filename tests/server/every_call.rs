//! A short game that makes every call which a recording can hold.

use millpond::*;

pub fn play(world: &mut World) -> Result<()> {
    let stages: [fn(&mut World) -> Result<()>; 4] = [pools, solids, features, entities];
    for stage in stages {
        stage(world)?;
        let before = world.snapshot();
        world.splash([100.0, 0.0], 30.0, 200.0)?;
        world.step();
        world.restore(&before);
        (0..5).for_each(|_| world.step());
    }
    world.restore(&world.clone().snapshot());
    world.enable_free_liquid();
    world.step();
    world.set_sleep(false);
    Ok(())
}

fn pools(world: &mut World) -> Result<()> {
    let oil = world.add_liquid(LiquidDef::new("oil"))?;
    world.set_liquid(oil, LiquidDef::new("oil").density(0.8))?;
    world.set_reaction([oil, LiquidId::LAVA], Some(Reaction::Nothing))?;
    let pond = world.add_pool(PoolDef::rect([0.0, 90.0], [90.0, 50.0]).name("pond").basin(true))?;
    world.move_pool(pond, [0.0, 100.0])?;
    world.resize_pool(pond, [200.0, 60.0])?;
    world.set_pool_settings(pond, PoolSettings::default().flow([9.0, 0.0]))?;
    world.set_level(pond, 104.0, 0.1)?;
    world.add_pool(PoolDef::rect([240.0, 110.0], [40.0, 50.0]).name("sump").rim(80.0))?;
    let puddle = world.add_pool(PoolDef::rect([-300.0, 0.0], [9.0, 9.0]))?;
    world.set_connected_liquid(puddle, oil)?;
    world.remove_pool(puddle)?;

    let bed = ChannelDef::new([[600.0, 100.0], [660.0, 110.0]]).name("brook");
    let brook = world.add_channel(bed.clone())?;
    world.set_channel(brook, bed.inflow(200.0))?;
    let cave = RegionDef::new()
        .cells("cave", [400.0, 100.0], 16.0, &["#~#.#", "#####"], PoolSettings::default())?
        .named_solid("ramp", SolidDef::polygon([[500.0, 130.0], [540.0, 130.0], [540.0, 99.0]]))
        .fall([420.0, 40.0], [8.0, 60.0], LiquidId::WATER);
    let region = world.add_region(&cave)?;
    let volumes = world.remove_region(region)?;
    world.add_region(&cave.volumes(volumes)).map(drop)
}

fn solids(world: &mut World) -> Result<()> {
    let lift = world.add_solid(SolidDef::rect([0.0, 0.0], [9.0, 9.0]))?;
    world.set_solid(lift, SolidDef::rect([-90.0, 0.0], [30.0, 9.0]).one_way(true).travel(40.0))?;
    world.set_solid_name(lift, "lift")?;
    world.set_solid_velocity(lift, [0.0, 20.0])?;
    let block = world.add_solid(SolidDef::rect([-200.0, 0.0], [9.0, 9.0]))?;
    world.remove_solid(block)?;
    world.dig([432.0, 108.0], [16.0, 8.0])?;
    world.fill([452.0, 112.0], [4.0, 4.0])?;
    world.pour([424.0, 90.0], LiquidId::WATER, 20.0)?;
    world.scoop([50.0, 140.0], 30.0)?;
    world.schedule(world.tick() + 3, Edit::SolidVelocity(lift, [0.0, -20.0]))
}

fn features(world: &mut World) -> Result<()> {
    let [pond, sump] = ["pond", "sump"].map(|name| world.find_pool(name).unwrap());
    let place = Placement::at(Footprint::ellipse([100.0, 110.0], [60.0, 60.0]));
    // The second of each stays.
    for stays in [false, true] {
        let source = world.add_source(SourceDef::add(place, 10.0))?;
        world.set_source(source, SourceDef::add(place, 50.0))?;
        world.set_source_name(source, "spring")?;
        world.restart_source(source)?;
        let force = world.add_force(ForceDef::radial(place, 10.0))?;
        world.set_force(force, ForceDef::vortex(place, 50.0))?;
        world.set_force_name(force, "eddy")?;
        world.restart_force(force)?;
        let maker = world.add_wave_maker(WaveMakerDef::new(place, 1.0, 40.0))?;
        world.set_wave_maker(maker, WaveMakerDef::new(place, 3.0, 60.0))?;
        world.set_wave_maker_name(maker, "paddle")?;
        world.restart_wave_maker(maker)?;
        let link = world.add_link(LinkDef::new(pond, sump, 140.0, 8.0))?;
        world.set_link(link, world.link(link)?.open(0.5))?;
        world.set_link_name(link, "pipe")?;
        if !stays {
            world.remove_source(source)?;
            world.remove_force(force)?;
            world.remove_wave_maker(maker)?;
            world.remove_link(link)?;
        }
    }
    Ok(())
}

fn entities(world: &mut World) -> Result<()> {
    let hull = EntityDef::hull([60.0, 95.0], [Part::rect([0.0; 2], [60.0, 20.0])]).name("barge");
    let barge = world.spawn(hull.compartments([CompartmentDef::new([0.0; 2], [40.0, 10.0])]))?;
    let keg = world.spawn(EntityDef::circle([60.0, 70.0], 5.0).name("keg"))?;
    let hero = EntityDef::rect([150.0, 90.0], [9.0, 20.0]).swimmer(SwimmerDef::default());
    let hero = world.spawn(hero.name("hero"))?;
    let guest = world.spawn(EntityDef::rect([0.0; 2], [9.0; 2]).hosted(true).name("guest"))?;
    world
        .set_poses(&Frame::meters(32.0), &[Pose::new(guest, [4.0, -3.5], [0.1, 0.0]).angle(0.3)])?;
    world.edit(hero, EntityEdit::Steer(SwimInput::toward([1.0, 0.5])))?;
    world.edit_all(&[(keg, EntityEdit::UserData(7)), (barge, EntityEdit::Density(0.3))])?;
    world.attach(keg, barge)?;
    world.detach(keg)?;
    let shot = world.spawn(EntityDef::circle([0.0; 2], 1.0))?;
    world.despawn(shot)
}
