//! The pools hold exactly the marked area less the solids.

use millpond::{World, WorldDef};

use crate::support::*;

fn random_rows(
    random: &mut fastrand::Rng,
    [columns, rows]: [usize; 2],
    symbols: &str,
) -> Vec<String> {
    let mut symbol = || symbols.as_bytes()[random.usize(..symbols.len())] as char;
    (0..rows).map(|_| (0..columns).map(|_| symbol()).collect()).collect()
}

#[test]
fn on_random_grids_in_every_format() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let size = [random.usize(1..20), random.usize(1..20)];
        let mixes = [("~.", "#."), ("~~~~~~~.", "#......."), ("~~^.", "#...")];
        let (wet, hard) = random.choice(mixes).unwrap();
        let (liquid, solid) =
            (random_rows(&mut random, size, wet), random_rows(&mut random, size, hard));
        let pairs: Vec<_> = liquid.concat().chars().zip(solid.concat().chars()).collect();

        let mut room = level("Room", [random.i32(-9999..9999), random.i32(-9999..9999)], &liquid);
        let walls = level("", [0, 0], &solid)["layerInstances"][0].clone();
        room["layerInstances"].as_array_mut().unwrap().push(walls);
        let ldtk = project([room]).to_string();
        let tiled = tmx(&(layer("Liquid cells", &liquid) + &layer("Rock", &solid)));

        for file in [&tiled, &ldtk, &load(&ldtk).to_scene().unwrap()] {
            let mut world = World::new(WorldDef::default()).unwrap();
            world.add_region(&load(file).to_region(&world, "").unwrap()).unwrap();
            for (symbol, name) in [('~', "water"), ('^', "lava")] {
                let painted = pairs.iter().filter(|pair| pair.0 == symbol);
                let free = painted.clone().filter(|pair| pair.1 == '.').count();
                assert_eq!(
                    volume_of(&world, name),
                    256.0 * free as f64,
                    "{liquid:?} less {solid:?}"
                );
                assert_eq!(
                    marked(file).get(name).copied().unwrap_or(0.0),
                    256.0 * painted.count() as f64
                );
            }
        }
    }
}

#[test]
fn overlapping_objects_count_once() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..100 {
        let mut covered = std::collections::BTreeSet::new();
        let mut squares = String::new();
        for _ in 0..random.usize(1..12) {
            let [x, y, width, height] = [-9..9, -9..9, 1..12, 1..12].map(|range| random.i32(range));
            covered.extend((x..x + width).flat_map(|x| (y..y + height).map(move |y| [x, y])));
            squares += &format!(
                r#"<object type="water" x="{x}" y="{y}" width="{width}" height="{height}"/>"#
            );
        }
        let map = objects(&squares);
        assert_eq!(marked(&map)["water"], covered.len() as f64);
        assert_eq!(volume(&load(map).to_world().unwrap()), covered.len() as f64);
    }
}
