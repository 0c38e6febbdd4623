//! What is drawn round the figure: bones, IK goals, the root's path, foot contacts, motion points and a trail.

use glam::{Vec3, Vec3A};

use super::palette::with_alpha;
use super::{Colour, DrawList, Shot};
use crate::anim::{Pose, PoseOptions, RootMode, Side, Transform};

/// Of a long motion, only this much before and after the playhead is traced.
const TRACED_SECONDS: f32 = 8.0;
const TRAIL_SECONDS: f32 = 1.0;
const SAMPLES: usize = 96;
const MOST_CONTACTS: usize = 48;

fn spread(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (0..=SAMPLES).map(move |step| from + (to - from) * step as f32 / SAMPLES as f32)
}

impl DrawList {
    /// Three axes at `place`, with a label.
    pub fn add_location(&mut self, place: Transform, label: &str) {
        for (axis, colour) in Vec3A::AXES.into_iter().zip(self.palette.axes) {
            self.top_marks.line(
                place.translation.into(),
                place.point(axis * self.scale * 0.05).into(),
                2.0,
                with_alpha(colour, 1.0),
            );
        }
        self.top_marks.dot(
            place.translation.into(),
            3.0,
            with_alpha(self.palette.ink, 1.0),
        );
        self.labels.push((place.translation.into(), label.into()));
    }
}

impl Shot<'_> {
    pub(super) fn draw_guides(&self, pose: &Pose, draw_list: &mut DrawList) {
        let (motion, world) = (&*self.actor.motion, self.look.upright() * pose.root);
        let is_bare = draw_list.instances.is_empty();
        if (self.look.path || is_bare) && !motion.timing().is_pose() {
            self.draw_path(world, draw_list);
        }
        if is_bare
            && motion
                .bound()
                .is_some_and(|bound| !bound.clip.curves.is_empty())
        {
            draw_list.add_location(world, "root");
        }
        if self.look.bones {
            self.draw_bones(draw_list);
        }
        for goal in pose.goals.iter().filter(|_| self.look.ik) {
            let (Some(joint), target) = (
                draw_list.bones.get(goal.bone).copied(),
                Vec3::from(world.point(goal.target)),
            ) else {
                continue;
            };
            let (colour, pole) = (
                self.bone_colour(goal.bone),
                joint + Vec3::from(world.rotation * goal.pole) * draw_list.scale * 0.12,
            );
            draw_list.top_marks.ring(
                target,
                7.0,
                with_alpha(
                    if goal.shortfall > 0.005 {
                        self.palette.axes[0]
                    } else {
                        colour
                    },
                    1.0,
                ),
            );
            draw_list
                .top_marks
                .dot(target, 2.0, with_alpha(self.palette.ink, 1.0));
            draw_list
                .top_marks
                .line(joint, pole, 1.2, with_alpha(colour, 0.8));
            draw_list.top_marks.dot(pole, 3.5, with_alpha(colour, 1.0));
        }
        if let Some(bound) = motion.bound() {
            for (point, place) in bound.clip.points.iter().zip(&pose.points) {
                draw_list.add_location(
                    world * *place,
                    bound
                        .clip
                        .tracks
                        .get(point.track)
                        .map_or("", |track| &track.name),
                );
            }
        }
        if let Some(bone) = self.bone.filter(|_| self.look.trail) {
            self.draw_trail(bone, draw_list);
        }
    }

    fn bone_colour(&self, bone: usize) -> Colour {
        let figure = self.actor.motion.figure();
        let is_selected = self.chain.is_some() && figure.chain_of(bone) == self.chain;
        if is_selected {
            self.palette.accent
        } else {
            self.palette
                .side(figure.side(bone))
                .unwrap_or(self.palette.ink)
        }
    }

    fn draw_bones(&self, draw_list: &mut DrawList) {
        let skeleton = &self.actor.motion.figure().skeleton;
        for (bone, at) in draw_list.bones.iter().enumerate() {
            if let Some((parent, from)) = skeleton
                .parent(bone)
                .and_then(|parent| Some((parent, *draw_list.bones.get(parent)?)))
            {
                draw_list
                    .top_marks
                    .line(from, *at, 3.4, with_alpha(self.palette.sky, 0.55));
                draw_list
                    .top_marks
                    .line(from, *at, 1.6, with_alpha(self.bone_colour(parent), 1.0));
            }
        }
        for (bone, at) in draw_list.bones.iter().enumerate() {
            draw_list
                .top_marks
                .dot(*at, 2.6, with_alpha(self.bone_colour(bone), 1.0));
        }
    }

    /// The path is laid out from where the root is shown, so that in place it slides by under the figure.
    fn draw_path(&self, world: Transform, draw_list: &mut DrawList) {
        let motion = &*self.actor.motion;
        let authored = PoseOptions {
            root: RootMode::Authored,
            mirror: self.options.mirror,
            ..PoseOptions::default()
        };
        let from_clip_space = world * authored.root_at(motion, self.time).inverse();
        let trace = |from: f32, to: f32| {
            spread(from, to)
                .map(|time| {
                    from_clip_space
                        .point(authored.root_at(motion, time).translation)
                        .into()
                })
                .collect::<Vec<Vec3>>()
        };
        let (past, future) = (
            trace((self.time - TRACED_SECONDS).max(0.0), self.time),
            trace(
                self.time,
                (self.time + TRACED_SECONDS).min(motion.timing().duration),
            ),
        );
        if past
            .iter()
            .chain(&future)
            .any(|point| point.distance(draw_list.root) > draw_list.scale * 0.01)
        {
            draw_list
                .ground_marks
                .path(&past, 2.0, with_alpha(self.palette.accent, 0.9));
            draw_list
                .ground_marks
                .path(&future, 1.5, with_alpha(self.palette.accent, 0.4));
            past.first()
                .into_iter()
                .chain(future.last())
                .for_each(|end| {
                    draw_list
                        .ground_marks
                        .dot(*end, 3.0, with_alpha(self.palette.accent, 0.9))
                });
        }

        let events = motion
            .bound()
            .into_iter()
            .flat_map(|bound| &bound.clip.events);
        let contacts = events
            .filter_map(|event| Some((event.grounded_foot()?, &event.spans)))
            .flat_map(|(side, spans)| spans.iter().map(move |span| (side, span.start())));
        for (side, time) in contacts.take(MOST_CONTACTS) {
            let side = if self.options.mirror {
                side.opposite()
            } else {
                side
            };
            let Some(foot) = foot_at(&Pose::of(motion, time, &authored), motion.figure(), side)
            else {
                continue;
            };
            let centre = Vec3::from(from_clip_space.point(foot));
            let outline: Vec<Vec3> = (0..=20)
                .map(|step| {
                    centre
                        + glam::Quat::from_rotation_y(std::f32::consts::TAU * step as f32 / 20.0)
                            * Vec3::X
                            * draw_list.scale
                            * 0.03
                })
                .collect();
            let colour = with_alpha(
                self.palette.side(side).unwrap_or(self.palette.ink),
                if time <= self.time { 1.0 } else { 0.4 },
            );
            draw_list.ground_marks.path(&outline, 1.8, colour);
        }
    }

    fn draw_trail(&self, bone: usize, draw_list: &mut DrawList) {
        let (motion, mut pose) = (&*self.actor.motion, Pose::default());
        let times = spread(
            (self.time - TRAIL_SECONDS).max(0.0),
            (self.time + TRAIL_SECONDS).min(motion.timing().duration),
        );
        let points = times.map(|time| {
            pose.solve(motion, time, self.options);
            (
                time,
                Vec3::from(self.look.upright().point(pose.shown(bone).translation)),
            )
        });
        for [(_, from), (time, to)] in points.collect::<Vec<_>>().array_windows() {
            draw_list.top_marks.line(
                *from,
                *to,
                2.0,
                with_alpha(
                    self.palette.accent,
                    if *time <= self.time { 1.0 } else { 0.4 },
                ),
            );
        }
    }
}

/// The ground under the lowest bone of one side.
fn foot_at(pose: &Pose, figure: &crate::anim::Figure, side: Side) -> Option<Vec3A> {
    let bones = pose
        .bones
        .iter()
        .enumerate()
        .filter(|(bone, _)| figure.side(*bone) == side)
        .map(|(_, bone)| bone.translation);
    bones
        .min_by(|a, b| a.y.total_cmp(&b.y))
        .map(|lowest| pose.root.point(lowest.with_y(0.0)))
}
