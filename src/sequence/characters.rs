//! What a compiled sequence knows of its characters: which have a model, and when each is there.

use super::document::Compiled;

impl Compiled {
    /// Whether what `other` plays is shown on the figure of `character`.
    ///
    /// The main character stands in for all of its context that have no model open, as it plays on
    /// whatever suits its clips.
    pub(super) fn shares_figure(&self, character: usize, other: usize) -> bool {
        let has_model = |character: usize| self.clip_finder.model_of(character).is_some();
        if character == self.schedule.main_character && !has_model(character) {
            return !has_model(other);
        }
        let characters = &self.schedule.characters;
        characters[character].has_model_of(&characters[other])
    }

    /// Whether a character is to be seen at `time`: while it is bound, and the main one also while
    /// none takes its place.
    pub(super) fn is_present(&self, character: usize, time: f64) -> bool {
        let schedule = &self.schedule;
        let is_main = character == schedule.main_character;
        match schedule.bound_in_place_of(character, time) {
            Some(bound) if is_main => self.shares_figure(character, bound),
            Some(bound) => bound == character,
            None => is_main || schedule.context_of(character).is_none(),
        }
    }
}
