//! One tick of hydraulics. Liquid goes one way through it: from a source into its pool's node, along
//! links to other nodes, into the pools, and over their rims.

use super::editor::FluidEditor;
use super::network::Network;
use super::spill::{End, Tracer};
use super::{Hydraulics, SPILLED, solver};
use crate::base::EventKind;
use crate::base::math::VOLUME_UNITS;
use crate::fluid::pool::RippleWriter;

impl Hydraulics {
    pub fn step(&mut self, network: &mut Network, editor: &mut FluidEditor) {
        editor.is_step = true;
        editor.pools.stop_levels(&mut editor.changes.new_pools);
        self.move_ramps(editor);
        self.painted_falls.show(editor);
        // An idle list is not borrowed to be changed, so that snapshots need not copy it.
        if !self.forces.busy.is_empty() {
            self.forces.act(editor);
        }
        let has_sources = !self.sources.busy.is_empty();
        if has_sources {
            self.sources.choose_taps(&self.links, &mut network.hatches, editor);
            self.sources.taps(editor).for_each(|pool| self.unsettled.insert(pool));
        } else if self.unsettled.is_untouched() {
            return;
        }
        network.gather(&self.unsettled, &self.links, editor);
        self.unsettled.clear();
        if has_sources {
            self.sources.act(network, &mut self.ledger, editor);
        }
        self.level_groups(network, editor);
        for node in network.nodes.iter().filter(|node| node.spills) {
            self.spill(node.pool, &mut network.tracer, editor);
        }
    }

    /// After each ripple substep, so that what is read is what was driven.
    pub fn drive_surfaces(&mut self, ripples: &mut RippleWriter, gravity: f32) {
        self.forces.dip(ripples, gravity);
        if !self.wave_makers.busy.is_empty() {
            self.wave_makers.drive(ripples);
        }
    }

    /// Passes liquid through the links of each group, and stores what its pools then hold.
    fn level_groups(&mut self, network: &mut Network, editor: &mut FluidEditor) {
        for group in &network.groups {
            let (nodes, edges) =
                (&mut network.nodes[group.nodes.clone()], &mut network.edges[group.edges.clone()]);
            let poured =
                nodes.iter().any(|node| node.volume != editor.pools.fill(node.pool).volume);
            let settled = solver::solve(nodes, edges, editor.pools, &mut network.solver)
                && (!poured || edges.is_empty());
            for node in nodes.iter() {
                self.store_volume(node.pool, node.volume, editor);
                if !settled {
                    self.unsettled.insert(node.pool);
                }
            }
            edges.iter().for_each(|edge| self.show_flow(edge, settled, editor));
        }
    }

    /// Records what passed through a link, as its flow, its currents and any waterfall.
    fn show_flow(&mut self, edge: &solver::Edge, settled: bool, editor: &mut FluidEditor) {
        let passed = if settled { 0 } else { edge.transfer };
        let flow = (if edge.reversed { -passed } else { passed } as f64 / VOLUME_UNITS) as f32
            * editor.tick_rate as f32;
        let link = &mut self.links.table[edge.link];
        link.flow = flow;
        let speed = if passed == 0 { 0.0 } else { flow / edge.wetted as f32 };
        link.set_currents(link.currents(edge.link, (speed, edge.falls), editor.pools), editor);
        if edge.falls && passed > 0 {
            let (down, pools) = (usize::from(!edge.reversed), link.def.pools());
            let mouth = link.def.mouth(down, editor.pools);
            editor.pour_from(pools[1 - down], mouth, pools[down], passed);
        }
    }

    /// Sends what is over a pool's rim down each side that is open, half each.
    fn spill(&mut self, pool: u32, tracer: &mut Tracer, editor: &mut FluidEditor) {
        let capacity = editor.pools.table[pool].shape.capacity();
        let mut excess = editor.pools.fill(pool).volume - capacity;
        if excess <= 0 {
            return;
        }
        let routes = [-1, 1].map(|side| tracer.trace(pool, side, editor));
        let open = routes.iter().filter(|route| route.end != End::Walled);
        for (route, sides_left) in open.clone().zip((1..=open.count() as i64).rev()) {
            let share = excess / sides_left;
            excess -= share;
            let liquid_of = |pool: u32| editor.pools.table[pool].settings.liquid;
            let has_room = |below: u32| {
                editor.pools.fill(below).volume + share
                    <= editor.pools.table[below].shape.most_volume()
            };
            let into = match route.end {
                End::Pool(below) if liquid_of(below) == liquid_of(pool) && has_room(below) => {
                    Some(below)
                }
                _ => None,
            };
            for (turn, &fall) in route.falls().iter().enumerate() {
                editor.show_fall(pool, fall, into.filter(|_| turn + 1 == route.count), share);
            }
            self.store_volume(pool, capacity + excess, editor);
            self.mark(pool, SPILLED, (true, false), EventKind::Overflowed, editor);
            match into {
                Some(below) => {
                    self.store_volume(below, editor.pools.fill(below).volume + share, editor);
                    self.unsettle(below);
                }
                None => self.ledger.record(-share),
            }
        }
    }
}
