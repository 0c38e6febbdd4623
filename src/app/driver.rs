//! Runs the window with no display, for the benchmarks.

use std::path::PathBuf;

use super::action::Action;
use super::preview::Subject;
use super::settings::Settings;
use super::update;
use super::window::App;
use crate::catalog::Role;

/// A window whose frames are laid out and never drawn.
pub struct Driver {
    context: egui::Context,
    app: App,
}

impl Driver {
    /// Starts the window on `paths`, with the default settings.
    pub fn open(paths: Vec<PathBuf>, index_folder: Option<PathBuf>) -> Self {
        let context = egui::Context::default();
        let mut settings = Settings::default();
        settings.folders.index = index_folder;
        Self {
            app: App::without_renderer(&context, settings, paths),
            context,
        }
    }

    /// Lays out and tessellates one frame.
    pub fn frame(&mut self) {
        let size = self.app.state.settings.layout.window.into();
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.app.frame(ui));
        let shapes = std::mem::take(&mut output.shapes);
        std::hint::black_box(self.context.tessellate(shapes, 1.0));
        output.drop_without_applying_deltas();
    }

    /// Clicks a clip, given its archive's position and its own, and returns when it can be drawn.
    pub fn click_and_wait(&mut self, archive: usize, clip: usize) {
        let state = &mut self.app.state;
        let clips = &state.library().archives()[archive].clips;
        let id = clips[clip.min(clips.len() - 1)].id;
        update::apply(state, Action::Play(id));
        while state.viewer.preview.as_ref().map(|shown| shown.subject) != Some(Subject::Clip(id)) {
            std::thread::yield_now();
            update::receive(state);
        }
    }

    pub fn type_search(&mut self, text: &str) {
        update::apply(&mut self.app.state, Action::Search(text.into()));
    }

    /// Takes in the results of background work until there is none left, and runs no frames.
    pub fn wait_until_idle(&mut self) {
        while !self.is_idle() {
            std::thread::yield_now();
            update::receive(&mut self.app.state);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.app.state.viewer.preview.is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.app.state.tasks.running.is_empty()
    }

    pub fn archive_count(&self) -> usize {
        self.app.state.library().archives().len()
    }

    pub fn clip_count(&self) -> usize {
        self.app.state.library().clips().count()
    }

    pub fn model_count(&self) -> usize {
        let assets = self.app.state.library().catalog().assets();
        assets.with_role(Role::Model).count()
    }
}
