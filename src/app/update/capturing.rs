//! Saves the viewport as a picture or a GIF.
//!
//! The frames are drawn a few at a time on the UI thread, which owns the GPU, and are encoded off
//! it.

use std::path::PathBuf;

use crate::app::drawing;
use crate::app::state::State;
use crate::app::state::capture::{Capture, PictureFormat};
use crate::app::tasks::TaskKind;
use crate::export::picture;
use crate::problem::Problem;
use crate::render::Renderer;

/// So few frames are drawn between two repaints that the window keeps responding.
const FRAMES_AT_A_TIME: usize = 3;

/// Begins a capture, which [`continue_capture`] then draws and writes to `path`.
pub fn start(state: &mut State, path: PathBuf, format: PictureFormat) {
    let times = match format {
        PictureFormat::Png => vec![state.playback.time],
        PictureFormat::Gif => gif_times(state),
    };
    state.viewer.capture = Some(Capture {
        path,
        format,
        snapshot: drawing::snapshot(state, state.playback.laps),
        viewport: state.view.size,
        screen_scale: None,
        times,
        frames: Vec::new(),
    });
}

/// A GIF covers the loop range, or else the whole motion.
fn gif_times(state: &State) -> Vec<f32> {
    let end = match &state.viewer.preview {
        Some(preview) => preview.actor.motion.end(),
        None => 0.0,
    };
    let range = state.playback.range.unwrap_or([0.0, end]);
    picture::gif_times(state.playback.timing, range)
}

/// Draws the next few frames of the capture, if there is one, and writes it after the last.
pub fn continue_capture(state: &mut State, renderer: Option<&mut Renderer>, pixels_per_point: f32) {
    let Some(mut capture) = state.viewer.capture.take() else {
        return;
    };
    let Some(renderer) = renderer else {
        let message = "pictures need OpenGL 3.3, which is not available";
        state
            .messages
            .report(Problem::error(capture.path.display(), message));
        return;
    };
    let scale = capture.scale(pixels_per_point);
    let size = capture.frame_size(scale);
    for _ in 0..FRAMES_AT_A_TIME {
        let Some(time) = capture.next_time() else {
            write(state, capture);
            return;
        };
        let (draw_list, camera) = capture.snapshot.draw_list_at(time);
        let frame = renderer.picture(&draw_list, &camera, size, scale);
        capture.frames.push(frame);
    }
    state.viewer.capture = Some(capture);
}

/// Encodes and writes the frames in the background, and then tells the user how that went.
fn write(state: &mut State, capture: Capture) {
    state
        .tasks
        .spawn(TaskKind::Write, move |progress, reporter| {
            let path = capture.path.display();
            match capture.write(progress) {
                Ok(()) => {
                    let status = format!("Saved {path}.");
                    reporter.send(|state| state.messages.status = status);
                }
                Err(error) => {
                    let problem = Problem::error(path, error);
                    reporter.send(|state| state.messages.report(problem));
                }
            }
        });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::settings::Settings;
    use crate::app::update::{background, previewing, starting};
    use crate::fixtures::entry;

    fn settle(state: &mut State) {
        while !state.tasks.running.is_empty() {
            std::thread::yield_now();
            background::receive(state);
        }
    }

    #[test]
    fn a_capture_keeps_the_clip_and_the_view_that_it_began_with() {
        const TIME: f32 = 0.5;
        let mut state = starting::start(Settings::default(), Vec::new(), || {});
        settle(&mut state);
        state.view.resize([400.0, 300.0]);
        let (before, camera_before) = drawing::draw_list_at(&state, TIME, 0);
        start(&mut state, "walk.gif".into(), PictureFormat::Gif);

        let wave = entry(state.library(), "demo_wave").id;
        previewing::play(&mut state, wave);
        settle(&mut state);
        state.view.camera.distance *= 2.0;
        state.view.resize([900.0, 200.0]);
        let (live, _) = drawing::draw_list_at(&state, TIME, 0);
        assert_ne!(live.bones, before.bones);

        let mut capture = state.viewer.capture.take().unwrap();
        let (captured, camera) = capture.snapshot.draw_list_at(TIME);
        assert_eq!(captured.bones, before.bones);
        assert_eq!(camera, camera_before);
        assert_eq!(capture.scale(1.0), 1.0);
        assert_eq!(capture.scale(2.0), 1.0);
        assert_eq!(capture.frame_size(1.0), [400, 300]);
    }
}
