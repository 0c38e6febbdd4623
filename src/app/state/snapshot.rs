//! What the viewport shows at one moment, in a form that later changes do not reach.

use std::sync::Arc;

use glam::Vec2;

use crate::render::{Camera, DrawList, ViewOptions, actor_at};
use crate::scene::{ActorId, Scene};
use crate::sequence::Compiled;

/// All that it takes to draw the viewport at any time of its motion.
pub struct Snapshot {
    pub scene: Scene,
    pub options: ViewOptions,
    /// The sequence that is shown, whose locations are marked.
    pub sequence: Option<Arc<Compiled>>,
    pub camera: Camera,
    /// Whether the camera follows the figure.
    pub follows: bool,
}

impl Snapshot {
    /// The actor at `point` of the picture at `time`. Both ways, that runs from -1 to 1.
    pub fn actor_at(&self, time: f32, point: Vec2) -> Option<ActorId> {
        actor_at(&self.scene, time, &self.options, &self.camera, point)
    }

    /// The picture at `time`, and the camera that would follow the figure there.
    pub fn draw_list_at(&self, time: f32) -> (DrawList, Camera) {
        let mut draw_list = DrawList::new(&self.scene, time, &self.options);
        if let Some(sequence) = &self.sequence {
            for (name, place) in sequence.schedule.locations_at(time.into()) {
                draw_list.add_location(place, name);
            }
        }
        let mut camera = self.camera;
        if self.follows {
            camera.anchor = draw_list.root;
        }
        (draw_list, camera)
    }
}
