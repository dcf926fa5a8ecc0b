//! Greets each client, and passes it to its room's task, which it starts if there is none.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use millpond::SIM_VERSION;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{self, Sender};
use tokio::time::{sleep, timeout};

use crate::game::SEATS;
use crate::player::Arrival;
use crate::protocol::{self, Answer, Hello, MOST_CLIENT_BYTES, Reader, TIME_TO_GREET};
use crate::room::{self, Shared};
use crate::token::Secret;

/// Connections that have yet to show a token. Any more wait in the kernel's queue.
const MOST_STRANGERS: usize = 512;
/// As when the process is out of file descriptors.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub struct Lobby {
    shared: Arc<Shared>,
    secret: Secret,
    most_rooms: usize,
    rooms: Mutex<HashMap<String, Sender<Arrival>>>,
}

impl Lobby {
    pub fn new(shared: Arc<Shared>, secret: Secret, most_rooms: usize) -> Self {
        Self { shared, secret, most_rooms, rooms: Mutex::default() }
    }

    pub async fn accept(self: Arc<Self>, listener: TcpListener) {
        let strangers = Arc::new(Semaphore::new(MOST_STRANGERS));
        while let Ok(place) = strangers.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((socket, _)) => {
                    let lobby = self.clone();
                    tokio::spawn(async move { (lobby.greet(socket).await, place).0 });
                }
                Err(error) => {
                    println!("cannot take a client: {error}");
                    sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }

    async fn greet(self: Arc<Self>, socket: TcpStream) -> Result<()> {
        let (mut reader, mut writer) = protocol::split(socket, MOST_CLIENT_BYTES)?;
        match self.check(&mut reader).await {
            Ok(Hello { room, seat, .. }) => {
                if let Err(arrival) =
                    self.pass_on(room, Arrival { seat: seat.into(), reader, writer })
                {
                    arrival.turn_away(self.shared.elsewhere()).await;
                }
                Ok(())
            }
            Err(reason) => {
                println!("refused a client: {reason:#}");
                self.shared.metrics.dropped_clients.inc();
                timeout(TIME_TO_GREET, writer.send(&Answer::Refused(format!("{reason:#}")))).await?
            }
        }
    }

    async fn check(&self, reader: &mut Reader) -> Result<Hello> {
        let hello: Hello =
            timeout(TIME_TO_GREET, reader.receive()).await.ok().context("it said nothing")??;
        let version = hello.sim_version;
        ensure!(version == SIM_VERSION, "it simulates version {version}, not {SIM_VERSION}");
        protocol::room_name(&hello.room)?;
        ensure!(usize::from(hello.seat) < SEATS, "a room has seats 0 to {}", SEATS - 1);
        self.secret.check(&hello.room, hello.seat, &hello.token).map(|()| hello)
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<String, Sender<Arrival>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the client back if there is no place for it now.
    fn pass_on(self: &Arc<Self>, name: String, arrival: Arrival) -> Result<(), Box<Arrival>> {
        let mut rooms = self.rooms();
        if self.shared.stopping.is_cancelled()
            || rooms.len() >= self.most_rooms && !rooms.contains_key(&name)
        {
            return Err(Box::new(arrival));
        }
        let door = rooms.entry(name.clone()).or_insert_with(|| {
            let ((door, arrivals), lobby) = (mpsc::channel(2 * SEATS), self.clone());
            let room = tokio::spawn(room::run(name.clone(), self.shared.clone(), arrivals));
            // Apart from the room's task, so that it happens even if that panics.
            self.shared.tasks.spawn(async move {
                if room.await.is_err() {
                    lobby.shared.metrics.failed_rooms.inc();
                }
                lobby.rooms().remove(&name);
            });
            door
        });
        door.try_send(arrival).map_err(|refusal| Box::new(refusal.into_inner()))
    }
}
