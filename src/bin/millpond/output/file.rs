//! Files. All but a recording are written whole or not at all.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};

use super::signals::uninterrupted;

/// Writes a file whole, or leaves what was there.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if is_stdout(path) {
        // It may lead to a file that the shell has open, which must not be replaced.
        super::STDOUT_IS_TAKEN.store(true, Relaxed);
        super::write_stdout(bytes)
    } else if is_special(path) {
        fs::write(path, bytes)
    } else {
        uninterrupted(|| replace(path, bytes))
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// A file that is of use however far it gets.
pub fn create_file(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    if is_stdout(path) {
        super::STDOUT_IS_TAKEN.store(true, Relaxed);
        return Ok(Box::new(io::stdout()));
    }
    Ok(Box::new(fs::File::create(path)?))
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
    if !is_stdout(path) && !is_special(path) {
        // This one has no name, so nothing can leave it behind.
        let probe = folder_for(&resolved(path)).and_then(tempfile::tempfile_in);
        probe.and_then(|_| try_opening(path)).with_context(|| format!("cannot write {name}"))?;
    }
    Ok(())
}

/// Finds a name that is too long, or a file that is mounted read-only. One that is not there, or is
/// not ours, can still be replaced.
fn try_opening(path: &Path) -> io::Result<()> {
    fs::File::options().append(true).open(path).map(drop).or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied => Ok(()),
        _ => Err(error),
    })
}

/// By whatever name. All that is thrown away goes to one place, which is no reason to divert it.
fn is_stdout(path: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let [own, stdout, null] =
            [path, "/dev/stdout".as_ref(), "/dev/null".as_ref()].map(identity);
        own.is_some() && own == stdout && own != null
    }
    #[cfg(not(unix))]
    {
        path == Path::new("/dev/stdout")
    }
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
    draft.persist(&target).map(drop).or_else(|failure| match failure.error.kind() {
        // A mount point, or another's file in a shared folder, can be written but not replaced.
        ErrorKind::ResourceBusy | ErrorKind::PermissionDenied => fs::write(&target, bytes),
        _ => Err(failure.error),
    })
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
