//! Tidelock's assets: images, models, clips, sounds and translations.
//!
//! All come through a [`Library`], which reads each file once, and gives a placeholder for one that it cannot read.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod animation;
mod camera_images;
mod geometry;
mod gltf;
mod image;
mod library;
mod model_file;
mod sound;
mod translations;

pub use self::image::Image;
pub use animation::*;
pub use camera_images::{camera_path, is_camera_path};
pub use geometry::{Detail, Geometry, Influence, Point};
pub use library::{Asset, Library};
pub use model_file::*;
pub use sound::*;
pub use translations::*;
