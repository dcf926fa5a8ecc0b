//! avian2d's bodies.

use avian2d::prelude::*;

use super::*;

fn harbour() -> App {
    let mut app = bare();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(Gravity(vec2(0.0, -300.0)));
    with_pond(start(app, default())).0
}

fn floating(collider: Collider, density: f32, x: f32) -> impl Bundle {
    (RigidBody::Dynamic, collider, ColliderDensity(density), Buoyant::default(), at(x, 10.0))
}

#[test]
fn every_kind_of_collider_floats_at_its_density() {
    let mut app = harbour();
    let colliders = [
        Collider::rectangle(50.0, 20.0),
        Collider::circle(15.0),
        Collider::capsule(10.0, 30.0),
        Collider::ellipse(25.0, 12.0),
        Collider::regular_polygon(20.0, 6),
        Collider::triangle(vec2(-25.0, 0.0), vec2(0.0, -15.0), vec2(25.0, 0.0)),
        Collider::compound(vec![
            (vec2(-12.0, 0.0), 0.0, Collider::circle(10.0)),
            (vec2(12.0, 3.0), 0.4, Collider::rectangle(20.0, 9.0)),
        ]),
    ];
    let bodies = Vec::from_iter(
        colliders
            .into_iter()
            .zip(-3..)
            .map(|(it, place)| app.spawn(floating(it, 0.4, place as f32 * 80.0))),
    );
    app.ticks(600);
    assert_eq!(app.heard::<Refused>(), []);
    bodies.into_iter().for_each(|body| assert_near(app.of::<Immersion>(body).0, 0.4, 0.02));
}

#[test]
fn a_heavy_child_collider_makes_a_raft_list_towards_it() {
    let mut app = harbour();
    let raft = app.spawn(floating(Collider::rectangle(120.0, 20.0), 0.3, 0.0));
    let weight =
        app.spawn((ChildOf(raft), Collider::circle(5.0), ColliderDensity(3.0), at(40.0, 15.0)));
    app.ticks(500);
    // The weight's moment over the stiffness of the waterplane, which is its width cubed over 12.
    assert_near(app.of::<Rotation>(raft).as_radians(), -235.6 * 40.0 / (144_000.0 - 8600.0), 0.005);

    app.world_mut().despawn(weight);
    app.ticks(500);
    assert_near(app.of::<Rotation>(raft).as_radians(), 0.0, 0.005);
    assert_near(app.of::<Immersion>(raft).0, 0.3, 0.01);
}

#[test]
fn the_liquid_waits_while_avian_is_paused() {
    let mut app = harbour();
    let body = app.spawn(floating(Collider::circle(15.0), 0.5, 0.0));
    app.ticks(400);
    let tick = app.liquids().tick();
    app.world_mut().resource_mut::<Time<Physics>>().pause();
    app.ticks(9);
    let floor = app.spawn(Solid::rectangle(9.0, 9.0));
    app.ticks(41);
    app.of::<Twin<Solid>>(floor);
    assert_eq!(app.liquids().tick(), tick + 1);
    app.world_mut().resource_mut::<Time<Physics>>().unpause();
    app.ticks(2);
    assert_near(app.of::<LinearVelocity>(body).y, 0.0, 2.0);
}

#[test]
fn a_collider_with_no_inside_is_refused() {
    let mut app = harbour();
    app.spawn((RigidBody::Kinematic, Collider::segment(Vec2::ZERO, Vec2::X), Buoyant::default()));
    app.ticks(2);
    assert!(app.heard::<Refused>()[0].reason.contains("Segment"));
}

#[test]
fn a_body_sinks_without_buoyant_and_floats_when_it_is_given_again() {
    let mut app = harbour();
    let body = app.spawn(floating(Collider::ellipse(40.0, 5.0), 0.5, 0.0));
    app.ticks(100);
    app.world_mut().entity_mut(body).remove::<Buoyant>();
    app.ticks(40);
    assert!(app.of::<Position>(body).y < -40.0 && app.of::<Immersion>(body).0 == 0.0);
    for drag in [3.0, 5.0] {
        app.set(body, Buoyant::default().with_drag(drag));
        app.ticks(200);
    }
    assert_near(app.of::<Immersion>(body).0, 0.5, 0.01);
    assert_eq!(app.heard::<Refused>(), []);

    app.set(body, Sensor);
    app.ticks(3);
    assert!(app.of::<Position>(body).is_finite());
}

#[test]
fn a_respawn_enters_nothing_on_its_way_and_a_fast_spin_still_floats() {
    let mut app = harbour();
    let body = app.spawn((floating(Collider::circle(4.0), 0.5, 0.0), AngularVelocity(300.0)));
    for y in [200.0, -400.0] {
        app.set(body, at(0.0, y));
        app.ticks(2);
    }
    assert_eq!(app.heard::<LiquidEvent>(), []);
    app.set(body, at(0.0, -50.0));
    app.ticks(2);
    assert_eq!((app.of::<Immersion>(body).0, app.heard::<Refused>()), (1.0, vec![]));
}
