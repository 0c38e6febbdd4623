//! Writes packages, so that a package that is read whole and written again keeps its bytes.

use binrw::binrw;
use md5::{Digest, Md5};

use crate::formats::limits::{self, Limit};
use crate::formats::reader::Reader;
use crate::formats::writer::{pad, to_bytes};
use crate::formats::{Result, fields};

const HEADER_SIZE: usize = 48;
const ENTRY_SIZE: usize = 48;
const REFERENCE_SIZE: usize = 16;
const ALIGNMENT: usize = 16;
/// The tag of an `.fpk` for Windows.
const USUAL_TAG: [u8; 4] = *b"\0win";
const USUAL_VERSION: u32 = 2;

#[binrw]
#[brw(magic = b"foxfpk")]
struct Header {
    /// The kind of package, and the platform.
    tag: [u8; 4],
    #[brw(pad_after = 18)]
    file_size: u32,
    version: u32,
    entry_count: u32,
    #[brw(pad_after = 4)]
    reference_count: u32,
}

/// Some bytes of the package, counted from its start.
#[binrw]
#[derive(Clone, Copy)]
struct Span {
    offset: u64,
    length: u64,
}

#[binrw]
struct Entry {
    content: Span,
    path: Span,
    path_digest: [u8; 16],
}

/// A file in a package, with its content.
#[derive(Debug, Clone, PartialEq)]
pub struct PackedFile<'a> {
    /// Its path as it is stored. A scrambled one need not be text.
    path: &'a [u8],
    path_digest: [u8; 16],
    pub content: &'a [u8],
}

/// All of a package.
#[derive(Debug, Clone, PartialEq)]
pub struct Package<'a> {
    tag: [u8; 4],
    version: u32,
    pub files: Vec<PackedFile<'a>>,
    /// The paths of the packages that it depends on.
    references: Vec<&'a [u8]>,
}

impl<'a> PackedFile<'a> {
    pub fn new(path: &'a str, content: &'a [u8]) -> Self {
        Self {
            path: path.as_bytes(),
            path_digest: Md5::digest(path).into(),
            content,
        }
    }

    pub fn path(&self) -> String {
        fields::terminated_text(self.path)
    }
}

impl<'a> Package<'a> {
    /// Makes a package that depends on no other.
    pub fn new(files: Vec<PackedFile<'a>>) -> Self {
        Self {
            tag: USUAL_TAG,
            version: USUAL_VERSION,
            files,
            references: Vec::new(),
        }
    }

    /// Unlike a listing, this fails if any member is damaged, as writing would lose that member.
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let mut table = Reader::new(data, 0, "package table");
        let header: Header = table.read()?;
        let entries: Vec<Entry> = table.list(header.entry_count, ENTRY_SIZE)?;
        let reference_spans: Vec<Span> = table.list(header.reference_count, REFERENCE_SIZE)?;

        let mut budget = Limit::overlap(data.len()).budget();
        let mut take = |span: Span, what: &'static str| -> Result<&'a [u8]> {
            let offset = usize::try_from(span.offset).unwrap_or(usize::MAX);
            let bytes = Reader::new(data, offset, what).take(span.length)?;
            budget.spend(bytes.len())?;
            Ok(bytes)
        };
        let mut files = Vec::with_capacity(entries.len());
        for entry in entries {
            files.push(PackedFile {
                path: take(entry.path, "member's path")?,
                path_digest: entry.path_digest,
                content: take(entry.content, "member")?,
            });
        }
        let mut references = Vec::with_capacity(reference_spans.len());
        for span in reference_spans {
            references.push(take(span, "reference")?);
        }
        Ok(Self {
            tag: header.tag,
            version: header.version,
            files,
            references,
        })
    }

    /// Lays out the table, then the paths, then the contents.
    pub fn write(&self) -> Result<Vec<u8>> {
        let table_size =
            HEADER_SIZE + ENTRY_SIZE * self.files.len() + REFERENCE_SIZE * self.references.len();
        let mut data = vec![0; table_size];
        let mut paths = Vec::with_capacity(self.files.len());
        for file in &self.files {
            paths.push(append_path(&mut data, file.path));
        }
        let mut references = Vec::with_capacity(self.references.len());
        for reference in &self.references {
            references.push(append_path(&mut data, reference));
        }
        pad(&mut data, ALIGNMENT);

        let mut entries = Vec::with_capacity(self.files.len());
        for (file, path) in self.files.iter().zip(paths) {
            limits::FILE_BYTES.check(data.len() + file.content.len())?;
            entries.push(Entry {
                content: append(&mut data, file.content),
                path,
                path_digest: file.path_digest,
            });
            pad(&mut data, ALIGNMENT);
        }

        let header = Header {
            tag: self.tag,
            file_size: data.len() as u32,
            version: self.version,
            entry_count: entries.len() as u32,
            reference_count: references.len() as u32,
        };
        let table = [to_bytes(&header), to_bytes(&entries), to_bytes(&references)].concat();
        data.splice(..table_size, table);
        Ok(data)
    }
}

fn append(data: &mut Vec<u8>, bytes: &[u8]) -> Span {
    let span = Span {
        offset: data.len() as u64,
        length: bytes.len() as u64,
    };
    data.extend_from_slice(bytes);
    span
}

/// A zero follows each path, and is not counted in its length.
fn append_path(data: &mut Vec<u8>, path: &[u8]) -> Span {
    let span = append(data, path);
    data.push(0);
    span
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::sample;
    use crate::formats::fox::fpk;

    fn two_files() -> Package<'static> {
        let files = vec![
            PackedFile::new("/Assets/a.frig", b"rig"),
            PackedFile::new("/Assets/b.mtar", b"seventeen bytes.."),
        ];
        Package {
            references: vec![b"/Assets/c.fpk"],
            ..Package::new(files)
        }
    }

    #[test]
    fn a_written_package_is_listed_and_read_back() {
        let package = two_files();
        let data = package.write().unwrap();
        assert_eq!(data.len(), 256);
        assert_eq!(data[10..14], 256u32.to_le_bytes());
        assert_eq!(Package::read(&data).unwrap(), package);

        let members = fpk::read_start(&data, data.len()).unwrap();
        assert_eq!(members[0].extent, Ok(208..211));
        assert_eq!(members[1].extent, Ok(224..241));
        assert_eq!(members[1].path, "/Assets/b.mtar");
    }

    #[test]
    fn a_package_with_a_cut_member_is_not_read_for_writing() {
        let data = two_files().write().unwrap();
        let error = Package::read(&data[..230]).unwrap_err();
        assert!(error.to_string().contains("member"), "{error}");
    }

    #[test]
    #[ignore = "needs the samples"]
    fn real_packages_are_rebuilt_byte_for_byte() {
        let mut count = 0;
        for file in std::fs::read_dir(sample("fox")).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "fpk") {
                let data = std::fs::read(&path).unwrap();
                let rebuilt = Package::read(&data).unwrap().write().unwrap();
                assert!(rebuilt == data, "{}", path.display());
                count += 1;
            }
        }
        assert!(count >= 4);
    }
}
