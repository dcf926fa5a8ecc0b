//! A level that is still being read: what each cell and object is taken as, and where that lies.

use std::collections::BTreeMap;

use super::advice;
use super::detect::{self, Candidate, Form, Kind, Reason, Role, Slope};
use super::editor_level::{EditorLevel, Paint};
use super::error::{LevelError, Result, quoted, suggest};
use super::finding::Finding;
use super::import::Import;
use super::objects::{Map, Object};
use super::shape::{Outline, Placing};
use super::text::Node;
use super::things::{CLASSES, Thing};
use super::{limits, scene};
use crate::base::LiquidId;
use crate::base::codec::Encode;
use crate::base::math::{IRect, Trapezoid};

/// What the cells or the outline of a candidate become.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mark {
    /// `None` if it is neither liquid nor ground.
    pub brush: Option<Brush>,
    tallies: [Option<u32>; 2],
    /// Whether a rule or an override has said what it is.
    pub is_understood: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Brush {
    /// With its place among the level's paints.
    Liquid(u32),
    Fall(LiquidId),
    Solid,
    OneWay,
}

impl Mark {
    pub fn is_wet(self) -> bool {
        matches!(self.brush, Some(Brush::Liquid(_) | Brush::Fall(_)))
    }
}

/// An outline that has been cut up for its brush.
#[derive(Clone)]
pub struct Figure {
    pub mark: Mark,
    pub slices: Vec<Trapezoid>,
    /// See [`LevelGround::diagonals`](super::ground::LevelGround::diagonals).
    is_diagonal: bool,
}

pub struct Canvas<'a, 'options> {
    pub import: &'a mut Import<'options>,
    pub level: EditorLevel,
    pub map: Map,
    /// Floats have no order, so a paint is known by the bytes that its settings would be saved as.
    paint_ids: BTreeMap<Vec<u8>, u32>,
    /// Indices into `tallies`, by layer name and reason.
    tally_ids: BTreeMap<(String, Reason), u32>,
    /// How many cells or objects each reason applied to.
    tallies: Vec<u64>,
}

impl<'a, 'options> Canvas<'a, 'options> {
    pub fn new(import: &'a mut Import<'options>, level: EditorLevel) -> Self {
        let (map, paint_ids, tally_ids, tallies) = Default::default();
        Self { import, level, map, paint_ids, tally_ids, tallies }
    }

    /// Decides what `candidate` is. Warnings and errors point at `node`.
    pub fn mark(&mut self, candidate: &Candidate, node: &Node) -> Result<Mark> {
        node.placed(self.import.records.spend(candidate.weight()))?;
        self.import.saw(candidate);
        let mut reasons = detect::judge(candidate, self.import.options);
        let is_line = |reason: &mut Reason| match reason.role {
            Role::Ground(ground) => candidate.form == Form::Line && !ground.is_one_way(),
            role => candidate.form == Form::Line && role != Role::Ignored,
        };
        if let Some(reason) = reasons[0].take_if(is_line) {
            self.import.warn(node, advice::for_open_line(&reason));
        }
        reasons[0]
            .iter()
            .filter_map(advice::for_guess)
            .for_each(|doubt| self.import.warn(node, doubt));
        let brush = match reasons[0].as_ref().map(|reason| reason.role) {
            Some(Role::Ground(ground)) => {
                Some(if ground.is_one_way() { Brush::OneWay } else { Brush::Solid })
            }
            Some(Role::Liquid(kind)) => {
                Some(self.paint(kind.unwrap_or(Kind::Water), candidate, node)?)
            }
            Some(Role::Fall(kind)) => Some(Brush::Fall(kind.settings().liquid)),
            _ => None,
        };
        let is_understood = reasons[0].is_some();
        Ok(Mark {
            brush,
            is_understood,
            tallies: reasons.map(|reason| self.tally_id(candidate.layer_name(), reason?)),
        })
    }

    fn paint(&mut self, kind: Kind, candidate: &Candidate, node: &Node) -> Result<Brush> {
        let settings =
            detect::tune(kind, &candidate.properties, |warning| self.import.warn(node, warning));
        let channel =
            detect::river(settings.liquid, candidate, |warning| self.import.warn(node, warning));
        let paints = &mut self.level.paints;
        let mut key = Vec::new();
        settings.encode(&mut key);
        channel.encode(&mut key);
        let id = *self.paint_ids.entry(key).or_insert_with(|| {
            paints.push(Paint { settings, channel, rects: Vec::new() });
            paints.len() as u32 - 1
        });
        node.placed(limits::TUNINGS.check(paints.len())).map(|()| Brush::Liquid(id))
    }

    fn tally_id(&mut self, layer: &str, reason: Reason) -> Option<u32> {
        let key = (layer.to_owned(), reason);
        if self.import.findings >= limits::FINDINGS {
            return self.tally_ids.get(&key).copied();
        }
        Some(*self.tally_ids.entry(key).or_insert_with(|| {
            self.import.findings += 1;
            self.tallies.push(0);
            self.tallies.len() as u32 - 1
        }))
    }

    /// Counts cells or objects towards the findings that `mark` stands for.
    pub fn tally(&mut self, mark: Mark, count: u64) {
        for id in mark.tallies.into_iter().flatten() {
            self.tallies[id as usize] += count;
        }
    }

    pub fn has_liquid(&self) -> bool {
        !self.level.paints.is_empty()
    }

    pub fn figure(&mut self, mark: Mark, outline: &Outline) -> Result<Figure> {
        let slices = match mark.brush {
            None => Vec::new(),
            _ if mark.is_wet() => {
                outline.rects(&mut self.import.runs)?.into_iter().map(Into::into).collect()
            }
            _ => outline.slices(&mut self.import.runs)?,
        };
        Ok(Figure { mark, slices, is_diagonal: false })
    }

    /// That of a box of this `size`, or of the slope in it that `candidate` is named as.
    pub fn boxed_figure(
        &mut self,
        (mark, candidate): (Mark, &Candidate),
        size @ [width, height]: [f64; 2],
        placing: Placing,
    ) -> Result<Figure> {
        let slope = (mark.brush.is_some() && !mark.is_wet())
            .then(|| detect::slope(candidate, height))
            .flatten();
        let [left, right] = match slope {
            None => return self.figure(mark, &Outline::rect(size).placed(placing)),
            Some(Slope::Heights(heights)) => heights,
            Some(Slope::Diagonal { is_high_left }) => {
                if is_high_left {
                    [height, 0.0]
                } else {
                    [0.0, height]
                }
            }
        };
        let outline = Outline::polygon(vec![
            [0.0, height - left],
            [width, height - right],
            size,
            [0.0, height],
        ]);
        let figure = self.figure(mark, &outline.placed(placing))?;
        Ok(Figure {
            is_diagonal: matches!(slope, Some(Slope::Diagonal { .. })) && figure.slices.len() == 1,
            ..figure
        })
    }

    /// Adds a figure, moved by `shift` in shape units.
    pub fn lay(&mut self, figure: &Figure, shift: [i32; 2]) {
        let ground = &mut self.level.ground;
        let slices = figure.slices.iter().map(|slice| slice.shifted(shift));
        match figure.mark.brush {
            Some(Brush::Solid) if figure.is_diagonal => ground.diagonals.extend(slices),
            Some(Brush::Solid) => ground.slopes.extend(slices),
            Some(Brush::OneWay) => ground.one_ways.extend(slices),
            Some(brush) => slices.for_each(|slice| self.fill(brush, slice.bounds())),
            None => {}
        }
    }

    pub fn fill(&mut self, brush: Brush, rect: IRect) {
        match brush {
            _ if rect.is_empty() => {}
            Brush::Liquid(paint) => self.level.paints[paint as usize].rects.push(rect),
            Brush::Fall(liquid) => self.level.falls.push((rect, liquid)),
            Brush::Solid => self.level.ground.blocks.push(rect),
            Brush::OneWay => self.level.ground.one_ways.push(rect.into()),
        }
    }

    /// Takes an object that is one of millpond's own things. Returns whether it is.
    pub fn take_thing(&mut self, object: &Object, node: &Node) -> Result<bool> {
        if !object.class.to_lowercase().starts_with("millpond") {
            return Ok(false);
        }
        node.placed(
            self.import.records.spend(
                1 + object.fields.iter().map(|field| 1 + field.1.len() / 128).sum::<usize>(),
            ),
        )?;
        match Thing::new(object, || (node.source.path.clone(), node.position())) {
            Some(thing) if thing.section == "solid" => {
                let def =
                    scene::read_solid(thing.keys.clone()).map_err(|error| thing.blame(&error))?;
                self.level.placed_solids.push((def, thing.name));
            }
            Some(thing) => self.level.things.push(thing),
            None => {
                let cause = format!("millpond has no class {}", quoted(&object.class));
                self.import.warn(
                    node,
                    LevelError::new(cause, suggest(&object.class, CLASSES.map(|it| it.0))),
                );
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds an object that is made of `figures`, or keeps it for the game if none of them is anything.
    pub fn add_object(&mut self, object: Object, figures: &[Figure]) {
        for alike in figures.chunk_by(|a, b| a.mark == b.mark) {
            self.tally(alike[0].mark, 1);
        }
        figures.iter().for_each(|figure| self.lay(figure, [0; 2]));
        self.map
            .objects
            .extend(figures.iter().all(|figure| figure.mark.brush.is_none()).then_some(object));
    }

    /// Puts all in order, and floods what the water line asks for.
    pub fn finish(self) -> Result<(EditorLevel, Map)> {
        let mut level = self.level;
        level.paints.retain(|paint| !paint.rects.is_empty());
        level
            .paints
            .iter_mut()
            .for_each(|paint| paint.rects.sort_unstable_by_key(IRect::reading_order));
        // Where liquids overlap, the hazard shows, whichever was drawn first.
        level.paints.sort_by_key(|paint| paint.settings.liquid);
        level.ground.tidy();

        let tallied = self.tally_ids.into_iter().map(|(key, id)| (key, self.tallies[id as usize]));
        let findings = tallied.filter(|&(_, count)| count > 0);
        level.findings =
            findings.map(|((layer, reason), count)| Finding::new(layer, reason, count)).collect();
        if let Some(y) = self.import.options.water_line {
            level.flood(y)?;
        }
        level.findings.sort_by_key(|finding| finding.outcome);
        let (position, size) = level.bounds.placed();
        let map = Map { name: level.name.clone(), position, size, ..self.map };
        Ok((level, map))
    }
}
