//! Finds the names that events, motion points and bones have on the other side of the body.

use crate::anim::Figure;
use crate::catalog::Names;
use crate::formats::fox::hash::{str_code32, str_code64};

/// The words of a name that tell a side, each beside its opposite.
const SIDE_WORDS: [[&str; 2]; 5] = [
    ["left", "right"],
    ["L", "R"],
    ["l", "r"],
    ["LHAND", "RHAND"],
    ["LFOOT", "RFOOT"],
];

/// What is known of left and right. Clips store only hashes, so a name that no dictionary has
/// stays as it is.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub names: &'a Names,
    pub figure: &'a Figure,
}

impl Sides<'_> {
    /// The hash of an event's or a motion point's name on the other side.
    pub fn other_name(&self, hash: u32) -> u32 {
        match self.other_text(hash) {
            Some(text) => str_code32(&text),
            None => hash,
        }
    }

    /// The hash of the bone's counterpart. Anything that is no bone of the figure is its own.
    pub fn other_bone(&self, hash: u32) -> u32 {
        let skeleton = &self.figure.skeleton;
        let Some(bone) = skeleton.find(hash) else {
            return hash;
        };
        let mate = self.figure.mates()[bone];
        skeleton.bones()[mate].hash.unwrap_or(hash)
    }

    /// The same for the argument of an event, which can name a bone or a sound.
    pub fn other_argument(&self, hash: u64) -> u64 {
        let short_hash = hash as u32;
        let bone = self.other_bone(short_hash);
        let text = if bone == short_hash {
            self.other_text(short_hash)
        } else {
            self.names.known(bone).map(String::from)
        };
        match text {
            Some(text) => str_code64(&text),
            None => hash,
        }
    }

    fn other_text(&self, hash: u32) -> Option<String> {
        with_sides_swapped(self.names.known(hash)?)
    }
}

/// Returns `name` with left and right swapped, or `None` if it tells no side.
fn with_sides_swapped(name: &str) -> Option<String> {
    let mut words: Vec<&str> = name.split('_').collect();
    for word in &mut words {
        if let Some([left, right]) = SIDE_WORDS.iter().find(|pair| pair.contains(word)) {
            *word = if word == left { right } else { left };
        }
    }
    let swapped = words.join("_");
    if swapped == name { None } else { Some(swapped) }
}
