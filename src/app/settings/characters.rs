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

    /// Makes `change` to the preference of each of `archives`, here and at once in the file. What
    /// another window has written there stays.
    pub fn change(
        &mut self,
        archives: &[ArchiveId],
        change: impl Fn(&mut Preference),
    ) -> Result<(), Problem> {
        let mut outcome = Ok(());
        if let Some(path) = &self.path {
            outcome = file::change(path, |stored| {
                // A file that has gone or been damaged meanwhile starts again from what is known.
                let stored = match stored {
                    Some(stored) => stored,
                    None => with_choices(json!({}), &self.by_archive)?,
                };
                let mut choices = understood_choices(&stored);
                choices.retain(|archive, _| archives.contains(archive));
                for archive in archives {
                    change(choices.entry(*archive).or_default());
                }
                with_choices(stored, &choices)
            });
        }
        for archive in archives {
            change(self.by_archive.entry(*archive).or_default());
        }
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

/// Writes `choices` into the object `stored`, over the fields that this release knows.
fn with_choices(
    mut stored: Value,
    choices: &HashMap<ArchiveId, Preference>,
) -> Result<Value, Box<dyn Error>> {
    if is_later(&stored) {
        return Err(LATER_RELEASE.into());
    }
    stored["version"] = VERSION.into();
    if !stored["archives"].is_object() {
        stored["archives"] = json!({});
    }
    for (archive, preference) in choices {
        let entry = &mut stored["archives"][serde_json::to_string(archive)?];
        match (entry, serde_json::to_value(preference)?) {
            (Value::Object(fields), Value::Object(known)) => fields.extend(known),
            (entry, whole) => *entry = whole,
        }
    }
    Ok(stored)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::families::Choice;
    use crate::fixtures::Scratch;
    #[cfg(unix)]
    use crate::storage::{Member, Source, identity_of};

    fn id<T: serde::de::DeserializeOwned>(number: u64) -> T {
        serde_json::from_value(number.into()).unwrap()
    }

    fn choose(characters: &mut RememberedCharacters, archive: u64) -> Result<(), Problem> {
        characters.change(&[id(archive)], |preference| {
            preference.choice = Choice::BuiltIn
        })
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
        first
            .change(&[id(1), id(2)], |preference| preference.parts.push(id(7)))
            .unwrap();
        choose(&mut second, 2).unwrap();
        let stored = load(&scratch);
        assert_eq!(stored.by_archive.len(), 2);
        assert_eq!(stored.get(id(2)).unwrap().parts, [id(7)]);
        assert_eq!(stored.get(id(2)).unwrap().choice, Choice::BuiltIn);
    }

    #[test]
    fn damage_during_a_run_loses_no_choice() {
        let scratch = Scratch::new();
        let mut characters = load(&scratch);
        choose(&mut characters, 1).unwrap();
        scratch.write(FILE_NAME, "{");
        choose(&mut characters, 2).unwrap();
        assert_eq!(load(&scratch).by_archive.len(), 2);
    }

    /// The file knows archives and models by these numbers, so they must never change.
    #[test]
    #[cfg(unix)]
    fn the_identities_of_files_are_frozen() {
        let file = identity_of(Path::new("/games/chunk0.dat"));
        assert_eq!(file, 10708406692003782785);
        let container = Source::memory("chunk0.dat", Vec::new().into());
        let member = container.member(Member::plain("/Assets/a.mtar".into(), 0..0));
        assert_eq!(member.identity(), 15607782076591931491);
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
        assert!(choose(&mut opened_before, 1).is_err());
        choose(&mut load(&scratch), 1).unwrap();
        assert_eq!(std::fs::read_to_string(path).unwrap(), later);
    }
}
