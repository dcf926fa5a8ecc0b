//! The images that a level names, as the tool decodes and draws them.

#![no_main]

use millpond::level::{Level, LoadOptions};

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
    <tileset firstgid="1" tilewidth="16" tileheight="16" columns="2"><image source="tiles" trans="ff00ff"/></tileset>
    <layer name="Ground"><data encoding="csv">0,1,2,2147483651</data></layer>
    <layer name="Water"><data encoding="csv">1,0,0,0</data></layer>
</map>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let map = folder.path().join("map.tmx");
    std::fs::write(&map, MAP).expect("the map is written");
    std::fs::write(folder.path().join("tiles"), bytes).expect("the image is written");
    let level = Level::open(map, &LoadOptions::default().art(true)).expect("the map is sound");
    if let artwork @ Some(_) = millpond_fuzz::artwork(level.art()) {
        millpond_fuzz::draw(&level.to_world().expect("the map is sound"), [0.0; 2], artwork);
    }
});
