//! What a file holds, level by level, and why.

use std::collections::BTreeMap;
use std::path::Path;

use super::editor_level::EditorLevel;
use super::error::{LevelError, Result};
use super::finding::Finding;
use super::geometry::Geometry;
use super::ldtk::Scope;
use super::shape::union_area;
use super::{Contents, Level, LoadOptions, add_things, advice, format};
use crate::base::math::{EDGE, IRect, to_px};
use crate::terrain::{SolidDef, SolidPlan};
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
    /// The length of the top edges of its one-way solids, in px. They are no part of `solid_area`.
    pub one_way_length: f64,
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
            Contents::Editor(levels, _) => levels
                .iter()
                .map(|drawn| level.blame(of_editor_level(drawn)))
                .collect::<Result<_>>()?,
            Contents::Scene(scene) => vec![of_geometry(name, &scene.geometry, &scene.world)],
            Contents::Saved(world) => vec![of_saved(name, world)],
        };
        let mut warnings = level.warnings.clone();
        if let Contents::Editor(drawn, _) = &level.contents {
            if levels.iter().all(|level| level.pools == 0) {
                warnings.push(advice::for_levels(drawn).located(level.file.as_deref(), None));
            }
            // Things may reach from one level into the next, so they are tried with all of their plane.
            let mut planes = BTreeMap::<_, Vec<_>>::new();
            let has_things = drawn.iter().any(|level| !level.things.is_empty());
            for level in drawn.iter().filter(|_| has_things) {
                planes.entry((&level.world, level.depth)).or_default().push(level.clone());
            }
            for plane in planes.values() {
                add_things(plane, &mut level.blame(Geometry::from_levels(plane).to_world(false))?)?;
            }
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
        ..of_geometry(level.name.clone(), &geometry, &geometry.to_world(false)?)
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
    let mut marked_area = BTreeMap::from_iter(areas);
    for channel in world.channels() {
        *marked_area
            .entry(geometry.liquids[channel.settings().liquid.index() as usize].clone())
            .or_default() += channel.volume();
    }
    marked_area.retain(|_, area| *area > 0.0);
    LevelReport {
        name,
        marked_area,
        pools: world.pools().count(),
        ..of_solids(
            geometry
                .blocks
                .iter()
                .map(|&(corner, size)| SolidDef::rect(corner, size))
                .chain(geometry.solids.iter().map(|solid| solid.0)),
        )
    }
}

fn of_saved(name: String, world: &World) -> LevelReport {
    let mut marked_area = BTreeMap::new();
    for (id, liquid) in world.liquids() {
        let pools =
            world.pools().chain(world.channels()).filter(|pool| pool.settings().liquid == id);
        if let Some(volume) = pools.map(|pool| pool.volume()).reduce(|a, b| a + b) {
            marked_area.insert(liquid.name.clone(), volume);
        }
    }
    LevelReport {
        name,
        marked_area,
        pools: world.pools().count(),
        ..of_solids(world.solids().map(|(_, def)| def))
    }
}

fn of_solids(solids: impl Iterator<Item = SolidDef>) -> LevelReport {
    let (mut rects, mut one_way_length) = (Vec::new(), 0.0);
    for def in solids {
        if def.is_plain() {
            rects.push(IRect::from_placed(&(def.position, def.size)));
            continue;
        }
        let still = SolidPlan::new(&def.one_way(false).velocity([0.0; 2]).travel(None), None);
        for slice in still.iter().flat_map(SolidPlan::banks) {
            let [run, rise] = [slice.right - slice.left, slice.top[1] - slice.top[0]]
                .map(|units| f64::from(to_px(units)));
            match def.one_way {
                true => one_way_length += (run * run + rise * rise).sqrt(),
                false => rects.extend(slice.rows()),
            }
        }
    }
    LevelReport { solid_area: union_area(&rects), one_way_length, ..LevelReport::default() }
}
