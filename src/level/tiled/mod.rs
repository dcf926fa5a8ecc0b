//! Tiled maps, in XML or JSON.

mod data;
mod object;
mod properties;
mod tile;
mod tileset;
mod world;
mod written;

use super::art::Look;
use super::canvas::Canvas;
use super::cells::{Block, Cell, Cells, FARTHEST_CELL, side};
use super::detect::{Candidate, Layer, is_background, liquid_named};
use super::editor_level::EditorLevel;
use super::error::{LevelError, Result, quoted};
use super::import::Import;
use super::limits::NESTING;
use super::objects::{Fields, Map};
use super::options::{By, Selector};
use super::shape::Placing;
use super::text::Node;
use crate::base::math::IRect;
use object::Templates;
use tile::Tile;
use tileset::{Library, Tilesets};

pub fn is_map(root: &Node) -> bool {
    let has_a_grid = ["orientation", "tilewidth", "tilesets"].iter().any(|key| root.has(key));
    root.kind().eq_ignore_ascii_case("map") || root.has("layers") && has_a_grid
}

/// The maps of a `.world` file, or the one that the options name.
pub fn read_world(world: &Node, import: &mut Import) -> Result<Vec<(EditorLevel, Map)>> {
    let read_map = |map: world::Map, import: &mut Import| {
        let source = import.read(world, &map.path)?;
        let root = Node::root(&source)?;
        if !is_map(&root) {
            return Err(root.error(
                "a world lists this file, but it is not a map",
                "list only .tmx and .tmj files",
            ));
        }
        read(&root, map.name, map.origin, import)
    };
    world::maps(world, import)?.into_iter().map(|map| read_map(map, import)).collect()
}

/// With its top left corner at `origin`.
pub fn read(
    map: &Node,
    name: String,
    origin: [f64; 2],
    import: &mut Import,
) -> Result<(EditorLevel, Map)> {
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
    let is_sheet_mixed =
        tilesets.name_a_liquid() && (tilesets.count() == 1 || has_liquid_layer(map, 0));
    let mut reader = Reader {
        canvas: Canvas::new(import, EditorLevel { name, ..EditorLevel::default() }),
        library,
        tilesets,
        templates: Templates::default(),
        layers: Vec::new(),
        look: Look::PLAIN,
        is_sheet_mixed,
        origin,
        cell,
        size: [side(map, "width")?, side(map, "height")?],
        is_infinite: map.flag("infinite"),
    };
    if !reader.is_infinite {
        reader.cover(Block { corner: [0, 0], size: reader.size.map(Option::unwrap_or_default) });
    }
    reader.canvas.map.fields = Fields(properties::read(map, reader.canvas.import)?);
    reader.group(map, origin)?;
    reader.canvas.finish()
}

const LAYER_TAGS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];

fn has_liquid_layer(group: &Node, depth: usize) -> bool {
    NESTING.check(depth).is_ok()
        && group.children(LAYER_TAGS, "layers").map_while(Result::ok).any(|layer| {
            liquid_named(layer.name("name").unwrap_or_default()).is_some()
                || layer.kind() == "group" && has_liquid_layer(&layer, depth + 1)
        })
}

struct Reader<'a, 'options> {
    canvas: Canvas<'a, 'options>,
    library: Library,
    tilesets: Tilesets,
    templates: Templates,
    /// The layer being read, after the groups around it.
    layers: Vec<Layer>,
    /// Of the layer being read.
    look: Look,
    /// A sheet that is named after a liquid may be a whole theme: if it is the only one, or the liquid
    /// has a layer of its own.
    is_sheet_mixed: bool,
    /// The map's top left corner, and the size of a cell, in px.
    origin: [f64; 2],
    cell: [f64; 2],
    /// The map's columns and rows.
    size: [Option<i32>; 2],
    is_infinite: bool,
}

impl Reader<'_, '_> {
    /// Reads the layers of the map or of a group.
    fn group(&mut self, group: &Node, offset: [f64; 2]) -> Result<()> {
        group.placed(NESTING.check(self.layers.len()))?;
        let outer = self.look;
        for node in group.children(LAYER_TAGS, "layers") {
            let node = node?;
            self.canvas.import.count(&node)?;
            let [dx, dy] = node.pair("offsetx", "offsety")?;
            let offset = [offset[0] + dx, offset[1] + dy];
            let name = node.name("name")?;
            self.canvas.level.note_layer(name);
            self.look = Look {
                opacity: outer.opacity
                    * node.number("opacity")?.unwrap_or(1.0)
                    * f64::from(node.flag_or_true("visible")),
                in_front: self.canvas.has_liquid(),
                is_background: outer.is_background || is_background(name),
            };
            self.layers.push(Layer {
                name: name.into(),
                class: node.name("class")?.into(),
                properties: properties::read(&node, self.canvas.import)?,
            });
            match node.kind().to_lowercase().as_str() {
                "layer" | "tilelayer" => node.placed(self.tile_layer(&node, offset))?,
                "objectgroup" => {
                    let layer = name.into();
                    for object in node.children(&["object"], "objects") {
                        self.object(&object?, offset, &layer)?;
                    }
                }
                "group" => self.group(&node, offset)?,
                "" => return Err(node.missing("type")),
                "imagelayer" => {
                    let (_, image, _) = tileset::read_image(&node, self.canvas.import)?;
                    let look = Look {
                        is_background: !self.look.in_front || self.look.is_background,
                        ..self.look
                    };
                    self.canvas.import.add_art(look.tile(
                        image,
                        [0; 4],
                        Placing::AS_IT_IS.moved(offset),
                    ));
                }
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
        let mut grid = Cells::new(offset, self.cell);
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
        let is_in_play = !self.look.is_background;
        grid.finish(
            &mut self.canvas,
            self.layers.last().filter(|_| is_in_play).map(|layer| &*layer.name),
        )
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
            let ids = ids.map(|id| id.map(|id| if id & !tile::FLIP_BITS == 0 { 0 } else { id }));
            grid.read(&mut self.canvas, block, ids, |canvas, id| {
                let tile = self.tilesets.tile(id);
                let candidate = Candidate {
                    layers: &self.layers,
                    is_sheet_mixed: self.is_sheet_mixed,
                    ..tile.candidate()
                };
                cell_of(
                    tile,
                    (&candidate.inheriting(&tile.properties()), node),
                    (self.cell, self.look),
                    canvas,
                )
            })
        })
    }

    /// Grows the level's bounds to hold a block of cells.
    fn cover(&mut self, block: Block) {
        let corner = |far: i32| {
            [0, 1].map(|axis| {
                f64::from(block.corner[axis] + far * block.size[axis]) * self.cell[axis]
                    + self.origin[axis]
            })
        };
        let bounds = &mut self.canvas.level.bounds;
        *bounds = bounds.including(IRect::clamped(corner(0), corner(1)));
    }
}

/// A tile stands on the bottom left corner of its `cell`, and for play fills at least that.
fn cell_of(
    tile: Tile,
    found @ (candidate, node): (&Candidate, &Node),
    (cell, look): ([f64; 2], Look),
    canvas: &mut Canvas,
) -> Result<Cell> {
    let (natural, flips, fits) =
        (tile.size().unwrap_or(cell), tile.flips(), tile.set.is_some_and(|set| set.fits_the_grid));
    let turned =
        |[width, height]: [f64; 2]| if flips[0] { [height, width] } else { [width, height] };
    let standing =
        |size: [f64; 2]| Placing::flipped(size, flips).moved([0.0, cell[1] - turned(size)[1]]);
    let (size, placing) = match fits {
        true => (
            turned(cell),
            Placing::flipped(natural, flips)
                .scaled([0, 1].map(|axis| cell[axis] / turned(natural)[axis])),
        ),
        false => ([0, 1].map(|axis| natural[axis].max(turned(cell)[axis])), standing(natural)),
    };
    let figures = tile.figures(canvas, found, size, [placing, standing(size)])?;
    let offset = tile.set.map_or([0.0; 2], |set| set.offset);
    if offset != [0.0; 2] && figures.iter().any(|figure| figure.mark.brush.is_some()) {
        let cause = format!(
            "the tileoffset of {} moves how its tiles are drawn, and not where they act",
            quoted(candidate.tileset)
        );
        canvas.import.warn(
            node,
            LevelError::new(cause, "to move both, give the layer that offset in its place"),
        );
    }
    let selector = Selector::new(By::Tile, candidate.tile.unwrap_or(0).to_string());
    Ok(Cell::new(figures, tile.art(look, placing.moved(offset)), selector))
}

/// The class of a tile or an object, which every version but Tiled 1.9 calls its type.
fn class<'a>(node: &'a Node) -> Result<&'a str> {
    match node.name("class")? {
        "" => node.name("type"),
        class => Ok(class),
    }
}
