//! Liquid that asks to be a channel.

use millpond::ChannelEnd;
use millpond::level::LoadOptions;

use crate::support::*;

const VALLEY: [&str; 4] = ["#~~~..#", "##~~~~#", "###~~~#", "#######"];

fn valley(water: &str) -> String {
    tmx(&layer("Tiles", &VALLEY)).replace(r#"<tile id="1" type="Water"/>"#, water)
}

#[test]
fn a_class_or_a_property_makes_a_channel_on_the_ground_below() {
    let with = |property: &str| {
        format!(
            r#"<tile id="1" type="Water"><properties><property {property}/></properties></tile>"#
        )
    };
    for water in [
        r#"<tile id="1" type="River"/>"#.into(),
        with(r#"name="channel" type="bool" value="true""#),
        with(r#"name="kind" value="river""#),
    ] {
        let level = load(valley(&water));
        let mut world = level.to_world().unwrap();
        assert_eq!((world.pools().count(), world.channels().count()), (0, 1), "{water}");
        let channel = world.channels().next().unwrap();
        assert!((channel.volume() - 10.0 * 256.0).abs() < 100.0, "it holds {}", channel.volume());
        assert_eq!(hash(&level), hash(&load(level.to_scene().unwrap())));

        (0..3600).for_each(|_| world.step());
        let [near, far] = [40.0, 88.0].map(|x| world.surface_at([x, 0.0]).unwrap().y);
        assert!(
            (near - far).abs() < 0.5 && (far - 6.4).abs() < 1.5,
            "it lies from {near} to {far}"
        );
    }
}

#[test]
fn other_names_leave_a_pool_or_nothing() {
    let preset = r#"<tile id="1" type="Water"><properties><property name="preset" value="river"/></properties></tile>"#;
    for (water, pools) in [(preset, true), (r#"<tile id="1" type="RiverBank"/>"#, false)] {
        let world =
            load_with(valley(water), &LoadOptions::default().allow_dry(true)).to_world().unwrap();
        assert_eq!((world.pools().count() > 0, world.channels().count()), (pools, 0));
    }
}

#[test]
fn properties_tune_it_and_one_that_does_not_fit_gets_a_warning() {
    let map = objects(
        r#"<object type="Ground" x="0" y="40" width="300" height="20"/>
        <object type="River" x="0" y="20" width="300" height="20"><properties>
        <property name="inflow" value="500"/><property name="right" value="Open"/><property name="friction" value="-3"/>
        </properties></object>"#,
    );
    let world = load(&map).to_world().unwrap();
    let def = world.channel(world.channels().next().unwrap().id()).unwrap();
    assert_eq!((def.inflow, def.right, def.friction), (500.0, ChannelEnd::Open, 0.01));
    assert!(format!("{:?}", report(&map, &LoadOptions::default()).warnings).contains("friction"));
}

#[test]
fn a_scenes_bed_that_doubles_back_is_refused_with_the_point() {
    assert_refused("[[channel]]\nbed = [[0, 0], [90, 5], [80, 9]]", &["doubles back", "(80, 9)"]);
}
