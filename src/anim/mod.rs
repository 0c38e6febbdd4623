//! The one model of clips, skeletons, rigs and meshes, and the one function that turns them into a pose.
//!
//! Time is in seconds. *Clip space* is where a clip was authored; *root space* rides on its root.

mod bound_clip;
mod branch;
mod clip;
mod cursor;
mod curve;
mod euler;
mod figure;
mod help;
mod ik;
mod mesh;
mod mirror;
mod mixer;
mod pose;
mod rig;
mod skeleton;
mod solve;
mod transform;

pub use bound_clip::BoundClip;
pub use branch::Branch;
pub use clip::{Clip, Event, MotionPoint, Span, Target, Timing, Track, UvAnimation};
pub use curve::{Curve, CurveKind, Interpolation};
pub use euler::ContinuousEuler;
pub use figure::{Figure, Side};
pub use help::{HelpBone, HelpRule, Slide};
pub use mesh::{
    Image, Joint, Material, Mesh, MeshGroup, SecondPass, Surface, Texture, Vertex, Wrap,
};
pub use mixer::Mixer;
pub use pose::{Layered, Motion, Pose, PoseOptions, RootMode};
pub use rig::{Drive, LimbDrive, LimbKind, Mask, Rig, RigUnit};
pub use skeleton::{Bone, Skeleton, SkeletonError};
pub use transform::Transform;

#[cfg(test)]
mod tests;
