//! How much a pocket of air can take.

use super::landscape::{Barrier, Landscape};
use crate::base::math::{IRect, UNITS};
use crate::fluid::pool::{bodies, split_room};
use crate::fluid::stream::Streams;

const FIRST_REACH: i32 = 64 * UNITS as i32;

impl Landscape<'_> {
    /// How much of `wanted` there is room for in all that is open from a cell, with the liquid that is there.
    ///
    /// It looks no farther than it must to find that much.
    pub(super) fn room_around(&self, cell: [i32; 2], wanted: i64, streams: &Streams) -> i64 {
        let mut reach = FIRST_REACH;
        loop {
            let (window, mut rock) =
                (IRect::cell(cell).grown(reach).intersection(IRect::WORLD), Vec::new());
            self.barriers(window, |found, barrier| {
                rock.extend(
                    (!matches!(barrier, Barrier::Room(_))).then_some(found.intersection(window)),
                )
            });
            let Ok((stacks, openings)) = split_room([window].into_iter(), &rock) else {
                return wanted;
            };
            let bodies = bodies(stacks.len(), &openings);
            let holds =
                |areas: &[IRect], cell| areas.iter().any(|area| area.overlaps(IRect::cell(cell)));
            let Some(own) = stacks.iter().position(|areas| holds(areas, cell)) else { return 0 };
            let areas = stacks.iter().zip(&bodies).filter(|(_, body)| **body == bodies[own]);
            let areas = Vec::from_iter(areas.flat_map(|(areas, _)| areas.iter().copied()));

            let is_closed = areas.iter().all(|area| area.grown(1).union(window) == window);
            let moving =
                streams.iter().filter(|stream| holds(&areas, [stream.start.x, stream.start.y - 1]));
            let air = areas.iter().map(|&area| area.volume() - self.liquid_in(area)).sum::<i64>()
                - moving.map(|stream| stream.held).sum::<i64>();
            if is_closed || air >= wanted || window == IRect::WORLD {
                return air.clamp(0, wanted);
            }
            reach *= 2;
        }
    }

    /// The ledger units of all liquids that rooms have in `area`.
    pub(super) fn liquid_in(&self, area: IRect) -> i64 {
        let share = |pool: u32| {
            let (shape, fill) = (&self.pools.table[pool].shape, self.pools.fill(pool));
            let under = |volume: i64| shape.volume_within(area, shape.surface_of(volume).1);
            under(fill.volume + fill.displaced) - under(fill.displaced)
        };
        self.terrain
            .pools_in(area)
            .into_iter()
            .filter(|&pool| self.pools.table[pool].site.is_room())
            .map(share)
            .sum()
    }
}
