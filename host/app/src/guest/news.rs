//! What a player is told of a join: in the window, in the log, and by `status`.

use std::time::{Duration, Instant};

use tidelock_net::session::Phase;
use tidelock_net::transport::ATTEMPTS;

use crate::Host;
use crate::interface::Words;
use crate::voice::Bar;

/// The time between lines about one download.
const LOG_INTERVAL: Duration = Duration::from_secs(1);
/// A server's load that ends sooner leaves the old world on show.
const SHORT_WAIT: Duration = Duration::from_millis(500);

/// How a join stands.
pub(crate) struct Headline {
    pub text: String,
    /// The file that is being fetched, if one is.
    pub detail: String,
    /// The share that is done, roughly.
    pub share: f32,
}

/// What has been logged of a join.
#[derive(Default)]
pub(super) struct Log {
    /// The key of the last line, its text, and when it was written.
    last: Option<(&'static str, String, Instant)>,
    /// When the world went out of sight.
    since: Option<Instant>,
    download: Option<Bar>,
}

impl Log {
    /// Keeps a bar for as long as files are being fetched, and returns whether it is seen.
    fn follow_download(&mut self, phase: Option<Phase>) -> bool {
        match phase {
            Some(Phase::Downloading(progress)) if progress.done_bytes < progress.total_bytes => {
                let bar = self.download.get_or_insert_with(|| Bar::of_bytes("downloading", progress.total_bytes));
                bar.set_total(progress.total_bytes);
                bar.set(progress.done_bytes);
                bar.describe(&progress.file);
            }
            _ => self.download = None,
        }
        self.download.as_ref().is_some_and(Bar::is_visible)
    }
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1 << 10) {
        kilobytes @ ..1024 => format!("{kilobytes} kB"),
        kilobytes => format!("{:.1} MB", kilobytes as f64 / 1024.0),
    }
}

impl Host {
    /// With the key of its text. `None` unless the host is joining.
    fn headline_in(&self, words: &Words) -> Option<(&'static str, Headline)> {
        let looked_up = self.travel.lookup.as_ref().map(|lookup| lookup.address.as_str());
        let mut arguments = vec![("server", looked_up.or(self.server_name())?.to_owned().into())];
        let mut detail = String::new();
        let (key, share) = match self.joining()? {
            Phase::Connecting { attempt: 0 | 1 } => ("joining-connecting", 0.02),
            Phase::Connecting { attempt } => {
                arguments.extend([("attempt", f64::from(attempt).into()), ("attempts", f64::from(ATTEMPTS).into())]);
                ("joining-retrying", 0.02)
            }
            Phase::Downloading(progress) if progress.done_bytes < progress.total_bytes => {
                let (done, total) = (progress.done_bytes, progress.total_bytes);
                arguments.extend([("done", size(done).into()), ("total", size(total).into())]);
                detail = progress.file;
                ("joining-downloading", 0.05 + 0.8 * done as f32 / total as f32)
            }
            Phase::Downloading(_) | Phase::Loading => ("joining-loading", 0.85),
            _ if self.guest_stats().is_some_and(|stats| stats.is_paused) => ("joining-paused", 0.95),
            Phase::Syncing | Phase::Playing | Phase::Ended => ("joining-syncing", 0.95),
        };
        Some((key, Headline { text: words.with(key, &arguments), detail, share }))
    }

    /// What the window shows in place of the game, if anything.
    pub(crate) fn headline(&self) -> Option<Headline> {
        let since = self.guest.as_ref().and_then(|visit| visit.log.since);
        let is_shown = self.is_arriving() || since.is_some_and(|since| since.elapsed() > SHORT_WAIT);
        Some(self.headline_in(&is_shown.then(|| self.words())?)?.1)
    }

    pub(super) fn log_progress(&mut self) {
        let headline = self.headline_in(&Words::default()).filter(|_| self.is_running);
        let phase = self.joining();
        let Some(log) = self.guest.as_mut().map(|visit| &mut visit.log) else { return };
        let Some((key, Headline { text, .. })) = headline else { return *log = Log::default() };
        log.since.get_or_insert_with(Instant::now);
        let has_bar = log.follow_download(phase);
        let is_news = log.last.as_ref().is_none_or(|(last_key, last_text, when)| {
            let is_due = key != "joining-downloading" || !has_bar && when.elapsed() >= LOG_INTERVAL;
            *last_key != key || *last_text != text && is_due
        });
        // That it is connecting was said as the join began.
        if is_news && key != "joining-connecting" {
            self.voice.reply(&in_lower_case(&text));
            log.last = Some((key, text, Instant::now()));
        }
    }

    /// What `status` says of the connection.
    pub(crate) fn status_as_guest(&self) -> Option<String> {
        if let Some((_, headline)) = self.headline_in(&Words::default()) {
            return Some(in_lower_case(&headline.text));
        }
        let (name, stats) = (self.server_name()?, self.guest_stats()?);
        Some(format!(
            "player {} on {name}; {:.0} ms round trip, {:.1}% lost, shown {} ticks behind",
            self.game.player.0,
            stats.ping_ms,
            stats.loss * 100.0,
            stats.delay_ticks,
        ))
    }
}

/// A sentence as the log has them.
fn in_lower_case(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
