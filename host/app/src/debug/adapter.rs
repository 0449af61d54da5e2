//! The session with an editor: its coming and going, the game's stops, and events.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};
use tidelock_api::debug::{Cause, Debugger, Frontend};

use super::requests::capabilities;
use super::wire::{Arrival, Link, Request};
use crate::frame::Freezer;

/// The time between looks at the signals and the window, while the game waits.
const GLANCE: Duration = Duration::from_millis(50);
/// The most requests that are answered in one go while the game runs, and that may wait for a script to end.
const MOST_AT_ONCE: usize = 64;
const MOST_OUTPUT_BYTES: usize = 16 << 10;

/// Serves one editor at a time.
pub(super) struct Adapter {
    arrivals: Receiver<Arrival>,
    link: RefCell<Option<Link>>,
    /// Evaluations that came in the middle of a script.
    put_off: RefCell<VecDeque<Request>>,
    interrupted: Arc<AtomicBool>,
    window: Option<Freezer>,
    /// Whether the game waits: to start, or at a stop.
    pub is_waiting: Cell<bool>,
    pub is_stopped: Cell<bool>,
    /// What the editor counts from: 0 or 1.
    pub first_line: Cell<u32>,
    pub first_column: Cell<u32>,
    pub breakpoints_made: Cell<u32>,
}

impl Adapter {
    pub fn new(arrivals: Receiver<Arrival>, interrupted: Arc<AtomicBool>, window: Option<Freezer>) -> Self {
        let (link, put_off, is_waiting, is_stopped, first_line, first_column, breakpoints_made) = Default::default();
        Self {
            arrivals,
            link,
            put_off,
            interrupted,
            window,
            is_waiting,
            is_stopped,
            first_line,
            first_column,
            breakpoints_made,
        }
    }

    pub fn line_for_editor(&self, line: u32) -> u32 {
        line.saturating_sub(1 - self.first_line.get())
    }

    /// Whether a signal or the window has ended the game.
    pub fn is_ending(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.window.as_ref().is_some_and(Freezer::is_closed)
    }

    fn event(&self, name: &str, body: Value) {
        self.link.borrow_mut().iter_mut().for_each(|link| link.event(name, body.clone()));
    }

    pub fn output(&self, category: &str, line: &str) {
        if self.link.borrow().as_ref().is_some_and(|link| !link.is_crowded()) {
            let start = &line[..line.floor_char_boundary(MOST_OUTPUT_BYTES)];
            let rest = if start.len() < line.len() { "..." } else { "" };
            self.event("output", json!({ "category": category, "output": format!("{start}{rest}\n") }));
        }
    }

    /// Answers requests until one lets the game go on, or the game is to end.
    pub fn wait(&self, debugger: &Debugger) {
        self.is_waiting.set(true);
        self.catch_up(debugger);
        while self.is_waiting.get() {
            match self.arrivals.recv_timeout(GLANCE) {
                _ if self.is_ending() => return debugger.reset(),
                Ok(arrival) => self.take(debugger, arrival, false),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return debugger.reset(),
            }
        }
    }

    /// Tells the editor that the game is over.
    pub fn finish(&self) {
        self.event("terminated", json!({}));
        self.link.take().into_iter().for_each(Link::close);
    }

    fn take(&self, debugger: &Debugger, arrival: Arrival, is_in_script: bool) {
        let attached = self.link.borrow().as_ref().map(|link| link.number);
        match arrival {
            Arrival::Greeting(number, stream, request) => match Link::new(number, stream) {
                Ok(mut link) if attached.is_some() => {
                    link.answer(&request, Err("another editor is attached to this game".into()));
                    link.close();
                }
                Ok(link) => self.greet(link, &request),
                Err(error) => tracing::warn!("the debugger cannot take an editor: {error}"),
            },
            Arrival::Request(number, request) if attached == Some(number) => {
                if is_in_script && request.command == "evaluate" {
                    self.put_off.borrow_mut().push_back(request);
                } else {
                    self.serve(debugger, &request);
                }
            }
            Arrival::End(number) if attached == Some(number) => self.part(debugger),
            _ => {}
        }
    }

    fn greet(&self, mut link: Link, request: &Request) {
        self.first_line.set((request.arguments["linesStartAt1"] != false).into());
        self.first_column.set((request.arguments["columnsStartAt1"] != false).into());
        link.answer(request, Ok(capabilities()));
        link.event("initialized", json!({}));
        self.link.replace(Some(link));
        tracing::info!("an editor has attached to the debugger");
    }

    fn serve(&self, debugger: &Debugger, request: &Request) {
        let outcome = self.answer(debugger, request);
        if let Some(link) = &mut *self.link.borrow_mut() {
            link.answer(request, outcome);
        }
        if request.command == "disconnect" {
            self.part(debugger);
        }
    }

    fn catch_up(&self, debugger: &Debugger) {
        self.put_off.take().iter().for_each(|request| self.serve(debugger, request));
    }

    /// Lets the game go on as if the editor had never come. One that has yet to start waits for the next.
    fn part(&self, debugger: &Debugger) {
        debugger.reset();
        self.put_off.take();
        self.link.take().into_iter().for_each(Link::close);
        self.is_waiting.update(|is_waiting| is_waiting && !self.is_stopped.get());
        tracing::info!("the editor has left the debugger");
    }
}

impl Frontend for Adapter {
    fn poll(&self, debugger: &Debugger, is_in_script: bool) {
        if !is_in_script {
            self.catch_up(debugger);
        }
        let room = MOST_AT_ONCE.saturating_sub(self.put_off.borrow().len());
        self.arrivals.try_iter().take(room).for_each(|arrival| self.take(debugger, arrival, is_in_script));
        if self.is_ending() {
            debugger.reset();
        }
    }

    fn hold(&self, debugger: &Debugger, thread: u32, cause: Cause) {
        let mut body = match cause {
            Cause::Breakpoint(id) => json!({ "reason": "breakpoint", "hitBreakpointIds": [id] }),
            Cause::Step => json!({ "reason": "step" }),
            Cause::Pause => json!({ "reason": "pause" }),
            Cause::Error(text) => {
                json!({ "reason": "exception", "description": "Paused on a script error", "text": text })
            }
        };
        (body["threadId"], body["allThreadsStopped"]) = (thread.into(), true.into());
        let freeze = |is_on| {
            self.is_stopped.set(is_on);
            self.window.iter().for_each(|window| window.set(is_on));
        };
        freeze(true);
        self.event("stopped", body);
        self.wait(debugger);
        freeze(false);
    }

    fn placed(&self, id: u32, line: u32) {
        let breakpoint = json!({ "id": id, "verified": true, "line": self.line_for_editor(line) });
        self.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
    }

    fn print(&self, line: &str) {
        self.output("stdout", line);
    }
}
