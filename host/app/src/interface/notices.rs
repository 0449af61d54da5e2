//! Notices and the status line. They are only painted, so the pointer passes through them.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Galley, Painter, Rect, pos2, vec2};
use tidelock_ui::theme;

use super::Words;
use crate::Host;
use crate::console::Variable;
use crate::voice::{Notice, Tone};

const MOST_SHOWN: usize = 4;
const WIDTH: f32 = 400.0;

fn layout(painter: &Painter, text: &str, font: FontId, color: Color32, width: f32, rows: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple(text.to_owned(), font, color, width.max(1.0));
    job.wrap.max_rows = rows;
    painter.layout_job(job)
}

/// Paints the newest notices down the right side of `area`.
pub(super) fn show_notices(painter: &Painter, area: Rect, notices: &[Notice], words: &Words) {
    let (width, mut at) = (WIDTH.min(area.width() * 0.6), area.right_top());
    let hidden = notices.len().saturating_sub(MOST_SHOWN);
    for notice in &notices[hidden..] {
        let color = match notice.tone {
            Tone::Error => theme::ERROR,
            Tone::Warning => theme::WARNING,
            Tone::Plain => theme::ACCENT,
        };
        let text = layout(painter, &notice.text, FontId::proportional(16.0), theme::INK, width - 30.0, 3);
        let count = (notice.count > 1).then(|| format!("×{}", notice.count));
        let details = [count, notice.place.clone()].into_iter().flatten().collect::<Vec<_>>().join("  ");
        let detail = layout(painter, &details, FontId::monospace(13.0), color, width - 30.0, 1);
        let height = text.size().y + if details.is_empty() { 16.0 } else { detail.size().y + 20.0 };
        let width = if notice.tone == Tone::Plain { text.size().x.max(detail.size().x) + 30.0 } else { width };
        let card = Align2::RIGHT_TOP.anchor_size(at, vec2(width, height));
        painter.rect_filled(card, 5.0, theme::PANEL);
        painter.rect_filled(card.with_max_x(card.left() + 4.0), 2.0, color);
        painter.galley(card.min + vec2(16.0, text.size().y + 12.0), detail, color);
        painter.galley(card.min + vec2(16.0, 8.0), text, color);
        at.y = card.bottom() + 6.0;
    }
    if hidden > 0 {
        pill(painter, Align2::RIGHT_TOP, at, &words.with("notice-more", &[("count", hidden.into())]), 14.0);
    }
}

/// Paints what is unusual about the passing of time.
pub(super) fn show_status(painter: &Painter, screen: Rect, host: &Host, words: &Words, is_menu_open: bool) {
    let speed = host.speed();
    let parts = [
        host.playback.as_ref().map(|_| words.with("status-replay", &[("tick", host.current_tick().into())])),
        host.guest_stats().filter(|stats| stats.is_stalled && speed != 0.0).map(|_| words.get("status-stalled")),
        (speed == 0.0 && !is_menu_open).then(|| words.get("status-paused")),
        (speed != 0.0 && speed != 1.0).then(|| words.with("status-speed", &[("speed", speed.into())])),
        host.variables
            .is_on(Variable::ShowFps)
            .then(|| words.with("status-fps", &[("fps", host.clock.fps().round().into())])),
    ];
    if let Some(status) = parts.into_iter().flatten().reduce(|left, right| format!("{left}   ·   {right}")) {
        pill(painter, Align2::CENTER_BOTTOM, pos2(screen.center().x, screen.bottom() - 48.0), &status, 19.0);
    }
}

pub(super) fn pill(painter: &Painter, align: Align2, at: egui::Pos2, text: &str, size: f32) {
    let text = layout(painter, text, FontId::proportional(size), theme::INK, 600.0, 1);
    let rect = align.anchor_size(at, text.size() + vec2(size * 1.8, size * 0.7));
    painter.rect_filled(rect, size, theme::PANEL);
    painter.galley(rect.center() - text.size() / 2.0, text, theme::INK);
}
