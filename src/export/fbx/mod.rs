//! Binary FBX 7.4, in centimetres with y up.
//!
//! A file is a flat list of objects, and a list of the connections that make a scene of them.
//! Autodesk's SDK passes over what it does not expect without a word, so the records here follow
//! those of files that it is known to read.

mod armature;
mod clock;
mod document;
mod geometry;
mod header;
mod material;
mod objects;
mod record;
mod skin;
mod take;

pub use document::Document;
