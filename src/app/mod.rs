//! The window. `State` holds everything and is driven by `Action`s; the panels only draw it and emit them.

mod actions;
mod browser;
mod capture;
mod commands;
mod editor;
mod folders;
mod launch;
mod opening;
mod panels;
mod playback;
mod preview;
mod run_command;
mod saving;
mod saving_sequence;
mod settings;
mod state;
mod tasks;
mod theme;
mod view;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use actions::Action;
use commands::Command;
use egui::ViewportCommand;
pub use launch::run;
use settings::Settings;
use state::State;

use crate::problem::Problem;
use crate::render::Renderer;

pub struct App {
    state: State,
    /// None where there is no OpenGL, as in tests.
    renderer: Option<Arc<Mutex<Renderer>>>,
    /// What the panels keep between frames.
    scratch: panels::Scratch,
    title: String,
}

impl App {
    fn new(creation: &eframe::CreationContext, settings: Settings, paths: Vec<PathBuf>) -> Self {
        let mut app = Self::without_renderer(&creation.egui_ctx, settings, paths);
        match creation.gl.clone().map(Renderer::new) {
            Some(Ok(renderer)) => app.renderer = Some(Arc::new(Mutex::new(renderer))),
            Some(Err(error)) => app.state.report([Problem::error(
                "3D view",
                format_args!("it needs OpenGL 3.3. Update the graphics driver ({error})"),
            )]),
            None => {}
        }
        app
    }

    fn without_renderer(context: &egui::Context, settings: Settings, paths: Vec<PathBuf>) -> Self {
        theme::install(context);
        let waker = context.clone();
        Self {
            state: State::new(settings, paths, move || waker.request_repaint()),
            renderer: None,
            scratch: panels::Scratch::default(),
            title: String::new(),
        }
    }

    fn frame(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        context.set_theme(if self.state.settings.light_theme {
            egui::Theme::Light
        } else {
            egui::Theme::Dark
        });
        self.state.receive();
        self.take_input(&context)
            .into_iter()
            .for_each(|action| self.state.apply(action));
        self.state
            .playback
            .advance(context.input(|input| input.stable_dt));

        let (draw_list, mut actions) = (self.state.draw_list(), Vec::new());
        panels::draw(
            ui,
            &self.state,
            &mut self.scratch,
            draw_list,
            self.renderer.as_ref(),
            &mut actions,
        );
        let is_busy =
            !actions.is_empty() || self.state.playback.is_running() || self.state.capture.is_some();
        actions
            .into_iter()
            .for_each(|action| self.state.apply(action));
        self.state.continue_capture(
            self.renderer
                .as_ref()
                .map(|renderer| renderer.lock().unwrap_or_else(PoisonError::into_inner))
                .as_deref_mut(),
            context.pixels_per_point(),
        );
        if is_busy {
            context.request_repaint();
        }
        self.update_window(&context);
    }

    fn take_input(&self, context: &egui::Context) -> Vec<Action> {
        let mut actions: Vec<Action> = if self.state.dialog.is_some() {
            Vec::new()
        } else {
            commands::pressed(context)
                .into_iter()
                .map(Action::Run)
                .collect()
        };
        let dropped: Vec<PathBuf> = context.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().into())
                .collect()
        });
        actions.extend((!dropped.is_empty()).then_some(Action::Open(dropped)));
        actions
    }

    /// Lets the window close, unless there is something to ask first.
    fn handle_close_request(&mut self, context: &egui::Context) {
        if !context.input(|input| input.viewport().close_requested()) || self.state.is_quitting {
            return;
        }
        self.state.apply(Action::Run(Command::Quit));
        if !self.state.is_quitting {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // A window can be closed from the task bar, and the question must be seen.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            context.send_viewport_cmd(ViewportCommand::Focus);
        }
    }

    fn update_window(&mut self, context: &egui::Context) {
        let title = self.state.preview.as_ref().map_or_else(
            || "Ganiview".into(),
            |preview| format!("{} - Ganiview", preview.title),
        );
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let layout = &mut self.state.settings.layout;
        layout.maximised = context
            .input(|input| input.viewport().maximized)
            .unwrap_or(false);
        if !layout.maximised {
            layout.window = (context.viewport_rect().size() * context.zoom_factor()).into();
        }
        if self.state.is_quitting {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this is called while the window is minimised too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.handle_close_request(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.state.save_settings();
        self.state.tasks.wind_down();
        // GPU objects must go while their context is still there.
        self.renderer = None;
    }
}

#[cfg(feature = "unstable-internals")]
pub mod driver;
#[cfg(test)]
mod tests;
