//! The first page of the main menu and of the pause menu, and the choice of a mode.

use egui::{Align2, Color32, Rect, Ui, pos2, vec2};
use tidelock_api::ModeListing;
use tidelock_ui::theme::{FAINT, INK, WARNING};

use super::form::Form;
use super::look::{NIGHT, emblem, fade, line, scrolling, thumbnail, wordmark};
use super::saves::Entry;
use super::sheet::sheet;
use super::{Act, Topic};
use crate::Host;
use crate::interface::Words;

/// `latest` is the save that the main menu continues.
pub(super) fn home(ui: &mut Ui, form: &mut Form, host: &Host, latest: Option<&mut Entry>) -> Option<Act> {
    let (screen, words) = (ui.max_rect(), form.words);
    let (unit, dark) = ((screen.height() / 720.0).min(1.0), NIGHT.gamma_multiply(0.9));
    let left = screen.left() + 72.0 * unit;
    fade(ui, screen.with_max_x(left + 130.0), dark, NIGHT.gamma_multiply(0.82));
    fade(
        ui,
        Rect::from_x_y_ranges(left + 130.0..=left + 640.0, screen.y_range()),
        NIGHT.gamma_multiply(0.82),
        Color32::TRANSPARENT,
    );

    let top = screen.top() + 128.0 * unit;
    emblem(ui, pos2(left + 44.0 * unit, top), 30.0 * unit, ui.input(|input| input.time) as f32 * 0.4 - 0.8);
    wordmark(ui, pos2(left + 96.0 * unit, top), Align2::LEFT_CENTER, 54.0 * unit);
    let names: Vec<&str> = host.game.plan.vfs.mods().iter().take(8).map(|it| it.manifest.name.as_str()).collect();
    let subtitle = match (host.is_at_title, host.is_shared()) {
        (true, _) => names.join("  ·  "),
        (_, true) => words.with("menu-goes-on", &[("name", host.shared_game_name().into())]),
        _ => words.get("menu-paused"),
    };
    let below = Rect::from_min_size(pos2(left + 98.0 * unit, top + 32.0 * unit), vec2(380.0, 24.0));
    line(ui, below, Align2::LEFT_CENTER, &subtitle, 17.0, INK.gamma_multiply(0.7));

    let foot = Rect::from_min_size(pos2(left + 14.0, screen.bottom() - 24.0 - 32.0 * unit), vec2(520.0, 24.0));
    match host.game.plan.skipped.len() {
        0 => line(ui, foot, Align2::LEFT_CENTER, concat!("Tidelock ", env!("CARGO_PKG_VERSION")), 14.0, FAINT),
        count => line(
            ui,
            foot,
            Align2::LEFT_CENTER,
            &words.with("menu-skipped", &[("count", (count as f64).into())]),
            16.0,
            WARNING,
        ),
    }

    let mut items = Vec::new();
    if !host.is_at_title {
        items.push(("menu-continue", Act::Resume));
    }
    items.extend(latest.as_ref().map(|save| ("menu-continue", Act::Load(save.slot.path.clone()))));
    let is_game = host.playback.is_none() && !host.is_guest();
    let topics = [
        ("menu-save", Topic::Save, is_game && !host.is_at_title),
        ("menu-new-game", Topic::Modes, is_game && host.is_at_title),
        ("menu-join", Topic::Join, is_game && host.is_at_title),
        ("menu-load", Topic::Load, is_game),
        ("menu-new-game", Topic::Modes, is_game && !host.is_at_title),
        ("menu-mods", Topic::Mods, is_game),
        ("menu-together", Topic::Together, is_game && !host.is_at_title),
        ("menu-options", Topic::Options, true),
        ("menu-controls", Topic::Controls, true),
    ];
    items.extend(topics.into_iter().filter(|(.., is_shown)| *is_shown).map(|(key, topic, _)| (key, Act::Open(topic))));
    if is_game && !host.is_at_title {
        items.push(("menu-main", Act::Title.unless_unsaved().unless_it_sends_away()));
    } else if host.is_guest() {
        items.push(("menu-leave", Act::Title));
    }
    items.push(("menu-quit", Act::Quit.unless_unsaved().unless_it_sends_away()));

    let list = Rect::from_min_max(pos2(left, top + 92.0 * unit), pos2(left + 330.0, foot.top() - 20.0 * unit));
    let height = (list.height() / items.len() as f32 - 3.0).clamp(24.0, 48.0);
    let mut act = None;
    scrolling(ui, list, "home", |ui| {
        for (key, item) in items {
            let row = form.row(ui, height);
            line(ui, row.rect, Align2::LEFT_CENTER, &words.get(key), (height * 0.6).min(25.0), row.ink());
            act = act.take().or(row.is_accepted().then_some(item));
        }
    });
    if let Some(save) = latest.filter(|_| form.cursor.row == 0 && screen.width() > 900.0) {
        let card = Rect::from_min_size(screen.right_bottom() - vec2(368.0, 286.0), vec2(320.0, 238.0));
        ui.painter().rect_filled(card.expand(10.0), 8.0, dark);
        let (picture, text) = card.split_top_bottom_at_y(card.top() + 180.0);
        thumbnail(ui, picture, save.thumbnail());
        line(ui, text.shrink2(vec2(2.0, 8.0)), Align2::LEFT_TOP, &save.slot.name, 20.0, INK);
        line(ui, text.shrink(2.0), Align2::LEFT_BOTTOM, &save.summary(words), 14.0, FAINT);
    }
    act
}

/// What a mode is called: its title, or else its name as words.
pub(super) fn mode_title(name: &str, modes: &[ModeListing], words: &Words) -> String {
    let title = modes.iter().find(|mode| mode.name == name).and_then(|mode| mode.title.as_deref());
    title.map_or_else(|| as_words(name.rsplit(':').next().unwrap_or(name)), |title| words.get(title))
}

/// `guard_count` as `Guard count`.
pub(super) fn as_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The modes that can be started, the default first.
pub(super) fn list_modes(host: &Host) -> Vec<ModeListing> {
    let mut modes = host.game.sim.modes();
    modes.sort_by_key(|mode| Some(&mode.name) != host.game.plan.default_mode.as_ref());
    modes
}

pub(super) fn modes(ui: &mut Ui, form: &mut Form, host: &Host, modes: &[ModeListing]) -> Option<Act> {
    let words = form.words;
    sheet(ui, form, &words.get("menu-new-game"), "menu-keys", |ui, form, room| {
        scrolling(ui, room, "modes", |ui| {
            let mut act = None;
            for mode in modes {
                let owner =
                    host.game.plan.vfs.mods().iter().find(|it| mode.name.split(':').next() == Some(it.id.as_str()));
                let about = mode.description.as_deref().map(|text| words.get(text));
                let about = about.or_else(|| Some(owner?.manifest.description.clone())).unwrap_or_default();
                let row = form.row(ui, 76.0);
                let text = row.rect.shrink2(vec2(0.0, 12.0));
                let (name, source) = text.split_left_right_at_fraction(0.7);
                line(ui, name, Align2::LEFT_TOP, &mode_title(&mode.name, modes, words), 24.0, row.ink());
                line(ui, source, Align2::RIGHT_TOP, owner.map_or("", |it| it.manifest.name.as_str()), 15.0, FAINT);
                line(ui, text, Align2::LEFT_BOTTOM, &about, 16.0, FAINT);
                act = act.or(row.is_accepted().then(|| Act::Play(Some(mode.name.clone())).unless_unsaved()));
            }
            act
        })
    })
}
