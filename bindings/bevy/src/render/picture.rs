//! What one camera is to be shown, worked out in the main world.

use std::f64::consts::TAU;

use bevy::prelude::*;
use bevy::render::extract_component::ExtractComponent;
use bytemuck::{Pod, Zeroable};
use millpond::render::{SurfaceEffect, UnderwaterEffect};
use millpond::{MeshDef, Vertex};

use crate::liquids::Liquids;

/// Put it on a `Camera2d` to draw the liquid over all that the camera draws, but under its UI.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
#[require(Picture)]
#[non_exhaustive]
pub struct LiquidView {
    /// Bends and lights what is seen through liquid. By default it has no tint, since each liquid has its own.
    pub surface: SurfaceEffect,
    /// Wobbles and tints the whole picture while the middle of it is in liquid. By default there is none.
    pub underwater: Option<UnderwaterEffect>,
}

impl Default for LiquidView {
    fn default() -> Self {
        Self {
            surface: SurfaceEffect::default().wave_amplitude(0.002).tint([0.0; 4]),
            underwater: None,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Corner {
    /// From -1 to 1 across the view.
    position: [f32; 2],
    color: [u8; 4],
    /// The same across a particle, which is round.
    within: [f32; 2],
}

/// `Effects` in liquid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Effects {
    viewport: [f32; 4],
    surface_tint: [f32; 4],
    underwater_tint: [f32; 4],
    wave_amplitude: f32,
    wave_frequency: f32,
    wave_phases: [f32; 2],
    caustic_scale: f32,
    caustic_strength: f32,
    caustic_scroll: [f32; 2],
    wobble: [f32; 2],
    wobble_phases: [f32; 2],
    rays: f32,
    ray_phase: f32,
    padding: [f32; 2],
}

#[derive(Component, Clone, Default, ExtractComponent)]
pub(crate) struct Picture {
    /// One triangle strip: the body of the liquid, and from `trim_start` its surface line and particles.
    pub(super) corners: Vec<Corner>,
    pub(super) trim_start: u32,
    pub(super) effects: Effects,
    pub(super) is_underwater: bool,
}

impl LiquidView {
    /// Time goes in as phases, which stay exact in a long game. `carried` is in widths and heights of the view.
    fn effects(&self, viewport: Rect, seconds: f64, carried: Vec2) -> Effects {
        let (surface, underwater) = (self.surface, self.underwater.unwrap_or_default());
        let phase = |speed: f64| (speed * seconds % TAU) as f32;
        let scrolled = vec2(1.0, 0.7).as_dvec2() * seconds * f64::from(surface.caustic_speed);
        let scroll = scrolled + carried.as_dvec2() * f64::from(surface.caustic_scale);
        Effects {
            viewport: [viewport.min.x, viewport.min.y, viewport.width(), viewport.height()],
            surface_tint: surface.tint,
            underwater_tint: underwater.tint,
            wave_amplitude: surface.wave_amplitude,
            wave_frequency: surface.wave_frequency,
            wave_phases: [3.0, 2.5].map(phase),
            caustic_scale: surface.caustic_scale,
            caustic_strength: surface.caustic_strength,
            caustic_scroll: scroll.fract_gl().as_vec2().into(),
            wobble: underwater.wobble,
            wobble_phases: [2.0, 1.5].map(phase),
            rays: underwater.rays,
            ray_phase: phase(1.0),
            padding: [0.0; 2],
        }
    }
}

impl Picture {
    fn add_particles(&mut self, liquids: &Liquids, project: impl Fn(Vec2) -> [f32; 2]) {
        let all = liquids.particles();
        for (index, &middle) in all.positions.iter().enumerate() {
            let Ok(liquid) = liquids.liquid(all.liquids[index]) else { continue };
            let [red, green, blue, _] = liquid.surface_color.map(|it| it.midpoint(255));
            let color = [red, green, blue, (220.0 * (1.0 - all.ages[index])) as u8];
            let [a, b, c, d] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|within| {
                let position = Vec2::from(middle) + Vec2::from(within) * all.sizes[index] / 2.0;
                Corner { position: project(position), color, within }
            });
            // Triangles of no area join it to the strip.
            let last = self.corners.last().copied().unwrap_or(a);
            self.corners.extend([last, a, a, b, c, d]);
        }
    }
}

pub(super) fn update(
    mut cameras: Query<(&mut Picture, Option<&LiquidView>, &Camera, &GlobalTransform)>,
    liquids: Res<Liquids>,
    time: Res<Time<Fixed>>,
    mut vertices: Local<Vec<Vertex>>,
    (mut last_tick, mut last_fraction): (Local<u64>, Local<f32>),
) {
    // While the liquid is paused the fixed clock goes round, and the picture must not.
    let fraction = time.overstep_fraction().clamp(0.0, 1.0);
    let fraction =
        if liquids.tick() == *last_tick { fraction.max(*last_fraction) } else { fraction };
    (*last_tick, *last_fraction) = (liquids.tick(), fraction);
    let seconds =
        (liquids.tick() as f64 + f64::from(fraction)) / f64::from(liquids.def().tick_rate);

    for (mut picture, view, camera, transform) in &mut cameras {
        picture.corners.clear();
        picture.is_underwater = false;
        let viewport =
            camera.physical_viewport_rect().filter(|it| camera.is_active && !it.is_empty());
        let (Some(view), Some(viewport)) = (view, viewport.map(|it| it.as_rect())) else {
            continue;
        };

        let to_clip = camera.clip_from_view() * transform.to_matrix().inverse();
        let to_bevy = to_clip.inverse();
        let seen = [
            vec3(-1.0, -1.0, 0.0),
            vec3(1.0, -1.0, 0.0),
            vec3(-1.0, 1.0, 0.0),
            vec3(1.0, 1.0, 0.0),
        ]
        .into_iter()
        .fold(Rect::EMPTY, |seen, corner| seen.union_point(to_bevy.project_point3(corner).xy()));
        let (position, size) = liquids.to_corner_and_size(seen);
        let pixel = size[0] / viewport.width();
        let def = MeshDef::new(position, size).fraction(fraction);
        let def = def.spacing(def.spacing.max(2.0 * pixel)).line_width(def.line_width.max(pixel));
        let trim_start = match liquids.mesh_into(&def, &mut vertices) {
            Ok(start) => start,
            Err(error) => {
                warn_once!("the liquid cannot be drawn for this camera: {error}");
                continue;
            }
        };

        let project =
            |px: Vec2| to_clip.project_point3(liquids.to_bevy(px.into()).extend(0.0)).xy().into();
        picture.corners.extend(vertices.iter().map(|vertex| Corner {
            position: project(vertex.position.into()),
            color: vertex.color,
            within: [0.0; 2],
        }));
        picture.add_particles(&liquids, project);
        picture.trim_start = trim_start as u32;
        picture.effects =
            view.effects(viewport, seconds, seen.center() / seen.size() * vec2(1.0, -1.0));
        picture.is_underwater =
            view.underwater.is_some() && liquids.liquid_id_at(seen.center()).is_some();
    }
}
