//! Vessels: hulls that are solid to other entities, or have compartments. This is the hull as a place.
//! It moves as its entity does.
//!
//! A compartment is a pool, with a volume, columns, links and sources like any other. But the grid
//! does not hold it, and its level is worked out from how its vessel lies.

mod beat;
mod hollow;
mod plating;
mod stance;

use std::sync::Arc;

pub(crate) use beat::Beat;
pub(crate) use hollow::{Hollow, Interior, Tilted, liquid_moments};
pub(crate) use plating::{Doorway, Plating};
pub(crate) use stance::Stance;

use super::pool::Pools;
use crate::base::grid::{Entries, Grid};
use crate::base::index_map::IndexMap;
use crate::base::math::Moments;
use crate::base::math::VOLUME_UNITS;
use crate::base::math::{IRect, Origin, Rect, Xy, convex};
use crate::base::simd::Lanes;

/// A vessel's reach is this many px more than it would cover if nothing acted on it.
const SLACK: f32 = 4.0;
/// Its zone is this many px more again, and goes on to where it will be in a second, within a limit.
const ZONE_MARGIN: f32 = 8.0;
const FARTHEST_AHEAD: f32 = 256.0;

/// What only edits change. All is in the hull's own axes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Build {
    pub is_platform: bool,
    /// A host moves it, or nothing does.
    pub is_unyielding: bool,
    /// The entity's position, from which the game places things.
    pub datum: Xy,
    pub parts: Vec<Vec<Xy>>,
    pub hollows: Vec<Hollow>,
    pub plating: Plating,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Vessel {
    pub build: Arc<Build>,
    /// Around its parts, in its own axes.
    pub bounds: Rect,
    pub stance: Stance,
    /// As the last tick ended.
    pub before: Stance,
    pub velocity: Xy,
    pub spin: f32,
    /// Of the liquid in it, in its own axes, as that lay on the last beat. `None` if it is yet to be weighed.
    pub liquid: Option<Moments>,
    /// Where it may meet others in the coming tick.
    pub reach: IRect,
    /// Whether it moves in the present tick.
    pub stirs: bool,
    /// A cache that holds its reach, and that contexts keep clear of.
    zone: IRect,
    entries: Entries,
}

impl Vessel {
    /// Of two vessels, the later by this rides on the other: platforms first, and the lowest of them.
    pub fn rank(&self, index: u32) -> (u8, i32, u32) {
        let Build { is_platform, is_unyielding, .. } = *self.build;
        (
            2 - u8::from(is_platform) - u8::from(is_platform && is_unyielding),
            -self.before.cover(self.bounds).bottom,
            index,
        )
    }

    pub fn hollow(&self, pool: u32) -> Option<Hollow> {
        self.build.hollows.iter().find(|hollow| hollow.pool == pool).copied()
    }

    pub fn interior(
        &self,
        hollow: Hollow,
        origin: Origin,
        (pools, beat): (&Pools, Beat),
    ) -> Interior {
        let (fill, stance) = (pools.fill(hollow.pool), self.stance.seen_from(origin));
        let (bounds, tilted) =
            (stance.around(hollow.rect), Tilted::new(hollow.rect.half(), stance.axis));
        let [volume, arrived] =
            [fill.volume, fill.arrived].map(|units| units as f64 / VOLUME_UNITS);
        let depth = tilted.depth_of(((volume - arrived * beat.unshown()) as f32).at_least(0.0));
        Interior {
            hollow,
            stance,
            bounds,
            level: if depth < tilted.height { bounds.bottom - depth } else { bounds.top },
            level_speed: fill.level_speed() - (arrived * beat.a_second()) as f32 / tilted.width,
            velocity: self.velocity + stance.axis.rotate(hollow.rect.middle()).perp() * self.spin,
        }
    }

    /// The compartment that a body in `rect` is in, with the hull at `stance`: the one that has its
    /// middle, or else its feet, or else in a doorway the nearest.
    pub fn hollow_around(&self, stance: Stance, rect: Rect) -> Option<Hollow> {
        let (Build { hollows, parts, .. }, middle) = (&*self.build, stance.own(rect.middle()));
        let feet =
            stance.own(Xy::new(rect.middle().x, rect.bottom - (0.5 * rect.half().y).at_most(1.0)));
        let at = |point: Xy| hollows.iter().find(|hollow| hollow.rect.holds(point));
        let gap = |hollow: &&Hollow| hollow.rect.gap(Rect::at(middle));
        let nearest = || hollows.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let is_in_hull = || parts.iter().any(|part| convex::holds(part, middle));
        let found = at(middle).or_else(|| at(feet)).or_else(|| nearest().filter(|_| is_in_hull()));
        found
            .filter(|hollow| rect.half().x.at_most(rect.half().y) <= hollow.rect.half().extent())
            .copied()
    }
}

/// By the index of their entities.
#[derive(Debug, Default)]
pub(crate) struct Vessels {
    pub all: IndexMap<Vessel>,
    pub zones: Grid,
}
reusing_clone!(Vessels { all, zones });

impl Vessels {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds one, or gives it a new build. Its centre of mass may have moved within it.
    pub fn set(&mut self, index: u32, build: Build) {
        let bounds = plating::bounds_of(build.parts.iter().flatten());
        let mut vessel = self.all.get(index).cloned().unwrap_or_default();
        for stance in [&mut vessel.before, &mut vessel.stance]
            .into_iter()
            .filter(|_| vessel.build.datum != build.datum)
        {
            stance.centre = stance.place(vessel.build.datum - build.datum);
        }
        self.all.insert(index, Vessel { build: Arc::new(build), bounds, liquid: None, ..vessel });
    }

    pub fn remove(&mut self, index: u32) -> Option<Vessel> {
        let mut vessel = self.all.remove(index)?;
        self.zones.remove(&mut vessel.entries);
        Some(vessel)
    }

    /// Finds the reach of one that has moved. Returns its zone, if it has had to take a new one.
    pub fn file(&mut self, index: u32, dt: f32) -> Option<IRect> {
        file(self.all.get_mut(index)?, index, &mut self.zones, dt)
    }

    /// Ends a tick, and shows `note` each new zone.
    pub fn end_tick(&mut self, dt: f32, mut note: impl FnMut(IRect)) {
        for (index, vessel) in self.all.unordered_mut().filter(|(_, vessel)| vessel.stirs) {
            vessel.before = vessel.stance;
            file(vessel, index, &mut self.zones, dt).into_iter().for_each(&mut note);
        }
    }

    /// Visits those whose reach overlaps `area`, in no set order.
    #[inline]
    pub fn visit_in<'a>(&'a self, area: IRect, mut visit: impl FnMut(u32, &'a Vessel)) {
        self.zones.query(area, |_, index| {
            if let Some(vessel) = self.all.get(index).filter(|vessel| vessel.reach.overlaps(area)) {
                visit(index, vessel);
            }
        });
    }

    /// The vessel that has this pool, if that is a compartment.
    #[inline]
    pub fn with_pool(&self, pool: u32, pools: &Pools) -> Option<&Vessel> {
        self.all.get(pools.fill(pool).hull?)
    }
}

#[inline]
fn file(vessel: &mut Vessel, index: u32, zones: &mut Grid, dt: f32) -> Option<IRect> {
    let Vessel { stance, before, bounds, velocity, spin, .. } = *vessel;
    let swept = |rect: Rect, way: Xy| rect.union(rect.shifted(way));
    let (mut covered, half) = (stance.around(bounds), bounds.half());
    let swing = (half.x + half.y) * (spin.abs() * dt).at_most(1.0);
    if before != stance {
        covered = covered.union(before.seen_from(stance.origin).around(bounds));
    }
    let reach = swept(covered, velocity * dt).grown(Xy::both(SLACK + swing));
    vessel.reach = stance.origin.cover(reach);
    if vessel.zone.union(vessel.reach) == vessel.zone && !vessel.zone.is_empty() {
        return None;
    }
    let ahead =
        Xy::from(<[f32; 2]>::from(velocity).map(|px| px.within(-FARTHEST_AHEAD, FARTHEST_AHEAD)));
    vessel.zone = stance.origin.cover(swept(reach, ahead).grown(Xy::both(ZONE_MARGIN)));
    zones.remove(&mut vessel.entries);
    zones.insert(vessel.zone, index, &mut vessel.entries);
    Some(vessel.zone)
}
