//! Slopes, platforms and waterfalls in the editors, Tiled's worlds, and the small misread levels.

use millpond::RayDef;
use millpond::level::{LoadOptions, Report};
use serde_json::{Value, json};

use crate::support::*;

/// One cell of this `tile`, which is the ninth of its tileset, with these `flips`.
fn one_tile(tile: &str, flips: u32) -> String {
    let cell = format!(
        r#"<layer name="Art" width="1" height="1"><data encoding="csv">{}</data></layer>"#,
        9 | flips
    );
    tmx(&cell).replace("</tileset>", &format!("{tile}</tileset>"))
}

fn with_properties(class: &str, properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    format!(
        r#"<tile id="8" type="{class}"><properties>{}</properties></tile>"#,
        String::from_iter(properties.iter().map(property))
    )
}

/// How far down the ground is at x = 4 and at x = 12, and whether it is one-way.
fn ground(map: &str) -> ([f32; 2], bool) {
    let world = load_with(map, &LoadOptions::default().allow_dry(true)).to_world().unwrap();
    let top =
        |x| world.cast_ray(&RayDef::new([x, -16.0], [x, 48.0])).unwrap().map(|hit| hit.point[1]);
    (
        [4.0, 12.0].map(|x| top(x).map_or(f32::NAN, |y| (y * 16.0).round() / 16.0)),
        world.solids().all(|(_, solid)| solid.one_way),
    )
}

#[test]
fn slopes_come_in_as_slopes() {
    let shaped = r#"<tile id="8"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>"#;
    let concave = r#"<object type="Ground"><polygon points="0,0 8,8 16,0 16,16 0,16"/></object>"#;
    for (map, tops) in [
        (one_tile(shaped, 0), [12.0, 4.0]),
        (one_tile(shaped, 1 << 31), [4.0, 12.0]),
        (
            one_tile(&with_properties("Slope", &[("LeftTop", "0"), ("RightTop", "8")]), 0),
            [14.0, 10.0],
        ),
        (objects(concave), [4.0, 4.0]),
        (
            objects(r#"<object type="Wall"><polyline points="0,0 16,16 0,16 0,0"/></object>"#),
            [4.0, 12.0],
        ),
    ] {
        assert_eq!(ground(&map), (tops, false), "{map}");
    }
}

#[test]
fn one_way_platforms_come_in_as_such() {
    let mut tagged = project([level("Shaft", [0, 0], &["H"])]);
    tagged["defs"]["layers"][0]["intGridValues"][3]["identifier"] = json!("OneWayPlatform");
    for map in [
        one_tile(&with_properties("OneWay", &[]), 0),
        one_tile(&with_properties("", &[("collides", "true"), ("one_way", "true")]), 0),
        one_tile(&with_properties("", &[("platform", "true")]), 0),
        objects(r#"<object type="Platform"><polyline points="0,0 16,0"/></object>"#),
        tagged.to_string(),
    ] {
        assert_eq!(ground(&map), ([0.0; 2], true), "{map}");
        let level = &report(&map, &LoadOptions::default()).levels[0];
        assert_eq!([level.one_way_length, level.solid_area], [16.0, 0.0]);
    }
}

#[test]
fn a_painted_waterfall_falls_into_its_pool_and_holds_nothing() {
    let map = tmx(&(layer("Waterfall", &["H", "H", "."]) + &layer("Pond", &[".", ".", "~"])));
    let mut world = load(map).to_world().unwrap();
    world.step();
    let falls =
        Vec::from_iter(world.waterfalls().iter().map(|fall| [fall.x, fall.top, fall.bottom]));
    assert_eq!((falls, volume(&world)), (vec![[8.0, 0.0, 32.0]], 256.0));
}

#[test]
fn a_tiled_world_puts_listed_and_matched_maps_in_their_places() {
    let folder = Folder::new();
    for name in ["home.tmx", "cave_2_1.tmx"] {
        folder.write(name, tmx(&layer("Tiles", &["#~#"])));
    }
    let pattern =
        json!({"regexp": r"cave_(\d+)_(\d+)\.tmx", "multiplierX": 100, "multiplierY": 50});
    let mut file = json!({"type": "world", "maps": [{"fileName": "home.tmx", "x": -64, "y": 0}], "patterns": [pattern]});
    let world = open(folder.write("game.world", file.to_string())).to_world().unwrap();
    assert_eq!(
        Vec::from_iter(world.pools().map(|pool| pool.position())),
        [[-48.0, 0.0], [216.0, 50.0]]
    );
    file["maps"][0]["fileName"] = json!("game.world");
    assert!(refusal(folder.write("game.world", file.to_string())).contains("game.world"));
    file["maps"][0]["fileName"] = json!("gone.tmx");
    assert!(
        refusal(folder.write("game.world", file.to_string())).contains("`gone.tmx` is missing")
    );
}

/// Each file in marks/ stands for a way in which levels have been misread.
#[test]
fn each_way_of_marking_a_level_gives_its_figures() {
    let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/level/marks"));
    let cases: Vec<Value> = serde_json::from_str(include_str!("marks/expected.json")).unwrap();
    for case in cases {
        let outcome =
            Report::open(folder.join(case["file"].as_str().unwrap()), &LoadOptions::default());
        assert_eq!(outcome.is_err(), case.get("refused").is_some(), "{case}");
        let (levels, messages) =
            outcome.map_or_else(|error| (Vec::new(), vec![error]), |it| (it.levels, it.warnings));
        let said =
            String::from_iter(messages.iter().flat_map(|it| [it.cause(), it.fix()])).to_lowercase();
        for word in ["refused", "warns"].iter().filter_map(|key| case[key].as_array()).flatten() {
            assert!(said.contains(&word.as_str().unwrap().to_lowercase()), "{case}: {said}");
        }
        let check = |expected: Option<f64>, found: f64| {
            assert!(expected.is_none_or(|it| (it - found).abs() < 0.5), "{case}: {found}");
        };
        for liquid in ["water", "lava", "acid"] {
            let expected = case.get("liquid").map(|areas| areas[liquid].as_f64().unwrap_or(0.0));
            check(expected, levels.iter().filter_map(|level| level.marked_area.get(liquid)).sum());
        }
        check(case["solid"].as_f64(), levels.iter().map(|level| level.solid_area).sum());
        check(case["pools"].as_f64(), levels.iter().map(|level| level.pools as f64).sum());
    }
}
