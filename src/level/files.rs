//! Where a level's files are: on the disk, or given in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{LevelError, Result};
use super::limits::Limit;
use super::text::file;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Files {
    #[default]
    Disk,
    Memory(Arc<Given>),
}

#[derive(Default, PartialEq)]
pub struct Given {
    /// By their [`steps`], last first, so that those of one name lie together.
    by_steps: BTreeMap<Vec<String>, (PathBuf, Vec<u8>)>,
}

brief_debug!(Given, |it| { files: it.by_steps.len() });

/// The names along a path, last first, in lower case and with `.` and `..` worked out.
fn steps(path: &Path) -> Vec<String> {
    let mut steps = Vec::<String>::new();
    for step in path.to_string_lossy().to_lowercase().split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| last != "..") => _ = steps.pop(),
            name => steps.push(name.into()),
        }
    }
    steps.reverse();
    steps
}

impl Given {
    /// A browser gives files without their folders, so a name that only one has is enough.
    fn find(&self, path: &Path) -> Option<&(PathBuf, Vec<u8>)> {
        let steps = steps(path);
        self.by_steps.get(&steps).or_else(|| {
            let name = steps.first()?;
            let mut alike =
                self.by_steps.range(vec![name.clone()]..).take_while(|it| it.0[0] == *name);
            alike.next().filter(|_| alike.next().is_none()).map(|(_, file)| file)
        })
    }
}

impl Files {
    pub fn in_memory(files: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self::Memory(Arc::new(Given {
            by_steps: files.map(|file| (steps(&file.0), file)).collect(),
        }))
    }

    /// A whole file, within the limit for one that begins as it does.
    pub fn read(&self, path: &Path, limit: impl FnOnce(&[u8]) -> Limit) -> Result<Vec<u8>> {
        let Self::Memory(given) = self else { return file::read(path, limit) };
        let missing = || LevelError::new("it is not among the files given", "add it to them");
        let (_, bytes) = given.find(path).ok_or_else(missing)?;
        limit(bytes).check(bytes.len()).map(|()| bytes.clone())
    }

    /// Finds what `reference` names, starting from the folder of the file `from`.
    pub fn resolve(&self, from: &Path, reference: &str) -> Option<PathBuf> {
        let Self::Memory(given) = self else { return file::resolve(from, reference) };
        given.find(&from.parent()?.join(reference)).map(|(path, _)| path.clone())
    }

    pub fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let names = match self {
            Self::Disk => Vec::from_iter(
                std::fs::read_dir(Path::new(".").join(folder))?.flatten().map(|it| it.file_name()),
            ),
            Self::Memory(given) => {
                let folder = steps(folder);
                let within = given.by_steps.iter().filter(|it| it.0.get(1..) == Some(&folder));
                within.filter_map(|(_, (path, _))| Some(path.file_name()?.into())).collect()
            }
        };
        Ok(names.into_iter().filter_map(|name| name.into_string().ok()).collect())
    }
}
