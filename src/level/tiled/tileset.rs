//! Tilesets, embedded or in files of their own. Images are known by name, and never opened.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::properties;
use crate::level::detect::{Candidate, Property};
use crate::level::error::{LevelError, Result, quoted};
use crate::level::import::Import;
use crate::level::text::Node;

/// The bits of a tile id that mirror or turn it.
pub const FLIP_BITS: u32 = 0xf000_0000;

/// What a tileset says of one tile, or of all of them.
#[derive(Default)]
struct TileInfo {
    class: String,
    image: String,
    size: [f64; 2],
    properties: Vec<Property>,
    has_collision_shapes: bool,
}

#[derive(Default)]
struct Tileset {
    common: TileInfo,
    tiles: BTreeMap<u32, TileInfo>,
    /// The point of a tile object that its position names, as fractions of its size.
    anchor: Option<[f64; 2]>,
    offset: [f64; 2],
}

/// The tileset files read so far, which a map and its templates share.
#[derive(Default)]
pub struct Library(BTreeMap<PathBuf, Rc<Tileset>>);

/// The tilesets of a map or a template, by their first global id.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

/// One tile, with whatever is known of it.
#[derive(Clone, Copy, Default)]
pub struct Tile<'a> {
    id: Option<u32>,
    set: Option<&'a Tileset>,
    own: Option<&'a TileInfo>,
}

impl Tilesets {
    pub fn read(owner: &Node, library: &mut Library, import: &mut Import) -> Result<Self> {
        let mut sets = BTreeMap::new();
        let key = if owner.has("tileset") { "tileset" } else { "tilesets" };
        for node in owner.children(&["tileset"], key) {
            let node = node?;
            import.count(&node)?;
            let set = match node.has("source") {
                true => library.load(&node, import)?,
                false => Rc::new(Tileset::read(&node, import)?),
            };
            // An empty tileset shares its first id with the next, which owns the tiles.
            sets.insert(node.unsigned("firstgid")?.unwrap_or(1), set);
        }
        Ok(Self(sets))
    }

    /// The first tile size that is stated, for a map that has none of its own.
    pub fn tile_size(&self) -> [f64; 2] {
        self.0.values().map(|set| set.common.size).find(is_stated).unwrap_or_default()
    }

    pub fn tile(&self, id: u32) -> Tile<'_> {
        let id = id & !FLIP_BITS;
        let found = self.0.range(..=id).next_back();
        Tile {
            id: Some(id),
            set: found.map(|(_, set)| &**set),
            own: found.and_then(|(first, set)| set.tiles.get(&(id - first))),
        }
    }
}

fn is_stated(size: &[f64; 2]) -> bool {
    size.iter().all(|&side| side > 0.0)
}

impl Library {
    fn load(&mut self, reference: &Node, import: &mut Import) -> Result<Rc<Tileset>> {
        let Some(path) = Import::locate(reference, "source")? else {
            let name = quoted(reference.name("source")?);
            let cause =
                format!("tileset {name} is missing, so its tiles are known only by their layer");
            import.warn(reference, LevelError::new(cause, "put it there, or correct the path"));
            return Ok(Rc::default());
        };
        if let Some(set) = self.0.get(&path) {
            return Ok(set.clone());
        }
        let source = import.read(reference, &path)?;
        let root = Node::root(&source)?;
        if root.has("source") {
            let cause = "this tileset refers on to another, and such references may loop";
            return Err(root.error(cause, "refer to the real tileset from the map"));
        }
        if !matches!(root.kind(), "tileset" | "") || root.has("layers") {
            let name = quoted(reference.name("source")?);
            return Err(
                reference.error(format!("{name} is not a tileset"), "name a .tsx or .tsj file")
            );
        }
        let set = Rc::new(Tileset::read(&root, import)?);
        self.0.insert(path, set.clone());
        Ok(set)
    }
}

impl Tileset {
    fn read(node: &Node, import: &mut Import) -> Result<Self> {
        let offset = node.child("tileoffset")?.map(|offset| offset.pair("x", "y"));
        let mut set = Self {
            common: TileInfo {
                class: node.name("class")?.into(),
                size: node.pair("tilewidth", "tileheight")?,
                ..TileInfo::read(node, import)?
            },
            tiles: BTreeMap::new(),
            anchor: anchor(node)?,
            offset: offset.transpose()?.unwrap_or_default(),
        };
        // Before Tiled 1.2, JSON kept tiles and their properties in two objects, keyed by id.
        if node.text("tiles").is_some_and(|text| text.starts_with('{')) {
            for_each_keyed(node, "tiles", |id, tile| {
                set.tiles.insert(id, TileInfo::read(tile, import)?);
                Ok(())
            })?;
        } else {
            for tile in node.children(&["tile"], "tiles") {
                let tile = tile?;
                set.tiles
                    .insert(tile.required("id", Node::unsigned)?, TileInfo::read(&tile, import)?);
            }
        }
        for_each_keyed(node, "tileproperties", |id, map| {
            import.count(map)?;
            set.tiles.entry(id).or_default().properties = properties::from_map(map, import)?;
            Ok(())
        })?;
        Ok(set)
    }
}

fn for_each_keyed(
    set: &Node,
    key: &str,
    mut visit: impl FnMut(u32, &Node) -> Result<()>,
) -> Result<()> {
    if let Some(map) = set.child(key)? {
        for key in map.keys() {
            if let (Ok(id), Some(node)) = (key.parse(), map.child(key)?) {
                visit(id, &node)?;
            }
        }
    }
    Ok(())
}

fn anchor(set: &Node) -> Result<Option<[f64; 2]>> {
    Ok(Some(match set.name("objectalignment")?.to_lowercase().as_str() {
        "" | "unspecified" => return Ok(None),
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottomleft" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => return Err(set.bad_field("objectalignment", "choose an alignment in Tiled")),
    }))
}

impl TileInfo {
    fn read(node: &Node, import: &mut Import) -> Result<Self> {
        import.count(node)?;
        let (image, size) = match node.is_xml().then(|| node.child("image")).transpose()?.flatten()
        {
            Some(image) => (image.name("source")?.into(), image.pair("width", "height")?),
            None => (node.name("image")?.into(), node.pair("imagewidth", "imageheight")?),
        };
        let part_of_image = node.pair("width", "height")?;
        let shapes = node.child("objectgroup")?;
        let first_shape = shapes.and_then(|shapes| shapes.children(&["object"], "objects").next());
        Ok(Self {
            class: super::class(node)?.into(),
            image,
            size: if is_stated(&part_of_image) { part_of_image } else { size },
            properties: properties::read(node, import)?,
            has_collision_shapes: first_shape.transpose()?.is_some(),
        })
    }
}

impl<'a> Tile<'a> {
    /// Its own traits, then its tileset's.
    fn traits(self) -> [Option<&'a TileInfo>; 2] {
        [self.own, self.set.map(|set| &set.common)]
    }

    /// The tile as the rules see it, still without layers or properties.
    pub fn candidate(self) -> Candidate<'a> {
        let first = |field: fn(&TileInfo) -> &str| {
            self.traits()
                .into_iter()
                .flatten()
                .map(field)
                .find(|text| !text.is_empty())
                .unwrap_or_default()
        };
        Candidate {
            class: first(|traits| &traits.class),
            image: first(|traits| &traits.image),
            tile: self.id,
            has_collision_shapes: self.own.is_some_and(|own| own.has_collision_shapes),
            ..Candidate::default()
        }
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
