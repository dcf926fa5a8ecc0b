//! Solids, and the grid that finds them and the pools.

use std::sync::Arc;

use crate::base::codec::{Codec, Decoder, require};
use crate::base::grid::{Entries, Grid};
use crate::base::math::IRect;
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{Result, SolidId};

/// A rectangle that stops entities.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SolidDef {
    /// Its top left corner, in px.
    pub position: [f32; 2],
    /// Its width and height, in px.
    pub size: [f32; 2],
}

impl SolidDef {
    /// A solid with its top left corner at `position`.
    pub fn rect(position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), size: size.into() }
    }

    pub(crate) fn covering(area: IRect) -> Self {
        Self::rect(area.top_left(), area.size())
    }

    pub(crate) fn area(&self) -> Result<IRect> {
        IRect::checked(self.position, self.size)
    }
}

/// What covers an area of the grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Occupant {
    Solid,
    /// Part of the room that the pool with this index can fill.
    Pool(u32),
}

const SOLID: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
struct Solid {
    area: IRect,
    entries: Entries,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Terrain {
    solids: Arc<Table<SolidId, Solid>>,
    grid: Arc<Grid>,
    /// Changes whenever something enters the grid.
    pub additions: Tracked<()>,
    /// Nothing has ever reached lower. No result depends on it.
    pub deepest: i32,
}

impl Terrain {
    pub fn solid_count(&self) -> usize {
        self.solids.len()
    }

    pub fn solids(&self) -> impl Iterator<Item = (SolidId, IRect)> {
        self.solids.iter().map(|(id, solid)| (id, solid.area))
    }

    pub fn add_solid(&mut self, area: IRect) -> SolidId {
        let mut entries = Entries::default();
        self.occupy(area, Occupant::Solid, &mut entries);
        Arc::make_mut(&mut self.solids).insert(Solid { area, entries })
    }

    pub fn remove_solid(&mut self, id: SolidId) -> Result<IRect> {
        self.solids.get(id)?;
        let mut solid = Arc::make_mut(&mut self.solids).remove(id)?;
        self.vacate(&mut solid.entries);
        Ok(solid.area)
    }

    pub fn occupy(&mut self, area: IRect, occupant: Occupant, entries: &mut Entries) {
        let item = match occupant {
            Occupant::Solid => SOLID,
            Occupant::Pool(index) => index,
        };
        (*self.additions, self.deepest) = ((), self.deepest.max(area.bottom));
        Arc::make_mut(&mut self.grid).insert(area, item, entries);
    }

    pub fn vacate(&mut self, entries: &mut Entries) {
        Arc::make_mut(&mut self.grid).remove(entries);
    }

    /// Visits everything that overlaps `area`, in no set order.
    #[inline]
    pub fn query(&self, area: IRect, mut visit: impl FnMut(IRect, Occupant)) {
        self.grid.query(area, |area, item| {
            visit(area, if item == SOLID { Occupant::Solid } else { Occupant::Pool(item) });
        });
    }

    /// See [`Grid::fetch`]. Only pools are shown.
    pub fn fetch(&self, areas: &[IRect], mut pool: impl FnMut(usize, u32)) {
        self.grid.fetch(areas, |asker, item| {
            if item != SOLID {
                pool(asker, item);
            }
        });
    }

    /// Visits the solids that overlap `area`, in no set order.
    pub fn solids_in(&self, area: IRect, mut visit: impl FnMut(IRect)) {
        self.query(area, |area, occupant| {
            if occupant == Occupant::Solid {
                visit(area);
            }
        });
    }
}

impl Codec for Terrain {
    fn encode(&self, out: &mut Vec<u8>) {
        self.solids.encode_with(out, |_, solid, out| solid.area.encode(out));
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        let mut terrain = Self::default();
        let solids = Table::decode_with(input, |_, input| {
            let area = IRect::decode(input)?;
            require(area.is_sound(), "a solid outside the world")?;
            let mut entries = Entries::default();
            terrain.occupy(area, Occupant::Solid, &mut entries);
            Ok(Solid { area, entries })
        })?;
        Ok(Self { solids: Arc::new(solids), ..terrain })
    }
}
