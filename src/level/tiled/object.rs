//! Objects, and the templates from which they borrow.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::Reader;
use super::tile::form_of;
use super::tileset::Tilesets;
use super::written::{Shape, Written, outline};
use crate::level::detect::Candidate;
use crate::level::error::{LevelError, Result, quoted};

use crate::level::objects::{Fields, Object, ObjectShape};
use crate::level::shape::{Outline, Placing};
use crate::level::text::Node;

/// The templates read so far, by the path that the map gives.
pub type Templates = BTreeMap<String, Rc<Template>>;

#[derive(Default)]
pub struct Template {
    object: Written,
    /// What the object's tile id refers to, which is not what it would in the map.
    tilesets: Tilesets,
}

impl Reader<'_, '_> {
    pub(super) fn object(&mut self, node: &Node, offset: [f64; 2], layer: &Arc<str>) -> Result<()> {
        let (own, template) = (Written::read(node, self.canvas.import)?, self.template(node)?);
        let base = &template.object;
        let tile = (own.tile.map(|id| self.tilesets.tile(id)))
            .or(base.tile.map(|id| template.tilesets.tile(id)));
        let natural = tile.map_or([0.0; 2], |tile| tile.size().unwrap_or(self.cell));
        let size = [0, 1].map(|axis| {
            own.size[axis].or(base.size[axis]).filter(|&px| px != 0.0).unwrap_or(natural[axis])
        });
        let shape = own.shape.as_ref().or(base.shape.as_ref()).filter(|_| tile.is_none());
        let (outline, degrees, [x, y]) = (
            outline(shape, size),
            own.rotation.or(base.rotation).unwrap_or(0.0),
            node.pair("x", "y")?,
        );
        let corner = tile.map_or([0.0; 2], |tile| tile.corner(size));
        let place = |first: Placing| {
            first.moved(corner).turned(degrees).moved([x + offset[0], y + offset[1]])
        };
        let placing = place(Placing::AS_IT_IS);
        // Few bytes can name a template with many points, so the points are paid for.
        let points = if matches!(shape, Some(Shape::Polygon(_))) {
            &mut self.canvas.import.runs
        } else {
            &mut self.canvas.import.cells
        };
        node.placed(points.spend(outline.points().len()))?;

        let inherited = tile.unwrap_or_default().candidate();
        let classes = [&own.class, &base.class, inherited.class];
        let candidate = Candidate {
            form: form_of(&outline),
            class: classes.into_iter().find(|class| !class.is_empty()).unwrap_or_default(),
            name: own.name.as_deref().or(base.name.as_deref()).unwrap_or_default(),
            is_object: true,
            ..inherited
        };
        let [of_tile, of_tileset] = tile.unwrap_or_default().properties();
        let owners = [&own.properties, &base.properties, of_tile, of_tileset];
        let fields = Fields(
            Candidate::default().inheriting(&owners[..3]).properties.into_iter().cloned().collect(),
        );
        let (shape, center, size_shown) = describe(shape, &outline, size, placing);
        let (class, name, id) =
            (candidate.class.into(), candidate.name.into(), node.name("id")?.into());
        let angle = (degrees % 360.0).to_radians() as f32;
        let object = Object {
            class,
            name,
            id,
            layer: layer.clone(),
            shape,
            center,
            size: size_shown,
            angle,
            fields,
        };
        if self.canvas.take_thing(&object, node)? {
            return Ok(());
        }

        let candidate = Candidate { layers: &self.layers, ..candidate }.inheriting(&owners);
        let figures = match tile {
            Some(tile) if outline.has_area() => {
                let placing = place(
                    Placing::flipped(natural, tile.flips())
                        .scaled([0, 1].map(|axis| size[axis] / natural[axis])),
                );
                let figures = node.placed(tile.figures(
                    &mut self.canvas,
                    (&candidate, node),
                    natural,
                    [placing; 2],
                ))?;
                let is_shown = node.flag_or_true("visible")
                    && !figures.iter().any(|figure| figure.mark.is_wet());
                self.canvas.import.add_art(tile.art(self.look, placing).filter(|_| is_shown));
                figures
            }
            _ => {
                let mark = self.canvas.mark(&candidate, node)?;
                vec![node.placed(
                    match object.shape == ObjectShape::Rect && outline.has_area() {
                        true => self.canvas.boxed_figure((mark, &candidate), size, placing),
                        false => self.canvas.figure(mark, &outline.placed(placing)),
                    },
                )?]
            }
        };
        self.canvas.add_object(object, &figures);
        Ok(())
    }

    fn template(&mut self, object: &Node) -> Result<Rc<Template>> {
        let name = object.name("template")?;
        if name.is_empty() {
            return Ok(Rc::default());
        }
        if let Some(template) = self.templates.get(name) {
            return Ok(template.clone());
        }
        let template = Rc::new(self.read_template(object, name)?);
        self.templates.insert(name.into(), template.clone());
        Ok(template)
    }

    fn read_template(&mut self, reference: &Node, name: &str) -> Result<Template> {
        let (import, name) = (&mut *self.canvas.import, quoted(name));
        let Some(path) = import.locate(reference, "template")? else {
            let cause = format!("template {name} is missing, so its objects lack what it gives");
            import.warn(reference, LevelError::new(cause, "put it there, or correct the path"));
            return Ok(Template::default());
        };
        let source = import.read(reference, &path)?;
        let root = Node::root(&source)?;
        let Some(object) = root.child("object")? else {
            return Err(
                reference.error(format!("{name} is not a template"), "name a .tx or .tj file")
            );
        };
        if object.has("template") {
            let cause = "this template refers on to another, and such references may loop";
            return Err(object.error(cause, "detach its object from that template"));
        }
        Ok(Template {
            object: Written::read(&object, import)?,
            tilesets: Tilesets::read(&root, &mut self.library, import)?,
        })
    }
}

/// An object's shape, centre and size, as a game is told them.
fn describe(
    shape: Option<&Shape>,
    outline: &Outline,
    size: [f64; 2],
    placing: Placing,
) -> (ObjectShape, [f32; 2], [f32; 2]) {
    let in_world = |point: [f64; 2]| placing.apply(point).map(|px| px as f32);
    let (shape, [near, far]) = match shape {
        Some(Shape::Polygon(_)) => {
            let points = outline.points().iter().copied();
            let ends = |pick: fn(f64, f64) -> f64| {
                points
                    .clone()
                    .reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
                    .unwrap_or_default()
            };
            let shape = if outline.is_open { ObjectShape::Polyline } else { ObjectShape::Polygon };
            (shape(points.clone().map(in_world).collect()), [ends(f64::min), ends(f64::max)])
        }
        Some(Shape::Ellipse | Shape::Capsule) => (ObjectShape::Ellipse, [[0.0; 2], size]),
        _ => (ObjectShape::Rect, [[0.0; 2], size]),
    };
    (
        shape,
        in_world([0, 1].map(|axis| near[axis].midpoint(far[axis]))),
        [0, 1].map(|axis| (far[axis] - near[axis]).abs() as f32),
    )
}
