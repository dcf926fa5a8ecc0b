//! The server's life: take clients until told to stop, then hand every room over.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::nomad::Nomad;
use crate::room::{Settings, Shared};
use crate::token::Secret;
use crate::{ADDRESS, game};

const PEERS_INTERVAL: Duration = Duration::from_secs(1);

/// Serve rooms
#[derive(clap::Args)]
pub struct Args {
    /// Where rooms are kept. Every server of a fleet must see the same one
    folder: PathBuf,
    /// Where to listen for clients
    #[arg(default_value = ADDRESS)]
    address: String,
    /// Where to serve /health and /metrics [default: nowhere]
    #[arg(long, value_name = "ADDRESS")]
    admin: Option<String>,
    /// A saved world for new rooms to start from [default: a pond]
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Share the rooms with the other servers of its Nomad job
    #[arg(long)]
    nomad: bool,
    /// How long a room plays on without hearing from Nomad
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(10..=86_400))]
    lock_seconds: u64,
    /// Clients of any more are sent to a peer
    #[arg(long, default_value_t = 1000)]
    most_rooms: usize,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args) -> Result<()> {
    let (secret, level) = (Secret::from_env()?, game::level(args.level.as_deref())?);
    std::fs::create_dir_all(&args.folder).with_context(|| args.folder.display().to_string())?;
    let (stop, listener) = (crate::told_to_stop()?, listen(&args.address).await?);
    let address = listener.local_addr()?;
    let nomad = if args.nomad { Some(join_fleet(address, args.lock_seconds).await?) } else { None };
    let (tell_peers, peers) = watch::channel(Vec::new());
    if let Some(nomad) = &nomad {
        tokio::spawn(follow_peers(nomad.clone(), tell_peers));
    }
    let shared = Arc::new(Shared {
        folder: args.folder,
        settings: args.settings,
        level,
        nomad,
        peers,
        metrics: Metrics::new(),
        stopping: CancellationToken::new(),
        tasks: TaskTracker::new(),
    });
    if let Some(address) = &args.admin {
        let listener = listen(address).await?;
        println!("health and metrics on {}", listener.local_addr()?);
        tokio::spawn(
            axum::serve(listener, shared.metrics.routes(shared.stopping.clone())).into_future(),
        );
    }
    println!("listening on {address}");
    tokio::spawn(Arc::new(Lobby::new(shared.clone(), secret, args.most_rooms)).accept(listener));

    stop.await;
    let failed = shared.metrics.failed_rooms.get();
    shared.stopping.cancel();
    shared.tasks.close();
    shared.tasks.wait().await;
    ensure!(shared.metrics.failed_rooms.get() == failed, "some rooms were not handed over");
    Ok(())
}

async fn listen(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}

async fn join_fleet(address: SocketAddr, lock_seconds: u64) -> Result<Arc<Nomad>> {
    ensure!(
        !address.ip().is_unspecified(),
        "clients are sent to {address}: name one address of this machine"
    );
    let nomad = Nomad::from_env(address.to_string(), Duration::from_secs(lock_seconds))?;
    nomad.release_those_of_a_crash().await?;
    Ok(Arc::new(nomad))
}

async fn follow_peers(nomad: Arc<Nomad>, peers: watch::Sender<Vec<String>>) {
    loop {
        match nomad.peers().await {
            Ok(found) => _ = peers.send(found),
            Err(error) => println!("cannot list peers: {error:#}"),
        }
        sleep(PEERS_INTERVAL).await;
    }
}
