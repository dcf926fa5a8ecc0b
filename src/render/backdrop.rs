//! A scene for liquid to bend and mirror: an evening sky over hills, and a cave under them.

use glam::Vec2;

use super::Shot;
use super::camera::Lens;
use super::canvas::{Band, PixelBox, Shader, Spot};
use super::color::{Rgb, any, fade, floor, fract, sine, smooth, speckle, unit};
use crate::base::simd::{Lanes, MAX_LANES};

/// The sky is far away and ignores the zoom: its lengths are in 540ths of the picture's height.
const DESIGN_HEIGHT: f32 = 540.0;
/// From the horizon up, 75 apart.
const SKY: [Rgb; 5] = [
    Rgb::hex(0xffd79a),
    Rgb::hex(0xf8a583),
    Rgb::hex(0xb9789a),
    Rgb::hex(0x5f5a96),
    Rgb::hex(0x2b3672),
];
const SUN: Rgb = Rgb::hex(0xfff3cf);
const CLOUD: Rgb = Rgb::hex(0xffc9ae);
/// From far to near.
const HILLS: [Rgb; 3] = [Rgb::hex(0xc98c9c), Rgb::hex(0x8a6c98), Rgb::hex(0x454a7c)];
const HIGHEST_HILL: f32 = 150.0;
const CAVE: Rgb = Rgb::hex(0x171b32);

#[derive(Debug, Default)]
pub(super) struct Backdrop {
    /// The height of each range of hills over each column of pixels.
    ridges: [Vec<f32>; 3],
}

impl Backdrop {
    pub fn lay_out(&mut self, Shot { style, lens, .. }: Shot) {
        if style.horizon.is_none() {
            return;
        }
        let (size, travel) = (lens.size(), lens.window.origin.to_world(lens.center)[0]);
        for (range, ridge) in self.ridges.iter_mut().enumerate() {
            let parallax = travel * 0.04 * (range + 1) as f32;
            let x =
                |column: usize| (column as f32 - 0.5 * size.x) * DESIGN_HEIGHT / size.y + parallax;
            ridge.clear();
            ridge.extend(
                (0..size.x as usize + MAX_LANES).map(|column| ridge_height(range, x(column))),
            );
        }
    }

    pub fn paint(&self, Shot { style, lens, .. }: Shot, band: &mut Band) {
        let Some(horizon) = style.horizon else { return };
        let (horizon, scale) =
            (lens.project_world([0.0, horizon]).y, DESIGN_HEIGHT / lens.size().y);
        let sun = Vec2::new(0.69 * lens.size().x, 104.0);
        let ridges = self.ridges.each_ref().map(Vec::as_slice);
        band.paint(
            PixelBox { bottom: horizon as i32, ..lens.frame },
            Sky { horizon, scale, sun, ridges },
        );
        band.paint(PixelBox { top: horizon as i32, ..lens.frame }, Cave { horizon, lens });
    }
}

fn ridge_height(range: usize, x: f32) -> f32 {
    let peak = |length: f32, phase: f32| 4.0 * (fract(x / length + phase) - 0.5).abs() - 1.0;
    match range {
        0 => {
            82.0 + 34.0 * peak(410.0, 0.12)
                + 17.0 * peak(173.0, 0.4)
                + 5.0 * peak(61.0, 0.0)
                + 1.5 * peak(19.0, 0.0)
        }
        1 => 46.0 + 17.0 * sine(x / 520.0 + 0.62) + 11.0 * peak(207.0, 0.3) + 3.0 * peak(47.0, 0.0),
        _ => {
            let pine = |width: f32| {
                let tall = 0.35 + 0.65 * speckle(floor(x / width), width);
                tall * (1.0 - 2.0 * (fract(x / width) - 0.5).abs())
            };
            let forest = unit(0.7 + sine(x / 370.0 + 0.3));
            15.0 + 7.0 * sine(x / 430.0 + 0.2) + 17.0 * forest * pine(9.0).at_least(pine(14.0))
        }
    }
}

#[derive(Clone, Copy)]
struct Sky<'a> {
    /// Its row.
    horizon: f32,
    /// Design lengths in a pixel.
    scale: f32,
    /// Its column, and its height.
    sun: Vec2,
    ridges: [&'a [f32]; 3],
}

impl Shader for Sky<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        let (x, height) = ((at.x - self.sun.x) * self.scale, (self.horizon - at.y) * self.scale);
        let mut air = SKY[0];
        for (stop, color) in SKY[1..].iter().enumerate() {
            air = air.toward(*color, unit((height - 20.0) / 75.0 - stop as f32));
        }
        let from_sun = (x * x + (height - self.sun.y) * (height - self.sun.y)).sqrt();
        let halo = fade(from_sun * (1.0 / 300.0));
        let halo = halo * halo * halo;
        let disc = unit((-from_sun + 25.0) * (0.7 / self.scale));
        let mut color = air.splat(x).toward(SUN, (halo * 0.62).at_least(disc));

        let belt = smooth((height - 90.0) / 60.0) * smooth((330.0 - height) / 160.0);
        if belt > 0.0 {
            let streaks = sine(x * (1.0 / 1130.0) + (height / 61.0 + 0.1)) * 0.8
                + sine(x * (-1.0 / 710.0) + (height / 170.0 + 0.35)) * 0.8
                + sine(x * (1.0 / 263.0) + height / 23.0) * 0.3
                + sine(x * (-1.0 / 113.0) + height / 9.0) * 0.1;
            color = color.toward(CLOUD, smooth((streaks - 0.45) * 0.9) * (0.45 * belt));
        }
        if height < HIGHEST_HILL {
            for (range, (ridge, hill)) in self.ridges.iter().zip(HILLS).enumerate() {
                let cover = unit((x.load(&ridge[at.column..]) - height) * (1.0 / self.scale) + 0.5);
                if any(cover) {
                    let mist = fade(height / 110.0) * 0.2 * (2 - range) as f32;
                    color = color
                        .mix(hill.toward(SKY[0], mist).splat(x).toward(SUN, halo * 0.22), cover);
                }
            }
        }
        color
    }
}

#[derive(Clone, Copy)]
struct Cave {
    horizon: f32,
    lens: Lens,
}

impl Shader for Cave {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        let (x, y) = self.lens.pattern(at);
        let depth = smooth((at.y - self.horizon) * self.lens.pixel / 48.0);
        let fold =
            sine(x * (1.0 / 384.0) + y / 768.0) * 0.45 + sine(x * (1.0 / 96.0) - y / 192.0) * 0.1;
        let bed = fold + y / 48.0;
        let strata = (bed - bed.nearest_whole()) * (-0.2 * depth * self.lens.detail(4.0));
        HILLS[2].toward(CAVE, depth).splat(x) * (strata + 1.0)
    }
}
