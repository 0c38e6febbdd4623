//! The names behind Fox Engine's hashes.

use std::sync::Arc;

use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use super::built_in;
use crate::catalog::{ClipEntry, Names};
use crate::families::demo::{DEMO_CLIPS, DEMO_FOLDER};
use crate::formats::fox::fpk;
use crate::formats::fox::hash::{KeyScheme, PATH_BITS, str_code32};
use crate::storage::digest;

/// Names of tracks, events, motion points and mesh groups that recur throughout the games.
const COMMON_WORDS: &str = "
    RIG_ROOT MOVE Normal ag sd fx vo cc
    TensionController TENSION_CHEEKL TENSION_CHEEKR TENSION_NECK
    MTEV_AG_SYNC_L MTEV_AG_SYNC_R
    MTEV_FOOT_START_L MTEV_FOOT_START_R MTEV_FOOT_STOP_L MTEV_FOOT_STOP_R
    left_foot_ground right_foot_ground left_foot_leave right_foot_leave
    rattle_suit rattle_weapon move FX_CREATE_EFFECT_WITH_SKL
    MTP_CQC MTP_CAMERA_A MTP_CHEST_A MTP_ADJUST_CHEST MTP_ADJUST_HEAD
    MTP_HORSE_ROOT MTP_VEHICLE_ROOT
    SKL_000_ROOT SKL_001_BODY MESH_ROOT MESH_body";

/// Names of events and of their arguments, found by hashing likely words. Each has its hash in
/// retail clips whose motion bears it out.
const INFERRED_WORDS: &str = "
    MTEV_CQC_DAMAGE MTEV_HIT MTEV_HIT_WALL MTEV_RAGDOLL MTEV_SET_FACIAL MTEV_ENABLE_SUB_COLLISION
    MTEV_AG_START MTEV_AG_START_L MTEV_AG_START_R MTEV_SYNC_L MTEV_SYNC_R MTEV_CC_ACTION
    CqcThrow Cqc Hold Stand Squat Crawl damage_l damage_light damage_heavy faint
    chest_down chest_ground chest_move chest_swing cloth hand_swing move_swing turn_move
    down_body down_impact down_knee ground_knee knee body_hit_wall left_hand_ground
    jump jump_start jump_end jump_swing kick_hit punch_hit foot_impact water";

/// Each of these has motion points such as `MTP_HEAD_A`, lettered from A to C.
const POINT_SITES: [&str; 7] = [
    "GLOBAL", "HEAD", "WAIST", "LHAND", "RHAND", "LFOOT", "RFOOT",
];

const KEY_SCHEMES: [KeyScheme; 3] = [
    KeyScheme::PhantomPain,
    KeyScheme::GroundZeroes,
    KeyScheme::Pes,
];

/// Adds a dictionary's lines. Each is a clip's path, or a plain name of a clip, bone or event.
pub fn add_lines(lines: &[String], names: &mut Names) {
    for line in lines {
        let text: Arc<str> = line.as_str().into();
        if !line.contains('/') {
            names.add_word(str_code32(line), text.clone());
        }
        // Only the dictionary of packages' members has extensions.
        if line.contains('.') {
            names.add_path(short_digest(Md5::digest(line).into()), text.clone());
        }
        // A dictionary does not say which game it is for.
        for scheme in KEY_SCHEMES {
            names.add_path(scheme.key(line) & PATH_BITS, text.clone());
        }
    }
}

pub fn add_built_in(names: &mut Names) {
    let mut add_word = |word: &str| names.add_word(str_code32(word), word.into());
    for words in [COMMON_WORDS, INFERRED_WORDS] {
        for word in words.split_whitespace() {
            add_word(word);
        }
    }
    for site in POINT_SITES {
        for letter in ['A', 'B', 'C'] {
            add_word(&format!("MTP_{site}_{letter}"));
        }
    }
    for bone in built_in::bone_names() {
        add_word(&bone);
        add_word(&format!("RIG_{bone}"));
    }
    add_lines(
        &DEMO_CLIPS.map(|clip| format!("{DEMO_FOLDER}{clip}")),
        names,
    );
}

pub fn path_of_key(names: &Names, key: u64) -> Option<&str> {
    names.path(key & PATH_BITS)
}

/// Returns the clip's name, if a dictionary or its file tells it.
pub fn clip_name<'a>(names: &'a Names, entry: &'a ClipEntry) -> Option<&'a str> {
    match entry.key.and_then(|key| path_of_key(names, key)) {
        Some(path) => path.rsplit('/').next(),
        None => entry.own_name.as_deref(),
    }
}

/// A member's path as its package stores it.
///
/// Ground Zeroes scrambles many of these. Only the extension, and sometimes the file's name, is
/// left of the true path, together with its MD5.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredPath {
    text: String,
    /// The first half of the true path's MD5, if the text is scrambled.
    scrambled_from: Option<u64>,
}

fn short_digest(md5: [u8; 16]) -> u64 {
    (u128::from_be_bytes(md5) >> 64) as u64
}

impl StoredPath {
    pub fn plain(text: String) -> Self {
        Self {
            text,
            scrambled_from: None,
        }
    }

    pub fn of_member(member: fpk::Member) -> Self {
        // Some packers leave the MD5 out or get it wrong, so a path that looks whole is trusted.
        let is_printable = |letter: char| letter.is_ascii() && !letter.is_ascii_control();
        let looks_whole =
            member.path.starts_with("/Assets/") && member.path.chars().all(is_printable);
        let is_scrambled = !looks_whole
            && member.path_digest != [0; 16]
            && member.path_digest != <[u8; 16]>::from(Md5::digest(&member.path));
        Self {
            text: member.path,
            scrambled_from: if is_scrambled {
                Some(short_digest(member.path_digest))
            } else {
                None
            },
        }
    }

    /// Returns the best path that there is: the true one, or a file name, or else the digest.
    pub fn resolved(&self, names: &Names) -> String {
        let Some(digest) = self.scrambled_from else {
            return self.text.clone();
        };
        if let Some(path) = names.path(digest) {
            return path.into();
        }
        let file_name = self.text.rsplit('/').next().unwrap_or_default();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
        if file_name.chars().all(is_plain) {
            return file_name.into();
        }
        let extension = file_name.rsplit('.').next().unwrap_or_default();
        format!("{digest:016x}.{extension}")
    }

    /// Returns a number for the path if it means one file throughout the game. PES also stores bare
    /// file names, which mean another file in each package.
    pub fn digest_in_game(&self) -> Option<u64> {
        match self.scrambled_from {
            Some(digest) => Some(digest),
            None if self.text.starts_with('/') => Some(digest(&self.text)),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::dictionary;
    use crate::formats::text::{decode, tests::as_saved};

    #[test]
    fn a_dictionary_reads_the_same_however_it_was_saved() {
        let text =
            "/Assets/tpp/a/first  \n\n\t\\Assets\\tpp\\a\\second.gani\nSKL_500_TEST\nrun_2_0";
        for bytes in as_saved(text) {
            let mut names = Names::default();
            add_lines(&dictionary::read(&decode(&bytes)).unwrap(), &mut names);

            let first = KeyScheme::PhantomPain.key("/Assets/tpp/a/first") | 1 << 50;
            let second = KeyScheme::GroundZeroes.key("/Assets/tpp/a/second");
            assert_eq!(path_of_key(&names, first), Some("/Assets/tpp/a/first"));
            assert_eq!(path_of_key(&names, second), Some("/Assets/tpp/a/second"));
            assert_eq!(path_of_key(&names, 0x665772244C1C), Some("run_2_0"));
            assert_eq!(names.word(str_code32("SKL_500_TEST")), "SKL_500_TEST");
        }
    }

    #[test]
    fn common_words_need_no_dictionary() {
        let mut names = Names::default();
        add_built_in(&mut names);
        for (hash, word) in [
            (0xA8CE0F57, "RIG_SKL_000_WAIST"),
            (0x3450F814, "MTEV_AG_SYNC_L"),
            (0x632C5C53, "MTP_RHAND_A"),
            (0x3FDAF4BC, "SKL_216_RF53"),
            (0x39BC5D3E, "RIG_sk_root_hip"),
            (0x1951F0E7, "MTEV_CQC_DAMAGE"),
            (7, "00000007"),
        ] {
            assert_eq!(names.word(hash), word);
        }
    }
}
