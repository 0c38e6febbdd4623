//! The one model of clips, skeletons, rigs and meshes, and the one function that gives a pose.
//!
//! Time is in seconds. *Clip space* is where a clip was authored; *root space* rides on its root.
//!
//! A [`Clip`] holds curves. A [`Figure`] is a [`Skeleton`] with its [`Rig`]. A [`BoundClip`] joins
//! the two, and is the simplest [`Motion`]. [`Pose::solve`] turns any motion into bones.

pub mod blend_space;
mod bound_clip;
mod branch;
mod chain;
mod channel_mirror;
mod channels;
mod clip;
mod cursor;
mod curve;
mod euler;
mod event;
mod figure;
pub mod graph;
mod help;
mod humanoid;
mod ik;
mod image;
mod index;
mod joint_layers;
mod layered;
mod layout;
mod limb_step;
mod loose_bone;
mod material;
mod mesh;
mod mirror;
mod mixer;
mod motion;
mod pose;
mod pose_options;
mod rig;
mod sampling;
mod side;
mod skeleton;
mod socket;
mod solve;
mod timing;
mod track;
mod transform;

pub use bound_clip::{BoundClip, CurveLabel};
pub use branch::Branch;
pub use channel_mirror::ChannelMirror;
pub use clip::{Clip, MotionPoint};
pub use cursor::Cursor;
pub use curve::{Curve, CurveKind, Interpolation};
pub use euler::ContinuousEuler;
pub use event::{Event, Span};
pub use figure::Figure;
pub use help::{HelpBone, HelpRule, Slide};
pub use humanoid::{Humanoid, HumanoidArm, HumanoidLeg};
pub use ik::Limb;
pub use image::Image;
pub(crate) use index::index_type;
pub use index::{BoneIndex, ChainIndex, PerBone, PerChain};
pub use joint_layers::LayerPlace;
pub use layered::Layered;
pub use limb_step::Goal;
pub use material::{
    AlphaUse, BlendFactor, BlendFactors, Layer, LayerBlend, Material, SecondPass, Texture, UvSet,
    Wrap,
};
pub use mesh::{Joint, Mesh, MeshError, MeshGroup, MeshParts, Surface, Vertex};
pub use mixer::Mixer;
pub use motion::Motion;
pub use pose::Pose;
pub use pose_options::{PoseOptions, RootMode};
pub use rig::{Drive, LimbDrive, LimbKind, Mask, MirrorPair, Rig, RigError, RigParts, RigUnit};
pub use side::Side;
pub use skeleton::{Bone, Skeleton, SkeletonError, UpAxis};
pub use socket::{BorrowedPoint, BoundSocket, PointMixer, Socket};
pub use timing::Timing;
pub use track::{Blend, Target, Track, UvTarget};
pub use transform::Transform;

#[cfg(test)]
mod tests;
