//! A client. It keeps its own copy of a room, checks that against the server's, and follows the room
//! from server to server.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use millpond::{SIM_VERSION, World};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use crate::game::{self, Buttons, DIVE, JUMP, LEFT, RIGHT};
use crate::protocol::{self, Answer, Hello, Input, MOST_SERVER_BYTES, Reader, Writer};
use crate::token::{Secret, USUAL_SECONDS};

/// A server that says nothing for this long is given up on.
const SILENCE: Duration = Duration::from_secs(3);
/// After this many tries in a row it waits up to so many milliseconds before each.
const QUICK_TRIES: u32 = 3;
const MOST_PAUSE_MS: u64 = 500;

/// Play in a room
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = protocol::room_name)]
    room: String,
    seat: u8,
    /// Any servers of the fleet
    #[arg(default_value = crate::ADDRESS)]
    addresses: Vec<String>,
    /// [default: one that it makes from MILLPOND_SECRET]
    #[arg(long, env = "MILLPOND_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// How long to look for its room before it gives up
    #[arg(long, default_value_t = 60)]
    patience_seconds: u64,
}

pub async fn run(args: Args) -> Result<()> {
    let Args { room, seat, addresses, token, patience_seconds } = args;
    let make = || Secret::from_env().map(|secret| secret.token(&room, seat, USUAL_SECONDS));
    let token = token.map_or_else(make, Ok)?;
    let mut client = Client::new(room, seat, token, addresses);
    let watch = |sight: Sight, world: &World| match sight {
        Sight::Joined => println!("joined at {}", game::describe(world)),
        Sight::Tick(..) if world.tick().is_multiple_of(60) => {
            println!("agreed on {}", game::describe(world))
        }
        Sight::Tick(..) => {}
    };
    client.play(Duration::from_secs(patience_seconds), watch).await
}

pub enum Sight {
    Joined,
    /// With its buttons, and its hash if it had one.
    Tick(Buttons, Option<u64>),
}

pub struct Client {
    hello: Hello,
    /// All that it has heard of.
    servers: Vec<String>,
    /// When it last had its room.
    heard: Instant,
}

/// Why it left a server.
enum Parting {
    Elsewhere(Vec<String>),
    Lost(anyhow::Error),
}

impl Client {
    pub fn new(room: String, seat: u8, token: String, servers: Vec<String>) -> Self {
        Self {
            hello: Hello { sim_version: SIM_VERSION, room, seat, token },
            servers,
            heard: Instant::now(),
        }
    }

    /// Plays until it is refused, disagrees with the server, or goes without its room for too long.
    pub async fn play(
        &mut self,
        patience: Duration,
        mut watch: impl FnMut(Sight, &World),
    ) -> Result<()> {
        let (mut advised, mut working, mut tries) = (Vec::new(), Vec::new(), 0);
        loop {
            if tries == 0 || working.is_empty() {
                working.clone_from(&self.servers);
            }
            // At random, which is what spreads new rooms over the fleet.
            let choice = fastrand::choice(if advised.is_empty() { &working } else { &advised });
            let (address, before) = (choice.cloned().unwrap_or_default(), self.heard);
            let cause;
            (advised, cause) = match self.visit(&address, &mut watch).await? {
                Parting::Elsewhere(others) => (others, anyhow!("it sent the client elsewhere")),
                Parting::Lost(cause) => {
                    working.retain(|server| *server != address);
                    (Vec::new(), cause)
                }
            };
            self.hear_of(&advised);
            ensure!(
                self.heard.elapsed() < patience,
                "no server gave the room. Lastly {address}: {cause:#}"
            );
            tries = if self.heard == before { tries + 1 } else { 0 };
            if tries >= QUICK_TRIES {
                sleep(Duration::from_millis(fastrand::u64(..MOST_PAUSE_MS))).await;
            }
        }
    }

    fn hear_of(&mut self, servers: &[String]) {
        self.servers.extend_from_slice(servers);
        self.servers.sort();
        self.servers.dedup();
    }

    async fn connect(&self, address: &str) -> Result<(Reader, Writer)> {
        let socket = timeout(SILENCE, TcpStream::connect(address)).await??;
        let (reader, mut writer) = protocol::split(socket, MOST_SERVER_BYTES)?;
        writer.send(&self.hello).await.map(|()| (reader, writer))
    }

    async fn visit(
        &mut self,
        address: &str,
        watch: &mut impl FnMut(Sight, &World),
    ) -> Result<Parting> {
        let (mut reader, mut writer) = match self.connect(address).await {
            Ok(halves) => halves,
            Err(cause) => return Ok(Parting::Lost(cause)),
        };
        let (mut copy, mut held) = (None, None);
        loop {
            let answer = timeout(SILENCE, reader.receive()).await;
            match (answer.unwrap_or_else(|_| Err(anyhow!("it is silent"))), &mut copy) {
                (Err(cause), _) => return Ok(Parting::Lost(cause)),
                (Ok(Answer::Elsewhere(others)), _) => return Ok(Parting::Elsewhere(others)),
                (Ok(Answer::Refused(reason)), _) => bail!("refused: {}", reason.escape_debug()),
                (Ok(Answer::Tick { .. }), None) => bail!("the server sent a tick before the world"),
                (Ok(Answer::Welcome { world, peers }), _) => {
                    let world = copy.insert(World::from_bytes(&world)?);
                    world.set_cosmetics(false);
                    self.hear_of(&peers);
                    watch(Sight::Joined, world);
                }
                (Ok(Answer::Tick { buttons, hash }), Some(world)) => {
                    game::play(world, buttons)?;
                    let tick = world.tick();
                    ensure!(
                        hash.is_none_or(|hash| hash == world.hash()),
                        "diverged by tick {tick}: {:x?}",
                        world.hashes()
                    );
                    watch(Sight::Tick(buttons, hash), world);
                    self.heard = Instant::now();
                    let buttons = pad(&self.hello, tick);
                    if held.replace(buttons) != Some(buttons) || hash.is_some() {
                        // If the server has gone, the next read says so, after its last words.
                        _ = writer.send(&Input { buttons, tick }).await;
                    }
                }
            }
        }
    }
}

/// Stands in for a player, who differs from room to room.
fn pad(hello: &Hello, tick: u64) -> u8 {
    let seed = hello
        .room
        .bytes()
        .fold(u64::from(hello.seat), |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
    [RIGHT, DIVE, LEFT, JUMP][fastrand::Rng::with_seed(seed.wrapping_add(tick / 40)).usize(..4)]
}
