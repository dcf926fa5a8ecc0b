//! One tick of flow through a group of linked pools.
//!
//! Each link is linearised about the heads at the start of the tick, and the heads at its end are
//! found by backward Euler. That passes pressure through full rooms at once and never rings, where
//! an explicit step overfills them or crawls. A full room stores a trickle for each px of pressure.
//!
//! A tree of links is solved exactly, by elimination from the leaves. The flow around loops is
//! found by a bounded number of conjugate-gradient rounds, each of which solves the tree again.
//! Every round balances every room and loses energy, so stopping early is safe; solving for the
//! heads instead and stopping early never settles.

use super::graph::{Edge, LEVEL, Node};
use crate::base::math::VOLUME_UNITS;

const MOST_PASSES: usize = 6;
const MOST_ROUNDS: usize = 30;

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

/// Moves liquid between `nodes`, and says whether they have settled. `fit` finds what a node holds, given
/// its place and how far its head has just moved.
pub(super) fn solve(
    nodes: &mut [Node],
    edges: &mut [Edge],
    scratch: &mut Scratch,
    fit: impl Fn(usize, &mut Node, f64),
) -> bool {
    if edges.is_empty() {
        return true;
    }
    for pass in 1..=MOST_PASSES {
        scratch.assemble(nodes, edges);
        scratch.solve_tree();
        scratch.change.clone_from(&scratch.work);
        if edges.iter().any(Edge::closes_loop) {
            scratch.solve_loops(nodes, edges);
        }
        for edge in edges.iter_mut().filter(|edge| !edge.closes_loop()) {
            let [high, low] =
                [edge.up, edge.down].map(|node| nodes[node].head + scratch.change[node]);
            edge.transfer = (edge.flux(high, low) * VOLUME_UNITS) as i64;
        }
        if pass == MOST_PASSES || relinearise(nodes, edges, &scratch.change, &fit) {
            break;
        }
    }
    scratch.transfer(nodes, edges);
    edges.iter().all(|edge| edge.is_settled(nodes))
}

/// Moves to the new heads, and says whether the equations there are the ones that were solved.
fn relinearise(
    nodes: &mut [Node],
    edges: &mut [Edge],
    change: &[f64],
    fit: impl Fn(usize, &mut Node, f64),
) -> bool {
    let mut agrees = true;
    for (place, (node, &change)) in nodes.iter_mut().zip(change).enumerate() {
        let expected = node.held + node.storage * change;
        node.head += change;
        fit(place, node, change);
        agrees &= (node.held - expected).abs() < LEVEL * node.storage + 1e-12 * expected.abs();
    }
    for edge in edges.iter_mut().filter(|edge| edge.conductance > 0.0 && !edge.is_outlet()) {
        let falls = nodes[edge.down].head + edge.lifts[1] < edge.middle;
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
        self.parent.clear();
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
                let residual = (head(edge.up) + edge.lifts[0]) - (head(edge.down) + edge.lifts[1]);
                let direction = edge.transfer as f64;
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
        let ends = Edge::ends;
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
