//! A recording's bytes as a chain of checked frames, so that an end that was never written can be
//! told from damage. docs/recordings.md describes the format.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::base::Result;
use crate::base::codec::Encode;
use crate::base::envelope::{FileKind, SAVE_FORMAT};

pub(in crate::world) const RECORDING: FileKind =
    FileKind { what: "recording", magic: "MILLPREC", format: 1 };
/// A length, the checksum of the contents, and a checksum of those two.
const HEAD: usize = 16;
const HEAD_CHECK_AT: usize = 12;

/// Bytes that have yet to be written out.
#[derive(Debug)]
pub(super) struct FrameWriter {
    /// Whole frames, and then the open one.
    pub bytes: Vec<u8>,
    whole: usize,
    /// Seeds the next head's checksum, so that no frame can be dropped or moved.
    chain: u64,
}

impl FrameWriter {
    pub fn new() -> Self {
        let mut bytes = RECORDING.header();
        SAVE_FORMAT.encode(&mut bytes);
        let (whole, chain) = (bytes.len(), xxh3_64(&bytes));
        bytes.extend([0; HEAD]);
        Self { bytes, whole, chain }
    }

    /// Closes the open frame, and opens another.
    pub fn seal(&mut self) {
        let (head, contents) = self.bytes[self.whole..].split_at_mut(HEAD);
        head[..8].copy_from_slice(&(contents.len() as u64).to_le_bytes());
        head[8..HEAD_CHECK_AT].copy_from_slice(&low_bytes(xxh3_64(contents)));
        self.chain = xxh3_64_with_seed(&head[..HEAD_CHECK_AT], self.chain);
        head[HEAD_CHECK_AT..].copy_from_slice(&low_bytes(self.chain));
        self.whole = self.bytes.len();
        self.bytes.extend([0; HEAD]);
    }

    pub fn whole(&self) -> &[u8] {
        &self.bytes[..self.whole]
    }

    pub fn forget(&mut self, written: usize) {
        self.bytes.drain(..written);
        self.whole -= written;
    }
}

fn low_bytes(hash: u64) -> [u8; 4] {
    (hash as u32).to_le_bytes()
}

/// A recording whose checksums match.
pub(in crate::world) struct Frames {
    pub sim_version: u32,
    /// That of the values in its calls.
    pub save_format: u32,
    /// Where the contents of each whole frame are.
    pub all: Vec<Range<usize>>,
    /// Whether some of another follows them.
    pub is_torn: bool,
}

impl Frames {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (sim_version, save_format, rest) = RECORDING.read_header::<u32>(bytes)?;
        let mut start = bytes.len() - rest.bytes.len();
        let (mut all, mut chain) = (Vec::new(), xxh3_64(&bytes[..start]));
        // After a power cut, a file may have its length but not its last blocks, which read as zeros.
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let judge = |start: usize, end: usize| match end > written {
            true => Ok(()),
            false => Err(RECORDING.refusal(format!(
                "the checksum of the frame at byte {start} does not match, so it is damaged: \
                 copy it again, or cut it there to play what comes before"
            ))),
        };
        while let Some((head, rest)) = bytes[start..].split_first_chunk::<HEAD>() {
            chain = xxh3_64_with_seed(&head[..HEAD_CHECK_AT], chain);
            if head[HEAD_CHECK_AT..] != low_bytes(chain) {
                judge(start, start + HEAD)?;
                break;
            }
            let length = u64::from_le_bytes(std::array::from_fn(|place| head[place]));
            let Some(contents) = usize::try_from(length).ok().and_then(|it| rest.get(..it)) else {
                break;
            };
            let end = start + HEAD + contents.len();
            if head[8..HEAD_CHECK_AT] != low_bytes(xxh3_64(contents)) {
                judge(start, end)?;
                break;
            }
            all.push(start + HEAD..end);
            start = end;
        }
        if !all.is_empty() && !(2..=SAVE_FORMAT).contains(&save_format) {
            return Err(RECORDING.refusal(format!(
                "its worlds are in format {save_format}, and this release reads up to {SAVE_FORMAT}: \
                 use a newer millpond"
            )));
        }
        Ok(Self { sim_version, save_format, all, is_torn: start < bytes.len() })
    }
}
