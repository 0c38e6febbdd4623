use super::*;

fn file_count(folder: &Path) -> usize {
    folder.read_dir().unwrap().count()
}

#[test]
fn a_full_disk_loses_nothing_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.glb");
    write(&path, b"old", false).unwrap();

    let mut pending = PendingFile::new(&path, true).unwrap();
    pending.write_all(b"ne").unwrap();
    pending.failure = Some(ErrorKind::StorageFull.into());
    let message = pending.commit().unwrap_err().to_string();

    assert!(message.contains("clip.glb cannot be written"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(file_count(folder.path()), 1);
}

#[test]
fn a_failure_at_the_last_file_puts_the_others_back() {
    let folder = tempfile::tempdir().unwrap();
    let removed = folder.path().join("removed");
    let replaced = folder.path().join("replaced");
    let added = folder.path().join("added");
    let blocked = folder.path().join("blocked");
    write(&removed, b"stale", false).unwrap();
    write(&replaced, b"old", false).unwrap();
    let staged = [&replaced, &added, &blocked].map(|path| stage(path, b"new", true).unwrap());
    fs::create_dir(&blocked).unwrap();

    assert!(commit_all(staged.into(), std::slice::from_ref(&removed)).is_err());
    assert_eq!(fs::read(&removed).unwrap(), b"stale");
    assert_eq!(fs::read(&replaced).unwrap(), b"old");
    assert_eq!(file_count(folder.path()), 3);
}

#[cfg(unix)]
#[test]
fn replacing_keeps_a_link_and_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    let link = folder.path().join("link");
    symlink("real", &link).unwrap();
    write(&link, b"old", true).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();

    write(&link, b"new", true).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), b"new");
    let mode = fs::metadata(&real).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);

    let circle = folder.path().join("circle");
    symlink("circle", &circle).unwrap();
    assert!(write(&circle, b"", true).is_err());
}

#[test]
fn a_set_of_files_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let first = folder.path().join("first");
    let blocker = folder.path().join("blocker");
    write(&blocker, b"a file", false).unwrap();

    let with_first = |second: PathBuf| {
        let mut files = FileSet::default();
        files.write(first.clone(), vec![1]);
        files.write(second, vec![2]);
        files
    };
    let outcome = with_first(blocker.clone()).commit(false);
    assert!(matches!(outcome, Err(WriteError::Exists(_))));

    let outcome = with_first(blocker.join("inside")).commit(true);
    assert!(matches!(outcome, Err(WriteError::Failed { .. })));
    assert_eq!(file_count(folder.path()), 1);
}
