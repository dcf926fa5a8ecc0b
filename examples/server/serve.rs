//! The server's life: open the rooms, tick them until told to stop, and save them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use millpond::{Batch, SIM_VERSION, World};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, timeout};

use crate::Result;
use crate::game::{self, TICK_RATE};
use crate::room::Room;

const ROOMS: usize = 8;
const TIME_TO_GREET: Duration = Duration::from_secs(5);

#[tokio::main(flavor = "current_thread")]
pub async fn serve(folder: &Path, address: &str) -> Result<()> {
    let mut rooms = open_rooms(folder)?;
    #[cfg(unix)]
    let mut stop = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut stop = tokio::signal::windows::ctrl_c()?;
    let listener = TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);

    let (mut clock, mut arrivals) = (interval(Duration::from_secs(1) / TICK_RATE), JoinSet::new());
    clock.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        tokio::select! {
            // The rooms run on rayon's threads, and the sockets on this one between ticks.
            _ = clock.tick() => rooms.for_each(|_, world, room| room.tick(world)),
            Ok((socket, _)) = listener.accept() => {
                arrivals.spawn(async { timeout(TIME_TO_GREET, greet(socket)).await? });
            }
            Some(arrival) = arrivals.join_next() => {
                if let Err(reason) = arrival?.and_then(|arrival| admit(&mut rooms, arrival)) {
                    println!("refused a client: {reason}");
                }
            }
            _ = stop.recv() => return Ok(save_rooms(&rooms, folder)?),
        }
    }
}

struct Arrival {
    socket: TcpStream,
    room: usize,
    seat: usize,
}

async fn greet(mut socket: TcpStream) -> Result<Arrival> {
    let version = socket.read_u32_le().await?;
    if version != SIM_VERSION {
        return Err(format!("it simulates version {version}, not {SIM_VERSION}").into());
    }
    let (room, seat) = (socket.read_u8().await?.into(), socket.read_u8().await?.into());
    Ok(Arrival { socket, room, seat })
}

fn admit(rooms: &mut Batch<Room>, arrival: Arrival) -> Result<()> {
    let (id, ..) =
        rooms.iter().find(|(.., room)| room.number == arrival.room).ok_or("no such room")?;
    let (world, room) = rooms.room_mut(id)?;
    room.admit(world, arrival.seat, arrival.socket)
}

pub fn save_path(folder: &Path, room: usize) -> PathBuf {
    folder.join(format!("room-{room}.millpond"))
}

fn open_rooms(folder: &Path) -> Result<Batch<Room>> {
    fs::create_dir_all(folder)?;
    let (level, mut rooms) = (game::level()?, Batch::new());
    for number in 0..ROOMS {
        let world = match fs::read(save_path(folder, number)) {
            Err(error) if error.kind() == ErrorKind::NotFound => level.clone(),
            saved => World::from_bytes(&saved?)?,
        };
        println!("room {number} opened at {}", game::describe(&world));
        rooms.insert(world, Room::new(number));
    }
    Ok(rooms)
}

fn save_rooms(rooms: &Batch<Room>, folder: &Path) -> io::Result<()> {
    for (_, world, room) in rooms.iter() {
        // Renamed once whole, so that being killed here leaves the last save as it was.
        let path = save_path(folder, room.number);
        let partial = path.with_extension("partial");
        let mut file = File::create(&partial)?;
        file.write_all(&world.to_bytes())?;
        file.sync_all()?;
        fs::rename(partial, path)?;
        println!("room {} saved at {}", room.number, game::describe(world));
    }
    Ok(())
}
