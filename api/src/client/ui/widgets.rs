//! `ui`: windows, and what they hold.

use glam::Vec2;
use tidelock_view::{Answer, ScriptWindow, Widget, WidgetKind};

use super::recorder::Open;
use crate::client::Viewer;
use crate::client::hud::{ANCHOR_TYPE, ANCHORS, WHITE, pair};
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::vm::{Function, Table, Value};

const LONGEST: f32 = 2000.0;
const MOST_CHARACTERS: usize = 4096;

/// The keys of a window's options.
pub static WINDOW: Record = Record {
    name: "WindowOptions",
    doc: "Where and how a window is shown, in the units of the HUD.",
    keys: &[
        ("id", "string?", "Tells it from the mod's other windows; by default its title."),
        ("anchor", ANCHOR_TYPE, "Fixes it to that point of the picture. Without one, the player can drag it."),
        ("x", "number?", "Moves it right."),
        ("y", "number?", "Moves it down."),
        ("width", "number?", "Of its contents; 320 by default."),
        ("height", "number?", "Beyond this its contents scroll; by default, beyond the picture's."),
        ("closable", "boolean?", "Whether it has a close button."),
        ("passive", "boolean?", "Whether it is only to be looked at, and leaves the pointer to the game."),
    ],
};

/// The keys of a widget's options.
pub static WIDGET: Record = Record {
    name: "WidgetOptions",
    doc: "How a widget is shown.",
    keys: &[
        ("id", "string?", "Tells it from others while its text or its place in the window changes."),
        ("tooltip", "string?", "Shown while the pointer rests on it."),
        ("enabled", "boolean?", "With `false`, it is dim and cannot be used."),
        ("color", "string?", "Of its text or of a progress bar; or the tint of an image."),
        ("size", "number?", "The height of its text, from 8 to 72; 17 by default."),
        ("width", "number?", "Where the usual one will not do."),
        ("height", "number?", "Of an image, also on a button; or of a list, 200 by default."),
        ("selected", "boolean?", "Whether a button stands out, as a tab that is open does."),
        ("image", "string?", "An image to put on a button."),
        ("part", "number[]?", "The left, top, width and height of the part of an image to show, in its pixels."),
        ("round", "boolean?", "Whether an image is cut to the circle or ellipse that fits it."),
        ("min", "number?", "A slider's least value; 0 by default."),
        ("max", "number?", "A slider's greatest value; 1 by default."),
        ("step", "number?", "A slider moves by multiples of this."),
        ("limit", "integer?", "The most characters of a field, up to 4,096; 256 by default."),
        ("focus", "boolean?", "Whether a field takes the keyboard as it appears."),
        ("text", "string?", "Written on a progress bar."),
    ],
};

alias!(OptionsOrBody(Value) = "WindowOptions|function");
alias!(WidgetOptions(Table) = "WidgetOptions");
alias!(Lines(Table) = "any[]");

/// A widget that is not in its window yet.
struct Draft {
    widget: Widget,
    options: Options,
    answer: Option<Answer>,
}

fn length(options: &Options, key: &str) -> Result<Option<f32>> {
    Ok(options.get::<Option<f32>>(key)?.map(|length| length.clamp(1.0, LONGEST)))
}

impl Viewer {
    fn draft(&self, kind: &str, text: Option<&Value>, options: Option<WidgetOptions>) -> Result<Draft> {
        let options = Options::optional(&WIDGET, options.map(|it| it.0))?;
        let text = text.map(|text| self.shown_text(text)).transpose()?.unwrap_or_default();
        let tooltip = options.get::<Option<Value>>("tooltip")?.map(|it| self.shown_text(&it)).transpose()?;
        let size = options.get::<Option<f32>>("size")?.map(|size| size.clamp(8.0, 72.0).round());
        // A slider's text often shows its value, and a drag must outlast that.
        let name =
            options.get::<Option<String>>("id")?.unwrap_or_else(|| if kind == "slider" { "" } else { &text }.into());
        let (id, answer) = self.ui.recorder.borrow_mut().count_widget((kind, name))?;
        let weight = size.map_or(1, |size| (size / 17.0).powi(2).ceil() as usize);
        self.ui.recorder.borrow_mut().count_text(text.len() * weight + tooltip.as_ref().map_or(0, String::len))?;
        let (is_enabled, width, color) =
            (options.get_or("enabled", true)?, length(&options, "width")?, options.get("color")?);
        let widget = Widget { id, kind: WidgetKind::Label, text, tooltip, is_enabled, width, color, size };
        Ok(Draft { widget, options, answer: answer.filter(|_| is_enabled) })
    }

    fn put(&self, draft: Draft, kind: WidgetKind) -> Result {
        self.ui.recorder.borrow_mut().add(Widget { kind, ..draft.widget });
        Ok(())
    }

    fn group(&self, kind: WidgetKind, body: &Function) -> Result {
        self.fill(Open::Group(Widget { kind, ..self.draft("group", None, None)?.widget }), body)
    }
}

namespace!(
    /// Windows. Describe each in every frame in which it is to be seen; a widget returns what the player did to it.
    pub static UI: Namespace<Viewer> = Functions("ui");

    /// Shows a window, and calls `body` to fill it. `options` can be left out. Returns `false` when the player closes
    /// it, and else `true`. An open window frees the pointer.
    ///
    /// ```lua client
    /// local is_open = true
    /// events.on("frame", function()
    ///     is_open = is_open and ui.window("Trader", { closable = true }, function()
    ///         ui.label("Rope is three coins today.")
    ///         if ui.button("Buy") then
    ///             print("bought")
    ///         end
    ///     end)
    /// end)
    /// ```
    fn window(viewer: &Viewer, title: Value, options: OptionsOrBody, body: Option<Function>) -> Result<bool> {
        if viewer.is_loading() {
            return Err("a window cannot be shown while scripts load\nhelp: show it in the `frame` event".into());
        }
        let (options, body) = match (options.0, body) {
            (Value::Function(body), None) => (Value::Nil, body),
            (options, Some(body)) => (options, body),
            _ => return Err(
                "a window needs a function that fills it\nhelp: write ui.window(title, options, function() ... end)"
                    .into(),
            ),
        };
        let options = Options::optional(&WINDOW, options)?;
        let title = if title.is_nil() { String::new() } else { viewer.shown_text(&title)? };
        let name = (&viewer.mods[viewer.calling_mod()].id, options.get_or("id", title.clone())?);
        let (id, answer) = viewer.ui.recorder.borrow_mut().count_window(name)?;
        if answer == Some(Answer::Clicked) {
            return Ok(false);
        }
        let window = ScriptWindow {
            id,
            title,
            anchor: options.choice("anchor", &ANCHORS)?,
            offset: pair(&options, ["x", "y"], Vec2::ZERO)?.clamp(Vec2::splat(-LONGEST), Vec2::splat(LONGEST)),
            width: length(&options, "width")?.unwrap_or(320.0),
            height: length(&options, "height")?,
            is_closable: options.get_or("closable", false)?,
            is_passive: options.get_or("passive", false)?,
            widgets: Vec::new(),
        };
        viewer.fill(Open::Window(window), &body).map(|()| true)
    }

    /// Shows any value as text, which wraps.
    fn label(viewer: &Viewer, text: Value, options: Option<WidgetOptions>) -> Result {
        viewer.put(viewer.draft("label", Some(&text), options)?, WidgetKind::Label)
    }

    /// Shows a button, and returns whether it was pressed.
    fn button(viewer: &Viewer, text: Value, options: Option<WidgetOptions>) -> Result<bool> {
        let draft = viewer.draft("button", Some(&text), options)?;
        let image = draft.options.get::<Option<String>>("image")?;
        let mut image = image.map(|path| viewer.image_part(&path, &draft.options, WHITE)).transpose()?;
        image.iter_mut().for_each(|image| image.size = [None, image.size[1].or(Some(20.0))]);
        let (is_selected, is_pressed) =
            (draft.options.get_or("selected", false)?, draft.answer == Some(Answer::Clicked));
        viewer.put(draft, WidgetKind::Button { is_selected, image }).map(|()| is_pressed)
    }

    /// Shows a box to tick. Returns its new state, and whether the player changed it.
    ///
    /// ```lua client
    /// local is_loud, range, name = false, 50, ""
    /// events.on("frame", function()
    ///     ui.window("Radio", function()
    ///         is_loud = ui.checkbox("Loud", is_loud)
    ///         range = ui.slider("Range", range, { min = 10, max = 100, step = 5 })
    ///         name = ui.field("Call sign", name)
    ///     end)
    /// end)
    /// ```
    fn checkbox(
        viewer: &Viewer,
        text: Value,
        checked: Option<bool>,
        options: Option<WidgetOptions>,
    ) -> Result<(bool, bool)> {
        let (draft, old) = (viewer.draft("checkbox", Some(&text), options)?, checked.unwrap_or(false));
        let new = if let Some(Answer::Checked(new)) = draft.answer { new } else { old };
        viewer.put(draft, WidgetKind::Checkbox(new)).map(|()| (new, new != old))
    }

    /// Shows a slider. Returns its new value, and whether the player changed it.
    fn slider(viewer: &Viewer, text: Value, value: f64, options: Option<WidgetOptions>) -> Result<(f64, bool)> {
        let draft = viewer.draft("slider", Some(&text), options)?;
        let (min, max, step): (f64, f64, f64) =
            (draft.options.get_or("min", 0.0)?, draft.options.get_or("max", 1.0)?, draft.options.get_or("step", 0.0)?);
        if ![value, min, max, step].iter().all(|number| number.abs() <= 1e15) || min > max || step < 0.0 {
            return Err(
                "a slider's numbers must be within 1e15, with `min` at most `max`, and `step` not negative".into()
            );
        }
        let new = if let Some(Answer::Moved(new)) = draft.answer { new.clamp(min, max) } else { value };
        viewer.put(draft, WidgetKind::Slider { value: new, range: [min, max], step }).map(|()| (new, new != value))
    }

    /// Shows lines to choose from, which scroll. Returns the index of the chosen one, and whether the player clicked it.
    fn list(
        viewer: &Viewer,
        lines: Lines,
        selected: Option<i64>,
        options: Option<WidgetOptions>,
    ) -> Result<(Option<i64>, bool)> {
        let (draft, mut items) = (viewer.draft("list", None, options)?, Vec::new());
        for line in lines.0.sequence() {
            let line = viewer.shown_text(&line)?;
            // Only the lines in sight are laid out.
            viewer.ui.recorder.borrow_mut().count_text(4 + line.len() / 4)?;
            items.push(line);
        }
        let clicked = if let Some(Answer::Chosen(index)) = draft.answer { Some(index) } else { None };
        let clicked = clicked.filter(|index| *index < items.len()).map(|index| index as i64 + 1);
        let (new, height) = (clicked.or(selected), length(&draft.options, "height")?.unwrap_or(200.0));
        let selected = new.and_then(|index| usize::try_from(index - 1).ok());
        viewer.put(draft, WidgetKind::List { items, selected, height }).map(|()| (new, clicked.is_some()))
    }

    /// Shows a line of text to edit, with a hint while it is empty. Returns its new text, and whether the player
    /// pressed Enter in it.
    fn field(
        viewer: &Viewer,
        hint: Value,
        text: Option<String>,
        options: Option<WidgetOptions>,
    ) -> Result<(String, bool)> {
        let mut draft = viewer.draft("field", Some(&hint), options)?;
        let (value, is_entered) = match draft.answer.take() {
            Some(Answer::Typed(text, is_entered)) => (text, is_entered),
            _ => (text.unwrap_or_default(), false),
        };
        viewer.ui.recorder.borrow_mut().count_text(value.len())?;
        let limit = draft.options.get_or::<i64>("limit", 256)?.clamp(1, MOST_CHARACTERS as i64) as usize;
        let kind =
            WidgetKind::Field { value: value.clone(), limit, takes_focus: draft.options.get_or("focus", false)? };
        viewer.put(draft, kind).map(|()| (value, is_entered))
    }

    /// Shows an image, as `hud.image` does.
    fn image(viewer: &Viewer, path: String, options: Option<WidgetOptions>) -> Result {
        let draft = viewer.draft("image", None, options)?;
        let image = viewer.image_part(&path, &draft.options, draft.widget.color.unwrap_or(WHITE))?;
        viewer.put(draft, WidgetKind::Image(image))
    }

    /// Shows a bar that is full by a fraction from 0 to 1.
    fn progress(viewer: &Viewer, fraction: f32, options: Option<WidgetOptions>) -> Result {
        let text = options.as_ref().map(|options| options.0.field("text")).filter(|text| !text.is_nil());
        viewer.put(viewer.draft("progress", text.as_ref(), options)?, WidgetKind::Progress(fraction.clamp(0.0, 1.0)))
    }

    /// Shows a dividing line.
    fn separator(viewer: &Viewer) -> Result {
        viewer.put(viewer.draft("separator", None, None)?, WidgetKind::Separator)
    }

    /// Leaves a gap, of 8 units by default; in a grid, an empty cell.
    fn space(viewer: &Viewer, length: Option<f32>) -> Result {
        viewer.put(viewer.draft("space", None, None)?, WidgetKind::Space(length.unwrap_or(8.0).clamp(0.0, LONGEST)))
    }

    /// Puts the widgets that `body` shows side by side.
    fn row(viewer: &Viewer, body: Function) -> Result {
        viewer.group(WidgetKind::Row(Vec::new()), &body)
    }

    /// Puts the widgets that `body` shows one below another, within a row or a grid.
    fn column(viewer: &Viewer, body: Function) -> Result {
        viewer.group(WidgetKind::Column(Vec::new()), &body)
    }

    /// Puts the widgets that `body` shows in a table of 1 to 64 columns, row after row.
    fn grid(viewer: &Viewer, columns: i64, body: Function) -> Result {
        if !(1..=64).contains(&columns) {
            return Err(format!("a grid has from 1 to 64 columns, not {columns}"));
        }
        viewer.group(WidgetKind::Grid(columns as usize, Vec::new()), &body)
    }
);
