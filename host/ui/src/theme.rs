//! How the interface looks: deep-water blues, with one colour of shallow water for what can be acted on.

use egui::style::{HandleShape, ScrollStyle, Selection, WidgetVisuals};
use egui::{Button, Color32, CornerRadius, FontId, Frame, Margin, RichText, Shadow, Stroke, Style, TextStyle, vec2};

/// What is chosen, or asks to be pressed.
pub const ACCENT: Color32 = Color32::from_rgb(72, 214, 200);
/// What lies behind text that is chosen.
const CHOSEN: Color32 = Color32::from_rgb(18, 128, 124);
/// Text.
pub const INK: Color32 = Color32::from_rgb(228, 237, 243);
/// Text that matters less.
pub const FAINT: Color32 = Color32::from_rgb(140, 160, 177);
/// Windows and pages, through which the world shows a little.
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(12, 20, 30, 243);
/// Buttons and cards.
pub(crate) const SURFACE: Color32 = Color32::from_rgb(30, 45, 61);
/// Borders and dividers.
pub const LINE: Color32 = Color32::from_rgb(46, 66, 86);
/// Fields and other hollows.
pub const WELL: Color32 = Color32::from_rgb(7, 12, 19);
/// What has failed.
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 104);
/// What may be wrong.
pub const WARNING: Color32 = Color32::from_rgb(247, 193, 88);
/// What is well.
pub const GOOD: Color32 = Color32::from_rgb(130, 220, 130);

/// The frame of a window or a page.
pub fn panel() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, LINE)).corner_radius(8).inner_margin(16)
}

/// The button that a page is there for.
pub fn primary(text: impl Into<String>) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(CHOSEN)
}

pub(crate) fn apply(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(13.0)),
        (TextStyle::Body, FontId::proportional(17.0)),
        (TextStyle::Button, FontId::proportional(17.0)),
        (TextStyle::Heading, FontId::proportional(24.0)),
        (TextStyle::Monospace, FontId::monospace(14.0)),
    ]
    .into();
    style.animation_time = 0.08;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(10.0, 8.0), vec2(14.0, 5.0));
    (spacing.window_margin, spacing.menu_margin) = (Margin::same(16), Margin::same(8));
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (20.0, 11.0, 9.0);
    (spacing.slider_width, spacing.slider_rail_height) = (180.0, 5.0);
    (spacing.combo_width, spacing.combo_height, spacing.tooltip_width) = (180.0, 320.0, 360.0);
    spacing.interact_size = vec2(48.0, 28.0);
    spacing.scroll = ScrollStyle { bar_width: 6.0, bar_inner_margin: 6.0, ..ScrollStyle::solid() };

    let visuals = &mut style.visuals;
    let widget = |fill, border, ink| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, border),
        corner_radius: CornerRadius::same(5),
        fg_stroke: Stroke::new(1.6, ink),
        expansion: 0.0,
    };
    let deep = Color32::from_rgb(20, 96, 100);
    visuals.widgets.noninteractive = widget(SURFACE, LINE, INK);
    visuals.widgets.inactive = WidgetVisuals { bg_fill: LINE, ..widget(SURFACE, LINE, INK) };
    visuals.widgets.hovered = widget(Color32::from_rgb(40, 66, 84), ACCENT, Color32::WHITE);
    visuals.widgets.active = widget(deep, ACCENT, Color32::WHITE);
    visuals.widgets.open = widget(SURFACE, ACCENT, INK);
    visuals.selection = Selection { bg_fill: CHOSEN, stroke: Stroke::new(1.0, Color32::WHITE) };
    visuals.weak_text_color = Some(FAINT);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, WARNING, ERROR);
    (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) = (PANEL.to_opaque(), PANEL, WELL);
    visuals.faint_bg_color = Color32::from_rgba_unmultiplied(120, 170, 220, 12);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(8), CornerRadius::same(6));
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    visuals.window_highlight_topmost = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, ACCENT);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.5 };
}
