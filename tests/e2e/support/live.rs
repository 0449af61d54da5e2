//! The program as a process: while it runs, and how it ended.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempDir;

use super::{Sandbox, assert_has, eventually, within};

/// Only a run that has failed takes this long, though one may play many games.
const LONGEST_RUN: Duration = Duration::from_secs(300);

impl Sandbox {
    /// Starts a command, for which the folder lasts.
    pub fn start(&self, command: Command) -> Live {
        let mut live = Live::start(command);
        live._folder = Some(self.0.clone());
        live
    }
}

/// How a run of the program ended.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Insists on an exit status, and that nothing panicked.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let is_sound = self.status == Some(status) && !self.stderr.contains("panicked");
        assert!(is_sound, "expected status {status}, got {:?}\n{}\n{}", self.status, self.stdout, self.stderr);
        self
    }

    /// Insists on some text on standard error.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert_has(&self.stderr, part);
        self
    }

    /// The lines of standard output.
    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }
}

/// The program while it runs. It is killed when this is dropped.
pub struct Live {
    child: Child,
    stdout: Stream,
    stderr: Stream,
    _folder: Option<Arc<TempDir>>,
}

impl Live {
    /// Starts a command, with pipes for all three streams.
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (Stream::of(child.stdout.take().unwrap()), Stream::of(child.stderr.take().unwrap()));
        Self { child, stdout, stderr, _folder: None }
    }

    /// Types a line at the console.
    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Ends its standard input.
    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// Waits for text on standard output, later than the last that was waited for, and returns the rest of its line.
    #[track_caller]
    pub fn prints(&mut self, part: &str) -> String {
        let Some(rest) = self.stdout.wait_for(part) else { self.give_up(part) };
        rest
    }

    /// Takes the lines of standard output that have come since the last that was taken or waited for.
    pub fn new_lines(&mut self) -> Vec<String> {
        let text = self.stdout.text.lock().unwrap();
        let from = std::mem::replace(&mut self.stdout.seen, text.len());
        text[from..].lines().map(str::to_owned).collect()
    }

    /// The same as [`Self::prints`], for standard error.
    #[track_caller]
    pub fn says(&mut self, part: &str) -> String {
        let Some(rest) = self.stderr.wait_for(part) else { self.give_up(part) };
        rest
    }

    /// Sends a signal, by a name such as `TERM`.
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Types `quit`, and insists on a clean exit.
    #[track_caller]
    pub fn quit(mut self) -> Run {
        self.send("quit");
        self.finish().exits(0)
    }

    /// Sends `TERM`, and insists on a clean exit.
    #[track_caller]
    pub fn terminate(self) -> Run {
        self.signal("TERM");
        self.finish().exits(0)
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        self.close_stdin();
        if !within(LONGEST_RUN, || self.child.try_wait().unwrap().is_some()) {
            self.give_up("the program to end");
        }
        Run { status: self.child.wait().unwrap().code(), stdout: self.stdout.whole(), stderr: self.stderr.whole() }
    }

    #[track_caller]
    fn give_up(&mut self, awaited: &str) -> ! {
        let _ = self.child.kill();
        panic!("waited in vain for `{awaited}`\n{}\n{}", self.stdout.whole(), self.stderr.whole());
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Stream {
    text: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
    seen: usize,
}

impl Stream {
    fn of(pipe: impl Read + Send + 'static) -> Self {
        let text = Arc::<Mutex<String>>::default();
        let shared = text.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
                shared.lock().unwrap().extend([&*String::from_utf8_lossy(&line), "\n"]);
            }
        });
        Self { text, reader: Some(reader), seen: 0 }
    }

    fn wait_for(&mut self, part: &str) -> Option<String> {
        let find = |text: &str| text[self.seen..].find(part).map(|at| self.seen + at + part.len());
        let has_ended = || self.reader.as_ref().is_none_or(JoinHandle::is_finished);
        eventually(|| has_ended() || find(&self.text.lock().unwrap()).is_some());
        let text = self.text.lock().unwrap();
        self.seen = find(&text)?;
        Some(text[self.seen..].lines().next().unwrap_or_default().to_owned())
    }

    fn whole(&mut self) -> String {
        self.reader.take().into_iter().for_each(|reader| reader.join().unwrap());
        self.text.lock().unwrap().clone()
    }
}
