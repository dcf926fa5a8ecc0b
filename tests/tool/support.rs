use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

pub const SCENE: &str = r#"
[[pool]]
name = "vat"
x = 0
y = 100
width = 600
depth = 150
liquid = "acid"
basin = true

[[entity]]
name = "crate"
x = 300
y = 20
width = 64
height = 16
rotates = true
angle = 60
"#;

pub fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("vat.toml"), SCENE).unwrap();
    folder
}

pub fn command(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_millpond"));
    command.current_dir(folder).args(line.split(' '));
    command
}

pub fn millpond(folder: impl AsRef<Path>, line: &str) -> Output {
    command(folder, line).output().unwrap()
}

pub fn json(folder: impl AsRef<Path>, line: &str) -> Value {
    let output = millpond(folder, &format!("{line} --json"));
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr)),
        (Some(0), "".into()),
        "{line}"
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// The name and the bytes of all that is in a folder.
#[cfg(target_os = "linux")]
pub fn contents(folder: impl AsRef<Path>) -> std::collections::BTreeMap<String, Vec<u8>> {
    let entry = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    };
    std::fs::read_dir(folder).unwrap().map(Result::unwrap).map(entry).collect()
}
