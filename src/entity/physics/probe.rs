//! Asking what the liquid does to something, without moving it.

use super::buoyancy::hosted_lift;
use super::displacement::{Displacement, PatchWatcher, Placed};
use super::drag::drag_growth;
use super::rigid::{Travel, Twist};
use super::submersion::{Medium, Submersion, whole_share};
use super::sweep::sweeps_through;
use super::wet_area::UprightShape;
use crate::base::math::{Chord, Moments, Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::{Environment, Gathered, Surroundings};
use crate::entity::def::{PartForce, PointDef};
use crate::entity::state::{Corners, Coupling, Entity, HullShape, MassProperties};
use crate::fluid::nearby::{Nearby, with_nearby};
use crate::fluid::surface::Fluid;

impl Entity {
    /// An upright entity's outline, or the box around a hull.
    pub fn outline(&self, shape: Option<&HullShape>) -> UprightShape {
        let (centre, half) = (self.body.motion.position, self.body.half);
        let upright = UprightShape::new(centre, half, self.tags.round);
        shape.map_or(upright, |_| UprightShape::boxed(self.bounds(shape)))
    }

    /// Whether its very shape overlaps `rect`.
    pub fn overlaps(&self, shape: Option<&HullShape>, rect: Rect) -> bool {
        let centre = self.body.motion.position;
        match shape {
            Some(shape) => {
                sweeps_through(shape, Xy::heading(self.turning().angle), [centre; 2], rect)
            }
            None if self.tags.round => (rect.nearest(centre) - centre).length() < self.body.half.x,
            None => rect.overlaps(self.body.rect()),
        }
    }
}

/// The share of `outline` that is in liquid on `layers`.
pub(crate) fn share_in_liquid(
    outline: &UprightShape,
    origin: Origin,
    layers: u32,
    fluid: &Fluid,
) -> f32 {
    with_nearby(|nearby| {
        let around = Gathered::new(fluid, nearby, origin, outline.rect(), layers);
        let layers = around.layers(outline.centre.x, outline.half.x);
        whole_share(layers.fold(0.0, |sum, (_, layer)| sum + outline.share_in(layer.rect)))
    })
}

fn submersion(outline: &UprightShape, coupling: Coupling, around: Gathered) -> Submersion {
    Submersion::of(outline, coupling, &around, around.layers(outline.centre.x, outline.half.x))
}

/// The acceleration that the liquid gives a point of a rope, as it would a small hosted box.
/// `None` if no liquid has hold of it.
pub(crate) fn point_acceleration(
    def: &PointDef,
    [position, velocity]: [[f32; 2]; 2],
    environment: &Environment,
    nearby: &mut Nearby,
) -> Option<Xy> {
    let ((origin, centre), size) = (Origin::split(position), def.thickness);
    let outline = UprightShape::new(centre.into(), Xy::both(0.5 * size), false);
    let fluid = environment.fluid.felt_in(origin, outline.rect(), |_| true);
    let around = Gathered::new(&fluid, nearby, origin, outline.rect(), def.layers);
    let Submersion { share, mut medium, .. } =
        Some(submersion(&outline, Coupling { drag: def.drag, buoyancy: 1.0 }, around))
            .filter(Submersion::acts)?;
    medium.drag *= drag_growth(medium.velocity - velocity.into(), outline.per_size, 1.0);

    let (area, mut liquid) = (size * size, Displacement::default());
    let waterline = Chord { width: size.only(share < 1.0), ..Chord::default() };
    let wet = Moments { area: share * area, ..Moments::default() };
    liquid.add_patch(wet, waterline, Xy::default(), &medium);
    let mass = def.density * area;
    let properties = MassProperties { mass, inertia: mass * area, area, size: Xy::both(size) };
    let rates = Twist { linear: velocity.into(), angular: 0.0 };
    let lift = hosted_lift((&properties, 0.0, None), (rates, size), &liquid, environment.step);
    Some(lift.force * mass.inverse())
}

/// The share of an entity that is in liquid now.
pub(crate) fn immersion(
    entity: &Entity,
    shape: Option<&HullShape>,
    environment: &Environment,
) -> f32 {
    let Some(shape) = shape else {
        let (origin, layers) = (entity.body.origin, entity.tags.layers);
        return share_in_liquid(&entity.outline(None), origin, layers, &environment.fluid);
    };
    let mut forces = PartForces { entity, gravity: 0.0, found: None };
    forces.displace(shape, &environment.fluid).share_of(shape.properties.area)
}

/// The liquid's push on each wet part of an entity, where it is now.
pub(crate) fn part_forces(
    entity: &Entity,
    shape: Option<&HullShape>,
    environment: &Environment,
) -> Vec<PartForce> {
    let (fluid, gravity) = (&environment.fluid, environment.step.gravity);
    let mut forces = PartForces { entity, gravity, found: Some(Vec::new()) };
    if let Some(shape) = shape {
        forces.displace(shape, fluid);
    } else {
        let (body, outline) = (&entity.body, entity.outline(None));
        let Submersion { share, mut medium, .. } = with_nearby(|nearby| {
            let around = Gathered::new(fluid, nearby, body.origin, body.rect(), entity.tags.layers);
            submersion(&outline, entity.coupling, around)
        });
        medium.drag *= drag_growth(medium.velocity - body.motion.velocity, outline.per_size, 1.0);
        let centroid = Xy::new(0.0, body.half.y * (1.0 - share));
        let wet = Moments::patch(share * entity.area(None), centroid, 0.0);
        forces.see(0, share > 0.0, &wet, &medium);
    }
    let mut found = forces.found.unwrap_or_default();
    found.sort_by_key(|force| force.part);
    found
}

struct PartForces<'a> {
    entity: &'a Entity,
    gravity: f32,
    /// `None` if they are not wanted.
    found: Option<Vec<PartForce>>,
}

impl PartForces<'_> {
    fn displace(&mut self, shape: &HullShape, fluid: &Fluid) -> Displacement {
        let Entity { body, tags, .. } = self.entity;
        let hull =
            shape.placed(Travel::of(&body.motion, self.entity.turning()), self.entity.coupling);
        with_nearby(|nearby| {
            let around = Gathered::new(fluid, nearby, body.origin, body.rect(), tags.layers);
            let mut liquid = Displacement::default();
            for slab in (0..around.slabs()).map(|slot| around.slab(slot)) {
                liquid.add_slab(&hull, (&around, &slab), &mut Corners::default(), self);
            }
            liquid
        })
    }
}

impl PatchWatcher<f32> for PartForces<'_> {
    fn see(&mut self, part: usize, is_wet: bool, patch: &Moments, medium: &Medium) {
        let Some(found) = self.found.as_mut().filter(|_| is_wet) else { return };
        let (body, arm) = (&self.entity.body, patch.centroid());
        let own = Travel::of(&body.motion, self.entity.turning()).rates.velocity_at(arm);
        found.push(PartForce {
            part,
            point: body.origin.to_world(body.motion.position + arm),
            wet_area: patch.area,
            buoyancy: [0.0, -self.gravity * medium.density * patch.area],
            drag: ((medium.velocity - own) * (medium.drag * patch.area)).into(),
        });
    }
}

impl HullShape {
    pub fn placed(&self, travel: Travel, coupling: Coupling) -> Placed<'_, f32, Self> {
        let per_size = self.properties.size.inverse();
        Placed { parts: self, pose: travel.pose(), coupling, per_size }
    }
}
