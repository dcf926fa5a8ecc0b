//! One tick of flow through a group of linked pools.
//!
//! Each link is linearised about the heads at the start of the tick, and the heads at its end are
//! found by backward Euler. That passes pressure through full rooms at once and never rings, where
//! an explicit step overfills them or crawls. A full room stores a trickle for each px of pressure.
//!
//! A tree of links is solved exactly, by elimination from the leaves. Loops add a bounded number
//! of conjugate-gradient rounds on top. Heads are px with y up, and volumes px².

use super::{LinkDef, Works};
use crate::math::{UNITS, VOLUME_UNITS};
use crate::pool::{Pools, Shape};

/// A full room stores this share of what its width would for each px of head.
const FULL_STORAGE: f64 = 1e-4;
/// Heads within this many px are level.
const LEVEL: f64 = 0.001;
/// The last of the liquid passes a sill as if it were this many px deep, and so in finite time.
const LEAST_WETTED: f64 = 2.0;
const MOST_PASSES: usize = 6;
const MOST_ROUNDS: usize = 30;

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub pool: u32,
    pub group: usize,
    /// In ledger units.
    pub volume: i64,
    pub capacity: i64,
    pub most: i64,
    /// Whether what is over its capacity leaves by a rim, instead of building pressure.
    pub spills: bool,
    head: f64,
    storage: f64,
    /// What it holds at `head`.
    held: f64,
}

impl Node {
    pub fn new(pool: u32, group: usize, shape: &Shape, volume: i64, spills: bool) -> Self {
        let (capacity, most) = (shape.capacity(), shape.most_volume());
        let mut node = Self {
            pool,
            group,
            volume,
            capacity,
            most,
            spills,
            head: 0.0,
            storage: 0.0,
            held: 0.0,
        };
        let over = (volume - capacity).max(0) as f64 / VOLUME_UNITS;
        node.set_head(
            over / node.top_storage(shape) - shape.surface_of(volume).1 / f64::from(UNITS),
            shape,
        );
        node
    }

    fn top_storage(&self, shape: &Shape) -> f64 {
        f64::from(shape.top().width()) / f64::from(UNITS)
            * if self.spills { 1.0 } else { FULL_STORAGE }
    }

    /// Below the floor, the lowest span is taken to go on.
    fn set_head(&mut self, head: f64, shape: &Shape) {
        let (y, units) = (-head * f64::from(UNITS), f64::from(UNITS));
        let span = &shape.spans[shape
            .spans
            .partition_point(|span| f64::from(span.area.bottom) <= y)
            .min(shape.spans.len() - 1)];
        self.head = head;
        if y <= shape.top().top.into() {
            self.storage = self.top_storage(shape);
            self.held = self.capacity as f64 / VOLUME_UNITS
                + self.storage * (f64::from(shape.top().top) - y) / units;
        } else {
            self.storage = f64::from(span.area.width()) / units;
            self.held = span.below as f64 / VOLUME_UNITS
                + self.storage * (f64::from(span.area.bottom) - y) / units;
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub link: u32,
    /// Nodes of the group, by the heads at the start.
    pub up: usize,
    pub down: usize,
    /// Whether `up` is the link's `to`.
    pub reversed: bool,
    in_tree: bool,
    /// The volume that passes in this tick for each px of head.
    conductance: f64,
    /// The height of the middle of what passes. Into a pool below that, it falls freely.
    middle: f64,
    pub falls: bool,
    /// The px of opening that liquid passes through.
    pub wetted: f64,
    is_level: bool,
    /// From `up` to `down`, in ledger units.
    pub transfer: i64,
}

impl Edge {
    pub fn new(
        link: u32,
        def: &LinkDef,
        ends: [usize; 2],
        in_tree: bool,
        nodes: &[Node],
        works: &Works<'_>,
    ) -> Self {
        let reversed = nodes[ends[1]].head > nodes[ends[0]].head;
        let (up, down) = (ends[usize::from(reversed)], ends[usize::from(!reversed)]);
        let (high, low, size) = (nodes[up].head, nodes[down].head, f64::from(def.size));
        let height = if def.hatch { 0.0 } else { size };
        let sill = -f64::from(def.y) - 0.5 * height;
        let depth = (high - sill).clamp(0.0, height);
        let wetted =
            f64::from(def.open) * if def.hatch { size } else { depth.max(size.min(LEAST_WETTED)) };
        let middle = sill + 0.5 * depth;
        let drop = high - low.max(middle);
        let flows = high > sill && nodes[up].volume > 0;
        // Torricelli's flow over the head that drives it.
        let conductance = wetted * (2.0 * f64::from(works.gravity) / drop.max(0.01)).sqrt()
            / f64::from(works.tick_rate);
        // One ledger unit is a fair part of a px of pressure in a small full room.
        let grain = (4.0 / nodes[up].storage + 4.0 / nodes[down].storage) / VOLUME_UNITS;
        let (conductance, is_level) =
            if flows { (conductance, drop < LEVEL + grain) } else { (0.0, true) };
        Self {
            link,
            up,
            down,
            reversed,
            in_tree,
            conductance,
            middle,
            falls: low < middle,
            wetted,
            is_level,
            transfer: 0,
        }
    }

    fn flux(&self, high: f64, low: f64) -> f64 {
        self.conductance * if self.falls { (high - self.middle).max(0.0) } else { high - low }
    }

    fn coupling(&self) -> f64 {
        if self.falls { 0.0 } else { self.conductance }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    /// The matrix: its diagonal without the links, then each node's pivot and its link to its parent.
    diagonal: Vec<f64>,
    pivot: Vec<f64>,
    parent: Vec<(usize, f64)>,
    residual: Vec<f64>,
    change: Vec<f64>,
    guess: Vec<f64>,
    direction: Vec<f64>,
    product: Vec<f64>,
    order: Vec<usize>,
    outflow: Vec<i128>,
}

/// Moves liquid between `nodes`, and says whether they have settled.
pub(super) fn solve(
    nodes: &mut [Node],
    edges: &mut [Edge],
    pools: &Pools,
    scratch: &mut Scratch,
) -> bool {
    if edges.is_empty() {
        return true;
    }
    for pass in 1..=MOST_PASSES {
        scratch.assemble(nodes, edges);
        if edges.len() >= nodes.len() {
            scratch.solve_loops(edges);
        }
        let heads = |edge: &Edge, change: &[f64]| {
            [edge.up, edge.down].map(|node| nodes[node].head + change[node])
        };
        let carry = |edge: &mut Edge, [high, low]: [f64; 2]| {
            edge.transfer = (edge.flux(high, low) * VOLUME_UNITS) as i64
        };
        // Whatever the loops leave unsolved, the tree carries, so that every room balances.
        edges
            .iter_mut()
            .filter(|edge| !edge.in_tree)
            .for_each(|edge| carry(edge, heads(edge, &scratch.change)));
        scratch.solve_tree();
        scratch.change.iter_mut().zip(&scratch.guess).for_each(|(change, guess)| *change += guess);
        edges
            .iter_mut()
            .filter(|edge| edge.in_tree)
            .for_each(|edge| carry(edge, heads(edge, &scratch.change)));
        if pass == MOST_PASSES || relinearise(nodes, edges, &scratch.change, pools) {
            break;
        }
    }
    scratch.transfer(nodes, edges);
    edges.iter().all(|edge| edge.is_level || edge.transfer == 0)
}

/// Moves to the new heads, and says whether the equations there are the ones that were solved.
fn relinearise(nodes: &mut [Node], edges: &mut [Edge], change: &[f64], pools: &Pools) -> bool {
    let mut agrees = true;
    for (node, change) in nodes.iter_mut().zip(change) {
        let expected = node.held + node.storage * change;
        node.set_head(node.head + change, &pools.table[node.pool].shape);
        agrees &= (node.held - expected).abs() < LEVEL * node.storage + 1e-12 * expected.abs();
    }
    for edge in edges.iter_mut().filter(|edge| edge.conductance > 0.0) {
        let falls = nodes[edge.down].head < edge.middle;
        agrees &= std::mem::replace(&mut edge.falls, falls) == falls;
    }
    agrees
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

impl Scratch {
    /// Sets up the equations for the change in each head, and factors their tree.
    fn assemble(&mut self, nodes: &[Node], edges: &[Edge]) {
        self.diagonal.clear();
        self.diagonal.extend(nodes.iter().map(|node| node.storage));
        self.residual.clear();
        self.residual
            .extend(nodes.iter().map(|node| node.volume as f64 / VOLUME_UNITS - node.held));
        self.parent.resize(nodes.len(), (0, 0.0));
        self.change.clear();
        self.change.resize(nodes.len(), 0.0);
        for edge in edges {
            let flux = edge.flux(nodes[edge.up].head, nodes[edge.down].head);
            self.residual[edge.up] -= flux;
            self.residual[edge.down] += flux;
            if edge.falls && flux > 0.0 {
                self.diagonal[edge.up] += edge.conductance;
            }
            if edge.in_tree {
                self.parent[edge.up.max(edge.down)] = (edge.up.min(edge.down), edge.coupling());
            }
        }
        self.pivot.clone_from(&self.diagonal);
        for node in (1..nodes.len()).rev() {
            let ((parent, coupling), own) = (self.parent[node], self.pivot[node]);
            self.pivot[node] = own + coupling;
            self.pivot[parent] += coupling * own / (own + coupling);
        }
    }

    /// Sets `guess` to the changes that would remove `residual` if only the tree carried liquid.
    fn solve_tree(&mut self) {
        self.guess.clone_from(&self.residual);
        for node in (1..self.guess.len()).rev() {
            let (parent, coupling) = self.parent[node];
            self.guess[node] /= self.pivot[node];
            self.guess[parent] += coupling * self.guess[node];
        }
        self.guess[0] /= self.pivot[0];
        for node in 1..self.guess.len() {
            let (parent, coupling) = self.parent[node];
            self.guess[node] += coupling * self.guess[parent] / self.pivot[node];
        }
    }

    /// Conjugate gradients, with the tree as the preconditioner.
    fn solve_loops(&mut self, edges: &[Edge]) {
        self.solve_tree();
        self.direction.clone_from(&self.guess);
        let mut error = dot(&self.residual, &self.guess);
        let enough = (1e-12 * error).max(1e-18);
        for _ in 0..MOST_ROUNDS {
            if error <= enough {
                break;
            }
            self.product.clear();
            self.product.extend(
                self.diagonal.iter().zip(&self.direction).map(|(diagonal, x)| diagonal * x),
            );
            for edge in edges {
                let flux = edge.coupling() * (self.direction[edge.up] - self.direction[edge.down]);
                self.product[edge.up] += flux;
                self.product[edge.down] -= flux;
            }
            let step = error / dot(&self.direction, &self.product);
            for node in 0..self.change.len() {
                self.change[node] += step * self.direction[node];
                self.residual[node] -= step * self.product[node];
            }
            self.solve_tree();
            let last = std::mem::replace(&mut error, dot(&self.residual, &self.guess));
            self.direction
                .iter_mut()
                .zip(&self.guess)
                .for_each(|(x, guess)| *x = guess + *x * (error / last));
        }
    }

    /// Applies the transfers. A pool that is asked for more than it has shares out what it has.
    fn transfer(&mut self, nodes: &mut [Node], edges: &mut [Edge]) {
        let ends = |edge: &Edge| {
            if edge.transfer < 0 { [edge.down, edge.up] } else { [edge.up, edge.down] }
        };
        self.outflow.clear();
        self.outflow.resize(nodes.len(), 0);
        for edge in edges.iter_mut() {
            edge.transfer = edge.transfer.clamp(-1 << 58, 1 << 58);
            self.outflow[ends(edge)[0]] += i128::from(edge.transfer.abs());
        }
        self.order.clear();
        self.order.extend(0..edges.len());
        if nodes.iter().zip(&self.outflow).any(|(node, &outflow)| outflow > node.volume.into()) {
            // From the highest head down, so that what passes through a pool arrives before it leaves.
            let source = |edge: &usize| nodes[ends(&edges[*edge])[0]].head;
            self.order.sort_unstable_by(|a, b| source(b).total_cmp(&source(a)).then(a.cmp(b)));
        }
        for &edge in &self.order {
            let edge = &mut edges[edge];
            let [from, to] = ends(edge);
            let (asked, wished) = (i128::from(edge.transfer.abs()), self.outflow[from]);
            let given = if wished > nodes[from].volume.into() {
                asked * i128::from(nodes[from].volume) / wished
            } else {
                asked
            };
            let given = (given as i64).min(nodes[to].most - nodes[to].volume);
            self.outflow[from] -= asked;
            nodes[from].volume -= given;
            nodes[to].volume += given;
            edge.transfer = edge.transfer.signum() * given;
        }
    }
}
