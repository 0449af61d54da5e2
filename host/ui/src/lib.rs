//! Tidelock's interface: the HUD and scripts' windows, on egui.

mod canvas;
mod hud;
mod overlay;
mod panels;

use tidelock_view::scene::View;
use tidelock_view::{Display, Picture};

pub use overlay::{ConsoleView, Notice, Overlay};

/// Draws the interface.
#[derive(Default)]
pub struct Gui {
    canvas: canvas::Canvas,
}

impl Gui {
    /// Draws over a picture of the world.
    pub fn draw(&mut self, display: &Display, view: &View, overlay: &Overlay, picture: &mut Picture) {
        self.canvas.begin(glam::vec2(picture.size().0 as f32, picture.size().1 as f32));
        hud::paint(&mut self.canvas, &display.hud, view);
        panels::paint(&mut self.canvas, overlay);
        self.canvas.finish().draw(picture);
    }
}
