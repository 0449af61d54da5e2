//! Each player's actions, phases and contexts.
//!
//! A player's input lives in their record, and so is saved. Each of its tables is keyed by name, and holds only what
//! is away from rest: `actions` the values from the funnel, `held` the ticks since each started, `contexts` what
//! scripts have switched, and, for one tick, `pressed` and `phases`.

use tidelock_sim::{ActionDef, ActionPhase, ActionValue, ContextDef, PlayerId, ReplicaControls};

use super::Sim;
use super::player::Player;
use crate::actions::{self, Moment, find_action, find_context, lua_value};
use crate::declare::{Result, namespace};
use crate::vm::{Table, Value};

/// A player's record. Reading makes no table, so that a client's look changes nothing.
struct Controls(Table);

impl Controls {
    fn get(&self, table: &str, name: &str) -> Value {
        self.0.field(table).into_table().map_or(Value::Nil, |table| table.field(name))
    }

    fn set(&self, table: &str, name: &str, value: impl Into<Value>) {
        self.0.child(table).set_field(name, value);
    }

    fn is_on(&self, context: &ContextDef) -> bool {
        if let Value::Bool(is_on) = self.get("contexts", &context.name) { is_on } else { context.is_active }
    }

    fn is_in(&self, name: &str, phase: ActionPhase) -> bool {
        self.get("phases", name).as_number().is_some_and(|phases| phases as u32 & bit(phase) != 0)
    }
}

fn bit(phase: ActionPhase) -> u32 {
    1 << phase as u32
}

impl Sim {
    /// Gives an action a value. Saying the same again changes nothing.
    pub(super) fn set_action(&self, id: PlayerId, name: &str, value: ActionValue) {
        let scheme = self.scheme.borrow();
        let player = self.player(id).filter(|player| !player.is_spectator());
        let (Some(player), Some(action)) = (player, scheme.action(name)) else { return };
        let (controls, value) = (Controls(player.record()), action.admit(value));
        if value == ActionValue::Button(true) && controls.get("actions", name).is_nil() {
            controls.set("pressed", name, true);
        }
        controls.set("actions", name, (value != action.kind.at_rest()).then(|| lua_value(value)));
    }

    /// Works out this tick's phases, and then runs their handlers, in the order in which the actions were declared.
    pub(super) fn advance_actions(&self) {
        let (scheme, mut due) = (self.scheme.borrow().clone(), Vec::new());
        for player in self.players.borrow().values() {
            let controls = Controls(player.record());
            for action in &scheme.actions {
                let (name, value) = (&action.name, self.live_value(&controls, action));
                let mut held = controls.get("held", name).as_number();
                let moment = Moment { value, is_pressed: controls.get("pressed", name).is_true(), elapsed: 1.0 };
                let (was_held, phases) = (held.is_some(), actions::advance(action, &mut held, moment));
                if was_held || held.is_some() {
                    controls.set("held", name, held);
                    controls.set("phases", name, f64::from(phases.iter().fold(0, |all, (phase, _)| all | bit(*phase))));
                }
                let value = value.unwrap_or(action.kind.at_rest());
                due.extend(phases.into_iter().map(|(phase, seconds)| {
                    (actions::event(name, phase), [player.0.clone().into(), lua_value(value), seconds.into()])
                }));
            }
        }
        due.iter().for_each(|(event, arguments)| self.emit(event, arguments));
    }

    /// Ends the tick in which presses and phases count.
    pub(super) fn forget_presses(&self) {
        for player in self.players.borrow().values() {
            let record = player.record();
            for table in ["pressed", "phases"].into_iter().filter_map(|table| record.field(table).into_table()) {
                table.keys().for_each(|name| table.set(&name, Value::Nil));
            }
        }
    }

    /// Gives every player's contexts the state that they were declared with.
    pub(super) fn reset_contexts(&self) {
        for player in self.players.borrow().values().chain(self.absent.borrow().values()) {
            player.record().set_field("contexts", Value::Nil);
        }
    }

    pub(super) fn controls_of(&self, id: PlayerId) -> ReplicaControls {
        let scheme = self.scheme.borrow().clone();
        let Some(controls) = self.player(id).map(|player| Controls(player.record())) else {
            return ReplicaControls { scheme, ..ReplicaControls::default() };
        };
        let contexts = scheme.contexts.iter().filter(|context| controls.is_on(context));
        let values = scheme.actions.iter().filter_map(|action| {
            let value = self.live_value(&controls, action).filter(|value| *value != action.kind.at_rest())?;
            Some((action.name.clone(), value))
        });
        let (contexts, values) = (contexts.map(|context| context.name.clone()).collect(), values.collect());
        ReplicaControls { scheme, contexts, values }
    }

    /// An action's value, or `None` while the player's contexts have it off.
    fn live_value(&self, controls: &Controls, action: &ActionDef) -> Option<ActionValue> {
        self.scheme.borrow().priority(action, |context| controls.is_on(context))?;
        Some(match controls.get("actions", &action.name) {
            Value::Bool(held) => action.admit(ActionValue::Button(held)),
            Value::Number(value) => action.admit(ActionValue::Axis(value as f32)),
            Value::Vector(value) => action.admit(ActionValue::Axis2(value.truncate())),
            _ => action.kind.at_rest(),
        })
    }

    fn with_action<T>(&self, player: &Player, name: &str, read: impl FnOnce(&Controls, &ActionDef) -> T) -> Result<T> {
        find_action(&self.scheme.borrow(), name).map(|action| read(&Controls(player.record()), action))
    }
}

namespace!(
    /// What a player does and is told.
    pub static METHODS: Namespace<Sim> = Methods("Player");

    /// Returns an action's value: a boolean for a button, a number for an axis, and a vector with X and Y for a 2D axis.
    fn action(sim: &Sim, this: Player, name: String) -> Result<Value> {
        sim.with_action(&this, &name, |controls, action| {
            lua_value(sim.live_value(controls, action).unwrap_or(action.kind.at_rest()))
        })
    }

    /// Returns whether an action left its rest in this tick, as when a button goes down.
    fn pressed(sim: &Sim, this: Player, name: String) -> Result<bool> {
        in_phase(sim, this, name, ActionPhase::Started)
    }

    /// Returns whether an action triggered in this tick.
    fn triggered(sim: &Sim, this: Player, name: String) -> Result<bool> {
        in_phase(sim, this, name, ActionPhase::Triggered)
    }

    /// Returns whether an action is in a phase in this tick. It can be in several.
    fn in_phase(sim: &Sim, this: Player, name: String, phase: ActionPhase) -> Result<bool> {
        sim.with_action(&this, &name, |controls, _| controls.is_in(&name, phase))
    }

    /// Returns the seconds since an action started; 0 while it is at rest.
    fn held_for(sim: &Sim, this: Player, name: String) -> Result<f64> {
        sim.with_action(&this, &name, |controls, _| actions::seconds(controls.get("held", &name).as_number()))
    }

    /// Switches a context on or off for this player. It stays so until it is switched again, or the mode changes.
    fn set_context(sim: &Sim, this: Player, name: String, on: bool) -> Result {
        find_context(&sim.scheme.borrow(), &name).map(|_| Controls(this.record()).set("contexts", &name, on))
    }

    /// Returns whether a context is on for this player.
    fn in_context(sim: &Sim, this: Player, name: String) -> Result<bool> {
        find_context(&sim.scheme.borrow(), &name).map(|context| Controls(this.record()).is_on(context))
    }
);
