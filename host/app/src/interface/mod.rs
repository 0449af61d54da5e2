//! The interface that scripts ask for, and the host's tools: console, notices, profiler and inspector.

mod console;
mod history;
mod inspector;
mod notices;
mod profiler;
mod tools;
mod words;

use tidelock_sim::EntityId;
use tidelock_ui::{Gui, show_hud, show_windows};
use tidelock_view::Picture;
use tidelock_view::scene::View;

pub(crate) use self::tools::Tools;
pub(crate) use self::words::Words;
use crate::Host;
use crate::console::Variable;

/// What the interface keeps in the host, with or without a window.
#[derive(Default)]
pub(crate) struct Interface {
    /// The size of the window's picture.
    size: Option<(usize, usize)>,
    /// What the inspector shows.
    inspected: Option<EntityId>,
}

impl Host {
    /// Tells the client the language and the picture's size, before its frame.
    pub(crate) fn describe_display(&self) {
        let size = self.interface.size.unwrap_or_else(|| self.variables.window_size());
        self.game.client.set_display(self.variables.text(Variable::Language), size);
    }

    /// Draws the HUD and the scripts' windows for a screenshot.
    pub(crate) fn draw_display(&mut self, view: &View, picture: &mut Picture) {
        let (words, assets) = (self.words(), &self.game.setup.assets);
        let display = &self.game.presentation.get_or_insert_default().display;
        if display.hud.is_empty() && display.windows.is_empty() && display.subtitles.is_empty() {
            return;
        }
        let mut gui = Gui::default();
        gui.set_fonts(words.fonts());
        gui.still(picture, |ui| {
            show_hud(ui, display, view, assets);
            show_windows(ui, &display.windows, assets, &mut Vec::new());
        });
    }
}
