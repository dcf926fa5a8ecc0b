//! A solid that has passed its checks, and the slices that it is met as.

use std::sync::Arc;

use super::def::{SolidDef, USUAL_FRICTION};
use super::movers::Course;
use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::error::{check_count, ensure, in_range, in_world};
use crate::base::math::{IRect, Slicer, Trapezoid, to_px, to_units};
use crate::base::{Result, limits};

/// The owner of a basin's wall, or of the world's edge.
pub(crate) const NO_SOLID: u32 = (1 << 30) - 1;

#[derive(Debug, Clone)]
pub(crate) struct Solid {
    /// The box around it. That of one which moves is where it set out from.
    pub area: IRect,
    /// `None` for a plain rectangle that has never moved.
    pub(super) detail: Option<Arc<Detail>>,
}

/// All is measured from the top left of the solid's area.
#[derive(Debug)]
pub(super) struct Detail {
    /// A rectangle has none.
    corners: Vec<[i32; 2]>,
    pub slices: Vec<Trapezoid>,
    pub one_way: bool,
    pub friction: f32,
}

/// A solid that is ready to add.
#[derive(Debug)]
pub(crate) struct SolidPlan {
    pub name: Option<String>,
    pub solid: Solid,
    pub course: Option<Course>,
}

/// One upright slice of a solid, where it is now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slice {
    pub shape: Trapezoid,
    /// The index of its solid, or [`NO_SOLID`].
    pub solid: u32,
    pub one_way: bool,
    pub friction: f32,
    /// How far it went on the last tick, if it is a mover.
    pub moved: Option<[i32; 2]>,
}

impl Slice {
    #[inline]
    pub fn plain(area: IRect, solid: u32) -> Self {
        Self { shape: area.into(), solid, one_way: false, friction: USUAL_FRICTION, moved: None }
    }

    pub fn holds_liquid(&self) -> bool {
        !self.one_way && self.moved.is_none()
    }

    /// Where it was before the last tick.
    pub fn before(&self) -> Trapezoid {
        self.shape.shifted(self.moved.unwrap_or_default().map(|units| -units))
    }

    /// The box around all that it passed through on the last tick.
    pub fn swept(&self) -> IRect {
        self.shape.bounds().union(self.before().bounds())
    }

    /// Slices are met in this order, so that the grid's never shows.
    #[inline]
    pub fn order(&self) -> (u32, Trapezoid) {
        (self.solid, self.shape)
    }
}

impl SolidPlan {
    pub fn new(def: &SolidDef, name: Option<String>) -> Result<Self> {
        let (area, corners) = match def.polygon {
            None => (IRect::checked(def.position, def.size)?, Vec::new()),
            Some(polygon) => {
                check_count("corners in a polygon", polygon.count, limits::POLYGON_CORNERS)?;
                def.corners().try_for_each(|corner| in_world("corner", corner))?;
                let corners = Vec::from_iter(def.corners().map(|corner| corner.map(to_units)));
                let area = bounds_of(&corners);
                check_convex(&corners)?;
                (area, corners.iter().map(|[x, y]| [x - area.left, y - area.top]).collect())
            }
        };
        let detail =
            (!def.is_plain()).then(|| Detail::new(area, corners, def.one_way, def.friction));
        let course = Course::checked(def.velocity, def.travel)?;
        let moves = def.velocity != [0.0; 2] || def.travel.is_some();
        Ok(Self {
            name,
            solid: Solid { area, detail: detail.transpose()? },
            course: moves.then_some(course),
        })
    }

    /// Those of `defs` that are more than slivers.
    pub fn all_sound(defs: impl Iterator<Item = SolidDef>) -> impl Iterator<Item = Self> {
        defs.filter_map(|def| Self::new(&def, None).ok())
    }

    pub fn plain(area: IRect) -> Self {
        Self { name: None, solid: Solid { area, detail: None }, course: None }
    }

    /// What a `slice` has within `area`, unless that is flat.
    pub(super) fn part_of(slice: Slice, area: IRect) -> Option<Self> {
        let Slice { shape, one_way, friction, .. } = slice;
        let corners = shape.clipped(area);
        let area = bounds_of(&corners);
        let is_rect = corners.len() == 4
            && corners.iter().all(|[x, y]| {
                [area.left, area.right].contains(x) && [area.top, area.bottom].contains(y)
            });
        if is_rect && !area.is_empty() && (one_way, friction) == (false, USUAL_FRICTION) {
            return Some(Self::plain(area));
        }
        (is_rect && !area.is_empty() || check_convex(&corners).is_ok()).then_some(())?;
        let corners =
            corners.iter().filter(|_| !is_rect).map(|[x, y]| [x - area.left, y - area.top]);
        let detail = Detail::new(area, corners.collect(), one_way, friction).ok();
        Some(Self { name: None, solid: Solid { area, detail }, course: None })
    }

    /// Its slices, unless liquid passes through it.
    pub fn banks(&self) -> impl Iterator<Item = Trapezoid> {
        let slices = self.solid.slices(NO_SOLID, [0; 2], self.course.map(|_| [0; 2]));
        slices.filter(Slice::holds_liquid).map(|slice| slice.shape)
    }
}

impl Detail {
    fn new(area: IRect, corners: Vec<[i32; 2]>, one_way: bool, friction: f32) -> Result<Arc<Self>> {
        in_range("friction", friction, 0.0, 100.0)?;
        let slices = match corners.is_empty() {
            true => vec![area.shifted([-area.left, -area.top]).into()],
            false => Slicer::new(&corners).slices(),
        };
        Ok(Arc::new(Self { corners, slices, one_way, friction }))
    }
}

fn bounds_of(corners: &[[i32; 2]]) -> IRect {
    let points = corners.iter().map(|&[left, top]| IRect { left, top, right: left, bottom: top });
    points.reduce(IRect::union).unwrap_or_default()
}

fn check_convex(corners: &[[i32; 2]]) -> Result<()> {
    let (mut sides, edges) = ([false; 2], corners.iter().zip(corners.iter().cycle().skip(1)));
    for (from, to) in edges {
        let offset = |point: &[i32; 2]| [0, 1].map(|axis| i64::from(point[axis] - from[axis]));
        let [run, rise] = offset(to);
        for [x, y] in corners.iter().map(offset) {
            // Rounding may put a corner of a straight edge a unit or two to the wrong side.
            let cross = run * y - rise * x;
            sides[usize::from(cross > 0)] |= cross.abs() > 2 * (run.abs() + rise.abs());
        }
    }
    ensure(
        sides != [false; 2],
        "the polygon is flat: give three or more corners that are not in line",
    )?;
    ensure(
        sides != [true; 2],
        "the polygon is not convex, or its corners are out of order: split it into several solids",
    )
}

impl Solid {
    /// The same, able to move.
    pub(super) fn detailed(&self) -> Self {
        let plain = || Detail::new(self.area, Vec::new(), false, USUAL_FRICTION).ok();
        Self { area: self.area, detail: self.detail.clone().or_else(plain) }
    }

    /// Once it has gone `shift` from its area. See [`Slice::moved`].
    pub(super) fn slices(
        &self,
        index: u32,
        [x, y]: [i32; 2],
        moved: Option<[i32; 2]>,
    ) -> impl Iterator<Item = Slice> {
        let corner = [self.area.left + x, self.area.top + y];
        let detailed = self.detail.iter().flat_map(move |detail| {
            let (one_way, friction) = (detail.one_way, detail.friction);
            let shapes = detail.slices.iter().map(move |shape| shape.shifted(corner));
            shapes.map(move |shape| Slice { shape, solid: index, one_way, friction, moved })
        });
        detailed.chain(self.detail.is_none().then(|| Slice::plain(self.area, index)))
    }

    /// As it stands once it has gone `shift`.
    pub(super) fn def(&self, shift: [i32; 2]) -> SolidDef {
        let area = self.area.shifted(shift);
        let Some(detail) = &self.detail else { return SolidDef::covering(area) };
        let corners = detail.corners.iter().map(|[x, y]| [area.left + x, area.top + y].map(to_px));
        let def = if detail.corners.is_empty() {
            SolidDef::covering(area)
        } else {
            SolidDef::polygon(corners)
        };
        def.one_way(detail.one_way).friction(detail.friction)
    }
}

impl SolidDef {
    pub(crate) fn covering(area: IRect) -> Self {
        Self::rect(area.top_left(), area.size())
    }
}

impl Encode for Solid {
    fn encode(&self, out: &mut impl Encoder) {
        out.field("area", &self.area);
        out.optional("detail", self.detail.as_ref(), |detail, out| {
            out.field("corners", &detail.corners[..]);
            out.field("one_way", &detail.one_way);
            out.field("friction", &detail.friction);
        });
    }
}

impl Decode for Solid {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let area = IRect::decode(input)?;
        require(area.is_sound(), "a solid outside the world")?;
        let detail: Option<(Vec<[i32; 2]>, _)> = input.since(2)?;
        let detail = detail.map(|(corners, (one_way, friction))| {
            if !corners.is_empty() {
                check_count("corners in a polygon", corners.len(), limits::POLYGON_CORNERS)?;
                let fits = bounds_of(&corners) == area.shifted([-area.left, -area.top]);
                require(fits, "a polygon outside its solid")
                    .and_then(|()| check_convex(&corners))?;
            }
            Detail::new(area, corners, one_way, friction)
        });
        Ok(Self { area, detail: detail.transpose()? })
    }
}
