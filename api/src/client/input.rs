//! `input`, in a client: actions as of this frame, and those that only the client has.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use tidelock_sim::{ActionDef, ActionKind, ActionPhase, ActionValue, ContextDef, ControlScheme, TICK_RATE};
use tidelock_vfs::Problem;
use tidelock_view::{Bindings, Chord, Sensed};

use super::{Client, Viewer};
use crate::actions::{self, ActionOptions, ContextOptions, Moment, find_action, find_context, lua_value};
use crate::declare::{Result, namespace};
use crate::mistakes::split_help;
use crate::realm::pending::Handle;
use crate::vm::{Function, Value};

/// How many names in top-level code are checked at the first frame.
const MOST_DOUBTS: usize = 2000;

/// What it keeps from frame to frame.
#[derive(Default)]
pub(super) struct State {
    /// What the client's scripts declared.
    own: RefCell<ControlScheme>,
    /// The simulation's scheme, and that joined with `own`.
    joined: RefCell<Option<[Arc<ControlScheme>; 2]>>,
    /// Names in top-level code, which runs before the simulation's are known, each with its place.
    doubts: RefCell<Vec<(Doubt, String, Problem)>>,
    /// The tick of the last frame; `None` before the first.
    tick: Cell<Option<u64>>,
    contexts: RefCell<FxHashMap<String, bool>>,
    /// What `--input` has given the client's own actions.
    scripted: RefCell<FxHashMap<String, ActionValue>>,
    scripted_pointer: Cell<Option<Vec2>>,
    bindings: RefCell<Bindings>,
    /// What the devices have said for the coming frame.
    coming: RefCell<Sensed>,
    sensed: RefCell<Sensed>,
    /// The actions that are away from rest, or in a phase.
    courses: RefCell<FxHashMap<String, Course>>,
}

enum Doubt {
    UsedAction,
    UsedContext,
    OwnAction,
    OwnContext,
}

struct Course {
    value: ActionValue,
    held: Option<f64>,
    phases: Vec<(ActionPhase, f64)>,
}

impl Viewer {
    /// Runs in each frame, before the `frame` event.
    pub(super) fn begin_input(&self) {
        let (state, scheme, tick) = (&self.input, self.scheme(), self.replica.borrow().tick);
        let is_new_tick = state.tick.replace(Some(tick)) != Some(tick);
        self.settle_doubts(&scheme);
        state.sensed.replace(state.coming.take());
        let (before, mut due) = (state.courses.take(), Vec::new());
        for action in &scheme.actions {
            let mut held = before.get(&action.name).and_then(|course| course.held);
            let moment = self.moment(&scheme, action, held.is_some(), is_new_tick);
            let value = moment.value.unwrap_or(action.kind.at_rest());
            let phases = actions::advance(action, &mut held, moment);
            for &(phase, seconds) in &phases {
                due.push((actions::event(&action.name, phase), [lua_value(value), seconds.into()]));
            }
            if held.is_some() || !phases.is_empty() {
                state.courses.borrow_mut().insert(action.name.clone(), Course { value, held, phases });
            }
        }
        due.iter().for_each(|(event, arguments)| self.emit(event, arguments));
    }

    /// An action as the devices have it, or else as the funnel had it.
    fn moment(&self, scheme: &ControlScheme, action: &ActionDef, is_held: bool, is_new_tick: bool) -> Moment {
        let (name, rest, replica) = (&action.name, action.kind.at_rest(), self.replica.borrow());
        let reading = self.input.sensed.borrow().actions.get(name).copied();
        let is_pressed = reading.is_some_and(|reading| reading.is_pressed);
        let scripted = self.input.scripted.borrow().get(name).copied().filter(|value| *value != rest);
        let value = match (scripted, reading) {
            (Some(value), _) => value,
            // A key that is down from before a reload is no new press.
            (_, Some(_)) if action.kind == ActionKind::Button && !is_held && !is_pressed => rest,
            (_, Some(reading)) => reading.value,
            _ if action.mouse.is_some() && !is_new_tick => rest,
            _ => replica.controls.values.iter().find(|(known, _)| known == name).map_or(rest, |(_, value)| *value),
        };
        // The simulation has had its say on its own actions, whose handlers may since have switched a context.
        let is_live = is_pressed || scheme.priority(action, |context| self.is_on(context)).is_some();
        let elapsed = self.time.get().real_dt * f64::from(TICK_RATE);
        Moment { value: is_live.then_some(value), is_pressed, elapsed }
    }

    fn scheme(&self) -> Arc<ControlScheme> {
        let (theirs, mut joined) = (self.replica.borrow().controls.scheme.clone(), self.input.joined.borrow_mut());
        joined.take_if(|[known, _]| !Arc::ptr_eq(known, &theirs));
        joined.get_or_insert_with(|| [theirs.clone(), Arc::new(theirs.joined(&self.input.own.borrow()))])[1].clone()
    }

    fn is_on(&self, context: &ContextDef) -> bool {
        let controls = &self.replica.borrow().controls;
        if controls.scheme.context(&context.name).is_some() {
            return controls.contexts.contains(&context.name);
        }
        self.input.is_on(context)
    }

    fn doubt(&self, doubt: Doubt, name: &str) {
        let mut doubts = self.input.doubts.borrow_mut();
        if doubts.len() < MOST_DOUBTS {
            doubts.push((doubt, name.chars().take(200).collect(), self.here(Problem::error(""))));
        }
    }

    fn settle_doubts(&self, scheme: &ControlScheme) {
        let theirs = self.replica.borrow().controls.scheme.clone();
        for (doubt, name, place) in self.input.doubts.take() {
            let taken = || format!("the simulation has declared `{name}` too\nhelp: give one of them another name");
            let why = match doubt {
                Doubt::UsedAction => find_action(scheme, &name).err(),
                Doubt::UsedContext => find_context(scheme, &name).err(),
                Doubt::OwnAction => theirs.action(&name).map(|_| taken()),
                Doubt::OwnContext => theirs.context(&name).map(|_| taken()),
            };
            if let Some(why) = why {
                let (message, help) = split_help(&why);
                let help = help.unwrap_or("declare it in init.lua or here");
                self.setup.output.problem(Problem { message: message.to_owned(), ..place }.help(help));
            }
        }
    }

    fn declare_input(&self, doubt: Doubt, name: &str, add: impl FnOnce(&mut ControlScheme) -> Result) -> Result {
        if !self.is_loading() || self.input.tick.get().is_some() {
            return Err(
                "this can only be declared while mods load\nhelp: move it to the top level of client.lua".into()
            );
        }
        self.doubt(doubt, name);
        self.input.joined.take();
        add(&mut self.input.own.borrow_mut())
    }

    fn course<T>(&self, name: &str, read: impl FnOnce(&Course) -> T) -> Result<T> {
        let rest = Course { value: find_action(&self.scheme(), name)?.kind.at_rest(), held: None, phases: Vec::new() };
        Ok(read(self.input.courses.borrow().get(name).unwrap_or(&rest)))
    }
}

impl State {
    fn is_on(&self, own: &ContextDef) -> bool {
        self.contexts.borrow().get(&own.name).copied().unwrap_or(own.is_active)
    }
}

impl Client {
    /// The name by which [`Self::drive`] moves the pointer, unless an action has it.
    pub const POINTER: &str = "pointer";

    /// The simulation's actions and contexts, and then the client's own.
    pub fn scheme_with(&self, simulation: &ControlScheme) -> ControlScheme {
        simulation.joined(&self.viewer.input.own.borrow())
    }

    /// Whether one of the client's own contexts is on.
    pub fn is_in_context(&self, own: &ContextDef) -> bool {
        self.viewer.input.is_on(own)
    }

    /// Says what the devices did, for the next frame. An action that is left out has its value of the last tick.
    pub fn sense(&self, sensed: Sensed) {
        self.viewer.input.coming.replace(sensed);
    }

    /// Notes that a tick has taken all the motion that was sensed.
    pub fn mark_input_sent(&self) {
        self.viewer.input.coming.borrow_mut().actions.values_mut().for_each(|reading| reading.unsent = Vec2::ZERO);
    }

    /// Gives one of the client's own actions a value, until it gets another. False if there is no such action.
    pub fn drive(&self, name: &str, value: ActionValue) -> bool {
        let scheme = self.viewer.scheme();
        if let (Self::POINTER, None, ActionValue::Axis2(place)) = (name, scheme.action(name), value) {
            self.viewer.input.scripted_pointer.set(Some(place));
            return true;
        }
        let Some(action) = scheme.action(name).filter(|action| action.is_local) else { return false };
        self.viewer.input.scripted.borrow_mut().insert(name.to_owned(), action.admit(value));
        true
    }

    /// Tells it the player's keys, for prompts.
    pub fn use_bindings(&self, bindings: &Bindings) {
        if *self.viewer.input.bindings.borrow() != *bindings {
            self.viewer.input.bindings.replace(bindings.clone());
        }
    }
}

namespace!(
    /// This player's input, as of this frame. It knows the simulation's actions and contexts from the first frame on.
    pub static INPUT: Namespace<Viewer> = Functions("input");

    /// Declares an action that only this client has. It works while the game is paused, and in replays.
    ///
    /// ```lua client
    /// local is_open = false
    /// input.action("map", { label = "Map", keys = { "m", "pad_back" } })
    /// input.on("map", "started", function() is_open = not is_open end)
    /// ```
    fn action(viewer: &Viewer, name: String, def: ActionOptions) -> Result {
        let action = ActionDef { is_local: true, ..actions::read_action(viewer, name.clone(), def)? };
        let contexts = action.contexts.clone();
        viewer.declare_input(Doubt::OwnAction, &name, |own| actions::add_action(own, action))?;
        contexts.iter().for_each(|context| viewer.doubt(Doubt::UsedContext, context));
        Ok(())
    }

    /// Declares a context that only this client has. Its actions can take keys from the simulation's.
    fn context(viewer: &Viewer, name: String, def: ContextOptions) -> Result {
        let context = actions::read_context(name.clone(), def)?;
        viewer.declare_input(Doubt::OwnContext, &name, |own| actions::add_context(own, context))
    }

    /// Switches one of the client's own contexts on or off.
    fn set_context(viewer: &Viewer, name: String, on: bool) -> Result {
        if viewer.replica.borrow().controls.scheme.context(&name).is_some() {
            return Err(format!("`{name}` is the simulation's context\nhelp: call `player:set_context` there"));
        }
        find_context(&viewer.scheme(), &name)?;
        viewer.input.contexts.borrow_mut().insert(name, on);
        Ok(())
    }

    /// Returns whether a context, of the client or the simulation, is on.
    fn in_context(viewer: &Viewer, name: String) -> Result<bool> {
        find_context(&viewer.scheme(), &name).map(|context| viewer.is_on(context))
    }

    /// Calls `callback(value, seconds)` before the `frame` event of each frame in which an action is in that phase.
    fn on(viewer: &Viewer, name: String, phase: ActionPhase, callback: Function) -> Result<Handle> {
        if viewer.input.tick.get().is_none() {
            viewer.doubt(Doubt::UsedAction, &name);
        } else {
            find_action(&viewer.scheme(), &name)?;
        }
        Ok(viewer.listen(actions::event(&name, phase).as_bytes(), callback))
    }

    /// Returns an action's value. The mouse and the wheel give what they did in this frame.
    fn value(viewer: &Viewer, name: String) -> Result<Value> {
        viewer.course(&name, |course| lua_value(course.value))
    }

    /// Returns the motion of a `mouse` action that no tick has taken yet. A camera adds it to the simulation's aim.
    fn unsent(viewer: &Viewer, name: String) -> Result<Vec3> {
        let is_sent = !find_action(&viewer.scheme(), &name)?.is_local;
        let reading = viewer.input.sensed.borrow().actions.get(&name).copied().filter(|_| is_sent);
        Ok(reading.map_or(Vec3::ZERO, |reading| reading.unsent.extend(0.0)))
    }

    /// Returns whether an action left its rest in this frame, as when a button goes down.
    fn pressed(viewer: &Viewer, name: String) -> Result<bool> {
        in_phase(viewer, name, ActionPhase::Started)
    }

    /// Returns whether an action triggered in this frame.
    fn triggered(viewer: &Viewer, name: String) -> Result<bool> {
        in_phase(viewer, name, ActionPhase::Triggered)
    }

    /// Returns whether an action is in a phase in this frame. It can be in several.
    fn in_phase(viewer: &Viewer, name: String, phase: ActionPhase) -> Result<bool> {
        viewer.course(&name, |course| course.phases.iter().any(|(known, _)| *known == phase))
    }

    /// Returns the real seconds since an action started; 0 while it is at rest.
    fn held_for(viewer: &Viewer, name: String) -> Result<f64> {
        viewer.course(&name, |course| actions::seconds(course.held))
    }

    /// Returns what an action is bound to, such as `Left Shift`, on the device that the player last touched if it
    /// can; or `nil`. An axis gives a key for each direction, unless `direction` names one, such as `"up"`.
    fn key_name(viewer: &Viewer, name: String, direction: Option<String>) -> Result<Option<String>> {
        let (scheme, uses_pad) = (viewer.scheme(), viewer.input.sensed.borrow().uses_pad);
        let action = find_action(&scheme, &name)?;
        let part = direction.map(|name| actions::find_part(action.kind, &name)).transpose()?;
        if action.mouse.is_some() && part.is_none() && !uses_pad {
            return Ok(Some("Mouse".into()));
        }
        let parts = action.kind.parts().iter().filter(|known| part.is_none_or(|part| part == **known));
        let keys = parts.filter_map(|part| {
            viewer.input.bindings.borrow().keys(action, *part).into_iter().min_by_key(|key| key.is_pad() != uses_pad)
        });
        Ok(sum_up(&keys.collect::<Vec<_>>()))
    }
);

/// One name for several keys: `W/S/A/D`, or `Left Stick` for the four directions of that.
fn sum_up(keys: &[Chord]) -> Option<String> {
    let labels: Vec<String> = keys.iter().map(Chord::label).collect();
    let is_all = |whole: &&str| labels.len() > 1 && labels.iter().all(|label| label.starts_with(whole));
    let whole = ["Left Stick", "Right Stick", "D-pad", "Wheel"].into_iter().find(is_all);
    (!labels.is_empty()).then(|| whole.map_or_else(|| labels.join("/"), str::to_owned))
}

namespace!(
    /// Its fields show the devices, which are at rest while a menu or the console is open, and with no window.
    pub static INPUT_FIELDS: Namespace<Viewer> = Fields("input");

    /// Where the pointer is, in the HUD's units from the top left; `nil` while it is captured, outside, or over a window.
    fn get_pointer(viewer: &Viewer) -> Option<Vec3> {
        viewer.input.scripted_pointer.get().or(viewer.input.sensed.borrow().pointer).map(|pointer| pointer.extend(0.0))
    }

    /// The pixels that the captured mouse moved in this frame, times the player's sensitivity; X is right and Y is up.
    fn get_mouse_motion(viewer: &Viewer) -> Vec3 {
        viewer.input.sensed.borrow().mouse.extend(0.0)
    }

    /// The notches that the wheel turned in this frame; positive away from the player.
    fn get_wheel(viewer: &Viewer) -> f64 {
        viewer.input.sensed.borrow().wheel.y.into()
    }

    /// Whether the last thing that the player touched was a gamepad.
    fn get_uses_gamepad(viewer: &Viewer) -> bool {
        viewer.input.sensed.borrow().uses_pad
    }
);
