//! Files and their bytes: ranges of files and of members of containers, change stamps, watching
//! and safe writing. Nothing here knows what the bytes mean.

pub mod atomic;
mod error;
mod identity;
mod members;
mod packing;
mod range_reader;
mod source;
mod unpacked;
mod walk;
mod watch;

pub use bytes::Bytes;
pub use error::ReadError;
pub use identity::{digest, extend_digest, identity_of};
pub use members::Members;
pub use packing::Packing;
pub use range_reader::RangeReader;
pub use source::{Member, Source, read_file};
pub use walk::{ANY_DEPTH, files_with_extension, folder_of, has_extension, walk};
pub use watch::Watchlist;

#[cfg(test)]
mod tests;
