//! `inspect` and `convert`, run as a user would run them.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

const POND: &[&str] = &["#..#.#", "#~~#^#", "######"];

struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

fn millpond(folder: &Folder, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_millpond"));
    let output = command.current_dir(folder.path()).args(arguments.split(' ')).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

#[track_caller]
fn json_of(folder: &Folder, arguments: &str) -> Value {
    let output = millpond(folder, &format!("{arguments} --json"));
    assert_eq!(output.code, 0, "{}", output.stderr);
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn inspect_gives_areas_pools_rules_and_flags() {
    let folder = Folder::new();
    folder.write(
        "game.ldtk",
        project([level("Wet", [0, 0], POND), level("Dry", [0, 99], &["#H"])]).to_string(),
    );
    let levels = &json_of(&folder, "inspect game.ldtk")["levels"];
    assert_eq!(levels[0]["name"], "Wet");
    assert_eq!(levels[0]["marked_area"], json!({"water": 512.0, "lava": 256.0}));
    assert_eq!([&levels[0]["pools"], &levels[1]["pools"]], [2, 0]);
    assert_eq!(levels[1]["marked_area"], json!({}));

    let table = millpond(&folder, "inspect game.ldtk").stdout;
    for phrase in [
        "512 px² of water",
        "IntGrid value `lava`",
        "nearly solid",
        "--solid intgrid:Collisions/ladder",
    ] {
        assert!(table.contains(phrase), "{phrase} is not in {table}");
    }
    let overridden = json_of(
        &folder,
        "inspect game.ldtk --level dry --liquid acid=intgrid:4 --ignore intgrid:1 --water-line -5",
    );
    assert_eq!(overridden["levels"][0]["marked_area"], json!({"acid": 256.0, "water": 512.0}));
}

#[test]
fn references_are_found_from_any_working_directory() {
    let folder = Folder::new();
    folder.write("maps/Kit.tsx", TILESET);
    folder.write(
        "maps/a.tmx",
        tmx(&layer("Tiles", POND)).replace(TILESET, r#"<tileset source="kit.tsx"/>"#),
    );
    folder.write(
        "b.tmx",
        tmx(&layer("Tiles", POND)).replace(TILESET, r#"<tileset source="MAPS/kit.tsx"/>"#),
    );
    for map in ["maps/a.tmx", "b.tmx"] {
        assert_eq!(json_of(&folder, &format!("inspect {map}"))["levels"][0]["pools"], 2);
    }
}

#[test]
fn names_from_a_file_cannot_steer_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}\u{7f}\u{202e}\"\nb";
    let folder = Folder::new();
    let mut room = level(name, [0, 0], POND);
    room["layerInstances"][0]["__identifier"] = json!(name);
    folder.write("game.ldtk", project([room]).to_string());
    for arguments in
        ["inspect game.ldtk", "inspect game.ldtk --json", "inspect game.ldtk --level other"]
    {
        let Output { stdout, stderr, .. } = millpond(&folder, arguments);
        let text = stdout + &stderr;
        assert!(
            text.contains("[2J") && !text.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}']),
            "{text:?}"
        );
    }
    assert_eq!(json_of(&folder, "inspect game.ldtk")["levels"][0]["name"], name);
    json_of(&folder, "convert game.ldtk --out game.toml");
    assert_eq!(
        pool_names(&open(folder.path().join("game.toml")).to_world().unwrap())[0],
        format!("{name}/0")
    );
}

#[test]
fn a_converted_level_runs_to_the_same_hash() {
    let folder = Folder::new();
    let shapes = r#"<objectgroup>
        <object type="water" x="100.3" y="7.7" width="90.1" height="33" rotation="17"><properties>
          <property name="flow" value="12.5,-0"/><property name="preset" value="River"/><property name="passes" value="3"/>
        </properties></object>
        <object type="acid" x="900000.37" width="50" height="20"><ellipse/></object></objectgroup>"#;
    let game = project([level("West", [0, 0], &["#~~~"]), level("East", [64, 0], &["~~#^"])]);
    for file in [
        tmx(&(layer("Tiles", POND) + shapes)),
        game.to_string(),
        load(game.to_string()).to_scene().unwrap(),
    ] {
        let original = folder.write("level", file);
        json_of(&folder, "convert level --out scene.toml");
        assert_eq!(hash(&open(folder.path().join("scene.toml"))), hash(&open(original)));
    }
}

#[test]
fn convert_keeps_the_overrides_and_spares_its_input() {
    let folder = Folder::new();
    let map = tmx(&layer("Tiles", POND));
    let path = folder.write("map.tmx", &map);
    json_of(&folder, "convert map.tmx --out scene.toml --ignore class:lava");
    assert_eq!(
        json_of(&folder, "inspect scene.toml")["levels"][0]["marked_area"],
        json!({"water": 512.0})
    );
    assert_eq!(millpond(&folder, "convert map.tmx --out ./map.tmx").code, 1);
    assert_eq!(std::fs::read_to_string(path).unwrap(), map);
}

#[test]
fn a_level_with_no_liquid_gets_advice() {
    let folder = Folder::new();
    for (layers, advice) in [
        (layer("Ocean", &["H"]), "--liquid water=layer:Ocean"),
        (layer("Blue", &["H"]) + &layer("Green", &["H"]), "`Blue`, `Green`"),
        (layer("A", &["~"]) + &layer("B", &["#"]), "solids cover all"),
    ] {
        folder.write("map.tmx", tmx(&layers));
        for (command, code) in [("convert map.tmx --out scene.toml", 1), ("inspect map.tmx", 0)] {
            let output = millpond(&folder, command);
            assert_eq!(output.code, code);
            assert!(output.stderr.contains(advice), "{}", output.stderr);
        }
    }
    assert!(!folder.path().join("scene.toml").exists());
}

#[test]
fn a_malformed_override_is_a_usage_error() {
    for flags in ["--liquid layer:Sea", "--liquid prop:a=b", "--solid Walls", "--depth deep"] {
        assert_eq!(
            millpond(&Folder::new(), &format!("inspect map.tmx {flags}")).code,
            2,
            "{flags}"
        );
    }
}
