//! One way to read and set three kinds of value: the host's variables, mod settings, and the mods' variables.

use tidelock_api::{ConsoleEntry, OwnedEntry};
use tidelock_sim::Input;
use tidelock_vfs::{Plan, Problem, Setting};

use super::Variables;
use super::commands::COMMANDS;
use super::shadows::shadowed;
use crate::game::Settings;
use crate::{Error, Host};

type Assignments = Vec<(String, String)>;

/// Sets the host's variables among `options`. Returns the mod settings, and the rest, which only a started game knows.
pub(crate) fn sort_options(
    options: &[(String, String)],
    variables: &mut Variables,
    select: impl FnOnce() -> Option<Plan>,
) -> Result<(Settings, Assignments), Problem> {
    let plan = std::cell::LazyCell::new(select);
    let (mut settings, mut rest) = (Settings::new(), Vec::new());
    for (name, text) in options {
        if let Some(result) = variables.set(name, text) {
            result.map_err(|why| refusal(name, &why))?;
        } else if !plan.as_ref().map_or(Ok(false), |plan| choose(&mut settings, plan, name, text))? {
            rest.push((name.clone(), text.clone()));
        }
    }
    Ok((settings, rest))
}

/// Puts a value among `settings`, and returns false if `name` is not a setting's.
fn choose(settings: &mut Settings, plan: &Plan, name: &str, text: &str) -> Result<bool, Problem> {
    let Some((id, key, setting)) = settings_of(plan).find(|(id, key, _)| format!("{id}.{key}") == name) else {
        return Ok(false);
    };
    setting.parse(text).map_err(|why| refusal(name, &why))?;
    settings.entry(id.clone()).or_default().insert(key.clone(), text.to_owned());
    Ok(true)
}

/// Each with its mod's id and its own name.
pub(super) fn settings_of(plan: &Plan) -> impl Iterator<Item = (&String, &String, &Setting)> {
    let mods = plan.vfs.mods().iter();
    mods.flat_map(|loaded| loaded.manifest.settings.iter().map(|(key, setting)| (&loaded.id, key, setting)))
}

fn refusal(name: &str, why: &str) -> Problem {
    Problem::error(format!("cannot set `{name}`: {why}"))
}

impl Host {
    /// Every name that the console knows: the host's, and then the mods', as `MOD_ID:name` if the host has it too.
    pub(super) fn entries(&self) -> Vec<ConsoleEntry> {
        let variable = |name: String, rules: &Setting, value: String| ConsoleEntry {
            name,
            help: rules.description.clone(),
            value: Some(value),
        };
        let own = self.variables.slots().iter().map(|it| variable(it.name.to_owned(), &it.rules, it.shown()));
        let settings = settings_of(&self.game.plan).map(|(id, key, setting)| {
            let chosen = self.game.setup.settings.get(id).and_then(|values| values.get(key));
            variable(format!("{id}.{key}"), setting, chosen.unwrap_or(&setting.default).to_string())
        });
        let commands = COMMANDS.iter().map(|command| command.entry());
        let mut entries: Vec<_> = commands.chain(own).chain(settings).collect();
        let mut of_mods = self.game.sim.console_entries();
        of_mods.retain(|entry| entries.iter().all(|taken| taken.name != entry.name));
        entries.append(&mut of_mods);
        let shadowed = shadowed(self.game.sim.owned_console_entries(), &self.game.plan);
        entries.extend(shadowed.into_iter().map(OwnedEntry::qualified));
        entries
    }

    /// What a name stands for. `MOD_ID:name` reaches any mod's entry, although few are listed so.
    pub(super) fn entry(&self, name: &str) -> Option<ConsoleEntry> {
        let qualified = self.game.sim.owned_console_entries().into_iter().map(OwnedEntry::qualified);
        qualified.chain(self.entries()).find(|entry| entry.name == name)
    }

    pub(super) fn value_of(&self, name: &str) -> Option<String> {
        self.entry(name)?.value
    }

    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        if ["paused", "time_scale"].contains(&name) {
            self.refuse_as_guest()?;
        }
        if let Some(result) = self.variables.set(name, text) {
            result.map_err(|why| self.voice.fail(refusal(name, &why)))?;
            if self.playback.is_none() && self.variables.limits() != self.game.setup.limits {
                self.set_limits(self.variables.limits());
            }
            return Ok(());
        }
        self.refuse_unless_in_charge()?;
        let before = self.chosen.clone();
        if choose(&mut self.chosen, &self.game.plan, name, text).map_err(|problem| self.voice.fail(problem))? {
            return self.reload().inspect_err(|_| self.chosen = before);
        }
        self.check_mod_variable(name, text)?;
        self.apply(Input::Variable { name: name.to_owned(), value: text.to_owned() });
        Ok(())
    }

    pub(crate) fn check_mod_variable(&self, name: &str, text: &str) -> Result<(), Error> {
        if self.value_of(name).is_none() {
            return Err(self.voice.fail(self.unknown_name("variable or setting", name)));
        }
        self.game.sim.refusal_of(name, text).map_or(Ok(()), |why| Err(self.voice.fail(Problem::error(why))))
    }
}
