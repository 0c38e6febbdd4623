//! The real window, driven with no display.

mod browsing;
mod keeping_work;
mod messages;
mod plot;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::tasks::TaskKind;
use super::{Action, App, Settings, State};
use crate::anim::BoneIndex;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::Scratch;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

struct Window {
    harness: Harness<'static, App>,
    scratch: Scratch,
}

impl Window {
    fn new() -> Self {
        Self::with_settings(Scratch::new(), Settings::default())
    }

    fn with_settings(scratch: Scratch, mut settings: Settings) -> Self {
        settings.export_folder = Some(scratch.path().join("out"));
        let harness = Harness::builder()
            .with_size([1440.0, 880.0])
            .with_step_dt(0.02)
            .build_eframe(|creation| App::new(creation, settings, Vec::new()));
        let mut window = Self { harness, scratch };
        window.harness.state_mut().state.has_native_dialogs = false;
        window.settle();
        window
    }

    fn with_archive() -> Self {
        let mut window = Self::new();
        window.drop_file(window.scratch.write("mine.mtar", DEMO_ARCHIVE));
        window
    }

    fn state(&self) -> &State {
        &self.harness.state().state
    }

    fn title(&self) -> &str {
        &self.state().preview.as_ref().unwrap().title
    }

    fn run_until(&mut self, is_done: impl Fn(&State) -> bool) {
        let (start, mut quiet_frames) = (Instant::now(), 0);
        while quiet_frames < 3 {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "it never happened"
            );
            self.harness.step();
            quiet_frames = if self.state().tasks.running.is_empty() && is_done(self.state()) {
                quiet_frames + 1
            } else {
                0
            };
        }
    }

    fn settle(&mut self) {
        self.run_until(|_| true);
    }

    fn drop_file(&mut self, path: PathBuf) {
        self.harness
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(path)));
        self.settle();
    }

    fn click_with(&mut self, modifiers: Modifiers, role: Role, label: &str) {
        self.harness
            .get_by_role_and_label(role, label)
            .click_modifiers(modifiers);
        self.settle();
    }

    fn button(&mut self, label: &str) {
        self.click_with(Modifiers::NONE, Role::Button, label);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// A point `along` the width of a widget.
    fn point(&self, role: Role, label: &str, along: f32) -> Pos2 {
        self.harness
            .get_by_role_and_label(role, label)
            .rect()
            .lerp_inside([along, 0.5])
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        [0.3, 0.7, 1.0, 1.0]
            .into_iter()
            .for_each(|part| self.harness.hover_at(from.lerp(to, part)));
        self.harness.drop_at(to);
        self.settle();
    }

    /// Rests the pointer at `point` for long enough that a tooltip opens.
    fn hover(&mut self, point: Pos2) {
        self.harness.hover_at(point);
        self.harness.run_steps(50);
    }

    fn has_label(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    fn play(&mut self, clip: &str) {
        self.click_with(Modifiers::NONE, Role::ListItem, clip);
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
    }

    fn resize(&mut self, size: [f32; 2]) {
        self.harness.set_size(size.into());
        self.settle();
    }

    fn bars(&self) -> Vec<(String, usize, f64)> {
        self.state()
            .editor
            .as_ref()
            .unwrap()
            .compiled
            .schedule
            .bars
            .iter()
            .map(|bar| (bar.label.clone(), bar.scope, bar.start))
            .collect()
    }
}

#[test]
fn it_starts_walking_and_a_paused_window_asks_for_no_repaint() {
    let mut window = Window::new();
    assert!(window.title() == "demo_walk_lp" && window.state().playback.is_running());
    window.key(Modifiers::NONE, Key::Space);
    assert!(window.harness.try_run().is_ok());
}

#[test]
fn drop_select_scrub_and_export() {
    let mut window = Window::with_archive();
    assert_eq!(
        (&*window.state().library.archives()[0].name, window.title()),
        ("mine", "demo_walk_ed")
    );
    window.click_with(Modifiers::NONE, Role::ListItem, "demo_idle");
    window.click_with(Modifiers::COMMAND, Role::ListItem, "demo_wave");
    window.key(Modifiers::NONE, Key::Space);
    window.drag(
        window.point(Role::Canvas, "Ruler", 0.1),
        window.point(Role::Canvas, "Ruler", 0.5),
    );
    assert!(window.title() == "demo_idle" && (window.state().playback.frame() - 120.0).abs() < 1.0);

    window.key(Modifiers::COMMAND, Key::E);
    window.button("Export");
    assert!(
        window
            .harness
            .query_all_by_label("Wrote 2 files.")
            .next()
            .is_some()
    );
    assert!(
        ["demo_idle.glb", "demo_wave.glb"].iter().all(|name| window
            .scratch
            .path()
            .join("out")
            .join(name)
            .is_file())
    );
}

#[test]
fn typing_searches_and_fires_no_shortcut() {
    let mut window = Window::new();
    window.key(Modifiers::COMMAND, Key::F);
    window
        .harness
        .event(egui::Event::Text("walk is:loop".into()));
    window.key(Modifiers::NONE, Key::M);
    assert_eq!(
        (
            window.state().browser.shown.matches,
            window.state().view.mirror
        ),
        (1, false)
    );
}

#[test]
fn clicking_a_bone_plots_its_chain() {
    let mut window = Window::new();
    window.key(Modifiers::NONE, Key::Home);
    let (draw_list, camera) = window
        .state()
        .draw_list_at(0.0, window.state().playback.laps);
    let shin = crate::render::Camera::project(
        &camera.view_projection(),
        draw_list.bones[BoneIndex(14)].lerp(draw_list.bones[BoneIndex(15)], 0.4),
    )
    .unwrap();
    let at = window
        .harness
        .get_by_label("Viewport")
        .rect()
        .lerp_inside([0.5 + shin.x / 2.0, 0.5 - shin.y / 2.0]);
    window.harness.hover_at(at);
    window.harness.drag_at(at);
    window.harness.drop_at(at);
    window.settle();
    assert!(window.harness.query_by_label("Plot of IK pole").is_some());
}

#[test]
fn bad_input_and_a_background_panic_are_shown_and_the_rest_plays_on() {
    let mut window = Window::new();
    window.drop_file(window.scratch.write("cut.mtar", &DEMO_ARCHIVE[..40]));
    assert!(
        window
            .harness
            .query_by_label_contains("cut.mtar: the clip table")
            .is_some()
    );
    window
        .harness
        .state_mut()
        .state
        .tasks
        .spawn(TaskKind::Measure, |_, _| panic!("on purpose"));
    window.settle();
    assert!(
        window.state().problems[1].message.contains("on purpose")
            && window.title() == "demo_walk_lp"
    );
}

#[test]
fn a_changed_file_reloads_keeping_clip_time_and_camera() {
    let mut window = Window::with_archive();
    window.click_with(Modifiers::NONE, Role::ListItem, "demo_wave");
    window.key(Modifiers::SHIFT, Key::ArrowRight);
    window.harness.state_mut().state.apply(Action::Zoom(1.5));
    let (time, camera, old) = (
        window.state().playback.time,
        window.state().view.camera,
        window.state().preview.clone().unwrap(),
    );
    window
        .scratch
        .write("mine.mtar", [DEMO_ARCHIVE, &[0; 16]].concat());
    window.run_until(|state| {
        !Arc::ptr_eq(
            &state.preview.as_ref().unwrap().bound().clip,
            &old.bound().clip,
        )
    });
    assert_eq!(
        (
            window.title(),
            window.state().playback.time,
            window.state().view.camera
        ),
        ("demo_wave", time, camera)
    );
}

#[test]
fn a_sequence_is_built_saved_and_reopened() {
    let mut window = Window::with_archive();
    window.drag(
        window.point(Role::ListItem, "demo_walk_lp", 0.3),
        window.point(Role::Canvas, "Spare lane", 0.5),
    );
    window.drag(
        window.point(Role::ListItem, "demo_wave", 0.3),
        window.point(Role::Canvas, "Upper lane", 0.25),
    );
    let built = window.bars();
    assert_eq!(
        (&built[0], built[1].1, built[1].2 > 0.3),
        (&("demo_walk_lp".into(), 0, 0.0), 1, true)
    );
    window.drag(
        window.point(Role::Button, "Item demo_wave", 0.1),
        window.point(Role::Canvas, "Upper lane", 0.7),
    );
    assert!(window.bars()[1].2 > built[1].2);
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.bars(), built);

    window.key(Modifiers::COMMAND, Key::W);
    window.button("Save it");
    window.button("Save here");
    assert!(window.state().editor.is_none() && window.state().library.archives().is_empty());
    window.drop_file(window.scratch.path().join("out/sequence.xml"));
    assert_eq!(
        (
            window.bars(),
            window
                .state()
                .editor
                .as_ref()
                .unwrap()
                .compiled
                .schedule
                .playing_at(2.0)
                .len()
        ),
        (built, 2)
    );
}
