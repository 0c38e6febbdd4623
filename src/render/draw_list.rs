//! Works out everything that one picture shows, without touching the GPU.

use std::ops::Range;

use glam::{FloatExt, Vec3};

use super::guides::{Guides, add_axes};
use super::instance::MeshInstance;
use super::marks::Marks;
use super::palette::{Palette, with_alpha};
use super::root_path::RootPath;
use super::view_options::ViewOptions;
use crate::anim::{PerBone, Transform};
use crate::scene::{Actor, ActorIndex, ActorPose, Bounds, Scene, ScenePose};

/// The onion skins, in steps before and after the present.
const ONION_STEPS: [f32; 4] = [-2.0, -1.0, 1.0, 2.0];
const ONION_STEP_SECONDS: f32 = 0.1;
/// The opacity of the nearest onion skins.
const ONION_OPACITY: f32 = 0.26;

/// Only a skeleton of more bones than this is worth looking at a part of.
const MANY_BONES: usize = 40;
/// The size of a part that is worth a close look, such as a face, as a share of the whole.
const SMALL_PART: Range<f32> = 0.02..0.3;
/// The room round such a part, as a share of its size.
const SMALL_PART_MARGIN: f32 = 0.25;

/// While the root climbs or falls through these heights, the ground goes from where it started to
/// under the root. They are shares of the size of the figure.
const GROUND_CATCHES_UP: Range<f32> = 0.75..1.5;

/// All that one picture shows, in world space, where y is up.
#[derive(Debug, Clone)]
pub struct DrawList {
    pub instances: Vec<MeshInstance>,
    /// The marks that the meshes hide.
    pub ground_marks: Marks,
    /// The marks that are drawn over the meshes.
    pub top_marks: Marks,
    /// Text for whoever shows the picture to write beside these points.
    pub labels: Vec<(Vec3, String)>,
    /// Where each bone of the selected actor is.
    pub bones: PerBone<Vec3>,
    /// Where the root of the first actor that is not hidden is. A camera can follow it.
    pub root: Vec3,
    /// The box round all the actors.
    pub bounds: Bounds,
    /// What a camera should take in: all the actors, or the one small part of them that moves.
    pub interest: Bounds,
    /// The height of the ground.
    pub floor: f32,
    /// How big the main actor is at the start, which sets the size of the grid and the guides.
    pub scale: f32,
    pub palette: Palette,
}

impl DrawList {
    /// The ground alone.
    pub fn empty(palette: Palette) -> Self {
        Self {
            instances: Vec::new(),
            ground_marks: Marks::default(),
            top_marks: Marks::default(),
            labels: Vec::new(),
            bones: PerBone::new(),
            root: Vec3::ZERO,
            bounds: Bounds::HUMAN,
            interest: Bounds::HUMAN,
            floor: 0.0,
            scale: Bounds::HUMAN.size(),
            palette,
        }
    }

    /// What `scene` looks like at `time`.
    pub fn new(scene: &Scene, time: f32, view: &ViewOptions) -> Self {
        let mut list = Self::empty(view.palette);
        let Some(main) = scene.actors().first() else {
            return list;
        };
        let poses = ScenePose::of(scene, time);
        let upright = view.look.upright();
        let followed = scene.actors().position(|actor| !actor.is_hidden);
        let followed = &poses[followed.unwrap_or(ActorIndex::MAIN)];
        list.root = upright.point(followed.root().translation).into();
        list.fit_ground_to(main, view);
        for (index, actor) in scene.actors().iter_enumerated() {
            if actor.is_shown_at(time) {
                let instances = MeshInstance::all_of(index, actor, &poses[index], view);
                list.instances.extend(instances);
            }
        }

        let selected = &scene.actors()[view.selection.actor];
        let selected_pose = &poses[view.selection.actor];
        let selected_root = upright * selected_pose.root();
        for bone in &selected_pose.pose.bones {
            list.bones
                .push(selected_root.point(bone.translation).into());
        }
        list.bounds = list.measure_instances();
        list.interest = list.find_interest(selected);
        if view.look.onion {
            list.add_onion_skins(scene, time, view);
        }
        list.add_guides(scene, time, selected_pose, view);
        list
    }

    /// Marks `place` with three axes and a label.
    pub fn add_location(&mut self, place: Transform, label: &str) {
        add_axes(&mut self.top_marks, place, self.scale, &self.palette);
        self.labels.push((place.translation.into(), label.into()));
    }

    fn fit_ground_to(&mut self, main: &Actor, view: &ViewOptions) {
        let at_start = main.bounds_at_start(view.look.upright(), view.look.mesh);
        self.scale = at_start.size();
        // Rig-driven clips stand on y = 0. Anything else is put on the ground by its lowest point.
        if main.motion.figure().rig.is_none() {
            self.floor = at_start.min.y.min(0.0);
        }
        // A sequence of climbs or falls would leave the ground out of sight, so it comes along.
        let Range { start, end } = GROUND_CATCHES_UP;
        let progress = f32::inverse_lerp(start, end, self.root.y.abs() / self.scale);
        self.floor += self.root.y * progress.clamp(0.0, 1.0);
    }

    fn measure_instances(&self) -> Bounds {
        self.instances
            .iter()
            .filter_map(|instance| instance.posed.bounds())
            .reduce(Bounds::union)
            .unwrap_or(Bounds::HUMAN.shifted(self.root))
    }

    fn find_interest(&self, selected: &Actor) -> Bounds {
        let moving_textures = self
            .instances
            .iter()
            .filter_map(MeshInstance::moving_texture_bounds)
            .reduce(Bounds::union);
        moving_textures
            .or_else(|| self.small_moving_part(selected))
            .unwrap_or(self.bounds)
    }

    /// The box round the bones that move, if they are a small part of a large skeleton.
    fn small_moving_part(&self, selected: &Actor) -> Option<Bounds> {
        let bound = selected.motion.bound()?;
        if bound.figure.rig.is_some() || bound.figure.skeleton.len() <= MANY_BONES {
            return None;
        }
        let part = Bounds::of(bound.driven_bones().map(|bone| self.bones[bone]))?;
        if SMALL_PART.contains(&(part.size() / self.bounds.size())) {
            Some(part.grown(part.size() * SMALL_PART_MARGIN))
        } else {
            None
        }
    }

    /// Adds the selected actor as it is a little before and after `time`.
    fn add_onion_skins(&mut self, scene: &Scene, time: f32, view: &ViewOptions) {
        let actor = &scene.actors()[view.selection.actor];
        let duration = scene.actors()[ActorIndex::MAIN].motion.timing().duration;
        let mut poses = ScenePose::default();
        for step in ONION_STEPS {
            let then = time + step * ONION_STEP_SECONDS;
            if !(0.0..=duration).contains(&then) {
                continue;
            }
            let colour = if step < 0.0 {
                view.palette.companion
            } else {
                view.palette.accent
            };
            poses.solve(scene, then);
            for mut instance in MeshInstance::untinted(actor, &poses[view.selection.actor], view) {
                instance.ghost = Some(with_alpha(colour, ONION_OPACITY / step.abs()));
                self.instances.push(instance);
            }
        }
    }

    /// Adds the marks round the selected actor, whose pose is `pose`.
    fn add_guides(&mut self, scene: &Scene, time: f32, pose: &ActorPose, view: &ViewOptions) {
        let actor = &scene.actors()[view.selection.actor];
        let root = view.look.upright() * pose.root();
        // With no mesh at all, the root and its path are all that there is to see.
        let is_bare = self.instances.is_empty() && actor.is_shown_at(time);
        if (view.look.path || is_bare) && !actor.motion.timing().is_pose() {
            let path = RootPath::new(actor, pose.time, root, self.scale, view.palette);
            path.draw(&mut self.ground_marks);
        }
        let clip = actor.motion.bound().map(|bound| &bound.clip);
        if is_bare && clip.is_some_and(|clip| !clip.curves.is_empty()) {
            self.add_location(root, "root");
        }

        let mut guides = Guides {
            marks: &mut self.top_marks,
            figure: actor.motion.figure(),
            bones: &self.bones,
            scale: self.scale,
            view,
        };
        if view.look.bones {
            guides.add_bones();
        }
        if view.look.ik {
            guides.add_ik_goals(&pose.pose, root);
        }
        if view.look.trail {
            guides.add_trail(scene, time);
        }
        if view.look.points
            && let Some(clip) = clip
        {
            for (point, place) in clip.points.iter().zip(&pose.pose.points) {
                self.add_location(root * *place, &clip.tracks[point.track].name);
            }
        }
    }
}
