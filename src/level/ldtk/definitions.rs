//! What a project says of its layers and entities, and its levels do not repeat.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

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
}

/// The names of an IntGrid value.
pub struct Value {
    pub name: String,
    pub group: Rc<str>,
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
        Ok(definitions)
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
            self.values
                .insert((uid, value.unsigned("value")?.unwrap_or(place)), Value { name, group });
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
