//! Standard output and standard error. Either may be closed, which is no reason to stop a game.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use tidelock_vfs::Problem;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::{LevelFilter, filter_fn};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;

use super::HOST;
use super::bar::make_room;
use super::render::escape;
use crate::profile::Trace;

static STDOUT_IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

/// Hears what a [`Host`](crate::Host) and its mods say. A method that is not replaced does as the program does.
pub trait Listener {
    /// One call of `print`, with no line end. By default it goes to standard output.
    fn print(&self, line: &[u8]) {
        let plain = STDOUT_IS_TERMINAL.then(|| escape(&String::from_utf8_lossy(line)));
        let line = plain.as_ref().map_or(line, String::as_bytes);
        let _room = make_room();
        let _ = io::stdout().write_all(&[line, b"\n"].concat());
    }

    /// A log entry of the mod `source`, or of `tidelock` itself. By default it is a `tracing` event with those fields.
    fn log(&self, level: Level, source: &str, text: &str) {
        match level {
            Level::ERROR => tracing::error!(source, "{text}"),
            Level::WARN => tracing::warn!(source, "{text}"),
            _ => tracing::info!(source, "{text}"),
        }
    }

    /// An error, warning or note, the first time that it happens. By default `rendered` goes to standard error.
    fn problem(&self, problem: &Problem, rendered: &str) {
        let _ = problem;
        let _ = Stderr.write_all(format!("{rendered}\n").as_bytes());
    }
}

/// The listener that replaces nothing.
pub(crate) struct Terminal;

impl Listener for Terminal {}

/// The listener of a game that is only being tried, or that repeats one which has been heard.
pub(crate) struct Deaf;

impl Listener for Deaf {
    fn print(&self, _: &[u8]) {}
    fn log(&self, _: Level, _: &str, _: &str) {}
    fn problem(&self, _: &Problem, _: &str) {}
}

/// Standard error, clear of any progress bar.
struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _room = make_room();
        io::stderr().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sends `tracing` events to standard error and spans to `trace`, unless this process has a subscriber already.
pub(crate) fn log_to_stderr(trace: Option<Trace>) {
    let log = tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(|| Stderr).event_format(Lines);
    let log = log.with_filter(filter_fn(|metadata| metadata.is_event() && *metadata.level() <= Level::INFO));
    let level = if trace.is_some() { LevelFilter::TRACE } else { LevelFilter::INFO };
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(log).with(trace).with(level));
}

/// Starts every line with its source, so that no mod can pass for another.
struct Lines;

impl<S, N> FormatEvent<S, N> for Lines
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, _: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let (mut source, mut text) = (HOST.to_owned(), String::new());
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| match field.name() {
            "source" => source = format!("{value:?}").trim_matches('"').to_owned(),
            "message" => text.insert_str(0, &format!("{value:?}")),
            name => text += &format!(" {name}={value:?}"),
        });
        let level = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        escape(&text).split('\n').try_for_each(|line| writeln!(writer, "[{source}] {level}{line}"))
    }
}
