//! `--trace`: every `tracing` span, in the Trace Event format that Perfetto opens.
//!
//! The thread that ends a span writes it, so a slow disk slows the game and nothing piles up in memory.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde_json::{Map, Value, json};
use tidelock_vfs::Problem;
use tracing::Subscriber;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;

use crate::files::{cannot_write, write_with};

/// Viewers cannot open much more.
const MOST_BYTES: usize = 1 << 30;

struct Sink {
    /// `None` once it has ended.
    file: Option<BufWriter<File>>,
    bytes: usize,
    is_full: bool,
    failure: Option<io::Error>,
}

/// A trace file. Its clones write to the same one.
#[derive(Clone)]
pub(crate) struct Trace {
    path: PathBuf,
    began: Instant,
    sink: Arc<Mutex<Sink>>,
}

/// A span's fields, and when each thread that is inside it came in.
#[derive(Default)]
struct Open {
    fields: Map<String, Value>,
    entered: Vec<(u64, Instant)>,
}

impl Visit for Open {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.fields.insert(field.name().to_owned(), value.into());
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.fields.insert(field.name().to_owned(), value.into());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self, Problem> {
        let mut sink = Sink { file: None, bytes: 0, is_full: false, failure: None };
        write_with(path, |path| {
            let file = sink.file.insert(BufWriter::with_capacity(1 << 16, File::create(path)?));
            let process =
                json!({ "ph": "M", "pid": 1, "tid": 0, "name": "process_name", "args": { "name": "tidelock" } });
            write!(file, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{process}")
        })?;
        Ok(Self { path: path.to_owned(), began: Instant::now(), sink: Arc::new(Mutex::new(sink)) })
    }

    /// Completes the file. Returns what went wrong with it, as an error or a warning.
    pub fn finish(&self) -> Option<Problem> {
        let (mut sink, path) = (self.sink(), self.path.display());
        let ended = sink.file.take().map_or(Ok(()), |mut file| file.write_all(b"\n]}\n").and_then(|()| file.flush()));
        match sink.failure.take().or(ended.err()) {
            Some(error) => Some(cannot_write(&self.path, error)),
            None => sink.is_full.then(|| Problem::warning(format!("the trace {path} ends early, at 1 GiB"))),
        }
    }

    fn sink(&self) -> MutexGuard<'_, Sink> {
        self.sink.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, event: &str) {
        let sink = &mut *self.sink();
        sink.is_full |= sink.bytes + event.len() > MOST_BYTES;
        let Some(file) = sink.file.as_mut().filter(|_| !sink.is_full) else { return };
        sink.bytes += event.len() + 2;
        if let Err(error) = file.write_all(b",\n").and_then(|()| file.write_all(event.as_bytes())) {
            (sink.file, sink.failure) = (None, Some(error));
        }
    }

    /// This thread's number. The first call names it in the file.
    fn thread(&self) -> u64 {
        static THREADS: AtomicU64 = AtomicU64::new(0);
        thread_local!(static NUMBER: std::cell::OnceCell<u64> = const { std::cell::OnceCell::new() });
        let introduce = || {
            let (number, thread) = (THREADS.fetch_add(1, Ordering::Relaxed) + 1, std::thread::current());
            let args = json!({ "name": thread.name().unwrap_or("unnamed") });
            self.write(&json!({ "ph": "M", "pid": 1, "tid": number, "name": "thread_name", "args": args }).to_string());
            number
        };
        NUMBER.with(|number| *number.get_or_init(introduce))
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Trace {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut open = Open::default();
        attributes.record(&mut open);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(open);
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(open) = span.extensions_mut().get_mut::<Open>()
        {
            values.record(open);
        }
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(open) = span.extensions_mut().get_mut::<Open>()
        {
            open.entered.push((self.thread(), Instant::now()));
        }
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let (now, thread) = (Instant::now(), self.thread());
        let Some(span) = context.span(id) else { return };
        let mut extensions = span.extensions_mut();
        let Some(Open { fields, entered }) = extensions.get_mut::<Open>() else { return };
        let Some(place) = entered.iter().rposition(|(inside, _)| *inside == thread) else { return };
        let (_, since) = entered.remove(place);
        let [start, length] = [since - self.began, now - since].map(|time| time.as_nanos() as f64 / 1000.0);
        let (kind, mut args) = (Value::from(span.name()), fields.clone());
        let name = args.remove("name").filter(Value::is_string).unwrap_or_else(|| kind.clone());
        let args = Value::Object(args);
        self.write(&format!(
            r#"{{"ph":"X","pid":1,"tid":{thread},"ts":{start:.3},"dur":{length:.3},"cat":{kind},"name":{name},"args":{args}}}"#
        ));
    }
}
