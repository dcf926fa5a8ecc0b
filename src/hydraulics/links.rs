//! All of a world's links, and which pool or vessel has which.

use std::sync::Arc;

use super::by_pool::ByPool;
use super::editor::FluidEditor;
use super::link::{Link, LinkDef, RANKS};
use super::scratch::PoolSearch;
use crate::base::codec::{Decode, Decoder, Encode, Encoder, require};
use crate::base::math::IRect;
use crate::base::names::Names;
use crate::base::table::Table;
use crate::base::{LinkId, PoolId, Result};
use crate::fluid::flow::Flow;
use crate::fluid::pool::Pools;

#[derive(Debug, Default)]
pub(crate) struct Links {
    pub table: Table<LinkId, Link>,
    pub names: Arc<Names>,
    by_pool: ByPool,
    /// Those that are aboard vessels are kept apart, by pool and by the index of the entity.
    aboard: ByPool,
    by_hull: ByPool,
}
reusing_clone!(Links { table, names, by_pool, aboard, by_hull });

impl Links {
    /// The indices of a pool's links, but for those aboard vessels.
    pub fn of(&self, pool: u32) -> impl Iterator<Item = u32> {
        self.by_pool.of(pool)
    }

    pub fn all_of(&self, pool: u32) -> impl Iterator<Item = u32> {
        self.of(pool).chain(self.aboard.of(pool))
    }

    /// Those aboard the entity with this index.
    pub fn of_hull(&self, hull: u32) -> impl Iterator<Item = u32> {
        self.by_hull.of(hull)
    }

    fn file(&mut self, index: u32, link: &Link, edit: fn(&mut ByPool, u32, u32)) {
        let list = if link.hull.is_some() { &mut self.aboard } else { &mut self.by_pool };
        link.def.pools().into_iter().for_each(|pool| edit(list, pool, index));
        link.hull.into_iter().for_each(|hull| edit(&mut self.by_hull, hull, index));
    }

    /// Moves the end of a link that is in one pool to its `heir`.
    pub(super) fn move_end(&mut self, index: u32, pool: u32, heir: PoolId) {
        let mut link = self.table[index];
        self.file(index, &link, ByPool::remove);
        *if link.def.from.index() == pool { &mut link.def.from } else { &mut link.def.to } = heir;
        self.file(index, &link, ByPool::insert);
        self.table[index] = link;
    }

    /// A pool, and all that are one liquid with it: joined by open links that have liquid on both sides.
    /// With `only_openings`, the game's own links do not count.
    pub fn connected(&self, pool: u32, pools: &Pools, only_openings: bool) -> Vec<u32> {
        let mut search = PoolSearch::default();
        search.begin(pool);
        while let Some(pool) = search.highest() {
            let links = self
                .of(pool)
                .map(|link| &self.table[link])
                .filter(|link| link.opening.is_some() || !only_openings);
            links
                .filter(|link| link.def.open > 0.0 && link.def.is_drowned(pools))
                .for_each(|link| search.offer(link.def.other_end(pool), 0));
        }
        search.found
    }

    /// Moves the game's links of a pool to its `heir`, but for those between the two.
    pub(super) fn hand_over(&mut self, pool: u32, heir: PoolId) {
        for index in Vec::from_iter(self.all_of(pool)) {
            let Link { def, opening, .. } = &self.table[index];
            if opening.is_none() && def.other_end(pool) != heir.index() {
                self.move_end(index, pool, heir);
            }
        }
    }

    pub fn add(&mut self, def: LinkDef, opening: Option<IRect>) -> LinkId {
        self.add_aboard(def, opening, None)
    }

    pub fn add_aboard(
        &mut self,
        def: LinkDef,
        opening: Option<IRect>,
        hull: Option<u32>,
    ) -> LinkId {
        let link = Link { def, opening, hull, flow: 0.0, flow_fields: Default::default() };
        let id = self.table.insert(link);
        self.file(id.index(), &link, ByPool::insert);
        id
    }

    pub fn remove(&mut self, id: LinkId, editor: &mut FluidEditor) -> Result<()> {
        let mut link = self.table.remove(id)?;
        link.set_currents([None; 2], editor);
        self.file(id.index(), &link, ByPool::remove);
        editor.changes.new_doorways.extend(link.hull);
        self.names.forget(id.index());
        Ok(())
    }

    pub fn encode(&self, flow: &Flow, out: &mut impl Encoder) {
        self.table.encode_with(out, |_, link, out| {
            link.def.encode(out);
            out.field("rate", &link.flow);
            out.field("currents", &link.flow_fields.map(|handle| flow.get(handle)));
            out.field("opening", &link.opening);
        });
        self.names.encode::<LinkId>(out);
    }

    pub fn decode(input: &mut Decoder, pools: &Pools, flow: &mut Flow) -> Result<Self> {
        let mut links = Self::default();
        let table = Table::decode_with(input, |id: LinkId, input| {
            let (def, rate) = <(LinkDef, f32)>::decode(input)?;
            def.check(pools)?;
            let [from, to] = def.pools().map(|pool| pools.table[pool].settings.liquid);
            let hull = def.hull(pools);
            require(rate.is_finite() && (from == to || hull.is_some()), "an impossible link")?;
            let pull = flow.adopt((RANKS[0], id.index()), Decode::decode(input)?)?;
            let jet = flow.adopt((RANKS[1], id.index()), input.since(2)?)?;
            let opening = match input.format {
                1 => (pools.table[def.from.index()].body == pools.table[def.to.index()].body)
                    .then(IRect::default),
                _ => Option::<IRect>::decode(input)?,
            };
            require(
                opening.is_none_or(|gap| {
                    hull.is_none()
                        && gap.union(IRect::WORLD) == IRect::WORLD
                        && gap.left <= gap.right
                        && gap.top <= gap.bottom
                }),
                "an impossible link",
            )?;
            let link = Link { def, opening, hull, flow: rate, flow_fields: [pull, jet] };
            links.file(id.index(), &link, ByPool::insert);
            Ok(link)
        })?;
        Ok(Self { names: input.since::<Names>(2)?.within(&table)?, table, ..links })
    }
}
