//! What the window shows on the way into a server's game.

use egui::{Align2, Rect, vec2};
use tidelock_ui::Gui;
use tidelock_ui::theme::{FAINT, INK, LINE};
use tidelock_view::{DeviceFrame, Picture};

use super::loading::paint_progress;
use crate::guest::Headline;
use crate::interface::Words;
use crate::menu::look::line;

#[derive(Default)]
pub(super) struct JoiningScreen {
    gui: Gui,
    /// Only the mouse.
    heard: DeviceFrame,
    is_cancelled: bool,
}

impl JoiningScreen {
    /// Takes in a frame's devices, and returns whether the player has cancelled.
    pub fn listen(&mut self, devices: &DeviceFrame) -> bool {
        self.heard = DeviceFrame { pointer: devices.pointer, size: devices.size, ..DeviceFrame::default() };
        self.heard.held.extend(devices.held.iter().filter(|key| key.name() == "mouse_left"));
        self.heard.pressed.extend(devices.pressed.iter().filter(|key| key.name() == "mouse_left"));
        self.is_cancelled || devices.pressed.iter().any(|key| matches!(key.name(), "escape" | "pad_b"))
    }

    pub fn draw(&mut self, headline: &Headline, words: &Words, picture: &mut Picture) {
        self.gui.set_fonts(words.fonts());
        self.gui.run(&self.heard, picture, |ui| {
            let below = paint_progress(ui, &headline.text, headline.share, ui.input(|input| input.time) as f32);
            line(ui, below.translate(vec2(0.0, 22.0)), Align2::CENTER_CENTER, &headline.detail, 13.0, FAINT);
            let button = Rect::from_center_size(below.center() + vec2(0.0, 66.0), vec2(190.0, 36.0));
            let response = ui.allocate_rect(button, egui::Sense::CLICK);
            ui.painter().rect_stroke(button, 5.0, (1.0, LINE), egui::StrokeKind::Inside);
            let color = if response.hovered() { INK } else { FAINT };
            line(ui, button, Align2::CENTER_CENTER, &words.get("joining-cancel"), 16.0, color);
            self.is_cancelled |= response.clicked();
        });
    }
}
