//! The Disk tab of the browser: a tree of folders, for opening files without a dialog.

use egui::{Button, Rect, RichText, ScrollArea, Sense, TextWrapMode, Ui, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right, padded};
use crate::app::state::disk_tree::{DiskTree, Node};
use crate::app::theme::{self, ROW_HEIGHT};

const HINT: &str = "Click a file to open it, or use the arrow keys and Enter. \
                    Open on a folder takes all that is in it.";
const INDENT: f32 = 12.0;

/// Draws the tree, and scrolls to its cursor if that `has_cursor_moved`.
pub fn draw(ui: &mut Ui, cx: &mut Cx, tree: &DiskTree, has_cursor_moved: bool) {
    padded(ui, 5, |ui| widgets::hint(ui, HINT));
    if let Some(node) = tree.node_at_cursor()
        && cx.state.dialogs.open.is_none()
        && cx.is_confirmed
    {
        cx.emit(Action::Open(vec![node.path.clone()]));
    }
    ScrollArea::vertical()
        .id_salt("disk")
        .auto_shrink(false)
        .animated(false)
        .show_rows(ui, ROW_HEIGHT, tree.rows.len(), |ui, visible| {
            if has_cursor_moved && let Some(cursor) = tree.cursor {
                ui.scroll_to_rect(widgets::row_rect(ui, cursor, visible.start), None);
            }
            for index in visible {
                let node = &tree.rows[index];
                ui.push_id((&node.path, node.depth), |ui| {
                    row(ui, cx, node, tree.cursor == Some(index));
                });
            }
        });
}

fn row(ui: &mut Ui, cx: &mut Cx, node: &Node, is_at_cursor: bool) {
    let look = RowLook {
        is_selected: is_at_cursor,
        is_current: false,
    };
    let response = widgets::row(ui, &node.name, look).interact(Sense::click());
    if response.has_focus() {
        ui.painter()
            .rect_filled(response.rect, 0.0, cx.tones.control);
        response.scroll_to_me(None);
    }

    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    cut_left(&mut rest, INDENT * node.depth as f32);
    let arrow = cut_left(&mut rest, INDENT).center();
    let symbol = cut_left(&mut rest, 22.0).center();
    if node.is_file {
        icons::paint(ui.painter(), Icon::File, symbol, cx.tones.accent);
    } else {
        icons::paint(ui.painter(), Icon::Folder, symbol, cx.tones.dim);
        icons::paint(
            ui.painter(),
            Icon::arrow(node.is_expanded),
            arrow,
            cx.tones.dim,
        );
        let is_drive = node.path.parent().is_none();
        if ui.rect_contains_pointer(response.rect) || (node.is_expanded && !is_drive) {
            open_button(ui, cx, node, cut_right(&mut rest, 56.0));
        }
    }
    widgets::name(ui, rest, &node.name, theme::body(), cx.tones.text);

    if response.clicked() {
        if node.is_file {
            cx.emit(Action::Open(vec![node.path.clone()]));
        } else {
            cx.emit(Action::ToggleFolder(node.path.clone()));
        }
    }
}

fn open_button(ui: &mut Ui, cx: &mut Cx, folder: &Node, rect: Rect) {
    let button = Button::new(RichText::new("Open").small())
        .small()
        .wrap_mode(TextWrapMode::Extend);
    if ui.place(rect.shrink(2.0), button).clicked() {
        cx.emit(Action::Open(vec![folder.path.clone()]));
    }
}
