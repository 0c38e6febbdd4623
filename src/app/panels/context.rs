//! What every panel is given.

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::state::State;
use crate::app::state::editing::SequenceChange;
use crate::app::theme::Tones;
use crate::sequence::Edit;

/// The context of a panel: the state to draw, the colours to draw it in, and a place for what the
/// user asks for.
pub struct Cx<'a> {
    pub state: &'a State,
    pub tones: Tones,
    /// The actions are applied in this order, once all panels have been drawn.
    pub actions: Vec<Action>,
}

impl Cx<'_> {
    pub fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn run(&mut self, command: Command) {
        self.emit(Action::Run(command));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.change_sequence(SequenceChange::Edit(edit));
    }

    pub fn change_sequence(&mut self, change: SequenceChange) {
        self.emit(Action::Sequence(change));
    }
}
