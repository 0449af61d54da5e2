//! The file behind `--input`: one `TICK ACTION VALUE` a line.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;
use tidelock_api::Client;
use tidelock_sim::{ActionDef, ActionKind, ActionValue};
use tidelock_vfs::Problem;

use crate::Host;
use crate::error::unknown;
use crate::files::read_text;

/// The values that actions take, by the game's tick. A game that is loaded goes on in the same script. A
/// server's guest counts from its arrival.
pub(crate) struct InputScript(BTreeMap<u64, Vec<(String, ActionValue)>>);

impl InputScript {
    pub fn read(path: &Path, actions: &[ActionDef]) -> Result<Self, Problem> {
        let mut script = BTreeMap::<u64, Vec<_>>::new();
        for (number, line) in (1..).zip(read_text(path)?.lines()) {
            let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
            if !words.is_empty() {
                let place = |problem: Problem| problem.at(path.display().to_string(), Some(number));
                let (tick, name, value) = parse(&words, actions).map_err(place)?;
                script.entry(tick).or_default().push((name, value));
            }
        }
        Ok(Self(script))
    }

    /// Gives the host the input of its next tick.
    pub fn feed(&self, host: &mut Host) {
        for (name, value) in self.0.get(&host.input_tick().saturating_add(1)).into_iter().flatten() {
            host.drive_action(name, *value);
        }
    }
}

fn parse(words: &[&str], actions: &[ActionDef]) -> Result<(u64, String, ActionValue), Problem> {
    let [tick, name, value @ ..] = words else {
        return Err(Problem::error("expected `TICK ACTION VALUE`").help("such as `30 jump on`"));
    };
    let tick = tick.parse().ok().filter(|&tick| tick > 0);
    let tick = tick.ok_or_else(|| Problem::error(format!("expected a tick from 1 up, found `{}`", words[0])))?;
    let (name, value) = parse_action(name, value, actions)?;
    Ok((tick, name, value))
}

/// Reads the words of an action's value.
pub(crate) fn parse_action(
    name: &str,
    value: &[&str],
    actions: &[ActionDef],
) -> Result<(String, ActionValue), Problem> {
    let number = |word: &str| word.parse::<f32>().ok().filter(|number| number.is_finite());
    let two =
        if let [x, y] = value { number(x).zip(number(y)).map(|it| ActionValue::Axis2(Vec2::from(it))) } else { None };
    let action = actions.iter().find(|action| action.name == name);
    if action.is_none() && name == Client::POINTER {
        return two.map(|place| (name.to_owned(), place)).ok_or_else(|| Problem::error("`pointer` takes two numbers"));
    }
    let action = action.ok_or_else(|| {
        let names = actions.iter().map(|action| action.name.as_str());
        unknown("action", name, names, "a mod declares its actions with `input.action`")
    })?;
    let range = format!("a number from -{0} to {0}", action.reach());
    let (parsed, expected) = match (action.kind, value) {
        (ActionKind::Button, ["on" | "true" | "1"]) => (Some(ActionValue::Button(true)), ""),
        (ActionKind::Button, ["off" | "false" | "0"]) => (Some(ActionValue::Button(false)), ""),
        (ActionKind::Button, _) => (None, "`on` or `off`"),
        (ActionKind::Axis, _) => {
            let one = if let [x] = value { number(x).filter(|x| x.abs() <= action.reach()) } else { None };
            (one.map(ActionValue::Axis), range.as_str())
        }
        (ActionKind::Axis2, _) => (two, "two numbers"),
    };
    let refuse = || Problem::error(format!("the action `{name}` takes {expected}, not `{}`", value.join(" ")));
    Ok((action.name.clone(), parsed.ok_or_else(refuse)?))
}
