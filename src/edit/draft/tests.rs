//! Each kind of change, on the demo and on built archives, and then on retail ones.

mod copying;
mod encoding;
mod retail;
mod support;
