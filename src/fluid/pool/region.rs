//! Liquid of any shape with its solids, described as a whole and turned into pools.

use std::collections::BTreeMap;

use super::banks::Banks;
use super::plan::{ChannelPlan, PoolPlan, RegionPlan};
use super::site::{Hold, Site};
use super::split::{SOLID, Stack, split};
use super::volumes::RegionVolumes;
use super::{Drawing, PoolDef, PoolSettings};
use crate::base::error::check_count;
use crate::base::grid::{Entries, Grid};
use crate::base::math::IRect;
use crate::base::sweep::Material;
use crate::base::{LiquidId, PoolId, Result, SolidId, limits};
use crate::fluid::channel::ChannelDef;
use crate::terrain::{SolidDef, SolidPlan};

/// Solids and liquid that enter and leave a world together: a cave, a scene or a whole level.
///
/// The solids that hold liquid are cut out of it, and what is left becomes pools with one surface each.
/// Where those touch, an opening joins them. Liquid stays where it was painted until a source, a
/// link or a change of level first disturbs that connected liquid.
///
/// ```
/// use millpond::{PoolSettings, RegionDef, World, WorldDef};
///
/// let rows = ["#....#", "#~~#~#", "#~~~~#", "######"];
/// let cave = RegionDef::new().cells("cave", [0.0, 0.0], 16.0, &rows, PoolSettings::default())?;
/// let mut world = World::new(WorldDef::default())?;
/// world.add_region(&cave)?;
/// assert_eq!(world.pools().map(|pool| pool.volume()).sum::<f64>(), 7.0 * 16.0 * 16.0);
/// assert!(world.find_pool("cave/0").is_some());
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RegionDef {
    /// The plain rectangles, of which a map has a great many, and then the rest.
    blocks: Vec<([f32; 2], [f32; 2])>,
    solids: Vec<(SolidDef, Option<String>)>,
    paints: Vec<Paint>,
    pools: Vec<PoolDef>,
    channels: Vec<ChannelDef>,
    falls: Vec<([[f32; 2]; 2], LiquidId)>,
    offset: [f32; 2],
    volumes: Option<RegionVolumes>,
}
codec!(RegionDef { blocks, solids, paints, pools, channels, falls, offset, volumes });

#[derive(Debug, Clone, PartialEq)]
struct Paint {
    name: String,
    settings: PoolSettings,
    rects: Vec<([f32; 2], [f32; 2])>,
}
codec!(Paint { name, settings, rects });

/// What was added to a world together, to be removed together.
#[derive(Debug, Clone)]
pub(crate) struct Region {
    pub pools: Vec<PoolId>,
    pub solids: Vec<SolidId>,
    /// Of its pools' shapes as it was added, wherever that was. A save of format 1 has none.
    pub fingerprint: Option<u64>,
    pub channels: Vec<PoolId>,
    /// That of its def, in shape units.
    pub offset: [i32; 2],
}
codec!(Region { pools, solids; since 2: fingerprint, channels, offset });

impl RegionDef {
    /// An empty region.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds solids.
    #[must_use]
    pub fn solids(mut self, solids: impl IntoIterator<Item = SolidDef>) -> Self {
        for solid in solids {
            match solid.is_plain() {
                true => self.blocks.push((solid.position, solid.size)),
                false => self.solids.push((solid, None)),
            }
        }
        self
    }

    /// Adds a solid that [`World::find_solid`](crate::World::find_solid) can find.
    #[must_use]
    pub fn named_solid(mut self, name: impl Into<String>, solid: SolidDef) -> Self {
        self.solids.push((solid, Some(name.into())));
        self
    }

    /// Paints rectangles of liquid, each a top left corner and a size, over any painted before.
    ///
    /// Paint with equal settings runs together, whatever its name. Pools are called `name/0`,
    /// `name/1` and so on from the top down, after the paint at their top left.
    #[must_use]
    pub fn paint(
        mut self,
        name: impl Into<String>,
        rects: impl IntoIterator<Item = ([f32; 2], [f32; 2])>,
        settings: PoolSettings,
    ) -> Self {
        self.paints.push(Paint { name: name.into(), settings, rects: rects.into_iter().collect() });
        self
    }

    /// Adds square cells drawn as text: `#` is solid, `~` liquid, and `.` or a space air.
    ///
    /// # Errors
    /// If a row holds any other character, `cell` is not a size, or a cell is outside the world.
    pub fn cells(
        self,
        name: impl Into<String>,
        top_left: impl Into<[f32; 2]>,
        cell: f32,
        rows: &[impl AsRef<str>],
        settings: PoolSettings,
    ) -> Result<Self> {
        let mut drawing = Drawing::new(top_left.into(), cell)?;
        rows.iter().try_for_each(|row| drawing.add_row(row.as_ref()))?;
        let solids = drawing.solids.into_iter().map(|(corner, size)| SolidDef::rect(corner, size));
        Ok(self.solids(solids).paint(name, drawing.liquid, settings))
    }

    /// Adds a rectangular pool. If solids cut it into several, the topmost keeps its name, and
    /// the rest are `name/1`, `name/2` and so on.
    #[must_use]
    pub fn pool(mut self, pool: PoolDef) -> Self {
        self.pools.push(pool);
        self
    }

    /// Adds a channel. The ground that it brings is cut out of the region's pools.
    #[must_use]
    pub fn channel(mut self, channel: ChannelDef) -> Self {
        self.channels.push(channel);
        self
    }

    /// Paints a waterfall over the rectangle with this top left corner and size. It falls for ever and
    /// churns the pool at its foot, but carries no volume.
    #[must_use]
    pub fn fall(
        mut self,
        position: impl Into<[f32; 2]>,
        size: impl Into<[f32; 2]>,
        liquid: LiquidId,
    ) -> Self {
        self.falls.push(([position.into(), size.into()], liquid));
        self
    }

    /// Moves everything in the region by this many px.
    #[must_use]
    pub fn offset(self, offset: impl Into<[f32; 2]>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Starts it with the liquid that this same region held when it was removed, at any offset. Those
    /// of another region are refused when it is added.
    #[must_use]
    pub fn volumes(self, volumes: RegionVolumes) -> Self {
        Self { volumes: Some(volumes), ..self }
    }

    pub(crate) fn plan(&self, liquids: usize) -> Result<RegionPlan> {
        check_count("pools", self.pools.len(), limits::POOLS)?;
        let blocks = self.blocks.iter().map(|&(corner, size)| IRect::checked(corner, size));
        let blocks = merge_downwards(blocks.collect::<Result<_>>()?);
        let solids = self.solids.iter().map(|(def, name)| SolidPlan::new(def, name.clone()));
        let mut plan =
            RegionPlan { blocks, solids: solids.collect::<Result<_>>()?, ..RegionPlan::default() };
        for def in &self.channels {
            def.check()?;
            PoolSettings::default().liquid(def.liquid).check(liquids)?;
            let first = plan.solids.len();
            plan.solids.extend(SolidPlan::all_sound(def.solids()));
            plan.channels.push(ChannelPlan { def: def.clone(), solids: first..plan.solids.len() });
        }
        if !self.pools.is_empty() || !self.paints.is_empty() {
            plan.banks = Banks::new(plan.solids.iter().flat_map(SolidPlan::banks))?;
        }
        let whole = self.pools.iter().map(|def| PoolPlan::from_def(def, liquids));
        let whole = whole.collect::<Result<Vec<_>>>()?;
        let walls = whole.iter().flat_map(|draft| draft.shape.walls());
        let cutters: Vec<_> =
            plan.blocks.iter().copied().chain(plan.banks.rows()).chain(walls).collect();
        if !whole.is_empty() {
            let mut grid = Grid::default();
            cutters.iter().for_each(|&area| grid.insert(area, 0, &mut Entries::default()));
            whole.into_iter().try_for_each(|draft| plan.add_cut(draft, &grid))?;
        }
        self.add_paint(&mut plan, cutters, liquids)?;
        for &([corner, size], liquid) in &self.falls {
            PoolSettings::default().liquid(liquid).check(liquids)?;
            plan.falls.push((IRect::checked(corner, size)?, liquid));
        }
        plan.shift(self.offset)?;
        self.volumes.as_ref().map_or(Ok(()), |volumes| plan.refill(volumes, liquids))?;
        Ok(plan)
    }

    fn add_paint(&self, plan: &mut RegionPlan, solids: Vec<IRect>, liquids: usize) -> Result<()> {
        if self.paints.is_empty() {
            return Ok(());
        }
        let mut rects: Vec<_> = solids.into_iter().map(|area| (area, SOLID)).collect();
        for (paint, material) in self.paints.iter().zip(1..) {
            paint.settings.check(liquids)?;
            for &(corner, size) in &paint.rects {
                rects.push((IRect::checked(corner, size)?, material));
            }
        }
        let paint = |material: Material| self.paints.get((material as usize).wrapping_sub(1));
        let settings = |material| paint(material).map(|paint| &paint.settings);
        let alike = |a, b| a == b || settings(a).is_some() && settings(a) == settings(b);
        let (stacks, mut openings) = split(&rects, alike, &mut plan.work)?;
        let liquid = |pool: u32| settings(stacks[pool as usize].material).map(|it| it.liquid);
        openings.retain(|opening| liquid(opening.pools[0]) == liquid(opening.pools[1]));
        plan.add_openings(openings);
        let mut counts = BTreeMap::new();
        for Stack { areas, vents, rest, material } in stacks {
            let paint = &self.paints[material as usize - 1];
            let count = counts.entry(&paint.name).or_insert(0);
            let name = format!("{}/{count}", paint.name);
            *count += 1;
            let shape = plan.shape(areas, vents, rest);
            plan.drafts.push(PoolPlan {
                site: Site::new(Hold::Painted),
                ..PoolPlan::new(Some(name), paint.settings, shape, rest)
            });
        }
        Ok(())
    }
}

/// Joins solids of one width that stand on each other, as the rows of a tile map do.
fn merge_downwards(mut solids: Vec<IRect>) -> Vec<IRect> {
    solids.sort_unstable_by_key(|area| (area.left, area.right, area.top, area.bottom));
    solids.dedup_by(|lower, upper| {
        let joins =
            (lower.left, lower.right) == (upper.left, upper.right) && lower.top <= upper.bottom;
        if joins {
            *upper = upper.union(*lower);
        }
        joins
    });
    solids
}
