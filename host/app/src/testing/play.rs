//! Playing one test, in a headless [`Host`] whose saves and levels go to a temporary folder.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tidelock_api::{Gesture, Output, Snapshot, TestCase, TestRig, Wish, find_tests};
use tidelock_sim::{ActionKind, ActionValue, delay_ticks};
use tidelock_vfs::{Catalog, Problem};

use super::hearing::{Heard, Hearing};
use super::{Fault, Outcome, Suite, TestFile, Verdict};
use crate::error::problem_from;
use crate::frame::parse_action;
use crate::host::Opening;
use crate::voice::Voice;
use crate::{Config, Error, Host};

/// A test with no limit of its own fails after so many game seconds, or so much real time.
const DEFAULT_LIMIT: f64 = 7200.0;
const PATIENCE: Duration = Duration::from_secs(30);
/// More than in play, so that a busy machine fails no test.
const SCRIPT_TIMEOUT_MS: u32 = 5000;
/// About how many times `--verify` interrupts a test.
const BREAKS: u64 = 12;
const SLOT: &str = "tidelock-test";

/// What all tests of one run share.
pub(crate) struct Runner {
    pub mods_dirs: Vec<PathBuf>,
    /// Variables and settings; a test's own win.
    pub set: Vec<(String, String)>,
    /// In game seconds, for the tests that have none.
    pub limit: Option<f64>,
    /// Whether each test is played again with saves, loads and reloads on the way.
    pub verifies: bool,
    pub interrupted: Arc<AtomicBool>,
    hearing: Rc<Hearing>,
}

/// The end of a game in which a test has finished.
struct End {
    ticks: u64,
    /// Only when verifying.
    state: Option<Snapshot>,
}

impl Runner {
    pub fn new(mods_dirs: Vec<PathBuf>, catalog: &Catalog, is_strict: bool, interrupted: Arc<AtomicBool>) -> Self {
        let hearing = Rc::new(Hearing::new(is_strict, catalog.problems()));
        Self { mods_dirs, set: Vec::new(), limit: None, verifies: false, interrupted, hearing }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn voice(&self) -> Rc<Voice> {
        Voice::new(self.hearing.clone())
    }

    /// Loads each of a mod's files of tests, to see what it declares.
    pub fn read<'a>(&self, suite: &'a Suite) -> Vec<TestFile<'a>> {
        self.hearing.is_muted.set(true);
        let file = |path: String| {
            let voice = self.voice();
            voice.quote_from(suite.vfs.as_ref().ok().cloned());
            let cases = suite.vfs.clone().and_then(|vfs| find_tests(&vfs, &path, voice.clone()));
            let cases = cases.map_err(|problems| voice.fail_with(problems));
            let faults = self.hearing.take().faults;
            TestFile { suite, path, cases: cases.map_err(|_| faults) }
        };
        let paths = if suite.vfs.is_ok() { suite.paths() } else { vec![suite.id.clone()] };
        paths.into_iter().take_while(|_| !self.is_interrupted()).map(file).collect()
    }

    pub fn run(&self, file: &TestFile, case: &TestCase) -> Outcome {
        let began = Instant::now();
        let (verdict, Heard { logged_errors, printed, .. }) = match &case.skip {
            Some(why) => (Verdict::Skipped(why.clone()), Heard::default()),
            None => self.judge(file, case),
        };
        let (name, line) = (case.name.clone(), Some(case.line));
        Outcome { file: file.path.clone(), name, line, verdict, time: began.elapsed(), logged_errors, printed }
    }

    fn judge(&self, file: &TestFile, case: &TestCase) -> (Verdict, Heard) {
        self.hearing.is_muted.set(false);
        let (straight, mut heard) = (self.play(file, case, None), self.hearing.take());
        let mut faults = std::mem::take(&mut heard.faults);
        if let Some(End { ticks, state: Some(state) }) = straight.ok().filter(|_| faults.is_empty()) {
            self.hearing.is_muted.set(true);
            let (again, heard_again) = (self.play(file, case, Some((ticks / BREAKS) | 1)), self.hearing.take());
            let difference = match again.ok().and_then(|end| end.state) {
                Some(other) if other.hash() != state.hash() => {
                    Some(state.first_difference(&other).map_or("its state".to_owned(), |(_, value)| value))
                }
                Some(_) if heard_again.digest.finalize() != heard.digest.finalize() => Some("what it prints".into()),
                Some(_) => None,
                None => Some("it fails".into()),
            };
            if let Some(difference) = difference {
                let problem = Problem::error(format!("saves and reloads on the way change this test: {difference}"));
                self.voice().problem(problem.at(&file.path, Some(case.line)).help(
                    "a mod must change nothing in `save_state` or `load_state`, and depend on neither the collector \
                     nor the order of object keys",
                ));
            }
            faults = [self.hearing.take().faults, heard_again.faults].concat::<Fault>();
        }
        (if faults.is_empty() { Verdict::Passed } else { Verdict::Failed(faults) }, heard)
    }

    fn options(&self, suite: &Suite, case: &TestCase) -> Vec<(String, String)> {
        let own = suite.vfs.iter().flat_map(|vfs| vfs.mods()).find(|loaded| loaded.id == suite.id);
        let spell = |(name, value): &(String, String)| {
            let is_own = own.is_some_and(|own| own.manifest.settings.contains_key(name));
            (if is_own { format!("{}.{name}", suite.id) } else { name.clone() }, value.clone())
        };
        let timeout = ("script_timeout_ms".to_owned(), SCRIPT_TIMEOUT_MS.to_string());
        [timeout].into_iter().chain(self.set.iter().cloned()).chain(case.settings.iter().map(spell)).collect()
    }

    /// Plays a test to its end, with a break after each `break_every` ticks. The hearing is told of any failure.
    fn play(&self, file: &TestFile, case: &TestCase, break_every: Option<u64>) -> Result<End, Error> {
        let scratch = tempfile::tempdir().map_err(|error| self.voice().fail(problem_from(error)))?;
        let config = Config {
            mods: [&case.mods[..], &file.suite.named].concat(),
            // `game.write_level` writes to the first.
            mods_dirs: [&[scratch.path().join("mods")], &self.mods_dirs[..]].concat(),
            saves_dir: scratch.path().join("savegames"),
            mode: case.mode.clone(),
            level: case.level.clone(),
            seed: case.seed,
            set: self.options(file.suite, case),
            listener: self.hearing.clone(),
            ..Config::default()
        };
        let rig = TestRig::new(&file.path);
        let mut host = Host::start(config, Opening { test: Some(rig.clone()), ..Opening::default() })?;
        let mut end = None;
        let played = host.guarded(|host| {
            let mut playing = Playing { runner: self, host, rig: &rig, releases: Vec::new() };
            let ticks = playing.run_test(file, case, break_every)?;
            end = Some(End { ticks, state: self.verifies.then(|| host.game.sim.inspect()) });
            Ok(())
        });
        // Nothing may be writing in the folder as it is removed.
        played.and(host.await_saves())?;
        end.ok_or_else(heard_already)
    }
}

/// The end of a test whose faults the hearing has.
fn heard_already() -> Error {
    Error::new(vec![Problem::error("the test failed")])
}

struct Playing<'a> {
    runner: &'a Runner,
    host: &'a mut Host,
    rig: &'a TestRig,
    /// What ends the presses of the last tick.
    releases: Vec<(String, ActionValue)>,
}

impl Playing<'_> {
    /// Returns how many ticks it took.
    fn run_test(&mut self, file: &TestFile, case: &TestCase, break_every: Option<u64>) -> Result<u64, Error> {
        let (mut began, limit) = (Instant::now(), case.limit.or(self.runner.limit));
        let declared = |problem: Problem| problem.at(&file.path, Some(case.line));
        self.check()?;
        let task = self.host.start_test(&case.name).ok_or_else(|| {
            let problem = Problem::error("the file did not declare this test again in the test's own game");
            self.host.voice.fail(declared(problem).help("declare the same tests whatever the settings and the mods"))
        })?;
        // The game's own tick goes back when a test loads a save.
        let mut ticks = 0;
        while self.host.game.sim.has_task(task) {
            self.check()?;
            began += crate::debug::between_frames();
            let seconds = limit.unwrap_or(DEFAULT_LIMIT);
            let longer = "it waits here; if it needs longer, give it a `limit`";
            let failure = if !self.host.is_running() {
                Some(Problem::error("the game quit before the test had ended"))
            } else if self.runner.is_interrupted() {
                Some(Problem::error("the test was interrupted"))
            } else if ticks >= delay_ticks(seconds) {
                Some(Problem::error(format!("the test did not end within {seconds} game seconds")).help(longer))
            } else if limit.is_none() && break_every.is_none() && began.elapsed() > PATIENCE {
                Some(
                    Problem::error(format!("the test did not end within {} real seconds", PATIENCE.as_secs()))
                        .help(longer),
                )
            } else {
                None
            };
            if let Some(problem) = failure {
                return Err(self.host.voice.fail(self.host.game.sim.at_wait(task, declared(problem))));
            }
            if let Some(every) = break_every.filter(|every| ticks > 0 && ticks % every == 0) {
                self.interrupt(if ticks / every % 2 == 1 { &Wish::SaveAndLoad } else { &Wish::Reload })?;
            }
            self.tick()?;
            ticks += 1;
        }
        self.check()?;
        // A quit in the test's last moment counts too.
        self.host.obey_scripts();
        if !self.host.is_running() {
            return Err(self.host.voice.fail(declared(Problem::error("the game quit before the test had ended"))));
        }
        // One more tick shows what the test's last lines have broken.
        self.tick()?;
        Ok(ticks)
    }

    fn check(&self) -> Result<(), Error> {
        if self.runner.hearing.has_faults() { Err(heard_already()) } else { Ok(()) }
    }

    /// Grants the test's wishes, and plays a tick.
    fn tick(&mut self) -> Result<(), Error> {
        let mut actions = std::mem::take(&mut self.releases);
        for (wish, place) in self.rig.take_wishes() {
            let Wish::Action { name, gesture, values } = &wish else {
                self.interrupt(&wish)?;
                continue;
            };
            let [value, rest] = self
                .values_of(name, *gesture, values)
                .map_err(|Problem { message, help, .. }| self.host.voice.fail(Problem { message, help, ..place }))?;
            actions.push((name.clone(), value));
            self.releases.extend((*gesture == Gesture::Press).then(|| (name.clone(), rest)));
        }
        // A load drops the input that waits, so this comes last.
        actions.iter().for_each(|(name, value)| self.host.drive_action(name, *value));
        self.host.tick()?;
        self.check()
    }

    /// The value that an action is to take, and its value at rest.
    fn values_of(&self, name: &str, gesture: Gesture, values: &[f32]) -> Result<[ActionValue; 2], Problem> {
        let scheme = self.host.scheme();
        let kind = scheme.action(name).map(|action| action.kind).unwrap_or_default();
        let words: Vec<String> = match (gesture, kind, values) {
            (Gesture::Release, ActionKind::Axis2, _) => vec!["0".into(); 2],
            (Gesture::Release, ..) => vec!["0".into()],
            (_, ActionKind::Button | ActionKind::Axis, []) => vec!["1".into()],
            _ => values.iter().map(f32::to_string).collect(),
        };
        let (_, value) = parse_action(name, &Vec::from_iter(words.iter().map(String::as_str)), &scheme.actions)?;
        Ok([value, kind.at_rest()])
    }

    /// Reloads, or else saves and loads.
    fn interrupt(&mut self, wish: &Wish) -> Result<(), Error> {
        // What scripts have asked for is not saved.
        self.host.obey_scripts();
        self.runner.hearing.is_interrupted.set(true);
        let done = match wish {
            Wish::Reload => self.host.reload(),
            _ => self.host.save(SLOT).and_then(|()| self.host.load(SLOT)),
        };
        self.runner.hearing.is_interrupted.set(false);
        done
    }
}
