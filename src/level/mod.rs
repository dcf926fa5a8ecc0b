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
// where), `detect` (what is liquid or solid) and `shape` (rectangles and slices) onto a `canvas`, and
// ends as one `editor_level` for each level. Those and scenes come down to `geometry`, which becomes pools.

mod advice;
mod art;
mod canvas;
mod cells;
mod detect;
mod editor_level;
mod error;
mod files;
mod finding;
mod format;
mod geometry;
mod ground;
mod import;
mod ldtk;
mod limits;
mod objects;
mod options;
mod report;
mod rivers;
mod scene;
mod shape;
mod text;
mod things;
mod tiled;

use std::path::{Path, PathBuf};

use crate::fluid::pool::RegionDef;
use crate::world::World;
pub use art::{Art, ArtImage};
use editor_level::EditorLevel;
pub use error::LevelError;
use error::Result;
pub use finding::{Finding, Outcome};
use geometry::{Geometry, UniqueNames};
use import::Import;
use ldtk::Scope;
pub use objects::{Fields, Map, Object, ObjectShape};
pub use options::{LoadOptions, Selector};
pub use report::{LevelReport, Report};
use scene::Scene;
#[doc(hidden)]
pub use scene::keys;
use text::Source;
use things::Thing;

/// A scene, a Tiled map, levels of an LDtk project or a saved world, read and ready to run.
#[derive(Clone)]
pub struct Level {
    file: Option<PathBuf>,
    contents: Contents,
    warnings: Vec<LevelError>,
    art: Art,
    allows_dry: bool,
    frees_liquid: bool,
}

brief_debug!(Level, |it| { file: it.file, warnings: it.warnings });

#[derive(Clone)]
enum Contents {
    Editor(Vec<EditorLevel>, Vec<Map>),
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
    /// To give those too, see [`LoadOptions::files`].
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
        let contents =
            Contents::Scene(Box::new(Scene::read(Source::new(None, text.into()), false)?));
        Ok(Self {
            file: None,
            contents,
            warnings: Vec::new(),
            art: Art::default(),
            allows_dry: true,
            frees_liquid: false,
        })
    }

    fn read_file(path: &Path, options: &LoadOptions, scope: Scope) -> Result<Self> {
        let bytes = options.files.read(path, limits::file_bytes);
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
        let art = import.art.take().unwrap_or_default();
        if let Contents::Editor(levels, _) = &contents {
            let is_dry = options.allows_dry && levels.iter().all(|level| level.paints.is_empty());
            let others = [
                is_dry.then(|| advice::for_levels(levels)),
                art.is_too_large.then(|| limits::ART_TILES.exceeded()),
            ];
            let warnings =
                advice::for_ground(levels).into_iter().chain(others.into_iter().flatten());
            warnings.for_each(|warning| import.warn_of_file(file, warning));
        }
        let (warnings, allows_dry) = (import.into_warnings(file), options.allows_dry);
        Ok(Self {
            file: file.map(Path::to_owned),
            contents,
            warnings,
            art: art.art,
            allows_dry,
            frees_liquid: options.frees_liquid,
        })
    }

    /// The maps or levels that were read from an editor's file, each with its bounds and the objects that
    /// are the game's own. A scene or a saved world has none.
    ///
    /// ```
    /// use millpond::level::{Level, LoadOptions};
    ///
    /// let level = Level::open("examples/cove/cove.tmx", &LoadOptions::default())?;
    /// let chest = level.maps()[0].objects.iter().find(|object| object.class == "Chest").unwrap();
    /// assert_eq!(chest.fields.get("coins"), Some("25"));
    /// # Ok::<(), millpond::level::LevelError>(())
    /// ```
    pub fn maps(&self) -> &[Map] {
        if let Contents::Editor(_, maps) = &self.contents { maps } else { &[] }
    }

    /// Its tiles and the paths of their images. It is empty unless [`LoadOptions::art`] asked for it.
    pub fn art(&self) -> &Art {
        &self.art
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
    /// and [`LoadOptions::allow_dry`] accept that. Also if one of millpond's things that was placed in
    /// the editor is refused.
    pub fn to_world(&self) -> Result<World> {
        match &self.contents {
            Contents::Editor(levels, _) => {
                let mut world =
                    self.blame(Geometry::from_levels(levels).to_world(self.frees_liquid))?;
                if world.pools().chain(world.channels()).next().is_none()
                    && !self.allows_dry
                    && !self.frees_liquid
                {
                    return self.blame(Err(advice::for_levels(levels)));
                }
                add_things(levels, &mut world).map(|()| world)
            }
            Contents::Scene(scene) => Ok(scene.world.clone()),
            Contents::Saved(world) => Ok(World::clone(world)),
        }
    }

    /// The level's liquid and solids, to stream into a running world. Its entities, sources,
    /// forces, wave makers, links and edits are left out.
    ///
    /// `prefix` goes before the name of each pool and solid, so that a level can be in a world twice.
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
            Contents::Editor(levels, _) => Geometry::from_levels(levels).to_region(world, prefix),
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
            Contents::Editor(levels, _) => {
                let things = things(levels).map(|(thing, keys)| (thing.section, keys));
                self.blame(scene::write(&Geometry::from_levels(levels), self.frees_liquid, things))
            }
            Contents::Scene(scene) => Ok(scene.text.clone()),
            Contents::Saved(_) => self.blame(Err(not_a_design("written as a scene"))),
        }
    }

    fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.located(self.file.as_deref(), None))
    }
}

/// Each of millpond's things with all its keys, in the order in which a scene adds them.
fn things(levels: &[EditorLevel]) -> impl Iterator<Item = (&Thing, String)> {
    let (all, mut names) = (levels.iter().flat_map(|level| &level.things), UniqueNames::default());
    let in_order = scene::THINGS
        .into_iter()
        .flat_map(move |(section, _)| all.clone().filter(move |thing| thing.section == section));
    in_order.map(move |thing| {
        let name = thing.name.iter().map(|name| toml::Value::from(names.of(thing.section, name)));
        (thing, String::from_iter(name.map(|name| format!("name = {name}\n"))) + &thing.keys)
    })
}

fn add_things(levels: &[EditorLevel], world: &mut World) -> Result<()> {
    things(levels).try_for_each(|(thing, keys)| {
        scene::add_thing(thing.section, keys, world).map_err(|error| thing.blame(&error))
    })
}

fn not_a_design(use_: &str) -> LevelError {
    LevelError::new(
        format!("a saved world cannot be {use_}"),
        "use the level that it was made from",
    )
}
