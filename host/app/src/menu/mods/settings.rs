//! The page of one mod, with the settings in its manifest.

use egui::Ui;
use tidelock_ui::theme::{ERROR, FAINT, INK};
use tidelock_vfs::{Setting, SettingValue};

use super::Manager;
use crate::Host;
use crate::menu::Act;
use crate::menu::form::Form;
use crate::menu::home::as_words;
use crate::menu::look::{caption, paragraph, scrolling, split};
use crate::menu::sheet::sheet;

impl Manager {
    pub(in crate::menu) fn show_mod(&mut self, ui: &mut Ui, form: &mut Form, id: &str, host: &Host) -> Option<Act> {
        let Some(mut place) = self.place_of(id) else { return Some(Act::Back) };
        let (words, manifest) = (form.words, self.entries[place].manifest.clone());
        sheet(ui, form, &words.get(&manifest.name), "options-keys", |ui, form, room| {
            let ((list, side), mut current) = (split(room), None);
            scrolling(ui, list, "settings", |ui| {
                if form.switch(ui, &words.get("mods-enabled"), self.entries[place].is_on).is_some() {
                    self.toggle(place);
                }
                if let Some(step) =
                    form.stepper(ui, &words.get("mods-place"), &format!("{} / {}", place + 1, self.entries.len()))
                {
                    place = self.shift(place, step);
                }
                caption(
                    ui,
                    &words.get(if manifest.settings.is_empty() { "mods-no-settings" } else { "mods-settings" }),
                );
                for (name, setting) in &manifest.settings {
                    let drafted = self.settings.get(id).and_then(|values| values.get(name)).cloned();
                    let text = drafted.unwrap_or_else(|| Self::present_value(host, id, name, setting));
                    if let Some(new) = row(ui, form, &as_words(name), setting, &text) {
                        self.draft(host, id, name, setting, new);
                    }
                    if form.is_on_last() {
                        current = Some((name, setting, text));
                    }
                }
                if !manifest.settings.is_empty() && form.button(ui, &words.get("mods-defaults")) {
                    manifest
                        .settings
                        .iter()
                        .for_each(|(name, it)| self.draft(host, id, name, it, it.default.to_string()));
                }
            });
            scrolling(ui, side, "setting", |ui| {
                let Some((name, setting, text)) = current else {
                    return self.describe(ui, &self.entries[place], host, words);
                };
                paragraph(ui, &as_words(name), 24.0, INK);
                ui.add_space(8.0);
                paragraph(ui, &words.get(&setting.description), 17.0, INK);
                paragraph(
                    ui,
                    &words.with("mods-default", &[("value", setting.default.to_string().into())]),
                    16.0,
                    FAINT,
                );
                paragraph(ui, &setting.parse(&text).err().unwrap_or_default(), 16.0, ERROR);
            });
            None
        })
    }

    fn draft(&mut self, host: &Host, id: &str, name: &str, setting: &Setting, text: String) {
        let values = self.settings.entry(id.to_owned()).or_default();
        if text == Self::present_value(host, id, name, setting) {
            values.remove(name);
        } else {
            values.insert(name.to_owned(), text);
        }
    }
}

/// The row that suits a setting. Returns the new value, as it would be typed.
fn row(ui: &mut Ui, form: &mut Form, label: &str, setting: &Setting, text: &str) -> Option<String> {
    let value = setting.parse(text).unwrap_or_else(|_| setting.default.clone());
    match (&value, &setting.default, setting.min.zip(setting.max)) {
        _ if !setting.choices.is_empty() => {
            form.choice(ui, label, &value, &setting.choices, |it| as_words(&it.to_string())).map(|it| it.to_string())
        }
        (SettingValue::Bool(is_on), ..) => form.switch(ui, label, *is_on).map(|is_on| is_on.to_string()),
        (SettingValue::Number(number), SettingValue::Number(default), Some((min, max)))
            if min < max && (max - min).is_finite() =>
        {
            // A power of ten that gives 60 to 600 steps, and whole numbers where the manifest has nothing else.
            let step = 10_f64.powf(((max - min) / 60.0).log10().floor()).max(1e-9);
            let is_whole = [min, max, *default].iter().all(|it| it.fract() == 0.0) && max - min > 1.0;
            form.slider(ui, label, *number, [min, max, if is_whole { step.max(1.0) } else { step }], text)
                .map(|it| it.to_string())
        }
        _ => {
            let mut typed = text.to_owned();
            let step = form.field(ui, label, &mut typed, "").nav.map_or(0, |nav| nav.step());
            match value {
                SettingValue::Number(number) if step != 0 => Some((number + f64::from(step)).to_string()),
                _ => (typed != text).then_some(typed),
            }
        }
    }
}
