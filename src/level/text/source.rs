//! The text of one file, and the fields that are read from it.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::decode::decode;
use crate::level::error::{LevelError, Result};

/// The text of one file, which can say where a piece of itself is.
pub struct Source {
    /// `None` for text that came from memory.
    pub path: Option<PathBuf>,
    pub text: String,
    /// The last offset that was asked for, with its line and column.
    last: Cell<(usize, [usize; 2])>,
}

impl Source {
    pub fn new(path: Option<&Path>, text: String) -> Self {
        Self { path: path.map(Path::to_owned), text, last: Cell::new((0, [1, 1])) }
    }

    pub fn decode(path: Option<&Path>, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self::new(path, decode(bytes).map_err(|error| error.located(path, None))?))
    }

    /// Blames the file as a whole.
    pub fn blame(&self, error: LevelError) -> LevelError {
        error.located(self.path.as_deref(), None)
    }

    /// Blames the character that starts `offset` bytes into the text.
    pub fn blame_offset(&self, offset: usize, error: LevelError) -> LevelError {
        error.located(self.path.as_deref(), Some(self.position(offset)))
    }

    /// The line and column of an offset. It reads on from the last one, unless this comes before that.
    pub(super) fn position(&self, offset: usize) -> [usize; 2] {
        let offset = self.text.floor_char_boundary(offset);
        let (from, [line, column]) =
            Some(self.last.get()).filter(|last| last.0 <= offset).unwrap_or((0, [1, 1]));
        let between = &self.text[from..offset];
        let breaks = between.bytes().filter(|&byte| byte == b'\n').count();
        let along = between.chars().rev().take_while(|&c| c != '\n').count();
        self.last.set((offset, [line + breaks, along + if breaks == 0 { column } else { 1 }]));
        self.last.get().1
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
