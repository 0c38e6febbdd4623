//! Writes that either happen whole or leave everything as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("{} cannot be written: {cause}", .path.display())]
    Failed { path: PathBuf, cause: io::Error },
}

/// A file being written under a temporary name. Nothing touches the disk before the first byte, and dropping the
/// draft removes it.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    /// Where `path` leads, if it is a link.
    target: PathBuf,
    replace: bool,
    file: Option<BufWriter<NamedTempFile>>,
    /// The first write that failed. The file lacks those bytes, so it must never be put in place.
    failure: Option<io::Error>,
}

/// A finished file that waits beside its destination.
#[derive(Debug)]
struct Staged {
    path: PathBuf,
    target: PathBuf,
    replace: bool,
    temporary: TempPath,
}

impl Draft {
    /// Fails at once if there is a file at `path` and `replace` is false.
    pub fn new(path: &Path, replace: bool) -> Result<Self, WriteError> {
        if !replace && path.symlink_metadata().is_ok() {
            return Err(WriteError::Exists(path.into()));
        }
        let target = link_target(path).map_err(|cause| WriteError::Failed {
            path: path.into(),
            cause,
        })?;
        Ok(Self {
            path: path.into(),
            target,
            replace,
            file: None,
            failure: None,
        })
    }

    /// Puts the file in place.
    pub fn commit(self) -> Result<(), WriteError> {
        self.stage()?.commit()
    }

    fn stage(mut self) -> Result<Staged, WriteError> {
        match self.finish_file() {
            Ok(temporary) => Ok(Staged {
                path: self.path,
                target: self.target,
                replace: self.replace,
                temporary,
            }),
            Err(cause) => Err(WriteError::Failed {
                path: self.path,
                cause,
            }),
        }
    }

    fn finish_file(&mut self) -> io::Result<TempPath> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let file = self.take_file()?.into_inner()?;
        if self.target.exists() {
            // Some disks report being full only now; an old file must not be given up before that.
            file.as_file().sync_data()?;
        }
        Ok(file.into_temp_path())
    }

    fn take_file(&mut self) -> io::Result<BufWriter<NamedTempFile>> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let old = fs::metadata(&self.target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let folder = folder_of(&self.target);
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
        }
        // The usual temporary file is private to the user, which a new export should not be.
        let file = temporary_names().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            // A disk without modes may refuse, and then has no mode to lose.
            file.as_file().set_permissions(old.permissions()).ok();
        }
        Ok(BufWriter::with_capacity(1 << 16, file))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self
            .take_file()
            .and_then(|file| self.file.insert(file).write_all(bytes));
        match written {
            Ok(()) => Ok(bytes.len()),
            Err(cause) => {
                let error = io::Error::new(
                    cause.kind(),
                    format!("{} cannot be written: {cause}", self.path.display()),
                );
                self.failure.get_or_insert(cause);
                Err(error)
            }
        }
    }

    /// Bytes reach the disk on `commit`.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Staged {
    fn commit(self) -> Result<(), WriteError> {
        let moved = if self.replace {
            self.temporary.persist(&self.target)
        } else {
            self.temporary.persist_noclobber(&self.target)
        };
        moved.map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => WriteError::Exists(self.path),
            _ => WriteError::Failed {
                path: self.path,
                cause: failure.error,
            },
        })
    }

    /// A copy of the file that committing would replace, if there is one.
    fn back_up(&self) -> Result<Option<TempPath>, WriteError> {
        if !self.target.is_file() {
            return Ok(None);
        }
        let backup = temporary_names().make_in(folder_of(&self.target), |backup| {
            match fs::hard_link(&self.target, backup) {
                // Some disks have no hard links.
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    fs::copy(&self.target, backup).map(drop)
                }
                linked => linked,
            }
        });
        match backup {
            Ok(backup) => Ok(Some(backup.into_temp_path())),
            Err(cause) => Err(WriteError::Failed {
                path: self.path.clone(),
                cause,
            }),
        }
    }
}

fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ganiview-");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Follows links to the file that they name, which need not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(fs::read_link(&target)?);
    }
    Err(io::Error::other("it is a link that leads in a circle"))
}

fn stage(path: &Path, bytes: &[u8], replace: bool) -> Result<Staged, WriteError> {
    let mut draft = Draft::new(path, replace)?;
    // The draft keeps a failure, and reports it when it is staged.
    draft.write_all(bytes).ok();
    draft.stage()
}

pub fn write(path: &Path, bytes: &[u8], replace: bool) -> Result<(), WriteError> {
    stage(path, bytes, replace)?.commit()
}

/// Writes all of `files` or none: if one cannot be put in place, those before it are put back as they were.
pub fn write_all(files: &[(PathBuf, Vec<u8>)], replace: bool) -> Result<(), WriteError> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        staged.push(stage(path, bytes, replace)?);
    }
    commit_all(staged)
}

fn commit_all(files: Vec<Staged>) -> Result<(), WriteError> {
    let backups = files
        .iter()
        .map(Staged::back_up)
        .collect::<Result<Vec<_>, _>>()?;
    let mut committed = Vec::new();
    for (file, backup) in files.into_iter().zip(backups) {
        let target = file.target.clone();
        if let Err(error) = file.commit() {
            for (target, backup) in committed {
                restore(target, backup);
            }
            return Err(error);
        }
        committed.push((target, backup));
    }
    Ok(())
}

fn restore(target: PathBuf, backup: Option<TempPath>) {
    let Some(backup) = backup else {
        fs::remove_file(target).ok();
        return;
    };
    if let Err(failure) = backup.persist(target) {
        // The backup is now the only copy of the old file.
        failure.path.keep().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_loses_nothing_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.glb");
        write(&path, b"old", false).unwrap();
        let mut draft = Draft::new(&path, true).unwrap();
        draft.write_all(b"ne").unwrap();
        draft.failure = Some(ErrorKind::StorageFull.into());
        assert!(
            draft
                .commit()
                .unwrap_err()
                .to_string()
                .contains("clip.glb cannot be written")
        );
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_failure_at_the_last_file_puts_the_others_back() {
        let folder = tempfile::tempdir().unwrap();
        let [replaced, added, blocked] =
            ["replaced", "added", "blocked"].map(|name| folder.path().join(name));
        write(&replaced, b"old", false).unwrap();
        let staged = [&replaced, &added, &blocked].map(|path| stage(path, b"new", true).unwrap());
        fs::create_dir(&blocked).unwrap();
        assert!(commit_all(staged.into()).is_err());
        assert_eq!(fs::read(&replaced).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[cfg(unix)]
    #[test]
    fn replacing_keeps_a_link_and_the_mode() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [real, link, circle] = ["real", "link", "circle"].map(|name| folder.path().join(name));
        symlink("real", &link).unwrap();
        write(&link, b"old", true).unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        write(&link, b"new", true).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(
            fs::metadata(&real).unwrap().permissions().mode() & 0o777,
            0o600
        );
        symlink("circle", &circle).unwrap();
        assert!(write(&circle, b"", true).is_err());
    }

    #[test]
    fn a_set_of_files_is_written_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let (first, blocker) = (folder.path().join("first"), folder.path().join("blocker"));
        write(&blocker, b"a file", false).unwrap();
        assert!(matches!(
            write_all(
                &[(first.clone(), vec![1]), (blocker.clone(), vec![2])],
                false
            ),
            Err(WriteError::Exists(_))
        ));
        assert!(matches!(
            write_all(&[(first, vec![1]), (blocker.join("inside"), vec![2])], true),
            Err(WriteError::Failed { .. })
        ));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
