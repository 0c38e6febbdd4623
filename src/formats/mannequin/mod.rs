//! CryEngine Mannequin files. Names stay text here; `sequence` resolves them.

pub mod controller;

pub mod database;
pub mod history;
pub mod numbers;
pub mod preview;
pub mod tags;

/// Attributes that only Ganiview reads and writes. The engine ignores what it does not know.
pub mod extra {
    /// On a preview setup: the version of these attributes.
    pub const VERSION: &str = "ganiviewVersion";
    /// On a preview setup: rigs and models to open with it, joined by `|`.
    pub const MODELS: &str = "ganiviewModels";
    /// On a controller definition: a request's `ScopeMask` replaces its scopes, and does not add to them.
    pub const LANES: &str = "ganiviewLanes";
    /// On a scope: the rig mask that it plays through.
    pub const MASK: &str = "ganiviewMask";
    /// On an animation: the key of its clip, and the file that holds it.
    pub const KEY: &str = "ganiviewKey";
    pub const ARCHIVE: &str = "ganiviewArchive";
    /// On an animation whose file is a package: the path of its archive in there.
    pub const MEMBER: &str = "ganiviewMember";
    /// On an animation: it loops if its clip does.
    pub const AUTO_LOOP: &str = "ganiviewAutoLoop";
}

/// The names in a list such as `stand+bow`.
pub fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split('+').filter(|name| !name.is_empty())
}

fn has_name(list: &str, wanted: &str) -> bool {
    names(list).any(|name| name.eq_ignore_ascii_case(wanted))
}
