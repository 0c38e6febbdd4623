//! Any number of actors on one clock: what is drawn, and what can be exported.
//!
//! An [`Actor`] is a character's meshes with a motion. A [`Scene`] holds actors, some of them held
//! by others. A [`ScenePose`] is all of them at one time.
//!
//! The user asks for props, partners and pinned clips with [`ActorRequest`]s. An [`ActorLoader`]
//! finds what they need, and [`AddedActors`] puts them in a scene with the main actor. The
//! characters of a sequence join it as [`SequenceActors`].

mod actor;
mod actors;
mod added;
mod bounds;
mod loading;
mod meshes;
mod posed_mesh;
mod request;
mod scene_pose;
mod sequence_actors;
#[cfg(test)]
mod sequence_tests;
mod stand_in;

pub use actor::{Actor, ActorTime};
pub use actors::{ActorIndex, Scene};
pub use added::{AddedActor, AddedActors};
pub use bounds::Bounds;
pub use loading::{ActorLoader, Lead, LoadedActors};
pub use meshes::CharacterMeshes;
pub use posed_mesh::PosedMesh;
pub use request::{ActorId, ActorRequest, Role};
pub use scene_pose::{ActorPose, ScenePose};
pub use sequence_actors::{SequenceActor, SequenceActors};

#[cfg(test)]
mod tests;
