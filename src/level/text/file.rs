//! Reading files, and finding the ones that a level refers to.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::level::error::{LevelError, Result};
use crate::level::limits::Limit;

const HEAD_BYTES: u64 = 16;

/// Reads a whole regular file, within the limit for one that begins as it does. A pipe or a device
/// could block, or never end.
pub fn read(path: &Path, limit: impl FnOnce(&[u8]) -> Limit) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let fix = "name a file, not a folder, a pipe or a device";
        return Err(LevelError::new("this is not a regular file", fix));
    }
    let (mut file, mut bytes) = (fs::File::open(path).map_err(unreadable)?, Vec::new());
    (&mut file).take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    limit(&bytes).check(metadata.len())?;
    let rest = metadata.len().saturating_sub(HEAD_BYTES);
    bytes.try_reserve_exact(rest as usize).map_err(|error| unreadable(error.into()))?;
    file.take(rest).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub fn unreadable(error: io::Error) -> LevelError {
    let fix = match error.kind() {
        ErrorKind::NotFound => "check the path",
        _ => "check the path and the file's permissions",
    };
    LevelError::new(format!("cannot read the file: {error}"), fix)
}

/// Finds what `reference` names, starting from the folder of the file `from`.
///
/// Levels made on Windows and macOS come with backslashes and with names in the wrong case.
pub fn resolve(from: &Path, reference: &str) -> Option<PathBuf> {
    let reference = reference.replace('\\', "/");
    let mut path = from.parent()?.to_owned();
    for part in Path::new(&reference) {
        let exact = path.join(part);
        path = match fs::symlink_metadata(&exact) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                in_any_case(&path, part.to_str()?)?
            }
            _ => exact,
        };
    }
    Some(path)
}

fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = name.to_lowercase();
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?;
    let names = entries.flatten().map(|entry| entry.file_name());
    let matching = names.filter(|other| other.to_string_lossy().to_lowercase() == name);
    Some(folder.join(matching.min()?))
}
