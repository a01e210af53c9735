//! Stands in for the course's `rust_hepia_lib`, with no dependency.

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::str::FromStr;

/// A type of number that [`gen`] can draw.
pub trait Drawable: PartialOrd + Copy {
    fn between(min: Self, max: Self, bits: u64) -> Self;
}

macro_rules! drawable {
    (integers $($integer:ty)*; floats $($float:ty)*) => {
        $(impl Drawable for $integer {
            fn between(min: Self, max: Self, bits: u64) -> Self {
                min.wrapping_add((u128::from(bits) % max.abs_diff(min) as u128) as Self)
            }
        })*
        $(impl Drawable for $float {
            fn between(min: Self, max: Self, bits: u64) -> Self {
                min + (max - min) * ((bits >> 41) as Self / (1u64 << 23) as Self)
            }
        })*
    };
}

drawable!(integers i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize; floats f32 f64);

/// A number from `min` up to, but not including, `max`.
#[track_caller]
pub fn r#gen<T: Drawable>(min: T, max: T) -> T {
    assert!(min < max, "gen(min, max) needs min < max");
    // Each new hasher has fresh keys, which come from the system's entropy.
    T::between(min, max, RandomState::new().build_hasher().finish())
}

/// Reads lines until one holds an integer.
#[track_caller]
pub fn read_int<T: FromStr>() -> T {
    loop {
        let mut line = String::new();
        let length = std::io::stdin()
            .read_line(&mut line)
            .expect("read_int() cannot read");
        assert!(length > 0, "read_int() reached the end of the input");
        if let Ok(number) = line.trim().parse() {
            return number;
        }
    }
}
