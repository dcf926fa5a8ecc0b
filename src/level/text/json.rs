//! Walks JSON in place. Only [`root`] meets bad syntax: the rest are given slices of its result.

use std::borrow::Cow;
use std::iter;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Source;
use super::source::{Field, Value};
use crate::level::error::{LevelError, Result, quoted};

pub fn root(source: &Source) -> Result<&str> {
    serde_json::from_str(&source.text).map(RawValue::get).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let fix = match error.is_eof() {
            true => "the file is cut short, so restore it or save it again",
            false => "mend the syntax here, or save the file again from its editor",
        };
        let position = [error.line(), error.column().max(1)];
        LevelError::new(format!("broken JSON: {cause}"), fix)
            .located(source.path.as_deref(), Some(position))
    })
}

/// The items of an array; or the keys and values of an object, in turn.
pub fn items(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = container.get(1..).unwrap_or_default();
    iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let item =
            <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()?.get();
        rest = &rest[item.len()..];
        Some(item)
    })
}

/// The fields of an object, except those that are `null`.
pub fn fields(object: &str) -> impl Iterator<Item = Result<Field<'_>>> {
    let misfit = (!object.starts_with('{')).then(|| {
        let cause = format!("expected an object in {{ }}, not {}", quoted(object));
        Err(LevelError::new(cause, "save the file again from its editor"))
    });
    let mut items = items(object);
    let pairs = iter::from_fn(move || items.next().zip(items.next()));
    let fields = pairs.filter(|&(_, value)| value != "null").map(|(key, value)| {
        let value = match value.as_bytes() {
            [b'"', ..] => Value::Text(unquote(value)?),
            [b'[' | b'{', ..] => Value::Nested(value),
            _ => Value::Text(value.into()),
        };
        Ok((unquote(key)?, value))
    });
    misfit.into_iter().chain(fields)
}

fn unquote(string: &str) -> Result<Cow<'_, str>> {
    if !string.contains('\\') {
        return Ok(string.trim_matches('"').into());
    }
    serde_json::from_str::<String>(string).map(Cow::Owned).map_err(|_| {
        LevelError::new(
            format!("{} has a broken escape", quoted(string)),
            "type the character again",
        )
    })
}
