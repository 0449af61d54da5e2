//! What passes between the runner of tests and the worlds that run them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_sim::World;
use tidelock_vfs::{Problem, Vfs};

use crate::declare::Result;
use crate::sim::Sim;
use crate::vm::{Table, Value};
use crate::{Limits, Output, Setup};

const MOST_WISHES: usize = 4096;

/// A test, as its file declares it.
#[derive(Clone, Debug)]
pub struct TestCase {
    /// No other in its file has it.
    pub name: String,
    /// Where it is declared.
    pub line: u32,
    /// The mode to start.
    pub mode: Option<String>,
    /// The level to start on.
    pub level: Option<String>,
    /// The game's seed.
    pub seed: u64,
    /// Names and values.
    pub settings: Vec<(String, String)>,
    /// More mods to load.
    pub mods: Vec<String>,
    /// In game seconds.
    pub limit: Option<f64>,
    /// Why it is left out, which may be empty.
    pub skip: Option<String>,
}

/// What a test does with an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Holds it for one tick.
    Press,
    /// Holds it until further notice.
    Hold,
    /// Puts it at rest.
    Release,
}

/// Something that a test has asked of its runner, to be done before the next tick.
#[derive(Clone, Debug)]
pub enum Wish {
    /// Drives one of the local player's actions.
    Action {
        /// Which; it has not been checked.
        name: String,
        /// How.
        gesture: Gesture,
        /// As many numbers as the test gave.
        values: Vec<f32>,
    },
    /// `test.save_and_load()`.
    SaveAndLoad,
    /// `test.reload()`.
    Reload,
}

/// Makes a world load one file of tests after its mod's `init.lua`. It outlasts the world's loads and reloads.
#[derive(Debug)]
pub struct TestRig {
    file: String,
    cases: RefCell<Vec<TestCase>>,
    wishes: RefCell<Vec<(Wish, Problem)>>,
}

impl TestRig {
    /// Takes the file's `MOD_ID/PATH`.
    pub fn new(file: &str) -> Rc<Self> {
        Rc::new(Self { file: file.to_owned(), cases: RefCell::default(), wishes: RefCell::default() })
    }

    /// What tests have asked for since the last call, each with an error at the line that asked.
    pub fn take_wishes(&self) -> Vec<(Wish, Problem)> {
        self.wishes.take()
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn mod_id(&self) -> &str {
        self.file.split('/').next().unwrap_or_default()
    }

    pub(super) fn add_wish(&self, wish: Wish, place: Problem) -> Result {
        let mut wishes = self.wishes.borrow_mut();
        if wishes.len() >= MOST_WISHES {
            return Err("too many actions wait for the next tick\nhelp: let it come, with task.wait()".into());
        }
        wishes.push((wish, place));
        Ok(())
    }

    pub(super) fn add_case(&self, case: TestCase) {
        self.cases.borrow_mut().push(case);
    }

    pub(super) fn forget_cases(&self) {
        self.cases.take();
    }
}

/// Whether a `MOD_ID/PATH` lies in its mod's `tests/`.
pub fn is_test_path(path: &str) -> bool {
    let mut parts = path.split('/').skip(1);
    parts.next().is_some_and(|folder| folder.eq_ignore_ascii_case("tests")) && parts.next().is_some()
}

/// Loads the mods and one file of tests, and returns what that declares. No game starts.
pub fn find_tests(
    vfs: &Arc<Vfs>,
    file: &str,
    output: Rc<dyn Output>,
) -> std::result::Result<Vec<TestCase>, Vec<Problem>> {
    let (rig, assets) = (TestRig::new(file), Arc::new(tidelock_assets::Library::new(vfs.clone())));
    let (settings, variables, limits) = (Default::default(), Vec::new(), Limits::default());
    let setup = Setup { vfs: vfs.clone(), assets, settings, variables, limits, output, test: Some(rig.clone()) };
    Sim::new(setup, 0, World::new()).load_mods("init")?;
    Ok(rig.cases.take())
}

impl Sim {
    fn tested_mod(&self) -> usize {
        self.setup.test.as_ref().and_then(|rig| self.owner_named(rig.mod_id())).unwrap_or(0)
    }

    /// The function of each test, by name.
    pub(super) fn test_bodies(&self) -> Table {
        self.mods[self.tested_mod()].record.child("tests")
    }

    /// Runs a test to its first wait, and returns the id of its task.
    pub(in crate::sim) fn start_test(&self, name: &str) -> Option<u64> {
        let body = self.test_bodies().field(name).into_function()?;
        Some(self.spawn_task(self.tested_mod(), body, &[], |_, _| {}).id)
    }

    /// Puts a problem on the line of a mod at which a task waits.
    pub(in crate::sim) fn at_wait(&self, task: u64, problem: Problem) -> Problem {
        let thread = self.pending.get(task).map(|entry| entry.record.get(&self.pending.keys.thread));
        let Some(Value::Thread(thread)) = thread else { return problem };
        self.at_trace(problem, &thread.trace())
    }
}
