//! A small animated GIF: one palette for all frames, and only the pixels that visibly change.

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Size;

const COLORS: usize = 255;
/// The one index that is not a colour: the pixel stays as it was.
const UNCHANGED: u8 = COLORS as u8;
/// A 4x4 ordered dither, which hides bands in a gradient and stays still between frames.
const DITHER: [[i32; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];

type Color = [u8; 3];

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    size: Size,
    palette: Vec<Color>,
    /// The nearest of the palette to each colour of six bits a channel, once it has been needed.
    nearest: Vec<Option<u8>>,
    /// What each pixel was meant to be when it was last written. Empty before the first frame.
    meant: Vec<Color>,
    /// What each was meant to be in the first frame.
    first: Vec<Color>,
    tolerance: u8,
}

impl Animation {
    /// The palette is fitted to the RGBA pixels of `sample`. A pixel is redrawn once it is out by
    /// more than `tolerance` in each channel, as a root mean square.
    pub fn new(size: Size, sample: &[u8], tolerance: u8) -> Result<Self> {
        let palette = NeuQuant::new(1, COLORS, sample).color_map_rgb().as_chunks().0.to_vec();
        let with_spare = [palette.as_flattened(), &[0; 3]].concat();
        let mut encoder =
            Encoder::new(Vec::new(), size[0].try_into()?, size[1].try_into()?, &with_spare)?;
        encoder.set_repeat(Repeat::Infinite)?;
        let (nearest, meant, first) = (vec![None; 1 << 18], Vec::new(), Vec::new());
        Ok(Self { encoder, size, palette, nearest, meant, first, tolerance })
    }

    pub fn add(&mut self, rgba: &[u8], centiseconds: u16) -> Result<()> {
        let colors = rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        let indices = if self.meant.is_empty() {
            self.meant.extend(colors);
            self.first.clone_from(&self.meant);
            (0..self.meant.len()).map(|at| self.dithered(at)).collect()
        } else {
            self.changes(colors)
        };
        let (width, height) = (self.size[0].try_into()?, self.size[1].try_into()?);
        let mut frame = Frame::from_indexed_pixels(width, height, indices, Some(UNCHANGED));
        (frame.delay, frame.dispose) = (centiseconds, DisposalMethod::Keep);
        Ok(self.encoder.write_frame(&frame)?)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }

    /// Runs of one index are what a GIF packs well, so a pixel joins the run before it if it can.
    fn changes(&mut self, colors: impl Iterator<Item = Color>) -> Vec<u8> {
        let (allowed, mut last) = (3 * i32::from(self.tolerance).pow(2), UNCHANGED);
        let index_for = |(at, color): (usize, Color)| {
            // Scenery that something has passed over goes back exactly as it was, with no trail.
            if color == self.first[at] {
                let was = std::mem::replace(&mut self.meant[at], color);
                last = UNCHANGED;
                return if was == color { UNCHANGED } else { self.dithered(at) };
            }
            let stale = distance(color, self.meant[at]);
            let repeated = self.palette.get(usize::from(last)).map(|&last| distance(color, last));
            if repeated.is_none_or(|error| error > stale.min(allowed / 3)) {
                last = if stale <= allowed { UNCHANGED } else { self.index_of(color) };
            }
            if last != UNCHANGED {
                self.meant[at] = color;
            }
            last
        };
        colors.enumerate().map(index_for).collect()
    }

    fn dithered(&mut self, at: usize) -> u8 {
        let width = self.size[0] as usize;
        let nudge = DITHER[at / width % 4][at % width % 4];
        self.index_of(
            self.meant[at].map(|channel| (i32::from(channel) + nudge).clamp(0, 255) as u8),
        )
    }

    fn index_of(&mut self, color: Color) -> u8 {
        let key = color.iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2));
        *self.nearest[key].get_or_insert_with(|| {
            let middle = color.map(|channel| channel & !3 | 2);
            let best = self
                .palette
                .iter()
                .zip(0..=u8::MAX)
                .min_by_key(|(entry, _)| distance(middle, **entry));
            best.map_or(0, |(_, index)| index)
        })
    }
}

/// Adds about `count` of the pixels of a frame to `sample`, and as many again of those that stand
/// out from the one four to their left, so that small, bright things get colours of their own.
pub fn sample_colors(rgba: &[u8], count: usize, sample: &mut Vec<u8>) {
    const STANDS_OUT: i32 = 60 * 60;
    let pixels: &[[u8; 4]] = rgba.as_chunks().0;
    let color = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
    let details =
        pixels.windows(5).filter(|run| distance(color(run[0]), color(run[4])) > STANDS_OUT);
    for pixels in [pixels, &Vec::from_iter(details.map(|run| run[4]))] {
        sample.extend(pixels.iter().step_by((pixels.len() / count) | 1).flatten());
    }
}

/// Squared.
fn distance(a: Color, b: Color) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| i32::from(a.abs_diff(b)).pow(2)).sum()
}
