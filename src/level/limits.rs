//! Every limit on what a level may ask for. Each is checked before the memory is allocated.
//!
//! docs/limits.md lists them, and tests/level/limits.rs passes each.

use super::error::{LevelError, Result};

const MIB: u64 = 1 << 20;
const SPLIT: &str = "split the level into smaller ones";
const DAMAGED: &str = "the file is probably damaged, so save it again from its editor";

pub const FILE_BYTES: Limit = Limit::new(256 * MIB, "bytes in a file", SPLIT);
const SAVE_BYTES: Limit = Limit::new(4096 * MIB, "bytes in a saved world", SPLIT);
pub const REFERENCED_BYTES: Limit = Limit::new(64 * MIB, "bytes in a referenced file", SPLIT);
pub const TOTAL_BYTES: Limit = Limit::new(1024 * MIB, "bytes in all referenced files", SPLIT);
pub const SCENE_BYTES: Limit = Limit::new(12 * MIB, "bytes in a scene", SPLIT);
pub const SCENE_TOKENS: Limit = Limit::new(1 << 22, "words and signs in a scene", SPLIT);
pub const SCENE_TABLES: Limit = Limit::new(1 << 17, "tables in a scene", SPLIT);
pub const NESTING: Limit = Limit::new(32, "groups inside each other", "flatten the groups");
pub const XML_NESTING: Limit = Limit::new(128, "elements inside each other", DAMAGED);
pub const FIELDS: Limit = Limit::new(1 << 16, "fields in one record", DAMAGED);
pub const NAME_BYTES: Limit = Limit::new(1024, "bytes in a name or path", "shorten it");
pub const LEVELS: Limit = Limit::new(1 << 14, "levels", "split the project");
pub const RECORDS: Limit =
    Limit::new(1 << 20, "layers, objects, kinds of tile and properties", SPLIT);
pub const LAYER_CELLS: Limit = Limit::new(1 << 26, "cells in a layer", SPLIT);
pub const CELLS: Limit = Limit::new(1 << 28, "cells in all layers", SPLIT);
pub const RUNS: Limit = Limit::new(1 << 23, "horizontal runs of liquid and solid", SPLIT);
pub const TUNINGS: Limit = Limit::new(1 << 16, "differently tuned liquids in a level", SPLIT);
pub const ART_TILES: Limit = Limit::new(1 << 21, "tiles to draw", "load fewer levels at a time");
pub const POLYGON_POINTS: Limit = Limit::new(1 << 16, "points in a polygon", "simplify it");

/// A world within its own limits can save as more than any map may be.
pub fn file_bytes(head: &[u8]) -> Limit {
    if crate::world::World::is_saved(head) { SAVE_BYTES } else { FILE_BYTES }
}

/// Warnings kept for one file. Later ones are dropped.
pub const WARNINGS: usize = 50;
/// Findings kept for one file. Later ones are acted on, but not listed.
pub const FINDINGS: usize = 20_000;

/// The most there may be of something.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: u64,
    what: &'static str,
    fix: &'static str,
}

impl Limit {
    const fn new(most: u64, what: &'static str, fix: &'static str) -> Self {
        Self { most, what, fix }
    }

    pub fn check(self, count: impl TryInto<u64>) -> Result<()> {
        let is_within = count.try_into().is_ok_and(|count| count <= self.most);
        if is_within { Ok(()) } else { Err(self.exceeded()) }
    }

    pub fn exceeded(self) -> LevelError {
        LevelError::new(format!("over the limit of {} {}", self.most, self.what), self.fix)
    }
}

/// A running total that is held to a limit.
pub struct Budget {
    limit: Limit,
    spent: u64,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn spend(&mut self, count: impl TryInto<u64>) -> Result<()> {
        self.spent = self.spent.saturating_add(count.try_into().unwrap_or(u64::MAX));
        self.limit.check(self.spent)
    }
}
