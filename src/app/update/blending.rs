//! Steers the blend space that plays, and chooses what an additive clip plays over.

use super::previewing;
use crate::analysis::{Facts, Fit};
use crate::app::state::State;
use crate::library::BaseChoice;

/// Gives the blend space that plays new values, within this frame.
pub fn steer(state: &mut State, values: Vec<f32>) {
    let Some(old) = state.viewer.preview.clone() else {
        return;
    };
    let Some(entry) = &old.entry else {
        return;
    };
    let Some(resolved) = old.resolved.steered(values.clone()) else {
        return;
    };
    let choices = state.files.clip_choices_mut();
    choices.set_blend_values(entry.id, values);

    let mut new = old.clone();
    new.facts = Facts::of(&resolved.bound.clip);
    new.fit = Fit::of(&resolved.bound);
    new.play(resolved);
    previewing::carry_on(state, &old, &mut new);
    state.viewer.preview = Some(new);
}

/// Chooses the base of the additive clip that plays.
pub fn choose_base(state: &mut State, choice: BaseChoice) {
    if let Some(id) = state.viewer.current_clip() {
        state.files.clip_choices_mut().set_base(id, choice);
        previewing::rebuild(state);
    }
}
