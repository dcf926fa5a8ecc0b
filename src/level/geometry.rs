//! The solids and the liquid of a level: what every kind of file comes down to.

use super::detect::Kind;
use super::editor_level::EditorLevel;
use super::error::{LevelError, Result, quoted};
use super::shape::Placed;
use crate::fluid::pool::{PoolDef, PoolSettings, RegionDef};
use crate::terrain::SolidDef;
use crate::world::{World, WorldDef};

#[derive(Clone, Debug)]
pub struct Geometry {
    /// The names of the liquids that the settings refer to, by index. Another world may number
    /// its own differently.
    pub liquids: Vec<String>,
    pub solids: Vec<Placed>,
    /// Later ones cover earlier ones.
    pub patches: Vec<Patch>,
    pub pools: Vec<PoolDef>,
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
        Self { liquids, solids: Vec::new(), patches: Vec::new(), pools: Vec::new() }
    }
}

impl Geometry {
    pub fn from_levels(levels: &[EditorLevel]) -> Self {
        let mut geometry = Self::default();
        for level in levels {
            geometry.solids.extend(level.solids.iter().map(|rect| rect.placed()));
            geometry.patches.extend(level.paints.iter().map(|paint| Patch {
                name: level.name.clone(),
                settings: paint.settings,
                rects: paint.rects.iter().map(|rect| rect.placed()).collect(),
            }));
        }
        geometry
    }

    /// The region to add to `world`, with `prefix` before the name of each pool.
    pub fn to_region(&self, world: &World, prefix: &str) -> Result<RegionDef> {
        let translate = |settings: PoolSettings| -> Result<_> {
            let name = &self.liquids[settings.liquid.index() as usize];
            let liquid = world.find_liquid(name).ok_or_else(|| {
                let cause = format!("the world has no liquid called {}", quoted(name));
                LevelError::new(cause, "add it to the world first")
            })?;
            Ok(settings.liquid(liquid))
        };
        let solids = self.solids.iter().map(|&(corner, size)| SolidDef::rect(corner, size));
        let mut region = RegionDef::new().solids(solids);
        for Patch { name, settings, rects } in &self.patches {
            let rects = rects.iter().copied();
            region = region.paint(format!("{prefix}{name}"), rects, translate(*settings)?);
        }
        for pool in &self.pools {
            let name = pool.name.as_ref().map(|name| format!("{prefix}{name}"));
            region =
                region.pool(PoolDef { name, settings: translate(pool.settings)?, ..pool.clone() });
        }
        Ok(region)
    }

    /// A world with the default settings, and only this in it.
    pub fn to_world(&self) -> Result<World> {
        let mut world = World::new(WorldDef::default())?;
        world.add_region(&self.to_region(&world, "")?)?;
        Ok(world)
    }
}
