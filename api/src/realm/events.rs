//! `events`: named events that any mod can emit or handle.

use tidelock_vfs::Problem;

use super::Realm;
use super::pending::{Entry, Handle};
use crate::declare::{Rest, Result, namespace};
use crate::vm::{Function, Str, Value};

/// Starts the name of the event behind `net.on`.
pub const MESSAGE: &str = "message ";

impl Realm {
    /// Adds a handler.
    pub fn listen(&self, event: &[u8], callback: Function) -> Handle {
        let owner = if self.is_loading() { self.owner() } else { self.starter() };
        Handle(
            self.start("handler", owner, callback, &[], |record, keys| record.set(&keys.event, self.vm.string(event)))
                .record,
        )
    }

    /// Runs one handler, and returns whether it ran to its end or had been cancelled.
    pub fn run_handler(&self, entry: &Entry, event: &[u8], arguments: &[Value]) -> bool {
        let Value::Function(callback) = entry.record.get(&self.pending.keys.callback) else { return true };
        let context = || format!("in a handler of `{}`", String::from_utf8_lossy(event));
        self.run(entry.owner, &callback, arguments, context).is_some()
    }

    /// Runs an event's handlers in load order, then wakes the tasks that were waiting for it.
    pub fn emit(&self, event: impl AsRef<[u8]>, arguments: &[Value]) {
        let event = event.as_ref();
        let waiting = self.pending.waiting(event);
        for entry in self.pending.handlers(event).iter().flat_map(|list| list.iter()) {
            self.run_handler(entry, event, arguments);
        }
        for id in waiting {
            let still_waits = |entry: &Entry| {
                entry.record.get(&self.pending.keys.event).as_str().is_some_and(|name| name.bytes() == event)
            };
            if let Some(entry) = self.pending.get(id).filter(still_waits) {
                self.resume(&entry, if arguments.is_empty() { &[Value::Bool(true)] } else { arguments });
            }
        }
    }

    /// Runs only one mod's handlers of an event, and returns whether all ran to their end.
    pub fn emit_to(&self, owner: usize, event: &str, arguments: &[Value]) -> bool {
        let Some(list) = self.pending.handlers(event.as_bytes()) else { return true };
        let own =
            list[list.partition_point(|entry| entry.owner < owner)..].iter().take_while(|entry| entry.owner == owner);
        own.filter(|entry| !self.run_handler(entry, event.as_bytes(), arguments)).count() == 0
    }
}

namespace!(
    /// Named events. All mods share one space of names.
    pub static EVENTS: Namespace<Realm> = Functions("events");

    /// Calls `callback` at each event of that name. Handlers run at once, in load order, each protected from the
    /// others' errors.
    ///
    /// ```lua
    /// events.on("start", function() print("a new game, or this mod's first time in it") end)
    /// ```
    fn on(realm: &Realm, name: Str, callback: Function) -> Handle {
        let elsewhere = match (name.bytes(), realm.is_simulation) {
            (b"frame", true) => Some("move this to client.lua, or handle `tick`"),
            (b"tick" | b"start", false) => Some("move this to init.lua, or handle `frame`"),
            _ => None,
        };
        if let Some(help) = elsewhere {
            let problem = Problem::warning(format!("the host never emits `{}` here", name.text()));
            realm.setup.output.problem(realm.here(problem.help(help)));
        }
        realm.listen(name.bytes(), callback)
    }

    /// Runs an event's handlers with the given arguments, then wakes the tasks that wait for it.
    fn emit(realm: &Realm, name: Str, arguments: Rest) -> Result {
        realm.check_nesting()?;
        realm.emit(name.bytes(), &arguments.0);
        Ok(())
    }
);
