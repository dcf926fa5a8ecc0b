//! Opens the images that a level names.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::{ImageReader, Limits};
use millpond::level::{Art, ArtImage};
use millpond::render::Artwork;

use crate::output;

/// The most bytes of pixels in all of a level's images.
const MOST_BYTES: u64 = 1 << 30;
const MOST_WARNINGS: usize = 3;

/// An image that cannot be had gets a warning, and its tiles are left out.
pub fn load(art: &Art) -> Result<Option<Arc<Artwork>>> {
    let mut is_used = vec![false; art.images.len()];
    art.tiles.iter().for_each(|tile| is_used[tile.image as usize] = true);
    let (mut room, mut faults) = (MOST_BYTES, Vec::new());
    let images = Vec::from_iter(art.images.iter().zip(is_used).map(|(image, is_used)| {
        let decoded = is_used.then(|| decode(image, room))?;
        let (rgba, size) = decoded
            .map_err(|error| faults.push(format!("{}: {error:#}", image.path.display())))
            .ok()?;
        room -= rgba.len() as u64;
        Some((rgba, size))
    }));
    let more = (faults.len() > MOST_WARNINGS)
        .then(|| output::counted(faults.len() - MOST_WARNINGS, "more image"));
    for fault in faults.iter().take(MOST_WARNINGS).chain(&more) {
        output::note(&format!(
            "warning: ground is drawn as bricks in place of {}",
            output::printable(fault)
        ));
    }
    let has_any = images.iter().any(Option::is_some);
    Ok(has_any.then(|| Artwork::new(images, art.tiles.iter().copied())).transpose()?.map(Arc::new))
}

fn decode(image: &ArtImage, room: u64) -> Result<(Vec<u8>, [u32; 2])> {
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
