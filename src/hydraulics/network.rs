//! The pools that are on the move this tick, grouped by their open links.

use std::ops::Range;

use super::FluidEditor;
use super::hatches::HatchSearch;
use super::link::Links;
use super::solver::{self, Edge, Node};
use super::spill::Tracer;
use crate::base::buffer::IndexSet;
use crate::base::math::UNITS;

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
    pub(super) tracer: Tracer,
}

impl Network {
    pub(super) fn gather(&mut self, unsettled: &IndexSet, links: &Links, editor: &FluidEditor) {
        self.nodes.drain(..).for_each(|node| self.node_of[node.pool as usize] = ABSENT);
        self.edges.clear();
        self.groups.clear();
        self.node_of.resize(self.node_of.len().max(editor.pools.table.slots()), ABSENT);
        for pool in unsettled.iter() {
            if self.node_of[pool as usize] == ABSENT {
                self.add_group(pool, links, editor);
            }
        }
    }

    fn add_group(&mut self, root: u32, links: &Links, editor: &FluidEditor) {
        let (first, first_edge) = (self.nodes.len(), self.edges.len());
        self.add_node(root, editor);
        let mut at = first;
        while let Some(&Node { pool, .. }) = self.nodes.get(at) {
            for index in links.of(pool) {
                let def = &links.table[index].def;
                let other = def.pools()[usize::from(def.from.index() == pool)];
                let in_tree = self.node_of[other as usize] == ABSENT;
                if def.open > 0.0 && (in_tree || self.node_of[other as usize] as usize > at) {
                    if in_tree {
                        self.add_node(other, editor);
                    }
                    let ends = def.pools().map(|pool| self.node_of[pool as usize] as usize - first);
                    let (link, nodes) = (&links.table[index], &self.nodes[first..]);
                    self.edges.push(Edge::new(index, link, ends, in_tree, nodes, editor));
                }
            }
            at += 1;
        }
        let room = self.nodes[first..].iter().fold(0_i64, |room, node| {
            // Over a rim there is always room, but the ledger's sums must stay in range.
            room.saturating_add(if node.spills { 1 << 56 } else { node.capacity - node.volume })
        });
        self.groups.push(Group {
            nodes: first..at,
            edges: first_edge..self.edges.len(),
            room: room.max(0),
        });
    }

    fn add_node(&mut self, pool: u32, editor: &FluidEditor) {
        let (shape, volume) = (&editor.pools.table[pool].shape, editor.pools.fill(pool).volume);
        // Looking for a way over the rim is only worth it near the brim.
        let near_brim = shape.capacity() - volume < i64::from(shape.widest) * NEAR_BRIM;
        let spills = !shape.is_sealed() && (!near_brim || self.tracer.has_way_out(pool, editor));
        self.node_of[pool as usize] = self.nodes.len() as u32;
        self.nodes.push(Node::new(pool, self.groups.len(), shape, volume, spills));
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
