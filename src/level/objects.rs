//! What a level holds for the game itself: its maps, and the objects that are neither liquid nor ground.

use std::sync::Arc;

use super::detect::Property;

/// The custom properties of a Tiled map or object, or the fields of an LDtk level or entity, as text.
///
/// Members of a Tiled class are `property.member`. An LDtk array, point or reference is its JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields(pub(super) Vec<Property>);

impl Fields {
    /// The value of the one with exactly this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|field| field.0 == name).map(|field| field.1)
    }

    /// Each name and value. An object's own come before those of its template and its tile.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|property| (&*property.name, &*property.text))
    }
}

/// One Tiled map or LDtk level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Its identifier in LDtk, or else the name of its file.
    pub name: String,
    /// Its top left corner, in px.
    pub position: [f32; 2],
    /// Its width and height, in px.
    pub size: [f32; 2],
    /// Its own properties.
    pub fields: Fields,
    /// All of its objects that were not taken as liquid or ground, in the order of the file.
    pub objects: Vec<Object>,
}

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its class or type in Tiled; its identifier in LDtk.
    pub class: String,
    /// Its name in Tiled.
    pub name: String,
    /// Its `id` in Tiled or its `iid` in LDtk, which references name it by.
    pub id: String,
    /// The name of its layer.
    pub layer: Arc<str>,
    /// Its outline.
    pub shape: ObjectShape,
    /// Its centre, in px.
    pub center: [f32; 2],
    /// Its width and height before it is turned, in px. A point has none.
    pub size: [f32; 2],
    /// In radians, clockwise on screen.
    pub angle: f32,
    /// Its properties.
    pub fields: Fields,
}

/// The outline of an [`Object`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// A rectangle, a tile, some text or a point.
    Rect,
    /// An ellipse or a capsule.
    Ellipse,
    /// Its corners in the world, in px.
    Polygon(Vec<[f32; 2]>),
    /// Its points in the world, in px.
    Polyline(Vec<[f32; 2]>),
}
