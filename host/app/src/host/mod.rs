//! The [`Host`]: one game, and all that outlasts its loads and reloads.

mod choosing;
mod crash;
mod funnel;
mod levels;
mod lifecycle;
mod saving;
mod show;
mod status;
mod writer;

use std::cell::RefCell;
use std::rc::Rc;

use tidelock_api::Output;
use tidelock_sim::{ActionValue, Input};
use tidelock_store::Slots;
use tidelock_vfs::{Problem, Watcher};
use tidelock_view::{Bindings, Effects};

pub(crate) use self::choosing::{ModChoice, edit_choices};
pub(crate) use self::crash::problem_of_panic;
pub(crate) use self::lifecycle::{Opening, selection};
pub(crate) use self::saving::{QUICK_SLOT, read_snapshot};
pub(crate) use self::writer::Target;
use self::writer::Writer;
use crate::clock::Clock;
use crate::console::{Buffer, Variable, Variables};
use crate::game::{Game, Settings};
use crate::profile::Profile;
use crate::replay::{Playback, Recorder};
use crate::report::Timings;
use crate::voice::Voice;
use crate::{Config, Error};

/// The most characters of a player's name.
pub(crate) const LONGEST_NAME: usize = 32;

/// A running game with one local player.
///
/// It stays on the thread that made it. Physics and drawing use the `rayon` pool that this thread is in, or else the
/// global one.
pub struct Host {
    pub(crate) config: Config,
    pub(crate) game: Game,
    pub(crate) voice: Rc<Voice>,
    pub(crate) clock: Clock,
    pub(crate) buffer: Buffer,
    pub(crate) variables: Variables,
    /// The mod settings that the player has chosen, which win over a save's.
    pub(crate) chosen: Settings,
    /// What the next tick takes in.
    pub(crate) inputs: Vec<Input>,
    /// How many times the game has been replaced.
    pub(crate) generation: u64,
    pub(crate) recorder: Option<Recorder>,
    /// While there is one, it alone changes the simulation.
    pub(crate) playback: Option<Playback>,
    /// While there is one, the game is a server's or is about to be.
    pub(crate) guest: Option<crate::guest::Visit>,
    pub(crate) travel: crate::guest::Travel,
    /// While there is one, players at other machines can join.
    pub(crate) server: Option<crate::server::Server>,
    /// The figures of the last server, once it has closed.
    pub(crate) served: Option<crate::ServerReport>,
    /// The players who leave after the next tick.
    pub(crate) leaving: Vec<tidelock_sim::PlayerId>,
    /// The one file of all autosaves, in place of slots that take turns.
    pub(crate) autosave_file: Option<std::path::PathBuf>,
    /// The first failure that must fail the whole run.
    pub(crate) failure: Option<Error>,
    pub(crate) is_running: bool,
    pub(crate) profile: Profile,
    pub(crate) effects: Effects,
    pub(crate) audio: crate::audio::Audio,
    pub(crate) interface: crate::interface::Interface,
    pub(crate) bindings: Bindings,
    /// Whether the game only idles behind the main menu. Nothing of it is ever saved.
    pub(crate) is_at_title: bool,
    /// Whether the pause menu holds the game still.
    pub(crate) is_held: bool,
    /// What a loading screen shows.
    pub(crate) progress: crate::launch::Progress,
    /// The window's renderer, which also draws the thumbnails of saves.
    pub(crate) window_renderer: Option<Rc<RefCell<tidelock_view::Renderer>>>,
    pub(crate) frame_stats: crate::frame::FrameStats,
    /// The tick at which the game was last started, loaded or saved; `None` if that save failed.
    saved_at_tick: Option<u64>,
    /// Whether a worker is to panic in the next tick.
    pub(crate) is_doomed: bool,
    /// The panic that has ended the game.
    crash: Option<Problem>,
    watcher: Option<Watcher>,
    writer: Writer,
    ticks_since_autosave: u64,
    frames: u64,
    timings: Timings,
}

impl Host {
    /// Plays one tick: runs what the console and the file watcher have waiting, then the simulation, then one frame
    /// of the client. Call it [`TICK_RATE`](crate::TICK_RATE) times a second for real time.
    ///
    /// It fails only if the host has crashed, as when a worker panics. The game is then over, and is not saved again.
    pub fn tick(&mut self) -> Result<(), Error> {
        self.guarded(|host| {
            host.profile.begin_frame();
            host.service();
            if host.is_running {
                host.step();
                host.frame_for_tick();
                host.end_frame();
            }
            Ok(())
        })
    }

    /// Runs console commands, separated by `;`, at once; those behind a `wait` run in later ticks.
    pub fn command(&mut self, line: &str) {
        self.buffer.push(line);
        // The next tick returns any crash.
        let _ = self.guarded(|host| {
            host.run_commands();
            Ok(())
        });
    }

    /// Gives one of the player's actions a value, from the next tick until it gets another.
    pub fn set_action(&mut self, name: &str, value: crate::ActionValue) {
        self.drive_action(name, value.simulated());
    }

    pub(crate) fn drive_action(&mut self, name: &str, value: ActionValue) {
        if !self.game.client.drive(name, value) && !self.drive_own_action(name, value) {
            self.inputs.push(Input::Action { player: self.game.player, name: name.to_owned(), value });
        }
    }

    /// False once a script or the console has asked to quit, or the host has crashed; ticks then do nothing.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Whether the next tick would have to wait for a job or a sector that is due. A program with frames of its own can
    /// draw another meanwhile.
    pub fn would_wait(&self) -> bool {
        self.crash.is_none() && self.game.sim.would_wait()
    }

    /// The last tick played; 0 in a new game.
    pub fn current_tick(&self) -> u64 {
        self.game.tick()
    }

    /// A hash of all that a save would hold of the simulation. It runs no script. It is empty after a crash, and in the
    /// game of a server that has been joined.
    pub fn state_hash(&self) -> String {
        if self.crash.is_none() && !self.is_guest() { self.game.sim.state_hash() } else { String::new() }
    }

    /// Writes [`Config::save`], waits for all saves to reach the disk, and ends the recording.
    pub fn shutdown(mut self) -> Result<(), Error> {
        self.finish()
    }

    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.is_running = false;
        let is_dedicated = self.game.role == crate::game::Role::Server;
        self.stop_serving(if is_dedicated { crate::server::SHUTTING_DOWN } else { "the host ended the game" });
        let saved = self.config.save.take().filter(|_| self.has_own_game()).map_or(Ok(()), |slot| self.save(&slot));
        let _ = self.await_saves();
        let ended = self.guarded(|host| {
            host.end_recording();
            Ok(())
        });
        self.voice.sum_up();
        ended.and(self.failure.take().map_or(saved, Err))
    }

    /// Has the run fail when it ends. The first such error is the one that counts.
    pub(crate) fn fail_run(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// Does all that happens between ticks.
    pub(crate) fn service(&mut self) {
        self.collect_saves();
        self.hear_server();
        self.play_until_tick();
        self.obey_scripts();
        let edits = self.watcher.as_mut().map(Watcher::poll).unwrap_or_default();
        if !edits.is_empty() && !self.is_away() {
            self.voice.reply(&format!("changed: {}", edits.join(", ")));
            let _ = self.reload();
        }
        self.run_commands();
        self.serve();
    }

    /// Plays one tick of the simulation, with what it asks for at its end.
    pub(crate) fn step(&mut self) {
        self.voice.breathe();
        if self.is_away() {
            if self.tick_as_guest() {
                self.buffer.count_tick();
            }
            return;
        }
        self.buffer.count_tick();
        let inputs = std::mem::take(&mut self.inputs);
        if self.playback.is_some() {
            return self.play_tick();
        }
        let inputs = inputs.into_iter().chain(self.remote_inputs()).collect();
        self.run_tick(inputs);
        self.serve_tick();
        self.obey_scripts();
        self.autosave_if_due();
    }

    /// Ends the frame that the profile has begun.
    pub(crate) fn end_frame(&mut self) {
        if let Some(line) = self.profile.end_frame(self.variables.is_on(Variable::HostSpeeds)) {
            self.voice.reply(&line);
        }
    }

    /// Game seconds to a real one.
    pub(crate) fn speed(&self) -> f64 {
        // The pause menu does not stop a game that others play too.
        if self.is_away() {
            self.speed_as_guest()
        } else if self.is_held && self.server.is_none()
            || self.variables.is_on(Variable::Paused)
            || self.waits_for_players()
        {
            0.0
        } else {
            self.variables.number(Variable::TimeScale)
        }
    }

    /// Whether there is a game that this host could save.
    pub(crate) fn has_own_game(&self) -> bool {
        !self.is_at_title && !self.is_guest()
    }

    /// What the player at this machine is called, as one harmless line.
    pub(crate) fn player_name(&self) -> String {
        let name = tidelock_net::transport::plain_text(self.variables.text(Variable::PlayerName), LONGEST_NAME);
        if name.is_empty() { "Player".to_owned() } else { name }
    }

    pub(crate) fn slots(&self) -> Slots {
        Slots::new(&self.config.saves_dir)
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host").field("tick", &self.current_tick()).field("mods", &self.game.mod_ids()).finish()
    }
}
