//! Lets a clip, the sequence or a file be dropped on a clip, to replace it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{DragAndDrop, Id, Label, PopupAnchor, Response, StrokeKind, Tooltip, Ui};

use super::context::Cx;
use crate::app::draft_edit::{CLIP_FILE_EXTENSIONS, DraftEdit, NewMotion};
use crate::app::state::drafts::DraftAction;
use crate::catalog::ClipEntry;
use crate::formats::text::counted;
use crate::storage::has_extension;

/// Clips that are being dragged from the list or the gallery.
pub struct DraggedClips {
    pub clips: Vec<Arc<ClipEntry>>,
}

/// The sequence, while it is being dragged by its tab.
pub struct DraggedSequence;

/// Returns the file that is being dragged over the window, if it is one that could replace a clip.
fn hovering_clip_file(ui: &Ui) -> Option<PathBuf> {
    let path = ui.input(|input| match input.raw.hovered_files.as_slice() {
        [only] => only.path.clone(),
        _ => None,
    })?;
    if has_extension(&path, &CLIP_FILE_EXTENSIONS) {
        Some(path)
    } else {
        None
    }
}

/// Makes the widget of a clip take drops. A file is only noted in `Cx::drop_target`, as its drop
/// reaches the window and not the widget.
pub fn accept(ui: &Ui, cx: &mut Cx, response: &Response, entry: &Arc<ClipEntry>) {
    let Some(motion) = dragged_motion(ui, entry) else {
        return;
    };
    if !cx.state.can_edit(entry) {
        return;
    }
    let is_file = matches!(motion, NewMotion::File(_));
    cx.has_clip_for_file |= is_file && ui.input(|input| input.pointer.has_pointer());
    if !response.contains_pointer() {
        return;
    }
    cx.drop_target = Some(entry.clone());
    let tones = cx.tones;
    let tint = tones.accent.gamma_multiply(0.15);
    let outline = (1.5, tones.accent);
    ui.painter()
        .rect(response.rect, 4.0, tint, outline, StrokeKind::Inside);
    if !is_file
        && ui.input(|input| input.pointer.any_released())
        && let Some(edit) = DraftEdit::replacing(entry, motion)
    {
        DragAndDrop::clear_payload(ui.ctx());
        cx.draft(DraftAction::Edit(edit));
    }
}

/// What is being dragged, if it could replace `target`.
fn dragged_motion(ui: &Ui, target: &ClipEntry) -> Option<NewMotion> {
    if DragAndDrop::has_payload_of_type::<DraggedSequence>(ui.ctx()) {
        return Some(NewMotion::Sequence);
    }
    let Some(dragged) = DragAndDrop::payload::<DraggedClips>(ui.ctx()) else {
        return hovering_clip_file(ui).map(NewMotion::File);
    };
    match dragged.clips.as_slice() {
        [only] if only.id != target.id && only.moves_bones => Some(NewMotion::Clip(only.clone())),
        _ => None,
    }
}

/// Says beside the pointer what is being dragged, and what it would replace.
pub fn label(ui: &Ui, cx: &Cx) {
    let library = cx.state.library();
    let mut text = if let Some(dragged) = DragAndDrop::payload::<DraggedClips>(ui.ctx()) {
        match dragged.clips.as_slice() {
            [only] => library.name(only).into_owned(),
            many => counted(many.len(), "clip"),
        }
    } else if DragAndDrop::has_payload_of_type::<DraggedSequence>(ui.ctx()) {
        "the sequence".into()
    } else {
        return;
    };
    if let Some(target) = &cx.drop_target {
        text = format!("Replace {} with {text}", library.name(target));
    }
    let id = Id::unique("dragged");
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::Pointer)
        .gap(14.0)
        .show(|ui| ui.add(Label::new(text).extend()));
}
