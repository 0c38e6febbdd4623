//! The hashes that Fox files store in place of names and paths.

use super::city_hash;

/// The bits of a TPP archive key that come from the path.
pub const PATH_BITS: u64 = (1 << 50) - 1;
/// The bits of a name's hash that are kept.
const NAME_BITS: u64 = (1 << 48) - 1;
/// The codes of the extension `.gani`, in their place at the top of a key.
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
    /// Tells the scheme from the top 16 bits of a key.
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
            Self::PhantomPain => {
                let below_root = path.strip_prefix("/Assets/").unwrap_or(path);
                gani_key(path_code(below_root))
            }
            Self::GroundZeroes => GROUND_ZEROES_EXTENSION + str_code64(path),
            Self::Pes => {
                let name = path.rsplit('/').next().unwrap_or(path);
                str_code64(name)
            }
        }
    }
}

/// The TPP key of a clip, from the path bits alone.
pub fn gani_key(path_code: u64) -> u64 {
    GANI_EXTENSION + (path_code & PATH_BITS)
}

/// The hash by which clips and rigs name bones, units and events.
pub fn str_code32(text: &str) -> u32 {
    str_code64(text) as u32
}

/// The engine's hash of a name. For all that it is called StrCode64, it has 48 bits.
pub fn str_code64(text: &str) -> u64 {
    str_code64_of_terminated(&[text.as_bytes(), &[0]].concat())
}

/// Does the work of [`str_code64`] for a text that already ends in a zero, and allocates nothing.
pub fn str_code64_of_terminated(text: &[u8]) -> u64 {
    let first_byte = text.first().copied().unwrap_or(0);
    let seed = (u64::from(first_byte) << 16) + text.len().saturating_sub(1) as u64;
    city_hash::with_seed(text, seed) & NAME_BITS
}

/// The engine's hash of a path. Its seed is the last eight bytes, last first.
pub(super) fn path_code(text: &str) -> u64 {
    let mut seed = [0; 8];
    for (slot, byte) in seed.iter_mut().zip(text.bytes().rev()) {
        *slot = byte;
    }
    city_hash::with_seed(text.as_bytes(), u64::from_le_bytes(seed))
}

#[cfg(test)]
mod tests {
    use super::*;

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
