//! Which names mean liquid or solid, in which order, and how a user overrules them.

use millpond::level::{Level, LoadOptions, Outcome, Selector};
use serde_json::json;

use crate::support::*;

/// A map with one 10 px square, on a layer called `Things`.
fn square(attributes: &str, properties: &[(&str, &str)]) -> String {
    let properties = properties
        .iter()
        .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    let properties: String = properties.collect();
    objects(&format!(
        r#"<object {attributes} width="10" height="10"><properties>{properties}</properties></object>"#
    ))
}

fn liquid_in(map: &str) -> String {
    marked(map).into_keys().collect()
}

fn solid_area(map: &str, options: &LoadOptions) -> f64 {
    report(map, options).levels[0].solid_area
}

/// Applies a flag as `inspect` prints it.
fn options_from(flag: &str) -> LoadOptions {
    let (option, value) = flag.split_once(' ').unwrap();
    let (value, options) = (value.trim_matches('\''), LoadOptions::default());
    match (option, value.split_once('=')) {
        ("--liquid", Some((kind, selector))) => options.liquid(kind, selector.parse().unwrap()),
        ("--solid", _) => options.solid(value.parse().unwrap()),
        _ => options.ignore(value.parse().unwrap()),
    }
}

#[test]
fn a_name_means_a_liquid_when_the_rest_is_filler() {
    for (liquid, names) in [
        (
            "water",
            &[
                "water",
                "WATER",
                "wAtEr",
                "WaterTop2",
                "Game::Water",
                "deep_water-zone",
                "Waters",
                "water tiles 3",
                "Fluid",
            ][..],
        ),
        ("lava", &["lavaTop_high", "MAGMAPool", "LavaLayer"]),
        ("acid", &["Acid", "acid.surface.left"]),
        (
            "",
            &[
                "watermelon",
                "WaterWheel",
                "Water_shroom",
                "pool",
                "Water::Pump",
                "water_lava",
                "placid",
            ],
        ),
    ] {
        for name in names {
            assert_eq!(liquid_in(&square(&format!(r#"name="{name}""#), &[])), liquid, "{name}");
        }
    }
}

#[test]
fn the_first_clue_that_names_a_liquid_decides() {
    let on_lava_layer = |map: String| map.replace("Things", "Lava");
    let with_acid_image = |map: String| {
        map.replace(
            "</tileset>",
            r#"<tile id="8"><image source="art\acid_1.png"/></tile></tileset>"#,
        )
    };
    for (liquid, map) in [
        ("lava", square(r#"type="lava" name="water""#, &[])),
        ("water", square(r#"name="water""#, &[("acid", "true")])),
        ("acid", square("", &[("material", "lava"), ("isAcid", "true")])),
        ("lava", with_acid_image(square(r#"gid="9""#, &[("Kind", "lava")]))),
        ("acid", on_lava_layer(with_acid_image(square(r#"gid="9""#, &[])))),
        ("lava", on_lava_layer(square("", &[]))),
        ("", square("", &[("powerup", "water"), ("lava", "false")])),
        ("water", tmx(&format!(r#"<group name="Water">{}</group>"#, layer("Front", &["H"])))),
    ] {
        assert_eq!(liquid_in(&map), liquid, "{map}");
    }
}

#[test]
fn a_plain_liquid_looks_for_its_kind_and_else_warns() {
    for (property, liquid, warnings) in [
        (("texture", "fx/lava_bubbles.png"), "lava", 0),
        (("type", "acid"), "acid", 0),
        (("texture", "blue.png"), "water", 1),
    ] {
        let map = square(r#"class="Liquid""#, &[property]);
        assert_eq!(liquid_in(&map), liquid);
        assert_eq!(load(map).warnings().len(), warnings + 1, "one is for the lack of solids");
    }
}

#[test]
fn a_hazard_covers_water_whichever_is_drawn_first() {
    let [water, lava] = [layer("A", &["~~"]), layer("B", &[".^"])];
    for layers in [format!("{water}{lava}"), format!("{lava}{water}")] {
        let world = load(tmx(&layers)).to_world().unwrap();
        assert_eq!([volume_of(&world, "water"), volume_of(&world, "lava")], [256.0; 2]);
    }
}

#[test]
fn background_layers_are_skipped() {
    for name in ["Background", "BG details", "far_backdrop"] {
        assert!(marked(&tmx(&layer(name, &["~"]))).is_empty(), "{name}");
    }
}

#[test]
fn solids_that_are_marked_in_several_ways_all_count() {
    let ways = [
        layer("Art", &["#"]),
        layer("Collisions", &[".H"]),
        layer("Terrain", &["..H"]),
        layer("Platforms", &["...H"]),
    ];
    assert_eq!(solid_area(&tmx(&ways.concat()), &LoadOptions::default()), 4.0 * 256.0);
    assert_eq!(solid_area(&square(r#"type="Wall""#, &[]), &LoadOptions::default()), 100.0);
}

#[test]
fn an_int_grid_value_is_not_solid_by_itself() {
    let mut project = project([level("Shaft", [0, 0], &["#HH~"])]);
    assert_eq!(solid_area(&project.to_string(), &LoadOptions::default()), 256.0);
    // Now only the layer's name says what is solid, and that still leaves out ladders.
    project["defs"]["layers"][0]["intGridValues"][0]["identifier"] = json!("dirt");
    assert_eq!(solid_area(&project.to_string(), &LoadOptions::default()), 256.0);
}

#[test]
fn every_selector_selects() {
    let tiled = square(r#"gid="9" class="Goo" name="Vat 1""#, &[("hurts", "3"), ("safe", "false")])
        .replace("</tileset>", r#"<tile id="8"><image source="art/green.png"/></tile></tileset>"#);
    let mut ldtk = project([level("Shaft", [0, 0], &["H"])]);
    let entities = json!([{"__identifier": "Vat", "px": [0, 0], "width": 8, "height": 8}]);
    ldtk["levels"][0]["layerInstances"]
        .as_array_mut()
        .unwrap()
        .push(json!({"__type": "Entities", "entityInstances": entities}));
    let ldtk = ldtk.to_string();
    for (file, area, selectors) in [
        (
            &tiled,
            Some(100.0),
            &[
                "layer:things",
                "CLASS:goo",
                "name:vat 1",
                "prop:hurts",
                "prop:hurts=3",
                "tile:9",
                "tile:green",
                "tile:green.png",
            ][..],
        ),
        (&tiled, None, &["prop:safe", "prop:hurts=4", "tile:8", "entity:Vat 1", "intgrid:9"]),
        (
            &ldtk,
            Some(256.0),
            &["intgrid:4", "intgrid:Ladder", "intgrid:Collisions/4", "layer:Collisions"],
        ),
        (&ldtk, Some(64.0), &["entity:vat"]),
        (&ldtk, None, &["intgrid:Other/4"]),
    ] {
        for selector in selectors {
            let report =
                report(file, &LoadOptions::default().liquid("Acid", selector.parse().unwrap()));
            assert_eq!(report.levels[0].marked_area.get("acid").copied(), area, "{selector}");
            let is_idle =
                report.warnings.iter().any(|warning| warning.cause().ends_with("selects nothing"));
            assert_eq!(is_idle, area.is_none(), "{selector}");
        }
    }
}

#[test]
fn bad_overrides_say_what_would_be_right() {
    assert!("layre:Water".parse::<Selector>().unwrap_err().fix().contains("`layer`"));
    assert!("Water".parse::<Selector>().unwrap_err().fix().contains("layer:Water"));
    let options = LoadOptions::default().liquid("larva", "layer:x".parse().unwrap());
    assert!(Level::from_bytes(tmx("").as_bytes(), &options).unwrap_err().fix().contains("`lava`"));
}

#[test]
fn the_flag_of_each_finding_reverses_it() {
    let layers = [
        layer("Tiles", &["#~"]),
        layer("Sea floor", &["..HH"]),
        layer("Wall extras", &["....HHH"]),
        layer("BG", &[".......^"]),
    ];
    let map = tmx(&layers.concat());
    let areas = |options: &LoadOptions| {
        let level = &report(&map, options).levels[0];
        [level.marked_area.values().sum::<f64>(), level.solid_area].map(|area| area / 256.0)
    };
    assert_eq!(areas(&LoadOptions::default()), [1.0, 1.0]);
    let findings = report(&map, &LoadOptions::default()).levels.remove(0).findings;
    let results = findings
        .iter()
        .map(|finding| (finding.outcome, areas(&options_from(finding.flag.as_ref().unwrap()))));
    assert_eq!(
        Vec::from_iter(results),
        [
            (Outcome::Liquid, [0.0, 1.0]),
            (Outcome::Solid, [1.0, 0.0]),
            (Outcome::NearlyLiquid, [2.0, 1.0]),
            (Outcome::NearlyLiquid, [3.0, 1.0]),
            (Outcome::NearlySolid, [1.0, 4.0]),
        ]
    );
}

#[test]
fn properties_named_like_scene_keys_tune_the_liquid() {
    let scene = |properties: &[(&str, &str)]| {
        load(square(r#"type="water""#, properties)).to_scene().unwrap()
    };
    let tuned = scene(&[
        ("Tension", "0.05"),
        ("dampening", "1e-1"),
        ("spread", "0.125"),
        ("flow", "40, -2"),
    ]);
    for line in ["tension = 0.05", "dampening = 0.1", "spread = 0.125", "flow = [40, -2]"] {
        assert!(tuned.contains(line), "{line} is not in {tuned}");
    }
    let unstable = load(square(r#"type="water""#, &[("spread", "0.9")]));
    assert!(unstable.warnings()[0].cause().contains("spread 0.9 is unstable"));
    let foreign = load(square(r#"type="water""#, &[("spread", "wide")]));
    assert!(foreign.warnings()[0].cause().contains("`wide`"));
}

#[test]
fn a_property_of_a_class_is_read_as_a_vector() {
    let members =
        r#"<properties><property name="y" value="-2"/><property name="z" value="7"/></properties>"#;
    let flow = format!(
        r#"<properties><property name="flow" type="class">{members}</property></properties>"#
    );
    let xml = objects(&format!(r#"<object type="water" width="9" height="9">{flow}</object>"#));
    let flow = json!([{"name": "flow", "type": "class", "value": {"y": -2, "z": 7}}]);
    let pond = json!({"type": "water", "width": 9, "height": 9, "properties": flow});
    for map in [xml, tmj(json!([{"type": "objectgroup", "objects": [pond]}])).to_string()] {
        let world = load(map).to_world().unwrap();
        assert_eq!(world.pools().next().unwrap().settings().flow, [0.0, -2.0]);
    }
}
