//! Skinned meshes as three-d geometry, so that any of its materials can draw them.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec3A};
use three_d::{
    AxisAlignedBoundingBox, ColorTexture, Context, CoreError, DepthTexture, Effect, Geometry,
    GeometryId, Light, Material, Program, RenderStates, Viewer,
};

use super::convert::{mat4, vec3};
use super::mesh::GpuMesh;
use crate::anim::{AlphaUse, Transform};
use crate::render::instance::MeshInstance;

const VERTEX_SHADER: &str = include_str!("../../../shaders/skin.vert");
/// three-d caches programs by id, and leaves the low numbers to its users.
const SKINNED: GeometryId = GeometryId(1);

/// An instance with its uploaded mesh.
pub struct Model<'a> {
    pub instance: &'a MeshInstance,
    pub mesh: Arc<GpuMesh>,
    context: &'a Context,
    /// The point of world space that is drawn at the origin.
    origin: Vec3,
}

/// One surface of a model, posed on the GPU.
#[derive(Clone, Copy)]
pub struct SkinnedSurface<'a> {
    model: &'a Model<'a>,
    /// Its position among the surfaces of the mesh.
    surface: usize,
}

impl<'a> Model<'a> {
    pub fn new(
        context: &'a Context,
        instance: &'a MeshInstance,
        mesh: Arc<GpuMesh>,
        origin: Vec3,
    ) -> Self {
        Self {
            instance,
            mesh,
            context,
            origin,
        }
    }

    /// Poses the mesh, and returns the surfaces that are shown.
    ///
    /// Instances share their mesh, so the surfaces must be drawn before another model is posed.
    pub fn pose(&self) -> Vec<SkinnedSurface<'_>> {
        self.mesh.set_pose(self.instance);
        let posed = &self.instance.posed;
        let has_textures = self.instance.has_textures;
        let drawn = posed
            .mesh
            .drawn_surfaces(|surface| posed.shows(surface), has_textures);
        let surfaces = drawn.into_iter();
        surfaces
            .map(|surface| SkinnedSurface {
                model: self,
                surface,
            })
            .collect()
    }

    /// Whether the material at that `position` is drawn with its textures. One whose texture moves
    /// always is, as the clip would otherwise show nothing.
    pub fn is_textured(&self, position: usize) -> bool {
        self.instance.has_textures || self.instance.uv_matrices[position].is_some()
    }

    fn matrix(&self) -> Mat4 {
        let root = self.instance.posed.root;
        let translation = root.translation - Vec3A::from(self.origin);
        Transform {
            translation,
            ..root
        }
        .matrix()
    }
}

impl SkinnedSurface<'_> {
    /// The position of its material among those of the mesh.
    pub fn material(&self) -> usize {
        self.model.instance.posed.mesh.surfaces[self.surface].material
    }

    /// What its alpha does. A surface that is drawn without its texture is solid.
    pub fn alpha(&self) -> AlphaUse {
        let material = &self.model.instance.posed.mesh.materials[self.material()];
        if self.model.is_textured(self.material()) && material.base_image().is_some() {
            material.alpha
        } else {
            AlphaUse::Blended
        }
    }

    /// Fails if the driver cannot compile `material` for skinned surfaces.
    ///
    /// three-d compiles a program when it is first drawn with, which is too late to report that.
    pub fn check_material(
        context: &Context,
        material: &dyn Material,
        lights: &[&dyn Light],
    ) -> Result<(), CoreError> {
        let fragment_shader = material.fragment_shader_source(lights);
        Program::from_source(context, VERTEX_SHADER, &fragment_shader)?;
        Ok(())
    }
}

#[expect(
    clippy::expect_used,
    reason = "every material has passed `check_material`"
)]
impl Geometry for SkinnedSurface<'_> {
    fn id(&self) -> GeometryId {
        SKINNED
    }

    fn vertex_shader_source(&self) -> String {
        VERTEX_SHADER.into()
    }

    fn draw(&self, viewer: &dyn Viewer, program: &Program, states: RenderStates) {
        let mesh = &self.model.mesh;
        program.use_uniform("viewProjection", viewer.projection() * viewer.view());
        program.use_uniform("modelMatrix", mat4(self.model.matrix()));
        mesh.bind(program);
        program.draw_elements(states, viewer.viewport(), &mesh.surfaces[self.surface]);
    }

    fn render_with_material(
        &self,
        material: &dyn Material,
        viewer: &dyn Viewer,
        lights: &[&dyn Light],
    ) {
        three_d::render_with_material(self.model.context, viewer, self, material, lights)
            .expect("the material compiles");
    }

    fn render_with_effect(
        &self,
        effect: &dyn Effect,
        viewer: &dyn Viewer,
        lights: &[&dyn Light],
        colour: Option<ColorTexture>,
        depth: Option<DepthTexture>,
    ) {
        let context = self.model.context;
        three_d::render_with_effect(context, viewer, self, effect, lights, colour, depth)
            .expect("the effect compiles");
    }

    /// An estimate of the box round the whole model.
    fn aabb(&self) -> AxisAlignedBoundingBox {
        let Some(bounds) = self.model.instance.posed.bounds() else {
            return AxisAlignedBoundingBox::EMPTY;
        };
        let bounds = bounds.shifted(-self.model.origin);
        AxisAlignedBoundingBox::new_with_positions(&[vec3(bounds.min), vec3(bounds.max)])
    }
}
