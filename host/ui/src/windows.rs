//! The windows that scripts ask for.

use egui::load::SizedTexture;
use egui::{
    Align2, Area, Button, Color32, Frame, Grid, Id, Label, Order, Response, RichText, ScrollArea, Sense, Slider,
    SliderClamping, Stroke, TextEdit, Ui, Vec2, vec2,
};
use tidelock_assets::Library;
use tidelock_view::{Answer, ImagePart, ScriptWindow, Widget, WidgetId, WidgetKind};

use crate::gui::HEIGHT;
use crate::hud::alignment;
use crate::images::Sprite;
use crate::{color32, head, theme};

/// The greatest side of an image.
const LARGEST: f32 = 2000.0;
/// What a window's frame adds to its contents.
const FRAME: f32 = 36.0;
/// The height of a title bar, and of a list's row.
const TITLE: f32 = 48.0;
const ROW: f32 = 28.0;

struct Windows<'a> {
    assets: &'a Library,
    answers: &'a mut Vec<(WidgetId, Answer)>,
}

/// Shows the windows, and adds to `answers` what the player does in them.
pub fn show_windows(ui: &Ui, windows: &[ScriptWindow], assets: &Library, answers: &mut Vec<(WidgetId, Answer)>) {
    let mut shown = Windows { assets, answers };
    windows.iter().for_each(|window| shown.window(ui, window));
}

/// A title over a line, and a close button if one is wanted. Returns whether that was pressed.
pub fn title_bar(ui: &mut Ui, title: &str, width: f32, is_closable: bool) -> bool {
    let (bar, _) = ui.allocate_exact_size(vec2(width, 32.0), Sense::hover());
    let mut job =
        egui::text::LayoutJob::simple_singleline(title.into(), egui::FontId::proportional(21.0), Color32::WHITE);
    job.wrap = egui::text::TextWrapping::truncate_at_width((width - if is_closable { 30.0 } else { 0.0 }).max(1.0));
    ui.painter().galley(bar.min - vec2(0.0, 2.0), ui.painter().layout_job(job), Color32::WHITE);
    ui.painter().hline(bar.x_range(), bar.bottom() - 1.0, Stroke::new(1.0, theme::LINE));
    ui.painter().hline(bar.left()..=bar.left() + width.min(44.0), bar.bottom() - 1.0, Stroke::new(2.0, theme::ACCENT));
    is_closable && {
        let place = Align2::RIGHT_TOP.align_size_within_rect(Vec2::splat(24.0), bar);
        let button = ui.interact(place, ui.scope_id().with("close"), Sense::click());
        let color = if button.hovered() || button.has_focus() { theme::ACCENT } else { theme::FAINT };
        for reach in [vec2(5.5, 5.5), vec2(5.5, -5.5)] {
            ui.painter().line_segment([place.center() - reach, place.center() + reach], Stroke::new(1.8, color));
        }
        button.clicked()
    }
}

impl Windows<'_> {
    fn window(&mut self, ui: &Ui, window: &ScriptWindow) {
        let (screen, id) = (ui.ctx().content_rect(), Id::unique(window.id));
        let offset = vec2(window.offset.x, window.offset.y) * (screen.height() / HEIGHT);
        let area = Area::new(id).order(Order::Middle).interactable(!window.is_passive).constrain_to(screen);
        let area = match window.anchor {
            Some(anchor) => area.anchor(alignment(anchor), offset),
            None => area.pivot(Align2::CENTER_CENTER).default_pos(screen.center() + offset).movable(true),
        };
        let has_title = !window.title.is_empty() || window.is_closable;
        let room = (screen.size() - vec2(FRAME + 16.0, FRAME + 16.0 + if has_title { TITLE } else { 0.0 }))
            .max(Vec2::splat(ROW));
        let (width, height) = (window.width.min(room.x), window.height.unwrap_or(room.y).min(room.y));
        area.show(ui.ctx(), |ui| {
            theme::panel().show(ui, |ui| {
                // Contents that cannot wrap widen the window, which the title learns a frame later.
                let whole = ui.data(|data| data.get_temp(id)).unwrap_or(width).min(room.x + 16.0);
                if has_title && title_bar(ui, head(&window.title, 200), whole, window.is_closable) {
                    self.answers.push((window.id, Answer::Clicked));
                }
                let scroll = ScrollArea::both().max_width(room.x).min_scrolled_width(room.x);
                let scroll = scroll.max_height(height).min_scrolled_height(height);
                let shown = scroll.show(ui, |ui| {
                    ui.set_width(width);
                    window.widgets.iter().for_each(|widget| self.widget(ui, widget));
                });
                ui.data_mut(|data| data.insert_temp(id, shown.content_size.x.clamp(width, room.x)));
            });
        });
    }

    fn widget(&mut self, ui: &mut Ui, widget: &Widget) {
        // The scope gives it an id of egui's that does not depend on what comes before it.
        let builder = egui::UiBuilder::new().scope_id(Id::unique(widget.id));
        let response = ui
            .scope_builder(if widget.is_enabled { builder } else { builder.disabled() }, |ui| self.control(ui, widget))
            .inner;
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if let Some(tooltip) = &widget.tooltip {
            response.on_hover_text(tooltip).on_disabled_hover_text(tooltip);
        }
    }

    fn control(&mut self, ui: &mut Ui, widget: &Widget) -> Response {
        let styled = |text: &str| {
            let text = RichText::new(text).size(widget.size.unwrap_or(17.0));
            if let Some(color) = widget.color { text.color(color32(color)) } else { text }
        };
        let is_in_row = ui.layout().is_horizontal();
        let width = widget.width.unwrap_or(if is_in_row { 160.0 } else { ui.available_width().clamp(40.0, LARGEST) });
        let (response, answer) = match &widget.kind {
            WidgetKind::Label if widget.width.is_some() => {
                let wrapped = ui.vertical(|ui| {
                    ui.set_width(width);
                    ui.add(Label::new(styled(&widget.text)).wrap())
                });
                (wrapped.inner, None)
            }
            WidgetKind::Label => (ui.label(styled(&widget.text)), None),
            WidgetKind::Button { is_selected, image } => {
                let image = image.as_ref().and_then(|image| self.sprite(ui, image)).map(|it| {
                    egui::Image::new(SizedTexture::new(it.texture, it.size)).uv(it.uv).fit_to_exact_size(it.size)
                });
                let text = (!widget.text.is_empty()).then(|| styled(&widget.text).into());
                let button = Button::opt_image_and_text(image, text).selected(*is_selected);
                let response = ui.add(button.min_size(vec2(widget.width.unwrap_or(0.0), 0.0)));
                let answer = response.clicked().then_some(Answer::Clicked);
                (response, answer)
            }
            &WidgetKind::Checkbox(mut is_checked) => {
                let response = ui.checkbox(&mut is_checked, styled(&widget.text));
                let answer = response.changed().then_some(Answer::Checked(is_checked));
                (response, answer)
            }
            &WidgetKind::Slider { value, range: [min, max], step } => {
                let mut new = value;
                ui.spacing_mut().slider_width = widget.width.unwrap_or(140.0);
                let slider = Slider::new(&mut new, min..=max).clamping(SliderClamping::Edits).step_by(step);
                let slider = if step > 0.0 && step.fract() == 0.0 && min.fract() == 0.0 {
                    slider.fixed_decimals(0)
                } else {
                    slider
                };
                let response = ui.add(slider.text(styled(&widget.text)));
                (response, (new != value && new.is_finite()).then_some(Answer::Moved(new)))
            }
            WidgetKind::List { items, selected, height } => list(ui, items, *selected, vec2(width, *height)),
            WidgetKind::Field { value, limit, takes_focus } => {
                // In a second pass over one frame, the script has not heard of the typing yet.
                let typed = self.answers.iter().rfind(|(id, _)| *id == widget.id);
                let mut text = if let Some((_, Answer::Typed(text, _))) = typed { text } else { value }.clone();
                let field = TextEdit::singleline(&mut text).hint_text(widget.text.clone()).char_limit(*limit);
                let response = ui.add(field.margin(vec2(8.0, 5.0)).desired_width(width));
                if *takes_focus && is_new(ui, response.id) {
                    response.request_focus();
                }
                let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
                let answer = (response.changed() || is_entered).then_some(Answer::Typed(text, is_entered));
                (response, answer)
            }
            WidgetKind::Image(image) => {
                let sprite = self.sprite(ui, image);
                let (rect, response) =
                    ui.allocate_exact_size(sprite.as_ref().map_or(Vec2::ZERO, |it| it.size), Sense::hover());
                sprite.map(|sprite| ui.painter().add(sprite.mesh(rect, 0.0, ui.ctx().pixels_per_point().recip())));
                (response, None)
            }
            WidgetKind::Progress(fraction) => {
                let (rect, response) = ui
                    .allocate_exact_size(vec2(width, if widget.text.is_empty() { 10.0 } else { 22.0 }), Sense::hover());
                let color = widget.color.map_or(ui.visuals().selection.bg_fill, color32);
                ui.painter().rect_filled(rect, 4.0, theme::SURFACE);
                ui.painter().rect_filled(rect.with_max_x(rect.left() + width * fraction), 4.0, color);
                let font = egui::FontId::proportional(15.0);
                ui.painter_at(rect).text(rect.center(), Align2::CENTER_CENTER, &widget.text, font, Color32::WHITE);
                (response, None)
            }
            WidgetKind::Separator => (ui.separator(), None),
            WidgetKind::Space(length) => (
                ui.allocate_response(if is_in_row { vec2(*length, 0.0) } else { vec2(0.0, *length) }, Sense::hover()),
                None,
            ),
            WidgetKind::Row(widgets) => {
                (ui.horizontal(|ui| widgets.iter().for_each(|it| self.widget(ui, it))).response, None)
            }
            WidgetKind::Column(widgets) => {
                (ui.vertical(|ui| widgets.iter().for_each(|it| self.widget(ui, it))).response, None)
            }
            WidgetKind::Grid(columns, widgets) => {
                let grid = Grid::new(widget.id).min_col_width(8.0).spacing([14.0, 6.0]).show(ui, |ui| {
                    for row in widgets.chunks((*columns).max(1)) {
                        row.iter().for_each(|it| self.widget(ui, it));
                        ui.end_row();
                    }
                });
                (grid.response, None)
            }
        };
        self.answers.extend(answer.map(|answer| (widget.id, answer)));
        response
    }

    fn sprite(&self, ui: &Ui, image: &ImagePart) -> Option<Sprite> {
        let mut sprite = Sprite::new(ui.ctx(), self.assets, image)?;
        sprite.size *= (LARGEST / sprite.size.max_elem()).min(1.0);
        Some(sprite)
    }
}

/// Whether a widget is in sight now, and was not in the last frame.
fn is_new(ui: &Ui, id: Id) -> bool {
    let (now, id) = (ui.ctx().cumulative_frame_nr(), id.with("seen"));
    let last: Option<u64> = ui.data(|data| data.get_temp(id));
    let is_seen = ui.is_visible() && !ui.is_sizing_pass();
    if is_seen {
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    is_seen && last.is_none_or(|last| last + 1 < now)
}

fn list(ui: &mut Ui, items: &[String], selected: Option<usize>, size: Vec2) -> (Response, Option<Answer>) {
    let mut answer = None;
    let frame = Frame::new().fill(theme::WELL).corner_radius(5).inner_margin(4).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.set_width((size.x - 8.0).max(ROW));
            ui.spacing_mut().item_spacing.y = 0.0;
            let scroll =
                ScrollArea::vertical().max_height(size.y).min_scrolled_height(size.y).auto_shrink([false, true]);
            scroll.show_rows(ui, ROW, items.len(), |ui, rows| {
                for index in rows {
                    let (rect, line) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
                    if selected == Some(index) {
                        ui.painter().rect_filled(rect, 4.0, ui.visuals().selection.bg_fill);
                    } else if line.hovered() || line.has_focus() {
                        ui.painter().rect_filled(rect, 4.0, theme::LINE);
                    }
                    let (text, font) = (head(&items[index], 200).replace('\n', " "), egui::FontId::proportional(17.0));
                    ui.painter_at(rect).text(
                        rect.left_center() + vec2(8.0, 0.0),
                        Align2::LEFT_CENTER,
                        text,
                        font,
                        theme::INK,
                    );
                    if line.gained_focus() {
                        ui.scroll_to_rect(rect.expand(ROW), None);
                    }
                    answer = line.clicked().then_some(Answer::Chosen(index)).or(answer.take());
                }
            });
        });
    });
    (frame.response, answer)
}
