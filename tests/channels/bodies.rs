//! A channel is liquid like any other.

use millpond::*;

use crate::support::*;
use crate::{assert_sound, column_at, columns, river, tank, top_at, with};

#[test]
fn things_float_at_their_draught_and_sleep() {
    let (mut world, _) = with(tank(900.0, 80.0).damping(1.0));
    let floaters = [0, 1, 2, 3].map(|kind| {
        world
            .spawn(each_kind([200.0 + 150.0 * kind as f32, 60.0])[kind].clone().density(0.5))
            .unwrap()
    });
    let stone = world.spawn(cube([100.0, 60.0], 16.0, 3.0)).unwrap();
    let mut has_rippled = false;
    let events = watch(&mut world, 120.0, |world| {
        has_rippled |= world.counts().awake_columns > 0 && world.tick() > 90
    });
    assert!(has_rippled && count(&events, "enter") == 5 && count(&events, "splash") >= 5);
    floaters.iter().for_each(|&id| assert_near!(position(&world, id)[1], 100.0, 0.3));
    assert_eq!(position(&world, stone)[1], 172.0);

    assert_eq!((world.counts().awake_columns, world.counts().awake_entities), (0, 0));
}

#[test]
fn a_river_carries_things_at_its_own_speed_on_the_vector_path() {
    let (mut world, channel) = with(river(6000.0, 3000.0).friction(0.05));
    run(&mut world, 120.0);
    let at = [1000.0, top_at(&world, channel, 1000.0)];
    let ids = [
        cube(at, 10.0, 0.5),
        EntityDef::circle(at, 5.0).density(0.5),
        EntityDef::rect(at, [40.0, 8.0]).rotates(true).density(0.5),
    ]
    .map(|def| world.spawn(def).unwrap());
    run(&mut world, 10.0);
    for id in ids {
        let [x, y] = position(&world, id);
        let speed = column_at(&world, channel, x).speed;
        assert_near!(velocity(&world, id)[0], speed, 0.1 * speed);
        assert_near!(y, top_at(&world, channel, x), 1.0);
    }
    assert!(world.simd() == Simd::Scalar || world.counts().scalar_entities == 0);
}

#[test]
fn a_surge_wakes_what_slept_on_a_dry_bed_and_lifts_it() {
    let (mut world, channel) = with(ChannelDef::new([[0.0, 200.0], [4000.0, 200.0]]));
    let floater = world.spawn(cube([1200.0, 190.0], 10.0, 0.3)).unwrap();
    assert_eq!(crossings(&run(&mut world, 3.0)), []);
    assert!(world.entity(floater).unwrap().is_asleep());
    world.set_channel(channel, world.channel(channel).unwrap().inflow(20_000.0)).unwrap();
    assert_eq!(crossings(&run(&mut world, 8.0))[0], EventKind::Enter);
    let [x, y] = position(&world, floater);
    assert!(x > 1250.0 && y < 190.0, "it is at ({x}, {y})");
    assert_near!(y, top_at(&world, channel, x) - 2.0, 1.5);
}

#[test]
fn lava_in_a_channel_burns_and_a_diver_runs_out_of_air() {
    let (mut world, _) = with(tank(300.0, 80.0).liquid(LiquidId::LAVA));
    let victim = world.spawn(cube([100.0, 90.0], 10.0, 1.0)).unwrap();
    run(&mut world, 1.0);
    assert!(world.entity(victim).unwrap().damage() > 0.0);

    let (mut world, _) = with(tank(300.0, 80.0));
    let diver = add_swimmer(&mut world, [100.0, 150.0], SwimmerDef::default().air(1.0));
    steer(&mut world, diver, SwimInput::toward([0.0, 1.0]), 2.0);
    assert_eq!(world.entity(diver).unwrap().air(), Some(0.0));
}

#[test]
fn queries_meshes_and_tiles_follow_its_slope() {
    let (mut world, channel) = with(river(2000.0, 2000.0));
    run(&mut world, 40.0);
    for x in [303.0, 1503.0] {
        let (ChannelColumn { x, bed, depth, speed, .. }, top) =
            (column_at(&world, channel, x), top_at(&world, channel, x));
        assert_near!(world.surface_at([x, 0.0]).unwrap().y, top, 0.1);
        let inside = world.liquid_at([x, bed - 0.5 * depth]).unwrap();
        assert_eq!(inside.pool, channel);
        assert_near!(inside.velocity[0], speed, 0.5);
        assert!(
            world.liquid_at([x, top - 1.0]).is_none() && world.liquid_at([x, bed + 2.0]).is_none()
        );
        assert!(world.is_solid_at([x, bed + 1.0]));
        assert_near!(
            world.cast_ray(&RayDef::new([x, 0.0], [x, 300.0])).unwrap().unwrap().point[1],
            top,
            0.2
        );
    }
    let mut vertices = Vec::new();
    world
        .mesh_into(&MeshDef::new([0.0, 0.0], [1800.0, 300.0]).line_width(0.0), &mut vertices)
        .unwrap();
    let area = |corners: &[Vertex]| {
        let [[ax, ay], [bx, by], [cx, cy]] = [0, 1, 2].map(|corner| corners[corner].position);
        f64::from(0.5 * ((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)).abs())
    };
    let held: f64 = columns(&world, channel)
        .iter()
        .filter(|column| column.x < 1800.0)
        .map(|column| 6.0 * f64::from(column.depth))
        .sum();
    assert_near!(vertices.windows(3).map(area).sum::<f64>(), held, 0.05 * held);
    let mut tiles = Vec::new();
    world.tiles_into(&TileGrid::new([0.0, 0.0], 8.0, [225, 30]), &mut tiles).unwrap();
    // On average half of the lowest tile is ground.
    let tiled: f64 = tiles.iter().map(|tile| 64.0 * f64::from(tile.fill)).sum();
    assert_near!(tiled - 4.0 * 1800.0, held, 0.03 * held);
}

#[test]
fn a_moving_hull_pushes_a_bow_wave() {
    let (mut world, channel) = with(tank(3000.0, 60.0));
    let boat = world
        .spawn(EntityDef::rect([500.0, 100.0], [80.0, 30.0]).rotates(true).density(0.5))
        .unwrap();
    watch(&mut world, 4.0, |world| {
        world.edit(boat, EntityEdit::Velocity([90.0, velocity(world, boat)[1]])).unwrap()
    });
    let x = position(&world, boat)[0];
    let (bow, stern) = (top_at(&world, channel, x + 45.0), top_at(&world, channel, x - 45.0));
    assert!(bow < 99.0 && stern > bow + 1.5, "{bow} at the bow, and {stern} at the stern");
    assert_sound(&world);
}

#[test]
fn a_bore_foams_and_still_water_does_not() {
    let foam = |def: ChannelDef| {
        let (mut world, _) = with(def);
        world.set_cosmetics(true);
        run(&mut world, 1.5);
        world.particles().len()
    };
    assert_eq!(foam(tank(1000.0, 20.0)), 0);
    assert!(
        foam(tank(1000.0, 20.0).surface([
            [0.0, 20.0],
            [300.0, 20.0],
            [300.0, 100.0],
            [1000.0, 100.0]
        ])) > 5
    );
}

#[test]
fn a_wave_runs_up_a_beach_and_draws_back() {
    let hump = [[0.0, 70.0], [120.0, 70.0], [200.0, 100.0], [1000.0, 100.0]];
    let (mut world, channel) = with(
        ChannelDef::new([[0.0, 160.0], [400.0, 160.0], [1000.0, 40.0]]).surface(hump).damping(0.2),
    );
    let shore = |world: &World| {
        columns(world, channel).iter().rfind(|column| column.depth > 0.5).unwrap().x
    };
    let mut farthest = 0.0_f32;
    watch(&mut world, 90.0, |world| farthest = farthest.max(shore(world)));
    // The hump raises the sea by 7 px.
    assert!(farthest > 790.0, "it ran up to {farthest}");
    assert_near!(shore(&world), 731.0, 8.0);
    assert_eq!(world.counts().awake_columns, 0);
}
