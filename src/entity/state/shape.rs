//! The parts of a hull as they are simulated, and the mass that they add up to.

use std::f32::consts::PI;

use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::error::{check_count, each_within, ensure};
use crate::base::math::{Line, Moments, Rect, Xy, polygon_under};
use crate::base::simd::{Lanes, Record};
use crate::base::{Result, limits};
use crate::entity::def::ranges::{
    LEAST_SIZE, check_density, check_radius, check_size, check_turning,
};
use crate::entity::def::{EntityDef, EntityShape, Part, PartShape};

/// A polygon reads the surface about this many px apart, in up to `MOST_STRIPS` strips.
const STRIP_PX: f32 = 24.0;
const MOST_STRIPS: f32 = 16.0;
/// Those who stand on a disc meet a polygon of this many corners.
const DISC_CORNERS: u8 = 24;

record! {
    /// A part but for its corners, measured from the hull's centre of mass.
    pub(crate) struct PartHead {
        /// Of a disc.
        centre: Xy<L>,
        /// Zero for a polygon.
        radius: L,
        /// The points at which it reads the surface. Zero where a lane has no such part.
        samples: L,
    }
}

record! {
    pub(crate) struct MassProperties {
        mass: L,
        inertia: L,
        area: L,
        /// Its width and height at an angle of zero.
        size: Xy<L>,
    }
}

/// The parts of one hull, or of one in each lane.
pub(crate) trait Parts<L: Lanes> {
    fn count(&self) -> usize;
    fn head(&self, part: usize) -> PartHead<L>;
    /// Writes a polygon's corners, clockwise on screen and turned to `axis`, and returns how many.
    /// The last may be repeated. A disc has none, or only its centre.
    fn corners(&self, part: usize, axis: Xy<L>, out: &mut Corners<L>) -> usize;

    /// The upright box around them all, from the centre of mass.
    #[cfg_attr(optimised, inline(always))]
    fn bounds(&self, axis: Xy<L>, corners: &mut Corners<L>) -> Rect<L> {
        let mut bounds = Rect::at(Xy::both(axis.x.splat(0.0)));
        for part in 0..self.count() {
            let (head, count) = (self.head(part), self.corners(part, axis, corners));
            bounds = head.widen(bounds, head.bounds(axis, &corners[..count]));
        }
        bounds
    }
}

pub(crate) type Corners<L = f32> = [Xy<L>; limits::POLYGON_CORNERS];

impl<L: Lanes> PartHead<L> {
    /// Takes its `own` bounds into those of a `hull`, unless it only pads out the row.
    #[cfg_attr(optimised, inline(always))]
    pub fn widen(&self, hull: Rect<L>, own: Rect<L>) -> Rect<L> {
        Rect::choose(self.samples.is_positive(), hull.union(own), hull)
    }

    /// From the centre of mass, given its `corners` turned to `axis`.
    #[cfg_attr(optimised, inline(always))]
    pub fn bounds(&self, axis: Xy<L>, corners: &[Xy<L>]) -> Rect<L> {
        let Some((&first, rest)) = corners.split_first() else {
            return Rect::around(axis.rotate(self.centre), Xy::both(self.radius));
        };
        let mut bounds = Rect::at(first);
        for &corner in rest {
            bounds = bounds.union(Rect::at(corner));
        }
        bounds.grown(Xy::both(self.radius))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct PartGeometry {
    pub head: PartHead,
    /// Of a polygon, clockwise on screen. A disc has none.
    pub corners: Vec<Xy>,
}

impl PartGeometry {
    fn new(part: &Part) -> Result<Self> {
        each_within("part offset", part.offset, limits::ENTITY_SIZE / 2.0)?;
        check_turning(part.angle, 0.0)?;
        part.density.map_or(Ok(()), check_density)?;
        let centre = Xy::from(part.offset);
        let mut corners: Vec<Xy> = match &part.shape {
            &PartShape::Circle { radius } | &PartShape::Pontoon { radius } => {
                check_radius(radius)?;
                let samples =
                    if matches!(part.shape, PartShape::Circle { .. }) { 2.0 } else { 1.0 };
                return Ok(Self {
                    head: PartHead { centre, radius, samples },
                    corners: Vec::new(),
                });
            }
            &PartShape::Rect { size } => {
                check_size(size)?;
                let signs = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                signs.map(|sign| Xy::from(sign).times(size.into())).into()
            }
            PartShape::Polygon { corners } => convex_outline(corners)?,
        };
        let axis = Xy::heading(part.angle);
        corners.iter_mut().for_each(|corner| *corner = centre + axis.rotate(*corner));
        let spans = corners.iter().flat_map(|&a| corners.iter().map(move |&b| (a - b).length()));
        let strips = (spans.fold(0.0, f32::at_least) / STRIP_PX).ceil().within(1.0, MOST_STRIPS);
        Ok(Self { head: PartHead { centre, radius: 0.0, samples: strips + 1.0 }, corners })
    }

    /// Its corners, or a disc's centre: with its radius, all that can touch a solid.
    pub fn points(&self) -> &[Xy] {
        if self.corners.is_empty() {
            std::slice::from_ref(&self.head.centre)
        } else {
            &self.corners
        }
    }

    /// Its corners, or those of a polygon in its disc.
    pub fn polygon(&self) -> Vec<Xy> {
        let PartHead { centre, radius, .. } = self.head;
        let on_rim = |corner: u8| {
            centre + Xy::heading(f32::from(corner) * (2.0 * PI / f32::from(DISC_CORNERS))) * radius
        };
        if self.corners.is_empty() {
            (0..DISC_CORNERS).map(on_rim).collect()
        } else {
            self.corners.clone()
        }
    }

    /// A point well inside it.
    pub fn middle(&self) -> Xy {
        let sum = self.points().iter().fold(Xy::default(), |sum, &point| sum + point);
        sum * (self.points().len() as f32).inverse()
    }

    /// From the centre of mass, at an angle of zero.
    pub fn bounds(&self) -> Rect {
        self.head.bounds(Xy::new(1.0, 0.0), &self.corners)
    }

    fn moments(&self) -> Moments {
        let PartHead { centre, radius, .. } = self.head;
        if self.corners.is_empty() {
            return Moments::patch(PI * radius * radius, centre, 0.5 * radius * radius);
        }
        polygon_moments(&self.corners)
    }
}

fn polygon_moments(corners: &[Xy]) -> Moments {
    // From its own middle, where rounding is least.
    let bounds = PartHead::default().bounds(Xy::default(), corners);
    let near: Vec<_> = corners.iter().map(|&corner| corner - bounds.middle()).collect();
    let over_all =
        Line { point: Xy::new(0.0, -bounds.half().y), slope: 0.0, left: -1e9, right: 1e9 };
    let Moments { area, first, polar } = polygon_under(&near, over_all).moments;
    let moved = Moments::patch(area, bounds.middle(), 0.0);
    moved + Moments { area: 0.0, first, polar: polar + 2.0 * first.dot(bounds.middle()) }
}

/// The same corners, clockwise on screen.
fn convex_outline(corners: &[[f32; 2]]) -> Result<Vec<Xy>> {
    check_count("corners in a polygon", corners.len(), limits::POLYGON_CORNERS)?;
    corners.iter().try_for_each(|&at| each_within("corner", at, limits::ENTITY_SIZE / 2.0))?;
    let mut corners: Vec<Xy> = corners.iter().map(|&corner| corner.into()).collect();
    let area = if corners.is_empty() { 0.0 } else { polygon_moments(&corners).area };
    if area < 0.0 {
        corners.reverse();
    }
    let convex = corners.iter().zip(corners.iter().cycle().skip(1)).all(|(&from, &to)| {
        from != to && corners.iter().all(|&corner| (to - from).cross(corner - from) >= -1e-3)
    });
    ensure(
        convex && area.abs() >= 0.9 * LEAST_SIZE * LEAST_SIZE,
        "a polygon must be convex, with three or more different corners in order: split it into several parts",
    )?;
    Ok(corners)
}

#[derive(Debug)]
pub(crate) struct HullShape {
    /// As they were given.
    pub parts: Vec<Part>,
    pub density: f32,
    pub geometry: Vec<PartGeometry>,
    /// The centre of mass, from the entity's position.
    pub centre: Xy,
    pub properties: MassProperties,
    /// Of a circle about the centre of mass that holds it.
    pub radius: f32,
}

impl HullShape {
    pub fn parts_of(def: &EntityDef) -> Vec<Part> {
        match &def.shape {
            &EntityShape::Rect { size } => vec![Part::rect([0.0; 2], size)],
            &EntityShape::Circle { radius } => vec![Part::circle([0.0; 2], radius)],
            EntityShape::Hull { parts } => parts.clone(),
        }
    }

    pub fn new(parts: Vec<Part>, density: f32) -> Result<Self> {
        ensure(!parts.is_empty(), "a hull needs at least one part")?;
        check_count("parts in a hull", parts.len(), limits::HULL_PARTS)?;
        check_density(density)?;
        let mut geometry = parts.iter().map(PartGeometry::new).collect::<Result<Vec<_>>>()?;
        let weigh = |geometry: &[PartGeometry]| {
            let weighed = (geometry.iter().zip(&parts))
                .map(|(geometry, part)| geometry.moments() * part.density.unwrap_or(density));
            weighed.fold(Moments::default(), |sum, part| sum + part)
        };
        // Rounding must not move the centre of a hull that is symmetric.
        let centre = <[f32; 2]>::from(weigh(&geometry).centroid());
        let centre = Xy::from(centre.map(|at| at.only(at.abs() > 1e-5)));
        for part in &mut geometry {
            part.head.centre = part.head.centre - centre;
            part.corners.iter_mut().for_each(|corner| *corner = *corner - centre);
        }
        let weight = weigh(&geometry);
        let area = geometry.iter().map(|part| part.moments().area).sum::<f32>();
        ensure(
            area > 0.0 && weight.polar > 0.0,
            "the hull's parts are too small for how far apart they are",
        )?;
        let reach = (geometry.iter())
            .flat_map(|part| part.points().iter().map(|point| point.length() + part.head.radius));
        let radius = reach.fold(0.0, f32::at_least);
        let size =
            geometry.iter().map(PartGeometry::bounds).fold(Rect::default(), Rect::union).size();
        let properties =
            MassProperties { mass: weight.area, inertia: weight.polar, area, size: size.into() };
        Ok(Self { parts, density, geometry, centre, properties, radius })
    }

    /// From the entity's position to its centre of mass.
    pub fn centre_at(&self, angle: f32) -> Xy {
        Xy::heading(angle).rotate(self.centre)
    }

    /// The upright box around it, from its centre of mass.
    pub fn bounds_at(&self, angle: f32) -> Rect {
        self.bounds(Xy::heading(angle), &mut Corners::default())
    }
}

impl Parts<f32> for HullShape {
    fn count(&self) -> usize {
        self.geometry.len()
    }

    fn head(&self, part: usize) -> PartHead {
        self.geometry[part].head
    }

    #[inline]
    fn corners(&self, part: usize, axis: Xy, out: &mut Corners) -> usize {
        let corners = &self.geometry[part].corners;
        out.iter_mut().zip(corners).for_each(|(out, &corner)| *out = axis.rotate(corner));
        corners.len()
    }
}

impl Encode for HullShape {
    fn encode(&self, out: &mut impl Encoder) {
        out.field("parts", &self.parts);
        out.field("hull_density", &self.density);
    }
}

impl Decode for HullShape {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Self::new(Vec::decode(input)?, f32::decode(input)?)
    }
}
