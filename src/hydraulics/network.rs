//! The pools that are on the move this tick, grouped by their open links.

use std::ops::Range;

use super::FluidEditor;
use super::graph::{Aperture, Edge, Node};
use super::hatches::HatchSearch;
use super::link::LinkDef;
use super::links::Links;
use super::{aboard, solver, surge};
use crate::base::buffer::IndexSet;
use crate::base::math::UNITS;
use crate::base::math::{Origin, Xy};
use crate::fluid::pool::Pool;

const ABSENT: u32 = u32::MAX;
/// In shape units.
const NEAR_BRIM: i64 = 32 * UNITS as i64;

/// Pools that liquid can pass between. The nodes are in breadth-first order from the first.
#[derive(Debug, Clone)]
pub(super) struct Group {
    pub nodes: Range<usize>,
    pub edges: Range<usize>,
    /// What sources may still add, in ledger units.
    room: i64,
    /// Whether swell reaches one of its links, so that it never settles.
    pub surges: bool,
}

/// Scratch, rebuilt on each tick.
#[derive(Debug, Clone, Default)]
pub(crate) struct Network {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    pub(super) groups: Vec<Group>,
    /// By pool index.
    node_of: Vec<u32>,
    pub(super) solver: solver::Scratch,
    pub(super) hatches: HatchSearch,
    pub(super) aboard: aboard::Scratch,
}

impl Network {
    pub(super) fn gather(
        &mut self,
        [unsettled, layered]: [&IndexSet; 2],
        links: &Links,
        editor: &mut FluidEditor,
    ) {
        self.nodes.drain(..).for_each(|node| self.node_of[node.pool as usize] = ABSENT);
        self.edges.clear();
        self.groups.clear();
        self.node_of.resize(self.node_of.len().max(editor.pools.table.slots()), ABSENT);
        for pool in unsettled.iter() {
            if self.node_of[pool as usize] == ABSENT {
                self.add_group(pool, links, layered, editor);
            }
        }
    }

    fn add_group(
        &mut self,
        root: u32,
        links: &Links,
        layered: &IndexSet,
        editor: &mut FluidEditor,
    ) {
        let (first, first_edge) = (self.nodes.len(), self.edges.len());
        self.add_node(root, editor);
        let (mut at, mut surges) = (first, false);
        while let Some(&Node { pool, .. }) = self.nodes.get(at) {
            for index in links.of(pool) {
                let (mut def, clear) = (&links.table[index].def, &mut None);
                let other = def.other_end(pool);
                if layered.contains(pool) {
                    *clear = editor.open_link(pool, &links.table[index]);
                    let Some(clear) = clear else { continue };
                    def = clear;
                }
                let in_tree = self.node_of[other as usize] == ABSENT;
                if def.open > 0.0 && (in_tree || self.node_of[other as usize] as usize > at) {
                    if in_tree {
                        self.add_node(other, editor);
                    }
                    let ends = def.pools().map(|pool| self.node_of[pool as usize] as usize - first);
                    let (mut aperture, link) =
                        (Aperture::of(def, links.table[index].flow), &links.table[index]);
                    for (end, lift) in
                        aperture.lifts.iter_mut().enumerate().filter(|_| link.opening.is_none())
                    {
                        let found = lift_at(def, end, editor);
                        (*lift, surges) = (found.unwrap_or(0.0), surges || found.is_some());
                    }
                    self.edges.push(Edge::new(
                        index,
                        &aperture,
                        (ends, in_tree),
                        &self.nodes[first..],
                        editor.pace(),
                    ));
                }
            }
            self.add_outlets(first, at - first, editor);
            at += 1;
        }
        let room = self.nodes[first..].iter().fold(0_i64, |room, node| {
            // Over a rim there is always room, but the ledger's sums must stay in range.
            room.saturating_add(
                if node.spills || !editor.pools.table[node.pool].site.outlets.is_empty() {
                    1 << 56
                } else {
                    node.capacity - node.volume
                },
            )
        });
        self.groups.push(Group {
            nodes: first..at,
            edges: first_edge..self.edges.len(),
            room: room.max(0),
            surges,
        });
    }

    /// Those of a `node` of the group that begins at `first`. Each is a link to nowhere.
    fn add_outlets(&mut self, first: usize, node: usize, editor: &mut FluidEditor) {
        let (pool, nodes) = (self.nodes[first + node].pool, &self.nodes[first..]);
        for place in 0..editor.pools.table[pool].site.outlets.len() {
            if let Some(outlet) = editor.open_part(pool, place) {
                let def = LinkDef::across([editor.pools.table.id_at(pool); 2], outlet.gap);
                let aperture = Aperture::outlet(&def, &editor.pools.table[pool].shape);
                self.edges.push(Edge::new(
                    place as u32,
                    &aperture,
                    ([node; 2], false),
                    nodes,
                    editor.pace(),
                ));
            }
        }
    }

    fn add_node(&mut self, pool: u32, editor: &mut FluidEditor) {
        let Pool { shape, site, .. } = &editor.pools.table[pool];
        // Looking for a way over the rim is only worth it near the brim.
        let may_be_shut =
            !site.is_room() && editor.pools.room(pool) < i64::from(shape.widest) * NEAR_BRIM;
        let is_drowned = editor.pools.fill(pool).displaced > 0 && editor.pools.room(pool) <= 0;
        let spills =
            !shape.is_sealed() && (!(may_be_shut || is_drowned) || editor.has_way_over_rim(pool));
        self.node_of[pool as usize] = self.nodes.len() as u32;
        self.nodes.push(Node::new(pool, self.groups.len(), editor.pools, spills));
    }

    fn node(&self, pool: u32) -> Option<&Node> {
        self.nodes.get(*self.node_of.get(pool as usize)? as usize)
    }

    /// `None` for a pool that is not on the move.
    pub(super) fn volume(&self, pool: u32) -> Option<i64> {
        self.node(pool).map(|node| node.volume)
    }

    pub(super) fn room(&self, pool: u32) -> i64 {
        self.node(pool).map_or(0, |node| self.groups[node.group].room.min(node.most - node.volume))
    }

    /// Adds to a pool that is on the move, or takes from it.
    pub(super) fn pour(&mut self, pool: u32, units: i64) {
        let node = &mut self.nodes[self.node_of[pool as usize] as usize];
        node.volume += units;
        self.groups[node.group].room = self.groups[node.group].room.saturating_sub(units);
    }
}

/// What swell adds to the head at one `end` of a link, if it reaches that.
fn lift_at(def: &LinkDef, end: usize, editor: &FluidEditor) -> Option<f64> {
    let pool = def.pools()[end];
    let waves = editor.waves(pool)?;
    let (origin, mouth) = Origin::split(def.mouth(end, editor.pools));
    surge::lift(
        (pool, &waves),
        origin,
        [-1.0, 1.0].map(|way| Xy::from(mouth) + def.half() * way),
        editor.pools,
    )
}
