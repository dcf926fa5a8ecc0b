//! How a channel is described.

use crate::base::error::{check_count, ensure, in_range, in_world, invalid};
use crate::base::math::{to_px, to_units};
use crate::base::simd::Lanes;
use crate::base::{LiquidId, Result, limits};
use crate::terrain::SolidDef;

/// The ground is this many px thick under the lowest point of a bed, and so is a wall at its end.
const THICKNESS: f32 = 16.0;
/// That wall stands this many px over the liquid that starts against it.
const FREEBOARD: f32 = 24.0;

/// What liquid meets at one end of a channel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChannelEnd {
    /// It is turned back.
    #[default]
    Wall,
    /// It runs out: into a pool that stands against the end, which may also run in, or else as a fall.
    Open,
}
codec!(enum ChannelEnd { 0 => Wall, 1 => Open });

/// Liquid over a bed of any profile, whose columns carry volume and momentum: a river, a beach or a tank.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let river = ChannelDef::new([[0.0, 100.0], [800.0, 140.0]]).inflow(2000.0).right(ChannelEnd::Open);
/// world.add_channel(river)?;
/// (0..900).for_each(|_| world.step());
/// assert!(world.liquid_at([400.0, 118.0]).unwrap().velocity[0] > 100.0);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ChannelDef {
    /// Unique among a world's pools and channels.
    pub name: Option<String>,
    /// Points from left to right, in px. Two with one x make a step. The channel brings solid ground under them.
    /// With none, it is as long as its `surface`, and lies on the solids below that.
    pub bed: Vec<[f32; 2]>,
    /// The same for its surface at the start. It is dry beyond this, and where this is under the bed.
    pub surface: Vec<[f32; 2]>,
    /// About how wide each column is, in px. By default 6.
    pub column_width: f32,
    /// What it holds. By default water.
    pub liquid: LiquidId,
    /// How rough the bed is: a flow of speed u and depth h is slowed by `friction` u² / h. By default 0.01.
    pub friction: f32,
    /// The share of its speed that the liquid loses in a second besides. By default 0.1.
    pub damping: f32,
    /// Its left end.
    pub left: ChannelEnd,
    /// Its right end.
    pub right: ChannelEnd,
    /// The px² a second that come in at its left end, which is then not open. By default none.
    pub inflow: f32,
}
codec!(ChannelDef {
    name,
    bed,
    surface,
    column_width,
    liquid,
    friction,
    damping,
    left,
    right,
    inflow
});

impl ChannelDef {
    /// A dry bed between walls.
    pub fn new(bed: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self {
            name: None,
            bed: bed.into_iter().map(Into::into).collect(),
            surface: Vec::new(),
            column_width: 6.0,
            liquid: LiquidId::WATER,
            friction: 0.01,
            damping: 0.1,
            left: ChannelEnd::Wall,
            right: ChannelEnd::Wall,
            inflow: 0.0,
        }
    }

    /// Liquid with this surface, on whatever solids are below it when it is added.
    pub fn on_the_ground(surface: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new([[0.0; 2]; 0]).surface(surface)
    }

    /// Sets [`name`](#structfield.name).
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`surface`](#structfield.surface).
    #[must_use]
    pub fn surface(self, surface: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self { surface: surface.into_iter().map(Into::into).collect(), ..self }
    }

    setters!(column_width: f32, liquid: LiquidId, friction: f32, damping: f32, left: ChannelEnd, right: ChannelEnd, inflow: f32);

    pub(crate) fn check(&self) -> Result<()> {
        check_line("bed", &self.bed)?;
        check_line("surface", &self.surface)?;
        ensure(!self.outline().is_empty(), "a channel needs a bed, or a surface over the ground")?;
        let [left, right] = self.ends();
        in_range("a channel's length", to_px(right - left), 1.0, 2.0 * limits::EXTENT)?;
        in_range("column width", self.column_width, 0.5, 1024.0)?;
        check_count("columns", self.columns(), limits::COLUMNS)?;
        in_range("friction", self.friction, 0.0, 100.0)?;
        in_range("damping", self.damping, 0.0, 1000.0)?;
        in_range("inflow", self.inflow, 0.0, 1e7)?;
        let mut xs = self.bed.iter().chain(&self.surface).map(|point| point[0]);
        xs.try_for_each(|x| {
            let depth = height_at(&self.bed, x)
                .zip(height_at(&self.surface, x))
                .map_or(0.0, |(bed, surface)| bed - surface);
            in_range("a channel's depth", depth.at_least(0.0), 0.0, limits::CHANNEL_DEPTH)
        })
    }

    /// The line that says how long it is.
    pub(crate) fn outline(&self) -> &[[f32; 2]] {
        if self.bed.is_empty() { &self.surface } else { &self.bed }
    }

    /// In shape units.
    pub(crate) fn ends(&self) -> [i32; 2] {
        [self.outline()[0], self.outline()[self.outline().len() - 1]].map(|[x, _]| to_units(x))
    }

    pub(crate) fn columns(&self) -> u32 {
        let [left, right] = self.ends();
        ((to_px(right - left) / self.column_width + 0.5) as u32).max(1)
    }

    pub(crate) fn shifted(mut self, [right, down]: [f32; 2]) -> Self {
        self.bed
            .iter_mut()
            .chain(&mut self.surface)
            .for_each(|[x, y]| (*x, *y) = (*x + right, *y + down));
        self
    }

    /// The ground under its bed, and a wall at each closed end that starts wet.
    pub(crate) fn solids(&self) -> impl Iterator<Item = SolidDef> {
        let lowest = self.bed.iter().fold(f32::MIN, |lowest, point| lowest.at_least(point[1]));
        let floor = (lowest + THICKNESS).at_most(limits::EXTENT);
        let stretches = self.bed.array_windows().filter(move |[from, to]| {
            to_units(from[0]) < to_units(to[0]) && from[1].at_least(to[1]) + 1.0 < floor
        });
        let ground = stretches.map(move |&[from, to]| match from[1] == to[1] {
            true => SolidDef::rect(from, [to[0] - from[0], floor - from[1]]),
            false => SolidDef::polygon([from, to, [to[0], floor], [from[0], floor]]),
        });
        let ends = [(self.left, self.bed.first(), -THICKNESS), (self.right, self.bed.last(), 0.0)];
        let walls = ends.into_iter().filter_map(move |(end, point, aside)| {
            let &[x, bed] = point.filter(|point| {
                end == ChannelEnd::Wall && point[0].abs() + THICKNESS <= limits::EXTENT
            })?;
            let top = (height_at(&self.surface, x).filter(|&surface| surface < bed)? - FREEBOARD)
                .at_least(-limits::EXTENT);
            Some(SolidDef::rect([x + aside, top], [THICKNESS, floor - top]))
        });
        ground.chain(walls)
    }
}

fn check_line(what: &'static str, line: &[[f32; 2]]) -> Result<()> {
    line.iter().try_for_each(|&point| in_world(what, point))?;
    if line.len() == 1 {
        return Err(invalid(format!("a channel's {what} needs two points or more")));
    }
    match line.array_windows().zip(2..).find(|([from, to], _)| to[0] < from[0]) {
        Some(([_, [x, y]], number)) => Err(invalid(format!(
            "a channel's {what} doubles back at point {number}, ({x}, {y}): list the points from left to right"
        ))),
        None => Ok(()),
    }
}

/// The y of a line at `x`, unless that is beyond its ends.
pub(super) fn height_at(line: &[[f32; 2]], x: f32) -> Option<f32> {
    let next = line.partition_point(|point| point[0] < x);
    let &[right, to] = line.get(next)?;
    let Some(&[left, from]) = next.checked_sub(1).map(|last| &line[last]) else {
        return (right == x).then_some(to);
    };
    Some(from + (to - from) * ((x - left) / (right - left)))
}
