//! What each command does.

use glam::{Vec2, Vec3};

use super::{
    acting, annotating, browsing, comparing, database, demo, departing, draft_commands, drafting,
    editing, exporting, graph, paths, previewing, saving_archives,
};
use crate::anim::RootMode;
use crate::app::commands::Command;
use crate::app::draft_edit::NewMotion;
use crate::app::preview::{Overlay, Subject};
use crate::app::state::State;
use crate::app::state::browser::Tab;
use crate::app::state::centre::CentreTab;
use crate::app::state::dialog::{Departure, Dialog, PathPurpose};
use crate::app::state::editing::SequenceChange;
use crate::app::state::listing::Order;
use crate::app::state::view::Framing;
use crate::catalog::ClipId;
use crate::sequence::siblings;

/// A key orbits as far as a drag across this share of the viewport.
const ORBIT_STEP: f32 = 0.05;
const ZOOM_STEP: f32 = 1.25;
const FRAMES_IN_A_LEAP: i32 = 10;

const UP: isize = -1;
const DOWN: isize = 1;

/// Carries out `command`, if it can be used now.
pub fn run(state: &mut State, command: Command) {
    if !state.can(command)
        || work_disk_tree(state, command)
        || work_gallery(state, command)
        || work_graph(state, command)
        || work_database(state, command)
    {
        return;
    }
    match command {
        Command::Open => paths::ask(state, PathPurpose::Open),
        Command::OpenFolder => paths::ask(state, PathPurpose::OpenFolder),
        Command::BrowseDisk => toggle_disk(state),
        Command::Export => exporting::show_dialog(state),
        Command::SavePicture => paths::ask(state, PathPurpose::Picture),
        Command::SaveGif => paths::ask(state, PathPurpose::Gif),
        Command::ExportNotes => {
            if annotating::notes_to_export(state).is_some() {
                paths::ask(state, PathPurpose::Notes);
            }
        }
        Command::CompareArchives => comparing::compare_latest(state),
        Command::CloseAll => departing::request(state, Departure::CloseAll),
        Command::Quit => departing::request(state, Departure::Quit),

        Command::Undo => drafting::undo(state),
        Command::Redo => drafting::redo(state),
        Command::CopyClip => draft_commands::copy_current(state),
        Command::PasteClip => draft_commands::paste_over_current(state),
        Command::ReplaceWithFile => {
            if let Some(id) = state.viewer.current_clip() {
                paths::ask(state, PathPurpose::Replacement(id));
            }
        }
        Command::ReplaceWithSequence => draft_commands::replace_current(state, NewMotion::Sequence),
        Command::ReshapeClip => draft_commands::ask_how_to_reshape(state),
        Command::AddClip => draft_commands::ask_where_to_add(state),
        Command::RemoveClips => draft_commands::remove_selected(state),
        Command::RevertClip => draft_commands::revert_current(state),
        Command::SaveArchives => saving_archives::show_dialog(state),

        Command::Search => focus_search(state),
        Command::FindSimilar => find_similar(state),
        Command::Star => {
            if let Some(id) = state.viewer.current_clip() {
                annotating::toggle_selected_stars(state, id);
            }
        }
        Command::EditNote => {
            if let Some(id) = state.viewer.current_clip() {
                annotating::edit_note(state, id);
            }
        }
        Command::PreviousClip => play_neighbour(state, UP),
        Command::NextClip => play_neighbour(state, DOWN),
        Command::SelectUpwards => extend_selection(state, UP),
        Command::SelectDownwards => extend_selection(state, DOWN),
        Command::SelectAll => state.browser.select_all(),
        Command::Mirror => toggle(&mut state.view.mirror),
        Command::Pin => match state.clip_to_pin() {
            Some(id) => acting::pin(state, id),
            None => acting::unpin(state),
        },
        Command::Ghost => acting::toggle_ghost(state),
        Command::LayerPinned => layer_pinned(state),
        Command::PreviousChain => focus_neighbour(state, UP),
        Command::NextChain => focus_neighbour(state, DOWN),
        Command::MuteChain => mute_focused_chain(state),

        Command::ShowSequence => toggle_sequence(state),
        Command::Append => {
            let clips = state.browser.selection(state.library());
            editing::change(state, SequenceChange::Append(clips));
        }
        Command::ChainSiblings => chain_siblings(state),
        Command::PreviousItem => editing::change(state, SequenceChange::SelectPrevious),
        Command::NextItem => editing::change(state, SequenceChange::SelectNext),
        Command::DeleteItem => editing::change(state, SequenceChange::DeleteSelected),
        Command::DeleteItemWithGap => editing::change(state, SequenceChange::DeleteSelectedWithGap),
        Command::CloseGap => editing::change(state, SequenceChange::CloseGapBeforeSelected),
        Command::NewSequence => departing::request(state, Departure::NewSequence),
        Command::SaveSequence => paths::save_sequence(state),
        Command::SaveSequenceAs => paths::ask(state, PathPurpose::Sequence),

        Command::ShowViewport => state.centre = CentreTab::Viewport,
        Command::ShowGraph => state.centre = CentreTab::Graph,
        Command::ShowDatabase => state.centre = CentreTab::Database,
        Command::ShowGallery => state.centre = CentreTab::Gallery,
        Command::MoveAllTiles => toggle(&mut state.gallery.moves_all),
        Command::ModelsOnTiles => toggle(&mut state.settings.gallery.all_models),

        // A figure faces +z, with its left hand towards +x.
        Command::FrontView => previewing::look_from(state, Vec3::Z),
        Command::SideView => previewing::look_from(state, Vec3::X),
        Command::TopView => previewing::look_from(state, Vec3::Y),
        Command::UsualView => previewing::look_as_usual(state),
        Command::Frame => state.view.framing = Framing::Now,
        Command::Follow => toggle_follow(state),
        Command::NextRootMode => next_root_mode(state),
        Command::ZUp => {
            toggle(&mut state.view.z_up);
            state.view.framing = Framing::Now;
        }
        Command::Mesh => toggle(&mut state.settings.look.mesh),
        Command::Textures => toggle(&mut state.settings.look.textures),
        Command::Bones => toggle(&mut state.settings.look.bones),
        Command::Ik => toggle(&mut state.settings.look.ik),
        Command::Path => toggle(&mut state.settings.look.path),
        Command::Points => toggle(&mut state.settings.look.points),
        Command::Onion => toggle(&mut state.settings.look.onion),
        Command::Trail => toggle_trail(state),
        Command::Euler => toggle(&mut state.settings.euler),
        Command::CentreCurves => toggle(&mut state.settings.centre_curves),
        Command::Seconds => toggle(&mut state.settings.seconds),
        Command::BrowserPanel => toggle(&mut state.settings.layout.browser),
        Command::InspectorPanel => toggle(&mut state.settings.layout.inspector),
        Command::PlotPanel => state.settings.layout.toggle_plot(),
        Command::LightTheme => toggle(&mut state.settings.light_theme),

        Command::Play => state.playback.toggle(),
        Command::Loop => toggle(&mut state.playback.looping),
        Command::Slower => state.playback.slow_down(),
        Command::Faster => state.playback.speed_up(),
        Command::StepBack => state.playback.step(-1),
        Command::StepOn => state.playback.step(1),
        Command::LeapBack => state.playback.step(-FRAMES_IN_A_LEAP),
        Command::LeapOn => state.playback.step(FRAMES_IN_A_LEAP),
        Command::ToStart => state.playback.pause_at_start(),
        Command::ToEnd => state.playback.pause_at_end(),
        Command::RangeStart => state.playback.start_range_here(),
        Command::RangeEnd => state.playback.end_range_here(),
        Command::ClearRange => state.playback.range = None,
        Command::ZoomTimeIn => state.playback.zoom(ZOOM_STEP, state.playback.time),
        Command::ZoomTimeOut => state.playback.zoom(1.0 / ZOOM_STEP, state.playback.time),

        Command::Help => state.dialogs.show(Dialog::Help),
        Command::Problems => {
            state.dialogs.show(Dialog::Problems);
            state.messages.alert = None;
        }
        Command::Demo => demo::open(state),

        Command::OrbitLeft => state.shown_camera_mut().orbit(Vec2::X * ORBIT_STEP),
        Command::OrbitRight => state.shown_camera_mut().orbit(Vec2::X * -ORBIT_STEP),
        Command::OrbitUp => state.shown_camera_mut().orbit(Vec2::Y * ORBIT_STEP),
        Command::OrbitDown => state.shown_camera_mut().orbit(Vec2::Y * -ORBIT_STEP),
        Command::Closer => state.view.camera.zoom(ZOOM_STEP),
        Command::Farther => state.view.camera.zoom(1.0 / ZOOM_STEP),
    }
}

fn toggle(switch: &mut bool) {
    *switch = !*switch;
}

/// While the disk is shown, the arrow keys work its tree. Returns whether `command` was used so.
fn work_disk_tree(state: &mut State, command: Command) -> bool {
    if !state.settings.layout.browser {
        return false;
    }
    let Some(tree) = &mut state.browser.disk else {
        return false;
    };
    match command {
        Command::PreviousClip | Command::SelectUpwards => tree.move_cursor(UP),
        Command::NextClip | Command::SelectDownwards => tree.move_cursor(DOWN),
        Command::StepOn if tree.cursor.is_some() => tree.expand_at_cursor(),
        Command::StepBack if tree.cursor.is_some() => tree.collapse_at_cursor(),
        _ => return false,
    }
    true
}

/// While a graph is shown, Up and Down move through its states. Returns whether `command` was used
/// so.
fn work_graph(state: &mut State, command: Command) -> bool {
    if state.centre != CentreTab::Graph {
        return false;
    }
    match command {
        Command::PreviousClip => graph::play_neighbouring_row(state, UP),
        Command::NextClip => graph::play_neighbouring_row(state, DOWN),
        _ => return false,
    }
    true
}

/// While the database is shown, Up and Down move through its FragmentIDs. Returns whether `command`
/// was used so.
fn work_database(state: &mut State, command: Command) -> bool {
    if state.centre != CentreTab::Database {
        return false;
    }
    match command {
        Command::PreviousClip => database::select_neighbour(state, UP),
        Command::NextClip => database::select_neighbour(state, DOWN),
        _ => return false,
    }
    true
}

/// While the gallery is shown, the arrow keys move through its grid. Returns whether `command` was
/// used so.
fn work_gallery(state: &mut State, command: Command) -> bool {
    if state.centre != CentreTab::Gallery {
        return false;
    }
    let row = state.gallery.sight().columns as isize;
    match command {
        Command::StepBack => play_neighbouring_clip(state, -1),
        Command::StepOn => play_neighbouring_clip(state, 1),
        Command::PreviousClip => play_neighbouring_clip(state, -row),
        Command::NextClip => play_neighbouring_clip(state, row),
        Command::LeapBack => extend_selection(state, -1),
        Command::LeapOn => extend_selection(state, 1),
        Command::SelectUpwards => extend_selection(state, -row),
        Command::SelectDownwards => extend_selection(state, row),
        _ => return false,
    }
    true
}

fn toggle_disk(state: &mut State) {
    state.settings.layout.browser = true;
    if state.browser.disk.is_some() {
        state.browser.disk = None;
    } else {
        paths::show_disk(state);
    }
}

fn focus_search(state: &mut State) {
    state.settings.layout.browser = true;
    state.browser.disk = None;
    state.browser.wants_search_focus = true;
}

fn find_similar(state: &mut State) {
    let Some(id) = state.viewer.current_clip() else {
        return;
    };
    // The search found the clip. Left in place, it would hide the ones like it.
    browsing::show_tab(state, Tab::Clips);
    state.browser.listing.search(String::new());
    state.browser.listing.sort_by(Order::SimilarTo(id));
    state.browser.clip_to_reveal = Some(id);
}

fn play_neighbour(state: &mut State, rows: isize) {
    if state.settings.layout.browser && state.browser.shows(Tab::Models) {
        browsing::show_neighbouring_model(state, rows);
    } else {
        play_neighbouring_clip(state, rows);
    }
}

fn play_neighbouring_clip(state: &mut State, rows: isize) {
    if let Some(id) = show_neighbour(state, rows) {
        state.browser.select_only(id);
    }
}

fn extend_selection(state: &mut State, rows: isize) {
    if let Some(id) = show_neighbour(state, rows) {
        state.browser.select_up_to(id);
    }
}

/// Shows the clip that is `rows` from the last one shown, and returns it.
fn show_neighbour(state: &mut State, rows: isize) -> Option<ClipId> {
    let id = state.browser.neighbour(state.viewer.last_clip, rows)?;
    browsing::reveal_clip(state, id);
    previewing::show(state, Subject::Clip(id));
    Some(id)
}

fn layer_pinned(state: &mut State) {
    if let Some(clip) = state.actors.pinned_clip() {
        acting::unpin(state);
        previewing::layer(state, Some(Overlay { clip, mask: None }));
    }
}

fn focus_neighbour(state: &mut State, rows: isize) {
    if let Some(preview) = &state.viewer.preview {
        state.view.focus_neighbour(preview, rows);
    }
}

fn mute_focused_chain(state: &mut State) {
    if let Some(preview) = &state.viewer.preview
        && let Some(chain) = state.view.chain(preview)
    {
        state.view.toggle_muted(chain);
    }
}

/// Goes from the sequence back to the last clip, or from anything else to the sequence.
fn toggle_sequence(state: &mut State) {
    if state.shown_editor().is_some() {
        if let Some(id) = state.viewer.last_clip {
            previewing::show(state, Subject::Clip(id));
        }
        return;
    }
    if state.editing.editor().is_none() {
        editing::start_empty_sequence(state);
    }
    previewing::show(state, Subject::Sequence);
}

/// Appends the start, the loop and the stop that the last clip is one of.
fn chain_siblings(state: &mut State) {
    let library = state.library();
    let clips = match state.viewer.last_clip.and_then(|id| library.entry(id)) {
        Some(entry) => siblings(library, entry),
        None => Vec::new(),
    };
    if clips.is_empty() {
        let reason = "This clip has no _st, _lp or _ed siblings. \
                      They are found by name, which takes a dictionary.";
        state.messages.status = reason.into();
    } else {
        editing::change(state, SequenceChange::Append(clips));
    }
}

fn toggle_follow(state: &mut State) {
    toggle(&mut state.settings.follow);
    if state.settings.follow {
        state.view.framing = Framing::Now;
    }
}

fn next_root_mode(state: &mut State) {
    let next = match state.settings.root {
        RootMode::InPlace => RootMode::Origin,
        RootMode::Origin => RootMode::Authored,
        RootMode::Authored => RootMode::InPlace,
    };
    previewing::set_root_mode(state, next);
}

fn toggle_trail(state: &mut State) {
    toggle(&mut state.settings.look.trail);
    if state.settings.look.trail && state.view.focus.is_none() {
        state.messages.status = "Click a bone to see its trail.".into();
    }
}
