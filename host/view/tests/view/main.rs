//! Tests of the picture and of input. None needs a display.

mod actions;
mod hostile;
mod interface;
mod stage;
mod world;
