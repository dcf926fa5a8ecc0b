//! One level gives one hash, however it was saved.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use crate::support::*;

const CAVE: &[&str] = &["#......#", "#~~#.^^#", "#~~~#^^#", "########"];

fn packed(ids: &[u32], compression: &str) -> String {
    let plain: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &plain[..],
            &mut bytes,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => bytes = plain,
    }
    base64::prelude::BASE64_STANDARD.encode(bytes)
}

/// The cave's left and right halves, by their first column.
fn halves() -> [(usize, Vec<u32>); 2] {
    [4, 0].map(|x| (x, cells(&CAVE.iter().map(|row| &row[x..x + 4]).collect::<Vec<_>>())))
}

fn xml_map(attributes: &str, data: &str) -> String {
    tmx(&format!(
        r#"<layer name="Tiles" width="8" height="4"><data {attributes}>{data}</data></layer>"#
    ))
}

fn json_map(mut layer: Value) -> String {
    layer.as_object_mut().unwrap().extend(
        json!({"type": "tilelayer", "name": "Tiles", "width": 8, "height": 4})
            .as_object()
            .unwrap()
            .clone(),
    );
    tmj(json!([layer])).to_string()
}

fn every_layer_format() -> Vec<String> {
    let ids = cells(CAVE);
    let elements =
        |ids: &[u32]| ids.iter().map(|id| format!(r#"<tile gid="{id}"/>"#)).collect::<String>();
    let xml_chunks = |encode: &dyn Fn(&[u32]) -> String| {
        halves()
            .map(|(x, ids)| {
                format!(r#"<chunk x="{x}" y="0" width="4" height="4">{}</chunk>"#, encode(&ids))
            })
            .concat()
    };
    let json_chunks = |encode: &dyn Fn(&[u32]) -> Value| {
        halves()
            .map(|(x, ids)| json!({"x": x, "y": 0, "width": 4, "height": 4, "data": encode(&ids)}))
    };
    let mut maps = vec![
        xml_map("", &elements(&ids).replace(r#" gid="0""#, "")),
        xml_map("", &xml_chunks(&elements)),
        xml_map(r#"encoding="csv""#, &csv(&ids)),
        xml_map(r#"encoding="CSV""#, &format!("<!-- hand-made --><![CDATA[{}]]>&#10;", csv(&ids))),
        xml_map(r#"encoding="csv""#, &xml_chunks(&csv)),
        json_map(json!({"data": ids})),
        json_map(json!({"chunks": json_chunks(&|ids| json!(ids))})),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        let text = packed(&ids, compression);
        let chunks = json_chunks(&|ids| json!(packed(ids, compression)));
        maps.extend([
            xml_map(&attributes, &format!("\n   {}\r\n\t{}\n  ", &text[..13], &text[13..])),
            xml_map(&attributes, &xml_chunks(&|ids| packed(ids, compression))),
            json_map(json!({"encoding": "base64", "compression": compression, "data": text}))
                .replace('/', r"\/"),
            json_map(json!({"encoding": "base64", "compression": compression, "chunks": chunks})),
        ]);
    }
    maps
}

fn every_text_encoding(text: &str) -> Vec<Vec<u8>> {
    let mut files =
        vec![text.replace('\n', "\r\n").into_bytes(), text.chars().map(|c| c as u8).collect()];
    for text in [text.to_owned(), format!("\u{feff}{text}")] {
        files.extend([
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
            text.into_bytes(),
        ]);
    }
    files
}

#[test]
fn one_map_in_every_encoding_gives_one_hash() {
    let expected = hash(&load(tmx(&layer("Tiles", CAVE))));
    let moved = ["#......#", "#~~#.^^#", "#~~##^^#", "########"];
    assert_ne!(hash(&load(tmx(&layer("Tiles", &moved)))), expected, "the hash must see a cell");
    for map in every_layer_format() {
        for bytes in every_text_encoding(&map) {
            assert_eq!(hash(&load(bytes)), expected, "{map}");
        }
    }
}

#[test]
fn accents_survive_every_text_encoding() {
    let project = serde_json::to_string_pretty(&project([level("Étang", [0, 0], CAVE)])).unwrap();
    let scene = "[[region]]\nname = \"Étang\"\ncell = 16\nrows = [\"#~#\"]\n";
    for text in [&project, scene] {
        for bytes in every_text_encoding(text) {
            assert_eq!(pool_names(&load(bytes).to_world().unwrap())[0], "Étang/0");
        }
    }
}

#[test]
fn numbers_may_be_written_any_way() {
    let plain = json_map(json!({"data": cells(CAVE)}));
    let fancy = plain
        .replace(":16", ":1.6e1")
        .replace(":8", ":8.0")
        .replace(",2,", ",2.0,")
        .replace(",3,", ",3e0,");
    assert_ne!(plain, fancy);
    assert_eq!(hash(&load(fancy)), hash(&load(plain)));

    let plain = project([level("Cave", [1000, 0], CAVE)]).to_string();
    let fancy = plain.replace(":1000", ":1e3").replace(":16", ":16.0").replace(",2,", ",2.0,");
    assert_eq!(hash(&load(fancy)), hash(&load(plain)));
}

#[test]
fn order_and_unknown_fields_do_not_matter() {
    let tiles = layer("Tiles", CAVE);
    let shuffled = format!(
        r#"<!DOCTYPE map SYSTEM "map.dtd"><map tileheight='16' future="1" tilewidth='16'>
           <editorsettings><layer/></editorsettings>{tiles}<imagelayer name="Water"/>{TILESET}</map>"#
    );
    assert_eq!(hash(&load(shuffled)), hash(&load(tmx(&tiles))));

    let mut future = project([level("Cave", [0, 0], CAVE)]);
    let expected = hash(&load(future.to_string()));
    future["levels"][0]["aFutureField"] = json!({"levels": [1, {"x": null}]});
    assert_eq!(hash(&load(future.to_string())), expected);
}

#[test]
fn flip_bits_are_not_part_of_a_tile() {
    let flips = [0x8000_0000, 0x4000_0000, 0x2000_0000, 0x1000_0000, 0xe000_0000];
    let ids: Vec<u32> =
        cells(CAVE).iter().zip(flips.iter().cycle()).map(|(id, flip)| id | flip).collect();
    let signed: Vec<i32> = ids.iter().map(|&id| id as i32).collect();
    let expected = hash(&load(json_map(json!({"data": cells(CAVE)}))));
    assert_eq!(hash(&load(json_map(json!({"data": ids})))), expected);
    assert_eq!(hash(&load(json_map(json!({"data": signed})))), expected);
}

#[test]
fn data_must_unpack_to_the_size_of_its_layer() {
    for compression in ["", "gzip", "zlib", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        let map = |count| xml_map(&attributes, &packed(&vec![2; count], compression));
        assert_refused(map(31), &["31 cells", "8 x 4"]);
        assert_refused(map(100_000), &["too many cells"]);
        assert_refused(xml_map(&attributes, "AAAA!!"), &["damaged"]);
    }
}
