//! Puts an edited archive back into a package.

use crate::edit::Draft;
use crate::formats::fox::fpk_write::Package;
use crate::formats::fox::wesys;
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

/// Rebuilds the package that the archives were opened from. Its other members keep their bytes.
pub fn repack(source: &Source, drafts: &[Draft]) -> Result<Vec<u8>, Problem> {
    rebuild(source, drafts).map_err(|error| Problem::error(source, error))
}

fn rebuild(source: &Source, drafts: &[Draft]) -> Result<Vec<u8>, ReadError> {
    let data = source.read()?;
    let mut package = Package::read(&data)?;
    for draft in drafts {
        let position = position_of(&package, draft).or_else(|| scrambled_position(&package, draft));
        let Some(position) = position else {
            let cause = format!("it no longer holds {}", draft.original().name);
            return Err(ReadError::explained(cause));
        };
        package.files[position].content = draft.bytes();
    }
    Ok(package.write()?)
}

/// Finds the member that has the path and the bytes of the draft's original.
pub fn position_of(package: &Package, draft: &Draft) -> Option<usize> {
    let path = draft.source().game_file()?;
    package
        .files
        .iter()
        .position(|file| file.path() == path && is_original(file.content, draft))
}

/// Ground Zeroes scrambles some paths, which leaves only the bytes to go by. If a member has the
/// path, it has changed since, and another one with the old bytes is not the archive.
fn scrambled_position(package: &Package, draft: &Draft) -> Option<usize> {
    let files = &package.files;
    if let Some(path) = draft.source().game_file()
        && files.iter().any(|file| file.path() == path)
    {
        return None;
    }
    files
        .iter()
        .position(|file| is_original(file.content, draft))
}

fn is_original(content: &[u8], draft: &Draft) -> bool {
    let original: &[u8] = draft.original_bytes();
    if !wesys::recognises(content) {
        return content == original;
    }
    // The draft holds what was inside a compressed member. The length spares unpacking the others.
    wesys::inflated_length(content) == Ok(original.len())
        && wesys::inflate(content).is_ok_and(|inside| inside == original)
}
