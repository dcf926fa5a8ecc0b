//! The server and its clients as real processes, each a copy of this test binary.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use millpond::World;

use crate::{game, serve};

const ARGS: &str = "MILLPOND_SERVER_ARGS";
/// Only so that a failure ends.
const GIVE_UP: Duration = Duration::from_secs(60);

struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    /// Runs the calling test again, which [`run_if_child`] turns into the example.
    fn start(args: &[&str]) -> Self {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture", "--quiet"])
            .env(ARGS, args.join("\n"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        let mut output = BufReader::new(output).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    fn server(folder: &Path) -> Self {
        Self::start(&["serve", folder.to_str().unwrap(), "127.0.0.1:0"])
    }

    /// The rest of the next line that begins with `start`.
    #[track_caller]
    fn says(&self, start: &str) -> String {
        let deadline = Instant::now() + GIVE_UP;
        while let Some(Ok(line)) = deadline
            .checked_duration_since(Instant::now())
            .map(|left| self.lines.recv_timeout(left))
        {
            if let Some(rest) = line.strip_prefix(start) {
                return rest.to_owned();
            }
        }
        panic!("it never said {start:?}");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn succeeds(mut self) -> bool {
        self.child.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn run_if_child() {
    if let Ok(args) = env::var(ARGS) {
        let outcome = crate::run(&args.lines().collect::<Vec<_>>());
        std::process::exit(outcome.inspect_err(|error| println!("{error}")).is_err().into());
    }
}

/// The number that begins `text`.
fn tick_of(text: &str) -> u64 {
    text.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_late_joiner_agrees_and_bad_clients_stall_nobody() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let server = Process::server(folder.path());
    let address = server.says("listening on ");
    let join = |seat| Process::start(&["join", "0", seat, &address]);

    let _silent = TcpStream::connect(&address).unwrap();
    let (first, slow, vanishing) = (join("0"), join("1"), join("2"));
    let [begun, ..] = [&first, &slow, &vanishing].map(|client| client.says("agreed on tick "));
    slow.signal("STOP");
    drop(vanishing);
    assert_eq!(server.says("room 0 dropped seat 2: "), "it is gone");
    assert_eq!(server.says("room 0 dropped seat 1: "), "it is too slow");

    let late = join("1");
    let agreed = late.says("agreed on tick ");
    assert!(tick_of(&agreed) >= tick_of(&begun) + 120, "the room went on without the slow one");
    first.says(&format!("agreed on tick {agreed}"));
}

#[test]
fn wrong_greetings_are_refused() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let server = Process::server(folder.path());
    let address = server.says("listening on ");
    let seated = Process::start(&["join", "0", "0", &address]);
    seated.says("joined at ");

    for (room, seat, why) in [("0", "0", "free seat"), ("0", "9", "free seat"), ("99", "0", "room")]
    {
        assert!(!Process::start(&["join", room, seat, &address]).succeeds());
        server.says(&format!("refused a client: no such {why}"));
    }
    TcpStream::connect(&address).unwrap().write_all(&[0; 6]).unwrap();
    server.says("refused a client: it simulates version 0");
    seated.says("agreed on ");
}

#[test]
fn another_process_carries_the_rooms_on_after_sigterm() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let old = Process::server(folder.path());
    let client = Process::start(&["join", "3", "0", &old.says("listening on ")]);
    client.says("agreed on ");
    client.says("agreed on ");
    old.signal("TERM");
    let saved = old.says("room 3 saved at tick ");
    assert!(old.succeeds() && client.succeeds());

    let open = |room| World::from_bytes(&fs::read(serve::save_path(folder.path(), room)).unwrap());
    let (played, empty, mut idle) = (open(3).unwrap(), open(4).unwrap(), game::level().unwrap());
    (0..tick_of(&saved)).for_each(|_| game::play(&mut idle, [0; game::SEATS]));
    assert_eq!(empty.hash(), idle.hash());
    assert_ne!(played.hash(), idle.hash(), "the client's buttons should have counted");

    let new = Process::server(folder.path());
    assert_eq!(new.says("room 3 opened at tick "), saved);
    let client = Process::start(&["join", "3", "0", &new.says("listening on ")]);
    assert!(tick_of(&client.says("agreed on tick ")) > tick_of(&saved));
}
