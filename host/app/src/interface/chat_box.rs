//! Chat in the window: the recent lines, and the one that is being typed.

use egui::text::LayoutJob;
use egui::{Event, FontId, Frame, Id, Key, Order, Painter, Rect, Stroke, TextEdit, TextFormat, Ui, pos2, vec2};
use tidelock_ui::theme::{ACCENT, FAINT, INK, PANEL, WARNING, WELL};

use super::Words;
use super::chat::{Chat, LONGEST_SAID};

const FONT: FontId = FontId::proportional(17.0);
const WIDTH: f32 = 460.0;
/// The seconds for which a line shows, of which the last is a fade.
const LIFETIME: f64 = 12.0;
const MOST_SHOWN: usize = 6;

/// Where the typed line goes. Below it is room for a game's own gauges.
fn prompt(screen: Rect) -> Rect {
    let corner = pos2(screen.left() + 20.0, screen.top() + (screen.height() * 0.72).round());
    Rect::from_min_size(corner, vec2(WIDTH.min(screen.width() - 40.0).max(40.0), 32.0))
}

/// Paints the newest lines upward from the prompt. While the player types, old ones show too.
pub(super) fn show_lines(painter: &Painter, screen: Rect, chat: &Chat, is_typing: bool) {
    let (prompt, most) = (prompt(screen), if is_typing { usize::MAX } else { MOST_SHOWN });
    let mut bottom = prompt.top() - 4.0;
    for (line, age) in chat.lines.iter().rev().take(most) {
        let opacity = if is_typing { 1.0 } else { (LIFETIME - age).min(1.0) as f32 };
        if opacity <= 0.0 {
            break;
        }
        let mut job = LayoutJob::default();
        let mut add = |text: &str, color: egui::Color32| {
            job.append(text, 0.0, TextFormat::simple(FONT, color.gamma_multiply(opacity)));
        };
        line.from.iter().for_each(|name| add(&format!("{name}: "), ACCENT));
        add(&line.text, if line.from.is_some() { INK } else { WARNING });
        (job.wrap.max_width, job.wrap.max_rows) = (prompt.width() - 20.0, 8);
        let text = painter.layout_job(job);
        let card = egui::Align2::LEFT_BOTTOM.anchor_size(pos2(prompt.left(), bottom), text.size() + vec2(20.0, 6.0));
        if card.top() < screen.top() + screen.height() * 0.2 {
            break;
        }
        painter.rect_filled(card, 4.0, PANEL.gamma_multiply(0.75 * opacity));
        painter.galley(card.min + vec2(10.0, 3.0), text, INK);
        bottom = card.top() - 2.0;
    }
}

/// Shows the line that is being typed, and returns whether Enter has ended it.
pub(super) fn edit_line(ui: &Ui, line: &mut String, words: &Words) -> bool {
    let (area, id) = (prompt(ui.ctx().content_rect()), Id::unique("chat line"));
    let is_entered = ui.input_mut(|input| {
        let is_enter = |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, .. });
        input.events.iter().position(is_enter).map(|place| input.events.truncate(place)).is_some()
    });
    let layer = egui::Area::new(Id::unique("chat")).order(Order::Foreground).fixed_pos(area.min).fade_in(false);
    layer.constrain(false).show(ui.ctx(), |ui| {
        ui.set_min_size(area.size());
        ui.painter().rect(area, 4.0, WELL, Stroke::new(1.0, ACCENT), egui::StrokeKind::Inside);
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let (room, hint) = (area.shrink2(vec2(10.0, 6.0)), egui::RichText::new(words.get("chat-hint")).font(FONT));
        let field = TextEdit::singleline(line).id(id).font(FONT).frame(Frame::NONE).char_limit(LONGEST_SAID);
        ui.put(room, field.desired_width(room.width()).hint_text(hint.color(FAINT.gamma_multiply(0.7))));
    });
    is_entered
}
