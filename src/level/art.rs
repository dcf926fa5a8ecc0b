//! The tiles that a level is drawn with. Its images are found, and never opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::Files;
use super::limits::ART_TILES;
use super::shape::Placing;

use crate::view::ArtTile;

/// A level's own pictures. See [`Level::art`](super::Level::art).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Art {
    /// Each once.
    pub images: Vec<ArtImage>,
    /// From back to front. Those that depict liquid are left out.
    pub tiles: Vec<ArtTile>,
}

/// An image file that a level names. It may not exist.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ArtImage {
    /// From the working folder.
    pub path: PathBuf,
    /// A colour in it that stands for nothing.
    pub transparent: Option<[u8; 3]>,
}

/// How one layer is drawn.
#[derive(Clone, Copy)]
pub struct Look {
    /// 0 if it is hidden.
    pub opacity: f64,
    pub in_front: bool,
    pub is_background: bool,
}

impl Look {
    pub const PLAIN: Self = Self { opacity: 1.0, in_front: false, is_background: false };

    /// The `source` part of an `image`, unless nothing of it would show.
    pub fn tile(self, image: Option<u32>, source: [u32; 4], placing: Placing) -> Option<ArtTile> {
        let [position, across, down] =
            [placing.origin, placing.across, placing.down].map(|it| it.map(|px| px as f32));
        let tile = ArtTile::new(image.filter(|_| self.opacity > 0.0)?, source, position)
            .across(across)
            .down(down);
        let tile =
            tile.opacity(self.opacity.clamp(0.0, 1.0) as f32).hides_solids(!self.is_background);
        Some(tile.in_front(self.in_front && !self.is_background))
    }
}

#[derive(Default)]
pub struct ArtBuilder {
    pub art: Art,
    /// By the file that names an image, what it calls it, and its see-through colour.
    images: BTreeMap<(PathBuf, String, Option<[u8; 3]>), u32>,
    found: BTreeMap<ArtImage, u32>,
    pub is_too_large: bool,
}

impl ArtBuilder {
    /// The place of the image that `file` calls `reference`.
    pub fn image(
        &mut self,
        files: &Files,
        file: Option<&Path>,
        reference: &str,
        transparent: Option<[u8; 3]>,
    ) -> u32 {
        let from = file.unwrap_or(Path::new(""));
        *self.images.entry((from.into(), reference.into(), transparent)).or_insert_with(|| {
            let path = file.and_then(|from| files.resolve(from, reference));
            let path = path.unwrap_or_else(|| from.with_file_name(reference));
            *self.found.entry(ArtImage { path, transparent }).or_insert_with_key(|image| {
                self.art.images.push(image.clone());
                self.art.images.len() as u32 - 1
            })
        })
    }

    pub fn add(&mut self, tile: ArtTile) {
        self.is_too_large |= ART_TILES.check(self.art.tiles.len() + 1).is_err();
        if self.is_too_large {
            self.art = Art::default();
        } else {
            self.art.tiles.push(tile);
        }
    }
}
