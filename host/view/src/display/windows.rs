//! The windows that scripts ask for, as plain data, and what the player does in them.

use glam::Vec2;
use tidelock_sim::Color;

use super::{Anchor, ImagePart};

/// Tells a window or a widget from the others, and stays the same from frame to frame.
pub type WidgetId = u64;

/// A window. Lengths are in the units of the HUD.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptWindow {
    /// Which it is. Its close button answers with this.
    pub id: WidgetId,
    /// With none, it has no title bar.
    pub title: String,
    /// Where it stays. With none it starts in the middle, and can be dragged.
    pub anchor: Option<Anchor>,
    /// From that place.
    pub offset: Vec2,
    /// The width of its contents.
    pub width: f32,
    /// The height beyond which its contents scroll.
    pub height: Option<f32>,
    /// Whether it has a close button.
    pub is_closable: bool,
    /// Whether it is only to be looked at, and leaves the pointer to the game.
    pub is_passive: bool,
    /// From top to bottom.
    pub widgets: Vec<Widget>,
}

/// One thing in a window.
#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    /// Which it is.
    pub id: WidgetId,
    /// What it is.
    pub kind: WidgetKind,
    /// Its own words: a label's text, a button's caption.
    pub text: String,
    /// Shown while the pointer rests on it.
    pub tooltip: Option<String>,
    /// Whether it can be used.
    pub is_enabled: bool,
    /// Its width, where the usual one will not do.
    pub width: Option<f32>,
    /// The colour of its text, or of a progress bar.
    pub color: Option<Color>,
    /// The height of its text.
    pub size: Option<f32>,
}

/// What a [`Widget`] is, with what it holds.
#[derive(Clone, Debug, PartialEq)]
pub enum WidgetKind {
    /// Text, which wraps.
    Label,
    /// A button, which stands out if it is selected.
    Button {
        /// Whether it stands out.
        is_selected: bool,
        /// Shown before its text.
        image: Option<ImagePart>,
    },
    /// A box, ticked or not.
    Checkbox(bool),
    /// A number within a range.
    Slider {
        /// The number.
        value: f64,
        /// The least and the greatest.
        range: [f64; 2],
        /// It moves by multiples of this, unless that is 0.
        step: f64,
    },
    /// Lines of which one can be chosen.
    List {
        /// The lines.
        items: Vec<String>,
        /// Which is chosen, from 0.
        selected: Option<usize>,
        /// The height beyond which it scrolls.
        height: f32,
    },
    /// A line of text to edit. The widget's own text is the hint in an empty one.
    Field {
        /// What it holds.
        value: String,
        /// The most characters.
        limit: usize,
        /// Whether it takes the keyboard as it appears.
        takes_focus: bool,
    },
    /// An image.
    Image(ImagePart),
    /// A bar that is full by a fraction.
    Progress(f32),
    /// A dividing line.
    Separator,
    /// A gap.
    Space(f32),
    /// Widgets side by side.
    Row(Vec<Widget>),
    /// Widgets one below another.
    Column(Vec<Widget>),
    /// Widgets in so many columns, row after row.
    Grid(usize, Vec<Widget>),
}

/// What the player has done to a widget or a window.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A button was pressed, or a window's close button.
    Clicked,
    /// A checkbox has a new state.
    Checked(bool),
    /// A slider has a new value.
    Moved(f64),
    /// A line of a list was chosen, from 0.
    Chosen(usize),
    /// A field has a new text, and `true` if Enter was pressed in it.
    Typed(String, bool),
}
