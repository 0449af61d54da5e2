//! The options, each of which is a console variable.

use egui::Ui;
use tidelock_ui::theme::{FAINT, INK};
use tidelock_vfs::SettingValue::{Bool, Number, Text};

use super::Act;
use super::form::Form;
use super::look::{caption, paragraph, scrolling, split, within};
use super::sheet::sheet;
use crate::console::{Variable, Variables};

const SIZES: [(usize, usize); 8] =
    [(640, 360), (960, 540), (1280, 720), (1280, 800), (1600, 900), (1920, 1080), (2560, 1440), (3840, 2160)];
const SCALES: [f64; 6] = [0.0, 0.5, 0.625, 0.75, 0.875, 1.0];
const FRAME_CAPS: [f64; 7] = [30.0, 60.0, 75.0, 120.0, 144.0, 240.0, 0.0];

const GROUPS: [(&str, &[Variable]); 3] = {
    use Variable::*;
    [
        ("options-picture", &[Quality, RenderScale, WindowWidth, Borderless, FpsMax, ShowFps]),
        (
            "options-sound",
            &[Volume, VolumeMusic, VolumeEffects, VolumeVoice, VolumeAmbience, VolumeInterface, Subtitles],
        ),
        ("options-play", &[Language, MouseSensitivity, InvertMouse]),
    ]
};

pub(super) fn show(ui: &mut Ui, form: &mut Form, variables: &mut Variables) -> Option<Act> {
    let words = form.words;
    sheet(ui, form, &words.get("menu-options"), "options-keys", |ui, form, room| {
        let ((list, side), mut current) = (split(room), None);
        scrolling(ui, list, "options", |ui| {
            for (title, group) in GROUPS {
                caption(ui, &words.get(title));
                for &variable in group {
                    let key = format!("option-{}", variables.describe(variable).0.replace('_', "-"));
                    row(ui, form, &words.get(&key), variable, variables);
                    if form.is_on_last() {
                        current = Some(key);
                    }
                }
            }
        });
        let key = current?;
        within(ui, side.with_min_y(side.top() + 36.0), "about", |ui| {
            paragraph(ui, &words.get(&key), 24.0, INK);
            ui.add_space(8.0);
            paragraph(ui, &words.get(&format!("{key}-about")), 17.0, FAINT);
        });
        None
    })
}

fn row(ui: &mut Ui, form: &mut Form, label: &str, variable: Variable, variables: &mut Variables) {
    let (words, number, text) = (form.words, variables.number(variable), variables.text(variable).to_owned());
    let percent = |share: f64| format!("{:.0}%", share * 100.0);
    let new = match variable {
        Variable::Quality => {
            let all = ["low", "medium", "high"].map(str::to_owned);
            form.choice(ui, label, &text, &all, |name| words.get(&format!("options-{name}"))).map(Text)
        }
        Variable::Language => {
            let languages = words.languages();
            let codes: Vec<String> = languages.iter().map(|it| it.code.clone()).collect();
            let name =
                |code: &String| languages.iter().find(|it| it.code == *code).map_or(code.clone(), |it| it.name.clone());
            form.choice(ui, label, &text, &codes, name).map(Text)
        }
        Variable::RenderScale => {
            let show = |scale: &f64| if *scale > 0.0 { percent(*scale) } else { words.get("options-adaptive") };
            form.choice(ui, label, &number, &SCALES, show).map(Number)
        }
        Variable::FpsMax => {
            let show = |cap: &f64| if *cap > 0.0 { cap.to_string() } else { words.get("options-unlimited") };
            form.choice(ui, label, &number, &FRAME_CAPS, show).map(Number)
        }
        Variable::WindowWidth => {
            let size = variables.window_size();
            form.stepper(ui, label, &format!("{} × {}", size.0, size.1)).and_then(|step| {
                let (width, height) = if step > 0 {
                    SIZES.into_iter().find(|it| *it > size)
                } else {
                    SIZES.into_iter().rfind(|it| *it < size)
                }?;
                variables.set_number(Variable::WindowHeight, height as f64);
                Some(Number(width as f64))
            })
        }
        Variable::MouseSensitivity => {
            form.slider(ui, label, number, [0.1, 4.0, 0.05], &format!("{number:.2}")).map(Number)
        }
        _ if matches!(variables.describe(variable).2, Bool(_)) => {
            form.switch(ui, label, variables.is_on(variable)).map(Bool)
        }
        _ => form.slider(ui, label, number, [0.0, 1.0, 0.05], &percent(number)).map(Number),
    };
    new.into_iter().for_each(|value| variables.put(variable, value));
}
