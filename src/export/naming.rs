//! File names from text that came out of files, which can be anything.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// In bytes; it leaves room for a number and an extension within what file systems allow.
const LONGEST_NAME: usize = 200;
const DEEPEST_PATH: usize = 24;

/// One path component that means only itself, on every system.
pub fn safe_name(text: &str) -> String {
    let mut name = text.replace(
        |character: char| character.is_control() || "<>:\"/\\|?*".contains(character),
        "_",
    );
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    let name = name.trim_matches(['.', ' ']);
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_uppercase();
    let is_port = stem.len() == 4
        && (stem.starts_with("COM") || stem.starts_with("LPT"))
        && stem.ends_with(|last: char| last.is_ascii_digit());
    if name.is_empty() || is_port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) {
        format!("_{name}")
    } else {
        name.into()
    }
}

/// A game path as folders that stay below whatever they are joined to.
pub fn safe_path(text: &str) -> PathBuf {
    text.split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .take(DEEPEST_PATH)
        .map(safe_name)
        .collect()
}

/// Hands out names that differ even where letter case does not count.
#[derive(Debug, Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn claim(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            name = format!(
                "{wish}_{}",
                self.repeats
                    .entry(wish.to_lowercase())
                    .and_modify(|count| *count += 1)
                    .or_insert(2)
            );
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_the_folder() {
        assert_eq!(
            ["../../x", "C:\\y", "..", "nul.txt", "Material #1: a"].map(safe_name),
            ["_.._x", "C__y", "_", "_nul.txt", "Material #1_ a"]
        );
        assert_eq!(
            safe_path("/Assets/../../etc\\a"),
            ["Assets", "_", "_", "etc", "a"].iter().collect::<PathBuf>()
        );
    }

    #[test]
    fn repeated_names_are_numbered() {
        let mut names = UniqueNames::default();
        assert_eq!(
            ["a", "a_2", "A", "a"].map(|wish| names.claim(wish)),
            ["a", "a_2", "A_3", "a_4"]
        );
    }
}
