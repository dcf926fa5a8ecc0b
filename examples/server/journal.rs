//! A room's files: `ROOM/00000001.recording` and so on. Each begins with a checkpoint, and the one with
//! the highest number is the room.
//!
//! Every owner starts a file of its own, and none replaces another's. So a server that has lost a room
//! without knowing it cannot harm the next owner's.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use millpond::{RecordingDef, Replay, World};
use tempfile::NamedTempFile;

use crate::game;

pub struct Journal {
    folder: PathBuf,
    number: u64,
    /// How many files to leave.
    keep: u64,
    pub file: Arc<File>,
}

/// The files in a room's folder with their numbers, oldest first.
pub fn files(folder: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let number = path
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(".recording")?.parse().ok());
        found.extend(number.map(|number| (number, path)));
    }
    found.sort();
    Ok(found)
}

/// Plays a file to its last whole tick, and shows the world to `watch` after each.
pub fn play(path: &Path, mut watch: impl FnMut(&World)) -> Result<World> {
    let mut play = || {
        let mut replay = Replay::from_bytes(fs::read(path)?)?;
        replay.world_mut().set_cosmetics(false);
        while replay.step()? {
            watch(replay.world());
        }
        anyhow::Ok(replay.into_world())
    };
    play().with_context(|| path.display().to_string())
}

impl Journal {
    /// Carries a room on from its files, or starts it from `level`.
    pub fn open(
        rooms: &Path,
        name: &str,
        level: &World,
        keep: u64,
        is_ours: impl Fn() -> bool,
    ) -> Result<(Self, World)> {
        let folder = rooms.join(name);
        fs::create_dir_all(&folder)?;
        sync_folder(rooms)?;
        let saved = rooms.join(format!("room-{name}.millpond"));
        let (number, mut world) = match files(&folder)?.pop() {
            Some((number, path)) => (number + 1, play(&path, |_| {})?),
            None if saved.try_exists()? => (1, game::level(Some(&saved))?),
            None => (1, level.clone()),
        };
        // After a stall, what was read may be the next owner's, whose place a new file would take.
        ensure!(is_ours(), "its lock has run out");
        let file = start_file(&folder, number, &mut world)?;
        let journal = Self { folder, number, keep, file };
        journal.prune().map(|()| (journal, world))
    }

    /// It only reaches the kernel, which is enough to survive the process, and does not wait for the disk.
    pub fn append(&self, world: &mut World) -> Result<()> {
        Ok(world.write_recording(&*self.file)?)
    }

    pub fn checkpoint(&mut self, world: &mut World) -> Result<()> {
        (&*self.file).write_all(&world.stop_recording())?;
        self.number += 1;
        self.file = start_file(&self.folder, self.number, world)?;
        self.prune()
    }

    fn prune(&self) -> Result<()> {
        let is_old = |(number, _): &(u64, PathBuf)| number.saturating_add(self.keep) <= self.number;
        files(&self.folder)?
            .into_iter()
            .filter(is_old)
            .try_for_each(|(_, path)| Ok(fs::remove_file(path)?))
    }

    /// Ends with a checkpoint, so that the next owner has no tick to play, whatever its `SIM_VERSION`.
    pub fn close(&mut self, world: &mut World) -> Result<()> {
        self.checkpoint(world)?;
        Ok((&*self.file).write_all(&world.stop_recording())?)
    }
}

/// It gets its name only once its checkpoint is on the disk.
fn start_file(folder: &Path, number: u64, world: &mut World) -> Result<Arc<File>> {
    let mut draft = NamedTempFile::new_in(folder)?;
    world.start_recording(RecordingDef::default())?;
    world.write_recording(&mut draft)?;
    draft.as_file().sync_all()?;
    let file = draft.persist_noclobber(folder.join(format!("{number:08}.recording")));
    let file = file
        .map_err(|failure| failure.error)
        .context("cannot start a file: has another server taken the room?")?;
    sync_folder(folder)?;
    Ok(Arc::new(file))
}

/// Windows cannot, and need not.
fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
