//! A client that keeps its own copy of a room, and checks it against the server's on every tick.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use millpond::{SIM_VERSION, World};

use crate::Result;
use crate::game::{self, DIVE, JUMP, LEFT, RIGHT, TICK_RATE};

/// Plays until the server hangs up.
pub fn join(room: u8, seat: u8, address: &str) -> Result<()> {
    let mut server = TcpStream::connect(address)?;
    server.set_nodelay(true)?;
    server.write_all(&[&SIM_VERSION.to_le_bytes()[..], &[room, seat]].concat())?;

    let length = read(&mut server).map_err(|_| "refused: the server's log says why")?;
    let mut saved = Vec::new();
    (&server).take(u32::from_le_bytes(length).into()).read_to_end(&mut saved)?;
    let mut world = World::from_bytes(&saved)?;
    println!("joined at {}", game::describe(&world));

    while let (Ok(buttons), Ok(hash)) = (read(&mut server), read(&mut server)) {
        game::play(&mut world, buttons);
        if world.hash() != u64::from_le_bytes(hash) {
            return Err(format!("diverged at tick {}: {:x?}", world.tick(), world.hashes()).into());
        }
        if world.tick().is_multiple_of(TICK_RATE.into()) {
            println!("agreed on {}", game::describe(&world));
        }
        if server.write_all(&[pad(world.tick(), seat)]).is_err() {
            break;
        }
    }
    println!("left at {}", game::describe(&world));
    Ok(())
}

fn read<const N: usize>(server: &mut TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    server.read_exact(&mut bytes).map(|()| bytes)
}

/// Stands in for a player.
fn pad(tick: u64, seat: u8) -> u8 {
    [RIGHT, DIVE, LEFT, JUMP][(tick / 45 + u64::from(seat)) as usize % 4]
}
