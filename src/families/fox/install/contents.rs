//! Reads what one file of a game holds, in a form that is small enough to store for all of them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::anim::Timing;
use crate::cache::AnyCache;
use crate::catalog::{Archive, Asset, BoneLayout, ClipEntry, Format, Found, Names, Rank, Role};
use crate::families::context::Context;
use crate::families::fox::{index, recognise, tags};
use crate::families::indexing::{FileHead, IndexRequest, Indexed, Recognition};
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

/// Why something could not be read.
#[derive(Debug)]
pub struct ReadFailure {
    pub message: String,
    /// Whether the cause is the system's and not the file's, so that another try may succeed.
    pub is_transient: bool,
}

impl From<ReadError> for ReadFailure {
    fn from(error: ReadError) -> Self {
        Self {
            is_transient: matches!(&error, ReadError::Io(error) if error.raw_os_error().is_some()),
            message: error.to_string(),
        }
    }
}

/// What a file holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Contents {
    /// The length of the file inside, if it is in a WESYS wrapper.
    unwrapped_length: Option<u64>,
    kind: Kind,
}

#[derive(Debug, Serialize, Deserialize)]
enum Kind {
    Clips {
        format: Format,
        rows: Vec<ClipRow>,
    },
    Asset {
        format: Format,
        role: Role,
        summary: String,
        /// The digest of its bone layout, which the listing keeps once for all files.
        layout: Option<u64>,
    },
    /// It is sound and of no use, as a camera's track is.
    Nothing,
    Damaged(String),
}

/// What a [`ClipEntry`] has beyond what its archive tells.
#[derive(Debug, Serialize, Deserialize)]
struct ClipRow {
    key: Option<u64>,
    body: Range<u64>,
    timing: Result<Timing, String>,
}

/// What reading a file has brought.
pub struct Reading {
    pub contents: Contents,
    pub layout: Option<Arc<BoneLayout>>,
    /// Whether it failed for a transient reason.
    pub is_unreliable: bool,
}

impl Reading {
    pub fn of(source: &Arc<Source>) -> Self {
        Self::read(source).unwrap_or_else(|error| Self::failed(&error.into()))
    }

    pub fn failed(failure: &ReadFailure) -> Self {
        Self {
            contents: Contents {
                unwrapped_length: None,
                kind: Kind::Damaged(failure.message.clone()),
            },
            layout: None,
            is_unreliable: failure.is_transient,
        }
    }

    fn read(source: &Arc<Source>) -> Result<Self, ReadError> {
        let (mut indexed, unwrapped_length) = index_unwrapped(source)?;
        let mut kind = Kind::Nothing;
        let mut layout = None;
        if let Some(archive) = &indexed.archive
            && let Some(first) = archive.clips.first()
        {
            kind = Kind::Clips {
                format: first.format,
                rows: archive.clips.iter().map(|entry| row_of(entry)).collect(),
            };
        } else if let Some(asset) = indexed.assets.pop() {
            kind = Kind::Asset {
                format: asset.format,
                role: asset.role,
                summary: asset.summary,
                layout: asset.bones.as_ref().map(|layout| layout.digest),
            };
            layout = asset.bones;
        }
        Ok(Self {
            contents: Contents {
                unwrapped_length,
                kind,
            },
            layout,
            is_unreliable: false,
        })
    }
}

fn row_of(entry: &ClipEntry) -> ClipRow {
    ClipRow {
        key: entry.key,
        body: entry.body.clone(),
        timing: entry.timing.clone(),
    }
}

/// Indexes a file, or the one inside if it is a wrapper, whose length then comes second.
fn index_unwrapped(source: &Arc<Source>) -> Result<(Indexed, Option<u64>), ReadError> {
    let mut indexed = index_file(source)?;
    match indexed.members.pop() {
        Some(Ok(inner)) => Ok((index_file(&inner)?, Some(inner.length()))),
        _ => Ok((indexed, None)),
    }
}

/// Indexes a file as if it had been dropped. For a wrapper, the file inside is the only member.
fn index_file(source: &Arc<Source>) -> Result<Indexed, ReadError> {
    let head = FileHead {
        bytes: &source.read_head(FileHead::BYTES)?,
        length: source.length(),
        extension: &source.extension(),
    };
    match recognise::by_signature(&head).or_else(|| recognise::by_extension(&head)) {
        Some(Recognition::Readable(format)) if format != tags::FPK => index::index(&IndexRequest {
            source,
            format,
            rank: Rank::Open,
            named_paths: &[],
            names: &Names::default(),
            cache: &AnyCache::new(1),
        }),
        Some(Recognition::Unreadable(cause)) => Err(ReadError::explained(cause)),
        _ => Err(ReadError::explained(
            "it does not start as files of this type do",
        )),
    }
}

impl Contents {
    pub fn is_damaged(&self) -> bool {
        matches!(self.kind, Kind::Damaged(_))
    }

    /// Makes the catalog's entries for the file at `source`, which the packages `copies` hold too.
    pub fn add_found(
        &self,
        source: &Arc<Source>,
        copies: &[Arc<Source>],
        layouts: &HashMap<u64, Arc<BoneLayout>>,
        found: &mut Vec<Found>,
    ) {
        let source = match self.unwrapped_length {
            Some(length) => source.unwrapped(length),
            None => source.clone(),
        };
        match &self.kind {
            Kind::Clips { format, rows } => {
                let mut archive = archive_of(&source, *format, rows);
                archive.also_in = copies.into();
                found.extend(archive.damage().into_iter().map(Found::Problem));
                found.push(Found::Archive(archive));
            }
            Kind::Asset {
                format,
                role,
                summary,
                layout,
            } => {
                let mut asset = Asset::new(&source, *format, *role, Rank::Open, summary);
                asset.bones = layout.and_then(|digest| layouts.get(&digest)).cloned();
                asset.also_in = copies.into();
                found.push(Found::Asset(asset));
            }
            Kind::Nothing => {}
            Kind::Damaged(cause) => found.push(Found::Problem(Problem::error(&source, cause))),
        }
    }
}

fn archive_of(source: &Arc<Source>, format: Format, rows: &[ClipRow]) -> Archive {
    let mut entries = Vec::with_capacity(rows.len());
    for row in rows {
        let mut entry = ClipEntry::new(source, format, row.timing.clone());
        entry.key = row.key;
        entry.body = row.body.clone();
        if format != tags::MTAR {
            entry.own_name = Some(source.stem().into());
        }
        entries.push(entry);
    }
    Archive::of_file(source, Rank::Open, entries)
}

/// Returns `asset` with its bones. A game's models are listed before those have been read.
pub fn read_asset(context: &Context, asset: &Arc<Asset>) -> Result<Arc<Asset>, ReadError> {
    if asset.format != tags::UNREAD_MODEL {
        return Ok(asset.clone());
    }
    context.parsed.get_or_read(asset.version(), || {
        let (mut indexed, _) = index_unwrapped(&asset.source)?;
        match indexed.assets.pop() {
            Some(read) if read.role == Role::Model => Ok(Asset {
                also_in: asset.also_in.clone(),
                ..read
            }),
            _ => Err(ReadError::explained("it is not a model")),
        }
    })
}
