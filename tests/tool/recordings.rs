//! `run --record`, `replay` and `diff`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// The exit status, and all that was printed.
fn outcome(folder: &tempfile::TempDir, line: &str) -> (i32, String) {
    let output = millpond(folder, line);
    (output.status.code().unwrap(), text(&output.stdout) + &text(&output.stderr))
}

#[test]
fn a_replay_reports_as_its_run_did() {
    let folder = folder();
    let run = json(
        &folder,
        "run vat.toml --ticks 90 --record a.recording --save a.millpond --probe 9,120",
    );
    assert_eq!(json(&folder, "replay a.recording --probe 9,120 --simd scalar"), run);
    let half = json(&folder, "replay a.recording --ticks 45 --save half.millpond");
    assert_eq!(half, json(&folder, "run vat.toml --ticks 45"));
    for other in ["a.recording", "a.millpond", "half.millpond", "vat.toml"] {
        assert_eq!(json(&folder, &format!("diff a.recording {other}"))["equal"], true, "{other}");
    }
    let piped = millpond(&folder, "run vat.toml --ticks 90 --record /dev/stdout").stdout;
    assert!(cfg!(windows) || piped == fs::read(folder.path().join("a.recording")).unwrap());
}

#[test]
fn diff_names_the_tick_the_call_and_the_entity() {
    let folder = folder();
    for (name, density) in [("a", 0.6), ("b", 0.7)] {
        let edit = format!("[[edit]]\ntick = 7000\nentity = 'crate'\ndensity = {density}");
        fs::write(folder.path().join(format!("{name}.toml")), SCENE.to_owned() + &edit).unwrap();
        json(
            &folder,
            &format!(
                "run {name}.toml --ticks 10000 --record {name}.recording --save {name}.millpond"
            ),
        );
    }
    let (status, said) = outcome(&folder, "diff a.recording b.recording");
    let expected = "they part at tick 7000
A calls schedule(tick: 7000, edit: Entity(id: entity 0, edit: Density(density: 0.6)))
B calls schedule(tick: 7000, edit: Entity(id: entity 0, edit: Density(density: 0.7)))
entity \"crate\": density is 0.6 against 0.7\n";
    assert!(status == 3 && said.starts_with(expected), "{said}");

    let (status, said) = outcome(&folder, "diff a.millpond b.millpond --json");
    let report: Value = serde_json::from_str(&said).unwrap();
    let density = json!({
        "part": "entities", "kind": "entity", "index": 0, "name": "crate", "field": "density", "a": 0.6, "b": 0.7,
    });
    assert!(status == 3 && report["equal"] == false);
    assert!(report["differences"].as_array().unwrap().contains(&density), "{said}");
}

#[test]
fn one_that_is_cut_short_plays_and_one_that_is_damaged_does_not() {
    let folder = folder();
    json(&folder, "run vat.toml --ticks 90 --record a.recording");
    let mut bytes = fs::read(folder.path().join("a.recording")).unwrap();
    fs::write(folder.path().join("cut"), &bytes[..bytes.len() - 70]).unwrap();
    let (status, said) = outcome(&folder, "replay cut");
    assert!(status == 0 && said.starts_with("tick 89,") && said.contains("cut short"), "{said}");
    let (status, said) = outcome(&folder, "diff cut a.recording");
    assert!(status == 3 && said.starts_with("they agree from tick 0 to 89\n"), "{said}");

    bytes[200] ^= 1;
    fs::write(folder.path().join("bad"), &bytes).unwrap();
    for (line, cause) in [
        ("replay bad", "bad: cannot open the recording: the checksum of the frame at byte 20"),
        ("replay vat.toml", "does not begin with MILLPREC"),
        ("replay absent", "absent: cannot read the file"),
        ("replay a.recording --save a.recording", "would overwrite"),
        ("run a.recording", "this is a recording"),
        ("run vat.toml --record vat.toml", "would overwrite"),
        ("run vat.toml --record x --save ./x", "the same file"),
    ] {
        let (status, said) = outcome(&folder, line);
        assert!(status == 1 && said.contains(cause), "{line}: {said}");
    }
}

#[test]
fn replay_exits_3_at_the_first_hash_that_differs() {
    let folder = folder();
    json(&folder, "run vat.toml --ticks 1300 --record a.recording");
    let (header, mut frames) =
        crate::frames::split(&fs::read(folder.path().join("a.recording")).unwrap());
    [600, 1200].into_iter().for_each(|tick| *frames[tick].last_mut().unwrap() ^= 1);
    fs::write(folder.path().join("b"), crate::frames::join(header.clone(), &frames)).unwrap();
    let (status, said) = outcome(&folder, "replay b");
    assert!(status == 3 && said.contains("at tick 600"), "{said}");

    let mut late = crate::frames::split(&fs::read(folder.path().join("a.recording")).unwrap()).1;
    *late[1301].last_mut().unwrap() ^= 1;
    fs::write(folder.path().join("late"), crate::frames::join(header.clone(), &late)).unwrap();
    assert_eq!(outcome(&folder, "replay late --ticks 1300").0, 3);

    let foreign = [&header[..12], &[9, 0, 0, 0], &header[16..]].concat();
    fs::write(folder.path().join("c"), crate::frames::join(foreign, &frames)).unwrap();
    let (status, said) = outcome(&folder, "replay c");
    assert!(status == 0 && said.contains("SIM_VERSION 9"), "{said}");
}
