//! Tells what a file is: by its first bytes, and by its extension only where it has no signature.

use std::sync::LazyLock;

use crate::catalog::Format;
use crate::families::{FAMILIES, FileHead, Recognition, engine_names};
use crate::formats::{dictionary, notes, xml};

pub static UNKNOWN: LazyLock<String> = LazyLock::new(|| {
    format!(
        "this is not a file that Ganiview reads. It opens the clips, models, packages and folders \
         of {}, Mannequin XML, dictionaries and numbered notes",
        engine_names()
    )
});
const EMPTY: &str = "the file is empty";
const DAMAGED: &str = "it does not start as files of this type do: it is damaged, or something \
    else under this name";

/// The extensions of the files that the library reads by itself.
const COMMON_EXTENSIONS: [&str; 4] = ["zip", "xml", "adb", "txt"];
/// The containers of installed games, which are opened as installs and not as files.
const CONTAINER_EXTENSIONS: [&str; 3] = ["dat", "g0s", "cpk"];
/// A ZIP file starts with its first member, or with its end record if it is empty.
const ZIP_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

/// What a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A family reads it.
    Family(Format),
    /// A family reads it, but only if the user named it.
    FamilyIfNamed(Format),
    Zip,
    Xml,
    /// A dictionary or a notes file, as far as its start tells.
    Text,
    /// It holds nothing for us, and the text says why. In a folder it is passed over.
    Foreign(&'static str),
    /// It should be ours to read, and the text says why it cannot be.
    Unreadable(&'static str),
}

impl From<Recognition> for Kind {
    fn from(recognition: Recognition) -> Self {
        match recognition {
            Recognition::Readable(format) => Self::Family(format),
            Recognition::ReadableIfNamed(format) => Self::FamilyIfNamed(format),
            Recognition::Foreign(reason) => Self::Foreign(reason),
            Recognition::Unreadable(reason) => Self::Unreadable(reason),
        }
    }
}

pub fn recognise(head: &FileHead) -> Kind {
    let is_own = is_family_extension(head.extension);
    if head.bytes.is_empty() && is_own {
        return Kind::Unreadable(EMPTY);
    }
    if ZIP_SIGNATURES.iter().any(|bytes| head.has_at(0, bytes)) {
        return Kind::Zip;
    }
    for family in FAMILIES {
        if let Some(recognition) = family.recognise(head) {
            return recognition.into();
        }
    }
    if xml::recognises(head.bytes) {
        return Kind::Xml;
    }
    for family in FAMILIES {
        if let Some(recognition) = family.recognise_by_extension(head) {
            return recognition.into();
        }
    }
    if is_own {
        Kind::Unreadable(DAMAGED)
    } else if head.bytes.is_empty() {
        Kind::Foreign(EMPTY)
    } else if dictionary::could_be(head.bytes, head.extension) || notes::could_be(head.bytes) {
        Kind::Text
    } else {
        Kind::Foreign(UNKNOWN.as_str())
    }
}

pub fn is_family_extension(extension: &str) -> bool {
    FAMILIES
        .iter()
        .any(|family| family.extensions().contains(&extension))
}

/// Lists the extensions that the file dialog and the folder tree offer.
pub fn opened_extensions() -> Vec<&'static str> {
    let mut extensions = Vec::new();
    for family in FAMILIES {
        extensions.extend(family.extensions());
    }
    extensions.extend(COMMON_EXTENSIONS);
    extensions.extend(CONTAINER_EXTENSIONS);
    extensions
}

/// Tells whether a file that nobody named should be taken for a dictionary.
pub fn is_dictionary_name(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    name.ends_with("_names.txt") || (name.ends_with(".txt") && name.contains("dictionary"))
}
