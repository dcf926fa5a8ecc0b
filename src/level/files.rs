//! Where a level's files are: on the disk, given in memory, or behind a function of the game's.

use std::collections::BTreeMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::error::{LevelError, Result};
use super::limits::Limit;
use super::text::file;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Files {
    #[default]
    Disk,
    Memory(Arc<Given>),
    Function(Function),
}

type Read = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// No state of the level's is inside it, so a panic there breaks nothing of ours.
pub struct Function(AssertUnwindSafe<Arc<Read>>);

brief_debug!(Function, |_it| {});

impl Function {
    pub fn new(read: Arc<Read>) -> Self {
        Self(AssertUnwindSafe(read))
    }
}

impl Clone for Function {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.0))
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// With `.` and `..` worked out, since an archive has no such entries.
fn joined(folder: &Path, reference: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for step in folder.join(reference.replace('\\', "/")).components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            step => path.push(step),
        }
    }
    path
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
        let bytes = match self {
            Self::Disk => return file::read(path, limit),
            Self::Memory(given) => {
                let missing =
                    || LevelError::new("it is not among the files given", "add it to them");
                given.find(path).ok_or_else(missing)?.1.clone()
            }
            Self::Function(Function(read)) => read.0(path).map_err(file::unreadable)?,
        };
        limit(&bytes).check(bytes.len()).map(|()| bytes)
    }

    /// Finds what `reference` names, starting from the folder of the file `from`.
    pub fn resolve(&self, from: &Path, reference: &str) -> Option<PathBuf> {
        match self {
            Self::Disk => file::resolve(from, reference),
            Self::Memory(given) => Some(given.find(&from.parent()?.join(reference))?.0.clone()),
            Self::Function(Function(read)) => {
                Some(joined(from.parent()?, reference)).filter(|path| read.0(path).is_ok())
            }
        }
    }

    pub fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let names = match self {
            Self::Disk => Vec::from_iter(
                std::fs::read_dir(Path::new(".").join(folder))?.flatten().map(|it| it.file_name()),
            ),
            Self::Function(_) => return Err(io::ErrorKind::Unsupported.into()),
            Self::Memory(given) => {
                let folder = steps(folder);
                let within = given.by_steps.iter().filter(|it| it.0.get(1..) == Some(&folder));
                within.filter_map(|(_, (path, _))| Some(path.file_name()?.into())).collect()
            }
        };
        Ok(names.into_iter().filter_map(|name| name.into_string().ok()).collect())
    }
}
