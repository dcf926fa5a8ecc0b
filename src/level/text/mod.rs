//! From bytes on a disk to records with named fields, whatever the encoding or syntax.

mod decode;
pub mod file;
mod json;
mod node;
mod xml;

use std::path::{Path, PathBuf};

use super::error::{LevelError, Result};
pub use node::Node;

/// The text of one file, which can say where a piece of itself is.
pub struct Source {
    /// `None` for text that came from memory.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub fn decode(path: Option<&Path>, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self {
            text: decode::decode(bytes).map_err(|error| error.located(path, None))?,
            path: path.map(Path::to_owned),
        })
    }

    /// Blames the file as a whole.
    pub fn blame(&self, error: LevelError) -> LevelError {
        error.located(self.path.as_deref(), None)
    }

    /// Blames the character that starts `offset` bytes into the text.
    ///
    /// It reads all the text before that, so an error must end the reading: to pass over one for
    /// each record would take quadratic time.
    pub fn blame_offset(&self, offset: usize, error: LevelError) -> LevelError {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.bytes().filter(|&byte| byte == b'\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        error.located(self.path.as_deref(), Some([line + 1, column + 1]))
    }

    /// How far into the text `piece` starts, if it was borrowed from it.
    fn offset_of(&self, piece: &str) -> Option<usize> {
        let offset = piece.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset <= self.text.len()).then_some(offset)
    }
}
