//! Opens the images that a level names.

use std::sync::Arc;

use anyhow::Result;
use millpond::level::Art;
use millpond::render::Artwork;

use super::image_file::{MOST_BYTES, decode};
use crate::output;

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
