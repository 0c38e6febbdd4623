//! Finds the actor that is under the pointer.

use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::instance::MeshInstance;
use super::view_options::{ActorStyle, ViewOptions};
use crate::scene::{ActorId, PosedMesh, Scene, ScenePose};

struct Ray {
    origin: Vec3,
    direction: Vec3,
}

/// The nearest solid actor at `point`, which runs from -1 to 1 across the picture, with y up.
pub fn actor_at(
    scene: &Scene,
    time: f32,
    view: &ViewOptions,
    camera: &Camera,
    point: Vec2,
) -> Option<ActorId> {
    let ray = Ray {
        origin: camera.target() + camera.eye_from_target(),
        direction: (camera.rays() * point.extend(1.0)).normalize(),
    };
    let poses = ScenePose::of(scene, time);
    let mut nearest = None;
    let mut least_distance = f32::INFINITY;
    for (index, actor) in scene.actors().iter_enumerated() {
        if !actor.is_shown_at(time) || view.style_of(index) == ActorStyle::Ghost {
            continue;
        }
        for instance in MeshInstance::untinted(actor, &poses[index], view) {
            let distance = ray.distance_to_mesh(&instance.posed);
            if distance < least_distance {
                nearest = Some(actor.id);
                least_distance = distance;
            }
        }
    }
    nearest
}

impl Ray {
    /// How far along the ray it first meets the mesh. That is infinite if it never does.
    fn distance_to_mesh(&self, posed: &PosedMesh) -> f32 {
        let vertices = 0..posed.mesh.vertices.len() as u32;
        let positions: Vec<Vec3> = vertices.map(|vertex| posed.position_of(vertex)).collect();
        let mut least = f32::INFINITY;
        for surface in &posed.mesh.surfaces {
            if !posed.shows(surface) {
                continue;
            }
            for triangle in surface.indices.as_chunks::<3>().0 {
                let corners = triangle.map(|vertex| positions[vertex as usize]);
                if let Some(distance) = self.distance_to_triangle(corners) {
                    least = least.min(distance);
                }
            }
        }
        least
    }

    /// Möller and Trumbore's test, for either side of the triangle.
    fn distance_to_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let first_edge = b - a;
        let second_edge = c - a;
        let from_corner = self.origin - a;
        let across_second = self.direction.cross(second_edge);
        let across_first = from_corner.cross(first_edge);
        let determinant = first_edge.dot(across_second);
        let towards_b = from_corner.dot(across_second) / determinant;
        let towards_c = self.direction.dot(across_first) / determinant;
        let distance = second_edge.dot(across_first) / determinant;
        let is_inside = towards_b >= 0.0 && towards_c >= 0.0 && towards_b + towards_c <= 1.0;
        if is_inside && distance >= 0.0 {
            Some(distance)
        } else {
            None
        }
    }
}
