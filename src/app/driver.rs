//! Runs the window with no display, for the benchmarks.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use super::action::Action;
use super::commands::Command;
use super::drawing;
use super::preview::Subject;
use super::settings::Settings;
use super::state::centre::CentreTab;
use super::tasks::TaskKind;
use super::tile_pictures::TilePictures;
use super::update;
use super::window::App;
use crate::catalog::Role;
use crate::render::{Camera, DrawList, Palette, Renderer, headless};

const PAUSE_BETWEEN_FRAMES: Duration = Duration::from_millis(2);

/// Where a [`Driver`] draws its 3D views.
pub struct Screen<'a> {
    renderer: &'a mut Renderer,
    tiles: TilePictures,
}

impl Screen<'_> {
    /// Starts OpenGL with no display, and runs `work` on it.
    pub fn open(work: impl FnOnce(&mut Screen)) -> Result<(), Box<dyn Error>> {
        headless::with_renderer(|renderer| {
            let tiles = TilePictures::default();
            work(&mut Screen { renderer, tiles });
        })
    }
}

/// A window whose frames are laid out, and whose widgets are never drawn.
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
        self.frame_with(Vec::new());
    }

    /// Runs a frame in which the wheel is turned over the middle of the window, by `points` down.
    pub fn scroll(&mut self, points: f32) {
        let size = egui::Vec2::from(self.app.state.settings.layout.window);
        self.frame_with(vec![
            egui::Event::PointerMoved((size / 2.0).to_pos2()),
            egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: egui::vec2(0.0, -points),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Trackpad,
                modifiers: egui::Modifiers::NONE,
            },
        ]);
    }

    fn frame_with(&mut self, events: Vec<egui::Event>) {
        let size = self.app.state.settings.layout.window.into();
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            events,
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

    pub fn show_gallery(&mut self) {
        update::apply(&mut self.app.state, Action::Run(Command::ShowGallery));
    }

    /// Runs frames until the gallery has a tile for each clip in sight, and returns their count.
    pub fn wait_for_tiles(&mut self) -> usize {
        self.frame();
        while self.app.state.tasks.is_running(TaskKind::Gallery) {
            std::thread::yield_now();
            update::receive(&mut self.app.state);
        }
        self.app.state.gallery.sight().clips().count()
    }

    /// Shows the gallery with each clip on its own model.
    pub fn show_gallery_of_models(&mut self) {
        self.app.state.settings.gallery.all_models = true;
        self.show_gallery();
    }

    /// Runs a frame and draws its viewport or its tiles. Returns whether any tile has had to wait.
    pub fn draw_frame(&mut self, screen: &mut Screen) -> bool {
        self.frame();
        let state = &mut self.app.state;
        if state.centre == CentreTab::Gallery {
            let has_more = screen.tiles.refresh(state, screen.renderer, 1.0);
            // Reading a picture back waits for all that was drawn before.
            let nothing = DrawList::empty(Palette::DARK);
            screen
                .renderer
                .picture(&nothing, &Camera::default(), [1, 1], 1.0);
            return has_more;
        }
        let list = drawing::draw_list(state);
        let size = state.view.size.map(|points| points.max(1.0) as u32);
        screen
            .renderer
            .picture(&list, &state.view.camera, size, 1.0);
        false
    }

    /// Runs frames until `is_done`, and leaves the processor to background work between them.
    pub fn run_until(&mut self, is_done: fn(&Self) -> bool) {
        self.frame();
        while !is_done(self) {
            std::thread::sleep(PAUSE_BETWEEN_FRAMES);
            self.frame();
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
