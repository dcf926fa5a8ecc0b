//! What a recording says happened, once all that a restore undid is left out.

use std::ops::Range;

use crate::base::Result;
use crate::base::codec::{Decode, Decoder, damaged, require};
use crate::world::record::{END, Frames, GO_BACK, LOAD, Purpose, RECORDING, STEP, read_call};

/// Where an entry's bytes are, from its tag on.
type Span = Range<usize>;

pub(super) enum Entry<'a> {
    Step(Option<[u64; 6]>),
    /// To where there were this many entries.
    GoBack(u64),
    Load {
        tick: u64,
        saved: &'a [u8],
    },
    End([u64; 6]),
    Call,
}

impl<'a> Entry<'a> {
    /// `purpose` is for a call.
    pub fn read(input: &mut Decoder<'a>, purpose: Purpose) -> Result<Self> {
        Ok(match u8::decode(input)? {
            STEP => Self::Step(Decode::decode(input)?),
            GO_BACK => Self::GoBack(Decode::decode(input)?),
            END => Self::End(Decode::decode(input)?),
            LOAD => {
                let [tick, length] = <[u64; 2]>::decode(input)?;
                require(tick < 1 << 48, "a tick of 2⁴⁸ or more")?;
                let saved = usize::try_from(length).ok().and_then(|it| input.bytes.split_off(..it));
                Self::Load { tick, saved: saved.ok_or_else(|| damaged("too few bytes"))? }
            }
            tag => read_call(tag, input, purpose).map(|()| Self::Call)?,
        })
    }
}

/// The calls of one tick, and the step that follows them unless the recording ends there.
#[derive(Debug)]
pub(super) struct Turn {
    /// The world's, once the calls are made.
    pub tick: u64,
    calls: Range<usize>,
    pub steps: bool,
    /// Those of the world after it.
    pub hashes: Option<Box<[u64; 6]>>,
}

pub(super) struct History {
    bytes: Vec<u8>,
    save_format: u32,
    pub sim_version: u32,
    first_state: Span,
    pub first_tick: u64,
    calls: Vec<Span>,
    /// Their ticks rise, by more than one only where a later state was loaded.
    pub turns: Vec<Turn>,
}

impl History {
    pub fn read(bytes: Vec<u8>) -> Result<Self> {
        let frames @ Frames { sim_version, save_format, .. } = &Frames::read(&bytes)?;
        if frames.all.is_empty() {
            return Err(RECORDING.refusal("it is cut short before the end of its first state"));
        }
        let mut history = Self {
            bytes,
            save_format: *save_format,
            sim_version: *sim_version,
            first_state: 0..0,
            first_tick: 0,
            calls: Vec::new(),
            turns: Vec::new(),
        };
        let entries = history.surviving_entries(frames);
        entries.and_then(|it| history.gather_turns(it)).map_err(|error| RECORDING.blame(error))?;
        Ok(history)
    }

    pub fn decoder<'a>(&self, bytes: &'a [u8]) -> Decoder<'a> {
        Decoder { bytes, format: self.save_format }
    }

    pub fn first_state(&self) -> &[u8] {
        &self.bytes[self.first_state.clone()]
    }

    pub fn calls_of(&self, turn: &Turn) -> impl Iterator<Item = &[u8]> {
        self.calls[turn.calls.clone()].iter().map(|span| &self.bytes[span.clone()])
    }

    /// Checks every entry, and follows the restores back from the last.
    fn surviving_entries(&self, frames: &Frames) -> Result<Vec<Span>> {
        let (mut entries, mut has_ended) = (Vec::new(), false);
        for frame in &frames.all {
            let mut input = self.decoder(&self.bytes[frame.clone()]);
            while !input.bytes.is_empty() {
                require(!has_ended, "bytes past its end")?;
                let (start, count) = (frame.end - input.bytes.len(), entries.len());
                let entry = Entry::read(&mut input, Purpose::Skip)?;
                require(count > 0 || matches!(entry, Entry::Load { .. }), "no first state")?;
                has_ended = matches!(entry, Entry::End(_));
                let before = if let Entry::GoBack(mark) = entry {
                    require((1..=count as u64).contains(&mark), "a restore to nowhere")?;
                    mark as usize
                } else {
                    count
                };
                entries.push((start..frame.end - input.bytes.len(), before));
            }
        }
        require(!entries.is_empty(), "no first state")?;
        require(!(has_ended && frames.is_torn), "bytes past its end")?;
        let earlier = |entry: &&(Span, usize)| entry.1.checked_sub(1).map(|place| &entries[place]);
        let chain = std::iter::successors(entries.last(), earlier);
        let mut surviving = Vec::from_iter(chain.map(|entry| entry.0.clone()));
        surviving.reverse();
        Ok(surviving)
    }

    fn gather_turns(&mut self, entries: Vec<Span>) -> Result<()> {
        let (mut tick, mut first_call) = (0, 0);
        for span in entries {
            let bytes = &self.bytes[span.clone()];
            // Calls are many, and have been read once already.
            let entry = match bytes[0] > END {
                true => Entry::Call,
                false => Entry::read(&mut self.decoder(bytes), Purpose::Skip)?,
            };
            let (steps, hashes) = match entry {
                Entry::Step(hashes) => (true, hashes),
                Entry::End(hashes) => (false, Some(hashes)),
                Entry::GoBack(_) => continue,
                Entry::Call => {
                    self.calls.push(span);
                    continue;
                }
                Entry::Load { tick: loaded, .. } => {
                    self.turns.truncate(self.turns.partition_point(|turn| turn.tick < loaded));
                    (tick, first_call) = (loaded, self.turns.last().map_or(0, |it| it.calls.end));
                    self.calls.truncate(first_call);
                    match self.turns.is_empty() {
                        true => (self.first_state, self.first_tick) = (span, tick),
                        false => self.calls.push(span),
                    }
                    continue;
                }
            };
            let (calls, hashes) = (first_call..self.calls.len(), hashes.map(Box::new));
            self.turns.push(Turn { tick, calls, steps, hashes });
            (tick, first_call) = (tick + 1, self.calls.len());
        }
        Ok(())
    }
}
