//! What the server and its clients share: the level, the rules and the protocol.
//!
//! | From | When | Bytes, little-endian |
//! | --- | --- | --- |
//! | Client | Once | `SIM_VERSION` (u32), room (u8), seat (u8) |
//! | Server | Once | A length (u32), then the saved world |
//! | Server | Each tick | Every seat's buttons (u8), then the hash after that tick (u64) |
//! | Client | For each tick | Its buttons (u8) |

use millpond::{
    EntityDef, EntityEdit, PoolDef, Result, Swell, SwimInput, SwimmerDef, World, WorldDef,
};

pub const TICK_RATE: u32 = 60;
pub const SEATS: usize = 4;

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
pub const DIVE: u8 = 4;
pub const JUMP: u8 = 8;

/// A pond with a swimmer for each seat.
pub fn level() -> Result<World> {
    let mut world = World::new(WorldDef::default().tick_rate(TICK_RATE))?;
    let pond = PoolDef::rect([0.0, 100.0], [800.0, 160.0]).basin(true);
    world.add_pool(pond.swell(Swell::new(6.0, 200.0)))?;
    for seat in 0..SEATS {
        let x = 250.0 + 100.0 * seat as f32;
        let swimmer = EntityDef::rect([x, 60.0], [16.0, 32.0]).swimmer(SwimmerDef::default());
        world.spawn(swimmer.name(format!("seat {seat}")))?;
        world.spawn(EntityDef::circle([x + 50.0, 90.0], 10.0))?;
    }
    Ok(world)
}

/// One tick. Any byte is a valid set of buttons, so no client can make it fail.
pub fn play(world: &mut World, buttons: [u8; SEATS]) {
    for (seat, buttons) in buttons.into_iter().enumerate() {
        let held = |button: u8| f32::from(buttons & button != 0);
        let input = SwimInput::toward([held(RIGHT) - held(LEFT), held(DIVE)]);
        let steer = EntityEdit::Steer(input.jump(buttons & JUMP != 0));
        if let Some(swimmer) = world.find_entity(&format!("seat {seat}")) {
            world.edit(swimmer, steer).expect("a swimmer takes any direction from -1 to 1");
        }
    }
    world.step();
}

pub fn describe(world: &World) -> String {
    format!("tick {} with hash {:016x}", world.tick(), world.hash())
}
