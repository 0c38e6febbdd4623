//! CityHash64 1.0.3, which no crate implements: later versions give other values.
//!
//! The one-letter names and the rotation counts are the algorithm's own, and mean nothing more.

use std::num::Wrapping;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xC3A5_C85C_97CB_3127);
const K1: Word = Wrapping(0xB492_B66F_BE98_F273);
const K2: Word = Wrapping(0x9AE1_6A3B_2F90_404F);
const K3: Word = Wrapping(0xC949_D7C7_509E_6557);
const MULTIPLIER: Word = Wrapping(0x9DDF_EA08_EB38_2D69);

const BLOCK_SIZE: usize = 64;

/// The state that 32 bytes are mixed into.
#[derive(Clone, Copy)]
struct Pair {
    first: Word,
    second: Word,
}

/// Hashes `bytes` in the form with two seeds, of which the first is always `K2` in Fox.
pub fn with_seed(bytes: &[u8], seed: u64) -> u64 {
    combine(city(bytes) - K2, Wrapping(seed)).0
}

fn city(bytes: &[u8]) -> Word {
    match bytes.len() {
        0 => K2,
        1..=3 => up_to_3(bytes),
        4..=8 => up_to_8(bytes),
        9..=16 => up_to_16(bytes),
        17..=32 => up_to_32(bytes),
        33..=64 => up_to_64(bytes),
        _ => over_64(bytes),
    }
}

fn up_to_3(bytes: &[u8]) -> Word {
    let n = bytes.len();
    let byte = |offset: usize| load::<1>(bytes, offset);
    let y = byte(0) + (byte(n / 2) << 8);
    let z = length(bytes) + (byte(n - 1) << 2);
    mix((y * K2) ^ (z * K3)) * K2
}

fn up_to_8(bytes: &[u8]) -> Word {
    let first = load::<4>(bytes, 0);
    let last = load::<4>(bytes, bytes.len() - 4);
    combine(length(bytes) + (first << 3), last)
}

fn up_to_16(bytes: &[u8]) -> Word {
    let n = bytes.len();
    let first = load::<8>(bytes, 0);
    let last = load::<8>(bytes, n - 8);
    combine(first, rotate(last + length(bytes), n as u32)) ^ last
}

fn up_to_32(bytes: &[u8]) -> Word {
    let n = bytes.len();
    let word = |offset: usize| load::<8>(bytes, offset);
    let a = word(0) * K1;
    let b = word(8);
    let c = word(n - 8) * K2;
    let d = word(n - 16) * K0;
    combine(
        rotate(a - b, 43) + rotate(c, 30) + d,
        a + rotate(b ^ K3, 20) - c + length(bytes),
    )
}

fn up_to_64(bytes: &[u8]) -> Word {
    let n = bytes.len();
    let word = |offset: usize| load::<8>(bytes, offset);
    let half = |a: Word, b: Word, c: Word, z: Word| Pair {
        first: a + b + c + z,
        second: rotate(a + z, 52) + rotate(a + b + c, 31) + rotate(a, 37) + rotate(a + b, 7),
    };
    let start = word(0) + (length(bytes) + word(n - 16)) * K0;
    let v = half(start, word(8), word(16), word(24));
    let middle = word(16) + word(n - 32);
    let w = half(middle, word(n - 24), word(n - 16), word(n - 8));
    let r = mix((v.first + w.second) * K2 + (w.first + v.second) * K0);
    mix(r * K0 + v.second) * K2
}

fn over_64(bytes: &[u8]) -> Word {
    let n = bytes.len();
    let word = |offset: usize| load::<8>(bytes, offset);
    let half_block = |offset: usize, a: Word, b: Word| {
        let c = a + word(offset);
        let sum = c + word(offset + 8) + word(offset + 16);
        let last = word(offset + 24);
        Pair {
            first: sum + last,
            second: rotate(b + c + last, 21) + rotate(sum, 44) + c,
        }
    };

    // The state starts from the last 64 bytes, and then takes in each block from the front.
    let mut x = word(n - 40) * K1 + word(0);
    let mut y = word(n - 16) + word(n - 56);
    let mut z = combine(word(n - 48) + length(bytes), word(n - 24));
    let mut v = half_block(n - 64, length(bytes), z);
    let mut w = half_block(n - 32, y + K1, word(n - 40));
    for block in 0..(n - 1) / BLOCK_SIZE {
        let offset = block * BLOCK_SIZE;
        x = (rotate(x + y + v.first + word(offset + 8), 37) * K1) ^ w.second;
        y = rotate(y + v.second + word(offset + 48), 42) * K1 + v.first + word(offset + 40);
        z = rotate(z + w.first, 33) * K1;
        v = half_block(offset, v.second * K1, x + w.first);
        w = half_block(offset + 32, z + w.second, y + word(offset + 16));
        std::mem::swap(&mut x, &mut z);
    }
    combine(
        combine(v.first, w.first) + mix(y) * K1 + z,
        combine(v.second, w.second) + x,
    )
}

fn mix(value: Word) -> Word {
    value ^ (value >> 47)
}

/// Hashes two words into one.
fn combine(u: Word, v: Word) -> Word {
    let a = mix((u ^ v) * MULTIPLIER);
    let b = mix((v ^ a) * MULTIPLIER);
    b * MULTIPLIER
}

fn rotate(value: Word, bits: u32) -> Word {
    Wrapping(value.0.rotate_right(bits))
}

fn length(bytes: &[u8]) -> Word {
    Wrapping(bytes.len() as u64)
}

/// The little-endian number of `WIDTH` bytes at `offset`.
#[expect(
    clippy::indexing_slicing,
    reason = "each caller is chosen by the length, and stays within it"
)]
fn load<const WIDTH: usize>(bytes: &[u8], offset: usize) -> Word {
    let mut word = [0; 8];
    word[..WIDTH].copy_from_slice(&bytes[offset..offset + WIDTH]);
    Wrapping(u64::from_le_bytes(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn city_hash_matches_version_1_0_3_in_every_branch() {
        let digits = |times| "0123456789".repeat(times);
        for (text, hash) in [
            (String::new(), 0x9AE16A3B2F90404F),
            ("a".into(), 0x2420662CD003ACFA),
            ("gani".into(), 0xD79D2C98D042DE5A),
            (digits(1), 0xAF4CB1B07AD3CA35),
            (digits(2), 0x5E7C78E4A343CDAD),
            (digits(5), 0x495607E84010D56B),
            (digits(10), 0xD3D12E778E83C64F),
            (digits(20), 0xC2D6FE63E78303F8),
        ] {
            assert_eq!(city(text.as_bytes()).0, hash, "{text}");
        }
    }
}
