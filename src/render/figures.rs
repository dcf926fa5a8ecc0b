//! Entities and particles, as sprites. What an entity looks like follows from its shape and density.

use glam::Vec2;

use super::Shot;
use super::color::{Rgb, fade, sine, unit};
use super::sprite::{Finish, Sprite, Sprites};
use crate::base::math::direction;
use crate::base::simd::Lanes;
use crate::cosmetic::ParticleKind;
use crate::entity::def::PartShape;
use crate::entity::state::{Body, HullShape, Swimmer, Tags, Turning};
use crate::view::mesh::line_color;

const CANVAS: Rgb = Rgb::hex(0xfff0d8);
const PINE: Rgb = Rgb::hex(0xe0a458);
const TEAK: Rgb = Rgb::hex(0xa8553a);
const IRON: Rgb = Rgb::hex(0x9aa3b8);
const BUOY: Rgb = Rgb::hex(0xf0503c);
const SUIT: Rgb = Rgb::hex(0xffc233);
const SKIN: Rgb = Rgb::hex(0xf6c49e);
const GEAR: Rgb = Rgb::hex(0xe8463c);
const VISOR: Rgb = Rgb::hex(0xd5f6ff);
/// A part lighter than this is a sail.
const CANVAS_DENSITY: f32 = 0.05;

pub(super) fn add_entities(shot: Shot, bodies: &[(Body, Tags)], sprites: &mut Sprites) {
    let Shot { world, lens, style } = shot;
    for (body, tags) in bodies.iter().filter(|_| style.entities) {
        let found = world.entity_at(tags.index);
        match (found.shape, &found.entity.swimmer) {
            (Some(shape), _) => add_hull(
                shot,
                body,
                (shape, found.entity.turning(), found.entity.load.is_some()),
                sprites,
            ),
            (_, Some(swimmer)) => add_swimmer(shot, body, swimmer, sprites),
            _ => {
                let (centre, half) = (place(shot, body), Vec2::from(body.half) * lens.zoom);
                sprites.add(cargo(centre, half, tags.round, body.density));
            }
        }
    }
}

/// How long before the present tick the picture is, in seconds.
pub(super) fn lag(Shot { world, lens, .. }: Shot) -> f32 {
    lens.lag / world.def().tick_rate as f32
}

/// The pixel of a body's centre of mass.
pub(super) fn place(shot: Shot, body: &Body) -> Vec2 {
    let position = body.motion.position - body.motion.velocity * lag(shot);
    shot.lens.project_from(body.origin, position.into())
}

/// A crate or a buoy if it floats, and iron if not.
fn cargo(centre: Vec2, half: Vec2, round: bool, density: f32) -> Sprite {
    let narrow = half.x.at_most(half.y);
    match (round, density < 1.0) {
        (true, true) => Sprite::disc(centre, narrow, BUOY).finish(Finish::Buoy),
        (true, false) => Sprite::disc(centre, narrow, IRON).finish(Finish::Solid),
        (false, false) => {
            Sprite::rect(centre, half, IRON).rounded(0.2 * narrow).finish(Finish::Solid)
        }
        (false, true) => {
            Sprite::rect(centre, half, PINE).finish(Finish::Crate(0.3 * narrow.at_least(0.1)))
        }
    }
}

fn add_hull(
    shot: Shot,
    body: &Body,
    (shape, turning, is_vessel): (&HullShape, Turning, bool),
    sprites: &mut Sprites,
) {
    let zoom = shot.lens.zoom;
    let (centre, axis) = (place(shot, body), direction(turning.angle - turning.spin * lag(shot)));
    for (member, part) in shape.geometry.iter().zip(&shape.parts) {
        let (bounds, density) = (member.bounds(), part.density.unwrap_or(shape.density));
        let (middle, half) =
            (centre + axis.rotate(bounds.centre()) * zoom, 0.5 * zoom * bounds.size());
        let is_box = matches!(part.shape, PartShape::Rect { .. }) && part.angle == 0.0;
        let is_lone_box = is_box && shape.parts.len() == 1 && !is_vessel;
        if member.corners.is_empty() || is_lone_box {
            sprites.add(cargo(middle, half, !is_lone_box, density).turned(axis));
            continue;
        }
        let (color, finish) = match density {
            ..CANVAS_DENSITY => (CANVAS, Finish::Solid),
            1.0.. => (IRON * 0.6, Finish::Solid),
            _ => (TEAK, Finish::Planks(5.0 * zoom)),
        };
        let corners =
            member.corners.iter().map(|&corner| (Vec2::from(corner) - bounds.centre()) * zoom);
        sprites.add_cut(Sprite::rect(middle, half, color).turned(axis).finish(finish), corners);
    }
}

/// A diver who stands upright, and leans into each stroke.
fn add_swimmer(shot: Shot, body: &Body, swimmer: &Swimmer, sprites: &mut Sprites) {
    let (centre, size) = (place(shot, body), body.half.y * shot.lens.zoom);
    let (velocity, swims) = (Vec2::from(body.motion.velocity), swimmer.gait.swims());
    let facing = if velocity.x < -2.0 { -1.0 } else { 1.0 };
    let effort = unit(velocity.length() / swimmer.ability.swim_speed.at_least(1.0) * 1.5);
    let tip = if swimmer.gait.head_under > 0.0 {
        1.45 + 0.9 * velocity.normalize_or_zero().y
    } else {
        0.7
    };
    let axis = direction(if swims { facing * effort * tip } else { 0.0 });
    // In half heights: forwards, and down the spine.
    let at = |x: f32, y: f32| centre + axis.rotate(Vec2::new(facing * x, y)) * size;
    let mut limb = |from: Vec2, to: Vec2, width: f32, color: Rgb| {
        sprites.add(Sprite::line(from, to, width * size, color).finish(Finish::Solid));
    };
    let swing =
        sine(1.6 * shot.lens.time) * if swims { 0.15 + 0.17 * effort } else { 0.3 * effort };
    limb(at(-0.29, -0.34), at(-0.29, 0.05), 0.26, IRON);
    for (kick, shade) in [(-swing, 0.75), (swing, 1.0)] {
        limb(at(0.0, 0.2), at(kick, 0.8), 0.24, SUIT * shade);
        limb(
            at(kick, 0.88),
            at(1.3 * kick + 0.2, if swims { 1.15 } else { 0.9 }),
            0.19,
            GEAR * shade,
        );
    }
    limb(at(0.0, -0.3), at(0.0, 0.14), 0.46, SUIT);
    limb(at(0.04, -0.3), at(0.32 - 0.6 * swing, 0.08), 0.17, SKIN);
    limb(at(-0.02, -0.75), at(-0.02, -0.75), 0.52, GEAR);
    limb(at(0.06, -0.69), at(0.06, -0.69), 0.42, SKIN);
    limb(at(0.1, -0.75), at(0.22, -0.75), 0.2, VISOR);
}

pub(super) fn add_particles(shot: Shot, sprites: &mut Sprites) {
    let (Shot { world, lens, style }, particles) = (shot, shot.world.particles());
    for index in (0..particles.kinds.len()).filter(|_| style.particles) {
        let (velocity, age) = (Vec2::from(particles.velocities[index]), particles.ages[index]);
        let head =
            lens.project_world(Vec2::from(particles.positions[index]) - velocity * lag(shot));
        let tail = |seconds: f32| head - velocity * (seconds * lens.zoom);
        let (size, color) = (
            particles.sizes[index] * lens.zoom,
            world.fluid().liquid(particles.liquids[index]).surface_color,
        );
        let (pale, left) = (Rgb::from(line_color(color)), unit(4.0 * fade(age)));
        sprites.add(match particles.kinds[index] {
            ParticleKind::Droplet => Sprite::line(
                tail(0.014),
                head,
                size * (1.0 - 0.5 * age),
                pale.toward(Rgb::WHITE, 0.55),
            )
            .faded(0.9 * left),
            ParticleKind::Ember => {
                Sprite::disc(head, 1.8 * size, pale.toward(color.into(), unit(2.0 * age)))
                    .finish(Finish::Spark)
                    .faded(fade(age))
            }
            ParticleKind::Bubble => Sprite::disc(head, 0.5 * size, pale.toward(Rgb::WHITE, 0.6))
                .finish(Finish::Ring)
                .faded(0.7 * left),
            ParticleKind::Mote => {
                Sprite::line(tail(0.07), head, 0.7 * size, pale.toward(Rgb::WHITE, 0.4))
                    .faded(0.5 * sine(0.5 * age))
            }
        });
    }
}
