//! Naming what differs between two worlds. It reads the encoding that is hashed, so it misses nothing.

use std::collections::BTreeSet;
use std::fmt;

use super::World;
use super::persist::Part;
use crate::base::description::{Describer, Digests, EXISTS, Mismatch, Node, Owner};
use crate::base::id::Id;
use crate::base::{EntityId, FieldValue, ForceId, LinkId, PoolId, SolidId, SourceId, WaveMakerId};

/// A description takes forty times the room of its bytes, so many things are described in turns.
const MOST_TURNS: usize = 32;
const FEWEST_A_TURN: usize = 4096;

/// One field that differs between two worlds. It prints as a line of text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Which of the [`Hashes`](crate::Hashes) covers it, such as "entities".
    pub part: &'static str,
    /// The kind and index of what has the field, such as ("entity", 7), unless that is the world.
    pub owner: Option<(&'static str, u32)>,
    /// The name of that, if it has one.
    pub name: Option<String>,
    /// A path such as `velocity.x`. Fields follow what a world stores, and may change with it.
    pub field: String,
    /// Its value in the first world.
    pub a: FieldValue,
    /// Its value in the second.
    pub b: FieldValue,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.owner, &self.name) {
            (Some((kind, _)), Some(name)) => write!(f, "{kind} {name:?}"),
            (Some((kind, index)), None) => write!(f, "{kind} {index}"),
            (None, _) => f.write_str(self.part),
        }?;
        write!(f, ": {} is {} against {}", self.field, self.a, self.b)
    }
}

impl World {
    /// Every field that differs from `other`'s, in the order of [`hashes`](Self::hashes) and then of ids.
    /// There is none just when the hashes are equal. Of a list, such as a pool's columns, only the
    /// first entry to differ is given.
    ///
    /// ```
    /// # use millpond::*;
    /// let mut ours = World::new(WorldDef::default())?;
    /// let barrel = ours.spawn(EntityDef::circle([300.0, 20.0], 16.0).name("barrel"))?;
    /// let mut theirs = ours.clone();
    /// theirs.edit(barrel, EntityEdit::Velocity([0.5, 0.0]))?;
    ///
    /// let found = ours.diff(&theirs);
    /// assert_eq!(found[0].to_string(), r#"entity "barrel": velocity.x is 0.0 against 0.5"#);
    /// # Ok::<(), millpond::Error>(())
    /// ```
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let (ours, theirs) = (self.hashes().in_order(), other.hashes().in_order());
        let parts =
            Part::ALL.into_iter().filter(|&part| ours[part as usize] != theirs[part as usize]);
        parts.flat_map(|part| diff_part([self, other], part)).collect()
    }

    fn name_of(&self, (kind, index): (&str, u32)) -> Option<&str> {
        let (state, hydraulics) = (&self.state, &self.state.hydraulics);
        match kind {
            EntityId::KIND => state.entities.names.name(index),
            PoolId::KIND => state.pools.names.name(index),
            SolidId::KIND => state.terrain.names.name(index),
            SourceId::KIND => hydraulics.sources.names.name(index),
            ForceId::KIND => hydraulics.forces.names.name(index),
            WaveMakerId::KIND => hydraulics.wave_makers.names.name(index),
            LinkId::KIND => hydraulics.links.names.name(index),
            _ => None,
        }
    }
}

fn diff_part(worlds: [&World; 2], part: Part) -> Vec<Difference> {
    let digests = worlds.map(|world| Digests::of(|out| part.encode(world, out)));
    let digests_of = |owner: &Owner| digests.each_ref().map(|all| all.get(owner).copied());
    let owners = digests.iter().flat_map(|all| all.keys().copied());
    let unlike = owners.filter(|owner| digests_of(owner)[0] != digests_of(owner)[1]);
    let (unlike, mut found) = (Vec::from_iter(BTreeSet::from_iter(unlike)), Vec::new());
    let difference = |owner: Owner, (field, [a, b]): Mismatch| {
        let name = owner.and_then(|owner| worlds.iter().find_map(|world| world.name_of(owner)));
        Difference { part: part.name(), owner, name: name.map(Into::into), field, a, b }
    };
    for turn in unlike.chunks(FEWEST_A_TURN.max(unlike.len().div_ceil(MOST_TURNS))) {
        let nodes = worlds.map(|world| Describer::of(turn, |out| part.encode(world, out)));
        for owner in turn {
            let (pair @ [a, b], mut fields) = (nodes.each_ref().map(|all| &all[owner]), Vec::new());
            if a.exists() != b.exists() {
                fields.push((EXISTS.into(), pair.map(|node| FieldValue::Bool(node.exists()))));
            } else if a.exists() {
                Node::compare(pair.map(Some), "", &mut fields);
            }
            found.extend(fields.into_iter().map(|field| difference(*owner, field)));
        }
    }
    if found.is_empty() {
        // They differ only in what no field shows, such as the origin that a position is measured from.
        found.extend(unlike.into_iter().map(|owner| {
            let hashes =
                digests_of(&owner).map(|it| it.map_or(FieldValue::Nothing, FieldValue::of_hash));
            difference(owner, ("hash".into(), hashes))
        }));
    }
    found
}
