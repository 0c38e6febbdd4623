//! What the panels can ask for. `update::apply` carries it out.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::commands::Command;
use super::preview::Overlay;
use super::settings::{Fold, Layout};
use super::state::actors::ActorChange;
use super::state::branch::BranchKey;
use super::state::browser::Tab;
use super::state::database::DatabaseAction;
use super::state::dialog::{ComparedArchives, Departure, PathPurpose};
use super::state::drafts::DraftAction;
use super::state::editing::SequenceChange;
use super::state::export_form::ExportForm;
use super::state::gallery::Sight;
use super::state::graph::GraphAction;
use super::state::listing::Order;
use super::state::picker::PickerTab;
use super::state::view::Focus;
use super::tasks::TaskKind;
use crate::anim::{ChainIndex, RootMode};
use crate::catalog::{ArchiveId, AssetId, ClipId};
use crate::families::{Choice, PositionScale};
use crate::library::BaseChoice;

/// A request to change the state. Those that need no details are `Command`s.
#[derive(Debug, Clone)]
pub enum Action {
    Run(Command),

    // Files.
    Open(Vec<PathBuf>),
    CloseArchive(ArchiveId),
    CloseAsset(AssetId),
    /// Closes the game that was opened by this path, with all its clips and models.
    CloseGame(PathBuf),
    ForgetDictionary(PathBuf),

    // The browser.
    /// Plays a clip, and selects it alone.
    Play(ClipId),
    ToggleSelected(ClipId),
    SelectUpTo(ClipId),
    ShowModel(AssetId),
    /// Searches the tab that is shown.
    Search(String),
    ToggleTerm(String),
    Sort(Order),
    SetBranchOpen {
        key: BranchKey,
        is_open: bool,
    },
    ShowTab(Tab),
    ShowDisk,
    ToggleFolder(PathBuf),
    /// The list has scrolled to `Browser::clip_to_reveal`.
    ClipRevealed,
    ModelRevealed,
    /// The search field has taken the keyboard.
    SearchFocused,

    // Notes and stars.
    SetNote(ClipId, String),
    /// Shows a clip, with the keyboard in its note.
    EditNote(ClipId),
    /// The note has taken the keyboard.
    NoteFocused,
    ToggleStar(ClipId),
    /// Toggles the star of a clip, and gives the same to any clips that are selected with it.
    ToggleSelectedStars(ClipId),
    /// Takes in the notes and stars that other windows have saved.
    RefreshAnnotations,

    // Time, in seconds.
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
    /// Keeps the time axis from following the playhead, while something is dragged over it.
    PutOffFollowing,

    // The viewport. A drag is measured in heights of the viewport.
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    /// Looks along an axis, from this direction.
    LookFrom(Vec3),
    ResizeViewport([f32; 2]),
    ResizePanels(Layout),
    ToggleFold(Fold),
    Root(RootMode),
    Pin(ClipId),
    Unpin,

    // The gallery.
    GalleryLaidOut(Sight),
    /// Asks for tiles of this width, in points.
    ResizeTiles(f32),

    // The inspector.
    Focus(Option<Focus>),
    ToggleMuted(ChainIndex),
    Mask(Option<String>),
    ToggleMeshGroup {
        mesh: usize,
        group: usize,
    },
    /// Chooses what the clips of an archive play on.
    Choose(ArchiveId, Choice),
    /// Adds a head, an arm or hair to the body of an archive's clips, or takes it off.
    TogglePart(ArchiveId, AssetId),
    OpenPicker(PickerTab),
    SearchPicker(String),
    ClosePicker,
    Scale(PositionScale),
    Layer(Option<Overlay>),
    /// Gives the blend space that plays a value for each of its dimensions.
    SteerBlendSpace(Vec<f32>),
    /// Chooses what the additive clip that plays is laid over.
    ChooseBase(BaseChoice),

    Actors(ActorChange),
    Sequence(SequenceChange),
    Draft(DraftAction),
    /// Closes something, after asking if that would lose edits.
    Depart(Departure),
    Graph(GraphAction),
    Database(DatabaseAction),

    // Dialogs and messages.
    ChangeExport(ExportForm),
    /// Exports as the form says. Existing files are skipped, unless they are to be replaced.
    Export {
        replace: bool,
    },
    AskForPath(PathPurpose),
    /// This and `UseTypedPath` come from `Dialog::Path`.
    TypePath(String),
    UseTypedPath {
        replace: bool,
    },
    Compare(ComparedArchives),
    /// This and `DiscardEdits` answer `Dialog::Unsaved`.
    SaveEdits,
    DiscardEdits,
    /// This and `SaveElsewhere` answer `Dialog::Replace`.
    ReplaceFiles,
    SaveElsewhere,
    /// Agrees to `Dialog::CopySetup`.
    CopySetup,
    Cancel(TaskKind),
    CloseDialog,
    DismissAlert,
    ClearProblems,
}
