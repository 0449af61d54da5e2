//! Writes down the windows that a frame's calls describe.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;
use tidelock_view::{Answer, ScriptWindow, Widget, WidgetId, WidgetKind};

use crate::client::Viewer;
use crate::declare::Result;
use crate::vm::Function;

const MOST_WINDOWS: usize = 32;
const MOST_WIDGETS: usize = 4000;
const MOST_DEPTH: usize = 12;
/// Bytes of text in a frame, of which large letters count for more.
const MOST_TEXT: usize = 200_000;

/// What a body function is filling.
pub(super) enum Open {
    Window(ScriptWindow),
    Group(Widget),
}

/// One frame's windows, while they are being described.
#[derive(Default)]
pub(super) struct Recorder {
    answers: Vec<(WidgetId, Answer)>,
    /// Innermost last.
    open: Vec<Open>,
    /// How many times each name has been used.
    names: FxHashMap<u64, u64>,
    windows: usize,
    widgets: usize,
    text: usize,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Recorder {
    pub fn new(answers: Vec<(WidgetId, Answer)>) -> Self {
        Self { answers, ..Self::default() }
    }

    /// Things of one name are told apart by their order.
    fn identify(&mut self, name: impl Hash) -> (WidgetId, Option<Answer>) {
        let name = hash(name);
        let id = hash((name, *self.names.entry(name).and_modify(|uses| *uses += 1).or_default()));
        (id, self.answers.iter().find(|(answered, _)| *answered == id).map(|(_, answer)| answer.clone()))
    }

    /// Counts a window, and returns its id and what the player did to it.
    pub fn count_window(&mut self, name: impl Hash) -> Result<(WidgetId, Option<Answer>)> {
        self.windows += 1;
        if self.windows > MOST_WINDOWS {
            return Err(format!("more than {MOST_WINDOWS} windows were shown in one frame"));
        }
        Ok(self.identify(name))
    }

    /// The same for a widget of the open window.
    pub fn count_widget(&mut self, name: impl Hash) -> Result<(WidgetId, Option<Answer>)> {
        let window =
            self.open.iter().rev().find_map(|open| if let Open::Window(it) = open { Some(it.id) } else { None });
        let window =
            window.ok_or("a widget must be in a window\nhelp: call it inside ui.window(title, function() ... end)")?;
        self.widgets += 1;
        if self.widgets > MOST_WIDGETS {
            return Err("more than 4,000 widgets were shown in one frame\nhelp: ui.list can hold many lines".into());
        }
        Ok(self.identify((window, name)))
    }

    pub fn count_text(&mut self, bytes: usize) -> Result {
        self.text = self.text.saturating_add(bytes);
        if self.text > MOST_TEXT {
            return Err("the windows of one frame hold too much text\nhelp: show a page at a time".into());
        }
        Ok(())
    }

    /// Puts a widget in what is open.
    pub fn add(&mut self, widget: Widget) {
        match self.open.last_mut() {
            Some(Open::Window(ScriptWindow { widgets, .. }))
            | Some(Open::Group(Widget {
                kind: WidgetKind::Row(widgets) | WidgetKind::Column(widgets) | WidgetKind::Grid(_, widgets),
                ..
            })) => widgets.push(widget),
            _ => {}
        }
    }
}

/// Closes what is open, however its body ends: what came before an error is still shown.
struct Closer<'a>(&'a Viewer);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        let mut recorder = self.0.ui.recorder.borrow_mut();
        match recorder.open.pop() {
            Some(Open::Window(window)) => self.0.presentation.borrow_mut().display.windows.push(window),
            Some(Open::Group(widget)) => recorder.add(widget),
            None => {}
        }
    }
}

impl Viewer {
    /// Lets `body` fill a window or a group.
    pub(super) fn fill(&self, open: Open, body: &Function) -> Result {
        if self.ui.recorder.borrow().open.len() >= MOST_DEPTH {
            return Err(format!("windows, rows, columns and grids are nested more than {MOST_DEPTH} deep"));
        }
        self.ui.recorder.borrow_mut().open.push(open);
        let _closer = Closer(self);
        self.vm.call_through(body, &[]);
        Ok(())
    }
}
