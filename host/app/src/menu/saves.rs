//! The pages that save and load.

use std::sync::Arc;

use egui::{Align2, Rect, Stroke, Ui, vec2};
use tidelock_api::{ModeListing, Output};
use tidelock_assets::Image;
use tidelock_sim::TICK_RATE;
use tidelock_store::{SaveError, Slot, read_thumbnail};
use tidelock_ui::theme::{ERROR, FAINT, INK, WARNING};
use tidelock_view::decode_thumbnail;

use super::Act;
use super::form::Form;
use super::home::mode_title;
use super::look::{caption, line, paragraph, scrolling, split, thumbnail};
use super::nav::Nav;
use super::sheet::{Dialog, sheet};
use crate::Host;
use crate::calendar::{date, hours, now};
use crate::error::problem_from;
use crate::interface::Words;
use crate::launch::scan;

const MOST_MODS_SHOWN: usize = 40;

pub(super) struct Entry {
    pub slot: Slot,
    /// `None` until it is looked for, and again once it is out of sight.
    image: Option<Option<Arc<Image>>>,
}

impl Entry {
    /// The saves, newest first.
    pub fn list(host: &mut Host) -> Vec<Self> {
        let _ = host.await_saves();
        let slots = host.slots().list().map_err(|error| host.voice.problem(problem_from(error))).unwrap_or_default();
        slots.into_iter().map(|slot| Self { slot, image: None }).collect()
    }

    pub fn thumbnail(&mut self) -> Option<&Arc<Image>> {
        self.image.get_or_insert_with(|| decode_thumbnail(&read_thumbnail(&self.slot.path)?).map(Arc::new)).as_ref()
    }

    /// Its age and how long it has been played.
    pub fn summary(&self, words: &Words) -> String {
        let Ok(meta) = &self.slot.meta else { return words.get("saves-unreadable") };
        let minutes = now().saturating_sub(meta.saved_at) / 60;
        let (key, count) = match minutes {
            ..60 => ("saves-minutes-ago", minutes),
            60..1440 => ("saves-hours-ago", minutes / 60),
            _ => ("saves-days-ago", minutes / 1440),
        };
        let time = hours(meta.tick / u64::from(TICK_RATE));
        let played = words.with("saves-played", &[("time", time.into())]);
        format!("{}  ·  {played}", words.with(key, &[("count", (count as f64).into())]))
    }

    /// Asks before doing something to it. `what` starts the keys of the question.
    fn confirm(&self, words: &Words, what: &'static str, act: Act) -> Act {
        let title = words.with(&format!("{what}-title"), &[("name", self.slot.name.clone().into())]);
        let text = format!("{}\n{}", self.summary(words), words.get(&format!("{what}-text")));
        Act::Ask(Dialog { title, text, answers: vec![("menu-cancel", Act::Nothing), (what, act)] })
    }
}

pub(super) struct Saves {
    entries: Vec<Entry>,
    /// The name being typed, on the page that saves.
    name: Option<String>,
    modes: Vec<ModeListing>,
    installed: Vec<String>,
}

impl Saves {
    pub fn new(host: &mut Host, is_saving: bool) -> Self {
        let mut installed = host.game.mod_ids();
        installed.extend(scan(&host.config.mods_dirs).mods().iter().map(|found| found.id.clone()));
        Self { entries: Entry::list(host), name: is_saving.then(String::new), modes: host.game.sim.modes(), installed }
    }

    pub fn refresh(&mut self, host: &mut Host) {
        self.entries = Entry::list(host);
    }

    pub fn show(&mut self, ui: &mut Ui, form: &mut Form) -> Option<Act> {
        let words = form.words;
        let (title, keys) =
            if self.name.is_some() { ("menu-save", "saves-save-keys") } else { ("menu-load", "saves-load-keys") };
        sheet(ui, form, &words.get(title), keys, |ui, form, room| {
            let ((list, side), mut current) = (split(room), None);
            let act = scrolling(ui, list, "saves", |ui| {
                let mut act = self.name_row(ui, form);
                for place in 0..self.entries.len() {
                    act = self.row(ui, form, place).or(act);
                    current = current.or(form.is_on_last().then_some(place));
                }
                act
            });
            scrolling(ui, side, "save", |ui| match current {
                Some(place) => self.describe(ui, words, place),
                None => paragraph(
                    ui,
                    &words.get(if self.name.is_some() { "saves-name-about" } else { "saves-none" }),
                    17.0,
                    FAINT,
                ),
            });
            act
        })
    }

    fn name_row(&mut self, ui: &mut Ui, form: &mut Form) -> Option<Act> {
        let (words, name) = (form.words, self.name.as_mut()?);
        // Some file systems take names that differ only in case for one.
        let find = |name: &str| self.entries.iter().find(|it| it.slot.name.to_lowercase() == name.to_lowercase());
        let free = (1..).map(|number| format!("save {number}")).find(|name| find(name).is_none())?;
        let row = form.field(ui, &words.get("saves-new"), name, &free);
        ui.add_space(8.0);
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(&free);
        row.is_accepted().then(|| match find(name) {
            Some(old) => old.confirm(words, "saves-overwrite", Act::Save(old.slot.name.clone())),
            None => Act::Save(name.to_owned()),
        })
    }

    fn row(&mut self, ui: &mut Ui, form: &mut Form, place: usize) -> Option<Act> {
        let (entry, row) = (&mut self.entries[place], form.row(ui, 66.0));
        let (text, bin) = row.rect.split_left_right_at_x(row.rect.right() - 30.0);
        if ui.is_rect_visible(row.rect) {
            thumbnail(ui, Rect::from_min_size(text.min + vec2(0.0, 6.0), vec2(96.0, 54.0)), entry.thumbnail());
            let text = text.with_min_x(text.left() + 110.0).shrink2(vec2(0.0, 11.0));
            line(ui, text, Align2::LEFT_TOP, &entry.slot.name, 20.0, row.ink());
            line(
                ui,
                text,
                Align2::LEFT_BOTTOM,
                &entry.summary(form.words),
                14.0,
                if entry.slot.meta.is_ok() { FAINT } else { ERROR },
            );
        } else if !row.is_current {
            entry.image = None;
        }
        if row.is_current {
            for reach in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
                ui.painter().line_segment([bin.center() - reach, bin.center() + reach], Stroke::new(2.0, FAINT));
            }
        }
        if row.nav == Some(Nav::Extra) || row.is_clicked_in(bin) {
            return Some(entry.confirm(form.words, "saves-delete", Act::Delete(entry.slot.path.clone())));
        }
        row.is_accepted().then(|| match self.name {
            Some(_) => entry.confirm(form.words, "saves-overwrite", Act::Save(entry.slot.name.clone())),
            None if entry.slot.meta.is_err() => Act::Load(entry.slot.path.clone()),
            None => Act::Load(entry.slot.path.clone()).unless_unsaved(),
        })
    }

    fn describe(&mut self, ui: &mut Ui, words: &Words, place: usize) {
        let (entry, width) = (&mut self.entries[place], ui.available_width());
        let (_, rect) = ui.allocate_space(vec2(width, width * 9.0 / 16.0));
        thumbnail(ui, rect.shrink(1.0), entry.thumbnail());
        ui.add_space(8.0);
        paragraph(ui, &entry.slot.name, 24.0, INK);
        let meta = match &entry.slot.meta {
            Ok(meta) => meta,
            Err(error @ SaveError::Newer { .. }) => return paragraph(ui, &error.to_string(), 16.0, WARNING),
            Err(error) => return paragraph(ui, &error.to_string(), 16.0, ERROR),
        };
        let mode = meta.mode.as_ref().map(|mode| mode_title(mode, &self.modes, words) + "  ·  ");
        paragraph(ui, &format!("{}{} UTC", mode.unwrap_or_default(), date(meta.saved_at)), 16.0, FAINT);
        caption(ui, &words.get("menu-mods"));
        for record in meta.mods.iter().filter(|record| !record.dormant).take(MOST_MODS_SHOWN) {
            let name = format!("{} {}", record.id, record.version);
            if self.installed.contains(&record.id) {
                paragraph(ui, &name, 16.0, INK);
            } else {
                paragraph(ui, &words.with("saves-mod-missing", &[("name", name.into())]), 16.0, WARNING);
            }
        }
    }
}
