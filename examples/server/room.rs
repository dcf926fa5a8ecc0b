//! One room's players. A tick only touches their queues, so it never waits for a socket.

use std::io;

use millpond::World;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{self, Receiver, Sender, error::TryRecvError};
use tokio::task::JoinHandle;

use crate::Result;
use crate::game::{self, SEATS, TICK_RATE};

/// A player that leaves this many ticks unanswered is dropped.
const PATIENCE: usize = 3 * TICK_RATE as usize;

pub struct Room {
    pub number: usize,
    seats: [Option<Player>; SEATS],
}

impl Room {
    pub fn new(number: usize) -> Self {
        Self { number, seats: Default::default() }
    }

    /// Seats a player. The saved world is all that it needs, however late it is.
    pub fn admit(&mut self, world: &World, seat: usize, socket: TcpStream) -> Result<()> {
        let free = self.seats.get_mut(seat).filter(|seat| seat.is_none());
        let player = free.ok_or("no such free seat")?.insert(Player::new(socket));
        let saved = world.to_bytes();
        player.send([&(saved.len() as u32).to_le_bytes()[..], &saved].concat());
        Ok(())
    }

    pub fn tick(&mut self, world: &mut World) {
        let buttons = std::array::from_fn(|seat| self.poll(seat));
        game::play(world, buttons);
        if self.seats.iter().any(Option::is_some) {
            let message = [&buttons[..], &world.hash().to_le_bytes()].concat();
            self.seats.iter_mut().flatten().for_each(|player| player.send(message.clone()));
        }
    }

    fn poll(&mut self, seat: usize) -> u8 {
        let buttons = self.seats[seat].as_mut().map_or(Ok(0), Player::buttons);
        buttons.unwrap_or_else(|reason| {
            println!("room {} dropped seat {seat}: {reason}", self.number);
            self.seats[seat] = None;
            0
        })
    }
}

struct Player {
    inbox: Receiver<u8>,
    outbox: Sender<Vec<u8>>,
    connection: JoinHandle<io::Result<()>>,
    buttons: u8,
    unanswered: usize,
}

impl Player {
    fn new(socket: TcpStream) -> Self {
        let ((heard, inbox), (outbox, to_say)) = (mpsc::channel(PATIENCE), mpsc::channel(PATIENCE));
        let connection = tokio::spawn(converse(socket, heard, to_say));
        Self { inbox, outbox, connection, buttons: 0, unanswered: 0 }
    }

    fn send(&mut self, message: Vec<u8>) {
        // A player that misses a message cannot go on, so that uses up all patience.
        self.unanswered += if self.outbox.try_send(message).is_ok() { 1 } else { PATIENCE };
    }

    /// Its latest buttons, or why it has lost its seat.
    fn buttons(&mut self) -> std::result::Result<u8, &'static str> {
        while self.unanswered < PATIENCE {
            self.buttons = match self.inbox.try_recv() {
                Ok(buttons) => buttons,
                Err(TryRecvError::Empty) => return Ok(self.buttons),
                Err(TryRecvError::Disconnected) => return Err("it is gone"),
            };
            self.unanswered = self.unanswered.saturating_sub(1);
        }
        Err("it is too slow")
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.connection.abort();
    }
}

/// Carries bytes between a socket and a player's queues, until either side ends.
async fn converse(
    mut socket: TcpStream,
    heard: Sender<u8>,
    mut to_say: Receiver<Vec<u8>>,
) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let (mut reader, mut writer) = socket.split();
    let listen = async {
        while heard.send(reader.read_u8().await?).await.is_ok() {}
        Ok(())
    };
    let speak = async {
        while let Some(message) = to_say.recv().await {
            writer.write_all(&message).await?;
        }
        Ok(())
    };
    tokio::select! { end = listen => end, end = speak => end }
}
