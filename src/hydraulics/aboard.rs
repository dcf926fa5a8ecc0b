//! Flooding: liquid through the links of vessels.
//!
//! Each vessel is a group of its own for the solver, with the pools outside as they stand. The heads in a
//! hull change slowly, so a solution is found only on each beat, for all the ticks to the next, and its flows
//! are kept up until then. Whatever else touches a compartment hurries its vessel, which is then solved on every tick.

use super::Hydraulics;
use super::editor::FluidEditor;
use super::graph::{Aperture, Edge, Node, OVERSHOOT};
use super::network::Network;
use super::{solver, surge};
use crate::base::math::{IRect, Origin, Rect, VOLUME_UNITS, random};
use crate::base::simd::Lanes;
use crate::fluid::pool::RippleImpulse;
use crate::fluid::swell::Waves;
use crate::fluid::vessel::{Tilted, Vessel};
use crate::terrain::Occupant;

const BEATS_A_SECOND: u32 = 15;
/// The head at the outer end of a link that is in no pool.
const IN_THE_AIR: f64 = -1e7;

#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    /// A vessel's compartments, and then a node for each end that is outside.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// For each compartment: how it fills, the height of its lowest corner, and whether the tree has reached it.
    shapes: Vec<(Tilted, f64, bool)>,
    links: Vec<u32>,
    /// The last pool outside that was looked at.
    outside: Option<(Node, Option<Waves>)>,
    /// What each pool outside has gained on this tick.
    gains: Vec<(u32, i64)>,
    /// The same for a vessel's compartments.
    changes: Vec<i64>,
}

impl Hydraulics {
    pub(super) fn flood_vessels(&mut self, network: &mut Network, editor: &mut FluidEditor) {
        let (period, vessels) = ((editor.tick_rate / BEATS_A_SECOND).max(1), editor.vessels);
        let is_beat = ((editor.tick - 1) % u64::from(period)) == 0;
        if is_beat {
            self.hurried.clear();
        }
        let hulls = self.unsettled.iter().filter_map(|pool| editor.pools.fill(pool).hull);
        hulls.for_each(|hull| self.hurried.insert(hull));
        network.aboard.outside = None;
        for (hull, vessel) in
            vessels.all.iter().filter(|(_, vessel)| !vessel.build.hollows.is_empty())
        {
            let is_hurried = self.hurried.contains(hull);
            if is_beat || is_hurried {
                self.find_flows(
                    (hull, vessel),
                    if is_hurried { 1 } else { period },
                    network,
                    editor,
                );
            }
            self.keep_flowing((hull, vessel), &mut network.aboard, editor);
        }
        for (pool, gain) in network.aboard.gains.drain(..).filter(|&(_, gain)| gain != 0) {
            self.store_volume(pool, editor.pools.fill(pool).volume + gain, editor);
            self.unsettle(pool);
        }
    }

    /// Sets the flow of each of a vessel's links, for this many `ticks`.
    fn find_flows(
        &mut self,
        (hull, vessel): (u32, &Vessel),
        ticks: u32,
        network: &mut Network,
        editor: &mut FluidEditor,
    ) {
        let (scratch, pace) = (&mut network.aboard, editor.pace(ticks));
        scratch.links.clear();
        scratch
            .links
            .extend(self.links.of_hull(hull).filter(|&link| self.links.table[link].def.open > 0.0));
        if scratch.links.is_empty() {
            return;
        }
        scratch.add_compartments(vessel, editor);
        for at in 0..scratch.links.len() {
            let (aperture, ends) = self.aperture(scratch.links[at], vessel, scratch, editor);
            let later = scratch.shapes.get_mut(ends[0].max(ends[1]));
            let in_tree = later.is_none_or(|(.., is_reached)| !std::mem::replace(is_reached, true));
            scratch.edges.push(Edge::new(
                scratch.links[at],
                &aperture,
                (ends, in_tree),
                &scratch.nodes,
                pace,
            ));
        }
        let is_settled = scratch.edges.iter().all(|edge| edge.conductance == 0.0)
            || scratch.solve(&mut network.solver);
        for edge in &scratch.edges {
            let passed = if is_settled {
                0
            } else if edge.reversed {
                -edge.transfer
            } else {
                edge.transfer
            };
            let flow = (passed as f64 / VOLUME_UNITS * pace.steps_a_second) as f32;
            if flow != self.links.table[edge.link].flow {
                self.links.table[edge.link].flow = flow;
            }
            if let Some(hollow) =
                vessel.build.hollows.get(edge.down).filter(|_| passed != 0 && edge.falls)
            {
                // What falls in churns the surface.
                let (shape, width) =
                    (editor.pools.table[hollow.pool].shape.bounds, edge.wetted as f32);
                let x = Origin::default()
                    .x_units(self.links.table[edge.link].def.centre_aboard(editor.pools).x);
                let churn =
                    (0.1 * width).at_most(1.0) * (random(hollow.pool.into(), editor.tick) - 0.5);
                let (x, radius) = (x.clamp(shape.left, shape.right), width + 8.0);
                editor.changes.impulses.push(RippleImpulse {
                    pool: hollow.pool,
                    x,
                    radius,
                    speed: churn,
                });
            }
        }
    }

    /// A link as it lies now, and the nodes at its ends.
    fn aperture(
        &mut self,
        link: u32,
        vessel: &Vessel,
        scratch: &mut Scratch,
        editor: &FluidEditor,
    ) -> (Aperture, [usize; 2]) {
        let (stance, def) = (vessel.stance, self.links.table[link].def);
        let centre = stance.place(vessel.build.datum + def.centre_aboard(editor.pools));
        let half = stance.axis.rotate(def.half());
        let mut aperture = Aperture {
            sill: height_of(stance.origin, centre.y + half.y.abs()),
            height: f64::from(2.0 * half.y.abs()),
            ..Aperture::of(&def, self.links.table[link].flow)
        };
        let ends = [0, 1].map(|end| {
            let pool = def.pools()[end];
            vessel.build.hollows.iter().position(|hollow| hollow.pool == pool).unwrap_or_else(
                || {
                    let spot = stance.origin.cover(Rect::at(centre));
                    let found = self.pool_outside(link, pool, spot, editor);
                    let (node, waves) = scratch.outside(found.unwrap_or(pool), editor);
                    let swell = waves.as_ref().and_then(|waves| {
                        surge::lift(
                            (node.pool, waves),
                            stance.origin,
                            [centre - half, centre + half],
                            editor.pools,
                        )
                    });
                    aperture.lifts[end] = found.map_or(IN_THE_AIR, |_| swell.unwrap_or(0.0));
                    let (node, other) = (*node, def.pools()[1 - end]);
                    // A reaction may have turned the pool into another liquid.
                    let [outer, inner] =
                        [node.pool, other].map(|pool| editor.pools.table[pool].settings.liquid);
                    aperture.open *= f64::from(u8::from(outer == inner));
                    scratch.nodes.push(node);
                    scratch.nodes.len() - 1
                },
            )
        });
        (aperture, ends)
    }

    /// The pool at the outer end of a link, which is at `spot`. When its vessel sails out of that `pool`, it
    /// takes any other of the same liquid that is there.
    fn pool_outside(
        &mut self,
        link: u32,
        pool: u32,
        spot: IRect,
        editor: &FluidEditor,
    ) -> Option<u32> {
        let (pools, mut found) = (&editor.pools, None::<u32>);
        if (IRect { top: i32::MIN, ..pools.table[pool].shape.outer }).overlaps(spot) {
            return Some(pool);
        }
        editor.terrain.query(spot, |_, occupant| {
            if let Occupant::Pool(other) = occupant
                && pools.table[other].settings.liquid == pools.table[pool].settings.liquid
                && pools.crest_line(other) < spot.top
            {
                found = Some(found.map_or(other, |first| first.min(other)));
            }
        });
        found.inspect(|&heir| self.links.move_end(link, pool, pools.table.id_at(heir)))
    }

    /// Moves one tick's worth of liquid through each of a vessel's links.
    fn keep_flowing(
        &mut self,
        (hull, vessel): (u32, &Vessel),
        scratch: &mut Scratch,
        editor: &mut FluidEditor,
    ) {
        let (Scratch { gains, changes, .. }, hollows) = (scratch, &vessel.build.hollows);
        changes.clear();
        for link in self
            .links
            .of_hull(hull)
            .map(|link| &self.links.table[link])
            .filter(|link| link.flow != 0.0)
        {
            changes.resize(hollows.len(), 0);
            let [from, to] =
                [link.flow < 0.0, link.flow > 0.0].map(|end| link.def.pools()[usize::from(end)]);
            let due =
                (f64::from(link.flow.abs()) * VOLUME_UNITS / f64::from(editor.tick_rate)) as i64;
            let mut add = |pool: u32, units: i64| {
                let change = match hollows.iter().position(|hollow| hollow.pool == pool) {
                    Some(place) => &mut changes[place],
                    None => gain_of(gains, pool),
                };
                let added = units.max(-(editor.pools.fill(pool).volume + *change));
                *change += added;
                added
            };
            let taken = -add(from, -due.min(1 << 58));
            add(to, taken);
        }
        for (hollow, change) in
            hollows.iter().zip(changes.iter()).filter(|(_, change)| **change != 0)
        {
            self.store_volume(hollow.pool, editor.pools.fill(hollow.pool).volume + change, editor);
        }
    }
}

/// The height of a y, with y up.
fn height_of(origin: Origin, y: f32) -> f64 {
    -(f64::from(origin.px::<f32>().y) + f64::from(y))
}

fn gain_of(gains: &mut Vec<(u32, i64)>, pool: u32) -> &mut i64 {
    let place = gains.binary_search_by_key(&pool, |gain| gain.0).unwrap_or_else(|place| {
        gains.insert(place, (pool, 0));
        place
    });
    &mut gains[place].1
}

impl Scratch {
    fn add_compartments(&mut self, vessel: &Vessel, editor: &FluidEditor) {
        self.nodes.clear();
        self.edges.clear();
        self.shapes.clear();
        for hollow in &vessel.build.hollows {
            let tilted = Tilted::new(hollow.rect.half(), vessel.stance.axis);
            let floor = height_of(vessel.stance.origin, vessel.stance.around(hollow.rect).bottom);
            let amounts = [
                editor.pools.fill(hollow.pool).volume,
                editor.pools.table[hollow.pool].shape.capacity(),
            ];
            self.nodes.push(Node::aboard(hollow.pool, amounts, &tilted, floor));
            self.shapes.push((tilted, floor, false));
        }
    }

    fn outside(&mut self, pool: u32, editor: &FluidEditor) -> &(Node, Option<Waves>) {
        self.outside.take_if(|(node, _)| node.pool != pool);
        self.outside.get_or_insert_with(|| {
            (
                Node::new(pool, 0, editor.pools, !editor.pools.table[pool].shape.is_sealed()),
                editor.waves(pool),
            )
        })
    }

    /// Returns whether all has settled.
    fn solve(&mut self, solver: &mut solver::Scratch) -> bool {
        let Self { nodes, edges, shapes, .. } = self;
        let highest = edges
            .iter()
            .fold(f64::MIN, |highest, edge| highest.max(nodes[edge.up].head + edge.lifts[0]));
        let is_settled =
            solver::solve(nodes, edges, solver, |place, node, change| match shapes.get(place) {
                Some((tilted, floor, _)) => node.fit_tilted(tilted, *floor),
                None => node.fit_evenly(change),
            });
        // The solver may stop while it takes a full room to have space. What that cannot hold stays where it was.
        for _ in 0..shapes.len() {
            let mut is_sound = true;
            for edge in edges.iter_mut() {
                let [from, to] = edge.ends();
                let Some((tilted, floor, _)) =
                    shapes.get(to).filter(|_| nodes[to].volume > nodes[to].capacity)
                else {
                    continue;
                };
                let back = nodes[to]
                    .excess_under(highest + OVERSHOOT, tilted, *floor)
                    .clamp(0, edge.transfer.abs());
                edge.transfer -= edge.transfer.signum() * back;
                nodes[to].volume -= back;
                nodes[from].volume += back;
                is_sound &= back == 0;
            }
            if is_sound {
                break;
            }
        }
        is_settled
    }
}
