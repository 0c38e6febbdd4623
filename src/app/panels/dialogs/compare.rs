//! The dialog that shows what changed between two open archives.

use egui::{Align, Label, RichText, Sense, Ui, vec2};

use super::parts::{buttons, list};
use crate::analysis::{ClipChange, Diff};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, RowLook, cut_left, field, heading, hint, long_choice};
use crate::app::state::actors::ActorChange;
use crate::app::state::dialog::ComparedArchives;
use crate::app::theme;
use crate::catalog::{Archive, ArchiveId};
use crate::library::Library;

/// The height of the dialog around its list.
const SURROUND_HEIGHT: f32 = 330.0;
const NAME_WIDTH: f32 = 300.0;
/// Each section lists no more rows than this.
const MOST_LISTED: usize = 500;

/// One of the two fields that choose an archive.
#[derive(Clone, Copy)]
struct Side {
    label: &'static str,
    /// What it says after the name of an archive that has edits.
    if_edited: &'static str,
}

const ORIGINAL: Side = Side {
    label: "Original",
    if_edited: " without your edits",
};
const CHANGED: Side = Side {
    label: "Changed",
    if_edited: " with your edits",
};

pub fn draw(ui: &mut Ui, cx: &mut Cx, archives: ComparedArchives, diff: Option<&Diff>) {
    let mut chosen = archives;
    archive_choice(ui, cx, ORIGINAL, &mut chosen.original);
    archive_choice(ui, cx, CHANGED, &mut chosen.changed);
    if chosen != archives {
        cx.emit(Action::Compare(chosen));
    }

    if let Some(diff) = diff {
        ui.separator();
        ui.label(diff.summary());
        list(ui, SURROUND_HEIGHT, |ui| sections(ui, cx, diff));
    } else if archives.original.is_some() && archives.changed.is_some() {
        hint(ui, "Comparing…");
    } else {
        let advice =
            "Open both archives first: drop the original and the changed one on the window.";
        hint(ui, advice);
    }
    buttons(ui, cx, "Close", |_, _| ());
}

fn archive_choice(ui: &mut Ui, cx: &Cx, side: Side, chosen: &mut Option<ArchiveId>) {
    let library = cx.state.library();
    let label = side.label;
    let shown = match chosen.and_then(|id| library.archive(id)) {
        Some(archive) => label_of(library, archive, side),
        None => String::new(),
    };
    let archives = library.archives().iter();
    let options = archives.map(|archive| (Some(archive.id), label_of(library, archive, side)));
    field(ui, label, |ui| {
        let width = ui.available_width();
        if let Some(picked) = long_choice(ui, label, width, chosen, shown, options) {
            *chosen = picked;
        }
    });
}

/// Puts first what tells archives apart, as the end of a long label is cut off.
fn label_of(library: &Library, archive: &Archive, side: Side) -> String {
    let mut title = archive.name.clone();
    if library.has_overlay(archive.id) {
        title += side.if_edited;
    }
    let file = archive.source().and_then(|source| source.file());
    match file.and_then(|file| file.path.file_name()) {
        Some(name) => format!("{title}, in {}: {}", name.display(), archive.place),
        None => format!("{title}: {}", archive.place),
    }
}

fn sections(ui: &mut Ui, cx: &mut Cx, diff: &Diff) {
    if !diff.hazards.is_empty() {
        heading(ui, "Would break the game");
    }
    for hazard in diff.hazards.iter().take(MOST_LISTED) {
        let text = RichText::new(hazard.to_string()).color(cx.tones.error);
        ui.add(Label::new(text).wrap());
    }
    let changed = "Changed: click one to play it beside the original";
    clip_section(ui, cx, changed, &diff.changed);
    clip_section(ui, cx, "Added", &diff.added);
    let mut originals = diff.removed.iter().filter_map(|clip| clip.old);
    let removed = if originals.any(|old| cx.state.library().has_overlay(old.archive)) {
        "Removed: click one to pin it beside the clip that plays"
    } else {
        "Removed"
    };
    clip_section(ui, cx, removed, &diff.removed);
}

fn clip_section(ui: &mut Ui, cx: &mut Cx, title: &str, clips: &[ClipChange]) {
    if clips.is_empty() {
        return;
    }
    heading(ui, title);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for clip in clips.iter().take(MOST_LISTED) {
            row(ui, cx, clip);
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Cx, clip: &ClipChange) {
    let response = widgets::row(ui, &format!("Change to {}", clip.name), RowLook::default());
    let mut rest = response.rect.shrink2(vec2(4.0, 0.0));
    let name_cell = cut_left(&mut rest, NAME_WIDTH);
    widgets::text(
        ui,
        name_cell,
        Align::Min,
        &clip.name,
        theme::mono(),
        cx.tones.text,
    );
    let changes = clip.changes.join("; ");
    widgets::text(ui, rest, Align::Min, &changes, theme::small(), cx.tones.dim);

    let mut response = response.interact(Sense::click());
    if !changes.is_empty() {
        response = response.on_hover_text(changes);
    }
    if response.clicked() {
        show(cx, clip);
        cx.emit(Action::CloseDialog);
    }
}

/// Plays the clip beside its original, if it has one.
fn show(cx: &mut Cx, clip: &ClipChange) {
    let pin_original = |old| Action::Actors(ActorChange::PinOriginal(old));
    match (clip.old, clip.new) {
        (Some(old), Some(new)) => {
            cx.emit(Action::Play(new));
            cx.emit(pin_original(old));
        }
        // Only a pin can show what an edited archive no longer lists.
        (Some(old), None) if cx.state.library().has_overlay(old.archive) => {
            cx.emit(pin_original(old));
        }
        (Some(only), None) | (None, Some(only)) => {
            cx.emit(Action::Play(only));
            cx.emit(Action::Unpin);
        }
        (None, None) => {}
    }
}
