//! LDtk projects: which levels there are, where each lies, and which are wanted.

mod definitions;
mod layers;

use super::art::Look;
use super::canvas::Canvas;
use super::editor_level::EditorLevel;
use super::error::{LevelError, Result, quoted, suggest};
use super::import::Import;
use super::limits::LEVELS;
use super::objects::Map;
use super::options::LoadOptions;
use super::shape::Placing;
use super::text::{Node, same};
use crate::base::math::IRect;
use definitions::Definitions;

/// Which levels to read where the options leave it open.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Those that fit together: one depth of one world.
    OnePlane,
    Everything,
}

/// A level as the project lists it.
struct Entry<'a> {
    node: Node<'a>,
    name: String,
    world: Option<String>,
    depth: i32,
    origin: [f64; 2],
    size: [f64; 2],
}

pub fn read(project: &Node, scope: Scope, import: &mut Import) -> Result<Vec<(EditorLevel, Map)>> {
    let definitions = Definitions::read(project, import)?;
    let mut entries = Vec::new();
    list_levels(project, None, &mut entries)?;
    for world in project.list("worlds") {
        let world = world?;
        list_levels(&world, Some(world.name("identifier")?), &mut entries)?;
    }
    let chosen =
        choose(entries, import.options, scope).map_err(|error| project.source.blame(error))?;
    chosen.into_iter().map(|entry| read_level(entry, &definitions, import)).collect()
}

fn list_levels<'a>(
    world: &Node<'a>,
    name: Option<&str>,
    entries: &mut Vec<Entry<'a>>,
) -> Result<()> {
    // In a linear layout the file gives no positions, only an order.
    let axis = ["LinearHorizontal", "LinearVertical"]
        .iter()
        .position(|layout| same(layout, world.text("worldLayout").unwrap_or_default()));
    let mut next = [0.0; 2];
    for node in world.list("levels") {
        let node = node?;
        node.placed(LEVELS.check(entries.len() + 1))?;
        let size =
            [node.required("pxWid", Node::unsigned)?, node.required("pxHei", Node::unsigned)?]
                .map(f64::from);
        let origin = if axis.is_some() { next } else { node.pair("worldX", "worldY")? };
        if let Some(axis) = axis {
            next[axis] += size[axis];
        }
        entries.push(Entry {
            name: node.name("identifier")?.into(),
            world: name.map(Into::into),
            depth: node.integer("worldDepth", i32::MIN..=i32::MAX)?.unwrap_or(0),
            origin,
            size,
            node,
        });
    }
    Ok(())
}

fn choose<'a>(
    mut entries: Vec<Entry<'a>>,
    options: &LoadOptions,
    scope: Scope,
) -> Result<Vec<Entry<'a>>> {
    if entries.is_empty() {
        return Err(LevelError::new("the project has no levels", "add one in LDtk"));
    }
    if let Some(world) = &options.world {
        keep_named(&mut entries, "world", world, |entry| entry.world.as_deref())?;
    }
    if let Some(level) = &options.level {
        keep_named(&mut entries, "level", level, |entry| Some(&entry.name))?;
    }
    let first_world = entries[0].world.clone();
    if scope == Scope::OnePlane {
        if let (Some(level), true) =
            (&options.level, entries.iter().any(|entry| entry.world != first_world))
        {
            let cause = format!("several worlds have a level called {}", quoted(level));
            let example = quoted(first_world.as_deref().unwrap_or_default());
            return Err(LevelError::new(
                cause,
                format!("choose one with --world, such as {example}"),
            ));
        }
        entries.retain(|entry| entry.world == first_world);
    }
    let needs_depth = scope == Scope::OnePlane && options.level.is_none();
    if let Some(depth) = options.depth.or(needs_depth.then_some(0)) {
        let example = entries[0].depth;
        entries.retain(|entry| entry.depth == depth);
        if entries.is_empty() {
            let fix = format!("pass --depth {example}, or see them all with `millpond inspect`");
            return Err(LevelError::new(format!("no such level is at depth {depth}"), fix));
        }
    }
    Ok(entries)
}

fn keep_named(
    entries: &mut Vec<Entry>,
    what: &str,
    wanted: &str,
    name: impl for<'e> Fn(&'e Entry) -> Option<&'e str>,
) -> Result<()> {
    let mut names: Vec<_> = entries.iter().filter_map(&name).collect();
    names.dedup();
    if !names.iter().any(|name| same(name, wanted)) {
        let cause = format!("there is no {what} called {}", quoted(wanted));
        return Err(LevelError::new(cause, suggest(wanted, names)));
    }
    // Letter case matters only where it tells two names apart.
    let is_exact = names.contains(&wanted);
    entries.retain(|entry| {
        name(entry).is_some_and(|name| if is_exact { name == wanted } else { same(name, wanted) })
    });
    Ok(())
}

fn read_level(
    entry: Entry,
    definitions: &Definitions,
    import: &mut Import,
) -> Result<(EditorLevel, Map)> {
    let Entry { node, name, world, depth, origin, size } = entry;
    let external = match node.has("layerInstances") {
        true => None,
        false => Some(import.read(&node, &external_path(&node, import)?)?),
    };
    let external = external.as_ref().map(Node::root).transpose()?;
    let level = external.as_ref().unwrap_or(&node);
    if !level.has("layerInstances") {
        let cause = "this level file has no layers, and references on to other files may loop";
        return Err(level.error(cause, "save the project again from LDtk"));
    }
    let bounds = IRect::clamped(origin, [origin[0] + size[0], origin[1] + size[1]]);
    add_background(&node, origin, import)?;
    let mut stack = layers::Stack::default();
    let mut canvas =
        Canvas::new(import, EditorLevel { name, world, depth, bounds, ..EditorLevel::default() });
    for layer in level.list("layerInstances") {
        let layer = layer?;
        layer.placed(layers::read(&layer, origin, definitions, (&mut canvas, &mut stack)))?;
    }
    stack.add_art(definitions, canvas.import);
    canvas.map.fields = layers::fields(level, canvas.import)?;
    canvas.finish()
}

fn add_background(level: &Node, origin: [f64; 2], import: &mut Import) -> Result<()> {
    if let (Some(image), Some(place)) =
        (import.image(level, level.name("bgRelPath")?, None), level.child("__bgPos")?)
    {
        let crop: [f64; 4] =
            serde_json::from_str(place.text("cropRect").unwrap_or_default()).unwrap_or_default();
        let placing = Placing::AS_IT_IS
            .scaled(layers::point(&place, "scale")?)
            .moved(layers::point(&place, "topLeftPx")?);
        let look = Look { is_background: true, ..Look::PLAIN };
        import.add_art(look.tile(
            Some(image),
            crop.map(|pixels| pixels as u32),
            placing.moved(origin),
        ));
    }
    Ok(())
}

fn external_path(level: &Node, import: &Import) -> Result<std::path::PathBuf> {
    let reference = level.name("externalRelPath")?;
    if reference.is_empty() {
        return Err(level.missing("layerInstances"));
    }
    import.locate(level, "externalRelPath")?.ok_or_else(|| {
        let cause = format!("level file {} is missing", quoted(reference));
        level.error(cause, "keep the folder of levels beside the project")
    })
}
