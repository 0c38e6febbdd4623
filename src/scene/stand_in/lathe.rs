//! Makes round shapes that each ride on one bone, by turning an outline about an axis.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::anim::{
    BoneIndex, Joint, Material, Mesh, MeshGroup, MeshParts, Skeleton, Surface, Vertex,
};

/// The points of an outline. Each is how far along the shape it is, from 0 to 1, and the radius
/// there.
pub type Outline = &'static [[f32; 2]];

pub const BALL: Outline = &[
    [0.0, 0.0],
    [0.0, 0.55],
    [0.25, 1.0],
    [0.75, 1.0],
    [1.0, 0.55],
    [1.0, 0.0],
];
pub const MUSCLE: Outline = &[
    [0.0, 0.0],
    [0.01, 0.7],
    [0.14, 1.0],
    [0.4, 1.0],
    [0.82, 0.68],
    [0.97, 0.62],
    [0.99, 0.0],
];
pub const JOINT_SHADE: u8 = 150;

/// A shape that is thinner than this, such as a finger, needs fewer triangles.
const THIN: f32 = 0.015;
/// A shape points forward if its axis has at least this much of z.
const FORWARD: f32 = 0.8;

/// An outline with its size and brightness.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    outline: Outline,
    /// The first is across the body. The second is front to back, or up for a shape that points
    /// forward.
    radii: Vec2,
    shade: u8,
}

/// How finely a shape is made.
#[derive(Clone, Copy)]
struct Detail {
    sides: u32,
    /// How many times the corners of the outline are cut.
    roundings: usize,
}

/// How finely a whole figure is made.
pub struct Fineness {
    thin: Detail,
    thick: Detail,
}

impl Fineness {
    /// This is smooth when the figure fills the viewport.
    pub const FINE: Self = Self {
        thin: Detail {
            sides: 8,
            roundings: 1,
        },
        thick: Detail {
            sides: 18,
            roundings: 2,
        },
    };
    /// This is smooth in a thumbnail, where each triangle costs more than its few pixels.
    pub const COARSE: Self = Self {
        thin: Detail {
            sides: 4,
            roundings: 0,
        },
        thick: Detail {
            sides: 9,
            roundings: 0,
        },
    };
}

/// A mesh in the making, whose joints are the bones of a skeleton.
pub struct Lathe<'a> {
    pub skeleton: &'a Skeleton,
    fineness: Fineness,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Shape {
    /// A white shape with these two radii.
    pub const fn new(outline: Outline, across: f32, deep: f32) -> Self {
        Self {
            outline,
            radii: Vec2::new(across, deep),
            shade: u8::MAX,
        }
    }

    pub const fn shaded(self, shade: u8) -> Self {
        Self { shade, ..self }
    }
}

impl<'a> Lathe<'a> {
    pub fn new(skeleton: &'a Skeleton, fineness: Fineness) -> Self {
        Self {
            skeleton,
            fineness,
            vertices: Vec::new(),
            indices: Vec::new(),
        }
    }

    /// Where `bone` is at rest.
    pub fn at(&self, bone: BoneIndex) -> Vec3 {
        self.skeleton.model_space(bone).translation.into()
    }

    /// Adds a ball round the start of `bone`.
    pub fn add_ball(&mut self, bone: BoneIndex, radius: f32) {
        let centre = self.at(bone);
        let shape = Shape::new(BALL, radius, radius).shaded(JOINT_SHADE);
        self.add(
            bone,
            centre - Vec3::Y * radius,
            centre + Vec3::Y * radius,
            shape,
        );
    }

    /// Adds `shape` on `bone`, from `start` to `end` in the rest pose. If those are equal it is
    /// left out.
    pub fn add(&mut self, bone: BoneIndex, start: Vec3, end: Vec3, shape: Shape) {
        let Some(axis) = (end - start).try_normalize() else {
            return;
        };
        let reference = if axis.z.abs() > FORWARD {
            Vec3::Y
        } else {
            Vec3::Z
        };
        let across = axis.cross(reference).normalize();
        let deep = axis.cross(across);
        let detail = if shape.radii.x < THIN {
            self.fineness.thin
        } else {
            self.fineness.thick
        };
        let mut outline: Vec<Vec2> = shape.outline.iter().copied().map(Vec2::from).collect();
        for _ in 0..detail.roundings {
            outline = cut_corners(&outline);
        }

        self.join_rings(outline.len() as u32, detail.sides);
        for &Vec2 {
            x: along,
            y: radius,
        } in &outline
        {
            // Normals come from the faces, but at the two ends those have no area.
            let normal = if radius == 0.0 {
                axis * (along - 0.5)
            } else {
                Vec3::ZERO
            };
            for side in 0..detail.sides {
                let direction = Vec2::from_angle(TAU * side as f32 / detail.sides as f32);
                let out = direction * shape.radii * radius;
                let position = start.lerp(end, along) + across * out.x + deep * out.y;
                self.vertices.push(Vertex {
                    colour: [shape.shade, shape.shade, shape.shade, u8::MAX],
                    ..Vertex::rigid(position, normal, bone.0 as u16)
                });
            }
        }
    }

    /// Adds the triangles between the rings of vertices that will be added next.
    fn join_rings(&mut self, ring_count: u32, sides: u32) {
        let first = self.vertices.len() as u32;
        for ring in 0..ring_count - 1 {
            for side in 0..sides {
                let a = first + ring * sides + side;
                let b = first + ring * sides + (side + 1) % sides;
                self.indices
                    .extend([a, b, b + sides, a, b + sides, a + sides]);
            }
        }
    }

    #[expect(clippy::expect_used, reason = "every index in it was made here")]
    pub fn finish(self) -> Mesh {
        let mut joints = Vec::with_capacity(self.skeleton.len());
        for (bone, rest) in self.skeleton.rest_pose().iter_enumerated() {
            joints.push(Joint {
                bone: Some(bone),
                inverse_bind: rest.inverse().matrix(),
            });
        }
        let parts = MeshParts {
            name: String::new(),
            vertices: self.vertices,
            surfaces: vec![Surface {
                indices: self.indices,
                group: 0,
                material: 0,
            }],
            groups: vec![MeshGroup {
                name: String::new(),
                hidden: false,
            }],
            materials: vec![Material::default()],
            joints,
        };
        Mesh::new(parts, self.skeleton).expect("a stand-in is valid")
    }
}

/// Rounds a line by Chaikin's rule, and keeps its ends where they are.
fn cut_corners(points: &[Vec2]) -> Vec<Vec2> {
    let mut rounded = vec![points[0]];
    for [before, corner, after] in points.array_windows() {
        rounded.push(before.lerp(*corner, 0.75));
        rounded.push(corner.lerp(*after, 0.25));
    }
    rounded.push(points[points.len() - 1]);
    rounded
}
