//! Puts messages and file names into words for the window.

use std::collections::HashMap;

pub use crate::formats::text::sentence;

/// A name to show for a file, and the whole path of that file.
pub struct NamedPath<'a> {
    pub name: &'a str,
    pub path: &'a str,
}

/// Each file's name, behind as many of its folders as it takes to tell it from the others.
pub fn distinct_names(files: &[NamedPath]) -> Vec<String> {
    let mut names: Vec<String> = files.iter().map(|file| file.name.into()).collect();
    for folders_up in 1.. {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for name in &names {
            *uses.entry(name.clone()).or_default() += 1;
        }
        let mut has_grown = false;
        for (name, file) in names.iter_mut().zip(files) {
            if uses[name] > 1
                && let Some(folder) = file.path.rsplit(['/', '\\']).nth(folders_up)
            {
                *name = format!("{folder}/{name}");
                has_grown = true;
            }
        }
        if !has_grown {
            break;
        }
    }
    names
}

/// The last part of each path, behind as many folders as it takes to tell it from the others.
pub fn distinct_file_names(paths: &[String]) -> Vec<String> {
    let mut files = Vec::new();
    for path in paths {
        let path = path.trim_end_matches(['/', '\\']);
        let name = match path.rsplit(['/', '\\']).next() {
            Some("") | None => "/",
            Some(name) => name,
        };
        files.push(NamedPath { name, path });
    }
    distinct_names(&files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_has_a_capital_and_one_full_stop() {
        assert_eq!(sentence("it needs a rig"), "It needs a rig.");
        assert_eq!(sentence("It needs a rig."), "It needs a rig.");
        assert_eq!(sentence("cut.mtar: it is cut"), "cut.mtar: it is cut.");
    }

    #[test]
    fn only_names_that_clash_get_folders() {
        let paths = ["/orig/motion/x.mtar", "/mod/motion/x.mtar", "/mod/y.mtar"];
        assert_eq!(
            distinct_file_names(&paths.map(String::from)),
            ["orig/motion/x.mtar", "mod/motion/x.mtar", "y.mtar"]
        );
    }
}
