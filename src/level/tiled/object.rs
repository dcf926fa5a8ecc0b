//! Objects, and the templates from which they borrow.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::tileset::{Tile, Tilesets};
use super::{Reader, properties};
use crate::level::detect::{Candidate, Form, Property};
use crate::level::error::{LevelError, Result, quoted};
use crate::level::import::Import;
use crate::level::limits::POLYGON_POINTS;
use crate::level::shape::Outline;
use crate::level::text::Node;

/// The templates read so far, by the path that the map gives.
pub type Templates = BTreeMap<String, Rc<Template>>;

#[derive(Default)]
pub struct Template {
    object: Object,
    /// What the object's tile id refers to, which is not what it would in the map.
    tilesets: Tilesets,
}

/// An object as it is written. What it leaves out comes from its template.
#[derive(Default)]
struct Object {
    name: Option<String>,
    class: String,
    size: [Option<f64>; 2],
    rotation: Option<f64>,
    tile: Option<u32>,
    shape: Option<Shape>,
    properties: Vec<Property>,
}

enum Shape {
    Ellipse,
    Capsule,
    Polygon(Outline),
    /// A point, a line or some text.
    NoArea,
}

impl Reader<'_, '_> {
    pub(super) fn object(&mut self, node: &Node, offset: [f64; 2]) -> Result<()> {
        let own = Object::read(node, self.canvas.import)?;
        let template = self.template(node)?;
        let base = &template.object;
        let tile = (own.tile.map(|id| self.tilesets.tile(id)))
            .or(base.tile.map(|id| template.tilesets.tile(id)));

        let [x, y] = node.pair("x", "y")?;
        let outline = own.outline(base, tile, self.cell).moved([x + offset[0], y + offset[1]]);
        // Few bytes can name a template with many points, so the points are paid for.
        node.placed(self.canvas.import.cells.spend(outline.point_count()))?;

        let tile = tile.unwrap_or_default();
        let inherited = tile.candidate();
        let classes = [&own.class, &base.class, inherited.class];
        let candidate = Candidate {
            form: if outline.has_area() { Form::Drawn } else { Form::NoArea },
            layers: &self.layers,
            class: classes.into_iter().find(|class| !class.is_empty()).unwrap_or_default(),
            name: own.name.as_deref().or(base.name.as_deref()).unwrap_or_default(),
            ..inherited
        };
        let [of_tile, of_tileset] = tile.properties();
        let candidate =
            candidate.inheriting(&[&own.properties, &base.properties, of_tile, of_tileset]);
        self.canvas.draw(&candidate, node, &outline)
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
        let Some(path) = Import::locate(reference, "template")? else {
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
            object: Object::read(&object, import)?,
            tilesets: Tilesets::read(&root, &mut self.library, import)?,
        })
    }
}

impl Object {
    fn read(node: &Node, import: &mut Import) -> Result<Self> {
        Ok(Self {
            name: node.has("name").then(|| node.name("name").map(Into::into)).transpose()?,
            class: super::class(node)?.into(),
            size: [node.number("width")?, node.number("height")?],
            rotation: node.number("rotation")?,
            tile: node.unsigned("gid")?.filter(|&id| id != 0),
            shape: Shape::read(node, import)?,
            properties: properties::read(node, import)?,
        })
    }

    /// Its shape, about its own position.
    fn outline(&self, template: &Self, tile: Option<Tile>, cell: [f64; 2]) -> Outline {
        let size = [0, 1].map(|axis| self.size[axis].or(template.size[axis]).unwrap_or(0.0));
        let outline = match (tile, self.shape.as_ref().or(template.shape.as_ref())) {
            (Some(tile), _) => {
                let natural = tile.size().unwrap_or(cell);
                let size =
                    [0, 1].map(|axis| if size[axis] == 0.0 { natural[axis] } else { size[axis] });
                Outline::rect(size).moved(tile.corner(size))
            }
            (None, Some(Shape::Polygon(outline))) => outline.clone(),
            (None, Some(Shape::NoArea)) => Outline::default(),
            _ if size.contains(&0.0) => Outline::default(),
            (None, Some(Shape::Ellipse)) => Outline::ellipse(size),
            (None, Some(Shape::Capsule)) => Outline::capsule(size),
            (None, None) => Outline::rect(size),
        };
        outline.turned(self.rotation.or(template.rotation).unwrap_or(0.0))
    }
}

impl Shape {
    fn read(object: &Node, import: &mut Import) -> Result<Option<Self>> {
        const SHAPES: &[&str] = &["ellipse", "capsule", "polygon", "polyline", "point", "text"];
        let element = object.children(SHAPES, "").next().transpose()?;
        let in_json =
            SHAPES.iter().find(|key| object.text(key).is_some_and(|text| text != "false"));
        let points: Box<dyn Iterator<Item = _>> =
            match element.as_ref().map(Node::kind).or(in_json.copied()) {
                None => return Ok(None),
                Some("ellipse") => return Ok(Some(Self::Ellipse)),
                Some("capsule") => return Ok(Some(Self::Capsule)),
                Some("polygon") => match &element {
                    Some(polygon) => Box::new(listed_points(polygon)),
                    None => Box::new(object.list("polygon").map(|point| point?.pair("x", "y"))),
                },
                Some(_) => return Ok(Some(Self::NoArea)),
            };
        let points: Vec<_> =
            points.take(POLYGON_POINTS.most as usize + 1).collect::<Result<_>>()?;
        object.placed(POLYGON_POINTS.check(points.len()).and(import.runs.spend(points.len())))?;
        Ok(Some(Self::Polygon(Outline::polygon(points))))
    }
}

/// The points of a polygon in XML, written as `0,0 16,0 8,8`.
fn listed_points<'a>(polygon: &'a Node) -> impl Iterator<Item = Result<[f64; 2]>> + 'a {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    polygon.text("points").unwrap_or_default().split_whitespace().map(move |pair| {
        let point = pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        point.ok_or_else(|| polygon.bad_field("points", "write pairs such as `0,0 16,0 8,8`"))
    })
}
