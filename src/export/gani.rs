//! A clip's original bytes, in the files and folders that MtarTool unpacks an archive into.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::naming::{safe_name, safe_path};
use crate::formats::fox::hash::{KeyScheme, PATH_BITS};
use crate::formats::fox::layout::LAYOUT_NODE;
use crate::formats::mannequin::xml::Element;
use crate::library::{ClipEntry, Library, Location};

pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// Where the clip goes inside its archive's folder, without extension.
pub fn place(library: &Library, entry: &ClipEntry) -> PathBuf {
    match (library.game_path(entry), entry.key) {
        (Some(path), _) => safe_path(path),
        (None, Some(key)) if KeyScheme::of(key) == KeyScheme::PhantomPain => format!("{:x}", key & PATH_BITS).into(),
        (None, _) => safe_name(&library.name(entry)).into(),
    }
}

/// The clip at `stem`, with its motion points and events beside it if it is headerless.
pub fn clip_files(entry: &ClipEntry, stem: &Path) -> Outcome<Files> {
    if !entry.is_fox() {
        return Err("only Fox Engine clips can be written as .gani".into());
    }
    let stored = entry.stored_parts()?;
    let parts = ["gani", "exchnk", "enchnk"].into_iter().zip(stored.bytes()).filter(|(_, bytes)| !bytes.is_empty());
    Ok(parts.map(|(extension, bytes)| (stem.with_added_extension(extension), bytes.to_vec())).collect())
}

/// The `.trk` and `.chnk` at `stem` that headerless clips share.
pub fn layout_files(entry: &ClipEntry, stem: &Path) -> Files {
    let Some(layout) = entry.layout() else { return Vec::new() };
    let (mut trk, mut chnk) = (Vec::new(), Vec::new());
    for ((name, payload), mut bytes) in layout.nodes.iter().zip(layout.node_bytes()) {
        if *name == LAYOUT_NODE {
            bytes.truncate(16 + payload.len());
            trk = bytes;
        } else {
            chnk.extend(bytes);
        }
    }
    [("trk", trk), ("chnk", chnk)]
        .into_iter()
        .filter(|(_, bytes)| !bytes.is_empty())
        .map(|(extension, bytes)| (stem.with_added_extension(extension), bytes))
        .collect()
}

/// The XML from which MtarTool packs the folder again. `places` are those of the clips, without extension.
pub fn manifest(entry: &ClipEntry, archive_name: &str, places: &[PathBuf]) -> Outcome<Option<Vec<u8>>> {
    let Location::Packed { archive, .. } = &entry.location else { return Ok(None) };
    let header = &archive.header;
    let mut root = Element::new("ArchiveFile")
        .with("xmlns:xsd", "http://www.w3.org/2001/XMLSchema")
        .with("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
        .with("xsi:type", if header.is_type_2() { "MtarFile2" } else { "MtarFile" })
        .with("Name", format!("{archive_name}.mtar"))
        .with("Signature", header.version);
    let path = |place: &PathBuf| {
        format!("{}{}", if place.starts_with("Assets") { "/" } else { "" }, place.to_string_lossy().replace('\\', "/"))
    };
    let fields = [
        header.unit_count,
        header.segment_count,
        header.shader_node_count,
        header.shader_unit_count,
        header.most_motion_points,
        header.flags,
    ];
    if let Some(layout) = &archive.layout {
        fields.iter().enumerate().for_each(|(number, field)| root.set(&format!("Unknown{number}"), field));
        root.children.push(
            Element::new("Entries")
                .holding(places.iter().map(|place| Element::new("Gani").with("FilePath", path(place)))),
        );
        root.children.extend(
            ["mtarTrack", "mtarChunk"]
                .into_iter()
                .take(layout.nodes.len())
                .map(|name| Element::new(name).with("FilePath", archive_name)),
        );
    } else {
        for (name, fields) in ["BoneGroups", "BoneGroups2"].into_iter().zip(fields.chunks(4)) {
            root.set(name, fields.iter().rev().fold(0u64, |packed, field| packed << 16 | u64::from(*field)));
        }
        root.children.push(
            Element::new("Entries")
                .holding(places.iter().map(|place| Element::new("Entry").with("FilePath", path(place) + ".gani"))),
        );
    }
    Ok(Some([b"<?xml version=\"1.0\"?>\n".as_slice(), &root.to_bytes()?].concat()))
}
