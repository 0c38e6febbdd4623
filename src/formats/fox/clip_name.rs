//! The names that clips have as files, in the folder that MtarTool unpacks an archive into.
//!
//! A clip lies at its game path or, if that is not known, is named after its key. Its number may
//! come first, as in `0007_`.

use super::hash::{GROUND_ZEROES_EXTENSION, KeyScheme, gani_key};

/// What is left of a TPP key without the code of its extension: 50 bits of path, and a flag.
const KEY_BITS: u64 = (1 << 51) - 1;
/// The hexadecimal digits of a whole key, and of the 48-bit hash in a Ground Zeroes or PES key.
const WHOLE_KEY_DIGITS: usize = 16;
const HASH_DIGITS: usize = 12;
const NUMBER_DIGITS: usize = 4;

/// The name of a clip whose path is not known. MtarTool puts the extension's code in front of it,
/// so all 16 digits would overflow.
pub fn of_key(key: u64) -> String {
    match KeyScheme::of(key) {
        KeyScheme::PhantomPain => format!("{:010x}", key & KEY_BITS),
        KeyScheme::GroundZeroes | KeyScheme::Pes => format!("{:012x}", key & KEY_BITS),
    }
}

/// The number that `MtarTool -n` has put in front of `name`.
pub fn number(name: &str) -> Option<usize> {
    let (digits, _) = name.split_once('_')?;
    if digits.len() != NUMBER_DIGITS {
        return None;
    }
    digits.parse().ok()
}

pub fn without_number(name: &str) -> &str {
    match name.split_once('_') {
        Some((_, rest)) if number(name).is_some() => rest,
        _ => name,
    }
}

/// The game path of the clip at `place`, which is its path in the folder, with `/` between the
/// parts and no extension.
pub fn game_path(place: &str) -> Option<String> {
    let (folder, name) = place.trim_start_matches('/').rsplit_once('/')?;
    if folder.split('/').next() != Some("Assets") {
        return None;
    }
    Some(format!("/{folder}/{}", without_number(name)))
}

/// The key of the clip at `place`, as far as its name tells.
pub fn key(place: &str, scheme: KeyScheme) -> Option<u64> {
    if let Some(path) = game_path(place) {
        return Some(scheme.key(&path));
    }
    let name = place.rsplit('/').next()?;
    let spelled_key = key_from_digits(without_number(name), scheme);
    if spelled_key.is_none() && scheme == KeyScheme::Pes {
        // PES hashes the bare name, so no folders are needed.
        return Some(scheme.key(name));
    }
    spelled_key
}

/// Undoes [`of_key`]. It also takes a key that is written in full.
fn key_from_digits(digits: &str, scheme: KeyScheme) -> Option<u64> {
    let bits = u64::from_str_radix(digits, 16).ok()?;
    match (scheme, digits.len()) {
        (_, WHOLE_KEY_DIGITS) | (KeyScheme::Pes, HASH_DIGITS) => Some(bits),
        (KeyScheme::PhantomPain, 10..=13) => Some(gani_key(0) | (bits & KEY_BITS)),
        // MtarTool itself cuts such a key to 10 digits, from which it cannot be recovered.
        (KeyScheme::GroundZeroes, HASH_DIGITS) => Some(GROUND_ZEROES_EXTENSION | bits),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_any_game_comes_back_from_a_name_that_mtartool_can_read() {
        for stored in [
            0xFC50_3808_414B_A3D0,
            0xFC54_0000_0000_0001,
            0xFC50_0000_0000_0001,
            0x00B0_0A6A_DC14_A984,
            0x0657_7224_4C1C,
        ] {
            let name = of_key(stored);
            assert!(name.len() <= 13);
            assert_eq!(key(&name, KeyScheme::of(stored)), Some(stored));
            assert_eq!(
                key(&format!("0007_{name}"), KeyScheme::of(stored)),
                Some(stored)
            );
        }
    }
}
