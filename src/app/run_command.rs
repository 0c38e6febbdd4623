//! What each command does, when it can be used, and whether it is switched on.

use glam::Vec2;

use super::browser::Order;
use super::editor::Editor;
use super::preview::{Overlay, Subject};
use super::saving::Purpose;
use super::state::Dialog;
use super::view::Framing;
use super::{Action, Command, State};
use crate::anim::RootMode;
use crate::catalog::ClipId;
use crate::library::Library;
use crate::sequence::{Edit, Sequence, siblings};

const ORBIT_STEP: f32 = 0.05;
const ZOOM_STEP: f32 = 1.25;

/// Picks the switch behind a command. It is written once for both `&` and `&mut`.
macro_rules! switch {
    ($state:expr, $command:expr, $($borrow:tt)+) => {
        match $command {
            Command::Follow => Some($($borrow)+ $state.settings.follow),
            Command::ZUp => Some($($borrow)+ $state.view.z_up),
            Command::Mirror => Some($($borrow)+ $state.view.mirror),
            Command::Ghost => Some($($borrow)+ $state.view.pinned_as_ghost),
            Command::Mesh => Some($($borrow)+ $state.settings.look.mesh),
            Command::Bones => Some($($borrow)+ $state.settings.look.bones),
            Command::Ik => Some($($borrow)+ $state.settings.look.ik),
            Command::Path => Some($($borrow)+ $state.settings.look.path),
            Command::Points => Some($($borrow)+ $state.settings.look.points),
            Command::Onion => Some($($borrow)+ $state.settings.look.onion),
            Command::Trail => Some($($borrow)+ $state.settings.look.trail),
            Command::Euler => Some($($borrow)+ $state.settings.euler),
            Command::CentreCurves => Some($($borrow)+ $state.settings.centre_curves),
            Command::Seconds => Some($($borrow)+ $state.settings.seconds),
            Command::BrowserPanel => Some($($borrow)+ $state.settings.layout.browser),
            Command::InspectorPanel => Some($($borrow)+ $state.settings.layout.inspector),
            Command::PlotPanel => Some($($borrow)+ $state.settings.layout.plot),
            Command::LightTheme => Some($($borrow)+ $state.settings.light_theme),
            Command::Loop => Some($($borrow)+ $state.playback.looping),
            _ => None,
        }
    };
}

impl State {
    /// None for a command that is not a switch.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::Pin => Some(self.view.pinned.is_some() && self.clip_to_pin().is_none()),
            Command::ShowSequence => Some(self.shown_editor().is_some()),
            Command::BrowseDisk => Some(self.folders.is_some()),
            _ => switch!(self, command, &).copied(),
        }
    }

    pub fn can(&self, command: Command) -> bool {
        let (has_clip, editor) = (self.current_clip().is_some(), self.shown_editor());
        match command {
            Command::Export => editor.is_some() || !self.browser.selected.is_empty(),
            Command::SavePicture | Command::SaveGif => {
                self.preview.is_some() && self.capture.is_none()
            }
            Command::FindSimilar => has_clip,
            Command::ChainSiblings => self.last_clip.is_some(),
            Command::Pin => has_clip || self.view.pinned.is_some(),
            Command::Ghost => self.view.pinned.is_some(),
            Command::LayerPinned => has_clip && self.view.pinned.is_some(),
            Command::Append => !self.browser.selected.is_empty(),
            Command::PreviousItem | Command::NextItem => editor.is_some(),
            Command::DeleteItem => editor.is_some_and(|editor| editor.selected.is_some()),
            Command::Undo => editor.is_some_and(Editor::can_undo),
            Command::Redo => editor.is_some_and(Editor::can_redo),
            Command::SaveSequence | Command::SaveSequenceAs => self.editor.is_some(),
            Command::ClearRange => self.playback.range.is_some(),
            _ => true,
        }
    }

    pub(super) fn run(&mut self, command: Command) {
        if !self.can(command) || self.steer_disk_tree(command) {
            return;
        }
        if let Some(switch) = switch!(self, command, &mut) {
            *switch = !*switch;
        }
        let (time, [start, end]) = (self.playback.time, self.playback.span());
        match command {
            Command::Open => self.ask_path(Purpose::Open),
            Command::OpenFolder => self.ask_path(Purpose::OpenFolder),
            Command::BrowseDisk => {
                self.settings.layout.browser = true;
                self.perform(Action::ShowDisk(self.folders.is_none()));
            }
            Command::Export => self.dialog = Some(Dialog::Export(self.export_form())),
            Command::SavePicture => self.ask_path(Purpose::Picture),
            Command::SaveGif => self.ask_path(Purpose::Gif),
            Command::CompareArchives => self.compare([2, 1].map(|back| {
                self.library
                    .archives()
                    .iter()
                    .nth_back(back - 1)
                    .map(|archive| archive.id)
            })),
            Command::CloseAll => {
                (
                    self.editor,
                    self.view.pinned,
                    self.view.overlay,
                    self.last_clip,
                ) = (None, None, None, None);
                self.retract(|_| true);
                self.change_and_refresh(Library::close_all);
            }
            Command::Quit => self.is_quitting = true,

            Command::Search => {
                (
                    self.settings.layout.browser,
                    self.folders,
                    self.search_requests,
                ) = (true, None, self.search_requests + 1)
            }
            Command::FindSimilar => {
                // The search found the clip; left in place, it would hide the ones like it.
                self.browser.listing.text.clear();
                self.browser.reveals += 1;
                self.current_clip()
                    .into_iter()
                    .for_each(|id| self.perform(Action::Sort(Order::SimilarTo(id))));
            }
            Command::PreviousClip
            | Command::NextClip
            | Command::SelectUpwards
            | Command::SelectDownwards => self.step_clip(command),
            Command::SelectAll => self.browser.select_all(),
            Command::Pin => self.perform(Action::Pin(self.clip_to_pin())),
            Command::LayerPinned => {
                let overlay =
                    self.view
                        .pinned
                        .take()
                        .and_then(|pinned| pinned.entry)
                        .map(|entry| Overlay {
                            clip: entry.id,
                            mask: None,
                        });
                self.perform(Action::Layer(overlay));
            }
            Command::PreviousChain | Command::NextChain => {
                self.preview.iter().for_each(|preview| {
                    self.view
                        .focus_neighbour(preview, command == Command::NextChain)
                })
            }
            Command::MuteChain => self
                .preview
                .as_ref()
                .and_then(|preview| self.view.chain(preview))
                .into_iter()
                .for_each(|chain| self.perform(Action::Mute(chain))),

            Command::ShowSequence if self.shown_editor().is_some() => self
                .last_clip
                .into_iter()
                .for_each(|id| self.present(Subject::Clip(id))),
            Command::ShowSequence if self.editor.is_some() => self.present(Subject::Sequence),
            Command::ShowSequence | Command::NewSequence => {
                self.editor = Editor::new(Sequence::default(), &self.library).ok();
                self.present(Subject::Sequence);
            }
            Command::Append => self.append(self.browser.selection(&self.library)),
            Command::ChainSiblings => {
                match self
                    .last_clip
                    .and_then(|id| self.library.entry(id))
                    .map(|entry| siblings(&self.library, entry))
                    .unwrap_or_default()
                {
                    clips if clips.is_empty() => self.status =
                        "This clip has no _st, _lp or _ed siblings. They are found by name, which takes a dictionary."
                            .into(),
                    clips => self.append(clips),
                }
            }
            Command::PreviousItem => {
                if let Some(editor) = &mut self.editor {
                    editor.select_previous();
                }
            }
            Command::NextItem => {
                if let Some(editor) = &mut self.editor {
                    editor.select_next();
                }
            }
            Command::DeleteItem => self
                .editor
                .as_ref()
                .and_then(|editor| editor.selected)
                .into_iter()
                .for_each(|item| self.edit(Edit::Delete { item }, false)),
            Command::Undo | Command::Redo => {
                let outcome = self.editor.as_mut().map_or(Ok(()), |editor| {
                    if command == Command::Undo {
                        editor.undo(&self.library)
                    } else {
                        editor.redo(&self.library)
                    }
                });
                self.sequence_changed(outcome);
            }
            Command::SaveSequence => self.save_sequence(),
            Command::SaveSequenceAs => self.ask_path(Purpose::Sequence),

            Command::Frame | Command::ZUp | Command::Ghost => self.view.framing = Framing::Now,
            Command::Follow if self.settings.follow => self.view.framing = Framing::Now,
            Command::NextRootMode => self.perform(Action::Root(match self.settings.root {
                RootMode::InPlace => RootMode::Origin,
                RootMode::Origin => RootMode::Authored,
                RootMode::Authored => RootMode::InPlace,
            })),
            Command::Trail if self.settings.look.trail && self.view.focus.is_none() => {
                self.status = "Click a bone to see its trail.".into()
            }

            Command::Play => self.playback.toggle(),
            Command::Slower | Command::Faster => {
                self.playback.change_speed(command == Command::Faster)
            }
            Command::StepBack => self.playback.step(-1),
            Command::StepOn => self.playback.step(1),
            Command::LeapBack => self.playback.step(-10),
            Command::LeapOn => self.playback.step(10),
            Command::ToStart => self.playback.jump(start),
            Command::ToEnd => self.playback.jump(end),
            Command::RangeStart => self
                .playback
                .set_range([time, if time < end { end } else { f32::MAX }]),
            Command::RangeEnd => self
                .playback
                .set_range([if time > start { start } else { 0.0 }, time]),
            Command::ClearRange => self.playback.range = None,
            Command::ZoomTimeIn => self.playback.zoom(ZOOM_STEP, time),
            Command::ZoomTimeOut => self.playback.zoom(1.0 / ZOOM_STEP, time),

            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Problems => (self.dialog, self.alert) = (Some(Dialog::Problems), None),
            Command::Demo => self.open_demo(),

            Command::OrbitLeft => self.view.camera.orbit(Vec2::X * ORBIT_STEP),
            Command::OrbitRight => self.view.camera.orbit(Vec2::X * -ORBIT_STEP),
            Command::OrbitUp => self.view.camera.orbit(Vec2::Y * ORBIT_STEP),
            Command::OrbitDown => self.view.camera.orbit(Vec2::Y * -ORBIT_STEP),
            Command::Closer => self.view.camera.zoom(ZOOM_STEP),
            Command::Farther => self.view.camera.zoom(1.0 / ZOOM_STEP),
            // The rest are plain switches.
            _ => {}
        }
    }

    /// The clip that plays, unless it is the pinned one: then the key unpins it.
    fn clip_to_pin(&self) -> Option<ClipId> {
        let pinned = self.view.pinned.as_ref().map(|pinned| pinned.subject);
        self.current_clip()
            .filter(|id| pinned != Some(Subject::Clip(*id)))
    }

    /// While the disk is shown, the arrow keys work its tree. Returns whether `command` was one of them.
    fn steer_disk_tree(&mut self, command: Command) -> bool {
        let Some(tree) = self
            .folders
            .as_mut()
            .filter(|_| self.settings.layout.browser)
        else {
            return false;
        };
        match command {
            Command::NextClip | Command::SelectDownwards => tree.move_cursor(true),
            Command::PreviousClip | Command::SelectUpwards => tree.move_cursor(false),
            Command::StepOn if tree.cursor.is_some() => tree.expand_at_cursor(),
            Command::StepBack if tree.cursor.is_some() => tree.collapse_at_cursor(),
            _ => return false,
        }
        true
    }

    fn step_clip(&mut self, command: Command) {
        let Some(id) = self.browser.neighbour(
            self.last_clip,
            matches!(command, Command::NextClip | Command::SelectDownwards),
        ) else {
            return;
        };
        if matches!(command, Command::NextClip | Command::PreviousClip) {
            self.browser.select_only(id)
        } else {
            self.browser.select_up_to(id)
        }
        self.browser.reveals += 1;
        self.present(Subject::Clip(id));
    }

    /// Puts clips at the end of the base lane.
    fn append(&mut self, clips: Vec<std::sync::Arc<crate::catalog::ClipEntry>>) {
        let (lane, time) = self.editor.as_ref().map_or((0, 0.0), |editor| {
            editor.compiled.schedule.end_of_base_lane()
        });
        self.edit(Edit::Add { clips, lane, time }, false);
    }
}
