//! One level of an editor's file, reduced to rectangles: where the Tiled and LDtk readers end.

use std::collections::BTreeMap;

use super::detect::{self, Candidate, Kind, Reason, Role, Tier};
use super::error::{LevelError, Result};
use super::finding::Finding;
use super::import::Import;
use super::limits;
use super::shape::{self, Outline};
use super::text::Node;
use crate::base::codec::Codec;
use crate::base::math::IRect;
use crate::fluid::pool::PoolSettings;

const NOTED_LAYERS: usize = 12;

/// A level's liquid and solids, at its place in the editor's world.
#[derive(Clone, Debug, Default)]
pub struct EditorLevel {
    pub name: String,
    /// Its world, in an LDtk project that has several.
    pub world: Option<String>,
    pub depth: i32,
    pub bounds: IRect,
    pub paints: Vec<Paint>,
    pub solids: Vec<IRect>,
    pub findings: Vec<Finding>,
    /// The names of its first layers, as advice for when none of them holds liquid.
    pub layers: Vec<String>,
}

/// Rectangles of one liquid with one tuning. They may overlap.
#[derive(Clone, Debug)]
pub struct Paint {
    pub settings: PoolSettings,
    pub rects: Vec<IRect>,
}

/// What the cells or the outline of a candidate become.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    /// `None` if it is neither liquid nor solid.
    pub brush: Option<u32>,
    tallies: [Option<u32>; 2],
}

enum Brush {
    Liquid(PoolSettings),
    Solid(Tier),
}

/// Floats have no order, so a liquid is known by the bytes that its settings would be saved as.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum BrushKey {
    Liquid(Vec<u8>),
    Solid(Tier),
}

/// A level that is still being read.
pub struct Canvas<'a, 'options> {
    pub import: &'a mut Import<'options>,
    pub level: EditorLevel,
    brushes: Vec<(Brush, Vec<IRect>)>,
    /// How many of the brushes are liquid.
    tunings: usize,
    /// Indices into `brushes`.
    brush_ids: BTreeMap<BrushKey, u32>,
    /// Indices into `tallies`, by layer name and reason.
    tally_ids: BTreeMap<(String, Reason), u32>,
    /// How many cells or objects each reason applied to.
    tallies: Vec<u64>,
}

impl<'a, 'options> Canvas<'a, 'options> {
    pub fn new(import: &'a mut Import<'options>, level: EditorLevel) -> Self {
        Self {
            import,
            level,
            brushes: Vec::new(),
            tunings: 0,
            brush_ids: BTreeMap::new(),
            tally_ids: BTreeMap::new(),
            tallies: Vec::new(),
        }
    }

    /// Decides what `candidate` is. Warnings and errors point at `node`.
    pub fn mark(&mut self, candidate: &Candidate, node: &Node) -> Result<Mark> {
        node.placed(self.import.records.spend(candidate.weight()))?;
        self.import.saw(candidate);
        let reasons = detect::judge(candidate, self.import.options);
        let brush = match &reasons[0] {
            Some(Reason { role: Role::Solid(tier), .. }) => Some(Brush::Solid(*tier)),
            Some(reason @ Reason { role: Role::Liquid(kind), .. }) => {
                if kind.is_none() {
                    self.import.warn(node, kindless(reason));
                }
                Some(Brush::Liquid(self.settings(kind.unwrap_or(Kind::Water), candidate, node)?))
            }
            _ => None,
        };
        let brush = brush.map(|brush| self.brush_id(brush));
        node.placed(limits::TUNINGS.check(self.tunings))?;
        Ok(Mark {
            brush,
            tallies: reasons.map(|reason| self.tally_id(candidate.layer_name(), reason?)),
        })
    }

    fn settings(&mut self, kind: Kind, candidate: &Candidate, node: &Node) -> Result<PoolSettings> {
        let settings =
            detect::tune(kind, &candidate.properties, |warning| self.import.warn(node, warning));
        let check = settings.check(Kind::ALL.len());
        check.map_err(|error| node.error(error, "correct or rename that property"))?;
        Ok(settings)
    }

    fn brush_id(&mut self, brush: Brush) -> u32 {
        let key = match &brush {
            Brush::Liquid(settings) => BrushKey::Liquid(settings.to_bytes()),
            &Brush::Solid(tier) => BrushKey::Solid(tier),
        };
        *self.brush_ids.entry(key).or_insert_with(|| {
            self.tunings += usize::from(matches!(brush, Brush::Liquid(_)));
            self.brushes.push((brush, Vec::new()));
            self.brushes.len() as u32 - 1
        })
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

    pub fn fill(&mut self, brush: u32, rect: IRect) {
        if !rect.is_empty() {
            self.brushes[brush as usize].1.push(rect);
        }
    }

    /// Adds an object or an entity.
    pub fn draw(&mut self, candidate: &Candidate, node: &Node, outline: &Outline) -> Result<()> {
        let mark = self.mark(candidate, node)?;
        self.tally(mark, 1);
        if let Some(brush) = mark.brush {
            for rect in node.placed(outline.rects(&mut self.import.runs))? {
                self.fill(brush, rect);
            }
        }
        Ok(())
    }

    /// Keeps the best tier of solids, and floods what the water line asks for.
    pub fn finish(self) -> Result<EditorLevel> {
        let mut level = self.level;
        let brushes =
            Vec::from_iter(self.brushes.into_iter().filter(|(_, rects)| !rects.is_empty()));
        let tiers = brushes.iter().filter_map(|(brush, _)| match brush {
            Brush::Solid(tier) if *tier != Tier::Override => Some(*tier),
            _ => None,
        });
        let best = tiers.min().unwrap_or(Tier::Override);
        for (brush, mut rects) in brushes {
            rects.sort_unstable_by_key(IRect::reading_order);
            match brush {
                Brush::Liquid(settings) => level.paints.push(Paint { settings, rects }),
                Brush::Solid(tier) if tier <= best => level.solids.append(&mut rects),
                Brush::Solid(_) => {}
            }
        }
        // Where liquids overlap, the hazard shows, whichever was drawn first.
        level.paints.sort_by_key(|paint| paint.settings.liquid);
        level.solids.sort_unstable_by_key(IRect::reading_order);
        level.solids.dedup();

        let tallied = self.tally_ids.into_iter().map(|(key, id)| (key, self.tallies[id as usize]));
        let findings = tallied.filter(|&(_, count)| count > 0);
        level.findings = findings
            .map(|((layer, reason), count)| Finding::new(layer, reason, count, best))
            .collect();
        if let Some(y) = self.import.options.water_line {
            level.flood(y)?;
        }
        level.findings.sort_by_key(|finding| finding.outcome);
        Ok(level)
    }
}

fn kindless(reason: &Reason) -> LevelError {
    let flag = reason.selector.as_ref().map(|selector| selector.flag("liquid", Some("lava")));
    LevelError::new(
        format!("{} names no kind of liquid, so it is water", reason.rule),
        format!("for another, pass {}", flag.as_deref().unwrap_or("its name")),
    )
}

impl EditorLevel {
    pub fn note_layer(&mut self, name: &str) {
        let is_new = !name.is_empty() && !self.layers.iter().any(|other| other == name);
        if is_new && self.layers.len() < NOTED_LAYERS {
            self.layers.push(name.into());
        }
    }

    fn flood(&mut self, y: f32) -> Result<()> {
        let top = shape::snap(y.into()).map_err(|_| {
            LevelError::new(
                format!("the water line cannot be {y}"),
                "give a height within the level",
            )
        })?;
        // An infinite map of objects alone has no size but theirs.
        let bounds = match self.bounds.is_empty() {
            true => self.solids.iter().copied().fold(self.bounds, IRect::including),
            false => self.bounds,
        };
        let flooded = IRect { top: top.max(bounds.top), ..bounds };
        if !flooded.is_empty() {
            // Beneath the other paint, so that marked liquid stays what it is.
            self.paints.insert(0, Paint { settings: Kind::Water.settings(), rects: vec![flooded] });
            self.findings.push(Finding::water_line(y));
        }
        Ok(())
    }
}
