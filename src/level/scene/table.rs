//! Typed reading of a TOML table. The keys that are asked for are the keys that are known.

use std::cell::RefCell;
use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::value::FromToml;
use crate::base::id::Id;
use crate::level::error::{LevelError, Result, quoted, suggest};
use crate::level::limits::NAME_BYTES;
use crate::level::text::Source;

/// Turns a number that stands for a thing of some kind into the bits of its id.
pub type ReadId = fn(&'static str, f64) -> std::result::Result<u64, String>;

pub struct Table<'a> {
    /// A scene has none, and refers to things only by name.
    read_id: Option<ReadId>,
    source: &'a Source,
    /// Where it starts in the source.
    offset: usize,
    entries: &'a DeTable<'a>,
    known: RefCell<Vec<&'static str>>,
    /// The first key that was needed and absent.
    missing: RefCell<Option<&'static str>>,
}

impl<'a> Table<'a> {
    /// Reads a table with `read`, and then refuses the keys that `read` did not ask for.
    pub fn read<T>(
        source: &'a Source,
        offset: usize,
        entries: &'a DeTable<'a>,
        read_id: Option<ReadId>,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let (known, missing) = Default::default();
        let table = Self { read_id, source, offset, entries, known, missing };
        let value = read(&table).map_err(|error| table.blame(error))?;
        table.finish()?;
        Ok(value)
    }

    /// Ends the asking. Call it before acting on values, since [`need`](Self::need) may have
    /// made some up.
    ///
    /// A misspelt key is both unknown and missing, and the first says more.
    pub fn finish(&self) -> Result<()> {
        let known = self.known.borrow();
        let unknown = self.entries.keys().filter(|key| !known.contains(&&**key.get_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let name = key.get_ref();
            let error = LevelError::new(
                format!("unknown key {}", quoted(name)),
                suggest(name, known.iter().copied()),
            );
            return Err(self.source.blame_offset(key.span().start, error));
        }
        match *self.missing.borrow() {
            Some(key) => Err(self.error(format!("`{key}` is missing"), "add it to this table")),
            None => Ok(()),
        }
    }

    fn value(&self, key: &'static str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.allow(&[key]);
        self.entries.get(key)
    }

    /// Makes keys known without reading them.
    pub fn allow(&self, keys: &[&'static str]) {
        let mut known = self.known.borrow_mut();
        for key in keys {
            if !known.contains(key) {
                known.push(key);
            }
        }
    }

    /// Makes [`finish`](Self::finish) fail unless the key is there.
    pub fn require(&self, key: &'static str) {
        if !self.has(key) {
            self.missing.borrow_mut().get_or_insert(key);
        }
    }

    pub fn has(&self, key: &'static str) -> bool {
        self.value(key).is_some()
    }

    /// Where a key's value is in the source.
    pub fn span_of(&self, key: &'static str) -> Option<std::ops::Range<usize>> {
        self.value(key).map(Spanned::span)
    }

    pub fn get<T: FromToml<'a>>(&self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(|value| self.convert(key, value)).transpose()
    }

    /// A name, which everything that is made from it copies.
    pub fn name(&self, key: &'static str) -> Result<Option<&'a str>> {
        let name = self.get::<&str>(key)?;
        let check = NAME_BYTES.check(name.map_or(0, str::len));
        check.map(|()| name).map_err(|error| self.blame_key(key, error))
    }

    /// Overwrites `field` if the key is there.
    pub fn set<T: FromToml<'a>>(&self, key: &'static str, field: &mut T) -> Result<()> {
        if let Some(value) = self.get(key)? {
            *field = value;
        }
        Ok(())
    }

    /// As [`set`](Self::set), for a field in radians whose key is in degrees.
    pub fn set_angle(&self, key: &'static str, field: &mut f32) -> Result<()> {
        *field = self.get::<f32>(key)?.map_or(*field, |degrees| (degrees % 360.0).to_radians());
        Ok(())
    }

    /// A key with no default. If it is absent, [`finish`](Self::finish) fails.
    pub fn need<T: FromToml<'a> + Default>(&self, key: &'static str) -> Result<T> {
        self.require(key);
        Ok(self.get(key)?.unwrap_or_default())
    }

    /// Two keys with no default.
    pub fn pair(&self, first: &'static str, second: &'static str) -> Result<[f32; 2]> {
        Ok([self.need(first)?, self.need(second)?])
    }

    /// The items of an array, each passed through `check`, whose errors point at the item.
    pub fn list<T: FromToml<'a>, U>(
        &self,
        key: &'static str,
        mut check: impl FnMut(T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let Some(value) = self.value(key) else {
            return Ok(Vec::new());
        };
        let items =
            value.get_ref().as_array().ok_or_else(|| self.misfit(key, value, "a list in [ ]"))?;
        let item = |item: &'a Spanned<_>| {
            check(self.convert(key, item)?)
                .map_err(|error| self.source.blame_offset(item.span().start, error))
        };
        items.iter().map(item).collect()
    }

    /// One of some names, in any letter case.
    pub fn choice<T: Copy>(&self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let choose = |name: &str| {
            let found =
                choices.iter().find(|(known, _)| known.to_lowercase() == name.to_lowercase());
            found
                .map(|&(_, choice)| choice)
                .ok_or_else(|| self.unknown(key, name, choices.iter().map(|choice| choice.0)))
        };
        self.get(key)?.map(choose).transpose()
    }

    /// What `find` makes of the name under `key`, which should be among `known`.
    pub fn named<'k, T: Id>(
        &self,
        key: &'static str,
        find: impl FnOnce(&str) -> Option<T>,
        known: impl Iterator<Item = &'k str>,
    ) -> Result<Option<T>> {
        if let Some((read_id, number)) = self.read_id.zip(self.get(key).ok().flatten()) {
            let bits = read_id(T::KIND, number).map_err(|cause| {
                LevelError::new(format!("`{key}`: {cause}"), "give its id or its name")
            })?;
            return Ok(Some(T::new(bits as u32, (bits >> 32) as u32)));
        }
        self.get(key)?
            .map(|name| find(name).ok_or_else(|| self.unknown(key, name, known)))
            .transpose()
    }

    /// The table under `key`.
    pub fn table<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.value(key).map(|value| self.nested(key, value, read)).transpose()
    }

    /// The tables written as `[[key]]`, or the one written as `[key]`.
    pub fn tables<T>(
        &self,
        key: &'static str,
        mut read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        match self.value(key).map(Spanned::get_ref) {
            Some(DeValue::Array(items)) => {
                items.iter().map(|item| self.nested(key, item, &mut read)).collect()
            }
            _ => Ok(Vec::from_iter(self.table(key, read)?)),
        }
    }

    fn nested<T>(
        &self,
        key: &str,
        value: &'a Spanned<DeValue<'a>>,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let entries =
            value.get_ref().as_table().ok_or_else(|| self.misfit(key, value, "a table of keys"))?;
        Self::read(self.source, value.span().start, entries, self.read_id, read)
    }

    fn convert<T: FromToml<'a>>(&self, key: &str, value: &'a Spanned<DeValue<'a>>) -> Result<T> {
        T::from_toml(value.get_ref()).ok_or_else(|| self.misfit(key, value, T::HINT))
    }

    fn misfit(&self, key: &str, value: &Spanned<DeValue>, hint: &str) -> LevelError {
        let text = self.source.text.get(value.span()).unwrap_or_default();
        let error =
            LevelError::new(format!("`{key}` cannot be {}", quoted(text)), format!("write {hint}"));
        self.source.blame_offset(value.span().start, error)
    }

    /// The error for a key whose value `name` is not among `known`.
    pub fn unknown<'k>(
        &self,
        key: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> LevelError {
        self.blame_key(
            key,
            LevelError::new(format!("`{key}` cannot be {}", quoted(name)), suggest(name, known)),
        )
    }

    pub fn blame_key(&self, key: &str, error: LevelError) -> LevelError {
        let offset = self.entries.get(key).map_or(self.offset, |value| value.span().start);
        self.source.blame_offset(offset, error)
    }

    /// Points at the key of the setting that was refused, or else at the table. A key may leave out
    /// what its table makes plain, as `depth` does of "pool depth".
    fn blame(&self, error: LevelError) -> LevelError {
        let setting = error.setting().unwrap_or_default();
        let keys = [setting].into_iter().chain(setting.rsplit(' '));
        let mut keys = keys.map(|key| key.replace([' ', '-'], "_"));
        self.blame_key(
            &keys.find(|key| self.entries.contains_key(key.as_str())).unwrap_or_default(),
            error,
        )
    }

    pub fn error(&self, cause: impl Display, fix: impl Display) -> LevelError {
        self.source.blame_offset(self.offset, LevelError::new(cause, fix))
    }

    /// Refuses keys that would do nothing, as in "`width` does nothing in an endless pool".
    pub fn refuse(&self, keys: &[&'static str], when: &str) -> Result<()> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(()), |key| {
            let cause = format!("`{key}` does nothing {when}");
            Err(self.blame_key(key, LevelError::new(cause, "remove it")))
        })
    }

    /// Refuses a table that has keys from more than one of these groups.
    pub fn one_of(&self, groups: &[&[&'static str]]) -> Result<()> {
        groups.iter().for_each(|group| self.allow(group));
        let mut given = groups.iter().filter_map(|group| group.iter().find(|key| self.has(key)));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let error = LevelError::new(
                    format!("both `{first}` and `{second}` are given"),
                    "remove one",
                );
                Err(self.blame_key(second, error))
            }
            _ => Ok(()),
        }
    }
}
