//! Pools and solids that have passed their checks, and are ready to add together.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::banks::Banks;
use super::site::Site;
use super::split::{Opening, SOLID, Stack, split};
use super::volumes::{Loose, RegionVolumes};
use super::{PoolDef, PoolSettings, Pools, Shape};
use crate::base::error::{check_count, ensure, in_world, invalid};
use crate::base::grid::Grid;
use crate::base::math::{EDGE, IRect, to_px, to_units};
use crate::base::names::Names;
use crate::base::{Error, LiquidId, Result, limits};
use crate::fluid::channel::ChannelDef;
use crate::fluid::ripple::RippleDef;
use crate::terrain::{SolidPlan, Terrain};

/// A pool that has passed its checks and is ready to add.
#[derive(Debug)]
pub(crate) struct PoolPlan {
    pub name: Option<String>,
    pub settings: PoolSettings,
    pub shape: Shape,
    pub volume: i64,
    pub unsettled: bool,
    pub site: Site,
}

/// A channel that has passed its checks.
#[derive(Debug)]
pub(crate) struct ChannelPlan {
    pub def: ChannelDef,
    /// Which of its region's `solids` it brings.
    pub solids: Range<usize>,
}

impl ChannelPlan {
    /// The pool that stands for it, as yet empty. Its datum is the lowest point of its surface.
    pub fn pool(&self) -> PoolPlan {
        let (def, [left, right]) = (&self.def, self.def.ends());
        let line = if def.surface.is_empty() { &def.bed } else { &def.surface };
        let datum = line
            .iter()
            .map(|point| to_units(point[1].round()))
            .max()
            .unwrap_or(0)
            .min(EDGE - to_units(1.0));
        let shape = Shape::new(
            vec![IRect { left, top: -EDGE, right, bottom: EDGE }],
            vec![[left, right]],
            datum,
        );
        let settings = PoolSettings::default()
            .liquid(def.liquid)
            .ripples(RippleDef::default().column_count(def.columns()));
        PoolPlan {
            name: def.name.clone(),
            settings,
            shape,
            volume: 0,
            unsettled: false,
            site: Site { is_channel: true, ..Site::default() },
        }
    }
}

/// In one place, in volume units.
const MOST_LOOSE: i64 = 1 << 58;

/// A region that has passed its checks. Openings name pools by their place in `drafts`.
#[derive(Debug, Default)]
pub(crate) struct RegionPlan {
    pub blocks: Vec<IRect>,
    pub solids: Vec<SolidPlan>,
    pub drafts: Vec<PoolPlan>,
    pub openings: Vec<Opening>,
    pub falls: Vec<(IRect, LiquidId)>,
    pub channels: Vec<ChannelPlan>,
    /// How far all of it has been moved.
    pub offset: [i32; 2],
    pub loose: Vec<Loose>,
    /// Runs that have been cut so far.
    pub work: usize,
    pub(super) banks: Banks,
}

impl PoolPlan {
    pub(super) fn new(
        name: Option<String>,
        settings: PoolSettings,
        shape: Shape,
        level: i32,
    ) -> Self {
        let volume = shape.volume_below(level.into());
        Self { name, settings, shape, volume, unsettled: false, site: Site::default() }
    }

    pub fn from_def(def: &PoolDef, liquids: usize) -> Result<Self> {
        def.settings.check(liquids)?;
        let (shape, level) = def.shape()?;
        Ok(Self::new(def.name.clone(), def.settings, shape, level))
    }
}

impl RegionPlan {
    /// Checks it against the limits and the names of the world that it is for.
    pub fn check_fits(&self, pools: &Pools, terrain: &Terrain) -> Result<()> {
        check_count(
            "pools",
            pools.table.len() + self.drafts.len() + self.channels.len(),
            limits::POOLS,
        )?;
        check_count(
            "solids",
            terrain.solid_count() + self.blocks.len() + self.solids.len(),
            limits::SOLIDS,
        )?;
        let columns = self.drafts.iter().map(|draft| draft.shape.columns(&draft.settings));
        let columns = columns.chain(self.channels.iter().map(|plan| plan.def.columns() as usize));
        pools.check_columns(0, columns.fold(0, usize::saturating_add).min(u32::MAX as usize))?;
        check_names(
            "pool",
            &pools.names,
            self.drafts
                .iter()
                .map(|draft| &draft.name)
                .chain(self.channels.iter().map(|plan| &plan.def.name)),
        )?;
        check_names("solid", &terrain.names, self.solids.iter().map(|solid| &solid.name))
    }

    pub fn of_pools(drafts: Vec<PoolPlan>) -> Self {
        Self { drafts, ..Self::default() }
    }

    pub fn of_solid(solid: SolidPlan) -> Self {
        Self { solids: vec![solid], ..Self::default() }
    }

    pub(super) fn shape(&self, areas: Vec<IRect>, vents: Vec<[i32; 2]>, rest: i32) -> Shape {
        let rooms = self.banks.rooms(&areas);
        Shape::new(areas, vents, rest).with_rooms(rooms)
    }

    /// For pools that are about to be added, numbered from the first of them.
    pub(super) fn add_openings(&mut self, openings: Vec<Opening>) {
        let first = self.drafts.len() as u32;
        let renumber =
            |opening: Opening| Opening { pools: opening.pools.map(|pool| first + pool), ..opening };
        self.openings.extend(openings.into_iter().map(renumber));
    }

    /// Adds a rectangular pool, less the solids that stand in its liquid.
    pub(super) fn add_cut(&mut self, whole: PoolPlan, solids: &Grid) -> Result<()> {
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
        self.blocks.extend(whole.shape.walls());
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
            let shape = self.shape(areas, vents, own_rest);
            self.drafts.push(PoolPlan::new(name, whole.settings, shape, level));
        }
        Ok(())
    }

    pub(super) fn shift(&mut self, offset: [f32; 2]) -> Result<()> {
        in_world("offset", offset)?;
        let offset = offset.map(to_units);
        self.offset = offset;
        if offset == [0; 2] {
            return Ok(());
        }
        let outside = || invalid("the offset moves the region out of the world");
        let solids = self.solids.iter_mut().map(|plan| &mut plan.solid.area);
        for solid in self
            .blocks
            .iter_mut()
            .chain(solids)
            .chain(self.falls.iter_mut().map(|fall| &mut fall.0))
        {
            *solid =
                Some(solid.shifted(offset)).filter(|area| area.is_sound()).ok_or_else(outside)?;
        }
        for draft in &mut self.drafts {
            draft.shape = draft.shape.shifted(offset).ok_or_else(outside)?;
            draft.volume = draft.volume.min(draft.shape.capacity());
        }
        for plan in &mut self.channels {
            plan.def = plan.def.clone().shifted(offset.map(to_px));
            plan.def.check()?;
        }
        self.openings.iter_mut().for_each(|opening| opening.gap = opening.gap.shifted(offset));
        Ok(())
    }

    pub(super) fn refill(&mut self, volumes: &RegionVolumes, liquids: usize) -> Result<()> {
        let is_own = volumes.fingerprint.is_none_or(|theirs| theirs == self.fingerprint());
        let is_own = is_own && volumes.pools.len() == self.drafts.len();
        ensure(is_own, "the volumes are those of another region")?;
        for (draft, held) in self.drafts.iter_mut().zip(&volumes.pools) {
            let room = draft.shape.capacity();
            // Only what was under pressure may be over its capacity again.
            let fits =
                held.volume.min(held.capacity) <= room && held.volume <= draft.shape.most_volume();

            // A painted pool that has grown is a declared one once the game has shut an opening of it.
            let has_grown = (held.may_grow || draft.site.is_room()) && held.volume < MOST_LOOSE;
            ensure(
                held.volume >= 0 && (fits || has_grown),
                "the volumes hold more than this region's pools have room for",
            )?;
            let over = if fits { 0 } else { held.volume - room };
            self.loose.extend(
                (over > 0).then(|| Loose::on(draft.shape.floor(), draft.settings.liquid, over)),
            );
            (draft.volume, draft.unsettled) = (held.volume - over, held.unsettled);
        }
        for loose in volumes.loose.iter().map(|loose| loose.shifted(self.offset)) {
            PoolSettings::default().liquid(loose.liquid).check(liquids)?;
            let is_sound = loose.cell.iter().all(|at| (-EDGE..EDGE - 1).contains(at))
                && (0..MOST_LOOSE).contains(&loose.volume);
            ensure(
                is_sound,
                "the volumes have liquid outside the world, or more than it can hold",
            )?;
            self.loose.push(loose);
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

fn check_names<'a>(
    kind: &'static str,
    taken: &Names,
    new: impl Iterator<Item = &'a Option<String>>,
) -> Result<()> {
    let mut names = Vec::from_iter(new.flatten());
    names.iter().try_for_each(|name| taken.check_unused(kind, Some(name)))?;
    names.sort_unstable();
    let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
    twice.map_or(Ok(()), |pair| Err(Error::NameTaken { kind, name: pair[0].clone() }))
}
