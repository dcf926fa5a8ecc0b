//! The shaders, on whatever GPU there is, against millpond's reference. Mesa's software one will do.

use bevy::asset::RenderAssetUsages;
use bevy::camera::{CompositingSpace, RenderTarget};
use bevy::log::LogPlugin;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
use bevy::winit::WinitPlugin;
use bevy_millpond::millpond::LiquidDef;
use bevy_millpond::millpond::render::{
    Caustics, Picture, SurfaceEffect, UnderwaterEffect, reference,
};

use super::*;

const SIZE: [u32; 2] = [256, 144];

/// Gradients, under a chequer of hard edges.
fn scene() -> Vec<u8> {
    let places = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x as u8, y as u8)));
    places
        .flat_map(
            |(x, y)| if (x / 9 + y / 7) % 2 == 0 { [x, y, 255 - x, 255] } else { [255, 0, y, 255] },
        )
        .collect()
}

#[derive(Resource, Default)]
struct Drawn(Vec<u8>);

/// A camera on the scene, 2.5 seconds in, in liquid that has no colour of its own.
fn studio() -> (App, Entity) {
    let mut app = App::new();
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(DefaultPlugins.set(render).disable::<WinitPlugin>().disable::<LogPlugin>());
    let mut app = start(app, default());

    let size = Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 };
    let image = Image::new(
        size,
        TextureDimension::D2,
        scene(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    let mut target = image.clone();
    target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let [image, target] = [image, target].map(|it| app.world_mut().add_asset(it));
    app.spawn(Sprite::from_image(image));
    let camera = app.spawn((Camera2d, RenderTarget::from(target.clone())));
    app.init_resource::<Drawn>().world_mut().spawn(Readback::texture(target)).observe(
        |read: On<ReadbackComplete>, mut drawn: ResMut<Drawn>| drawn.0 = read.data.clone(),
    );

    let mut liquids = app.world_mut().resource_mut::<Liquids>();
    let clear = liquids
        .add_liquid(LiquidDef::new("clear").surface_color([0; 4]).deep_color([0; 4]))
        .unwrap();
    (liquids.tick()..160).for_each(|_| liquids.step());
    app.spawn(Pool::rectangle(900.0, 900.0).with_liquid(clear));
    app.ticks(1);
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    (app, camera)
}

/// The worst channel's distance from `expected`, once the picture is no longer `before`.
fn distance(app: &mut App, before: &[u8], expected: &[u8]) -> u8 {
    let apart = |app: &App, other: &[u8]| {
        app.world().resource::<Drawn>().0.iter().zip(other).map(|(a, b)| a.abs_diff(*b)).max()
    };
    app.wait_until(|app| apart(app, before) > Some(8));
    app.ticks(10);
    apart(app, expected).unwrap()
}

#[test]
fn both_effects_are_within_2_in_255_of_the_reference() {
    let (mut app, camera) = studio();
    app.wait_until(|app| app.world().resource::<Drawn>().0 == scene());
    let seconds = app.liquids().tick() as f32 / 64.0;
    let nothing = SurfaceEffect::default().wave_amplitude(0.0).caustic_strength(0.0).tint([0.0; 4]);
    let strong = SurfaceEffect::default()
        .wave_amplitude(0.04)
        .caustic_strength(0.5)
        .caustic_scale(3.0)
        .tint([0.9, 0.2, 0.1, 0.1]);
    let deep =
        UnderwaterEffect::default().wobble([0.03, -0.02]).rays(0.3).tint([0.0, 0.6, 0.2, 0.1]);
    let cases = [
        (SurfaceEffect::default(), None, CompositingSpace::Linear),
        (nothing, Some(UnderwaterEffect::default()), CompositingSpace::Linear),
        (strong, None, CompositingSpace::Linear),
        (nothing, Some(deep), CompositingSpace::Linear),
        (SurfaceEffect::default(), Some(deep), CompositingSpace::Srgb),
    ];
    let mut before = scene();
    for (surface, underwater, space) in cases {
        let mut expected = scene();
        let mut picture = Picture::new(&mut expected, SIZE).unwrap();
        reference::surface(&surface, &Caustics::default(), seconds, &mut picture);
        underwater.inspect(|effect| reference::underwater(effect, seconds, &mut picture));
        let mut view = LiquidView::default();
        (view.surface, view.underwater) = (surface, underwater);
        app.set(camera, (view, space));
        let worst = distance(&mut app, &before, &expected);
        println!("{worst}/255");
        assert!(worst <= 2, "{view:?} in {space:?} is {worst}/255 out");
        before = expected;
    }
    app.world_mut().entity_mut(camera).remove::<LiquidView>();
    assert!(distance(&mut app, &before, &scene()) <= 1);
}
