//! Liquid as tiles.

use millpond::{Tile, TileFlow, TileGrid, TileKind, World};

use crate::support::*;

fn tiles(world: &World, grid: TileGrid) -> Vec<Tile> {
    let mut tiles = Vec::new();
    world.tiles_into(&grid, &mut tiles).unwrap();
    tiles
}

fn drawing(world: &World, corner: [f32; 2], count: [u32; 2]) -> Vec<String> {
    let symbol = |tile: &Tile| match tile.kind {
        TileKind::Surface => '~',
        TileKind::LeftEdge => '[',
        TileKind::RightEdge => ']',
        TileKind::Body => '=',
        TileKind::Waterfall => '|',
        _ => '.',
    };
    let tiles = tiles(world, TileGrid::new(corner, 16.0, count));
    tiles.chunks(count[0] as usize).map(|row| row.iter().map(symbol).collect()).collect()
}

#[test]
fn a_region_comes_back_as_it_was_drawn() {
    let rows = ["........", ".[]..[].", ".==..==.", ".======.", ".======.", "........"];
    assert_eq!(drawing(&scene(U_BEND), [0.0; 2], [8, 6]), rows);
}

#[test]
fn tiles_follow_the_level_and_the_grids_edge_is_no_shore() {
    let mut world = scene("pool = [{ name = 'tank', x = 0, y = 16, width = 160, depth = 48 }]");
    assert_eq!(drawing(&world, [0.0; 2], [3, 4]), ["...", "[~~", "===", "==="]);
    world.set_level(world.find_pool("tank").unwrap(), 44.0, 0.0).unwrap();
    let world = stepped(world, 1);
    assert_eq!(drawing(&world, [32.0, 0.0], [3, 4]), ["...", "...", "~~~", "==="]);
    assert_eq!(tiles(&world, TileGrid::new([32.0; 2], 16.0, [1, 1]))[0].fill, 0.25);
}

#[test]
fn a_waterfall_runs_down_beside_its_wall() {
    let world = scene(
        "solid = [{ rects = [[0, 0, 16, 80], [16, 32, 32, 48], [48, 16, 16, 64]] }]
         pool = [{ name = 'top', x = 16, y = 16, width = 32, depth = 16, rim = 16 },
                 { x = 64, y = 70, width = 48, depth = 26 }]
         source = [{ pool = 'top', rate = 100 }]",
    );
    let world = stepped(world, 10);
    assert_eq!(
        drawing(&world, [0.0, 16.0], [7, 5]),
        [".[].|..", "....|..", "....|..", "....[~]", "....==="]
    );
    assert_eq!(tiles(&world, TileGrid::new([64.0, 32.0], 16.0, [1, 1]))[0].flow, TileFlow::Down);
}

#[test]
fn tiles_carry_the_flow_and_change_frame_every_150_ms() {
    let mut world = scene("pool = [{ x = 0, y = 0, width = 64, depth = 64, flow = [-30, 0] }]");
    for tick in 0..60 {
        let tile = tiles(&world, TileGrid::new([16.0; 2], 16.0, [1, 1]).frames(3))[0];
        assert_eq!((tile.flow, tile.frame), (TileFlow::Left, tick / 9 % 3));
        world.step();
    }
}

#[test]
fn bad_grids_are_refused() {
    let grid = |size, count| TileGrid::new([0.0; 2], size, count);
    for bad in [
        grid(0.0, [1, 1]),
        grid(16.0, [1, 1]).frames(0),
        grid(16.0, [u32::MAX; 2]),
        grid(16.0, [0, u32::MAX]),
    ] {
        assert!(scene(POND).tiles_into(&bad, &mut Vec::new()).is_err(), "{bad:?}");
    }
    assert_eq!(tiles(&scene(POND), grid(16.0, [0, 9])), []);
}
