//! Names that only Ganiview reads and writes. The engine ignores what it does not know.

/// On a sequence that holds its setup, this is the version of these names. Versions 1 to 3 had it
/// on the preview setup.
pub const VERSION: &str = "ganiviewVersion";
/// In a sequence, this element is the preview setup, and holds the rest of the setup.
pub const EMBEDDED_SETUP: &str = "ganiviewEmbedded";
/// On a child of that element, this is the reference of the file that the child stands for.
pub const FILE: &str = "ganiviewFile";
/// On a preview setup, this lists the rigs and models to open with it, joined by `|`.
pub const MODELS: &str = "ganiviewModels";
/// On a sequence that is saved alone, this is the path of the preview setup that it was made on.
pub const SETUP: &str = "ganiviewSetup";
/// On a controller definition, this makes a request's `ScopeMask` replace its scopes, and not add
/// to them.
pub const LANES: &str = "ganiviewLanes";
/// On a scope, this names the rig mask that it plays through.
pub const MASK: &str = "ganiviewMask";
/// On an animation, this is the key of its clip.
pub const KEY: &str = "ganiviewKey";
/// On an animation, this is the file that holds its clip.
pub const ARCHIVE: &str = "ganiviewArchive";
/// On an animation whose file is a package, this is the path of its archive in there.
pub const MEMBER: &str = "ganiviewMember";
/// On an animation, this makes it play as its mirror image.
pub const MIRROR: &str = "ganiviewMirror";
/// On an animation, this makes it loop if its clip does.
pub const AUTO_LOOP: &str = "ganiviewAutoLoop";
