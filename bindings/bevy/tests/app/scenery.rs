//! Pools and solids.

use super::*;

#[test]
fn a_pool_follows_its_component_and_its_parent() {
    let (mut app, pond) = with_pond(start(bare(), default()));
    app.ticks(1);
    assert_eq!(app.liquids().surface_y(vec2(290.0, 50.0)), Some(0.0));
    assert_eq!(app.liquids().surface_y(vec2(310.0, 50.0)), None);

    let parent = app.spawn(at(1000.0, 30.0).with_scale(vec3(-1.0, 1.0, 1.0)));
    app.set(pond, (ChildOf(parent), Pool::rectangle(100.0, 50.0).with_liquid(LiquidId::LAVA)));
    app.ticks(1);
    assert_eq!(app.liquids().surface_y(vec2(1045.0, 50.0)), Some(-45.0));
    assert_eq!(app.liquids().liquid_id_at(vec2(955.0, -90.0)), Some(LiquidId::LAVA));
    assert_eq!(app.liquids().pools().map(|pool| pool.volume()).sum::<f64>(), 5000.0);
}

#[test]
fn removing_a_component_or_its_entity_cleans_up() {
    let (mut app, pond) = with_pond(start(bare(), default()));
    let floor = app.spawn(Solid::rectangle(50.0, 10.0));
    let body = app.spawn((Buoyant::circle(8.0), at(99.0, -50.0)));
    app.ticks(2);
    app.world_mut().entity_mut(floor).remove::<Solid>();
    app.set(pond, bevy::ecs::entity_disabling::Disabled);
    app.world_mut().despawn(pond);
    app.world_mut().despawn(body);
    app.ticks(1);

    let counts = app.liquids().counts();
    assert_eq!([counts.pools, counts.solids, counts.entities], [0; 3]);
    let heard = app.heard::<LiquidEvent>().into_iter().map(|it| (it.kind, it.body, it.pool));
    let expected = [EventKind::Enter, EventKind::Exit].map(|kind| (kind, Some(body), Some(pond)));
    assert_eq!(Vec::from_iter(heard), expected);

    app.set(floor, Solid::rectangle(50.0, 10.0));
    app.ticks(1);
    assert_eq!(app.liquids().counts().solids, 1);
}

#[test]
fn a_solid_turns_anticlockwise() {
    let mut app = start(bare(), default());
    app.spawn((
        Solid::rectangle(200.0, 10.0),
        Transform::from_rotation(Quat::from_rotation_z(0.5)),
    ));
    app.ticks(1);
    let is_solid = |point: Vec2| app.liquids().is_solid_at(app.liquids().frame().to_world(point));
    assert!(is_solid(90.0 * Vec2::from_angle(0.5)) && !is_solid(90.0 * Vec2::from_angle(-0.5)));
}

#[test]
fn digging_frees_a_pool() {
    let mut app = start(bare(), LiquidPlugin::default().with_free_liquid(true));
    app.spawn((Pool::rectangle(100.0, 40.0), at(-55.0, 20.0)));
    app.spawn((Solid::rectangle(400.0, 20.0), at(0.0, -10.0)));
    for x in [-110.0, 0.0, 100.0] {
        app.spawn((Solid::rectangle(10.0, 80.0), at(x, 40.0)));
    }
    app.ticks(1);
    app.world_mut().resource_mut::<Liquids>().dig_rect(Rect::new(-5.0, 0.0, 5.0, 80.0)).unwrap();
    app.ticks(500);
    assert_near(app.liquids().surface_y(vec2(50.0, 70.0)).unwrap(), 20.0, 0.5);

    app.world_mut().resource_mut::<Liquids>().dig_rect(Rect::new(40.0, -5.0, 50.0, 0.0)).unwrap();
    let solids =
        Vec::from_iter(app.world_mut().query_filtered::<Entity, With<Solid>>().iter(app.world()));
    solids.into_iter().for_each(|solid| _ = app.world_mut().despawn(solid));
    assert_eq!(app.liquids().counts().solids, 0);
}

#[test]
fn a_bad_value_is_refused_once_and_the_old_one_stays() {
    let (mut app, pond) = with_pond(start(bare(), default()));
    let empty = app.spawn(Buoyant::default());
    app.ticks(3);
    app.set(pond, Pool::rectangle(f32::NAN, 10.0));
    app.ticks(3);
    let refused = app.heard::<Refused>();
    assert_eq!(Vec::from_iter(refused.iter().map(|it| it.entity)), [empty, pond]);
    assert!(refused[1].reason.contains("NaN"), "{refused:?}");
    assert_eq!(app.liquids().surface_y(vec2(290.0, 50.0)), Some(0.0));
}
