//! One tick of prediction: the script's step, and then what physics would do.

use std::rc::Rc;

use tidelock_sim::{ContextDef, InputFrame, Plain, TICK_SECONDS};
use tidelock_vfs::Problem;

use super::{Predictor, State};
use crate::actions::lua_value;
use crate::client::Viewer;
use crate::declare::{Result, alias, namespace};
use crate::realm::hidden;
use crate::sim::predict::LONGEST_NAME;
use crate::vm::{Function, Table, Value};

const MOST_STEPS: usize = 1000;
/// Bounds, roughly in bytes, each state of the history, which lies outside Lua's memory.
const MOST_SIZE: usize = 64 << 10;

alias!(Predicted(Table) = "Predicted");
alias!(Step(Function) = "fun(state: any, input: table<string, any>, dt: number): table?");

impl Viewer {
    /// Whether there is a step of that name. If there is none, it says why, once.
    pub(super) fn find_step(&self, name: &[u8]) -> bool {
        let Predictor { steps, missed, .. } = &self.predictor;
        if steps.borrow().contains_key(name) {
            return true;
        }
        if missed.replace(name.to_vec()) != name && steps.borrow().len() < MOST_STEPS {
            match self.load_step(&name[..name.len().min(LONGEST_NAME)].escape_ascii().to_string()) {
                Ok(step) => _ = steps.borrow_mut().insert(name.to_vec(), step),
                Err(problem) => self.setup.output.problem(problem),
            }
        }
        steps.borrow().contains_key(name)
    }

    /// The step that a module returns, with its owner.
    fn load_step(&self, name: &str) -> std::result::Result<(usize, Function), Problem> {
        let missing = || {
            let problem = Problem::warning(format!("movement is not predicted, because there is no step `{name}`"));
            problem.help("give it to `net.predict` in client.lua, or name a file that returns it, as \"@my_mod/file\"")
        };
        // The library names steps among its private files.
        let origin = self.find_module(0, "", name).ok().filter(|_| name.starts_with('@')).ok_or_else(missing)?;
        let owner = origin.owner.unwrap_or(0);
        let result = self.try_file(&origin).map_err(|failure| self.problem_of(&failure, owner, "in prediction"))?;
        Ok((owner, result.into_function().ok_or_else(missing)?))
    }

    /// The state after a frame; `None`, with a report, if the step fails.
    pub(super) fn step(&self, before: &State, frame: &InputFrame) -> Option<State> {
        let (owner, step) = self.predictor.steps.borrow().get(&before.step).cloned()?;
        let (table, tick) = (self.table_of(before), before.tick.saturating_add(1));
        let context = || format!("in the step `{}` of prediction", String::from_utf8_lossy(&before.step));
        self.tick.set(tick);
        self.predictor.stepping.set(Some((before.entity, before.height)));
        let results =
            self.run(owner, &step, &[table.clone().into(), self.actions_in(frame), TICK_SECONDS.into()], context);
        let (entity, height) = self.predictor.stepping.take()?;
        let table = results?.into_iter().next().and_then(Value::into_table).unwrap_or(table);
        let (step, fields) = (before.step.clone(), Default::default());
        let after = self.finish(State { entity, step, frame: frame.number, tick, height, fields }, before, &table);
        let report = |why| {
            self.setup.output.problem(Problem::error(why).in_mod(&self.mods[owner].id).trace(context()));
        };
        after.map_err(report).ok()
    }

    /// A state as a step gets it. It stands for its entity in a query's `ignore`.
    fn table_of(&self, state: &State) -> Table {
        let table = self.vm.table_with_room(0, state.fields.len() + 1);
        for (name, value) in &state.fields {
            table.set_field(name, self.value_of(value, false, &|id| self.entity(id).0.into()));
        }
        table.set(&hidden::ENTITY, state.entity.0 as f64);
        table.set_metatable(Some(&self.predictor.metatable));
        table
    }

    /// Every action's value, as the simulation will read it.
    fn actions_in(&self, frame: &InputFrame) -> Value {
        let (controls, actions) = (&self.replica.borrow().controls, self.vm.table());
        let is_on = |context: &ContextDef| controls.contexts.contains(&context.name);
        for action in &controls.scheme.actions {
            let given = frame.values.iter().find(|(name, _)| *name == action.name);
            let live = given.filter(|_| controls.scheme.priority(action, is_on).is_some());
            let value = live.map_or(action.kind.at_rest(), |(_, value)| action.admit(*value));
            actions.set_field(&action.name, lua_value(value));
        }
        actions.into()
    }

    /// Fills a state with what a step left in a table, and moves it as the simulation's physics will.
    fn finish(&self, mut state: State, before: &State, table: &Table) -> Result<State> {
        let mut size = 0;
        for (name, value) in table.named_entries() {
            let value = self.plain_part(&value, &mut size)?;
            size += name.len();
            if size > MOST_SIZE {
                return Err("a predicted state has grown beyond 64 KiB".into());
            }
            state.fields.extend((value != Plain::Nil).then_some((name, value)));
        }
        let is_lost = before.fields.contains_key("position") && !state.fields.contains_key("position");
        if let Some(name) = state.fault().or(is_lost.then_some("position")) {
            return Err(format!("the `{name}` of a predicted state must be a finite vector"));
        }
        if let Some(position) = state.vector("position") {
            let (replica, motion) = (self.replica(), (position, state.vector("velocity").unwrap_or_default()));
            let walk = self.vicinity.borrow_mut().walk(&replica, (state.entity, state.height), motion);
            let walk = walk.map_err(|why| why.to_string())?;
            state.fields.insert("position".into(), Plain::Vector(walk.position));
            state.fields.insert("velocity".into(), Plain::Vector(walk.velocity));
            if state.height.is_some() {
                state.fields.insert("grounded".into(), Plain::Bool(walk.grounded));
            }
        }
        Ok(state)
    }
}

namespace!(
    /// It also names the steps with which a guest predicts its own movement.
    pub static NET: Namespace<Viewer> = Functions("net");

    /// Gives the step that `player:predict` names. A guest calls `step(state, input, dt)` for each tick of input that
    /// the server has yet to play, and again after a correction. It changes the state, or returns the next, as the
    /// simulation's scripts change the entity in that tick; the host then moves it as physics will. `input` has each
    /// action's value by its name.
    ///
    /// ```lua client
    /// net.predict("slide", function(state, input) state.velocity = input.move * 4 end)
    /// ```
    fn predict(viewer: &Viewer, name: String, step: Step) -> Result {
        let mut steps = viewer.predictor.steps.borrow_mut();
        if name.len() > LONGEST_NAME || steps.len() >= MOST_STEPS {
            return Err("there can be 1,000 steps, with names of at most 64 bytes".into());
        }
        steps.insert(name.into_bytes(), (viewer.owner(), step.0));
        Ok(())
    }
);

namespace!(
    /// The state in a step of prediction: the fields that `player:predict` named. It stands for its entity in `ignore`.
    pub static METHODS: Namespace<Viewer> = Methods("Predicted");

    /// Makes a character's body taller or shorter, and moves its position so that its feet stay where they are. Returns
    /// `false`, and changes nothing, if there is no room above it.
    fn set_height(viewer: &Viewer, this: Predicted, height: f32) -> Result<bool> {
        let (Some(walker), Value::Vector(position)) = (viewer.predictor.stepping.get(), this.0.field("position"))
        else {
            return Err("`set_height` needs a state that has a `position`, in a step of prediction".into());
        };
        let replica = viewer.replica();
        let moved = viewer.vicinity.borrow_mut().set_height(&replica, walker, position, height);
        let Some(position) = moved.map_err(|why| why.to_string())? else { return Ok(false) };
        viewer.predictor.stepping.set(Some((walker.0, Some(height))));
        this.0.set_field("position", position);
        Ok(true)
    }
);

pub fn install(viewer: &Rc<Viewer>) {
    let (methods, metatable) = (viewer.vm.table(), &viewer.predictor.metatable);
    METHODS.fill(viewer, &methods);
    // It is not hidden, since `table.clone` refuses a table whose metatable is.
    metatable.set_field("__index", methods.frozen());
    metatable.set_frozen(true);
}
