//! A model, its bones and its mesh groups.

use binrw::BinRead;

use super::directory::{Directory, Record};
use super::geometry::{self, StoredMesh};
use super::materials::{self, StoredMaterial};
use super::names;
use crate::formats::fox::bone::StoredBone;
use crate::formats::{Result, fields, limits};

// These are flags of a mesh group.
const HIDDEN: u16 = 1;
const HAS_ORIGIN: u16 = 2;

/// A bone as stored.
#[derive(BinRead)]
struct BoneRecord {
    name: u16,
    #[br(map = fields::optional_index::<i16>)]
    parent: Option<usize>,
    #[br(pad_before = 12, pad_after = 4, try_map = fields::sane)]
    offset: [f32; 3],
    #[br(try_map = fields::sane)]
    position: [f32; 3],
}

impl Record for BoneRecord {
    const TABLE_ID: u8 = 0;
    const SIZE: usize = 48;
    const TABLE_NAME: &'static str = "bone table";
}

/// A mesh group as stored.
#[derive(BinRead)]
struct GroupRecord {
    name: u16,
    flags: u16,
    #[br(map = fields::optional_index::<i16>)]
    parent: Option<usize>,
    /// An index into the blob of vectors.
    #[br(map = fields::optional_index::<i16>)]
    origin: Option<usize>,
}

impl Record for GroupRecord {
    const TABLE_ID: u8 = 1;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "mesh group table";
}

/// A set of meshes that are shown or hidden together.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredGroup {
    pub hash: u32,
    pub name: Option<String>,
    /// The index of the group that it is part of, which is not yet checked.
    pub parent: Option<usize>,
    /// Whether its own flag or an ancestor's hides it.
    pub hidden: bool,
    /// This is added to the group's vertices.
    pub origin: [f32; 3],
}

/// A model whose directory has been read. Each part is read when it is asked for.
pub struct Fmdl<'a> {
    directory: Directory<'a>,
}

impl<'a> Fmdl<'a> {
    /// Reads the directory. `data` may be only the start of the file: bones or groups that lie
    /// beyond it then fail as truncated.
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let directory = Directory::read(data)?;
        Ok(Self { directory })
    }

    /// Reads the bones. In version 2.04 that takes only the tables. Version 2.03 keeps the names in
    /// a blob, which may be the last thing in the file.
    pub fn bones(&self) -> Result<Vec<StoredBone>> {
        limits::BONES.check(self.directory.count::<BoneRecord>())?;
        let records = self.directory.table::<BoneRecord>()?;
        let mut bones = Vec::with_capacity(records.len());
        for record in records {
            let name = names::name(&self.directory, record.name)?;
            bones.push(StoredBone {
                hash: name.hash,
                name: name.text,
                parent: record.parent,
                offset: record.offset,
                position: record.position,
            });
        }
        Ok(bones)
    }

    /// Reads the mesh groups, which `StoredMesh::group` indexes.
    pub fn groups(&self) -> Result<Vec<StoredGroup>> {
        let mut groups: Vec<StoredGroup> = Vec::new();
        for record in self.directory.table::<GroupRecord>()? {
            let name = names::name(&self.directory, record.name)?;
            let parent = record.parent.and_then(|parent| groups.get(parent));
            let hidden = record.flags & HIDDEN != 0 || parent.is_some_and(|parent| parent.hidden);
            groups.push(StoredGroup {
                hash: name.hash,
                name: name.text,
                parent: record.parent,
                hidden,
                origin: self.origin(&record)?,
            });
        }
        Ok(groups)
    }

    /// Reads every mesh that is drawn in colour, those of hidden groups too. The limits on them go
    /// by the length of the data, so that must be the whole file.
    pub fn meshes(&self) -> Result<Vec<StoredMesh>> {
        geometry::read_meshes(&self.directory)
    }

    /// Reads the materials, which `StoredMesh::material` indexes.
    pub fn materials(&self) -> Result<Vec<StoredMaterial>> {
        materials::read_materials(&self.directory)
    }

    fn origin(&self, group: &GroupRecord) -> Result<[f32; 3]> {
        match group.origin {
            Some(index) if group.flags & HAS_ORIGIN != 0 => {
                self.directory.vector(index, "group origin")
            }
            _ => Ok([0.0; 3]),
        }
    }
}
