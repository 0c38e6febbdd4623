//! Writes that either happen whole or leave everything as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// Linux follows this many links in a row.
const MOST_LINKS: usize = 40;
const BUFFER_BYTES: usize = 1 << 16;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} already exists", .0.display())]
    Exists(PathBuf),
    #[error("{} cannot be written: {cause}", .path.display())]
    Failed { path: PathBuf, cause: io::Error },
}

impl WriteError {
    fn failed(path: &Path, cause: io::Error) -> Self {
        Self::Failed {
            path: path.into(),
            cause,
        }
    }
}

/// A file being written under a temporary name. Nothing touches the disk before the first byte,
/// and dropping it removes the temporary file.
#[derive(Debug)]
pub struct PendingFile {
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

impl PendingFile {
    /// Fails at once if there is a file at `path` and `replace` is false.
    pub fn new(path: &Path, replace: bool) -> Result<Self, WriteError> {
        if !replace && is_taken(path) {
            return Err(WriteError::Exists(path.into()));
        }
        let target = link_target(path).map_err(|cause| WriteError::failed(path, cause))?;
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
        let temporary = self
            .finish_file()
            .map_err(|cause| WriteError::failed(&self.path, cause))?;
        Ok(Staged {
            path: self.path,
            target: self.target,
            replace: self.replace,
            temporary,
        })
    }

    fn finish_file(&mut self) -> io::Result<TempPath> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let file = self.take_file()?.into_inner()?;
        if self.target.exists() {
            // Some disks report being full only now, and the old file must outlast that.
            file.as_file().sync_data()?;
        }
        Ok(file.into_temp_path())
    }

    /// Takes the temporary file out, and creates it if there is none yet.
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
        Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = self.take_file()?;
        self.file.insert(file).write_all(bytes)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Err(cause) = self.append(bytes) else {
            return Ok(bytes.len());
        };
        let message = format!("{} cannot be written: {cause}", self.path.display());
        let error = io::Error::new(cause.kind(), message);
        self.failure.get_or_insert(cause);
        Err(error)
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
        match moved {
            Ok(()) => Ok(()),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                Err(WriteError::Exists(self.path))
            }
            Err(failure) => Err(WriteError::failed(&self.path, failure.error)),
        }
    }

    /// Keeps what committing would replace.
    fn back_up(&self) -> Result<Backup, WriteError> {
        let mut old_file = None;
        if self.target.is_file() {
            let copy = temporary_names()
                .make_in(folder_of(&self.target), |copy| {
                    link_or_copy(&self.target, copy)
                })
                .map_err(|cause| WriteError::failed(&self.path, cause))?;
            old_file = Some(copy.into_temp_path());
        }
        Ok(Backup {
            path: self.target.clone(),
            old_file,
        })
    }
}

/// What was at a path before a change. Dropping it makes the change final.
struct Backup {
    path: PathBuf,
    /// The file that was there, if any, under a temporary name.
    old_file: Option<TempPath>,
}

impl Backup {
    /// Removes the file at `path` by giving it a temporary name.
    fn by_removing(path: &Path) -> io::Result<Self> {
        let old_file = temporary_names()
            .tempfile_in(folder_of(path))?
            .into_temp_path();
        fs::rename(path, &old_file)?;
        Ok(Self {
            path: path.into(),
            old_file: Some(old_file),
        })
    }

    fn restore(self) {
        let Some(old_file) = self.old_file else {
            fs::remove_file(self.path).ok();
            return;
        };
        if let Err(failure) = old_file.persist(self.path) {
            // The backup is now the only copy of the old file.
            failure.path.keep().ok();
        }
    }
}

/// Files to write and files to remove, as one change.
#[derive(Debug, Default)]
pub struct FileSet {
    to_write: Vec<(PathBuf, Vec<u8>)>,
    to_remove: Vec<PathBuf>,
}

impl FileSet {
    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.to_write.push((path, bytes));
    }

    /// Asks that there be no file at `path` afterwards. There need not be one now.
    pub fn remove(&mut self, path: PathBuf) {
        self.to_remove.push(path);
    }

    /// Leaves out the files that already hold what they are to hold.
    pub fn skip_unchanged(&mut self) {
        self.to_write
            .retain(|(path, bytes)| !fs::read(path).is_ok_and(|old| old == *bytes));
    }

    pub fn written_paths(&self) -> Vec<PathBuf> {
        self.to_write.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Makes the whole change or none of it. Removing a file takes `replace`, as replacing does.
    pub fn commit(&self, replace: bool) -> Result<(), WriteError> {
        let staged = stage_all(&self.to_write, replace)?;
        if !replace && let Some(path) = self.to_remove.iter().find(|path| is_taken(path)) {
            return Err(WriteError::Exists(path.clone()));
        }
        commit_all(staged, &self.to_remove)
    }
}

fn link_or_copy(original: &Path, copy: &Path) -> io::Result<()> {
    match fs::hard_link(original, copy) {
        // Some disks have no hard links.
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            fs::copy(original, copy)?;
            Ok(())
        }
        linked => linked,
    }
}

/// Whether anything is at `path`, even a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ganiview-");
    builder
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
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
    let mut file = PendingFile::new(path, replace)?;
    // The file keeps a failure, and reports it when it is staged.
    file.write_all(bytes).ok();
    file.stage()
}

fn stage_all(files: &[(PathBuf, Vec<u8>)], replace: bool) -> Result<Vec<Staged>, WriteError> {
    files
        .iter()
        .map(|(path, bytes)| stage(path, bytes, replace))
        .collect()
}

/// Writes one whole file.
pub fn write(path: &Path, bytes: &[u8], replace: bool) -> Result<(), WriteError> {
    stage(path, bytes, replace)?.commit()
}

fn commit_all(files: Vec<Staged>, to_remove: &[PathBuf]) -> Result<(), WriteError> {
    let mut backups = Vec::new();
    let outcome = commit_each(files, to_remove, &mut backups);
    if outcome.is_err() {
        for backup in backups {
            backup.restore();
        }
    }
    outcome
}

/// Stops at the first failure. `backups` can undo every change made until then.
fn commit_each(
    files: Vec<Staged>,
    to_remove: &[PathBuf],
    backups: &mut Vec<Backup>,
) -> Result<(), WriteError> {
    for path in to_remove {
        if is_taken(path) {
            let backup = Backup::by_removing(path);
            backups.push(backup.map_err(|cause| WriteError::failed(path, cause))?);
        }
    }
    for file in files {
        let backup = file.back_up()?;
        file.commit()?;
        backups.push(backup);
    }
    Ok(())
}

#[cfg(test)]
mod tests;
