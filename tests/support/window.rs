//! Runs the window with no display, and works it as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, Pos2, Rect, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::{Action, App, Settings, State, apply};

use super::files::Scratch;

/// The bytes of an archive with six clips, whose names the program knows.
pub const ARCHIVE: &[u8] = include_bytes!("../../assets/demo.mtar");
/// The same archive, cut off inside its table.
pub const CUT_ARCHIVE: &[u8] = ARCHIVE.split_at(40).0;

pub const USUAL_SIZE: [f32; 2] = [1440.0, 880.0];
const SECONDS_PER_FRAME: f32 = 0.02;
const TIMEOUT: Duration = Duration::from_secs(60);
/// A change can take this many frames to pass from the input through the state to the screen.
const FRAMES_TO_SETTLE: usize = 3;

/// A window, and a folder for its files. Each method that acts waits until the window has settled.
pub struct Window {
    pub harness: Harness<'static, App>,
    pub scratch: Scratch,
}

/// An item of the sequence, as the timeline shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    pub label: String,
    pub lane: usize,
    pub start: f64,
}

#[derive(Debug)]
struct DroppedFile(PathBuf);

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    /// A new window, which plays the demo.
    pub fn new() -> Self {
        Self::with_settings(Scratch::new(), Settings::default())
    }

    /// A window on which `mine.mtar` has been dropped.
    pub fn with_archive() -> Self {
        let mut window = Self::new();
        window.drop_new_file("mine.mtar", ARCHIVE);
        window
    }

    /// A new window with `settings`, except that it saves into the folder `out` of `scratch`.
    pub fn with_settings(scratch: Scratch, mut settings: Settings) -> Self {
        settings.export_folder = Some(scratch.join("out"));
        let harness = Harness::builder()
            .with_size(USUAL_SIZE)
            .with_step_dt(SECONDS_PER_FRAME)
            .build_eframe(|creation| App::new(creation, settings, Vec::new()));
        let mut window = Self { harness, scratch };
        window.state_mut().dialogs.uses_system_dialogs = false;
        window.settle();
        window
    }

    pub fn state(&self) -> &State {
        &self.harness.state().state
    }

    pub fn state_mut(&mut self) -> &mut State {
        &mut self.harness.state_mut().state
    }

    /// The name of what the viewport shows.
    pub fn title(&self) -> &str {
        &self.state().viewer.preview.as_ref().unwrap().title
    }

    pub fn bars(&self) -> Vec<Bar> {
        let editor = self.state().editing.editor().unwrap();
        let bars = editor.compiled.schedule.bars.iter();
        bars.map(|bar| Bar {
            label: bar.label.clone(),
            lane: bar.scope,
            start: bar.start,
        })
        .collect()
    }

    /// The last frame of the first clip of this name.
    pub fn frames_of(&self, clip: &str) -> u32 {
        let library = self.state().library();
        let entry = library.clips().find(|entry| library.name(entry) == clip);
        entry.unwrap().timing.as_ref().unwrap().last_frame()
    }

    /// Whether some widget's label contains `text`.
    pub fn has_label(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    /// Whether some widget's label is just `text`.
    pub fn has_exact_label(&self, text: &str) -> bool {
        self.harness.query_all_by_label(text).next().is_some()
    }

    pub fn rect(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    /// The point that is `along` the width of a widget, from 0 to 1.
    pub fn point(&self, role: Role, label: &str, along: f32) -> Pos2 {
        let widget = self.harness.get_by_role_and_label(role, label);
        widget.rect().lerp_inside([along, 0.5])
    }

    /// Runs frames until `is_done`, even while background work goes on.
    pub fn step_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        loop {
            self.harness.step();
            if is_done(self) {
                return;
            }
            assert!(start.elapsed() < TIMEOUT, "it never happened");
        }
    }

    /// Runs frames until `is_done`, and no background work is left.
    pub fn settle_until(&mut self, is_done: impl Fn(&State) -> bool) {
        let mut quiet_frames = 0;
        self.step_until(|window| {
            if window.state().tasks.running.is_empty() && is_done(window.state()) {
                quiet_frames += 1;
            } else {
                quiet_frames = 0;
            }
            quiet_frames == FRAMES_TO_SETTLE
        });
    }

    pub fn settle(&mut self) {
        self.settle_until(|_| true);
    }

    /// Does what a panel would ask for.
    pub fn apply(&mut self, action: Action) {
        apply(self.state_mut(), action);
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        let input = self.harness.input_mut();
        input.dropped_files.push(Arc::new(DroppedFile(path)));
        self.settle();
    }

    /// Writes a file in the scratch folder, and drops it on the window.
    pub fn drop_new_file(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.drop_file(self.scratch.write(name, content));
    }

    pub fn click_with(&mut self, modifiers: Modifiers, role: Role, label: &str) {
        let widget = self.harness.get_by_role_and_label(role, label);
        widget.click_modifiers(modifiers);
        self.settle();
    }

    pub fn click_at(&mut self, point: Pos2) {
        self.harness.hover_at(point);
        self.harness.drag_at(point);
        self.harness.drop_at(point);
        self.settle();
    }

    pub fn button(&mut self, label: &str) {
        self.click_with(Modifiers::NONE, Role::Button, label);
    }

    /// Clicks a clip in the list.
    pub fn play(&mut self, clip: &str) {
        self.click_with(Modifiers::NONE, Role::ListItem, clip);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for share in [0.3, 0.7, 1.0, 1.0] {
            self.harness.hover_at(from.lerp(to, share));
        }
        self.harness.drop_at(to);
        self.settle();
    }

    /// Types `text` over what a field holds.
    pub fn fill_in(&mut self, role: Role, label: &str, text: &str) {
        self.click_with(Modifiers::NONE, role, label);
        self.ctrl(Key::A);
        self.type_text(text);
    }

    /// Drags the row of `source` onto that of `clip`.
    pub fn replace(&mut self, clip: &str, source: &str) {
        let from = self.point(Role::ListItem, source, 0.4);
        self.drag(from, self.point(Role::ListItem, clip, 0.4));
    }

    /// Rests the pointer at `point` for a second, which opens any tooltip there.
    pub fn hover(&mut self, point: Pos2) {
        self.harness.hover_at(point);
        self.harness.run_steps((1.0 / SECONDS_PER_FRAME) as usize);
    }

    pub fn key(&mut self, key: Key) {
        self.key_with(Modifiers::NONE, key);
    }

    /// Presses `key` with Ctrl, or with Cmd on macOS.
    pub fn ctrl(&mut self, key: Key) {
        self.key_with(Modifiers::COMMAND, key);
    }

    pub fn key_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn resize(&mut self, size: [f32; 2]) {
        self.harness.set_size(size.into());
        self.settle();
    }
}
