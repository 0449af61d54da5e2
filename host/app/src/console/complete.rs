//! What could come next in a line that is being typed.

use tidelock_store::Slots;
use tidelock_vfs::{Setting, SettingValue};

use super::values::settings_of;
use crate::Host;

/// Ways to end a line.
#[derive(Default)]
pub(crate) struct Completions {
    /// The byte of the line at which the word that they replace starts.
    pub start: usize,
    /// Each with a few words on it.
    pub options: Vec<(String, String)>,
}

impl Host {
    /// Completes the last word of a line: a name, a save's slot or a value.
    pub(crate) fn completions(&self, line: &str) -> Completions {
        let command = line.rsplit(';').next().unwrap_or_default();
        let typed = match command.matches('"').count() % 2 {
            1 => &command[command.rfind('"').unwrap_or(0)..],
            _ => command.rsplit(' ').next().unwrap_or_default(),
        };
        let before: Vec<_> = command[..command.len() - typed.len()].split_whitespace().collect();
        let mut options = match before[..] {
            _ if line.trim_start().starts_with("lua ") => Vec::new(),
            [] if typed.is_empty() => Vec::new(),
            [] | ["help"] => self.named(false),
            ["set"] => self.named(true),
            ["load" | "save"] => self.slot_names(),
            ["profile"] => vec![("reset".to_owned(), String::new())],
            ["task"] => vec![("restart".to_owned(), String::new())],
            ["set", name] | [name] => self.values_for(name),
            _ => Vec::new(),
        };
        for (option, _) in options.iter_mut().filter(|(option, _)| option.contains([' ', ';'])) {
            *option = format!("\"{option}\"");
        }
        let wanted = typed.trim_start_matches('"').to_lowercase();
        let starts = |option: &str| option.trim_start_matches('"').to_lowercase().starts_with(&wanted);
        if options.iter().any(|(option, _)| starts(option)) {
            options.retain(|(option, _)| starts(option));
        } else {
            options.retain(|(option, _)| option.to_lowercase().contains(&wanted));
        }
        Completions { start: line.len() - typed.len(), options }
    }

    fn named(&self, needs_value: bool) -> Vec<(String, String)> {
        let entries = self.entries().into_iter().filter(|entry| entry.value.is_some() || !needs_value);
        let mut names: Vec<_> = entries
            .map(|it| (it.name, it.value.map_or_else(|| it.help.clone(), |value| format!("= {value}   {}", it.help))))
            .collect();
        names.sort();
        names
    }

    fn slot_names(&self) -> Vec<(String, String)> {
        let slots = Slots::new(&self.config.saves_dir).list().unwrap_or_default();
        slots
            .into_iter()
            .map(|slot| (slot.name, slot.meta.map(|it| format!("tick {}", it.tick)).unwrap_or_default()))
            .collect()
    }

    fn values_for(&self, name: &str) -> Vec<(String, String)> {
        let Some(present) = self.value_of(name) else { return Vec::new() };
        if name == "language" {
            return self.words().languages().into_iter().map(|language| (language.code, language.name)).collect();
        }
        if name == "lua_mod" {
            return self.lua_mods().into_iter().map(|id| (id, String::new())).collect();
        }
        let own = self.variables.slots().iter().find(|slot| slot.name == name).map(|slot| &slot.rules);
        let of_mod = || settings_of(&self.game.plan).find(|(id, key, _)| format!("{id}.{key}") == name).map(|it| it.2);
        let rules: Option<&Setting> = own.or_else(of_mod);
        let default = rules.map(|rules| rules.default.to_string());
        let mut values: Vec<String> = match rules {
            Some(rules) if !rules.choices.is_empty() => rules.choices.iter().map(SettingValue::to_string).collect(),
            _ if present == "true" || present == "false" => vec!["false".into(), "true".into()],
            _ => [present.clone()].into_iter().chain(default.clone()).collect(),
        };
        values.dedup();
        let note = |value: &String| match value {
            _ if *value == present => "now",
            _ if Some(value) == default.as_ref() => "the default",
            _ => "",
        };
        values.iter().map(|value| (value.clone(), note(value).to_owned())).collect()
    }
}
