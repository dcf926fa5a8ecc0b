//! Both effects one pixel at a time, as a fragment shader would state them.
//!
//! The [`Renderer`](super::Renderer) matches these within 1/255. They are here to be read, ported
//! to a GPU, and tested and raced against. The module is public only for `millpond bench` and the
//! tests, and may change in any release.

// The platform's sine is the point: nothing here shares arithmetic with the fast path.
#![allow(clippy::disallowed_methods)]

use glam::{Vec2, Vec3, Vec4, vec2};

use super::{Caustics, Picture, SurfaceEffect, UnderwaterEffect};

/// What [`Renderer::apply_surface`](super::Renderer::apply_surface) does, `time` seconds in.
pub fn surface(effect: &SurfaceEffect, caustics: &Caustics, time: f32, picture: &mut Picture) {
    let SurfaceEffect { wave_amplitude, wave_frequency, caustic_speed, caustic_scale, .. } =
        *effect;
    let tint = Vec4::from(effect.tint);
    shade_each(picture, |uv, scene| {
        let bend = vec2(
            (uv.y * wave_frequency + time * 3.0).sin() * wave_amplitude,
            (uv.x * wave_frequency + time * 2.5).cos() * wave_amplitude * 0.5,
        );
        let scroll = vec2(1.0, 0.7) * time * caustic_speed;
        let light = sample_repeating(caustics, uv * caustic_scale + scroll);
        (scene.sample(uv + bend) + light * effect.caustic_strength).lerp(tint.truncate(), tint.w)
    });
}

/// What [`Renderer::apply_underwater`](super::Renderer::apply_underwater) does, `time` seconds in.
pub fn underwater(effect: &UnderwaterEffect, time: f32, picture: &mut Picture) {
    let tint = Vec4::from(effect.tint);
    shade_each(picture, |uv, scene| {
        let sway = vec2((uv.y * 20.0 + time * 2.0).sin(), (uv.x * 15.0 + time * 1.5).cos());
        let tinted =
            scene.sample(uv + sway * Vec2::from(effect.wobble)).lerp(tint.truncate(), tint.w);
        let height = 1.0 - uv.y;
        let ray = height * height * (3.0 - 2.0 * height) * effect.rays;
        tinted + ray * ((uv.x * 40.0 + time).sin() * 0.5 + 0.5)
    });
}

struct Scene {
    pixels: Vec<[u8; 4]>,
    size: [u32; 2],
}

impl Scene {
    fn sample(&self, uv: Vec2) -> Vec3 {
        let [width, height] = self.size.map(|side| side as i32);
        bilinear(uv, self.size, |x, y| {
            let index = y.clamp(0, height - 1) * width + x.clamp(0, width - 1);
            let [red, green, blue, _] = self.pixels[index as usize];
            [red, green, blue]
        })
    }
}

fn sample_repeating(caustics: &Caustics, uv: Vec2) -> Vec3 {
    let [width, height] = caustics.size().map(|side| side as i32);
    bilinear(uv, caustics.size(), |x, y| {
        caustics.texel((y.rem_euclid(height) * width + x.rem_euclid(width)) as usize)
    })
}

fn bilinear(uv: Vec2, size: [u32; 2], texel: impl Fn(i32, i32) -> [u8; 3]) -> Vec3 {
    let place = uv * vec2(size[0] as f32, size[1] as f32) - 0.5;
    let whole = place.floor();
    let (share, x, y) = (place - whole, whole.x as i32, whole.y as i32);
    let color = |x, y| Vec3::from(texel(x, y).map(f32::from));
    let (right, below) = (x.saturating_add(1), y.saturating_add(1));
    let [upper, lower] = [y, below].map(|y| color(x, y).lerp(color(right, y), share.x));
    upper.lerp(lower, share.y) / 255.0
}

fn shade_each(picture: &mut Picture, shader: impl Fn(Vec2, &Scene) -> Vec3) {
    let scene = Scene { pixels: picture.pixels.to_vec(), size: picture.size() };
    let size = vec2(scene.size[0] as f32, scene.size[1] as f32);
    for (y, row) in picture.pixels.chunks_mut(scene.size[0] as usize).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let color = shader((vec2(x as f32, y as f32) + 0.5) / size, &scene) * 255.0 + 0.5;
            *pixel = [color.x as u8, color.y as u8, color.z as u8, 255];
        }
    }
}
