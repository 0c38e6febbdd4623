//! Puts the preview and the pinned clip into a scene, and keeps the camera on it.

use super::Framing;
use crate::anim::PoseOptions;
use crate::app::State;
use crate::render::{ActorStyle, Camera, DrawList, Look, Selection, ViewOptions};
use crate::scene::{ActorIndex, Bounds, Scene};

/// Framing makes room for the figure at these shares of its motion, as well as for how it is now.
const FRAMED_PHASES: [f32; 3] = [0.25, 0.5, 0.75];
/// That room makes the framed box at most this many times the size of the figure.
const MOST_ROOM: f32 = 2.0;

impl State {
    /// What the viewport shows after `laps` whole loops, and how it is drawn.
    fn scene(&self, laps: u32) -> (Scene, ViewOptions) {
        let view = &self.view;
        let look = Look {
            z_up: view.z_up,
            ..self.settings.look
        };
        let mut options = ViewOptions::new(look, self.palette());
        let Some(preview) = &self.preview else {
            return (Scene::default(), options);
        };
        options.selection = Selection {
            actor: ActorIndex::MAIN,
            chain: view.chain(preview),
            bone: view.bone(preview),
        };

        let mut main = preview.actor.clone();
        main.toggled_groups = view.toggled_groups.clone();
        main.options = PoseOptions {
            root: self.settings.root,
            laps,
            mirror: view.mirror,
            points: look.points,
            chain_weights: view.chain_weights(main.motion.figure()),
        };
        let mut scene = Scene::of(main);
        if let Some(pinned) = &view.pinned {
            let main = &scene.actors()[ActorIndex::MAIN];
            let (actor, style) = if view.pinned_as_ghost {
                (pinned.actor.level_with(main), ActorStyle::Ghost)
            } else {
                (pinned.actor.beside(main, look.mesh), ActorStyle::Tinted)
            };
            options.styles.insert(scene.add(actor), style);
        }
        (scene, options)
    }

    /// The picture at `time`, and the camera that would follow the figure there.
    pub fn draw_list_at(&self, time: f32, laps: u32) -> (DrawList, Camera) {
        let (scene, options) = self.scene(laps);
        let mut draw_list = DrawList::new(&scene, time, &options);
        if let Some(editor) = self.shown_editor() {
            for (name, place) in editor.compiled.schedule.locations_at(time.into()) {
                draw_list.add_location(place, name);
            }
        }
        let mut camera = self.view.camera;
        if self.settings.follow {
            camera.anchor = draw_list.root;
        }
        (draw_list, camera)
    }

    /// The picture for this frame. It also moves the camera.
    pub fn draw_list(&mut self) -> DrawList {
        let (draw_list, camera) = self.draw_list_at(self.playback.time, self.playback.laps);
        self.view.camera = camera;
        let [_, height] = self.view.size;
        if self.view.framing != Framing::Keep && height > 0.0 && self.preview.is_some() {
            let reach = self.with_room_to_move(&draw_list);
            self.view.apply_framing(draw_list.interest, reach);
        }
        draw_list
    }

    /// The figure as it is `now`, with room for how it moves, unless that makes it too small to see.
    fn with_room_to_move(&self, now: &DrawList) -> Bounds {
        let timing = self.playback.timing;
        let mut reach = now.interest;
        if timing.is_pose() {
            return reach;
        }
        let (scene, options) = self.scene(self.playback.laps);
        for phase in FRAMED_PHASES {
            let then = DrawList::new(&scene, phase * timing.duration, &options);
            let mut interest = then.interest;
            if self.settings.follow {
                interest = interest.shifted(now.root - then.root);
            }
            let wider = reach.union(interest);
            if wider.size() < MOST_ROOM * now.interest.size() {
                reach = wider;
            }
        }
        reach
    }
}
