//! Solids.

use bevy::prelude::*;
use millpond::{SolidDef, SolidId};

use crate::liquids::Liquids;
use crate::shape::BodyShape;
use crate::twin::{Placed, Twin, Twinned, words};

/// Ground, which holds free liquid and stops the bodies that millpond moves. avian2d's bodies need a collider.
///
/// Moving it puts it in its new place, whole if it was dug, and carries nothing along.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Solid {
    /// A rectangle, or a polygon of up to 12 corners.
    pub shape: BodyShape,
    /// Whether it stops only what comes from above, and never liquid.
    pub one_way: bool,
    /// What rests on it slides where it is steeper than this. By default 0.5.
    pub friction: f32,
}

impl Solid {
    /// A rectangle around its transform.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self { shape: BodyShape::Rectangle(vec2(width, height)), one_way: false, friction: 0.5 }
    }

    /// A convex polygon, with its corners in order and measured from its transform.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self {
            shape: BodyShape::Polygon(corners.into_iter().collect()),
            ..Self::rectangle(0.0, 0.0)
        }
    }

    /// Makes it stop only what comes from above.
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    fn def(&self, place: Isometry2d, liquids: &Liquids) -> Result<SolidDef, String> {
        let frame = liquids.frame();
        let polygon = |corners: &[Vec2]| {
            SolidDef::polygon(corners.iter().map(|&it| frame.to_world(place * it)))
        };
        let def = match self.shape {
            BodyShape::Rectangle(size) if place.rotation == Rot2::IDENTITY => {
                let corner = place.translation + vec2(-0.5, 0.5) * size;
                SolidDef::rect(frame.to_world(corner), frame.size_to_world(size))
            }
            BodyShape::Rectangle(size) => polygon(
                &[vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)]
                    .map(|it| it * size),
            ),
            BodyShape::Polygon(ref corners) => polygon(corners),
            _ => return Err("a solid is a rectangle or a polygon".into()),
        };
        Ok(def.one_way(self.one_way).friction(self.friction))
    }
}

fn remove_offcuts(id: SolidId, liquids: &mut Liquids) {
    Vec::from_iter(liquids.offcuts(id)).into_iter().for_each(|it| _ = liquids.remove_solid(it));
}

impl Twinned for Solid {
    type Id = SolidId;

    fn remove(id: SolidId, liquids: &mut Liquids) {
        remove_offcuts(id, liquids);
        _ = liquids.remove_solid(id);
    }
}

impl Placed for Solid {
    fn add(&self, place: Isometry2d, _: Entity, liquids: &mut Liquids) -> Result<SolidId, String> {
        let def = self.def(place, liquids)?;
        liquids.add_solid(def).map_err(words)
    }

    fn change(
        &self,
        place: Isometry2d,
        twin: &mut Twin<Self>,
        liquids: &mut Liquids,
    ) -> Result<(), String> {
        let (old, def) = (twin.id, self.def(place, liquids)?);
        // It may have been dug away altogether.
        match liquids.solid(old) {
            Ok(_) => liquids.set_solid(old, def).map_err(words)?,
            Err(_) => twin.id = liquids.add_solid(def).map_err(words)?,
        }
        remove_offcuts(old, liquids);
        (twin.taken, twin.place) = (self.clone(), place);
        Ok(())
    }
}
