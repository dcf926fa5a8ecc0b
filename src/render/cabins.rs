//! The insides of hulls. They are painted over the sea, with what is in them and then their own liquid.

use glam::Vec2;

use super::canvas::{Band, Picture};
use super::color::Rgb;
use super::liquid::Liquids;
use super::sprite::{Finish, Sprite, Sprites};
use super::style::{Look, Style};
use super::texture::{Caustics, Snapshot};
use super::{Shot, figures};
use crate::base::math::Rect;
use crate::base::simd::Engine;
use crate::fluid::vessel::Vessel;
use crate::view::outline::Outline;

const LINING: Rgb = Rgb::hex(0x4a3328);
const BOARD_PX: f32 = 7.0;

#[derive(Debug, Default)]
pub(super) struct Cabins {
    /// The back wall of each, and the entities that are in any.
    sprites: Sprites,
    liquids: Liquids,
    is_empty: bool,
}

impl Cabins {
    /// Takes those that are in compartments out of the outline's bodies.
    pub fn lay_out(&mut self, shot: Shot, outline: &mut Outline) {
        self.is_empty = outline.interiors.is_empty();
        if self.is_empty {
            return;
        }
        let (Shot { world, lens, .. }, style) = (shot, style_of(shot));
        self.sprites.clear(lens.frame);
        for vessel in
            outline.bodies.iter().filter_map(|(_, tags)| world.state.vessels.all.get(tags.index))
        {
            vessel
                .build
                .plating
                .holes
                .iter()
                .for_each(|&hole| self.sprites.add(back_wall(shot, vessel, hole)));
        }
        let inside = outline
            .bodies
            .extract_if(.., |(_, tags)| world.entity_at(tags.index).compartment().is_some());
        inside.for_each(|body| figures::add_entities(shot, &[body], &mut self.sprites));
        self.liquids.lay_out_aboard(Shot { style: &style, ..shot }, outline);
    }

    pub fn paint(
        &self,
        (shot, engine): (Shot, Engine),
        snapshot: &mut Snapshot,
        caustics: &Caustics,
        picture: &mut Picture,
    ) {
        if self.is_empty {
            return;
        }
        let style = style_of(shot);
        let shot = Shot { style: &style, ..shot };
        picture.in_bands(engine, |band: &mut Band| self.sprites.paint(band));
        if self.liquids.bends_light(&style) {
            snapshot.take(picture);
        }
        picture.in_bands(engine, |band| {
            self.liquids.paint(shot, snapshot, caustics, band);
            self.liquids.paint_falls_and_glow(shot, caustics, band);
        });
    }
}

/// Tiles cannot follow a hull that tilts, and a hold has no sky to mirror.
fn style_of(shot: Shot) -> Style {
    Style { look: Look::Classic, surface_effect: None, ..*shot.style }
}

fn back_wall(shot: Shot, vessel: &Vessel, hole: Rect) -> Sprite {
    let (stance, lens) = (vessel.stance, shot.lens);
    let lag = figures::lag(shot);
    let axis = Vec2::from(crate::base::math::Xy::heading(-vessel.spin * lag).rotate(stance.axis));
    let centre = Vec2::from(stance.centre - vessel.velocity * lag) + axis.rotate(hole.centre());
    let sprite = Sprite::rect(
        lens.project_from(stance.origin, centre),
        0.5 * lens.zoom * hole.size(),
        LINING,
    );
    sprite.turned(axis).finish(Finish::Planks(BOARD_PX * lens.zoom))
}
