//! A broken file is refused with its name, the place, the cause and a fix, and never a panic.

use millpond::level::{Level, LoadOptions};
use serde_json::{Value, json};

use crate::support::*;

const POND: &[&str] = &["#..#", "#~^#"];

#[test]
fn an_error_names_file_line_and_column() {
    let folder = Folder::new();
    let map = "<map tilewidth=\"16\" tileheight=\"16\">\n <layer width=\"2\" height=\"1\">\n  <data encoding=\"csv\">1,oops</data></layer></map>";
    let error = refusal(folder.write("bad.tmx", map));
    assert!(
        error.ends_with(
            "bad.tmx:3:26: a cell cannot be `oops`; write whole numbers, with commas between"
        ),
        "{error}"
    );

    folder.write("bad.tsj", "{\n\"tiles\": [,]}");
    let error = refusal(folder.write("map.tmx", r#"<map><tileset source="bad.tsj"/></map>"#));
    assert!(error.contains("bad.tsj:2:11: broken JSON"), "{error}");
}

#[test]
fn each_fault_names_its_cause() {
    let map = tmx(&layer("Tiles", POND));
    let project = project([level("Pond", [0, 0], POND)]).to_string();
    for (file, cause) in [
        (String::new(), "empty"),
        ("\u{89}PNG\r\n\u{1a}\n\0\0\0\r".into(), "not text"),
        (map[..map.len() - 6].into(), "cut short"),
        (map.repeat(2), "second document"),
        (map.replace("</layer>", "</layre>"), "broken XML"),
        (map.replace("csv", "hex"), "`encoding` cannot be `hex`"),
        (map.replace(r#"name="Tiles""#, r#"name="a" name="b""#), "`name` is given twice"),
        (map.replace(r#"name="Tiles""#, r#"name="Rock & roll""#), "&amp;"),
        (map.replace(r#"name="Tiles""#, r#"offsetx="1,5""#), "`offsetx` cannot be `1,5`"),
        (map.replace(r#"name="Tiles""#, r#"offsetx="NaN""#), "`offsetx` cannot be `NaN`"),
        (map.replace(r#"="16""#, r#"="0""#), "cells are 0 x 0 px"),
        (map.replace(r#"width="4""#, r#"width="-4""#), "whole number"),
        (objects(r#"<object><polygon points="0,0 1"/></object>"#), "`points` cannot be"),
        (format!("// Edited by hand\n{project}"), "broken JSON"),
        (TILESET.into(), "a Tiled tileset"),
        ("<html/>".into(), "not a Tiled map"),
        (r#"{"name": "package"}"#.into(), "not a Tiled map or an LDtk project"),
        (level("Pond", [0, 0], POND).to_string(), "one level of an LDtk project"),
        (project[..project.len() / 2].into(), "cut short"),
        (project.replace("intGridCsv", "intGrid"), "LDtk 0.9"),
        (project.replace(r#""__cWid":4"#, r#""__cWid":5"#), "8 cells, where 5 x 2 needs 10"),
        (project.replace(r#""levels":["#, r#""levels":[7,"#), "expected an object"),
    ] {
        assert_refused(file, &[cause]);
    }
}

/// To pass over each would take quadratic time, since an error counts the lines before it.
#[test]
fn a_broken_record_is_refused_even_where_nothing_depends_on_it() {
    let mut art = level("Pond", [0, 0], POND);
    art["layerInstances"] = json!([{"__type": "Tiles", "gridTiles": [7]}]);
    assert_refused(project([art]).to_string(), &["expected an object"]);

    let twice = r#"a="1" a="2""#;
    let class = format!(
        r#"<property type="class"><properties><property {twice}/></properties></property>"#
    );
    let shape =
        format!(r#"<tile id="9"><objectgroup><object {twice}/></objectgroup></tile></tileset>"#);
    for map in [
        objects(&format!("<properties>{class}</properties>")),
        tmx("").replace("</tileset>", &shape),
    ] {
        assert_refused(map, &["`a` is given twice"]);
    }
}

#[test]
fn a_layer_of_an_unknown_type_is_a_warning() {
    let map = tmj(json!([{"type": "imagelayer"}, {"type": "Voxels"}])).to_string();
    let project = project([level("Pond", [0, 0], POND)]).to_string().replace("IntGrid", "Voxels");
    for level in [load(map), load(project)] {
        let causes = Vec::from_iter(level.warnings().iter().map(|warning| warning.cause()));
        assert_eq!(causes, ["layers of the unknown type `Voxels` are left out"]);
    }
}

#[test]
fn references_that_loop_are_refused() {
    let folder = Folder::new();
    folder.write("a.tsx", r#"<tileset source="a.tsx"/>"#);
    folder.write("a.tx", r#"<template><object template="a.tx"/></template>"#);
    let mut stub = level("Pond", [0, 0], POND);
    stub["layerInstances"] = Value::Null;
    stub["externalRelPath"] = json!("level");
    for (file, cause) in [
        (r#"<map><tileset source="a.tsx"/></map>"#.into(), "loop"),
        (r#"<map><tileset source="level"/></map>"#.into(), "not a tileset"),
        (objects(r#"<object template="a.tx"/>"#), "loop"),
        (objects(r#"<object template="level"/>"#), "not a template"),
        (project([stub.clone()]).to_string(), "loop"),
        (
            project([stub]).to_string().replace(r#""level""#, r#""gone.ldtkl""#),
            "`gone.ldtkl` is missing",
        ),
    ] {
        let error = refusal(folder.write("level", file));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn only_regular_files_are_read() {
    let folder = Folder::new();
    let inside = folder.write("tiles.tsx/inside", "");
    assert!(refusal(inside.parent().unwrap()).contains("not a regular file"));
    let error = refusal(folder.write("map.tmx", r#"<map><tileset source="tiles.tsx"/></map>"#));
    assert!(error.contains("map.tmx:1:") && error.contains("not a regular file"), "{error}");

    #[cfg(unix)]
    {
        let map = folder.write("map.tmx", r#"<map><tileset source="odd.tsx"/></map>"#);
        let odd = map.with_file_name("odd.tsx");
        std::os::unix::fs::symlink(&odd, &odd).unwrap();
        assert!(refusal(&map).contains("cannot read"));
        std::fs::remove_file(&odd).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&odd).status().unwrap().success());
        assert!(refusal(&map).contains("not a regular file"));
    }
}

#[test]
fn entities_that_a_document_declares_are_not_expanded() {
    let map = objects(r#"<object name="&w;" width="9" height="9"/>"#);
    assert_refused(
        format!(r#"<!DOCTYPE map [<!ENTITY w "water">]>{map}"#),
        &["unknown `&` escape"],
    );
}

#[test]
fn damage_at_random_is_refused_or_runs() {
    let shapes = r#"<objectgroup><object type="acid" x="70" width="30" height="9" rotation="20"><ellipse/></object></objectgroup>"#;
    let tiled = tmx(&(layer("Tiles", POND) + shapes));
    let ldtk = project([level("Pond", [0, 0], POND)]).to_string();
    let mut files = vec![load(&tiled).to_scene().unwrap(), tiled, ldtk];
    files.extend(crate::scene::documented_examples());
    let splices = [
        "", "-", "0", "9999", "e30", "e-30", ".5", "\"", "<", "[", "é", "\u{feff}", "\u{1b}",
        "null",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut accepted = 0;
    for round in 0..3000 {
        let mut file = files[round % files.len()].clone().into_bytes();
        let at = random.usize(..file.len() - 2);
        file.splice(at..at + random.usize(..3), random.choice(splices).unwrap().bytes());
        match Level::from_bytes(&file, &LoadOptions::default()).and_then(|level| level.to_world()) {
            Ok(mut world) => {
                world.step();
                accepted += 1;
            }
            Err(error) => assert!(
                !error.fix().is_empty() && !error.to_string().contains(char::is_control),
                "{error:?}"
            ),
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}
