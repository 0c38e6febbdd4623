//! The paths under which clips can be added.

use crate::formats::limits;

/// The folders of `/Assets` that the games hash their own files' paths in.
const GAME_FOLDERS: [&str; 6] = ["tpp", "mgo", "ssd", "sh", "fox", "fox_export"];
const EXAMPLE: &str = "/Assets/tpp/motion/mine/my_walk";

/// Returns `typed` as a dictionary would list it, or says why no clip can have that path.
pub fn checked(typed: &str) -> Result<String, String> {
    let with_slashes = typed.trim().replace('\\', "/");
    let path = with_slashes.strip_suffix(".gani").unwrap_or(&with_slashes);
    let path = path.strip_prefix('/').unwrap_or(path);
    let parts: Vec<&str> = path.split('/').collect();
    if !matches!(parts[..], ["Assets", folder, _, ..] if GAME_FOLDERS.contains(&folder)) {
        return Err(format!(
            "a clip's path must lie in one of the game's folders, as {EXAMPLE} does"
        ));
    }
    if parts.contains(&"") {
        return Err(format!(
            "the path lacks a name before or after a slash: write it like {EXAMPLE}"
        ));
    }
    let is_allowed = |letter: &char| letter.is_ascii_alphanumeric() || "_/".contains(*letter);
    if let Some(letter) = path.chars().find(|letter| !is_allowed(letter)) {
        return Err(format!(
            "the path has {letter:?} in it: use only the letters a to z, digits and _"
        ));
    }
    let path = format!("/{path}");
    match limits::PATH_BYTES.check(path.len()) {
        Ok(_) => Ok(path),
        Err(error) => Err(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_taken_however_it_was_typed() {
        for typed in [EXAMPLE, " Assets\\tpp\\motion\\mine\\my_walk.gani "] {
            assert_eq!(checked(typed).unwrap(), EXAMPLE);
        }
    }

    #[test]
    fn a_path_that_the_game_cannot_ask_for_is_refused() {
        for (typed, cause) in [
            ("my_walk", "game's folders"),
            ("/Assets/mine/walk", "game's folders"),
            ("/Assets/tpp", "game's folders"),
            ("/Assets/tpp/motion/", "lacks a name"),
            ("/Assets/tpp/my walk", "' '"),
            ("/Assets/tpp/../walk", "'.'"),
        ] {
            assert!(checked(typed).unwrap_err().contains(cause), "{typed}");
        }
    }
}
