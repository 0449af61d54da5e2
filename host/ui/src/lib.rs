//! Tidelock's interface: the HUD and scripts' windows, on egui.
//!
//! A [`Gui`] is one egui context that draws on a picture. The game's display, the menus and the host's tools each have
//! their own, so that nothing a script asks for can cover or starve the others.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod devices;
mod gui;
mod hud;
mod images;
mod polygon;
pub mod theme;
mod windows;

pub use devices::is_typing_key;
pub use gui::{Gui, texture};
pub use hud::show_hud;
pub use windows::{show_windows, title_bar};

/// The first so many characters.
pub fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn color32(tidelock_sim::Color([red, green, blue, opacity]): tidelock_sim::Color) -> egui::Color32 {
    egui::Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}
