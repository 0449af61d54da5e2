//! The phases of a tick.

use std::time::{Duration, Instant};

use tracing::span::EnteredSpan;

/// The phases of the last tick, in order. A name may come more than once.
#[derive(Default)]
pub struct Phases {
    pub(super) ended: Vec<(&'static str, Duration)>,
    open: Option<(&'static str, Instant, EnteredSpan)>,
}

impl Phases {
    /// Ends the present phase, and begins the one named, if any.
    pub(super) fn turn(&mut self, name: Option<&'static str>) {
        let now = Instant::now();
        self.ended.extend(self.open.take().map(|(name, since, _)| (name, now - since)));
        self.open = name.map(|name| (name, now, tracing::trace_span!("phase", name).entered()));
    }
}
