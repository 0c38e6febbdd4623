//! Tells what a file is from its first bytes; from its extension only where the format has no magic.

use crate::formats::fox::frig::Frig;
use crate::formats::fox::mtar::{self, Mtar};
use crate::formats::fox::{events, fmdl, fpk, frdv, gani, layout, wesys};
use crate::formats::xml;
use crate::formats::{dictionary, renderware};

pub const HEAD_BYTES: usize = 512;

/// What the file dialog and the folder tree offer.
pub const OPENED_EXTENSIONS: [&str; 19] = [
    "mtar", "gani", "frig", "fmdl", "frdv", "ask", "skl", "fpk", "fpkd", "mgsv", "anm", "uva",
    "dff", "rws", "ska", "zip", "xml", "adb", "txt",
];
/// The first so many of those are damaged if they are not recognised, even in a folder.
const OWN_EXTENSIONS: usize = 15;
pub const IMAGE_EXTENSIONS: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mtar,
    Gani,
    HeaderlessGani,
    /// A `.trk` or another of the pieces that MtarTool leaves beside a clip.
    Sidecar,
    Frig,
    Fmdl,
    Frdv,
    Ask,
    Skl,
    Fpk,
    Zip,
    Wesys,
    RenderWare,
    Ska,
    Xml,
    Dictionary,
    Image,
    /// Recognised, and not ours to read. In a folder it is passed over.
    Foreign(&'static str),
    /// It should be ours to read, and cannot be.
    Unreadable(&'static str),
}

pub const UNKNOWN: &str = "this is not a file that Ganiview reads. It opens .mtar, .gani, .frig, .fmdl, .fpk, .mgsv, Mannequin XML, RenderWare files and dictionaries";
const EMPTY: &str = "the file is empty";
const CONSOLE: &str = "this is a big-endian file from PS3 or Xbox 360, which cannot be read. Use the files of the PC version";

pub fn sniff(head: &[u8], length: u64, extension: &str) -> Kind {
    let magic = head.first_chunk().copied().map_or(0, u32::from_le_bytes);
    let clip_versions = [
        mtar::PHANTOM_PAIN_VERSION,
        mtar::GROUND_ZEROES_VERSION,
        gani::VERSION,
    ];
    match magic {
        gani::VERSION => Kind::Gani,
        mtar::PHANTOM_PAIN_VERSION | mtar::GROUND_ZEROES_VERSION => Kind::Mtar,
        layout::LAYOUT_NODE | events::VERSION => Kind::Sidecar,
        _ if clip_versions.contains(&magic.swap_bytes()) => Kind::Unreadable(CONSOLE),
        _ if head.starts_with(fmdl::MAGIC) => Kind::Fmdl,
        _ if head.starts_with(frdv::MAGIC) => Kind::Frdv,
        _ if head.starts_with(fpk::MAGIC) && head.get(0x20..0x24) == Some(&[0, 0, 0, 2]) => {
            Kind::Unreadable(CONSOLE)
        }
        _ if head.starts_with(fpk::MAGIC) => Kind::Fpk,
        _ if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") => Kind::Zip,
        _ if wesys::recognises(head) => Kind::Wesys,
        _ if Frig::recognises(head, length) => Kind::Frig,
        _ if renderware::recognises(head) => Kind::RenderWare,
        _ if xml::recognises(head) => Kind::Xml,
        _ => foreign(head, extension).map_or_else(|| by_extension(head, extension), Kind::Foreign),
    }
}

fn foreign(head: &[u8], extension: &str) -> Option<&'static str> {
    Some(match extension {
        _ if head.starts_with(b"FOXMOTIONGRAPH") => {
            "this is a motion graph, which holds no animation. Open the .mtar of the same name"
        }
        _ if head.starts_with(b"SQAR") || extension == "dat" => {
            "this is a game archive, which Ganiview does not open. Unpack it with GzsTool, then open the folder or its .fpk files"
        }
        "g0s" => {
            "this is a Ground Zeroes archive, which Ganiview does not open. Unpack it with GzsTool 0.2, then open the folder"
        }
        _ if head.starts_with(b"CPK ") || extension == "cpk" => {
            "this is a CRI archive, which Ganiview does not open. Unpack it with a CPK tool, then open the folder (PES keeps clips in dt13)"
        }
        _ if head.starts_with(b"PSAR") => {
            "this is a PlayStation archive, which Ganiview does not open. Unpack it with a PSARC tool, then open the folder"
        }
        _ if head.starts_with(&[0xE6, 0xEF, 0xF8]) => {
            "this is an encrypted script, which holds no animation"
        }
        "ifp" => {
            "this is GTA's own character animation format, not a RenderWare one, and cannot be played"
        }
        _ => return None,
    })
}

fn by_extension(head: &[u8], extension: &str) -> Kind {
    let is_own = OPENED_EXTENSIONS
        .iter()
        .take(OWN_EXTENSIONS)
        .any(|own| *own == extension);
    match extension {
        _ if head.is_empty() && is_own => Kind::Unreadable(EMPTY),
        "mtar" if Mtar::has_plausible_version(head) => Kind::Mtar,
        "frig" if head.get(8..12) == Some(&[102, 0, 0, 0]) => Kind::Frig,
        "frig" if head.get(8..12) == Some(&[0, 0, 0, 102]) => Kind::Unreadable(CONSOLE),
        "gani" if head.get(2..4) == Some(&[0, 0]) => Kind::HeaderlessGani,
        "trk" | "chnk" | "exchnk" | "enchnk" | "mtp" => Kind::Sidecar,
        "ask" => Kind::Ask,
        "skl" => Kind::Skl,
        "ska" => Kind::Ska,
        "anm" => Kind::Unreadable(
            "this is not a RenderWare animation: it is damaged, or from one of the other engines that name their files .anm",
        ),
        _ if IMAGE_EXTENSIONS.contains(&extension) => Kind::Image,
        _ if is_own => Kind::Unreadable(
            "it does not start as files of this type do: it is damaged, or something else under this name",
        ),
        _ if head.is_empty() => Kind::Foreign(EMPTY),
        _ if dictionary::could_be(head, extension) => Kind::Dictionary,
        _ => Kind::Foreign(UNKNOWN),
    }
}

/// Whether a file that nobody named should be taken for a dictionary.
pub fn is_dictionary_name(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    name.ends_with("_names.txt") || (name.ends_with(".txt") && name.contains("dictionary"))
}
