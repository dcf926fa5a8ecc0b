//! One tick of flow through a group of linked pools.
//!
//! Each link is linearised about the heads at the start of the tick, and the heads at its end are
//! found by backward Euler. That passes pressure through full rooms at once and never rings, where
//! an explicit step overfills them or crawls. A full room stores a trickle for each px of pressure.
//!
//! A tree of links is solved exactly, by elimination from the leaves. The flow around loops is
//! found by a bounded number of conjugate-gradient rounds, each of which solves the tree again.
//! Every round balances every room and loses energy, so stopping early is safe; solving for the
//! heads instead and stopping early never settles. Heads are px with y up, and volumes px².

use super::FluidEditor;
use super::link::LinkDef;
use crate::base::math::{UNITS, VOLUME_UNITS};
use crate::fluid::pool::{Fill, Pool};
use crate::fluid::pool::{Pools, Shape};

/// A full room stores this share of what its width would for each px of head.
const FULL_STORAGE: f64 = 1e-4;
/// Heads within this many px are level.
const LEVEL: f64 = 0.001;
/// The last of the liquid passes a sill as if it were this many px deep, and so in finite time.
const LEAST_WETTED: f64 = 2.0;
/// The most ledger units that rounding alone sends through a link.
const ROUNDING: f64 = 32.0;
const MOST_PASSES: usize = 6;
const MOST_ROUNDS: usize = 30;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub pool: u32,
    pub group: usize,
    /// In ledger units.
    pub volume: i64,
    pub capacity: i64,
    pub most: i64,
    /// Whether what is over its capacity leaves by a rim, instead of building pressure.
    pub spills: bool,
    /// See `Site::is_room`.
    pub is_room: bool,
    /// See `Fill::displaced`. It is no part of the capacity.
    displaced: i64,
    pub head: f64,
    storage: f64,
    /// What it holds at `head`.
    held: f64,
}

impl Node {
    pub fn new(pool: u32, group: usize, pools: &Pools, spills: bool) -> Self {
        let (Pool { shape, site, .. }, &Fill { volume, displaced, .. }) =
            (&pools.table[pool], pools.fill(pool));
        let (capacity, most, is_room) =
            (shape.capacity() - displaced, shape.most_volume(), site.is_room());
        let mut node = Self {
            pool,
            group,
            volume,
            capacity,
            most,
            spills,
            is_room,
            displaced,
            ..Self::default()
        };
        let over = (volume - capacity).max(0) as f64 / VOLUME_UNITS;
        let level = shape.surface_of(volume + displaced).1 / f64::from(UNITS);
        node.set_head(over / node.top_storage(shape) - level, shape);
        node
    }

    fn top_storage(&self, shape: &Shape) -> f64 {
        f64::from(shape.top().width()) / f64::from(UNITS)
            * if self.spills { 1.0 } else { FULL_STORAGE }
    }

    /// The most that it can hold under this `head`, if it is sealed.
    pub fn most_under(&self, head: f64, shape: &Shape) -> i64 {
        let pressure = head + f64::from(shape.top().top) / f64::from(UNITS);
        self.capacity + (self.top_storage(shape) * pressure.max(0.0) * VOLUME_UNITS) as i64
    }

    /// Below the floor, the lowest span is taken to go on.
    fn set_head(&mut self, head: f64, shape: &Shape) {
        let (y, units) = (-head * f64::from(UNITS), f64::from(UNITS));
        let above = shape.spans.partition_point(|span| f64::from(span.area.bottom) <= y);
        let span = &shape.spans[above.min(shape.spans.len() - 1)];
        self.head = head;
        if y <= shape.top().top.into() {
            self.storage = self.top_storage(shape);
            self.held = self.capacity as f64 / VOLUME_UNITS
                + self.storage * (f64::from(shape.top().top) - y) / units;
        } else {
            self.storage = f64::from(span.area.width()) / units;
            self.held = (span.below - self.displaced) as f64 / VOLUME_UNITS
                + self.storage * (f64::from(span.area.bottom) - y) / units;
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    /// The index of its link; or for an outlet, which has one node at both ends, its place among that pool's.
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
    /// The head that drives it, at the start.
    drop: f64,
    /// From `up` to `down`, in ledger units. Until it is solved, what passed on the last tick.
    pub transfer: i64,
}

impl Edge {
    pub fn new(
        link: u32,
        (def, flow): (&LinkDef, f32),
        ends: [usize; 2],
        in_tree: bool,
        nodes: &[Node],
        editor: &FluidEditor,
    ) -> Self {
        let reversed = nodes[ends[1]].head > nodes[ends[0]].head;
        let (up, down) = (ends[usize::from(reversed)], ends[usize::from(!reversed)]);
        let low = if up == down { f64::MIN } else { nodes[down].head };
        let (high, size) = (nodes[up].head, f64::from(def.size));
        let height = if def.hatch { 0.0 } else { size };
        let sill = -f64::from(def.y) - 0.5 * height;
        let depth = (high - sill).clamp(0.0, height);
        let wetted =
            f64::from(def.open) * if def.hatch { size } else { depth.max(size.min(LEAST_WETTED)) };
        let middle = sill + 0.5 * depth;
        let drop = high - low.max(middle);
        // A trickle from an outlet over its pool's floor could land in that pool, and so never end.
        let floor = || {
            -f64::from(editor.pools.table[nodes[up].pool].shape.bounds.bottom) / f64::from(UNITS)
        };
        let lip = if up == down && !def.hatch && sill > floor() + LEVEL { LEVEL } else { 0.0 };
        let flows = high > sill + lip && nodes[up].volume > 0;
        // Torricelli: Q = wetted √(2 g drop), so the conductance is dt Q / drop.
        let conductance = wetted * (2.0 * f64::from(editor.gravity) / drop.max(0.01)).sqrt()
            / f64::from(editor.tick_rate);
        let last = f64::from(flow) / f64::from(editor.tick_rate);
        let (conductance, drop) = if flows { (conductance, drop) } else { (0.0, 0.0) };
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
            drop,
            transfer: (if reversed { -last } else { last } * VOLUME_UNITS) as i64,
        }
    }

    pub fn is_outlet(&self) -> bool {
        self.up == self.down
    }

    fn flux(&self, high: f64, low: f64) -> f64 {
        self.conductance * if self.falls { (high - self.middle).max(0.0) } else { high - low }
    }

    fn is_settled(&self, nodes: &[Node]) -> bool {
        // In a small full room, rounding to ledger units keeps the pressure flickering.
        let flicker = (ROUNDING / nodes[self.up].storage + ROUNDING / nodes[self.down].storage)
            / VOLUME_UNITS;
        let only_flickers = self.drop < flicker && (self.transfer.abs() as f64) < ROUNDING;
        self.drop < LEVEL || self.transfer == 0 || only_flickers
    }

    fn closes_loop(&self) -> bool {
        !self.in_tree && self.coupling() > 0.0
    }

    fn coupling(&self) -> f64 {
        if self.falls { 0.0 } else { self.conductance }
    }
}

/// A link that closes a loop, while its flow is being found.
#[derive(Debug, Clone, Copy)]
struct Loop {
    edge: usize,
    flow: f64,
    /// The head across it that its flow does not yet account for.
    residual: f64,
    direction: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    /// The tree, factored: each node's pivot, and its parent with the conductance to that.
    pivot: Vec<f64>,
    parent: Vec<(usize, f64)>,
    /// A volume for each node, which `solve_tree` turns into changes of head.
    work: Vec<f64>,
    change: Vec<f64>,
    loops: Vec<Loop>,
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
        scratch.solve_tree();
        scratch.change.clone_from(&scratch.work);
        if edges.len() >= nodes.len() && edges.iter().any(Edge::closes_loop) {
            scratch.solve_loops(nodes, edges);
        }
        for edge in edges.iter_mut().filter(|edge| !edge.closes_loop()) {
            let [high, low] =
                [edge.up, edge.down].map(|node| nodes[node].head + scratch.change[node]);
            edge.transfer = (edge.flux(high, low) * VOLUME_UNITS) as i64;
        }
        if pass == MOST_PASSES || relinearise(nodes, edges, &scratch.change, pools) {
            break;
        }
    }
    scratch.transfer(nodes, edges);
    edges.iter().all(|edge| edge.is_settled(nodes))
}

/// Moves to the new heads, and says whether the equations there are the ones that were solved.
fn relinearise(nodes: &mut [Node], edges: &mut [Edge], change: &[f64], pools: &Pools) -> bool {
    let mut agrees = true;
    for (node, change) in nodes.iter_mut().zip(change) {
        let expected = node.held + node.storage * change;
        node.set_head(node.head + change, &pools.table[node.pool].shape);
        agrees &= (node.held - expected).abs() < LEVEL * node.storage + 1e-12 * expected.abs();
    }
    for edge in edges.iter_mut().filter(|edge| edge.conductance > 0.0 && !edge.is_outlet()) {
        let falls = nodes[edge.down].head < edge.middle;
        agrees &= std::mem::replace(&mut edge.falls, falls) == falls;
    }
    agrees
}

impl Scratch {
    /// Sets up the equations for the change in each head, and factors their tree.
    fn assemble(&mut self, nodes: &[Node], edges: &[Edge]) {
        self.pivot.clear();
        self.pivot.extend(nodes.iter().map(|node| node.storage));
        self.work.clear();
        self.work.extend(nodes.iter().map(|node| node.volume as f64 / VOLUME_UNITS - node.held));
        self.parent.resize(nodes.len(), (0, 0.0));
        for edge in edges.iter().filter(|edge| !edge.closes_loop()) {
            let flux = edge.flux(nodes[edge.up].head, nodes[edge.down].head);
            self.work[edge.up] -= flux;
            self.work[edge.down] += if edge.is_outlet() { 0.0 } else { flux };
            if edge.falls && flux > 0.0 {
                self.pivot[edge.up] += edge.conductance;
            }
            if edge.in_tree {
                self.parent[edge.up.max(edge.down)] = (edge.up.min(edge.down), edge.coupling());
            }
        }
        for node in (1..nodes.len()).rev() {
            let ((parent, coupling), own) = (self.parent[node], self.pivot[node]);
            self.pivot[node] = own + coupling;
            self.pivot[parent] += coupling * own / (own + coupling);
        }
    }

    /// Turns the volumes in `work` into the changes of head that they cause through the tree.
    fn solve_tree(&mut self) {
        for node in (1..self.work.len()).rev() {
            let (parent, coupling) = self.parent[node];
            self.work[node] /= self.pivot[node];
            self.work[parent] += coupling * self.work[node];
        }
        self.work[0] /= self.pivot[0];
        for node in 1..self.work.len() {
            let (parent, coupling) = self.parent[node];
            self.work[node] += coupling * self.work[parent] / self.pivot[node];
        }
    }

    fn solve_loops(&mut self, nodes: &[Node], edges: &mut [Edge]) {
        let head = |node: usize| nodes[node].head + self.change[node];
        self.loops.clear();
        self.loops.extend(edges.iter().enumerate().filter(|(_, edge)| edge.closes_loop()).map(
            |(index, edge)| {
                let (residual, direction) = (head(edge.up) - head(edge.down), edge.transfer as f64);
                Loop { edge: index, flow: 0.0, residual, direction }
            },
        ));
        let error = |loops: &[Loop]| {
            loops
                .iter()
                .fold(0.0, |sum, at| sum + edges[at.edge].conductance * at.residual * at.residual)
        };
        let (enough, mut last) = ((1e-10 * error(&self.loops)).max(1e-14), f64::INFINITY);
        // The first round follows the last flows, so that the search goes on from tick to tick.
        for _ in 0..MOST_ROUNDS {
            self.descend(edges);
            let now = error(&self.loops);
            if now <= enough {
                break;
            }
            for at in &mut self.loops {
                at.direction =
                    edges[at.edge].conductance * at.residual + at.direction * (now / last);
            }
            last = now;
        }
        self.loops.iter().for_each(|at| edges[at.edge].transfer = (at.flow * VOLUME_UNITS) as i64);
    }

    /// Moves the loops' flows along their direction, as far as does the most good.
    fn descend(&mut self, edges: &[Edge]) {
        self.work.fill(0.0);
        for at in &self.loops {
            self.work[edges[at.edge].up] += at.direction;
            self.work[edges[at.edge].down] -= at.direction;
        }
        self.solve_tree();
        let resistance = |at: &Loop| {
            let edge = &edges[at.edge];
            at.direction / edge.conductance + self.work[edge.up] - self.work[edge.down]
        };
        let sums = |[gain, cost]: [f64; 2], at: &Loop| {
            [gain + at.direction * at.residual, cost + at.direction * resistance(at)]
        };
        let [gain, cost] = self.loops.iter().fold([0.0; 2], sums);
        let step = if cost > 0.0 { gain / cost } else { 0.0 };
        for at in &mut self.loops {
            at.residual -= step * resistance(at);
            at.flow += step * at.direction;
        }
        self.change.iter_mut().zip(&self.work).for_each(|(change, work)| *change -= step * work);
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
            let given = (given as i64).min(if edge.is_outlet() {
                i64::MAX
            } else {
                nodes[to].most - nodes[to].volume
            });
            self.outflow[from] -= asked;
            nodes[from].volume -= given;
            nodes[to].volume += if edge.is_outlet() { 0 } else { given };
            edge.transfer = edge.transfer.signum() * given;
        }
    }
}
