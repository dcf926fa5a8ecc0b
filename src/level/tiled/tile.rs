//! One tile: what the rules see of it, its shapes, and its picture.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::written::Written;
use crate::level::art::Look;
use crate::level::canvas::{Canvas, Figure};
use crate::level::detect::{Candidate, Form, Property};
use crate::level::error::Result;
use crate::level::shape::{Outline, Placing};
use crate::level::text::Node;
use crate::view::ArtTile;

/// The bits of a tile id that mirror or turn it.
pub const FLIP_BITS: u32 = 0xf000_0000;

/// What a tileset says of one tile, or of all of them.
#[derive(Default)]
pub struct TileInfo {
    pub class: String,
    pub image: String,
    /// The place of that among the level's art, and of the tile's corner in it.
    pub art: Option<u32>,
    pub corner: [f64; 2],
    pub size: [f64; 2],
    pub properties: Vec<Property>,
    /// From the collision editor.
    pub shapes: Vec<(Written, Outline)>,
    /// The Wang colours that it is all of.
    pub colours: Vec<Rc<str>>,
}

#[derive(Default)]
pub struct Tileset {
    pub name: String,
    pub common: TileInfo,
    pub tiles: BTreeMap<u32, TileInfo>,
    /// The point of a tile object that its position names, as fractions of its size.
    pub anchor: Option<[f64; 2]>,
    pub offset: [f64; 2],
    /// Of its sheet: its columns, and the pixels between tiles and around them.
    pub columns: u32,
    pub spacing: f64,
    pub margin: f64,
    /// Whether a tile is stretched to its cell.
    pub fits_the_grid: bool,
}

/// One tile, with whatever is known of it.
#[derive(Clone, Copy, Default)]
pub struct Tile<'a> {
    /// Its global id with its flips, and its place in its set.
    pub id: Option<u32>,
    pub index: u32,
    pub set: Option<&'a Tileset>,
    pub own: Option<&'a TileInfo>,
}

pub fn is_stated(size: &[f64; 2]) -> bool {
    size.iter().all(|&side| side > 0.0)
}

pub fn form_of(outline: &Outline) -> Form {
    match outline.is_open {
        true => Form::Line,
        false if outline.has_area() => Form::Drawn,
        false => Form::NoArea,
    }
}

impl<'a> Tile<'a> {
    /// Its own traits, then its tileset's.
    fn traits(self) -> [Option<&'a TileInfo>; 2] {
        [self.own, self.set.map(|set| &set.common)]
    }

    /// The tile as the rules see it, still without layers or properties.
    pub fn candidate(self) -> Candidate<'a> {
        let classes = self.traits().into_iter().flatten().map(|traits| &*traits.class);
        Candidate {
            class: classes.into_iter().find(|class| !class.is_empty()).unwrap_or_default(),
            tags: self.own.iter().flat_map(|own| &own.colours).map(|name| &**name).collect(),
            image: self.own.map_or("", |own| &own.image),
            sheet: self.set.map_or("", |set| &set.common.image),
            tileset: self.set.map_or("", |set| &set.name),
            tile: self.id.map(|id| id & !FLIP_BITS),
            has_collision_shapes: self.own.is_some_and(|own| !own.shapes.is_empty()),
            ..Candidate::default()
        }
    }

    /// As [`Placing::flipped`] takes them.
    pub fn flips(self) -> [bool; 3] {
        [29, 31, 30].map(|bit| self.id.unwrap_or(0) >> bit & 1 != 0)
    }

    /// What it makes: its collision shapes, or else a box of this `size`. Each has a placing of its own.
    pub fn figures(
        self,
        canvas: &mut Canvas,
        (candidate, node): (&Candidate, &Node),
        size: [f64; 2],
        [of_shapes, of_box]: [Placing; 2],
    ) -> Result<Vec<Figure>> {
        let (whole, shapes) =
            (canvas.mark(candidate, node)?, self.own.map_or(&[][..], |own| &own.shapes));
        if shapes.is_empty() || whole.is_wet() {
            return Ok(vec![canvas.boxed_figure((whole, candidate), size, of_box)?]);
        }
        let figure = |(shape, outline): &'a (Written, Outline)| {
            let mut candidate = Candidate { form: form_of(outline), ..candidate.clone() };
            candidate.tags.extend([&*shape.class, shape.name.as_deref().unwrap_or_default()]);
            candidate.properties.splice(0..0, &shape.properties);
            let mark = canvas.mark(&candidate, node)?;
            canvas.figure(mark, &outline.placed(of_shapes))
        };
        shapes.iter().map(figure).collect()
    }

    pub fn art(self, look: Look, placing: Placing) -> Option<ArtTile> {
        let (set, own) = (self.set?, self.own.filter(|own| own.art.is_some()));
        let cell = [self.index % set.columns.max(1), self.index / set.columns.max(1)];
        let in_sheet = [0, 1]
            .map(|axis| set.margin + f64::from(cell[axis]) * (set.common.size[axis] + set.spacing));
        let ([x, y], info) = (own.map_or(in_sheet, |own| own.corner), own.unwrap_or(&set.common));
        look.tile(info.art, [x, y, info.size[0], info.size[1]].map(|pixels| pixels as u32), placing)
    }

    pub fn properties(self) -> [&'a [Property]; 2] {
        self.traits().map(|traits| traits.map_or(&[][..], |traits| &traits.properties))
    }

    pub fn size(self) -> Option<[f64; 2]> {
        self.traits().into_iter().flatten().map(|traits| traits.size).find(is_stated)
    }

    /// From the position of a tile object of this size to its top left corner, before it turns.
    pub fn corner(self, size: [f64; 2]) -> [f64; 2] {
        let anchor = self.set.and_then(|set| set.anchor).unwrap_or([0.0, 1.0]);
        let offset = self.set.map_or([0.0; 2], |set| set.offset);
        let scale = |axis: usize| self.size().map_or(1.0, |natural| size[axis] / natural[axis]);
        [0, 1].map(|axis| offset[axis] * scale(axis) - anchor[axis] * size[axis])
    }
}
