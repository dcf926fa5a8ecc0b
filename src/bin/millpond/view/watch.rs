//! Noticing that a level's file has changed.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

/// `None` while the file is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Polls, which also sees an editor replace the file, and works on every file system.
#[derive(Debug)]
pub struct Watch {
    path: PathBuf,
    loaded: Stamp,
    seen: Stamp,
    looked: Instant,
}

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let mut watch = Self { path, loaded: None, seen: None, looked: Instant::now() };
        watch.loaded = watch.stamp();
        watch
    }

    /// True once for each change, when the file has stopped changing.
    pub fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        self.looked = Instant::now();
        let stamp = self.stamp();
        std::mem::replace(&mut self.seen, stamp) == stamp
            && std::mem::replace(&mut self.loaded, stamp) != stamp
    }

    fn stamp(&self) -> Stamp {
        let file = self.path.metadata().ok().filter(|file| file.is_file())?;
        Some((file.modified().ok()?, file.len()))
    }
}
