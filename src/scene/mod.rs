//! Any number of actors on one clock: what is drawn, and what can be exported.
//!
//! An [`Actor`] is a character's meshes with a motion. A [`Scene`] holds actors, some of them held
//! by others. A [`ScenePose`] is all of them at one time.

mod actor;
mod actors;
mod bounds;
mod meshes;
mod posed_mesh;
mod scene_pose;
mod stand_in;

pub use actor::{Actor, ActorTime};
pub use actors::{ActorIndex, Scene};
pub use bounds::Bounds;
pub use meshes::CharacterMeshes;
pub use posed_mesh::PosedMesh;
pub use scene_pose::{ActorPose, ScenePose};

#[cfg(test)]
mod tests;
