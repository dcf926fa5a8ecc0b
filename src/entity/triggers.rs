//! Enter, Exit and splashes, from the whole path that an entity took during a tick.

use glam::Vec2;

use super::body::Traits;
use super::float::ADDED_MASS;
use super::report::{Conditions, Outcome, Reports, Scratch};
use crate::math::{Origin, Rect};
use crate::pool::{Kick, Nearby, Piece, Waters};
use crate::ripple::SUBSTEP_RATE;
use crate::simd::Lanes;
use crate::{DamageCause, EventKind, LiquidId};

/// Entering more slowly than this many px/s makes no splash.
pub(super) const SPLASH_SPEED: f32 = 30.0;
/// An entity this many px clear has left at once; one `BARELY_CLEAR` has after half a second.
pub(super) const WELL_CLEAR: f32 = 32.0;
const BARELY_CLEAR: f32 = 2.0;
/// The hardest push on a column, in px a substep. It raises a wave about five times as high.
const HARDEST_KICK: f32 = 10.0;

/// The way that an upright box went during one tick.
pub(super) struct Passage<'a> {
    /// Its centre at the start, and after each substep.
    pub points: &'a [Vec2],
    pub half: Vec2,
    /// At the start.
    pub velocity: Vec2,
    pub splash_speed: f32,
    /// Liquids that it is known to touch, though the box may not show it.
    pub wet_with: u32,
}

/// Whether the segment from `from` to `to` passes through the inside of `rect`.
pub(super) fn crosses(from: Vec2, to: Vec2, rect: Rect) -> bool {
    if !rect.overlaps(Rect::around(from, Vec2::ZERO).union(Rect::around(to, Vec2::ZERO))) {
        return false;
    }
    let (way, half) = (to - from, rect.size() * 0.5);
    let aside = way.perp_dot(rect.centre() - from).abs();
    rect.surrounds(from)
        || rect.surrounds(to)
        || aside <= way.x.abs() * half.y + way.y.abs() * half.x
}

/// Reports what `passage` entered and left. `scratch.nearby` holds the liquid along it, flattened.
pub(super) fn update(
    traits: &mut Traits,
    passage: &Passage<'_>,
    conditions: &Conditions<'_>,
    scratch: &mut Scratch,
) {
    let Scratch { nearby, reports, .. } = scratch;
    let (waters, was_inside, mut touched) = (&conditions.waters, traits.inside, 0);
    let start = passage.points[0];
    let mut splashed = nearby
        .pieces
        .iter()
        .any(|piece| !piece.triggers && piece.rect.grown(passage.half).surrounds(start));
    for (&from, &to) in passage.points.iter().zip(&passage.points[1..]) {
        for piece in &nearby.pieces {
            let known = passage.wet_with & !touched & piece.liquid.bit() != 0;
            if !known && !crosses(from, to, piece.rect.grown(passage.half)) {
                continue;
            }
            let enters = piece.triggers && traits.inside & piece.liquid.bit() == 0;
            if piece.triggers {
                touched |= piece.liquid.bit();
                traits.inside |= piece.liquid.bit();
                traits.pool = waters.pools.table.id_at(piece.pool);
            }
            if enters {
                report(traits, EventKind::Enter, piece.liquid, to, reports);
            }
            // A pool with no triggers is splashed by whatever was not in it when the tick began.
            if enters || !piece.triggers && !std::mem::replace(&mut splashed, true) {
                splash(traits, passage, [from, to], piece, waters, reports);
            }
        }
    }
    let wait = conditions.half_second();
    traits.clear =
        if traits.inside & !touched == 0 { 0 } else { wait.min(traits.clear.saturating_add(1)) };

    let end = passage.points[passage.points.len() - 1];
    let wet = nearby
        .pieces
        .iter()
        .filter(|piece| piece.triggers && piece.rect.grown(passage.half).surrounds(end));
    let left = traits.inside & !wet.fold(passage.wet_with, |wet, piece| wet | piece.liquid.bit());
    if left != 0 {
        let rect = Rect::around(end, passage.half);
        nearby.gather(waters, traits.origin, rect.grown(Vec2::splat(WELL_CLEAR)), traits.layers);
        let touchable = nearby
            .pieces
            .iter()
            .filter(|piece| piece.triggers && piece.rect.gap(rect) < BARELY_CLEAR);
        let at_rest = touchable.fold(0, |set, piece| set | piece.liquid.bit());
        nearby.flatten(waters, end.x, passage.half.x);
        for liquid in LiquidId::each_in(left) {
            let waited = traits.clear >= wait && touched & liquid.bit() == 0;
            // A trough that bares the floor of shallow liquid is no more an Exit than a bob is.
            let not_far_above = |piece: &&Piece| rect.top - WELL_CLEAR < piece.rect.bottom;
            let bared =
                !nearby.pieces.iter().filter(not_far_above).any(|piece| piece.liquid == liquid);
            if bared && at_rest & liquid.bit() != 0 && !waited {
                continue;
            }
            if has_left(traits, rect, liquid, waited, waters, nearby) {
                let damage = waters.liquid(liquid).damage;
                // Passing right through within one tick still hurts for that tick.
                if was_inside & liquid.bit() == 0 && damage > 0.0 && traits.takes_damage {
                    let kind = EventKind::Damage {
                        amount: damage * conditions.dt,
                        cause: DamageCause::Liquid,
                    };
                    report(traits, kind, liquid, end, reports);
                }
                traits.inside &= !liquid.bit();
                report(traits, EventKind::Exit, liquid, end, reports);
            }
        }
        if traits.inside & !touched == 0 {
            traits.clear = 0;
        }
    }
    let mut changed = LiquidId::each_in(traits.inside ^ was_inside);
    if traits.takes_damage && changed.any(|liquid| waters.liquid(liquid).damage > 0.0) {
        reports.add(traits.index, Outcome::Burn);
    }
}

/// If so, also notes which pool it left.
fn has_left(
    traits: &mut Traits,
    rect: Rect,
    liquid: LiquidId,
    waited: bool,
    waters: &Waters<'_>,
    nearby: &Nearby,
) -> bool {
    let pieces = nearby.pieces.iter().filter(|piece| piece.triggers && piece.liquid == liquid);
    let Some(nearest) = pieces.min_by(|a, b| a.rect.gap(rect).total_cmp(&b.rect.gap(rect))) else {
        return true;
    };
    let left = nearest.rect.gap(rect) >= if waited { BARELY_CLEAR } else { WELL_CLEAR };
    let pools = &waters.pools.table;
    if left && pools.get(traits.pool).is_ok_and(|last| last.settings.liquid != liquid) {
        traits.pool = pools.id_at(nearest.pool);
    }
    left
}

pub(super) fn report(
    traits: &Traits,
    kind: EventKind,
    liquid: LiquidId,
    at: Vec2,
    reports: &mut Reports,
) {
    let position = traits.origin.to_world(at);
    reports.add(traits.index, Outcome::Event { kind, pool: traits.pool, liquid, position });
}

fn splash(
    traits: &Traits,
    passage: &Passage<'_>,
    [from, to]: [Vec2; 2],
    piece: &Piece,
    waters: &Waters<'_>,
    reports: &mut Reports,
) {
    let speed = passage.velocity.y - piece.orbit.y;
    if !piece.free || speed <= passage.splash_speed || from.y - passage.half.y >= piece.rect.top {
        return;
    }
    let point = Vec2::new(to.x.within(piece.rect.left, piece.rect.right), piece.rect.top);
    let density = traits.density / waters.liquid(piece.liquid).density;
    let (width, heft) = (2.0 * passage.half.x, density / (density + ADDED_MASS));
    let outcomes = disturbance(
        EventKind::Splash { speed, width },
        waters,
        piece.pool,
        traits.origin,
        point,
        [width, speed * heft],
    );
    outcomes.into_iter().for_each(|outcome| reports.add(traits.index, outcome));
}

/// The event, and the push on the columns, of something `width` px wide that drives the surface
/// down at `speed` px/s.
pub(crate) fn disturbance(
    kind: EventKind,
    waters: &Waters<'_>,
    pool: u32,
    origin: Origin,
    point: Vec2,
    [width, speed]: [f32; 2],
) -> [Outcome; 2] {
    let record = &waters.pools.table[pool];
    let column_px = record.column_px();
    let radius = 0.5 * width + 3.0 * column_px;
    let speed = 1.5 * speed / SUBSTEP_RATE as f32 * (width / radius).at_most(1.0);
    let x = waters.surface(pool, origin).units(point.x);
    let (id, liquid) = (waters.pools.table.id_at(pool), record.settings.liquid);
    [
        Outcome::Event { kind, pool: id, liquid, position: origin.to_world(point) },
        Outcome::Kick(Kick { pool, x, radius, speed: speed.within(-HARDEST_KICK, HARDEST_KICK) }),
    ]
}
