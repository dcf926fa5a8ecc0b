//! Unique names for the things that have one.

use std::collections::BTreeMap;

use super::codec::{Codec, Decoder};
use super::{Error, Result};

/// Names by index, and indices by name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    by_index: BTreeMap<u32, String>,
    by_name: BTreeMap<String, u32>,
}

impl Names {
    pub fn name(&self, index: u32) -> Option<&str> {
        self.by_index.get(&index).map(String::as_str)
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.by_index.keys().copied()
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
        self.by_name.insert(name.clone(), index);
        self.by_index.insert(index, name);
    }

    pub fn remove(&mut self, index: u32) {
        if let Some(name) = self.by_index.remove(&index) {
            self.by_name.remove(&name);
        }
    }
}

impl Codec for Names {
    fn encode(&self, out: &mut Vec<u8>) {
        (self.by_index.len() as u32).encode(out);
        for (index, name) in &self.by_index {
            index.encode(out);
            name.encode(out);
        }
    }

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
