//! Drops a barrel into a pond, and prints what happens to it.

use millpond::{EntityDef, PoolDef, World, WorldDef};

fn main() -> millpond::Result<()> {
    let mut world = World::new(WorldDef::default())?;
    world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
    let barrel = world.spawn(EntityDef::circle([300.0, 20.0], 16.0).density(0.5))?;

    for _ in 0..600 {
        world.step();
        for event in world.events() {
            println!("tick {}: {:?}", event.tick, event.kind);
        }
    }
    println!("{:.0}% under water", 100.0 * world.entity(barrel)?.immersion());
    Ok(())
}
