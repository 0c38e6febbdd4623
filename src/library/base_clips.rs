//! Finds the clip that an additive clip is likely to be laid over.

use std::collections::HashMap;

use crate::catalog::ClipId;

/// These words mark a name as that of an additive clip.
const ADDITIVE_WORDS: [&str; 2] = ["add", "additive"];

/// What an additive clip plays over, when it plays alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BaseChoice {
    /// Its partner by name, or else an idle, or else the rest pose.
    #[default]
    Automatic,
    RestPose,
    Clip(ClipId),
}

/// The clips of one archive that could serve as a base, by the words of their names.
#[derive(Debug)]
pub struct BaseIndex<Id> {
    by_words: HashMap<Vec<String>, Id>,
    /// The words of each name that has "idle" in it.
    idles: Vec<Vec<String>>,
}

impl<Id: Copy> BaseIndex<Id> {
    pub fn new(clips: impl Iterator<Item = (Id, impl AsRef<str>)>) -> Self {
        let mut by_words = HashMap::new();
        let mut idles = Vec::new();
        for (id, name) in clips {
            let words = words_of(name.as_ref());
            // A clip that is called additive is rarely a whole pose, even if it is not marked.
            if words.iter().any(|word| is_additive_word(word)) {
                continue;
            }
            if words.iter().any(|word| word.contains("idle")) {
                idles.push(words.clone());
            }
            by_words.entry(words).or_insert(id);
        }
        Self { by_words, idles }
    }

    /// The clip whose name is `name` without "add", or the start of that. Failing that, it is the
    /// idle that shares the most words with it and has the fewest others.
    pub fn likely_base(&self, name: &str) -> Option<Id> {
        let mut words = words_of(name);
        words.retain(|word| !is_additive_word(word));
        for length in (1..=words.len()).rev() {
            if let Some(partner) = self.by_words.get(&words[..length]) {
                return Some(*partner);
            }
        }
        let idle = self.idles.iter().min_by_key(|idle| {
            let shared = idle.iter().filter(|word| words.contains(word)).count();
            let letters: usize = idle.iter().map(String::len).sum();
            (std::cmp::Reverse(shared), idle.len(), letters)
        })?;
        self.by_words.get(idle).copied()
    }
}

fn words_of(name: &str) -> Vec<String> {
    name.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn is_additive_word(word: &str) -> bool {
    ADDITIVE_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partner_goes_before_the_most_alike_idle() {
        let names = [
            "crouch_idle_rifle",
            "stand_idle_rifle",
            "Idle",
            "Stand_Reload_1p",
            "jump",
            "idle_add",
        ];
        let index = BaseIndex::new(names.into_iter().map(|name| (name, name)));
        let base = |name| index.likely_base(name).unwrap();
        assert_eq!(base("stand_reload_add_1p"), "Stand_Reload_1p");
        assert_eq!(base("jump_lean_additive"), "jump");
        assert_eq!(base("stand_fire_rifle_add"), "stand_idle_rifle");
        assert_eq!(base("flinch"), "Idle");

        let no_idle = BaseIndex::new([(0, "walk")].into_iter());
        assert_eq!(no_idle.likely_base("flinch"), None);
    }
}
