//! The host's scoreboard, for games that have none of their own.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use tidelock_net::transport::plain_text;
use tidelock_sim::{PlayerId, ReplicaPlayer};
use tidelock_ui::theme::{ACCENT, FAINT, INK, LINE, PANEL};

use super::Words;
use super::chat::LONGEST_NAME;

const WIDTH: f32 = 560.0;
const HEAD: f32 = 52.0;
const ROW: f32 = 26.0;

/// `players` each come with their ping. `own` has a row even if not all fit.
pub(super) fn show_scoreboard(
    painter: &Painter,
    screen: Rect,
    title: &str,
    players: &[(&ReplicaPlayer, u128)],
    own: PlayerId,
    words: &Words,
) {
    let (spectators, mut rows): (Vec<_>, Vec<_>) = players.iter().copied().partition(|(it, _)| it.is_spectator);
    let score = |player: &ReplicaPlayer| player.score.unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|(one, _), (other, _)| score(other).total_cmp(&score(one)));
    let (top, count) = (screen.top() + screen.height() * 0.12, rows.len());
    let room = (((screen.height() * 0.76 - HEAD) / ROW) as usize).saturating_sub(2).max(1);
    if let Some(place) = rows.iter().position(|(player, _)| player.id == own).filter(|place| *place >= room) {
        rows.swap(place, room - 1);
    }
    rows.truncate(room);

    let mut notes = Vec::new();
    if count > rows.len() {
        notes.push(words.with("scoreboard-more", &[("count", (count - rows.len()).into())]));
    }
    if !spectators.is_empty() {
        let names: Vec<_> = spectators.iter().take(16).map(|(it, _)| plain_text(&it.name, LONGEST_NAME)).collect();
        notes.push(words.with("scoreboard-spectators", &[("names", names.join(", ").into())]));
    }
    let size = vec2(WIDTH.min(screen.width() - 24.0), HEAD + (rows.len() + notes.len()) as f32 * ROW + 16.0);
    let panel = Align2::CENTER_TOP.anchor_size(pos2(screen.center().x, top), size);
    painter.rect(panel, 8.0, PANEL, Stroke::new(1.0, LINE), egui::StrokeKind::Inside);
    let inside = panel.shrink2(vec2(20.0, 0.0));
    let row_at = |index: usize| {
        Rect::from_min_size(inside.min + vec2(0.0, HEAD + 6.0 + index as f32 * ROW), vec2(inside.width(), ROW))
    };

    let has_scores = rows.iter().any(|(player, _)| player.score.is_some());
    let head = inside.with_max_y(inside.top() + HEAD);
    let scores = if has_scores { words.get("scoreboard-score") } else { String::new() };
    columns(painter, head, [(title, 22.0, INK), (&scores, 14.0, FAINT), (&words.get("scoreboard-ping"), 14.0, FAINT)]);
    painter.hline(head.x_range(), head.bottom(), Stroke::new(1.0, LINE));
    for (index, (player, ping)) in rows.iter().enumerate() {
        let (name, color) = (plain_text(&player.name, LONGEST_NAME), if player.id == own { ACCENT } else { INK });
        // Adding zero leaves no minus zero.
        let score = player.score.map(|score| ((score * 100.0).round() / 100.0 + 0.0).to_string()).unwrap_or_default();
        columns(
            painter,
            row_at(index),
            [(&name, 18.0, color), (&score, 18.0, color), (&ping.to_string(), 16.0, FAINT)],
        );
    }
    for (index, note) in notes.iter().enumerate() {
        cell(painter, row_at(rows.len() + index), Align2::LEFT_CENTER, (note, 15.0, FAINT));
    }
}

/// A text with its size and colour.
type Cell<'a> = (&'a str, f32, Color32);

fn columns(painter: &Painter, row: Rect, [name, score, ping]: [Cell; 3]) {
    let (left, right) = row.split_left_right_at_x(row.right() - 180.0);
    let (middle, right) = right.split_left_right_at_x(right.right() - 70.0);
    cell(painter, left, Align2::LEFT_CENTER, name);
    cell(painter, middle, Align2::RIGHT_CENTER, score);
    cell(painter, right, Align2::RIGHT_CENTER, ping);
}

fn cell(painter: &Painter, within: Rect, align: Align2, (text, size, color): Cell) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(within.width().max(1.0));
    let galley = painter.layout_job(job);
    painter.galley(align.align_size_within_rect(galley.size(), within).min, galley, color);
}
