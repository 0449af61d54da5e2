//! What cameras have drawn, which serves wherever an image file does.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::{Asset, Image};

const PREFIX: &str = "camera:";

/// Scripts can make up any number of cameras. Beyond either of these, the images drawn longest ago are dropped.
const MOST_IMAGES: usize = 1024;
const MOST_BYTES: usize = 256 << 20;

/// The path of the image of the camera with this name.
pub fn camera_path(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// Whether a path is that of a camera's image, and so of no file.
pub fn is_camera_path(path: &str) -> bool {
    path.starts_with(PREFIX)
}

/// Paths and their images, the latest first.
#[derive(Default)]
pub(crate) struct CameraImages(VecDeque<(Box<str>, Arc<Image>)>);

impl CameraImages {
    pub fn get(&self, path: &str) -> Option<Arc<Image>> {
        self.0.iter().find(|(known, _)| **known == *path).map(|(_, image)| image.clone())
    }

    pub fn put(&mut self, path: &str, image: Arc<Image>) {
        self.0.retain(|(known, _)| **known != *path);
        self.0.push_front((path.into(), image));
        let mut bytes = 0;
        let fitting = self.0.iter().take(MOST_IMAGES).take_while(|(path, image)| {
            bytes += path.len() + image.bytes();
            bytes <= MOST_BYTES
        });
        self.0.truncate(fitting.count());
    }
}
