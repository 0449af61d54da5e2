//! All that a window shows over the world, but for the menus.

use std::path::PathBuf;

use egui::{Id, LayerId, Order};
use tidelock_ui::{Gui, show_hud};
use tidelock_view::scene::View;
use tidelock_view::{DeviceFrame, Picture};

use super::console::Console;
use super::notices::{show_notices, show_status};
use crate::Host;
use crate::console::Variable;
use crate::profile::Lap;

/// The game's display, and over it the host's tools.
pub(crate) struct Tools {
    game: Gui,
    over: Gui,
    /// What `over` hears in this frame.
    heard: DeviceFrame,
    console: Console,
    is_console_open: bool,
    is_menu_open: bool,
}

impl Tools {
    /// The console's history is kept in `folder`.
    pub fn new(folder: Option<PathBuf>) -> Self {
        let (game, over, heard) = Default::default();
        Self { game, over, heard, console: Console::new(folder), is_console_open: false, is_menu_open: false }
    }

    /// Takes what is meant for the tools and for scripts' windows out of the frame.
    pub fn listen(&mut self, host: &mut Host, frame: &mut DeviceFrame, is_menu_open: bool) {
        self.is_menu_open = is_menu_open;
        let was_open = self.is_console_open;
        frame.pressed.retain(|key| {
            match key.name() {
                "backquote" => self.is_console_open = !self.is_console_open,
                "escape" if self.is_console_open => self.is_console_open = false,
                "f3" => host.variables.toggle(Variable::ShowProfiler),
                "f4" => host.variables.toggle(Variable::ShowInspector),
                _ => return true,
            }
            false
        });
        self.heard = DeviceFrame::default();
        if was_open || self.is_console_open {
            let all = std::mem::take(frame);
            if was_open && self.is_console_open {
                self.heard = all;
            }
        }
    }

    pub fn is_console_open(&self) -> bool {
        self.is_console_open
    }

    /// Whether the pointer must not be captured.
    pub fn frees_pointer(&self, host: &Host) -> bool {
        self.is_console_open || host.variables.is_on(Variable::ShowInspector)
    }

    /// Draws the HUD and the scripts' windows.
    pub fn draw_game(&mut self, host: &mut Host, view: &View, picture: &mut Picture) {
        let lap = Lap::begin("interface");
        self.game.set_fonts(host.words().fonts());
        let display = &host.game.presentation.get_or_insert_default().display;
        self.game.run(&DeviceFrame::default(), picture, |ui| show_hud(ui, display, view, &host.game.setup.assets));
        host.profile.end(lap);
    }

    /// Draws the status line, notices, the profiler, the inspector and the console.
    pub fn draw_over(&mut self, host: &mut Host, picture: &mut Picture) {
        let (lap, words) = (Lap::begin("tools"), host.words());
        let notices = host.voice.board().notices();
        self.over.set_fonts(words.fonts());
        self.over.run(&std::mem::take(&mut self.heard), picture, |ui| {
            let screen = ui.ctx().content_rect();
            let painter = ui.ctx().layer_painter(LayerId::new(Order::Background, Id::unique("notices")));
            show_status(&painter, screen, host, &words, self.is_menu_open);
            if self.is_console_open {
                self.console.show(ui, host, &words);
            } else {
                show_notices(&painter, screen.shrink(12.0), &notices, &words);
            }
        });
        host.profile.end(lap);
    }
}
