//! All that the window shows, as one plain struct for each concern.
//!
//! The parts know nothing of each other's changes, or of egui. What ties them together is in
//! `update`.

pub mod actors;
pub mod annotating;
pub mod branch;
pub mod browser;
pub mod capture;
pub mod centre;
pub mod database;
pub mod dialog;
pub mod disk_tree;
pub mod draft_forms;
pub mod drafts;
pub mod editing;
pub mod editor;
pub mod export_form;
pub mod gallery;
pub mod graph;
pub mod listing;
pub mod messages;
pub mod model_listing;
pub mod open_files;
pub mod picker;
pub mod playback;
pub mod snapshot;
pub mod tree;
pub mod view;
pub mod viewer;

use std::sync::Arc;

use self::actors::Actors;
use self::annotating::Annotating;
use self::browser::Browser;
use self::centre::CentreTab;
use self::database::DatabaseView;
use self::dialog::{Departure, Dialogs};
use self::drafts::Drafts;
use self::editing::Editing;
use self::editor::Editor;
use self::gallery::Gallery;
use self::graph::GraphView;
use self::messages::Messages;
use self::open_files::OpenFiles;
use self::picker::Picker;
use self::playback::Playback;
use self::view::View;
use self::viewer::Viewer;
use super::commands::{CLIP_EDITS, Command};
use super::preview::Subject;
use super::settings::{RememberedCharacters, Settings};
use super::steam::InstalledGame;
use super::tasks::{Task, TaskKind, Tasks};
use super::tile::Tile;
use crate::catalog::{Archive, ClipEntry, ClipId};
use crate::edit::Draft;
use crate::library::Library;
use crate::render::Camera;
use crate::scene::{Actor, ActorTime};

/// The state of the window.
pub struct State {
    pub settings: Settings,
    pub characters: RememberedCharacters,
    pub annotating: Annotating,
    pub installed_games: Vec<InstalledGame>,
    pub files: OpenFiles,
    pub browser: Browser,
    pub picker: Option<Picker>,
    pub centre: CentreTab,
    pub graph: GraphView,
    pub database: DatabaseView,
    pub gallery: Gallery,
    pub viewer: Viewer,
    pub actors: Actors,
    pub view: View,
    pub playback: Playback,
    pub editing: Editing,
    pub drafts: Drafts,
    pub dialogs: Dialogs,
    pub messages: Messages,
    pub tasks: Tasks<State>,
    pub is_quitting: bool,
}

impl State {
    pub fn new(settings: Settings, files: OpenFiles, tasks: Tasks<State>) -> Self {
        Self {
            settings,
            characters: RememberedCharacters::default(),
            annotating: Annotating::default(),
            installed_games: Vec::new(),
            files,
            picker: None,
            browser: Browser::default(),
            centre: CentreTab::default(),
            graph: GraphView::default(),
            database: DatabaseView::default(),
            gallery: Gallery::default(),
            viewer: Viewer::default(),
            actors: Actors::default(),
            view: View::default(),
            playback: Playback::default(),
            editing: Editing::default(),
            drafts: Drafts::default(),
            dialogs: Dialogs::default(),
            messages: Messages::default(),
            tasks,
            is_quitting: false,
        }
    }

    /// What is open. A clone of the `Arc` is a snapshot that background work can keep.
    pub fn library(&self) -> &Arc<Library> {
        self.files.library()
    }

    /// Whether something to show may still be on its way.
    pub fn awaits_preview(&self) -> bool {
        self.viewer.subject().is_some() || self.tasks.is_running(TaskKind::Open)
    }

    /// The title of the game that is being opened, and the task that opens it.
    pub fn game_being_opened(&self) -> Option<(&str, &Task)> {
        let game = self.files.scanned_games.last()?;
        let mut tasks = self.tasks.running.iter();
        let task = tasks.find(|task| Arc::ptr_eq(&task.progress, &game.progress))?;
        if task.progress.is_cancelled() {
            return None;
        }
        Some((&game.title, task))
    }

    /// The editor, while its sequence is what the viewport shows.
    pub fn shown_editor(&self) -> Option<&Editor> {
        match self.viewer.subject() {
            Some(Subject::Sequence) => self.editing.editor(),
            _ => None,
        }
    }

    /// The subject of the viewport, if it is a clip that is open.
    pub fn current_entry(&self) -> Option<&Arc<ClipEntry>> {
        self.library().entry(self.viewer.current_clip()?)
    }

    /// Whether the clip's archive is of a kind that can be edited.
    pub fn can_edit(&self, entry: &ClipEntry) -> bool {
        let archive = self.library().archive(entry.id.archive);
        entry.key.is_some() && archive.is_some_and(|archive| Draft::refusal(archive).is_none())
    }

    /// What the previewed clip was converted from, while that is shown with it. A pinned clip takes
    /// its place.
    pub fn shown_source(&self) -> Option<&Actor> {
        if self.drafts.hides_source || self.actors.pin().is_some() {
            return None;
        }
        let entry = self.viewer.preview.as_ref()?.entry.as_ref()?;
        self.drafts.source_of(entry)
    }

    /// The clip that the previewed one is offered as a replacement for. Their bones must be alike.
    pub fn offered_target(&self) -> Option<&Arc<ClipEntry>> {
        let offer = self.drafts.offer.as_ref()?;
        let preview = self.viewer.preview.as_ref()?;
        if preview.entry.as_ref()?.source.own_path() != Some(&offer.file) {
            return None;
        }
        let root = offer.figure.skeleton.bones().first()?;
        let mut bones = preview.bound().figure.skeleton.bones().iter();
        if bones.any(|bone| bone.name == root.name) {
            self.library().entry(offer.clip)
        } else {
            None
        }
    }

    /// Lists the archives whose unsaved edits `departure` would lose.
    pub fn unsaved_archives_closed_by(&self, departure: &Departure) -> Vec<&Arc<Archive>> {
        let library = self.library();
        let mut closed: Vec<&Arc<Archive>> = Vec::new();
        for archive in self.drafts.unsaved().filter_map(|id| library.archive(id)) {
            if departure.closes(library, archive) && !closed.iter().any(|it| it.id == archive.id) {
                closed.push(archive);
            }
        }
        closed
    }

    /// What a command's key means now: the one that saves the sequence saves the changed archives,
    /// unless the sequence is what is being worked on.
    pub fn meaning_of_key(&self, command: Command) -> Command {
        if command == Command::SaveSequence
            && self.can(Command::SaveArchives)
            && !self.works_on_sequence()
        {
            Command::SaveArchives
        } else {
            command
        }
    }

    fn works_on_sequence(&self) -> bool {
        self.shown_editor().is_some() || self.viewer.current_fragment().is_some()
    }

    /// The clip that the Pin command would pin: the one that plays, unless it is pinned already.
    pub fn clip_to_pin(&self) -> Option<ClipId> {
        let clip = self.viewer.current_clip()?;
        if self.actors.pinned_clip() == Some(clip) {
            None
        } else {
            Some(clip)
        }
    }

    /// The moment that a clip's tile shows. The clip that plays keeps to the timeline's clock.
    pub fn moment_of_tile(&self, clip: ClipId, tile: &Tile) -> ActorTime {
        let playing = self.viewer.preview.as_ref().map(|preview| preview.subject);
        if playing == Some(Subject::Clip(clip)) {
            ActorTime {
                time: self.playback.time,
                laps: self.playback.laps,
            }
        } else {
            self.gallery.moment(clip, tile)
        }
    }

    /// The camera of the tab that is shown.
    pub fn shown_camera_mut(&mut self) -> &mut Camera {
        if self.centre == CentreTab::Gallery {
            &mut self.gallery.camera
        } else {
            &mut self.view.camera
        }
    }

    /// Whether a command that is a switch is on. Any other command gives `None`.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        let settings = &self.settings;
        let is_on = match command {
            Command::BrowseDisk => self.browser.disk.is_some(),
            Command::Star => {
                let entry = self.current_entry();
                entry.is_some_and(|entry| self.library().is_starred(entry))
            }
            Command::Mirror => self.view.mirror,
            Command::Pin => self.actors.pin().is_some() && self.clip_to_pin().is_none(),
            Command::Ghost => self.actors.has_ghost(),
            Command::ShowSequence => self.shown_editor().is_some(),
            Command::ShowViewport => self.centre == CentreTab::Viewport,
            Command::ShowGraph => self.centre == CentreTab::Graph,
            Command::ShowDatabase => self.centre == CentreTab::Database,
            Command::ShowGallery => self.centre == CentreTab::Gallery,
            Command::MoveAllTiles => self.gallery.moves_all,
            Command::ModelsOnTiles => settings.gallery.all_models,
            Command::Follow => settings.follow,
            Command::ZUp => self.view.z_up,
            Command::Mesh => settings.look.mesh,
            Command::Textures => settings.look.textures,
            Command::Bones => settings.look.bones,
            Command::Ik => settings.look.ik,
            Command::Path => settings.look.path,
            Command::Points => settings.look.points,
            Command::Onion => settings.look.onion,
            Command::Trail => settings.look.trail,
            Command::Euler => settings.euler,
            Command::CentreCurves => settings.centre_curves,
            Command::Seconds => settings.seconds,
            Command::BrowserPanel => settings.layout.browser,
            Command::InspectorPanel => settings.layout.inspector,
            Command::PlotPanel => settings.layout.shows_plot(),
            Command::LightTheme => settings.light_theme,
            Command::Loop => self.playback.looping,
            _ => return None,
        };
        Some(is_on)
    }

    /// Whether one of the `CLIP_EDITS` could be used if `entry` were playing.
    pub fn can_on(&self, command: Command, entry: &ClipEntry) -> bool {
        match command {
            Command::CopyClip | Command::AddClip => entry.moves_bones,
            Command::PasteClip => self.can_edit(entry) && self.drafts.copied.is_some(),
            Command::ReplaceWithSequence => self.can_edit(entry) && self.editing.editor().is_some(),
            Command::RevertClip => self.drafts.mark(entry).is_some(),
            _ => self.can_edit(entry),
        }
    }

    /// Whether a command can be used now.
    pub fn can(&self, command: Command) -> bool {
        let has_clip = self.viewer.current_clip().is_some();
        let has_selection = !self.browser.selected.is_empty();
        let has_pin = self.actors.pin().is_some();
        let shows_sequence = self.shown_editor().is_some();
        let works_on_sequence = self.works_on_sequence();
        let drafts = &self.drafts;
        match command {
            Command::Export => {
                shows_sequence
                    || has_selection
                    || self.viewer.current_model().is_some()
                    || self.viewer.current_fragment().is_some()
            }
            Command::SavePicture | Command::SaveGif => {
                self.viewer.preview.is_some() && self.viewer.capture.is_none()
            }
            Command::FindSimilar | Command::Star | Command::EditNote | Command::ExportNotes => {
                has_clip
            }
            Command::Pin => has_clip || has_pin,
            Command::Ghost => has_pin,
            Command::LayerPinned => has_clip && has_pin,
            Command::Append => has_selection,
            Command::ChainSiblings => self.viewer.last_clip.is_some(),
            Command::PreviousItem | Command::NextItem => shows_sequence,
            Command::DeleteItem | Command::DeleteItemWithGap => {
                shows_sequence && self.editing.can_delete()
            }
            Command::CloseGap => shows_sequence && self.editing.can_close_gap(),
            Command::Undo => {
                let has_draft_step = drafts.has_pending() || drafts.undo_time().is_some();
                has_draft_step || (works_on_sequence && self.editing.can_undo())
            }
            Command::Redo => {
                drafts.redo_time().is_some() || (works_on_sequence && self.editing.can_redo())
            }
            Command::AddClip if shows_sequence => true,
            _ if CLIP_EDITS.contains(&command) => {
                let entry = self.current_entry();
                entry.is_some_and(|entry| self.can_on(command, entry))
            }
            Command::SaveArchives => drafts.changed().next().is_some(),
            Command::SaveSequence | Command::SaveSequenceAs => self.editing.editor().is_some(),
            Command::MoveAllTiles | Command::ModelsOnTiles => self.centre == CentreTab::Gallery,
            Command::ShowGraph => self.graph.shown.is_some(),
            Command::ShowDatabase => self.database.outline.is_some(),
            Command::ClearRange => self.playback.range.is_some(),
            _ => true,
        }
    }
}
