//! The server and its clients as real processes, each a copy of this test binary. What needs
//! Nomad is in `nomad/drill`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use clap::Parser;
use millpond::SIM_VERSION;

use crate::audit::{self, Witness};
use crate::protocol::{Hello, Input};
use crate::{game, journal};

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
            .env("MILLPOND_SECRET", "a secret for the tests")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        let mut output = BufReader::new(output).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    fn server(folder: &Path, flags: &[&str]) -> Self {
        Self::start(&[&["serve", folder.to_str().unwrap(), "127.0.0.1:0"], flags].concat())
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
        let outcome =
            crate::run(crate::Command::parse_from(["server"].into_iter().chain(args.lines())));
        std::process::exit(outcome.inspect_err(|error| println!("{error:#}")).is_err().into());
    }
}

/// The number that begins `text`.
fn tick_of(text: &str) -> u64 {
    text.split(' ').next().unwrap().parse().unwrap()
}

fn framed(message: &impl serde::Serialize) -> Vec<u8> {
    let bytes = postcard::to_stdvec(message).unwrap();
    [&(bytes.len() as u32).to_be_bytes()[..], &bytes].concat()
}

fn token(room: &str, seat: &str, seconds: &str) -> String {
    let maker = Process::start(&["token", room, seat, "--seconds", seconds]);
    maker.lines.iter().find(|line| line.contains('.')).unwrap()
}

fn hello(room: &str, seat: u8, token: String) -> Hello {
    Hello { sim_version: SIM_VERSION, room: room.into(), seat, token }
}

fn say(address: &str, bytes: &[u8]) -> TcpStream {
    let mut socket = TcpStream::connect(address).unwrap();
    socket.write_all(bytes).unwrap();
    socket
}

fn get(address: &str, path: &str) -> String {
    let mut answer = String::new();
    say(address, format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())
        .read_to_string(&mut answer)
        .unwrap();
    answer
}

#[test]
fn a_late_joiner_agrees_and_bad_clients_stall_nobody() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let server = Process::server(folder.path(), &["--admin", "127.0.0.1:0"]);
    let (admin, address) = (server.says("health and metrics on "), server.says("listening on "));
    let join = |seat| Process::start(&["join", "pond", seat, &address]);

    let _silent = TcpStream::connect(&address).unwrap();
    let (first, slow, vanishing) = (join("0"), join("1"), join("2"));
    let [begun, ..] = [&first, &slow, &vanishing].map(|client| client.says("agreed on tick "));
    slow.signal("STOP");
    drop(vanishing);
    assert_eq!(server.says("room pond seat 2 dropped: "), "it is gone");
    assert_eq!(server.says("room pond seat 1 dropped: "), "it is too slow");

    let flood = framed(&Input { buttons: 1, tick: u64::MAX }).repeat(1000);
    for (room, bytes, why) in [
        ("a", flood, "it sent over 240 messages in a second"),
        ("b", vec![0, 0, 1, 1], "it sent too long a message"),
        ("c", vec![0; 4], "it sent a broken message"),
    ] {
        let _socket =
            say(&address, &[framed(&hello(room, 3, token(room, "3", "99"))), bytes].concat());
        assert!(server.says(&format!("room {room} seat 3 dropped: ")).starts_with(why));
    }

    let late = join("1");
    let agreed = late.says("agreed on tick ");
    assert!(tick_of(&agreed) >= tick_of(&begun) + 120, "the room went on without the slow one");
    first.says(&format!("agreed on tick {agreed}"));
    let metrics = get(&admin, "/metrics");
    for line in [
        "millpond_players 2\n",
        "millpond_rooms ",
        "millpond_overruns_total ",
        "millpond_tick_seconds_bucket",
    ] {
        assert!(metrics.contains(&format!("\n{line}")), "{metrics}");
    }
    assert!(get(&admin, "/health").contains(" 200 "));
}

#[test]
fn wrong_greetings_are_refused() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let server = Process::server(folder.path(), &["--most-rooms", "1"]);
    let address = server.says("listening on ");
    let good = token("pond", "0", "99");
    let seated = Process::start(&["join", "pond", "0", &address, "--token", &good]);
    seated.says("joined at ");

    for (hello, why) in [
        (hello("pond", 1, good.clone()), "that is not a token for this seat"),
        (hello("lake", 0, good.clone()), "that is not a token for this seat"),
        (hello("pond", 0, format!("1{good}")), "that is not a token for this seat"),
        (hello("pond", 0, good[..good.len() - 64].into()), "that is not a token for this seat"),
        (hello("pond", 0, token("pond", "0", "0")), "the token has expired"),
        (hello("pond", 9, token("pond", "9", "99")), "a room has seats 0 to 3"),
        (hello("../pond", 0, good.clone()), "a room's name is"),
        (hello(&"x".repeat(300), 0, good.clone()), "it sent too long a message"),
        (Hello { sim_version: 0, ..hello("pond", 0, good.clone()) }, "it simulates version 0"),
    ] {
        let _socket = say(&address, &framed(&hello));
        let said = server.says("refused a client: ");
        assert!(said.starts_with(why), "{said}");
    }
    Process::start(&["join", "pond", "1", &address, "--token", "1.00"])
        .says("refused: that is not a token");
    Process::start(&["join", "lake", "0", &address, "--patience-seconds", "1"])
        .says("no server gave the room");
    seated.says("agreed on ");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    let _usurper = Process::start(&["join", "pond", "0", &address]);
    seated.says("refused: another client has taken the seat");
}

#[test]
fn clients_follow_their_rooms_through_sigterm_and_sigkill_and_lose_no_tick() {
    run_if_child();
    let folder = tempfile::tempdir().unwrap();
    let start = || Process::server(folder.path(), &["--checkpoint-seconds", "1", "--keep", "999"]);
    let (first, path) = (start(), folder.path().to_str().unwrap());
    let address = first.says("listening on ");
    let again =
        || Process::start(&["serve", path, &address, "--checkpoint-seconds=1", "--keep=999"]);
    let load = Process::start(&["load", &address, "--rooms", "3", "--audit", path]);
    let watcher = Process::start(&["join", "load-1", "3", &address]);
    let play_a_while = || (0..2).for_each(|_| _ = watcher.says("agreed on "));
    play_a_while();
    first.signal("TERM");
    let saved = first.says("room load-1 saved at ");
    assert!(first.succeeds());

    let second = again();
    assert_eq!(second.says("room load-1 opened at "), saved);
    watcher.says("joined at ");
    play_a_while();
    drop(second);
    let third = again();
    watcher.says("joined at ");
    play_a_while();
    third.signal("TERM");
    assert!(third.succeeds());
    load.signal("TERM");
    load.says("3 rooms end with the hash of an unbroken run");
}

#[test]
fn an_empty_room_is_put_away_and_a_saved_world_starts_one() {
    run_if_child();
    let (folder, mut world) = (tempfile::tempdir().unwrap(), game::level(None).unwrap());
    (0..500).for_each(|_| world.step());
    fs::write(folder.path().join("room-3.millpond"), world.to_bytes()).unwrap();
    let server = Process::server(folder.path(), &["--idle-seconds", "1", "--keep", "1"]);
    let address = server.says("listening on ");
    let mut expected = game::describe(&world);
    for _ in 0..2 {
        Process::start(&["join", "3", "0", &address]).says("joined at ");
        assert_eq!(server.says("room 3 opened at "), expected);
        expected = server.says("room 3 saved at ");
    }
    assert_eq!(journal::files(&folder.path().join("3")).unwrap().len(), 1);
}

#[test]
fn a_former_owner_cannot_harm_a_room_and_the_audit_can_fail() {
    let (rooms, level) = (tempfile::tempdir().unwrap(), game::level(None).unwrap());
    let open = || journal::Journal::open(rooms.path(), "pond", &level, 99, || true).unwrap();
    let play = |(journal, world): &mut (journal::Journal, _), buttons| {
        game::play(world, [buttons; 4]).and_then(|()| journal.append(world)).unwrap();
    };
    let check = |ticks: &[_]| {
        let witness = Witness { ticks: ticks.into(), ..Witness::default() };
        audit::check(&rooms.path().join("pond"), &level, &[witness]).map_err(|it| it.to_string())
    };
    let mut old = open();
    play(&mut old, 1);
    let mut new = open();
    play(&mut old, 2);
    play(&mut new, 4);
    assert!(old.0.checkpoint(&mut old.1).is_err());
    assert!(journal::Journal::open(rooms.path(), "pond", &level, 99, || false).is_err());
    assert_eq!(check(&[(1, [1; 4], None), (2, [4; 4], Some(new.1.hash()))]), Ok(2));
    assert!(check(&[(2, [2; 4], None)]).unwrap_err().contains("another tick 2"));
    assert!(check(&[(2, [4; 4], Some(0))]).unwrap_err().contains("another tick 2"));
    assert!(check(&[(3, [4; 4], None)]).unwrap_err().contains("lost"));
    new.1.splash([400.0, 0.0], 30.0, 99.0).unwrap();
    play(&mut new, 4);
    assert!(check(&[(1, [1; 4], None)]).unwrap_err().contains("differs from an unbroken run"));
}
