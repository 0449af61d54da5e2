//! `net`: messages from clients, and what they must look like.
//!
//! A handler's record holds its `_terms`, and a player's record holds, in `owed`, the tick up to which they have used
//! each handler. So both are saved, and a replay refuses the same messages.

use tidelock_sim::{Plain, PlayerId, TICK_RATE};
use tidelock_vfs::Problem;

use super::Sim;
use super::player::Player;
use crate::Stop;
use crate::declare::{FromLua, Options, Record, Result, alias, describe, namespace};
use crate::realm::events::MESSAGE;
use crate::realm::pending::{Entry, Handle};
use crate::vm::{Function, Table, Value};

const TERMS_KEY: &str = "_terms";
const SECOND: f64 = TICK_RATE as f64;

/// The ticks for which a handler ignores a player whose message made it overrun.
const PENALTY: f64 = 60.0 * SECOND;

/// The options of `net.on`.
pub static OPTIONS: Record = Record {
    name: "MessageOptions",
    doc: "What a handler of `net.on` accepts. It is not called for any other message.",
    keys: &[
        (
            "args",
            "(string|MessageArgument)[]?",
            "Each argument's type, or a table that says more. A message may not have further arguments.",
        ),
        ("rate", "number?", "The most messages a second from each player. A second's worth may come at once."),
        ("spectators", "boolean?", "Whether spectators may send it too."),
    ],
};

/// One of its `args`.
pub static ARGUMENT: Record = Record {
    name: "MessageArgument",
    doc: "What an argument of a message must be.",
    keys: &[
        (
            "type",
            "string",
            "`boolean`, `number`, `integer`, `string`, `vector`, `entity`, `table` or `any`; with `?` after it, `nil` too. Numbers must be finite, and entities alive.",
        ),
        ("min", "number?", "The least number, length of a vector, bytes of a string or entries of a table."),
        ("max", "number?", "The greatest."),
        ("choices", "string[]?", "The only strings that will do."),
    ],
};

alias!(MessageOptions(Table) = "MessageOptions");

const TYPES: [&str; 8] = ["boolean", "number", "integer", "string", "vector", "entity", "table", "any"];

struct Argument {
    kind: &'static str,
    is_optional: bool,
    min: f64,
    max: f64,
    choices: Option<Vec<String>>,
}

impl Argument {
    fn read(value: Value) -> Result<Self> {
        let (name, min, max, choices): (String, _, _, _) = if value.as_table().is_some() {
            let options = Options::new(&ARGUMENT, value)?;
            (options.get("type")?, options.get("min")?, options.get("max")?, options.get("choices")?)
        } else {
            (String::from_lua(&(), value)?, None, None, None)
        };
        let bare = name.strip_suffix('?').unwrap_or(&name);
        let kind = TYPES.into_iter().find(|kind| *kind == bare);
        let kind = kind.ok_or_else(|| format!("unknown type {name:?}\nhelp: choose one of {}", TYPES.join(", ")))?;
        if min.or(max).is_some() && matches!(kind, "boolean" | "entity" | "any") {
            return Err(format!("the type `{kind}` takes no `min` or `max`"));
        }
        if choices.is_some() && kind != "string" {
            return Err("only the type `string` takes `choices`".into());
        }
        let (min, max) = (min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY));
        if min.is_nan() || max.is_nan() || min > max {
            return Err("`min` must not be above `max`".into());
        }
        Ok(Self { kind, is_optional: bare != name, min, max, choices })
    }

    /// What is wrong with a value, in words that hold nothing of it, so that repeats fold into one warning.
    fn fault(&self, sim: &Sim, value: &Plain) -> Option<String> {
        let size = match (self.kind, value) {
            (_, Plain::Nil) => return (!self.is_optional).then(|| "is missing".into()),
            ("any", _) | ("boolean", Plain::Bool(_)) => return None,
            ("entity", Plain::Entity(id)) => return (!sim.is_alive(*id)).then(|| "is an entity that is gone".into()),
            ("number", Plain::Number(number)) if number.is_finite() => *number,
            ("integer", Plain::Number(number)) if number.fract() == 0.0 && number.abs() <= 2f64.powi(53) => *number,
            ("vector", Plain::Vector(vector)) if vector.is_finite() => vector.as_dvec3().length(),
            ("table", Plain::Table(entries)) => entries.len() as f64,
            ("string", Plain::String(bytes)) => {
                if self.choices.as_ref().is_some_and(|all| all.iter().all(|choice| choice.as_bytes() != bytes)) {
                    return Some("is none of the `choices`".into());
                }
                bytes.len() as f64
            }
            (kind, _) => return Some(format!("is not of the type `{kind}`")),
        };
        (!(self.min..=self.max).contains(&size)).then(|| "is beyond its `min` or `max`".into())
    }
}

#[derive(Default)]
struct Terms {
    args: Option<Vec<Argument>>,
    rate: Option<f64>,
    hears_spectators: bool,
}

impl Terms {
    fn read(value: Value) -> Result<Self> {
        if value.is_nil() {
            return Ok(Self::default());
        }
        let options = Options::new(&OPTIONS, value)?;
        let argument = |(index, value)| Argument::read(value).map_err(|why| format!("argument {}: {why}", index + 1));
        let args: Option<Vec<Value>> = options.get("args")?;
        let args = args.map(|args| args.into_iter().enumerate().map(argument).collect::<Result<_>>()).transpose()?;
        let rate: Option<f64> = options.get("rate")?;
        if let Some(rate) = rate.filter(|rate| !(1e-6..=1e6).contains(rate)) {
            return Err(format!("`rate` must be from 0.000001 to 1000000, not {}", describe(&rate.into())));
        }
        Ok(Self { args, rate, hears_spectators: options.get_or("spectators", false)? })
    }

    fn fault(&self, sim: &Sim, values: &[Plain]) -> Option<String> {
        let args = self.args.as_ref()?;
        if values.iter().skip(args.len()).any(|value| *value != Plain::Nil) {
            return Some("it has too many arguments".into());
        }
        args.iter().enumerate().find_map(|(index, argument)| {
            let fault = argument.fault(sim, values.get(index).unwrap_or(&Plain::Nil))?;
            Some(format!("argument {} {fault}", index + 1))
        })
    }
}

impl Sim {
    /// Gives a client's message to the handlers that accept it.
    pub(super) fn receive(&self, id: PlayerId, name: &str, values: &[Plain]) {
        let event = format!("{MESSAGE}{name}");
        let Some(player) = self.player(id) else { return };
        let Some(handlers) = self.pending.handlers(event.as_bytes()) else {
            return self.warn_of_unheard_message(name, &player);
        };
        let (is_remote, mut arguments) = (player.remote_key().is_some(), None);
        for handler in handlers.iter().filter(|handler| self.admits(handler, &player, name, values)) {
            let arguments = arguments.get_or_insert_with(|| {
                let values = values.iter().map(|value| self.value_of(value, false, &|id| self.table_of(id).into()));
                [player.0.clone().into()].into_iter().chain(values).collect::<Vec<Value>>()
            });
            let halts = self.vm.guard().halt_count();
            self.run_handler(handler, event.as_bytes(), arguments);
            if is_remote {
                self.heard_remote.set(true);
                self.blame_sender(halts, handler, &player, name);
            }
        }
    }

    /// Ends a tick's input. What clients made a mod do does not count against the rest of its tick.
    pub(super) fn end_messages(&self) {
        if self.heard_remote.take() {
            self.vm.renew_budgets();
        }
    }

    fn admits(&self, handler: &Entry, player: &Player, name: &str, values: &[Plain]) -> bool {
        // Terms that a damaged save brought admit nothing.
        let Ok(terms) = Terms::read(handler.record.field(TERMS_KEY)) else { return false };
        if player.is_spectator() && !terms.hears_spectators || self.pending.is_over(&handler.record) {
            return false;
        }
        let (now, cost) = (self.tick.get() as f64, terms.rate.map_or(0.0, |rate| SECOND / rate));
        let owed = player.record().field("owed").into_table().and_then(|owed| owed.get(&key_of(handler)).as_number());
        let owed = owed.unwrap_or(now).max(now);
        let is_too_soon = owed - now > (SECOND - cost).max(0.0) + 1e-6;
        if is_too_soon && terms.rate.is_none() {
            return false;
        }
        let too_soon = || is_too_soon.then(|| "they come faster than its `rate`".to_owned());
        let Some(fault) = terms.fault(self, values).or_else(too_soon) else {
            if cost > 0.0 {
                self.set_owed(player, handler, owed + cost);
            }
            return true;
        };
        let problem = Problem::warning(format!("a message `{name}` was refused: {fault}"));
        self.setup.output.problem(self.at_handler(problem, handler).trace(format!("sent by {}", player.name())));
        false
    }

    fn set_owed(&self, player: &Player, handler: &Entry, tick: f64) {
        let (owed, now) = (player.record().child("owed"), self.tick.get() as f64);
        let paid: Vec<_> = owed.entries().filter(|(_, tick)| tick.as_number().is_none_or(|tick| tick <= now)).collect();
        paid.iter().for_each(|(key, _)| owed.set(key, Value::Nil));
        owed.set(&key_of(handler), tick);
    }

    /// Lifts the suspensions that a message from another machine has caused, and turns the handler deaf to its sender.
    fn blame_sender(&self, earlier_halts: usize, handler: &Entry, player: &Player, name: &str) {
        for halt in self.vm.pardon(earlier_halts) {
            let mod_id = self.mods[halt.owner].id.clone();
            self.note_stop(Stop::Mod { mod_id, interrupts: halt.interrupts, memory: halt.memory });
            self.set_owed(player, handler, self.tick.get() as f64 + PENALTY + SECOND);
            let what = if halt.memory { "used too much memory" } else { "ran for too long" };
            let problem = Problem::error(format!("a handler of the message `{name}` {what}, and was cut short"))
                .help("declare its `args` with a `min` and a `max`, and a `rate`")
                .trace(format!("sent by {}, whom it ignores for a minute", player.name()));
            self.setup.output.problem(self.at_handler(problem, handler));
        }
    }

    fn at_handler(&self, problem: Problem, handler: &Entry) -> Problem {
        let (problem, start) = (problem.in_mod(&self.mods[handler.owner].id), self.start_text(handler));
        match start.as_deref().and_then(|start| start.rsplit_once(':')) {
            Some((file, line)) => problem.at(file, line.parse().ok()),
            None => problem,
        }
    }
}

/// A string, since the hash tells a table's list part from the rest.
fn key_of(handler: &Entry) -> Value {
    handler.record.vm().string(handler.id.to_string())
}

namespace!(
    /// Messages from clients.
    pub static NET: Namespace<Sim> = Functions("net");

    /// Calls `callback(player, ...)` for each `net.send` of that name. A client can send anything, so say in `options`
    /// what you accept; any other message is dropped, with one warning.
    ///
    /// ```lua
    /// net.on("buy", function(player, item, count) print(player.name, item, count) end, {
    ///     args = { { type = "string", choices = { "bread", "rope" } }, { type = "integer", min = 1, max = 10 } },
    ///     rate = 2,
    /// })
    /// ```
    fn on(sim: &Sim, name: String, callback: Function, options: Option<MessageOptions>) -> Result<Handle> {
        let given = Value::from(options.map(|options| options.0));
        // The copy is bounded, as reading the terms is not.
        let copy = sim.plain_part(&given, &mut 0).and_then(|copy| Terms::read(given).map(|_| copy));
        let copy = copy.map_err(|why| format!("bad `options` for `net.on`: {why}"))?;
        let terms = sim.value_of(&copy, true, &|_| Value::Nil);
        let handle = sim.listen(format!("{MESSAGE}{name}").as_bytes(), callback);
        if !terms.is_nil() {
            handle.0.set_field(TERMS_KEY, terms);
        }
        Ok(handle)
    }
);
