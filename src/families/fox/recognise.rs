//! Tells Fox files apart.

use super::tags;
use crate::families::indexing::{FileHead, Recognition};
use crate::formats::fox::frig::Frig;
use crate::formats::fox::mtar::{self, Mtar};
use crate::formats::fox::{events, fmdl, fpk, frdv, ftex, gani, layout, mog, pftxs, wesys};

const CONSOLE: &str = "this is a big-endian file from PS3 or Xbox 360, which cannot be read. \
    Use the files of the PC version";
const CONTAINER: &str = "this is a game archive, which opens only as a file of its own that ends \
    in .dat, .g0s or .cpk";
const NOT_A_CONTAINER: &str =
    "this is a movie or some other file, and not a game archive. Open the game's folder";
const PSARC: &str = "this is a PlayStation archive, which Ganiview does not open. \
    Unpack it with a PSARC tool, then open the folder";
const SCRIPT: &str = "this is an encrypted script, which holds no animation";

/// Where a package and a rig hold their version, whose byte order tells a console's file.
const PACKAGE_VERSION_OFFSET: usize = 0x20;
const PACKAGE_VERSION: u32 = 2;
const RIG_VERSION_OFFSET: usize = 8;
const RIG_VERSION: u32 = 102;

pub fn by_signature(head: &FileHead) -> Option<Recognition> {
    if is_from_console(head) {
        return Some(Recognition::Unreadable(CONSOLE));
    }
    // A game has too many textures to list, and a model finds its own.
    if head.has_at(0, ftex::MAGIC) {
        return Some(Recognition::ReadableIfNamed(tags::FTEX));
    }
    if head.has_at(0, pftxs::MAGIC) {
        return Some(Recognition::ReadableIfNamed(tags::PFTXS));
    }
    let starts_with_number = |number: u32| head.has_at(0, &number.to_le_bytes());
    let format = if starts_with_number(gani::VERSION) {
        tags::GANI
    } else if starts_with_number(mtar::PHANTOM_PAIN_VERSION)
        || starts_with_number(mtar::GROUND_ZEROES_VERSION)
    {
        tags::MTAR
    } else if starts_with_number(layout::LAYOUT_NODE) || starts_with_number(events::VERSION) {
        tags::SIDECAR
    } else if head.has_at(0, fmdl::MAGIC) {
        tags::FMDL
    } else if head.has_at(0, frdv::MAGIC) {
        tags::FRDV
    } else if head.has_at(0, mog::MAGIC) {
        tags::MOG
    } else if head.has_at(0, fpk::MAGIC) {
        tags::FPK
    } else if wesys::recognises(head.bytes) {
        tags::WESYS
    } else if Frig::recognises(head.bytes, head.length) {
        tags::FRIG
    } else {
        return why_foreign(head).map(Recognition::Foreign);
    };
    Some(Recognition::Readable(format))
}

fn is_from_console(head: &FileHead) -> bool {
    let clip_versions = [
        mtar::PHANTOM_PAIN_VERSION,
        mtar::GROUND_ZEROES_VERSION,
        gani::VERSION,
    ];
    let is_clip = clip_versions
        .iter()
        .any(|version| head.has_at(0, &version.to_be_bytes()));
    let is_package = head.has_at(0, fpk::MAGIC)
        && head.has_at(PACKAGE_VERSION_OFFSET, &PACKAGE_VERSION.to_be_bytes());
    is_clip || is_package
}

fn why_foreign(head: &FileHead) -> Option<&'static str> {
    let signatures: [(&[u8], &str); 4] = [
        (b"SQAR", CONTAINER),
        (b"CPK ", CONTAINER),
        (b"PSAR", PSARC),
        (b"\xE6\xEF\xF8", SCRIPT),
    ];
    for (signature, reason) in signatures {
        if head.has_at(0, signature) {
            return Some(reason);
        }
    }
    None
}

pub fn by_extension(head: &FileHead) -> Option<Recognition> {
    let format = match head.extension {
        "mtar" if Mtar::has_plausible_version(head.bytes) => tags::MTAR,
        "frig" if head.has_at(RIG_VERSION_OFFSET, &RIG_VERSION.to_le_bytes()) => tags::FRIG,
        "frig" if head.has_at(RIG_VERSION_OFFSET, &RIG_VERSION.to_be_bytes()) => {
            return Some(Recognition::Unreadable(CONSOLE));
        }
        // Such a clip starts with its frame count, whose upper half is zero.
        "gani" if head.has_at(2, &[0, 0]) => tags::HEADERLESS_GANI,
        "trk" | "chnk" | "exchnk" | "enchnk" | "mtp" => tags::SIDECAR,
        "ftexs" => return Some(Recognition::ReadableIfNamed(tags::FTEXS)),
        "ask" => tags::ASK,
        "skl" => tags::SKL,
        "dat" | "g0s" | "cpk" => return Some(Recognition::Foreign(NOT_A_CONTAINER)),
        _ => return None,
    };
    Some(Recognition::Readable(format))
}
