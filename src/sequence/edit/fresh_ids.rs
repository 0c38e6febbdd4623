//! Names for new FragmentIDs.

use std::collections::{HashMap, HashSet};

use crate::formats::xml::valid_name;
use crate::sequence::setup::files::SetupFiles;

/// Hands out names that nothing in a setup has, in any letter case.
pub struct FreshIds {
    /// In lower case.
    taken: HashSet<String>,
    /// For each name that was wished for again, the last number put behind it.
    last_numbers: HashMap<String, usize>,
}

impl FreshIds {
    pub fn new(files: &SetupFiles) -> Self {
        // The editor writes `none` for a request that has no FragmentID.
        let mut taken = HashSet::from(["none".to_owned()]);
        for (_, file) in files.iter() {
            if file.is("TagDefinition") {
                let names = file
                    .all()
                    .into_iter()
                    .flat_map(|tag| [tag.text_of("name"), &tag.name]);
                taken.extend(names.map(str::to_ascii_lowercase));
            }
            let entries = file
                .section("FragmentDefs")
                .iter()
                .chain(file.section("FragmentList"));
            taken.extend(entries.map(|entry| entry.name.to_ascii_lowercase()));
        }
        Self {
            taken,
            last_numbers: HashMap::new(),
        }
    }

    pub fn claim(&mut self, wish: &str) -> String {
        let base = valid_name(wish);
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
