//! `characters.json`: what the user has chosen for the clips of each archive to play on.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::file::{self, Stored};
use crate::catalog::ArchiveId;
use crate::families::Preference;
use crate::problem::Problem;

const FILE_NAME: &str = "characters.json";
const VERSION: u64 = 1;
const LATER_RELEASE: &str = "it is from a later release of Ganiview, so choices of character are \
                             not remembered. Update Ganiview, or remove the file";

/// The preference of each archive that has had one, in this run or an earlier one.
#[derive(Debug, Default)]
pub struct RememberedCharacters {
    /// With no file, the choices last only as long as the window.
    path: Option<PathBuf>,
    by_archive: HashMap<ArchiveId, Preference>,
}

impl RememberedCharacters {
    /// Takes every choice that it understands from the file in `folder`, and warns if that file is
    /// of no use. One that is not JSON is set aside.
    pub fn load(folder: Option<&Path>) -> (Self, Option<Problem>) {
        let mut characters = Self::default();
        let Some(folder) = folder else {
            return (characters, None);
        };
        let path = folder.join(FILE_NAME);
        let mut warning = None;
        match file::read(&path) {
            Ok(Stored::Missing) => {}
            Ok(Stored::Json(stored)) if is_later(&stored) => {
                return (characters, Some(Problem::warning(FILE_NAME, LATER_RELEASE)));
            }
            Ok(Stored::Json(stored)) => characters.by_archive = understood_choices(&stored),
            Ok(Stored::SetAside { cause, kept_as }) => {
                let kept_as = kept_as.display();
                warning = Some(format!(
                    "it could not be read ({cause}), and is kept as {kept_as}"
                ));
            }
            Err(error) => warning = Some(format!("it could not be read ({error})")),
        }
        characters.path = Some(path);
        (
            characters,
            warning.map(|text| Problem::warning(FILE_NAME, text)),
        )
    }

    pub fn get(&self, archive: ArchiveId) -> Option<&Preference> {
        self.by_archive.get(&archive)
    }

    /// Writes one archive's preference at once, and leaves all else in the file as it is there.
    pub fn remember(&mut self, archive: ArchiveId, preference: Preference) -> Result<(), Problem> {
        let mut outcome = Ok(());
        if let Some(path) = &self.path {
            outcome = file::change(path, |stored| with_choice(stored, archive, &preference));
        }
        self.by_archive.insert(archive, preference);
        outcome.map_err(|error| {
            Problem::warning(
                FILE_NAME,
                format!("the choice could not be saved ({error})"),
            )
        })
    }
}

fn is_later(stored: &Value) -> bool {
    stored["version"]
        .as_u64()
        .is_some_and(|version| version > VERSION)
}

fn understood_choices(stored: &Value) -> HashMap<ArchiveId, Preference> {
    let mut choices = HashMap::new();
    let Some(archives) = stored["archives"].as_object() else {
        return choices;
    };
    for (key, value) in archives {
        if let Ok(archive) = serde_json::from_str(key)
            && let Ok(preference) = Preference::deserialize(value)
        {
            choices.insert(archive, preference);
        }
    }
    choices
}

/// `stored`, which is an object if there is a file, with the entry of `archive` replaced.
fn with_choice(
    stored: Option<Value>,
    archive: ArchiveId,
    preference: &Preference,
) -> Result<Value, Box<dyn Error>> {
    let mut stored = stored.unwrap_or_else(|| json!({}));
    if is_later(&stored) {
        return Err(LATER_RELEASE.into());
    }
    stored["version"] = VERSION.into();
    if !stored["archives"].is_object() {
        stored["archives"] = json!({});
    }
    stored["archives"][serde_json::to_string(&archive)?] = serde_json::to_value(preference)?;
    Ok(stored)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::families::Choice;
    use crate::fixtures::Scratch;

    fn id<T: serde::de::DeserializeOwned>(number: u64) -> T {
        serde_json::from_value(number.into()).unwrap()
    }

    fn preferring(choice: Choice) -> Preference {
        Preference {
            choice,
            parts: Vec::new(),
        }
    }

    fn load(scratch: &Scratch) -> RememberedCharacters {
        RememberedCharacters::load(Some(scratch.path())).0
    }

    #[test]
    fn version_1_opens_whole() {
        let scratch = Scratch::new();
        scratch.write(
            FILE_NAME,
            include_str!("../../../tests/data/characters-v1.json"),
        );
        let characters = load(&scratch);
        let choice = |archive| characters.get(id(archive)).unwrap().choice;
        assert_eq!(choice(1), Choice::Automatic);
        assert_eq!(choice(2), Choice::BuiltIn);
        assert_eq!(choice(3), Choice::Forced(id(30)));
        assert_eq!(choice(u64::MAX), Choice::File(id(u64::MAX - 1)));
        assert_eq!(characters.get(id(1)).unwrap().parts, [id(10), id(11)]);
    }

    #[test]
    fn two_windows_keep_each_others_choices() {
        let scratch = Scratch::new();
        let mut first = load(&scratch);
        let mut second = load(&scratch);
        first.remember(id(1), preferring(Choice::BuiltIn)).unwrap();
        second
            .remember(id(2), preferring(Choice::File(id(7))))
            .unwrap();
        assert_eq!(load(&scratch).by_archive.len(), 2);
    }

    #[test]
    fn a_damaged_file_is_kept_and_a_later_one_is_left_alone() {
        let scratch = Scratch::new();
        scratch.write(FILE_NAME, "{\"archives\": ");
        assert!(RememberedCharacters::load(Some(scratch.path())).1.is_some());
        assert!(scratch.path().join("characters.damaged.json").exists());

        let mut opened_before = load(&scratch);
        let later = r#"{"version": 2}"#;
        let path = scratch.write(FILE_NAME, later);
        assert!(
            opened_before
                .remember(id(1), Preference::default())
                .is_err()
        );
        load(&scratch)
            .remember(id(1), Preference::default())
            .unwrap();
        assert_eq!(std::fs::read_to_string(path).unwrap(), later);
    }
}
