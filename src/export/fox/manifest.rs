//! `X.mtar.xml`: the list from which MtarTool packs the folder `X_mtar` again.
//!
//! A clip's place is its path inside that folder, with `/` between the parts and no extension.

use std::collections::HashSet;
use std::path::Path;

use crate::export::outcome::Outcome;
use crate::formats::fox::header::ArchiveKind;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::Header;
use crate::formats::xml::Element;
use crate::storage::read_file;

const ROOT: &str = "ArchiveFile";
const SELF_CONTAINED_TYPE: &str = "MtarFile";
const SHARED_LAYOUT_TYPE: &str = "MtarFile2";
const DECLARATION: &[u8] = b"<?xml version=\"1.0\"?>\n";

/// A manifest states six 16-bit fields of the header: five counts, then the flags.
type Fields = [u16; 6];
const FIELD_BITS: usize = 16;

/// An attribute that holds `count` of the `Fields` as one number, the `first` in its lowest bits.
struct FieldAttribute {
    name: &'static str,
    first: usize,
    count: usize,
}

const SELF_CONTAINED_ATTRIBUTES: [FieldAttribute; 2] = [
    FieldAttribute::new("BoneGroups", 0, 4),
    FieldAttribute::new("BoneGroups2", 4, 2),
];
const SHARED_LAYOUT_ATTRIBUTES: [FieldAttribute; 6] = [
    FieldAttribute::new("Unknown0", 0, 1),
    FieldAttribute::new("Unknown1", 1, 1),
    FieldAttribute::new("Unknown2", 2, 1),
    FieldAttribute::new("Unknown3", 3, 1),
    FieldAttribute::new("Unknown4", 4, 1),
    FieldAttribute::new("Unknown5", 5, 1),
];

impl FieldAttribute {
    const fn new(name: &'static str, first: usize, count: usize) -> Self {
        Self { name, first, count }
    }

    fn pack(&self, fields: &Fields) -> u64 {
        let mut number = 0;
        for offset in 0..self.count {
            number |= u64::from(fields[self.first + offset]) << (FIELD_BITS * offset);
        }
        number
    }

    fn unpack(&self, number: u64, fields: &mut Fields) {
        for offset in 0..self.count {
            fields[self.first + offset] = (number >> (FIELD_BITS * offset)) as u16;
        }
    }
}

/// A manifest being added to. Whatever else its author put there is kept.
pub struct Manifest {
    root: Element,
    /// The places of the clips that it lists, in lower case.
    listed: HashSet<String>,
}

impl Manifest {
    /// A manifest for the archive `name` with `header`, and no clips yet.
    pub fn new(header: &Header, name: &str) -> Self {
        let archive_type = if header.is_type_2() {
            SHARED_LAYOUT_TYPE
        } else {
            SELF_CONTAINED_TYPE
        };
        let root = Element::new(ROOT)
            .with("xmlns:xsd", "http://www.w3.org/2001/XMLSchema")
            .with("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
            .with("xsi:type", archive_type)
            .with("Name", format!("{name}.mtar"))
            .with("Signature", header.version)
            .holding([Element::new("Entries")]);
        let mut manifest = Self {
            root,
            listed: HashSet::new(),
        };
        let fields = fields_of(header);
        for attribute in manifest.field_attributes() {
            manifest.root.set(attribute.name, attribute.pack(&fields));
        }
        manifest
    }

    /// The manifest at `path`, if there is a file.
    pub fn read(path: &Path) -> Outcome<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let root = read_root(path).map_err(|cause| {
            let path = path.display();
            format!("{path}: {cause}. Mend it, or export to another folder")
        })?;
        let entries = root.section("Entries").iter();
        let listed = entries
            .map(|entry| place_of(entry).to_lowercase())
            .collect();
        Ok(Some(Self { root, listed }))
    }

    pub fn kind(&self) -> ArchiveKind {
        ArchiveKind {
            has_shared_layout: Some(self.has_shared_layout()),
            version: self.root.text_of("Signature").trim().parse().ok(),
            is_pes: None,
        }
    }

    /// The places of the clips that it lists.
    pub fn places(&self) -> Vec<String> {
        self.root.section("Entries").iter().map(place_of).collect()
    }

    /// Lists the clip at `place`, unless it is listed already.
    pub fn list_clip(&mut self, place: &str) {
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
        self.root.child_or_insert("Entries").children.push(entry);
    }

    /// Lists the `.trk` and any `.chnk` of `layout`, which have the stem `name`.
    pub fn list_layout(&mut self, layout: &Layout, name: &str) {
        self.list_layout_file("mtarTrack", name);
        if layout.nodes.len() > 1 {
            self.list_layout_file("mtarChunk", name);
        }
    }

    fn list_layout_file(&mut self, element: &str, name: &str) {
        if self.root.child(element).is_none() {
            let file = Element::new(element).with("FilePath", name);
            self.root.children.push(file);
        }
    }

    /// The counts and flags that it states. One that is missing or is no number counts as 0.
    pub fn counts(&self) -> Header {
        let mut fields = Fields::default();
        for attribute in self.field_attributes() {
            let text = self.root.text_of(attribute.name);
            attribute.unpack(text.trim().parse().unwrap_or(0), &mut fields);
        }
        header_with(fields)
    }

    /// States the counts and flags of `header`. Only the attributes that change are touched.
    pub fn set_counts(&mut self, header: &Header) {
        let old_fields = fields_of(&self.counts());
        let new_fields = fields_of(header);
        for attribute in self.field_attributes() {
            let number = attribute.pack(&new_fields);
            if number != attribute.pack(&old_fields) {
                self.root.set(attribute.name, number);
            }
        }
    }

    pub fn to_bytes(&self) -> Outcome<Vec<u8>> {
        let mut bytes = DECLARATION.to_vec();
        bytes.extend(self.root.to_bytes()?);
        Ok(bytes)
    }

    fn has_shared_layout(&self) -> bool {
        self.root.text_of("xsi:type") == SHARED_LAYOUT_TYPE
    }

    fn field_attributes(&self) -> &'static [FieldAttribute] {
        if self.has_shared_layout() {
            &SHARED_LAYOUT_ATTRIBUTES
        } else {
            &SELF_CONTAINED_ATTRIBUTES
        }
    }
}

fn read_root(path: &Path) -> Outcome<Element> {
    let root = Element::parse(&read_file(path)?)?;
    if !root.is(ROOT) {
        return Err("it is not MtarTool's list of clips".into());
    }
    Ok(root)
}

fn fields_of(header: &Header) -> Fields {
    [
        header.unit_count,
        header.segment_count,
        header.shader_node_count,
        header.shader_unit_count,
        header.most_motion_points,
        header.flags,
    ]
}

fn header_with(fields: Fields) -> Header {
    Header {
        unit_count: fields[0],
        segment_count: fields[1],
        shader_node_count: fields[2],
        shader_unit_count: fields[3],
        most_motion_points: fields[4],
        flags: fields[5],
        ..Header::default()
    }
}

fn place_of(entry: &Element) -> String {
    let path = entry.text_of("FilePath").replace('\\', "/");
    let without_extension = path.strip_suffix(".gani").unwrap_or(&path);
    without_extension.trim_start_matches('/').into()
}
