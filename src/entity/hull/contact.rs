//! A hull against solids: contacts found ahead of time, and solved by repeated impulses.
//!
//! A contact lets the hull close the gap within the step and no more, so nothing tunnels. Floors
//! made of many solids must not trip it, so a point that is level with a top rests on that top,
//! and a solid's corner only meets the middle of an edge.

use glam::{Vec2, Vec3};

use super::dynamics::Response;
use super::polygon::Polygon;
use super::shape::{HullShape, Member};
use super::soak::{Pose, at_arm};
use crate::entity::float::FRICTION;
use crate::math::Rect;
use crate::simd::Lanes;

/// Overlap up to this many px is left alone, so that a resting hull is not pushed about.
const SLOP: f32 = 0.25;
/// Deeper overlap is undone at this share a step, and at most this many px/s.
const RECOVERY: f32 = 0.2;
const FASTEST_RECOVERY: f32 = 120.0;
const MOST_ROUNDS: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    arm: Vec2,
    /// Out of the solid.
    normal: Vec2,
    gap: f32,
    /// The impulses so far, along the normal and across it.
    impulses: [f32; 2],
}

/// Changes `pose.rates` so that the next `dt` takes the hull into no solid.
pub(super) fn collide(
    shape: &HullShape,
    pose: &mut Pose,
    response: &Response,
    solids: &[Rect],
    dt: f32,
    contacts: &mut Vec<Contact>,
) {
    contacts.clear();
    let reach = (pose.rates.truncate().length() + pose.rates.z.abs() * shape.radius) * dt + SLOP;
    for solid in solids {
        let Vec2 { x, y } = pose.position;
        let solid = Rect {
            left: solid.left - x,
            top: solid.top - y,
            right: solid.right - x,
            bottom: solid.bottom - y,
        };
        for member in
            shape.members.iter().filter(|member| member.bounds(pose.axis).gap(solid) < reach)
        {
            let mut add =
                |arm, normal, gap| contacts.push(Contact { arm, normal, gap, impulses: [0.0; 2] });
            for &point in member.points() {
                let point = pose.axis.rotate(point);
                let touch = against_face(point, member.radius, pose.velocity_at(point) * dt, solid);
                if let Some((normal, gap)) = touch.filter(|touch| touch.1 < reach) {
                    add(point - normal * member.radius, normal, gap);
                }
            }
            for corner in [
                [solid.left, solid.top],
                [solid.right, solid.top],
                [solid.left, solid.bottom],
                [solid.right, solid.bottom],
            ] {
                let touch = against_corner(member, pose.axis, corner.into(), solid.centre());
                if let Some((normal, gap)) = touch.filter(|touch| touch.1 < reach) {
                    add(corner.into(), normal, gap);
                }
            }
        }
    }
    solve(pose, response, dt, contacts);
}

/// The face of `solid` that a point, or a disc around it, is on course for, and the gap to it.
fn against_face(point: Vec2, radius: f32, travel: Vec2, solid: Rect) -> Option<(Vec2, f32)> {
    let nearer =
        |low: f32, high: f32, axis: Vec2| if low > high { (-axis, low) } else { (axis, high) };
    let across = nearer(solid.left - point.x, point.x - solid.right, Vec2::X);
    let down = nearer(solid.top - point.y, point.y - solid.bottom, Vec2::Y);
    let (face, other) = match down.1 >= radius - 2.0 * SLOP || down.1 >= across.1 {
        true => (down, across),
        false => (across, down),
    };
    let will_line_up = other.1 + travel.dot(other.0).at_most(0.0) <= 0.0;
    will_line_up.then_some((face.0, face.1 - radius))
}

/// The way out of a solid's `corner` for a member, and the gap to it.
fn against_corner(
    member: &Member,
    axis: Vec2,
    corner: Vec2,
    solid_centre: Vec2,
) -> Option<(Vec2, f32)> {
    let outward = (corner - solid_centre).signum();
    let (normal, gap) = if member.corners.is_empty() {
        let offset = axis.rotate(member.centre) - corner;
        (offset.try_normalize()?, offset.length() - member.radius)
    } else {
        let outline = Polygon::new(member.corners.iter().map(|&corner| axis.rotate(corner)));
        let edges = outline.edges().map(|[from, to]| {
            let (length, along) = (from.distance(to), (to - from).normalize_or(Vec2::X));
            let margin = (0.1 * length).at_most(4.0 * SLOP);
            let in_middle = (margin..length - margin).contains(&(corner - from).dot(along));
            (along.perp(), (from - corner).dot(along.perp()), in_middle)
        });
        let (normal, gap, in_middle) = edges.max_by(|a, b| a.1.total_cmp(&b.1))?;
        in_middle.then_some((normal, gap))?
    };
    // A corner pushes only in the quarter that it points to.
    (normal.x * outward.x >= -1e-3 && normal.y * outward.y >= -1e-3).then_some((normal, gap))
}

fn solve(pose: &mut Pose, response: &Response, dt: f32, contacts: &mut [Contact]) {
    for _ in 0..MOST_ROUNDS {
        let before = pose.rates;
        for contact in contacts.iter_mut() {
            let closing = contact.gap.at_least(0.0) / dt;
            let recovery = (-(contact.gap + SLOP) * RECOVERY / dt).within(0.0, FASTEST_RECOVERY);
            let mut push = |which: usize, direction: Vec2, wanted: f32, [least, most]: [f32; 2]| {
                let unit = at_arm(contact.arm, direction);
                let answer: Vec3 = response.to(unit);
                let total = contact.impulses[which]
                    + (wanted - pose.rates.dot(unit)) / answer.dot(unit).at_least(1e-30);
                let total = total.within(least, most);
                pose.rates +=
                    answer * (total - std::mem::replace(&mut contact.impulses[which], total));
                total
            };
            let grip = FRICTION * push(0, contact.normal, recovery - closing, [0.0, 1e30]);
            push(1, contact.normal.perp(), 0.0, [-grip, grip]);
        }
        if (pose.rates - before).abs().cmplt(Vec3::new(1e-4, 1e-4, 1e-6)).all() {
            break;
        }
    }
}
