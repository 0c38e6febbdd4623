//! The joints of a `.chr` or a `.skin`.

use glam::{Affine3A, Vec3A};

use super::chunk::{COMPILED_BONES, ChunkFile};
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

const UNUSED_START: usize = 32;
const UNCOMPILED: &str = "it has no compiled skeleton. If it is an exporter's output, run it \
    through CryEngine's resource compiler";

/// One joint. The first is the root, and every other comes after its parent.
#[derive(Debug, Clone)]
pub struct Joint {
    /// The number by which clips find it.
    pub controller: u32,
    pub name: String,
    pub parent: Option<usize>,
    /// Where it is at rest, in model space.
    pub to_model: Affine3A,
}

/// Where the fields lie in a record of one version.
struct RecordLayout {
    size: usize,
    matrix: usize,
    name: usize,
    name_length: usize,
    parent: usize,
}

const VERSION_800: RecordLayout = RecordLayout {
    size: 584,
    matrix: 264,
    name: 312,
    name_length: 256,
    parent: 572,
};
const VERSION_801: RecordLayout = RecordLayout {
    size: 324,
    matrix: 276,
    name: 216,
    name_length: 48,
    parent: 264,
};

/// Returns the number by which clips find the joint of this name. Letter case counts.
pub fn controller_of(name: &str) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(name.as_bytes());
    sum.sum()
}

/// Reads the joints, of which there is at least one.
pub fn read(file: &ChunkFile) -> Result<Vec<Joint>> {
    let Some(chunk) = file.first(COMPILED_BONES) else {
        return Err(FormatError::Unsupported(UNCOMPILED.into()));
    };
    let layout = match chunk.version {
        0x800 => VERSION_800,
        0x801 => VERSION_801,
        _ => return Err(chunk.unknown_version("skeleton")),
    };
    let body = file.body(chunk, "skeleton")?;
    let count = chunk.body.len().saturating_sub(UNUSED_START) / layout.size;
    if count == 0 {
        return Err(body.invalid("it has no joints"));
    }
    let mut joints = Vec::new();
    for index in 0..limits::BONES.check(count)? {
        let record = body.ahead(UNUSED_START + index * layout.size, "joint");
        joints.push(read_joint(record, &layout, index)?);
    }
    Ok(joints)
}

fn read_joint(record: Reader, layout: &RecordLayout, index: usize) -> Result<Joint> {
    let rows: [[f32; 4]; 3] = record.ahead(layout.matrix, "joint").peek()?;
    record.require_sane(rows.as_flattened())?;
    let [x, y, z] = rows;
    let mut columns = [Vec3A::ZERO; 4];
    for (column, ((x, y), z)) in columns.iter_mut().zip(x.into_iter().zip(y).zip(z)) {
        *column = Vec3A::new(x, y, z);
    }
    let [x_axis, y_axis, z_axis, translation] = columns;

    let distance: i32 = record.ahead(layout.parent, "joint").peek()?;
    let parent = match index.checked_add_signed(distance as isize) {
        _ if index == 0 => None,
        Some(parent) if parent < index => Some(parent),
        _ => return Err(record.invalid("its parent does not come before it")),
    };
    Ok(Joint {
        controller: record.peek()?,
        name: record
            .ahead(layout.name, "joint")
            .text(layout.name_length)?,
        parent,
        to_model: Affine3A::from_cols(x_axis, y_axis, z_axis, translation),
    })
}
