//! Lists of clip paths and other names, in the forms that modders keep them.
//!
//! A line is a name or a path, perhaps with its hash before or after it. A path may be one on the
//! modder's own disk.

use super::text;

const COMMENT_MARKS: [&str; 4] = ["#", "//", ";", "--"];
const SEPARATORS: [char; 7] = ['\t', ',', ';', '=', '|', '"', ' '];
const CLIP_EXTENSION: &str = ".gani";
const ASSET_ROOT: &str = "/Assets/";
/// A shorter run of hexadecimal digits may well be a word, such as `dead`.
const SHORTEST_HASH: usize = 6;

/// Whether a file that starts with `head` could be a dictionary. Only its whole text can tell that
/// it is.
pub fn could_be(head: &[u8], extension: &str) -> bool {
    let text = text::decode(head);
    if text.contains('\0') {
        return false;
    }
    matches!(extension, "txt" | "csv" | "tsv") || lines(&text).any(|line| game_path(line).is_some())
}

/// The names and game paths in `text`; none if it is prose.
pub fn read(text: &str) -> Option<Vec<String>> {
    let mut entries = Vec::new();
    let mut has_game_path = false;
    let mut prose = Vec::new();
    for line in lines(text) {
        if let Some(path) = game_path(line) {
            entries.push(path);
            has_game_path = true;
        } else if let Some(name) = name(line) {
            entries.push(name);
        } else {
            prose.push(line.to_owned());
        }
    }
    if !has_game_path && entries.len() <= prose.len() {
        return None;
    }
    // In a list of names, such a line may be a name with spaces in it.
    entries.append(&mut prose);
    Some(entries)
}

/// The trimmed lines of `text`, without blank lines and comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    text.split(['\n', '\r'])
        .map(str::trim)
        .filter(move |line| !line.is_empty() && !is_comment(line))
}

/// The part of `line` from `/Assets/` to the end of the path.
pub fn game_path(line: &str) -> Option<String> {
    let line = line.replace('\\', "/");
    let start = line.to_ascii_lowercase().rfind("assets/")?;
    let (before, path) = line.split_at_checked(start)?;
    let starts_a_word =
        before.is_empty() || before.ends_with(SEPARATORS) || before.ends_with(['/', ':', '\'']);
    if !starts_a_word {
        return None;
    }
    let (_, rest_of_line) = path.split_once('/')?;
    let below_root = rest_of_line.split(SEPARATORS).next()?;
    let below_root = below_root.trim_end_matches('\'');
    Some(format!("{ASSET_ROOT}{}", without_extension(below_root)))
}

/// The one field of `line` that is not a hash.
fn name(line: &str) -> Option<String> {
    let fields: Vec<&str> = line
        .split(SEPARATORS)
        .filter(|field| !field.is_empty())
        .collect();
    let name = match *fields.as_slice() {
        [name] => name,
        [hash, name] if is_hash(hash) => name,
        [name, hash] if is_hash(hash) => name,
        // A path on a disk may have spaces in its folders.
        [.., last] if last.contains('\\') => last,
        _ => return None,
    };
    Some(without_extension(name).replace('\\', "/"))
}

fn is_hash(field: &str) -> bool {
    let digits = field.trim_start_matches("0x").trim_end_matches(':');
    digits.len() >= SHORTEST_HASH && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// `path` without the extension of a clip.
pub fn without_extension(path: &str) -> &str {
    let stem_length = path.len().saturating_sub(CLIP_EXTENSION.len());
    match path.split_at_checked(stem_length) {
        Some((stem, extension)) if extension.eq_ignore_ascii_case(CLIP_EXTENSION) => stem,
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_or_a_name_is_found_in_every_form() {
        let forms = [
            "{}",
            "{}.GANI",
            "fc503808414ba3d0\t{}",
            "{}\tfc503808414ba3d0",
            "0x665772244C1C,\"{}\"",
            "123456789={}",
            "{} 665772244c1c",
            "# a b c\n// d e\n{}",
        ];
        for form in forms {
            for entry in ["/Assets/tpp/a/walk", "run_2_0"] {
                assert_eq!(read(&form.replace("{}", entry)).unwrap(), [entry], "{form}");
            }
        }
        assert_eq!(
            read("D:\\my game\\chunk0_dat\\assets\\tpp\\a\\walk.gani").unwrap(),
            ["/Assets/tpp/a/walk"]
        );
    }

    #[test]
    fn prose_is_no_dictionary() {
        assert_eq!(
            read("Install with SnakeBite.\nThanks\nMade by me, for fun"),
            None
        );
        assert_eq!(read("# only a comment"), None);
    }
}
