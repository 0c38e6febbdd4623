//! Each kind of change, on the demo and on built archives, and then on retail ones.

mod copying;
mod encoding;
mod help_bones;
mod retail;
mod support;
