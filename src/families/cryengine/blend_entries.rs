//! Makes the catalog's entries for blend spaces, without decoding their examples.

use std::sync::Arc;

use super::asset_root::Folder;
use super::files::Files;
use super::tags;
use crate::anim::Timing;
use crate::catalog::ClipEntry;
use crate::formats::cryengine::blend_space::{BlendFile, ParaGroup};
use crate::storage::{ReadError, Source};

/// One of the blend spaces that a `.comb` lists.
pub struct Part {
    pub source: Arc<Source>,
    pub group: ParaGroup,
}

/// Describes a blend space that is called `name`. Its length is not known yet.
pub fn entry(files: &Files, source: &Arc<Source>, name: &str) -> ClipEntry {
    let timing = files.parse(source, BlendFile::parse).map(|_| Timing {
        loops: true,
        ..Timing::default()
    });
    let mut entry = ClipEntry::new(source, tags::BLEND_SPACE, timing);
    entry.own_name = Some(name.into());
    entry.is_blend_space = true;
    entry
}

/// Gives a blend space's entry the length of its longest example, and the files that it depends on.
/// It is additive if all its examples are. What is missing is reported when it is played.
pub fn add_examples<'a>(
    files: &Files,
    root: &Folder,
    entry: &mut ClipEntry,
    clip_named: impl Fn(&str) -> Option<&'a ClipEntry>,
) {
    let Ok(file) = files.parse(&entry.source, BlendFile::parse) else {
        return;
    };
    let mut examples = Vec::new();
    let mut add = |group: &ParaGroup| {
        examples.extend(
            group
                .examples
                .iter()
                .filter_map(|one| clip_named(&one.name)),
        );
    };
    match &*file {
        BlendFile::Single(group) => add(group),
        BlendFile::Combined(combination) => {
            for path in &combination.paths {
                if let Ok(part) = read_part(files, root, path, &entry.source) {
                    add(&part.group);
                    entry.sidecars.push(part.source);
                }
            }
        }
    }
    entry.is_additive = !examples.is_empty() && examples.iter().all(|clip| clip.is_additive);
    for example in examples {
        if let (Ok(timing), Ok(own)) = (&mut entry.timing, &example.timing) {
            timing.duration = timing.duration.max(own.duration);
        }
        let mut sidecars = entry.sidecars.iter();
        if !sidecars.any(|known| known.identity() == example.source.identity()) {
            entry.sidecars.push(example.source.clone());
        }
    }
}

/// Reads the blend space at `path`, which `combination` lists. It cannot be a combined one too, so
/// no list leads back to itself.
pub fn read_part(
    files: &Files,
    root: &Folder,
    path: &str,
    combination: &Source,
) -> Result<Part, ReadError> {
    let failure = |cause: &str| ReadError::explained(format!("its blend space {path} {cause}"));
    let Some(source) = root.find_for(files, path, combination) else {
        return Err(failure("is missing. Open it from within its project"));
    };
    match files.parse(&source, BlendFile::parse).as_deref() {
        Ok(BlendFile::Single(group)) => Ok(Part {
            group: group.clone(),
            source,
        }),
        Ok(BlendFile::Combined(_)) => Err(failure("is a .comb too. List only .bspace files")),
        Err(error) => Err(failure(&format!("cannot be read: {error}"))),
    }
}
