//! The interface that scripts ask for, and the host's tools: console, notices, profiler and inspector.

use tidelock_ui::{Gui, Overlay};
use tidelock_view::Picture;
use tidelock_view::scene::View;

use crate::Host;

/// What the interface keeps in the host, with or without a window.
#[derive(Default)]
pub(crate) struct Interface {}

impl Host {
    /// Draws the HUD and the scripts' windows for a screenshot.
    pub(crate) fn draw_display(&mut self, view: &View, picture: &mut Picture) {
        let display = &self.game.presentation.get_or_insert_default().display;
        Gui::default().draw(display, view, &Overlay::default(), picture);
    }
}
