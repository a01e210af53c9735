//! The part of the shared page that is about the heap: see `run/preload/blocks.c`.

use crate::model::launch::Program;

/// Two settings, the count of blocks, then their list, in words of 32 bits.
pub const SIZE: usize = 4 * 450;
/// Set in the count of an origin that opens files.
const IS_STREAM: u32 = 1 << 31;

/// The blocks from one place in the program that were never freed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfreed {
    pub blocks: u32,
    /// They are files that were never closed.
    pub are_files: bool,
    /// Addresses in the executable, from the allocation outwards. None if they are not known.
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
    let (total, mut rest) = (words[2], &words[3..]);
    let mut unfreed = Vec::new();
    while let [count, depth, after @ ..] = rest
        && *count > 0
        && let Some((calls, after)) = after.split_at_checked(*depth as usize)
    {
        unfreed.push(Unfreed {
            blocks: count & !IS_STREAM,
            are_files: count & IS_STREAM != 0,
            calls: calls.iter().map(|&call| call.into()).collect(),
        });
        rest = after;
    }
    // A program that leaves by `_exit` writes no list.
    if unfreed.is_empty() && total > 0 {
        unfreed.push(Unfreed {
            blocks: total,
            are_files: false,
            calls: Vec::new(),
        });
    }
    unfreed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(words: &[u32]) -> Vec<(u32, bool, Vec<u64>)> {
        let mut part = [0; SIZE];
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        part[8..][..bytes.len()].copy_from_slice(&bytes);
        let unfreed = unfreed(&part).into_iter();
        unfreed
            .map(|one| (one.blocks, one.are_files, one.calls))
            .collect()
    }

    #[test]
    fn each_origin_has_its_own_depth() {
        let listed = read(&[4, 3, 2, 10, 20, IS_STREAM | 1, 1, 30]);
        assert_eq!(listed, [(3, false, vec![10, 20]), (1, true, vec![30])]);
    }

    #[test]
    fn a_list_that_cannot_be_read_leaves_the_count() {
        assert_eq!(read(&[5, 1, u32::MAX]), [(5, false, vec![])]);
    }
}
