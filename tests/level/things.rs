//! millpond's things and the game's own objects, placed in an editor; and a scene's edits.

use std::collections::BTreeSet;

use millpond::SourceMode;
use millpond::level::{Level, ObjectShape};
use serde_json::{Value, json};

use crate::support::*;

const TANKS: &[&str] = &["#~~#~~#", "#~~#~~#", "#######"];

/// A Tiled map with one object, in the wall between two tanks if it is a link and else in the first.
fn placed(class: &str, properties: &[(&str, String)]) -> String {
    let property =
        |(name, value): &(&str, String)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let (properties, x) = (String::from_iter(properties.iter().map(property)), x_of(class));
    let object = format!(
        r#"<object name="it" type="{class}" x="{x}" y="16" width="16" height="8"><properties>{properties}</properties></object>"#
    );
    tmx(&format!("{}<objectgroup>{object}</objectgroup>", layer("Tiles", TANKS)))
}

fn x_of(class: &str) -> u32 {
    if class == "MillpondLink" { 48 } else { 16 }
}

/// What each class has no default for.
fn needed(class: &str) -> Vec<(&'static str, String)> {
    let keys: &[_] = match class {
        "MillpondSource" => &["rate"],
        "MillpondForce" => &["acceleration_x"],
        "MillpondWaveMaker" => &["amplitude", "wavelength"],
        _ => &[],
    };
    keys.iter().map(|&key| (key, "20".into())).collect()
}

#[test]
fn a_thing_takes_its_place_from_its_object_and_its_keys_from_its_properties() {
    let map = placed("MillpondSource", &[("Mode", "Remove".into()), ("rate", "30".into())]);
    let level = load(map);
    let world = level.to_world().unwrap();
    let drain = world.source(world.find_source("it").unwrap()).unwrap();
    let footprint = drain.placement.footprint;
    assert_eq!(
        (drain.mode, drain.rate, footprint.center, footprint.size),
        (SourceMode::Remove, 30.0, [24.0, 20.0], [16.0, 8.0])
    );
    assert_eq!(hash(&level), hash(&load(level.to_scene().unwrap())));
    assert_refused(
        placed("MillpondSource", &[("rat", "30".into())]),
        &["MillpondSource `it`", "`rate`"],
    );
    assert!(load(placed("MillpondSorce", &[])).warnings()[0].fix().contains("MillpondSource"));
}

#[test]
fn the_games_own_objects_are_handed_over() {
    let level = load(placed("Source", &[("rate", "fast".into())]));
    let [object] = &level.maps()[0].objects[..] else { panic!("{:?}", level.maps()) };
    assert_eq!(
        (&*object.class, object.center, &object.shape),
        ("Source", [24.0, 20.0], &ObjectShape::Rect)
    );
    assert_eq!(
        (object.fields.get("rate"), level.to_world().unwrap().sources().count()),
        (Some("fast"), 0)
    );
}

/// Tiled saves only the members that a designer has changed, and LDtk saves every field.
#[test]
fn the_types_for_both_editors_make_the_same_things() {
    let tiled: Vec<Value> =
        serde_json::from_str(include_str!("../../editors/tiled-types.json")).unwrap();
    let ldtk: Value = serde_json::from_str(include_str!("../../editors/millpond.ldtk")).unwrap();
    let classes = ldtk["defs"]["entities"].as_array().unwrap();
    assert_eq!(classes.len(), 6);
    for class in classes {
        let (name, fields) =
            (class["identifier"].as_str().unwrap(), class["fieldDefs"].as_array().unwrap());
        let (needed, mut members) = (needed(name), BTreeSet::new());
        let value = |field: &Value| match needed.iter().find(|key| field["identifier"] == key.0) {
            Some(_) => json!(20),
            None if field["identifier"] == "name" => json!("it"),
            None if field["__type"] == "Bool" => json!(field["defaultOverride"].is_object()),
            None => Value::Null,
        };
        let instances = fields.iter().map(|field| json!({"__identifier": field["identifier"], "__type": field["__type"], "__value": value(field)}));
        let entity = json!({"__identifier": name, "px": [x_of(name), 16], "width": 16, "height": 8, "fieldInstances": Value::from_iter(instances)});
        let mut room = level("level", [0, 0], TANKS);
        room["layerInstances"]
            .as_array_mut()
            .unwrap()
            .push(json!({"__type": "Entities", "entityInstances": [entity]}));
        let expected = hash(&load(placed(name, &needed)));
        assert_eq!(hash(&load(project([room]).to_string())), expected, "{name}");

        for member in
            tiled.iter().find(|it| it["name"] == name).unwrap()["members"].as_array().unwrap()
        {
            let key = member["name"].as_str().unwrap();
            let mode = (name == "MillpondForce" && key.starts_with("velocity"))
                .then(|| vec![("mode", "current".into())]);
            let map = placed(
                name,
                &[mode.as_ref().unwrap_or(&needed), &[(key, "1".into())][..]].concat(),
            );
            let error = Level::from_bytes(map.as_bytes(), &Default::default())
                .and_then(|it| it.to_world())
                .err();
            assert!(
                error.is_none_or(|error| !error.cause().contains("unknown key")),
                "{name}: {key}"
            );
            members.insert(key);
        }
        let in_ldtk = fields.iter().filter_map(|field| field["identifier"].as_str());
        assert_eq!(members, in_ldtk.filter(|key| *key != "name").collect());
    }
}

#[test]
fn a_scenes_edits_are_made_at_their_ticks() {
    let scene = "solid = [{ name = 'floor', x = -500, y = 16, width = 1000, height = 8 }]
        entity = [{ name = 'hero', x = 0, y = 0, width = 16, height = 32, swimmer = {} }]
        edit = [{ tick = 90, solid = 'floor', velocity = [0, -60] }, { tick = 30, entity = 'hero', steer = [1, 0] }]";
    let mut world = load(scene).to_world().unwrap();
    let [waiting, walking, lifted] = [30, 60, 60].map(|ticks| {
        (0..ticks).for_each(|_| world.step());
        world.entities().next().unwrap().position().map(f32::round)
    });
    assert!(
        waiting == [0.0; 2] && walking[0] > 140.0 && walking[1] == 0.0 && lifted[1] == -60.0,
        "{walking:?}, {lifted:?}"
    );
    assert_refused(scene.replace("entity = 'hero'", "entity = 'hera'"), &["`hero`"]);
    assert_refused(scene.replace("[1, 0]", "[2, 0]"), &["swim direction is 2"]);
    assert_refused(scene.replace(", steer = [1, 0]", ""), &["changes nothing"]);
}
