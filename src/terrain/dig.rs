//! What is left of solids when a rectangle is dug out of them.

use std::collections::{BTreeMap, BTreeSet};

use super::solid::{Slice, SolidPlan};
use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::math::IRect;
use crate::base::{Result, SolidId};

/// The parts of a `slice` that lie outside a `hole`.
pub(super) fn around(slice: Slice, hole: IRect) -> impl Iterator<Item = SolidPlan> {
    let whole = slice.shape.bounds();
    let column = IRect { top: whole.top, bottom: whole.bottom, ..hole };
    let parts = match slice.shape.overlaps(hole) {
        true => [
            IRect { right: hole.left, ..whole },
            IRect { left: hole.right, ..whole },
            IRect { bottom: hole.top, ..column },
            IRect { top: hole.bottom, ..column },
        ],
        false => [whole, IRect::default(), IRect::default(), IRect::default()],
    };
    let parts = parts.into_iter().map(move |part| part.intersection(whole));
    parts.filter(|part| !part.is_empty()).filter_map(move |part| SolidPlan::part_of(slice, part))
}

/// The solids that digging has cut off others, so that a region takes them with it when it goes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Offcuts {
    /// By offcut, the solid that was whole; and the same pairs the other way round.
    roots: BTreeMap<SolidId, SolidId>,
    by_root: BTreeSet<(SolidId, SolidId)>,
}

impl Offcuts {
    pub fn root_of(&self, solid: SolidId) -> SolidId {
        self.roots.get(&solid).copied().unwrap_or(solid)
    }

    pub fn of(&self, root: SolidId) -> impl Iterator<Item = SolidId> {
        let [least, most] = [0, u64::MAX].map(|bits| (root, SolidId::from_bits(bits)));
        self.by_root.range(least..=most).map(|&(_, offcut)| offcut)
    }

    pub(super) fn insert(&mut self, offcut: SolidId, root: SolidId) {
        self.roots.insert(offcut, root);
        self.by_root.insert((root, offcut));
    }

    pub(super) fn remove(&mut self, offcut: SolidId) {
        self.by_root.remove(&(self.root_of(offcut), offcut));
        self.roots.remove(&offcut);
    }
}

impl Encode for Offcuts {
    fn encode(&self, out: &mut impl Encoder) {
        out.list("offcuts", self.roots.iter().map(|(&offcut, &root)| (offcut, root)));
    }
}

impl Decode for Offcuts {
    fn decode(input: &mut Decoder) -> Result<Self> {
        let roots = BTreeMap::<SolidId, SolidId>::from_iter(Vec::decode(input)?);
        Ok(Self { by_root: roots.iter().map(|(&offcut, &root)| (root, offcut)).collect(), roots })
    }
}
