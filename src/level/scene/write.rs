//! Writes what was imported from an editor as a scene that builds the same world.

use std::fmt::{self, Write};

use super::VERSION;
use super::channels::ENDS;
use crate::fluid::channel::ChannelDef;
use crate::fluid::pool::PoolSettings;
use crate::fluid::ripple::{Columns, RippleDef};
use crate::level::detect::PRESETS;
use crate::level::error::Result;
use crate::level::geometry::{Geometry, Patch};
use crate::level::shape::Placed;
use crate::terrain::{SolidDef, USUAL_FRICTION};

pub(super) const FREE_LIQUID: &str = "free_liquid = true\n";

/// Refuses to write a scene that would be too large to read. Each of `things` is a section and its keys.
pub fn write(
    geometry: &Geometry,
    free_liquid: bool,
    things: impl Iterator<Item = (&'static str, String)>,
) -> Result<String> {
    let mut text = String::from(if free_liquid { FREE_LIQUID } else { "" });
    write_geometry(geometry, &mut text).expect("a string takes any text");
    text.extend(things.map(|(section, keys)| format!("\n[[{section}]]\n{keys}")));
    super::size::check(&text)?;
    Ok(text)
}

fn write_geometry(geometry: &Geometry, out: &mut String) -> fmt::Result {
    writeln!(
        out,
        "# Each of `rects` is [x, y, width, height], in px with y down.\nversion = {VERSION}"
    )?;
    for Patch { name, settings, rects } in &geometry.patches {
        writeln!(out, "\n[[region]]\nname = {}", toml::Value::from(name.as_str()))?;
        writeln!(out, "liquid = \"{}\"", geometry.liquids[settings.liquid.index() as usize])?;
        write_settings(settings, out)?;
        write_rects(rects, out)?;
    }
    for def in &geometry.channels {
        let ChannelDef { surface, column_width, friction, damping, inflow, .. } = def;
        let [left, right] = [def.left, def.right]
            .map(|end| ENDS.iter().find(|known| known.1 == end).map_or("", |known| known.0));
        writeln!(
            out,
            "\n[[channel]]\nname = {}",
            toml::Value::from(def.name.clone().unwrap_or_default())
        )?;
        writeln!(
            out,
            "liquid = \"{}\"\nsurface = {surface:?}",
            geometry.liquids[def.liquid.index() as usize]
        )?;
        writeln!(out, "column_width = {column_width}\nfriction = {friction}\ndamping = {damping}")?;
        writeln!(out, "left = \"{left}\"\nright = \"{right}\"\ninflow = {inflow}")?;
    }
    if !geometry.blocks.is_empty() {
        writeln!(out, "\n[[solid]]")?;
        write_rects(&geometry.blocks, out)?;
    }
    geometry.solids.iter().try_for_each(|(def, name)| write_solid(def, name.as_deref(), out))?;
    for &(([x, y], [width, height]), liquid) in &geometry.falls {
        writeln!(out, "\n[[fall]]\nx = {x}\ny = {y}\nwidth = {width}\nheight = {height}")?;
        writeln!(out, "liquid = \"{}\"", geometry.liquids[liquid.index() as usize])?;
    }
    Ok(())
}

fn write_solid(def: &SolidDef, name: Option<&str>, out: &mut String) -> fmt::Result {
    let SolidDef {
        position: [x, y],
        size: [width, height],
        one_way,
        friction,
        velocity,
        travel,
        ..
    } = *def;
    let lines = [
        name.map(|name| format!("name = {}", toml::Value::from(name))),
        Some(match def.is_polygon() {
            true => format!("corners = {:?}", Vec::from_iter(def.corners())),
            false => format!("x = {x}\ny = {y}\nwidth = {width}\nheight = {height}"),
        }),
        one_way.then(|| "one_way = true".into()),
        (friction != USUAL_FRICTION).then(|| format!("friction = {friction}")),
        (velocity != [0.0; 2]).then(|| format!("velocity = {velocity:?}")),
        travel.map(|px| format!("travel = {px}")),
    ];
    writeln!(out, "\n[[solid]]")?;
    lines.iter().flatten().try_for_each(|line| writeln!(out, "{line}"))
}

/// Writes those settings that an editor's properties can change, where they are not the default.
fn write_settings(settings: &PoolSettings, out: &mut String) -> fmt::Result {
    let RippleDef { tension, dampening, spread, passes, columns, .. } = settings.ripples;
    if let Some((preset, _)) = PRESETS.iter().find(|(_, preset)| *preset == settings.ripples) {
        writeln!(out, "preset = \"{preset}\"")?;
    } else if settings.ripples != RippleDef::default() {
        writeln!(
            out,
            "tension = {tension}\ndampening = {dampening}\nspread = {spread}\npasses = {passes}"
        )?;
        match columns {
            Columns::Width { px } => writeln!(out, "column_width = {px}")?,
            Columns::Count { count } => writeln!(out, "columns = {count}")?,
        }
    }
    match settings.flow {
        [0.0, 0.0] => Ok(()),
        [x, y] => writeln!(out, "flow = [{x}, {y}]"),
    }
}

fn write_rects(rects: &[Placed], out: &mut String) -> fmt::Result {
    writeln!(out, "rects = [")?;
    for ([x, y], [width, height]) in rects {
        writeln!(out, "  [{x}, {y}, {width}, {height}],")?;
    }
    writeln!(out, "]")
}
