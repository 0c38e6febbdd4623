//! Fox name hashes. They rest on CityHash64 1.0.3, which no crate implements: later versions give other values.

use std::num::Wrapping;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xC3A5_C85C_97CB_3127);
const K1: Word = Wrapping(0xB492_B66F_BE98_F273);
const K2: Word = Wrapping(0x9AE1_6A3B_2F90_404F);
const K3: Word = Wrapping(0xC949_D7C7_509E_6557);
const MULTIPLIER: Word = Wrapping(0x9DDF_EA08_EB38_2D69);

/// The bits of a TPP archive key that come from the path.
pub const PATH_BITS: u64 = (1 << 50) - 1;
const GANI_EXTENSION: u64 = 8074 << 51;
pub(super) const GROUND_ZEROES_EXTENSION: u64 = 11 << 52;

/// How a game turns a clip's name into its archive key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyScheme {
    PhantomPain,
    GroundZeroes,
    Pes,
}

impl KeyScheme {
    pub fn of(key: u64) -> Self {
        match key >> 48 {
            0 => Self::Pes,
            0xB0 => Self::GroundZeroes,
            _ => Self::PhantomPain,
        }
    }

    /// The key of the clip at `path`, which has no extension.
    pub fn key(self, path: &str) -> u64 {
        match self {
            Self::PhantomPain => gani_key(path_code(path.strip_prefix("/Assets/").unwrap_or(path))),
            Self::GroundZeroes => GROUND_ZEROES_EXTENSION + str_code64(path),
            Self::Pes => str_code64(path.rsplit('/').next().unwrap_or(path)),
        }
    }
}

/// The TPP key of a clip, from the path bits alone.
pub fn gani_key(path_code: u64) -> u64 {
    GANI_EXTENSION + (path_code & PATH_BITS)
}

pub fn str_code32(text: &str) -> u32 {
    str_code64(text) as u32
}

pub fn str_code64(text: &str) -> u64 {
    let seed = text
        .bytes()
        .next()
        .map_or(0, |first| (u64::from(first) << 16) + text.len() as u64);
    seeded(&[text.as_bytes(), &[0]].concat(), seed) & ((1 << 48) - 1)
}

fn path_code(text: &str) -> u64 {
    let seed = text.bytes().rev().zip(0..8).fold(0, |seed, (byte, place)| {
        seed | u64::from(byte) << (8 * place)
    });
    seeded(text.as_bytes(), seed)
}

fn seeded(bytes: &[u8], seed: u64) -> u64 {
    fold(city(bytes) - K2, Wrapping(seed)).0
}

fn mix(value: Word) -> Word {
    value ^ (value >> 47)
}

fn fold(u: Word, v: Word) -> Word {
    mix((v ^ mix((u ^ v) * MULTIPLIER)) * MULTIPLIER) * MULTIPLIER
}

fn ror(value: Word, bits: usize) -> Word {
    Wrapping(value.0.rotate_right(bits as u32))
}

fn load(bytes: &[u8], offset: usize, width: usize) -> Word {
    let field = bytes.get(offset..offset + width).unwrap_or_default();
    Wrapping(
        field
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte)),
    )
}

fn city(bytes: &[u8]) -> Word {
    let (n, length) = (bytes.len(), Wrapping(bytes.len() as u64));
    let word = |offset: usize| load(bytes, offset, 8);
    let byte = |offset: usize| load(bytes, offset, 1);
    match n {
        0 => K2,
        1..=3 => {
            mix(((byte(0) + (byte(n / 2) << 8)) * K2) ^ ((length + (byte(n - 1) << 2)) * K3)) * K2
        }
        4..=8 => fold(length + (load(bytes, 0, 4) << 3), load(bytes, n - 4, 4)),
        9..=16 => fold(word(0), ror(word(n - 8) + length, n)) ^ word(n - 8),
        17..=32 => {
            let (a, b, c, d) = (word(0) * K1, word(8), word(n - 8) * K2, word(n - 16) * K0);
            fold(
                ror(a - b, 43) + ror(c, 30) + d,
                a + ror(b ^ K3, 20) - c + length,
            )
        }
        33..=64 => {
            let half = |a: Word, z: Word, p: Word, q: Word| {
                (
                    a + p + q + z,
                    ror(a + z, 52) + ror(a + p + q, 31) + ror(a, 37) + ror(a + p, 7),
                )
            };
            let v = half(
                word(0) + (length + word(n - 16)) * K0,
                word(24),
                word(8),
                word(16),
            );
            let w = half(
                word(16) + word(n - 32),
                word(n - 8),
                word(n - 24),
                word(n - 16),
            );
            mix(mix((v.0 + w.1) * K2 + (w.0 + v.1) * K0) * K0 + v.1) * K2
        }
        _ => city_long(bytes),
    }
}

fn city_long(bytes: &[u8]) -> Word {
    let (n, length) = (bytes.len(), Wrapping(bytes.len() as u64));
    let word = |offset: usize| load(bytes, offset, 8);
    let block = |offset: usize, a: Word, b: Word| {
        let first = a + word(offset);
        let sum = first + word(offset + 8) + word(offset + 16);
        (
            sum + word(offset + 24),
            ror(b + first + word(offset + 24), 21) + ror(sum, 44) + first,
        )
    };
    let mut y = word(n - 16) + word(n - 56);
    let mut z = fold(word(n - 48) + length, word(n - 24));
    let mut v = block(n - 64, length, z);
    let mut w = block(n - 32, y + K1, word(n - 40));
    let mut x = word(n - 40) * K1 + word(0);
    for offset in (0..(n - 1) / 64).map(|round| round * 64) {
        x = (ror(x + y + v.0 + word(offset + 8), 37) * K1) ^ w.1;
        y = ror(y + v.1 + word(offset + 48), 42) * K1 + v.0 + word(offset + 40);
        z = ror(z + w.0, 33) * K1;
        v = block(offset, v.1 * K1, x + w.0);
        w = block(offset + 32, z + w.1, y + word(offset + 16));
        std::mem::swap(&mut x, &mut z);
    }
    fold(fold(v.0, w.0) + mix(y) * K1 + z, fold(v.1, w.1) + x)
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

    #[test]
    fn each_game_has_its_own_keys() {
        let path = |rest| format!("/Assets/tpp/motion/SI_game/fani/bodies/{rest}");
        for (scheme, path, key) in [
            (
                KeyScheme::PhantomPain,
                path("rat0/rat0/rat0_idl"),
                0xFC503808414BA3D0,
            ),
            (
                KeyScheme::GroundZeroes,
                path("snap/snapnon/snapnon_q_tn_l90_r"),
                0x00B0A96ADC14A984,
            ),
            (KeyScheme::Pes, "run_2_0".into(), 0x665772244C1C),
        ] {
            assert_eq!(scheme.key(&path), key);
            assert_eq!(KeyScheme::of(key), scheme);
        }
        assert_eq!(str_code64(""), 0xB8A0BF169F98);
    }
}
