//! What each action does.

use super::{
    acting, annotating, background, blending, browsing, choosing, commands, comparing, database,
    departing, draft_commands, editing, exporting, graph, opening, paths, previewing,
    saving_sequence,
};
use crate::app::action::Action;
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::dialog::{Departure, Dialog, PathPurpose};
use crate::app::state::editing::SequenceChange;

/// Carries out `action`, and starts any background work that it calls for.
pub fn apply(state: &mut State, action: Action) {
    let listing_before = state.browser.listing.clone();
    let model_listing_before = state.browser.model_listing.clone();
    change_state(state, action);
    if state.browser.listing != listing_before {
        browsing::list_clips(state);
    }
    if state.browser.model_listing != model_listing_before {
        browsing::list_models(state);
    }
    background::start_due_work(state);
}

fn change_state(state: &mut State, action: Action) {
    match action {
        Action::Run(command) => commands::run(state, command),

        Action::Open(paths) => opening::open(state, paths),
        Action::CloseArchive(id) => departing::request(state, Departure::CloseArchive(id)),
        Action::CloseAsset(id) => {
            state.files.library_mut().close_asset(id);
            editing::library_changed(state);
        }
        Action::CloseGame(path) => departing::request(state, Departure::CloseGame(path)),
        Action::ForgetDictionary(path) => state.settings.forget_dictionary(&path),

        Action::Play(id) => previewing::play(state, id),
        Action::ToggleSelected(id) => state.browser.toggle(id),
        Action::SelectUpTo(id) => state.browser.select_up_to(id),
        Action::ShowModel(id) => previewing::show(state, Subject::Model(id)),
        Action::Search(text) => browsing::search(state, text),
        Action::ToggleTerm(term) => state.browser.listing.toggle_term(&term),
        Action::Sort(order) => state.browser.listing.sort_by(order),
        Action::SetBranchOpen { key, is_open } => browsing::set_branch_open(state, key, is_open),
        Action::ShowTab(tab) => browsing::show_tab(state, tab),
        Action::ShowDisk => paths::show_disk(state),
        Action::ToggleFolder(path) => {
            if let Some(tree) = &mut state.browser.disk {
                tree.toggle(&path);
            }
        }
        Action::ClipRevealed => state.browser.clip_to_reveal = None,
        Action::ModelRevealed => state.browser.model_to_reveal = None,
        Action::SearchFocused => state.browser.wants_search_focus = false,

        Action::SetNote(id, text) => annotating::set_note(state, id, &text),
        Action::EditNote(id) => annotating::edit_note(state, id),
        Action::NoteFocused => state.annotating.note_to_focus = None,
        Action::ToggleStar(id) => annotating::toggle_stars(state, id, &[id]),
        Action::ToggleSelectedStars(id) => annotating::toggle_selected_stars(state, id),
        Action::RefreshAnnotations => annotating::synchronise(state, Vec::new()),

        Action::Scrub(time) => state.playback.scrub(time),
        Action::EndScrub => state.playback.end_scrub(),
        Action::Speed(speed) => state.playback.speed = speed,
        Action::LoopRange(range) => state.playback.set_range(range),
        Action::ZoomTime { factor, about } => state.playback.zoom(factor, about),
        Action::PanTime(seconds) => state.playback.pan(seconds),
        Action::PutOffFollowing => state.playback.put_off_following(),

        Action::Orbit(drag) => state.view.camera.orbit(drag),
        Action::Pan(drag) => state.view.camera.pan(drag),
        Action::Zoom(factor) => state.view.camera.zoom(factor),
        Action::LookFrom(direction) => previewing::look_from(state, direction),
        Action::ResizeViewport(size) => state.view.resize(size),
        Action::ResizePanels(layout) => state.settings.layout = layout,
        Action::ToggleFold(fold) => state.settings.folds.toggle(fold),
        Action::Root(mode) => previewing::set_root_mode(state, mode),
        Action::Pin(id) => acting::pin(state, id),
        Action::Unpin => acting::unpin(state),

        Action::GalleryLaidOut(sight) => state.gallery.set_sight(sight),
        Action::ResizeTiles(width) => state.settings.gallery.set_tile_width(width),

        Action::Focus(focus) => state.view.focus = focus,
        Action::ToggleMuted(chain) => state.view.toggle_muted(chain),
        Action::Mask(mask) => state.view.mask = mask,
        Action::ToggleMeshGroup { mesh, group } => state.view.toggle_mesh_group(mesh, group),
        Action::Choose(archive, choice) => choosing::choose(state, archive, choice),
        Action::TogglePart(archive, part) => choosing::toggle_part(state, archive, part),
        Action::OpenPicker(tab) => choosing::open_picker(state, tab),
        Action::SearchPicker(text) => choosing::search_picker(state, text),
        Action::ClosePicker => state.picker = None,
        Action::Scale(scale) => {
            state.files.library_mut().set_position_scale(scale);
            editing::library_changed(state);
        }
        Action::Layer(overlay) => previewing::layer(state, overlay),
        Action::SteerBlendSpace(values) => blending::steer(state, values),
        Action::ChooseBase(choice) => blending::choose_base(state, choice),

        Action::Actors(change) => acting::change(state, change),
        Action::Sequence(change) => editing::change(state, change),
        Action::Draft(action) => draft_commands::apply(state, action),
        Action::Depart(departure) => departing::request(state, departure),
        Action::Graph(action) => graph::apply(state, action),
        Action::Database(action) => database::apply(state, action),

        Action::ChangeExport(form) => state.dialogs.show(Dialog::Export(form)),
        Action::Export { replace } => exporting::export(state, replace),
        Action::AskForPath(purpose) => paths::ask(state, purpose),
        Action::TypePath(text) => paths::change_typed_path(state, text),
        Action::UseTypedPath { replace } => paths::use_typed_path(state, replace),
        Action::Compare(archives) => comparing::compare(state, archives),
        Action::SaveEdits => {
            if let Some(Dialog::Unsaved(departure)) = state.dialogs.open.take() {
                state.dialogs.after_save = Some(departure);
                paths::save_sequence(state);
            }
        }
        Action::DiscardEdits => {
            if let Some(Dialog::Unsaved(departure)) = state.dialogs.open.take() {
                departing::carry_out(state, departure);
            }
        }
        Action::ReplaceFiles => {
            if let Some(Dialog::Replace { path, conflicts }) = state.dialogs.open.take() {
                saving_sequence::save(state, &path, |conflict| conflicts.contains(conflict));
            }
        }
        Action::SaveElsewhere => {
            state.dialogs.open = None;
            paths::ask(state, PathPurpose::Sequence);
        }
        Action::CopySetup => {
            if let Some(Dialog::CopySetup(change)) = state.dialogs.open.take() {
                editing::change_unasked(state, change);
                // The question has ended any drag that the change was part of.
                editing::change(state, SequenceChange::EndAdjustment);
            }
        }
        Action::Cancel(kind) => state.tasks.cancel(kind),
        Action::CloseDialog => state.dialogs.cancel(),
        Action::DismissAlert => state.messages.alert = None,
        Action::ClearProblems => state.messages.clear_problems(),
    }
}
