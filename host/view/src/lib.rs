//! Tidelock's picture: scene, rasteriser, interface and window.
//!
//! This crate reads what the simulation publishes and answers only with input. A [`Renderer`] turns a replica, a
//! [`Presentation`] and an [`Overlay`] into a [`Scene`] and draws that into a [`Picture`], with no display. A
//! [`Window`] shows pictures and reports the devices, which [`Actions`] turns into the simulation's inputs.

mod actions;
mod key;
mod overlay;
mod picture;
mod presentation;
mod raster;
mod renderer;
pub mod scene;
mod window;

pub use actions::Actions;
pub use key::{DeviceFrame, Key};
pub use overlay::{ConsoleView, Notice, Overlay};
pub use picture::Picture;
pub use presentation::{Anchor, Camera, Effect, Environment, HudItem, HudKind, Line, Presentation};
pub use renderer::{AdaptiveScale, Renderer};
pub use scene::Scene;
pub use window::{Window, WindowError};
