//! What the renderer draws: the same bytes everywhere, in the right place, with no seams.

use std::path::Path;
use std::{env, fs};

use millpond::render::{Camera, Look, Optics, Overlays, Picture, Renderer, Style, UnderwaterView};
use millpond::{Simd, limits};

use crate::support::*;

const SWELL: &str =
    "pool = [{ x = 0, y = 100, width = 600, depth = 150, waves = { height = 30, length = 160 } }]";

fn everything(look: Look) -> Style {
    let overlays =
        Overlays::default().columns(true).grid(true).sleep(true).immersion(true).forces(true);
    Style::new(look).horizon(272.0).underwater(UnderwaterView::default()).overlays(overlays)
}

/// The scenes are not stepped, so only a change to the drawing changes them. After one, look at
/// what `MILLPOND_BLESS=1 cargo test --test render` writes.
#[test]
fn small_scenes_match_their_images_exactly() {
    let world = scene(
        "region = [{ cell = 16, rows = ['#......#...#', '#......#...#', '#......#...#', '##.....#...#', '############'] }]
         pool = [{ x = 16, y = 14, width = 96, depth = 50, waves = { height = 8, length = 70 } },
                 { x = 128, y = 28, width = 48, depth = 36, liquid = 'lava' }]
         entity = [{ x = 44, y = 12, width = 22, height = 16, density = 0.5, rotates = true, angle = 20 },
                   { x = 84, y = 40, width = 10, height = 28, swimmer = {} },
                   { x = 150, y = 10, radius = 7, density = 0.4 }]",
    );
    let looks = Look::ALL.iter().map(|&look| (look.to_string(), Style::new(look), 20.0));
    let dive = ("underwater".into(), Style::default().underwater(UnderwaterView::default()), 30.0);
    for (name, style, y) in looks.chain([dive]) {
        let image = Image::of(&world, Camera::new([96.0, y], 1.0), style.horizon(14.0), [192, 108]);
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/images/{name}.png"));
        if env::var_os("MILLPOND_BLESS").is_some() {
            fs::write(&path, image.to_png()).unwrap();
        }
        assert!(image == Image::from_png(&fs::read(path).unwrap()), "{name} has changed");
    }
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_bytes() {
    let world = stepped(showcase(), 100);
    let cameras =
        [Camera::new([480.0, 300.0], 0.35), Camera::new([331.3, 290.7], 1.7).fraction(0.4)];
    // One renderer serves throughout, so nothing may carry over from frame to frame either.
    let mut renderer = Renderer::new();
    for (&look, camera) in Look::ALL.iter().flat_map(|look| cameras.map(|camera| (look, camera))) {
        let expected = Image::of(&world, camera, everything(look), [333, 187]);
        for (simd, threads) in Simd::available().zip([1, 3, 2, 5]) {
            renderer.set_simd(simd).unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let image = pool.install(|| {
                Image::black(expected.size).drawn(&mut renderer, &world, camera, everything(look))
            });
            assert!(image == expected, "{look} differs on {simd} with {threads} threads");
        }
    }
}

#[test]
fn the_drawn_surface_is_within_a_pixel_of_the_query() {
    for (left, zoom) in [(0.0, 1.0), (0.0, 0.6), (0.0, 4.0), (900_000.0, 2.0)] {
        let mut world = scene(&SWELL.replace("x = 0", &format!("x = {left}")));
        world.splash([left + 300.0, 0.0], 30.0, 400.0).unwrap();
        let (world, size) = (stepped(world, 9), [320, 400]);
        let camera = Camera::new([left + 300.0, 100.0], zoom);
        let image = Image::of(&world, camera, Style::new(Look::Realistic).particles(false), size);
        for (x, top) in (0..).zip(image.skyline()) {
            let queried = world.surface_at(camera.to_world([x as f32 + 0.5, 0.0], size)).unwrap();
            let row = (queried.y - 100.0) * zoom + 200.0;
            assert!(
                (top as f32 + 0.5 - row).abs() <= 1.0,
                "row {top} for {row} in column {x} at zoom {zoom}"
            );
        }
    }
}

#[test]
fn pools_of_one_liquid_look_like_one_pool() {
    let (bend, whole) =
        (scene(U_BEND), scene("pool = [{ x = 16, y = 16, width = 96, depth = 64 }]"));
    assert!(bend.pools().count() > 1);
    for look in [Look::Realistic, Look::LowPoly, Look::Classic] {
        let style = Style::new(look)
            .solids(false)
            .surface_effect(None)
            .optics(Optics::default().refraction(0.0));
        let camera = Camera::new([64.3, 48.6], 1.37);
        let [cut, uncut] = [&bend, &whole].map(|world| Image::of(world, camera, style, [180, 120]));
        // All that is liquid in both, and under the reach of the surface.
        for (x, y) in
            (0..180).flat_map(|x| (54..120).map(move |y| (x, y))).filter(|&(x, y)| y > 59 || x < 66)
        {
            assert_eq!(cut.at(x, y), uncut.at(x, y), "{look} at {x}, {y}");
        }
    }
}

#[test]
fn the_callers_picture_shows_through_liquid_and_is_left_alone_elsewhere() {
    let (world, camera) = (scene(POND), Camera::new([300.0, 100.0], 1.0));
    for &look in Look::ALL {
        let mut red = Image { rgba: [255, 0, 0, 255].repeat(64 * 64), size: [64; 2] };
        red = red.drawn(&mut Renderer::new(), &world, camera, Style::new(look));
        let black = Image::of(&world, camera, Style::new(look), [64; 2]);
        assert_eq!(red.at(30, 10), [255, 0, 0, 255], "{look}");
        assert!(red.at(30, 62)[0] > black.at(30, 62)[0] + 8 && red.at(30, 62)[2] > 60, "{look}");
    }
}

#[test]
fn the_underwater_view_is_cut_at_the_waterline_and_needs_a_wet_camera() {
    let (world, dive) = (scene(SWELL), Style::default().underwater(UnderwaterView::default()));
    let both = |y| {
        [Style::default(), dive]
            .map(|style| Image::of(&world, Camera::new([300.0, y], 1.0), style, [200; 2]))
    };
    let ([plain, wet], [above, still_above]) = (both(130.0), both(60.0));
    assert!(above == still_above);
    for (x, top) in (0..).zip(plain.skyline()) {
        assert!((0..top).all(|y| plain.at(x, y) == wet.at(x, y)));
        assert!((top + 1..top + 4).all(|y| plain.at(x, y) != wet.at(x, y)));
    }
}

#[test]
fn waves_too_short_to_draw_fade_out() {
    let world = scene(
        "pool = [{ endless = true, y = 0, depth = 9000, waves = { height = 400, length = 60 } }]",
    );
    let image = Image::of(&world, Camera::new([0.0; 2], 0.02), Style::default(), [100, 40]);
    assert!(image.skyline().all(|top| top == 20));
}

#[test]
fn entities_are_drawn_between_ticks() {
    let world = stepped(
        scene(
            "gravity = 0\nentity = [{ x = 0, y = 0, width = 200, height = 8, velocity = [0, 600] }]",
        ),
        1,
    );
    let top = |fraction| {
        let camera = Camera::new([0.0; 2], 1.0).fraction(fraction);
        Image::of(&world, camera, Style::default(), [8, 60]).skyline().min().unwrap()
    };
    assert_eq!([0.0, 0.5, 1.0].map(top), [26, 31, 36]);
}

#[test]
fn each_setting_and_overlay_changes_the_picture() {
    let (world, camera) = (stepped(showcase(), 100), Camera::new([480.0, 274.0], 0.6));
    let (base, optics, none) =
        (Style::default().horizon(272.0), Optics::default(), Overlays::default());
    let optics = [
        optics.shallow_color([0; 3]),
        optics.deep_color([255; 3]),
        optics.clarity(20.0),
        optics.refraction(0.0),
        optics.reflections(0.0),
        optics.roughness(1.0),
        optics.glints(0.0),
        optics.caustics(0.0),
        optics.foam(0.0),
        optics.shore_foam(90.0),
        optics.foam_color([0; 3]),
    ];
    let overlays = [
        none.columns(true),
        none.grid(true),
        none.sleep(true),
        none.immersion(true),
        none.forces(true),
    ];
    let parts = [base.solids(false), base.entities(false), base.particles(false), base.glow(false)];
    let styles =
        optics.map(|it| base.optics(it)).into_iter().chain(overlays.map(|it| base.overlays(it)));
    let plain = Image::of(&world, camera, base, [576, 324]);
    for style in styles.chain(parts) {
        assert!(Image::of(&world, camera, style, plain.size) != plain, "{style:?}");
    }
}

#[test]
fn facets_and_tiles_each_have_their_own_size() {
    let (world, camera) = (scene(SWELL), Camera::new([300.0, 110.0], 1.0));
    for (look, expected) in [(Look::LowPoly, [true, false]), (Look::Tiles, [false, true])] {
        let (style, draw) =
            (Style::default().look(look), |it| Image::of(&world, camera, it, [96; 2]));
        let changed =
            [style.facet_size(40.0), style.tile_size(40.0)].map(|it| draw(it) != draw(style));
        assert_eq!(changed, expected, "{look}");
    }
}

#[test]
fn any_accepted_camera_and_size_fills_the_picture_alike_on_every_instruction_set() {
    let (mut rng, mut renderer) = (fastrand::Rng::with_seed(3), Renderer::new());
    let ocean = "pool = [{ endless = true, y = 270, depth = 900, flow = [20000, 0], waves = { height = 4096, length = 8 } }]";
    let worlds = [stepped(showcase(), 60), stepped(scene(ocean), 5)];
    for case in 0..400 {
        let zoom = 10_f32.powf(7.0 * rng.f32() - 4.3).clamp(Camera::MIN_ZOOM, Camera::MAX_ZOOM);
        let center = [960.0, 540.0].map(|side| match rng.u8(0..8) {
            0 => limits::EXTENT,
            1 => -limits::EXTENT,
            _ => side * rng.f32(),
        });
        let size = if case % 20 == 0 { [8192, 1] } else { [rng.u32(1..50), rng.u32(1..40)] };
        let cell = [1.0, 20.0, 4096.0][case % 3];
        let style =
            everything(Look::ALL[rng.usize(..Look::ALL.len())]).facet_size(cell).tile_size(cell);
        let clear = Image { rgba: vec![0; 4 * (size[0] * size[1]) as usize], size };
        let (world, camera) = (&worlds[rng.usize(..2)], Camera::new(center, zoom));
        let images = Vec::from_iter(Simd::available().map(|simd| {
            renderer.set_simd(simd).unwrap();
            clear.clone().drawn(&mut renderer, world, camera, style)
        }));
        assert!(images[0].rgba.chunks(4).all(|pixel| pixel[3] == 255), "{camera:?}");
        assert!(
            images.iter().all(|image| *image == images[0]),
            "{} at {size:?}, {camera:?}",
            style.look
        );
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let (world, camera, style) = (scene(POND), Camera::new([0.0; 2], 1.0), Style::default());
    for (camera, style, name) in [
        (camera.zoom(0.0), style, "zoom"),
        (camera.center([f32::NAN, 0.0]), style, "camera center"),
        (camera.fraction(2.0), style, "fraction"),
        (camera, style.facet_size(0.0), "facet size"),
        (camera, style.tile_size(f32::NAN), "tile size"),
        (camera, style.horizon(f32::INFINITY), "horizon"),
        (camera, style.optics(Optics::default().clarity(0.0)), "clarity"),
    ] {
        let refusal =
            Renderer::new().draw(&world, &camera, &style, &mut Image::black([2, 2]).picture());
        assert!(refusal.unwrap_err().to_string().starts_with(name));
    }
    let refusal = |size| Picture::new(&mut [0; 16], size).unwrap_err().to_string();
    assert_eq!(refusal([2, 3]), "a 2x3 picture needs 24 bytes, not 16");
    assert!(refusal([0, 4]).contains("width") && refusal([1, u32::MAX]).contains("height"));
}
