//! One-way solids as planks, and solids that move as iron.

use glam::Vec2;

use super::Shot;
use super::color::Rgb;
use super::sprite::{Finish, Sprite, Sprites};
use crate::base::math::{Origin, to_px};
use crate::base::simd::Lanes;
use crate::terrain::Slice;

const PLANK: Rgb = Rgb::hex(0xb98450);
const IRON: Rgb = Rgb::hex(0x7c88a6);
/// However deep a one-way solid is, only this many px of it are drawn.
const PLANK_PX: f32 = 5.0;

/// They go with the entities, since liquid covers them.
pub(super) fn add_movers(shot: Shot, solids: &[Slice], sprites: &mut Sprites) {
    let movers = solids.iter().filter(|slice| shot.style.solids && slice.moved.is_some());
    movers.for_each(|slice| add(shot, slice, sprites));
}

pub(super) fn add(Shot { lens, .. }: Shot, slice: &Slice, sprites: &mut Sprites) {
    let behind = Vec2::from(slice.moved.unwrap_or_default().map(to_px)) * lens.lag;
    let mut corners =
        slice.shape.corners().map(|[x, y]| lens.project_from(Origin { x, y }, -behind));
    let (color, finish) = if slice.one_way {
        (PLANK, Finish::Planks(PLANK_PX * lens.zoom))
    } else {
        (IRON, Finish::Solid)
    };
    for (lower, upper) in [(2, 1), (3, 0)].into_iter().filter(|_| slice.one_way) {
        corners[lower].y = corners[lower].y.at_most(corners[upper].y + PLANK_PX * lens.zoom);
    }
    let near = Vec2::new(corners[0].x, corners[0].y.at_most(corners[1].y));
    let far = Vec2::new(corners[1].x, corners[2].y.at_least(corners[3].y));
    let sprite = Sprite::rect(near.midpoint(far), 0.5 * (far - near), color).finish(finish);
    let distinct = (0..4).filter(|&at| corners[at] != corners[(at + 1) % 4]);
    sprites.add_cut(sprite, distinct.map(|at| corners[at] - near.midpoint(far)));
}
