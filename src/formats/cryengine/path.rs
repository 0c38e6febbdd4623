//! Paths as the engine's files write them: from the asset root, with either slash, in any case.

/// Returns `path` with plain slashes between its parts, and no `.`, `..` or empty part.
pub fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Returns the one form that all the spellings of a path share.
pub fn key(path: &str) -> String {
    tidy(path).to_ascii_lowercase()
}

pub fn join(folder: &str, path: &str) -> String {
    tidy(&format!("{folder}/{path}"))
}

/// Returns all before the last slash of a tidy path.
pub fn folder(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Returns what follows the last dot of the file's name, if it has one.
pub fn extension(path: &str) -> &str {
    match file_name(path).rsplit_once('.') {
        Some((_, extension)) => extension,
        None => "",
    }
}

/// Returns the file's name without its extension.
pub fn stem(path: &str) -> &str {
    without_extension(file_name(path))
}

pub fn with_extension(path: &str, extension: &str) -> String {
    format!("{}.{extension}", without_extension(path))
}

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((start, end)) if !end.contains(['/', '\\']) => start,
        _ => path,
    }
}

/// A path with `*` or `?` in it. The engine does not read these as ordinary globs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    /// The folder before the first wildcard. Any later folder is ignored.
    pub folder: String,
    /// It does, unless the first wildcard is the first character of the file's name.
    pub includes_subfolders: bool,
    mask: String,
}

impl Pattern {
    /// Returns `None` if `path` has no wildcard.
    pub fn of(path: &str) -> Option<Self> {
        let path = key(path);
        let (start, _) = path.split_once(['*', '?'])?;
        let mask = file_name(&path);
        let mask_start = path.len() - mask.len();
        Some(Self {
            folder: folder(start).into(),
            includes_subfolders: start.len() != mask_start,
            mask: mask.into(),
        })
    }

    /// Tells whether it takes in the file whose [`key`] is `path`.
    pub fn matches(&self, path: &str) -> bool {
        let is_in_reach = match folder(path).strip_prefix(&self.folder) {
            Some("") => true,
            Some(below) => {
                self.includes_subfolders && (self.folder.is_empty() || below.starts_with('/'))
            }
            None => false,
        };
        is_in_reach && fits_mask(file_name(path).as_bytes(), self.mask.as_bytes())
    }
}

fn fits_mask(name: &[u8], mask: &[u8]) -> bool {
    let mut in_name = 0;
    let mut in_mask = 0;
    // After a mismatch, the latest star takes one more character.
    let mut after_star = None;
    let mut star_end = 0;
    while let Some(character) = name.get(in_name) {
        match mask.get(in_mask) {
            Some(b'*') => {
                in_mask += 1;
                after_star = Some(in_mask);
                star_end = in_name;
            }
            Some(wanted) if wanted == character || *wanted == b'?' => {
                in_mask += 1;
                in_name += 1;
            }
            _ => {
                let Some(position) = after_star else {
                    return false;
                };
                star_end += 1;
                in_mask = position;
                in_name = star_end;
            }
        }
    }
    mask.iter().skip(in_mask).all(|rest| *rest == b'*')
}
