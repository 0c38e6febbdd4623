//! The bone that the skeleton files have in common.

/// A bone of a `.fmdl` or an `.ask`, at rest. Fox bones have no rest rotation.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredBone {
    /// The hash of its name, by which clips and rigs find it.
    pub hash: u32,
    /// Its name, if the file spells that out.
    pub name: Option<String>,
    /// The index of its parent, which is not yet checked.
    pub parent: Option<usize>,
    /// Its offset from the parent.
    pub offset: [f32; 3],
    /// Its position in model space.
    pub position: [f32; 3],
}
