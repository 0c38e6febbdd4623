//! The mod that SnakeBite installs (`.mgsv`): a ZIP file of packages, with a list of what they
//! change.

use std::io::{self, Cursor, Write};

use bytes::Bytes;
use md5::{Digest, Md5};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::fpk_write::Package;
use crate::formats::Result;
use crate::formats::xml::Element;

pub const METADATA_NAME: &str = "metadata.xml";
const DECLARATION: &[u8] = b"<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";
/// SnakeBite accepts a mod for this version of the game whatever the real one is.
const ANY_GAME_VERSION: &str = "0.0.0.0";
/// SnakeBite refuses a mod made for an older version of itself, and warns of a newer one.
const SNAKEBITE_VERSION: &str = "0.8.0.0";

/// What SnakeBite shows of a mod.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModDetails {
    pub name: String,
    pub version: String,
    pub author: String,
    pub website: String,
    pub description: String,
}

impl ModDetails {
    /// Describes the first version of a mod.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            version: "1.0".into(),
            ..Self::default()
        }
    }
}

/// A file of a mod, other than its metadata.
#[derive(Debug, Clone)]
pub struct ModFile {
    /// Its name in the ZIP file, which is its game path without the first slash.
    pub name: String,
    pub content: Bytes,
}

/// A mod. What it has that Ganiview does not know is kept.
#[derive(Debug, Clone)]
pub struct Mod {
    metadata: Element,
    pub files: Vec<ModFile>,
}

impl Mod {
    /// Makes a mod that changes nothing.
    pub fn empty() -> Self {
        let metadata = Element::new("ModEntry").holding([
            Element::new("MGSVersion").with("Version", ANY_GAME_VERSION),
            Element::new("SBVersion").with("Version", SNAKEBITE_VERSION),
            Element::new("Description"),
            Element::new("QarEntries"),
            Element::new("FpkEntries"),
            Element::new("FileEntries"),
        ]);
        Self {
            metadata,
            files: Vec::new(),
        }
    }

    /// Reads a mod's `metadata.xml`. The caller adds its other files.
    pub fn from_metadata(data: &[u8]) -> Result<Self> {
        Ok(Self {
            metadata: Element::parse_with_root(data, "ModEntry")?,
            files: Vec::new(),
        })
    }

    pub fn details(&self) -> ModDetails {
        let description = match self.metadata.child("Description") {
            Some(element) => element.text.clone(),
            None => String::new(),
        };
        ModDetails {
            name: self.metadata.text_of("Name").into(),
            version: self.metadata.text_of("Version").into(),
            author: self.metadata.text_of("Author").into(),
            website: self.metadata.text_of("Website").into(),
            description,
        }
    }

    pub fn set_details(&mut self, details: &ModDetails) {
        self.metadata.set("Name", &details.name);
        self.metadata.set("Version", &details.version);
        self.metadata.set("Author", &details.author);
        self.metadata.set("Website", &details.website);
        self.metadata.child_or_insert("Description").text = details.description.clone();
    }

    /// Returns the content of the file at a game path.
    pub fn file(&self, path: &str) -> Option<&Bytes> {
        let file = self
            .files
            .iter()
            .find(|file| is_same_path(&file.name, path));
        Some(&file?.content)
    }

    /// Puts in the package of this game path and key, in place of any that was there.
    ///
    /// Every member is listed, since SnakeBite merges only such a package with the game's. Any
    /// other would replace the game's whole.
    pub fn put_package(&mut self, path: &str, key: u64, package: &Package) -> Result<()> {
        let content = Bytes::from(package.write()?);
        let packages = &mut self.metadata.child_or_insert("QarEntries").children;
        packages.retain(|entry| !is_same_path(entry.text_of("FilePath"), path));
        packages.push(
            Element::new("QarEntry")
                .with("Hash", key)
                .with("FilePath", path)
                .with("Compressed", "true")
                .with("ContentHash", content_hash(&content)),
        );

        let members = &mut self.metadata.child_or_insert("FpkEntries").children;
        members.retain(|entry| !is_same_path(entry.text_of("FpkFile"), path));
        for file in &package.files {
            members.push(
                Element::new("FpkEntry")
                    .with("FpkFile", path)
                    .with("FilePath", file.path())
                    .with("ContentHash", content_hash(file.content)),
            );
        }

        self.files.retain(|file| !is_same_path(&file.name, path));
        self.files.push(ModFile {
            name: path.trim_start_matches('/').into(),
            content,
        });
        Ok(())
    }

    pub fn write(&self) -> io::Result<Vec<u8>> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(METADATA_NAME, options)?;
        zip.write_all(DECLARATION)?;
        zip.write_all(&self.metadata.to_bytes()?)?;
        for file in &self.files {
            zip.start_file(file.name.as_str(), options)?;
            zip.write_all(&file.content)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Spells a name from a mod as a game path. Some packers write backslashes.
pub fn game_path(name: &str) -> String {
    format!("/{}", name.replace('\\', "/").trim_start_matches('/'))
}

fn is_same_path(first: &str, second: &str) -> bool {
    game_path(first) == game_path(second)
}

fn content_hash(content: &[u8]) -> String {
    let digest = u128::from_be_bytes(Md5::digest(content).into());
    format!("{digest:032X}")
}
