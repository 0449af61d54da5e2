//! Tests of the picture and of input. None needs a display.

mod actions;
mod effects;
mod hostile;
mod models;
mod raster;
mod stage;
mod world;
