//! Arranges the sections of the inspector.

use egui::{Label, RichText, ScrollArea, Ui};

use super::{actors, chains, character, clip, details, edited, fragment, item, layers, states};
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, padded};
use crate::app::preview::{Preview, Subject};

const NOTHING_SHOWN: &str = "Open a clip, or a game (.dat, .g0s, .cpk), to see what plays on what.";

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.take_available_space();
    let Some(preview) = &cx.state.viewer.preview else {
        if !cx.state.awaits_preview() {
            widgets::placeholder(ui, NOTHING_SHOWN);
        }
        return;
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add_space(8.0);
        padded(ui, 0, |ui| sections(ui, cx, preview));
        chains::draw(ui, cx, preview);
    });
}

fn sections(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    ui.add(Label::new(RichText::new(&preview.title).size(15.0)).wrap());
    if let Some(editor) = cx.state.shown_editor() {
        item::draw(ui, cx, editor);
    } else if let Subject::Fragment(place) = preview.subject {
        fragment::draw(ui, cx, place);
    } else if let Some(entry) = &preview.entry {
        clip::draw(ui, cx, preview, entry);
        edited::draw(ui, cx, entry);
        states::draw(ui, cx, entry);
    }
    character::draw(ui, cx, preview);
    actors::draw(ui, cx, preview);
    if let Some(editor) = cx.state.shown_editor() {
        item::at_playhead(ui, cx, editor);
    }
    if matches!(preview.subject, Subject::Clip(_)) {
        layers::draw(ui, cx, preview);
    }
    character::mesh_groups(ui, cx, preview);
    if let Some(entry) = &preview.entry {
        details::draw(ui, cx, preview, entry);
    }
}
