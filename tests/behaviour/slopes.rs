//! Polygons as solids, and the liquid that meets them.

use std::f32::consts::TAU;

use millpond::*;

use crate::support::*;

/// Its top goes down to the right from the origin, `rise` px for each px.
fn ramp(rise: f32) -> SolidDef {
    SolidDef::polygon([[0.0, 0.0], [2000.0, 2000.0 * rise], [0.0, 2000.0 * rise]])
}

/// A shore that goes down from (0, 0) to (400, 200), with the sea at y = 50.
fn beach() -> World {
    let slope = SolidDef::polygon([[0.0, 0.0], [400.0, 200.0], [0.0, 200.0]]);
    let land = [slope, block([-900.0, 0.0, 900.0, 200.0]), block([0.0, 200.0, 800.0, 16.0])];
    let mut world = world();
    let sea = PoolDef::rect([0.0, 50.0], [800.0, 150.0]);
    world.add_region(&RegionDef::new().solids(land).pool(sea)).unwrap();
    world
}

#[test]
fn a_box_rests_or_slides_as_friction_says() {
    for (rise, friction) in [(0.3, 0.5), (0.48, 0.5), (0.75, 0.5), (0.3, 0.1), (1.5, 2.0)] {
        for rotates in [false, true] {
            let (mut world, angle) = (among([ramp(rise).friction(friction)]), f32::atan(rise));
            let clearance = if rotates { 4.0 / angle.cos() } else { 4.0 + 10.0 * rise };
            let def = EntityDef::rect([100.0, 100.0 * rise - clearance - 0.2], [20.0, 8.0]);
            let id =
                world.spawn(if rotates { def.rotates(true).angle(angle) } else { def }).unwrap();
            let mut speed = |seconds| {
                run(&mut world, seconds);
                let [x, y] = velocity(&world, id);
                x.hypot(y)
            };
            let (before, after) = (speed(1.5), speed(1.0));
            let expected = (400.0 * (angle.sin() - friction * angle.cos())).max(0.0);
            assert_near!(after - before, expected, 1.0, "at {rise}, {friction}, {rotates}");
            assert_eq!(world.entity(id).unwrap().is_asleep(), expected == 0.0);
        }
    }
}

#[test]
fn a_ball_rolls_down_and_touches_as_a_circle() {
    for rotates in [false, true] {
        let mut world = among([ramp(0.25)]);
        let ball = world.spawn(EntityDef::circle([40.0, -1.0], 10.0).rotates(rotates)).unwrap();
        run(&mut world, 2.0);
        let ([x, y], [across, down]) = (position(&world, ball), velocity(&world, ball));
        assert!(x > 130.0, "{x}");
        assert_near!((0.25 * x - y) / 0.25_f32.hypot(1.0), 10.0, 0.05);
        let rolling = if rotates { across.hypot(down) / 10.0 } else { 0.0 };
        assert_near!(world.entity(ball).unwrap().spin(), rolling, 0.1);
    }
}

#[test]
fn a_ball_sits_in_a_gap_that_its_square_would_bridge() {
    let mut world = among([block([-106.0, 0.0, 100.0, 50.0]), block([6.0, 0.0, 100.0, 50.0])]);
    let ball = world.spawn(EntityDef::circle([1.0, -30.0], 10.0)).unwrap();
    run(&mut world, 3.0);
    assert_near!(position(&world, ball)[1], -8.0, 0.05);
    assert!(world.entity(ball).unwrap().is_asleep());
}

#[test]
fn a_ball_comes_to_rest_in_a_valley() {
    for rise in [0.15, 0.3, 1.0, 4.0] {
        let side =
            |x: f32| SolidDef::polygon([[0.0, 0.0], [x, -200.0 * rise], [x, 9.0], [0.0, 9.0]]);
        let mut world = among([side(-200.0), side(200.0)]);
        let ball = world.spawn(EntityDef::circle([9.0, -9.0 - 17.0 * rise], 8.0)).unwrap();
        run(&mut world, 30.0);
        assert_near!(position(&world, ball)[0], 0.0, 0.1, "at {rise}");
        assert!(world.entity(ball).unwrap().is_asleep(), "at {rise}");
    }
}

#[test]
fn a_swimmer_walks_down_a_beach_without_hopping_and_up_out_of_the_water() {
    let mut world = beach();
    let hero = add_swimmer(&mut world, [-40.0, -16.0], SwimmerDef::default());
    run(&mut world, 0.1);
    for (way, seconds) in [(1.0, 3.0), (-1.0, 5.0)] {
        world.edit(hero, EntityEdit::Steer(SwimInput::toward([way, 0.0]))).unwrap();
        watch(&mut world, seconds, |world| {
            let hero = world.entity(hero).unwrap();
            assert!(hero.position()[0] > 120.0 || hero.is_grounded() == Some(true), "{hero:?}");
        });
        let state = if way > 0.0 { SwimState::Swimming } else { SwimState::Dry };
        assert_eq!(world.entity(hero).unwrap().swim_state(), Some(state));
    }
    assert_eq!(position(&world, hero)[1], -16.0);
}

#[test]
fn nothing_catches_on_the_seams_of_a_tiled_floor_or_slope() {
    for rise in [0.0, 0.5, 1.0] {
        let piece = |x: f32, width: f32| {
            let (top, foot) = (x * rise, (x + width) * rise);
            SolidDef::polygon([
                [x, top],
                [x + width, foot],
                [x + width, foot + 16.0],
                [x, foot + 16.0],
            ])
            .friction(0.1)
        };
        for def in each_kind([20.0, 12.0 * rise - 9.0]) {
            let def = if def.rotates { def.angle(f32::atan(rise)) } else { def };
            let tiles = Vec::from_iter((0..100).map(|tile| piece(16.0 * tile as f32, 16.0)));
            let [tiled, whole] = [tiles, vec![piece(0.0, 1600.0)]].map(|solids| {
                let mut world = among(solids);
                let id = world.spawn(def.clone().velocity([200.0, 200.0 * rise])).unwrap();
                world.edit(id, EntityEdit::Steer(SwimInput::toward([1.0, 0.0]))).ok();
                run(&mut world, 2.0);
                position(&world, id)[0]
            });
            assert_near!(tiled, whole, 0.02 * whole, "at {rise}, {def:?}");
        }
    }
}

#[test]
fn nothing_that_is_thrown_leaves_a_room_of_thin_slanted_walls() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
    for sides in [3, 5, 8, 20] {
        let corner = |side: u8, radius: f32| {
            let (sin, cos) = (0.3 + TAU * f32::from(side % sides) / f32::from(sides)).sin_cos();
            [radius * cos, radius * sin]
        };
        let wall = |at| {
            [corner(at, 300.0), corner(at + 1, 300.0), corner(at + 1, 304.0), corner(at, 304.0)]
        };
        let mut world = among((0..sides).map(wall).map(SolidDef::polygon));
        for throw in 0..1000 {
            let def = each_kind([between(-80.0, 80.0), between(-80.0, 80.0)])[throw % 5].clone();
            let fastest = limits::SPEED.powf(between(0.5, 0.999));
            world
                .spawn(def.velocity([between(-fastest, fastest), between(-fastest, fastest)]))
                .unwrap();
        }
        run(&mut world, 3.0);
        for entity in world.entities() {
            let [x, y] = entity.position();
            assert!(x.hypot(y) < 300.0, "{entity:?} has left a room of {sides} sides");
        }
    }
}

#[test]
fn liquid_against_a_slope_has_its_volume_at_every_level_and_a_straight_shore() {
    let mut world = beach();
    let sea = world.pools().next().unwrap().id();
    assert_eq!(world.pools().count(), 1);
    for y in [50.0, 77.3, 190.0] {
        world.set_level(sea, y, 0.0).unwrap();
        let expected = f64::from((200.0 - y) * (400.0 + (200.0 - y)));
        assert_near!(volume(&world, sea), expected, 0.001 * expected);
    }
    world.set_level(sea, 50.0, 0.0).unwrap();
    for x in (0..200).map(|step| 103.0 + 1.37 * step as f32) {
        let is_wet = |aside: f32| world.liquid_at([x, 0.5 * x + aside]).is_some();
        assert_eq!([is_wet(-0.05), is_wet(0.05)], [true, false], "at {x}");
    }
    let mut mesh = Vec::new();
    let line = world.mesh_into(&MeshDef::new([110.0, 0.0], [280.0, 300.0]), &mut mesh).unwrap();
    for [x, y] in mesh[..line].iter().map(|vertex| vertex.position).filter(|[_, y]| *y > 50.0) {
        assert_near!(y, 0.5 * x, 0.01);
    }
}

#[test]
fn a_bad_polygon_is_refused_and_changes_nothing() {
    let mut world = beach();
    let (before, many) = (world.hash(), (0..13).map(|at| [at as f32, (at * at) as f32]));
    for (def, cause) in [
        (SolidDef::polygon([[0.0, 0.0], [9.0, 0.0], [3.0, 3.0], [0.0, 9.0]]), "not convex"),
        (SolidDef::polygon([[0.0, 0.0], [9.0, 9.0], [9.0, 0.0], [0.0, 9.0]]), "out of order"),
        (SolidDef::polygon([[0.0, 0.0], [5.0, 5.0], [9.0, 9.0]]), "flat"),
        (SolidDef::polygon([[0.0_f32; 2]; 0]), "flat"),
        (SolidDef::polygon([[0.0, 0.0], [f32::NAN, 5.0], [9.0, 0.0]]), "NaN"),
        (SolidDef::polygon(many), "limit is 12"),
        (ramp(1.0).friction(-1.0), "friction"),
        (ramp(1.0).travel(0.0), "travel"),
    ] {
        let in_region = world.add_region(&RegionDef::new().solids([ramp(1.0), def])).unwrap_err();
        assert_eq!(in_region.to_string(), world.add_solid(def).unwrap_err().to_string());
        assert!(in_region.to_string().contains(cause), "{in_region}");
        assert_eq!(world.hash(), before);
    }
}
