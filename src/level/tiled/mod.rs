//! Tiled maps, in XML or JSON.

mod data;
mod object;
mod properties;
mod tileset;

use super::cells::{Block, Cells, FARTHEST_CELL, side};
use super::detect::{Candidate, Layer};
use super::editor_level::{Canvas, EditorLevel};
use super::error::Result;
use super::import::Import;
use super::limits::NESTING;
use super::text::Node;
use crate::base::math::IRect;
use object::Templates;
use tileset::{FLIP_BITS, Library, Tilesets};

pub fn read(map: &Node, name: String, import: &mut Import) -> Result<EditorLevel> {
    let orientation = map.name("orientation")?.to_lowercase();
    if !matches!(orientation.as_str(), "" | "orthogonal") {
        let fix = "liquid needs a side view, so use an orthogonal map";
        return Err(map.error(format!("{orientation} maps are not supported"), fix));
    }
    if !map.is_xml() && !map.has("layers") {
        return Err(map.missing("layers"));
    }
    let mut library = Library::default();
    let tilesets = Tilesets::read(map, &mut library, import)?;
    let cell = match map.pair("tilewidth", "tileheight")? {
        [0.0, _] | [_, 0.0] => tilesets.tile_size(),
        size => size,
    };
    let mut reader = Reader {
        canvas: Canvas::new(import, EditorLevel { name, ..EditorLevel::default() }),
        library,
        tilesets,
        templates: Templates::default(),
        layers: Vec::new(),
        cell,
        size: [side(map, "width")?, side(map, "height")?],
        is_infinite: map.flag("infinite"),
    };
    if !reader.is_infinite {
        reader.cover(Block { corner: [0, 0], size: reader.size.map(Option::unwrap_or_default) });
    }
    reader.group(map, [0.0, 0.0])?;
    reader.canvas.finish()
}

struct Reader<'a, 'options> {
    canvas: Canvas<'a, 'options>,
    library: Library,
    tilesets: Tilesets,
    templates: Templates,
    /// The layer being read, after the groups around it.
    layers: Vec<Layer>,
    /// The size of a cell, in px.
    cell: [f64; 2],
    /// The map's columns and rows.
    size: [Option<i32>; 2],
    is_infinite: bool,
}

impl Reader<'_, '_> {
    /// Reads the layers of the map or of a group.
    fn group(&mut self, group: &Node, offset: [f64; 2]) -> Result<()> {
        group.placed(NESTING.check(self.layers.len()))?;
        for node in group.children(&["layer", "objectgroup", "group"], "layers") {
            let node = node?;
            self.canvas.import.count(&node)?;
            let [dx, dy] = node.pair("offsetx", "offsety")?;
            let offset = [offset[0] + dx, offset[1] + dy];
            let name = node.name("name")?;
            self.canvas.level.note_layer(name);
            self.layers.push(Layer {
                name: name.into(),
                class: node.name("class")?.into(),
                properties: properties::read(&node, self.canvas.import)?,
            });
            match node.kind().to_lowercase().as_str() {
                "layer" | "tilelayer" => node.placed(self.tile_layer(&node, offset))?,
                "objectgroup" => {
                    for object in node.children(&["object"], "objects") {
                        self.object(&object?, offset)?;
                    }
                }
                "group" => self.group(&node, offset)?,
                "" => return Err(node.missing("type")),
                "imagelayer" => {}
                _ => self.canvas.import.warn_of_unknown_layer(&node, node.kind()),
            }
            self.layers.pop();
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &Node, offset: [f64; 2]) -> Result<()> {
        let element = if layer.is_xml() { layer.child("data")? } else { None };
        let data = element.as_ref().unwrap_or(layer);
        let encoding = data::Encoding::of(data)?;
        let mut grid = Cells::default();
        let mut is_chunked = false;
        for chunk in data.children(&["chunk"], "chunks") {
            let chunk = chunk?;
            let coordinate = |key| {
                chunk.required(key, |node, key| node.integer(key, -FARTHEST_CELL..=FARTHEST_CELL))
            };
            let block = Block {
                corner: [coordinate("x")?, coordinate("y")?],
                size: [chunk.required("width", side)?, chunk.required("height", side)?],
            };
            chunk.placed(self.block(&mut grid, &chunk, encoding, block))?;
            self.cover(block);
            is_chunked = true;
        }
        // An empty layer of an infinite map has neither chunks nor cells.
        let is_read = is_chunked || (self.is_infinite && data::is_blank(data)?);
        if !is_read {
            let [columns, rows] = [("width", 0), ("height", 1)].map(|(key, axis)| {
                side(layer, key)?.or(self.size[axis]).ok_or_else(|| layer.missing(key))
            });
            let block = Block { corner: [0, 0], size: [columns?, rows?] };
            data.placed(self.block(&mut grid, data, encoding, block))?;
            self.cover(block);
        }
        grid.finish(&mut self.canvas, offset, self.cell)
    }

    fn block(
        &mut self,
        grid: &mut Cells,
        node: &Node,
        encoding: data::Encoding,
        block: Block,
    ) -> Result<()> {
        grid.reserve(&mut self.canvas, block)?;
        encoding.decode(node, |ids| {
            let ids = ids.map(|id| Ok(id? & !FLIP_BITS));
            grid.read(&mut self.canvas, block, ids, |canvas, id| {
                let tile = self.tilesets.tile(id);
                let candidate = Candidate { layers: &self.layers, ..tile.candidate() };
                canvas.mark(&candidate.inheriting(&tile.properties()), node)
            })
        })
    }

    /// Grows the level's bounds to hold a block of cells.
    fn cover(&mut self, block: Block) {
        let corner = |far: i32| {
            [0, 1].map(|axis| {
                f64::from(block.corner[axis] + far * block.size[axis]) * self.cell[axis]
            })
        };
        let bounds = &mut self.canvas.level.bounds;
        *bounds = bounds.including(IRect::clamped(corner(0), corner(1)));
    }
}

/// The class of a tile or an object, which every version but Tiled 1.9 calls its type.
fn class<'a>(node: &'a Node) -> Result<&'a str> {
    match node.name("class")? {
        "" => node.name("type"),
        class => Ok(class),
    }
}
