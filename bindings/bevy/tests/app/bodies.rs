//! Bodies that millpond moves, and hosted ones.

use super::*;

#[test]
fn a_crate_floats_at_its_draught_in_pixels_and_in_metres() {
    for unit in [1.0, 32.0] {
        let mut app = start(bare(), LiquidPlugin::default().with_pixels_per_meter(unit));
        app.spawn((Pool::rectangle(600.0 / unit, 200.0 / unit), at(0.0, -100.0 / unit)));
        let body = Buoyant::rectangle(96.0 / unit, 32.0 / unit).with_density(0.25);
        let body = app.spawn((body, Transform::from_xyz(0.0, 60.0 / unit, 7.0)));
        app.ticks(700);
        let rest = app.of::<Transform>(body).translation;
        assert_near(rest.y * unit, 8.0, 0.3);
        assert_near(app.of::<Immersion>(body).0, 0.25, 0.01);
        assert_eq!(rest.z, 7.0);
        let splash = app.heard::<LiquidEvent>().into_iter().find(|it| it.kind.name() == "splash");
        assert_near(splash.unwrap().position.y * unit, 0.0, 1.0);
    }
}

#[test]
fn a_new_transform_or_motion_is_obeyed() {
    let mut app = start(bare(), LiquidPlugin::default().with_gravity(1.0));
    let body = app.spawn(Buoyant::rectangle(20.0, 10.0));
    app.ticks(2);
    app.set(body, (at(500.0, 40.0), Motion { velocity: vec2(0.0, 64.0), spin: 1.0 }));
    app.ticks(32);
    let transform = app.of::<Transform>(body);
    assert_near(transform.translation.xy().distance(vec2(500.0, 72.0)), 0.0, 0.5);
    assert_near(transform.rotation.to_euler(EulerRot::ZYX).0, 0.5, 0.02);
}

#[test]
fn a_new_density_keeps_the_body_and_a_new_outline_replaces_it() {
    let (mut app, _) = with_pond(start(bare(), default()));
    let body = app.spawn(Buoyant::circle(10.0));
    app.ticks(2);
    let id = app.of::<Twin<Buoyant>>(body).id();
    app.set(body, Buoyant::circle(10.0).with_density(0.9).with_drag(3.0));
    app.ticks(1);
    assert_eq!(app.liquids().entity(id).unwrap().density(), 0.9);

    let round =
        (0..30).map(|corner| 20.0 * Vec2::from_angle(corner as f32 * std::f32::consts::TAU / 30.0));
    app.set(body, Buoyant::new(BodyShape::Polygon(round.collect())).with_density(1.0));
    app.ticks(1);
    let masses = Vec::from_iter(app.liquids().entities().map(|it| it.mass()));
    assert_eq!(masses.len(), 1);
    assert_near(masses[0], 1247.5, 0.5);
}

#[test]
fn a_swimmer_dives_when_steered_down() {
    let (mut app, _) = with_pond(start(bare(), default()));
    let hero = Buoyant::rectangle(12.0, 24.0).with_swimmer(SwimmerDef::default());
    let hero = app.spawn((hero, Steer { direction: vec2(0.5, -1.0), jump: false }));
    app.ticks(90);
    let place = app.of::<Transform>(hero).translation;
    assert!(place.x > 20.0 && place.y < -50.0, "{place}");
    assert_eq!(app.heard::<Refused>(), []);
}

#[test]
fn a_hosted_body_that_goes_astray_does_not_stop_the_others() {
    let (mut app, _) = with_pond(start(bare(), default()));
    let under = |x| Hosted { position: vec2(x, -50.0), ..default() };
    let bodies =
        [0.0, 40.0, 80.0, 120.0].map(|x| app.spawn((Buoyant::rectangle(10.0, 10.0), under(x))));
    let lifts = |app: &App| bodies.map(|body| app.of::<LiquidForce>(body).force.y.round());
    app.ticks(2);
    let lift = lifts(&app)[0];
    assert_near(lift, 100.0 * 400.0, 2000.0);

    app.set(bodies[0], Hosted { position: vec2(0.0, 99.0), ..default() });
    app.set(bodies[1], under(f32::NAN));
    app.set(bodies[3], under(1e9));
    app.ticks(3);
    assert_eq!(lifts(&app).map(|it| it > 0.0), [false, false, true, false]);
    assert_eq!(
        Vec::from_iter(app.heard::<Refused>().iter().map(|it| it.entity)),
        [bodies[1], bodies[3]]
    );

    app.set(bodies[1], under(40.0));
    app.world_mut().entity_mut(bodies[2]).remove::<Hosted>();
    app.ticks(2);
    assert_eq!(lifts(&app)[1], lift);
    assert!(!app.liquids().entity(app.of::<Twin<Buoyant>>(bodies[2]).id()).unwrap().is_hosted());
}
