mod generated;
mod keys;
mod limbs;
mod losses;
mod reshaping;
mod samples;
mod support;
