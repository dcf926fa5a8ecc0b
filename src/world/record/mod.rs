//! Recording a world: its first state, then every call that it accepts.
//!
//! A rollback would make each restore cost a whole save. So a snapshot remembers where in the
//! recording it was taken, and a restore writes only that.

mod calls;
mod frames;

use std::io::{self, ErrorKind, Write};
use std::sync::Arc;

pub(super) use calls::{Outcome, Purpose, Tag, read_call};
pub(super) use frames::{Frames, RECORDING};

use super::World;
use crate::base::Result;
use crate::base::codec::Encode;
use crate::base::error::{ensure, in_range};
use frames::FrameWriter;

/// The tags of entries that are not calls.
pub(super) const STEP: u8 = 0;
pub(super) const GO_BACK: u8 = 1;
pub(super) const LOAD: u8 = 2;
pub(super) const END: u8 = 3;

/// Begins every call that changes a world. If that is recording, this makes the call with the recorder
/// set aside, so that no call within it is written too, and returns.
macro_rules! recorded {
    ($world:ident.$call:ident($($argument:ident),*)) => {
        if let Some(mut recorder) = $world.recording.0.take() {
            #[allow(unused_imports)]
            use $crate::base::codec::Encode as _;
            let (start, _out) = recorder.begin($crate::world::record::Tag::$call as u8);
            $($argument.encode(_out);)*
            let outcome = $world.$call($($argument),*);
            recorder.keep_if(start, $crate::world::record::Outcome::accepted(&outcome).is_ok());
            $world.recording.0 = Some(recorder);
            return outcome;
        }
    };
}
pub(super) use recorded;

/// How a world is recorded.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RecordingDef {
    /// A hash is written at every tick that is a multiple of this, and at the end. It costs
    /// several steps. By default 600.
    pub hash_interval: u32,
}

impl Default for RecordingDef {
    fn default() -> Self {
        Self { hash_interval: 600 }
    }
}

impl RecordingDef {
    setters!(hash_interval: u32);
}

/// A world's recorder, if it has one. Its clone has none.
#[derive(Debug, Default)]
pub(super) struct Recording(pub Option<Box<Recorder>>);

impl Recording {
    pub fn mark(&self) -> Option<Mark> {
        self.0.as_ref().map(|recorder| recorder.end.clone())
    }
}

impl Clone for Recording {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// A place in one recording.
#[derive(Debug, Clone)]
pub(super) struct Mark {
    /// Only its address matters.
    recording: Arc<()>,
    entries: u64,
}

#[derive(Debug)]
pub(super) struct Recorder {
    def: RecordingDef,
    frames: FrameWriter,
    end: Mark,
}

impl Recorder {
    /// Where the entry starts, and where to write the rest of it.
    #[inline]
    pub fn begin(&mut self, tag: u8) -> (usize, &mut Vec<u8>) {
        let start = self.frames.bytes.len();
        self.frames.bytes.push(tag);
        self.end.entries += 1;
        (start, &mut self.frames.bytes)
    }

    #[inline]
    pub fn keep_if(&mut self, start: usize, is_accepted: bool) {
        if !is_accepted {
            self.frames.bytes.truncate(start);
            self.end.entries -= 1;
        }
    }

    pub fn note_step(&mut self, world: &World) {
        let is_due = world.tick().is_multiple_of(self.def.hash_interval.into());
        is_due.then(|| world.hashes().in_order()).encode(self.begin(STEP).1);
        self.frames.seal();
    }

    /// `world` has become that of a snapshot which was taken at `mark`.
    pub fn note_restore(&mut self, world: &World, mark: Option<&Mark>) {
        match mark.filter(|mark| Arc::ptr_eq(&mark.recording, &self.end.recording)) {
            Some(mark) => mark.entries.encode(self.begin(GO_BACK).1),
            None => self.note_state(world),
        }
    }

    fn note_state(&mut self, world: &World) {
        let ((_, out), saved) = (self.begin(LOAD), world.to_bytes());
        [world.tick(), saved.len() as u64].encode(out);
        out.extend(saved);
    }
}

impl World {
    /// Starts to record its state, and every call that changes it, for a [`Replay`](crate::Replay).
    ///
    /// The recording gathers in memory until [`write_recording`](Self::write_recording) or
    /// [`stop_recording`](Self::stop_recording) takes it. A clone of the world does not record.
    ///
    /// # Errors
    /// If it is recording already, or the interval is 0.
    pub fn start_recording(&mut self, def: RecordingDef) -> Result<()> {
        ensure(!self.is_recording(), "the world is recording already: stop that recording first")?;
        in_range("hash interval", def.hash_interval as f32, 1.0, u32::MAX as f32)?;
        let end = Mark { recording: Arc::new(()), entries: 0 };
        let mut recorder = Box::new(Recorder { def, frames: FrameWriter::new(), end });
        recorder.note_state(self);
        recorder.frames.seal();
        self.recording.0 = Some(recorder);
        Ok(())
    }

    /// Whether it is recording.
    pub fn is_recording(&self) -> bool {
        self.recording.0.is_some()
    }

    /// Moves the whole ticks that have been recorded to `out`. Call it after each step, with a file
    /// that has no buffer, and a crash loses none of them.
    ///
    /// # Errors
    /// Those of `out`. What it did not take is kept for the next call.
    pub fn write_recording(&mut self, mut out: impl Write) -> io::Result<()> {
        let Some(recorder) = &mut self.recording.0 else { return Ok(()) };
        while !recorder.frames.whole().is_empty() {
            match out.write(recorder.frames.whole()) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => recorder.frames.forget(written),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Ends the recording with a hash, and returns as much of it as has not been written. That is
    /// nothing if the world was not recording.
    #[must_use = "these are the last bytes of the recording"]
    pub fn stop_recording(&mut self) -> Vec<u8> {
        let Some(mut recorder) = self.recording.0.take() else { return Vec::new() };
        self.hashes().in_order().encode(recorder.begin(END).1);
        recorder.frames.seal();
        let whole = recorder.frames.whole().len();
        recorder.frames.bytes.truncate(whole);
        recorder.frames.bytes
    }
}
