//! Which maps a `.world` file has, and where each lies.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::level::detect::file_stem;
use crate::level::error::{LevelError, Result, quoted, suggest};
use crate::level::files::Files;
use crate::level::import::Import;
use crate::level::limits::LEVELS;

use crate::level::text::{Node, same};

pub struct Map {
    pub name: String,
    pub path: PathBuf,
    pub origin: [f64; 2],
}

pub fn maps(world: &Node, import: &Import) -> Result<Vec<Map>> {
    let options = import.options;
    let mut maps = Vec::new();
    for entry in world.list("maps") {
        let entry = entry?;
        let name = entry.name("fileName")?;
        let missing = || {
            entry.error(
                format!("map {} is missing", quoted(name)),
                "put it there, or correct the path",
            )
        };
        let path = import.locate(&entry, "fileName")?.ok_or_else(missing)?;
        maps.push(Map { name: file_stem(name).into(), path, origin: entry.pair("x", "y")? });
        entry.placed(LEVELS.check(maps.len()))?;
    }
    for (pattern, count) in world.list("patterns").zip(1..) {
        world.placed(LEVELS.check(count))?;
        add_matches(&pattern?, &options.files, &mut maps)?;
    }
    let refuse = |cause: String, fix: String| Err(world.source.blame(LevelError::new(cause, fix)));
    match &options.level {
        _ if options.world.is_some() || options.depth.is_some_and(|depth| depth != 0) => refuse(
            "this is a Tiled world".into(),
            "--world and --depth are for LDtk projects".into(),
        ),
        _ if maps.is_empty() => refuse("the world has no maps".into(), "add one in Tiled".into()),
        Some(level) if !maps.iter().any(|map| same(&map.name, level)) => refuse(
            format!("there is no map called {}", quoted(level)),
            suggest(level, maps.iter().map(|map| &*map.name)),
        ),
        level => Ok(maps
            .into_iter()
            .filter(|map| level.as_ref().is_none_or(|level| same(&map.name, level)))
            .collect()),
    }
}

/// A pattern captures a column and a row from the name of each file beside the world.
fn add_matches(pattern: &Node, files: &Files, maps: &mut Vec<Map>) -> Result<()> {
    let fix = "write a regular expression that captures two numbers";
    let regex = Regex::new(pattern.name("regexp")?).ok().filter(|regex| regex.captures_len() == 3);
    let regex = regex.ok_or_else(|| pattern.bad_field("regexp", fix))?;
    let steps = [pattern.number("multiplierX")?, pattern.number("multiplierY")?]
        .map(|step| step.unwrap_or(1.0));
    let (offset, Some(folder)) = (
        pattern.pair("offsetX", "offsetY")?,
        pattern.source.path.as_deref().and_then(Path::parent),
    ) else {
        return Ok(());
    };
    let mut names = files.names_in(folder).map_err(|error| {
        let fix = "check its permissions, or list the maps in place of a pattern";
        pattern.error(format!("cannot list the world's folder: {error}"), fix)
    })?;

    names.sort_unstable();
    for name in names {
        let numbers = regex
            .captures(&name)
            .map(|found| [1, 2].map(|at| found.get(at)?.as_str().parse::<i32>().ok()));
        if let Some([Some(column), Some(row)]) = numbers {
            let origin = [(0, column), (1, row)]
                .map(|(axis, place)| f64::from(place) * steps[axis] + offset[axis]);
            maps.push(Map { name: file_stem(&name).into(), path: folder.join(&name), origin });
            pattern.placed(LEVELS.check(maps.len()))?;
        }
    }
    Ok(())
}
