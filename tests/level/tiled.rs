//! Where Tiled's layers, objects, tilesets and templates put their liquid.

use std::f64::consts::PI;

use millpond::level::{Level, LoadOptions};
use serde_json::json;

use crate::support::*;

/// Checks that the liquid is exactly this rectangle: left, top, right and bottom.
#[track_caller]
fn assert_fills(level: &Level, [left, top, right, bottom]: [f32; 4]) {
    let world = level.to_world().unwrap();
    assert_eq!(volume(&world), f64::from((right - left) * (bottom - top)));
    for corner in [[left + 0.1, top + 0.1], [right - 0.1, bottom - 0.1]] {
        assert!(liquid_at(&world, corner).is_some(), "{corner:?} is dry");
    }
}

#[test]
fn offsets_add_up_through_groups() {
    let inner = layer("Tiles", &[".~"])
        .replace("<layer", r#"<layer offsetx="0.5" offsety="-3" visible="0""#);
    let map = format!(r#"<group offsetx="100"><group offsety="200">{inner}</group></group>"#);
    assert_fills(&load(tmx(&map)), [116.5, 197.0, 132.5, 213.0]);

    let pond = json!({"type": "water", "x": 1, "y": 2, "width": 30, "height": 40});
    let inner = json!({"type": "objectgroup", "offsetx": 10, "objects": [pond]});
    let map = tmj(json!([{"type": "group", "offsetx": 100, "offsety": -50, "layers": [inner]}]));
    assert_fills(&load(map.to_string()), [111.0, -48.0, 141.0, -8.0]);
}

#[test]
fn an_infinite_map_joins_its_chunks_across_zero() {
    let chunk = |x| format!(r#"<chunk x="{x}" y="-2" width="2" height="1">2,2</chunk>"#);
    let layers = format!(
        r#"<layer name="Empty"><data encoding="csv"/></layer><layer name="Tiles"><data encoding="csv">{}{}</data></layer>"#,
        chunk(0),
        chunk(-2)
    );
    let level = load(tmx(&layers).replace("<map", r#"<map infinite="1""#));
    assert_fills(&level, [-32.0, -32.0, 32.0, -16.0]);
    assert_eq!(pool_names(&level.to_world().unwrap()).len(), 1);
}

#[test]
fn objects_turn_clockwise_about_their_position() {
    let turned = |degrees| {
        load(objects(&format!(
            r#"<object type="water" x="100" y="100" width="40" height="10" rotation="{degrees}"/>"#
        )))
    };
    assert_fills(&turned(90), [90.0, 100.0, 100.0, 140.0]);
    assert_fills(&turned(-180), [60.0, 90.0, 100.0, 100.0]);
    assert_fills(&turned(720), [100.0, 100.0, 140.0, 110.0]);

    let world = turned(30).to_world().unwrap();
    assert!((volume(&world) - 400.0).abs() < 0.5);
    assert!(liquid_at(&world, [125.0, 120.0]).is_some());
    assert!(liquid_at(&world, [135.0, 105.0]).is_none());
}

#[test]
fn shapes_keep_their_area() {
    for (shape, area, tolerance) in [
        (r#"<polygon points="0,0 100,0 100,50 60,50 60,7.5 0,7.5"/>"#, 2450.0, 0.0),
        (r#"<polygon points="0,0 200,0 101,77"/>"#, 7700.0, 0.5),
        (r#"<polygon points="0,0 100,100 100,0 0,100"/>"#, 5000.0, 0.5),
        ("<ellipse/>", PI * 100.0 * 40.0, 30.0),
        ("<capsule/>", PI * 40.0 * 40.0 + 120.0 * 80.0, 30.0),
    ] {
        let map =
            objects(&format!(r#"<object type="water" width="200" height="80">{shape}</object>"#));
        let (marked, held) = (marked(&map)["water"], volume(&load(&map).to_world().unwrap()));
        assert!((marked - area).abs() <= tolerance, "{shape}: {marked}");
        assert_eq!(held, marked, "{shape}");
    }
}

#[test]
fn shapes_are_the_same_in_json() {
    let points = json!([{"x": 0, "y": 0}, {"x": 90, "y": 0}, {"x": 40, "y": 30}]);
    for (xml, key, value) in [
        ("<ellipse/>", "ellipse", json!(true)),
        (r#"<polygon points="0,0 90,0 40,30"/>"#, "polygon", points),
        ("", "ellipse", json!(false)),
    ] {
        let xml =
            objects(&format!(r#"<object class="water" width="90" height="30">{xml}</object>"#));
        let object = json!({"class": "water", "width": 90, "height": 30, key: value});
        let json = tmj(json!([{"type": "objectgroup", "objects": [object]}]));
        assert_eq!(hash(&load(json.to_string())), hash(&load(xml)));
    }
}

#[test]
fn objects_of_no_area_hold_nothing() {
    for shape in [
        "<point/>",
        r#"<polyline points="0,0 9,9 0,9"/>"#,
        "<text>Water</text>",
        r#"<polygon points="0,0 9,0 4,0"/>"#,
    ] {
        let map =
            objects(&format!(r#"<object name="water" width="9" height="9">{shape}</object>"#));
        assert!(marked(&map).is_empty(), "{shape}");
    }
    assert!(marked(&objects(r#"<object name="water" width="9" rotation="30"/>"#)).is_empty());
}

#[test]
fn a_tile_object_hangs_from_its_anchor_and_inherits_from_its_tile() {
    let stretched = objects(r#"<object gid="2147483650" x="100" y="100" width="48" height="32"/>"#);
    assert_fills(&load(&stretched), [100.0, 68.0, 148.0, 100.0]);
    let centred = stretched.replace("<tileset", r#"<tileset objectalignment="center""#);
    assert_fills(&load(centred), [76.0, 84.0, 124.0, 116.0]);
    let nudged = stretched.replace("</tileset>", r#"<tileoffset x="1" y="2"/></tileset>"#);
    assert_fills(&load(nudged), [103.0, 72.0, 151.0, 104.0]);
    assert_fills(
        &load(objects(r#"<object gid="2" x="100" y="100" rotation="90"/>"#)),
        [100.0, 100.0, 116.0, 116.0],
    );
    assert!(marked(&objects(r#"<object gid="2" type="Fish"/>"#)).is_empty());
}

#[test]
fn the_later_of_two_tilesets_with_one_first_id_owns_the_tiles() {
    let empty = r#"<tileset firstgid="1" name="empty" tilewidth="0" tileheight="0"/>"#;
    let map = tmx(&layer("Tiles", &["~"])).replace("<tileset", &format!("{empty}<tileset"));
    assert_eq!(marked(&map)["water"], 256.0);
    let sizeless =
        map.replacen(r#"tilewidth="16" tileheight="16""#, r#"tilewidth="0" tileheight="0""#, 1);
    assert_eq!(marked(&sizeless)["water"], 256.0);
}

#[test]
fn references_are_found_in_any_case_and_with_backslashes() {
    let folder = Folder::new();
    folder.write("Tile Sets/Café.TSX", TILESET);
    folder.write(
        "Tile Sets/old.json",
        json!({"tileproperties": {"1": {"liquid": "acid"}}, "tiles": {"2": {"image": "lava.png"}}})
            .to_string(),
    );
    for (source, liquid) in [(r"..\tile sets\CAFÉ.tsx", "water"), ("../Tile Sets/old.json", "acid")]
    {
        let map = tmx(&layer("Tiles", &["~^"]))
            .replace(TILESET, &format!(r#"<tileset firstgid="1" source="{source}"/>"#));
        let level = open(folder.write("maps/Lac d'été.TXT", map));
        let world = level.to_world().unwrap();
        assert_eq!(liquid_at(&world, [8.0, 8.0]), Some(liquid));
        assert_eq!(liquid_at(&world, [24.0, 8.0]), Some("lava"));
        assert!(matches!(level.warnings(), [only] if only.cause().contains("no solids")));
    }
}

#[test]
fn a_missing_tileset_or_template_is_a_warning() {
    let layers =
        layer("Water", &["~~"]) + r#"<objectgroup><object template="gone.tx"/></objectgroup>"#;
    let map = tmx(&layers).replace(TILESET, r#"<tileset firstgid="1" source="gone.tsx"/>"#);
    let level = open(Folder::new().write("map.tmx", map));
    assert_fills(&level, [0.0, 0.0, 32.0, 16.0]);
    let causes: Vec<_> = level.warnings().iter().map(|warning| warning.cause()).collect();
    assert!(
        matches!(causes[..], [a, b, c] if a.contains("gone.tsx") && b.contains("gone.tx") && c.contains("no solids")),
        "{causes:?}"
    );
}

#[test]
fn an_object_borrows_from_its_template() {
    let folder = Folder::new();
    folder.write("kit/tiles.tsx", TILESET);
    folder.write(
        "kit/pond.tx",
        r#"<template><object type="water" width="50" height="20"/></template>"#,
    );
    let vent = json!({"type": "template", "tileset": {"firstgid": 11, "source": "tiles.tsx"}, "object": {"gid": 13}});
    folder.write("kit/vent.tj", vent.to_string());
    let instance = |attributes| {
        open(folder.write("map.tmx", objects(&format!(r#"<object x="10" y="30" {attributes}/>"#))))
    };

    assert_fills(&instance(r#"template="kit/pond.tx""#), [10.0, 30.0, 60.0, 50.0]);
    assert_fills(&instance(r#"template="kit/pond.tx" width="5""#), [10.0, 30.0, 15.0, 50.0]);
    let vent = instance(r#"template="kit/vent.tj""#);
    assert_fills(&vent, [10.0, 14.0, 26.0, 30.0]);
    assert_eq!(liquid_at(&vent.to_world().unwrap(), [12.0, 20.0]), Some("lava"));
}

#[test]
fn maps_without_a_side_view_are_refused_by_name() {
    for orientation in ["isometric", "staggered", "hexagonal"] {
        assert_refused(tmx("").replace("orthogonal", orientation), &[orientation, "orthogonal"]);
    }
}

#[test]
fn the_water_line_floods_what_is_open_below_it() {
    let map = tmx(&layer("Tiles", &["#...#", "#.#^#", "#####"]));
    let world = load_with(&map, &LoadOptions::default().water_line(8.0)).to_world().unwrap();
    assert_eq!(volume(&world), 48.0 * 8.0 + 2.0 * 256.0);
    assert_eq!(liquid_at(&world, [24.0, 24.0]), Some("water"));
    assert_eq!(liquid_at(&world, [56.0, 24.0]), Some("lava"));
    assert!(
        Level::from_bytes(map.as_bytes(), &LoadOptions::default().water_line(f32::NAN)).is_err()
    );
}
