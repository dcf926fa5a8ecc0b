//! One room's task: claim the room, tick it while it has players, and hand it over.
//!
//! A tick is written down before any client hears of it, so a killed server loses none that was seen.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use millpond::World;
use tokio::sync::{mpsc, watch};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{Instant, MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::game::{self, Buttons, SEATS};
use crate::journal::Journal;
use crate::metrics::{Counted, Metrics};
use crate::nomad::{Claim, Lock, Nomad, Tenure};
use crate::player::{Arrival, Player};
use crate::protocol::{Answer, HASH_INTERVAL, Input, MOST_SECONDS_BEHIND};

/// How often a room's file is forced to the disk: about what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
/// Seating a client costs a save, so one seat is given no more often than this.
const SEATING_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, clap::Args)]
pub struct Settings {
    /// How often a room starts a new recording: the most that must be played again after a crash
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    checkpoint_seconds: u64,
    /// How many of its recordings a room keeps
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    keep: u64,
    /// A room that is empty for this long is put away, until someone asks for it
    #[arg(long, default_value_t = 10)]
    idle_seconds: u64,
}

/// What all of a server's rooms have in common.
pub struct Shared {
    pub folder: PathBuf,
    pub settings: Settings,
    pub level: World,
    /// Without it, the server owns every room.
    pub nomad: Option<Arc<Nomad>>,
    pub peers: watch::Receiver<Vec<String>>,
    pub metrics: Metrics,
    pub stopping: CancellationToken,
    /// What the process waits for before it ends.
    pub tasks: TaskTracker,
}

impl Shared {
    pub fn elsewhere(&self) -> Answer {
        Answer::Elsewhere(self.peers.borrow().clone())
    }
}

pub async fn run(name: String, shared: Arc<Shared>, mut arrivals: mpsc::Receiver<Arrival>) {
    let mut seats = <[Option<Player>; SEATS]>::default();
    let answer = own(&name, &shared, &mut seats, &mut arrivals).await.unwrap_or_else(|error| {
        println!("room {name} failed: {error:#}");
        shared.metrics.failed_rooms.inc();
        shared.elsewhere()
    });
    // Only now, so that the room is free by the time that they ask for it.
    seats.iter_mut().flatten().for_each(|player| player.send(answer.clone()));
    arrivals.close();
    while let Some(arrival) = arrivals.recv().await {
        shared.tasks.spawn(arrival.turn_away(answer.clone()));
    }
}

/// Returns where the room's clients should go next.
async fn own(
    name: &str,
    shared: &Arc<Shared>,
    seats: &mut [Option<Player>; SEATS],
    arrivals: &mut mpsc::Receiver<Arrival>,
) -> Result<Answer> {
    let lock = match &shared.nomad {
        Some(nomad) => match nomad.claim(name).await? {
            Claim::Ours(lock) => Some(lock),
            Claim::Theirs(owner) => return Ok(Answer::Elsewhere(Vec::from_iter(owner))),
        },
        None => None,
    };
    let played =
        async { Room::open(name, shared, lock.as_ref(), seats).await?.play(arrivals).await }.await;
    let released = match shared.nomad.as_ref().zip(lock) {
        Some((nomad, lock)) => nomad.release(name, lock).await,
        None => Ok(()),
    };
    played.and(released).map(|()| shared.elsewhere())
}

struct Room<'a> {
    name: &'a str,
    shared: &'a Shared,
    lock: Option<&'a Lock>,
    seats: &'a mut [Option<Player>; SEATS],
    world: World,
    journal: Journal,
    seated: [Option<Instant>; SEATS],
    syncing: Option<JoinHandle<std::io::Result<()>>>,
}

impl<'a> Room<'a> {
    async fn open(
        name: &'a str,
        shared: &'a Arc<Shared>,
        lock: Option<&'a Lock>,
        seats: &'a mut [Option<Player>; SEATS],
    ) -> Result<Self> {
        let (it, room) = (shared.clone(), name.to_owned());
        let tenure = lock.map(|lock| lock.tenure.clone());
        let is_ours = move || tenure.as_ref().is_none_or(Tenure::holds);
        let open = move || Journal::open(&it.folder, &room, &it.level, it.settings.keep, is_ours);
        let (journal, world) = spawn_blocking(open).await??;
        println!("room {name} opened at {}", game::describe(&world));
        Ok(Self { name, shared, lock, seats, world, journal, seated: [None; SEATS], syncing: None })
    }

    async fn play(mut self, arrivals: &mut mpsc::Receiver<Arrival>) -> Result<()> {
        let (Shared { settings, metrics, stopping, .. }, rate) =
            (self.shared, self.world.def().tick_rate);
        let (_counted, mut clock) =
            (Counted::new(&metrics.rooms), interval(Duration::from_secs(1) / rate));
        clock.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let [mut synced, mut checkpointed, mut occupied] = [Instant::now(); 3];
        while !stopping.is_cancelled() {
            let (due, start) = (clock.tick().await, Instant::now());
            if let Ok(arrival) = arrivals.try_recv() {
                self.seat(arrival);
            }
            self.tick()?;
            metrics.tick_seconds.observe(start.elapsed().as_secs_f64());
            metrics.overruns.inc_by((due.elapsed() > clock.period()).into());
            if self.seats.iter().any(Option::is_some) {
                occupied = start;
            } else if (start - occupied).as_secs() >= settings.idle_seconds {
                break;
            }
            if (start - checkpointed).as_secs() >= settings.checkpoint_seconds {
                (self, checkpointed) = (self.on_disk(Journal::checkpoint).await?, start);
            } else if start - synced >= SYNC_INTERVAL && self.start_sync().await? {
                synced = start;
            }
        }
        let room = self.on_disk(Journal::close).await?;
        println!("room {} saved at {}", room.name, game::describe(&room.world));
        Ok(())
    }

    fn check_lock(&self) -> Result<()> {
        ensure!(self.lock.is_none_or(|lock| lock.tenure.holds()), "its lock has run out");
        Ok(())
    }

    /// A client that comes back takes its seat from its own old connection.
    fn seat(&mut self, arrival: Arrival) {
        let (seat, Shared { metrics, tasks, peers, .. }) = (arrival.seat, self.shared);
        if self.check_lock().is_err()
            || self.seated[seat].is_some_and(|at| at.elapsed() < SEATING_INTERVAL)
        {
            tasks.spawn(arrival.turn_away(Answer::Elsewhere(Vec::new())));
            return;
        }
        let input = Input { buttons: game::buttons(&self.world)[seat], tick: self.world.tick() };
        let patience = MOST_SECONDS_BEHIND * u64::from(self.world.def().tick_rate);
        let mut player = Player::new(
            format!("room {} seat {seat}", self.name),
            arrival,
            input,
            patience,
            metrics,
            tasks,
        );
        player
            .send(Answer::Welcome { world: self.world.to_bytes(), peers: peers.borrow().clone() });
        self.seated[seat] = Some(Instant::now());
        if let Some(mut old) = self.seats[seat].replace(player) {
            old.send(Answer::Refused("another client has taken the seat".into()));
        }
    }

    fn tick(&mut self) -> Result<()> {
        let buttons: Buttons = std::array::from_fn(|seat| self.poll(seat));
        game::play(&mut self.world, buttons)?;
        self.journal.append(&mut self.world)?;
        // If it still holds after the write, the next owner will read that.
        self.check_lock()?;
        if self.seats.iter().any(Option::is_some) {
            let hash = self.world.tick().is_multiple_of(HASH_INTERVAL).then(|| self.world.hash());
            self.seats
                .iter_mut()
                .flatten()
                .for_each(|player| player.send(Answer::Tick { buttons, hash }));
        }
        Ok(())
    }

    fn poll(&mut self, seat: usize) -> u8 {
        self.seats[seat].take_if(|player| player.is_gone());
        let buttons =
            self.seats[seat].as_ref().map_or(Some(0), |player| player.buttons(self.world.tick()));
        buttons.unwrap_or_else(|| {
            println!("room {} seat {seat} dropped: it is too slow", self.name);
            self.shared.metrics.dropped_clients.inc();
            self.seats[seat] = None;
            0
        })
    }

    /// Returns false if the last is still under way.
    async fn start_sync(&mut self) -> Result<bool> {
        if let Some(last) = self.syncing.take_if(|last| last.is_finished()) {
            last.await??;
        }
        let (file, is_free) = (self.journal.file.clone(), self.syncing.is_none());
        self.syncing.get_or_insert_with(|| spawn_blocking(move || file.sync_data()));
        Ok(is_free)
    }

    /// This room waits for the disk, but no other does.
    async fn on_disk(self, work: fn(&mut Journal, &mut World) -> Result<()>) -> Result<Self> {
        self.check_lock()?;
        let Self { mut journal, mut world, .. } = self;
        let work = move || work(&mut journal, &mut world).map(|()| (journal, world));
        let (journal, world) = spawn_blocking(work).await??;
        Ok(Self { journal, world, ..self })
    }
}
