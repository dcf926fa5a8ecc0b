//! One level of an editor's file, reduced to liquid, ground and things: where the readers end.

use super::detect::Kind;
use super::error::{LevelError, Result};
use super::finding::Finding;
use super::ground::LevelGround;
use super::options::Selector;
use super::shape;
use super::things::Thing;
use crate::base::LiquidId;
use crate::base::math::IRect;
use crate::fluid::channel::ChannelDef;
use crate::fluid::pool::PoolSettings;
use crate::terrain::SolidDef;

const NOTED_LAYERS: usize = 12;

/// A level, at its place in the editor's world.
#[derive(Clone, Debug, Default)]
pub struct EditorLevel {
    pub name: String,
    /// Its world, in an LDtk project that has several.
    pub world: Option<String>,
    pub depth: i32,
    pub bounds: IRect,
    pub paints: Vec<Paint>,
    pub falls: Vec<(IRect, LiquidId)>,
    pub ground: LevelGround,
    pub placed_solids: Vec<(SolidDef, Option<String>)>,
    pub things: Vec<Thing>,
    pub findings: Vec<Finding>,
    /// The names of its first layers, as advice for when none of them holds liquid.
    pub layers: Vec<String>,
    /// The layers with cells that no rule understood.
    pub strangers: Vec<Strangers>,
}

/// Rectangles of one liquid with one tuning. They may overlap.
#[derive(Clone, Debug)]
pub struct Paint {
    pub settings: PoolSettings,
    /// If it is a river: all about its channels but where they are.
    pub channel: Option<ChannelDef>,
    pub rects: Vec<IRect>,
}

#[derive(Clone, Debug)]
pub struct Strangers {
    pub layer: String,
    pub cells: u64,
    /// Of the level's area.
    pub share: f64,
    /// Selects them, or the commonest of them if other cells of the layer were understood.
    pub selector: Selector,
}

impl EditorLevel {
    pub fn note_layer(&mut self, name: &str) {
        let is_new = !name.is_empty() && !self.layers.iter().any(|other| other == name);
        if is_new && self.layers.len() < NOTED_LAYERS {
            self.layers.push(name.into());
        }
    }

    pub fn flood(&mut self, y: f32) -> Result<()> {
        let top = shape::snap(y.into()).map_err(|_| {
            LevelError::new(
                format!("the water line cannot be {y}"),
                "give a height within the level",
            )
        })?;
        // An infinite map of objects alone has no size but theirs.
        let bounds = match self.bounds.is_empty() {
            true => self.ground.blocks.iter().copied().fold(self.bounds, IRect::including),
            false => self.bounds,
        };
        let flooded = IRect { top: top.max(bounds.top), ..bounds };
        if !flooded.is_empty() {
            // Beneath the other paint, so that marked liquid stays what it is.
            self.paints.insert(
                0,
                Paint { settings: Kind::Water.settings(), channel: None, rects: vec![flooded] },
            );
            self.findings.push(Finding::water_line(y));
        }
        Ok(())
    }
}
