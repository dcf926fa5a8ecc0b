//! Scene files, Tiled maps and LDtk projects.
//!
//! ```
//! use millpond::level::Level;
//!
//! let level = Level::from_scene(
//!     r#"
//!     [[pool]]
//!     name = "pond"
//!     x = 0
//!     y = 100
//!     width = 600
//!     depth = 150
//!     "#,
//! )?;
//! let mut world = level.to_world()?;
//! world.step();
//! assert!(world.find_pool("pond").is_some());
//! # Ok::<(), millpond::level::LevelError>(())
//! ```
//!
//! [`Level`] reads any of them, or a saved world. [`LoadOptions`] corrects what is taken as liquid
//! or solid in an editor's file, and [`Report`] says what was, and why.

// An editor's file passes through `text` (encodings and syntax), `tiled` or `ldtk` (what is
// where), `detect` (what is liquid or solid) and `shape` (rectangles), and ends as one
// `editor_level` for each level. Those and scenes come down to `geometry`, which becomes pools.

mod advice;
mod cells;
mod detect;
mod editor_level;
mod error;
mod finding;
mod format;
mod geometry;
mod import;
mod ldtk;
mod limits;
mod options;
mod report;
mod scene;
mod shape;
mod text;
mod tiled;

use std::path::{Path, PathBuf};

use crate::fluid::pool::RegionDef;
use crate::world::World;
use editor_level::EditorLevel;
pub use error::LevelError;
use error::Result;
pub use finding::{Finding, Outcome};
use geometry::Geometry;
use import::Import;
use ldtk::Scope;
pub use options::{LoadOptions, Selector};
pub use report::{LevelReport, Report};
use scene::Scene;
use text::Source;

/// A scene, a Tiled map, levels of an LDtk project or a saved world, read and ready to run.
#[derive(Clone)]
pub struct Level {
    file: Option<PathBuf>,
    contents: Contents,
    warnings: Vec<LevelError>,
}

brief_debug!(Level, |it| { file: it.file, warnings: it.warnings });

#[derive(Clone)]
enum Contents {
    Editor(Vec<EditorLevel>),
    Scene(Box<Scene>),
    Saved(Box<World>),
}

impl Level {
    /// Reads a file, and those that it refers to. Its kind is told from its content.
    ///
    /// ```
    /// use millpond::level::{Level, LoadOptions};
    ///
    /// let level = Level::open("docs/caves.ldtk", &LoadOptions::default().level("Sewers"))?;
    /// assert!(level.to_world()?.find_pool("Sewers/0").is_some());
    /// # Ok::<(), millpond::level::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a file is missing, broken or over a limit, or `options` names a level that is not in it.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        Self::read_file(path.as_ref(), options, Scope::OnePlane)
    }

    /// As [`open`](Self::open), from memory. No file is opened: those that it refers to are missing.
    ///
    /// Use it for levels that you do not trust, whose references could name any file.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        limits::file_bytes(bytes).check(bytes.len())?;
        Self::read(None, bytes.to_owned(), options, Scope::OnePlane)
    }

    /// Reads the text of a scene file.
    ///
    /// # Errors
    /// If a key is unknown or missing, or a value is one that the world refuses.
    pub fn from_scene(text: &str) -> Result<Self> {
        let scene = Scene::read(Source { path: None, text: text.into() })?;
        Ok(Self { file: None, contents: Contents::Scene(Box::new(scene)), warnings: Vec::new() })
    }

    fn read_file(path: &Path, options: &LoadOptions, scope: Scope) -> Result<Self> {
        let bytes = text::file::read(path, limits::file_bytes);
        let level = bytes.and_then(|bytes| Self::read(Some(path), bytes, options, scope));
        level.map_err(|error| error.located(Some(path), None))
    }

    fn read(
        file: Option<&Path>,
        bytes: Vec<u8>,
        options: &LoadOptions,
        scope: Scope,
    ) -> Result<Self> {
        let mut import = Import::new(options)?;
        let contents = format::read(file, bytes, scope, &mut import)?;
        Ok(Self { file: file.map(Path::to_owned), contents, warnings: import.into_warnings(file) })
    }

    /// What is odd about the file, but did not stop it being read: the first 50 such things.
    pub fn warnings(&self) -> &[LevelError] {
        &self.warnings
    }

    /// A new world that holds all of the level.
    ///
    /// # Errors
    /// If the level passes one of the world's [`limits`](crate::limits). Also if a Tiled map or an
    /// LDtk project has no liquid, with advice on marking some: [`to_region`](Self::to_region)
    /// accepts that.
    pub fn to_world(&self) -> Result<World> {
        match &self.contents {
            Contents::Editor(levels) => {
                let world = self.blame(Geometry::from_levels(levels).to_world())?;
                let is_dry = world.pools().next().is_none();
                if is_dry { self.blame(Err(advice::for_levels(levels))) } else { Ok(world) }
            }
            Contents::Scene(scene) => Ok(scene.world.clone()),
            Contents::Saved(world) => Ok(World::clone(world)),
        }
    }

    /// The level's liquid and solids, to stream into a running world. A scene's entities,
    /// sources, forces, wave makers and links are left out.
    ///
    /// `prefix` goes before the name of each pool, so that a level can be in a world twice.
    ///
    /// ```
    /// use millpond::level::Level;
    /// use millpond::{World, WorldDef};
    ///
    /// let level = Level::from_scene("region = { name = 'well', cell = 16, rows = ['#~#', '###'] }")?;
    /// let mut world = World::new(WorldDef::default())?;
    ///
    /// let well = level.to_region(&world, "east/")?.offset([4096.0, 0.0]);
    /// let id = world.add_region(&well)?;
    /// assert!(world.find_pool("east/well/0").is_some());
    ///
    /// let volumes = world.remove_region(id)?;
    /// world.add_region(&well.volumes(volumes))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If this is a saved world, or a scene with a liquid of its own that `world` lacks.
    pub fn to_region(&self, world: &World, prefix: &str) -> Result<RegionDef> {
        self.blame(match &self.contents {
            Contents::Editor(levels) => Geometry::from_levels(levels).to_region(world, prefix),
            Contents::Scene(scene) => scene.geometry.to_region(world, prefix),
            Contents::Saved(_) => Err(not_a_design("added to another")),
        })
    }

    /// The text of a scene file that makes the same world, to the same hash.
    ///
    /// # Errors
    /// If this is a saved world, whose ripples and timers no scene can hold, or the text would be
    /// over the limits of a scene.
    pub fn to_scene(&self) -> Result<String> {
        match &self.contents {
            Contents::Editor(levels) => self.blame(scene::write(&Geometry::from_levels(levels))),
            Contents::Scene(scene) => Ok(scene.text.clone()),
            Contents::Saved(_) => self.blame(Err(not_a_design("written as a scene"))),
        }
    }

    fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.located(self.file.as_deref(), None))
    }
}

fn not_a_design(use_: &str) -> LevelError {
    LevelError::new(
        format!("a saved world cannot be {use_}"),
        "use the level that it was made from",
    )
}
