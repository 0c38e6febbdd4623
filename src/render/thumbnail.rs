//! One actor, prepared to be shown small: framed to fit, with the way that it moves traced.

use glam::{Vec3, Vec3A};

use super::camera::Camera;
use super::draw_list::DrawList;
use super::palette::{Palette, with_alpha};
use super::view_options::{Look, ViewOptions};
use crate::anim::{BoneIndex, Motion, PerBone, Pose, PoseOptions, RootMode, Timing};
use crate::scene::{Actor, ActorTime, Bounds, Scene};

/// The motion is studied in this many steps, and framed at every `FRAMING_STRIDE`th of them.
const STEPS: usize = 64;
const FRAMING_STRIDE: usize = 4;
/// Making room for the whole motion may shrink the figure by this factor, and no more.
const MOST_ROOM: f32 = 1.5;
/// A thumbnail has no room for the margin that the viewport leaves.
const CLOSER: f32 = 1.13;

/// A bone is traced if it sweeps at least this share of the size of the figure.
const LEAST_SWEEP: f32 = 0.16;
/// The trace is strongest at the present, and has faded after this share of the motion.
const TRACE_FADES_IN: f32 = 0.3;
/// Each step of the trace is drawn as this many lines along a curve, or a fast bone would leave corners.
const LINES_PER_STEP: usize = 3;
const FAINTEST_TRACE: f32 = 0.22;
const TRACE_WIDTH: f32 = 2.6;

/// A motion that does not loop holds its end for this many seconds before it starts again.
const HOLD_SECONDS: f64 = 0.5;

/// An actor with all that a small picture of it needs.
pub struct Thumbnail {
    actor: Actor,
    look: Look,
    /// The time of the pose that tells most about the motion.
    still_time: f32,
    /// What the picture takes in, relative to where the root is.
    reach: Bounds,
    /// The way of the bone that moves most, in root space and at even times. It is empty if no bone
    /// moves far.
    trace: Vec<Vec3A>,
}

impl Thumbnail {
    /// Lines and dots should be drawn at this share of the size that they have in the viewport.
    pub const MARK_SCALE: f32 = 0.7;

    /// Studies the motion of `actor`, which takes some dozens of poses.
    pub fn new(mut actor: Actor, look: Look) -> Self {
        actor.options.root = RootMode::Origin;
        let timing = actor.motion.timing();
        let poses = pose_at_each_step(&*actor.motion);
        let still_time = time_of_step(timing, most_telling_step(&poses));
        let reach = reach_of(&actor, look, still_time);
        Self {
            trace: smoothed(&widest_sweep(&*actor.motion, &poses, reach.size())),
            actor,
            look,
            still_time,
            reach,
        }
    }

    pub fn timing(&self) -> Timing {
        self.actor.motion.timing()
    }

    /// Where the motion has got to after it has played for `seconds`, starting from its still.
    pub fn time_after(&self, seconds: f64) -> ActorTime {
        let timing = self.timing();
        if timing.is_pose() {
            return ActorTime { time: 0.0, laps: 0 };
        }
        let duration = f64::from(timing.duration);
        let played = f64::from(self.still_time) + seconds;
        if timing.loops {
            ActorTime {
                time: (played % duration) as f32,
                laps: (played / duration % f64::from(PoseOptions::MOST_LAPS)) as u32,
            }
        } else {
            ActorTime {
                time: (played % (duration + HOLD_SECONDS)).min(duration) as f32,
                laps: 0,
            }
        }
    }

    /// The picture at `moment`, and a camera for it that has the direction and aspect of `view`.
    pub fn draw_list(
        &self,
        moment: ActorTime,
        view: Camera,
        palette: Palette,
    ) -> (DrawList, Camera) {
        let mut actor = self.actor.clone();
        actor.options.laps = moment.laps;
        let root = actor.options.root_at(&*actor.motion, moment.time);
        let options = ViewOptions::new(self.look, quiet(palette));
        let mut list = DrawList::new(&Scene::of(actor), moment.time, &options);

        for (line, [from, to]) in self.trace.array_windows().enumerate() {
            let colour = with_alpha(palette.accent, self.trace_opacity(line, moment.time));
            let from = root.point(*from).into();
            let to = root.point(*to).into();
            list.ground_marks.line(from, to, TRACE_WIDTH, colour);
        }

        let mut camera = Camera {
            anchor: Vec3::ZERO,
            ..view
        };
        camera.frame(self.reach);
        camera.zoom(CLOSER);
        camera.anchor = list.root;
        (list, camera)
    }

    /// The trace is bright just behind the bone, so that even a still shows which way it goes.
    fn trace_opacity(&self, line: usize, now: f32) -> f32 {
        let timing = self.timing();
        let mut age = now / timing.duration - line as f32 / (STEPS * LINES_PER_STEP) as f32;
        if timing.loops {
            age = age.rem_euclid(1.0);
        }
        if age < 0.0 {
            return FAINTEST_TRACE;
        }
        (1.0 - age / TRACE_FADES_IN).max(FAINTEST_TRACE)
    }
}

/// The colours of the ground and of the root's path, toned down. Repeated on every tile, the
/// viewport's would draw the eye from the figures.
fn quiet(palette: Palette) -> Palette {
    let grid = std::array::from_fn(|part| palette.grid[part].midpoint(palette.floor[part]));
    Palette {
        grid,
        axes: [grid; 3],
        accent: std::array::from_fn(|part| palette.grid[part].midpoint(palette.ink[part])),
        ..palette
    }
}

fn time_of_step(timing: Timing, step: usize) -> f32 {
    timing.duration * step as f32 / STEPS as f32
}

/// Where the bones are at each step, in root space. A motion that is one pose has one step.
fn pose_at_each_step(motion: &dyn Motion) -> Vec<PerBone<Vec3A>> {
    let timing = motion.timing();
    let last_step = if timing.is_pose() { 0 } else { STEPS };
    let mut pose = Pose::default();
    let mut poses = Vec::new();
    for step in 0..=last_step {
        pose.solve(motion, time_of_step(timing, step), &PoseOptions::default());
        poses.push(pose.bones.iter().map(|bone| bone.translation).collect());
    }
    poses
}

/// The step whose pose is farthest from both ends. Most clips start and end in some idle pose,
/// which they share with many others.
fn most_telling_step(poses: &[PerBone<Vec3A>]) -> usize {
    let (Some(first), Some(last)) = (poses.first(), poses.last()) else {
        return 0;
    };
    let mut best_step = poses.len() / 2;
    let mut greatest = 0.0;
    for (step, pose) in poses.iter().enumerate() {
        let difference = difference(pose, first).min(difference(pose, last));
        if difference > greatest {
            best_step = step;
            greatest = difference;
        }
    }
    best_step
}

fn difference(a: &PerBone<Vec3A>, b: &PerBone<Vec3A>) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).sum()
}

/// The box round the still, relative to the root, with room for the rest of the motion.
fn reach_of(actor: &Actor, look: Look, still_time: f32) -> Bounds {
    let scene = Scene::of(actor.clone());
    let without_path = Look {
        path: false,
        ..look
    };
    let options = ViewOptions::new(without_path, Palette::DARK);
    let round_root = |time: f32| {
        let list = DrawList::new(&scene, time, &options);
        list.interest.shifted(-list.root)
    };

    let still = round_root(still_time);
    let timing = actor.motion.timing();
    let mut reach = still;
    if timing.is_pose() {
        return reach;
    }
    for step in (0..=STEPS).step_by(FRAMING_STRIDE) {
        let wider = reach.union(round_root(time_of_step(timing, step)));
        if wider.size() < MOST_ROOM * still.size() {
            reach = wider;
        }
    }
    reach
}

/// The places of the driven bone that sweeps widest, if that is far for a figure of this `size`.
fn widest_sweep(motion: &dyn Motion, poses: &[PerBone<Vec3A>], size: f32) -> Vec<Vec3A> {
    let Some(bound) = motion.bound() else {
        return Vec::new();
    };
    let places_of = |bone: BoneIndex| poses.iter().map(move |pose| pose[bone]);
    let mut widest = None;
    let mut widest_sweep = LEAST_SWEEP * size;
    for bone in bound.driven_bones() {
        if let Some(swept) = Bounds::of(places_of(bone).map(Vec3::from))
            && swept.size() > widest_sweep
        {
            widest = Some(bone);
            widest_sweep = swept.size();
        }
    }
    match widest {
        Some(bone) if poses.len() > 1 => places_of(bone).collect(),
        _ => Vec::new(),
    }
}

/// Points along the Catmull-Rom curve through `places`, `LINES_PER_STEP` for each step.
fn smoothed(places: &[Vec3A]) -> Vec<Vec3A> {
    let mut points = Vec::new();
    for (step, &[from, to]) in places.array_windows().enumerate() {
        let before = places[step.saturating_sub(1)];
        let after = places.get(step + 2).copied().unwrap_or(to);
        let leaving = (to - before) / 2.0;
        let arriving = (after - from) / 2.0;
        let straight = to - from;
        for line in 0..LINES_PER_STEP {
            let share = line as f32 / LINES_PER_STEP as f32;
            let bend = (leaving - straight).lerp(straight - arriving, share);
            points.push(from.lerp(to, share) + bend * share * (1.0 - share));
        }
    }
    points.extend(places.last());
    points
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::fixtures::demo_clip;
    use crate::scene::CharacterMeshes;

    fn thumbnail(clip: &str) -> Thumbnail {
        let bound = demo_clip(clip);
        let meshes = CharacterMeshes::new(Vec::new(), false, &bound.figure().skeleton);
        Thumbnail::new(Actor::new(bound, Arc::new(meshes)), Look::default())
    }

    #[test]
    fn the_still_of_a_wave_has_the_hand_up_and_traced() {
        let wave = thumbnail("demo_wave");
        let step = (wave.still_time / wave.timing().duration * STEPS as f32).round() as usize;
        assert!(wave.trace[step * LINES_PER_STEP].y > wave.trace[0].y + 0.5);
        assert!(thumbnail("demo_idle").trace.is_empty());
    }

    #[test]
    fn a_runner_stays_whole_in_view_lap_after_lap() {
        let run = thumbnail("demo_run_lp");
        let view = Camera {
            aspect: 1.0,
            ..Camera::default()
        };
        for seconds in [0.0, 0.3, 7.7, 90.0] {
            let (list, camera) = run.draw_list(run.time_after(seconds), view, Palette::DARK);
            assert!(camera.holds(list.bounds), "after {seconds} s");
            assert!(camera.distance < 5.0);
        }
    }

    #[test]
    fn a_clip_that_does_not_loop_holds_its_end_and_starts_again() {
        let wave = thumbnail("demo_wave");
        let duration = wave.timing().duration;
        let to_end = f64::from(duration - wave.still_time);
        assert_eq!(wave.time_after(to_end + HOLD_SECONDS / 2.0).time, duration);
        assert!((wave.time_after(to_end + HOLD_SECONDS + 0.1).time - 0.1).abs() < 1e-4);
    }
}
