//! A headless server of rooms, and a client for it.
//!
//! ```text
//! cargo run --example server -- serve saves
//! cargo run --example server -- join 0 0
//! ```
//!
//! A client gets its room's world once, and from then on only each tick's inputs and hash. It
//! steps its own copy and checks the hash. On SIGTERM the server saves its rooms, and the next one
//! to serve the same folder carries them on.
//!
//! There is no authentication, which is why the default address is loopback.

mod client;
mod game;
mod room;
mod serve;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const ADDRESS: &str = "127.0.0.1:7460";
const USAGE: &str = "usage: server serve FOLDER [ADDRESS] | server join ROOM SEAT [ADDRESS]";

fn run(args: &[&str]) -> Result<()> {
    match *args {
        ["serve", folder] => serve::serve(Path::new(folder), ADDRESS),
        ["serve", folder, address] => serve::serve(Path::new(folder), address),
        ["join", room, seat] => client::join(room.parse()?, seat.parse()?, ADDRESS),
        ["join", room, seat, address] => client::join(room.parse()?, seat.parse()?, address),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&args.iter().map(String::as_str).collect::<Vec<_>>());
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
