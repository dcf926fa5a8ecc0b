//! The picture, cut into bands of rows, and the one loop that runs every shader over it.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use super::color::Rgb;
use crate::base::Result;
use crate::base::error::{in_range, invalid};
use crate::base::math::{IRect, Rect};
use crate::base::simd::{Engine, IntLanes, Kernel, Lanes, MAX_LANES};

/// Few enough that a band stays in cache while all of its layers are painted.
const BAND_ROWS: usize = 16;

/// Red, green, blue and alpha.
pub(super) type Pixel = [u8; 4];

/// A caller's pixels: red, green, blue and alpha, a byte each, in rows from the top.
///
/// They are taken to be opaque, and those that are drawn on get an alpha of 255.
pub struct Picture<'a> {
    pub(super) pixels: &'a mut [Pixel],
    size: [u32; 2],
}

brief_debug!(Picture<'_>, |it| { size: it.size });

impl<'a> Picture<'a> {
    /// The longest side, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    /// Borrows the bytes of a picture of this width and height.
    ///
    /// # Errors
    /// If a side is 0 or over [`MAX_SIDE`](Self::MAX_SIDE), or there are not four bytes for each pixel.
    pub fn new(rgba: &'a mut [u8], size: [u32; 2]) -> Result<Self> {
        check_size(rgba, size, Self::MAX_SIDE)?;
        Ok(Self { pixels: rgba.as_chunks_mut().0, size })
    }

    /// Its width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub(super) fn in_bands(&mut self, engine: Engine, paint: impl Fn(&mut Band<'_>) + Sync) {
        let width = self.size[0] as usize;
        let bands = self.pixels.par_chunks_mut(width * BAND_ROWS).enumerate();
        bands.for_each(|(index, pixels)| paint(&mut Band { engine, index, width, pixels }));
    }
}

pub(super) fn check_size(rgba: &[u8], [width, height]: [u32; 2], longest: u32) -> Result<()> {
    in_range("picture width", width as f32, 1.0, longest as f32)?;
    in_range("picture height", height as f32, 1.0, longest as f32)?;
    match (rgba.len(), 4 * width as usize * height as usize) {
        (given, needed) if given == needed => Ok(()),
        (given, needed) => {
            Err(invalid(format!("a {width}x{height} picture needs {needed} bytes, not {given}")))
        }
    }
}

/// Whole pixels.
pub(super) type PixelBox = IRect;

impl PixelBox {
    /// The pixels whose centres are in `rect`. Rectangles that abut share none and miss none, which
    /// keeps seams out of liquid and ground.
    pub(super) fn inside(rect: Rect) -> Self {
        let [left, top, right, bottom] =
            [rect.left, rect.top, rect.right, rect.bottom].map(|edge| (edge + 0.5) as i32);
        Self { left, top, right, bottom }
    }

    pub(super) fn clipped(self, to: Self) -> Option<Self> {
        Some(self.intersection(to)).filter(|shared| !shared.is_empty())
    }
}

/// A vector's worth of pixels in a row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot<L> {
    /// Of their centres.
    pub x: L,
    pub y: f32,
    /// Of the first.
    pub column: usize,
}

/// Gives pixels their colours.
///
/// It is `Copy` so that the loop can own it: only then does the compiler lift what depends on the
/// row alone out of the loop. `shade` may skip work that no lane needs, but only if the work would
/// have changed no bit, or lane widths would differ.
pub(super) trait Shader: Copy {
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L>;
}

/// One colour all over.
impl Shader for Rgb {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, _: Rgb<L>) -> Rgb<L> {
        self.splat(at.x)
    }
}

/// The rows that one task paints.
pub(super) struct Band<'a> {
    engine: Engine,
    index: usize,
    width: usize,
    pixels: &'a mut [Pixel],
}

impl Band<'_> {
    pub fn bounds(&self) -> PixelBox {
        let (top, rows) = (self.index * BAND_ROWS, self.pixels.len() / self.width);
        PixelBox { left: 0, top: top as i32, right: self.width as i32, bottom: (top + rows) as i32 }
    }

    pub fn paint(&mut self, area: PixelBox, shader: impl Shader) {
        let bounds = self.bounds();
        if let Some(area) = area.clipped(bounds) {
            let pixels = &mut self.pixels[(area.top - bounds.top) as usize * self.width..];
            self.engine.run(Paint { pixels, width: self.width, area, shader });
        }
    }

    /// Lets `paint` change each pixel of `area`, given its centre. It is far slower than a [`Shader`].
    #[inline]
    pub fn paint_each(&mut self, area: PixelBox, mut paint: impl FnMut(Vec2, &mut Pixel)) {
        let Some(area) = area.clipped(self.bounds()) else { return };
        for y in area.top..area.bottom {
            let row = self.row(area, y);
            for (pixel, x) in self.pixels[row].iter_mut().zip(area.left..) {
                paint(Vec2::new(x as f32 + 0.5, y as f32 + 0.5), pixel);
            }
        }
    }

    /// Does what `paint` does, but leaves the boxes of `spared` as they were.
    pub fn paint_around(&mut self, spared: &Layer<()>, paint: impl FnOnce(&mut Self)) {
        if spared.bands[self.index].is_empty() {
            return paint(self);
        }
        with_scratch!(Vec<Pixel> = Vec::new(), |before| {
            self.pixels.clone_into(before);
            paint(self);
            spared.for_each(self, |band, area, ()| {
                let area = area.intersection(band.bounds());
                for y in area.top..area.bottom {
                    let row = band.row(area, y);
                    band.pixels[row.clone()].copy_from_slice(&before[row]);
                }
            });
        });
    }

    fn row(&self, area: PixelBox, y: i32) -> Range<usize> {
        let start = (y - self.bounds().top) as usize * self.width;
        start + area.left as usize..start + area.right as usize
    }
}

struct Paint<'a, S> {
    /// From the start of the area's first row.
    pixels: &'a mut [Pixel],
    width: usize,
    area: PixelBox,
    shader: S,
}

impl<S: Shader> Kernel for Paint<'_, S> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) {
        let Self { pixels, width, area, shader } = self;
        let (left, right) = (area.left as usize, area.right as usize);
        let centres = zero.lane_numbers() + 0.5;
        for (row, y) in pixels.chunks_mut(width).zip(area.top..area.bottom) {
            let (whole, rest) = row[left..right].split_at_mut((right - left) / L::COUNT * L::COUNT);
            // The last few go through a whole vector's worth of spare pixels.
            let mut spare = [[0; 4]; MAX_LANES];
            spare[..rest.len()].copy_from_slice(rest);
            let mut column = left;
            for pixels in [whole, &mut spare[..rest.len().next_multiple_of(L::COUNT)]] {
                for pixels in pixels.chunks_exact_mut(L::COUNT) {
                    let at = Spot { x: centres + column as i32 as f32, y: y as f32 + 0.5, column };
                    let color = shader.shade(at, Rgb::unpack(zero, load(zero, pixels)));
                    store::<L>(color.pack(), pixels);
                    column += L::COUNT;
                }
            }
            rest.copy_from_slice(&spare[..rest.len()]);
        }
    }
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn load<L: Lanes>(zero: L, pixels: &[Pixel]) -> L::Ints {
    let mut words = [0; MAX_LANES];
    let bytes: &mut [Pixel] = bytemuck::cast_slice_mut(&mut words[..L::COUNT]);
    bytes.copy_from_slice(&pixels[..L::COUNT]);
    zero.load_ints(&words)
}

#[cfg_attr(optimised, inline(always))]
fn store<L: Lanes>(packed: L::Ints, pixels: &mut [Pixel]) {
    let mut words = [0; MAX_LANES];
    packed.store(&mut words);
    pixels[..L::COUNT].copy_from_slice(bytemuck::cast_slice(&words[..L::COUNT]));
}

/// Things to paint in order, filed by the bands that they touch.
#[derive(Debug)]
pub(super) struct Layer<T> {
    frame: PixelBox,
    items: Vec<(PixelBox, T)>,
    bands: Vec<Vec<u32>>,
}

impl<T> Default for Layer<T> {
    fn default() -> Self {
        Self { frame: PixelBox::default(), items: Vec::new(), bands: Vec::new() }
    }
}

impl<T> Layer<T> {
    pub fn clear(&mut self, frame: PixelBox) {
        self.frame = frame;
        self.items.clear();
        self.bands.resize_with((frame.bottom as usize).div_ceil(BAND_ROWS), Vec::new);
        self.bands.iter_mut().for_each(Vec::clear);
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn add(&mut self, area: PixelBox, item: T) {
        let Some(area) = area.clipped(self.frame) else { return };
        let bands = area.top as usize / BAND_ROWS..(area.bottom as usize).div_ceil(BAND_ROWS);
        self.bands[bands].iter_mut().for_each(|band| band.push(self.items.len() as u32));
        self.items.push((area, item));
    }

    pub fn paint<'a, S: Shader>(&'a self, band: &mut Band, shader: impl Fn(&'a T) -> S) {
        self.for_each(band, |band, area, item| band.paint(area, shader(item)));
    }

    pub fn for_each<'a>(&'a self, band: &mut Band, visit: impl Fn(&mut Band<'_>, PixelBox, &'a T)) {
        for &index in &self.bands[band.index] {
            let (area, item) = &self.items[index as usize];
            visit(band, *area, item);
        }
    }
}
