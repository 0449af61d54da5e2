//! Tidelock's picture: scene, rasteriser, window and devices.
//!
//! This crate reads what the simulation publishes and answers only with input. A [`Renderer`] turns a [`Frame`] into a
//! [`Scene`] and draws that into a [`Picture`], with no display. A [`Window`] shows pictures and reports the devices,
//! which [`Actions`] turns into the simulation's inputs.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod adaptive_scale;
mod camera;
mod display;
mod drawing;
mod effects;
mod input;
mod interface;
mod monitors;
mod pick;
mod picture;
mod presentation;
mod raster;
mod renderer;
pub mod scene;
mod thumbnail;
mod window;

pub use adaptive_scale::AdaptiveScale;
pub use camera::*;
pub use display::*;
pub use drawing::*;
pub use effects::Effects;
pub use input::*;
pub use interface::*;
pub use pick::pick;
pub use picture::Picture;
pub use presentation::Presentation;
pub use raster::Rasteriser;
pub use renderer::{Frame, Renderer, shown_time};
pub use scene::{Quality, Scene};
pub use thumbnail::decode_thumbnail;
pub use window::{Window, WindowError};
