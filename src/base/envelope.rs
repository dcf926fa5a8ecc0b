//! The header and checksum of a saved world, or of a region's volumes. docs/saved-worlds.md
//! describes them.

use xxhash_rust::xxh3::xxh3_64;

use super::codec::{Decode, Decoder, Encode, require};
use super::{Error, Result, SIM_VERSION};

/// The newest layout of saved values.
pub(crate) const SAVE_FORMAT: u32 = 2;
const LENGTH_AT: usize = 16;

/// One kind of file.
pub(crate) struct FileKind {
    /// What to call one.
    pub what: &'static str,
    pub magic: &'static str,
    /// The newest that this release writes and reads.
    pub format: u32,
}

impl FileKind {
    pub fn begins(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic.as_bytes())
    }

    pub fn refusal(&self, reason: impl Into<String>) -> Error {
        Error::BadSave { what: self.what, reason: reason.into() }
    }

    /// Makes an error from reading some of a file into one about all of it.
    pub fn blame(&self, error: Error) -> Error {
        match error {
            Error::BadSave { reason, .. } => self.refusal(reason),
            other => self.refusal(other.to_string()),
        }
    }

    /// The magic, the format and the `SIM_VERSION`.
    pub fn header(&self) -> Vec<u8> {
        let mut bytes = Vec::from(self.magic);
        [self.format, SIM_VERSION].encode(&mut bytes);
        bytes
    }

    /// The writer's `SIM_VERSION`, the field after it, and the rest.
    pub fn read_header<'a, T: Decode>(&self, bytes: &'a [u8]) -> Result<(u32, T, Decoder<'a>)> {
        let Self { magic, format: newest, .. } = *self;
        let rest = bytes.strip_prefix(magic.as_bytes());
        let rest = rest.ok_or_else(|| self.refusal(format!("it does not begin with {magic}")))?;
        let mut input = Decoder { bytes: rest, format: newest };
        let ([format, sim_version], next): ([u32; 2], T) =
            Decode::decode(&mut input).map_err(|_| self.refusal("it is cut short"))?;
        if !(1..=newest).contains(&format) {
            return Err(self.refusal(format!(
                "it is in format {format}, and this release reads up to {newest}: use a newer millpond"
            )));
        }
        Ok((sim_version, next, Decoder { format, ..input }))
    }

    /// What `encode` writes, between a header and a checksum.
    pub fn seal(&self, encode: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = self.header();
        0_u64.encode(&mut bytes);
        encode(&mut bytes);
        let length = (bytes.len() + size_of::<u64>()) as u64;
        bytes[LENGTH_AT..][..size_of::<u64>()].copy_from_slice(&length.to_le_bytes());
        xxh3_64(&bytes).encode(&mut bytes);
        bytes
    }

    /// The writer's `SIM_VERSION`, and what lies between a sound header and a matching checksum.
    pub fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<(u32, Decoder<'a>)> {
        let ((sim_version, length, input), found) = (self.read_header::<u64>(bytes)?, bytes.len());
        if length != found as u64 {
            return Err(self.refusal(format!(
                "it is {found} bytes long but should be {length}: copy it again"
            )));
        }
        let (contents, checksum) =
            input.bytes.split_last_chunk().ok_or_else(|| self.refusal("it is cut short"))?;
        if xxh3_64(&bytes[..found - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(
                self.refusal("its checksum does not match, so it is damaged: copy it again")
            );
        }
        Ok((sim_version, Decoder { bytes: contents, ..input }))
    }

    /// What `decode` makes of all that was sealed.
    pub fn open<T>(&self, bytes: &[u8], decode: fn(&mut Decoder) -> Result<T>) -> Result<T> {
        let (_, mut input) = self.unseal(bytes)?;
        decode(&mut input)
            .and_then(|value| require(input.bytes.is_empty(), "bytes past its end").map(|()| value))
            .map_err(|error| self.blame(error))
    }
}
