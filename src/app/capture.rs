//! Saves the viewport. Frames are drawn a few at a time on the UI thread, which owns the GPU, and encoded off it.

use std::path::PathBuf;

use super::State;
use super::tasks::TaskKind;
use crate::anim::Image;
use crate::export::picture;
use crate::problem::Problem;
use crate::render::Renderer;
use crate::storage::atomic;

const FRAMES_AT_A_TIME: usize = 3;
const LONGEST_GIF_SIDE: f32 = 560.0;

#[derive(Debug)]
pub struct Capture {
    path: PathBuf,
    is_gif: bool,
    pub times: Vec<f32>,
    pub frames: Vec<Image>,
}

impl State {
    pub(super) fn start_capture(&mut self, path: PathBuf, is_gif: bool) {
        let times = if is_gif {
            let end = self
                .preview
                .as_ref()
                .map_or(0.0, |preview| preview.actor.motion.end());
            picture::gif_times(
                self.playback.timing,
                self.playback.range.unwrap_or([0.0, end]),
            )
        } else {
            vec![self.playback.time]
        };
        self.capture = Some(Capture {
            path,
            is_gif,
            times,
            frames: Vec::new(),
        });
    }

    /// `scale` is pixels per point.
    pub(super) fn continue_capture(&mut self, renderer: Option<&mut Renderer>, scale: f32) {
        let Some(mut capture) = self.capture.take() else {
            return;
        };
        let Some(renderer) = renderer else {
            return self.report([Problem::error(
                capture.path.display(),
                "pictures need OpenGL 3.3, which is not available",
            )]);
        };
        let scale = if capture.is_gif {
            scale.min(LONGEST_GIF_SIDE / self.view.size[0].max(self.view.size[1]))
        } else {
            scale
        };
        let size = capture
            .frames
            .first()
            .map_or(self.view.size.map(|side| (side * scale) as u32), |first| {
                [first.width, first.height]
            });
        for time in capture
            .times
            .iter()
            .skip(capture.frames.len())
            .take(FRAMES_AT_A_TIME)
        {
            let (draw_list, camera) = self.draw_list_at(*time, self.playback.laps);
            capture
                .frames
                .push(renderer.picture(&draw_list, &camera, size, scale));
        }
        if capture.frames.len() < capture.times.len() {
            return self.capture = Some(capture);
        }
        self.tasks
            .spawn(TaskKind::Write, move |progress, reporter| {
                let Capture {
                    path,
                    is_gif,
                    frames,
                    ..
                } = capture;
                let encoded = frames
                    .first()
                    .filter(|_| !is_gif)
                    .map_or_else(|| picture::gif(&frames, progress), picture::png);
                // Choosing the path included the question about replacing it.
                let written = encoded.and_then(|bytes| {
                    if progress.is_cancelled() {
                        Err("it was cancelled".into())
                    } else {
                        Ok(atomic::write(&path, &bytes, true)?)
                    }
                });
                let outcome = written
                    .map(|()| format!("Saved {}.", path.display()))
                    .map_err(|error| Problem::error(path.display(), error));
                reporter.send(move |state| match outcome {
                    Ok(message) => state.status = message,
                    Err(problem) => state.report([problem]),
                });
            });
    }
}
