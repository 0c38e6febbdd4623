//! Draws a stage into a picture of its own, so that smoothing and depth never depend on the window's settings.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, Vec4};
use three_d::context::{self as gl, HasContext};
use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, CoreError, DepthTest,
    Interpolation, Mipmap, Program, RenderStates, RenderTargetMultisample, ScissorBox, Texture2D,
    VertexBuffer, Viewport, WriteMask,
};

use super::instance::MeshInstance;
use super::marks::Marks;
use super::palette::with_alpha;
use super::upload::{GpuMesh, plain_texture};
use super::{Camera, Colour, DrawList};
use crate::anim::{BlendFactor, BlendFactors, Image, Mesh};

const SHADOW_SIZE: u32 = 512;
const SAMPLES: i32 = 4;
/// Towards the light that casts the shadow: high, so that the shadow stays by the feet.
const SUN: Vec3 = Vec3::new(-0.3, 0.9, 0.32);
/// Towards the light that shades the figure, as the camera sees it.
const KEY_LIGHT: Vec3 = Vec3::new(-0.5, 0.62, 0.6);

const UNDER: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR,
    depth_test: DepthTest::Always,
    blend: Blend::Disabled,
    cull: three_d::Cull::None,
};
const OVER: RenderStates = RenderStates {
    blend: Blend::STANDARD_TRANSPARENCY,
    depth_test: DepthTest::LessOrEqual,
    ..UNDER
};
const SOLID: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR_AND_DEPTH,
    ..OVER
};

struct Canvas {
    target: RenderTargetMultisample<[u8; 4], f32>,
    picture: Texture2D,
}

pub struct Renderer {
    context: Context,
    ground: Program,
    surface: Program,
    silhouette: Program,
    marks: Program,
    present: Program,
    shadow_map: Texture2D,
    white: Texture2D,
    /// One triangle that covers the viewport.
    screen: VertexBuffer<[f32; 2]>,
    canvas: Option<Canvas>,
    meshes: Vec<(Arc<Mesh>, GpuMesh)>,
}

fn vec3(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

fn mat3(matrix: Mat3) -> three_d::Mat3 {
    matrix.to_cols_array_2d().into()
}

fn mat4(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

impl Renderer {
    pub fn new(gl: Arc<gl::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        let (screen, skin) = (
            include_str!("../../shaders/screen.vert"),
            include_str!("../../shaders/skin.vert"),
        );
        let white = plain_texture::<[u8; 4]>(&context, [1, 1], Interpolation::Nearest, None);
        white.fill(&[[255u8; 4]]);
        Ok(Self {
            ground: Program::from_source(
                &context,
                screen,
                include_str!("../../shaders/ground.frag"),
            )?,
            surface: Program::from_source(
                &context,
                skin,
                include_str!("../../shaders/surface.frag"),
            )?,
            silhouette: Program::from_source(
                &context,
                skin,
                include_str!("../../shaders/silhouette.frag"),
            )?,
            marks: Program::from_source(
                &context,
                include_str!("../../shaders/marks.vert"),
                include_str!("../../shaders/marks.frag"),
            )?,
            present: Program::from_source(
                &context,
                screen,
                include_str!("../../shaders/present.frag"),
            )?,
            shadow_map: plain_texture::<u8>(
                &context,
                [SHADOW_SIZE; 2],
                Interpolation::Linear,
                Some(Mipmap {
                    max_levels: 4,
                    ..Mipmap::default()
                }),
            ),
            white,
            screen: VertexBuffer::new_with_data(
                &context,
                &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]],
            ),
            context,
            canvas: None,
            meshes: Vec::new(),
        })
    }

    /// Draws into the framebuffer that is bound, within `scissor`. `scale` is pixels per point.
    pub fn paint(
        &mut self,
        draw_list: &DrawList,
        camera: &Camera,
        viewport: Viewport,
        scissor: ScissorBox,
        scale: f32,
    ) {
        let canvas = self.offscreen(|renderer| {
            renderer.draw(draw_list, camera, [viewport.width, viewport.height], scale)
        });
        self.context.set_scissor(scissor);
        self.present.use_texture("picture", &canvas.picture);
        self.present.use_vertex_attribute("corner", &self.screen);
        self.present.draw_arrays(UNDER, viewport, 3);
        self.canvas = Some(canvas);
    }

    pub fn picture(
        &mut self,
        draw_list: &DrawList,
        camera: &Camera,
        size: [u32; 2],
        scale: f32,
    ) -> Image {
        let canvas = self.offscreen(|renderer| renderer.draw(draw_list, camera, size, scale));
        let mut pixels: Vec<[u8; 4]> =
            self.offscreen(|_| canvas.picture.as_color_target(None).read());
        pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        let image = Image {
            width: canvas.picture.width(),
            height: canvas.picture.height(),
            pixels,
        };
        self.canvas = Some(canvas);
        image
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

    fn canvas(&mut self, size: [u32; 2]) -> Canvas {
        // SAFETY: the context is current.
        let [most_samples, longest] = [gl::MAX_SAMPLES, gl::MAX_RENDERBUFFER_SIZE]
            .map(|limit| unsafe { self.context.get_parameter_i32(limit) });
        let size @ [width, height] = size.map(|side| side.clamp(1, longest.max(1) as u32));
        self.canvas
            .take()
            .filter(|canvas| [canvas.picture.width(), canvas.picture.height()] == size)
            .unwrap_or_else(|| Canvas {
                target: RenderTargetMultisample::new(
                    &self.context,
                    width,
                    height,
                    most_samples.clamp(1, SAMPLES) as u32,
                ),
                picture: plain_texture::<[u8; 4]>(
                    &self.context,
                    size,
                    Interpolation::Nearest,
                    None,
                ),
            })
    }

    fn draw(
        &mut self,
        draw_list: &DrawList,
        camera: &Camera,
        size: [u32; 2],
        scale: f32,
    ) -> Canvas {
        // A mesh that only this list still holds will not be drawn again.
        self.meshes.retain(|(mesh, _)| Arc::strong_count(mesh) > 1);
        for instance in &draw_list.instances {
            if self.uploaded(instance).is_none() {
                self.meshes.push((
                    instance.posed.mesh.clone(),
                    GpuMesh::new(&self.context, &instance.posed.mesh),
                ));
            }
        }
        let (canvas, to_light) = (self.canvas(size), self.draw_shadow_map(draw_list));
        let viewport = Viewport::new_at_origo(canvas.picture.width(), canvas.picture.height());
        let camera = Camera {
            aspect: viewport.aspect(),
            ..*camera
        };
        let Ok(_) = canvas
            .target
            .clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0))
            .write(|| {
                self.draw_ground(draw_list, &camera, to_light, viewport);
                draw_list
                    .instances
                    .iter()
                    .filter(|instance| instance.ghost.is_none())
                    .for_each(|instance| {
                        self.draw_instance(instance, draw_list.palette.body, &camera, viewport)
                    });
                self.draw_marks(&draw_list.ground_marks, OVER, &camera, viewport, scale);
                draw_list
                    .instances
                    .iter()
                    .filter(|instance| instance.ghost.is_some())
                    .for_each(|instance| {
                        self.draw_instance(instance, draw_list.palette.body, &camera, viewport)
                    });
                self.draw_marks(
                    &draw_list.top_marks,
                    RenderStates {
                        depth_test: DepthTest::Always,
                        ..OVER
                    },
                    &camera,
                    viewport,
                    scale,
                );
                Ok::<(), Infallible>(())
            });
        canvas
            .target
            .resolve_color_to(&canvas.picture.as_color_target(None));
        canvas
    }

    fn uploaded(&self, instance: &MeshInstance) -> Option<&GpuMesh> {
        self.meshes
            .iter()
            .find(|(mesh, _)| Arc::ptr_eq(mesh, &instance.posed.mesh))
            .map(|(_, uploaded)| uploaded)
    }

    /// Returns the matrix from world space into the map.
    fn draw_shadow_map(&self, draw_list: &DrawList) -> Mat4 {
        let (sun, reach) = (SUN.normalize(), draw_list.bounds.size() * 0.62);
        let (right, up) = sun.any_orthonormal_pair();
        let to_light = Mat4::from_mat3(
            Mat3::from_cols(right / reach, up / reach, sun / reach / 4.0).transpose(),
        ) * Mat4::from_translation(-draw_list.bounds.centre());
        let map = self.shadow_map.as_color_target(None);
        let Ok(_) = map.clear(ClearState::color(0.0, 0.0, 0.0, 0.0)).write(|| {
            for (instance, mesh) in draw_list
                .instances
                .iter()
                .filter(|instance| instance.ghost.is_none())
                .filter_map(|instance| Some((instance, self.uploaded(instance)?)))
            {
                mesh.set_pose(instance);
                for (indices, _) in mesh
                    .surfaces
                    .iter()
                    .zip(&instance.posed.mesh.surfaces)
                    .filter(|(_, surface)| instance.posed.shows(surface))
                {
                    self.silhouette
                        .use_uniform("viewProjection", mat4(to_light));
                    mesh.bind(&self.silhouette, false);
                    self.silhouette.draw_elements(
                        UNDER,
                        Viewport::new_at_origo(SHADOW_SIZE, SHADOW_SIZE),
                        indices,
                    );
                }
            }
            Ok::<(), Infallible>(())
        });
        to_light
    }

    fn draw_ground(
        &self,
        draw_list: &DrawList,
        camera: &Camera,
        to_light: Mat4,
        viewport: Viewport,
    ) {
        let (program, palette) = (&self.ground, &draw_list.palette);
        let colours = [
            ("sky", palette.sky),
            ("horizon", palette.horizon),
            ("floor", palette.floor),
            ("line", palette.grid),
            ("x", palette.axes[0]),
            ("z", palette.axes[2]),
        ];
        colours.into_iter().for_each(|(name, colour)| {
            program.use_uniform(
                &format!("{name}Colour"),
                vec3(with_alpha(colour, 1.0).truncate()),
            )
        });
        program.use_uniform("eye", vec3(camera.target() + camera.eye_from_target()));
        program.use_uniform("rays", mat3(camera.rays()));
        program.use_uniform("centre", vec3(camera.target().with_y(draw_list.floor)));
        program.use_uniform("cell", 10f32.powf((draw_list.scale * 0.7).log10().round()));
        program.use_uniform("extent", (camera.distance * 3.0).max(draw_list.scale * 4.0));
        program.use_uniform("shadowStrength", palette.shadow);
        program.use_uniform("toLight", mat4(to_light));
        program.use_texture("shadowMap", &self.shadow_map);
        program.use_vertex_attribute("corner", &self.screen);
        program.draw_arrays(UNDER, viewport, 3);
    }

    fn draw_instance(
        &self,
        instance: &MeshInstance,
        neutral: Colour,
        camera: &Camera,
        viewport: Viewport,
    ) {
        let (program, Some(mesh)) = (&self.surface, self.uploaded(instance)) else {
            return;
        };
        mesh.set_pose(instance);
        program.use_uniform("viewProjection", mat4(camera.view_projection()));
        program.use_uniform("eye", vec3(camera.target() + camera.eye_from_target()));
        program.use_uniform("keyLight", vec3(camera.axes() * KEY_LIGHT.normalize()));
        // A ghost lays down its depth first, so that only its nearest skin shows.
        let depth_only = instance.ghost.map(|_| RenderStates {
            write_mask: WriteMask::DEPTH,
            ..SOLID
        });
        for states in depth_only.into_iter().chain([SOLID]) {
            for ((surface, indices), _) in instance
                .posed
                .mesh
                .surfaces
                .iter()
                .zip(&mesh.surfaces)
                .zip(&instance.posed.mesh.surfaces)
                .filter(|(_, surface)| instance.posed.shows(surface))
            {
                let (Some(material), Some([base, second])) = (
                    instance.posed.mesh.materials.get(surface.material),
                    mesh.images.get(surface.material),
                ) else {
                    continue;
                };
                let draw = |image: Option<&Texture2D>,
                            colour: Vec4,
                            is_second: bool,
                            states: RenderStates| {
                    let uv =
                        instance.uv_matrices[surface.material].unwrap_or([Affine2::IDENTITY; 2]);
                    program.use_uniform("uvMatrix", mat3(uv[usize::from(is_second)].into()));
                    program.use_uniform("baseColour", three_d::Vec4::from(colour.to_array()));
                    program.use_uniform("flatness", if image.is_some() { 0.6 } else { 0.0 });
                    program.use_texture("image", image.unwrap_or(&self.white));
                    mesh.bind(program, is_second);
                    program.draw_elements(states, viewport, indices);
                };
                let stated = material
                    .colour
                    .map_or(Vec4::ONE, |[red, green, blue, alpha]| {
                        with_alpha([red, green, blue], f32::from(alpha) / 255.0)
                            .max(Vec4::splat(0.3))
                    });
                draw(
                    base.as_ref(),
                    instance.ghost.unwrap_or(if base.is_some() {
                        stated
                    } else {
                        stated * with_alpha(neutral, 1.0)
                    }),
                    false,
                    states,
                );
                if let Some((image, pass)) = second
                    .as_ref()
                    .zip(material.second.as_ref())
                    .filter(|_| instance.ghost.is_none())
                {
                    draw(
                        Some(image),
                        Vec4::ONE,
                        true,
                        RenderStates {
                            blend: blend(pass.blend),
                            ..OVER
                        },
                    );
                }
            }
        }
    }

    fn draw_marks(
        &self,
        marks: &Marks,
        states: RenderStates,
        camera: &Camera,
        viewport: Viewport,
        scale: f32,
    ) {
        let corners = marks.corners(
            camera.view_projection(),
            Vec2::new(viewport.width as f32, viewport.height as f32),
            scale,
        );
        if corners.positions.is_empty() {
            return;
        }
        let [positions, colours] = [&corners.positions, &corners.colours]
            .map(|data| VertexBuffer::new_with_data(&self.context, data));
        let shapes = VertexBuffer::new_with_data(&self.context, &corners.shapes);
        self.marks.use_vertex_attribute("position", &positions);
        self.marks.use_vertex_attribute("colour", &colours);
        self.marks.use_vertex_attribute("shape", &shapes);
        self.marks
            .draw_arrays(states, viewport, corners.positions.len() as u32);
    }
}

/// What lies below a second pass is opaque, so its alpha is 1.
fn multiplier(factor: BlendFactor) -> BlendMultiplierType {
    match factor {
        BlendFactor::Zero | BlendFactor::OneMinusDestinationAlpha => BlendMultiplierType::Zero,
        BlendFactor::One | BlendFactor::DestinationAlpha => BlendMultiplierType::One,
        BlendFactor::SourceColour => BlendMultiplierType::SrcColor,
        BlendFactor::OneMinusSourceColour => BlendMultiplierType::OneMinusSrcColor,
        BlendFactor::SourceAlpha => BlendMultiplierType::SrcAlpha,
        BlendFactor::OneMinusSourceAlpha => BlendMultiplierType::OneMinusSrcAlpha,
        BlendFactor::DestinationColour => BlendMultiplierType::DstColor,
        BlendFactor::OneMinusDestinationColour => BlendMultiplierType::OneMinusDstColor,
    }
}

fn blend(factors: BlendFactors) -> Blend {
    Blend::Enabled {
        source_rgb_multiplier: multiplier(factors.source),
        destination_rgb_multiplier: multiplier(factors.destination),
        source_alpha_multiplier: BlendMultiplierType::Zero,
        destination_alpha_multiplier: BlendMultiplierType::One,
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    }
}
