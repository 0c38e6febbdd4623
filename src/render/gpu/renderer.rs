//! Draws the passes of a picture in order, and puts the result in a window or an image.

use std::sync::Arc;

use three_d::context::{self as gl, HasContext};
use three_d::{Context, CoreError, ScissorBox, Viewport};

use super::canvas::Canvas;
use super::geometry::Model;
use super::ground::GroundPass;
use super::marks::MarkPass;
use super::mesh::MeshCache;
use super::models::ModelPass;
use super::screen::ScreenShader;
use super::shadow::ShadowMap;
use super::states;
use super::tiles::{TileKey, TileStore};
use super::viewpoint::Viewpoint;
use crate::anim::Image;
use crate::render::camera::Camera;
use crate::render::draw_list::DrawList;

const PRESENT_SHADER: &str = include_str!("../../../shaders/present.frag");

/// A driver that has one of these in its name, in lower case, draws on the processor.
const SOFTWARE_DRIVERS: [&str; 5] = [
    "llvmpipe",
    "softpipe",
    "swiftshader",
    "software",
    "basic render",
];

/// All that is kept on the GPU from one picture to the next.
///
/// Its OpenGL context must be current whenever it is used.
pub struct Renderer {
    context: Context,
    canvas: Canvas,
    meshes: MeshCache,
    shadow: ShadowMap,
    ground: GroundPass,
    models: ModelPass,
    marks: MarkPass,
    present: ScreenShader,
    tiles: TileStore,
}

impl Renderer {
    /// Fails if the driver cannot compile the shaders.
    pub fn new(gl: Arc<gl::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            canvas: Canvas::new(&context, [1, 1]),
            meshes: MeshCache::default(),
            shadow: ShadowMap::new(&context)?,
            ground: GroundPass::new(&context)?,
            models: ModelPass::new(&context)?,
            marks: MarkPass::new(&context)?,
            present: ScreenShader::new(&context, PRESENT_SHADER)?,
            tiles: TileStore::new(&context)?,
            context,
        })
    }

    /// Whether there is no graphics card behind the context, so that each picture is slow.
    pub fn is_software(&self) -> bool {
        // SAFETY: the context is current.
        let name = unsafe { self.context.get_parameter_string(gl::RENDERER) }.to_lowercase();
        SOFTWARE_DRIVERS.iter().any(|driver| name.contains(driver))
    }

    /// Draws into `viewport` of the framebuffer that is bound, as far as it is within `scissor`.
    pub fn paint(
        &mut self,
        list: &DrawList,
        camera: &Camera,
        viewport: Viewport,
        scissor: ScissorBox,
        pixels_per_point: f32,
    ) {
        let size = [viewport.width, viewport.height];
        self.offscreen(|renderer| renderer.draw(list, camera, size, pixels_per_point));
        self.context.set_scissor(scissor);
        let program = &self.present.program;
        program.use_texture("picture", &self.canvas.picture);
        self.present.fill(viewport);
    }

    /// Draws an image of `size`, in pixels.
    pub fn picture(
        &mut self,
        list: &DrawList,
        camera: &Camera,
        size: [u32; 2],
        pixels_per_point: f32,
    ) -> Image {
        self.offscreen(|renderer| {
            renderer.draw(list, camera, size, pixels_per_point);
            renderer.canvas.read()
        })
    }

    /// Draws a picture of `size`, in pixels, and keeps it under `key` in place of any before.
    pub fn draw_tile(
        &mut self,
        key: TileKey,
        list: &DrawList,
        camera: &Camera,
        size: [u32; 2],
        pixels_per_point: f32,
    ) {
        self.offscreen(|renderer| renderer.draw(list, camera, size, pixels_per_point));
        self.tiles.keep(&self.context, key, &mut self.canvas);
    }

    /// Shows a kept picture as `paint` would, with its top corners rounded by `radius` pixels.
    pub fn paint_tile(&self, key: TileKey, viewport: Viewport, scissor: ScissorBox, radius: f32) {
        self.context.set_scissor(scissor);
        self.tiles.show(key, viewport, radius);
    }

    pub fn forget_tile(&mut self, key: TileKey) {
        self.tiles.forget(key);
    }

    /// Leaves the same framebuffer bound after `work` as before, for whoever draws next.
    fn offscreen<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        // SAFETY: the context is current.
        let bound = unsafe {
            self.context
                .get_parameter_framebuffer(gl::DRAW_FRAMEBUFFER_BINDING)
        };
        let result = work(self);
        // SAFETY: the framebuffer is one that this context had bound.
        unsafe { self.context.bind_framebuffer(gl::FRAMEBUFFER, bound) };
        result
    }

    /// Leaves the picture of `list` in the canvas.
    fn draw(&mut self, list: &DrawList, camera: &Camera, size: [u32; 2], pixels_per_point: f32) {
        if self.canvas.wanted_size != size {
            self.canvas = Canvas::new(&self.context, size);
        }
        let viewpoint = Viewpoint::new(camera, self.canvas.viewport());
        self.models.lights.turn_with(camera);

        self.meshes.drop_unused();
        let mut solids = Vec::new();
        let mut ghosts = Vec::new();
        for instance in &list.instances {
            let mesh = self
                .meshes
                .get_or_upload(&self.context, &instance.posed.mesh);
            let model = Model::new(&self.context, instance, mesh, viewpoint.origin);
            match instance.ghost {
                Some(colour) => ghosts.push((model, colour)),
                None => solids.push(model),
            }
        }

        self.shadow
            .draw(&solids, list.bounds.shifted(-viewpoint.origin));
        self.canvas.redraw(|| {
            self.ground.draw(list, &self.shadow, &viewpoint);
            for model in &solids {
                self.models.draw_solid(model, &list.palette, &viewpoint);
            }
            for model in &solids {
                self.models.draw_overlays(model, &list.palette, &viewpoint);
            }
            self.marks.draw(
                &list.ground_marks,
                states::OVER,
                &viewpoint,
                pixels_per_point,
            );
            for (model, colour) in &ghosts {
                self.models
                    .draw_ghost(model, *colour, &list.palette, &viewpoint);
            }
            self.marks.draw(
                &list.top_marks,
                states::ON_TOP,
                &viewpoint,
                pixels_per_point,
            );
        });
    }
}
