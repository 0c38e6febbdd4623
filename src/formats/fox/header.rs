//! What an archive's header must say of its clips, and which clips can share an archive.

use super::gani::Gani;
use super::hash::KeyScheme;
use super::layout::{Layout, SKELETON_NODE};
use super::mtar::{GROUND_ZEROES_VERSION, HAS_SKELETON_LIST, Header, PHANTOM_PAIN_VERSION, TYPE_2};
use super::tracks::TrackTable;
use crate::formats::Result;

/// What all the clips of one archive have in common. A field is `None` where nothing tells.
#[derive(Debug, Clone, Copy, Default)]
pub struct ArchiveKind {
    pub has_shared_layout: Option<bool>,
    pub version: Option<u32>,
    /// PES has the version of Ground Zeroes, so only a clip's body tells the two apart.
    pub is_pes: Option<bool>,
}

impl ArchiveKind {
    /// As much as a clip's body tells, which is nothing unless it is self-contained.
    pub fn of_body(body: &[u8]) -> Self {
        let Ok(gani) = Gani::read(body) else {
            return Self::default();
        };
        let mut kind = Self {
            has_shared_layout: Some(false),
            version: None,
            is_pes: Some(gani.is_pes()),
        };
        if gani.is_pes() {
            kind.version = Some(version_of(KeyScheme::Pes));
        }
        kind
    }

    /// Whether nothing that is known of the two keeps them out of one archive.
    pub fn agrees_with(self, other: Self) -> bool {
        agree(self.has_shared_layout, other.has_shared_layout)
            && agree(self.version, other.version)
            && agree(self.is_pes, other.is_pes)
    }

    /// Takes from `other` what is not known yet.
    pub fn learn_from(&mut self, other: Self) {
        self.has_shared_layout = self.has_shared_layout.or(other.has_shared_layout);
        self.version = self.version.or(other.version);
        self.is_pes = self.is_pes.or(other.is_pes);
    }
}

fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> bool {
    first.is_none() || second.is_none() || first == second
}

/// The version of the archives of the game that makes its keys by `scheme`.
pub fn version_of(scheme: KeyScheme) -> u32 {
    match scheme {
        KeyScheme::PhantomPain => PHANTOM_PAIN_VERSION,
        KeyScheme::GroundZeroes | KeyScheme::Pes => GROUND_ZEROES_VERSION,
    }
}

/// How many motion points a clip has, or 0 if they cannot be read.
pub fn point_count(layout: Option<&Layout>, body: &[u8], points: &[u8]) -> u16 {
    let table = match layout {
        Some(_) => TrackTable::read(points, 0).map(Some),
        None => Gani::read(body).and_then(|gani| gani.points()),
    };
    match table {
        Ok(Some(table)) => table.units.len() as u16,
        _ => 0,
    }
}

/// The counts and flags of an archive that holds one clip. The version is left at 0.
pub fn for_one_clip(layout: Option<&Layout>, body: &[u8], points: &[u8]) -> Result<Header> {
    let mut header = Header {
        most_motion_points: point_count(layout, body, points),
        ..Header::default()
    };
    if let Some(layout) = layout {
        count_tracks(&mut header, &layout.table);
        header.flags = TYPE_2;
        if layout.nodes.iter().any(|node| node.name == SKELETON_NODE) {
            header.flags |= HAS_SKELETON_LIST;
        }
    } else {
        let gani = Gani::read(body)?;
        count_tracks(&mut header, &gani.body()?);
        header.shader_node_count = gani.shader_tracks().count() as u16;
        header.shader_unit_count = u16::from(header.shader_node_count > 0);
    }
    Ok(header)
}

fn count_tracks(header: &mut Header, table: &TrackTable) {
    header.unit_count = table.units.len() as u16;
    header.segment_count = table.segments().count() as u16;
}

/// Raises the counts of tracks in `header` to those in `other`. The game sizes buffers by them,
/// so each must be the largest of any clip.
pub fn raise_track_counts(header: &mut Header, other: &Header) {
    header.unit_count = header.unit_count.max(other.unit_count);
    header.segment_count = header.segment_count.max(other.segment_count);
    header.shader_node_count = header.shader_node_count.max(other.shader_node_count);
    header.shader_unit_count = header.shader_unit_count.max(other.shader_unit_count);
}

/// Makes room in `header` for a clip with `count` motion points. Some retail archives state 0
/// although their clips have points, so a 0 is left alone.
pub fn raise_point_count(header: &mut Header, count: u16) {
    if header.most_motion_points > 0 {
        header.most_motion_points = header.most_motion_points.max(count);
    }
}
