//! What the panels can ask for, and what each request does.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::PathBuf;

use glam::Vec2;

use super::browser::Order;
use super::editor::Editor;
use super::folders::FolderTree;
use super::preview::{Overlay, Subject};
use super::saving::{ExportForm, Purpose};
use super::settings::Layout;
use super::state::Dialog;
use super::tasks::TaskKind;
use super::view::{Focus, Framing};
use super::{Command, State};
use crate::analysis::{ArchivePair, diff};
use crate::anim::{ChainIndex, RootMode};
use crate::catalog::{ArchiveId, AssetId, ClipId};
use crate::families::{Choice, PositionScale};
use crate::sequence::{Edit, Sequence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Only,
    Toggle,
    Range,
}

#[derive(Debug, Clone)]
pub enum Action {
    Run(Command),
    Open(Vec<PathBuf>),
    OpenSequence(PathBuf),
    CloseArchive(ArchiveId),
    CloseAsset(AssetId),
    ForgetDictionary(PathBuf),

    Pick(ClipId, Pick),
    ShowModel(AssetId),
    Search(String),
    ToggleTerm(String),
    Sort(Order),
    Collapse(ArchiveId),
    ShowDisk(bool),
    ToggleFolder(PathBuf),

    Scrub(f32),
    EndScrub,
    Speed(f32),
    LoopRange([f32; 2]),
    /// Zooms the time axis by `factor`, keeping the time `about` in its place.
    ZoomTime {
        factor: f32,
        about: f32,
    },
    PanTime(f32),

    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    ResizeViewport([f32; 2]),
    ResizePanels(Layout),
    Root(RootMode),
    Focus(Option<Focus>),
    Mute(ChainIndex),
    Mask(Option<String>),
    ToggleGroup(usize, usize),
    Choose(ArchiveId, Choice),
    Scale(PositionScale),
    Layer(Option<Overlay>),
    Pin(Option<ClipId>),

    Edit(Edit),
    /// One of a run of edits from a dragged value.
    Adjust(Edit),
    /// The value has been let go.
    EndAdjustment,
    SelectItem(Option<usize>),

    ChangeExport(ExportForm),
    /// Exports as the form says. Existing files are skipped, unless they are to be replaced.
    Export {
        replace: bool,
    },
    Ask(Purpose),
    PathChosen(Purpose, PathBuf),
    Compare([Option<ArchiveId>; 2]),
    // The answers to the question about unsaved edits.
    SaveEdits,
    DiscardEdits,
    // The answers to the question about files that a save would replace.
    ReplaceFiles,
    SaveElsewhere,
    Cancel(TaskKind),
    CloseDialog,
    DismissAlert,
    ClearProblems,
}

fn toggle<T: Hash + Eq>(set: &mut HashSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}

impl State {
    pub fn apply(&mut self, action: Action) {
        let replaces_sequence = matches!(
            action,
            Action::OpenSequence(_)
                | Action::Run(Command::NewSequence | Command::CloseAll | Command::Quit)
        );
        if replaces_sequence && self.editor.as_ref().is_some_and(Editor::is_modified) {
            self.dialog = Some(Dialog::Unsaved(Box::new(action)));
        } else {
            self.perform(action);
        }
    }

    /// Without asking about unsaved edits.
    pub(super) fn perform(&mut self, action: Action) {
        match action {
            Action::Run(command) => self.run(command),
            Action::Open(paths) => self.open(paths),
            Action::OpenSequence(path) => {
                if self.load_sequence(&path) {
                    self.present(Subject::Sequence);
                    self.playback.start(self.playback.timing);
                }
            }
            Action::CloseArchive(id) => {
                self.change_and_refresh(|library| library.close_archive(id))
            }
            Action::CloseAsset(id) => self.change_and_refresh(|library| library.close_asset(id)),
            Action::ForgetDictionary(path) => {
                self.settings.dictionaries.retain(|known| *known != path)
            }

            Action::Pick(id, Pick::Only) => self.play(id),
            Action::Pick(id, Pick::Toggle) => self.browser.toggle(id),
            Action::Pick(id, Pick::Range) => self.browser.select_up_to(id),
            Action::ShowModel(id) => self.present(Subject::Model(id)),
            Action::Search(text) => self.change_listing(|listing| listing.text = text),
            Action::ToggleTerm(term) => self.change_listing(|listing| listing.toggle_term(&term)),
            Action::Sort(order) => self.change_listing(|listing| listing.sort_by(order)),
            Action::Collapse(id) => {
                self.change_listing(|listing| toggle(&mut listing.collapsed, id))
            }
            Action::ShowDisk(on) => {
                self.folders = on.then(|| {
                    FolderTree::new(self.settings.recent.first().and_then(|path| path.parent()))
                })
            }
            Action::ToggleFolder(path) => {
                self.folders.iter_mut().for_each(|tree| tree.toggle(&path))
            }

            Action::Scrub(time) => self.playback.scrub(time),
            Action::EndScrub => self.playback.release(),
            Action::Speed(speed) => self.playback.speed = speed,
            Action::LoopRange(range) => self.playback.set_range(range),
            Action::ZoomTime { factor, about } => self.playback.zoom(factor, about),
            Action::PanTime(seconds) => self.playback.pan(seconds),

            Action::Orbit(drag) => self.view.camera.orbit(drag),
            Action::Pan(drag) => self.view.camera.pan(drag),
            Action::Zoom(factor) => self.view.camera.zoom(factor),
            Action::ResizeViewport(size @ [width, height]) => {
                (self.view.size, self.view.camera.aspect) = (size, width.max(1.0) / height.max(1.0))
            }
            Action::ResizePanels(layout) => self.settings.layout = layout,
            Action::Root(mode) => {
                (self.settings.root, self.playback.laps, self.view.framing) =
                    (mode, 0, Framing::IfLost)
            }
            Action::Focus(focus) => self.view.focus = focus,
            Action::Mute(chain) => toggle(&mut self.view.muted, chain),
            Action::Mask(mask) => self.view.mask = mask,
            Action::ToggleGroup(mesh, group) => {
                toggle(&mut self.view.toggled_groups, (mesh, group))
            }
            Action::Choose(archive, choice) => {
                self.change_and_refresh(|library| library.choose(archive, choice))
            }
            Action::Scale(scale) => {
                self.change_and_refresh(|library| library.set_position_scale(scale))
            }
            Action::Layer(overlay) => {
                self.view.overlay = overlay;
                self.rebuild_preview();
            }
            Action::Pin(id) => self.pin(id),

            Action::Edit(edit) => self.edit(edit, false),
            Action::Adjust(edit) => self.edit(edit, true),
            Action::EndAdjustment => {
                if let Some(editor) = &mut self.editor {
                    editor.end_adjustment();
                }
            }
            Action::SelectItem(item) => self
                .editor
                .iter_mut()
                .for_each(|editor| editor.selected = item),

            Action::ChangeExport(form) => self.dialog = Some(Dialog::Export(form)),
            Action::Export { replace } => self.export(replace),
            Action::Ask(purpose) => self.ask_path(purpose),
            Action::PathChosen(purpose, path) => self.use_path(purpose, path),
            Action::Compare(archives) => self.compare(archives),
            Action::SaveEdits => self.answer_unsaved(true),
            Action::DiscardEdits => self.answer_unsaved(false),
            Action::ReplaceFiles => self.answer_replace(true),
            Action::SaveElsewhere => self.answer_replace(false),
            Action::Cancel(kind) => self.tasks.cancel(kind),
            Action::CloseDialog => (self.dialog, self.after_save) = (None, None),
            Action::DismissAlert => self.alert = None,
            Action::ClearProblems => self.retract(|_| true),
        }
    }

    pub(super) fn change_and_refresh(&mut self, change: impl FnOnce(&mut crate::library::Library)) {
        self.change_library(change);
        self.refresh_preview();
    }

    fn change_listing(&mut self, change: impl FnOnce(&mut super::browser::Listing)) {
        change(&mut self.browser.listing);
        self.relist();
    }

    fn pin(&mut self, id: Option<ClipId>) {
        let request = id.map(|id| super::preview::PreviewRequest {
            overlay: None,
            ..self.request(Subject::Clip(id))
        });
        self.tasks.replace(
            TaskKind::Pin,
            move |_| request.and_then(|request| request.build()),
            |state, preview| (state.view.pinned, state.view.framing) = (preview, Framing::Now),
        );
    }

    /// Starts a sequence if there is none.
    pub(super) fn edit(&mut self, edit: Edit, is_adjustment: bool) {
        if self.editor.is_none() {
            self.editor = Editor::new(Sequence::default(), &self.library).ok();
        }
        if let Some(outcome) = self.editor.as_mut().map(|editor| {
            if is_adjustment {
                editor.adjust(edit, &self.library)
            } else {
                editor.edit(edit, &self.library)
            }
        }) {
            self.subject = Some(Subject::Sequence);
            self.sequence_changed(outcome);
        }
    }

    pub(super) fn compare(&mut self, archives: [Option<ArchiveId>; 2]) {
        self.dialog = Some(Dialog::Compare {
            archives,
            diff: None,
        });
        let library = self.library.clone();
        let work = move |progress: &crate::progress::Progress| {
            let [old, new] = archives.map(|id| library.archive(id?).cloned());
            Some(diff(
                &library,
                &[ArchivePair {
                    old: Some(old?),
                    new: Some(new?),
                }],
                progress,
            ))
        };
        self.tasks
            .replace(TaskKind::Compare, work, |state, result| {
                if let Some(Dialog::Compare { diff, .. }) = &mut state.dialog {
                    *diff = result;
                }
            });
    }
}
