//! Solids, as dressed stone with lit edges and moss.

use glam::Vec2;

use super::Shot;
use super::camera::Lens;
use super::canvas::{Band, Layer, PixelBox, Shader, Spot};
use super::color::{Rgb, fade, floor, fract, sine, speckle, unit};
use crate::base::math::{IRect, Rect, to_units};
use crate::base::simd::Lanes;
use crate::terrain::Occupant;

const STONE: Rgb = Rgb::hex(0x3b3a55);
const EDGE_LIGHT: Rgb = Rgb::hex(0xa79ab4);
const MOSS: [Rgb; 2] = [Rgb::hex(0xa9cf6a), Rgb::hex(0x3f7d52)];
/// Of one stone, in px.
const BLOCK: Vec2 = Vec2::new(16.0, 8.0);
/// How far moss reaches above and below the top of a solid, in px.
const TUFTS: f32 = 4.0;
const ROOTS: f32 = 7.0;
/// No moss grows within this many px of a liquid that glows.
const SCORCHED: f32 = 80.0;
/// Below this zoom, edges are too thin to be worth finding.
const LEAST_ZOOM_FOR_EDGES: f32 = 0.2;

#[derive(Debug, Default)]
pub(super) struct Ground {
    blocks: Layer<()>,
    edges: Layer<Edge>,
    /// The row of the top that each tuft grows on.
    moss: Layer<f32>,
    covered: Vec<[f32; 2]>,
}

impl Ground {
    pub fn lay_out(&mut self, shot: Shot, solids: &[Rect]) {
        let Shot { lens, style, .. } = shot;
        self.blocks.clear(lens.frame);
        self.edges.clear(lens.frame);
        self.moss.clear(lens.frame);
        let view = lens.window.rect.grown(Vec2::splat(ROOTS));
        for &solid in solids.iter().filter(|solid| style.solids && solid.overlaps(view)) {
            self.blocks.add(PixelBox::inside(lens.project_rect(solid)), ());
            if lens.zoom >= LEAST_ZOOM_FOR_EDGES {
                self.add_edges(shot, solid.intersection(view));
                self.add_moss(shot, solid.intersection(view));
            }
        }
    }

    fn add_edges(&mut self, shot: Shot, solid: Rect) {
        let Rect { left, top, right, bottom } = solid;
        let width = 1.0.at_least(shot.lens.pixel);
        let sides = [
            (Rect { bottom: top + width, ..solid }, -Vec2::Y, 0.6),
            (Rect { top: bottom - width, ..solid }, Vec2::Y, 0.16),
            (Rect { right: left + width, ..solid }, -Vec2::X, 0.26),
            (Rect { left: right - width, ..solid }, Vec2::X, 0.42),
        ];
        for (side, outward, strength) in sides {
            let is_solid = |occupant| occupant == Occupant::Solid;
            for bare in uncovered(shot, side, outward, &mut self.covered, is_solid) {
                self.edges.add(PixelBox::inside(shot.lens.project_rect(bare)), Edge(strength));
            }
        }
    }

    fn add_moss(&mut self, shot: Shot, solid: Rect) {
        let (fluid, origin) = (shot.world.fluid(), shot.lens.window.origin);
        let top = Rect { bottom: solid.top, ..solid };
        let stops_moss = |occupant| match occupant {
            Occupant::Solid => true,
            Occupant::Pool(pool) => origin.level(fluid.pools.fill(pool).level) < solid.top + 1.0,
        };
        for dry in uncovered(shot, top, -Vec2::Y, &mut self.covered, stops_moss) {
            let mut is_scorched = false;
            let below = Rect { bottom: dry.top + SCORCHED, ..dry.grown(Vec2::X * SCORCHED) };
            fluid.terrain.query(origin.cover(below), |_, occupant| {
                let Occupant::Pool(pool) = occupant else { return };
                is_scorched |= fluid.liquid(fluid.pools.table[pool].settings.liquid).glows
                    && origin.level(fluid.pools.fill(pool).level) < below.bottom;
            });
            if !is_scorched && dry.size().x > ROOTS {
                let patch = Rect {
                    top: dry.top - TUFTS,
                    bottom: solid.bottom.at_most(dry.top + ROOTS),
                    ..dry
                };
                self.moss.add(
                    PixelBox::inside(shot.lens.project_rect(patch)),
                    shot.lens.row_of(dry.top),
                );
            }
        }
    }

    /// For liquid to bend and mirror, in place of the sky behind a wall.
    pub fn paint_silhouette(&self, band: &mut Band) {
        self.blocks.paint(band, |()| STONE);
    }

    pub fn paint(&self, Shot { lens, .. }: Shot, band: &mut Band) {
        self.blocks.paint(band, |()| Stone { lens });
        self.edges.paint(band, |&edge| edge);
        self.moss.paint(band, |&row| Moss { lens, row });
    }
}

/// The parts of `side`, a thin strip inside the edge of a solid, that face nothing that `covers`.
fn uncovered(
    Shot { world, lens, .. }: Shot,
    side: Rect,
    outward: Vec2,
    covered: &mut Vec<[f32; 2]>,
    covers: impl Fn(Occupant) -> bool,
) -> impl Iterator<Item = Rect> {
    let (origin, is_level) = (lens.window.origin, outward.x == 0.0);
    let ends =
        move |rect: Rect| if is_level { [rect.left, rect.right] } else { [rect.top, rect.bottom] };
    let [left, top, right, bottom] = [side.left, side.top, side.right, side.bottom].map(to_units);
    let beyond = match outward.to_array() {
        [-1.0, _] => IRect { left: left - 1, top, right: left, bottom },
        [1.0, _] => IRect { left: right, top, right: right + 1, bottom },
        [_, -1.0] => IRect { left, top: top - 1, right, bottom: top },
        _ => IRect { left, top: bottom, right, bottom: bottom + 1 },
    };
    let [mut reached, end] = ends(side);
    covered.clear();
    world.state.terrain.query(beyond.shifted([origin.x, origin.y]), |area, occupant| {
        covered.extend(covers(occupant).then(|| ends(origin.rect(area))));
    });
    covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    covered.push([end; 2]);
    covered.iter().filter_map(move |&[next, past]| {
        let from = reached;
        reached = reached.at_least(past);
        (from < next).then_some(match is_level {
            true => Rect { left: from, right: next, ..side },
            false => Rect { top: from, bottom: next, ..side },
        })
    })
}

#[derive(Clone, Copy)]
struct Stone {
    lens: Lens,
}

impl Shader for Stone {
    #[inline(always)]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        let (lens, (x, y)) = (&self.lens, self.lens.pattern(at));
        let course = floor(y / BLOCK.y);
        let along = x * (1.0 / BLOCK.x) + fract(0.5 * course);
        let block = floor(along);
        let joint = ((along - block) * BLOCK.x).at_most(x.splat(y - course * BLOCK.y));
        let mortar = fade((joint - 0.8) * lens.zoom + 0.5) * (0.22 * lens.detail(1.5));
        let tone = (speckle(block, x.splat(course)) - 0.5) * (0.2 * lens.detail(4.0));
        STONE.splat(x) * (tone - mortar + 1.0)
    }
}

/// Light of this strength.
#[derive(Debug, Clone, Copy)]
struct Edge(f32);

impl Shader for Edge {
    #[inline(always)]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        // The brighter wins, so that the order of solids cannot show where two edges cross.
        let lit = STONE.toward(EDGE_LIGHT, self.0).splat(at.x);
        Rgb(under.0.at_least(lit.0), under.1.at_least(lit.1), under.2.at_least(lit.2))
    }
}

#[derive(Clone, Copy)]
struct Moss {
    lens: Lens,
    row: f32,
}

impl Shader for Moss {
    #[inline(always)]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (lens, x) = (&self.lens, self.lens.pattern(at).0);
        let (depth, ragged) = ((at.y - self.row) * lens.pixel, lens.detail(1.5));
        let blade = fade((fract(x * (1.0 / 3.0)) - 0.5).abs() * 2.0);
        let tall = speckle(floor(x * (1.0 / 3.0)), x.splat(0.0));
        let tuft = blade * tall * tall * (TUFTS * ragged);
        let root = (sine(x * (1.0 / 12.0)) * 0.9 + sine(x * (1.0 / 32.0)) * 1.1) * ragged + 4.2;
        let cover = unit((tuft + depth).at_most(root - depth) * lens.zoom + 0.5);
        under.toward(MOSS[0].toward(MOSS[1], unit(depth / 4.5)), cover)
    }
}
