//! The notes and stars that the user has put on clips.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use crate::catalog::ClipEntry;
use crate::storage::{digest, extend_digest, folder_of};

const STAND_IN_PREFIX: &str = "file-";

/// What an annotation is kept under. It is stored, so how it is made must never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClipKey {
    /// The game's own key, which is the same in every archive that holds the clip.
    Game(u64),
    /// A digest of the names of the clip, its file and that file's folder, and of its number. It
    /// outlasts an edit of the file and a move of the folder.
    StandIn(u64),
}

impl ClipKey {
    pub fn of(entry: &ClipEntry) -> Self {
        if let Some(key) = entry.key {
            return Self::Game(key);
        }
        let source = &entry.source;
        let place = match source.own_path().map(std::path::absolute) {
            Some(Ok(path)) => {
                let folder = folder_of(&path).file_name().unwrap_or_default();
                format!("{}/{}", folder.display(), source.file_name())
            }
            _ if source.package().is_some() => source.member_path(),
            _ => source.file_name().into(),
        };
        let name = entry.own_name.as_deref().unwrap_or_default();
        let by_name = extend_digest(digest(place), name);
        let number = entry.number.unwrap_or_default() as u64;
        Self::StandIn(extend_digest(by_name, number.to_le_bytes()))
    }
}

impl fmt::Display for ClipKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Game(key) => write!(formatter, "{key:016x}"),
            Self::StandIn(digest) => write!(formatter, "{STAND_IN_PREFIX}{digest:016x}"),
        }
    }
}

impl FromStr for ClipKey {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_prefix(STAND_IN_PREFIX) {
            Some(digits) => u64::from_str_radix(digits, 16).map(Self::StandIn),
            None => u64::from_str_radix(text, 16).map(Self::Game),
        }
    }
}

/// What the user has put on one clip.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Annotation {
    /// The note as it was typed. It is empty if there is none.
    pub note: String,
    pub is_starred: bool,
}

/// The user's notes and stars, on clips that are open and on those that are not.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Annotations {
    pub by_key: HashMap<ClipKey, Annotation>,
}

impl Annotations {
    pub fn get(&self, entry: &ClipEntry) -> Option<&Annotation> {
        if self.by_key.is_empty() {
            return None;
        }
        self.by_key.get(&ClipKey::of(entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::scenes::lid_clip;
    use crate::fixtures::{Scratch, open_sound};

    #[test]
    fn a_stand_in_follows_its_folder_and_is_frozen() {
        let scratch = Scratch::new();
        let key = |name: &str| {
            let library = open_sound(&[scratch.write(name, lid_clip())]);
            ClipKey::of(library.clips().next().unwrap())
        };
        let first = key("old/crate/open.gani");
        assert_eq!(first, key("new/crate/open.gani"));
        assert_ne!(first, key("old/door/open.gani"));
        assert_eq!(first.to_string(), "file-13f75d4f30a9df25");
        assert_eq!(first.to_string().parse(), Ok(first));
    }
}
