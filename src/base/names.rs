//! Unique names for the things that have one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::codec::{Decode, Decoder, Encoder, require};
use super::id::Id;
use super::table::Table;
use super::{Error, Result};

/// Names by index, and indices by name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    by_index: BTreeMap<u32, Arc<str>>,
    by_name: BTreeMap<Arc<str>, u32>,
}

impl Names {
    pub fn name(&self, index: u32) -> Option<&str> {
        self.by_index.get(&index).map(|name| &**name)
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub fn check_unused(&self, kind: &'static str, name: Option<&str>) -> Result<()> {
        match name {
            Some(name) if self.find(name).is_some() => {
                Err(Error::NameTaken { kind, name: name.to_owned() })
            }
            _ => Ok(()),
        }
    }

    pub fn insert(&mut self, index: u32, name: String) {
        let name = Arc::<str>::from(name);
        self.by_name.insert(name.clone(), index);
        self.by_index.insert(index, name);
    }

    /// Gives a name to what may have one already.
    pub fn rename(
        self: &mut Arc<Self>,
        kind: &'static str,
        index: u32,
        name: String,
    ) -> Result<()> {
        if self.name(index) != Some(&name) {
            self.check_unused(kind, Some(&name))?;
            self.forget(index);
            Arc::make_mut(self).insert(index, name);
        }
        Ok(())
    }

    /// Leaves shared names shared, if `index` has none.
    pub fn forget(self: &mut Arc<Self>, index: u32) {
        if self.name(index).is_some() {
            Arc::make_mut(self).remove(index);
        }
    }

    pub fn encode<I: Id>(&self, out: &mut impl Encoder) {
        out.count(self.by_index.len());
        for (index, name) in &self.by_index {
            out.thing::<I>(*index, |out| {
                out.hidden("index", index);
                out.field("name", name);
            });
        }
    }

    /// Refuses saved names of things that the table lacks.
    pub fn within<I: Id, T>(self, table: &Table<I, T>) -> Result<Arc<Self>> {
        let is_sound = self.by_index.keys().all(|&index| table.has(index));
        require(is_sound, &format!("the name of a missing {}", I::KIND)).map(|()| Arc::new(self))
    }

    fn remove(&mut self, index: u32) {
        if let Some(name) = self.by_index.remove(&index) {
            self.by_name.remove(&name);
        }
    }
}

impl Decode for Names {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let mut names = Self::default();
        for (index, name) in Vec::<(u32, String)>::decode(input)? {
            names.check_unused("thing", Some(&name))?;
            names.remove(index);
            names.insert(index, name);
        }
        Ok(names)
    }
}
