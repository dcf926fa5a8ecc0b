//! Files, written whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::signals::uninterrupted;

/// Writes a file whole, or leaves what was there.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if path == Path::new("/dev/stdout") {
        // It may lead to a file that the shell has open, which must not be replaced.
        super::write_stdout(bytes)
    } else if is_special(path) {
        fs::write(path, bytes)
    } else {
        uninterrupted(|| replace(path, bytes))
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses, before any time is spent, a file that cannot be written or that is the level itself.
pub fn check_destination(path: &Path, level: Option<&Path>) -> Result<()> {
    let name = path.display();
    ensure!(
        !level.is_some_and(|level| is_same_file(path, level)),
        "{name}: that would overwrite the level; choose another name"
    );
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!is_folder, "cannot write {name}: it is a folder; name a file in it");
    if path != Path::new("/dev/stdout") && !is_special(path) {
        // This one has no name, so nothing can leave it behind.
        let probe = folder_for(&resolved(path)).and_then(tempfile::tempfile_in);
        probe.with_context(|| format!("cannot write {name}"))?;
    }
    Ok(())
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && resolved(a) == resolved(b)
}

/// A device or a pipe must be written to, not replaced.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|existing| !existing.is_file())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = resolved(path);
    // Opened here, since `tempfile` would make it private, and name it in any error.
    let draft = tempfile::Builder::new()
        .prefix(".millpond-")
        .make_in(folder_for(&target)?, |path| fs::File::create_new(path))?;
    let mut file = draft.as_file();
    if let Ok(old) = target.metadata() {
        // Some file systems have no permissions to keep.
        file.set_permissions(old.permissions()).ok();
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}

/// The folder to write in, unless `target` is to be left alone.
fn folder_for(target: &Path) -> io::Result<&Path> {
    if target.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    folder.metadata().map(|_| folder)
}
