//! Where liquid goes when it runs over a rim.

use super::FluidEditor;
use super::editor::Fall;
use crate::base::math::{EDGE, IRect, UNITS, to_px};
use crate::terrain::Occupant;

/// Liquid that has run along this many solids without reaching a pool is lost.
const MOST_HOPS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum End {
    /// A wall stands at the rim on this side.
    Walled,
    Pool(u32),
    Lost,
}

pub(super) fn has_way_out(pool: u32, editor: &FluidEditor) -> bool {
    [-1, 1].into_iter().any(|side| trace(pool, side, editor, |_| {}) != End::Walled)
}

/// Follows liquid over the left (-1) or right (1) end of a pool's rim: along the tops of solids
/// and down from their edges. A wall turns it back once.
pub(super) fn trace(
    pool: u32,
    mut side: i32,
    editor: &FluidEditor,
    mut visit: impl FnMut(Fall),
) -> End {
    let rim = editor.pools.table[pool].shape.top();
    let beyond = |area: IRect, side: i32| if side < 0 { area.left - 1 } else { area.right };
    let (mut x, mut y, mut turned) = (beyond(rim, side), rim.top, false);
    if wall_between(x, x, y, editor) {
        return End::Walled;
    }
    for _ in 0..MOST_HOPS {
        let landing = first_below(x, y, pool, editor);
        let bottom = landing.map_or(EDGE, |(bottom, ..)| bottom);
        if bottom > y {
            visit(Fall { x: to_px(x), top: to_px(y), bottom: to_px(bottom) });
            (y, turned) = (bottom, false);
        }
        match landing {
            None => return End::Lost,
            Some((_, _, Occupant::Pool(below))) => return End::Pool(below),
            Some((_, solid, Occupant::Solid))
                if !wall_between(x, beyond(solid, side), y, editor) =>
            {
                x = beyond(solid, side)
            }
            Some(_) if y == rim.top => return End::Walled,
            Some(_) if turned => return End::Lost,
            Some(_) => (side, turned) = (-side, true),
        }
    }
    End::Lost
}

fn wall_between(from: i32, to: i32, y: i32, editor: &FluidEditor) -> bool {
    let mut found = false;
    editor.terrain.solids_in(
        IRect { left: from.min(to), top: y - 1, right: from.max(to) + 1, bottom: y },
        |_| found = true,
    );
    found
}

/// The y at which liquid that falls from a point lands, and on what. It passes through `own`.
fn first_below(x: i32, y: i32, own: u32, editor: &FluidEditor) -> Option<(i32, IRect, Occupant)> {
    let mut reach = 256 * UNITS as i32;
    loop {
        let (ray, mut landing) =
            (IRect { left: x, top: y - 1, right: x + 1, bottom: EDGE.min(y + reach) }, None);
        editor.terrain.query(ray, |area, occupant| {
            // On a tie a pool comes before the floor under it. The last keys only break ties.
            let key = match occupant {
                Occupant::Solid => (area.top.max(y), u32::MAX, area),
                Occupant::Pool(pool) if pool == own => return,
                Occupant::Pool(pool) => {
                    let level = (editor.pools.fill(pool).level * f64::from(UNITS)) as i32;
                    (level.clamp(area.top, area.bottom).max(y), pool, area)
                }
            };
            if key.0 <= ray.bottom && landing.is_none_or(|(best, _)| key < best) {
                landing = Some((key, occupant));
            }
        });
        if landing.is_some() || ray.bottom == EDGE {
            return landing.map(|((y, _, area), occupant)| (y, area, occupant));
        }
        reach *= 2;
    }
}
