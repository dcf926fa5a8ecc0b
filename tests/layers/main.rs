//! The layers of ARCHITECTURE.md: no import points up, closes a circle, or goes through lib.rs.
//!
//! A folder counts as one thing to its neighbours. Its `mod.rs` and its files may use each other.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use imports::{Crate, ModulePath};

/// For some folders, their rows from the bottom up. Those in one row are strangers to each other.
const LAYERS: [(&str, &[&str]); 2] = [
    (
        "",
        &[
            "base",
            "terrain",
            "fluid",
            "hydraulics",
            "entity",
            "cosmetic",
            "world",
            "view",
            "level render stress",
        ],
    ),
    ("entity", &["def", "state", "context", "physics", "store", "step"]),
];

fn row_of(module: &[String]) -> Option<usize> {
    let (name, folder) = module.split_last()?;
    let (_, rows) = LAYERS.iter().find(|(layered, _)| *layered == folder.join("/"))?;
    let row = rows.iter().position(|row| row.split(' ').any(|known| known == name));
    Some(row.unwrap_or_else(|| panic!("give {name} a row in LAYERS and in ARCHITECTURE.md")))
}

/// Who uses whom, among files and folders that are side by side.
fn neighbours(source: &Crate) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for (from, used) in source.imports() {
        let to = source.home_of(&used);
        if let Some(fork) = from.iter().zip(&to).position(|(from, to)| from != to) {
            uses.entry(from[..=fork].to_vec()).or_default().insert(to[..=fork].to_vec());
        }
    }
    uses
}

fn circles(source: &Crate) -> Vec<String> {
    let (uses, mut faults) = (neighbours(source), Vec::new());
    for start in uses.keys() {
        let (mut ways, mut seen) = (vec![vec![start]], BTreeSet::new());
        while let Some(way) = ways.pop() {
            for next in uses.get(way[way.len() - 1]).into_iter().flatten() {
                if next == start {
                    let names = Vec::from_iter(way.iter().map(|module| module.join("/")));
                    faults.push(format!("a circle: {}", names.join(", ")));
                } else if next > start && seen.insert(next) {
                    ways.push([&way[..], &[next]].concat());
                }
            }
        }
    }
    faults
}

fn library_faults(source: &Crate) -> Vec<String> {
    let mut faults = circles(source);
    for (from, used) in source.imports().filter(|(_, used)| !source.has_module(&used[..1])) {
        faults.push(format!("{} takes {} through lib.rs", from.join("/"), used[0]));
    }
    for (from, used) in neighbours(source) {
        for to in used.iter().filter(|to| row_of(to).is_some() && row_of(to) >= row_of(&from)) {
            faults.push(format!("{} points up to {}", from.join("/"), to.join("/")));
        }
    }
    faults
}

fn on_disk(folder: &str, root: &str) -> Crate {
    Crate::read(&|module| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(module.join("/"));
        let files = [path.join(root), path.join("mod.rs"), path.with_extension("rs")];
        files.iter().find_map(|file| std::fs::read_to_string(file).ok()).unwrap()
    })
}

#[test]
fn the_library_and_the_tool_keep_to_their_layers() {
    let mut faults = library_faults(&on_disk("src", "lib.rs"));
    faults.extend(circles(&on_disk("src/bin/millpond", "main.rs")));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_kind_of_fault_is_found() {
    let faults_with = |first: &str| {
        library_faults(&Crate::read(&|module| {
            match module.join("/").as_str() {
                "" => "mod base; mod world; pub use base::Second;",
                "base" => "mod first; mod second; pub use second::Second;",
                "base/first" => first,
                "base/second" => "use super::first::First;",
                _ => "",
            }
            .into()
        }))
    };
    assert!(faults_with("use std::fmt;").is_empty());
    assert_eq!(faults_with("fn f() { crate::world::step() }"), ["base points up to world"]);
    assert_eq!(faults_with("use super::Second;"), ["a circle: base/first, base/second"]);
    assert_eq!(faults_with("use crate::Other;"), ["base/first takes Other through lib.rs"]);
}
