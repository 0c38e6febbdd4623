//! Reads and changes a JSON file that several windows and several releases share.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::formats::text;
use crate::storage::atomic;

/// What was found where the file is kept.
pub enum Stored {
    Missing,
    Json(Value),
    /// The file was not a JSON object, and has been renamed.
    SetAside {
        cause: String,
        kept_as: PathBuf,
    },
}

/// Reads the file, and renames it if it is damaged, so that saving does not destroy it.
pub fn read(path: &Path) -> io::Result<Stored> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Stored::Missing),
        Err(error) => return Err(error),
    };
    match serde_json::from_str::<Map<String, Value>>(&text::decode(&bytes)) {
        Ok(fields) => Ok(Stored::Json(fields.into())),
        Err(error) => Ok(Stored::SetAside {
            cause: error.to_string(),
            kept_as: set_aside(path)?,
        }),
    }
}

/// Renames the file, without replacing one that was set aside before.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut kept_as = path.with_extension("damaged.json");
    let mut number = 1;
    while kept_as.exists() {
        number += 1;
        kept_as = path.with_extension(format!("damaged{number}.json"));
    }
    fs::rename(path, &kept_as)?;
    Ok(kept_as)
}

/// Converts by way of text, which keeps a 32-bit number such as 39.37 as short as it was typed.
pub fn to_json(settings: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(settings)?)
}

/// The defaults, with each value of `stored` that fits its field.
pub fn understood_part<T: Default + Serialize + DeserializeOwned>(stored: &Value) -> T {
    let mut accepted = to_json(&T::default()).unwrap_or_default();
    for pointer in field_pointers(&accepted, "") {
        let Some(value) = stored.pointer(&pointer) else {
            continue;
        };
        let mut trial = accepted.clone();
        if let Some(field) = trial.pointer_mut(&pointer) {
            *field = value.clone();
        }
        if T::deserialize(&trial).is_ok() {
            accepted = trial;
        }
    }
    Deserialize::deserialize(&accepted).unwrap_or_default()
}

/// The JSON pointer of each value under `value` that is not itself an object.
fn field_pointers(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, field)| field_pointers(field, &format!("{pointer}/{name}")))
            .collect(),
        _ => vec![pointer.into()],
    }
}

/// Makes in the file the changes that lead from `baseline` to `current`.
pub fn update(path: &Path, baseline: &Value, current: &Value) -> Result<(), Box<dyn Error>> {
    change(path, |stored| {
        let mut stored = stored.unwrap_or_else(|| current.clone());
        merge(&mut stored, baseline, current);
        Ok(stored)
    })
}

/// Replaces the file, whole or not at all, with what `edit` makes of the object that is in it now.
pub fn change(
    path: &Path,
    edit: impl FnOnce(Option<Value>) -> Result<Value, Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // The lock keeps two windows from merging at once. A disk that has no locks is used without.
    let lock = File::create(path.with_extension("lock"))?;
    lock.lock().ok();
    let stored = match read(path)? {
        Stored::Json(stored) => Some(stored),
        Stored::Missing | Stored::SetAside { .. } => None,
    };
    let bytes = serde_json::to_vec_pretty(&edit(stored)?)?;
    atomic::write(path, &bytes, true)?;
    Ok(())
}

/// Changes in `stored` each value that differs between `baseline` and `current`.
fn merge(stored: &mut Value, baseline: &Value, current: &Value) {
    if let Value::Object(stored) = stored
        && let Value::Object(current) = current
    {
        for (name, field) in current {
            let stored_field = stored.entry(name).or_insert_with(|| field.clone());
            let baseline_field = baseline.get(name).unwrap_or(&Value::Null);
            merge(stored_field, baseline_field, field);
        }
        return;
    }
    if baseline == current {
        return;
    }
    if let Value::Array(stored) = stored
        && let Value::Array(baseline) = baseline
        && let Value::Array(current) = current
        && current.iter().all(Value::is_string)
    {
        *stored = merged_paths(stored, baseline, current);
    } else {
        *stored = current.clone();
    }
}

/// In a list of paths, what either window has removed goes, and what either has added stays.
fn merged_paths(stored: &[Value], baseline: &[Value], current: &[Value]) -> Vec<Value> {
    let own = current
        .iter()
        .filter(|path| stored.contains(path) || !baseline.contains(path));
    let others = stored
        .iter()
        .filter(|path| !current.contains(path) && !baseline.contains(path));
    own.chain(others).cloned().collect()
}
