//! The layers of one level: IntGrid values, entities and tiles.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::definitions::Definitions;
use crate::level::art::Look;
use crate::level::canvas::Canvas;
use crate::level::cells::{self, Block, Cell, Cells, FARTHEST_CELL};
use crate::level::detect::{Candidate, Form, Layer, Property, is_background, liquid_named};
use crate::level::error::Result;
use crate::level::import::Import;
use crate::level::objects::{Fields, Object, ObjectShape};
use crate::level::options::{By, Selector};
use crate::level::shape::Placing;
use crate::level::text::Node;
use crate::view::ArtTile;

/// A tile, with the uid of the rule that drew it if one did.
type RuledTile = (ArtTile, Option<u32>);

/// What the layers of one level leave for each other.
#[derive(Default)]
pub struct Stack {
    /// The IntGrid values that were taken as liquid, each with the uid of its layer.
    wet_values: BTreeSet<(u32, u32)>,
    /// From the top down: whether each layer has liquid, and its tiles.
    layers: Vec<(bool, Vec<RuledTile>)>,
}

impl Stack {
    /// Adds the tiles from the bottom up, but for those that rules drew because a cell is liquid.
    pub fn add_art(self, definitions: &Definitions, import: &mut Import) {
        let (mut in_front, mut verdicts) = (false, BTreeMap::new());
        for (is_wet, tiles) in self.layers.into_iter().rev() {
            for (tile, rule) in tiles {
                let depicts_liquid =
                    |rule| definitions.drawn_on(rule).any(|value| self.wet_values.contains(&value));
                let is_liquid = rule.is_some_and(|rule| {
                    *verdicts.entry(rule).or_insert_with(|| depicts_liquid(rule))
                });
                import.add_art(
                    (!is_liquid).then(|| tile.in_front(in_front && !is_wet && tile.hides_solids)),
                );
            }
            in_front |= is_wet;
        }
    }
}

pub fn read(
    node: &Node,
    level_origin: [f64; 2],
    definitions: &Definitions,
    (canvas, stack): (&mut Canvas, &mut Stack),
) -> Result<()> {
    canvas.import.count(node)?;
    let name = node.name("__identifier")?;
    canvas.level.note_layer(name);
    let [dx, dy] = node.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?;
    let opacity =
        node.number("__opacity")?.unwrap_or(1.0) * f64::from(node.flag_or_true("visible"));
    let mut reader = Reader {
        node,
        definitions,
        layers: &[Layer { name: name.into(), ..Layer::default() }],
        origin: [level_origin[0] + dx, level_origin[1] + dy],
        look: Look { opacity, is_background: is_background(name), ..Look::PLAIN },
        is_wet: false,
        art: Vec::new(),
    };
    let kind = node.name("__type")?;
    match kind.to_lowercase().as_str() {
        "intgrid" => reader.int_grid(canvas, &mut stack.wet_values)?,
        "entities" => reader.entities(canvas)?,
        "tiles" => reader.tiles("gridTiles", canvas)?,
        "autolayer" => reader.tiles("autoLayerTiles", canvas)?,
        "" => return Err(node.missing("__type")),
        _ => canvas.import.warn_of_unknown_layer(node, kind),
    }
    stack.layers.push((reader.is_wet, reader.art));
    Ok(())
}

/// The fields of a level or an entity.
pub fn fields(owner: &Node, import: &mut Import) -> Result<Fields> {
    let field = |field: Result<Node>| {
        let field = field?;
        import.count(&field)?;
        Ok(Property::new(field.name("__identifier")?, field.text("__value").unwrap_or_default()))
    };
    owner.list("fieldInstances").map(field).collect::<Result<_>>().map(Fields)
}

struct Reader<'a> {
    node: &'a Node<'a>,
    definitions: &'a Definitions,
    layers: &'a [Layer; 1],
    origin: [f64; 2],
    look: Look,
    is_wet: bool,
    art: Vec<RuledTile>,
}

impl<'a> Reader<'a> {
    fn candidate(&self, form: Form) -> Candidate<'a> {
        Candidate { form, layers: self.layers, ..Candidate::default() }
    }

    fn cell_size(&self) -> Result<[f64; 2]> {
        Ok([self.node.required("__gridSize", |node, key| node.integer(key, 1..=u32::MAX))?.into();
            2])
    }

    fn int_grid(
        &mut self,
        canvas: &mut Canvas,
        wet_values: &mut BTreeSet<(u32, u32)>,
    ) -> Result<()> {
        let (node, layer) = (self.node, &self.layers[0].name);
        let uid = node.required("layerDefUid", Node::unsigned)?;
        let side = |key| node.required(key, cells::side);
        let block = Block { corner: [0, 0], size: [side("__cWid")?, side("__cHei")?] };
        let values = node.text("intGridCsv").ok_or_else(|| {
            node.error("`intGridCsv` is missing", "save the project again from LDtk 0.9 or later")
        })?;
        let size = self.cell_size()?;
        let mut grid = Cells::new(self.origin, size);
        grid.reserve(canvas, block)?;
        grid.read(canvas, block, cells::numbers(node, values), |canvas, number| {
            let mut candidate = self.candidate(Form::IntGrid(number));
            if let Some(value) = self.definitions.value(uid, number) {
                (candidate.name, candidate.class) = (&value.name, &value.group);
            }
            let mark = canvas.mark(&candidate, node)?;
            self.is_wet |= mark.is_wet();
            wet_values.extend(mark.is_wet().then_some((uid, number)));
            let figure = canvas.boxed_figure((mark, &candidate), size, Placing::AS_IT_IS)?;
            Ok(Cell::new(
                vec![figure],
                None,
                Selector::new(By::IntGrid, format!("{layer}/{number}")),
            ))
        })?;
        if canvas.import.art.is_some() {
            node.list("autoLayerTiles").try_for_each(|tile| self.add_art(&tile?))?;
        }
        grid.finish(canvas, Some(layer.as_str()).filter(|_| !self.look.is_background))
    }

    /// A tile is known by its enum tags, and else by its layer.
    fn tiles(&mut self, key: &str, canvas: &mut Canvas) -> Result<()> {
        let (node, definitions, layer) = (self.node, self.definitions, &self.layers[0].name);
        let is_decoration =
            node.unsigned("layerDefUid")?.is_some_and(|uid| definitions.is_decoration(uid));
        let plain = self.candidate(if is_decoration { Form::Decoration } else { Form::Drawn });
        let (tileset, is_named_wet) =
            (definitions.tileset(node.unsigned("__tilesetDefUid")?), liquid_named(layer).is_some());
        let size = if node.has("__gridSize") { self.cell_size()? } else { [0.0; 2] };
        let (mut grid, mut wet_kinds) = (Cells::new(self.origin, size), BTreeSet::new());
        canvas.import.saw(&plain);
        for tile in node.list(key) {
            let tile = tile?;
            let (id, flips) = (tile.unsigned("t")?, tile.unsigned("f")?.unwrap_or(0) & 3);
            let tags = tileset.zip(id).and_then(|(tileset, id)| tileset.tags.get(&id));
            let value = tags.and(id).map_or(0, |id| u64::from(id) + 1) << 2 | u64::from(flips);
            let kind = grid.kind_of(value, || {
                let candidate = Candidate {
                    tags: tags.into_iter().flatten().map(|tag| &**tag).collect(),
                    ..plain.clone()
                };
                let mark = canvas.mark(&candidate, node)?;
                wet_kinds.extend(mark.is_wet().then_some(value));
                let figure = canvas.boxed_figure((mark, &candidate), size, flipped(size, flips))?;
                Ok(Cell::new(vec![figure], None, Selector::new(By::Layer, layer)))
            })?;
            // Auto-layer rules may nudge a tile off the grid.
            let cell = point(&tile, "px")?
                .map(|px| ((px / size[0]).round() as i32).clamp(-FARTHEST_CELL, FARTHEST_CELL));
            grid.add(canvas, kind, cell)?;
            if canvas.import.art.is_some()
                && !wet_kinds.contains(&value)
                && !(is_decoration && is_named_wet)
            {
                self.add_art(&tile)?;
            }
        }
        self.is_wet = !wet_kinds.is_empty();
        // What rules have drawn comes from an IntGrid, which speaks for itself.
        grid.finish(
            canvas,
            Some(layer.as_str()).filter(|_| key == "gridTiles" && !self.look.is_background),
        )
    }

    fn add_art(&mut self, tile: &Node) -> Result<()> {
        let Some(tileset) = self.definitions.tileset(self.node.unsigned("__tilesetDefUid")?) else {
            return Ok(());
        };
        let ([x, y], side) = (point(tile, "src")?, tileset.tile_size);
        let placing = flipped([side.into(); 2], tile.unsigned("f")?.unwrap_or(0))
            .moved(point(tile, "px")?)
            .moved(self.origin);
        let look =
            Look { opacity: self.look.opacity * tile.number("a")?.unwrap_or(1.0), ..self.look };
        // An auto-layer's tile lists its rule, and then its cell.
        let rule = point(tile, "d").ok().map(|[rule, _]| rule as u32);
        self.art.extend(
            look.tile(tileset.art, [x as u32, y as u32, side, side], placing)
                .map(|tile| (tile, rule)),
        );
        Ok(())
    }

    fn entities(&mut self, canvas: &mut Canvas) -> Result<()> {
        let (mut corners, layer) = (BTreeSet::new(), Arc::from(&*self.layers[0].name));
        let key =
            |name: &str, corner: [f64; 2]| (name.to_owned(), corner.map(|px| px.round() as i64));
        for node in self.node.list("entityInstances") {
            let node = node?;
            corners.insert(key(node.name("__identifier")?, self.place_of(&node)?[0]));
        }
        self.node.list("entityInstances").try_for_each(|node| {
            let node = node?;
            let (name, [[x, y], [width, height]]) =
                (node.name("__identifier")?, self.place_of(&node)?);
            let beside = [[x - width, y], [x + width, y], [x, y - height], [x, y + height]];
            let is_tiled = beside.into_iter().any(|corner| corners.contains(&key(name, corner)));
            self.entity(&node, (&layer, is_tiled || self.definitions.is_resizable(name)), canvas)
        })
    }

    /// An entity's top left corner, and its size.
    fn place_of(&self, node: &Node) -> Result<[[f64; 2]; 2]> {
        let (size, position) = (node.pair("width", "height")?, point(node, "px")?);
        let pivot = if node.has("__pivot") { point(node, "__pivot")? } else { [0.0; 2] };
        Ok([[0, 1].map(|axis| self.origin[axis] + position[axis] - pivot[axis] * size[axis]), size])
    }

    fn entity(
        &mut self,
        node: &Node,
        (layer, covers_an_area): (&Arc<str>, bool),
        canvas: &mut Canvas,
    ) -> Result<()> {
        let (name, [corner, size]) = (node.name("__identifier")?, self.place_of(node)?);
        let object = Object {
            class: name.into(),
            name: String::new(),
            id: node.name("iid")?.into(),
            layer: layer.clone(),
            shape: ObjectShape::Rect,
            center: [0, 1].map(|axis| (corner[axis] + 0.5 * size[axis]) as f32),
            size: size.map(|px| px as f32),
            angle: 0.0,
            fields: fields(node, canvas.import)?,
        };
        if canvas.take_thing(&object, node)? {
            return Ok(());
        }
        let form = if size.contains(&0.0) { Form::NoArea } else { Form::Entity { covers_an_area } };
        let candidate = Candidate { name, ..self.candidate(form) }.inheriting(&[&object.fields.0]);
        let mark = canvas.mark(&candidate, node)?;
        let figure = node.placed(canvas.boxed_figure(
            (mark, &candidate),
            size,
            Placing::AS_IT_IS.moved(corner),
        ))?;
        self.is_wet |= mark.is_wet();
        canvas.add_object(object, &[figure]);
        Ok(())
    }
}

fn flipped(size: [f64; 2], bits: u32) -> Placing {
    Placing::flipped(size, [false, bits & 1 != 0, bits & 2 != 0])
}

/// A field such as `[16, 32]`.
pub fn point(node: &Node, key: &str) -> Result<[f64; 2]> {
    let text = node.text(key).ok_or_else(|| node.missing(key))?;
    serde_json::from_str(text)
        .map_err(|_| node.bad_field(key, "write two numbers, such as [16, 32]"))
}
