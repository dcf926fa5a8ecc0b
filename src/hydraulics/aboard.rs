//! Flooding: liquid through the links of vessels.
//!
//! On each [`Beat`], each vessel is a group of its own for the solver, with the pools outside as they stand.

use super::Hydraulics;
use super::editor::{FluidEditor, Pace};
use super::graph::{Aperture, Edge, Node, OVERSHOOT};

use super::{solver, surge};
use crate::base::math::{IRect, Origin, Rect, VOLUME_UNITS, random};
use crate::base::simd::Lanes;
use crate::fluid::pool::{Fill, RippleImpulse};
use crate::fluid::swell::Waves;
use crate::fluid::vessel::{Beat, Hollow, Tilted, Vessel};
use crate::terrain::Occupant;

/// The head at the outer end of a link that is in no pool.
const IN_THE_AIR: f64 = -1e7;
/// Liquid that falls fewer px than this makes no ripple.
const LEAST_FALL: f64 = 1.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Scratch {
    /// A vessel's compartments, and then a node for each end that is outside.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// For each compartment: how it fills, the height of its lowest corner, and whether the tree has reached it.
    shapes: Vec<(Tilted, f64, bool)>,
    links: Vec<u32>,
    solver: solver::Scratch,
    /// The last pool outside that was looked at.
    outside: Option<(Node, Option<Waves>)>,
    /// What each pool outside has gained on this beat.
    gains: Vec<(u32, i64)>,
}

impl Hydraulics {
    pub(super) fn flood_vessels(&mut self, scratch: &mut Scratch, editor: &mut FluidEditor) {
        let steps_a_second = Beat::at(editor.tick, editor.tick_rate).a_second();
        let (pace, vessels) = (Pace { steps_a_second, ..editor.pace() }, editor.vessels);
        scratch.outside = None;
        for (hull, vessel) in
            vessels.all.iter().filter(|(_, vessel)| !vessel.build.hollows.is_empty())
        {
            let flows = self.find_flows((hull, vessel), pace, scratch, editor);
            self.show_flows(vessel, (flows, pace), scratch, editor);
            editor.without_speed(|editor| self.store_aboard(vessel, flows, scratch, editor));
        }
        for (pool, gain) in scratch.gains.drain(..).filter(|&(_, gain)| gain != 0) {
            self.store_volume(pool, editor.pools.fill(pool).volume + gain, editor);
            self.unsettle(pool);
        }
    }

    /// Solves a vessel's links. Returns whether anything flows.
    fn find_flows(
        &mut self,
        (hull, vessel): (u32, &Vessel),
        pace: Pace,
        scratch: &mut Scratch,
        editor: &FluidEditor,
    ) -> bool {
        scratch.edges.clear();
        scratch.links.clear();
        scratch
            .links
            .extend(self.links.of_hull(hull).filter(|&link| self.links.table[link].def.open > 0.0));
        if scratch.links.is_empty() {
            return false;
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
        scratch.edges.iter().any(|edge| edge.conductance > 0.0) && !scratch.solve()
    }

    /// Records what passed through each link, if anything `flows`.
    fn show_flows(
        &mut self,
        vessel: &Vessel,
        (flows, pace): (bool, Pace),
        Scratch { nodes, edges, .. }: &Scratch,
        editor: &mut FluidEditor,
    ) {
        for edge in edges {
            let passed = if !flows {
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
            if let Some(hollow) = vessel
                .build
                .hollows
                .get(edge.down)
                .filter(|_| passed != 0 && edge.middle > nodes[edge.down].head + LEAST_FALL)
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
                    plough: [0.0; 2],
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
        let mut node_at = |end: usize| {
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
                    // Each link may draw on its share of what other vessels have left.
                    let (node, other) = (*node, def.pools()[1 - end]);
                    let node = node.with_stock(
                        (node.volume + *gain_of(&mut scratch.gains, node.pool))
                            / scratch.links.len() as i64,
                    );
                    // A reaction may have turned the pool into another liquid.
                    let [outer, inner] =
                        [node.pool, other].map(|pool| editor.pools.table[pool].settings.liquid);
                    aperture.open *= f64::from(u8::from(outer == inner));
                    scratch.nodes.push(node);
                    scratch.nodes.len() - 1
                },
            )
        };
        let ends = [node_at(0), node_at(1)];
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

    /// Stores what a vessel's compartments hold after a solution, and lists what the pools outside have gained.
    fn store_aboard(
        &mut self,
        vessel: &Vessel,
        flows: bool,
        scratch: &mut Scratch,
        editor: &mut FluidEditor,
    ) {
        let hollows = &vessel.build.hollows;
        for (place, &Hollow { pool, .. }) in hollows.iter().enumerate() {
            let Fill { volume, arrived, .. } = *editor.pools.fill(pool);
            let change = if flows { scratch.nodes[place].volume - volume } else { 0 };
            if change != arrived {
                editor.pools.fills[pool as usize].arrived = change;
            }
            self.store_volume(pool, volume + change, editor);
        }
        for edge in scratch.edges.iter().filter(|_| flows) {
            for (node, sign) in
                edge.ends().into_iter().zip([-1, 1]).filter(|&(node, _)| node >= hollows.len())
            {
                *gain_of(&mut scratch.gains, scratch.nodes[node].pool) +=
                    sign * edge.transfer.abs();
            }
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
        self.shapes.clear();
        for hollow in &vessel.build.hollows {
            let tilted = Tilted::new(hollow.rect.half(), vessel.stance.axis);
            let floor = height_of(vessel.stance.origin, vessel.stance.around(hollow.rect).bottom);
            let amounts = [editor.pools.fill(hollow.pool).volume, hollow.capacity];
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
    fn solve(&mut self) -> bool {
        let Self { nodes, edges, shapes, solver, .. } = self;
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
