//! Turns glam's types into three-d's.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

pub fn vec2(vector: Vec2) -> three_d::Vec2 {
    vector.to_array().into()
}

pub fn vec3(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

pub fn vec4(vector: Vec4) -> three_d::Vec4 {
    vector.to_array().into()
}

pub fn mat3(matrix: Mat3) -> three_d::Mat3 {
    matrix.to_cols_array_2d().into()
}

pub fn mat4(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}
