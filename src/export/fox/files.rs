//! The files that MtarTool unpacks a clip and a track layout into.
//!
//! Files that belong together share a stem: their path without its extension.

use std::path::Path;

use super::original::OriginalClip;
use crate::formats::fox::layout::{LAYOUT_NODE, Layout};
use crate::storage::atomic::FileSet;

pub const CLIP_EXTENSION: &str = "gani";
pub const POINTS_EXTENSION: &str = "exchnk";
/// Another unpacker writes the motion points under this extension.
const OTHER_POINTS_EXTENSION: &str = "mtp";
const EVENTS_EXTENSION: &str = "enchnk";
/// The file with the layout's first node, which is the track table.
pub const TRACKS_EXTENSION: &str = "trk";
/// The file with the rest of the layout's nodes.
pub const CHUNK_EXTENSION: &str = "chnk";
const NODE_HEADER_SIZE: usize = 16;

/// Adds the clip at `stem`, with its motion points and events beside it if it is headerless.
pub fn add_clip(files: &mut FileSet, clip: &OriginalClip, stem: &Path) {
    files.write(
        stem.with_added_extension(CLIP_EXTENSION),
        clip.stored.body.to_vec(),
    );
    add_side_file(files, stem, POINTS_EXTENSION, &clip.stored.points);
    add_side_file(files, stem, EVENTS_EXTENSION, &clip.stored.events);
    remove_side_file(files, stem, OTHER_POINTS_EXTENSION);
}

/// Adds the `.trk` and the `.chnk` at `stem`, which headerless clips share.
pub fn add_layout(files: &mut FileSet, layout: &Layout, stem: &Path) {
    let mut tracks = Vec::new();
    let mut chunk = Vec::new();
    for (node, bytes) in layout.nodes.iter().zip(layout.node_bytes()) {
        if node.name == LAYOUT_NODE {
            tracks = bytes;
            // MtarTool leaves out the padding.
            tracks.truncate(NODE_HEADER_SIZE + node.payload.len());
        } else {
            chunk.extend(bytes);
        }
    }
    files.write(stem.with_added_extension(TRACKS_EXTENSION), tracks);
    add_side_file(files, stem, CHUNK_EXTENSION, &chunk);
}

/// With no `bytes` there must be no file either: one left by an earlier clip would be read as
/// part of this one.
fn add_side_file(files: &mut FileSet, stem: &Path, extension: &str, bytes: &[u8]) {
    if bytes.is_empty() {
        remove_side_file(files, stem, extension);
    } else {
        files.write(stem.with_added_extension(extension), bytes.into());
    }
}

/// Side files are looked for in lower case and in upper case.
fn remove_side_file(files: &mut FileSet, stem: &Path, extension: &str) {
    files.remove(stem.with_added_extension(extension));
    files.remove(stem.with_added_extension(extension.to_ascii_uppercase()));
}
