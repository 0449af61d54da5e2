//! All that a window shows over the world, but for the menus.

use std::path::Path;

use egui::{Id, LayerId, Order};
use glam::Vec2;
use tidelock_sim::ActionPart;
use tidelock_ui::{Gui, is_typing_key, show_hud, show_windows};
use tidelock_view::scene::View;
use tidelock_view::{DeviceFrame, Key, Picture};

use super::actions::CHAT;
use super::chat_box::edit_line;
use super::console::Console;
use super::inspector::Inspector;
use super::notices::{show_notices, show_status};
use super::profiler::Profiler;
use crate::Host;
use crate::console::Variable;
use crate::profile::Lap;

/// A context, and what it hears in this frame.
#[derive(Default)]
struct Layer {
    gui: Gui,
    heard: DeviceFrame,
}

/// The game's display, and over it the host's tools.
pub(crate) struct Tools {
    game: Layer,
    over: Layer,
    console: Console,
    profiler: Option<Profiler>,
    inspector: Inspector,
    /// The line of chat that is being typed.
    chat_line: Option<String>,
    is_console_open: bool,
    is_menu_open: bool,
    /// From Escape in a script's text field until none has the focus, or a click. Meanwhile the keys are not the
    /// script's, so that it cannot keep the player from the menu by taking the focus again and again.
    has_escaped: bool,
}

fn is_of_mouse(key: &Key) -> bool {
    key.name().starts_with("mouse_") || key.name().starts_with("wheel_")
}

fn is_pressed(frame: &DeviceFrame, name: &str) -> bool {
    frame.pressed.iter().any(|key| key.name() == name)
}

/// Moves some keys from one frame to another.
fn move_keys(from: &mut DeviceFrame, to: &mut DeviceFrame, is_taken: impl Fn(&Key) -> bool) {
    to.held.extend(from.held.extract_if(.., |key| is_taken(key)));
    to.pressed.extend(from.pressed.extract_if(.., |key| is_taken(key)));
    from.analog.retain(|(key, _)| !is_taken(key));
    to.repeated.extend(from.repeated.extract_if(.., |key| is_taken(key)));
}

fn move_mouse(from: &mut DeviceFrame, to: &mut DeviceFrame) {
    move_keys(from, to, is_of_mouse);
    (to.wheel, from.mouse_delta) = (std::mem::take(&mut from.wheel), Vec2::ZERO);
}

fn has_open_window(host: &Host) -> bool {
    host.game.presentation.iter().flat_map(|shown| &shown.display.windows).any(|window| !window.is_passive)
}

impl Tools {
    /// The console's history is kept in `folder`.
    pub fn new(folder: &Path) -> Self {
        let (game, over, inspector) = Default::default();
        let (console, profiler) = (Console::new(folder), None);
        Self {
            game,
            over,
            console,
            profiler,
            inspector,
            chat_line: None,
            is_console_open: false,
            is_menu_open: false,
            has_escaped: false,
        }
    }

    /// Takes what is meant for the tools and for scripts' windows out of the frame.
    pub fn listen(&mut self, host: &mut Host, frame: &mut DeviceFrame, is_menu_open: bool) {
        (self.game.heard, self.over.heard, self.is_menu_open) = (Default::default(), Default::default(), is_menu_open);
        let (was_console_open, was_typing) = (self.is_console_open, self.is_typing());
        if is_menu_open || !host.is_shared() {
            self.chat_line = None;
        }
        frame.pressed.retain(|key| !self.press(key.name(), host));
        if was_typing || self.is_typing() {
            let rest =
                DeviceFrame { size: frame.size, notes: std::mem::take(&mut frame.notes), ..DeviceFrame::default() };
            let all = std::mem::replace(frame, rest);
            if was_console_open == self.is_console_open && self.is_typing() {
                self.over.heard = all;
            }
        } else if self.is_inspecting(host) {
            self.inspector.click =
                frame.pointer.filter(|at| is_pressed(frame, "mouse_left") && !self.over.gui.covers(Some(*at)));
            self.over.heard.pointer = frame.pointer;
            move_mouse(frame, &mut self.over.heard);
        } else if !is_menu_open && has_open_window(host) {
            self.listen_for_windows(host, frame);
        }
    }

    /// Returns whether the key is one of the tools'.
    fn press(&mut self, key: &str, host: &mut Host) -> bool {
        match key {
            "escape" | "pad_b" | "pad_start" if self.chat_line.is_some() => self.chat_line = None,
            _ if self.chat_line.is_some() => return false,
            "backquote" => self.is_console_open = !self.is_console_open,
            "escape" if self.is_console_open => self.is_console_open = false,
            "escape" if self.is_inspecting(host) => host.variables.switch(Variable::ShowInspector, false),
            "f3" => host.variables.toggle(Variable::ShowProfiler),
            "f4" => host.variables.toggle(Variable::ShowInspector),
            _ => return false,
        }
        true
    }

    /// Opens the line of chat if its key is in the frame, which the game has heard. What was typed after that key
    /// starts the line, so that a slow frame loses none of it.
    pub fn open_chat_if_asked(&mut self, host: &mut Host, frame: &DeviceFrame) {
        if !host.interface.actions.take_press(CHAT) || self.is_typing() {
            return;
        }
        self.chat_line = Some(String::new());
        let chords = host.own_keys(CHAT, ActionPart::Keys);
        let is_its_key = |key: &Key| chords.iter().any(|it| it.to_string().rsplit('+').next() == Some(key.name()));
        let Some(place) = frame.pressed.iter().position(is_its_key) else { return };
        let (spent, rest) = frame.pressed.split_at(place + 1);
        let text = frame.text.chars().skip(spent.iter().filter(|key| is_typing_key(key.name())).count()).collect();
        self.over.heard = DeviceFrame { pressed: rest.to_vec(), text, size: frame.size, ..DeviceFrame::default() };
    }

    fn listen_for_windows(&mut self, host: &Host, frame: &mut DeviceFrame) {
        let Layer { gui, heard } = &mut self.game;
        self.has_escaped &= gui.wants_keyboard() && !is_pressed(frame, "mouse_left");
        heard.pointer = frame.pointer;
        let is_covered = gui.covers(frame.pointer);
        frame.pointer = frame.pointer.filter(|_| !is_covered);
        // Where the game would have the mouse captured, a click beside a window is no shot.
        if is_covered || host.game.client.wants_pointer() {
            move_mouse(frame, heard);
        } else {
            heard.pressed.extend(frame.pressed.iter().copied().filter(is_of_mouse));
            heard.held.extend(frame.held.iter().copied().filter(is_of_mouse));
        }
        if gui.wants_keyboard() && !self.has_escaped {
            self.has_escaped = is_pressed(frame, "escape");
            let is_function_key = |name: &str| name.strip_prefix('f').is_some_and(|rest| rest.parse::<u8>().is_ok());
            move_keys(frame, heard, |key| {
                !is_of_mouse(key) && !is_function_key(key.name()) && key.name() != "pad_start"
            });
            heard.text = std::mem::take(&mut frame.text);
        }
        let has_focus = gui.context().egui_wants_keyboard_input();
        move_keys(frame, heard, |key| match key.name() {
            "pad_up" | "pad_down" | "pad_left" | "pad_right" => true,
            "pad_a" | "pad_b" => has_focus,
            _ => false,
        });
        if is_pressed(heard, "pad_b") {
            heard.pressed.extend(Key::from_name("escape"));
        }
    }

    fn is_inspecting(&self, host: &Host) -> bool {
        host.variables.is_on(Variable::ShowInspector) && !self.is_menu_open
    }

    /// Whether the console or chat has the keyboard.
    pub fn is_typing(&self) -> bool {
        self.is_console_open || self.chat_line.is_some()
    }

    /// Whether the pointer must not be captured.
    pub fn frees_pointer(&self, host: &Host) -> bool {
        self.is_console_open || self.is_inspecting(host) || has_open_window(host)
    }

    /// Draws the HUD and the scripts' windows.
    pub fn draw_game(&mut self, host: &mut Host, view: &View, picture: &mut Picture) {
        let (lap, mut answers) = (Lap::begin("interface"), Vec::new());
        host.interface.size = Some(picture.size());
        self.inspector.look(host, view, picture.size());
        self.game.gui.set_fonts(host.words().fonts());
        let (display, assets) = (&host.game.presentation.get_or_insert_default().display, &host.game.setup.assets);
        self.game.gui.run(&std::mem::take(&mut self.game.heard), picture, |ui| {
            show_hud(ui, display, view, assets);
            show_windows(ui, &display.windows, assets, &mut answers);
        });
        host.game.client.answer(answers);
        host.profile.end(lap);
    }

    /// Draws the status line, chat, the scoreboard, notices, the profiler, the inspector and the console.
    pub fn draw_over(&mut self, host: &mut Host, picture: &mut Picture) {
        let (lap, words, is_inspecting) = (Lap::begin("tools"), host.words(), self.is_inspecting(host));
        let notices = host.voice.board().notices();
        let is_profiling = host.variables.is_on(Variable::ShowProfiler);
        self.profiler = is_profiling.then(|| self.profiler.take().unwrap_or_default());
        self.over.gui.set_fonts(words.fonts());
        self.over.gui.run(&std::mem::take(&mut self.over.heard), picture, |ui| {
            let screen = ui.ctx().content_rect();
            let painter = ui.ctx().layer_painter(LayerId::new(Order::Background, Id::unique("notices")));
            let mut free = screen.shrink(12.0);
            show_status(&painter, screen, host, &words, self.is_menu_open);
            if !self.is_menu_open {
                host.show_company(&painter, screen, &words, self.chat_line.is_some());
            }
            if let Some(line) = self.chat_line.take_if(|line| edit_line(ui, line, &words)) {
                // It has said why, if it fails.
                let _ = host.say(&line, true);
            }
            if let Some(profiler) = &mut self.profiler {
                profiler.show(&painter, free.min, host, &words);
            }
            if is_inspecting {
                free.max.x = self.inspector.show(ui, host, &words).left() - 12.0;
            }
            if self.is_console_open {
                self.console.show(ui, host, &words);
            } else {
                show_notices(&painter, free, &notices, &words);
            }
        });
        host.profile.end(lap);
    }
}
