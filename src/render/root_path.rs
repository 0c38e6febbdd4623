//! What is drawn on the ground: the path of an actor's root, and its footfalls. Sizes are in
//! points.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::marks::Marks;
use super::palette::{Palette, with_alpha};
use crate::anim::{Motion, Pose, PoseOptions, RootMode, Side, Transform};
use crate::scene::Actor;

/// Of a long motion, only this much before and after the present is traced.
const TRACED_SECONDS: f32 = 8.0;
const TRACE_STEPS: usize = 96;
/// A root that strays less than this share of the size of the figure has no path to show.
const SHORTEST_PATH: f32 = 0.01;
const PAST_WIDTH: f32 = 2.0;
const PAST_OPACITY: f32 = 0.9;
const FUTURE_WIDTH: f32 = 1.5;
const FUTURE_OPACITY: f32 = 0.4;
const END_RADIUS: f32 = 3.0;

/// Each footfall costs a pose.
const MOST_FOOTFALLS: usize = 48;
/// The radius of a footfall's circle, as a share of the size of the figure.
const FOOTFALL_RADIUS: f32 = 0.03;
const FOOTFALL_WIDTH: f32 = 1.8;
const CIRCLE_STEPS: usize = 20;

/// The way that an actor's root takes.
///
/// It is laid out from where the root is shown, so that in place it slides by under the figure.
pub struct RootPath<'a> {
    motion: &'a dyn Motion,
    now: f32,
    /// The options that pose the actor in clip space.
    authored: PoseOptions,
    clip_to_world: Transform,
    root: Vec3,
    /// The size of the figure.
    scale: f32,
    palette: Palette,
}

impl<'a> RootPath<'a> {
    /// `now` is on the actor's own clock, and `root` is where its root then is in world space.
    pub fn new(actor: &'a Actor, now: f32, root: Transform, scale: f32, palette: Palette) -> Self {
        let motion = &*actor.motion;
        let authored = PoseOptions {
            root: RootMode::Authored,
            mirror: actor.options.mirror,
            ..PoseOptions::default()
        };
        Self {
            motion,
            now,
            clip_to_world: root * authored.root_at(motion, now).inverse(),
            authored,
            root: root.translation.into(),
            scale,
            palette,
        }
    }

    pub fn draw(&self, marks: &mut Marks) {
        self.draw_line(marks);
        self.draw_footfalls(marks);
    }

    fn draw_line(&self, marks: &mut Marks) {
        let duration = self.motion.timing().duration;
        let past = self.trace((self.now - TRACED_SECONDS).max(0.0), self.now);
        let future = self.trace(self.now, (self.now + TRACED_SECONDS).min(duration));
        let is_away = |point: &Vec3| point.distance(self.root) > self.scale * SHORTEST_PATH;
        if !past.iter().chain(&future).any(is_away) {
            return;
        }
        let strong = with_alpha(self.palette.accent, PAST_OPACITY);
        let faint = with_alpha(self.palette.accent, FUTURE_OPACITY);
        marks.path(&past, PAST_WIDTH, strong);
        marks.path(&future, FUTURE_WIDTH, faint);
        marks.dot(past[0], END_RADIUS, strong);
        marks.dot(future[TRACE_STEPS], END_RADIUS, strong);
    }

    /// Where the root is at even steps from `start` to `end`, both included.
    fn trace(&self, start: f32, end: f32) -> Vec<Vec3> {
        let mut points = Vec::with_capacity(TRACE_STEPS + 1);
        for step in 0..=TRACE_STEPS {
            let time = start + (end - start) * step as f32 / TRACE_STEPS as f32;
            let root = self.authored.root_at(self.motion, time);
            points.push(self.clip_to_world.point(root.translation).into());
        }
        points
    }

    fn draw_footfalls(&self, marks: &mut Marks) {
        let Some(bound) = self.motion.bound() else {
            return;
        };
        let mut room = MOST_FOOTFALLS;
        for event in &bound.clip.events {
            let Some(mut side) = event.footfall else {
                continue;
            };
            if self.authored.mirror {
                side = side.opposite();
            }
            for span in event.spans.iter().take(room) {
                self.draw_footfall(marks, side, span.start());
            }
            room = room.saturating_sub(event.spans.len());
        }
    }

    fn draw_footfall(&self, marks: &mut Marks, side: Side, time: f32) {
        let Some(centre) = self.ground_under_foot(side, time) else {
            return;
        };
        let radius = Vec3::X * self.scale * FOOTFALL_RADIUS;
        let circle: Vec<Vec3> = (0..=CIRCLE_STEPS)
            .map(|step| TAU * step as f32 / CIRCLE_STEPS as f32)
            .map(|angle| centre + Quat::from_rotation_y(angle) * radius)
            .collect();
        let colour = self.palette.side(side).unwrap_or(self.palette.ink);
        let opacity = if time <= self.now {
            1.0
        } else {
            FUTURE_OPACITY
        };
        marks.path(&circle, FOOTFALL_WIDTH, with_alpha(colour, opacity));
    }

    /// The point of the ground under the lowest bone of one `side`, in world space.
    fn ground_under_foot(&self, side: Side, time: f32) -> Option<Vec3> {
        let figure = self.motion.figure();
        let pose = Pose::of(self.motion, time, &self.authored);
        let lowest = figure
            .skeleton
            .indices()
            .filter(|bone| figure.side(*bone) == side)
            .map(|bone| pose.bones[bone].translation)
            .min_by(|a, b| a.y.total_cmp(&b.y))?;
        let in_clip_space = pose.root.point(lowest.with_y(0.0));
        Some(self.clip_to_world.point(in_clip_space).into())
    }
}
