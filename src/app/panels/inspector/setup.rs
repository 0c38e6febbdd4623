//! Which sequence is shown and which setup it is replayed with, and the choice of others.

use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{fact, field, hint, long_choice};
use crate::app::state::dialog::Departure;
use crate::sequence::Sequence;

pub fn draw(ui: &mut Ui, cx: &mut Cx, sequence: &Sequence) {
    let path = sequence.home.path.as_deref();
    if let Some(other) = file_choice(ui, "Sequence", path, &sequence.home.neighbours) {
        cx.emit(Action::Depart(Departure::OpenSequence(other)));
    }
    let setups = &sequence.setups;
    let current = setups.current.as_deref();
    if sequence.has_copy_of_setup() {
        own_copy(ui, current);
        return;
    }
    if let Some(setup) = file_choice(ui, "Setup", current, &setups.all) {
        cx.emit(Action::Depart(Departure::ChangeSetup(setup)));
    }
    if let [only] = setups.all.as_slice()
        && current == Some(only)
    {
        fact(ui, "Setup", name_of(only));
    }
    if setups.equally_likely > 1 {
        let count = setups.equally_likely;
        hint(
            ui,
            &format!("{count} setups suit it equally well. Choose the one that you mean."),
        );
    }
}

/// Says that the setup is a copy. A saved copy does not record its `original`.
fn own_copy(ui: &mut Ui, original: Option<&Path>) {
    let text = match original {
        Some(original) => format!("Own copy of {}", name_of(original)),
        None => "Own copy".into(),
    };
    fact(ui, "Setup", text);
    hint(ui, "The copy is saved inside this sequence.");
}

/// Offers `files`, if any is not the `current` one, and returns that which the user changes to.
fn file_choice(
    ui: &mut Ui,
    label: &str,
    current: Option<&Path>,
    files: &[PathBuf],
) -> Option<PathBuf> {
    if files.iter().all(|file| Some(file.as_path()) == current) {
        return None;
    }
    let text = match current {
        Some(file) => name_of(file),
        None => "None".into(),
    };
    let options = files
        .iter()
        .map(|file| (Some(file.as_path()), name_of(file)));
    let picked = field(ui, label, |ui| {
        long_choice(ui, label, ui.available_width(), &current, text, options)
    })?;
    if picked == current {
        return None;
    }
    picked.map(Path::to_owned)
}

fn name_of(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
