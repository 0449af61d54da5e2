//! The interface that scripts ask for, and the host's tools: console, notices, profiler and inspector.

mod console;
mod history;
mod notices;
mod tools;
mod words;

use tidelock_ui::{Gui, show_hud};
use tidelock_view::Picture;
use tidelock_view::scene::View;

pub(crate) use self::tools::Tools;
pub(crate) use self::words::Words;
use crate::Host;

/// What the interface keeps in the host, with or without a window.
#[derive(Default)]
pub(crate) struct Interface {}

impl Host {
    /// Draws the HUD and the scripts' windows for a screenshot.
    pub(crate) fn draw_display(&mut self, view: &View, picture: &mut Picture) {
        let mut gui = Gui::default();
        gui.set_fonts(self.words().fonts());
        let display = &self.game.presentation.get_or_insert_default().display;
        gui.still(picture, |ui| show_hud(ui, display, view, &self.game.setup.assets));
    }
}
