//! The drop-down console.

use std::path::Path;

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Color32, Event, EventFilter, FontId, Frame, Id, Key, Order, Painter, Rect, TextEdit, Ui, pos2, vec2,
};
use tidelock_api::Output;
use tidelock_ui::{head, theme};
use tidelock_vfs::{Problem, Severity};

use super::Words;
use super::history::{History, LONGEST_LINE};
use crate::Host;
use crate::console::Completions;
use crate::voice::Tone;

const FONT: FontId = FontId::monospace(14.0);
const ROW: f32 = 20.0;
const PAGE: isize = 12;
const MOST_SUGGESTIONS: usize = 8;

pub(super) struct Console {
    line: String,
    history: History,
    /// How many lines of the scrollback are hidden below.
    scroll: usize,
    /// How many lines had been written in the last frame.
    written: usize,
    completions: Completions,
    /// The line that they are for, or that Tab has made of one of them.
    completed: String,
    /// Which of them Tab has come to.
    chosen: Option<usize>,
}

impl Console {
    pub fn new(folder: &Path) -> Self {
        let (line, completions, completed) = Default::default();
        Self { line, history: History::open(folder), scroll: 0, written: 0, completions, completed, chosen: None }
    }

    pub fn show(&mut self, ui: &Ui, host: &mut Host, words: &Words) {
        let screen = ui.ctx().content_rect();
        let area = screen.with_max_y((screen.height() * 0.46).round());
        let prompt = area.with_min_y(area.bottom() - 34.0);
        let layer = egui::Area::new(Id::unique("console")).order(Order::Foreground).fixed_pos(area.min).fade_in(false);
        layer.constrain(false).show(ui.ctx(), |ui| {
            ui.set_min_size(area.size());
            let painter = ui.painter().clone();
            painter.rect_filled(area, 0.0, theme::PANEL);
            painter.rect_filled(prompt, 0.0, theme::WELL);
            painter.rect_filled(prompt.with_min_y(prompt.bottom() - 2.0), 0.0, theme::ACCENT);
            painter.text(prompt.left_center() + vec2(12.0, -1.0), Align2::LEFT_CENTER, ">", FONT, theme::ACCENT);
            self.edit(ui, prompt.shrink2(vec2(30.0, 8.0)), host, words);
            self.scrollback(&painter.with_clip_rect(area.with_max_y(prompt.top())), host, words);
        });
        self.suggestions(&ui.ctx().layer_painter(egui::LayerId::new(Order::Tooltip, Id::unique("hints"))), area, words);
    }

    fn edit(&mut self, ui: &mut Ui, rect: Rect, host: &mut Host, words: &Words) {
        let id = Id::unique("prompt");
        let mut keys = Vec::new();
        ui.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let is_own = matches!(
                        key,
                        Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown | Key::PageUp | Key::PageDown
                    );
                    keys.extend(is_own.then_some((key, modifiers.shift)));
                    !is_own
                }
                Event::MouseWheel { delta, .. } => {
                    self.scroll = self.scroll.saturating_add_signed((delta.y * 3.0) as isize);
                    false
                }
                _ => true,
            });
        });
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        let field = TextEdit::singleline(&mut self.line).id(id).font(FONT).frame(Frame::NONE).char_limit(LONGEST_LINE);
        let hint = egui::RichText::new(words.get("console-hint")).font(FONT).color(theme::FAINT.gamma_multiply(0.6));
        ui.put(rect, field.desired_width(rect.width()).event_filter(filter).hint_text(hint));
        for &(key, is_backward) in &keys {
            match key {
                Key::Enter => self.enter(host),
                Key::Tab => self.complete(host, is_backward),
                Key::ArrowUp | Key::ArrowDown => {
                    self.history.recall(if key == Key::ArrowUp { 1 } else { -1 }, &mut self.line)
                }
                _ => self.scroll = self.scroll.saturating_add_signed(if key == Key::PageUp { PAGE } else { -PAGE }),
            }
        }
        self.suggest(host);
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), id).filter(|_| !keys.is_empty()) {
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::end_of_str(&self.line))));
            state.store(ui.ctx(), id);
        }
    }

    fn enter(&mut self, host: &mut Host) {
        let line = std::mem::take(&mut self.line);
        if !line.trim().is_empty() {
            self.scroll = 0;
            let shown = crate::console::without_secrets(&line);
            host.voice.reply(&format!("> {shown}"));
            host.buffer.push(&line);
            if shown == line
                && let Err(problem) = self.history.add(&line)
            {
                host.voice.problem(Problem { severity: Severity::Warning, ..problem });
            }
        }
    }

    fn suggest(&mut self, host: &Host) {
        if self.completed != self.line {
            (self.completions, self.chosen) = (host.completions(&self.line), None);
            self.completed.clone_from(&self.line);
        }
    }

    /// Writes what all the completions share; if that is there already, each of them in turn.
    fn complete(&mut self, host: &Host, is_backward: bool) {
        self.suggest(host);
        let Completions { start, options } = &self.completions;
        let Some((first, _)) = options.first() else { return };
        let is_shared = |end: &usize| options.iter().all(|(other, _)| other.starts_with(&first[..*end]));
        let shared = (0..=first.len()).rev().filter(|end| first.is_char_boundary(*end)).find(is_shared).unwrap_or(0);
        if options.len() == 1 {
            self.line.replace_range(*start.., &format!("{first} "));
        } else if self.chosen.is_none() && start + shared > self.line.len() {
            self.line.replace_range(*start.., &first[..shared]);
        } else {
            let step = if is_backward { options.len() - 1 } else { 1 };
            let chosen = self.chosen.map_or(if is_backward { step } else { 0 }, |last| (last + step) % options.len());
            self.line.replace_range(*start.., &options[chosen].0);
            self.chosen = Some(chosen);
            self.completed.clone_from(&self.line);
        }
    }

    fn scrollback(&mut self, painter: &Painter, host: &Host, words: &Words) {
        let (board, area) = (host.voice.board(), painter.clip_rect().shrink2(vec2(12.0, 6.0)));
        let news = board.written() - std::mem::replace(&mut self.written, board.written());
        // What is being read stays where it is.
        self.scroll = (self.scroll + if self.scroll > 0 { news } else { 0 }).min(board.lines().len().saturating_sub(1));
        let mut top = area.bottom();
        if self.scroll > 0 {
            let note = words.with("console-scrolled", &[("count", self.scroll.into())]);
            top = painter.text(area.left_bottom(), Align2::LEFT_BOTTOM, note, FONT, theme::ACCENT).top() - 2.0;
        }
        for (line, tone) in board.lines().iter().rev().skip(self.scroll) {
            if top < 0.0 {
                break;
            }
            let color = match tone {
                Tone::Error => theme::ERROR,
                Tone::Warning => theme::WARNING,
                Tone::Plain if line.starts_with("> ") => theme::ACCENT,
                Tone::Plain => theme::INK,
            };
            let text = painter.layout(line.clone(), FONT, color, area.width().max(1.0));
            top -= text.size().y + 1.0;
            painter.galley(pos2(area.left(), top), text, color);
        }
    }

    fn suggestions(&self, painter: &Painter, console: Rect, words: &Words) {
        let options = &self.completions.options;
        let first = self.chosen.map_or(0, |chosen| (chosen + 1).saturating_sub(MOST_SUGGESTIONS));
        let mut rows: Vec<_> = options.iter().skip(first).take(MOST_SUGGESTIONS).cloned().collect();
        let rest = options.len() - first - rows.len();
        rows.extend((rest > 0).then(|| (String::new(), words.with("console-more", &[("count", rest.into())]))));
        let layout = |text: &str, color| painter.layout_no_wrap(head(text, 100).replace('\n', " "), FONT, color);
        let rows: Vec<_> =
            rows.iter().map(|(name, help)| [layout(name, theme::INK), layout(help, theme::FAINT)]).collect();
        let widest = |column: usize| rows.iter().map(|row| row[column].size().x).fold(0.0, f32::max);
        let size = vec2(widest(0) + widest(1) + 48.0, rows.len() as f32 * ROW + 12.0);
        let frame = Rect::from_min_size(console.left_bottom() + vec2(18.0, 4.0), size);
        if !rows.is_empty() {
            painter.rect_filled(frame, 6.0, theme::PANEL);
        }
        for (index, [name, help]) in rows.iter().enumerate() {
            let row = Rect::from_min_size(frame.min + vec2(4.0, 6.0 + index as f32 * ROW), vec2(size.x - 8.0, ROW));
            if self.chosen == Some(first + index) {
                painter.rect_filled(row, 4.0, theme::LINE);
            }
            painter.galley(row.min + vec2(8.0, 2.0), name.clone(), Color32::WHITE);
            painter.galley(row.min + vec2(widest(0) + 32.0, 2.0), help.clone(), Color32::WHITE);
        }
    }
}
