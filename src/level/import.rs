//! What the reading of one file shares: its options, its budgets and its warnings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::art::ArtBuilder;
use super::detect::{Candidate, Kind, fall_named, liquid_named};
use super::error::{LevelError, Result, quoted, suggest};
use super::limits::{self, Budget};
use super::options::{LoadOptions, Selector};
use super::text::{Node, Source};
use crate::view::ArtTile;

pub struct Import<'a> {
    pub options: &'a LoadOptions,
    pub records: Budget,
    pub cells: Budget,
    pub runs: Budget,
    /// How many findings its levels have so far.
    pub findings: usize,
    /// `None` unless the options ask for it.
    pub art: Option<ArtBuilder>,
    referenced_bytes: Budget,
    unused_selectors: BTreeSet<&'a Selector>,
    warnings: Vec<LevelError>,
}

impl<'a> Import<'a> {
    pub fn new(options: &'a LoadOptions) -> Result<Self> {
        if let Some((kind, _)) = options
            .liquids
            .iter()
            .find(|(kind, _)| liquid_named(kind).is_none() && fall_named(kind).is_none())
        {
            let cause = format!("{} is not a liquid that an override can name", quoted(kind));
            return Err(LevelError::new(cause, suggest(kind, Kind::ALL.map(Kind::name))));
        }
        Ok(Self {
            options,
            records: Budget::new(limits::RECORDS),
            cells: Budget::new(limits::CELLS),
            runs: Budget::new(limits::RUNS),
            findings: 0,
            art: options.keeps_art.then(ArtBuilder::default),
            referenced_bytes: Budget::new(limits::TOTAL_BYTES),
            unused_selectors: options.selectors().collect(),
            warnings: Vec::new(),
        })
    }

    /// Counts a record that will be kept or worked on.
    pub fn count(&mut self, node: &Node) -> Result<()> {
        node.placed(self.records.spend(1))
    }

    /// Keeps a warning about `node`, unless the same was said of another.
    pub fn warn(&mut self, node: &Node, warning: LevelError) {
        if self.has_room_for(&warning) {
            self.warnings.push(node.blame(warning));
        }
    }

    /// The same about all of a file.
    pub fn warn_of_file(&mut self, file: Option<&Path>, warning: LevelError) {
        if self.has_room_for(&warning) {
            self.warnings.push(warning.located(file, None));
        }
    }

    fn has_room_for(&self, warning: &LevelError) -> bool {
        self.warnings.len() < limits::WARNINGS
            && self.warnings.iter().all(|other| other.cause() != warning.cause())
    }

    /// The place of an image that `node` names, if art is wanted.
    pub fn image(
        &mut self,
        node: &Node,
        reference: &str,
        transparent: Option<[u8; 3]>,
    ) -> Option<u32> {
        let art = self.art.as_mut().filter(|_| !reference.is_empty())?;
        Some(art.image(&self.options.files, node.source.path.as_deref(), reference, transparent))
    }

    pub fn add_art(&mut self, tile: Option<ArtTile>) {
        self.art.iter_mut().zip(tile).for_each(|(art, tile)| art.add(tile));
    }

    /// For a layer of a kind that a later version of its editor may have added.
    pub fn warn_of_unknown_layer(&mut self, layer: &Node, kind: &str) {
        let cause = format!("layers of the unknown type {} are left out", quoted(kind));
        self.warn(layer, LevelError::new(cause, "save the file again from its editor"));
    }

    /// Notes which overrides have found something to act on.
    pub fn saw(&mut self, candidate: &Candidate) {
        self.unused_selectors.retain(|selector| !candidate.matches(selector));
    }

    /// The file that a field of `node` names, if it exists. A level from bytes alone has none.
    pub fn locate(&self, node: &Node, key: &str) -> Result<Option<PathBuf>> {
        let reference = node.name(key)?;
        Ok(node.source.path.as_deref().and_then(|from| self.options.files.resolve(from, reference)))
    }

    /// Reads a file that `node` refers to.
    pub fn read(&mut self, node: &Node, path: &Path) -> Result<Source> {
        let bytes =
            self.options.files.read(path, |_| limits::REFERENCED_BYTES).map_err(|error| {
                let reference = quoted(&path.to_string_lossy());
                node.error(format!("{reference}: {}", error.cause()), error.fix())
            })?;
        node.placed(self.referenced_bytes.spend(bytes.len()))?;
        Source::decode(Some(path), bytes)
    }

    pub fn into_warnings(mut self, file: Option<&Path>) -> Vec<LevelError> {
        self.warnings.extend(self.unused_selectors.iter().map(|selector| {
            let fix = "check its spelling against the editor, or against `millpond inspect`";
            LevelError::new(format!("`{selector}` selects nothing"), fix).located(file, None)
        }));
        self.warnings
    }
}
