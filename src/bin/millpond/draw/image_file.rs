//! Decodes one image file, within a budget.

use anyhow::{Context, Result, ensure};
use image::{ImageReader, Limits};
use millpond::level::ArtImage;
use millpond::render::Artwork;

/// The most bytes of pixels in all of a level's images.
pub const MOST_BYTES: u64 = 1 << 30;

/// Its RGBA bytes, of which there may be up to `room`, and its size.
pub fn decode(image: &ArtImage, room: u64) -> Result<(Vec<u8>, [u32; 2])> {
    // A pipe would block.
    ensure!(
        std::fs::metadata(&image.path).context("cannot read it")?.is_file(),
        "it is not a regular file"
    );
    let open = || ImageReader::open(&image.path)?.with_guessed_format();
    let (width, height) =
        open()?.into_dimensions().context("it is not a sound PNG, JPEG, GIF or BMP")?;
    let longest = Artwork::MAX_SIDE;
    ensure!(
        (1..=longest).contains(&width.max(height)) && width.min(height) > 0,
        "it is {width} x {height}, and a side must be from 1 to {longest}"
    );
    ensure!(
        4 * u64::from(width) * u64::from(height) <= room,
        "a level's images may take {} MiB in all",
        MOST_BYTES >> 20
    );
    let (mut reader, mut limits) = (open()?, Limits::default());
    limits.max_alloc = Some(room);
    reader.limits(limits);
    let mut rgba = reader.decode().context("it is damaged")?.into_rgba8();
    let is_see_through = |pixel: &&mut image::Rgba<u8>| {
        image.transparent.is_some_and(|colour| pixel.0[..3] == colour)
    };
    rgba.pixels_mut().filter(is_see_through).for_each(|pixel| pixel.0[3] = 0);
    let size = rgba.dimensions().into();
    Ok((rgba.into_raw(), size))
}
