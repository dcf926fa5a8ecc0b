//! Many clients in one process, to try a fleet with.

use std::path::PathBuf;

use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::audit::{self, Witness};
use crate::client::{Client, Sight};
use crate::game::{self, SEATS};
use crate::token::Secret;

/// Play in the rooms load-0, load-1 and so on, until SIGTERM or the time is up
#[derive(clap::Args)]
pub struct Args {
    /// Any servers of the fleet
    #[arg(default_value = crate::ADDRESS)]
    addresses: Vec<String>,
    #[arg(long, default_value_t = 200)]
    rooms: usize,
    /// Players in each
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=SEATS as i64))]
    seats: u8,
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// Then check the rooms in this folder, whose servers have stopped and kept every recording
    #[arg(long, value_name = "FOLDER")]
    audit: Option<PathBuf>,
    /// The level that those servers had
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
}

pub async fn run(args: Args) -> Result<()> {
    let (secret, level) = (Secret::from_env()?, game::level(args.level.as_deref())?);
    let (stop, stopping, mut clients) =
        (crate::told_to_stop()?, CancellationToken::new(), JoinSet::new());
    let names = Vec::from_iter((0..args.rooms).map(|room| format!("load-{room}")));
    for (room, name) in names.iter().enumerate() {
        for seat in 0..args.seats {
            let token = secret.token(name, seat, args.seconds.saturating_add(60));
            let client = Client::new(name.clone(), seat, token, args.addresses.clone());
            let (played, name) = (play(client, stopping.clone()), name.clone());
            clients.spawn(async move { played.await.map(|witness| (room, witness)).context(name) });
        }
    }
    tokio::select! {
        () = stop => {}
        () = sleep(Duration::from_secs(args.seconds.into())) => {}
        Some(failure) = clients.join_next() => return failure?.map(drop),
    }
    stopping.cancel();
    let mut rooms = Vec::from_iter(names.into_iter().map(|name| (name, Vec::new())));
    for outcome in clients.join_all().await {
        let (room, witness) = outcome?;
        rooms[room].1.push(witness);
    }
    summarise(rooms.iter().flat_map(|(_, witnesses)| witnesses));
    let Some(folder) = args.audit else { return Ok(()) };
    let check = |(name, witnesses): &(String, Vec<Witness>)| {
        audit::check(&folder.join(name), &level, witnesses).context(name.clone())
    };
    let ticks: u64 = rooms.par_iter().map(check).sum::<Result<_>>()?;
    println!(
        "{} rooms end with the hash of an unbroken run, {ticks} ticks in all, and lost none that was seen",
        rooms.len()
    );
    Ok(())
}

async fn play(mut client: Client, stopping: CancellationToken) -> Result<Witness> {
    let (mut witness, mut last) = (Witness::default(), None::<Instant>);
    let playing = client.play(Duration::MAX, |sight, world| match sight {
        Sight::Joined => witness.waits.extend(last.take().map(|last| last.elapsed())),
        Sight::Tick(buttons, hash) => {
            witness.ticks.push((world.tick(), buttons, hash));
            last = Some(Instant::now());
        }
    });
    stopping.run_until_cancelled(playing).await.transpose()?;
    Ok(witness)
}

fn summarise<'a>(witnesses: impl Iterator<Item = &'a Witness> + Clone) {
    let mut waits = Vec::from_iter(witnesses.clone().flat_map(|it| &it.waits));
    waits.sort();
    println!(
        "clients saw {} ticks, and rejoined {} times",
        witnesses.map(|it| it.ticks.len()).sum::<usize>(),
        waits.len()
    );
    if let Some(longest) = waits.last() {
        println!(
            "they waited {:.2?} at the median, and {longest:.2?} at most",
            waits[waits.len() / 2]
        );
    }
}
