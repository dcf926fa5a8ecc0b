// The two effects of millpond's render/reference.rs, and the liquid that is drawn with them. As there,
// colours are sRGB as it is stored in a picture, and `uv` goes from 0 to 1 across the view and down it.

#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, oklab_to_linear_rgb, srgb_to_linear}

struct Effects {
    // The top left corner and the size of the view, in pixels.
    viewport: vec4<f32>,
    surface_tint: vec4<f32>,
    underwater_tint: vec4<f32>,
    wave_amplitude: f32,
    wave_frequency: f32,
    wave_phases: vec2<f32>,
    caustic_scale: f32,
    caustic_strength: f32,
    caustic_scroll: vec2<f32>,
    wobble: vec2<f32>,
    wobble_phases: vec2<f32>,
    rays: f32,
    ray_phase: f32,
}

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var caustics: texture_2d<f32>;
@group(0) @binding(2) var<uniform> effects: Effects;

fn from_target(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB_TARGET
    return color;
#else ifdef OKLAB_TARGET
    return linear_to_srgb(oklab_to_linear_rgb(color));
#else
    return linear_to_srgb(color);
#endif
}

fn to_target(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB_TARGET
    return color;
#else ifdef OKLAB_TARGET
    return linear_rgb_to_oklab(srgb_to_linear(color));
#else
    return srgb_to_linear(color);
#endif
}

fn scene_texel(place: vec2<f32>) -> vec3<f32> {
    let inside = effects.viewport.xy + clamp(place, vec2(0.0), effects.viewport.zw - 1.0);
    return from_target(textureLoad(scene, vec2<i32>(inside), 0).rgb);
}

fn caustic_texel(place: vec2<f32>) -> vec3<f32> {
    let size = vec2<i32>(textureDimensions(caustics));
    return textureLoad(caustics, (vec2<i32>(place) + size) % size, 0).rgb;
}

fn blend(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, d: vec3<f32>, share: vec2<f32>) -> vec3<f32> {
    return mix(mix(a, b, share.x), mix(c, d, share.x), share.y);
}

// A sampler would blend in linear light, which is up to 70/255 from the reference at a hard edge.
fn sample_scene(uv: vec2<f32>) -> vec3<f32> {
    let place = uv * effects.viewport.zw - 0.5;
    let at = floor(place);
    return blend(
        scene_texel(at), scene_texel(at + vec2(1.0, 0.0)),
        scene_texel(at + vec2(0.0, 1.0)), scene_texel(at + 1.0), place - at,
    );
}

fn sample_caustics(uv: vec2<f32>) -> vec3<f32> {
    let place = fract(uv) * vec2<f32>(textureDimensions(caustics)) - 0.5;
    let at = floor(place);
    return blend(
        caustic_texel(at), caustic_texel(at + vec2(1.0, 0.0)),
        caustic_texel(at + vec2(0.0, 1.0)), caustic_texel(at + 1.0), place - at,
    );
}

fn surface_effect(uv: vec2<f32>) -> vec3<f32> {
    let angles = uv.yx * effects.wave_frequency + effects.wave_phases;
    let bend = vec2(sin(angles.x), 0.5 * cos(angles.y)) * effects.wave_amplitude;
    let light = sample_caustics(uv * effects.caustic_scale + effects.caustic_scroll);
    let lit = sample_scene(uv + bend) + light * effects.caustic_strength;
    return mix(lit, effects.surface_tint.rgb, effects.surface_tint.a);
}

fn underwater_effect(uv: vec2<f32>) -> vec3<f32> {
    let angles = uv.yx * vec2(20.0, 15.0) + effects.wobble_phases;
    let seen = sample_scene(uv + vec2(sin(angles.x), cos(angles.y)) * effects.wobble);
    let ray = smoothstep(0.0, 1.0, 1.0 - uv.y) * (sin(uv.x * 40.0 + effects.ray_phase) * 0.5 + 0.5);
    return mix(seen, effects.underwater_tint.rgb, effects.underwater_tint.a) + ray * effects.rays;
}

fn uv_of(pixel: vec4<f32>) -> vec2<f32> {
    return (floor(pixel.xy) + 0.5 - effects.viewport.xy) / effects.viewport.zw;
}

struct Corner {
    @builtin(position) pixel: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) within: vec2<f32>,
}

@vertex
fn place(@location(0) position: vec2<f32>, @location(1) color: vec4<f32>, @location(2) within: vec2<f32>) -> Corner {
    return Corner(vec4(position, 0.0, 1.0), color, within);
}

@fragment
fn copy(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(scene, vec2<i32>(pixel.xy), 0);
}

// The body of the liquid: its own colour over the effect.
@fragment
fn surface(corner: Corner) -> @location(0) vec4<f32> {
    let color = saturate(corner.color);
    return vec4(to_target(mix(surface_effect(uv_of(corner.pixel)), color.rgb, color.a)), 1.0);
}

// Surface lines and particles.
@fragment
fn trim(corner: Corner) -> @location(0) vec4<f32> {
    let color = saturate(corner.color);
    return vec4(to_target(color.rgb), color.a * (1.0 - smoothstep(0.7, 1.0, length(corner.within))));
}

// Another camera's part of the picture is left as it is.
@fragment
fn underwater(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let uv = uv_of(pixel);
    let is_in_view = all(uv == saturate(uv));
    return select(textureLoad(scene, vec2<i32>(pixel.xy), 0), vec4(to_target(underwater_effect(uv)), 1.0), is_in_view);
}
