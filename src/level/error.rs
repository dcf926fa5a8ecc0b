//! What is wrong with a level, where, and what to do about it.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::Error;

pub(super) type Result<T> = std::result::Result<T, LevelError>;

/// Why a level was refused, or a warning about one that was not.
///
/// It prints as `file:line:column: cause; fix`, on one line and without control characters. The
/// words are for people, and may change in any release.
///
/// ```
/// let error = millpond::level::Level::from_scene("\ngravty = 900").unwrap_err();
/// assert_eq!((error.line(), error.column()), (Some(2), Some(1)));
/// assert_eq!(error.fix(), "did you mean `gravity`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: Option<PathBuf>,
    position: Option<[usize; 2]>,
    cause: String,
    fix: String,
    /// The setting that the world refused, such as "pool depth".
    setting: Option<&'static str>,
}

impl LevelError {
    pub(super) fn new(cause: impl fmt::Display, fix: impl fmt::Display) -> Self {
        let (cause, fix) = (printable(cause), printable(fix));
        Self(Box::new(Details { file: None, position: None, cause, fix, setting: None }))
    }

    /// Says where the fault is, unless a more exact place is known already.
    pub(super) fn located(mut self, file: Option<&Path>, position: Option<[usize; 2]>) -> Self {
        if self.0.file.is_none() && self.0.position.is_none() {
            self.0.file = file.map(Path::to_owned);
            self.0.position = position;
        }
        self
    }

    pub(super) fn setting(&self) -> Option<&'static str> {
        self.0.setting
    }

    /// The file at fault, which may be one that the level refers to.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.position.map(|[line, _]| line)
    }

    /// The character at fault in that line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.position.map(|[_, column]| column)
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn fix(&self) -> &str {
        &self.0.fix
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().map(|file| printable(file.display()));
        match (file, self.0.position) {
            (Some(file), Some([line, column])) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some([line, column])) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", self.cause(), self.fix())
    }
}

impl std::error::Error for LevelError {}

impl From<Error> for LevelError {
    fn from(error: Error) -> Self {
        let fix = match error {
            Error::TooMany { what: "columns", .. } => "raise `column_width`, or split the level",
            Error::TooMany { what: "parts in a hull" | "corners in a polygon", .. } => {
                "simplify it"
            }
            Error::TooMany { what: "liquids", .. } => "use fewer",
            Error::TooMany { .. } => "split the level into smaller ones",
            Error::NameTaken { .. } => "rename one",
            Error::BadSave { .. } => "get a sound copy, or save the world again",
            _ => "correct it in the file",
        };
        let mut refusal = Self::new(&error, fix);
        refusal.0.setting = match error {
            Error::OutOfRange { what, .. } => Some(what),
            Error::Unstable { .. } => Some("spread"),
            Error::NameTaken { .. } => Some("name"),
            _ => None,
        };
        refusal
    }
}

/// Spells out the characters with which a file could steer a terminal.
pub(super) fn printable(text: impl fmt::Display) -> String {
    let mut safe = String::new();
    for c in text.to_string().chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            let _ = write!(safe, "{}", c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Text from a file as a message shows it: in backticks, and cut short.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Advice for a name that is not among `known`: the nearest one, or else the choices.
pub(super) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let head = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let (name, known) = (head(name), Vec::from_iter(known));
    let distances = known.iter().map(|&other| (strsim::osa_distance(&name, &head(other)), other));
    match distances.min_by_key(|&(distance, _)| distance) {
        None => "there are none to choose from".into(),
        Some((distance, nearest)) if distance <= name.len().div_ceil(3) => {
            format!("did you mean {}?", quoted(nearest))
        }
        Some(_) => {
            let listed: Vec<_> = known.iter().take(LISTED).map(|name| quoted(name)).collect();
            let more = if known.len() > LISTED { ", ..." } else { "" };
            format!("use one of {}{more}", listed.join(", "))
        }
    }
}
