//! The line being typed in the drop-down console.

use tidelock_view::DeviceFrame;

#[derive(Default)]
pub(super) struct Prompt {
    pub line: String,
    /// How many lines of the scrollback are hidden below.
    pub scroll: usize,
    history: Vec<String>,
    /// How far back in the history `line` is from.
    recalled: usize,
}

impl Prompt {
    /// Takes in a frame's typing, and returns the line if it is entered.
    pub fn edit(&mut self, frame: &DeviceFrame) -> Option<String> {
        const PAGE: usize = 10;
        self.line += &frame.text;
        for key in frame.pressed.iter().chain(&frame.repeated) {
            match key.name() {
                "backspace" => drop(self.line.pop()),
                "up" => self.recall(self.recalled + 1),
                "down" => self.recall(self.recalled.saturating_sub(1)),
                "page_up" => self.scroll += PAGE,
                "page_down" => self.scroll = self.scroll.saturating_sub(PAGE),
                "enter" | "numpad_enter" if !self.line.trim().is_empty() => {
                    (self.recalled, self.scroll) = (0, 0);
                    self.history.push(self.line.clone());
                    self.history.dedup();
                    return Some(std::mem::take(&mut self.line));
                }
                _ => {}
            }
        }
        None
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }
}
