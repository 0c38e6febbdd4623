//! Draws the rows of a tree, for clips and models alike. Only the rows in view cost anything.

use std::ops::Range;

use egui::{Align, Rect, Response, ScrollArea, Ui, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right};
use crate::app::state::branch::BranchKind;
use crate::app::state::dialog::Departure;
use crate::app::state::tree::{Branch, Row};
use crate::app::theme::{self, ROW_HEIGHT};

const INDENT: f32 = 12.0;
/// Deeper rows are not indented further, so that their names keep some room.
const DEEPEST_INDENT: usize = 6;
const ARROW_WIDTH: f32 = 16.0;
const COUNT_WIDTH: f32 = 38.0;
/// With less room than this, the folders before a name are left out.
const NARROWEST_FOLDERS: f32 = 26.0;

pub fn indent(depth: usize) -> f32 {
    INDENT * depth.min(DEEPEST_INDENT) as f32
}

/// Scrolls through `count` rows, and has `draw_rows` draw those that are in view.
pub fn scrolled(
    ui: &mut Ui,
    name: &str,
    count: usize,
    draw_rows: impl FnOnce(&mut Ui, Range<usize>),
) {
    ScrollArea::vertical()
        .id_salt(name)
        .auto_shrink(false)
        .animated(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW_HEIGHT, count, draw_rows);
}

/// Brings the row at `index` into view. It is called before the `visible` rows are drawn.
pub fn scroll_to(ui: &Ui, index: usize, visible: &Range<usize>) {
    let with_neighbours =
        widgets::row_rect(ui, index, visible.start).expand2(vec2(0.0, ROW_HEIGHT));
    let is_near = index + 1 >= visible.start && index <= visible.end;
    // After a jump, as to a new archive, the rows that follow should show too.
    let align = if is_near { None } else { Some(Align::Min) };
    ui.scroll_to_rect(with_neighbours, align);
}

/// The names of the branches among `rows`.
pub fn branch_names<T>(rows: &[Row<T>]) -> Vec<&str> {
    let mut names = Vec::new();
    for row in rows {
        if let Row::Branch(branch) = row {
            names.push(branch.name.as_str());
        }
    }
    names
}

/// Draws a branch, which a click opens or closes. Returns whether its name was clicked.
///
/// A closed branch is marked if it `holds_current`, the item that the viewport shows.
pub fn branch_row<T>(
    ui: &mut Ui,
    cx: &mut Cx,
    branch: &Branch<T>,
    neighbours: &[&str],
    holds_current: bool,
) -> bool {
    let tones = cx.tones;
    let look = RowLook {
        is_selected: false,
        is_current: holds_current && !branch.is_open,
    };
    let response = widgets::row(ui, &branch.label(), look);
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    cut_left(&mut rest, indent(branch.depth));
    let arrow = cut_left(&mut rest, ARROW_WIDTH);
    let centre = arrow.center() - vec2(3.0, 0.0);
    icons::paint(ui.painter(), Icon::arrow(branch.is_open), centre, tones.dim);
    if let Some((icon, colour)) = match branch.kind {
        BranchKind::Game(_) | BranchKind::Mod { .. } => Some((Icon::Folder, tones.accent)),
        BranchKind::Folder => Some((Icon::Folder, tones.dim)),
        BranchKind::Disk | BranchKind::Archive(_) => None,
    } {
        let centre = cut_left(&mut rest, 19.0).left_center() + vec2(6.0, 0.0);
        icons::paint(ui.painter(), icon, centre, colour);
    }

    let cell = cut_right(&mut rest, COUNT_WIDTH);
    count_or_close(ui, cx, branch, &response, cell);
    if let BranchKind::Archive(archive) = &branch.kind
        && let Some(edited) = cx.state.drafts.get(archive.id)
        && edited.draft().is_changed()
    {
        let colour = if edited.is_unsaved() {
            tones.accent
        } else {
            tones.dim
        };
        let centre = cut_right(&mut rest, ARROW_WIDTH).center();
        icons::paint(ui.painter(), Icon::Changed, centre, colour);
    }
    name(ui, cx, branch, neighbours, rest);

    let response = response.on_hover_ui(|ui| {
        ui.label(match &branch.kind {
            BranchKind::Game(path) | BranchKind::Mod { path, .. } => path.display().to_string(),
            BranchKind::Archive(archive) => archive.place.clone(),
            BranchKind::Disk | BranchKind::Folder => branch.label(),
        });
    });
    if !response.clicked() {
        return false;
    }
    cx.emit(Action::SetBranchOpen {
        key: branch.key,
        is_open: !branch.is_open,
    });
    let pointer = response.interact_pointer_pos();
    pointer.is_none_or(|pointer| pointer.x > arrow.right())
}

/// Shows how many items match, or under the pointer the button that closes the branch's file.
fn count_or_close<T>(ui: &mut Ui, cx: &mut Cx, branch: &Branch<T>, row: &Response, mut cell: Rect) {
    let close = match &branch.kind {
        BranchKind::Game(path) => Some(Action::CloseGame(path.clone())),
        BranchKind::Mod { file, .. } => Some(Action::Depart(Departure::CloseMod(*file))),
        BranchKind::Archive(archive) => Some(Action::CloseArchive(archive.id)),
        BranchKind::Disk | BranchKind::Folder => None,
    };
    if let Some(close) = close
        && ui.rect_contains_pointer(row.rect)
    {
        if widgets::icon_at(ui, cut_right(&mut cell, 20.0), Icon::Close, "Close").clicked() {
            cx.emit(close);
        }
    } else {
        let matches = branch.matches.to_string();
        widgets::text(ui, cell, Align::Max, &matches, theme::mono(), cx.tones.dim);
    }
}

/// Writes the branch's name behind its folders, which give way first if there is too little room.
fn name<T>(ui: &Ui, cx: &Cx, branch: &Branch<T>, neighbours: &[&str], mut rect: Rect) {
    let tones = cx.tones;
    let name = branch.name.clone();
    let galley = ui.painter().layout_no_wrap(name, theme::body(), tones.text);
    let room = rect.width() - galley.size().x - 1.0;
    if !branch.folders.is_empty() && room >= NARROWEST_FOLDERS {
        let cell = rect.with_max_x(rect.left() + room);
        rect.min.x += widgets::name(ui, cell, &branch.folders, theme::body(), tones.dim);
    }
    widgets::name_among(
        ui,
        rect,
        &branch.name,
        neighbours,
        theme::body(),
        tones.text,
    );
}
