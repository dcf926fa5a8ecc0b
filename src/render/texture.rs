//! Reading pixels between their centres: a copy of the picture, and the caustics.

use std::sync::{Arc, LazyLock};

use glam::Vec2;
use rayon::prelude::*;

use super::canvas::{Picture, Pixel, check_size, load};
use super::color::{Rgb, byte, mix, sine};
use crate::base::Result;
use crate::base::math::random;
use crate::base::simd::{IntLanes, Lanes, MAX_LANES};

/// The picture as it was before the present pass.
#[derive(Debug, Default)]
pub(super) struct Snapshot {
    /// With a row and a vector to spare, which reads at the edge touch and give no weight.
    pixels: Vec<Pixel>,
    size: [u32; 2],
}

impl Snapshot {
    pub fn take(&mut self, picture: &Picture) {
        const CHUNK: usize = 1 << 16;
        self.size = picture.size();
        self.pixels.resize(picture.pixels.len() + self.size[0] as usize + MAX_LANES + 1, [0; 4]);
        let chunks = self.pixels.par_chunks_mut(CHUNK).zip(picture.pixels.par_chunks(CHUNK));
        chunks.for_each(|(copy, pixels)| copy[..pixels.len()].copy_from_slice(pixels));
    }

    pub fn image(&self) -> Image<'_> {
        Image { pixels: &self.pixels, size: glam::UVec2::from(self.size).as_vec2() }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Image<'a> {
    pixels: &'a [Pixel],
    pub size: Vec2,
}

impl Image<'_> {
    /// The colour at a point in pixels, blended from the nearest four. Its edges go on for ever.
    #[cfg_attr(optimised, inline(always))]
    pub fn sample<L: Lanes>(&self, x: L, y: L) -> Rgb<L> {
        let (x, y) =
            ((x - 0.5).within(0.0, self.size.x - 1.0), (y - 0.5).within(0.0, self.size.y - 1.0));
        let (column, row, width) = (x.truncate(), y.truncate(), self.size.x as usize);
        let index = row.times(x.splat_int(width as i32)).plus(column);
        let mut indices = [0; MAX_LANES];
        index.store(&mut indices);
        // Ripples bend a row as a whole, so most vectors are side by side and need no gather.
        let out_of_line = index.plus((-x.lane_numbers()).truncate()).plus(x.splat_int(-indices[0]));
        let corners = if L::bits(L::has_flag(out_of_line, -1)) == 0 {
            let upper = &self.pixels[indices[0] as usize..];
            let lower = &upper[width..];
            [load(x, upper), load(x, &upper[1..]), load(x, lower), load(x, &lower[1..])]
        } else {
            let (upper, lower) = (self.pixels, &self.pixels[width..]);
            [
                gather(x, upper, &indices),
                gather(x, &upper[1..], &indices),
                gather(x, lower, &indices),
                gather(x, &lower[1..], &indices),
            ]
        };
        let across = x - L::from_ints(column);
        let upper = Rgb::unpack(x, corners[0]).mix(Rgb::unpack(x, corners[1]), across);
        let lower = Rgb::unpack(x, corners[2]).mix(Rgb::unpack(x, corners[3]), across);
        upper.mix(lower, y - L::from_ints(row))
    }
}

#[cfg_attr(optimised, inline(always))]
fn gather<L: Lanes>(zero: L, values: &[[u8; 4]], indices: &[i32; MAX_LANES]) -> L::Ints {
    let mut words = [0; MAX_LANES];
    for lane in 0..L::COUNT {
        words[lane] = i32::from_ne_bytes(values[indices[lane] as u32 as usize]);
    }
    zero.load_ints(&words)
}

/// A pattern of light that repeats each way. The default is a net of bright lines.
#[derive(Clone, PartialEq, Eq)]
pub struct Caustics {
    size: [u32; 2],
    /// One plane if it is grey, else one a channel. Each entry holds a texel and those to its
    /// right, below and diagonally below, so that one read is enough to blend.
    planes: Arc<[Vec<[u8; 4]>]>,
}

brief_debug!(Caustics, |it| { size: it.size });

impl Default for Caustics {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Caustics> = LazyLock::new(net_of_light);
        BUILT_IN.clone()
    }
}

impl Caustics {
    /// The caller's texture, as red, green, blue and alpha bytes. Alpha is not used.
    ///
    /// # Errors
    /// If a side is 0 or over 2,048, or there are not four bytes for each texel.
    pub fn from_rgba(rgba: &[u8], size: [u32; 2]) -> Result<Self> {
        check_size(rgba, size, 2048)?;
        Ok(Self::new(rgba.as_chunks().0, size))
    }

    fn new(texels: &[Pixel], size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let is_grey = texels.iter().all(|texel| texel[0] == texel[1] && texel[1] == texel[2]);
        let plane = |channel: usize| {
            let at = |x: usize, y: usize| texels[y % height * width + x % width][channel];
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            places.map(|(x, y)| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]).collect()
        };
        Self { size, planes: (0..if is_grey { 1 } else { 3 }).map(plane).collect() }
    }

    /// Its width and height, in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its texels row by row, as opaque red, green, blue and alpha bytes, for a GPU.
    pub fn to_rgba(&self) -> Vec<u8> {
        let texels = (0..self.planes[0].len()).map(|index| self.texel(index));
        texels.flat_map(|[red, green, blue]| [red, green, blue, 255]).collect()
    }

    pub(super) fn texel(&self, index: usize) -> [u8; 3] {
        match &*self.planes {
            [red, green, blue] => [red[index][0], green[index][0], blue[index][0]],
            grey => [grey[0][index][0]; 3],
        }
    }

    pub(super) fn net(&self) -> Net<'_> {
        let planes = [0, 1, 2].map(|channel| &self.planes[channel % self.planes.len()][..]);
        Net {
            planes,
            is_grey: self.planes.len() == 1,
            size: glam::UVec2::from(self.size).as_vec2(),
        }
    }
}

/// [`Caustics`] as a shader holds them. Coordinates are in repeats of the pattern.
#[derive(Debug, Clone, Copy)]
pub(super) struct Net<'a> {
    planes: [&'a [[u8; 4]]; 3],
    is_grey: bool,
    size: Vec2,
}

impl Net<'_> {
    #[cfg_attr(optimised, inline(always))]
    pub fn color<L: Lanes>(&self, u: L, v: L) -> Rgb<L> {
        let texels = self.locate(u, v);
        let green = texels.blend(self.planes[1]);
        if self.is_grey {
            return Rgb(green, green, green);
        }
        Rgb(texels.blend(self.planes[0]), green, texels.blend(self.planes[2]))
    }

    /// From 0 to 1.
    #[cfg_attr(optimised, inline(always))]
    pub fn brightness<L: Lanes>(&self, u: L, v: L) -> L {
        self.locate(u, v).blend(self.planes[1]) * (1.0 / 255.0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn locate<L: Lanes>(&self, u: L, v: L) -> Texels<L> {
        #[cfg_attr(optimised, inline(always))]
        fn along<L: Lanes>(repeats: L, side: f32) -> (L::Ints, L) {
            let from_middle = repeats - (0.5 + 0.5 / side);
            let place = (from_middle - from_middle.nearest_whole() + 0.5) * side;
            let whole = place.within(0.0, side - 1.0).truncate();
            (whole, place - L::from_ints(whole))
        }
        let ((column, across), (row, down)) = (along(u, self.size.x), along(v, self.size.y));
        let mut indices = [0; MAX_LANES];
        row.times(u.splat_int(self.size.x as i32)).plus(column).store(&mut indices);
        Texels { indices, across, down }
    }
}

struct Texels<L> {
    indices: [i32; MAX_LANES],
    across: L,
    down: L,
}

impl<L: Lanes> Texels<L> {
    #[cfg_attr(optimised, inline(always))]
    fn blend(&self, plane: &[[u8; 4]]) -> L {
        let (like, four) = (self.across, gather(self.across, plane, &self.indices));
        let upper = mix(byte(like, four, 0), byte(like, four, 1), self.across);
        let lower = mix(byte(like, four, 2), byte(like, four, 3), self.across);
        mix(upper, lower, self.down)
    }
}

/// The borders between scattered cells, bent a little and brightest where three meet.
fn net_of_light() -> Caustics {
    const SIDE: u32 = 128;
    const CELLS: i32 = 5;
    let site = |x: i32, y: i32| {
        let cell = (y.rem_euclid(CELLS) * CELLS + x.rem_euclid(CELLS)) as u64;
        Vec2::new(x as f32 + random(cell, 0), y as f32 + random(cell, 1))
    };
    let texel = |index: u32| {
        let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let at =
            at * CELLS as f32 + 0.13 * Vec2::new(sine(4.0 * at.y + at.x), sine(3.0 * at.x - at.y));
        let near = |which: usize| {
            site(at.x as i32 + which as i32 % 5 - 2, at.y as i32 + which as i32 / 5 - 2)
        };
        let mut distances: [f32; 25] = std::array::from_fn(|which| near(which).distance(at));
        distances.sort_unstable_by(f32::total_cmp);
        let falloff = |gap: f32, width: f32| width * width / (width * width + gap * gap);
        let (edge, corner) = (distances[1] - distances[0], distances[2] - distances[0]);
        let light = falloff(edge, 0.11) * (0.5 + 0.5 * falloff(corner, 0.3));
        [(255.0 * light) as u8; 4]
    };
    Caustics::new(&Vec::from_iter((0..SIDE * SIDE).map(texel)), [SIDE; 2])
}
