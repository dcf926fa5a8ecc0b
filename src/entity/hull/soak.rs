//! Which parts of a hull are wet, and how the liquid holds them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::polygon::{Moments, Polygon};
use super::shape::{HullShape, Member};
use crate::entity::body::Traits;
use crate::entity::float::drag_growth;
use crate::math::{Rect, disc_share};
use crate::pool::{Piece, Waters};
use crate::simd::Lanes;

/// The surface over one x, from the hull's origin.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sample {
    pub point: Vec2,
    pub orbit: Vec2,
}

/// Where a hull is and how it moves. `rates` are its velocity and its spin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pose {
    pub position: Vec2,
    pub axis: Vec2,
    pub rates: Vec3,
}

impl Pose {
    pub fn velocity_at(&self, arm: Vec2) -> Vec2 {
        self.rates.truncate() + arm.perp() * self.rates.z
    }
}

/// A piece of liquid, with where its pool's samples for this hull begin.
pub(super) type Sampled = (Piece, usize);

/// The wet part of one member in one piece, measured from the centre of mass.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Patch {
    pub moments: Moments,
    /// Its waterline's width, with the first and second moments of that along x.
    waterline: Vec3,
}

/// The sum of a hull's patches.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Soak {
    pub area: f32,
    /// The mass of liquid displaced, and that liquid's momentum.
    pub displaced: Moments,
    pub momentum: Vec3,
    /// The same two, weighted by drag.
    pub drag: Moments,
    pub drag_momentum: Vec3,
    /// The waterline, weighted by the liquid's density.
    pub waterline: Vec3,
    pub wet_parts: u32,
    /// The liquids with triggers that it touches.
    pub liquids: u32,
    /// The last pool that it touches, and the last whose surface it cuts.
    pub pool: Option<u32>,
    pub cuts: Option<u32>,
}

/// A force or momentum applied at `arm`, with its moment.
pub(super) fn at_arm(arm: Vec2, vector: Vec2) -> Vec3 {
    vector.extend(arm.perp_dot(vector))
}

/// A hull among the liquid that was gathered for it.
pub(super) struct Bath<'a> {
    pub shape: &'a HullShape,
    pub traits: &'a Traits,
    pub waters: &'a Waters<'a>,
    pub pieces: &'a [Sampled],
    pub samples: &'a [Sample],
}

impl Bath<'_> {
    /// Calls `each` with every wet patch: its member's index, the liquid's density there, and the
    /// drag force on it.
    #[inline]
    pub fn soak(&self, pose: &Pose, mut each: impl FnMut(usize, &Patch, f32, Vec2)) -> Soak {
        let (mut soak, mut first_sample) = (Soak::default(), 0);
        let per_height = 1.0 / self.shape.thickness;
        for (index, member) in self.shape.members.iter().enumerate() {
            let mut wet = false;
            for (piece, samples) in self.pieces {
                let samples = if piece.free {
                    &self.samples[samples + first_sample..][..member.samples]
                } else {
                    &[]
                };
                let patch = patch(member, pose, piece, samples);
                if patch.moments.area <= 1e-9 {
                    continue;
                }
                wet = true;
                soak.area += patch.moments.area;
                soak.liquids |= if piece.triggers { piece.liquid.bit() } else { 0 };
                soak.pool = Some(piece.pool);
                soak.cuts = if patch.waterline.x > 0.0 { Some(piece.pool) } else { soak.cuts };

                let (liquid, arm) = (self.waters.liquid(piece.liquid), patch.moments.centroid());
                let density =
                    if piece.buoyancy { liquid.density * self.traits.buoyancy } else { 0.0 };
                let orbit =
                    samples.get(samples.len() / 2).map_or(Vec2::ZERO, |sample| sample.orbit);
                let flow =
                    self.waters.velocity(piece, self.traits.origin, pose.position + arm, orbit);
                let slip = flow - pose.velocity_at(arm);
                let drag = self.traits.drag * liquid.drag * drag_growth(slip.length(), per_height);
                let displaced = patch.moments * density;
                let momentum = at_arm(arm, flow * displaced.area);
                soak.displaced = soak.displaced + displaced;
                soak.momentum += momentum;
                soak.drag = soak.drag + displaced * drag;
                soak.drag_momentum += momentum * drag;
                soak.waterline += patch.waterline * density;
                each(index, &patch, density, slip * (displaced.area * drag));
            }
            soak.wet_parts += u32::from(wet);
            first_sample += member.samples;
        }
        soak
    }
}

/// The xs, from the centre of mass, at which a member reads the surface.
#[inline]
pub(super) fn sample_points(member: &Member, axis: Vec2, mut visit: impl FnMut(f32)) {
    if member.corners.is_empty() {
        let x = axis.rotate(member.centre).x;
        // At half the radius, two points give a disc the mean of a curved surface exactly.
        let spread = if member.samples == 1 { 0.0 } else { 0.5 * member.radius };
        return [x - spread, x + spread].into_iter().take(member.samples).for_each(visit);
    }
    let bounds = member.bounds(axis);
    let step = bounds.size().x / (member.samples - 1) as f32;
    (0..member.samples).for_each(|index| visit(bounds.left + step * index as f32));
}

/// `samples` is empty if the piece has no surface.
#[inline]
fn patch(member: &Member, pose: &Pose, piece: &Piece, samples: &[Sample]) -> Patch {
    let Vec2 { x, y } = pose.position;
    let top = if piece.free { piece.ceiling } else { piece.rect.top };
    let room = Rect {
        left: piece.rect.left - x,
        top: top - y,
        right: piece.rect.right - x,
        bottom: piece.rect.bottom - y,
    };
    if member.corners.is_empty() {
        disc_patch(pose.axis.rotate(member.centre), member.radius, room, samples, pose.position)
    } else {
        polygon_patch(member, pose, room, samples)
    }
}

fn slope(a: Vec2, b: Vec2) -> f32 {
    (b.y - a.y) / (b.x - a.x).at_least(1e-3)
}

fn waterline(middle: f32, width: f32) -> Vec3 {
    Vec3::new(1.0, middle, middle * middle + width * width / 12.0) * width
}

/// The share of a unit disc beyond `cut` along an axis, its first moment, and half the chord.
#[inline]
fn cap(cut: f32) -> Vec3 {
    if cut.abs() >= 1.0 {
        return if cut < 0.0 { Vec3::X } else { Vec3::ZERO };
    }
    let half_chord = (1.0 - cut * cut).sqrt();
    Vec3::new(
        disc_share(0.5 - 0.5 * cut),
        half_chord * half_chord * half_chord * (2.0 / (3.0 * PI)),
        half_chord,
    )
}

#[inline]
fn disc_patch(centre: Vec2, radius: f32, room: Rect, samples: &[Sample], position: Vec2) -> Patch {
    let per_radius = 1.0 / radius;
    let (mut top, mut down) = ((room.top - centre.y) * per_radius, Vec2::Y);
    let mut surfaced = false;
    if let (Some(first), Some(last)) = (samples.first(), samples.last()) {
        if samples.len() > 1 {
            down = Vec2::new(-slope(first.point, last.point), 1.0).normalize();
        }
        let surface = ((first.point + last.point) * 0.5 - position - centre).dot(down) * per_radius;
        surfaced = surface > top;
        top = top.at_least(surface);
    }
    let (under, beneath) = (cap(top), cap((room.bottom - centre.y) * per_radius));
    let tall = under - beneath;
    let wide = cap((room.left - centre.x) * per_radius) - cap((room.right - centre.x) * per_radius);
    if tall.x <= 1e-6 || wide.x <= 1e-6 {
        return Patch::default();
    }
    let centroid = centre + (down * (tall.y / tall.x) + Vec2::X * (wide.y / wide.x)) * radius;
    let area = PI * radius * radius * tall.x * wide.x;
    let width = if surfaced { 2.0 * radius * under.z * wide.x } else { 0.0 };
    Patch {
        moments: Moments::patch(area, centroid, 0.5 * radius * radius * tall.x),
        waterline: waterline(centroid.x, width),
    }
}

fn polygon_patch(member: &Member, pose: &Pose, room: Rect, samples: &[Sample]) -> Patch {
    let bounds = member.bounds(pose.axis);
    let surface = samples.iter().map(|sample| sample.point - pose.position);
    if !bounds.overlaps(room)
        || !samples.is_empty() && surface.clone().all(|point| point.y >= bounds.bottom)
    {
        return Patch::default();
    }
    let mut inside = Polygon::new(member.corners.iter().map(|&corner| pose.axis.rotate(corner)));
    inside.clip(|point| point.x - room.left);
    inside.clip(|point| room.right - point.x);
    inside.clip(|point| point.y - room.top);
    inside.clip(|point| room.bottom - point.y);
    if surface.clone().all(|point| point.y <= bounds.top) {
        return Patch { moments: inside.moments(), waterline: Vec3::ZERO };
    }
    let mut patch = Patch::default();
    for (index, (from, to)) in surface.clone().zip(surface.skip(1)).enumerate() {
        let (mut strip, slope) = (inside, slope(from, to));
        // The outer strips run on, since the hull moves a little after the surface is read.
        if index > 0 {
            strip.clip(|point| point.x - from.x);
        }
        if index + 2 < samples.len() {
            strip.clip(|point| to.x - point.x);
        }
        if let Some([a, b]) = strip.clip(|point| point.y - from.y - slope * (point.x - from.x)) {
            patch.waterline += waterline(0.5 * (a + b), (a - b).abs());
        }
        patch.moments = patch.moments + strip.moments();
    }
    patch
}
