//! Recordings. Each input is read as it is, and again with checksums that match.

#![no_main]

use millpond::Replay;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const HEADER: usize = 20;
const MOST_TICKS: usize = 60;

fn with_checksums(mut bytes: Vec<u8>) -> Vec<u8> {
    let Some((header, mut rest)) = bytes.split_at_mut_checked(HEADER) else { return bytes };
    let mut chain = xxh3_64(header);
    while let Some(head) = rest.split_off_mut(..16) {
        let length = u64::from_le_bytes(head[..8].try_into().unwrap()).min(rest.len() as u64);
        let contents = rest.split_off_mut(..length as usize).unwrap();
        head[..8].copy_from_slice(&length.to_le_bytes());
        head[8..12].copy_from_slice(&xxh3_64(contents).to_le_bytes()[..4]);
        chain = xxh3_64_with_seed(&head[..12], chain);
        head[12..].copy_from_slice(&chain.to_le_bytes()[..4]);
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    _ = Replay::from_bytes(input);
    let Ok(mut replay) = Replay::from_bytes(with_checksums(input.into())) else { return };
    millpond_fuzz::stay_on_this_thread();
    let mut other = replay.clone();
    // It plays on past a wrong hash, which nearly every input has.
    for _ in 0..MOST_TICKS {
        if replay.step() == Ok(false) {
            let hash = replay.world().hash();
            assert_eq!(replay.world().diff(other.world()).is_empty(), hash == other.world().hash());
            assert!(!matches!(replay.clone().diff(&mut other), Ok(Some(_))));
            _ = replay.seek(0);
            while replay.step() != Ok(false) {}
            assert_eq!(replay.world().hash(), hash);
            return millpond_fuzz::run(replay.into_world(), None);
        }
        if millpond_fuzz::is_large(replay.world()) {
            return;
        }
    }
});

millpond_fuzz::mutate_within_fields!();
