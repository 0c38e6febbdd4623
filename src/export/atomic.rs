//! Writes that either happen whole or leave everything as it was.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("{} cannot be written: {cause}", .path.display())]
    Failed { path: PathBuf, cause: io::Error },
}

/// A finished file under a temporary name beside its destination. Dropping it removes it.
#[derive(Debug)]
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
    replace: bool,
}

impl Staged {
    pub fn new(
        path: &Path,
        replace: bool,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, WriteError> {
        let exists = path.symlink_metadata().is_ok();
        if exists && !replace {
            return Err(WriteError::Exists(path.into()));
        }
        let stage = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            if !folder.is_dir() {
                std::fs::create_dir_all(folder)?;
            }
            // The default mode is private to the user, which no other export would be.
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".ganiview-").make_in(folder, create)?;
            fill(file.as_file_mut())?;
            // Some disks report being full only now; an old file must not be given up before that.
            if exists {
                file.as_file().sync_data()?;
            }
            Ok(file.into_temp_path())
        };
        Ok(Self {
            temporary: stage().map_err(|cause| WriteError::Failed { path: path.into(), cause })?,
            path: path.into(),
            replace,
        })
    }

    pub fn commit(self) -> Result<(), WriteError> {
        let moved = if self.replace {
            self.temporary.persist(&self.path)
        } else {
            self.temporary.persist_noclobber(&self.path)
        };
        moved.map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => WriteError::Exists(self.path),
            _ => WriteError::Failed { path: self.path, cause: failure.error },
        })
    }
}

/// Writes every file before it puts any in place.
pub fn write_all(files: &[(PathBuf, Vec<u8>)], replace: bool) -> Result<(), WriteError> {
    let staged: Result<Vec<_>, _> =
        files.iter().map(|(path, bytes)| Staged::new(path, replace, |file| file.write_all(bytes))).collect();
    staged?.into_iter().try_for_each(Staged::commit)
}

pub fn write(path: &Path, bytes: &[u8], replace: bool) -> Result<(), WriteError> {
    Staged::new(path, replace, |file| file.write_all(bytes))?.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_loses_nothing_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.glb");
        write(&path, b"old", false).unwrap();
        let failure = Staged::new(&path, true, |file| file.write_all(b"ne").and(Err(ErrorKind::StorageFull.into())));
        assert!(failure.unwrap_err().to_string().contains("clip.glb cannot be written"));
        assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".to_vec(), 1));
    }

    #[test]
    fn a_set_of_files_is_written_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let (first, blocker) = (folder.path().join("first"), folder.path().join("blocker"));
        write(&blocker, b"a file", false).unwrap();
        assert!(matches!(
            write_all(&[(first.clone(), vec![1]), (blocker.clone(), vec![2])], false),
            Err(WriteError::Exists(_))
        ));
        assert!(matches!(
            write_all(&[(first, vec![1]), (blocker.join("inside"), vec![2])], true),
            Err(WriteError::Failed { .. })
        ));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
