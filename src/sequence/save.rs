//! Turns a sequence into ordinary Mannequin files: itself, and beside it a setup of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::document::{DEMO_ARCHIVE, own_setup_path};
use super::edit::set_loop;
use super::files::{normalised, read_xml, reference_attributes};
use super::{Compiled, Sequence};
use crate::formats::mannequin::database::{Animation, Flags};
use crate::formats::mannequin::extra;
use crate::formats::mannequin::xml::Element;
use crate::library::{Cast, Problem, Source};

/// The version of the extra attributes.
const VERSION: u32 = 1;

/// Relative if the file is in or near `folder`, so that both can be moved together.
fn saved_path(source: &Source, folder: &Path) -> Option<String> {
    let file = std::path::absolute(source.file()?.0).ok()?;
    let relative = folder
        .ancestors()
        .take(3)
        .enumerate()
        .find_map(|(ups, base)| Some("../".repeat(ups) + file.strip_prefix(base).ok()?.to_str()?));
    Some(relative.unwrap_or_else(|| file.to_string_lossy().into_owned()).replace('\\', "/"))
}

impl Sequence {
    /// The files to write for saving at `path`, the sequence itself last. `cast` is what it plays on.
    pub fn files_to_save(
        &self,
        path: &Path,
        compiled: &Compiled,
        cast: Option<&Cast>,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Problem> {
        let setup_path = own_setup_path(path);
        let is_ours = || {
            self.setup_path.as_ref() == Some(&setup_path)
                || read_xml(&setup_path).is_ok_and(|root| root.has(extra::VERSION))
        };
        if setup_path.exists() && !is_ours() {
            return Err(Problem::error(
                setup_path.display(),
                "this setup belongs to something else and would be replaced. Save under another name",
            ));
        }
        let folder =
            std::path::absolute(path).ok().and_then(|path| path.parent().map(Path::to_owned)).unwrap_or_default();
        let names = self.file_names(&setup_path.file_stem().unwrap_or_default().to_string_lossy());
        let mut rewrite = |element: &mut Element| {
            for attribute in reference_attributes(element) {
                names
                    .get(&normalised(element.text_of(attribute)))
                    .into_iter()
                    .for_each(|name| element.set(attribute, name));
            }
            if element.is("Animation") {
                record_clip(element, compiled, &folder);
            }
        };

        let suppliers = cast.into_iter().flat_map(|cast| {
            cast.rig.iter().chain(&cast.skeleton).filter_map(|supplier| supplier.asset()).chain(&cast.models)
        });
        let mut models: Vec<String> = suppliers.filter_map(|asset| saved_path(&asset.source, &folder)).collect();
        models.dedup();
        let preview =
            Element::clone(&self.files.preview).with(extra::VERSION, VERSION).with(extra::MODELS, models.join("|"));
        let parts = self
            .files
            .iter()
            .filter_map(|(reference, root)| Some((path.with_file_name(names.get(reference)?), root.clone())));
        let mut files: Vec<(PathBuf, Element)> = parts.chain([(setup_path, preview)]).collect();
        files.iter_mut().for_each(|(_, root)| root.edit_all(&mut rewrite));
        files.push((path.into(), self.sorted_history()));
        files
            .into_iter()
            .map(|(path, root)| {
                root.to_bytes().map_err(|error| Problem::error(path.display(), error)).map(|bytes| (path, bytes))
            })
            .collect()
    }

    /// The name that each file of the setup is saved under.
    fn file_names(&self, prefix: &str) -> HashMap<String, String> {
        let id_file = normalised(&self.files.controller().fragment_id_file);
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let names = self.files.iter().map(|(reference, root)| {
            let (role, extension) = match root.name.to_ascii_lowercase().as_str() {
                "animdb" => ("clips", "adb"),
                "controllerdef" => ("controller", "xml"),
                _ if reference == id_file => ("fragments", "xml"),
                _ => ("tags", "xml"),
            };
            let count = *counts.entry(role).and_modify(|count| *count += 1).or_insert(1);
            (
                reference.to_owned(),
                format!("{prefix}.{role}{}.{extension}", if count > 1 { count.to_string() } else { String::new() }),
            )
        });
        names.collect()
    }

    /// The editor plays items in file order.
    fn sorted_history(&self) -> Element {
        let mut history = self.history.clone();
        history.children.sort_by(|a, b| a.number("Time", -1.0).total_cmp(&b.number("Time", -1.0)));
        history
    }
}

/// Notes which clip an animation stands for, so that it is found again without a dictionary.
fn record_clip(element: &mut Element, compiled: &Compiled, folder: &Path) {
    let animation = Animation::read(element);
    let Some((entry, timing)) = compiled
        .catalog
        .find(&animation)
        .and_then(|(index, timing)| Some((compiled.catalog.entries.get(index)?, timing)))
    else {
        return;
    };
    if animation.loops_with_clip {
        set_loop(element, timing.loops || animation.flags.has(Flags::LOOP));
    }
    entry.key_text().into_iter().for_each(|key| element.set(extra::KEY, key));
    element.set(extra::ARCHIVE, saved_path(&entry.source, folder).unwrap_or_else(|| DEMO_ARCHIVE.into()));
}
