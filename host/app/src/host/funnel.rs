//! Every call that can change the simulation, so that a recording misses none.

use tidelock_api::{Limits, Request, Snapshot};
use tidelock_sim::Input;
use tidelock_vfs::Problem;

use super::crash::crash_worker;
use super::{Host, Output, Target};
use crate::error::problem_from;
use crate::profile::Lap;
use crate::replay::Record;

/// The most saves and loads that scripts get between two ticks.
const MOST_REQUESTS: usize = 16;

impl Host {
    pub(crate) fn run_tick(&mut self, inputs: Vec<Input>) {
        let lap = Lap::begin("tick");
        self.game.sim.tick(&inputs);
        if self.is_doomed {
            crash_worker();
        }
        self.profile.end_tick(lap, &self.game.sim);
        self.changed();
        let stops = self.game.sim.take_stops();
        self.record(|| Record::Tick { inputs, stops });
        self.record_hash_if_due();
    }

    /// Gives the simulation an input between ticks.
    pub(crate) fn apply(&mut self, input: Input) {
        self.game.sim.apply(&input);
        self.changed();
        let stops = self.game.sim.take_stops();
        self.record(|| Record::Apply { input, stops });
    }

    /// Runs a test to its first wait, and returns the id of its task. A game with tests is never recorded.
    pub(crate) fn start_test(&mut self, name: &str) -> Option<u64> {
        let task = self.game.sim.start_test(name);
        self.changed();
        task
    }

    /// Capturing runs `save_state`, which may change anything.
    pub(crate) fn capture(&mut self) -> Snapshot {
        let snapshot = self.game.sim.capture();
        self.changed();
        let stops = self.game.sim.take_stops();
        self.record(|| Record::Capture { stops });
        snapshot
    }

    fn changed(&mut self) {
        self.game.changed(self.server.as_mut().map(|server| &mut server.outbox));
        self.pass_chat();
    }

    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.game.sim.set_limits(limits);
        self.game.client.set_limits(limits);
        self.game.setup.limits = limits;
        self.record(|| Record::Limits(limits.into()));
    }

    /// Does what scripts have asked of the host, in order. Of what follows a load, only quitting is done.
    pub(crate) fn obey_scripts(&mut self) {
        let mut requests = self.game.sim.take_requests();
        if requests.is_empty() || self.playback.is_some() || self.crash.is_some() || self.is_at_title {
            return;
        }
        self.is_running &= !requests.contains(&Request::Quit);
        requests.dedup();
        if requests.len() > MOST_REQUESTS {
            let message = format!("scripts asked for more than {MOST_REQUESTS} saves and loads at once");
            self.voice.problem(Problem::warning(message).help("only the first are done"));
        }
        for request in requests.iter().take(MOST_REQUESTS) {
            if let Request::WriteLevel(name, text) = request {
                self.write_level(name, text);
            }
            let (Request::Save(slot) | Request::Load(slot)) = request else { continue };
            match (self.slots().path_of_slot(slot), request) {
                (Err(error), _) => self.voice.problem(problem_from(error)),
                (Ok(path), Request::Save(_)) => self.begin_save(Target::File(path)),
                (Ok(path), _) if self.load_file(&path).is_ok() => return,
                (Ok(_), _) => {}
            }
        }
    }
}
