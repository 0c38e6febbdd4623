//! Fox files, from their bytes to a pose.

mod choosing;
mod help_bones;
mod pes;
mod playing;
mod sockets;
