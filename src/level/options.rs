//! What to load from a file, and how to overrule the detection of liquid and solids.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::error::{LevelError, quoted, suggest};
use super::files::{Files, Function};
use super::text::same;

/// Chooses levels from a project, and corrects what is taken as liquid or solid.
///
/// Where several overrides select one thing, `ignore` wins, then the first `liquid`, then `one_way`,
/// then `solid`.
///
/// ```
/// use millpond::level::LoadOptions;
///
/// let options = LoadOptions::default()
///     .level("Sewers")
///     .liquid("acid", "intgrid:slime".parse()?)
///     .ignore("layer:Decoration".parse()?);
/// # Ok::<(), millpond::level::LevelError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct LoadOptions {
    pub(super) level: Option<String>,
    pub(super) world: Option<String>,
    pub(super) depth: Option<i32>,
    pub(super) liquids: Vec<(String, Selector)>,
    pub(super) solids: Vec<Selector>,
    pub(super) one_ways: Vec<Selector>,
    pub(super) ignored: Vec<Selector>,
    pub(super) water_line: Option<f32>,
    pub(super) allows_dry: bool,
    pub(super) keeps_art: bool,
    pub(super) frees_liquid: bool,
    pub(super) files: Files,
}

impl LoadOptions {
    /// Loads only this level of an LDtk project, or map of a Tiled world, at its place in the editor.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }

    /// Loads this world of an LDtk project that has several. The default is the first.
    pub fn world(mut self, name: impl Into<String>) -> Self {
        self.world = Some(name.into());
        self
    }

    /// Loads the levels at this `worldDepth` of an LDtk project. The default is 0.
    pub fn depth(mut self, depth: i32) -> Self {
        self.depth = Some(depth);
        self
    }

    /// Takes what `selector` selects as the liquid called `name`: `water`, `lava` or `acid`.
    /// Any other is refused when the level is read.
    pub fn liquid(mut self, name: impl Into<String>, selector: Selector) -> Self {
        self.liquids.push((name.into(), selector));
        self
    }

    /// Takes what `selector` selects as solid, as well as the solids that are detected.
    pub fn solid(mut self, selector: Selector) -> Self {
        self.solids.push(selector);
        self
    }

    /// Takes what `selector` selects as one-way solids.
    pub fn one_way(mut self, selector: Selector) -> Self {
        self.one_ways.push(selector);
        self
    }

    /// Lets [`Level::to_world`](super::Level::to_world) accept a level with no liquid, which then only gets a
    /// warning.
    pub fn allow_dry(mut self, allow: bool) -> Self {
        self.allows_dry = allow;
        self
    }

    /// Keeps the level's tiles, for [`Level::art`](super::Level::art).
    pub fn art(mut self, keep: bool) -> Self {
        self.keeps_art = keep;
        self
    }

    /// Turns on [`WorldDef::free_liquid`](crate::WorldDef#structfield.free_liquid), whatever the level says.
    pub fn free_liquid(mut self, free: bool) -> Self {
        self.frees_liquid = free;
        self
    }

    /// Takes what `selector` selects as neither liquid nor solid.
    pub fn ignore(mut self, selector: Selector) -> Self {
        self.ignored.push(selector);
        self
    }

    /// Takes what `selector` selects as `role`, which is a liquid's name, `solid`, `one_way` or `ignore`: for
    /// corrections that come as text.
    pub fn take_as(self, role: &str, selector: Selector) -> Self {
        match role {
            "solid" => self.solid(selector),
            "one_way" => self.one_way(selector),
            "ignore" => self.ignore(selector),
            liquid => self.liquid(liquid, selector),
        }
    }

    /// Floods with water all that is open below `y` px, within the bounds of each level.
    pub fn water_line(mut self, y: f32) -> Self {
        self.water_line = Some(y);
        self
    }

    /// Has [`Level::open`](super::Level::open) read from these paths and bytes, and never from the disk.
    ///
    /// A file that is not at the path which a level gives is found by its name, if no other has that.
    ///
    /// ```
    /// use millpond::level::{Level, LoadOptions};
    ///
    /// let files = [("cove.tmx", include_bytes!("../../examples/cove/cove.tmx").to_vec())];
    /// let level = Level::open("cove.tmx", &LoadOptions::default().files(files))?;
    /// assert!(level.to_world()?.find_entity("hero").is_some());
    /// # Ok::<(), millpond::level::LevelError>(())
    /// ```
    pub fn files(mut self, files: impl IntoIterator<Item = (impl Into<PathBuf>, Vec<u8>)>) -> Self {
        self.files = Files::in_memory(files.into_iter().map(|(path, bytes)| (path.into(), bytes)));
        self
    }

    /// Has [`Level::open`](super::Level::open) get every file from `read`, and never from the disk: for an
    /// archive, or an engine's assets.
    ///
    /// It may be asked for a file more than once, and for one that is not there. Paths are as the level
    /// gives them, so `read` must refuse any that it should not serve. A Tiled world's patterns cannot be used.
    pub fn read_with(
        mut self,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        self.files = Files::Function(Function::new(Arc::new(read)));
        self
    }

    /// Refuses a choice of levels that a file holding only the level `name` cannot meet.
    pub(super) fn insist_on_one_level(&self, name: &str) -> Result<(), LevelError> {
        let other_level = self.level.as_deref().is_some_and(|level| !same(level, name));
        if other_level || self.world.is_some() || self.depth.is_some_and(|depth| depth != 0) {
            let cause = format!("this file holds only the level {}", quoted(name));
            return Err(LevelError::new(
                cause,
                "--level, --world and --depth are for LDtk projects",
            ));
        }
        Ok(())
    }

    /// Refuses what means nothing to a scene or a saved world, which have no edges to flood to.
    pub(super) fn insist_on_no_editor(&self, name: &str) -> Result<(), LevelError> {
        if self.water_line.is_some() {
            let cause = "--water-line is for Tiled maps and LDtk projects";
            return Err(LevelError::new(cause, "in a scene, add a [[pool]] with `endless = true`"));
        }
        self.insist_on_one_level(name)
    }

    pub(super) fn selectors(&self) -> impl Iterator<Item = &Selector> {
        let liquids = self.liquids.iter().map(|(_, selector)| selector);
        self.ignored.iter().chain(liquids).chain(&self.one_ways).chain(&self.solids)
    }
}

/// Picks out part of a Tiled map or an LDtk project. Letter case does not matter.
///
/// | Text | Selects |
/// | --- | --- |
/// | `layer:NAME` | All in a layer, or in a group of layers |
/// | `class:NAME` | Tiles, objects and layers of a class or type; Wang colours; enum tags; a group of IntGrid values |
/// | `name:NAME` | Objects of a name |
/// | `prop:NAME`, `prop:NAME=VALUE` | What has a property that is not false, or has that value |
/// | `tile:ID`, `tile:IMAGE` | Tiles, by global id, or by the name of their image file or tileset |
/// | `intgrid:VALUE`, `intgrid:LAYER/VALUE` | IntGrid cells, by number or identifier |
/// | `entity:NAME` | LDtk entities |
///
/// It is made with [`str::parse`], and prints as it is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Selector {
    pub(super) by: By,
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum By {
    Layer,
    Class,
    Name,
    Property,
    Tile,
    IntGrid,
    Entity,
}

const PREFIXES: [(&str, By); 7] = [
    ("layer", By::Layer),
    ("class", By::Class),
    ("name", By::Name),
    ("prop", By::Property),
    ("tile", By::Tile),
    ("intgrid", By::IntGrid),
    ("entity", By::Entity),
];

impl Selector {
    pub(super) fn new(by: By, text: impl Into<String>) -> Self {
        Self { by, text: text.into() }
    }

    /// The option that applies this selector, ready to paste into a shell.
    pub(super) fn flag(&self, option: &str, kind: Option<&str>) -> String {
        let value = kind.map_or_else(|| self.to_string(), |kind| format!("{kind}={self}"));
        if value.chars().all(|c| c.is_alphanumeric() || "=:_-./".contains(c)) {
            format!("--{option} {value}")
        } else {
            format!("--{option} '{}'", value.replace('\'', r"'\''"))
        }
    }
}

impl FromStr for Selector {
    type Err = LevelError;

    fn from_str(selector: &str) -> Result<Self, LevelError> {
        let refuse = |fix| LevelError::new(format!("{} is not a selector", quoted(selector)), fix);
        let Some((prefix, text)) =
            selector.split_once(':').filter(|(_, text)| !text.trim().is_empty())
        else {
            return Err(refuse("write a kind and a name, such as `layer:Water`".into()));
        };
        match PREFIXES.iter().find(|(known, _)| known.eq_ignore_ascii_case(prefix.trim())) {
            Some(&(_, by)) => Ok(Self::new(by, text.trim())),
            None => Err(refuse(suggest(prefix, PREFIXES.map(|(known, _)| known)))),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix =
            PREFIXES.iter().find(|&&(_, by)| by == self.by).map_or("", |(prefix, _)| prefix);
        write!(f, "{prefix}:{}", self.text)
    }
}
