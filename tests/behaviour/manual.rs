//! No page of the manual escapes the doctests.

use std::fs;

#[test]
fn every_page_is_listed_for_its_examples_to_be_run() {
    let listed = include_str!("../../src/manual.rs");
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let pages = Vec::from_iter(names.filter(|name| name.ends_with(".md")));
    assert!(!pages.is_empty());
    for page in pages {
        assert!(listed.contains(&format!("\"docs/{page}\"")), "add {page} to src/manual.rs");
    }
}
