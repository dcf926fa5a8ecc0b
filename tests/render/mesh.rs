//! Meshes follow the one surface, and carry what a game's own shader needs.

use millpond::{MeshDef, Vertex};

use crate::support::*;

fn view() -> MeshDef {
    MeshDef::new([-50.0, 0.0], [700.0, 300.0])
}

/// The top of each pair of a mesh of one piece.
fn tops(body: &[Vertex]) -> Vec<[f32; 2]> {
    body[1..body.len() - 1].iter().step_by(2).map(|vertex| vertex.position).collect()
}

/// What the strip's triangles cover, in px².
fn area(strip: &[Vertex]) -> f32 {
    let triangle = |corners: &[Vertex]| {
        let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position);
        0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs()
    };
    strip.windows(3).map(triangle).sum()
}

#[test]
fn one_strip_covers_exactly_the_liquid_in_view() {
    let world = scene(U_BEND);
    let (body, line) = mesh(&world, view());
    assert_eq!(f64::from(area(&body)), world.pools().map(|pool| pool.volume()).sum::<f64>());
    assert_eq!(area(&line), 2.0 * 64.0);
    assert_eq!(area(&[body.clone(), line].concat()), area(&body) + 128.0);
    assert!(body.iter().all(|vertex| vertex.depth == vertex.position[1] - 16.0));

    let (part, _) = mesh(&world, MeshDef::new([20.0, 40.0], [10.0, 30.0]));
    assert_eq!(area(&part), 300.0);
    assert_eq!(mesh(&world, MeshDef::new([500.0, 0.0], [100.0; 2])), (vec![], vec![]));
}

#[test]
fn vertices_carry_the_gradient_the_flow_and_the_liquid() {
    let world = scene(
        "pool = [{ x = 0, y = 100, width = 600, depth = 150, liquid = 'acid', flow = [40, 0] }]",
    );
    let (body, _) = mesh(&world, view());
    assert_eq!([body[1].color, body[2].color], [[100, 255, 50, 200], [40, 120, 20, 230]]);
    assert!(body.iter().all(|vertex| vertex.flow == [40.0, 0.0] && vertex.liquid == 2));
    assert!(body[1].foam > 0.5 && body[body.len() / 2].foam == 0.0, "foam is at the shore");
}

#[test]
fn the_mesh_is_the_queried_surface_now_and_the_last_one_at_fraction_zero() {
    let mut world = scene(
        "pool = [{ x = 0, y = 100, width = 600, depth = 150, waves = { height = 20, length = 200 } }]",
    );
    world.splash([300.0, 0.0], 30.0, 400.0).unwrap();
    let before = stepped(world, 10);
    let now = stepped(before.clone(), 1);
    for (fraction, queried) in [(0.0, &before), (1.0, &now)] {
        for [x, y] in
            tops(&mesh(&now, view().fraction(fraction)).0).into_iter().filter(|top| top[0] < 600.0)
        {
            assert!((queried.surface_at([x, 0.0]).unwrap().y - y).abs() < 0.01, "at {x}");
        }
    }
}

#[test]
fn cosmetic_ripples_are_drawn_but_not_felt() {
    let mut world = scene("pool = [{ x = 0, y = 100, width = 600, depth = 150 }]");
    let (pool, mut settings) =
        world.pools().map(|pool| (pool.id(), pool.settings())).next().unwrap();
    settings.ripples.cosmetic = true;
    world.set_pool_settings(pool, settings).unwrap();
    world.splash([300.0, 0.0], 30.0, 400.0).unwrap();
    let world = stepped(world, 4);
    assert_eq!(world.surface_at([300.0, 0.0]).unwrap().y, 100.0);
    assert!(tops(&mesh(&world, view()).0).iter().any(|top| top[1] > 103.0));
}

#[test]
fn bad_meshes_are_refused_and_leave_the_buffer() {
    let (world, mut out) = (scene(POND), vec![Vertex::default()]);
    let bad = [
        view().spacing(0.0),
        view().fraction(f32::NAN),
        MeshDef::new([0.0; 2], [1e8, 1.0]),
        MeshDef::new([0.0; 2], [-1.0; 2]),
    ];
    assert!(bad.iter().all(|def| world.mesh_into(def, &mut out).is_err() && out.len() == 1));
}
