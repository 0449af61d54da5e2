//! `console`: mods' commands and variables, and Lua typed at the console.

use tidelock_vfs::Problem;

use super::Sim;
use super::rules::Rule;
use crate::declare::{Record, Result, alias, describe, namespace};
use crate::realm::pending::Entry;
use crate::vm::{Function, Table, Value};
use crate::{ConsoleEntry, OwnedEntry};

/// The result of `console.var`.
pub static VARIABLE: Record = Record {
    name: "Variable",
    doc: "A console variable. It is saved with the game.",
    keys: &[("value", "any", "Its present value."), ("help", "string", "What `help` says of it.")],
};

alias!(Variable(Table) = "Variable");

impl Sim {
    /// The command or variable of a name, and its owner: the mod in `MOD_ID:name`, else the last to declare it.
    fn console_entry(&self, name: &str) -> Option<(usize, Table)> {
        let find = |owner: usize, name: &str| {
            Some((owner, self.mods[owner].record.field("console").into_table()?.field(name).into_table()?))
        };
        let qualified = name.split_once(':').and_then(|(id, name)| find(self.owner_named(id)?, name));
        qualified.or_else(|| (0..self.mods.len()).rev().find_map(|owner| find(owner, name)))
    }

    fn add_console_entry(&self, name: &str, help: Option<String>, key: &str, value: Value) -> Result<Table> {
        self.declaring("a console command or variable")?;
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || "\";=".contains(c)) {
            return Err(format!("{name:?} cannot be typed as one word\nhelp: use letters, digits, `_` and `.`"));
        }
        let entry = self.vm.record([("help", self.vm.string(help.unwrap_or_default())), (key, value)]);
        self.mods[self.owner()].record.child("console").set_field(name, entry.clone());
        Ok(entry)
    }

    /// In load order.
    pub(super) fn owned_console_entries(&self) -> Vec<OwnedEntry> {
        let mut owned = Vec::new();
        for found in self.mods.iter() {
            let Some(table) = found.record.field("console").into_table() else { continue };
            for (name, entry) in table.named_entries() {
                let Some(entry) = entry.into_table() else { continue };
                let value = Some(entry.field("value")).filter(|_| entry.field("command").is_nil());
                let value = value.map(|value| value.to_text().unwrap_or_else(|| describe(&value)));
                let has_name_of_rule = Rule::named(&name).is_some();
                let entry = ConsoleEntry { name, help: entry.field("help").to_text().unwrap_or_default(), value };
                owned.push(OwnedEntry { mod_id: found.id.clone(), entry, has_name_of_rule });
            }
        }
        owned
    }

    pub(super) fn console_entries(&self) -> Vec<ConsoleEntry> {
        let entries = self.owned_console_entries().into_iter().map(|owned| (owned.entry.name.clone(), owned.entry));
        let rules = self.rule_entries().map(|entry| (entry.name.clone(), entry));
        entries.chain(rules).collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
    }

    pub(super) fn run_command(&self, name: &str, words: &[String]) {
        let output = &self.setup.output;
        match self.console_entry(name).map(|(owner, entry)| (owner, entry.field("command"))) {
            _ if name == "task" => self.task_command(words.first().is_some_and(|word| word == "restart")),
            Some((owner, Value::Function(command))) => {
                let arguments: Vec<_> = words.iter().map(|word| self.vm.string(word)).collect();
                self.run(owner, &command, &arguments, || format!("in the command `{name}`"));
            }
            _ => {
                output.problem(Problem::warning(format!("unknown command `{name}`")).help("`help` lists the commands"))
            }
        }
    }

    /// The value that `text` means for the variable of a name, if there is one.
    pub(super) fn parse_variable(&self, name: &str, text: &str) -> Option<Result<Value>> {
        if let Some(rule) = Rule::named(name) {
            return Some(rule.parse(text));
        }
        let (_, entry) = self.console_entry(name).filter(|(_, entry)| entry.field("command").is_nil())?;
        let value = match entry.field("value") {
            Value::Number(_) => {
                text.trim().parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from).ok_or("a number")
            }
            Value::Bool(_) => match text.trim() {
                "true" | "on" | "yes" | "1" => Ok(true.into()),
                "false" | "off" | "no" | "0" => Ok(false.into()),
                _ => Err("true or false"),
            },
            _ => Ok(self.vm.string(text)),
        };
        Some(value.map_err(|expected| format!("`{name}` must be {expected}, not {text:?}")))
    }

    fn store_variable(&self, name: &str, value: Value) {
        if let Some(rule) = Rule::named(name) {
            self.set_rule(rule, value);
        } else if let Some((_, entry)) = self.console_entry(name) {
            entry.set_field("value", value);
        }
    }

    pub(super) fn set_variable(&self, name: &str, text: &str) {
        match self.parse_variable(name, text) {
            Some(Ok(value)) => self.store_variable(name, value),
            Some(Err(why)) => self.setup.output.problem(Problem::error(why)),
            None => {}
        }
    }

    /// Sets the variables that the setup gives. It is for the host to refuse those that make no sense.
    pub(super) fn preset_variables(&self) {
        for (name, text) in &self.setup.variables {
            if let Some(Ok(value)) = self.parse_variable(name, text) {
                self.store_variable(name, value);
            }
        }
    }

    /// Runs a line as a task of a mod, or else of the console, so that it can wait, and logs what it gives.
    pub(super) fn run_typed(&self, code: &str, mod_id: &str) {
        let owner = self.owner_named(mod_id).unwrap_or(self.mods.len() - 1);
        let compile = |text: &str| self.compile_string(owner, crate::realm::CONSOLE, text, None);
        // Only a whole expression compiles both ways.
        let shown = compile(&format!("return {code}")).and_then(|_| {
            compile(&format!(
                "local function show(...) if select('#', ...) > 0 then log.info(...) end end show({code}\n)"
            ))
        });
        match shown.or_else(|_| compile(code)) {
            Ok(chunk) => _ = self.spawn_task(owner, chunk, &[], |_, _| {}),
            Err(message) => self.setup.output.problem(Problem::error(message).in_mod(crate::realm::CONSOLE)),
        }
    }

    /// The tasks that are suspended in a source that has been edited since.
    pub(super) fn stale_tasks(&self) -> Vec<Entry> {
        let is_stale = |task: &Entry| match task.record.get(&self.pending.keys.thread) {
            Value::Thread(thread) => {
                thread.trace().iter().filter_map(|site| self.code.unit(site.tag)).any(|unit| unit.is_stale)
            }
            _ => false,
        };
        self.pending.all().into_iter().filter(is_stale).collect()
    }

    fn task_command(&self, restart: bool) {
        let tasks = self.stale_tasks();
        let what = if restart { "restarted" } else { "on old source" };
        let names: String =
            tasks.iter().take(20).map(|task| format!("\n  {}", self.describe_entry(task, "task"))).collect();
        self.setup.output.problem(Problem::note(format!("tasks {what}: {}{names}", tasks.len())));
        tasks
            .iter()
            .filter(|task| restart && !self.pending.is_over(&task.record))
            .for_each(|task| self.restart_task(task));
    }
}

namespace!(
    /// Additions to the console. A bare name means the host's, else that of the last mod to declare it; `MOD_ID:name` always
    /// means that mod's.
    pub static CONSOLE: Namespace<Sim> = Functions("console");

    /// Declares a command. `callback` gets the words after it, as strings.
    ///
    /// ```lua
    /// console.command("census", "Counts the entities.", function() print(world.count()) end)
    /// ```
    fn command(sim: &Sim, name: String, help: String, callback: Function) -> Result {
        sim.add_console_entry(&name, Some(help), "command", callback.into()).map(drop)
    }

    /// Declares a variable of the type of `default`: a number, a boolean or a string. Read its `value` when you need it.
    fn var(sim: &Sim, name: String, default: Value, help: Option<String>) -> Result<Variable> {
        if !matches!(default, Value::Number(_) | Value::Bool(_) | Value::String(_)) {
            return Err(format!("a console variable is a number, a boolean or a string, not {}", describe(&default)));
        }
        sim.add_console_entry(&name, help, "value", default).map(Variable)
    }

    /// Returns the value of any mod's variable, or of one of the simulation's, such as `switch_distance`; else `nil`.
    fn get(sim: &Sim, name: String) -> Value {
        let of_mod = || sim.console_entry(&name).map(|(_, entry)| entry.field("value"));
        Rule::named(&name).map(|rule| sim.rule(rule)).or_else(of_mod).into()
    }

    /// Sets such a variable, as the console would.
    fn set(sim: &Sim, name: String, value: Value) -> Result {
        sim.in_play("`console.set`")?;
        let text = match value {
            Value::Bool(on) => on.to_string(),
            Value::Number(number) => number.to_string(),
            other => other.to_text().ok_or_else(|| format!("a console variable cannot be {}", describe(&other)))?,
        };
        let value = sim.parse_variable(&name, &text).ok_or_else(|| format!("there is no variable `{name}`"))??;
        sim.store_variable(&name, value);
        Ok(())
    }
);
