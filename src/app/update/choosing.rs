//! Chooses what an archive's clips play on, from the picker or by a drop, and remembers it.

use super::{browsing, editing, previewing};
use crate::app::preview::Subject;
use crate::app::state::State;
use crate::app::state::browser::Tab;
use crate::app::state::picker::{self, Picker, PickerTab};
use crate::app::tasks::TaskKind;
use crate::catalog::{ArchiveId, AssetId, ClipEntry};
use crate::families::{Choice, Preference};
use crate::library::Library;

/// Opens the picker for the clip that is shown, or changes its tab.
pub fn open_picker(state: &mut State, tab: PickerTab) {
    let preview = state.viewer.preview.as_ref();
    let Some(entry) = preview.and_then(|preview| preview.entry.clone()) else {
        return;
    };
    state.picker = Some(Picker {
        entry,
        tab,
        text: String::new(),
        options: None,
    });
    list_options(state);
}

pub fn search_picker(state: &mut State, text: String) {
    if let Some(picker) = &mut state.picker {
        picker.text = text;
        list_options(state);
    }
}

fn list_options(state: &mut State) {
    let Some(picker) = &state.picker else {
        return;
    };
    let library = state.library().clone();
    let entry = picker.entry.clone();
    let tab = picker.tab;
    let text = picker.text.clone();
    state.tasks.replace(
        TaskKind::Picker,
        move |_| picker::options(&library, &entry, tab, &text),
        |state, options| {
            if let Some(picker) = &mut state.picker {
                picker.options = Some(options);
            }
        },
    );
}

pub fn choose(state: &mut State, archive: ArchiveId, choice: Choice) {
    state.picker = None;
    change_preferences(state, &[archive], |preference| preference.choice = choice);
    editing::library_changed(state);
}

/// Adds a head, an arm or hair to the body of `archive`, or takes it off.
pub fn toggle_part(state: &mut State, archive: ArchiveId, part: AssetId) {
    let was_added = state.library().preference(archive).parts.contains(&part);
    change_preferences(state, &[archive], |preference| {
        preference.parts.retain(|added| *added != part);
        if !was_added {
            preference.parts.push(part);
        }
    });
    editing::library_changed(state);
}

/// Makes `change` for each of `archives`, and remembers it.
fn change_preferences(state: &mut State, archives: &[ArchiveId], change: impl Fn(&mut Preference)) {
    let mut remembered = Vec::new();
    for &archive in archives {
        change(state.files.preference_mut(archive));
        // Models are tried out on the demo, which should start the same every time.
        let is_demo = state
            .library()
            .archive(archive)
            .is_some_and(|open| open.is_demo());
        if !is_demo {
            remembered.push(archive);
        }
    }
    // A clip's stances depend on what it plays on.
    browsing::search_again(state);
    if !remembered.is_empty()
        && let Err(problem) = state.characters.change(&remembered, change)
    {
        state.messages.report(problem);
    }
}

/// Gives `archives`, which have just been opened, the choices that were made for them before.
pub fn recall(state: &mut State, archives: &[ArchiveId]) {
    for &archive in archives {
        if let Some(remembered) = state.characters.get(archive)
            && state.library().preference(archive) != remembered
        {
            *state.files.preference_mut(archive) = remembered.clone();
        }
    }
}

/// The models that one drop brought.
pub struct DroppedModels {
    /// The first model. It must be seen one way or another, unless clips came with it.
    pub first: AssetId,
    /// Those whose own files the user named. Only these are attached to a body.
    pub named: Vec<AssetId>,
    /// The archives that came with them.
    pub archives: Vec<ArchiveId>,
}

/// What dropped models are to the clip that plays.
#[derive(Default)]
struct Placement {
    body: Option<AssetId>,
    parts: Vec<AssetId>,
    /// Whether the clip will show none of them.
    is_unused: bool,
}

/// Puts dropped models under the clip that plays where they suit it, or else shows one alone.
pub fn place_dropped_models(state: &mut State, dropped: DroppedModels) {
    let library = state.library().clone();
    let playing = state.viewer.current_clip().and_then(|id| library.entry(id));
    let Some(entry) = playing.cloned() else {
        if dropped.archives.is_empty() {
            show_unless_in_sequence(state, dropped.first);
        }
        return;
    };
    state.tasks.spawn(TaskKind::Preview, move |_, reporter| {
        let placement = placement(&library, &entry, &dropped);
        reporter.send(move |state| place(state, entry.id.archive, dropped, placement));
    });
}

fn placement(library: &Library, entry: &ClipEntry, dropped: &DroppedModels) -> Placement {
    let mut placement = Placement::default();
    let Ok(resolved) = library.resolve(entry) else {
        placement.is_unused = true;
        return placement;
    };
    let is_used = |id: AssetId| resolved.character.assets().any(|used| used.id == id);
    let attachable = library.attachable_parts(&resolved.character);
    let attaches = |id: &AssetId| attachable.iter().any(|part| part.id == *id);
    placement.parts = dropped.named.iter().copied().filter(attaches).collect();

    let first = dropped.first;
    // With its archive, a model needs placing only if an earlier choice stands in its way.
    let has_earlier_choice = library.preference(entry.id.archive).choice != Choice::Automatic;
    let needs_placing =
        dropped.archives.is_empty() || (has_earlier_choice && dropped.named.contains(&first));
    if needs_placing && !is_used(first) && !placement.parts.contains(&first) {
        let alternatives = library.alternatives(entry, &resolved.bound.clip);
        if alternatives
            .iter()
            .any(|each| each.choice() == Choice::File(first))
        {
            placement.body = Some(first);
        } else {
            placement.is_unused = placement.parts.is_empty();
        }
    }
    placement
}

fn place(state: &mut State, playing: ArchiveId, dropped: DroppedModels, placement: Placement) {
    if placement.is_unused && dropped.archives.is_empty() {
        show_alone(state, dropped.first);
    }
    if placement.body.is_none() && placement.parts.is_empty() {
        return;
    }
    let mut archives = dropped.archives;
    if archives.is_empty() {
        archives.push(playing);
    }
    match placement.body {
        Some(body) if dropped.named.contains(&body) => {
            change_preferences(state, &archives, |preference| {
                preference.choice = Choice::File(body)
            });
        }
        // The first model of a folder or a package is nobody's pick, so it is not remembered.
        Some(body) => state.files.preference_mut(playing).choice = Choice::File(body),
        None => {}
    }
    if !placement.parts.is_empty() {
        change_preferences(state, &archives, |preference| {
            preference
                .parts
                .retain(|part| !placement.parts.contains(part));
            preference.parts.extend(&placement.parts);
        });
    }
    editing::library_changed(state);
}

/// A sequence that is in view may take the model up, which shows only once it has been rebuilt.
fn show_unless_in_sequence(state: &mut State, model: AssetId) {
    if state.shown_editor().is_some() {
        state.viewer.dropped_model = Some(model);
    } else {
        show_alone(state, model);
    }
}

fn show_alone(state: &mut State, model: AssetId) {
    state.browser.tab = Tab::Models;
    state.browser.model_listing.search(String::new());
    browsing::reveal_model(state, model);
    browsing::list_models(state);
    previewing::show(state, Subject::Model(model));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::action::Action;
    use crate::app::settings::Settings;
    use crate::app::update;
    use crate::fixtures::scenes::box_model;

    /// Applies `action`, and counts the clips that match the search once all work has ended.
    fn matches_after(state: &mut State, action: Action) -> usize {
        update::apply(state, action);
        while !state.tasks.running.is_empty() {
            update::receive(state);
        }
        state.browser.shown.matching.len()
    }

    #[test]
    fn a_search_by_stance_follows_the_choice_of_model() {
        let mut state = update::start(Settings::default(), Vec::new(), || ());
        let library = state.files.library_mut();
        library.add_bytes("box.fmdl", box_model().into());
        let model = library.assets().last().unwrap().id;
        let search = Action::Search("starts:standing".into());
        assert_eq!(matches_after(&mut state, search), 6);

        let demo = state.library().archives()[0].id;
        let choice = Action::Choose(demo, Choice::Forced(model));
        assert_eq!(matches_after(&mut state, choice), 0);
    }
}
