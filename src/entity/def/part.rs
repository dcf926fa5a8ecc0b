//! How the parts of a hull are described.

/// The outline of a [`Part`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum PartShape {
    /// A rectangle.
    #[non_exhaustive]
    Rect {
        /// Its width and height, in px.
        size: [f32; 2],
    },
    /// A disc that feels the slope of the surface.
    #[non_exhaustive]
    Circle {
        /// In px.
        radius: f32,
    },
    /// A convex polygon.
    #[non_exhaustive]
    Polygon {
        /// In order, either way round, in px.
        corners: Vec<[f32; 2]>,
    },
    /// A disc that reads the surface at one point: the cheapest part.
    #[non_exhaustive]
    Pontoon {
        /// In px.
        radius: f32,
    },
}
codec!(enum PartShape { 0 => Rect { size }, 1 => Circle { radius }, 2 => Polygon { corners }, 3 => Pontoon { radius } });

/// One piece of a hull.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its outline.
    pub shape: PartShape,
    /// From the entity's position, in px.
    pub offset: [f32; 2],
    /// About its own offset, in radians.
    pub angle: f32,
    /// Its own density, for a keel or a load. Otherwise it has the entity's.
    pub density: Option<f32>,
}
codec!(Part { shape, offset, angle, density });

impl Part {
    fn new(offset: [f32; 2], shape: PartShape) -> Self {
        Self { shape, offset, angle: 0.0, density: None }
    }

    /// A rectangle around `offset`.
    pub fn rect(offset: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Self {
        Self::new(offset.into(), PartShape::Rect { size: size.into() })
    }

    /// A disc around `offset`.
    pub fn circle(offset: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(offset.into(), PartShape::Circle { radius })
    }

    /// A convex polygon, with its corners measured from the entity's position.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(
            [0.0; 2],
            PartShape::Polygon { corners: corners.into_iter().map(Into::into).collect() },
        )
    }

    /// A pontoon around `offset`.
    pub fn pontoon(offset: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(offset.into(), PartShape::Pontoon { radius })
    }

    setters!(offset: impl Into<[f32; 2]>, angle: f32, density: impl Into<Option<f32>>);
}

/// The liquid's push on one wet part of an entity, for a debug draw.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PartForce {
    /// Which part; 0 for an entity that has none.
    pub part: usize,
    /// The centroid of what is wet, in px.
    pub point: [f32; 2],
    /// How much is wet, in px².
    pub wet_area: f32,
    /// In mass times px/s², where a px² of water has a mass of 1.
    pub buoyancy: [f32; 2],
    /// In the same units.
    pub drag: [f32; 2],
}
