//! File names from text that came out of files, which can be anything.

use std::collections::{HashMap, HashSet};

/// This many bytes leave room for a number and an extension within what file systems allow.
const LONGEST_NAME: usize = 200;
const DEEPEST_PATH: usize = 24;
/// Windows allows none of these in a name.
const FORBIDDEN_CHARACTERS: &str = "<>:\"/\\|?*";

/// One path component that means only itself, on every system.
pub fn safe_name(text: &str) -> String {
    let mut name = text.replace(is_forbidden, "_");
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() || is_windows_device(name) {
        format!("_{name}")
    } else {
        name.into()
    }
}

/// A game path as folders that stay below whatever they are joined to, with `/` between them.
pub fn safe_path(text: &str) -> String {
    let parts: Vec<String> = text
        .split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .take(DEEPEST_PATH)
        .map(safe_name)
        .collect();
    parts.join("/")
}

fn is_forbidden(character: char) -> bool {
    character.is_control() || FORBIDDEN_CHARACTERS.contains(character)
}

/// Windows takes such a name for a device, whatever its extension.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    matches!(
        stem.trim_end().to_ascii_uppercase().as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// Hands out names that differ even where letter case does not count.
#[derive(Debug, Default)]
pub struct UniqueNames {
    /// Every name handed out, in lower case.
    taken: HashSet<String>,
    /// The last number put after each repeated name, so that no number is tried twice.
    last_numbers: HashMap<String, usize>,
}

impl UniqueNames {
    /// Returns `wanted` if it is still free, and otherwise `wanted_2`, `wanted_3` and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            let number = self.last_numbers.entry(wanted.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_the_folder() {
        assert_eq!(safe_name("../../x"), "_.._x");
        assert_eq!(safe_name("C:\\y"), "C__y");
        assert_eq!(safe_name(".."), "_");
        assert_eq!(safe_name("Material #1: a"), "Material #1_ a");
        assert_eq!(safe_path("/Assets/../../etc\\a"), "Assets/_/_/etc/a");
    }

    #[test]
    fn names_are_no_windows_devices() {
        assert_eq!(safe_name("nul.txt"), "_nul.txt");
        assert_eq!(safe_name("Com1"), "_Com1");
        assert_eq!(safe_name("com10"), "com10");
    }

    #[test]
    fn repeated_names_are_numbered() {
        let mut names = UniqueNames::default();
        assert_eq!(names.claim("a"), "a");
        assert_eq!(names.claim("a_2"), "a_2");
        assert_eq!(names.claim("A"), "A_3");
        assert_eq!(names.claim("a"), "a_4");
    }
}
