//! Console commands from standard input.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

const LONGEST_LINE: u64 = 1 << 20;
const MOST_WAITING: usize = 1000;

/// Reads lines on a thread of its own, which ends quietly with the input.
pub(crate) fn read_stdin() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(MOST_WAITING);
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
            let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned();
            if sender.send(text).is_err() {
                return;
            }
            line.clear();
        }
    });
    lines
}
