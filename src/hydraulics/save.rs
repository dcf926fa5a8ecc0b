//! Hydraulics as bytes.

use super::link::Links;
use super::{Features, Hydraulics, Ledger, Ramp};
use crate::codec::{Codec, require};
use crate::flow::Flow;
use crate::pool::Pools;
use crate::tracked::Tracked;
use crate::{Result, limits};

impl Hydraulics {
    pub fn put(&self, pools: &Pools, flow: &Flow, out: &mut Vec<u8>) {
        self.sources.put(flow, out);
        self.forces.put(flow, out);
        self.wave_makers.put(flow, out);
        self.links.put(flow, out);
        self.ledger.put(out);
        self.ramps.put(out);
        for (id, _) in pools.table.iter() {
            (self.marks[id.index() as usize], self.unsettled.contains(id.index())).put(out);
        }
    }

    pub fn take(input: &mut &[u8], pools: &Pools, flow: &mut Flow) -> Result<Self> {
        let mut hydraulics = Self {
            sources: Tracked::new(Features::take(input, pools, flow)?),
            forces: Tracked::new(Features::take(input, pools, flow)?),
            wave_makers: Tracked::new(Features::take(input, pools, flow)?),
            links: Tracked::new(Links::take(input, pools, flow)?),
            ledger: Ledger::take(input)?,
            ramps: Vec::take(input)?,
            marks: Tracked::new(vec![0; pools.table.slots()]),
            ..Self::default()
        };
        let is_sound = |ramp: &Ramp| {
            pools.table.has(ramp.pool) && ramp.y.abs() <= limits::EXTENT && ramp.ticks_left > 0
        };
        require(hydraulics.ramps.iter().all(is_sound), "an impossible change of level")?;
        let mut held = 0;
        for (id, _) in pools.table.iter() {
            let (marks, unsettled) = <(u8, bool)>::take(input)?;
            hydraulics.marks[id.index() as usize] = marks;
            if unsettled {
                hydraulics.unsettle(id.index());
            }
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
