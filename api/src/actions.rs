//! What `input` has in both realms: declaring actions and contexts, and their phases.

use std::collections::BTreeMap;

use glam::Vec2;
use tidelock_sim::{
    ActionDef, ActionKind, ActionPart, ActionPhase, ActionTrigger, ActionValue, ContextDef, ControlScheme, TICK_RATE,
};
use tidelock_vfs::suggest;
use tidelock_view::{Bindings, Chord, Key};

use crate::declare::{FromLua, Options, Record, Result, Seconds, Typed, alias, describe};
use crate::mistakes::unknown;
use crate::realm::Realm;
use crate::vm::Value;

const MOST_ACTIONS: usize = 512;
const MOST_CONTEXTS: usize = 64;
const MOST_NAME: usize = 100;

/// The keys of an action.
pub static ACTION: Record = Record {
    name: "Action",
    doc: "What drives an action. Keys have names such as `w`, `left_shift`, `mouse_left`, `pad_a` and `ctrl+s`.",
    keys: &[
        ("kind", "\"button\"|\"axis\"|\"axis2\"?", "By default, whichever its other keys call for."),
        ("label", "string?", "What the bindings page calls it: text, or the id of a translation."),
        ("labels", "table<string, string>?", "The same for directions, such as `{ up = \"Forward\" }`."),
        ("context", "string|string[]?", "It works while any of these contexts is on; with none, always."),
        ("keys", "string|string[]?", "A button's keys; any of them holds it."),
        ("negative", "string|string[]?", "Keys that push an axis toward -1."),
        ("positive", "string|string[]?", "Keys that push an axis toward 1."),
        ("wheel", "boolean?", "Whether each notch of the wheel adds 1 to an axis, or takes 1 away."),
        ("left", "string|string[]?", "Keys that push a 2D axis toward -X."),
        ("right", "string|string[]?", "Keys that push it toward +X."),
        ("down", "string|string[]?", "Keys that push it toward -Y."),
        ("up", "string|string[]?", "Keys that push it toward +Y."),
        ("stick", "\"left\"|\"right\"?", "The gamepad's stick that pushes a 2D axis."),
        ("mouse", "boolean?", "Whether the mouse's motion, in pixels, adds to a 2D axis."),
        ("key_speed", "number?", "With `mouse`, the pixels a second that a key or a stick counts as; 900 by default."),
        ("dead_zone", "number?", "The share of a stick's or a trigger's travel that is rest; 0.15 by default."),
        ("scale", "number?", "A factor on an axis; 1 by default."),
        ("invert", "boolean|\"x\"|\"y\"?", "Turns an axis round, or one dimension of a 2D axis."),
        ("hold", "number?", "It triggers once, after being held for these seconds."),
        ("interval", "number?", "It triggers at the press, or after `hold`, and then again at these seconds apart."),
        ("tap", "number?", "It triggers at a release that comes within these seconds."),
    ],
};

/// The keys of a context.
pub static CONTEXT: Record = Record {
    name: "InputContext",
    doc: "A set of actions that scripts switch on and off together.",
    keys: &[
        ("label", "string?", "Its heading on the bindings page: text, or the id of a translation."),
        ("priority", "integer?", "A key goes to the highest that has it; 1 by default. Actions without one are at 0."),
        ("active", "boolean?", "Whether it is on until a script switches it."),
        ("exclusive", "boolean?", "Whether, while it is on, all actions of lower priority are off."),
    ],
};

alias!(ActionOptions(Value) = "Action?");
alias!(ContextOptions(Value) = "InputContext?");

impl Typed for ActionPhase {
    fn lua_type() -> String {
        Self::ALL.map(|phase| format!("{:?}", phase.name())).join("|")
    }
}

impl<C> FromLua<C> for ActionPhase {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let name = value.to_text().unwrap_or_default();
        let names = || Self::ALL.map(Self::name).join(", ");
        let phase = Self::ALL.into_iter().find(|phase| phase.name() == name);
        phase.ok_or_else(|| format!("expected a phase, got {}\nhelp: the phases are {}", describe(&value), names()))
    }
}

/// The name of the event behind `input.on`.
pub fn event(action: &str, phase: ActionPhase) -> String {
    format!("action {action} {}", phase.name())
}

/// An action's value, as scripts see it.
pub fn lua_value(value: ActionValue) -> Value {
    match value {
        ActionValue::Button(held) => held.into(),
        ActionValue::Axis(value) => f64::from(value).into(),
        ActionValue::Axis2(value) => value.extend(0.0).into(),
    }
}

/// Seconds, from the time that an action has been held.
pub fn seconds(held: Option<f64>) -> f64 {
    held.unwrap_or(0.0) / f64::from(TICK_RATE)
}

/// What an action is in one tick or frame.
pub struct Moment {
    /// `None` while its contexts have it off.
    pub value: Option<ActionValue>,
    /// Whether a button went down, even if it is up again or was down before.
    pub is_pressed: bool,
    /// Ticks since the last moment.
    pub elapsed: f64,
}

/// Moves an action on, and returns its phases, each with the seconds for which it had been held.
pub fn advance(action: &ActionDef, held: &mut Option<f64>, moment: Moment) -> Vec<(ActionPhase, f64)> {
    let is_down = moment.value.is_some_and(|value| moment.is_pressed || value != action.kind.at_rest());
    let (mut ending, mut going, lasted) = (Vec::new(), Vec::new(), seconds(held.map(|held| held + moment.elapsed)));
    if !is_down || moment.is_pressed {
        action.trigger.release(held, moment.value.is_some(), &mut ending);
    }
    if is_down {
        action.trigger.hold(held, moment.elapsed, &mut going);
    }
    let going = going.into_iter().map(|phase| (phase, seconds(*held)));
    ending.into_iter().map(|phase| (phase, lasted)).chain(going).collect()
}

/// Finds an action, or suggests one.
pub fn find_action<'a>(scheme: &'a ControlScheme, name: &str) -> Result<&'a ActionDef> {
    scheme.action(name).ok_or_else(|| unknown("action", name, scheme.actions.iter().map(|it| it.name.as_str())))
}

/// Finds a context, or suggests one.
pub fn find_context<'a>(scheme: &'a ControlScheme, name: &str) -> Result<&'a ContextDef> {
    scheme.context(name).ok_or_else(|| unknown("context", name, scheme.contexts.iter().map(|it| it.name.as_str())))
}

/// Adds an action, or replaces the one of its name.
pub fn add_action(scheme: &mut ControlScheme, action: ActionDef) -> Result {
    let place = scheme.actions.iter().position(|known| known.name == action.name);
    put(&mut scheme.actions, place, action, MOST_ACTIONS, "actions")
}

/// Adds a context, or replaces the one of its name.
pub fn add_context(scheme: &mut ControlScheme, context: ContextDef) -> Result {
    let place = scheme.contexts.iter().position(|known| known.name == context.name);
    put(&mut scheme.contexts, place, context, MOST_CONTEXTS, "contexts")
}

fn put<T>(list: &mut Vec<T>, place: Option<usize>, item: T, most: usize, what: &str) -> Result {
    match place {
        Some(place) => list[place] = item,
        None if list.len() < most => list.push(item),
        None => return Err(format!("there can be at most {most} {what}")),
    }
    Ok(())
}

/// Reads the arguments of `input.context`.
pub fn read_context(name: String, def: ContextOptions) -> Result<ContextDef> {
    let options = Options::optional(&CONTEXT, def.0)?;
    Ok(ContextDef {
        name: word(name)?,
        label: read_label(&options, "label")?,
        priority: options.get_or("priority", 1)?,
        is_active: options.get_or("active", false)?,
        is_exclusive: options.get_or("exclusive", false)?,
    })
}

/// Reads the arguments of `input.action`.
pub fn read_action(realm: &Realm, name: String, def: ActionOptions) -> Result<ActionDef> {
    let options = Options::optional(&ACTION, def.0)?;
    let (keys, has_mouse) = (read_keys(&options)?, options.get_or("mouse", false)?);
    let kinds = [("button", ActionKind::Button), ("axis", ActionKind::Axis), ("axis2", ActionKind::Axis2)];
    let fits = |kind: &ActionKind| {
        keys.keys().all(|part| kind.parts().contains(part)) && (!has_mouse || *kind == ActionKind::Axis2)
    };
    let kind = options.choice("kind", &kinds)?.or_else(|| kinds.map(|(_, kind)| kind).into_iter().find(fits));
    let kind = kind.filter(fits).ok_or(
        "these keys do not make one kind of action\nhelp: a button has `keys`; an axis `negative`, `positive` or \
         `wheel`; a 2D axis `left`, `right`, `down`, `up`, `stick` or `mouse`",
    )?;
    let contexts: Vec<String> = options.get_or("context", Vec::new())?;
    let key_speed = options.within("key_speed", 0.0..=1e6)?.unwrap_or(900.0);
    Ok(ActionDef {
        name: word(name)?,
        owner: realm.mods[realm.owner()].id.clone(),
        is_local: false,
        kind,
        label: read_label(&options, "label")?,
        labels: read_labels(&options, kind)?,
        keys,
        mouse: has_mouse.then_some(key_speed),
        dead_zone: options.within("dead_zone", 0.0..=0.95)?.unwrap_or(0.15),
        scale: read_signs(&options)? * options.within("scale", -1e6..=1e6)?.unwrap_or(1.0),
        trigger: read_trigger(&options)?,
        contexts: contexts.into_iter().take(MOST_CONTEXTS).map(word).collect::<Result<_>>()?,
    })
}

/// Names are typed at the console and in input files.
fn word(name: String) -> Result<String> {
    let is_word = (1..=MOST_NAME).contains(&name.len()) && !name.contains(|c: char| c.is_whitespace() || c == '#');
    if is_word { Ok(name) } else { Err(format!("`{name:.60}` is no name\nhelp: use one word, of at most 100 bytes")) }
}

fn read_label(options: &Options, key: &str) -> Result<Option<String>> {
    Ok(options.get::<Option<String>>(key)?.map(|label| label.chars().take(MOST_NAME).collect()))
}

fn read_labels(options: &Options, kind: ActionKind) -> Result<BTreeMap<ActionPart, String>> {
    let table = options.get::<Option<crate::vm::Table>>("labels")?;
    let labels = table.iter().flat_map(|table| table.named_entries()).map(|(name, label)| {
        let label = String::from_lua(&(), label).map_err(|why| format!("`labels`: {why}"))?;
        Ok((find_part(kind, &name)?, label.chars().take(MOST_NAME).collect()))
    });
    labels.collect()
}

/// Finds a direction of such an action, or lists them.
pub fn find_part(kind: ActionKind, name: &str) -> Result<ActionPart> {
    let names = || kind.parts().iter().map(|part| part.name()).collect::<Vec<_>>().join(", ");
    let part = kind.parts().iter().copied().find(|part| part.name() == name);
    part.ok_or_else(|| format!("this action has no `{name:.60}`\nhelp: it has {}", names()))
}

fn read_keys(options: &Options) -> Result<BTreeMap<ActionPart, Vec<String>>> {
    let stick = options.choice("stick", &[("left", "left"), ("right", "right")])?;
    let (has_wheel, mut keys) = (options.get_or("wheel", false)?, BTreeMap::new());
    for part in ActionPart::ALL {
        let (option, mut names) = (part.name(), options.get_or::<Vec<String>>(part.name(), Vec::new())?);
        names.extend(match part {
            ActionPart::Keys => None,
            ActionPart::Positive => has_wheel.then(|| "wheel_up".to_owned()),
            ActionPart::Negative => has_wheel.then(|| "wheel_down".to_owned()),
            _ => stick.map(|stick| format!("{stick}_stick_{option}")),
        });
        if names.len() > Bindings::MOST_KEYS {
            return Err(format!("`{option}`: there can be at most {} keys", Bindings::MOST_KEYS));
        }
        for name in names {
            let chord = Chord::parse(&name).map_err(|name| {
                let help = suggest(&name, Key::names()).map_or_else(
                    || format!("the keys are {}", Vec::from_iter(Key::names()).join(", ")),
                    |key| format!("did you mean `{key}`?"),
                );
                format!("`{option}`: there is no key `{name:.60}`\nhelp: {help}")
            })?;
            keys.entry(part).or_insert_with(Vec::new).push(chord.to_string());
        }
    }
    Ok(keys)
}

fn read_signs(options: &Options) -> Result<Vec2> {
    let invert: Value = options.get("invert")?;
    match (&invert, invert.to_text().as_deref()) {
        (Value::Nil | Value::Bool(false), _) => Ok(Vec2::ONE),
        (Value::Bool(true), _) => Ok(Vec2::NEG_ONE),
        (_, Some("x")) => Ok(Vec2::new(-1.0, 1.0)),
        (_, Some("y")) => Ok(Vec2::new(1.0, -1.0)),
        _ => Err(format!("`invert`: expected true, \"x\" or \"y\", got {}", describe(&invert))),
    }
}

fn read_trigger(options: &Options) -> Result<ActionTrigger> {
    let ticks = |key| options.get::<Option<Seconds>>(key).map(|seconds| seconds.map(|it| it.ticks() as f64));
    match (ticks("hold")?, ticks("interval")?, ticks("tap")?) {
        (None, None, None) => Ok(ActionTrigger::Down),
        (None, None, Some(limit)) => Ok(ActionTrigger::Tap(limit)),
        (delay, interval, None) => Ok(ActionTrigger::Hold { delay: delay.unwrap_or(0.0), interval }),
        _ => Err("`tap` cannot go with `hold` or `interval`\nhelp: declare two actions on the same key".into()),
    }
}
