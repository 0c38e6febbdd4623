//! The numbers by which a game archive finds a file: a code for its type, and a hash of its path.

use super::hash::{PATH_BITS, path_code, str_code64};

/// The two ways of making a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKeys {
    /// This serves Survive too.
    PhantomPain,
    GroundZeroes,
}

/// An extension, with its code in each game.
struct FileType {
    extension: &'static str,
    phantom_pain: u64,
    ground_zeroes: u64,
}

const fn file_type(extension: &'static str, phantom_pain: u64, ground_zeroes: u64) -> FileType {
    FileType {
        extension,
        phantom_pain,
        ground_zeroes,
    }
}

/// Ground Zeroes has no code for a sixth stream, and no texture that needs one is known.
const NO_CODE: u64 = u64::MAX;

const FILE_TYPES: [FileType; 15] = [
    file_type("fpk", 2629, 5),
    file_type("fpkd", 7594, 6),
    file_type("pftxs", 5727, 58),
    file_type("mtar", 3296, 10),
    file_type("gani", 8074, 11),
    file_type("frig", 2276, 9),
    file_type("fmdl", 4244, 51),
    file_type("frdv", 6588, 25),
    file_type("ftex", 685, 52),
    file_type("1.ftexs", 5720, 96),
    file_type("2.ftexs", 5806, 97),
    file_type("3.ftexs", 2787, 98),
    file_type("4.ftexs", 2038, 99),
    file_type("5.ftexs", 4971, 100),
    file_type("6.ftexs", 2084, NO_CODE),
];

impl FileKeys {
    fn type_shift(self) -> u32 {
        match self {
            Self::PhantomPain => 51,
            Self::GroundZeroes => 52,
        }
    }

    fn code_of(self, file_type: &FileType) -> u64 {
        match self {
            Self::PhantomPain => file_type.phantom_pain,
            Self::GroundZeroes => file_type.ground_zeroes,
        }
    }

    /// Returns the extension of a key's file, if it is of a type that we read.
    pub fn extension_of(self, key: u64) -> Option<&'static str> {
        let code = key >> self.type_shift();
        let file_type = FILE_TYPES.iter().find(|each| self.code_of(each) == code)?;
        Some(file_type.extension)
    }

    /// Returns the key of the file that differs from that of `key` only by its extension.
    pub fn with_extension(self, key: u64, extension: &str) -> Option<u64> {
        let file_type = FILE_TYPES.iter().find(|each| each.extension == extension)?;
        match self.code_of(file_type) {
            NO_CODE => None,
            code => Some(code << self.type_shift() | key & PATH_BITS),
        }
    }

    /// Returns the key of the file at the game path `stem`, which has no extension.
    pub fn key(self, stem: &str, extension: &str) -> Option<u64> {
        let hash = match self {
            Self::PhantomPain => path_code(stem.strip_prefix("/Assets/").unwrap_or(stem)),
            Self::GroundZeroes => str_code64(stem),
        };
        self.with_extension(hash, extension)
    }
}

/// Clears the bit of a key that tools set in different ways, so that keys can be compared.
pub fn comparable(key: u64) -> u64 {
    key & !(PATH_BITS + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_the_key_that_the_games_store() {
        let package = "/Assets/tpp/pack/player/fova/plfova_cmf0_main0_def_v00";
        let key = FileKeys::PhantomPain.key(package, "fpk").unwrap();
        assert_eq!(key, 0x522B_D17A_D750_C740);
        assert_eq!(FileKeys::PhantomPain.extension_of(key), Some("fpk"));

        let mission = "/Assets/tpp/pack/mission/extra/e20010/e20010";
        let key = FileKeys::GroundZeroes.key(mission, "fpk").unwrap();
        assert_eq!(key, 0x0050_8E9F_C859_9269);
        let pack = FileKeys::GroundZeroes.with_extension(key, "pftxs");
        assert_eq!(pack, Some(0x03A0_8E9F_C859_9269));
    }
}
