//! A level's own tiles, drawn behind and in front of the liquid.

use glam::{Mat2, Vec2};

use super::canvas::{Band, Layer, Pixel, PixelBox, check_size};
use super::{Look, Shot};
use crate::base::Result;
use crate::base::error::in_range;
use crate::base::grid::{Entries, Grid};
use crate::base::limits::EXTENT;
use crate::base::math::{IRect, Rect, Xy, to_units};
use crate::base::simd::Lanes;
use crate::view::ArtTile;

/// A pixel that covers many of an image's takes up to this many samples each way.
const MOST_SAMPLES: f32 = 4.0;

/// Images, and where their tiles go. See [`Renderer::set_artwork`](super::Renderer::set_artwork).
///
/// ```
/// use millpond::ArtTile;
/// use millpond::render::{Artwork, Renderer};
///
/// let sand = (vec![200; 16 * 16 * 4], [16, 16]);
/// let tiles = [0.0, 16.0, 32.0].map(|x| ArtTile::new(0, [0, 0, 16, 16], [x, 100.0]));
/// Renderer::new().set_artwork(Some(Artwork::new([Some(sand)], tiles)?.into()));
/// # Ok::<(), millpond::Error>(())
/// ```
pub struct Artwork {
    images: Vec<Option<(Vec<u8>, [u32; 2])>>,
    /// Each within its image.
    tiles: Vec<ArtTile>,
    grid: Grid,
}

brief_debug!(Artwork, |it| { images: it.images.len(), tiles: it.tiles.len() });

impl Artwork {
    /// The longest side of an image, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Each image is its RGBA bytes, not premultiplied, and its width and height. `tiles` go from back to
    /// front. Those whose image is `None`, or too small for them, are left out, so solids show there.
    ///
    /// # Errors
    /// If an image's size is out of range or not that of its bytes, or an opacity is not from 0 to 1.
    pub fn new(
        images: impl IntoIterator<Item = Option<(Vec<u8>, [u32; 2])>>,
        tiles: impl IntoIterator<Item = ArtTile>,
    ) -> Result<Self> {
        let mut artwork =
            Self { images: images.into_iter().collect(), tiles: Vec::new(), grid: Grid::default() };
        artwork
            .images
            .iter()
            .flatten()
            .try_for_each(|(rgba, size)| check_size(rgba, *size, Self::MAX_SIDE))?;
        for mut tile in tiles {
            in_range("opacity", tile.opacity, 0.0, 1.0)?;
            let Some((_, [width, height])) =
                artwork.images.get(tile.image as usize).and_then(Option::as_ref)
            else {
                continue;
            };
            let [x, y, across, down] =
                if tile.source[2] == 0 { [0, 0, *width, *height] } else { tile.source };
            tile.source =
                [x, y, across.min(width.saturating_sub(x)), down.min(height.saturating_sub(y))];
            let Rect { left, top, right, bottom } = bounds(&tile, Vec2::from(tile.position), 1.0);
            let [left, top, right, bottom] =
                [left, top, right, bottom].map(|px| to_units(px.within(-EXTENT, EXTENT)));
            let area = IRect { left, top, right, bottom };
            if !area.is_empty()
                && !tile.source[2..].contains(&0)
                && axes(&tile).inverse().is_finite()
            {
                artwork.grid.insert(area, artwork.tiles.len() as u32, &mut Entries::default());
                artwork.tiles.push(tile);
            }
        }
        Ok(artwork)
    }
}

fn axes(tile: &ArtTile) -> Mat2 {
    Mat2::from_cols(tile.across.into(), tile.down.into())
}

/// The box around a tile whose first corner is at `corner`, at this `zoom`.
fn bounds(tile: &ArtTile, corner: Vec2, zoom: f32) -> Rect {
    let [across, down] = [(tile.across, 2), (tile.down, 3)]
        .map(|(way, side)| Xy::from(way) * (tile.source[side] as f32 * zoom));
    Rect::spanning(Xy::default(), across + down)
        .union(Rect::spanning(across, down))
        .shifted(corner.into())
}

/// A tile on the screen.
#[derive(Debug, Clone, Copy)]
struct Stamp {
    tile: u32,
    corner: Vec2,
    /// From the screen's pixels to the image's.
    to_image: Mat2,
}

#[derive(Debug, Default)]
pub(super) struct Stamps {
    /// Those behind the liquid, and those in front.
    layers: [Layer<Stamp>; 2],
    /// Where solids are not to be drawn.
    pub cover: Layer<()>,
    seen: Vec<u32>,
}

impl Stamps {
    pub fn lay_out(&mut self, Shot { lens, style, .. }: Shot, artwork: Option<&Artwork>) {
        self.layers.iter_mut().for_each(|layer| layer.clear(lens.frame));
        self.cover.clear(lens.frame);
        let Some(artwork) = artwork else { return };
        artwork.grid.query(lens.window.area(), |_, tile| self.seen.push(tile));
        self.seen.sort_unstable();
        for index in self.seen.drain(..) {
            let tile = &artwork.tiles[index as usize];
            let corner = lens.project_world(tile.position);
            // Both edges of an upright tile are projected, so that neighbours meet without a gap.
            let Rect { left, top, right, bottom } = bounds(tile, tile.position.into(), 1.0);
            let area = PixelBox::inside(lens.project_corners([left, top], [right, bottom]));
            // A tile of liquid fills its cell, which a slope must then cover.
            let in_front = tile.in_front || tile.hides_solids && style.look == Look::Tiles;
            let stamp = Stamp { tile: index, corner, to_image: (axes(tile) * lens.zoom).inverse() };
            self.layers[usize::from(in_front)].add(area, stamp);
            if tile.hides_solids {
                self.cover.add(area, ());
            }
        }
    }

    pub fn paint(&self, artwork: Option<&Artwork>, in_front: bool, band: &mut Band) {
        let Some(artwork) = artwork else { return };
        self.layers[usize::from(in_front)].for_each(band, |band, area, stamp| {
            let tile = &artwork.tiles[stamp.tile as usize];
            if let Some((rgba, [width, _])) = &artwork.images[tile.image as usize] {
                let sampler = Sampler::new(stamp, tile, (rgba.as_chunks().0, *width));
                band.paint_each(area, |centre, pixel| sampler.blend(centre, pixel));
            }
        });
    }
}

struct Sampler<'a> {
    stamp: Stamp,
    tile: &'a ArtTile,
    image: (&'a [Pixel], u32),
    samples: u32,
    /// Whether it fills its box, so that a sample just outside it is only rounding.
    is_upright: bool,
}

impl<'a> Sampler<'a> {
    fn new(&stamp: &Stamp, tile: &'a ArtTile, image: (&'a [Pixel], u32)) -> Self {
        let samples =
            (stamp.to_image.x_axis.length() - 0.01).ceil().within(1.0, MOST_SAMPLES) as u32;
        let is_upright = [tile.across, tile.down].iter().all(|[x, y]| (x * y).abs() < 1e-6);
        Self { stamp, tile, image, samples, is_upright }
    }

    fn texel(&self, point: Vec2) -> Pixel {
        let (at, [left, top, width, height]) =
            (self.stamp.to_image * (point - self.stamp.corner), self.tile.source);
        if !self.is_upright
            && (at.x < 0.0 || at.y < 0.0 || at.x >= width as f32 || at.y >= height as f32)
        {
            return [0; 4];
        }
        let (column, row) =
            (left + (at.x as u32).min(width - 1), top + (at.y as u32).min(height - 1));
        self.image.0[row as usize * self.image.1 as usize + column as usize]
    }

    #[inline]
    fn blend(&self, centre: Vec2, pixel: &mut Pixel) {
        let (mut sum, step) = ([0_u32; 4], 1.0 / self.samples as f32);
        for sample in 0..self.samples * self.samples {
            let place = Vec2::new((sample % self.samples) as f32, (sample / self.samples) as f32);
            let [red, green, blue, alpha] =
                self.texel(centre + ((place + 0.5) * step - 0.5)).map(u32::from);
            sum = [
                sum[0] + red * alpha,
                sum[1] + green * alpha,
                sum[2] + blue * alpha,
                sum[3] + alpha,
            ];
        }
        if sum[3] > 0 {
            let scale = self.tile.opacity * step * step / 255.0;
            let channel = |at: usize| {
                (sum[at] as f32 * scale
                    + f32::from(pixel[at]) * (1.0 - sum[3] as f32 * scale)
                    + 0.5) as u8
            };
            *pixel = [channel(0), channel(1), channel(2), 255];
        }
    }
}
