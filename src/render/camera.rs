//! What is looked at, and the way from the world to pixels.

use glam::{DVec2, Vec2};

use super::canvas::{PixelBox, Spot};
use crate::base::error::{in_range, in_world};
use crate::base::math::{Origin, Rect};
use crate::base::simd::Lanes;
use crate::base::{Result, limits};
use crate::view::outline::Window;
use crate::world::World;

/// Every pattern repeats after this many px, so that shaders work with small numbers anywhere in
/// the world. A wavelength must divide it.
pub(super) const PERIOD: f64 = 6144.0;
/// The same for time, in seconds. A frequency must be a whole number of turns in it.
const CYCLE: f64 = 1000.0;

/// What a picture shows.
///
/// ```
/// use millpond::render::Camera;
///
/// let camera = Camera::fit([0.0, 100.0], [640.0, 150.0], [1280, 720]);
/// assert_eq!((camera.center, camera.zoom), ([320.0, 175.0], 2.0));
/// assert_eq!(camera.to_pixel([0.0, 100.0], [1280, 720]), [0.0, 210.0]);
/// assert_eq!(camera.to_world([0.0, 210.0], [1280, 720]), [0.0, 100.0]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world in the middle of the picture, in px.
    pub center: [f32; 2],
    /// Pixels of the picture to a px of the world, from [`MIN_ZOOM`](Self::MIN_ZOOM) to
    /// [`MAX_ZOOM`](Self::MAX_ZOOM).
    pub zoom: f32,
    /// How far between the last two ticks, from 0 to 1: [`Advance::fraction`](crate::Advance).
    pub fraction: f32,
}

impl Camera {
    /// The least zoom, at which the whole world is about 200 pixels across.
    pub const MIN_ZOOM: f32 = 1e-4;
    /// The greatest zoom.
    pub const MAX_ZOOM: f32 = 256.0;

    /// Shows the world as it is now.
    pub fn new(center: impl Into<[f32; 2]>, zoom: f32) -> Self {
        Self { center: center.into(), zoom, fraction: 1.0 }
    }

    /// Shows all of a rectangle of the world, given by its top left corner and its size in px, in
    /// a picture whose width and height are `pixels`.
    pub fn fit(position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>, pixels: [u32; 2]) -> Self {
        let size = Vec2::from(size.into());
        let zooms = glam::UVec2::from(pixels).as_vec2() / size;
        let center = Vec2::from(position.into()) + 0.5 * size;
        let zoom = zooms.x.at_most(zooms.y).within(Self::MIN_ZOOM, Self::MAX_ZOOM);
        Self::new(center.map(|at| at.within(-limits::EXTENT, limits::EXTENT)), zoom)
    }

    setters!(center: impl Into<[f32; 2]>, zoom: f32, fraction: f32);

    /// The point of the world at `pixel`, which is measured from the top left of a picture whose
    /// width and height are `pixels`.
    pub fn to_world(&self, pixel: impl Into<[f32; 2]>, pixels: [u32; 2]) -> [f32; 2] {
        let from_middle = Vec2::from(pixel.into()) - 0.5 * glam::UVec2::from(pixels).as_vec2();
        (Vec2::from(self.center) + from_middle / self.zoom).into()
    }

    /// The reverse of [`to_world`](Self::to_world): where to draw your own art.
    pub fn to_pixel(&self, point: impl Into<[f32; 2]>, pixels: [u32; 2]) -> [f32; 2] {
        let from_middle = (Vec2::from(point.into()) - Vec2::from(self.center)) * self.zoom;
        (from_middle + 0.5 * glam::UVec2::from(pixels).as_vec2()).into()
    }
}

/// A camera, worked out for one picture at one moment. Points are measured from `window.origin`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lens {
    pub window: Window,
    pub frame: PixelBox,
    pub zoom: f32,
    /// The px of the world in a pixel.
    pub pixel: f32,
    pub center: Vec2,
    /// The picture's top left corner; and the same in the world, less whole periods.
    corner: Vec2,
    pattern_corner: Vec2,
    /// How far before the present tick, in ticks.
    pub lag: f32,
    pub seconds: f64,
    /// `seconds`, less whole cycles.
    pub time: f32,
}

impl Lens {
    pub fn new(camera: &Camera, [width, height]: [u32; 2], world: &World) -> Result<Self> {
        let Camera { center, zoom, fraction } = *camera;
        in_world("camera center", center)?;
        in_range("zoom", zoom, Camera::MIN_ZOOM, Camera::MAX_ZOOM)?;
        in_range("fraction", fraction, 0.0, 1.0)?;
        let half = Vec2::new(width as f32, height as f32) * (0.5 / zoom);
        let (lag, near) = (1.0 - fraction, Origin::split(center).1);
        let seconds = (world.tick() as f64 - f64::from(lag)) / f64::from(world.def().tick_rate);
        Ok(Self {
            window: Window::around(center.into(), half),
            frame: PixelBox { left: 0, top: 0, right: width as i32, bottom: height as i32 },
            zoom,
            pixel: 1.0 / zoom,
            center: near,
            corner: near - half,
            pattern_corner: wrap(Vec2::from(center).as_dvec2() - half.as_dvec2()),
            lag,
            seconds,
            time: seconds.rem_euclid(CYCLE) as f32,
        })
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.frame.right as f32, self.frame.bottom as f32)
    }

    pub fn project(&self, point: Vec2) -> Vec2 {
        (point - self.corner) * self.zoom
    }

    /// The same for a point that is measured from another origin.
    pub fn project_from(&self, origin: Origin, point: Vec2) -> Vec2 {
        let own = self.window.origin;
        let shift = Origin { x: origin.x - own.x, y: origin.y - own.y }.to_world(Vec2::ZERO);
        self.project(Vec2::from(shift) + point)
    }

    pub fn project_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.project(point.into() - Vec2::from(self.window.origin.to_world(Vec2::ZERO)))
    }

    pub fn project_rect(&self, rect: Rect) -> Rect {
        let near = self.project(Vec2::new(rect.left, rect.top));
        between(near, self.project(Vec2::new(rect.right, rect.bottom)))
    }

    /// The same for a rectangle of the world, from its top left and bottom right corners.
    pub fn project_corners(&self, near: impl Into<Vec2>, far: impl Into<Vec2>) -> Rect {
        between(self.project_world(near), self.project_world(far))
    }

    pub fn row_of(&self, y: f32) -> f32 {
        (y - self.corner.y) * self.zoom
    }

    /// The x of the middle of a column of pixels.
    pub fn x_of(&self, column: i32) -> f32 {
        self.corner.x + (column as f32 + 0.5) * self.pixel
    }

    /// Where pixels lie in a pattern that is fixed to the world, in px.
    #[cfg_attr(optimised, inline(always))]
    pub fn pattern<L: Lanes>(&self, at: Spot<L>) -> (L, f32) {
        (at.x * self.pixel + self.pattern_corner.x, at.y * self.pixel + self.pattern_corner.y)
    }

    /// How far a current has carried a pattern.
    pub fn drift(&self, flow: [f32; 2]) -> Vec2 {
        wrap(Vec2::from(flow).as_dvec2() * self.seconds)
    }

    /// How strongly to draw detail `size` px across: 0 where it would shimmer, and up to 1.
    #[cfg_attr(optimised, inline(always))]
    pub fn detail(&self, size: f32) -> f32 {
        (size * self.zoom - 0.5).within(0.0, 1.0)
    }
}

fn between(near: Vec2, far: Vec2) -> Rect {
    Rect { left: near.x, top: near.y, right: far.x, bottom: far.y }
}

fn wrap(point: DVec2) -> Vec2 {
    point.map(|at| at.rem_euclid(PERIOD)).as_vec2()
}
