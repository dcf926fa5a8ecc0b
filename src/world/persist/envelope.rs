//! The header and checksum of a saved world. docs/saved-worlds.md describes the format.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::codec::{Codec, Decoder};
use crate::base::{Error, Result, SIM_VERSION};

pub(super) const MAGIC: &[u8; 8] = b"MILLPOND";
const FORMAT_VERSION: u32 = 2;
const LENGTH_AT: usize = 16;

/// What `encode` writes, between a header and a checksum.
pub(super) fn seal(encode: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    ([FORMAT_VERSION, SIM_VERSION], 0_u64).encode(&mut bytes);
    encode(&mut bytes);
    let length = (bytes.len() + size_of::<u64>()) as u64;
    bytes[LENGTH_AT..][..size_of::<u64>()].copy_from_slice(&length.to_le_bytes());
    xxh3_64(&bytes).encode(&mut bytes);
    bytes
}

/// The writer's `SIM_VERSION`, and what lies between a sound header and a matching checksum.
pub(super) fn unseal(bytes: &[u8]) -> Result<(u32, Decoder<'_>)> {
    let bad = |reason: &str| Error::BadSave { reason: reason.into() };
    let cut_short = || bad("it is cut short");
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| bad("it does not begin with MILLPOND"))?;
    let mut input = Decoder { bytes: rest, format: FORMAT_VERSION };
    let ([format, sim_version], length) =
        <([u32; 2], u64)>::decode(&mut input).map_err(|_| cut_short())?;
    if !(1..=FORMAT_VERSION).contains(&format) {
        return Err(bad(&format!(
            "it is in format {format}, and this release reads up to {FORMAT_VERSION}: use a newer millpond"
        )));
    }
    let found = bytes.len();
    if length != found as u64 {
        return Err(bad(&format!(
            "it is {found} bytes long but should be {length}: copy it again"
        )));
    }
    let (contents, checksum) = input.bytes.split_last_chunk().ok_or_else(cut_short)?;
    if xxh3_64(&bytes[..found - checksum.len()]) != u64::from_le_bytes(*checksum) {
        return Err(bad("its checksum does not match, so it is damaged: copy it again"));
    }
    Ok((sim_version, Decoder { bytes: contents, format }))
}
