//! What every panel is given.

use std::sync::Arc;

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::state::State;
use crate::app::state::drafts::DraftAction;
use crate::app::state::editing::SequenceChange;
use crate::app::theme::Tones;
use crate::catalog::ClipEntry;
use crate::sequence::Edit;

/// The context of a panel: the state to draw, the colours to draw it in, and a place for what the
/// user asks for.
pub struct Cx<'a> {
    pub state: &'a State,
    pub tones: Tones,
    /// Whether Enter was pressed while no widget had the keyboard. This is found before any panel
    /// is drawn, as a text field gives the keyboard up on Enter.
    pub is_confirmed: bool,
    /// The actions are applied in this order, once all panels have been drawn.
    pub actions: Vec<Action>,
    /// The clip that would be replaced by what is being dragged over it.
    pub drop_target: Option<Arc<ClipEntry>>,
    /// Whether some clip in sight could be replaced by the file that is being dragged.
    pub has_clip_for_file: bool,
}

impl Cx<'_> {
    pub fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn run(&mut self, command: Command) {
        self.emit(Action::Run(command));
    }

    pub fn draft(&mut self, action: DraftAction) {
        self.emit(Action::Draft(action));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.change_sequence(SequenceChange::Edit(edit));
    }

    pub fn change_sequence(&mut self, change: SequenceChange) {
        self.emit(Action::Sequence(change));
    }
}
