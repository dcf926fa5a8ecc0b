//! A server of rooms that can be one of a fleet, and clients for it. docs/fleet.md is its manual.
//!
//! ```text
//! export MILLPOND_SECRET=$(openssl rand -hex 16)
//! cargo run --example server -- serve saves
//! cargo run --example server -- join lobby 0
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `game` | The level and the rules: what you would replace |
//! | `protocol`, `token` | What goes over the wire, and who may join |
//! | `serve`, `lobby` | The process, and finding a client its room |
//! | `room`, `player`, `journal` | One room's ticks, connections and files |
//! | `nomad`, `metrics` | Locks and peers; health and figures |
//! | `client`, `load`, `audit` | One player; many; and checking the files against what they saw |

mod audit;
mod client;
mod game;
mod journal;
mod load;
mod lobby;
mod metrics;
mod nomad;
mod player;
mod protocol;
mod room;
mod serve;
#[cfg(all(test, unix))]
mod tests;
mod token;

use std::process::ExitCode;

use clap::Parser;

const ADDRESS: &str = "127.0.0.1:7460";

/// Every command needs MILLPOND_SECRET, but `join` with a token.
#[derive(Parser)]
enum Command {
    Serve(serve::Args),
    Join(client::Args),
    Token(token::Args),
    Load(load::Args),
}

#[tokio::main]
async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Serve(args) => serve::run(args).await,
        Command::Join(args) => client::run(args).await,
        Command::Token(args) => token::run(&args),
        Command::Load(args) => load::run(args).await,
    }
}

fn main() -> ExitCode {
    let outcome = run(Command::parse()).inspect_err(|error| eprintln!("error: {error:#}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Listens for SIGTERM from now on, and is ready at that or at Ctrl-C.
fn told_to_stop() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut signal = tokio::signal::windows::ctrl_break()?;
    Ok(async move {
        tokio::select! { _ = signal.recv() => {}, _ = tokio::signal::ctrl_c() => {} }
    })
}
