//! What a file holds, level by level, and why.

use std::collections::BTreeMap;
use std::path::Path;

use super::editor_level::EditorLevel;
use super::error::{LevelError, Result};
use super::finding::Finding;
use super::geometry::Geometry;
use super::ldtk::Scope;
use super::shape::union_area;
use super::{Contents, Level, LoadOptions, advice, format};
use crate::base::math::{EDGE, IRect};
use crate::world::World;

/// What was found in a file: the result of `millpond inspect`.
///
/// ```
/// use millpond::level::{LoadOptions, Report};
///
/// let report = Report::open("docs/caves.ldtk", &LoadOptions::default())?;
/// for finding in &report.levels[0].findings {
///     println!("{:?}: {}", finding.outcome, finding.rule);
/// }
/// assert!(report.levels[0].marked_area["water"] > 0.0);
/// # Ok::<(), millpond::level::LevelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Its levels, in the order of the file.
    pub levels: Vec<LevelReport>,
    /// What is odd about the file, but did not stop it being read.
    pub warnings: Vec<LevelError>,
}

/// What was found in one level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelReport {
    /// Its identifier in LDtk, or else the name of its file.
    pub name: String,
    /// Its world, in an LDtk project that has several.
    pub world: Option<String>,
    /// Its `worldDepth` in LDtk, or else 0.
    pub depth: i32,
    /// The area of each liquid as it was painted, before solids are taken out, in px².
    /// For a saved world, what its pools hold.
    pub marked_area: BTreeMap<String, f64>,
    /// The area of its solids, in px².
    pub solid_area: f64,
    /// How many pools it makes when it is loaded alone.
    pub pools: usize,
    /// Why each part is liquid or solid, or nearly. Scenes need no reasons, and have none.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Reads a file as [`Level::open`] does, but at every depth of every world unless `options`
    /// names one.
    ///
    /// # Errors
    /// If the file, or any of these levels, would be refused.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let level = Level::read_file(path.as_ref(), options, Scope::Everything)?;
        let name = format::level_name(level.file.as_deref());
        let levels: Vec<_> = match &level.contents {
            Contents::Editor(levels) => levels
                .iter()
                .map(|drawn| level.blame(of_editor_level(drawn)))
                .collect::<Result<_>>()?,
            Contents::Scene(scene) => vec![of_geometry(name, &scene.geometry, &scene.world)],
            Contents::Saved(world) => vec![of_saved(name, world)],
        };
        let mut warnings = level.warnings;
        if let (Contents::Editor(drawn), true) =
            (&level.contents, levels.iter().all(|level| level.pools == 0))
        {
            warnings.push(advice::for_levels(drawn).located(level.file.as_deref(), None));
        }
        Ok(Self { levels, warnings })
    }
}

fn of_editor_level(level: &EditorLevel) -> Result<LevelReport> {
    let geometry = Geometry::from_levels(std::slice::from_ref(level));
    Ok(LevelReport {
        world: level.world.clone(),
        depth: level.depth,
        findings: level.findings.clone(),
        ..of_geometry(level.name.clone(), &geometry, &geometry.to_world()?)
    })
}

fn of_geometry(name: String, geometry: &Geometry, world: &World) -> LevelReport {
    let mut painted = BTreeMap::<_, Vec<_>>::new();
    for patch in &geometry.patches {
        painted
            .entry(patch.settings.liquid)
            .or_default()
            .extend(patch.rects.iter().map(IRect::from_placed));
    }
    for pool in &geometry.pools {
        let mut rect = IRect::from_placed(&(pool.position, pool.size));
        if pool.endless {
            (rect.left, rect.right) = (-EDGE, EDGE);
        }
        painted.entry(pool.settings.liquid).or_default().push(rect);
    }
    let areas = painted.iter().map(|(liquid, rects)| {
        (geometry.liquids[liquid.index() as usize].clone(), union_area(rects))
    });
    LevelReport {
        name,
        marked_area: areas.filter(|&(_, area)| area > 0.0).collect(),
        solid_area: union_area(&Vec::from_iter(geometry.solids.iter().map(IRect::from_placed))),
        pools: world.pools().count(),
        ..LevelReport::default()
    }
}

fn of_saved(name: String, world: &World) -> LevelReport {
    let mut marked_area = BTreeMap::new();
    for (id, liquid) in world.liquids() {
        let pools = world.pools().filter(|pool| pool.settings().liquid == id);
        if let Some(volume) = pools.map(|pool| pool.volume()).reduce(|a, b| a + b) {
            marked_area.insert(liquid.name.clone(), volume);
        }
    }
    let solids = world.solids().map(|(_, solid)| IRect::from_placed(&(solid.position, solid.size)));
    let (solid_area, pools) = (union_area(&Vec::from_iter(solids)), world.pools().count());
    LevelReport { name, marked_area, solid_area, pools, ..LevelReport::default() }
}
