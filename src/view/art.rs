//! A level's own tiles: what the importer finds, and the renderer draws.

/// Part of an image, placed in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ArtTile {
    /// The place of its image in the list of them.
    pub image: u32,
    /// Its left, top, width and height there, in pixels. A width of 0 stands for all of the image.
    pub source: [u32; 4],
    /// Where its first pixel's outer corner is, in px.
    pub position: [f32; 2],
    /// The px that one pixel to the right in the image moves. With `down`, this flips and turns it.
    pub across: [f32; 2],
    /// The same for one pixel down.
    pub down: [f32; 2],
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether it is drawn over liquid and entities.
    pub in_front: bool,
    /// Whether it is the picture of any solid under it, and not just a background.
    pub hides_solids: bool,
}

impl ArtTile {
    /// An upright tile, behind the liquid, that hides solids.
    pub fn new(image: u32, source: [u32; 4], position: impl Into<[f32; 2]>) -> Self {
        let (position, across, down) = (position.into(), [1.0, 0.0], [0.0, 1.0]);
        Self {
            image,
            source,
            position,
            across,
            down,
            opacity: 1.0,
            in_front: false,
            hides_solids: true,
        }
    }

    setters!(across: impl Into<[f32; 2]>, down: impl Into<[f32; 2]>, opacity: f32, in_front: bool, hides_solids: bool);
}
