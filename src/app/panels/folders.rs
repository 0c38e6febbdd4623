use egui::{Rect, ScrollArea, Sense, Ui, vec2};

use super::Cx;
use super::dialogs::is_confirmed;
use super::icons::{self, Icon};
use super::widgets::{self, PADDING, cut_left, cut_right, padded};
use crate::app::Action;
use crate::app::folders::{FolderTree, Node};
use crate::app::theme::{self, ROW_HEIGHT};

/// `has_cursor_moved` scrolls the cursor into view.
pub fn draw(ui: &mut Ui, cx: &mut Cx, tree: &FolderTree, has_cursor_moved: bool) {
    padded(ui, 5, |ui| {
        widgets::hint(
            ui,
            "Click a file to open it, or use the arrow keys and Enter. Open on a folder takes all that is in it.",
        )
    });
    if let Some(node) = tree.node_at_cursor()
        && cx.state.dialog.is_none()
        && is_confirmed(ui)
    {
        cx.emit(Action::Open(vec![node.path.clone()]));
    }
    ScrollArea::vertical()
        .id_salt("disk")
        .auto_shrink(false)
        .animated(false)
        .show_rows(ui, ROW_HEIGHT, tree.rows.len(), |ui, range| {
            if has_cursor_moved && let Some(cursor) = tree.cursor {
                let top = ui.cursor().top() + (cursor as f32 - range.start as f32) * ROW_HEIGHT;
                ui.scroll_to_rect(
                    Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT),
                    None,
                );
            }
            for (index, node) in range.clone().zip(tree.rows.get(range).unwrap_or_default()) {
                ui.push_id((&node.path, node.depth), |ui| {
                    row(ui, cx, node, tree.cursor == Some(index))
                });
            }
        });
}

fn row(ui: &mut Ui, cx: &mut Cx, node: &Node, is_at_cursor: bool) {
    let (rect, response) = widgets::row(ui, &node.name, is_at_cursor, false);
    let response = response.interact(Sense::click());
    if response.has_focus() {
        ui.painter().rect_filled(rect, 0.0, cx.tones.control);
        response.scroll_to_me(None);
    }

    let mut rest = rect.shrink2(vec2(PADDING, 0.0));
    cut_left(&mut rest, 12.0 * node.depth as f32);
    let (twisty, symbol) = (cut_left(&mut rest, 12.0), cut_left(&mut rest, 22.0));
    icons::paint(
        ui.painter(),
        if node.is_file {
            Icon::File
        } else {
            Icon::Folder
        },
        symbol.center(),
        if node.is_file {
            cx.tones.accent
        } else {
            cx.tones.dim
        },
    );
    if !node.is_file {
        icons::paint(
            ui.painter(),
            if node.is_expanded {
                Icon::Expanded
            } else {
                Icon::Collapsed
            },
            twisty.center(),
            cx.tones.dim,
        );
        if ui.rect_contains_pointer(rect) || (node.is_expanded && node.path.parent().is_some()) {
            let button = egui::Button::new(egui::RichText::new("Open").small())
                .small()
                .wrap_mode(egui::TextWrapMode::Extend);
            cx.emit_if(
                ui.place(cut_right(&mut rest, 56.0).shrink(2.0), button)
                    .clicked(),
                || Action::Open(vec![node.path.clone()]),
            );
        }
    }
    widgets::name(ui, rest, &node.name, theme::body(), cx.tones.text);
    cx.emit_if(response.clicked(), || {
        if node.is_file {
            Action::Open(vec![node.path.clone()])
        } else {
            Action::ToggleFolder(node.path.clone())
        }
    });
}
