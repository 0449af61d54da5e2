//! The frame loop.

mod controls;
mod input_script;
mod joining;
mod loading;
mod pane;
mod screen;
mod stats;
mod stdin;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tidelock_sim::TICK_RATE;

pub(crate) use self::controls::Controls;
pub(crate) use self::input_script::{InputScript, parse_action};
pub(crate) use self::pane::{Freezer, Pane};
pub(crate) use self::screen::Screen;
pub(crate) use self::stats::FrameStats;
pub(crate) use self::stdin::read_stdin;
use crate::voice::Bar;
use crate::{Error, Host};

/// Once its ticks have taken this long a frame ends, so that the window answers however slow the game is.
const TICK_BUDGET: Duration = Duration::from_millis(100);

/// All that surrounds a host in the program.
#[derive(Default)]
pub(crate) struct Session {
    /// `None` when headless.
    pub screen: Option<Screen>,
    pub typed: Option<Receiver<String>>,
    /// Takes the place of the keys and the mouse.
    pub script: Option<InputScript>,
    /// The file of that, until there is a server's game whose actions it can be checked against.
    pub script_file: Option<PathBuf>,
    /// `None` for no end.
    pub ticks_left: Option<u64>,
    /// Whether ticks follow each other at once, whatever the time, while the game is the host's own.
    pub at_full_speed: bool,
    pub interrupted: Arc<AtomicBool>,
}

impl Session {
    /// Runs frames until the game, the player or a signal ends it. It fails only if the host crashes.
    pub fn play(&mut self, host: &mut Host) -> Result<(), Error> {
        host.guarded(|host| {
            self.run_frames(host);
            self.screen.iter_mut().for_each(|screen| screen.store_choices(host));
            Ok(())
        })
    }

    fn run_frames(&mut self, host: &mut Host) {
        let mut last = Instant::now();
        let mut due = last;
        let total = self.ticks_to_go(host).filter(|_| self.is_at_full_speed(host));
        let progress = total.map(|total| (Bar::new("ticks", total), total));
        loop {
            if let Some(((bar, total), left)) = progress.as_ref().zip(self.ticks_to_go(host)) {
                bar.set(total.saturating_sub(left));
            }
            // The time for which a debugger held the game is not played.
            last += crate::debug::between_frames();
            let (mut began, generation) = (Instant::now(), host.generation);
            host.profile.begin_frame();
            self.listen(host);
            host.service();
            if self.is_over(host) {
                return;
            }
            if host.generation != generation {
                // The time that loading took is not played.
                (began, last) = (Instant::now(), last + began.elapsed());
            }
            self.wind_clock(host, began - std::mem::replace(&mut last, began));
            self.play_due_ticks(host, began);
            if let Some(screen) = &mut self.screen {
                screen.show(host, began);
            }
            host.end_frame();
            // Frames keep to a beat, so that neither a late waking nor one long frame lowers the rate.
            let (period, now) = (self.frame_time(host), Instant::now());
            due = (due + period).max(now.checked_sub(period / 2).unwrap_or(now));
            if host.server.is_some() && self.screen.is_none() {
                // Ticks that came in pairs would reach the players as jitter.
                due = began + host.clock.until_tick(host.speed());
            }
            self.rest(host, last, due);
        }
    }

    fn play_due_ticks(&mut self, host: &mut Host, began: Instant) {
        let has_commands = |host: &Host| host.buffer.is_ready() && !host.is_arriving();
        while !self.is_over(host) && !has_commands(host) && !self.holds_back(host) && host.clock.take_tick() {
            self.tick(host);
            if began.elapsed() > TICK_BUDGET {
                host.clock.forgive();
                break;
            }
        }
    }

    /// Waits out the frame that `began` then. Where others wait for the ticks, a low frame rate does not bunch them.
    fn rest(&mut self, host: &mut Host, began: Instant, until: Instant) {
        let tick = Duration::from_secs(1) / TICK_RATE;
        while host.is_networked() && !self.is_over(host) && Instant::now() + tick * 3 / 2 < until {
            std::thread::sleep(tick);
            host.service();
            host.clock.run_on(began.elapsed(), pace(host));
            self.play_due_ticks(host, Instant::now());
        }
        std::thread::sleep(until.saturating_duration_since(Instant::now()));
    }

    /// Makes an autosave, if a signal or the window has ended a game that would otherwise be lost.
    pub fn save_if_cut_short(&self, host: &mut Host) -> Result<(), Error> {
        let is_cut_short = self.is_interrupted() || self.is_closed() && host.has_unsaved_play();
        if !is_cut_short || host.config.save.is_some() {
            return Ok(());
        }
        host.guarded(|host| {
            host.autosave();
            host.await_saves()
        })
    }

    /// `None` if the game has no set end.
    fn ticks_to_go(&self, host: &Host) -> Option<u64> {
        self.ticks_left.into_iter().chain(host.playback.as_ref().map(|playback| playback.ticks_left)).min()
    }

    fn is_at_full_speed(&self, host: &Host) -> bool {
        self.at_full_speed && !host.is_networked()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Whether the player has closed the window.
    pub fn is_closed(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| !screen.is_open())
    }

    fn is_over(&self, host: &Host) -> bool {
        !host.is_running() || self.ticks_left == Some(0) || self.is_interrupted() || self.is_closed()
    }

    /// While a job or the disk is late, frames go on without ticks, so that the window and the console answer.
    fn holds_back(&self, host: &Host) -> bool {
        !self.is_at_full_speed(host) && host.would_wait()
    }

    fn listen(&mut self, host: &mut Host) {
        // Lines that wait in the pipe hold back their writer; in the buffer they could pile up without end.
        if host.buffer.is_empty() {
            self.typed.iter().flat_map(|typed| typed.try_iter().take(1000)).for_each(|line| host.buffer.push(&line));
        }
        if let Some(screen) = &mut self.screen {
            screen.listen(host);
        }
    }

    fn wind_clock(&self, host: &mut Host, elapsed: Duration) {
        let is_at_full_speed = self.is_at_full_speed(host);
        host.clock.begin_frame(elapsed, if is_at_full_speed { 0.0 } else { pace(host) });
        host.clock.step(is_at_full_speed.into());
        if host.clock.is_stalled() {
            // Otherwise a `wait` would hold back the very command that ends the pause.
            host.buffer.wait(0);
        }
    }

    fn tick(&mut self, host: &mut Host) {
        if host.joining().is_some() {
            host.step();
            return self.read_script(host);
        }
        match (&self.script, &mut self.screen) {
            (Some(script), _) => script.feed(host),
            (None, Some(screen)) => screen.feed(host),
            (None, None) => {}
        }
        host.step();
        if self.screen.is_none() {
            host.frame_for_tick();
        }
        self.ticks_left = self.ticks_left.map(|left| left - 1);
    }

    fn read_script(&mut self, host: &mut Host) {
        let Some(path) = self.script_file.take_if(|_| host.is_guest()) else { return };
        match InputScript::read(&path, &host.scheme().actions) {
            Ok(script) => self.script = Some(script),
            Err(problem) => {
                host.fail_run(host.voice.fail(problem));
                host.is_running = false;
            }
        }
    }

    /// The least time that a frame takes.
    fn frame_time(&self, host: &Host) -> Duration {
        match &self.screen {
            Some(screen) => screen.frame_time(host),
            None if self.is_at_full_speed(host) => Duration::ZERO,
            None => Duration::from_secs(1) / TICK_RATE,
        }
    }
}

/// The factor on the clock.
fn pace(host: &Host) -> f64 {
    if host.is_away() { host.pace_as_guest() } else { host.speed() }
}
