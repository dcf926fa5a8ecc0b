//! The tool on a terminal. Off one, `support::json` holds every command to an empty standard error.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::support::*;

/// Starts a command on a terminal, and returns it with that terminal's screen.
fn start(mut command: Command) -> (Child, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let terminal = || pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    command.env("TERM", "xterm").stdout(terminal()).stderr(terminal());
    (command.spawn().unwrap(), screen.into())
}

/// What is shown up to `end`, or else up to the command's exit.
fn read_until(screen: &mut File, end: &str) -> String {
    let (mut shown, mut buffer) = (String::new(), [0; 4096]);
    while !shown.contains(end)
        && let Ok(count @ 1..) = screen.read(&mut buffer)
    {
        shown += &text(&buffer[..count]);
    }
    shown
}

#[test]
fn no_color_turns_colour_off() {
    for line in ["--help", "run --no-such-flag"] {
        for no_color in ["", "1"] {
            let mut command = command(".", line);
            command.env_clear().env("NO_COLOR", no_color);
            let (mut child, mut screen) = start(command);
            let shown = read_until(&mut screen, "\0");
            child.wait().unwrap();
            assert!(shown.contains("Usage:"), "{shown}");
            assert_eq!(shown.contains('\u{1b}'), no_color.is_empty(), "{shown}");
        }
    }
}

#[test]
fn a_long_command_shows_progress_and_a_signal_leaves_its_file_alone() {
    let folder = folder();
    std::fs::write(folder.path().join("old.gif"), "old").unwrap();
    let before = contents(&folder);
    for line in [
        "run vat.toml --ticks 9000000 --save old.gif",
        "stress vat.toml --entities 9 --ticks 9000000 --csv old.gif",
        "render vat.toml --size 16x9 --ticks 9000000 --out old.gif",
    ] {
        let mut command = command(&folder, line);
        command.env_remove("NO_COLOR");
        let (mut child, mut screen) = start(command);
        let shown = read_until(&mut screen, "left)");
        // Not SIGINT, which a shell has its background jobs ignore.
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        let status = child.wait().unwrap();
        assert!(shown.contains("% ("), "{line}: {shown}");
        assert_eq!(status.signal(), Some(Signal::TERM.as_raw()), "{line}");
        assert_eq!(contents(&folder), before, "{line}");
    }
}
