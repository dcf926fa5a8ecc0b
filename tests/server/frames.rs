//! Taking a recording apart, and putting one together with checksums that match.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const HEADER: usize = 20;
const FRAME_HEAD: usize = 16;

/// The header, and the contents of each frame.
pub fn split(bytes: &[u8]) -> (Vec<u8>, Vec<Vec<u8>>) {
    let ((header, mut rest), mut frames) = (bytes.split_at(HEADER), Vec::new());
    while let Some(head) = rest.split_off(..FRAME_HEAD) {
        let length = u64::from_le_bytes(head[..8].try_into().unwrap()) as usize;
        frames.push(rest.split_off(..length).unwrap().to_vec());
    }
    (header.to_vec(), frames)
}

/// As docs/recordings.md has it.
pub fn join(mut bytes: Vec<u8>, frames: &[Vec<u8>]) -> Vec<u8> {
    let mut chain = xxh3_64(&bytes);
    for frame in frames {
        let length = (frame.len() as u64).to_le_bytes();
        let head = [&length[..], &xxh3_64(frame).to_le_bytes()[..4]].concat();
        chain = xxh3_64_with_seed(&head, chain);
        bytes.extend([&head, &chain.to_le_bytes()[..4], frame].concat());
    }
    bytes
}
