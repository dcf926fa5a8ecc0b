//! Each limit refuses with its number, before the memory is allocated.
//!
//! The tool does the reading, and on Linux it does so with its address space capped at 1 GB.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::*;

/// The tool, with no more than `kilobytes` of address space on Linux.
fn capped_tool(kilobytes: u32) -> Command {
    let tool = env!("CARGO_BIN_EXE_millpond");
    let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { tool });
    if cfg!(target_os = "linux") {
        command.args(["-c", &format!(r#"ulimit -v {kilobytes} && exec "$0" "$@""#), tool]);
    }
    command
}

#[track_caller]
fn assert_over(path: &Path, limit: &str) {
    let output = capped_tool(1_000_000).arg("inspect").arg(path).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(limit) && message.len() < 1000, "{message}");
}

#[track_caller]
fn assert_text_over(text: impl AsRef<[u8]>, limit: &str) {
    assert_over(&Folder::new().write("level", text), limit);
}

/// A file that takes no room on the disk.
fn hollow_file(folder: &Folder, name: &str, bytes: u64) -> std::path::PathBuf {
    let path = folder.write(name, "");
    std::fs::File::create(&path).unwrap().set_len(bytes).unwrap();
    path
}

/// A square layer whose rows all repeat `pattern`, a thousandth of its size once packed.
fn packed_layer(side: usize, pattern: &[u32]) -> String {
    use base64::Engine;
    use std::io::Write;
    let row: Vec<u8> = pattern.iter().cycle().take(side).flat_map(|id| id.to_le_bytes()).collect();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..side).for_each(|_| zlib.write_all(&row).unwrap());
    let data = base64::prelude::BASE64_STANDARD.encode(zlib.finish().unwrap());
    format!(
        r#"<layer width="{side}" height="{side}"><data encoding="base64" compression="zlib">{data}</data></layer>"#
    )
}

#[test]
fn file_size() {
    let folder = Folder::new();
    assert_over(&hollow_file(&folder, "huge.tmx", 8 << 30), "268435456 bytes in a file");
    hollow_file(&folder, "huge.tsx", (64 << 20) + 1);
    let map = folder.write("map.tmx", r#"<map><tileset source="huge.tsx"/></map>"#);
    assert_over(&map, "67108864 bytes in a referenced file");
}

#[test]
fn a_saved_world_may_be_larger_than_a_map() {
    let folder = Folder::new();
    let path = folder.write("huge.millpond", "MILLPOND");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(8 << 30).unwrap();
    assert_over(&path, "4294967296 bytes in a saved world");
}

#[test]
fn scene_size() {
    assert_text_over("#".repeat(13 << 20), "12582912 bytes in a scene");
    assert_text_over(format!("a = [{}]", "1,".repeat(3 << 20)), "4194304 words");
    for table in ["[[entity]]\n", "a.b = 1\n", "a = [{}]\n"] {
        assert_text_over(table.repeat(140_000), "131072 tables");
    }
}

#[test]
fn size_of_all_references() {
    let folder = Folder::new();
    folder.write("big.tsx", format!("<tileset>{}</tileset>", " ".repeat(63 << 20)));
    folder.write("in/empty", "");
    let references = (0..17)
        .map(|detours| format!(r#"<tileset source="{}big.tsx"/>"#, "in/../".repeat(detours)));
    let map = folder.write("map.tmx", format!("<map>{}</map>", references.collect::<String>()));
    assert_over(&map, "1073741824 bytes in all referenced files");
}

#[test]
fn decompressed_size() {
    let bomb = packed_layer(1024, &[2]).replace(r#""1024""#, r#""4""#);
    assert_text_over(tmx(&bomb), "too many cells, where 4 x 4 needs 16");
    // A zstd frame that asks for a window of 2 GB.
    let frame = r#"<layer width="4" height="4"><data encoding="base64" compression="zstd">KLUv/QCoAQAA</data></layer>"#;
    assert_text_over(tmx(frame), "window");
}

#[test]
fn nesting() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + &close.repeat(depth);
    assert_text_over(tmx(&nested("<group>", "</group>", 33)), "32 groups");
    assert_text_over(tmx(&nested("<a>", "</a>", 100_000)), "128 elements");
    let groups = nested(r#"{"type":"group","layers":["#, "]}", 100_000);
    assert_text_over(format!(r#"{{"type":"map","layers":[{groups}]}}"#), "32 groups");
    assert_text_over(format!("gravity = {}", nested("[", "]", 100_000)), "recurs");
}

#[test]
fn cells() {
    let huge = r#"<layer width="1000000" height="1000000"><data encoding="csv">1</data></layer>"#;
    assert_text_over(tmx(huge), "67108864 cells in a layer");
    let ldtk = project([level("Pond", [0, 0], &["~"])])
        .to_string()
        .replace(r#""__cWid":1"#, r#""__cWid":1e9"#);
    assert_text_over(ldtk, "67108864 cells in a layer");
    let one_too_many = layer("First", &["~"]) + &packed_layer(4096, &[0]).repeat(16);
    assert_text_over(tmx(&one_too_many), "268435456 cells in all layers");
}

#[test]
fn runs() {
    assert_text_over(tmx(&packed_layer(4096, &[1, 2])), "8388608 horizontal runs");
    let zigzag: String = (0..60_000).map(|x| format!("{x},{} ", x % 2 * 500)).collect();
    let comb = format!(r#"<object type="water"><polygon points="{zigzag}"/></object>"#);
    assert_text_over(objects(&comb.repeat(2)), "8388608 horizontal runs");
}

#[test]
fn records() {
    assert_text_over(objects(&"<object/>".repeat(1 << 20)), "1048576 layers, objects");
    let fields: String = (0..70_000).map(|n| format!(r#" a{n}="""#)).collect();
    assert_text_over(format!("<map{fields}/>"), "65536 fields");
    assert_text_over(tmx(&layer(&"x".repeat(2000), &["~"])), "1024 bytes in a name");
    let points = "1,1 ".repeat(70_000);
    assert_text_over(
        objects(&format!(r#"<object><polygon points="{points}"/></object>"#)),
        "65536 points",
    );
    let mut project = project([]);
    project["levels"] = json!(vec![json!({"pxWid": 1, "pxHei": 1}); 20_000]);
    assert_text_over(project.to_string(), "16384 levels");
}

#[test]
fn extent() {
    assert_text_over(
        objects(r#"<object type="water" x="1e9" width="1" height="1"/>"#),
        "1048576 px",
    );
    assert_text_over(project([level("Far", [0, 1 << 20], &["~"])]).to_string(), "1048576 px");
}

#[test]
fn columns() {
    let seas = (0..200).map(|y| {
        format!(r#"<object type="water" x="-1e6" y="{}" width="2e6" height="4"/>"#, 8 * y)
    });
    assert_text_over(objects(&seas.collect::<String>()), "columns, but the limit is 33554432");
}

#[test]
fn tunings() {
    let pond = |flow| {
        let property =
            format!(r#"<properties><property name="flow" value="{flow}e-1"/></properties>"#);
        format!(r#"<object type="water" width="9" height="9">{property}</object>"#)
    };
    let most = String::from_iter((0..65_536).map(pond)) + r#"<object gid="1"/>"#;
    assert_eq!(load(objects(&most)).warnings(), []);
    assert_text_over(objects(&(most + &pond(65_536))), "65536 differently tuned liquids");
}

#[test]
fn what_is_inherited_counts_each_time() {
    let things = |count| r#"<object width="1" height="1"/>"#.repeat(count);
    let twins = r#"<property name="a"/>"#.repeat(2000);
    // Just under the limit, although all but one of the properties are shadowed.
    let most =
        format!("<objectgroup><properties>{twins}</properties>{}</objectgroup>", things(520));
    let with_groups = |name: String| {
        let groups = format!(r#"<group name="{name}" class="{name}">"#).repeat(31);
        let layer = format!("<objectgroup>{}</objectgroup>", things(20));
        tmx(&format!("{most}{groups}{layer}{}", "</group>".repeat(31)))
    };
    assert_eq!(load(with_groups("-".into())).warnings(), []);
    assert_text_over(with_groups("-".repeat(1024)), "1048576 layers, objects");
}

#[test]
fn pools_that_the_same_solids_cut_share_the_limits() {
    let ponds = "[[pool]]\nx = 0\ny = 0\nwidth = 600\ndepth = 600\n".repeat(500);
    let bars = (0..300).map(|n| format!("[{0}, 0, 1, 600], [0, {0}, 600, 1],", 2 * n));
    let lattice = format!("{ponds}[[solid]]\nrects = [{}]", String::from_iter(bars));
    assert_text_over(lattice, "pools, but the limit is 400000");

    // Each pond stays in one piece, but has a new width under each of 40,000 slivers.
    let slivers = (1..=40_000).map(|n| format!("[0, {n}e-2, {n}e-2, 300],"));
    let stairs = format!("{ponds}[[solid]]\nrects = [{}]", String::from_iter(slivers));
    assert_text_over(stairs, "runs of liquid and solid, but the limit is 16777216");
}

#[test]
fn a_heap_of_pools_in_one_place_steps_in_little_memory() {
    let (folder, ponds) =
        (Folder::new(), "[[pool]]\nx = 0\ny = 0\nwidth = 9\ndepth = 9\n".repeat(10_000));
    let scene = folder.write("heap", format!("entity = {{ x = 5, y = 5, radius = 2 }}\n{ponds}"));
    let flags = ["--ticks", "1", "--threads", "1"];
    let output = capped_tool(600_000).arg("run").arg(scene).args(flags).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 enter"), "{:?}", output.status);
}
