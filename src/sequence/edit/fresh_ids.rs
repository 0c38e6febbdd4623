//! Names for new FragmentIDs.

use std::collections::{HashMap, HashSet};

use crate::formats::mannequin::history::NO_FRAGMENT_ID;
use crate::formats::xml::valid_name;
use crate::sequence::setup::files::SetupFiles;

/// A supply of names that nothing in a setup has, in any letter case.
pub struct FreshIds {
    /// The names in use, in lower case.
    taken: HashSet<String>,
    /// The last number that was put behind each name that was in use.
    last_numbers: HashMap<String, usize>,
}

impl FreshIds {
    pub fn new(files: &SetupFiles) -> Self {
        let mut taken = HashSet::from([NO_FRAGMENT_ID.to_owned()]);
        for (_, file) in files.iter() {
            if file.is("TagDefinition") {
                // Version 1 names a tag by its element, and version 2 by an attribute.
                for tag in file.all() {
                    taken.insert(tag.name.to_ascii_lowercase());
                    taken.insert(tag.text_of("name").to_ascii_lowercase());
                }
            }
            for section in ["FragmentDefs", "FragmentList"] {
                for entry in file.section(section) {
                    taken.insert(entry.name.to_ascii_lowercase());
                }
            }
        }
        Self {
            taken,
            last_numbers: HashMap::new(),
        }
    }

    /// Returns `wanted` as a name that XML allows, with `_2`, `_3` and so on if that is in use.
    pub fn claim(&mut self, wanted: &str) -> String {
        let base = valid_name(wanted);
        let mut name = base.clone();
        while !self.taken.insert(name.to_ascii_lowercase()) {
            let number = self
                .last_numbers
                .entry(base.to_ascii_lowercase())
                .or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        name
    }
}
