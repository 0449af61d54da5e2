//! The inspector: what an entity is, in the window and in the console.

use egui::{Align2, Area, Color32, Id, Label, Rect, RichText, ScrollArea, Stroke, Ui, pos2, vec2};
use glam::Vec2;
use tidelock_api::Inspection;
use tidelock_ui::{head, theme, title_bar};
use tidelock_vfs::Problem;
use tidelock_view::pick;
use tidelock_view::scene::View;

use super::Words;
use crate::console::Variable;
use crate::{Error, Host};

const WIDTH: f32 = 380.0;

#[derive(Default)]
pub(super) struct Inspector {
    /// The pixel of the world that has been clicked in this frame.
    pub click: Option<Vec2>,
    view: Option<View>,
}

/// Each with the key of its heading.
fn sections(it: &Inspection) -> [(&'static str, &[(String, String)]); 4] {
    [
        ("inspector-entity", &it.basics),
        ("inspector-fields", &it.fields),
        ("inspector-timers", &it.timers),
        ("inspector-tasks", &it.tasks),
    ]
}

impl Inspector {
    /// Takes note of the point of view, and chooses what has been clicked.
    pub fn look(&mut self, host: &mut Host, view: &View, (width, height): (usize, usize)) {
        self.view = Some(*view);
        let Some(pixel) = self.click.take() else { return };
        let replica = host.game.replica(&mut host.profile);
        let frame = host.frame_of(&replica, host.clock.blend());
        host.interface.inspected = pick(&frame, view.eye, view.ray(pixel, Vec2::new(width as f32, height as f32)));
    }

    /// Returns where its panel is.
    pub fn show(&self, ui: &Ui, host: &mut Host, words: &Words) -> Rect {
        let (screen, id) = (ui.ctx().content_rect(), host.interface.inspected);
        let found = id.and_then(|id| host.game.inspect(id));
        let size = Vec2::new(screen.width(), screen.height());
        if let Some(at) = found.as_ref().zip(self.view).and_then(|(it, view)| view.project(it.position, size)) {
            for stroke in [Stroke::new(5.0, Color32::from_black_alpha(140)), Stroke::new(2.5, theme::ACCENT)] {
                ui.painter().circle_stroke(pos2(at.x, at.y), 16.0 - stroke.width / 2.0, stroke);
            }
        }
        let (width, height) = (WIDTH.min(screen.width() / 2.0), (screen.height() - 104.0).max(20.0));
        let area = Area::new(Id::unique("inspector")).anchor(Align2::RIGHT_TOP, vec2(-12.0, 12.0));
        let panel = |ui: &mut Ui| {
            ui.set_width(width);
            let title = found.as_ref().map_or_else(|| words.get("inspector-title"), |it| it.class.clone());
            if title_bar(ui, head(&title, 100), width, true) {
                host.variables.switch(Variable::ShowInspector, false);
            }
            match (&found, id) {
                (Some(found), _) => {
                    ScrollArea::vertical()
                        .max_height(height)
                        .min_scrolled_height(height)
                        .show(ui, |ui| rows(ui, found, words));
                }
                (None, Some(id)) => drop(ui.weak(words.with("inspector-gone", &[("id", id.0.into())]))),
                (None, None) => drop(ui.weak(words.get("inspector-hint"))),
            }
        };
        area.show(ui.ctx(), |ui| theme::panel().show(ui, panel)).response.rect
    }
}

fn rows(ui: &mut Ui, found: &Inspection, words: &Words) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 16.0);
    for (heading, rows) in sections(found).into_iter().filter(|(_, rows)| !rows.is_empty()) {
        ui.label(RichText::new(words.get(heading)).size(15.0).color(theme::ACCENT));
        let longest = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).clamp(10, 24);
        for (name, value) in rows {
            ui.horizontal_top(|ui| {
                let text = |text: &str| RichText::new(head(text, 400)).monospace().size(13.0);
                ui.add(Label::new(text(&format!("{name:longest$}")).color(theme::FAINT)).truncate());
                ui.add(Label::new(text(value)).wrap());
            });
        }
        ui.add_space(8.0);
    }
}

impl Host {
    /// The `inspect` command.
    pub(crate) fn inspect(&mut self, entity: &str) -> Result<(), Error> {
        let id = self.game.entity_called(entity);
        let Some(found) = id.and_then(|id| self.game.inspect(id)) else {
            let problem = Problem::error(format!("there is no entity `{entity}`"));
            return Err(self.voice.fail(problem.help("give an entity's `id` or `name`")));
        };
        self.interface.inspected = id;
        for (heading, rows) in sections(&found).into_iter().filter(|(_, rows)| !rows.is_empty()) {
            self.voice.reply(&Words::default().get(heading));
            rows.iter().for_each(|(name, value)| self.voice.reply(&format!("  {name:<12} {}", head(value, 2000))));
        }
        Ok(())
    }
}
