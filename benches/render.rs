//! Strips against tiny-skia filling the same shapes, and whole frames of 1280x720 pixels.

mod race;

use criterion::{Criterion, criterion_group, criterion_main};
use millpond::level::Level;
use millpond::render::{Camera, Look, Overlays, Picture, Renderer, Style, UnderwaterView};
use millpond::stress::{self, Rain};
use millpond::{MeshDef, PoolDef, Swell, Vertex, World, WorldDef};
use tiny_skia::{
    Color, FillRule, GradientStop, LinearGradient, Paint, Path, PathBuilder, Pixmap, Point,
    SpreadMode, Transform,
};

const SIZE: [u32; 2] = [1280, 720];

/// Draws into a picture of its own.
fn painter(world: &World, camera: Camera, style: Style) -> impl FnMut() + Send {
    let (mut renderer, mut rgba) = (Renderer::new(), vec![255; 4 * 1280 * 720]);
    move || {
        renderer.draw(world, &camera, &style, &mut Picture::new(&mut rgba, SIZE).unwrap()).unwrap()
    }
}

fn rounds() -> usize {
    if race::is_measuring() { 60 } else { 1 }
}

/// Six pools with waves, which cover two thirds of the picture.
fn wavy_pools() -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    for pool in 0..6 {
        let corner = [20.0 + 630.0 * (pool % 2) as f32, 50.0 + 230.0 * (pool / 2) as f32];
        let swell = Swell::new(24.0, 180.0).seed(pool);
        world.add_pool(PoolDef::rect(corner, [610.0, 180.0]).swell(swell)).unwrap();
    }
    world
}

/// The outline of each piece of a mesh, with its colours from top to bottom.
fn shapes(mesh: &[Vertex]) -> Vec<(Path, Paint<'static>)> {
    let pieces = mesh.chunk_by(|a, b| a.position != b.position).filter(|piece| piece.len() > 2);
    let shape = |piece: &[Vertex]| {
        let mut outline = PathBuilder::new();
        outline.move_to(piece[0].position[0], piece[0].position[1]);
        for vertex in piece.iter().step_by(2).chain(piece.iter().rev().step_by(2)) {
            outline.line_to(vertex.position[0], vertex.position[1]);
        }
        let stop = |at: f32, Vertex { color: [r, g, b, a], .. }: Vertex| {
            GradientStop::new(at, Color::from_rgba8(r, g, b, a))
        };
        let [top, bottom] = [0, 1].map(|end| Point::from_xy(0.0, piece[end].position[1]));
        let stops = vec![stop(0.0, piece[0]), stop(1.0, piece[1])];
        let shader =
            LinearGradient::new(top, bottom, stops, SpreadMode::Pad, Transform::identity());
        (outline.finish().unwrap(), Paint { shader: shader.unwrap(), ..Paint::default() })
    };
    pieces.map(shape).collect()
}

/// Both on one thread. Only millpond's time includes finding the shapes.
fn strips(criterion: &mut Criterion) {
    let (world, mut mesh) = (wavy_pools(), Vec::new());
    world.mesh_into(&MeshDef::new([0.0; 2], SIZE.map(|side| side as f32)), &mut mesh).unwrap();
    let (shapes, mut pixmap) = (shapes(&mesh), Pixmap::new(SIZE[0], SIZE[1]).unwrap());
    assert_eq!(shapes.len(), 12, "a body and a line for each pool");
    pixmap.fill(Color::WHITE);
    let mut theirs = || {
        for (path, paint) in &shapes {
            pixmap.fill_path(path, paint, FillRule::Winding, Transform::identity(), None);
        }
    };
    let style = Style::new(Look::Classic).surface_effect(None);
    let mut paint = painter(&world, Camera::new([640.0, 360.0], 1.0), style);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut ours = || one_thread.install(&mut paint);

    let times = (0..rounds()).map(|_| [race::time(&mut theirs), race::time(&mut ours)]);
    race::print_ratio("strips, tiny-skia over millpond", times);
    let mut group = criterion.benchmark_group("strips");
    group.bench_function("millpond", |bencher| bencher.iter(&mut ours));
    group.bench_function("tiny-skia", |bencher| bencher.iter(&mut theirs));
}

/// The showcase on all threads, with the sky, the underwater view and every overlay.
fn frames(criterion: &mut Criterion) {
    let scene = include_str!("../src/bin/millpond/draw/showcase.toml");
    let mut world = Level::from_scene(scene).unwrap().to_world().unwrap();
    (0..90).for_each(|_| world.step());
    let overlays =
        Overlays::default().columns(true).grid(true).sleep(true).immersion(true).forces(true);
    let style = |look| {
        Style::new(look).horizon(272.0).underwater(UnderwaterView::default()).overlays(overlays)
    };
    let (whole, full) = (Camera::new([480.0, 300.0], 4.0 / 3.0), Camera::new([700.0, 362.0], 3.6));
    let mut group = criterion.benchmark_group("frame");
    for &look in Look::ALL {
        let mut paint = painter(&world, whole, style(look));
        group.bench_function(look.to_string(), |bencher| bencher.iter(&mut paint));
    }
    let mut paint = painter(&world, full, style(Look::Realistic));
    group.bench_function("realistic, all liquid", |bencher| bencher.iter(&mut paint));
}

/// One view of a small level and of a huge one, and then all of the huge one.
fn level_size(criterion: &mut Criterion) {
    let [small, huge] = [100, if race::is_measuring() { 10_000 } else { 200 }].map(|pools| {
        let mut world = World::new(WorldDef::default()).unwrap();
        stress::add_basins(&mut world, pools, 100, 1).unwrap();
        Rain::start(&mut world, 10 * pools, 1).unwrap();
        (0..30).for_each(|_| world.step());
        world
    });
    let (close, style) = (Camera::new([640.0, 280.0], 1.0), Style::default().horizon(0.0));
    let (mut on_small, mut on_huge) = (painter(&small, close, style), painter(&huge, close, style));
    let times = (0..rounds()).map(|_| [race::time(&mut on_huge), race::time(&mut on_small)]);
    race::print_ratio("one view, 10,000 pools over 100", times);
    let mut paint = painter(&huge, Camera::fit([0.0; 2], [54_000.0; 2], SIZE), style);
    criterion.bench_function("frame/all of 10,000 pools", |bencher| bencher.iter(&mut paint));
}

criterion_group!(benches, strips, frames, level_size);
criterion_main!(benches);
