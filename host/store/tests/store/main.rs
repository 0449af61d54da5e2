//! Tests of the save files, through the crate's public API.

mod compare;
mod container;
mod disk;
mod fuzz;
mod journal;
mod json;
mod sidecar;
mod slots;
mod support;
mod validate;
