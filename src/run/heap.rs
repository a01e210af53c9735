//! The part of the shared page that is about the heap: see `run/preload/blocks.c`.

use crate::model::launch::Program;

const SITES: usize = 64;
const SITE_DEPTH: usize = 6;
/// Two settings, then each site's count and calls, all of 32 bits.
pub const SIZE: usize = 4 * (2 + SITES * (1 + SITE_DEPTH));

/// The blocks from one place in the program that were never freed.
#[derive(Clone, Debug)]
pub struct Unfreed {
    pub blocks: u32,
    /// Addresses in the executable, from the allocation outwards.
    pub calls: Vec<u64>,
}

pub fn settings(program: &Program) -> Vec<u8> {
    // A sanitizer has its own allocator.
    let flags = [
        program.fills_heap,
        program.watches_heap && !program.address_sanitizer,
    ];
    flags.map(|flag| u32::from(flag).to_ne_bytes()).concat()
}

pub fn unfreed(part: &[u8; SIZE]) -> Vec<Unfreed> {
    let words: Vec<_> = part
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from_ne_bytes(*word))
        .collect();
    let mut unfreed = Vec::new();
    for site in words[2..].chunks(1 + SITE_DEPTH).filter(|site| site[0] > 0) {
        let calls = site[1..].iter().filter(|&&call| call != 0);
        unfreed.push(Unfreed {
            blocks: site[0],
            calls: calls.map(|&call| call.into()).collect(),
        });
    }
    unfreed
}
