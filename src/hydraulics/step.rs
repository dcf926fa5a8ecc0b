//! One tick of hydraulics. Liquid goes one way through it: from a source into its pool's node, along
//! links to other nodes, into the pools, and over their rims.

use super::editor::FluidEditor;
use super::graph::{Edge, Node, OVERSHOOT};
use super::network::Network;
use super::{Hydraulics, solver};
use crate::fluid::stream::Start;
use crate::fluid::vessel::Beat;

use crate::base::math::VOLUME_UNITS;
use crate::fluid::pool::RippleWriter;

impl Hydraulics {
    pub fn step(&mut self, network: &mut Network, editor: &mut FluidEditor) {
        editor.is_step = true;
        editor.pools.stop_levels(&mut editor.changes.new_pools);
        self.move_ramps(editor);
        self.painted_falls.show(editor);
        self.survey_those_due(editor);
        self.move_streams(editor);
        self.relieve(editor);
        // An idle list is not borrowed to be changed, so that snapshots need not copy it.
        if !self.forces.busy.is_empty() {
            self.forces.act(editor);
        }
        let has_sources = !self.sources.busy.is_empty();
        if has_sources {
            self.run_spouts(editor);
            self.sources.choose_taps(&self.links, &mut network.hatches, editor);
            self.sources.taps(editor).for_each(|pool| self.unsettled.insert(pool));
        }
        if !editor.vessels.is_empty() && Beat::at(editor.tick, editor.tick_rate).is_now() {
            self.flood_vessels(&mut network.aboard, editor);
        }
        if has_sources || !self.unsettled.is_untouched() {
            network.gather([&self.unsettled, &self.layered], &self.links, editor);
            self.unsettled.clear();
            if has_sources {
                self.sources.act(network, &mut self.ledger, editor);
            }
            self.level_groups(network, editor);
            self.let_out_and_spill(network, editor);
            self.tend_rooms(network, editor);
        }
        editor.show_streams();
    }

    /// Lets each source that is in no pool pour, in the order of their ids.
    fn run_spouts(&mut self, editor: &mut FluidEditor) {
        for at in 0..self.sources.spouts_first() {
            let index = self.sources.busy[at];
            if let Some((start, due)) = self.sources.table[index].spouting(editor.tick_rate) {
                let added = self.spout(start, due, editor);
                self.sources.table[index].note_spouted(added, due);
            }
        }
        self.relieve(editor);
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
            let poured = nodes
                .iter()
                .map(|node| (node.volume - editor.pools.fill(node.pool).volume).abs())
                .fold(0, i64::saturating_add);
            let highest = nodes.iter().fold(f64::MIN, |highest, node| node.head.max(highest));
            let fit = |_, node: &mut Node, _| node.fit(&editor.pools.table[node.pool].shape);
            let settled = solver::solve(nodes, edges, &mut network.solver, fit)
                && (poured == 0 || edges.is_empty());
            for edge in edges.iter().filter(|edge| edge.transfer > 0 && edge.falls) {
                self.send_through_the_air(edge, nodes, editor);
            }
            for node in nodes.iter_mut() {
                // No head can pass the highest, but the solver may stop while it takes a full room to have space.
                if node.is_room && !node.spills && node.volume > node.capacity {
                    let most = node
                        .most_under(highest + OVERSHOOT, &editor.pools.table[node.pool].shape)
                        .saturating_add(poured);
                    editor
                        .scratch
                        .misplaced
                        .extend((node.volume > most).then_some((node.pool, node.volume - most)));
                    node.volume = node.volume.min(most);
                }
                self.store_volume(node.pool, node.volume, editor);
                if !settled || group.surges {
                    self.unsettled.insert(node.pool);
                }
            }
            edges
                .iter()
                .filter(|edge| !edge.is_outlet())
                .for_each(|edge| self.show_flow(edge, settled, editor));
        }
    }

    /// Records what passed through a link, as its flow, its currents and any waterfall.
    fn show_flow(&mut self, edge: &Edge, settled: bool, editor: &mut FluidEditor) {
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
            if link.drop_from(pools[1 - down], editor.pools).is_none() {
                editor.pour_from(pools[1 - down], mouth, pools[down], passed);
            }
        }
    }

    /// Lists what has passed an outlet, or fallen out of an opening of a free pool, as leaving.
    fn send_through_the_air(&self, edge: &Edge, nodes: &mut [Node], editor: &mut FluidEditor) {
        let pool = nodes[edge.up].pool;
        let (outlet, volume) = if edge.is_outlet() {
            (
                editor
                    .open_part(pool, edge.link as usize)
                    .unwrap_or(editor.pools.table[pool].site.outlets[edge.link as usize]),
                edge.transfer,
            )
        } else if let Some(outlet) = self.links.table[edge.link].drop_from(pool, editor.pools) {
            let volume = edge.transfer.min(nodes[edge.down].volume);
            nodes[edge.down].volume -= volume;
            (outlet, volume)
        } else {
            return;
        };
        let record = &editor.pools.table[pool];
        editor.scratch.leaving.push((
            Start::falling(outlet.mouth(), record.settings.liquid),
            volume,
            (pool, record.site.hold),
        ));
    }
}
