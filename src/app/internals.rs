//! What the behaviour tests need to run the window and to look at its state.

pub use super::action::Action;
pub use super::drawing::draw_list_at;
pub use super::settings::{Settings, SteamFolder};
pub use super::state::State;
pub use super::state::centre::CentreTab;
pub use super::state::dialog::Dialog;
pub use super::tasks::TaskKind;
pub use super::update::apply;
pub use super::window::App;
pub use crate::anim::{BoneIndex, RootMode};
pub use crate::export::Format;
pub use crate::render::Camera;
