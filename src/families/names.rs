//! Names for hashes: a built-in vocabulary, and the user's dictionaries.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::{DEMO_CLIPS, DEMO_FOLDER};
use crate::families::fox::built_in;
use crate::formats::fox::hash::{KeyScheme, PATH_BITS, str_code32};

const WORDS: &str = "RIG_ROOT MOVE Normal ag sd fx vo cc TensionController TENSION_CHEEKL TENSION_CHEEKR TENSION_NECK \
    MTEV_AG_SYNC_L MTEV_AG_SYNC_R MTEV_FOOT_START_L MTEV_FOOT_START_R MTEV_FOOT_STOP_L MTEV_FOOT_STOP_R \
    left_foot_ground right_foot_ground left_foot_leave right_foot_leave rattle_suit rattle_weapon move \
    FX_CREATE_EFFECT_WITH_SKL MTP_CQC MTP_CAMERA_A MTP_CHEST_A MTP_ADJUST_CHEST MTP_ADJUST_HEAD MTP_HORSE_ROOT \
    MTP_VEHICLE_ROOT SKL_000_ROOT SKL_001_BODY MESH_ROOT MESH_body";
const POINT_SITES: [&str; 7] = [
    "GLOBAL", "HEAD", "WAIST", "LHAND", "RHAND", "LFOOT", "RFOOT",
];

static VOCABULARY: LazyLock<HashMap<u32, String>> = LazyLock::new(|| {
    let points = POINT_SITES
        .into_iter()
        .flat_map(|site| ["A", "B", "C"].map(|letter| format!("MTP_{site}_{letter}")));
    let bones = built_in::bone_names().flat_map(|bone| [format!("RIG_{bone}"), bone]);
    WORDS
        .split_whitespace()
        .map(String::from)
        .chain(points)
        .chain(bones)
        .map(|word| (str_code32(&word), word))
        .collect()
});

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Names {
    words: Arc<HashMap<u32, Arc<str>>>,
    /// By the bits of the key that come from the path.
    paths: Arc<HashMap<u64, Arc<str>>>,
}

impl Default for Names {
    fn default() -> Self {
        Self::of(DEMO_CLIPS.map(|clip| format!("{DEMO_FOLDER}{clip}")))
    }
}

impl Names {
    /// Only what `entries` name. Each is a clip's path, or a plain name.
    pub fn of(entries: impl IntoIterator<Item = String>) -> Self {
        let mut words = HashMap::new();
        let mut paths = HashMap::new();
        for entry in entries {
            let entry: Arc<str> = entry.into();
            if !entry.contains('/') {
                words.insert(str_code32(&entry), entry.clone());
            }
            for scheme in [
                KeyScheme::PhantomPain,
                KeyScheme::GroundZeroes,
                KeyScheme::Pes,
            ] {
                paths.insert(scheme.key(&entry) & PATH_BITS, entry.clone());
            }
        }
        Self {
            words: Arc::new(words),
            paths: Arc::new(paths),
        }
    }

    pub fn learn(&mut self, other: &Self) {
        Arc::make_mut(&mut self.words)
            .extend(other.words.iter().map(|(hash, word)| (*hash, word.clone())));
        Arc::make_mut(&mut self.paths)
            .extend(other.paths.iter().map(|(key, path)| (*key, path.clone())));
    }

    /// Whether an entry has this hash. The built-in vocabulary does not count.
    pub fn has_word(&self, hash: u32) -> bool {
        self.words.contains_key(&hash)
    }

    pub fn clip_path(&self, key: u64) -> Option<&str> {
        self.paths.get(&(key & PATH_BITS)).map(|path| &**path)
    }

    pub fn known(&self, hash: u32) -> Option<&str> {
        VOCABULARY
            .get(&hash)
            .map(String::as_str)
            .or_else(|| self.words.get(&hash).map(|word| &**word))
    }

    /// The name, or else the hash in hexadecimal.
    pub fn word(&self, hash: u32) -> String {
        self.known(hash)
            .map_or_else(|| format!("{hash:08x}"), String::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::{decode, tests::as_saved};

    #[test]
    fn a_dictionary_reads_the_same_however_it_was_saved() {
        for bytes in as_saved(
            "/Assets/tpp/a/first  \n\n\t\\Assets\\tpp\\a\\second.gani\nSKL_500_TEST\nrun_2_0",
        ) {
            let names = Names::of(crate::formats::dictionary::read(&decode(&bytes)).unwrap());
            assert_eq!(
                names.clip_path(KeyScheme::PhantomPain.key("/Assets/tpp/a/first") | 1 << 50),
                Some("/Assets/tpp/a/first")
            );
            assert_eq!(
                names.clip_path(KeyScheme::GroundZeroes.key("/Assets/tpp/a/second")),
                Some("/Assets/tpp/a/second")
            );
            assert_eq!(names.clip_path(0x665772244C1C), Some("run_2_0"));
            assert_eq!(names.word(str_code32("SKL_500_TEST")), "SKL_500_TEST");
        }
    }

    #[test]
    fn the_vocabulary_needs_no_dictionary() {
        let words = [
            0xA8CE0F57, 0x3450F814, 0x632C5C53, 0x3FDAF4BC, 0x39BC5D3E, 7,
        ]
        .map(|hash| Names::default().word(hash));
        assert_eq!(
            words,
            [
                "RIG_SKL_000_WAIST",
                "MTEV_AG_SYNC_L",
                "MTP_RHAND_A",
                "SKL_216_RF53",
                "RIG_sk_root_hip",
                "00000007"
            ]
        );
    }
}
