//! The two classic water shaders. [`reference`](super::reference) has their formulas in plain form.

use std::f32::consts::TAU;

use glam::Vec2;

use super::canvas::{Shader, Spot};
use super::color::{Rgb, smooth};
use super::texture::{Caustics, Image, Net};
use crate::base::Result;
use crate::base::error::{each_within, in_range};
use crate::base::math::sin_cos;
use crate::base::simd::Lanes;

/// Bends the scene, lays scrolling caustics over it, and tints it.
///
/// Lengths are shares of the picture's width and height.
///
/// ```
/// use millpond::render::{Picture, Renderer, SurfaceEffect};
///
/// let mut rgba = vec![0; 64 * 64 * 4];
/// let effect = SurfaceEffect::default().tint([0.0, 0.0, 1.0, 1.0]);
/// Renderer::new().apply_surface(&effect, 2.5, &mut Picture::new(&mut rgba, [64, 64])?)?;
/// assert_eq!(rgba[..4], [0, 0, 255, 255]);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SurfaceEffect {
    /// How far the scene is bent sideways, from 0 to 1. It is bent half as far up and down.
    pub wave_amplitude: f32,
    /// The radians of wave from one side of the picture to the other, up to 1,000.
    pub wave_frequency: f32,
    /// Repeats of the caustics that scroll by in a second, up to 100 either way.
    pub caustic_speed: f32,
    /// Repeats of the caustics from one side of the picture to the other, up to 1,000.
    pub caustic_scale: f32,
    /// The share of the caustics' light that is added, from 0 to 1.
    pub caustic_strength: f32,
    /// Red, green and blue, and the share of them in the result, each from 0 to 1.
    pub tint: [f32; 4],
}

impl Default for SurfaceEffect {
    fn default() -> Self {
        Self {
            wave_amplitude: 0.005,
            wave_frequency: 10.0,
            caustic_speed: 0.03,
            caustic_scale: 8.0,
            caustic_strength: 0.15,
            tint: [0.2, 0.5, 0.8, 0.6],
        }
    }
}

impl SurfaceEffect {
    setters!(
        wave_amplitude: f32, wave_frequency: f32, caustic_speed: f32, caustic_scale: f32,
        caustic_strength: f32, tint: [f32; 4],
    );

    pub(super) fn check(&self) -> Result<()> {
        in_range("wave amplitude", self.wave_amplitude, 0.0, 1.0)?;
        in_range("wave frequency", self.wave_frequency, 0.0, 1000.0)?;
        in_range("caustic speed", self.caustic_speed, -100.0, 100.0)?;
        in_range("caustic scale", self.caustic_scale, 0.0, 1000.0)?;
        in_range("caustic strength", self.caustic_strength, 0.0, 1.0)?;
        check_tint(self.tint)
    }

    pub(super) fn shader<'a>(
        &self,
        seconds: f64,
        scene: Image<'a>,
        caustics: &'a Caustics,
    ) -> SurfaceShader<'a> {
        let scrolled = seconds * f64::from(self.caustic_speed);
        let reach = [self.wave_amplitude, 0.5 * self.wave_amplitude];
        SurfaceShader {
            wobble: Wobble::new(scene, reach, [self.wave_frequency; 2], [3.0, 2.5], seconds),
            net: caustics.net(),
            repeats_a_pixel: self.caustic_scale / scene.size,
            scroll: Vec2::new(scrolled.fract() as f32, (0.7 * scrolled).fract() as f32),
            strength: self.caustic_strength,
            tint: tint(self.tint),
        }
    }
}

/// Wobbles the scene, tints it, and adds rays of light that fade from the top down.
///
/// Lengths are shares of the picture's width and height.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct UnderwaterEffect {
    /// How far the scene wobbles along each axis, up to 1 either way.
    pub wobble: [f32; 2],
    /// Red, green and blue, and the share of them in the result, each from 0 to 1.
    pub tint: [f32; 4],
    /// The light that a ray adds at the top of the picture, from 0 to 1.
    pub rays: f32,
}

impl Default for UnderwaterEffect {
    fn default() -> Self {
        Self { wobble: [0.003, 0.002], tint: [0.1, 0.3, 0.6, 0.4], rays: 0.08 }
    }
}

impl UnderwaterEffect {
    setters!(wobble: [f32; 2], tint: [f32; 4], rays: f32);

    pub(super) fn check(&self) -> Result<()> {
        each_within("wobble", self.wobble, 1.0)?;
        in_range("rays", self.rays, 0.0, 1.0)?;
        check_tint(self.tint)
    }

    pub(super) fn shader<'a>(&self, seconds: f64, scene: Image<'a>) -> UnderwaterShader<'a> {
        UnderwaterShader {
            wobble: Wobble::new(scene, self.wobble, [20.0, 15.0], [2.0, 1.5], seconds),
            tint: tint(self.tint),
            rays: 255.0 * self.rays,
            ray_turns_a_pixel: 40.0 / TAU / scene.size.x,
            ray_phase: turns_after(1.0, seconds),
            height_a_pixel: 1.0 / scene.size.y,
        }
    }
}

fn check_tint(tint: [f32; 4]) -> Result<()> {
    tint.into_iter().try_for_each(|channel| in_range("tint", channel, 0.0, 1.0))
}

fn tint([red, green, blue, share]: [f32; 4]) -> (Rgb, f32) {
    (Rgb(red, green, blue) * 255.0, share)
}

#[cfg_attr(optimised, inline(always))]
fn sine<L: Lanes>(turns: L) -> L {
    sin_cos(turns).0
}

fn turns_after(radians_a_second: f64, seconds: f64) -> f32 {
    (radians_a_second * seconds / std::f64::consts::TAU).fract() as f32
}

/// Shifts each row sideways by a sine, and each column up or down by a cosine.
#[derive(Debug, Clone, Copy)]
struct Wobble<'a> {
    scene: Image<'a>,
    /// Each is for the sideways shift, then the other. In pixels, turns a pixel, and turns.
    reach: Vec2,
    rates: Vec2,
    phases: Vec2,
}

impl<'a> Wobble<'a> {
    fn new(
        scene: Image<'a>,
        reach: [f32; 2],
        radians: [f32; 2],
        speeds: [f64; 2],
        seconds: f64,
    ) -> Self {
        Self {
            scene,
            reach: Vec2::from(reach) * scene.size,
            rates: Vec2::from(radians) / TAU / Vec2::new(scene.size.y, scene.size.x),
            phases: Vec2::new(
                turns_after(speeds[0], seconds),
                turns_after(speeds[1], seconds) + 0.25,
            ),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn sample<L: Lanes>(&self, Spot { x, y, .. }: Spot<L>) -> Rgb<L> {
        let across = sine(y * self.rates.x + self.phases.x) * self.reach.x;
        let down = sine(x * self.rates.y + self.phases.y) * self.reach.y;
        self.scene.sample(x + across, down + y)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct SurfaceShader<'a> {
    wobble: Wobble<'a>,
    net: Net<'a>,
    repeats_a_pixel: Vec2,
    scroll: Vec2,
    strength: f32,
    tint: (Rgb, f32),
}

impl SurfaceShader<'_> {
    /// With its caustics carried this many pixels.
    pub fn carried(self, pixels: glam::DVec2) -> Self {
        let repeats = (pixels * self.repeats_a_pixel.as_dvec2()).map(f64::fract);
        Self { scroll: self.scroll - repeats.as_vec2(), ..self }
    }
}

impl Shader for SurfaceShader<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        let u = at.x * self.repeats_a_pixel.x + self.scroll.x;
        let v = u.splat(at.y * self.repeats_a_pixel.y + self.scroll.y);
        let lit = self.wobble.sample(at) + self.net.color(u, v) * u.splat(self.strength);
        lit.toward(self.tint.0, u.splat(self.tint.1))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct UnderwaterShader<'a> {
    wobble: Wobble<'a>,
    tint: (Rgb, f32),
    rays: f32,
    ray_turns_a_pixel: f32,
    ray_phase: f32,
    height_a_pixel: f32,
}

impl Shader for UnderwaterShader<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        let tinted = self.wobble.sample(at).toward(self.tint.0, at.x.splat(self.tint.1));
        let strength = 0.5 * self.rays * smooth(1.0 - at.y * self.height_a_pixel);
        let ray = (sine(at.x * self.ray_turns_a_pixel + self.ray_phase) + 1.0) * strength;
        tinted + Rgb(ray, ray, ray)
    }
}
