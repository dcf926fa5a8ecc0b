//! Where LDtk's worlds, levels and layers put their liquid.

use millpond::level::{Level, LoadOptions};
use serde_json::{Value, json};

use crate::support::*;

const POND: &[&str] = &["#..#", "#~~#"];

fn with_layer(mut level: Value, layer: Value) -> Value {
    level["layerInstances"].as_array_mut().unwrap().push(layer);
    level
}

fn names(project: &Value, options: &LoadOptions) -> Vec<String> {
    pool_names(&load_with(project.to_string(), options).to_world().unwrap())
}

fn refusal(project: &Value, options: &LoadOptions) -> String {
    Level::from_bytes(project.to_string().as_bytes(), options).unwrap_err().to_string()
}

#[test]
fn levels_lie_where_the_editor_has_them() {
    for (layout, second) in [
        ("Free", [-500.0, 300.0]),
        ("GridVania", [-500.0, 300.0]),
        ("LinearHorizontal", [64.0, 0.0]),
        ("LinearVertical", [0.0, 32.0]),
    ] {
        let origins =
            if layout.starts_with("Linear") { [[-1, -1]; 2] } else { [[0, 0], [-500, 300]] };
        let mut project =
            project([level("A", origins[0], POND), level("B", origins[1], &["#..#", "#^^#"])]);
        project["worldLayout"] = json!(layout);
        let world = load(project.to_string()).to_world().unwrap();
        assert_eq!(liquid_at(&world, [16.1, 16.1]), Some("water"), "{layout}");
        assert_eq!(liquid_at(&world, second.map(|px| px + 16.1)), Some("lava"), "{layout}");
        assert_eq!(liquid_at(&world, second.map(|px| px + 15.9)), None, "{layout}");
    }
}

#[test]
fn one_depth_is_loaded_and_all_are_inspected() {
    let mut cellar = level("Cellar", [0, 0], POND);
    cellar["worldDepth"] = json!(-1);
    let project = project([level("Hall", [0, 0], POND), cellar]);
    let options = LoadOptions::default;
    assert_eq!(names(&project, &options()), ["Hall/0"]);
    assert_eq!(names(&project, &options().depth(-1)), ["Cellar/0"]);
    assert_eq!(names(&project, &options().level("CELLAR")), ["Cellar/0"]);
    assert!(refusal(&project, &options().depth(3)).contains("--depth 0"));
    assert!(refusal(&project, &options().level("Celar")).contains("did you mean `Cellar`"));
    let depths: Vec<_> =
        report(&project.to_string(), &options()).levels.iter().map(|level| level.depth).collect();
    assert_eq!(depths, [0, -1]);
}

#[test]
fn one_world_of_several_is_loaded() {
    let mut project = project([]);
    project["worlds"] = json!([
        {"identifier": "Day", "worldLayout": "Free", "levels": [level("Start", [0, 0], POND)]},
        {"identifier": "Night", "worldLayout": "LinearVertical",
         "levels": [level("Start", [-1, -1], &["."]), level("End", [-1, -1], POND)]},
    ]);
    let options = LoadOptions::default;
    assert_eq!(names(&project, &options()), ["Start/0"]);
    assert_eq!(names(&project, &options().world("night")), ["End/0"]);
    assert_eq!(names(&project, &options().level("End")), ["End/0"]);
    assert!(refusal(&project, &options().level("Start")).contains("--world"));
    assert_eq!(report(&project.to_string(), &options()).levels.len(), 3);
}

#[test]
fn external_levels_read_as_embedded_ones_do() {
    let mut project = project([level("Pond", [32, 64], POND)]);
    let expected = hash(&load(project.to_string()));
    let folder = Folder::new();
    folder.write("My Game/Pond.ldtkl", project["levels"][0].to_string());
    project["levels"][0]["layerInstances"] = Value::Null;
    project["levels"][0]["externalRelPath"] = json!(r"my game\Pond.ldtkl");
    assert_eq!(hash(&open(folder.write("My Game.ldtk", project.to_string()))), expected);
}

#[test]
fn version_0_9_numbers_values_by_their_order() {
    let mut project = project([level("Pond", [0, 0], POND)]);
    let expected = hash(&load(project.to_string()));
    project["jsonVersion"] = json!("0.9.3");
    project["defs"]["layers"][0]["intGridValues"] =
        json!([{"identifier": "Walls"}, {"identifier": "Water"}]);
    project["levels"][0].as_object_mut().unwrap().remove("worldDepth");
    assert_eq!(hash(&load(project.to_string())), expected);
}

#[test]
fn a_resizable_entity_is_placed_by_its_pivot() {
    let entity = |name, kind| {
        json!({"__identifier": name, "__pivot": [0.5, 1], "px": [100, 100], "width": 40, "height": 20,
               "fieldInstances": [{"__identifier": "kind", "__value": kind}]})
    };
    let layer = json!({"__identifier": "Things", "__type": "Entities", "__pxTotalOffsetX": 3,
                       "entityInstances": [entity("Liquid", "Acid"), entity("Water", ""), entity("Bottle", "Water")]});
    let mut project = project([with_layer(level("Lab", [1000, 0], &["."]), layer)]);
    project["defs"]["entities"] = json!([
        {"identifier": "Liquid", "resizableY": true},
        {"identifier": "Water", "resizableX": false, "resizableY": false},
        {"identifier": "Bottle", "resizableX": true},
    ]);
    assert_eq!(Vec::from_iter(marked(&project.to_string())), [("acid".into(), 800.0)]);
    let world = load(project.to_string()).to_world().unwrap();
    assert_eq!(liquid_at(&world, [1083.1, 80.1]), Some("acid"));
    assert_eq!(liquid_at(&world, [1122.9, 99.9]), Some("acid"));
}

#[test]
fn tiles_are_known_by_their_layer_unless_they_only_draw_an_int_grid() {
    let tiles = json!([{"px": [16, 0]}, {"px": [16, 0]}, {"px": [32, 0]}]);
    let water = |kind: &str, key: &str| {
        let layer = json!({"__identifier": "Water", "__type": kind, "__gridSize": 16, "layerDefUid": 2, key: tiles});
        project([with_layer(level("Pond", [0, 0], POND), layer)])
    };
    assert_eq!(marked(&water("Tiles", "gridTiles").to_string())["water"], 1024.0);
    let mut drawn = water("AutoLayer", "autoLayerTiles");
    assert_eq!(marked(&drawn.to_string())["water"], 1024.0);
    drawn["defs"]["layers"]
        .as_array_mut()
        .unwrap()
        .push(json!({"uid": 2, "autoSourceLayerDefUid": 1}));
    assert_eq!(marked(&drawn.to_string())["water"], 512.0);
}

#[test]
fn ripples_cross_the_border_between_levels() {
    let project = project([
        level("West", [0, 0], &["#...", "#~~~"]),
        level("East", [64, 0], &["...#", "~~~#"]),
    ]);
    let mut world = load(project.to_string()).to_world().unwrap();
    assert_eq!(pool_names(&world).len(), 1);
    assert!(world.splash([30.0, 16.0], 16.0, 300.0).unwrap());
    let mut highest = 0.0_f64;
    for _ in 0..60 {
        world.step();
        highest = highest.max((f64::from(world.surface_at([100.0, 30.0]).unwrap().y) - 16.0).abs());
    }
    assert!(highest > 0.1, "{highest}");
}

#[test]
fn no_surface_shows_where_liquid_continues_in_the_level_above() {
    let project =
        project([level("Deep", [0, 32], &["#~~#", "####"]), level("Shore", [0, 0], POND)]);
    let world = load(project.to_string()).to_world().unwrap();
    assert_eq!(pool_names(&world).len(), 1);
    assert_eq!(world.surface_at([32.0, 40.0]).unwrap().y, 16.0);
}
