//! What a project says of its layers, tilesets and entities, and its levels do not repeat.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::level::cells;
use crate::level::detect::liquid_named;
use crate::level::error::Result;
use crate::level::import::Import;
use crate::level::text::Node;

#[derive(Default)]
pub struct Definitions {
    /// By the uid of their layer, and their number.
    values: BTreeMap<(u32, u32), Value>,
    /// The uids of IntGrid layers that have a value named for a liquid.
    wet_layers: BTreeSet<u32>,
    /// The IntGrid layer that each auto-layer draws, by uid.
    sources: BTreeMap<u32, u32>,
    /// The identifiers of entities that cannot be resized.
    fixed_entities: BTreeSet<String>,
    /// By uid.
    tilesets: BTreeMap<u32, Tileset>,
    /// By the uid of each auto-layer rule: its layer, and what it asks of the cell that it draws in.
    rules: BTreeMap<u32, (u32, i64)>,
}

pub struct Tileset {
    /// The place of its image among the level's art.
    pub art: Option<u32>,
    pub tile_size: u32,
    /// The enum tags of each tile, by its id.
    pub tags: BTreeMap<u32, Vec<Rc<str>>>,
}

/// The names of an IntGrid value.
pub struct Value {
    pub name: String,
    pub group: Rc<str>,
    group_uid: Option<u32>,
}

impl Definitions {
    pub fn read(project: &Node, import: &mut Import) -> Result<Self> {
        let mut definitions = Self::default();
        let node = project.required("defs", Node::child)?;
        for layer in node.list("layers") {
            definitions.read_layer(&layer?, import)?;
        }
        for entity in node.list("entities") {
            let entity = entity?;
            import.count(&entity)?;
            if !entity.flag("resizableX") && !entity.flag("resizableY") {
                definitions.fixed_entities.insert(entity.name("identifier")?.into());
            }
        }
        for tileset in node.list("tilesets") {
            definitions.read_tileset(&tileset?, import)?;
        }
        Ok(definitions)
    }

    fn read_tileset(&mut self, node: &Node, import: &mut Import) -> Result<()> {
        import.count(node)?;
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        for tag in node.list("enumTags") {
            let tag = tag?;
            let name = Rc::<str>::from(tag.name("enumValueId")?);
            for id in cells::numbers(&tag, tag.text("tileIds").unwrap_or_default()) {
                import.count(&tag)?;
                tags.entry(id?).or_default().push(name.clone());
            }
        }
        let art = import.image(node, node.name("relPath")?, None);
        let tileset = Tileset { art, tile_size: node.unsigned("tileGridSize")?.unwrap_or(0), tags };
        self.tilesets.extend(node.unsigned("uid")?.map(|uid| (uid, tileset)));
        Ok(())
    }

    pub fn tileset(&self, uid: Option<u32>) -> Option<&Tileset> {
        self.tilesets.get(&uid?)
    }

    /// The IntGrid layer that an auto-layer rule reads, and the values there that it draws on alone.
    pub fn drawn_on(&self, rule: u32) -> impl Iterator<Item = (u32, u32)> {
        self.rules.get(&rule).into_iter().flat_map(|&(layer, wanted)| {
            let grid = self.sources.get(&layer).copied().unwrap_or(layer);
            // A group is asked for as a thousand times one more than its uid.
            let is_wanted = move |number: u32, group: Option<u32>| {
                wanted == i64::from(number)
                    || group.is_some_and(|uid| wanted == 1000 * (i64::from(uid) + 1))
            };
            self.values
                .range((grid, 0)..=(grid, u32::MAX))
                .filter(move |(key, value)| is_wanted(key.1, value.group_uid))
                .map(|(&key, _)| key)
        })
    }

    fn read_layer(&mut self, layer: &Node, import: &mut Import) -> Result<()> {
        import.count(layer)?;
        let uid = layer.required("uid", Node::unsigned)?;
        if let Some(source) = layer.unsigned("autoSourceLayerDefUid")? {
            self.sources.insert(uid, source);
        }
        let mut groups = BTreeMap::<_, Rc<str>>::new();
        for group in layer.list("intGridValuesGroups") {
            let group = group?;
            import.count(&group)?;
            groups.insert(group.unsigned("uid")?, group.name("identifier")?.into());
        }
        // Early versions number the values by their place in the list.
        for (place, value) in (1..).zip(layer.list("intGridValues")) {
            let value = value?;
            import.count(&value)?;
            let name = value.name("identifier")?.to_owned();
            if liquid_named(&name).is_some() {
                self.wet_layers.insert(uid);
            }
            let group = groups.get(&value.unsigned("groupUid")?).cloned().unwrap_or_default();
            self.values.insert(
                (uid, value.unsigned("value")?.unwrap_or(place)),
                Value { name, group, group_uid: value.unsigned("groupUid")? },
            );
        }
        for group in layer.list("autoRuleGroups").filter(|_| import.art.is_some()) {
            for rule in group?.list("rules") {
                let rule = rule?;
                let pattern: Vec<i64> =
                    serde_json::from_str(rule.text("pattern").unwrap_or_default())
                        .unwrap_or_default();
                self.rules.extend(
                    rule.unsigned("uid")?
                        .zip(pattern.get(pattern.len() / 2).map(|&middle| (uid, middle))),
                );
            }
        }
        Ok(())
    }

    pub fn value(&self, layer: u32, number: u32) -> Option<&Value> {
        self.values.get(&(layer, number))
    }

    /// Whether a layer only draws an IntGrid that marks its own liquid.
    pub fn is_decoration(&self, layer: u32) -> bool {
        self.sources.get(&layer).is_some_and(|source| self.wet_layers.contains(source))
    }

    pub fn is_resizable(&self, entity: &str) -> bool {
        !self.fixed_entities.contains(entity)
    }
}
