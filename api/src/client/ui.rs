//! `ui` and `locale`: windows, and translations.

pub(super) mod locale;
mod recorder;
pub(super) mod widgets;

use std::cell::RefCell;

use tidelock_view::{Answer, WidgetId};

use self::recorder::Recorder;
use super::{Client, Viewer};

/// What it keeps from frame to frame.
#[derive(Default)]
pub(super) struct State {
    language: RefCell<String>,
    /// What the player has done since the last frame.
    answers: RefCell<Vec<(WidgetId, Answer)>>,
    recorder: RefCell<Recorder>,
}

impl Viewer {
    /// Runs in each frame, before the `frame` event.
    pub(super) fn begin_ui(&self) {
        self.ui.recorder.replace(Recorder::new(self.ui.answers.take()));
    }
}

impl Client {
    /// Tells scripts the player's language, and the picture's size in pixels.
    pub fn set_display(&self, language: &str, (width, height): (usize, usize)) {
        language.clone_into(&mut self.viewer.ui.language.borrow_mut());
        self.viewer.hud.aspect.set(Some(width as f64 / height.max(1) as f64));
    }

    /// Gives the next frame what the player has done in the windows of the last.
    pub fn answer(&self, answers: Vec<(WidgetId, Answer)>) {
        self.viewer.ui.answers.replace(answers);
    }
}
