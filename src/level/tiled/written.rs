//! An object as it is written: in a map, in a template, or as a tile's collision shape.

use super::{class, properties};
use crate::level::detect::Property;
use crate::level::error::Result;
use crate::level::import::Import;
use crate::level::limits::POLYGON_POINTS;
use crate::level::shape::Outline;
use crate::level::text::Node;

/// What it leaves out comes from its template.
#[derive(Default)]
pub struct Written {
    pub name: Option<String>,
    pub class: String,
    pub size: [Option<f64>; 2],
    pub rotation: Option<f64>,
    pub tile: Option<u32>,
    pub shape: Option<Shape>,
    pub properties: Vec<Property>,
}

pub enum Shape {
    Ellipse,
    Capsule,
    /// Or a polyline.
    Polygon(Outline),
    /// A point or some text.
    NoArea,
}

impl Written {
    pub fn read(node: &Node, import: &mut Import) -> Result<Self> {
        Ok(Self {
            name: node.has("name").then(|| node.name("name").map(Into::into)).transpose()?,
            class: class(node)?.into(),
            size: [node.number("width")?, node.number("height")?],
            rotation: node.number("rotation")?,
            tile: node.unsigned("gid")?.filter(|&id| id != 0),
            shape: Shape::read(node, import)?,
            properties: properties::read(node, import)?,
        })
    }
}

/// That of an object of this `size`, about its own position.
pub fn outline(shape: Option<&Shape>, size: [f64; 2]) -> Outline {
    match shape {
        Some(Shape::Polygon(outline)) => outline.clone(),
        Some(Shape::NoArea) => Outline::default(),
        _ if size.contains(&0.0) => Outline::default(),
        Some(Shape::Ellipse) => Outline::ellipse(size),
        Some(Shape::Capsule) => Outline::capsule(size),
        None => Outline::rect(size),
    }
}

impl Shape {
    fn read(object: &Node, import: &mut Import) -> Result<Option<Self>> {
        const SHAPES: &[&str] = &["ellipse", "capsule", "polygon", "polyline", "point", "text"];
        let element = object.children(SHAPES, "").next().transpose()?;
        let in_json =
            SHAPES.iter().find(|key| object.text(key).is_some_and(|text| text != "false"));
        let kind = element.as_ref().map(Node::kind).or(in_json.copied());
        let points: Box<dyn Iterator<Item = _>> = match kind {
            None => return Ok(None),
            Some("ellipse") => return Ok(Some(Self::Ellipse)),
            Some("capsule") => return Ok(Some(Self::Capsule)),
            Some(kind @ ("polygon" | "polyline")) => match &element {
                Some(polygon) => Box::new(listed_points(polygon)),
                None => Box::new(object.list(kind).map(|point| point?.pair("x", "y"))),
            },
            Some(_) => return Ok(Some(Self::NoArea)),
        };
        let points: Vec<_> =
            points.take(POLYGON_POINTS.most as usize + 1).collect::<Result<_>>()?;
        object.placed(POLYGON_POINTS.check(points.len()).and(import.runs.spend(points.len())))?;
        let outline = if kind == Some("polyline") { Outline::polyline } else { Outline::polygon };
        Ok(Some(Self::Polygon(outline(points))))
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
