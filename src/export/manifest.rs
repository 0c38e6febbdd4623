//! `X.mtar.xml`: the list from which MtarTool packs the folder `X_mtar` again.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Outcome;
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::mtar::Mtar;
use crate::formats::xml::Element;
use crate::library::Source;

const SELF_CONTAINED_TYPE: &str = "MtarFile";
const SHARED_LAYOUT_TYPE: &str = "MtarFile2";
/// The attribute that holds the header's count of motion points, in a shared-layout archive.
const MOST_POINTS: &str = "Unknown4";

pub struct Manifest {
    root: Element,
    /// The places of the clips that it lists, in lower case.
    listed: HashSet<String>,
}

impl Manifest {
    /// A manifest with the header of `archive`, and no clips yet.
    pub fn new(archive: &Mtar, name: &str) -> Self {
        let header = &archive.header;
        let mut root = Element::new("ArchiveFile")
            .with("xmlns:xsd", "http://www.w3.org/2001/XMLSchema")
            .with("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
            .with(
                "xsi:type",
                if header.is_type_2() {
                    SHARED_LAYOUT_TYPE
                } else {
                    SELF_CONTAINED_TYPE
                },
            )
            .with("Name", format!("{name}.mtar"))
            .with("Signature", header.version)
            .holding([Element::new("Entries")]);
        let fields = [
            header.unit_count,
            header.segment_count,
            header.shader_node_count,
            header.shader_unit_count,
            header.most_motion_points,
            header.flags,
        ];
        if let Some(layout) = &archive.layout {
            for (number, field) in fields.iter().enumerate() {
                root.set(&format!("Unknown{number}"), field);
            }
            for side_file in ["mtarTrack", "mtarChunk"]
                .into_iter()
                .take(layout.nodes.len())
            {
                root.children
                    .push(Element::new(side_file).with("FilePath", name));
            }
        } else {
            for (attribute, fields) in ["BoneGroups", "BoneGroups2"]
                .into_iter()
                .zip(fields.chunks(4))
            {
                let packed = fields
                    .iter()
                    .rev()
                    .fold(0u64, |packed, field| packed << 16 | u64::from(*field));
                root.set(attribute, packed);
            }
        }
        Self {
            root,
            listed: HashSet::new(),
        }
    }

    /// The manifest at `path`, if there is a file.
    pub fn read(path: &Path) -> Outcome<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let unusable = |cause: &dyn std::fmt::Display| {
            format!(
                "{}: {cause}. Mend it, or export to another folder",
                path.display()
            )
        };
        let bytes = Source::disk(path)
            .and_then(|source| source.read())
            .map_err(|error| unusable(&error))?;
        let root = Element::parse(&bytes).map_err(|error| unusable(&error))?;
        if !root.is("ArchiveFile") {
            return Err(unusable(&"it is not MtarTool's list of clips").into());
        }
        let listed = root
            .section("Entries")
            .iter()
            .map(|entry| place_of(entry).to_lowercase())
            .collect();
        Ok(Some(Self { root, listed }))
    }

    pub fn has_shared_layout(&self) -> bool {
        self.root.text_of("xsi:type") == SHARED_LAYOUT_TYPE
    }

    /// Where each listed clip lies, by its key.
    pub fn places_by_key(&self, scheme: KeyScheme) -> HashMap<u64, String> {
        let places = self.root.section("Entries").iter().map(place_of);
        places
            .filter_map(|place| Some((clip_name::key(&place, scheme)?, place)))
            .collect()
    }

    /// Lists the clip at `place`, unless it is listed already.
    pub fn add(&mut self, place: &str) {
        if !self.listed.insert(place.to_lowercase()) {
            return;
        }
        let path = if place.starts_with("Assets/") {
            format!("/{place}")
        } else {
            place.to_owned()
        };
        let entry = if self.has_shared_layout() {
            Element::new("Gani").with("FilePath", path)
        } else {
            Element::new("Entry").with("FilePath", path + ".gani")
        };
        self.root
            .edit_child("Entries", |entries| entries.children.push(entry));
    }

    /// Allows for the motion points of clips from `archive`. A count of 0 is left alone, as in an archive's header.
    pub fn allow_points_of(&mut self, archive: &Mtar, name: &str) {
        let stated = self.root.unsigned(MOST_POINTS, 0);
        if stated > 0 {
            self.root.set(
                MOST_POINTS,
                stated.max(archive.header.most_motion_points.into()),
            );
        }
        let has_chunk = archive
            .layout
            .as_ref()
            .is_some_and(|layout| layout.nodes.len() > 1);
        if has_chunk && self.root.child("mtarChunk").is_none() {
            self.root
                .children
                .push(Element::new("mtarChunk").with("FilePath", name));
        }
    }

    pub fn to_bytes(&self) -> Outcome<Vec<u8>> {
        Ok([
            b"<?xml version=\"1.0\"?>\n".as_slice(),
            &self.root.to_bytes()?,
        ]
        .concat())
    }
}

/// An entry's path inside the folder, without extension.
fn place_of(entry: &Element) -> String {
    let path = entry.text_of("FilePath").replace('\\', "/");
    path.strip_suffix(".gani")
        .unwrap_or(&path)
        .trim_start_matches('/')
        .into()
}
