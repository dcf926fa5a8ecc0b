//! A level's own tiles.

use std::fs;
use std::path::Path;

use millpond::render::{Camera, Look, Style};
use millpond::{PoolDef, World, WorldDef};

use crate::command::render;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A dry room of three tiles: plain, flipped, and a faint one that is moved over from its cell.
const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="kit" tilewidth="16" tileheight="16" columns="1"><image source="kit.png" width="16" height="16"/></tileset>
<layer name="Ground" width="3" height="1"><data encoding="csv">1,2147483649,0</data></layer>
<layer name="Decoration" width="3" height="1" opacity="0.5" offsetx="32"><data encoding="csv">1,0,0</data></layer>
</map>"#;

/// Red on the left and green on the right.
fn kit() -> Vec<u8> {
    Image { rgba: [RED.repeat(8), GREEN.repeat(8)].concat().repeat(16), size: [16, 16] }.to_png()
}

fn draw(folder: &Path) -> (Image, String) {
    fs::write(folder.join("room.tmx"), MAP).unwrap();
    let (code, warnings) = render(folder, "room.tmx --size 48x16 --out out.png");
    assert_eq!(code, 0, "{warnings}");
    (Image::from_png(&fs::read(folder.join("out.png")).unwrap()), warnings)
}

#[test]
fn a_dry_room_is_drawn_with_its_flips_offsets_and_opacity() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kit.png"), kit()).unwrap();
    let (image, _) = draw(folder.path());
    assert_eq!([4, 12, 20, 28].map(|x| image.at(x, 8)), [RED, GREEN, GREEN, RED]);
    let [left, right] = [36, 44].map(|x| image.at(x, 8));
    assert!(left[0].abs_diff(right[0]).abs_diff(128) < 8, "{left:?}, {right:?}");
}

#[test]
fn an_image_that_is_missing_damaged_or_huge_gets_a_warning_and_bricks() {
    let huge = Image { rgba: RED.repeat(20_000), size: [20_000, 1] }.to_png();
    for (file, cause) in
        [(None, "cannot read"), (Some(kit()[..60].to_vec()), "damaged"), (Some(huge), "20000 x 1")]
    {
        let folder = tempfile::tempdir().unwrap();
        file.iter().for_each(|bytes| fs::write(folder.path().join("kit.png"), bytes).unwrap());
        let (image, warnings) = draw(folder.path());
        assert!(warnings.contains("kit.png") && warnings.contains(cause), "{warnings}");
        assert!(!image.rgba.as_chunks().0.contains(&RED));
    }
}

#[test]
fn liquid_that_is_streamed_in_side_by_side_has_no_seam() {
    let mut world = World::new(WorldDef::default()).unwrap();
    for (x, depth) in [(0.0, 60.0), (100.0, 200.0)] {
        world.add_pool(PoolDef::rect([x, 0.0], [100.0, depth])).unwrap();
    }
    let style = Style::new(Look::Classic).surface_effect(None);
    let image = Image::of(&world, Camera::new([100.0, 30.0], 1.0), style, [40, 50]);
    assert!(difference(&image.at(19, 45), &image.at(20, 45)) <= 1);
    assert_ne!(image.at(19, 45), [0, 0, 0, 255]);
}
