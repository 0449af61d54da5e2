//! The interface that scripts ask for, and what players see of one another, and the host's tools.

pub(crate) mod actions;
mod chat;
mod chat_box;
mod company;
mod console;
mod history;
mod inspector;
mod notices;
mod profiler;
mod scoreboard;
mod spectator;
mod tools;
mod words;

use egui::{Id, LayerId, Order};
use tidelock_sim::EntityId;
use tidelock_ui::{Gui, show_hud, show_windows};
use tidelock_view::scene::View;
use tidelock_view::{Picture, Presentation};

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
    pub actions: actions::OwnActions,
    chat: chat::Chat,
    /// `None` unless the player only watches.
    spectator: Option<spectator::Spectator>,
}

impl Host {
    /// Tells the client the language and the picture's size, before its frame.
    pub(crate) fn describe_display(&self) {
        let size = self.interface.size.unwrap_or_else(|| self.variables.window_size());
        self.game.client.set_display(self.variables.text(Variable::Language), size);
    }

    /// Draws the HUD, the scripts' windows and chat for a screenshot.
    pub(crate) fn draw_display(&self, view: &View, picture: &mut Picture) {
        let (words, assets) = (self.words(), &self.game.setup.assets);
        let Some(Presentation { display, .. }) = &self.game.presentation else { return };
        let is_bare = display.hud.is_empty() && display.windows.is_empty() && display.subtitles.is_empty();
        if is_bare && !self.has_company_to_show() {
            return;
        }
        let mut gui = Gui::default();
        gui.set_fonts(words.fonts());
        gui.still(picture, |ui| {
            show_hud(ui, display, view, assets);
            show_windows(ui, &display.windows, assets, &mut Vec::new());
            let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("company")));
            self.show_company(&painter, ui.ctx().content_rect(), &words, false);
        });
    }
}
