//! How a solid is described.

use crate::base::Result;
use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::limits::POLYGON_CORNERS;
use crate::base::simd::Lanes;

pub(crate) const USUAL_FRICTION: f32 = 0.5;

/// A rectangle or a convex polygon that stops entities.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// world.add_solid(SolidDef::polygon([[0.0, 100.0], [200.0, 100.0], [200.0, 0.0]]))?;
/// world.add_solid(SolidDef::rect([200.0, 0.0], [96.0, 4.0]).one_way(true))?;
/// let lift = SolidDef::rect([300.0, 100.0], [48.0, 8.0]).velocity([0.0, -50.0]).travel(100.0);
/// let lift = world.add_solid(lift)?;
///
/// (0..60).for_each(|_| world.step());
/// assert_eq!(world.solid(lift)?.position, [300.0, 50.0]);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SolidDef {
    /// Its top left corner, or that of the box around a polygon, in px.
    pub position: [f32; 2],
    /// Its width and height, in px. Changing a polygon's does not stretch it.
    pub size: [f32; 2],
    /// Whether it stops only what comes from above, and never liquid.
    pub one_way: bool,
    /// What rests on it slides where it is steeper than this. From 0 to 100, and by default 0.5.
    pub friction: f32,
    /// In px/s. A solid that moves carries, pushes and crushes entities, and holds no liquid.
    pub velocity: [f32; 2],
    /// It turns back each time that it has gone this many px. By default it never does.
    pub travel: Option<f32>,
    pub(super) polygon: Option<Polygon>,
}
codec!(SolidDef { position, size, one_way, friction, velocity, travel, polygon });

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Polygon {
    corners: [[f32; 2]; POLYGON_CORNERS],
    /// How many were given, which may be too many.
    pub count: usize,
    /// The position that they were given for.
    home: [f32; 2],
}

impl Encode for Polygon {
    fn encode(&self, out: &mut impl Encoder) {
        out.field("corners", &self.corners[..self.count.min(POLYGON_CORNERS)]);
        out.field("home", &self.home);
    }
}

impl Decode for Polygon {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let (corners, home): (Vec<[f32; 2]>, _) = Decode::decode(input)?;
        let kept = std::array::from_fn(|place| corners.get(place).copied().unwrap_or_default());
        Ok(Self { corners: kept, count: corners.len(), home })
    }
}

impl SolidDef {
    /// A solid with its top left corner at `position`.
    pub fn rect(position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self {
            position: position.into(),
            size: size.into(),
            one_way: false,
            friction: USUAL_FRICTION,
            velocity: [0.0; 2],
            travel: None,
            polygon: None,
        }
    }

    /// A convex polygon, from its corners in the world: in order, either way round.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        let (mut kept, mut count) = ([[0.0; 2]; POLYGON_CORNERS], 0);
        let (mut home, mut far) = ([f32::MAX; 2], [f32::MIN; 2]);
        for corner in corners.into_iter().map(Into::into) {
            (kept[count % POLYGON_CORNERS], count) = (corner, count + 1);
            home = [0, 1].map(|axis| home[axis].at_most(corner[axis]));
            far = [0, 1].map(|axis| far[axis].at_least(corner[axis]));
        }
        let polygon = Some(Polygon { corners: kept, count, home });
        Self { polygon, ..Self::rect(home, [far[0] - home[0], far[1] - home[1]]) }
    }

    setters!(
        position: impl Into<[f32; 2]>, one_way: bool, friction: f32, velocity: impl Into<[f32; 2]>,
        travel: impl Into<Option<f32>>,
    );

    /// Whether it was made by [`polygon`](Self::polygon).
    pub fn is_polygon(&self) -> bool {
        self.polygon.is_some()
    }

    /// Its corners in the world, in order. A rectangle's go clockwise from the top left.
    pub fn corners(&self) -> impl Iterator<Item = [f32; 2]> + use<> {
        let ([x, y], [width, height]) = (self.position, self.size);
        let rect =
            || Self::polygon([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]);
        self.polygon.or_else(|| rect().polygon).into_iter().flat_map(move |polygon| {
            let [right, down] = [x - polygon.home[0], y - polygon.home[1]];
            polygon.corners.into_iter().take(polygon.count).map(move |[x, y]| [x + right, y + down])
        })
    }

    /// Whether it is a rectangle with every setting at its default.
    pub(crate) fn is_plain(&self) -> bool {
        self.polygon.is_none()
            && (self.one_way, self.friction) == (false, USUAL_FRICTION)
            && (self.velocity, self.travel) == ([0.0; 2], None)
    }
}
