//! Errors, which are thrown as JavaScript's own.

use millpond::level::LevelError;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

pub type Result<T> = std::result::Result<T, Failure>;

#[wasm_bindgen]
extern "C" {
    type Error;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> Error;
    #[wasm_bindgen(method, setter)]
    fn set_file(this: &Error, file: Option<&str>);
    #[wasm_bindgen(method, setter)]
    fn set_line(this: &Error, line: Option<usize>);
    #[wasm_bindgen(method, setter)]
    fn set_column(this: &Error, column: Option<usize>);
}

pub struct Failure(Error);

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self(Error::new(&message.to_string()))
    }

    /// Options have no file and no line.
    pub fn of_options(error: LevelError) -> Self {
        match error.fix() {
            fix if fix.ends_with("in the file") => Self::new(error.cause()),
            fix => Self::new(format!("{}; {fix}", error.cause())),
        }
    }
}

impl From<millpond::Error> for Failure {
    fn from(error: millpond::Error) -> Self {
        Self::new(error)
    }
}

impl From<LevelError> for Failure {
    fn from(error: LevelError) -> Self {
        let failure = Self::new(&error);
        failure.0.set_file(error.file().and_then(|file| file.to_str()));
        failure.0.set_line(error.line());
        failure.0.set_column(error.column());
        failure
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

pub fn options<T: DeserializeOwned>(json: &str) -> Result<T> {
    // By way of a `Value`, so that a message gives no place in text that the caller never saw.
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(Failure::new)
}

/// JavaScript would wrap anything else round to one.
pub fn whole(what: &str, number: f64, most: u64) -> Result<u64> {
    let is_whole = number.fract() == 0.0 && (0.0..=most as f64).contains(&number);
    let refuse =
        || Failure::new(format!("{what} is {number}, but must be a whole number from 0 to {most}"));
    is_whole.then_some(number as u64).ok_or_else(refuse)
}
