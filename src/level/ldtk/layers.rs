//! The layers of one level: IntGrid values, entities and tiles.

use super::definitions::Definitions;
use crate::level::cells::{self, Block, Cells, FARTHEST_CELL};
use crate::level::detect::{Candidate, Form, Layer, Property};
use crate::level::editor_level::Canvas;
use crate::level::error::Result;
use crate::level::shape::Outline;
use crate::level::text::Node;

pub fn read(
    node: &Node,
    level_origin: [f64; 2],
    definitions: &Definitions,
    canvas: &mut Canvas,
) -> Result<()> {
    canvas.import.count(node)?;
    let name = node.name("__identifier")?;
    canvas.level.note_layer(name);
    let [dx, dy] = node.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?;
    let reader = Reader {
        node,
        definitions,
        layers: [Layer { name: name.into(), ..Layer::default() }],
        origin: [level_origin[0] + dx, level_origin[1] + dy],
    };
    let kind = node.name("__type")?;
    match kind.to_lowercase().as_str() {
        "intgrid" => reader.int_grid(canvas),
        "entities" => {
            node.list("entityInstances").try_for_each(|entity| reader.entity(&entity?, canvas))
        }
        "tiles" => reader.tiles("gridTiles", canvas),
        "autolayer" => reader.tiles("autoLayerTiles", canvas),
        "" => Err(node.missing("__type")),
        _ => {
            canvas.import.warn_of_unknown_layer(node, kind);
            Ok(())
        }
    }
}

struct Reader<'a> {
    node: &'a Node<'a>,
    definitions: &'a Definitions,
    layers: [Layer; 1],
    origin: [f64; 2],
}

impl Reader<'_> {
    fn candidate(&self, form: Form) -> Candidate<'_> {
        Candidate { form, layers: &self.layers, ..Candidate::default() }
    }

    fn cell_size(&self) -> Result<f64> {
        self.node.required("__gridSize", |node, key| node.integer(key, 1..=u32::MAX)).map(f64::from)
    }

    fn int_grid(&self, canvas: &mut Canvas) -> Result<()> {
        let node = self.node;
        let uid = node.required("layerDefUid", Node::unsigned)?;
        let side = |key| node.required(key, cells::side);
        let block = Block { corner: [0, 0], size: [side("__cWid")?, side("__cHei")?] };
        let values = node.text("intGridCsv").ok_or_else(|| {
            node.error("`intGridCsv` is missing", "save the project again from LDtk 0.9 or later")
        })?;
        let mut grid = Cells::default();
        grid.reserve(canvas, block)?;
        grid.read(canvas, block, cells::numbers(node, values), |canvas, number| {
            let mut candidate = self.candidate(Form::IntGrid(number));
            if let Some(value) = self.definitions.value(uid, number) {
                (candidate.name, candidate.class) = (&value.name, &value.group);
            }
            canvas.mark(&candidate, node)
        })?;
        grid.finish(canvas, self.origin, [self.cell_size()?; 2])
    }

    /// Tiles have no names, so their layer speaks for all of them.
    fn tiles(&self, key: &str, canvas: &mut Canvas) -> Result<()> {
        let uid = self.node.unsigned("layerDefUid")?;
        let is_decoration = uid.is_some_and(|uid| self.definitions.is_decoration(uid));
        let form = if is_decoration { Form::Decoration } else { Form::Drawn };
        let mark = canvas.mark(&self.candidate(form), self.node)?;
        if mark.brush.is_none() {
            return self.node.list(key).try_for_each(|tile| tile.map(|_| canvas.tally(mark, 1)));
        }
        let (mut grid, size) = (Cells::default(), self.cell_size()?);
        for tile in self.node.list(key) {
            // Auto-layer rules may nudge a tile off the grid.
            let cell = point(&tile?, "px")?
                .map(|px| ((px / size).round() as i32).clamp(-FARTHEST_CELL, FARTHEST_CELL));
            grid.add(canvas, mark, cell)?;
        }
        grid.finish(canvas, self.origin, [size; 2])
    }

    fn entity(&self, node: &Node, canvas: &mut Canvas) -> Result<()> {
        let name = node.name("__identifier")?;
        let size = node.pair("width", "height")?;
        let pivot = if node.has("__pivot") { point(node, "__pivot")? } else { [0.0; 2] };
        let position = point(node, "px")?;
        let corner =
            [0, 1].map(|axis| self.origin[axis] + position[axis] - pivot[axis] * size[axis]);
        let outline = Outline::rect(size).moved(corner);

        let mut fields = Vec::new();
        for field in node.list("fieldInstances") {
            let field = field?;
            canvas.import.count(&field)?;
            fields.push(Property::new(
                field.name("__identifier")?,
                field.text("__value").unwrap_or_default(),
            ));
        }
        let form = match outline.has_area() {
            true => Form::Entity { resizable: self.definitions.is_resizable(name) },
            false => Form::NoArea,
        };
        canvas.draw(
            &Candidate { name, ..self.candidate(form) }.inheriting(&[&fields]),
            node,
            &outline,
        )
    }
}

/// A field such as `[16, 32]`.
fn point(node: &Node, key: &str) -> Result<[f64; 2]> {
    let text = node.text(key).ok_or_else(|| node.missing(key))?;
    serde_json::from_str(text)
        .map_err(|_| node.bad_field(key, "write two numbers, such as [16, 32]"))
}
