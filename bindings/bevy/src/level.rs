//! Levels as assets.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use millpond::RegionId;
use millpond::level::{Level, LevelError, LoadOptions};
use serde::{Deserialize, Serialize};

use crate::liquids::{Liquids, Owned};
use crate::messages::{Refused, refuse};
use crate::twin::{self, Hierarchy, Twin, Twinned, place_of, words};

/// A scene, a Tiled map or an LDtk project. Its [`maps`](Level::maps) have the game's own objects.
#[derive(Asset, TypePath, Debug, Deref)]
pub struct LevelAsset(pub Level);

/// How a [`LevelAsset`] is loaded. Each is as the method of [`LoadOptions`] that has its name.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelSettings {
    /// The only level of an LDtk project, or map of a Tiled world, to load.
    pub level: Option<String>,
    /// The world of an LDtk project that has several.
    pub world: Option<String>,
    /// The `worldDepth` of an LDtk project to load.
    pub depth: Option<i32>,
    /// Floods all that is open below this many of the level's own px.
    pub water_line: Option<f32>,
    /// Corrections, each a role and a selector, such as `lava` and `layer:Sea`. See [`LoadOptions::take_as`].
    pub overrides: Vec<(String, String)>,
}

impl LevelSettings {
    fn options(&self) -> Result<LoadOptions, LevelError> {
        let mut all = self.level.iter().fold(LoadOptions::default(), LoadOptions::level);
        all = self.world.iter().fold(all, LoadOptions::world);
        all = self.depth.into_iter().fold(all, LoadOptions::depth);
        all = self.water_line.into_iter().fold(all, LoadOptions::water_line);
        self.overrides.iter().try_fold(all, |all, (role, it)| Ok(all.take_as(role, it.parse()?)))
    }
}

/// Puts a level's liquid and solids in the world, once it has loaded and whenever it loads again.
///
/// The level's own origin, which is its top left corner, is at the transform. Its entities, sources and links
/// are left out. Moving it starts it afresh.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct LiquidLevel {
    /// What to put there.
    pub handle: Handle<LevelAsset>,
    /// Goes before the names of its pools and solids. A level that is in the world twice needs two.
    pub prefix: String,
}

impl LiquidLevel {
    /// With no prefix.
    pub fn new(handle: Handle<LevelAsset>) -> Self {
        Self { handle, prefix: String::new() }
    }

    fn add(
        &self,
        level: &Level,
        place: Isometry2d,
        owner: Entity,
        liquids: &mut Liquids,
    ) -> Result<RegionId, String> {
        if !place.rotation.is_near_identity() {
            return Err("a level cannot be turned".into());
        }
        let def = level.to_region(liquids, &self.prefix).map_err(words)?;
        let def = def.offset(liquids.frame().to_world(place.translation));
        let id = liquids.add_region(&def).map_err(words)?;
        let pools = pools_of(id, liquids);
        liquids.owners.extend(pools.into_iter().map(|pool| (pool, owner)));
        Ok(id)
    }
}

fn pools_of(id: RegionId, liquids: &Liquids) -> Vec<Owned> {
    liquids.region_pools(id).into_iter().flatten().map(Owned::Pool).collect()
}

impl Twinned for LiquidLevel {
    type Id = RegionId;

    fn remove(id: RegionId, liquids: &mut Liquids) {
        let pools = pools_of(id, liquids);
        liquids.leaving.extend(pools);
        _ = liquids.remove_region(id);
    }
}

/// Levels that have loaded again. They are kept here, since a fixed schedule may not run before a message is gone.
#[derive(Resource, Default)]
pub(crate) struct Loaded(Vec<AssetId<LevelAsset>>);

fn note_loads(mut events: MessageReader<AssetEvent<LevelAsset>>, mut loaded: ResMut<Loaded>) {
    for event in events.read() {
        if let AssetEvent::Modified { id } = event {
            loaded.0.push(*id);
        }
    }
}

/// What the world was last offered, so that one which it refuses is not offered on every tick.
#[derive(Component, PartialEq)]
pub(crate) struct Offered(LiquidLevel, Isometry2d);

pub(crate) fn mirror(
    levels: Query<(Entity, Ref<LiquidLevel>, Option<&Offered>, Option<&Twin<LiquidLevel>>)>,
    (assets, mut loaded): (Res<Assets<LevelAsset>>, ResMut<Loaded>),
    hierarchy: Hierarchy,
    mut liquids: ResMut<Liquids>,
    mut commands: Commands,
    mut refusals: MessageWriter<Refused>,
) {
    let reloaded = std::mem::take(&mut loaded.0);
    for (entity, wanted, offered, twin) in &levels {
        let Some(level) = assets.get(&wanted.handle) else { continue };
        let place = place_of(entity, &hierarchy);
        let is_offered = offered.is_some_and(|it| it.0 == *wanted && it.1 == place);
        if is_offered && !wanted.is_added() && !reloaded.contains(&wanted.handle.id()) {
            continue;
        }
        commands.entity(entity).insert(Offered((*wanted).clone(), place));
        // The old one goes first, since it has the names, and comes back if the new one is refused.
        let before = twin.map(|_| (liquids.snapshot(), liquids.leaving.len()));
        twin.inspect(|twin| LiquidLevel::remove(twin.id, &mut liquids));
        match wanted.add(level, place, entity, &mut liquids) {
            Ok(id) => {
                _ = commands.entity(entity).insert(Twin { id, taken: (*wanted).clone(), place })
            }
            Err(reason) => {
                if let Some((snapshot, leaving)) = before {
                    liquids.restore(&snapshot);
                    liquids.leaving.truncate(leaving);
                }
                refuse(&mut refusals, entity, reason);
            }
        }
    }
}

/// It claims no extension, and so does not stand in the way of a plugin that draws the same files.
#[derive(TypePath)]
struct Loader(AssetServer);

async fn read(
    server: &AssetServer,
    path: &AssetPath<'_>,
) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    if path.is_unapproved() {
        return Err("it is outside the assets".into());
    }
    let mut bytes = Vec::new();
    server
        .get_source(path.source())?
        .reader()
        .read(path.path())
        .await?
        .read_to_end(&mut bytes)
        .await?;
    Ok(bytes)
}

impl AssetLoader for Loader {
    type Asset = LevelAsset;
    type Settings = LevelSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let (own, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let others = Arc::new(Mutex::new(Vec::new()));
        let (server, path, noted) = (self.0.clone(), own.clone(), others.clone());
        let options = settings.options()?.read_with(move |wanted: &Path| {
            if wanted == path.path() {
                return Ok(bytes.clone());
            }
            let other =
                AssetPath::from(PathBuf::from(wanted)).with_source(path.source().clone_owned());
            let bytes = bevy::tasks::block_on(read(&server, &other)).map_err(io::Error::other)?;
            noted.lock().into_iter().for_each(|mut all| all.push(other.clone()));
            Ok(bytes)
        });
        let level = Level::open(own.path(), &options)?;
        level.warnings().iter().for_each(|warning| warn!("{warning}"));

        // Only what is read through the context makes the level load again when it changes.
        let mut others = others.lock().map(|all| all.clone()).unwrap_or_default();
        others.dedup();
        for other in others {
            context.read_asset_bytes(other).await?;
        }
        Ok(LevelAsset(level))
    }
}

pub(crate) fn register(app: &mut App) {
    let server = app.world().resource::<AssetServer>().clone();
    app.init_asset::<LevelAsset>()
        .register_asset_loader(Loader(server))
        .init_resource::<Loaded>()
        .add_systems(PreUpdate, note_loads)
        .add_observer(twin::forget::<LiquidLevel>);
}
