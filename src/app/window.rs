//! One frame of the window: take input, update the state, draw the panels.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use egui::{Event, Theme, ViewportCommand};
use rfd::AsyncFileDialog;

use super::action::Action;
use super::commands::Command;
use super::desktop_pointer::DesktopPointer;
use super::draft_edit::{DraftEdit, NewMotion};
use super::panels::Panels;
use super::settings::Settings;
use super::state::State;
use super::state::drafts::DraftAction;
use super::tile_pictures::TilePictures;
use super::{drawing, shortcuts, theme, update};
use crate::cache::lock;
use crate::problem::Problem;
use crate::render::Renderer;

/// The program as eframe runs it.
pub struct App {
    pub state: State,
    /// The renderer is missing where there is no OpenGL, as in tests.
    renderer: Option<Arc<Mutex<Renderer>>>,
    tile_pictures: TilePictures,
    panels: Panels,
    desktop_pointer: DesktopPointer,
    /// The title that the window was last given.
    title: String,
}

impl App {
    pub fn new(
        creation: &eframe::CreationContext,
        settings: Settings,
        paths: Vec<PathBuf>,
    ) -> Self {
        let mut app = Self::without_renderer(&creation.egui_ctx, settings, paths);
        app.state.dialogs.system_dialog = AsyncFileDialog::new().set_parent(creation);
        let Some(gl) = &creation.gl else {
            return app;
        };
        match Renderer::new(gl.clone()) {
            Ok(renderer) => {
                app.state.gallery.moves_all = !renderer.is_software();
                app.renderer = Some(Arc::new(Mutex::new(renderer)));
            }
            Err(error) => {
                let message = format!("it needs OpenGL 3.3. Update the graphics driver ({error})");
                app.state
                    .messages
                    .report(Problem::error("3D view", message));
            }
        }
        app
    }

    pub fn without_renderer(
        context: &egui::Context,
        settings: Settings,
        paths: Vec<PathBuf>,
    ) -> Self {
        theme::install(context);
        let context = context.clone();
        Self {
            state: update::start(settings, paths, move || context.request_repaint()),
            renderer: None,
            tile_pictures: TilePictures::default(),
            panels: Panels::default(),
            desktop_pointer: DesktopPointer::default(),
            title: String::new(),
        }
    }

    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        context.set_theme(if self.state.settings.light_theme {
            Theme::Light
        } else {
            Theme::Dark
        });

        update::receive(&mut self.state);
        for action in self.take_input(&context) {
            update::apply(&mut self.state, action);
        }
        let elapsed = context.input(|input| input.stable_dt);
        self.state.playback.advance(elapsed);
        let playback = &self.state.playback;
        let gallery_moves = playback.playing && self.state.gallery.has_moving_tile();
        if gallery_moves {
            self.state.gallery.advance(elapsed, playback.speed);
        }

        let draw_list = drawing::draw_list(&mut self.state);
        let actions = self
            .panels
            .draw(ui, &self.state, draw_list, self.renderer.as_ref());
        if !actions.is_empty()
            || gallery_moves
            || self.state.playback.is_running()
            || self.state.viewer.capture.is_some()
        {
            context.request_repaint();
        }
        for action in actions {
            update::apply(&mut self.state, action);
        }

        if let Some(text) = self.state.drafts.text_to_copy.take() {
            context.copy_text(text);
        }
        self.refresh_tile_pictures(&context);
        self.continue_capture(context.pixels_per_point());
        self.update_title(&context);
        self.remember_size(&context);
        if self.state.is_quitting {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// The actions for this frame's shortcuts and dropped files, and for a return to the window.
    fn take_input(&self, context: &egui::Context) -> Vec<Action> {
        let commands = shortcuts::take_pressed(context, self.state.dialogs.open.is_some());
        let mut actions = Vec::new();
        for command in commands {
            actions.push(Action::Run(self.state.meaning_of_key(command)));
        }
        let dropped: Vec<PathBuf> = context.input(|input| {
            let files = input.raw.dropped_files.iter();
            files.map(|file| file.path().into()).collect()
        });
        if !dropped.is_empty() {
            actions.push(self.action_for_drop(dropped));
        }
        if context.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            actions.push(Action::RefreshAnnotations);
        }
        actions
    }

    /// A file replaces the clip that it hovered over in the last frame. Anywhere else it is opened.
    fn action_for_drop(&self, dropped: Vec<PathBuf>) -> Action {
        if let [file] = dropped.as_slice()
            && let Some(target) = self.panels.drop_target()
            && let Some(edit) = DraftEdit::replacing(target, NewMotion::File(file.clone()))
        {
            return Action::Draft(DraftAction::Edit(edit));
        }
        Action::Open(dropped)
    }

    /// Draws the tiles that the gallery has just laid out, before egui paints this frame.
    fn refresh_tile_pictures(&mut self, context: &egui::Context) {
        let Some(renderer) = &self.renderer else {
            return;
        };
        let pixels_per_point = context.pixels_per_point();
        let has_more =
            self.tile_pictures
                .refresh(&self.state, &mut lock(renderer), pixels_per_point);
        if has_more {
            context.request_repaint();
        }
    }

    fn continue_capture(&mut self, pixels_per_point: f32) {
        let mut renderer = self.renderer.as_deref().map(lock);
        update::continue_capture(&mut self.state, renderer.as_deref_mut(), pixels_per_point);
    }

    fn update_title(&mut self, context: &egui::Context) {
        let title = match &self.state.viewer.preview {
            Some(preview) => format!("{} - Ganiview", preview.title),
            None => "Ganiview".into(),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn remember_size(&mut self, context: &egui::Context) {
        let layout = &mut self.state.settings.layout;
        layout.maximised = context.input(|input| input.viewport().maximized == Some(true));
        if !layout.maximised {
            layout.window = (context.viewport_rect().size() * context.zoom_factor()).into();
        }
    }

    /// Lets the window close, unless there is something to ask first.
    fn handle_close_request(&mut self, context: &egui::Context) {
        let is_requested = context.input(|input| input.viewport().close_requested());
        if !is_requested || self.state.is_quitting {
            return;
        }
        update::apply(&mut self.state, Action::Run(Command::Quit));
        if !self.state.is_quitting {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // A window can be closed from the task bar, and the question must be seen.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            context.send_viewport_cmd(ViewportCommand::Focus);
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this is called while the window is minimised too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.handle_close_request(context);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.desktop_pointer.add_to(context, input);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        update::save_settings(&mut self.state);
        self.state.tasks.shut_down();
        // GPU objects must go while their context is still there.
        self.renderer = None;
    }
}
