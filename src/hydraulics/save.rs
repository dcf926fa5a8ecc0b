//! Hydraulics as bytes.

use super::links::Links;
use super::painted_fall::PaintedFalls;
use super::{Features, Hydraulics, Ledger, Ramp};
use crate::base::codec::{Decode, Decoder, Encoder, require};
use crate::base::tracked::Tracked;
use crate::base::{PoolId, Result, limits};
use crate::fluid::flow::Flow;
use crate::fluid::pool::Pools;
use crate::fluid::stream::Streams;

impl Hydraulics {
    pub fn encode(&self, pools: &Pools, flow: &Flow, out: &mut impl Encoder) {
        self.sources.encode(flow, out);
        self.forces.encode(flow, out);
        self.wave_makers.encode(flow, out);
        self.links.encode(flow, out);
        self.painted_falls.encode(out);
        flow.streams.encode(out);
        out.field("ledger", &self.ledger);

        out.count(self.ramping.iter().count());
        for pool in self.ramping.iter() {
            out.thing::<PoolId>(pool, |out| out.field("level_change", &self.ramps.value(pool)));
        }
        for pool in pools.table.iter().map(|(id, _)| id.index()) {
            out.thing::<PoolId>(pool, |out| {
                out.field("events_fired", &self.marks[pool as usize]);
                out.field("is_unsettled", &self.unsettled.contains(pool));
                out.field("is_unsurveyed", &self.unsurveyed.contains(pool));
                out.field("is_layered", &self.layered.contains(pool));
            });
        }
    }

    pub fn decode(
        input: &mut Decoder,
        pools: &Pools,
        flow: &mut Flow,
        liquids: usize,
    ) -> Result<Self> {
        let mut hydraulics = Self {
            sources: Tracked::new(Features::decode(input, pools, flow, liquids)?),
            forces: Tracked::new(Features::decode(input, pools, flow, liquids)?),
            wave_makers: Tracked::new(Features::decode(input, pools, flow, liquids)?),
            links: Tracked::new(Links::decode(input, pools, flow)?),
            painted_falls: PaintedFalls::decode(input, liquids)?,
            marks: Tracked::new(vec![0; pools.table.slots()]),
            ..Self::default()
        };
        flow.streams = Streams::decode(input, liquids)?;
        hydraulics.ledger = Ledger::decode(input)?;

        let is_sound = |ramp: &Ramp| {
            pools.table.has(ramp.pool) && ramp.y.abs() <= limits::EXTENT && ramp.ticks_left > 0
        };
        for ramp in Vec::<Ramp>::decode(input)? {
            require(is_sound(&ramp), "an impossible change of level")?;
            hydraulics.start_ramp(ramp);
        }
        let mut held = flow.streams.volume();
        for (id, _) in pools.table.iter() {
            let (marks, unsettled) = <(u8, bool)>::decode(input)?;
            hydraulics.marks[id.index() as usize] = marks;
            if unsettled {
                hydraulics.unsettle(id.index());
            }
            let flags = input.since::<[bool; 2]>(2)?;
            let is_astir =
                unsettled || flags != [false; 2] || hydraulics.ramping.contains(id.index());
            require(!(is_astir && pools.fill(id.index()).is_channel), "a channel with a level")?;
            let sets = [&mut hydraulics.unsurveyed, &mut hydraulics.layered].into_iter().zip(flags);
            sets.filter(|(_, is_in)| *is_in).for_each(|(set, _)| set.insert(id.index()));
            held += i128::from(pools.fill(id.index()).volume);
        }
        let Ledger { added, removed } = hydraulics.ledger;
        require(
            (0..1 << 120).contains(&removed) && added == removed + held,
            "a ledger that does not balance",
        )?;
        Ok(hydraulics)
    }
}
