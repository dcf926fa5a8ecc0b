//! Solids that stay put, as dressed stone with lit edges and moss.

use glam::Vec2;

use super::Shot;
use super::camera::Lens;
use super::canvas::{Band, Layer, PixelBox, Shader, Spot};
use super::color::{Rgb, fade, floor, fract, sine, speckle, unit};
use super::props;
use super::sprite::Sprites;
use crate::base::math::{IRect, Rect, Trapezoid, to_units};
use crate::base::simd::Lanes;
use crate::terrain::{Occupant, Slice};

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
    /// With their tops and bottoms.
    slopes: Layer<[Line; 2]>,
    edges: Layer<Edge>,
    /// The top that each tuft grows on.
    moss: Layer<Line>,
    planks: Sprites,
    covered: Vec<[f32; 2]>,
}

impl Ground {
    pub fn lay_out(&mut self, shot: Shot, solids: &[Slice]) {
        let Shot { lens, style, .. } = shot;
        self.blocks.clear(lens.frame);
        self.slopes.clear(lens.frame);
        self.edges.clear(lens.frame);
        self.moss.clear(lens.frame);
        self.planks.clear(lens.frame);
        let view = lens.window.rect.grown(Vec2::splat(ROOTS));
        for slice in solids.iter().filter(|slice| style.solids && slice.moved.is_none()) {
            let solid = lens.window.origin.rect(slice.shape.bounds());
            if !solid.overlaps(view) {
                continue;
            }
            if slice.one_way {
                props::add(shot, slice, &mut self.planks);
            } else if !slice.shape.is_rect() {
                self.add_slope(shot, slice.shape, solid.intersection(view));
            } else {
                self.blocks.add(PixelBox::inside(lens.project_rect(solid)), ());
                if lens.zoom >= LEAST_ZOOM_FOR_EDGES {
                    self.add_edges(shot, solid.intersection(view));
                    self.add_moss(shot, solid.intersection(view));
                }
            }
        }
    }

    /// `seen` is the part of the box around it that is in view.
    fn add_slope(&mut self, shot @ Shot { lens, world, .. }: Shot, shape: Trapezoid, seen: Rect) {
        let (origin, xs) = (lens.window.origin, [seen.left, seen.right]);
        let ends = xs.map(|x| origin.span_of(shape, x));
        let [top, bottom] =
            [0, 1].map(|edge| [0, 1].map(|end| Vec2::new(xs[end], ends[end][edge])));
        let line = |[from, to]: [Vec2; 2]| Line::through(lens.project(from), lens.project(to));
        // A level edge is left to the box, which meets its neighbour's without a seam.
        let cut = |edge: [Vec2; 2], beyond: f32| {
            if edge[0].y == edge[1].y { Line::level(beyond) } else { line(edge) }
        };
        self.slopes
            .add(PixelBox::inside(lens.project_rect(seen)), [cut(top, -1e9), cut(bottom, 1e9)]);

        let (middle, mut dry) =
            (top[0].midpoint(top[1]), Rect::spanning(top[0].into(), top[1].into()));
        let over = origin.cover(Rect::at((middle - Vec2::Y).into()));
        if lens.zoom < LEAST_ZOOM_FOR_EDGES
            || world.state.terrain.is_solid_in(over, Slice::holds_liquid)
        {
            return;
        }
        world.state.terrain.query(origin.cover(dry.grown(Vec2::Y)), |_, occupant| {
            if let Occupant::Pool(pool) = occupant {
                dry.bottom = dry
                    .bottom
                    .at_most(origin.level(world.state.pools.fill(pool).level) - 1.0 - ROOTS);
            } else if let Occupant::Channel(_) = occupant {
                dry.bottom = f32::MIN;
            }
        });
        if dry.top < dry.bottom + ROOTS
            && (top[1] - top[0]).y.abs() < 2.0 * seen.size().x
            && !is_scorched(shot, dry)
        {
            let patch = Rect { top: dry.top - TUFTS, bottom: dry.bottom + ROOTS, ..dry };
            self.moss.add(PixelBox::inside(lens.project_rect(patch)), line(top));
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
            for bare in uncovered(shot, side, outward, &mut self.covered, |_| false) {
                self.edges.add(PixelBox::inside(shot.lens.project_rect(bare)), Edge(strength));
            }
        }
    }

    fn add_moss(&mut self, shot: Shot, solid: Rect) {
        let (fluid, origin) = (shot.world.fluid(), shot.lens.window.origin);
        let top = Rect { bottom: solid.top, ..solid };
        let stops_moss = |pool| origin.level(fluid.pools.fill(pool).level) < solid.top + 1.0;
        for dry in uncovered(shot, top, -Vec2::Y, &mut self.covered, stops_moss) {
            if !is_scorched(shot, dry) && dry.size().x > ROOTS {
                let patch = Rect {
                    top: dry.top - TUFTS,
                    bottom: solid.bottom.at_most(dry.top + ROOTS),
                    ..dry
                };
                self.moss.add(
                    PixelBox::inside(shot.lens.project_rect(patch)),
                    Line::level(shot.lens.row_of(dry.top)),
                );
            }
        }
    }

    /// For liquid to bend and mirror, in place of the sky behind a wall.
    pub fn paint_silhouette(&self, band: &mut Band) {
        self.blocks.paint(band, |()| STONE);
        self.slopes.paint(band, |&lines| Slope { lines, fill: STONE });
    }

    pub fn paint(&self, Shot { lens, .. }: Shot, band: &mut Band) {
        self.planks.paint(band);
        self.slopes.paint(band, |&lines| Slope { lines, fill: Stone { lens } });
        self.blocks.paint(band, |()| Stone { lens });
        self.edges.paint(band, |&edge| edge);
        self.moss.paint(band, |&top| Moss { lens, top });
    }
}

fn is_scorched(Shot { world, lens, .. }: Shot, top: Rect) -> bool {
    let (fluid, origin, mut is_scorched) = (world.fluid(), lens.window.origin, false);
    let below = Rect { bottom: top.bottom + SCORCHED, ..top.grown(Vec2::X * SCORCHED) };
    fluid.terrain.query(origin.cover(below), |_, occupant| {
        let Occupant::Pool(pool) = occupant else { return };
        is_scorched |= fluid.liquid(fluid.pools.table[pool].settings.liquid).glows
            && origin.level(fluid.pools.fill(pool).level) < below.bottom;
    });
    is_scorched
}

/// The parts of `side`, a thin strip inside the edge of a solid, that face no ground, and no pool that
/// `covers`.
fn uncovered(
    Shot { world, lens, .. }: Shot,
    side: Rect,
    outward: Vec2,
    covered: &mut Vec<[f32; 2]>,
    covers: impl Fn(u32) -> bool,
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
    let (terrain, beyond) = (&world.state.terrain, beyond.shifted([origin.x, origin.y]));
    terrain.query(beyond, |area, occupant| match occupant {
        Occupant::Block(_) | Occupant::Channel(_) => covered.push(ends(origin.rect(area))),
        Occupant::Pool(pool) => covered.extend(covers(pool).then(|| ends(origin.rect(area)))),
        Occupant::Detailed(solid) => terrain.slices_near(solid, beyond, &mut |slice| {
            let ([top, bottom], bounds) =
                (origin.span_of(slice.shape, side.left), origin.rect(slice.shape.bounds()));
            let faces = if is_level { bounds } else { Rect { top, bottom, ..bounds } };
            covered.extend(
                (slice.holds_liquid() && slice.shape.overlaps(beyond)).then(|| ends(faces)),
            );
        }),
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

/// A line on the screen that is not upright.
#[derive(Debug, Clone, Copy)]
struct Line {
    point: Vec2,
    /// A unit vector across it, downwards.
    down: Vec2,
}

impl Line {
    fn level(row: f32) -> Self {
        Self { point: Vec2::Y * row, down: Vec2::Y }
    }

    fn through(left: Vec2, right: Vec2) -> Self {
        Self { point: left, down: (right - left).perp().normalize_or(Vec2::Y) }
    }

    /// How many pixels under it `at` is.
    #[cfg_attr(optimised, inline(always))]
    fn below<L: Lanes>(self, at: Spot<L>) -> L {
        (at.x - self.point.x) * self.down.x + (at.y - self.point.y) * self.down.y
    }
}

/// What `fill` paints between a top and a bottom, with light along both.
#[derive(Clone, Copy)]
struct Slope<S> {
    lines: [Line; 2],
    fill: S,
}

impl<S: Shader> Shader for Slope<S> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (under_top, over_bottom) = (self.lines[0].below(at), -self.lines[1].below(at));
        let light = (fade(under_top - 0.8) * 0.6).at_least(fade(over_bottom - 0.8) * 0.16);
        under.mix(
            self.fill.shade(at, under).toward(EDGE_LIGHT, light),
            unit(under_top.at_most(over_bottom) + 0.5),
        )
    }
}

#[derive(Clone, Copy)]
struct Stone {
    lens: Lens,
}

impl Shader for Stone {
    #[cfg_attr(optimised, inline(always))]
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
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        // The brighter wins, so that the order of solids cannot show where two edges cross.
        let lit = STONE.toward(EDGE_LIGHT, self.0).splat(at.x);
        Rgb(under.0.at_least(lit.0), under.1.at_least(lit.1), under.2.at_least(lit.2))
    }
}

#[derive(Clone, Copy)]
struct Moss {
    lens: Lens,
    top: Line,
}

impl Shader for Moss {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (lens, x) = (&self.lens, self.lens.pattern(at).0);
        let (depth, ragged) = (self.top.below(at) * lens.pixel, lens.detail(1.5));
        let blade = fade((fract(x * (1.0 / 3.0)) - 0.5).abs() * 2.0);
        let tall = speckle(floor(x * (1.0 / 3.0)), x.splat(0.0));
        let tuft = blade * tall * tall * (TUFTS * ragged);
        let root = (sine(x * (1.0 / 12.0)) * 0.9 + sine(x * (1.0 / 32.0)) * 1.1) * ragged + 4.2;
        let cover = unit((tuft + depth).at_most(root - depth) * lens.zoom + 0.5);
        under.mix(MOSS[0].splat(x).toward(MOSS[1], unit(depth * (1.0 / 4.5))), cover)
    }
}
