//! What the window shows while the game cannot draw.

use std::time::Instant;

use egui::{Align2, Rect, vec2};
use tidelock_ui::Gui;
use tidelock_ui::theme::{ACCENT, FAINT, LINE};
use tidelock_view::{DeviceFrame, Picture};

use crate::interface::Words;
use crate::launch::Stage;
use crate::menu::look::{NIGHT, emblem, line, wordmark};

pub(super) struct LoadingScreen {
    gui: Gui,
    picture: Picture,
    began: Instant,
    /// The length of the bar, which glides after the stage's share.
    share: f32,
    /// A thread of its own to draw on, since the game may have all the others.
    pool: Option<rayon::ThreadPool>,
}

impl Default for LoadingScreen {
    fn default() -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok();
        Self { gui: Gui::default(), picture: Picture::new(1, 1), began: Instant::now(), share: 0.0, pool }
    }
}

impl LoadingScreen {
    pub fn draw(&mut self, stage: &Stage, words: &Words, (width, height): (usize, usize)) -> &Picture {
        if self.picture.size() != (width, height) {
            self.picture = Picture::new(width, height);
        }
        self.share += (stage.share - self.share) * 0.3;
        let (share, seconds) = (self.share, self.began.elapsed().as_secs_f32());
        let caption = words.with(stage.caption, &[("name", stage.subject.clone().into())]);
        self.gui.set_fonts(words.fonts());
        let show = |ui: &mut egui::Ui| _ = paint_progress(ui, &caption, share, seconds);
        if let Some(pool) = &self.pool {
            pool.install(|| self.gui.run(&DeviceFrame::default(), &mut self.picture, show));
        }
        &self.picture
    }
}

/// Fills the picture with a bar and its caption, and returns where that is.
pub(super) fn paint_progress(ui: &egui::Ui, caption: &str, share: f32, seconds: f32) -> Rect {
    let middle = ui.max_rect().center();
    ui.painter().rect_filled(ui.max_rect().expand(4.0), 0.0, NIGHT);
    emblem(ui, middle - vec2(0.0, 84.0), 46.0, seconds * 2.5);
    wordmark(ui, middle + vec2(0.0, 12.0), Align2::CENTER_CENTER, 44.0);
    let bar = Rect::from_center_size(middle + vec2(0.0, 70.0), vec2(360.0, 4.0));
    ui.painter().rect_filled(bar, 2.0, LINE);
    ui.painter().rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2.0, ACCENT);
    let below = Rect::from_center_size(middle + vec2(0.0, 98.0), vec2(560.0, 24.0));
    line(ui, below, Align2::CENTER_CENTER, caption, 16.0, FAINT);
    below
}
