//! What the fuzz targets share.

const SEPARATOR: &[u8] = b"<<<>>>";

/// Cuts an input into files at each `<<<>>>`. Files that it does not reach are empty.
pub fn split<const FILES: usize>(data: &[u8]) -> [&[u8]; FILES] {
    let mut files: [&[u8]; FILES] = [&[]; FILES];
    let mut rest = data;
    for file in &mut files {
        let mut windows = rest.windows(SEPARATOR.len());
        let Some(end) = windows.position(|bytes| bytes == SEPARATOR) else {
            *file = rest;
            break;
        };
        *file = &rest[..end];
        rest = &rest[end + SEPARATOR.len()..];
    }
    files
}
