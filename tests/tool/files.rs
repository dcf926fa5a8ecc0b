//! Whatever goes wrong, a file is whole or as it was, and nothing is left beside it.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::*;

/// Every way to write a file, each but for the file's name, and a name that it takes.
const WRITERS: [(&str, &str); 5] = [
    ("run vat.toml --ticks 9 --save", "a.millpond"),
    ("stress vat.toml --entities 9 --ticks 9 --csv", "a.csv"),
    ("convert vat.toml --out", "a.toml"),
    ("render vat.toml --size 16x9 --ticks 1 --out", "a.png"),
    ("render vat.toml --size 16x9 --ticks 1 --out", "a.gif"),
];

fn all_lines() -> impl Iterator<Item = String> {
    let readers = ["run vat.toml --json", "inspect vat.toml", "completions zsh"].map(String::from);
    WRITERS.iter().map(|(line, name)| format!("{line} {name}")).chain(readers)
}

#[test]
fn a_closed_pipe_is_quiet_and_changes_no_exit_status() {
    let over_budget = ("stress vat.toml --ticks 1 --budget-ms 1e-9".into(), 3);
    for (line, status) in all_lines().map(|line| (line, 0)).chain([over_budget]) {
        let writer = std::io::pipe().unwrap().1;
        let output = command(folder().path(), &line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.is_empty()), (Some(status), status == 0));
    }
    let writer = std::io::pipe().unwrap().1;
    let unheard = command(folder().path(), "run missing.toml").stderr(writer).status().unwrap();
    assert_eq!(unheard.code(), Some(1));
}

#[test]
fn a_result_that_cannot_be_printed_is_an_error() {
    for line in all_lines() {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = command(folder().path(), &line).stdout(full).output().unwrap();
        assert!(output.status.code() == Some(1) && text(&output.stderr).contains("No space"));
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    for (line, name) in WRITERS {
        let folder = folder();
        fs::write(folder.path().join(name), "old").unwrap();
        let before = contents(&folder);
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 0 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_millpond")]);
        let output = limited.args(line.split(' ')).arg(name).current_dir(&folder).output().unwrap();
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{line}: {message}");
        assert!(message.contains(&format!("cannot write {name}: File too large")), "{message}");
        assert_eq!(contents(&folder), before, "{line}");
    }
}

#[test]
fn a_file_is_replaced_through_its_link_and_keeps_its_permissions() {
    for (line, name) in WRITERS {
        let folder = folder();
        let (link, file) = (folder.path().join(name), folder.path().join("real"));
        fs::write(&file, "old").unwrap();
        symlink("real", &link).unwrap();
        for (mode, status) in [(0o400, 1), (0o640, 0)] {
            fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
            assert_eq!(millpond(&folder, &format!("{line} {name}")).status.code(), Some(status));
            assert_eq!(fs::read(&file).unwrap() == b"old", status == 1);
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
        }
        assert!(link.is_symlink() && contents(&folder).len() == 3);
    }
}

#[test]
fn a_bad_destination_is_refused_before_the_level_is_read() {
    let folder = folder();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    for (line, _) in WRITERS {
        let folders = ["folder.png", "new.png/"].map(|name| (name, "it is a folder"));
        for (name, cause) in folders.into_iter().chain([("nowhere/a.png", "No such file")]) {
            let output = millpond(&folder, &format!("{} {name}", line.replace("vat", "missing")));
            let message = text(&output.stderr);
            assert!(message.contains(&format!("cannot write {name}: {cause}")), "{message}");
        }
    }
}

#[test]
fn a_level_is_never_overwritten_but_a_saved_world_can_be_carried_on() {
    let folder = folder();
    symlink("vat.toml", folder.path().join("same.png")).unwrap();
    let before = contents(&folder);
    for (line, _) in WRITERS {
        let message = text(&millpond(&folder, &format!("{line} same.png")).stderr);
        assert!(message.contains("overwrite the level") && contents(&folder) == before, "{line}");
    }
    json(&folder, "run vat.toml --ticks 3 --save game");
    json(&folder, "run game --ticks 4 --save game");
    assert_eq!(json(&folder, "run game --ticks 0")["tick"], 7);
}

#[test]
fn standard_output_is_written_to_and_not_replaced() {
    let folder = folder();
    let log = folder.path().join("log");
    fs::write(&log, "earlier\n").unwrap();
    let mut stress = command(&folder, "stress vat.toml --ticks 1 --csv /dev/stdout");
    assert!(
        stress.stdout(File::options().append(true).open(&log).unwrap()).status().unwrap().success()
    );
    let log = fs::read_to_string(log).unwrap();
    assert!(log.starts_with("earlier\ntick,total_ms") && !log.contains("hash"), "{log}");
}

#[test]
fn a_file_on_standard_output_has_it_to_itself() {
    let folder = folder();
    json(&folder, "run vat.toml --ticks 9 --save game");
    let saved = fs::read(folder.path().join("game")).unwrap();
    for name in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"] {
        let output = millpond(&folder, &format!("run vat.toml --ticks 9 --save {name}"));
        assert!(output.stdout == saved && text(&output.stderr).contains("hash"), "{name}");
    }
}

#[test]
fn a_file_that_is_a_mount_point_is_written_or_refused_at_once() {
    let folder = folder();
    let mounted = |options: &str, line: &str| {
        let script = format!("mount --bind {options} real game && exec \"$0\" {line}");
        let mut shell = Command::new("unshare");
        shell.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_millpond")]);
        shell.current_dir(&folder).output().ok()
    };
    ["real", "game"].iter().for_each(|name| fs::write(folder.path().join(name), "old").unwrap());
    if !mounted("", "--version").is_some_and(|output| output.status.success()) {
        return eprintln!("skipped: this user cannot mount a file");
    }
    let refused = mounted("-o ro", "run missing.toml --save game").unwrap();
    assert!(text(&refused.stderr).contains("cannot write game: Read-only"), "{refused:?}");
    assert!(mounted("", "run vat.toml --ticks 9 --save game").unwrap().status.success());
    assert_eq!(json(&folder, "run real --ticks 0")["tick"], 9);
    assert_eq!(contents(&folder).len(), 3);
}

#[test]
fn a_table_shows_a_name_of_any_length() {
    let (folder, name) = (folder(), "n".repeat(70_000));
    let mut world = millpond::World::new(Default::default()).unwrap();
    world.add_pool(millpond::PoolDef::rect([0.0; 2], [9.0; 2]).name(&name)).unwrap();
    fs::write(folder.path().join("game"), world.to_bytes()).unwrap();
    assert!(text(&millpond(&folder, "run game --ticks 0").stdout).contains(&name));
}
