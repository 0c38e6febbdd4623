//! `notes.json`: the notes and stars that the user has put on clips.

use std::error::Error;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::file::{self, Stored};
use crate::library::{Annotation, Annotations, ClipKey};
use crate::problem::Problem;

const FILE_NAME: &str = "notes.json";
/// This file is used while the other belongs to a later release.
const SPARE_FILE_NAME: &str = "notes-v1.json";
const VERSION: u64 = 1;
const LATER_RELEASE: &str = "it is from a later release of Ganiview, so its notes and stars are \
                             not shown. New ones are kept in notes-v1.json. Update Ganiview";

/// One change to a note or a star.
#[derive(Debug, Clone)]
pub struct AnnotationChange {
    pub key: ClipKey,
    pub edit: AnnotationEdit,
}

#[derive(Debug, Clone)]
pub enum AnnotationEdit {
    Star(bool),
    /// `before` is the note that the user saw and typed over.
    Note {
        before: String,
        after: String,
    },
}

impl AnnotationChange {
    pub fn apply(&self, annotations: &mut Annotations) {
        let annotation = annotations.by_key.entry(self.key).or_default();
        match &self.edit {
            AnnotationEdit::Star(is_starred) => annotation.is_starred = *is_starred,
            AnnotationEdit::Note { after, .. } => annotation.note.clone_from(after),
        }
        if *annotation == Annotation::default() {
            annotations.by_key.remove(&self.key);
        }
    }
}

/// Keeps one window's notes and stars in step with the file that all windows share.
#[derive(Debug, Default)]
pub struct AnnotationFile {
    /// With no folder, they last only as long as the window.
    folder: Option<PathBuf>,
    /// What the file held when it was last read, with the unsaved changes.
    known: Annotations,
    /// The changes that could not be written. Each later call tries them again.
    unsaved: Vec<AnnotationChange>,
}

impl AnnotationFile {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            ..Self::default()
        }
    }

    pub fn known(&self) -> &Annotations {
        &self.known
    }

    /// Writes `changes`, takes in those of other windows, and returns what the user should be told.
    pub fn synchronise(&mut self, changes: Vec<AnnotationChange>) -> Vec<Problem> {
        for change in &changes {
            change.apply(&mut self.known);
        }
        let Some(folder) = self.folder.clone() else {
            return Vec::new();
        };
        self.unsaved.extend(changes);
        let mut warnings = Vec::new();
        if let Err(error) = self.read_and_write(&folder, &mut warnings) {
            warnings.push(if self.unsaved.is_empty() {
                format!("it could not be read ({error})")
            } else {
                format!(
                    "notes and stars could not be saved ({error}). They stay in this window, \
                     and are tried again with the next change"
                )
            });
        }
        let as_problem = |warning| Problem::warning(FILE_NAME, warning);
        warnings.into_iter().map(as_problem).collect()
    }

    fn read_and_write(
        &mut self,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<(), Box<dyn Error>> {
        let mut path = folder.join(FILE_NAME);
        let mut stored = read(&path, warnings)?;
        if stored.as_ref().is_some_and(is_later) {
            warnings.push(LATER_RELEASE.into());
            path = folder.join(SPARE_FILE_NAME);
            stored = read(&path, warnings)?;
        }
        match stored {
            Some(stored) if self.unsaved.is_empty() => self.known = understood(&stored),
            None if self.unsaved.is_empty() && self.known.by_key.is_empty() => {}
            _ => self.write(&path, warnings)?,
        }
        Ok(())
    }

    fn write(&mut self, path: &Path, warnings: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
        let mut written = Annotations::default();
        file::change(path, |stored| {
            // A file that has gone or been damaged starts again from what is known.
            let Some(mut stored) = stored else {
                written = self.known.clone();
                return Ok(whole_file(&self.known));
            };
            if is_later(&stored) {
                return Err("the file is from a later release".into());
            }
            stored["version"] = VERSION.into();
            make_object(&mut stored["clips"]);
            for change in &self.unsaved {
                warnings.extend(store(&mut stored["clips"], change));
            }
            written = understood(&stored);
            Ok(stored)
        })?;
        self.known = written;
        self.unsaved.clear();
        Ok(())
    }
}

/// Reads the file if it is there. One that is not JSON is set aside, with a warning.
fn read(path: &Path, warnings: &mut Vec<String>) -> std::io::Result<Option<Value>> {
    match file::read(path)? {
        Stored::Json(stored) => return Ok(Some(stored)),
        Stored::Missing => {}
        Stored::SetAside { cause, kept_as } => warnings.push(format!(
            "it could not be read ({cause}), and is kept as {}",
            kept_as.display()
        )),
    }
    Ok(None)
}

fn is_later(stored: &Value) -> bool {
    let version = stored["version"].as_u64();
    version.is_some_and(|version| version > VERSION)
}

fn understood(stored: &Value) -> Annotations {
    let mut annotations = Annotations::default();
    for (key, fields) in stored["clips"].as_object().into_iter().flatten() {
        let annotation = Annotation {
            note: fields["note"].as_str().unwrap_or_default().into(),
            is_starred: fields["starred"] == true,
        };
        if let Ok(key) = key.parse()
            && annotation != Annotation::default()
        {
            annotations.by_key.insert(key, annotation);
        }
    }
    annotations
}

fn whole_file(annotations: &Annotations) -> Value {
    let mut clips = json!({});
    for (key, annotation) in &annotations.by_key {
        clips[key.to_string()] = json!({"note": annotation.note, "starred": annotation.is_starred});
    }
    json!({"version": VERSION, "clips": clips})
}

/// Makes `value` an object. Anything else that it held is kept inside.
fn make_object(value: &mut Value) {
    if value.is_null() {
        *value = json!({});
    } else if !value.is_object() {
        *value = json!({"unreadable": value.take()});
    }
}

/// Makes `change` in the object `clips`. If that replaces a note which the user has not seen, the
/// file keeps that note too, and a warning quotes it.
fn store(clips: &mut Value, change: &AnnotationChange) -> Option<String> {
    let fields = &mut clips[change.key.to_string()];
    make_object(fields);
    let (before, after) = match &change.edit {
        AnnotationEdit::Note { before, after } => (before, after),
        AnnotationEdit::Star(is_starred) => {
            fields["starred"] = json!(is_starred);
            return None;
        }
    };
    let replaced = std::mem::replace(&mut fields["note"], json!(after));
    let unseen = replaced.as_str()?;
    if unseen.is_empty() || unseen == before || unseen == after {
        return None;
    }
    let mut earlier = fields["replaced"].as_array().cloned().unwrap_or_default();
    earlier.push(unseen.into());
    fields["replaced"] = earlier.into();
    Some(format!(
        "your note on {} replaces one from another window, which the file keeps: \"{unseen}\"",
        change.key
    ))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::fixtures::Scratch;

    fn load(scratch: &Scratch) -> AnnotationFile {
        let mut file = AnnotationFile::new(Some(scratch.path().into()));
        file.synchronise(Vec::new());
        file
    }

    fn write_note(file: &mut AnnotationFile, key: u64, text: &str) -> Vec<Problem> {
        let edit = AnnotationEdit::Note {
            before: note(file, key),
            after: text.into(),
        };
        let key = ClipKey::Game(key);
        file.synchronise(vec![AnnotationChange { key, edit }])
    }

    fn note(file: &AnnotationFile, key: u64) -> String {
        let annotation = file.known.by_key.get(&ClipKey::Game(key));
        annotation.cloned().unwrap_or_default().note
    }

    #[test]
    fn version_1_opens_whole() {
        let scratch = Scratch::new();
        scratch.write(FILE_NAME, include_str!("../../../tests/data/notes-v1.json"));
        let file = load(&scratch);
        let by_key = &file.known.by_key;
        assert_eq!(by_key.len(), 3);
        assert_eq!(note(&file, 0xFC50_0000_0000_0001), "walks, café");
        assert!(by_key[&ClipKey::Game(0xFC50_0000_0000_0001)].is_starred);
        assert!(by_key[&ClipKey::Game(2)].is_starred);
        assert_eq!(by_key[&ClipKey::StandIn(0xAB)].note, "opens");
    }

    #[test]
    fn two_windows_keep_each_others_work() {
        let scratch = Scratch::new();
        let mut first = load(&scratch);
        let mut second = load(&scratch);
        let mut third = load(&scratch);
        assert_eq!(write_note(&mut first, 1, "walks"), []);
        let star = AnnotationChange {
            key: ClipKey::Game(1),
            edit: AnnotationEdit::Star(true),
        };
        second.synchronise(vec![star]);
        assert_eq!(note(&second, 1), "walks");

        assert!(
            write_note(&mut third, 1, "runs")[0]
                .message
                .contains("\"walks\"")
        );
        assert!(third.known.by_key[&ClipKey::Game(1)].is_starred);
        let text = fs::read_to_string(scratch.path().join(FILE_NAME)).unwrap();
        assert!(text.contains("walks") && text.contains("runs"));
    }

    #[test]
    fn damage_during_a_run_loses_nothing() {
        let scratch = Scratch::new();
        let mut file = load(&scratch);
        write_note(&mut file, 1, "walks");
        scratch.write(FILE_NAME, "{\"clips\": ");
        assert!(
            file.synchronise(Vec::new())[0]
                .message
                .contains("is kept as")
        );
        assert!(scratch.path().join("notes.damaged.json").exists());
        assert_eq!(note(&load(&scratch), 1), "walks");
    }

    #[test]
    fn a_later_file_is_left_alone_and_new_notes_are_still_kept() {
        let scratch = Scratch::new();
        let later = r#"{"version": 2, "clips": []}"#;
        let path = scratch.write(FILE_NAME, later);
        assert_eq!(write_note(&mut load(&scratch), 1, "walks").len(), 1);
        assert_eq!(note(&load(&scratch), 1), "walks");
        assert_eq!(fs::read_to_string(path).unwrap(), later);
    }

    #[test]
    fn a_change_that_could_not_be_written_goes_with_the_next() {
        let scratch = Scratch::new();
        let mut file = load(&scratch);
        write_note(&mut file, 1, "walks");
        let obstacle = scratch.path().join("notes.lock");
        fs::remove_file(&obstacle).unwrap();
        fs::create_dir(&obstacle).unwrap();
        assert!(
            write_note(&mut file, 2, "runs")[0]
                .message
                .contains("could not be saved")
        );
        fs::remove_dir(&obstacle).unwrap();
        assert_eq!(write_note(&mut file, 3, "sits"), []);
        assert_eq!(note(&load(&scratch), 2), "runs");
    }
}
