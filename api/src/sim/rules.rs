//! The host's console variables that change the course of a game. Like a mod's, they are saved and replayed.

use tidelock_sim::Borders;
use tidelock_vfs::{Setting, SettingValue};

use super::Sim;
use crate::ConsoleEntry;
use crate::declare::Result;
use crate::vm::{Table, Value};

/// One such variable.
pub struct Rule {
    name: &'static str,
    default: SettingValue,
    range: (f64, f64),
    help: &'static str,
}

const fn number(name: &'static str, [default, min, max]: [f64; 3], help: &'static str) -> Rule {
    Rule { name, default: SettingValue::Number(default), range: (min, max), help }
}

const fn flag(name: &'static str, help: &'static str) -> Rule {
    Rule { name, default: SettingValue::Bool(false), range: (0.0, 0.0), help }
}

pub static SWITCH_DISTANCE: Rule =
    number("switch_distance", [750.0, 0.0, 1e8], "metres from an observer at which entities go online and offline");
pub static SWITCH_FACTOR: Rule =
    number("switch_factor", [0.1, 0.0, 1.0], "the share of that distance by which switching lags, each way");
pub static SWITCH_BUDGET: Rule =
    number("switch_budget", [200.0, 1.0, 1e9], "entities that go online in a tick, and offline");
pub static OFFLINE_UPDATES: Rule = number("offline_updates", [20.0, 0.0, 1e9], "calls of on_offline_update in a tick");
pub static OFFLINE_CAP_MS: Rule =
    number("offline_cap_ms", [0.0, 0.0, 1e9], "the time after which a tick makes no more of them; 0 for no cap");
pub static STREAM_MEMORY_MB: Rule = number("stream_memory_mb", [256.0, 1.0, 1e6], "memory for a level's sectors");
pub static REMEMBERED_PLAYERS: Rule =
    number("remembered_players", [1000.0, 1.0, 1e4], "how many players who have left keep their character");
pub static NO_AI: Rule = flag("no_ai", "whether the updates of classes in the `ai` phase are left out");
pub static NO_PHYSICS: Rule = flag("no_physics", "whether the physics step is left out, so that bodies stand still");

static RULES: [&Rule; 9] = [
    &SWITCH_DISTANCE,
    &SWITCH_FACTOR,
    &SWITCH_BUDGET,
    &OFFLINE_UPDATES,
    &OFFLINE_CAP_MS,
    &STREAM_MEMORY_MB,
    &REMEMBERED_PLAYERS,
    &NO_AI,
    &NO_PHYSICS,
];

impl Rule {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }

    fn setting(&self) -> Setting {
        let (min, max) = (Some(self.range.0), Some(self.range.1));
        Setting { default: self.default.clone(), min, max, choices: Vec::new(), description: String::new() }
    }

    /// The value that a player's text means.
    pub(super) fn parse(&self, text: &str) -> Result<Value> {
        self.setting().parse(text).map(|value| to_value(&value)).map_err(|why| format!("`{}`: {why}", self.name))
    }
}

fn to_value(value: &SettingValue) -> Value {
    match *value {
        SettingValue::Bool(on) => on.into(),
        SettingValue::Number(number) => number.into(),
        SettingValue::Text(_) => Value::Nil,
    }
}

impl Sim {
    /// What saves keep of the host's own choices.
    pub(super) fn host_record(&self) -> &Table {
        &self.mods[self.mods.len() - 1].record
    }

    /// A rule's value. One that a damaged save brought counts as unset.
    pub(super) fn rule(&self, rule: &Rule) -> Value {
        let set = self.host_record().field("rules").into_table().map(|rules| rules.field(rule.name));
        match (set, &rule.default) {
            (Some(Value::Number(number)), SettingValue::Number(_))
                if (rule.range.0..=rule.range.1).contains(&number) =>
            {
                number.into()
            }
            (Some(Value::Bool(on)), SettingValue::Bool(_)) => on.into(),
            (_, default) => to_value(default),
        }
    }

    pub(super) fn rule_number(&self, rule: &Rule) -> f64 {
        self.rule(rule).as_number().unwrap_or_default()
    }

    pub(super) fn is_rule_on(&self, rule: &Rule) -> bool {
        self.rule(rule).is_true()
    }

    pub(super) fn set_rule(&self, rule: &Rule, value: Value) {
        if value != self.rule(rule) {
            self.host_record().child("rules").set_field(rule.name, value);
            self.apply_rules();
        }
    }

    /// Tells the world of the rules that it keeps to.
    pub(super) fn apply_rules(&self) {
        let (distance, factor) = (self.rule_number(&SWITCH_DISTANCE), self.rule_number(&SWITCH_FACTOR));
        let [inner, outer] = [-factor, factor].map(|lag| (distance + distance * lag) as f32);
        let mut world = self.world.borrow_mut();
        world.set_borders(Borders { inner, outer });
        world.mask_physics(self.is_rule_on(&NO_PHYSICS));
    }

    pub(super) fn rule_entries(&self) -> impl Iterator<Item = ConsoleEntry> {
        RULES.iter().map(|rule| {
            let value = self.rule(rule);
            let text = value.to_text().unwrap_or_else(|| value.is_true().to_string());
            ConsoleEntry { name: rule.name.into(), help: rule.help.into(), value: Some(text) }
        })
    }
}
