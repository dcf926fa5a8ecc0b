//! Outlines in Bevy's units, and the same as the world takes them.

use bevy::prelude::*;
use millpond::limits::POLYGON_CORNERS;
use millpond::{EntityShape, Frame, Part};

/// The shape of a body or a solid, around its transform. The transform's scale does not change it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum BodyShape {
    /// Of this width and height.
    Rectangle(Vec2),
    /// Of this radius.
    Circle(f32),
    /// A convex polygon, with its corners in order.
    Polygon(Vec<Vec2>),
    /// Several, each in its place. Where they overlap, both count.
    Compound(Vec<(Isometry2d, BodyShape)>),
}

impl Default for BodyShape {
    /// Nothing, for avian2d's colliders to fill in.
    fn default() -> Self {
        Self::Compound(Vec::new())
    }
}

impl BodyShape {
    /// A shape that is not a hull can stay upright, which is cheaper.
    pub(crate) fn to_entity_shape(&self, frame: &Frame) -> EntityShape {
        let def = match self {
            Self::Rectangle(size) => {
                millpond::EntityDef::rect([0.0; 2], frame.size_to_world(*size))
            }
            Self::Circle(radius) => {
                millpond::EntityDef::circle([0.0; 2], frame.length_to_world(*radius))
            }
            _ => millpond::EntityDef::hull([0.0; 2], self.to_parts(Isometry2d::IDENTITY, frame)),
        };
        def.shape
    }

    /// Its area, and that times its centre.
    #[cfg(feature = "avian2d")]
    pub(crate) fn area_and_moment(&self) -> (f32, Vec2) {
        let sum = |(area, moment), (more, further)| (area + more, moment + further);
        match self {
            Self::Rectangle(size) => (size.element_product(), Vec2::ZERO),
            Self::Circle(radius) => (Circle::new(*radius).area(), Vec2::ZERO),
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let triangles =
                    edges.map(|(&a, &b)| (a.perp_dot(b) / 2.0, a.perp_dot(b) * (a + b) / 6.0));
                let (area, moment): (f32, Vec2) = triangles.fold(default(), sum);
                (area.abs(), moment * area.signum())
            }
            Self::Compound(all) => all
                .iter()
                .map(|(place, part)| {
                    let (area, moment) = part.area_and_moment();
                    (area, place.rotation * moment + area * place.translation)
                })
                .fold(default(), sum),
        }
    }

    fn to_parts(&self, place: Isometry2d, frame: &Frame) -> Vec<Part> {
        let offset = frame.to_world(place.translation);
        match self {
            Self::Rectangle(size) => {
                let angle = frame.angle_to_world(place.rotation.as_radians());
                vec![Part::rect(offset, frame.size_to_world(*size)).angle(angle)]
            }
            Self::Circle(radius) => vec![Part::circle(offset, frame.length_to_world(*radius))],
            Self::Polygon(corners) => {
                let corners = Vec::from_iter(corners.iter().map(|&it| frame.to_world(place * it)));
                fan(&corners).map(Part::polygon).collect()
            }
            Self::Compound(all) => {
                all.iter().flat_map(|(inner, it)| it.to_parts(place * *inner, frame)).collect()
            }
        }
    }
}

/// Cuts a convex polygon into ones that have few enough corners, all of which have its first.
fn fan(corners: &[[f32; 2]]) -> impl Iterator<Item = Vec<[f32; 2]>> {
    let triangles = corners.len().saturating_sub(2);
    let pieces = triangles.div_ceil(POLYGON_CORNERS - 2).max(1);
    (0..pieces).map(move |piece| {
        let [first, last] = [piece, piece + 1].map(|edge| 1 + edge * triangles / pieces);
        corners.iter().take(1).chain(corners.iter().take(last + 1).skip(first)).copied().collect()
    })
}
