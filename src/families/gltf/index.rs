//! Lists what a glTF file holds.

use super::file::GltfFile;
use super::tags;
use super::timing::Clock;
use crate::catalog::{Archive, ClipEntry};
use crate::families::indexing::{IndexRequest, Indexed};
use crate::formats::limits;
use crate::formats::text::shortened;
use crate::storage::ReadError;

const NOTHING_TO_SHOW: &str = "this glTF file holds no animation, no skeleton and no mesh";

pub fn index(request: &IndexRequest) -> Result<Indexed, ReadError> {
    let source = request.source;
    let file = GltfFile::read(source)?;
    let root = &file.document.root;
    if root.animations.is_empty() && root.skins.is_empty() && !file.has_meshes() {
        return Err(ReadError::explained(NOTHING_TO_SHOW));
    }
    let mut buffers = file.buffers();
    let sidecars = buffers.files()?;

    let mut entries = Vec::new();
    for (position, animation) in root.animations.iter().enumerate() {
        let timing = Clock::of(&mut buffers, animation).map(|clock| clock.timing);
        let mut entry = ClipEntry::new(source, tags::FILE, timing);
        entry.number = Some(position);
        entry.sidecars = sidecars.clone();
        entry.own_name = Some(match animation.name.as_deref() {
            None | Some("") if root.animations.len() == 1 => source.stem().into(),
            None | Some("") => format!("{}_{position}", source.stem()),
            Some(name) => shortened(name, limits::PATH_BYTES.most),
        });
        entries.push(entry);
    }
    let mut indexed = Indexed::default();
    if file.has_meshes() || entries.is_empty() {
        indexed.assets.push(file.asset(request.rank));
    }
    if !entries.is_empty() {
        indexed.archive = Some(Archive::of_file(source, request.rank, entries));
    }
    Ok(indexed)
}
