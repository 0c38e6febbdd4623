//! The names by which a model's reference to a texture is matched with a file.

use crate::formats::fox::file_key::FileKeys;
use crate::formats::fox::fmdl::TextureReference;
use crate::formats::fox::hash::{PATH_BITS, str_code32};

const GAME_ROOT: &str = "/Assets/";
const PES_ROOT: &str = "/Assets/pes16/";
/// A hashed name is that of the artist's file, which has one of these extensions.
const ARTWORK_EXTENSIONS: [&str; 2] = ["tga", "psd"];
/// An unpacker names a file by its key if it lacks the path. A shorter name is only a word.
const FEWEST_KEY_DIGITS: usize = 9;

/// One of the names of a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alias {
    /// The hash of its path in the game, as The Phantom Pain makes it.
    Path(u64),
    /// The hash of the name of the artist's file.
    Name(u32),
}

impl Alias {
    pub fn of_key(key: u64) -> Self {
        Self::Path(key & PATH_BITS)
    }

    /// `path` has no extension.
    pub fn of_game_path(path: &str) -> Option<Self> {
        FileKeys::PhantomPain.key(path, "ftex").map(Self::of_key)
    }

    /// The alias that stands for `stem` in any letter case.
    fn of_stem(stem: &str) -> Self {
        Self::Name(str_code32(&stem.to_ascii_lowercase()))
    }

    /// Lists what `reference` may be found under, the surest first.
    pub fn all_of_reference(reference: &TextureReference) -> Vec<Self> {
        match reference {
            TextureReference::Key { key, name_hash } => {
                vec![Self::of_key(*key), Self::Name(*name_hash)]
            }
            TextureReference::Path { folder, stem } => {
                let mut aliases = Vec::from_iter(Self::of_game_path(&format!("{folder}{stem}")));
                aliases.push(Self::of_stem(stem));
                aliases
            }
        }
    }

    /// Lists what the file called `stem` in `folder` may be asked for as.
    pub fn all_of_file(folder: &str, stem: &str) -> Vec<Self> {
        let mut aliases = vec![Self::of_stem(stem)];
        for extension in ARTWORK_EXTENSIONS {
            aliases.push(Self::Name(str_code32(&format!("{stem}.{extension}"))));
        }
        let path = format!("/{folder}/{stem}");
        if let Some((_, rest)) = path.rsplit_once(GAME_ROOT) {
            aliases.extend(Self::of_game_path(&format!("{GAME_ROOT}{rest}")));
        }
        if stem.len() >= FEWEST_KEY_DIGITS
            && let Ok(key) = u64::from_str_radix(stem, 16)
        {
            aliases.push(Self::of_key(key));
        }
        aliases
    }
}

/// Returns the path of one of a texture's files from the root of the game, if the model tells it.
pub fn relative_path(reference: &TextureReference, extension: &str) -> Option<String> {
    let TextureReference::Path { folder, stem } = reference else {
        return None;
    };
    match folder.strip_prefix(PES_ROOT) {
        Some(rest) => Some(format!("Asset/{rest}#windx11/{stem}.{extension}")),
        None => {
            let rest = folder.strip_prefix(GAME_ROOT)?;
            Some(format!("Assets/{rest}{stem}.{extension}"))
        }
    }
}

/// Returns the key of one of a texture's files, in a game that makes its keys as `keys` does.
pub fn key_in_game(reference: &TextureReference, keys: FileKeys, extension: &str) -> Option<u64> {
    match reference {
        TextureReference::Key { key, .. } => keys.with_extension(*key, extension),
        TextureReference::Path { folder, stem } => keys.key(&format!("{folder}{stem}"), extension),
    }
}
