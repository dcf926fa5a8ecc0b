//! The liquid as one triangle strip, for a game's own renderer.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::aboard::{each_stretch, falls_into};
use super::outline::{MARGIN, Outline, Sample, Strip, TraceSettings, Window};
use crate::base::Result;
use crate::base::error::{check_count, in_range};
use crate::base::math::{Rect, fall_speed};
use crate::base::simd::Lanes;
use crate::fluid::vessel::Interior;
use crate::world::World;

/// The most points along the width of a mesh.
const MOST_POINTS: usize = 1 << 16;
const STREAM_FOAM: f32 = 0.4;

/// One corner of a triangle of liquid. It is 32 bytes, with no padding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Vertex {
    /// In px.
    pub position: [f32; 2],
    /// Red, green, blue and alpha, not premultiplied.
    pub color: [u8; 4],
    /// The px below the highest level of the connected liquid; negative in a crest.
    pub depth: f32,
    /// The liquid's velocity, in px/s.
    pub flow: [f32; 2],
    /// How much foam is on the surface above, from 0 to 1.
    pub foam: f32,
    /// The [`LiquidId::index`](crate::LiquidId::index) of what it is.
    pub liquid: u32,
}

/// What to make a mesh of. See [`World::mesh_into`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MeshDef {
    /// The top left corner of the view, in px.
    pub position: [f32; 2],
    /// The width and height of the view, in px.
    pub size: [f32; 2],
    /// How far between the last two ticks, from 0 to 1: [`Advance::fraction`](crate::Advance).
    /// By default 1.
    pub fraction: f32,
    /// Between points along a surface, in px. Waves too short for it fade out. By default 3.
    pub spacing: f32,
    /// Of the surface line, in px. At 0 there is none. By default 2.
    pub line_width: f32,
    /// How far foam reaches from a shore, up to 96 px. By default 20.
    pub shore_foam: f32,
}

impl MeshDef {
    /// The liquid in the view whose top left corner is at `position`, as it is now.
    pub fn new(position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        let (position, size) = (position.into(), size.into());
        Self { position, size, fraction: 1.0, spacing: 3.0, line_width: 2.0, shore_foam: 20.0 }
    }

    setters!(fraction: f32, spacing: f32, line_width: f32, shore_foam: f32);

    fn check(&self) -> Result<Window> {
        let window = Window::checked(self.position, self.size)?;
        in_range("fraction", self.fraction, 0.0, 1.0)?;
        in_range("spacing", self.spacing, 0.01, 1e6)?;
        in_range("line width", self.line_width, 0.0, 1e4)?;
        in_range("shore foam", self.shore_foam, 0.0, MARGIN)?;
        check_count("points across a mesh", (self.size[0] / self.spacing) as u64, MOST_POINTS)?;
        Ok(window)
    }
}

/// See [`World::mesh_into`].
pub(super) fn write(world: &World, def: &MeshDef, out: &mut Vec<Vertex>) -> Result<usize> {
    type Scratch = (Outline, Vec<Vertex>, Holes);
    let mesher = Mesher { world, def, window: def.check()? };
    out.clear();
    with_scratch!(Scratch = Scratch::default(), |(outline, line, (holes, scratch))| {
        line.clear();
        outline.gather(world, mesher.window, def.spacing);
        for index in 0..outline.strips.len() {
            let strip = outline.strips[index];
            let Rect { left, right, .. } = strip.piece.rect.intersection(mesher.window.rect);
            holes.clear();
            holes.extend(
                outline
                    .interiors
                    .iter()
                    .filter(|interior| interior.bounds.overlaps(strip.piece.slab())),
            );
            if left < right {
                each_stretch([left, right], holes, scratch, |ends, holes| {
                    mesher.add(outline, &strip, (ends, holes), out, line)
                });
            }
        }
        for index in 0..outline.strips_aboard.len() {
            let strip = outline.strips_aboard[index];
            let Rect { left, right, .. } = strip.piece.rect.intersection(mesher.window.rect);
            if let Some(own) = world
                .fluid()
                .interior(strip.piece.pool, mesher.window.origin)
                .filter(|_| left < right)
            {
                each_stretch([left, right], &[own], scratch, |ends, _| {
                    mesher.add(outline, &strip, (ends, &[]), out, line)
                });
            }
        }
        mesher.add_streams(&outline.interiors, out);
        let line_start = out.len();
        out.extend_from_slice(line);
        Ok(line_start)
    })
}

/// The compartments in one strip, and scratch for cutting it around them.
type Holes = (Vec<Interior>, (Vec<f32>, Vec<Interior>));

struct Mesher<'a> {
    world: &'a World,
    def: &'a MeshDef,
    window: Window,
}

impl Mesher<'_> {
    /// The part of a `strip` from `left` to `right`, less the `holes` that cross all of that.
    fn add(
        &self,
        outline: &mut Outline,
        strip: &Strip,
        ([left, right], holes): ([f32; 2], &[Interior]),
        body: &mut Vec<Vertex>,
        line: &mut Vec<Vertex>,
    ) {
        let view = self.window.rect;
        let MeshDef { spacing, line_width, shore_foam, fraction, .. } = *self.def;
        if strip.piece.rect.bottom <= view.top {
            return;
        }
        let pen = TraceSettings { spacing, shore_foam, lag: 1.0 - fraction };
        let samples = outline.trace(self.world, strip, pen, self.points(left, right));
        if samples.iter().all(|sample| sample.point.y - line_width >= view.bottom) {
            return;
        }
        for band in 0..=holes.len() {
            extend_strip(body, samples, |sample| {
                let span = |hole: Option<&Interior>| hole.map(|hole| hole.span_at(sample.point.x));
                let [top, bottom] =
                    [sample.point.y.within(sample.room[0], sample.room[1]), sample.room[1]];
                let upper =
                    span(holes[..band].last()).map_or(top, |[_, floor]| floor.within(top, bottom));
                let lower = span(holes.get(band))
                    .map_or(bottom, |[ceiling, _]| ceiling.within(upper, bottom));
                [upper, lower].map(|y| self.vertex(strip, sample, y.within(view.top, view.bottom)))
            });
        }
        if strip.piece.free && line_width > 0.0 {
            let color = line_color(self.world.fluid().liquid(strip.piece.liquid).surface_color);
            extend_strip(line, samples, |sample| {
                let is_open = (sample.room[0]..=sample.room[1]).contains(&sample.point.y)
                    && !holes.iter().any(|hole| {
                        let [ceiling, floor] = hole.span_at(sample.point.x);
                        (ceiling..=floor).contains(&sample.point.y)
                    });
                let edges =
                    [-0.5, 0.5].map(|side| sample.point.y + side * line_width.only(is_open));
                edges.map(|y| Vertex { color, ..self.vertex(strip, sample, y) })
            });
        }
    }

    /// One quad for each waterfall and sheet in view.
    fn add_streams(&self, interiors: &[Interior], out: &mut Vec<Vertex>) {
        let aboard = interiors.iter().flat_map(|interior| falls_into(self.world, interior));
        let falls = self.world.waterfalls().iter().copied().chain(aboard).map(|fall| {
            let ends = [fall.top, fall.bottom]
                .map(|y| [-0.5, 0.5].map(|side| [fall.x + side * fall.width, y]));
            (
                fall.liquid,
                ends,
                [0.0, fall_speed(self.world.def().gravity, fall.bottom - fall.top) * 0.5],
            )
        });
        let sheets = self.world.sheets().iter().map(|sheet| {
            let speed = (sheet.rate / sheet.depth).copysign(sheet.to[0] - sheet.from[0]);
            (
                sheet.liquid,
                [sheet.from, sheet.to].map(|[x, y]| [[x, y - sheet.depth], [x, y]]),
                [speed, 0.0],
            )
        });
        let view = self.window.rect.shifted(self.window.origin.px());
        for (liquid, [[a, b], [c, d]], flow) in falls.chain(sheets) {
            if Rect::spanning(a.into(), d.into())
                .union(Rect::spanning(b.into(), c.into()))
                .overlaps(view)
            {
                let color = self.world.fluid().liquid(liquid).surface_color;
                out.extend([a, a, b, c, d, d].map(|position| Vertex {
                    position,
                    color,
                    depth: 0.0,
                    flow,
                    foam: STREAM_FOAM,
                    liquid: liquid.index(),
                }));
            }
        }
    }

    /// Both ends, and between them points that stay put in the world as the view moves.
    fn points(&self, left: f32, right: f32) -> impl Iterator<Item = f32> + use<> {
        let spacing = f64::from(self.def.spacing);
        let zero = f64::from(self.window.origin.to_world(Vec2::ZERO)[0]);
        let [first, last] = [left, right].map(|x| ((zero + f64::from(x)) / spacing).floor() as i64);
        let between = (first + 1..=last).map(move |step| (step as f64 * spacing - zero) as f32);
        [left].into_iter().chain(between.filter(move |&x| x < right)).chain([right])
    }

    fn vertex(&self, strip: &Strip, sample: &Sample, y: f32) -> Vertex {
        let (fluid, origin, point) =
            (self.world.fluid(), self.window.origin, sample.point.with_y(y));
        let (liquid, [head, floor]) = (fluid.liquid(strip.piece.liquid), strip.depths);
        let share = ((y - head) / (floor - head).at_least(1.0)).within(0.0, 1.0);
        let channel = |index: usize| {
            let [near, far] =
                [liquid.surface_color, liquid.deep_color].map(|it| f32::from(it[index]));
            (near + (far - near) * share).round() as u8
        };
        Vertex {
            position: origin.to_world(point),
            color: std::array::from_fn(channel),
            depth: y - head,
            flow: strip.piece.velocity(&fluid, origin, point, sample.orbit).into(),
            foam: sample.foam,
            liquid: strip.piece.liquid.index(),
        }
    }
}

/// The surface's colour, halfway to white.
pub(crate) fn line_color([red, green, blue, _]: [u8; 4]) -> [u8; 4] {
    [128 + red / 2, 128 + green / 2, 128 + blue / 2, 255]
}

/// Adds a pair of vertices for each sample, with the first and last doubled to part it from others.
fn extend_strip(out: &mut Vec<Vertex>, samples: &[Sample], pair: impl Fn(&Sample) -> [Vertex; 2]) {
    out.extend(samples.first().map(|first| pair(first)[0]));
    out.extend(samples.iter().flat_map(&pair));
    out.extend(samples.last().map(|last| pair(last)[1]));
}
