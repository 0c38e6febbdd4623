//! What the viewport shows at one moment, in a form that later changes do not reach.

use std::sync::Arc;

use crate::render::{Camera, DrawList, ViewOptions};
use crate::scene::Scene;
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
