//! The real window, worked with the mouse and the keyboard, with no display.

mod actors;
mod blending;
mod browsing;
mod characters;
mod comparing;
mod database;
mod editing;
mod exporting;
mod gallery;
mod games;
mod graphs;
mod keeping_work;
mod layout;
mod menus;
mod messages;
mod names;
mod notes;
mod opening;
mod plot;
mod projects;
mod reopening;
mod saving_edits;
mod sequences;
mod trimming;
mod viewport;
mod welcome;
