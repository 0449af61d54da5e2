//! The main menu and the pause menu: a stack of pages, of which the top one shows.

mod acts;
mod bindings;
mod form;
mod home;
mod join;
pub(crate) mod look;
mod mods;
mod nav;
mod options;
mod saves;
mod sheet;
mod together;

use std::collections::VecDeque;

use egui::Ui;
use tidelock_api::ModeListing;
use tidelock_ui::Gui;
use tidelock_vfs::Problem;
use tidelock_view::{DeviceFrame, Picture};

use self::acts::{Act, Topic};
use self::form::{Cursor, Form};
use self::mods::Manager;
use self::nav::Nav;
use self::saves::{Entry, Saves};
use self::sheet::{Dialog, sheet};
use crate::Host;

const MOST_WAITING_KEYS: usize = 64;

enum Page {
    Home,
    Modes(Vec<ModeListing>),
    Saves(Saves),
    Mods,
    Mod(String),
    Conflicts,
    Options,
    Controls(bindings::Page),
    Join(join::Join),
    Together(together::Together),
    Dialog(Dialog),
}

#[derive(Default)]
pub(crate) struct Menu {
    gui: Gui,
    pages: Vec<(Page, Cursor)>,
    /// Shared by the pages about mods.
    manager: Option<Manager>,
    /// The save that the main menu continues.
    latest: Option<Entry>,
    /// A page takes one key a frame, so that quick typing on a slow machine still goes where it was meant to.
    keys: VecDeque<Nav>,
    /// What the last frame's page asked for.
    act: Option<Act>,
    devices: DeviceFrame,
    has_pad: bool,
    was_at_title: bool,
}

/// A problem as a player reads it.
fn plainly(problem: &Problem) -> String {
    let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = problem.file.as_ref().map(|file| format!("{file}{line}: ")).unwrap_or_default();
    let help = problem.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
    format!("{place}{}{help}", problem.message)
}

impl Menu {
    /// `trouble` is what kept the mods from starting, if anything did.
    pub fn new(host: &mut Host, trouble: &[Problem]) -> Self {
        let mut menu = Self::default();
        menu.follow(host);
        if !trouble.is_empty() {
            menu.open_topic(Topic::Mods, host);
            menu.tell("menu-start-failed", trouble, host);
        }
        menu
    }

    pub fn is_open(&self) -> bool {
        !self.pages.is_empty()
    }

    /// Whether the next key is to be bound, and so must do nothing else.
    pub fn takes_any_key(&self) -> bool {
        matches!(self.pages.last(), Some((Page::Controls(page), _)) if page.is_listening())
    }

    /// Takes in a frame's devices, and does what was chosen in the last.
    pub fn listen(&mut self, host: &mut Host, devices: &DeviceFrame) {
        let was_open = self.is_open();
        if let Some(act) = self.act.take() {
            self.perform(act, host);
        }
        self.follow(host);
        if was_open && !self.is_open() {
            self.keys.clear();
        }
        for (nav, key) in if self.takes_any_key() { Vec::new() } else { Nav::of_frame(devices) } {
            self.has_pad = key.starts_with("pad_") || key.contains("stick");
            if !self.is_open() && matches!(key, "escape" | "pad_start") {
                self.open_home(host);
            } else if self.is_open() && self.keys.len() < MOST_WAITING_KEYS {
                self.keys.push_back(nav);
            }
        }
        if !self.is_open() {
            self.manager = None;
        }
        self.manager.iter_mut().for_each(|manager| manager.watch(host));
        self.devices.clone_from(devices);
        host.is_held = self.is_open() && !host.is_at_title;
    }

    /// The console and the quick keys can leave the main menu too.
    fn follow(&mut self, host: &mut Host) {
        if std::mem::replace(&mut self.was_at_title, host.is_at_title) != host.is_at_title {
            self.pages.clear();
        }
        if host.is_at_title && !self.is_open() {
            self.open_home(host);
        }
        if let Some(problem) = host.take_join_failure() {
            self.tell("join-failed", &[problem], host);
        }
    }

    pub fn draw(&mut self, host: &mut Host, picture: &mut Picture) {
        let Some((page, cursor)) = self.pages.last_mut() else { return };
        let mut nav = cursor.rows.and_then(|_| self.keys.pop_front());
        self.act = match nav {
            Some(Nav::Start) if matches!(page, Page::Home) => Some(Act::Back),
            Some(Nav::Back) => Some(Act::Back),
            _ => None,
        };
        // Only the page of bindings has widgets that egui works with keys.
        let mut heard = self.devices.clone();
        if !matches!(page, Page::Controls(page) if !page.is_listening()) {
            heard.held.retain(|key| key.name().starts_with("mouse_"));
            heard.pressed.retain(|key| key.name().starts_with("mouse_"));
            (heard.repeated, heard.text) = Default::default();
        }
        let (words, mut devices) = (host.words(), std::mem::take(&mut self.devices));
        let (manager, latest, has_pad, act) = (&mut self.manager, &mut self.latest, self.has_pad, &mut self.act);
        self.gui.set_fonts(words.fonts());
        self.gui.run(&heard, picture, |ui: &mut Ui| {
            let mut form = Form::new(cursor, &words, nav.take(), has_pad);
            let asked = match (&mut *page, manager.as_mut()) {
                (Page::Home, _) => home::home(ui, &mut form, host, latest.as_mut()),
                (Page::Modes(modes), _) => home::modes(ui, &mut form, host, modes),
                (Page::Saves(saves), _) => saves.show(ui, &mut form),
                (Page::Mods, Some(manager)) => manager.show_list(ui, &mut form, host),
                (Page::Mod(id), Some(manager)) => manager.show_mod(ui, &mut form, id, host),
                (Page::Conflicts, Some(manager)) => manager.show_conflicts(ui, &mut form),
                (Page::Mods | Page::Mod(_) | Page::Conflicts, None) => Some(Act::Back),
                (Page::Options, _) => options::show(ui, &mut form, &mut host.variables),
                (Page::Controls(page), _) => {
                    sheet(ui, &mut form, &words.get("menu-controls"), "menu-keys", |ui, _, room| {
                        look::scrolling(ui, room, "controls", |ui| page.show(ui, host, &std::mem::take(&mut devices)));
                        None
                    })
                }
                (Page::Join(page), _) => page.show(ui, &mut form, host),
                (Page::Together(page), _) => page.show(ui, &mut form, host),
                (Page::Dialog(dialog), _) => dialog.show(ui, &mut form),
            };
            form.end();
            *act = act.take().or(asked);
        });
    }
}
