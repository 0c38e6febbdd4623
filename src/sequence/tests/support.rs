//! Builds, edits and saves sequences for the tests.

use std::path::{Path, PathBuf};

use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::fpk;
use crate::fixtures::{Scratch, demo_library, entry};
use crate::formats::xml::Element;
use crate::library::Library;
use crate::sequence::setup::known_files::Cause;
use crate::sequence::{Edit, Sequence};

pub fn xml(text: &str) -> Element {
    Element::parse(text.as_bytes()).unwrap()
}

/// A sequence from a script with one word for each item: `Walk@1` is a request, `Walk@1!` trumps,
/// `{bow}@1` sets tags, and `,Name=value` adds an attribute.
pub fn history(script: &str) -> Element {
    Element::new("History").holding(script.split(' ').map(item))
}

fn item(word: &str) -> Element {
    let mut fields = word.split(',');
    let (what, time) = fields.next().unwrap().split_once('@').unwrap();
    let mut item = Element::new("Item").with("Time", time.trim_end_matches('!'));
    if let Some(tags) = what.strip_prefix('{') {
        item.set("TagState", tags.trim_end_matches('}'));
    } else {
        item.set("FragmentID", what);
        item.set("OptionIdx", 0);
        item.set("Trump", time.ends_with('!'));
    }
    for field in fields {
        let (name, value) = field.split_once('=').unwrap();
        item.set(name, value);
    }
    item
}

/// The path of a file or folder that an earlier release saved.
pub fn frozen(name: &str) -> PathBuf {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    data.join(name)
}

/// Opens a sequence with nothing else open, and ignores its problems.
pub fn open(path: &Path) -> Sequence {
    let (sequence, _) = Sequence::open(path, &[]).unwrap();
    sequence
}

pub fn edit(sequence: &mut Sequence, edit: Edit, library: &Library) {
    let compiled = sequence.compile(library).unwrap();
    sequence.apply(edit, &compiled, library);
}

/// Adds the clip of that name to the base lane.
pub fn add_clip(sequence: &mut Sequence, name: &str, time: f64, library: &Library) {
    let add = Edit::Add {
        clips: vec![entry(library, name)],
        lane: 0,
        time,
    };
    edit(sequence, add, library);
}

/// Saves, whatever that replaces.
pub fn save(sequence: &mut Sequence, path: &Path, library: &Library) {
    let compiled = sequence.compile(library).unwrap();
    let plan = sequence.plan_save(path, &compiled, None).unwrap();
    plan.write().unwrap();
    sequence.mark_saved(plan);
}

/// Writes a package that holds an archive and its mod, which have the same keys.
pub fn package_with_mod(scratch: &Scratch) -> PathBuf {
    let members = [
        ("/orig/X.mtar", DEMO_ARCHIVE),
        ("/mod/X.mtar", DEMO_ARCHIVE),
    ];
    scratch.write("both.fpk", fpk(&members))
}

/// The name of each file that a save at `path` would ask about after an edit, and why.
pub fn conflicts(mut sequence: Sequence, path: &Path) -> Vec<(String, Cause)> {
    let library = demo_library();
    add_clip(&mut sequence, "demo_wave", 0.0, &library);
    let compiled = sequence.compile(&library).unwrap();
    let plan = sequence.plan_save(path, &compiled, None).unwrap();
    let mut found = Vec::new();
    for conflict in plan.conflicts {
        let name = conflict.path.file_name().unwrap().to_string_lossy();
        found.push((name.into_owned(), conflict.cause));
    }
    found
}

/// The names of the files in `folder`, in order.
pub fn file_names(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for file in folder.read_dir().unwrap() {
        names.push(file.unwrap().file_name().into_string().unwrap());
    }
    names.sort();
    names
}
