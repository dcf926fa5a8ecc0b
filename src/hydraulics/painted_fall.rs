//! Waterfalls that a level paints. They fall for ever, and carry no volume.

use std::sync::Arc;

use super::editor::{FluidEditor, Waterfall};
use crate::base::codec::{Decoder, Encoder, require};
use crate::base::math::{IRect, UNITS, to_px};
use crate::base::{LiquidId, PoolId, RegionId, Result};
use crate::terrain::Occupant;

#[derive(Debug, Clone, Copy)]
struct PaintedFall {
    region: RegionId,
    area: IRect,
    liquid: LiquidId,
}
codec!(PaintedFall { region, area, liquid });

#[derive(Debug, Clone, Default)]
pub(crate) struct PaintedFalls(Arc<Vec<PaintedFall>>);

impl PaintedFalls {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, region: RegionId, (area, liquid): (IRect, LiquidId)) {
        Arc::make_mut(&mut self.0).push(PaintedFall { region, area, liquid });
    }

    pub fn remove_those_of(&mut self, region: RegionId) {
        if self.0.iter().any(|fall| fall.region == region) {
            Arc::make_mut(&mut self.0).retain(|fall| fall.region != region);
        }
    }

    /// Each ends at the surface of the pool that its foot reaches, and churns that.
    pub(super) fn show(&self, editor: &mut FluidEditor) {
        for &PaintedFall { area, liquid, .. } in self.0.iter() {
            let (left, mut into) = (area.left.midpoint(area.right), None);
            let foot =
                IRect { left, top: area.bottom - 1, right: left + 1, bottom: area.bottom + 1 };
            editor.terrain.query(foot, |slab, occupant| {
                if let Occupant::Pool(pool) | Occupant::Channel(pool) = occupant {
                    let level = editor
                        .channels
                        .span_at(pool, left)
                        .map_or(editor.pools.fill(pool).level_units(), |[surface, _]| surface);
                    let is_reached = level < slab.bottom && level <= area.bottom + 8 * UNITS as i32;
                    into = into.into_iter().chain(is_reached.then_some((level, pool))).min();
                }
            });
            let [top, bottom] = [area.top, into.map_or(area.bottom, |(level, _)| level)].map(to_px);
            let (into, width) = (into.map(|(_, pool)| pool), to_px(area.width()));
            let pool = into.map_or(PoolId::NONE, |pool| editor.pools.table.id_at(pool));
            if top < bottom {
                editor.add_waterfall(
                    Waterfall { pool, liquid, x: to_px(left), top, bottom, width, rate: 0.0 },
                    into,
                );
            }
        }
    }

    pub fn encode(&self, out: &mut impl Encoder) {
        out.field("painted_falls", &self.0);
    }

    pub fn decode(input: &mut Decoder, liquids: usize) -> Result<Self> {
        let falls: Vec<PaintedFall> = input.since(2)?;
        let is_sound =
            |fall: &PaintedFall| fall.area.is_sound() && usize::from(fall.liquid.index) < liquids;
        require(falls.iter().all(is_sound), "an impossible waterfall")
            .map(|()| Self(Arc::new(falls)))
    }
}
