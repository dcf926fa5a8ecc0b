//! The parts of a hull, and the mass that they add up to.

use std::f32::consts::PI;

use glam::Vec2;

use super::polygon::{Moments, Polygon};
use crate::codec::{Codec, Decoder};
use crate::entity::def::{LEAST_SIZE, check_density, check_radius, check_size, check_turning};
use crate::entity::{EntityDef, EntityShape};
use crate::error::{at_most, each_within, ensure};
use crate::math::{Rect, direction};
use crate::simd::Lanes;
use crate::{Result, limits};

/// A polygon reads the surface about this many px apart, in up to `MOST_STRIPS` strips.
const STRIP_PX: f32 = 24.0;
const MOST_STRIPS: usize = 16;

/// The outline of a [`Part`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum PartShape {
    /// A rectangle.
    #[non_exhaustive]
    Rect {
        /// Its width and height, in px.
        size: [f32; 2],
    },
    /// A disc that feels the slope of the surface.
    #[non_exhaustive]
    Circle {
        /// In px.
        radius: f32,
    },
    /// A convex polygon.
    #[non_exhaustive]
    Polygon {
        /// In order, either way round, in px.
        corners: Vec<[f32; 2]>,
    },
    /// A disc that reads the surface at one point: the cheapest part.
    #[non_exhaustive]
    Pontoon {
        /// In px.
        radius: f32,
    },
}
codec!(enum PartShape { 0 => Rect { size }, 1 => Circle { radius }, 2 => Polygon { corners }, 3 => Pontoon { radius } });

/// One piece of a hull.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its outline.
    pub shape: PartShape,
    /// From the entity's position, in px.
    pub offset: [f32; 2],
    /// About its own offset, in radians.
    pub angle: f32,
    /// Its own density, for a keel or a load. Otherwise it has the entity's.
    pub density: Option<f32>,
}
codec!(Part { shape, offset, angle, density });

impl Part {
    fn new(offset: [f32; 2], shape: PartShape) -> Self {
        Self { shape, offset, angle: 0.0, density: None }
    }

    /// A rectangle around `offset`.
    pub fn rect(offset: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self::new(offset.into(), PartShape::Rect { size: size.into() })
    }

    /// A disc around `offset`.
    pub fn circle(offset: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(offset.into(), PartShape::Circle { radius })
    }

    /// A convex polygon, with its corners measured from the entity's position.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(
            [0.0; 2],
            PartShape::Polygon { corners: corners.into_iter().map(Into::into).collect() },
        )
    }

    /// A pontoon around `offset`.
    pub fn pontoon(offset: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(offset.into(), PartShape::Pontoon { radius })
    }

    setters!(offset: impl Into<[f32; 2]>, angle: f32, density: impl Into<Option<f32>>);

    fn build(&self) -> Result<Member> {
        each_within("part offset", self.offset, limits::ENTITY_SIZE / 2.0)?;
        check_turning(self.angle, 0.0)?;
        self.density.map_or(Ok(()), check_density)?;
        let centre = Vec2::from(self.offset);
        let mut corners: Vec<Vec2> = match &self.shape {
            &PartShape::Circle { radius } | &PartShape::Pontoon { radius } => {
                check_radius(radius)?;
                let samples = if matches!(self.shape, PartShape::Circle { .. }) { 2 } else { 1 };
                return Ok(Member { centre, radius, corners: Vec::new(), samples });
            }
            &PartShape::Rect { size } => {
                check_size(size)?;
                let signs = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                signs.map(|sign| Vec2::from(sign) * Vec2::from(size)).into()
            }
            PartShape::Polygon { corners } => {
                at_most("corners in a polygon", corners.len(), limits::POLYGON_CORNERS)?;
                corners.iter().try_for_each(|&corner| {
                    each_within("corner", corner, limits::ENTITY_SIZE / 2.0)
                })?;
                corners.iter().map(|&corner| corner.into()).collect()
            }
        };
        if Polygon::new(corners.iter().copied()).moments().area < 0.0 {
            corners.reverse();
        }
        let outline = Polygon::new(corners.iter().copied());
        let convex = outline.edges().all(|[from, to]| {
            from != to && corners.iter().all(|&corner| (to - from).perp_dot(corner - from) >= -1e-3)
        });
        let sized = outline.moments().area >= 0.9 * LEAST_SIZE * LEAST_SIZE;
        ensure(
            convex && sized,
            "a polygon must be convex, with three or more different corners in order: split it into several parts",
        )?;
        let axis = direction(self.angle);
        corners.iter_mut().for_each(|corner| *corner = centre + axis.rotate(*corner));
        let across = corners
            .iter()
            .flat_map(|a| corners.iter().map(|b| a.distance(*b)))
            .fold(0.0, f32::at_least);
        let samples = ((across / STRIP_PX).ceil() as usize).clamp(1, MOST_STRIPS) + 1;
        Ok(Member { centre, radius: 0.0, corners, samples })
    }
}

/// A part as it is simulated, measured from the hull's centre of mass.
#[derive(Debug, Clone)]
pub(crate) struct Member {
    /// Of a disc.
    pub centre: Vec2,
    pub radius: f32,
    /// Of a polygon, clockwise on screen. A disc has none.
    pub corners: Vec<Vec2>,
    /// The points at which it reads the surface.
    pub samples: usize,
}

impl Member {
    /// Its corners, or a disc's centre: with `radius`, all that can touch a solid.
    pub fn points(&self) -> &[Vec2] {
        if self.corners.is_empty() { std::slice::from_ref(&self.centre) } else { &self.corners }
    }

    /// From the centre of mass, with the hull turned to `axis`.
    #[inline]
    pub fn bounds(&self, axis: Vec2) -> Rect {
        let around = |&point: &Vec2| Rect::around(axis.rotate(point), Vec2::splat(self.radius));
        self.points()[1..].iter().map(around).fold(around(&self.points()[0]), Rect::union)
    }

    fn moments(&self) -> Moments {
        match self.corners[..] {
            [] => Moments::patch(
                PI * self.radius * self.radius,
                self.centre,
                0.5 * self.radius * self.radius,
            ),
            [first, ..] => Polygon::new(self.corners.iter().map(|&corner| corner - first))
                .moments()
                .moved(first),
        }
    }
}

#[derive(Debug)]
pub(crate) struct HullShape {
    /// As they were given.
    pub parts: Vec<Part>,
    pub density: f32,
    pub members: Vec<Member>,
    /// The centre of mass, from the entity's position.
    pub centre: Vec2,
    pub area: f32,
    pub mass: f32,
    pub inertia: f32,
    /// Of a circle about the centre of mass that holds it.
    pub radius: f32,
    /// Its narrower side when upright.
    pub thickness: f32,
    pub samples: usize,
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
        at_most("parts in a hull", parts.len(), limits::HULL_PARTS)?;
        check_density(density)?;
        let mut members = parts.iter().map(Part::build).collect::<Result<Vec<_>>>()?;
        let weigh = |members: &[Member]| {
            let weighed = members
                .iter()
                .zip(&parts)
                .map(|(member, part)| member.moments() * part.density.unwrap_or(density));
            weighed.fold(Moments::default(), |sum, part| sum + part)
        };
        let centre = weigh(&members).centroid();
        for member in &mut members {
            member.centre -= centre;
            member.corners.iter_mut().for_each(|corner| *corner -= centre);
        }
        let (weight, area) =
            (weigh(&members), members.iter().map(|member| member.moments().area).sum::<f32>());
        ensure(
            area > 0.0 && weight.polar > 0.0,
            "the hull's parts are too small for how far apart they are",
        )?;
        let reach = members
            .iter()
            .flat_map(|member| member.points().iter().map(|point| point.length() + member.radius));
        let (radius, samples) =
            (reach.fold(0.0, f32::at_least), members.iter().map(|member| member.samples).sum());
        let mut shape = Self {
            parts,
            density,
            members,
            centre,
            area,
            mass: weight.area,
            inertia: weight.polar,
            radius,
            thickness: 0.0,
            samples,
        };
        let size = shape.bounds(Vec2::X).size();
        shape.thickness = size.x.at_most(size.y);
        Ok(shape)
    }

    /// From the centre of mass, with the hull turned to `axis`.
    pub fn bounds(&self, axis: Vec2) -> Rect {
        self.members[1..]
            .iter()
            .fold(self.members[0].bounds(axis), |bounds, member| bounds.union(member.bounds(axis)))
    }
}

impl Codec for HullShape {
    fn encode(&self, out: &mut Vec<u8>) {
        self.parts.encode(out);
        self.density.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        Self::new(Vec::decode(input)?, f32::decode(input)?)
    }
}
