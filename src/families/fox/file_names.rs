//! Reads the names that MtarTool gives the files of clips, and paths in the game.

use crate::families::file_naming::{FileNaming, KeyBits};
use crate::formats::dictionary;
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::{KeyScheme, PATH_BITS};

/// MtarTool leaves this many digits of a PES key, and more of any other.
const FEWEST_DIGITS: usize = 8;
const BITS_PER_DIGIT: usize = 4;

pub fn read(text: &str) -> FileNaming {
    let place = dictionary::without_extension(text.trim_matches('"')).replace('\\', "/");
    let stem = place.rsplit('/').next().unwrap_or_default();
    let name = clip_name::without_number(stem);
    let game_path = dictionary::game_path(&place).and_then(|path| clip_name::game_path(&path));

    let mut keys = Vec::from_iter(spelled_key(name));
    let mut add_key = |scheme: KeyScheme, hashed: &str| {
        keys.push(KeyBits {
            value: scheme.key(hashed),
            mask: PATH_BITS,
        });
    };
    add_key(KeyScheme::Pes, name);
    if let Some(path) = &game_path {
        add_key(KeyScheme::PhantomPain, path);
        add_key(KeyScheme::GroundZeroes, path);
    }
    FileNaming {
        stem: stem.into(),
        name: if name == text {
            None
        } else {
            Some(name.into())
        },
        game_path,
        keys,
    }
}

/// Returns the low bits of the key, if `name` is those in hexadecimal.
fn spelled_key(name: &str) -> Option<KeyBits> {
    if name.len() < FEWEST_DIGITS {
        return None;
    }
    let value = u64::from_str_radix(name, 16).ok()?;
    let bit_count = (name.len() * BITS_PER_DIGIT).min(PATH_BITS.count_ones() as usize);
    Some(KeyBits {
        value,
        mask: (1 << bit_count) - 1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAT: u64 = 0xFC50_3808_414B_A3D0;
    const RAT_PATH: &str = "/Assets/tpp/motion/SI_game/fani/bodies/rat0/rat0/rat0_idl";

    fn stands_for(text: &str, key: u64) -> bool {
        read(text).keys.iter().any(|bits| bits.are_in(key))
    }

    #[test]
    fn a_hash_or_a_path_gives_the_key_in_every_spelling() {
        let on_disk = RAT_PATH
            .replace("rat0_idl", "0003_rat0_idl")
            .replace('/', "\\");
        for text in [
            "3808414ba3d0",
            "0003_3808414BA3D0.GANI",
            RAT_PATH,
            &format!("{}.gani", &RAT_PATH[1..]),
            &format!("\"D:\\my mod\\Rat_mtar{on_disk}.gani\""),
        ] {
            assert!(stands_for(text, RAT), "{text}");
            assert!(stands_for(text, RAT | 1 << 50), "{text}");
            assert!(!stands_for(text, RAT + 1), "{text}");
        }
    }

    #[test]
    fn the_other_games_keys_are_found_too() {
        let path = "/Assets/tpp/motion/SI_game/fani/bodies/snap/snapnon/snapnon_q_tn_l90_r";
        assert!(stands_for(path, 0x00B0_A96A_DC14_A984));
        assert!(stands_for("6adc14a984.gani", 0x00B0_A96A_DC14_A984));
        assert!(stands_for("run_2_0.gani", 0x6657_7224_4C1C));
        assert!(!stands_for("a3d0", RAT));
    }
}
