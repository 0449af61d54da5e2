//! `ui` and `locale`: windows, and translations.

mod locale;
mod recorder;
mod widgets;

use std::cell::{Cell, RefCell};

use tidelock_view::{Answer, WidgetId};

use self::recorder::Recorder;
use super::{Client, Viewer, hud};
use crate::declare::{Namespace, Record};

/// Its global tables, each one's functions before its fields.
pub static NAMESPACES: &[&Namespace<Viewer>] =
    &[&hud::HUD, &hud::HUD_FIELDS, &widgets::UI, &locale::LOCALE, &locale::LOCALE_FIELDS];

/// Its methods of entities, and the members of its own types.
pub static MEMBERS: &[&Namespace<Viewer>] = &[];

/// Its option tables and results.
pub static RECORDS: &[&Record] = &[&hud::STYLE, &widgets::WINDOW, &widgets::WIDGET];

/// What it keeps from frame to frame.
#[derive(Default)]
pub(super) struct State {
    /// The picture's width over its height.
    pub aspect: Cell<Option<f64>>,
    /// How many points this frame's lines and polygons have.
    pub points: Cell<usize>,
    language: RefCell<String>,
    /// What the player has done since the last frame.
    answers: RefCell<Vec<(WidgetId, Answer)>>,
    recorder: RefCell<Recorder>,
}

impl Viewer {
    /// Runs in each frame, before the `frame` event.
    pub(super) fn begin_ui(&self) {
        self.ui.points.set(0);
        self.ui.recorder.replace(Recorder::new(self.ui.answers.take()));
    }
}

impl Client {
    /// Tells scripts the player's language, and the picture's size in pixels.
    pub fn set_display(&self, language: &str, (width, height): (usize, usize)) {
        language.clone_into(&mut self.viewer.ui.language.borrow_mut());
        self.viewer.ui.aspect.set(Some(width as f64 / height.max(1) as f64));
    }

    /// Gives the next frame what the player has done in the windows of the last.
    pub fn answer(&self, answers: Vec<(WidgetId, Answer)>) {
        self.viewer.ui.answers.replace(answers);
    }
}
