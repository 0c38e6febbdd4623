//! A panel that keeps the size which the user gave it, however small the window has been in between.

use std::ops::RangeInclusive;

use egui::containers::panel::PanelState;
use egui::{Frame, IdSalt, Panel, Ui};

pub const WIDTH: usize = 0;
pub const HEIGHT: usize = 1;

pub struct ResizablePanel {
    pub name: &'static str,
    /// `Panel::left`, or the like for another edge.
    pub place: fn(&'static str) -> Panel,
    /// `WIDTH` or `HEIGHT`.
    pub axis: usize,
    pub frame: Frame,
    /// The sizes that the window has room for now.
    pub range: RangeInclusive<f32>,
}

impl ResizablePanel {
    /// Shows the panel as near to `wanted_size` as there is room for. Only dragging its edge changes `wanted_size`.
    pub fn show(self, ui: &mut Ui, wanted_size: &mut f32, contents: impl FnOnce(&mut Ui)) {
        // Left to itself, egui would start from the last frame's size, which may have been squeezed.
        let id = ui.scope_id().with_salt(IdSalt::new(self.name));
        ui.data_mut(|data| data.remove::<PanelState>(id));
        let undragged_size = wanted_size.clamp(*self.range.start(), *self.range.end());
        let panel = (self.place)(self.name).frame(self.frame).resizable(true);
        let shown = panel
            .default_size(undragged_size)
            .size_range(self.range.clone())
            .show(ui, contents);
        let size = shown.response.rect.size()[self.axis];
        let is_dragging =
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        if is_dragging && (size - undragged_size).abs() > 1.0 && size >= *self.range.start() {
            *wanted_size = size;
        }
    }
}
