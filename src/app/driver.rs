//! Runs the window's frames with no display, for the benchmarks.

use std::path::PathBuf;

use super::action::Action;
use super::settings::Settings;
use super::update;
use super::window::App;

pub struct Driver {
    context: egui::Context,
    app: App,
}

impl Driver {
    pub fn open(paths: Vec<PathBuf>) -> Self {
        let context = egui::Context::default();
        Self {
            app: App::without_renderer(&context, Settings::default(), paths),
            context,
        }
    }

    /// Lays out and tessellates one frame.
    pub fn frame(&mut self) {
        let screen_rect = Some(egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            self.app.state.settings.layout.window.into(),
        ));
        let mut output = self.context.run_ui(
            egui::RawInput {
                screen_rect,
                ..Default::default()
            },
            |ui| self.app.frame(ui),
        );
        std::hint::black_box(
            self.context
                .tessellate(std::mem::take(&mut output.shapes), 1.0),
        );
        output.drop_without_applying_deltas();
    }

    pub fn type_search(&mut self, text: &str) {
        update::apply(&mut self.app.state, Action::Search(text.into()));
    }

    pub fn is_playing(&self) -> bool {
        self.app.state.viewer.preview.is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.app.state.tasks.running.is_empty()
    }

    pub fn open_clips(&self) -> usize {
        self.app.state.library().clips().count()
    }
}
