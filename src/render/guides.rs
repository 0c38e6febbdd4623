//! What is drawn over an actor: bones, IK goals, a trail and axes. Sizes are in points.

use glam::{Vec3, Vec3A};

use super::marks::Marks;
use super::palette::{Colour, Palette, opaque, with_alpha};
use super::view_options::ViewOptions;
use crate::anim::{BoneIndex, Figure, PerBone, Pose, Transform};
use crate::scene::{ActorIndex, Scene, ScenePose};

const BONE_WIDTH: f32 = 1.6;
/// A wider line in the colour of the sky sets a bone off from the mesh behind it.
const BONE_OUTLINE_WIDTH: f32 = 3.4;
const BONE_OUTLINE_OPACITY: f32 = 0.55;
const JOINT_RADIUS: f32 = 2.6;

const TARGET_RING_RADIUS: f32 = 7.0;
const TARGET_DOT_RADIUS: f32 = 2.0;
/// The ring of a target turns red when the limb misses it by this much, in metres.
const VISIBLE_SHORTFALL: f32 = 0.005;
const POLE_WIDTH: f32 = 1.2;
const POLE_OPACITY: f32 = 0.8;
const POLE_DOT_RADIUS: f32 = 3.5;
/// The length of a pole, as a share of the size of the figure.
const POLE_LENGTH: f32 = 0.12;

const TRAIL_WIDTH: f32 = 2.0;
/// A trail reaches this far before and after the present.
const TRAIL_SECONDS: f32 = 1.0;
const TRAIL_STEPS: usize = 96;
const FUTURE_OPACITY: f32 = 0.4;

const AXIS_WIDTH: f32 = 2.0;
/// The length of an axis, as a share of the size of the figure.
const AXIS_LENGTH: f32 = 0.05;
const ORIGIN_RADIUS: f32 = 3.0;

/// Draws the guides of the selected actor into `marks`.
pub struct Guides<'a> {
    pub marks: &'a mut Marks,
    pub figure: &'a Figure,
    /// Where each of its bones is in world space.
    pub bones: &'a PerBone<Vec3>,
    /// The size of the figure.
    pub scale: f32,
    pub view: &'a ViewOptions,
}

impl Guides<'_> {
    pub fn add_bones(&mut self) {
        let outline = with_alpha(self.view.palette.sky, BONE_OUTLINE_OPACITY);
        for (bone, &end) in self.bones.iter_enumerated() {
            if let Some(parent) = self.figure.skeleton.parent(bone) {
                let start = self.bones[parent];
                let colour = opaque(self.colour_of(parent));
                self.marks.line(start, end, BONE_OUTLINE_WIDTH, outline);
                self.marks.line(start, end, BONE_WIDTH, colour);
            }
        }
        for (bone, &joint) in self.bones.iter_enumerated() {
            let colour = opaque(self.colour_of(bone));
            self.marks.dot(joint, JOINT_RADIUS, colour);
        }
    }

    /// Marks the target and the pole of each limb of `pose`, whose `root` is in world space.
    pub fn add_ik_goals(&mut self, pose: &Pose, root: Transform) {
        let palette = &self.view.palette;
        let [red, _, _] = palette.axes;
        for goal in &pose.goals {
            let colour = self.colour_of(goal.bone);
            let ring_colour = if goal.shortfall > VISIBLE_SHORTFALL {
                red
            } else {
                colour
            };
            let target = root.point(goal.target).into();
            self.marks
                .ring(target, TARGET_RING_RADIUS, opaque(ring_colour));
            self.marks
                .dot(target, TARGET_DOT_RADIUS, opaque(palette.ink));

            let joint = self.bones[goal.bone];
            let pole = joint + Vec3::from(root.rotation * goal.pole) * self.scale * POLE_LENGTH;
            self.marks
                .line(joint, pole, POLE_WIDTH, with_alpha(colour, POLE_OPACITY));
            self.marks.dot(pole, POLE_DOT_RADIUS, opaque(colour));
        }
    }

    /// Draws the way that the selected bone takes around `now`, if a bone is selected.
    pub fn add_trail(&mut self, scene: &Scene, now: f32) {
        let Some(bone) = self.view.selection.bone else {
            return;
        };
        let duration = scene.actors()[ActorIndex::MAIN].motion.timing().duration;
        let start = (now - TRAIL_SECONDS).max(0.0);
        let end = (now + TRAIL_SECONDS).min(duration);
        let mut poses = ScenePose::default();
        let mut previous = None;
        for step in 0..=TRAIL_STEPS {
            let time = start + (end - start) * step as f32 / TRAIL_STEPS as f32;
            poses.solve(scene, time);
            let actor = &poses[self.view.selection.actor];
            let origin = self.view.look.upright() * actor.origin;
            let point = Vec3::from(origin.point(actor.pose.shown(bone).translation));
            if let Some(previous) = previous {
                let opacity = if time <= now { 1.0 } else { FUTURE_OPACITY };
                let colour = with_alpha(self.view.palette.accent, opacity);
                self.marks.line(previous, point, TRAIL_WIDTH, colour);
            }
            previous = Some(point);
        }
    }

    fn colour_of(&self, bone: BoneIndex) -> Colour {
        let palette = &self.view.palette;
        if self.view.selection.chain == Some(self.figure.chain_of(bone)) {
            return palette.accent;
        }
        palette.side(self.figure.side(bone)).unwrap_or(palette.ink)
    }
}

/// Draws the three axes of `place`, for a figure whose size is `scale`.
pub fn add_axes(marks: &mut Marks, place: Transform, scale: f32, palette: &Palette) {
    let origin = place.translation.into();
    for (axis, colour) in Vec3A::AXES.into_iter().zip(palette.axes) {
        let tip = place.point(axis * scale * AXIS_LENGTH).into();
        marks.line(origin, tip, AXIS_WIDTH, opaque(colour));
    }
    marks.dot(origin, ORIGIN_RADIUS, opaque(palette.ink));
}
