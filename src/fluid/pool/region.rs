//! Liquid of any shape with its solids, described as a whole and turned into pools.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use super::split::{Opening, SOLID, Stack, split};
use super::{Drawing, PoolDef, PoolSettings, Pools, Shape};
use crate::base::error::{check_count, ensure, in_world, invalid};
use crate::base::grid::{Entries, Grid};
use crate::base::math::{EDGE, IRect, to_units};
use crate::base::sweep::Material;
use crate::base::{Error, PoolId, Result, SolidId, limits};
use crate::terrain::{SolidDef, Terrain};

/// Solids and liquid that enter and leave a world together: a cave, a scene or a whole level.
///
/// The solids are cut out of the liquid, and what is left becomes pools with one surface each.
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
    solids: Vec<SolidDef>,
    paints: Vec<Paint>,
    pools: Vec<PoolDef>,
    offset: [f32; 2],
    volumes: Option<RegionVolumes>,
}

#[derive(Debug, Clone, PartialEq)]
struct Paint {
    name: String,
    settings: PoolSettings,
    rects: Vec<([f32; 2], [f32; 2])>,
}

/// What a removed region's pools held, exactly. See [`RegionDef::volumes`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RegionVolumes {
    /// See [`Region::fingerprint`].
    pub(crate) fingerprint: Option<u64>,
    pub(crate) pools: Vec<Held>,
}

/// What one pool held, and had room for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Held {
    pub volume: i64,
    pub capacity: i64,
    /// Whether its liquid was still on the move.
    pub unsettled: bool,
}

/// What was added to a world together, to be removed together.
#[derive(Debug, Clone)]
pub(crate) struct Region {
    pub pools: Vec<PoolId>,
    pub solids: Vec<SolidId>,
    /// Of its pools' shapes as it was added, wherever that was. A save of format 1 has none.
    pub fingerprint: Option<u64>,
}
codec!(Region { pools, solids; since 2: fingerprint });

/// A pool that has passed its checks and is ready to add.
#[derive(Debug)]
pub(crate) struct PoolPlan {
    pub name: Option<String>,
    pub settings: PoolSettings,
    pub shape: Shape,
    pub volume: i64,
    pub unsettled: bool,
}

/// A region that has passed its checks. Openings name pools by their place in `drafts`.
#[derive(Debug, Default)]
pub(crate) struct RegionPlan {
    pub solids: Vec<IRect>,
    pub drafts: Vec<PoolPlan>,
    pub openings: Vec<Opening>,
    /// Runs that have been cut so far.
    pub work: usize,
}

impl PoolPlan {
    fn new(name: Option<String>, settings: PoolSettings, shape: Shape, level: i32) -> Self {
        let volume = shape.volume_below(level.into());
        Self { name, settings, shape, volume, unsettled: false }
    }

    pub fn from_def(def: &PoolDef, liquids: usize) -> Result<Self> {
        def.settings.check(liquids)?;
        let (shape, level) = def.shape()?;
        Ok(Self::new(def.name.clone(), def.settings, shape, level))
    }
}

impl RegionDef {
    /// An empty region.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds solids.
    #[must_use]
    pub fn solids(mut self, solids: impl IntoIterator<Item = SolidDef>) -> Self {
        self.solids.extend(solids);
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

    /// Moves everything in the region by this many px.
    #[must_use]
    pub fn offset(self, offset: impl Into<[f32; 2]>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Starts the pools with what they held when this same region was removed, at any offset. Those
    /// of another region are refused when it is added.
    #[must_use]
    pub fn volumes(self, volumes: RegionVolumes) -> Self {
        Self { volumes: Some(volumes), ..self }
    }

    pub(crate) fn plan(&self, liquids: usize) -> Result<RegionPlan> {
        check_count("pools", self.pools.len(), limits::POOLS)?;
        let solids = self.solids.iter().map(SolidDef::area).collect::<Result<_>>()?;
        let mut plan = RegionPlan { solids: merge_downwards(solids), ..RegionPlan::default() };
        let whole = self.pools.iter().map(|def| PoolPlan::from_def(def, liquids));
        let whole = whole.collect::<Result<Vec<_>>>()?;
        let walls = whole.iter().flat_map(|draft| draft.shape.walls());
        let cutters: Vec<_> = plan.solids.iter().copied().chain(walls).collect();
        if !whole.is_empty() {
            let mut grid = Grid::default();
            cutters.iter().for_each(|&area| grid.insert(area, 0, &mut Entries::default()));
            whole.into_iter().try_for_each(|draft| plan.add_cut(draft, &grid))?;
        }
        self.add_paint(&mut plan, cutters, liquids)?;
        plan.shift(self.offset)?;
        self.volumes.as_ref().map_or(Ok(()), |volumes| plan.refill(volumes))?;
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
            let shape = Shape::new(areas, vents, rest);
            plan.drafts.push(PoolPlan::new(Some(name), paint.settings, shape, rest));
        }
        Ok(())
    }
}

impl RegionPlan {
    /// Checks it against the limits and the names of the world that it is for.
    pub fn check_fits(&self, pools: &Pools, terrain: &Terrain) -> Result<()> {
        check_count("pools", pools.table.len() + self.drafts.len(), limits::POOLS)?;
        check_count("solids", terrain.solid_count() + self.solids.len(), limits::SOLIDS)?;
        let columns = self.drafts.iter().map(|draft| draft.shape.columns(&draft.settings));
        pools.check_columns(0, columns.fold(0, usize::saturating_add).min(u32::MAX as usize))?;
        let mut names =
            Vec::from_iter(self.drafts.iter().filter_map(|draft| draft.name.as_deref()));
        names.iter().try_for_each(|&name| pools.names.check_unused("pool", Some(name)))?;
        names.sort_unstable();
        let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
        twice
            .map_or(Ok(()), |pair| Err(Error::NameTaken { kind: "pool", name: pair[0].to_owned() }))
    }

    /// For each pool, the first of those that openings connect it to.
    pub fn bodies(&self) -> Vec<u32> {
        let mut bodies: Vec<u32> = (0..self.drafts.len() as u32).collect();
        for opening in &self.openings {
            let [a, b] = opening.pools.map(|mut pool| {
                while bodies[pool as usize] != pool {
                    bodies[pool as usize] = bodies[bodies[pool as usize] as usize];
                    pool = bodies[pool as usize];
                }
                pool
            });
            bodies[a.max(b) as usize] = a.min(b);
        }
        // Each points to an earlier pool, which is already resolved.
        (0..bodies.len()).for_each(|pool| bodies[pool] = bodies[bodies[pool] as usize]);
        bodies
    }

    /// For pools that are about to be added, numbered from the first of them.
    fn add_openings(&mut self, openings: Vec<Opening>) {
        let first = self.drafts.len() as u32;
        let renumber =
            |opening: Opening| Opening { pools: opening.pools.map(|pool| first + pool), ..opening };
        self.openings.extend(openings.into_iter().map(renumber));
    }

    /// Adds a rectangular pool, less the solids that stand in its liquid.
    fn add_cut(&mut self, whole: PoolPlan, solids: &Grid) -> Result<()> {
        let (room, rest) = (whole.shape.top(), whole.shape.rest);
        let level = whole.shape.surface_of(whole.volume).1 as i32;
        let liquid = IRect { top: rest.min(level), ..room };
        let mut rects = vec![(liquid, 1)];
        solids.query(liquid, |solid, _| rects.push((solid.intersection(liquid), SOLID)));
        // An ocean's islands only block entities: cutting it would give it ends.
        if rects.len() == 1 || whole.shape.endless {
            self.drafts.push(whole);
            return Ok(());
        }
        self.solids.extend(whole.shape.walls());
        let (stacks, openings) = split(&rects, |a, b| a == b, &mut self.work)?;
        check_count("pools", self.drafts.len() + stacks.len(), limits::POOLS)?;
        let named = whole.name.as_ref().map_or(String::new(), |name| format!(" {name:?}"));
        ensure(!stacks.is_empty(), &format!("solids cover all of the pool{named}"))?;
        self.add_openings(openings);
        for (number, Stack { mut areas, .. }) in stacks.into_iter().enumerate() {
            let (top, mut vents) = (areas[0], Vec::new());
            if top.top == liquid.top {
                areas[0].top = room.top;
                vents.extend((!whole.shape.is_sealed()).then_some([top.left, top.right]));
            }
            let name = whole.name.as_ref().map(|name| match number {
                0 => name.clone(),
                _ => format!("{name}/{number}"),
            });
            let own_rest = rest.clamp(top.top, areas[areas.len() - 1].bottom - 1);
            let shape = Shape::new(areas, vents, own_rest);
            self.drafts.push(PoolPlan::new(name, whole.settings, shape, level));
        }
        Ok(())
    }

    fn shift(&mut self, offset: [f32; 2]) -> Result<()> {
        in_world("offset", offset)?;
        let offset = offset.map(to_units);
        if offset == [0; 2] {
            return Ok(());
        }
        let outside = || invalid("the offset moves the region out of the world");
        for solid in &mut self.solids {
            *solid =
                Some(solid.shifted(offset)).filter(|area| area.is_sound()).ok_or_else(outside)?;
        }
        for draft in &mut self.drafts {
            draft.shape = draft.shape.shifted(offset).ok_or_else(outside)?;
            draft.volume = draft.volume.min(draft.shape.capacity());
        }
        self.openings.iter_mut().for_each(|opening| opening.gap = opening.gap.shifted(offset));
        Ok(())
    }

    fn refill(&mut self, volumes: &RegionVolumes) -> Result<()> {
        let is_own = volumes.fingerprint.is_none_or(|theirs| theirs == self.fingerprint());
        let is_own = is_own && volumes.pools.len() == self.drafts.len();
        ensure(is_own, "the volumes are those of another region")?;
        for (draft, held) in self.drafts.iter_mut().zip(&volumes.pools) {
            // Only what was under pressure may be over its capacity again.
            let fits = held.volume.min(held.capacity) <= draft.shape.capacity()
                && held.volume <= draft.shape.most_volume();
            ensure(fits, "the volumes hold more than this region's pools have room for")?;
            (draft.volume, draft.unsettled) = (held.volume, held.unsettled);
        }
        Ok(())
    }

    pub fn fingerprint(&self) -> u64 {
        let (mut hasher, first) = (Xxh3::new(), self.drafts.first().map(|draft| &draft.shape));
        for Shape { spans, rest, bounds, .. } in self.drafts.iter().map(|draft| &draft.shape) {
            let [x, y] = first.map_or([0; 2], |first| [first.bounds.left, first.rest]);
            // Room with no top ends at the world's edge, and an ocean never moves sideways.
            let x = if bounds.left == -EDGE || x == -EDGE { bounds.left } else { x };
            for area in spans.iter().map(|span| span.area) {
                let top = if area.top == -EDGE { *rest } else { area.top };
                let sides = [area.left - x, top - y, area.right - x, area.bottom - y];
                hasher.update(sides.map(i32::to_le_bytes).as_flattened());
            }
        }
        hasher.digest()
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
