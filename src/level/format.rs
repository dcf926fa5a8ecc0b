//! Tells the kinds of file apart by their content. Names and extensions are never trusted.

use std::path::Path;

use super::editor_level::EditorLevel;
use super::error::{LevelError, Result, quoted};
use super::import::Import;
use super::ldtk::{self, Scope};
use super::objects::Map;
use super::scene::Scene;
use super::text::{Node, Source};
use super::{Contents, tiled};
use crate::world::{Replay, World};

/// What to call the level of a file that holds only one.
pub fn level_name(path: Option<&Path>) -> String {
    path.and_then(Path::file_stem)
        .map_or("level".into(), |stem| stem.to_string_lossy().into_owned())
}

pub fn read(
    file: Option<&Path>,
    bytes: Vec<u8>,
    scope: Scope,
    import: &mut Import,
) -> Result<Contents> {
    if World::is_saved(&bytes) {
        import.options.insist_on_no_editor(&level_name(file))?;
        let mut world = World::from_bytes(&bytes)?;
        if import.options.frees_liquid {
            world.enable_free_liquid();
        }
        return Ok(Contents::Saved(Box::new(world)));
    }
    if Replay::is_recorded(&bytes) {
        return Err(LevelError::new(
            "this is a recording, not a level",
            "`millpond replay --save FILE` makes a saved world of it",
        ));
    }
    let source = Source::decode(file, bytes)?;
    match source.text.trim_start().chars().next() {
        None => Err(LevelError::new("the file is empty", "restore it, or save it again")),
        // No scene starts with a slash, so that is JSON with a comment, and is refused as such.
        Some('<' | '{' | '/') => {
            let (levels, maps) = read_levels(&source, scope, import)?.into_iter().unzip();
            Ok(Contents::Editor(levels, maps))
        }
        Some(_) if is_lua(&source.text) => Err(LevelError::new(
            "this is Tiled's Lua export",
            "open the .tmx file that it was made from",
        )),
        Some(_) => {
            import.options.insist_on_no_editor(&level_name(file))?;
            Ok(Contents::Scene(Box::new(Scene::read(source, import.options.frees_liquid)?)))
        }
    }
}

fn is_lua(text: &str) -> bool {
    text.trim_start().strip_prefix("return").is_some_and(|rest| rest.trim_start().starts_with('{'))
}

fn read_levels(
    source: &Source,
    scope: Scope,
    import: &mut Import,
) -> Result<Vec<(EditorLevel, Map)>> {
    let root = Node::root(source)?;
    let refuse =
        |what: &str, fix| Err(source.blame(LevelError::new(format!("this is {what}"), fix)));
    match root.kind().to_lowercase().as_str() {
        _ if tiled::is_map(&root) => {
            let name = level_name(source.path.as_deref());
            import.options.insist_on_one_level(&name)?;
            Ok(vec![tiled::read(&root, name, [0.0; 2], import)?])
        }
        _ if root.has("jsonVersion") || root.has("defs") => ldtk::read(&root, scope, import),
        _ if root.has("layerInstances") => {
            refuse("one level of an LDtk project", "open the project's .ldtk file, with --level")
        }
        "tileset" => refuse("a Tiled tileset", "open a map that uses it"),
        "template" => refuse("a Tiled template", "open a map that uses it"),
        kind if kind == "world" || root.has("maps") || root.has("patterns") => {
            tiled::read_world(&root, import)
        }
        tag if root.is_xml() => {
            refuse(&format!("XML for {}, not a Tiled map", quoted(tag)), "open a .tmx file")
        }
        _ => refuse("JSON, but not a Tiled map or an LDtk project", "open a .tmj or .ldtk file"),
    }
}
