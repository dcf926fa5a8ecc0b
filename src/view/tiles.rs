//! The liquid as a grid of tiles, for tile-map games.

use std::ops::Range;

use glam::Vec2;

use super::aboard::interiors_in;
use super::outline::Window;
use crate::base::error::{check_count, in_range};
use crate::base::math::{Origin, Rect};
use crate::base::simd::Lanes;
use crate::base::{LiquidId, Result};
use crate::fluid::nearby::{Piece, with_nearby};
use crate::fluid::vessel::Interior;
use crate::hydraulics::{Sheet, Waterfall};
use crate::terrain::Slice;
use crate::world::World;

const MOST_TILES: usize = 1 << 24;
const FRAME_MILLISECONDS: u128 = 150;
/// Liquid slower than this many px/s has no direction.
const SLOWEST_FLOW: f32 = 5.0;

/// What a [`Tile`] shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TileKind {
    /// No liquid.
    #[default]
    Empty,
    /// An open surface.
    Surface,
    /// The left end of an open surface.
    LeftEdge,
    /// The right end of an open surface.
    RightEdge,
    /// Liquid under a surface or a ceiling.
    Body,
    /// Liquid that is falling.
    Waterfall,
}

/// The way that the liquid of a [`Tile`] mostly moves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TileFlow {
    /// Slower than 5 px/s.
    #[default]
    Still,
    /// Towards -x.
    Left,
    /// Towards +x.
    Right,
    /// Towards -y.
    Up,
    /// Towards +y.
    Down,
}

/// One cell of a [`TileGrid`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// What it shows.
    pub kind: TileKind,
    /// What that is made of.
    pub liquid: LiquidId,
    /// The way that it moves.
    pub flow: TileFlow,
    /// Its animation frame, from 0. Each lasts 0.15 s.
    pub frame: u8,
    /// The share of its height that is under the level: less than 1 only at a surface.
    pub fill: f32,
}

/// Where the tiles of a map lie. See [`World::tiles_into`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TileGrid {
    /// The top left corner of the first tile, in px.
    pub position: [f32; 2],
    /// The side of a tile, in px.
    pub tile_size: f32,
    /// Columns and rows.
    pub count: [u32; 2],
    /// Frames in the animation, from 1.
    pub frames: u8,
}

impl TileGrid {
    /// `count` columns and rows of tiles, animated in four frames.
    pub fn new(position: impl Into<[f32; 2]>, tile_size: f32, count: [u32; 2]) -> Self {
        Self { position: position.into(), tile_size, count, frames: 4 }
    }

    setters!(frames: u8);

    fn check(&self) -> Result<()> {
        in_range("tile size", self.tile_size, 0.01, 1e6)?;
        in_range("frames", self.frames.into(), 1.0, 255.0)?;
        let [columns, rows] = self.count.map(|count| u64::from(count.max(1)));
        check_count("tiles", columns * rows, MOST_TILES)
    }
}

/// See [`World::tiles_into`].
pub(super) fn write(world: &World, grid: &TileGrid, out: &mut Vec<Tile>) -> Result<()> {
    grid.check()?;
    // A spare column on each side tells the end of a surface from the end of the grid.
    let [columns, rows] = [grid.count[0] as usize + 2, grid.count[1] as usize];
    let corner = Vec2::from(grid.position) - Vec2::X * grid.tile_size;
    let size = Vec2::new(columns as f32, rows as f32) * grid.tile_size;
    let Window { origin, rect } = Window::checked(corner.into(), size.into())?;
    let milliseconds = u128::from(world.tick()) * 1000 / u128::from(world.def().tick_rate);
    let frame = (milliseconds / FRAME_MILLISECONDS % u128::from(grid.frames)) as u8;
    out.clear();
    out.resize(columns * rows, Tile::default());
    let corner = corner - Vec2::from(origin.to_world(Vec2::ZERO));
    let mut writer =
        TileWriter { tiles: out, columns, rows, origin, corner, side: grid.tile_size, frame };
    world.waterfalls().iter().for_each(|fall| writer.add_waterfall(world, fall));
    world.sheets().iter().for_each(|sheet| writer.add_sheet(sheet));
    with_nearby(|nearby| {
        nearby.gather(&world.fluid(), origin, rect, u32::MAX);
        for piece in &nearby.pieces {
            match world.state.pools.fill(piece.pool).is_channel {
                true => writer.add_channel(world, piece),
                false => writer.add_piece(world, piece, Vec2::ZERO),
            }
        }
    });
    if !world.state.vessels.is_empty() {
        with_scratch!(Vec<Interior> = Vec::new(), |interiors| {
            interiors_in(world, (origin, rect), interiors);
            interiors.iter().for_each(|interior| writer.add_interior(world, interior));
        });
    }
    out.chunks_mut(columns).for_each(mark_edges);
    let mut column = (0..columns).cycle();
    out.retain(|_| column.next().is_some_and(|column| column != 0 && column != columns - 1));
    Ok(())
}

struct TileWriter<'a> {
    tiles: &'a mut [Tile],
    columns: usize,
    rows: usize,
    origin: Origin,
    corner: Vec2,
    side: f32,
    frame: u8,
}

impl TileWriter<'_> {
    /// A point from the origin, in tiles from the corner.
    fn in_tiles(&self, x: f32, y: f32) -> Vec2 {
        (Vec2::new(x, y) - self.corner) / self.side
    }

    fn add_waterfall(&mut self, world: &World, fall: &Waterfall) {
        let zero = Vec2::from(self.origin.to_world(Vec2::ZERO));
        let [top, bottom] =
            [fall.top, fall.bottom].map(|y| self.in_tiles(fall.x - zero.x, y - zero.y));
        let half = (0.5 * fall.width / self.side).at_least(0.5);
        let middle = top.x + half * away_from_wall(world, fall);
        let (kind, flow) = (TileKind::Waterfall, TileFlow::Down);
        let tile = Tile { kind, liquid: fall.liquid, flow, frame: self.frame, fill: 1.0 };
        for row in centres_between(top.y, bottom.y, self.rows) {
            let columns = centres_between(middle - half, middle + half, self.columns);
            self.tiles[row * self.columns..][columns].fill(tile);
        }
    }

    fn add_sheet(&mut self, sheet: &Sheet) {
        let zero = Vec2::from(self.origin.to_world(Vec2::ZERO));
        let [from, to] = [sheet.from, sheet.to].map(|[x, y]| self.in_tiles(x - zero.x, y - zero.y));
        let (flow, depth) =
            (if to.x < from.x { TileFlow::Left } else { TileFlow::Right }, sheet.depth / self.side);
        for column in centres_between(from.x.at_most(to.x), from.x.at_least(to.x), self.columns) {
            let bed = from.y + (to.y - from.y) * (column as f32 + 0.5 - from.x) / (to.x - from.x);
            let top = (bed - depth).floor();
            for row in centres_between(top, bed.at_least(top + 1.0), self.rows) {
                let (kind, fill) = if row as f32 == top {
                    (TileKind::Surface, top + 1.0 - (bed - depth))
                } else {
                    (TileKind::Body, 1.0)
                };
                self.tiles[row * self.columns + column] =
                    Tile { kind, liquid: sheet.liquid, flow, frame: self.frame, fill };
            }
        }
    }

    /// A channel has a level of its own over each column of tiles.
    fn add_channel(&mut self, world: &World, piece: &Piece) {
        let (fluid, [near, far]) =
            (world.fluid(), [piece.rect.left, piece.rect.right].map(|x| self.in_tiles(x, 0.0).x));
        for column in centres_between(near, far, self.columns) {
            let (x, surface) = (
                self.corner.x + (column as f32 + 0.5) * self.side,
                fluid.surface(piece.pool, self.origin),
            );
            let (heave, [_, bottom]) =
                (surface.heave(None, x), piece.between_banks(&fluid, self.origin, x));
            let (top, aside) = (piece.top_at(surface.y(x, &heave)), 0.25 * self.side);
            if top < bottom {
                // It reaches down into the ground, so that no gap shows under a tile.
                let rect =
                    Rect { left: x - aside, top, right: x + aside, bottom: bottom + 2.0 * aside };
                self.add_piece(world, &Piece { rect, ..*piece }, heave.orbit.velocity.into());
            }
        }
    }

    fn add_piece(&mut self, world: &World, piece: &Piece, orbit: Vec2) {
        let near = self.in_tiles(piece.rect.left, piece.rect.top);
        let far = self.in_tiles(piece.rect.right, piece.rect.bottom);
        let (top, bottom) = match piece.free {
            true => (near.y.floor(), far.y.at_least(near.y.floor() + 1.0)),
            false => (near.y, far.y),
        };
        for row in centres_between(top, bottom, self.rows) {
            let (kind, fill) = match piece.free && row as f32 == top {
                true => (TileKind::Surface, top + 1.0 - near.y),
                false => (TileKind::Body, 1.0),
            };
            for column in centres_between(near.x, far.x, self.columns) {
                let centre = Vec2::new(column as f32 + 0.5, row as f32 + 1.0 - 0.5 * fill);
                let point = self.corner + centre * self.side;
                if self.is_in_bank(world, piece, point) {
                    continue;
                }
                let flow = heading(piece.velocity(&world.fluid(), self.origin, point, orbit));
                self.tiles[row * self.columns + column] =
                    Tile { kind, liquid: piece.liquid, flow, frame: self.frame, fill };
            }
        }
    }

    /// Replaces each tile whose centre is in a compartment.
    fn add_interior(&mut self, world: &World, interior: &Interior) {
        let (Rect { left, top, right, bottom }, piece) =
            (interior.bounds, Piece::aboard(&world.fluid(), interior));
        let (near, far, level) = (
            self.in_tiles(left, top),
            self.in_tiles(right, bottom),
            self.in_tiles(left, interior.level).y,
        );
        for row in centres_between(near.y, far.y, self.rows) {
            let fill = (row as f32 + 1.0 - level).within(0.0, 1.0);
            let tile = piece.filter(|_| fill > 0.0).map_or(
                Tile::default(),
                |Piece { liquid, free, .. }| {
                    let (kind, fill) = if free && row as f32 == level.floor() {
                        (TileKind::Surface, fill)
                    } else {
                        (TileKind::Body, 1.0)
                    };
                    Tile { kind, liquid, flow: TileFlow::Still, frame: self.frame, fill }
                },
            );
            for column in centres_between(near.x, far.x, self.columns) {
                if interior.holds(
                    (self.corner + (Vec2::new(column as f32, row as f32) + 0.5) * self.side).into(),
                ) {
                    self.tiles[row * self.columns + column] = tile;
                }
            }
        }
    }

    /// Whether slopes cover all of the tile around `point`.
    fn is_in_bank(&self, world: &World, piece: &Piece, point: Vec2) -> bool {
        let (fluid, half) = (world.fluid(), 0.5 * self.side);
        piece.has_banks(&fluid)
            && [-half, half].into_iter().all(|aside| {
                let [top, bottom] = piece.between_banks(&fluid, self.origin, point.x + aside);
                point.y + half <= top || bottom <= point.y - half
            })
    }
}

/// 1 if a fall runs down a wall on its left, -1 if down one on its right, and otherwise 0.
fn away_from_wall(world: &World, fall: &Waterfall) -> f32 {
    let is_walled = |side: f32| {
        let (origin, at) = Origin::split([fall.x + side, fall.top + 1.0]);
        f32::from(
            world.state.terrain.is_solid_in(origin.cover(Rect::at(at.into())), Slice::holds_liquid),
        )
    };
    is_walled(-1.0) - is_walled(1.0)
}

/// Those of `count` tiles whose centres lie between two places, measured in tiles.
fn centres_between(from: f32, to: f32, count: usize) -> Range<usize> {
    let [from, to] = [from, to].map(|at| ((at - 0.5).ceil() as usize).min(count));
    from..to.max(from)
}

fn heading(velocity: Vec2) -> TileFlow {
    match velocity {
        _ if velocity.length() < SLOWEST_FLOW => TileFlow::Still,
        Vec2 { x, y } if y > x.abs() => TileFlow::Down,
        Vec2 { x, y } if -y > x.abs() => TileFlow::Up,
        Vec2 { x, .. } if x < 0.0 => TileFlow::Left,
        _ => TileFlow::Right,
    }
}

/// A surface one tile wide has no edges.
fn mark_edges(row: &mut [Tile]) {
    for run in row.chunk_by_mut(|a, b| a.kind == b.kind && a.liquid == b.liquid) {
        if let [left @ Tile { kind: TileKind::Surface, .. }, .., right] = run {
            (left.kind, right.kind) = (TileKind::LeftEdge, TileKind::RightEdge);
        }
    }
}
