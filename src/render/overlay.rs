//! What the simulation is doing: columns, grid cells, sleep, immersion and forces.

use glam::Vec2;

use super::Shot;
use super::color::Rgb;
use super::figures::place;
use super::sprite::{Finish, Sprite, Sprites};
use crate::base::grid::FINEST_CELL_PX;
use crate::base::math::{to_px, to_units};
use crate::base::simd::Lanes;
use crate::entity::state::{Body, Tags};
use crate::fluid::channel::{Channel, ChannelColumn};
use crate::fluid::nearby::Piece;
use crate::fluid::ripple::Moment;
use crate::view::outline::Outline;

const AWAKE: Rgb = Rgb::hex(0xff9a2e);
const ASLEEP: Rgb = Rgb::hex(0x6f8cff);
const BUOYANCY: Rgb = Rgb::hex(0x5dff7a);
const DRAG: Rgb = Rgb::hex(0xff4d5e);
const GAUGE: [Rgb; 2] = [Rgb::hex(0x10131f), Rgb::hex(0x5ff0ff)];
/// Marks closer than this many pixels would merge, and are left out.
const CLOSEST: f32 = 3.0;
/// The length of a force as great as the entity's weight, in px.
const WEIGHT_PX: f32 = 32.0;

pub(super) fn add(shot: Shot, outline: &Outline, sprites: &mut Sprites) {
    let overlays = shot.style.overlays;
    if overlays.grid {
        add_grid(shot, sprites);
    }
    for piece in outline.nearby.pieces.iter().filter(|piece| piece.free) {
        if let Some(channel) = shot.world.state.channels.get(piece.pool) {
            add_channel(shot, channel, piece, sprites);
            continue;
        }
        if overlays.columns {
            add_columns(shot, piece, sprites);
        }
        if overlays.sleep {
            add_surface_sleep(shot, piece, sprites);
        }
    }
    for found @ (body, tags) in &outline.bodies {
        let is_legible = body.half.y * shot.lens.zoom >= 0.5 * CLOSEST;
        if overlays.sleep {
            let color =
                if shot.world.state.entities.is_asleep(tags.index) { ASLEEP } else { AWAKE };
            let radius = body.half.x.at_least(body.half.y) * shot.lens.zoom + 1.0;
            sprites.add(Sprite::disc(place(shot, body), radius, color).finish(Finish::Ring));
        }
        if overlays.immersion && is_legible {
            add_gauge(shot, found, sprites);
        }
        if overlays.forces && is_legible {
            add_forces(shot, found, sprites);
        }
    }
}

fn add_grid(Shot { lens, .. }: Shot, sprites: &mut Sprites) {
    let mut cell = FINEST_CELL_PX;
    // Each of the grid's coarser layers has cells eight times as wide.
    while cell * lens.zoom < 4.0 * CLOSEST {
        cell *= 8.0;
    }
    let (size, step) = (lens.size(), cell * lens.zoom);
    let corner = Vec2::from(lens.window.origin.to_world(lens.center)) - 0.5 * size * lens.pixel;
    let first = lens.project_world((corner / cell).ceil() * cell);
    for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        for line in 0..=(size.dot(along) / step) as u32 {
            let start = along * ((first.dot(along) + line as f32 * step).floor() + 0.5);
            sprites.add(Sprite::line(start, start + across * size, 1.0, Rgb::WHITE).faded(0.35));
        }
    }
}

fn add_columns(Shot { world, lens, .. }: Shot, piece: &Piece, sprites: &mut Sprites) {
    let surface = world.fluid().surface(piece.pool, lens.window.origin);
    let (seen, per_px) = (piece.rect.intersection(lens.window.rect), surface.run.per_px);
    if surface.run.columns == 0 || lens.zoom < CLOSEST * per_px {
        return;
    }
    let zero = surface.run.map().map_or(0.0, |map| map.column(surface.origin_x, 0.0));
    let [first, end] = [seen.left, seen.right].map(|x| (zero + x * per_px).ceil() as i32);
    for x in (first..end).map(|column| (column as f32 - zero) / per_px) {
        let [rest, top] = [0.0, surface.ripple(Moment::Now, x)]
            .map(|height| lens.project(Vec2::new(x, surface.level + height)));
        sprites.add(Sprite::line(rest, top, 1.0, Rgb::WHITE).faded(0.7));
        sprites.add(Sprite::disc(top, 1.3, GAUGE[0]));
    }
}

fn add_surface_sleep(Shot { world, lens, .. }: Shot, piece: &Piece, sprites: &mut Sprites) {
    let seen = piece.rect.intersection(lens.window.rect);
    let mut mark = |[left, right]: [f32; 2], color| {
        let [left, right] = [left.at_least(seen.left), right.at_most(seen.right)];
        let [from, to] = [left, right].map(|x| lens.project(Vec2::new(x, piece.level)));
        if left < right {
            sprites.add(Sprite::line(from, to, 3.0, color));
        }
    };
    mark([seen.left, seen.right], ASLEEP);
    for span in world.ripples.awake_spans(&world.state.pools.fill(piece.pool).run) {
        mark(span.map(|end| to_px(end - lens.window.origin.x)), AWAKE);
    }
}

/// Its columns, and their sleep.
fn add_channel(
    Shot { world, lens, style, .. }: Shot,
    channel: &Channel,
    piece: &Piece,
    sprites: &mut Sprites,
) {
    let (seen, channels) = (
        lens.window.origin.cover(piece.rect.intersection(lens.window.rect)),
        &world.state.channels,
    );
    let step = (CLOSEST / (channel.width * lens.zoom)).ceil() as usize;
    for place in (channel.column_at(seen.left)..=channel.column_at(seen.right)).step_by(step) {
        let ChannelColumn { x, bed, depth, .. } = channels.column(channel, place);
        let [foot, top] = [bed, bed - depth].map(|y| lens.project_world([x, y]));
        if style.overlays.columns && step == 1 {
            sprites.add(Sprite::line(foot, top, 1.0, Rgb::WHITE).faded(0.4));
        }
        if style.overlays.sleep {
            sprites.add(Sprite::disc(
                top,
                2.0,
                if channels.is_calm(channel, [to_units(x); 2]) { ASLEEP } else { AWAKE },
            ));
        }
    }
}

fn add_gauge(shot: Shot, (body, tags): &(Body, Tags), sprites: &mut Sprites) {
    let (centre, half) =
        (place(shot, body), Vec2::new(2.0, body.half.y.at_most(16.0) * shot.lens.zoom));
    let wet = half.y * shot.world.entity_at(tags.index).immersion();
    sprites.add(Sprite::rect(centre, half + 1.0, GAUGE[0]));
    sprites.add(Sprite::rect(centre + Vec2::Y * (half.y - wet), half.with_y(wet), GAUGE[1]));
}

fn add_forces(Shot { world, lens, .. }: Shot, (_, tags): &(Body, Tags), sprites: &mut Sprites) {
    let entity = world.entity_at(tags.index);
    let scale = WEIGHT_PX * lens.zoom / (entity.mass() * world.def().gravity.at_least(1.0));
    for part in entity.part_forces() {
        for (force, color) in [(part.buoyancy, BUOYANCY), (part.drag, DRAG)] {
            let arrow = (Vec2::from(force) * scale).clamp_length_max(4.0 * WEIGHT_PX * lens.zoom);
            if arrow.length() >= CLOSEST {
                let (tip, back) =
                    (lens.project_world(part.point) + arrow, -4.0 * arrow.normalize());
                for end in [-arrow, back + 0.7 * back.perp(), back - 0.7 * back.perp()] {
                    sprites.add(Sprite::line(tip, tip + end, 1.6, color));
                }
            }
        }
    }
}
