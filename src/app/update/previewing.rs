//! Puts a clip, a model or the sequence in the viewport.

use std::sync::Arc;

use glam::Vec3;

use crate::analysis::suggest;
use crate::anim::{Figure, PoseOptions, RootMode, Timing, Transform, UpAxis};
use crate::app::preview::{OpenSequence, Overlay, Preview, PreviewRequest, Subject};
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::state::view::{Framing, View};
use crate::app::tasks::TaskKind;
use crate::catalog::ClipId;
use crate::scene::{ActorLoader, AddedActors, Lead, LoadedActors};

/// A preview, and the actors that join it. They reach the viewport together.
struct Built {
    preview: Preview,
    added: LoadedActors,
}

/// Plays a clip, and selects it alone.
pub fn play(state: &mut State, id: ClipId) {
    state.browser.select_only(id);
    show(state, Subject::Clip(id));
}

pub fn show(state: &mut State, subject: Subject) {
    state.picker = None;
    set_subject(state, subject);
    rebuild(state);
}

/// Chooses what is shown, and leaves building its preview to the caller.
pub fn set_subject(state: &mut State, subject: Subject) {
    // The gallery has tiles for clips alone.
    let is_new = state.viewer.subject() != Some(subject);
    if is_new && state.centre == CentreTab::Gallery && !matches!(subject, Subject::Clip(_)) {
        state.centre = CentreTab::Viewport;
    }
    state.actors.picker = None;
    state.viewer.set_subject(subject);
}

/// Builds the preview again in the background. The time and the camera stay as they are, unless the
/// subject has changed.
pub fn rebuild(state: &mut State) {
    let Some(subject) = state.viewer.subject() else {
        return;
    };
    let request = request(state, subject);
    let wanted = state.actors.added.clone();
    state
        .tasks
        .replace(TaskKind::Preview, move |_| build(&request, &wanted), finish);
}

fn build(request: &PreviewRequest, wanted: &AddedActors) -> Option<Built> {
    let preview = request.build()?;
    let loader = ActorLoader {
        library: &request.library,
        main: Lead {
            entry: preview.entry.as_deref(),
            resolved: &preview.resolved,
        },
        wants_meshes: true,
    };
    let added = loader.load(wanted);
    Some(Built { preview, added })
}

/// The sequence that is in the editor, as background work takes it.
pub fn sequence_in_editor(state: &State) -> Option<OpenSequence> {
    let editor = state.editing.editor()?;
    Some(OpenSequence {
        name: editor.sequence.name(),
        compiled: editor.compiled.clone(),
        outline: editor.outline.clone(),
    })
}

fn request(state: &State, subject: Subject) -> PreviewRequest {
    PreviewRequest {
        library: state.library().clone(),
        subject,
        overlay: state.view.overlay.clone(),
        sequence: sequence_in_editor(state),
        previous: state.viewer.preview.clone(),
    }
}

/// Takes in the preview that has been built. There is none if its subject is no longer open.
fn finish(state: &mut State, built: Option<Built>) {
    let Some(Built { mut preview, added }) = built else {
        state.viewer.clear();
        state.playback.start(Timing::default());
        return;
    };
    let old = state.viewer.preview.take();
    let is_same_subject = match &old {
        Some(old) => old.subject == preview.subject && old.actor.motion.timing().duration > 0.0,
        None => false,
    };
    match &old {
        Some(old) if is_same_subject => carry_on(state, old, &mut preview),
        _ => state.playback.start(preview.timing()),
    }
    state
        .playback
        .set_room(preview.actor.motion.timing().duration);
    if let Some(editor) = state.shown_editor() {
        let end = if editor.sequence.was_built_here() {
            None
        } else {
            editor.compiled.schedule.early_end()
        };
        state.playback.set_content_end(end.map(|end| end as f32));
    }

    let is_same_figure = old
        .as_ref()
        .is_some_and(|old| Arc::ptr_eq(&old.bound().figure, &preview.bound().figure));
    if !is_same_figure {
        change_figure(&mut state.view, old.as_ref(), &preview);
    } else if !is_same_subject {
        state.view.frame_if_lost();
    }

    if state.view.overlay.is_some() && preview.overlay.is_none() && preview.entry.is_some() {
        state.view.overlay = None;
        let reason = "The layered clip moves none of this figure's bones. \
                      A face needs a model that has its bones.";
        state.messages.status = reason.into();
    }
    state
        .messages
        .report_all(std::mem::take(&mut preview.problems));
    take_in_actors(state, added);
    note_hidden_characters(state);
    state.actors.set_characters(preview.characters.clone());
    if !is_same_subject {
        state.actors.suggestions.clear();
    }
    find_suggestions(state, &preview);
    let unused_model = state
        .viewer
        .dropped_model
        .take()
        .filter(|model| !preview.uses(*model));
    state.viewer.preview = Some(preview);
    if let Some(model) = unused_model {
        show(state, Subject::Model(model));
    }
}

/// Notes which characters are hidden, if the viewport has any. They are gone from it while a clip
/// is chosen to add to the sequence.
pub fn note_hidden_characters(state: &mut State) {
    let actors = &state.actors;
    let characters = actors.added.characters.all();
    if !characters.is_empty() {
        let hidden = characters.iter().filter(|each| actors.is_hidden(each.id));
        state.editing.hidden_characters = hidden.map(|each| each.motion.character).collect();
    }
}

/// Has the clock go on with `new`, which is another version of `old`. A blend space keeps its phase,
/// and its figure the place that it has travelled to.
pub fn carry_on(state: &mut State, old: &Preview, new: &mut Preview) {
    let playback = &mut state.playback;
    let old_time = playback.time;
    playback.retime(new.timing());
    let (Some(before), Some(after)) = (&old.resolved.weighting, &new.resolved.weighting) else {
        return;
    };
    let phase = before.phase_at(old_time.into());
    playback.time = (after.seconds_to(phase) as f32).min(playback.timing.duration);
    if state.settings.root == RootMode::Origin {
        let options = PoseOptions {
            root: RootMode::Origin,
            laps: playback.laps,
            mirror: state.view.mirror,
            ..PoseOptions::default()
        };
        let place = old.actor.placement * options.root_at(&*old.actor.motion, old_time);
        let root = options.root_at(&*new.actor.motion, playback.time);
        new.actor.placement = (place * root.inverse()).normalised();
    }
}

/// Takes in the actors that are still wanted. The camera makes room for one that is new.
fn take_in_actors(state: &mut State, built: LoadedActors) {
    let added = &mut state.actors.added;
    let mut loaded = Vec::new();
    for actor in built.actors.loaded {
        let Some(request) = added.request(actor.id) else {
            continue;
        };
        if added.get(actor.id).is_none() {
            match request.role.holder() {
                Some(_) => state.view.frame_if_lost(),
                None => state.view.framing = Framing::Now,
            }
        }
        loaded.push(actor);
    }
    added.loaded = loaded;
    state.messages.report_all(built.failures);
    state.messages.report_all(built.problems);
}

/// Looks for the clips that go with that of `preview`, in the background.
fn find_suggestions(state: &mut State, preview: &Preview) {
    let Some(entry) = preview.entry.clone() else {
        state.tasks.cancel(TaskKind::Suggest);
        return;
    };
    let library = state.library().clone();
    let resolved = preview.resolved.clone();
    state.tasks.replace(
        TaskKind::Suggest,
        move |_| suggest(&library, &entry, &resolved),
        |state, suggestions| state.actors.suggestions = suggestions,
    );
}

/// Adapts the view to the figure of `new`. The camera stays if that is the same kind of body.
fn change_figure(view: &mut View, old: Option<&Preview>, new: &Preview) {
    let figure = &new.bound().figure;
    if old.is_some_and(|old| is_same_kind_of_body(&old.bound().figure, figure)) {
        view.frame_if_lost();
    } else {
        view.framing = Framing::Now;
    }
    if figure.skeleton.up_axis() == UpAxis::Y {
        view.z_up = false;
    }
    view.forget_figure();
}

/// Two figures count as one kind of body if they have the same root bone and as many chains.
fn is_same_kind_of_body(old: &Figure, new: &Figure) -> bool {
    let root = new.skeleton.root_hash();
    root.is_some() && old.skeleton.root_hash() == root && old.chains.len() == new.chains.len()
}

/// Layers a clip over the one that plays, or takes the layer off.
pub fn layer(state: &mut State, overlay: Option<Overlay>) {
    state.view.overlay = overlay;
    rebuild(state);
}

/// Turns the camera of the tab that is shown to look along an axis, from `direction`.
pub fn look_from(state: &mut State, direction: Vec3) {
    state.shown_camera_mut().look_from(direction);
    state.view.frame_if_lost();
}

pub fn look_as_usual(state: &mut State) {
    state.shown_camera_mut().look_as_usual();
    state.view.frame_if_lost();
}

pub fn set_root_mode(state: &mut State, mode: RootMode) {
    state.settings.root = mode;
    state.playback.laps = 0;
    if let Some(preview) = &mut state.viewer.preview
        && preview.resolved.weighting.is_some()
    {
        preview.actor.placement = Transform::IDENTITY;
    }
    state.view.framing = Framing::IfLost;
}
