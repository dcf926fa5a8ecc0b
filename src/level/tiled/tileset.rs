//! Tilesets, embedded or in files of their own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::properties;
use super::tile::{FLIP_BITS, Tile, TileInfo, Tileset, is_stated};
use super::written::{Written, outline};
use crate::level::detect::{file_stem, liquid_named};
use crate::level::error::{LevelError, Result, quoted};
use crate::level::import::Import;
use crate::level::shape::Placing;
use crate::level::text::Node;

/// The tileset files read so far, which a map and its templates share.
#[derive(Default)]
pub struct Library(BTreeMap<PathBuf, Rc<Tileset>>);

/// The tilesets of a map or a template, by their first global id.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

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

    /// Whether any is named after a liquid, or its sheet is.
    pub fn name_a_liquid(&self) -> bool {
        let names = self.0.values().flat_map(|set| [&*set.name, file_stem(&set.common.image)]);
        names.into_iter().any(|name| liquid_named(name).is_some())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn tile(&self, id: u32) -> Tile<'_> {
        let found = self.0.range(..=id & !FLIP_BITS).next_back();
        let (index, set) =
            found.map_or((0, None), |(first, set)| ((id & !FLIP_BITS) - first, Some(&**set)));
        Tile { id: Some(id), index, set, own: set.and_then(|set| set.tiles.get(&index)) }
    }
}

impl Library {
    fn load(&mut self, reference: &Node, import: &mut Import) -> Result<Rc<Tileset>> {
        let Some(path) = import.locate(reference, "source")? else {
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
        let (sheet, size, [spacing, margin]) = (
            TileInfo::read(node, import)?,
            node.pair("tilewidth", "tileheight")?,
            node.pair("spacing", "margin")?,
        );
        let that_fit = (sheet.size[0] - margin + spacing) / (size[0] + spacing);
        let mut set = Self {
            name: node.name("name")?.into(),
            common: TileInfo { class: node.name("class")?.into(), size, ..sheet },
            tiles: BTreeMap::new(),
            anchor: anchor(node)?,
            offset: offset.transpose()?.unwrap_or_default(),
            columns: node.number("columns")?.unwrap_or(that_fit) as u32,
            spacing,
            margin,
            fits_the_grid: node.text("tilerendersize") == Some("grid"),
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
        let wang_sets = if node.is_xml() { node.child("wangsets")? } else { None };
        for wang_set in wang_sets.as_ref().unwrap_or(node).children(&["wangset"], "wangsets") {
            set.read_wang_set(&wang_set?, import)?;
        }
        Ok(set)
    }

    /// A set of one colour names all of its tiles. In any other, a colour names the tiles that are all of it.
    fn read_wang_set(&mut self, wang_set: &Node, import: &mut Import) -> Result<()> {
        let (name, mut colours) = (Rc::<str>::from(wang_set.name("name")?), Vec::<Rc<str>>::new());
        for colour in wang_set.children(&["wangcolor"], "colors") {
            let colour = colour?;
            import.count(&colour)?;
            colours.push(colour.name("name")?.into());
        }
        for tile in wang_set.children(&["wangtile"], "wangtiles") {
            let tile = tile?;
            import.count(&tile)?;
            let places = tile.name("wangid")?.split(|c: char| !c.is_ascii_digit());
            let mut places = Vec::from_iter(
                places.filter_map(|place| place.parse::<usize>().ok()?.checked_sub(1)),
            );
            places.dedup();
            let names = &mut self
                .tiles
                .entry(tile.required("tileid", Node::unsigned)?)
                .or_default()
                .colours;
            names.extend(
                places
                    .first()
                    .filter(|_| places.len() == 1)
                    .and_then(|&place| colours.get(place))
                    .cloned(),
            );
            names.extend((colours.len() <= 1).then(|| name.clone()));
        }
        Ok(())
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
        let (image, art, size) = read_image(node, import)?;
        let part_of_image = node.pair("width", "height")?;
        let mut shapes = Vec::new();
        for shape in node
            .child("objectgroup")?
            .iter()
            .flat_map(|group| group.children(&["object"], "objects"))
        {
            let shape = shape?;
            import.count(&shape)?;
            let written = Written::read(&shape, import)?;
            let placing = Placing::AS_IT_IS
                .turned(written.rotation.unwrap_or(0.0))
                .moved(shape.pair("x", "y")?);
            let outline =
                outline(written.shape.as_ref(), written.size.map(Option::unwrap_or_default))
                    .placed(placing);
            shapes.extend((outline.has_area() || outline.is_open).then_some((written, outline)));
        }
        Ok(Self {
            class: super::class(node)?.into(),
            image,
            art,
            corner: node.pair("x", "y")?,
            size: if is_stated(&part_of_image) { part_of_image } else { size },
            properties: properties::read(node, import)?,
            shapes,
            colours: Vec::new(),
        })
    }
}

/// The path of the image of a tile, a tileset or a layer; its place among the art; and its size.
pub fn read_image(owner: &Node, import: &mut Import) -> Result<(String, Option<u32>, [f64; 2])> {
    let element = if owner.is_xml() { owner.child("image")? } else { None };
    let (image, [path, width, height, transparent]) = match &element {
        Some(image) => (image, ["source", "width", "height", "trans"]),
        None => (owner, ["image", "imagewidth", "imageheight", "transparentcolor"]),
    };
    let colour = image
        .text(transparent)
        .and_then(|hex| u32::from_str_radix(hex.trim_start_matches('#'), 16).ok());
    let colour = colour.map(u32::to_be_bytes).map(|[_, red, green, blue]| [red, green, blue]);
    Ok((
        image.name(path)?.into(),
        import.image(image, image.name(path)?, colour),
        image.pair(width, height)?,
    ))
}
