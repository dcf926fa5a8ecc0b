//! The text of one file, and the fields that are read from it.

use std::borrow::Cow;
use std::path::Path;
/// The text of one file, which can say where a piece of itself is.
use std::path::PathBuf;

use super::decode::decode;
use crate::level::error::{LevelError, Result};

pub struct Source {
    /// `None` for text that came from memory.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub fn decode(path: Option<&Path>, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self {
            text: decode(bytes).map_err(|error| error.located(path, None))?,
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
    pub(super) fn offset_of(&self, piece: &str) -> Option<usize> {
        let offset = piece.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset <= self.text.len()).then_some(offset)
    }
}

pub(super) type Field<'a> = (Cow<'a, str>, Value<'a>);

pub(super) enum Value<'a> {
    /// A string, a number or a boolean.
    Text(Cow<'a, str>),
    /// A JSON array or object, still unparsed.
    Nested(&'a str),
}
