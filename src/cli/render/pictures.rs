//! Draws a scene as the arguments ask, with a camera that follows the main actor.

use std::io::Write;

use super::arguments::Arguments;
use crate::anim::{Image, RootMode};
use crate::cli::progress_bar::with_progress;
use crate::cli::session::Failure;
use crate::export::picture::{self, GIF_FRAMES_AT_A_TIME, GifWriter};
use crate::render::{Camera, DrawList, Look, Renderer, ViewOptions};
use crate::scene::{Actor, ActorIndex, AddedActors, Bounds, Scene};

/// All that the pictures of one scene have in common.
struct Pictures {
    scene: Scene,
    view: ViewOptions,
    camera: Camera,
    size: [u32; 2],
}

/// Makes the scene in which `main` moves as the arguments ask, and `added` join it.
pub fn scene_of(mut main: Actor, added: &AddedActors, arguments: &Arguments) -> Scene {
    main.options.root = arguments.root;
    main.options.mirror = arguments.mirror;
    added.scene_with(main, true)
}

/// Draws `scene` at the moment that the arguments ask for.
pub fn still(
    renderer: &mut Renderer,
    scene: Scene,
    arguments: &Arguments,
    size: [u32; 2],
) -> Image {
    let motion = &scene.actors()[ActorIndex::MAIN].motion;
    let time = arguments.still_time(motion.timing());
    Pictures::new(scene, arguments, size, &[time]).draw(renderer, time)
}

/// Writes the whole motion of `scene` as a GIF, and holds only a few of its frames at a time.
pub fn write_gif(
    renderer: &mut Renderer,
    scene: Scene,
    arguments: &Arguments,
    size: [u32; 2],
    file: impl Write,
) -> Result<(), Failure> {
    let motion = &scene.actors()[ActorIndex::MAIN].motion;
    let times = picture::gif_times(motion.timing(), [0.0, motion.end()]);
    let pictures = Pictures::new(scene, arguments, size, &times);
    let samples = pictures.draw_all(renderer, &picture::palette_samples(&times));
    let mut writer = GifWriter::new(file, &samples)?;
    with_progress("Drawing", |progress| {
        let batches = times.chunks(GIF_FRAMES_AT_A_TIME);
        progress.start(batches.len());
        for batch in batches {
            writer.add(&pictures.draw_all(renderer, batch))?;
            progress.advance();
        }
        writer.finish()?;
        Ok(())
    })
}

impl Pictures {
    /// Frames the camera so that it takes in `scene` at all of `times`.
    fn new(scene: Scene, arguments: &Arguments, size: [u32; 2], times: &[f32]) -> Self {
        let look = Look {
            textures: !arguments.clay,
            bones: arguments.bones,
            z_up: arguments.z_up,
            path: arguments.sheet || arguments.root != RootMode::InPlace,
            ..Look::default()
        };
        let view = ViewOptions::new(look, arguments.palette());

        let round_root = times
            .iter()
            .map(|time| DrawList::new(&scene, *time, &view))
            .map(|list| list.interest.shifted(-list.root))
            .reduce(Bounds::union);
        let [width, height] = size;
        let mut camera = Camera {
            yaw: arguments.angle.to_radians(),
            aspect: width as f32 / height as f32,
            ..Camera::default()
        };
        camera.frame(round_root.unwrap_or(Bounds::HUMAN));
        Self {
            scene,
            view,
            camera,
            size,
        }
    }

    fn draw(&self, renderer: &mut Renderer, time: f32) -> Image {
        let list = DrawList::new(&self.scene, time, &self.view);
        let camera = Camera {
            anchor: list.root,
            ..self.camera
        };
        renderer.picture(&list, &camera, self.size, 1.0)
    }

    fn draw_all(&self, renderer: &mut Renderer, times: &[f32]) -> Vec<Image> {
        times
            .iter()
            .map(|time| self.draw(renderer, *time))
            .collect()
    }
}
