mod editing;
mod example_setup;
mod explaining;
mod limits;
mod posing;
mod replaying;
mod saving;
mod support;
