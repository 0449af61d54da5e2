//! The simulation, as the host sees it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use tidelock_sim::{Input, Message, PlayerId, Replica, ReplicaEntity, Scripts, World};
use tidelock_vfs::Problem;

use super::load::damaged;
use super::{Sim, Snapshot};
use crate::profile::weight::{SAMPLE, mean_weight};
use crate::{Census, ConsoleEntry, Cost, Limits, OwnedEntry, Request, Setup, Stop, Subject, Usage};

/// Why a snapshot is being restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restore {
    /// A save is being loaded.
    Load,
    /// Code or settings have changed under the running game.
    Reload,
}

/// A running game: its world, and every mod's `init.lua`.
pub struct Simulation {
    sim: Rc<Sim>,
    planned: RefCell<Option<Vec<Stop>>>,
}

impl Simulation {
    /// Loads the mods and starts a new game. A problem with a `mod_id` names a mod that could not load.
    ///
    /// `level` takes the place of the mode's own.
    pub fn start(setup: Setup, seed: u64, mode: Option<&str>, level: Option<&str>) -> Result<Self, Vec<Problem>> {
        let sim = Sim::load(setup, seed, World::new())?;
        sim.check_data(None)?;
        let mode = sim.choose_mode(mode).map_err(|why| vec![Problem::error(why)])?;
        if mode.is_none() && sim.classes().modes.len() > 1 {
            let problem = Problem::warning("no mode was started, because there are several and none is the default");
            sim.setup.output.problem(problem.help("pass --mode NAME, or set `default_mode` in mod.toml"));
        }
        sim.mode.replace(mode);
        level.map_or(Ok(()), |level| sim.choose_level(level)).map_err(|problem| vec![problem])?;
        sim.preset_variables();
        sim.arm_declared_timers();
        sim.vm.pace_collector();
        sim.begin_round(true, None);
        sim.emit("start", &[]);
        sim.begin_mode();
        Ok(Self::ready(sim))
    }

    /// Loads the mods and restores a snapshot on them. Whatever game it came from is untouched.
    pub fn restore(setup: Setup, snapshot: &Snapshot, why: Restore) -> Result<Self, Vec<Problem>> {
        let sim = Sim::load(setup, snapshot.seed, World::restore(snapshot.world.clone()).map_err(damaged)?)?;
        sim.check_data((why == Restore::Reload).then_some(snapshot))?;
        sim.restore(snapshot, why)?;
        let tasks = sim.stale_tasks();
        if !tasks.is_empty() {
            let names: Vec<_> = tasks.iter().take(10).map(|task| sim.describe_entry(task, "the task")).collect();
            let problem = Problem::note(format!("left on old source until they end: {}", names.join("; ")));
            sim.setup.output.problem(problem.help("`task restart` in the console starts them again"));
        }
        Ok(Self::ready(sim))
    }

    /// Reads the files and images that the models of classes and entities name, so that their first sight is smooth.
    pub fn preload(&self) {
        let (classes, world) = (self.sim.classes(), self.sim.world());
        let own = world.online().filter_map(|(_, slot)| world.own_model(slot));
        let models = classes.by_name.values().filter_map(|class| class.model.as_ref()).chain(own);
        self.sim.setup.assets.preload(models.map(|model| &**model));
    }

    fn ready(sim: Rc<Sim>) -> Self {
        let simulation = Self { sim, planned: RefCell::default() };
        simulation.end_round();
        simulation.sim.vm.pace_collector();
        simulation
    }

    fn begin_round(&self) {
        self.sim.take_stops();
        self.sim.begin_round(false, self.planned.take());
    }

    /// Does what happens between ticks.
    fn end_round(&self) {
        let sim = &self.sim;
        if sim.next_mode.borrow().is_some() {
            sim.vm.extend_round(sim.long_budget());
            sim.change_mode();
        }
        sim.forget_destroyed();
        sim.world_mut().sweep();
        sim.end_round();
        sim.route_around_suspended();
    }

    /// Whether the next tick would wait for another thread: for a job, a path or a sector that is due. The caller may do
    /// something else meanwhile.
    pub fn would_wait(&self) -> bool {
        let next = self.current_tick() + 1;
        self.sim.is_job_late(next) || self.sim.is_path_late(next) || self.sim.is_read_late(next)
    }

    /// The modes that the mods declare, in that order.
    pub fn modes(&self) -> Vec<super::ModeListing> {
        self.sim.list_modes()
    }

    /// Runs one tick.
    pub fn tick(&self, inputs: &[Input]) {
        self.take_phases(|_, _| {});
        self.begin_round();
        tidelock_sim::tick(&self.sim.world, &*self.sim, inputs);
        self.sim.realm.phase(Some("wrap_up"));
        self.end_round();
        self.sim.realm.phase(Some("collect"));
        self.sim.vm.collect_share();
        self.sim.realm.phase(None);
    }

    /// Hands over the name and length of each phase of the last tick, in order. A name may come more than once.
    pub fn take_phases(&self, take: impl FnMut(&'static str, Duration)) {
        self.sim.take_phases(take);
    }

    /// Takes one input between ticks.
    pub fn apply(&self, input: &Input) {
        self.begin_round();
        self.sim.input(input);
        self.end_round();
        self.sim.vm.collect_share();
    }

    /// Runs a test of the setup's file to its first wait, between ticks. Returns the id of its task, if it is declared.
    pub fn start_test(&self, name: &str) -> Option<u64> {
        self.begin_round();
        let task = self.sim.start_test(name);
        self.end_round();
        task
    }

    /// Whether the task with an id has yet to end.
    pub fn has_task(&self, task: u64) -> bool {
        self.sim.pending.get(task).is_some()
    }

    /// Puts a problem on the line at which a task waits.
    pub fn at_wait(&self, task: u64, problem: Problem) -> Problem {
        self.sim.at_wait(task, problem)
    }

    /// Runs `save_state`, and captures the game.
    pub fn capture(&self) -> Snapshot {
        self.sim.take_stops();
        self.sim.begin_round(true, self.planned.take());
        let sidecars = self.sim.capture_sidecars();
        self.end_round();
        self.sim.snapshot(sidecars)
    }

    /// The game as it stands, without sidecars. It runs no script.
    pub fn inspect(&self) -> Snapshot {
        self.sim.snapshot(BTreeMap::new())
    }

    /// The entity that a word stands for, as its id or its name.
    pub fn entity_called(&self, word: &str) -> Option<tidelock_sim::EntityId> {
        self.sim.entity_called(word)
    }

    /// Describes an entity that has not been destroyed. It runs no script, and changes nothing.
    pub fn inspect_entity(&self, id: tidelock_sim::EntityId) -> Option<super::Inspection> {
        self.sim.inspect_entity(id)
    }

    /// A hash of all that a save would hold of the simulation. It runs no script.
    pub fn state_hash(&self) -> String {
        self.inspect().hash()
    }

    /// The last tick that ran.
    pub fn current_tick(&self) -> u64 {
        self.sim.world().tick()
    }

    /// The number of living entities.
    pub fn entity_count(&self) -> usize {
        self.sim.world().count()
    }

    /// The number of those that are online.
    pub fn online_count(&self) -> usize {
        self.sim.world().count_online()
    }

    /// What each mod has used.
    pub fn usage(&self) -> Vec<Usage> {
        self.sim.usage()
    }

    /// What each callback has used. A subject may come more than once.
    pub fn costs(&self) -> Vec<(Subject, Cost)> {
        self.sim.costs()
    }

    /// Starts all counts of time and allocation again from zero.
    pub fn forget_costs(&self) {
        self.sim.forget_costs();
    }

    /// What the entities of each class hold, by name.
    pub fn census(&self) -> Vec<Census> {
        let (sim, world) = (&self.sim, self.sim.world());
        let classes = sim.classes();
        let census = classes.by_name.values().map(|class| {
            let entities = world.count_class(class.id);
            let sample = world.of_class(class.id).step_by(entities.div_ceil(SAMPLE).max(1));
            let mean = mean_weight(sample.map(|(_, slot)| sim.tables.get(slot.index())));
            Census { class: class.name.to_string(), entities, memory: (mean * entities as f64) as usize }
        });
        census.collect()
    }

    /// Changes the limits from the next tick on.
    pub fn set_limits(&self, limits: Limits) {
        self.sim.limits.set(limits);
    }

    /// What scripts have asked of the host since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        self.sim.requests.take()
    }

    /// The actions and contexts that mods declared, and how a player's stand.
    pub fn controls(&self, player: PlayerId) -> tidelock_sim::ReplicaControls {
        self.sim.controls_of(player)
    }

    /// The players and spectators who are in the game, by id.
    pub fn seats(&self) -> Vec<super::Seat> {
        self.sim.seats()
    }

    /// Whether a player is in the game.
    pub fn has_player(&self, player: PlayerId) -> bool {
        self.sim.player(player).is_some()
    }

    /// The full name of the mode.
    pub fn current_mode(&self) -> Option<String> {
        self.sim.mode.borrow().clone()
    }

    /// The id under which the holder of a public key joins: the one that they have or had, or else a new one.
    pub fn id_for(&self, key: &str, is_spectator: bool) -> PlayerId {
        self.sim.id_for(key, is_spectator)
    }

    /// The commands and variables that mods declared, by name.
    pub fn console_entries(&self) -> Vec<ConsoleEntry> {
        self.sim.console_entries()
    }

    /// Every mod's, in load order, even where names clash.
    pub fn owned_console_entries(&self) -> Vec<OwnedEntry> {
        self.sim.owned_console_entries()
    }

    /// Why `text` is no value for a mod's variable, if it is none.
    pub fn refusal_of(&self, variable: &str, text: &str) -> Option<String> {
        self.sim.parse_variable(variable, text)?.err()
    }

    /// The game as one player may see it.
    pub fn publish(&self, player: PlayerId) -> Replica {
        self.sim.publish(player)
    }

    /// The same without its entities, and what publishes those if it is called before the game goes on.
    pub fn publish_lazily(&self, player: PlayerId) -> (Replica, impl FnOnce() -> Vec<ReplicaEntity> + 'static) {
        let sim = self.sim.clone();
        let entities = move || tracing::trace_span!("frame", name = "publish").in_scope(|| sim.publish_entities());
        (self.sim.publish_outline(player), entities)
    }

    /// What all players may see alike: a replica with no sounds, no controls and nobody's `player.shared`.
    pub fn publish_common(&self) -> Replica {
        self.sim.publish_common()
    }

    /// What one player sees beside [`Self::publish_common`].
    pub fn view_of(&self, player: PlayerId) -> tidelock_sim::PlayerView {
        self.sim.view_of(player)
    }

    /// What `player:send` has sent since the last call.
    pub fn take_messages(&self) -> Vec<(PlayerId, Message)> {
        self.sim.messages.take()
    }

    /// The lines of chat since the last call, each with the player whom it is for, unless it is for all.
    pub fn take_chat(&self) -> Vec<(Option<PlayerId>, tidelock_sim::ChatLine)> {
        self.sim.chat.take()
    }

    /// The effects and sounds since the last call.
    pub fn take_cues(&self) -> Vec<tidelock_sim::Cue> {
        self.sim.cues.take()
    }

    /// The suspensions of the last tick, input or capture.
    pub fn take_stops(&self) -> Vec<Stop> {
        self.sim.take_stops()
    }

    /// Has the next tick, input or capture repeat recorded suspensions, and gives it the long time limit.
    pub fn plan_stops(&self, stops: Vec<Stop>) {
        self.planned.replace(Some(stops));
    }

    /// Bytes of Lua memory, garbage included.
    pub fn heap_bytes(&self) -> usize {
        self.sim.vm.bytes(None)
    }
}
