//! The part of the world that is always there.

use millpond::*;

pub const CAVE: [&str; 5] = ["#..###...#", "#~~###~~~#", "#~~#.#~#~#", "#~~~~~~#~#", "##########"];
/// Entities, and pools that come and go, are placed from 0 to this x.
pub const WIDTH: f32 = 1200.0;

/// A tank that spills into a pond, a cellar that the pond floods, a cave, three other liquids, and
/// an ocean to catch what falls past them.
pub fn build() -> Result<World> {
    let mut world = World::new(WorldDef::default())?;
    let basin = |position, size| PoolDef::rect(position, size).basin(true);
    let pond = world.add_pool(basin([0.0, 100.0], [400.0, 120.0]).swell(Swell::new(6.0, 150.0)))?;
    let tank = world.add_pool(basin([60.0, -60.0], [60.0, 40.0]).rim(-64.0))?;
    let cellar = world.add_pool(basin([440.0, 150.0], [80.0, 70.0]).ceiling(140.0).level(220.0))?;
    let oil = world.add_liquid(LiquidDef::new("oil").density(0.8).drag(4.0))?;
    for (x, liquid) in [(560.0, LiquidId::LAVA), (680.0, LiquidId::ACID), (800.0, oil)] {
        let ripples = RippleDef::LAVA.cosmetic(liquid == oil);
        world.add_pool(basin([x, 100.0], [80.0, 60.0]).liquid(liquid).ripples(ripples))?;
    }
    let cave = RegionDef::new().cells("cave", [920.0, 80.0], 24.0, &CAVE, PoolSettings::default());
    world.add_region(&cave?)?;
    let ocean = PoolDef::ocean(400.0, 120.0).basin(true).flow([15.0, 0.0]);
    world.add_pool(ocean.swell(Swell::new(12.0, 300.0)))?;
    world.add_solid(SolidDef::rect([240.0, 20.0], [100.0, 8.0]))?;

    let brook = ChannelDef::new([[130.0, -20.0], [180.0, -5.0], [190.0, -12.0], [235.0, 5.0]]);
    world.add_channel(brook.inflow(150.0).right(ChannelEnd::Open))?;

    let middle = Placement::at(Footprint::ellipse([200.0, 150.0], [120.0; 2]).feather(10.0));
    world.add_link(LinkDef::new(pond, cellar, 210.0, 8.0))?;
    world.add_source(SourceDef::add(Placement::in_pool(tank), 300.0).velocity([20.0, 0.0]))?;
    world.add_source(SourceDef::remove(middle, 200.0))?;
    world.add_source(SourceDef::relax(Placement::in_pool(pond), 0.0))?;
    world.add_force(ForceDef::vortex(middle, 150.0))?;
    let paddle = Placement::at(Footprint::rect([30.0, 100.0], [60.0, 40.0]));
    world.add_wave_maker(WaveMakerDef::new(paddle, 3.0, 80.0))?;
    Ok(world)
}
