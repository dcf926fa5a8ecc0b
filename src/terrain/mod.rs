//! Solids, and the grid that finds them and the pools.

mod def;
mod dig;
mod movers;
mod solid;

use std::sync::Arc;

pub use def::SolidDef;
pub(crate) use def::USUAL_FRICTION;
use movers::{Course, Mover};
pub(crate) use movers::{Move, Movers};
use solid::Solid;
pub(crate) use solid::{NO_SOLID, Slice, SolidPlan};

use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::grid::{Entries, Grid};
use crate::base::math::IRect;
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{Result, SolidId};

/// What covers an area of the grid, by index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Occupant {
    /// A plain rectangle that fills the area. A basin's wall has [`NO_SOLID`].
    Block(u32),
    /// Any other solid, which is somewhere in the area.
    Detailed(u32),
    /// Part of the room that a pool can fill.
    Pool(u32),
    /// The same for a channel, by the index of its pool.
    Channel(u32),
}

const BLOCK: u32 = 1 << 31;
const DETAILED: u32 = 1 << 30;
const CHANNEL: u32 = 1 << 29;

impl Occupant {
    #[inline]
    fn of(item: u32) -> Self {
        match item {
            BLOCK.. => Self::Block(item - BLOCK),
            DETAILED.. => Self::Detailed(item - DETAILED),
            CHANNEL.. => Self::Channel(item - CHANNEL),
            _ => Self::Pool(item),
        }
    }
}

/// Where a solid is to be found.
#[derive(Debug, Clone, Copy)]
enum Filing {
    Grid(Entries),
    Mover { slot: u32 },
}

#[derive(Debug, Default)]
pub(crate) struct Terrain {
    solids: Arc<Table<SolidId, (Solid, Filing)>>,
    pub names: Arc<Names>,
    pub offcuts: Arc<dig::Offcuts>,
    grid: Arc<Grid>,
    pub movers: Tracked<Movers>,
    /// Changes whenever something enters the grid.
    pub additions: Tracked<()>,
    /// Nothing has ever reached lower. No result depends on it.
    pub deepest: i32,
}
reusing_clone!(Terrain { solids, names, offcuts, grid, movers, additions, deepest });

impl Terrain {
    pub fn solid_count(&self) -> usize {
        self.solids.len()
    }

    pub fn solid_ids(&self) -> impl Iterator<Item = SolidId> {
        self.solids.iter().map(|(id, _)| id)
    }

    pub fn solid_id(&self, index: u32) -> Option<SolidId> {
        (index < NO_SOLID).then(|| self.solids.id_at(index))
    }

    /// `None` unless the solid with this index is a mover.
    pub fn mover_slot(&self, solid: u32) -> Option<u32> {
        match self.solids[solid].1 {
            Filing::Mover { slot } => Some(slot),
            Filing::Grid(_) => None,
        }
    }

    fn mover(&self, solid: u32) -> Option<&Mover> {
        self.mover_slot(solid).map(|slot| &self.movers.slots[slot])
    }

    /// As it stands now.
    pub fn solid(&self, id: SolidId) -> Result<SolidDef> {
        let (solid, _) = self.solids.get(id)?;
        let course = self.mover(id.index()).map_or(Course::default(), |mover| mover.course);
        Ok(solid.def(course.shift()).velocity(course.velocity).travel(course.travel))
    }

    /// The box around a solid, and the one that it is filed under.
    pub fn area_and_zone(&self, id: SolidId) -> Result<[IRect; 2]> {
        let (solid, _) = self.solids.get(id)?;
        Ok(self.mover(id.index()).map_or([solid.area; 2], |mover| [mover.area, mover.zone]))
    }

    pub fn add_solid(&mut self, SolidPlan { name, solid, course }: SolidPlan) -> SolidId {
        let index = self.solids.next_id().index();
        let filing = self.file(index, &solid, course);
        name.into_iter().for_each(|name| Arc::make_mut(&mut self.names).insert(index, name));
        Arc::make_mut(&mut self.solids).insert((solid, filing))
    }

    pub fn replace_solid(&mut self, id: SolidId, plan: SolidPlan) -> Result<()> {
        self.unfile(id)?;
        let filing = self.file(id.index(), &plan.solid, plan.course);
        Arc::make_mut(&mut self.solids)[id.index()] = (plan.solid, filing);
        Ok(())
    }

    /// Returns the plan to replace the solid by, if it must first become a mover.
    pub fn set_velocity(&mut self, id: SolidId, velocity: [f32; 2]) -> Result<Option<SolidPlan>> {
        let ((solid, filing), course) = (self.solids.get(id)?, Course::checked(velocity, None)?);
        if let Filing::Mover { slot } = *filing {
            self.movers.set_velocity(slot, velocity);
            return Ok(None);
        }
        Ok((velocity != [0.0; 2]).then(|| SolidPlan {
            name: None,
            solid: solid.detailed(),
            course: Some(course),
        }))
    }

    pub fn remove_solid(&mut self, id: SolidId) -> Result<()> {
        self.unfile(id)?;
        self.names.forget(id.index());
        if self.offcuts.root_of(id) != id {
            Arc::make_mut(&mut self.offcuts).remove(id);
        }
        Arc::make_mut(&mut self.solids).remove(id).map(drop)
    }

    /// Each solid that is in `hole` and does not move, in id order, with what digging would leave of it.
    pub fn plan_dig(&self, hole: IRect) -> Vec<(SolidId, Vec<SolidPlan>)> {
        let mut solids = Vec::new();
        self.slices_in(hole, |slice| {
            solids.extend(
                self.solid_id(slice.solid)
                    .filter(|_| slice.moved.is_none() && slice.shape.overlaps(hole)),
            )
        });
        solids.sort_unstable();
        solids.dedup();
        let left_of = |id: SolidId| {
            self.slices_of(id.index()).flat_map(|slice| dig::around(slice, hole)).collect()
        };
        solids.into_iter().map(|id| (id, left_of(id))).collect()
    }

    /// Puts `parts` in the place of a solid. The first has its id and name.
    pub fn break_up(&mut self, id: SolidId, parts: Vec<SolidPlan>) -> Result<()> {
        let (root, mut parts) = (self.offcuts.root_of(id), parts.into_iter());
        let Some(first) = parts.next() else { return self.remove_solid(id) };
        for part in parts {
            let offcut = self.add_solid(part);
            Arc::make_mut(&mut self.offcuts).insert(offcut, root);
        }
        self.replace_solid(id, first)
    }

    fn file(&mut self, index: u32, solid: &Solid, course: Option<Course>) -> Filing {
        if let Some(course) = course {
            return Filing::Mover { slot: self.movers.insert(index, solid.area, course) };
        }
        let occupant = if solid.detail.is_some() { Occupant::Detailed } else { Occupant::Block };
        let mut entries = Entries::default();
        self.occupy(solid.area, occupant(index), &mut entries);
        Filing::Grid(entries)
    }

    fn unfile(&mut self, id: SolidId) -> Result<()> {
        match self.solids.get(id)?.1 {
            Filing::Grid(mut entries) => self.vacate(&mut entries),
            Filing::Mover { slot } => self.movers.remove(slot),
        }
        Ok(())
    }

    pub fn occupy(&mut self, area: IRect, occupant: Occupant, entries: &mut Entries) {
        let item = match occupant {
            Occupant::Block(index) => BLOCK + index,
            Occupant::Detailed(index) => DETAILED + index,
            Occupant::Channel(index) => CHANNEL + index,
            Occupant::Pool(index) => index,
        };
        (*self.additions, self.deepest) = ((), self.deepest.max(area.bottom));
        Arc::make_mut(&mut self.grid).insert(area, item, entries);
    }

    pub fn vacate(&mut self, entries: &mut Entries) {
        Arc::make_mut(&mut self.grid).remove(entries);
    }

    /// Visits everything but movers that overlaps `area`, in no set order.
    #[inline]
    pub fn query(&self, area: IRect, mut visit: impl FnMut(IRect, Occupant)) {
        self.grid.query(area, |area, item| visit(area, Occupant::of(item)));
    }

    /// The indices of the pools in `area`, in order.
    pub fn pools_in(&self, area: IRect) -> Vec<u32> {
        let mut pools = Vec::new();
        self.query(area, |_, occupant| {
            if let Occupant::Pool(pool) = occupant {
                pools.push(pool)
            }
        });
        pools.sort_unstable();
        pools.dedup();
        pools
    }

    /// Visits each zone that overlaps `area` with the index of its mover, in no set order.
    #[inline]
    pub fn query_movers(&self, area: IRect, visit: impl FnMut(IRect, u32)) {
        if !self.movers.is_empty() {
            self.movers.zones.query(area, visit);
        }
    }

    /// See [`Grid::fetch`]. Only pools are shown.
    pub fn fetch(&self, areas: &[IRect], mut pool: impl FnMut(usize, u32)) {
        self.grid.fetch(areas, |asker, item| {
            if let Occupant::Pool(index) = Occupant::of(item) {
                pool(asker, index);
            }
        });
    }

    /// From left to right.
    pub fn slices_of(&self, solid: u32) -> impl Iterator<Item = Slice> {
        let mover = self.mover(solid);
        let shift = mover.map_or([0; 2], |mover| mover.course.shift());
        self.solids[solid].0.slices(solid, shift, mover.map(|mover| mover.moved))
    }

    /// Visits those of a solid's slices whose [`swept`](Slice::swept) boxes overlap `area`.
    #[inline(never)]
    pub fn slices_near(&self, solid: u32, area: IRect, visit: &mut dyn FnMut(Slice)) {
        self.slices_of(solid).filter(|slice| slice.swept().overlaps(area)).for_each(visit);
    }

    /// The same for all solids, in no set order.
    pub fn slices_in(&self, area: IRect, mut visit: impl FnMut(Slice)) {
        self.query(area, |found, occupant| match occupant {
            Occupant::Block(solid) => visit(Slice::plain(found, solid)),
            Occupant::Detailed(solid) => self.slices_near(solid, area, &mut visit),
            Occupant::Pool(_) | Occupant::Channel(_) => {}
        });
        self.query_movers(area, |_, solid| self.slices_near(solid, area, &mut visit));
    }

    /// The y of the first ground that holds liquid on a `line`, which is one unit wide. It may begin in that.
    pub fn ground_on(&self, line: IRect) -> Option<i32> {
        let mut first = None::<i32>;
        self.slices_in(line, |slice| {
            if slice.holds_liquid() && slice.shape.overlaps(line) {
                let top = (slice.shape.span_at(line.left.into())[0] as i32).max(line.top);
                first = Some(first.map_or(top, |first| first.min(top)));
            }
        });
        first
    }

    /// Whether any of `area` is in a slice that `counts`.
    pub fn is_solid_in(&self, area: IRect, counts: impl Fn(&Slice) -> bool) -> bool {
        let mut found = false;
        self.slices_in(area, |slice| found |= counts(&slice) && slice.shape.overlaps(area));
        found
    }
}

impl Encode for Terrain {
    fn encode(&self, out: &mut impl Encoder) {
        self.solids.encode_with(out, |index, (solid, _), out| {
            solid.encode(out);
            out.field("course", &self.mover(index).map(|mover| mover.course));
        });
        self.names.encode::<SolidId>(out);
        self.offcuts.encode(out);
    }
}

impl Decode for Terrain {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let mut terrain = Self::default();
        let solids = Table::decode_with(input, |id: SolidId, input| {
            let (solid, course) = (Solid::decode(input)?, input.since::<Option<Course>>(2)?);
            let is_sound = |course: Course| course.is_sound(solid.area) && solid.detail.is_some();
            require(course.is_none_or(is_sound), "a solid on an impossible course")?;
            let filing = terrain.file(id.index(), &solid, course);
            Ok((solid, filing))
        })?;
        let names = input.since::<Names>(2)?.within(&solids)?;
        Ok(Self { solids: Arc::new(solids), names, offcuts: input.since(2)?, ..terrain })
    }
}
