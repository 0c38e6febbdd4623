//! A panel that keeps the size which the user gave it, however small the window has been since.

use egui::containers::panel::PanelState;
use egui::{Frame, IdSalt, Panel, Rangef, Ui};

use crate::app::theme::Tones;

/// The edge that a panel lies along, which decides whether its size is a width or a height.
#[derive(Debug, Clone, Copy)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

/// A panel whose inner edge can be dragged.
pub struct ResizablePanel {
    pub name: &'static str,
    pub edge: Edge,
    /// The sizes that the window has room for now.
    pub sizes: Rangef,
}

impl ResizablePanel {
    /// Shows the panel as near to `wanted_size` as there is room for. Only dragging its edge
    /// changes `wanted_size`.
    pub fn show(self, ui: &mut Ui, wanted_size: &mut f32, contents: impl FnOnce(&mut Ui)) {
        // Left to itself, egui would start from the last frame's size, which may be a squeezed one.
        let id = ui.scope_id().with_salt(IdSalt::new(self.name));
        ui.data_mut(|data| data.remove::<PanelState>(id));

        let undragged_size = self.sizes.clamp(*wanted_size);
        let panel = match self.edge {
            Edge::Left => Panel::left(self.name),
            Edge::Right => Panel::right(self.name),
            Edge::Top => Panel::top(self.name),
            Edge::Bottom => Panel::bottom(self.name),
        };
        let shown = panel
            .frame(Frame::new().fill(Tones::of(ui).panel))
            .resizable(true)
            .default_size(undragged_size)
            .size_range(self.sizes)
            .show(ui, contents);

        let size = match self.edge {
            Edge::Left | Edge::Right => shown.response.rect.width(),
            Edge::Top | Edge::Bottom => shown.response.rect.height(),
        };
        let is_dragging =
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        if is_dragging && (size - undragged_size).abs() > 1.0 && size >= self.sizes.min {
            *wanted_size = size;
        }
    }
}
