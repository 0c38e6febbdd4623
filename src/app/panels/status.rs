//! The status bar: what is being done or was last done, and the number of warnings and errors.

use std::time::Duration;

use egui::{Button, Color32, Label, ProgressBar, RichText, Ui};

use super::context::Cx;
use super::widgets::{left_aligned, right_aligned, run_on_click};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::tasks::{Task, TaskKind};
use crate::formats::text::counted;

const HINT: &str =
    "Drop a game, a project, archives, models or sequences anywhere. F1 lists the keys.";

/// How often the bar is redrawn while there is work to show.
const PROGRESS_TICK: Duration = Duration::from_millis(100);
/// Work that usually ends at once is shown only after this long, so that the bar does not flicker.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(200);

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            let problems = cx.state.messages.problems();
            let errors = problems.iter().filter(|problem| problem.is_error).count();
            problem_count(ui, cx, problems.len() - errors, "warning", cx.tones.accent);
            problem_count(ui, cx, errors, "error", cx.tones.error);
            changes(ui, cx);
            left_aligned(ui, |ui| activity(ui, cx));
        });
    });
}

fn problem_count(ui: &mut Ui, cx: &mut Cx, number: usize, noun: &str, colour: Color32) {
    if number == 0 {
        return;
    }
    let text = RichText::new(counted(number, noun)).small().color(colour);
    let response = ui
        .add(Button::new(text).frame_when_inactive(false))
        .on_hover_text(Command::Problems.tooltip(ui.ctx()));
    if response.clicked() {
        cx.run(Command::Problems);
    }
}

/// Counts the changes to archives, if there are any, on a button that saves them.
fn changes(ui: &mut Ui, cx: &mut Cx) {
    let mut saved = 0;
    let mut unsaved = 0;
    for archive in cx.state.drafts.changed() {
        let count = archive.draft().marks().count();
        if archive.is_unsaved() {
            unsaved += count;
        } else {
            saved += count;
        }
    }
    let text = if unsaved > 0 {
        RichText::new(format!("Save {}…", counted(unsaved, "change"))).color(cx.tones.accent)
    } else if saved > 0 {
        RichText::new(format!("{} saved", counted(saved, "change"))).color(cx.tones.dim)
    } else {
        return;
    };
    let response = ui.add(Button::new(text.small()));
    run_on_click(cx, response, Command::SaveArchives);
}

fn activity(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    if let Some(capture) = &state.viewer.capture {
        ui.label(RichText::new("Drawing").small());
        progress_bar(ui, cx, capture.frames.len(), capture.times.len());
        return;
    }
    // The latest task is the one that the user is waiting for.
    for task in state.tasks.running.iter().rev() {
        let Some(label) = label(task.kind) else {
            continue;
        };
        // The opening of a game has a card of its own in the viewport.
        let has_card = task.kind == TaskKind::Open && state.game_being_opened().is_some();
        if has_card || task.progress.is_cancelled() {
            continue;
        }
        ui.ctx().request_repaint_after(PROGRESS_TICK);
        if is_long(task.kind) || task.started.elapsed() > NOTICEABLE_WAIT {
            ui.label(RichText::new(label).small());
            task_progress(ui, cx, task);
            if is_long(task.kind) && ui.button(RichText::new("Cancel").small()).clicked() {
                cx.emit(Action::Cancel(task.kind));
            }
            return;
        }
    }
    let text = if state.messages.status.is_empty() {
        RichText::new(HINT).color(cx.tones.dim)
    } else {
        RichText::new(&state.messages.status).color(cx.tones.text)
    };
    ui.add(Label::new(text.small()).truncate());
}

fn label(kind: TaskKind) -> Option<&'static str> {
    match kind {
        TaskKind::Open => Some("Opening"),
        TaskKind::Preview => Some("Loading clips and models"),
        TaskKind::Edit => Some("Building the sequence"),
        TaskKind::EditArchive => Some("Editing the archive"),
        TaskKind::Search | TaskKind::ModelSearch | TaskKind::Picker => Some("Searching"),
        TaskKind::Measure => Some("Measuring clips"),
        TaskKind::Graphs => Some("Looking for motion graphs"),
        TaskKind::Compare => Some("Comparing"),
        TaskKind::Write => Some("Writing"),
        TaskKind::Annotate
        | TaskKind::Review
        | TaskKind::FindFile
        | TaskKind::Suggest
        | TaskKind::FileDialog
        | TaskKind::FindGames
        | TaskKind::Gallery => None,
    }
}

/// Whether work of this kind is expected to take a while: it is shown at once, and can be
/// cancelled.
fn is_long(kind: TaskKind) -> bool {
    matches!(
        kind,
        TaskKind::Open | TaskKind::Measure | TaskKind::Compare | TaskKind::Write
    )
}

/// Shows how far `task` has got, as exactly as it knows.
pub fn task_progress(ui: &mut Ui, cx: &Cx, task: &Task) {
    ui.ctx().request_repaint_after(PROGRESS_TICK);
    let (done, total) = task.progress.counts();
    if total > 0 {
        progress_bar(ui, cx, done, total);
    } else if is_long(task.kind) {
        numbers(ui, cx, counted(done, "file"));
    } else {
        numbers(
            ui,
            cx,
            format!("{:.1} s", task.started.elapsed().as_secs_f32()),
        );
    }
}

fn progress_bar(ui: &mut Ui, cx: &Cx, done: usize, total: usize) {
    let bar = ProgressBar::new(done as f32 / total as f32)
        .desired_width(160.0)
        .desired_height(5.0)
        .fill(cx.tones.accent);
    ui.add(bar);
    let width = total.to_string().len();
    numbers(ui, cx, format!("{done:>width$} / {total}"));
}

fn numbers(ui: &mut Ui, cx: &Cx, text: String) {
    ui.label(RichText::new(text).monospace().color(cx.tones.dim));
}
