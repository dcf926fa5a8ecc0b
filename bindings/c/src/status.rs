//! How a call fails: a status, and a message that is kept for its thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use millpond::Error;
use millpond::level::LevelError;

/// How a call went. Any but the first has changed nothing, unless it is a panic. A later release may
/// add more.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MpStatus {
    /// It was done.
    Ok = 0,
    /// A pointer was null.
    NullPointer = 1,
    /// A buffer was too short. The count says how long it must be.
    ShortBuffer = 2,
    /// An argument makes no sense, such as an unknown enum, or a def that did not start as a default.
    Invalid = 3,
    /// A number was out of range, or not finite.
    OutOfRange = 4,
    /// An id names nothing.
    Stale = 5,
    /// Another thing of the kind has the name.
    NameTaken = 6,
    /// It would pass one of the world's limits.
    TooMany = 7,
    /// Saved bytes are damaged, or in a newer format.
    BadSave = 8,
    /// A level could not be read.
    BadLevel = 9,
    /// millpond has a bug. If the world was being changed, it can now only be freed.
    Panic = 10,
}

pub struct Failure(pub MpStatus, pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(MpStatus::Invalid, message.into())
}

fn status_of(error: &Error) -> MpStatus {
    match error {
        Error::OutOfRange { .. } | Error::Unstable { .. } => MpStatus::OutOfRange,
        Error::Stale { .. } => MpStatus::Stale,
        Error::NameTaken { .. } => MpStatus::NameTaken,
        Error::TooMany { .. } => MpStatus::TooMany,
        Error::BadSave { .. } => MpStatus::BadSave,
        Error::Entity { cause, .. } => status_of(cause),
        _ => MpStatus::Invalid,
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(status_of(&error), error.to_string())
    }
}

impl From<LevelError> for Failure {
    fn from(error: LevelError) -> Self {
        Self(MpStatus::BadLevel, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Runs the body of a call, which no panic gets out of.
pub fn guard(call: impl FnOnce() -> Result) -> MpStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or_default();
        Err(Failure(MpStatus::Panic, format!("millpond has a bug: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return MpStatus::Ok };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    status
}

/// Why this thread's last failed call failed, or "" if none has. It is good until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn mp_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"its thread is ending".as_ptr())
}
