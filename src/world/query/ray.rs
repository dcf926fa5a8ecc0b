//! The first solid or surface along a line.

use glam::Vec2;

use crate::base::error::in_world;
use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::base::{LiquidId, PoolId, Result, SolidId};
use crate::entity::context::{Bumper, Plane};
use crate::fluid::nearby::{Piece, with_nearby};
use crate::fluid::surface::Fluid;
use crate::terrain::Slice;
use crate::world::World;

/// A ray is followed this many px at a time, so that a near hit costs the same however long it is.
const LEG: f64 = 256.0;
/// A surface is sounded this many px apart, and a crossing is then halved this often.
const SOUNDING: f32 = 1.0;
const HALVINGS: usize = 20;

/// A line to follow. See [`World::cast_ray`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayDef {
    /// Where it starts, in px.
    pub from: [f32; 2],
    /// Where it ends, in px.
    pub to: [f32; 2],
    /// Whether solids stop it. By default they do.
    pub solids: bool,
    /// Whether open surfaces stop it, from above or below. By default they do.
    pub surfaces: bool,
}

impl RayDef {
    /// From one point to another.
    pub fn new(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self { from: from.into(), to: to.into(), solids: true, surfaces: true }
    }

    setters!(solids: bool, surfaces: bool);
}

/// Where a [`RayDef`] stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What stopped it.
    pub target: RayTarget,
    /// In px.
    pub point: [f32; 2],
    /// A unit vector out of the solid or the liquid; zero if the ray began in the solid.
    pub normal: [f32; 2],
    /// From its start, in px.
    pub distance: f32,
}

/// What a [`RayDef`] met.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum RayTarget {
    /// A solid.
    #[non_exhaustive]
    Solid {
        /// Which one. A basin's wall has no id.
        solid: Option<SolidId>,
    },
    /// The surface of some liquid.
    #[non_exhaustive]
    Surface {
        /// The pool that it belongs to.
        pool: PoolId,
        /// What that holds.
        liquid: LiquidId,
    },
}

/// The share of a leg before a hit, its normal, and what was hit.
type Met = (f32, Xy, RayTarget);

impl World {
    /// The first solid or surface along a ray. One-way solids stop only a ray from above.
    ///
    /// ```
    /// # use millpond::*;
    /// # let mut world = World::new(WorldDef::default())?;
    /// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]).basin(true))?;
    /// let plumb = RayDef::new([300.0, 0.0], [300.0, 1000.0]);
    /// assert_eq!(world.cast_ray(&plumb)?.map(|hit| hit.distance.round()), Some(100.0));
    /// assert_eq!(world.cast_ray(&plumb.surfaces(false))?.map(|hit| hit.distance.round()), Some(250.0));
    /// # Ok::<(), millpond::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an end is outside the world.
    pub fn cast_ray(&self, ray: &RayDef) -> Result<Option<RayHit>> {
        in_world("ray's start", ray.from).and(in_world("ray's end", ray.to))?;
        let way = [0, 1].map(|axis| f64::from(ray.to[axis]) - f64::from(ray.from[axis]));
        let length = (way[0] * way[0] + way[1] * way[1]).sqrt();
        let legs = (length / LEG).ceil().max(1.0);
        let point = |legs_gone: f64| {
            [0, 1].map(|axis| f64::from(ray.from[axis]) + way[axis] * legs_gone / legs)
        };
        Ok((0..legs as u32).map(f64::from).find_map(|leg| {
            let origin = Origin::split(point(leg).map(|px| px as f32)).0;
            let zero = origin.to_world(Vec2::ZERO).map(f64::from);
            let ends = [point(leg), point(leg + 1.0)]
                .map(|[x, y]| Xy::new((x - zero[0]) as f32, (y - zero[1]) as f32));
            let (share, normal, target) = first_on_leg(&self.fluid(), ray, origin, ends)?;
            let gone = leg + f64::from(share);
            let (point, distance) =
                (point(gone).map(|px| px as f32), (length * gone / legs) as f32);
            Some(RayHit { target, point, normal: normal.into(), distance })
        }))
    }
}

fn first_on_leg(fluid: &Fluid, ray: &RayDef, origin: Origin, ends: [Xy; 2]) -> Option<Met> {
    with_nearby(|nearby| {
        nearby.gather(fluid, origin, Rect::spanning(ends[0], ends[1]), u32::MAX);
        nearby.solids.sort_unstable_by_key(Slice::order);
        fluid.visit_interiors(origin, Rect::spanning(ends[0], ends[1]), |interior| {
            nearby.pieces.extend(Piece::aboard(fluid, &interior))
        });
        let solids = nearby.solids.iter().filter(|_| ray.solids).filter_map(|slice| {
            let (share, normal) = enter_solid(slice, origin, ends)?;
            Some((share, normal, RayTarget::Solid { solid: fluid.terrain.solid_id(slice.solid) }))
        });
        let surfaces =
            nearby.pieces.iter().filter(|piece| ray.surfaces && piece.free).filter_map(|piece| {
                let (share, normal) = cross_surface(fluid, piece, origin, ends)?;
                Some((
                    share,
                    normal,
                    RayTarget::Surface {
                        pool: fluid.pools.table.id_at(piece.pool),
                        liquid: piece.liquid,
                    },
                ))
            });
        solids.chain(surfaces).min_by(|a, b| a.0.total_cmp(&b.0))
    })
}

/// The shares of a way between which it is behind all of `planes`, and the normal by which it enters.
fn clip(planes: impl IntoIterator<Item = Plane>, [from, to]: [Xy; 2]) -> Option<([f32; 2], Xy)> {
    let ([mut enter, mut leave], mut normal) = ([0.0, 1.0], Xy::default());
    for plane in planes {
        let (start, end) = (plane.gap(from), plane.gap(to));
        match (start >= 0.0, end >= 0.0, start / (start - end)) {
            // A ray along a top or a left side is inside, so that it cannot slip through a seam.
            (true, true, _)
                if start == 0.0 && end == 0.0 && plane.normal.x + plane.normal.y < 0.0 => {}
            (true, true, _) => return None,
            (true, false, share) if share >= enter => (enter, normal) = (share, plane.normal),
            (false, true, share) => leave = leave.at_most(share),
            _ => {}
        }
    }
    (enter <= leave).then_some(([enter, leave], normal))
}

fn sides(Rect { left, top, right, bottom }: Rect) -> [Plane; 4] {
    let sides =
        [([-1.0, 0.0], -left), ([1.0, 0.0], right), ([0.0, -1.0], -top), ([0.0, 1.0], bottom)];
    sides.map(|(normal, offset)| Plane { normal: normal.into(), offset })
}

fn enter_solid(slice: &Slice, origin: Origin, ends: [Xy; 2]) -> Option<(f32, Xy)> {
    let solid = Bumper { origin, half: Xy::default(), round: false }.fixed(slice);
    let ([share, _], normal) =
        clip(sides(solid.bounds).into_iter().chain([solid.upper, solid.lower]), ends)?;
    (!slice.one_way || normal.y < 0.0).then_some((share, normal))
}

fn cross_surface(
    fluid: &Fluid,
    piece: &Piece,
    origin: Origin,
    ends @ [from, to]: [Xy; 2],
) -> Option<(f32, Xy)> {
    let trough = if fluid.pools.fill(piece.pool).is_channel {
        f32::MAX
    } else {
        piece.level + fluid.pools.table[piece.pool].crest()
    };
    let lowest = piece.rect.bottom.at_most(trough);
    let ([enter, leave], _) = clip(sides(Rect { bottom: lowest + 1.0, ..piece.slab() }), ends)?;
    let (surface, waves) = (fluid.surface(piece.pool, origin), fluid.waves(piece.pool));
    let top = |x: f32| piece.top_at(surface.y(x, &surface.heave(waves.as_ref(), x)));
    let at = |share: f32| from + (to - from) * share;
    let is_under = |share: f32| at(share).y >= top(at(share).x);
    let soundings = ((at(leave).x - at(enter).x).abs() / SOUNDING).ceil().at_least(1.0);
    let share = |sounding: u32| enter + (leave - enter) * sounding as f32 / soundings;
    (0..soundings as u32)
        .filter(|&gone| is_under(share(gone)) != is_under(share(gone + 1)))
        .find_map(|gone| {
            let [mut near, mut far] = [share(gone), share(gone + 1)];
            for _ in 0..HALVINGS {
                let middle = near.midpoint(far);
                *if is_under(middle) == is_under(near) { &mut near } else { &mut far } = middle;
            }
            let Xy { x, y } = at(far);
            let [ceiling, floor] = piece.between_banks(fluid, origin, x);
            let normal = Vec2::new(top(x + 0.5) - top(x - 0.5), -1.0).normalize();
            let is_hidden = fluid
                .interior_at(origin, at(far))
                .is_some_and(|inside| inside.hollow.pool != piece.pool);
            (ceiling <= y && y < floor && !is_hidden).then_some((far, normal.into()))
        })
}
