//! What changed between two open archives.

use egui::{Align, Label, RichText, Ui, vec2};

use super::Cx;
use super::dialog_parts::{buttons, list};
use super::widgets::{self, choice, cut_left, field, heading, hint};
use crate::analysis::{ClipChange, Diff};
use crate::app::actions::Pick;
use crate::app::{Action, theme};
use crate::catalog::ArchiveId;

const MOST_LISTED: usize = 500;

pub fn draw(ui: &mut Ui, cx: &mut Cx, archives: [Option<ArchiveId>; 2], diff: Option<&Diff>) {
    let open = || {
        cx.state
            .library
            .archives()
            .iter()
            .map(|archive| (Some(archive.id), archive.place.clone()))
    };
    let picked = [("Original", archives[0]), ("Changed", archives[1])].map(|(label, current)| {
        field(ui, label, |ui| {
            choice(ui, label, ui.available_width(), &current, open())
        })
        .unwrap_or(current)
    });
    cx.emit_if(picked != archives, || Action::Compare(picked));
    match diff {
        Some(diff) => changes(ui, cx, diff),
        None => hint(
            ui,
            if archives.contains(&None) {
                "Open both archives first: drop the original and the changed one on the window."
            } else {
                "Comparing…"
            },
        ),
    }
    buttons(ui, cx, "Close", |_, _| ());
}

fn changes(ui: &mut Ui, cx: &mut Cx, diff: &Diff) {
    ui.separator();
    ui.label(diff.summary());
    list(ui, 330.0, |ui| {
        if !diff.hazards.is_empty() {
            heading(ui, "Would break the game");
        }
        diff.hazards.iter().take(MOST_LISTED).for_each(|hazard| {
            drop(ui.add(Label::new(RichText::new(hazard.to_string()).color(cx.tones.error)).wrap()))
        });
        for (title, clips) in [
            (
                "Changed: click one to play it beside the original",
                &diff.changed,
            ),
            ("Added", &diff.added),
            ("Removed", &diff.removed),
        ] {
            if !clips.is_empty() {
                heading(ui, title);
            }
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                clips
                    .iter()
                    .take(MOST_LISTED)
                    .for_each(|clip| row(ui, cx, clip));
            });
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Cx, clip: &ClipChange) {
    let response = widgets::row(
        ui,
        &format!("Change to {}", clip.name),
        widgets::RowLook::default(),
    );
    let rect = response.rect;
    let mut rest = rect.shrink2(vec2(4.0, 0.0));
    widgets::text(
        ui,
        cut_left(&mut rest, 300.0),
        Align::Min,
        &clip.name,
        theme::mono(),
        cx.tones.text,
    );
    widgets::text(
        ui,
        rest,
        Align::Min,
        &clip.changes.join(", "),
        theme::small(),
        cx.tones.dim,
    );
    if let Some(shown) = clip
        .new
        .or(clip.old)
        .filter(|_| response.interact(egui::Sense::click()).clicked())
    {
        [
            Action::Pick(shown, Pick::Only),
            Action::Pin(clip.old.filter(|old| *old != shown)),
            Action::CloseDialog,
        ]
        .into_iter()
        .for_each(|action| cx.emit(action));
    }
}
