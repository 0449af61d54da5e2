//! The page on which players choose their keys.

use egui::{Align, Button, Layout, RichText, Ui, vec2};
use tidelock_sim::{ActionDef, ActionPart, ControlScheme};
use tidelock_ui::theme;
use tidelock_view::{Bindings, Chord, DeviceFrame, Key};

use super::home::as_words;
use crate::Host;
use crate::interface::{Words, actions};

/// The keys that leave a binding as it is. They open the host's menu and console, so no action can have them.
const RESERVED: [&str; 3] = ["escape", "backquote", "pad_start"];

/// The keys that an action can have, but at which the host acts too.
const SHARED: [&str; 6] = ["f5", "f9", "f10", "f11", "f12", "pause"];

const ROW_HEIGHT: f32 = 32.0;
const CLEAR_WIDTH: f32 = 24.0;

/// The shares of the page's width that an action's name and each key take. The rest is for its reset button.
const NAME_SHARE: f32 = 0.23;
const KEY_SHARE: f32 = 0.22;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    First,
    /// Every key after the first.
    Second,
    Pad,
}

impl Column {
    const ALL: [Self; 3] = [Self::First, Self::Second, Self::Pad];

    fn split(keys: Vec<Chord>) -> [Vec<Chord>; 3] {
        let (pad, mut first): (Vec<_>, Vec<_>) = keys.into_iter().partition(Chord::is_pad);
        let second = first.split_off(first.len().min(1));
        [first, second, pad]
    }

    /// Puts one key, or none, in the place of what this column shows.
    fn assign(self, bindings: &mut Bindings, action: &ActionDef, part: ActionPart, key: Option<Chord>) {
        let mut columns = Self::split(bindings.keys(action, part));
        columns.iter_mut().for_each(|column| column.retain(|known| Some(known) != key.as_ref()));
        columns[self as usize] = Vec::from_iter(key);
        bindings.set(action, part, &columns.concat());
    }
}

#[derive(Clone, PartialEq)]
struct Cell {
    action: String,
    part: ActionPart,
    column: Column,
}

#[derive(Default)]
enum State {
    #[default]
    Browsing,
    /// Waiting for a key, with the modifiers that have gone down so far.
    Listening(Cell, Vec<Key>),
    /// Waiting for the key that was chosen to come up, so that it does not also work the menu.
    Settling(Key),
}

#[derive(Default)]
pub(crate) struct Page {
    state: State,
    /// egui may lay a frame out twice, and the keys must count once.
    last_frame: Option<u64>,
}

impl Page {
    /// Whether it takes every key for itself.
    pub fn is_listening(&self) -> bool {
        !matches!(self.state, State::Browsing)
    }

    pub fn show(&mut self, ui: &mut Ui, host: &mut Host, devices: &DeviceFrame) {
        let (scheme, words, frame) = (host.scheme(), host.words(), ui.ctx().cumulative_frame_nr());
        let is_deaf = self.is_listening();
        let wants_focus =
            self.last_frame.is_none() || !is_deaf && devices.pressed.iter().any(|key| key.name() == "down");
        match self.last_frame.replace(frame) {
            Some(last) if last == frame => {}
            Some(last) if last + 1 == frame => self.listen(devices, &scheme, &mut host.bindings),
            _ => self.state = State::Browsing,
        }
        let mods = host.game.plan.vfs.mods().iter().map(|it| (it.id.clone(), it.manifest.name.clone()));
        let mods: Vec<(String, String)> =
            mods.chain([(actions::OWNER.to_owned(), words.get("action-together"))]).collect();
        let (width, bindings) = (ui.available_width(), &mut host.bindings);
        let mut table = Table { scheme: &scheme, words, bindings, state: &mut self.state, is_deaf, wants_focus, width };
        table.head(ui);
        for (id, name) in &mods {
            let own = || scheme.actions.iter().filter(|action| action.owner == *id);
            let mut groups: Vec<&[String]> = Vec::new();
            for action in own().filter(|action| action.contexts.is_empty()).chain(own()) {
                if !groups.contains(&&action.contexts[..]) {
                    groups.push(&action.contexts);
                }
            }
            for contexts in groups {
                table.heading(ui, name, contexts);
                for action in own().filter(|action| action.contexts == contexts) {
                    action.kind.parts().iter().for_each(|part| table.row(ui, action, *part));
                }
            }
        }
        table.foot(ui);
    }

    fn listen(&mut self, devices: &DeviceFrame, scheme: &ControlScheme, bindings: &mut Bindings) {
        let (cell, modifiers) = match &mut self.state {
            State::Listening(cell, modifiers) => (cell, modifiers),
            State::Settling(key) if devices.held.contains(key) => return,
            _ => return self.state = State::Browsing,
        };
        let mut chosen = None;
        for &key in &devices.pressed {
            let is_for_pad = cell.column == Column::Pad;
            if key.is_pad() != is_for_pad && ["pad_b", "mouse_left"].contains(&key.name())
                || RESERVED.contains(&key.name())
            {
                return self.state = State::Settling(key);
            } else if key.is_pad() != is_for_pad {
                continue;
            } else if key.either_side().is_none() && !key.name().ends_with("_shoulder") {
                chosen = Some(key);
                break;
            }
            modifiers.push(key);
        }
        // A modifier that comes up again without another key is itself the choice.
        let is_released = modifiers.iter().any(|key| !devices.held.contains(key));
        let Some(key) = chosen.or_else(|| modifiers.pop_if(|_| is_released)) else { return };
        let chord = Chord::new(modifiers.iter().map(|key| key.either_side().unwrap_or(*key)), key);
        if let Some(action) = scheme.action(&cell.action).filter(|action| action.kind.parts().contains(&cell.part)) {
            cell.column.assign(bindings, action, cell.part, Some(chord));
        }
        self.state = State::Settling(key);
    }
}

/// The page, while one frame of it is laid out.
struct Table<'a> {
    scheme: &'a ControlScheme,
    words: Words,
    bindings: &'a mut Bindings,
    state: &'a mut State,
    /// Whether clicks are for the binding that is being made.
    is_deaf: bool,
    wants_focus: bool,
    width: f32,
}

impl Table<'_> {
    fn head(&mut self, ui: &mut Ui) {
        let hint = match self.state {
            State::Listening(Cell { column: Column::Pad, .. }, _) => "bindings-listening-pad",
            State::Listening(..) => "bindings-listening",
            _ => "bindings-hint",
        };
        ui.label(RichText::new(self.words.get(hint)).color(theme::FAINT));
        ui.horizontal(|ui| {
            let (key, gap) = (self.width * KEY_SHARE, ui.spacing().item_spacing.x);
            text_cell(ui, self.width * NAME_SHARE, RichText::new(""));
            text_cell(ui, key * 2.0 + gap, RichText::new(self.words.get("bindings-keyboard")).color(theme::FAINT));
            text_cell(ui, key, RichText::new(self.words.get("bindings-gamepad")).color(theme::FAINT));
        });
    }

    fn foot(&mut self, ui: &mut Ui) {
        ui.add_space(8.0);
        let reset = ui.button(self.words.get("bindings-reset-all"));
        if reset.gained_focus() {
            reset.scroll_to_me(None);
        }
        if reset.clicked() && !self.is_deaf {
            for action in &self.scheme.actions {
                action.kind.parts().iter().for_each(|part| self.bindings.reset(action, *part));
            }
        }
    }

    fn heading(&self, ui: &mut Ui, mod_name: &str, contexts: &[String]) {
        let label = |name: &String| self.label(self.scheme.context(name).and_then(|it| it.label.as_ref()), name);
        let contexts = contexts.iter().map(label).collect::<Vec<_>>().join(", ");
        let title = if contexts.is_empty() { mod_name.to_owned() } else { format!("{mod_name} · {contexts}") };
        ui.add_space(4.0);
        ui.label(RichText::new(title).color(theme::ACCENT));
    }

    fn row(&mut self, ui: &mut Ui, action: &ActionDef, part: ActionPart) {
        let columns = Column::split(self.bindings.keys(action, part));
        let conflicts = columns.each_ref().map(|keys| keys.iter().find_map(|key| self.conflict(action, part, key)));
        let layout = |ui: &mut Ui| {
            text_cell(ui, self.width * NAME_SHARE, RichText::new(self.title(action, part)));
            for ((column, keys), conflict) in Column::ALL.into_iter().zip(&columns).zip(&conflicts) {
                self.key_cell(ui, action, Cell { action: action.name.clone(), part, column }, keys, conflict.is_some());
            }
            let is_changed = self.bindings.is_changed(action, part);
            let reset = Button::new(RichText::new(self.words.get("bindings-reset")).small()).frame(false);
            if ui.add_visible(is_changed, reset.truncate()).clicked() && !self.is_deaf {
                self.bindings.reset(action, part);
            }
        };
        ui.push_id((&action.name, part.name()), |ui| ui.horizontal(layout));
        for conflict in conflicts.into_iter().flatten() {
            ui.horizontal(|ui| {
                ui.add_space(self.width * NAME_SHARE + ui.spacing().item_spacing.x);
                ui.add(egui::Label::new(RichText::new(conflict).small().color(theme::WARNING)).truncate());
            });
        }
    }

    fn key_cell(&mut self, ui: &mut Ui, action: &ActionDef, cell: Cell, keys: &[Chord], is_in_conflict: bool) {
        let is_listening = matches!(&*self.state, State::Listening(listening, _) if *listening == cell);
        let text = RichText::new(keys.iter().map(Chord::label).collect::<Vec<_>>().join(", "));
        let button = match (is_listening, keys.is_empty()) {
            (true, _) => theme::primary(self.words.get("bindings-press")),
            (_, true) => Button::new("").fill(theme::WELL),
            _ if is_in_conflict => Button::new(text.color(theme::WARNING)),
            _ => Button::new(text),
        };
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 0.0);
        let key = ui.add_sized([(self.width * KEY_SHARE - CLEAR_WIDTH).max(1.0), ROW_HEIGHT], button.truncate());
        ui.spacing_mut().item_spacing.x = gap;
        let cross = Button::new(RichText::new(if keys.is_empty() { "" } else { "×" }).color(theme::FAINT)).frame(false);
        let sense = if keys.is_empty() { egui::Sense::hover() } else { egui::Sense::click() };
        let clear = ui.add_sized([CLEAR_WIDTH, ROW_HEIGHT], cross.sense(sense));
        // The keyboard and the pad start at the first key.
        if ui.memory(|memory| memory.focused().is_none()) && self.wants_focus {
            key.request_focus();
        }
        if key.gained_focus() || clear.gained_focus() {
            key.scroll_to_me(None);
        }
        if self.is_deaf {
            return;
        }
        if key.clicked() {
            *self.state = State::Listening(cell, Vec::new());
        } else if key.secondary_clicked() || clear.clicked() {
            cell.column.assign(self.bindings, action, cell.part, None);
        }
    }

    fn conflict(&self, action: &ActionDef, part: ActionPart, key: &Chord) -> Option<String> {
        if SHARED.iter().any(|name| key.to_string().rsplit('+').next() == Some(name)) {
            return Some(self.words.with("bindings-shared", &[("key", key.label().into())]));
        }
        let rivals = self.bindings.rivals(self.scheme, action, part, key).into_iter().take(4);
        let others = rivals.map(|(action, part)| self.title(action, part)).reduce(|all, next| all + ", " + &next)?;
        Some(self.words.with("bindings-conflict", &[("key", key.label().into()), ("others", others.into())]))
    }

    fn title(&self, action: &ActionDef, part: ActionPart) -> String {
        let name = self.label(action.label.as_ref(), &action.name);
        match action.labels.get(&part) {
            Some(label) => self.words.get(label),
            None if part == ActionPart::Keys => name,
            None => {
                let direction = self.words.get(&format!("bindings-{}", part.name()));
                self.words.with("bindings-direction", &[("action", name.into()), ("direction", direction.into())])
            }
        }
    }

    /// A label's translation, or the label itself, or else the name as words.
    fn label(&self, label: Option<&String>, name: &str) -> String {
        label.map_or_else(|| as_words(name), |label| self.words.get(label))
    }
}

fn text_cell(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(vec2(width, ROW_HEIGHT));
        ui.add(egui::Label::new(text).truncate());
    });
}
