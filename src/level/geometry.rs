//! The solids and the liquid of a level: what every kind of file comes down to.

use std::collections::BTreeMap;

use super::detect::Kind;
use super::editor_level::EditorLevel;
use super::error::{LevelError, Result, quoted};
use super::rivers;
use super::shape::Placed;
use crate::base::LiquidId;
use crate::fluid::channel::ChannelDef;
use crate::fluid::pool::{PoolDef, PoolSettings, RegionDef};
use crate::terrain::SolidDef;
use crate::world::{World, WorldDef};

#[derive(Clone, Debug)]
pub struct Geometry {
    /// The names of the liquids that the settings refer to, by index. Another world may number
    /// its own differently.
    pub liquids: Vec<String>,
    /// The plain rectangles, and then the rest, with their names.
    pub blocks: Vec<Placed>,
    pub solids: Vec<(SolidDef, Option<String>)>,
    pub falls: Vec<(Placed, LiquidId)>,
    /// Later ones cover earlier ones.
    pub patches: Vec<Patch>,
    pub pools: Vec<PoolDef>,
    pub channels: Vec<ChannelDef>,
}

/// Liquid of any shape.
#[derive(Clone, Debug)]
pub struct Patch {
    pub name: String,
    pub settings: PoolSettings,
    pub rects: Vec<Placed>,
}

impl Default for Geometry {
    fn default() -> Self {
        let liquids = Kind::ALL.map(|kind| kind.name().to_owned()).into();
        let (blocks, solids, falls, patches, pools, channels) = Default::default();
        Self { liquids, blocks, solids, falls, patches, pools, channels }
    }
}

impl Geometry {
    pub fn from_levels(levels: &[EditorLevel]) -> Self {
        let (mut geometry, mut names) = (Self::default(), UniqueNames::default());
        for level in levels {
            geometry.blocks.extend(level.ground.blocks.iter().map(|rect| rect.placed()));
            geometry.solids.extend(level.ground.others().map(|def| (def, None)));
            let placed = level.placed_solids.iter();
            geometry.solids.extend(
                placed.map(|(def, name)| (*def, name.as_ref().map(|name| names.of("solid", name)))),
            );
            geometry
                .falls
                .extend(level.falls.iter().map(|(rect, liquid)| (rect.placed(), *liquid)));
            let rivers = level
                .paints
                .iter()
                .filter_map(|paint| Some(rivers::cut(paint.channel.as_ref()?, &paint.rects)));
            geometry.channels.extend(
                rivers
                    .flatten()
                    .map(|def| def.name(names.of("channel", &format!("{}/river", level.name)))),
            );
            geometry.patches.extend(
                level.paints.iter().filter(|paint| paint.channel.is_none()).map(|paint| Patch {
                    name: level.name.clone(),
                    settings: paint.settings,
                    rects: paint.rects.iter().map(|rect| rect.placed()).collect(),
                }),
            );
        }
        geometry
    }

    /// The region to add to `world`, with `prefix` before the name of each pool and solid.
    pub fn to_region(&self, world: &World, prefix: &str) -> Result<RegionDef> {
        let translate = |settings: PoolSettings| -> Result<_> {
            let name = &self.liquids[settings.liquid.index() as usize];
            let liquid = world.find_liquid(name).ok_or_else(|| {
                let cause = format!("the world has no liquid called {}", quoted(name));
                LevelError::new(cause, "add it to the world first")
            })?;
            Ok(settings.liquid(liquid))
        };
        let blocks = self.blocks.iter().map(|&(corner, size)| SolidDef::rect(corner, size));
        let mut region = RegionDef::new().solids(blocks);
        for (def, name) in &self.solids {
            region = match name {
                Some(name) => region.named_solid(format!("{prefix}{name}"), *def),
                None => region.solids([*def]),
            };
        }
        for &((corner, size), liquid) in &self.falls {
            region = region.fall(
                corner,
                size,
                translate(PoolSettings::default().liquid(liquid))?.liquid,
            );
        }
        for Patch { name, settings, rects } in &self.patches {
            let rects = rects.iter().copied();
            region = region.paint(format!("{prefix}{name}"), rects, translate(*settings)?);
        }
        for pool in &self.pools {
            let name = pool.name.as_ref().map(|name| format!("{prefix}{name}"));
            region =
                region.pool(PoolDef { name, settings: translate(pool.settings)?, ..pool.clone() });
        }
        for def in &self.channels {
            let (name, liquid) = (
                def.name.as_ref().map(|name| format!("{prefix}{name}")),
                translate(PoolSettings::default().liquid(def.liquid))?.liquid,
            );
            region = region.channel(ChannelDef { name, liquid, ..def.clone() });
        }
        Ok(region)
    }

    /// A world with only this in it.
    pub fn to_world(&self, free_liquid: bool) -> Result<World> {
        let mut world = World::new(WorldDef::default().free_liquid(free_liquid))?;
        world.add_region(&self.to_region(&world, "")?)?;
        Ok(world)
    }
}

/// Designers copy objects with their names, so later ones become `name/1`, `name/2` and so on.
#[derive(Default)]
pub struct UniqueNames(BTreeMap<(&'static str, String), u32>);

impl UniqueNames {
    pub fn of(&mut self, kind: &'static str, name: &str) -> String {
        let before = self.0.entry((kind, name.into())).and_modify(|count| *count += 1).or_default();
        if *before == 0 { name.into() } else { format!("{name}/{before}") }
    }
}
