//! A solid figure made from a skeleton, for clips that have no model.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::anim::{Joint, Material, Mesh, Skeleton, Surface, Vertex};
use crate::families::fox::built_in::{HUMAN, PES};

/// Points of an outline: how far along the part, from 0 to 1, and the radius there.
type Outline = &'static [[f32; 2]];

const BALL: Outline = &[
    [0.0, 0.0],
    [0.0, 0.55],
    [0.25, 1.0],
    [0.75, 1.0],
    [1.0, 0.55],
    [1.0, 0.0],
];
const ROD: Outline = &[
    [0.0, 0.0],
    [0.0, 1.0],
    [0.3, 1.0],
    [0.8, 0.85],
    [1.0, 0.8],
    [1.0, 0.0],
];
const MUSCLE: Outline = &[
    [0.0, 0.0],
    [0.01, 0.7],
    [0.14, 1.0],
    [0.4, 1.0],
    [0.82, 0.68],
    [0.97, 0.62],
    [0.99, 0.0],
];
const PELVIS: Outline = &[
    [0.0, 0.0],
    [0.0, 0.45],
    [0.3, 1.0],
    [0.62, 1.02],
    [0.98, 0.82],
    [1.0, 0.0],
];
const CHEST: Outline = &[
    [0.0, 0.0],
    [0.0, 0.7],
    [0.2, 0.82],
    [0.6, 1.0],
    [0.86, 1.02],
    [0.97, 0.55],
    [1.0, 0.0],
];
const HEAD: Outline = &[
    [0.0, 0.0],
    [0.0, 0.45],
    [0.22, 0.85],
    [0.55, 1.02],
    [0.84, 0.98],
    [1.0, 0.5],
    [1.0, 0.0],
];
const JOINT_SHADE: u8 = 150;
const VISOR_SHADE: u8 = 70;

struct Modeller<'a> {
    skeleton: &'a Skeleton,
    mesh: Mesh,
}

pub fn build(skeleton: &Skeleton) -> Mesh {
    let joints = skeleton
        .rest_pose()
        .iter()
        .enumerate()
        .map(|(bone, rest)| Joint {
            bone: Some(bone),
            inverse_bind: rest.inverse().matrix(),
        });
    let surfaces = vec![Surface {
        indices: Vec::new(),
        group: 0,
        material: 0,
    }];
    let mut modeller = Modeller {
        skeleton,
        mesh: Mesh {
            joints: joints.collect(),
            surfaces,
            materials: vec![Material::default()],
            ..Mesh::default()
        },
    };
    let own_bones = |standard: &Skeleton, count: usize| {
        standard
            .bones()
            .iter()
            .take(count)
            .map(|bone| skeleton.find(bone.hash?))
            .collect::<Option<Vec<_>>>()
    };
    match (
        own_bones(&HUMAN.skeleton, 53).as_deref(),
        own_bones(&PES.skeleton, 20).as_deref(),
    ) {
        (Some(&[waist, spine, chest, neck, head, ref rest @ ..]), _) => {
            let (limbs, fingers) = rest.split_at(16);
            modeller.trunk([waist, spine, chest, neck, head]);
            limbs
                .as_chunks()
                .0
                .iter()
                .take(2)
                .for_each(|arm| modeller.arm(*arm, true));
            limbs
                .as_chunks()
                .0
                .iter()
                .skip(2)
                .for_each(|&[thigh, shin, foot, toe]| modeller.leg([thigh, shin, foot], Some(toe)));
            fingers.iter().for_each(|finger| modeller.finger(*finger));
        }
        (
            _,
            Some(
                &[
                    _,
                    pelvis,
                    a,
                    b,
                    c,
                    d,
                    e,
                    f,
                    belly,
                    chest,
                    neck,
                    head,
                    ref arms @ ..,
                ],
            ),
        ) => {
            modeller.trunk([pelvis, belly, chest, neck, head]);
            arms.as_chunks()
                .0
                .iter()
                .for_each(|arm| modeller.arm(*arm, false));
            [[a, b, c], [d, e, f]]
                .into_iter()
                .for_each(|leg| modeller.leg(leg, None));
        }
        _ => modeller.any_skeleton(),
    }
    modeller.mesh.settle();
    modeller.mesh
}

impl Modeller<'_> {
    fn at(&self, bone: usize) -> Vec3 {
        self.skeleton.model_space(bone).translation.into()
    }

    fn children(&self, bone: usize) -> Vec<usize> {
        (0..self.skeleton.len())
            .filter(|child| self.skeleton.parent(*child) == Some(bone))
            .collect()
    }

    fn trunk(&mut self, [pelvis, belly, chest, neck, head]: [usize; 5]) {
        let (waist, up, front) = (self.at(belly), Vec3::Y, Vec3::Z);
        self.turn(
            pelvis,
            [
                waist - up * 0.19 + front * 0.012,
                waist + up * 0.045 + front * 0.012,
            ],
            PELVIS,
            [0.158, 0.108],
            255,
        );
        self.turn(
            belly,
            [
                waist - up * 0.04 + front * 0.012,
                self.at(chest) + up * 0.07 + front * 0.012,
            ],
            BALL,
            [0.122, 0.092],
            JOINT_SHADE,
        );
        self.turn(
            chest,
            [
                self.at(chest) - up * 0.035 + front * 0.015,
                self.at(neck) + front * 0.005,
            ],
            CHEST,
            [0.168, 0.114],
            255,
        );
        self.turn(
            neck,
            [
                self.at(neck) - up * 0.04,
                self.at(head) + up * 0.04 + front * 0.015,
            ],
            ROD,
            [0.048, 0.05],
            JOINT_SHADE,
        );
        let chin = self.at(head) - up * 0.035 + front * 0.055;
        self.turn(
            head,
            [chin, chin + up * 0.235 - front * 0.035],
            HEAD,
            [0.079, 0.096],
            255,
        );
        // A visor shows which way it looks.
        let eyes = chin + up * 0.135 + front * 0.034;
        self.turn(
            head,
            [eyes - up * 0.024, eyes + up * 0.024],
            BALL,
            [0.07, 0.052],
            VISOR_SHADE,
        );
    }

    fn arm(&mut self, [_, upper, lower, hand]: [usize; 4], has_fingers: bool) {
        let along = (self.at(hand) - self.at(lower)).normalize_or(Vec3::X);
        [(upper, 0.056), (lower, 0.036), (hand, 0.025)]
            .into_iter()
            .for_each(|(bone, radius)| self.ball(bone, radius));
        self.turn(
            upper,
            [self.at(upper), self.at(lower)],
            MUSCLE,
            [0.05, 0.05],
            255,
        );
        self.turn(
            lower,
            [self.at(lower), self.at(hand)],
            MUSCLE,
            [0.04, 0.042],
            255,
        );
        let palm = self.at(hand) + Vec3::Y * 0.004;
        self.turn(
            hand,
            [
                palm,
                palm + along * if has_fingers { 0.1 } else { 0.17 } + Vec3::Y * 0.01,
            ],
            BALL,
            [0.019, 0.044],
            255,
        );
    }

    fn leg(&mut self, [thigh, shin, foot]: [usize; 3], toe: Option<usize>) {
        [(thigh, 0.066), (shin, 0.052), (foot, 0.036)]
            .into_iter()
            .for_each(|(bone, radius)| self.ball(bone, radius));
        self.turn(
            thigh,
            [self.at(thigh), self.at(shin)],
            MUSCLE,
            [0.078, 0.083],
            255,
        );
        self.turn(
            shin,
            [self.at(shin), self.at(foot)],
            MUSCLE,
            [0.054, 0.058],
            255,
        );
        let (heel, ball) = (
            self.at(foot) + Vec3::new(0.0, -0.058, -0.065),
            self.at(foot) + Vec3::new(0.0, -0.078, 0.16),
        );
        self.turn(foot, [heel, ball], MUSCLE, [0.05, 0.05], 255);
        self.turn(
            toe.unwrap_or(foot),
            [ball - Vec3::Z * 0.04, ball + Vec3::new(0.0, -0.008, 0.06)],
            BALL,
            [0.04, 0.024],
            255,
        );
    }

    fn finger(&mut self, bone: usize) {
        let onwards = || {
            self.skeleton.parent(bone).map_or(Vec3::ZERO, |parent| {
                (self.at(bone) - self.at(parent)) * 0.85
            })
        };
        let tip = self
            .children(bone)
            .first()
            .map_or_else(|| self.at(bone) + onwards(), |child| self.at(*child));
        let overlap = (tip - self.at(bone)).normalize_or_zero() * 0.004;
        self.turn(
            bone,
            [self.at(bone) - overlap, tip + overlap],
            ROD,
            [0.0105, 0.0105],
            255,
        );
    }

    fn any_skeleton(&mut self) {
        let size = super::Bounds::of((0..self.skeleton.len()).map(|bone| self.at(bone)))
            .filter(|bounds| bounds.min != bounds.max)
            .map_or(1.0, super::Bounds::size);
        for bone in 0..self.skeleton.len() {
            let tips: Vec<Vec3> = self
                .children(bone)
                .into_iter()
                .map(|child| self.at(child))
                .collect();
            let radius =
                |tip: &Vec3| (tip.distance(self.at(bone)) * 0.16).clamp(size * 0.004, size * 0.022);
            let radii: Vec<f32> = tips.iter().map(radius).collect();
            self.ball(
                bone,
                radii
                    .iter()
                    .fold(size * 0.006, |widest, radius| radius.max(widest))
                    * 0.85,
            );
            tips.into_iter().zip(radii).for_each(|(tip, radius)| {
                self.turn(bone, [self.at(bone), tip], MUSCLE, [radius; 2], 255)
            });
        }
    }

    fn ball(&mut self, bone: usize, radius: f32) {
        self.turn(
            bone,
            [
                self.at(bone) - Vec3::Y * radius,
                self.at(bone) + Vec3::Y * radius,
            ],
            BALL,
            [radius; 2],
            JOINT_SHADE,
        );
    }

    /// Turns `outline` about the line between `ends`, as on a lathe. `radii` are across the body, and front to back;
    /// for a part that points forward, the second is its height.
    fn turn(&mut self, bone: usize, ends: [Vec3; 2], outline: Outline, radii: [f32; 2], shade: u8) {
        let Some(axis) = (ends[1] - ends[0]).try_normalize() else {
            return;
        };
        let across = axis
            .cross(if axis.z.abs() > 0.8 { Vec3::Y } else { Vec3::Z })
            .normalize();
        let (sides, roundings) = if radii[0] < 0.015 { (8, 1) } else { (18, 2) };
        let outline = (0..roundings).fold(
            outline.iter().copied().map(Vec2::from).collect(),
            |outline: Vec<Vec2>, _| cut_corners(&outline),
        );
        let first = self.mesh.vertices.len() as u32;
        for point in &outline {
            self.mesh.vertices.extend((0..sides).map(|side| {
                let round = Vec2::from_angle(TAU * side as f32 / sides as f32)
                    * Vec2::from(radii)
                    * point.y;
                let position = ends[0].lerp(ends[1], point.x)
                    + across * round.x
                    + axis.cross(across) * round.y;
                // Normals come from the faces, but at the poles those have no area.
                let normal = if point.y == 0.0 {
                    axis * (point.x - 0.5)
                } else {
                    Vec3::ZERO
                };
                Vertex {
                    colour: [shade, shade, shade, 255],
                    ..Vertex::rigid(position, normal, bone as u16)
                }
            }));
        }
        let quads = (0..outline.len() as u32 - 1).flat_map(|ring| {
            (0..sides)
                .map(move |side| [side, (side + 1) % sides].map(|side| first + ring * sides + side))
        });
        self.mesh.surfaces.iter_mut().take(1).for_each(|surface| {
            surface.indices.extend(
                quads
                    .clone()
                    .flat_map(|[a, b]| [a, b, b + sides, a, b + sides, a + sides]),
            )
        });
    }
}

/// Rounds a line by Chaikin's rule, keeping its ends.
fn cut_corners(points: &[Vec2]) -> Vec<Vec2> {
    let inner = points
        .array_windows()
        .flat_map(|[a, b]| [a.lerp(*b, 0.25), a.lerp(*b, 0.75)])
        .skip(1)
        .take((2 * points.len()).saturating_sub(4));
    points
        .first()
        .copied()
        .into_iter()
        .chain(inner)
        .chain(points.last().copied())
        .collect()
}
