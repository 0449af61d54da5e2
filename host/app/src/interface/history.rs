//! The lines that have been entered in the console, in this run and before.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const FILE: &str = "console_history.txt";
const MOST_LINES: usize = 200;
pub(super) const LONGEST_LINE: usize = 4000;

pub(super) struct History {
    /// `None` once it could not be written.
    file: Option<PathBuf>,
    lines: Vec<String>,
    /// How far back the line being edited is from; 0 for a new one.
    back: usize,
    /// The new line, while an old one is shown.
    draft: String,
}

impl History {
    pub fn open(folder: &Path) -> Self {
        let file = folder.join(FILE);
        let mut bytes = Vec::new();
        if file.is_file()
            && let Ok(opened) = fs::File::open(&file)
        {
            let _ = opened.take((MOST_LINES * LONGEST_LINE * 4) as u64).read_to_end(&mut bytes);
        }
        let text = tidelock_vfs::decode_text(&bytes, None);
        let clean = |line| tidelock_ui::head(line, LONGEST_LINE).replace(char::is_control, " ");
        let mut lines: Vec<_> =
            text.lines().rev().filter(|it| !it.trim().is_empty()).take(MOST_LINES).map(clean).collect();
        lines.reverse();
        Self { file: Some(file), lines, back: 0, draft: String::new() }
    }

    /// Fails if the file cannot be written, which is then not tried again.
    pub fn add(&mut self, line: &str) -> Result<(), tidelock_vfs::Problem> {
        self.back = 0;
        self.lines.retain(|old| old != line);
        self.lines.push(line.to_owned());
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
        let Some(file) = self.file.take() else { return Ok(()) };
        crate::files::write_with(&file, |path| fs::write(path, self.lines.join("\n") + "\n"))?;
        self.file = Some(file);
        Ok(())
    }

    /// Replaces `line` by one so many entries older.
    pub fn recall(&mut self, older: isize, line: &mut String) {
        if self.back == 0 {
            self.draft.clone_from(line);
        }
        self.back = self.back.saturating_add_signed(older).min(self.lines.len());
        line.clone_from(self.lines.get(self.lines.len() - self.back).unwrap_or(&self.draft));
    }
}
