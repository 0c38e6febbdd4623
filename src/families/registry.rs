//! The list of families. `docs/architecture.md` has the recipe for adding one.

use std::sync::LazyLock;

use super::family::Family;
use super::{cryengine, fox, gltf, renderware};
use crate::catalog::{FamilyId, Names};

/// Every family, in the order in which they are shown a file.
pub static FAMILIES: &[&dyn Family] = &[
    &fox::Fox,
    &cryengine::CryEngine,
    &renderware::RenderWare,
    &gltf::Gltf,
];

/// Returns the family that made an entry.
#[expect(clippy::expect_used, reason = "only families make entries")]
pub fn family(id: FamilyId) -> &'static dyn Family {
    let found = FAMILIES.iter().find(|family| family.id() == id);
    *found.expect("an entry's family is in the list")
}

/// Names every engine, for the texts that say what opens: "A, B and C".
pub fn engine_names() -> String {
    let names: Vec<&str> = FAMILIES.iter().map(|family| family.name()).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Hashes the lines of a dictionary in the way of every engine.
pub fn names_of(lines: &[String]) -> Names {
    let mut names = Names::default();
    for family in FAMILIES {
        family.add_names(lines, &mut names);
    }
    names
}

/// Returns the names that need no dictionary.
pub fn built_in_names() -> Names {
    static NAMES: LazyLock<Names> = LazyLock::new(|| {
        let mut names = Names::default();
        for family in FAMILIES {
            family.add_built_in_names(&mut names);
        }
        names
    });
    NAMES.clone()
}
