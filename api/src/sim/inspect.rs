//! What an entity is, in words. It only reads: no script runs, and no metatable is followed.

use glam::Vec3;
use tidelock_sim::{EntityId, Life, TICK_SECONDS};

use super::Sim;
use crate::declare::describe;
use crate::realm::hidden;
use crate::realm::pending::Entry;
use crate::realm::plain::{entity_id, path_step};
use crate::vm::{Table, Value};

/// The most fields, timers and tasks that are listed, each.
const MOST_ROWS: usize = 200;
/// How much is shown of a table within a field.
const MOST_ENTRIES: usize = 8;
const MOST_DEPTH: usize = 2;

/// An entity, as the inspector shows it. Each list has names and values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// The full name of its class.
    pub class: String,
    /// Where it is.
    pub position: Vec3,
    /// What every entity has: its mod, state, place and so on.
    pub basics: Vec<(String, String)>,
    /// Its own fields, by name.
    pub fields: Vec<(String, String)>,
    /// The timers that end with it: where each was started, and when it is due.
    pub timers: Vec<(String, String)>,
    /// The tasks that end with it: where each has come to, and what it waits for.
    pub tasks: Vec<(String, String)>,
}

fn number(number: f64) -> String {
    describe(&Value::Number(if number.abs() < 1e9 && number.abs() > 1e-3 {
        (number * 1e3).round() / 1e3
    } else {
        number
    }))
}

fn vector(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|part| number((f64::from(part) * 100.0).round() / 100.0 + 0.0));
    format!("({x}, {y}, {z})")
}

/// Up to `most` of a table's entries, lists first and then by name, and how many more it has.
fn entries(table: &Table, most: usize) -> (Vec<(String, Value)>, bool) {
    let visible = table.entries().filter(|(key, _)| !matches!(key, Value::Hidden(_))).take(most * 8);
    let named =
        |(key, value): (Value, Value)| (key.as_number(), path_step(&key).trim_start_matches('.').to_owned(), value);
    let mut all: Vec<_> = visible.map(named).collect();
    all.sort_by(|a, b| {
        a.0.unwrap_or(f64::INFINITY).total_cmp(&b.0.unwrap_or(f64::INFINITY)).then_with(|| a.1.cmp(&b.1))
    });
    let has_more = all.len() > most;
    (all.into_iter().take(most).map(|(_, name, value)| (name, value)).collect(), has_more)
}

impl Sim {
    /// The entity with this id or, failing that, this name.
    pub(super) fn entity_called(&self, word: &str) -> Option<EntityId> {
        let world = self.world();
        word.parse().ok().map(EntityId).or_else(|| world.find(word).map(|slot| world.id(slot)))
    }

    pub(super) fn inspect_entity(&self, id: EntityId) -> Option<Inspection> {
        let world = self.world();
        let slot = world.slot(id).filter(|slot| world.life(*slot) != Life::Destroyed)?;
        let (class, table) = (world.class_name(world.class(slot)).to_string(), self.tables.get(slot.index()));
        let owner = self.classes().get(world.class(slot)).map(|class| self.mods[class.owner].id.clone());
        let presence = match world.life(slot) {
            Life::Dormant => "dormant",
            _ if world.is_online(slot) => "online",
            _ => "offline",
        };
        let basics = [
            ("id", Some(id.0.to_string())),
            ("name", world.name(slot).map(|name| describe(&self.vm.string(name.as_bytes())))),
            ("class", Some(class.clone())),
            ("mod", owner.or_else(|| Some(format!("{} (missing)", class.split(':').next()?)))),
            ("spawned by", table.as_ref().and_then(|table| table.get(&hidden::SPAWNER).to_text())),
            ("state", world.state(slot).map(|state| world.state_name(state).to_string())),
            ("presence", Some(presence.into())),
            ("position", Some(vector(world.position(slot)))),
            ("velocity", Some(vector(world.velocity(slot)))),
            ("rotation", Some(vector(world.rotation(slot)))),
            ("parent", world.parent(slot).map(|parent| format!("entity {}", world.id(parent).0))),
        ];
        let mut basics: Vec<_> =
            basics.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
        basics.extend(
            world
                .links(slot)
                .take(MOST_ENTRIES)
                .map(|(name, to)| (format!("link {name:.40}"), format!("entity {}", to.0))),
        );

        let (fields, has_more) = table.map(|table| entries(&table, MOST_ROWS)).unwrap_or_default();
        let mut fields: Vec<_> = fields.into_iter().map(|(name, value)| (name, self.in_brief(&value, 0))).collect();
        fields.extend(has_more.then(|| ("...".into(), String::new())));

        let attached = self.pending.attached_to(id);
        let [timers, tasks] = ["timer", "task"].map(|kind| {
            let of_kind = attached.iter().filter(|entry| self.pending.is(&entry.record, &self.pending.keys.kind, kind));
            of_kind.take(MOST_ROWS).map(|entry| self.pending_in_brief(entry)).collect()
        });
        Some(Inspection { class, position: world.position(slot), basics, fields, timers, tasks })
    }

    fn in_brief(&self, value: &Value, depth: usize) -> String {
        match value {
            Value::Number(value) => number(*value),
            Value::Vector(value) => vector(*value),
            Value::String(text) if text.bytes().len() > 60 => describe(value) + "...",
            Value::Table(table) if entity_id(table).is_some() => self.describe_entity(table),
            Value::Table(table) if self.pending.id_of(table).is_some() => {
                let kind = table.get(&self.pending.keys.kind).to_text().unwrap_or_default();
                format!("a {kind}{}", if self.pending.is_over(table) { " that is over" } else { "" })
            }
            Value::Table(_) if depth == MOST_DEPTH => "{...}".into(),
            Value::Table(table) => {
                let (entries, has_more) = entries(table, MOST_ENTRIES);
                let entry = |(index, (name, value)): (usize, &(String, Value))| match self.in_brief(value, depth + 1) {
                    value if *name == format!("[{}]", index + 1) => value,
                    value => format!("{name} = {value}"),
                };
                let parts: Vec<_> =
                    entries.iter().enumerate().map(entry).chain(has_more.then(|| "...".into())).collect();
                if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
            }
            other => describe(other),
        }
    }

    fn pending_in_brief(&self, entry: &Entry) -> (String, String) {
        let (keys, record) = (&self.pending.keys, &entry.record);
        let sites = if let Value::Thread(thread) = record.get(&keys.thread) { thread.trace() } else { Vec::new() };
        let place = sites.iter().find_map(|site| Some(format!("{}:{}", self.code.unit(site.tag)?.name, site.line)));
        let seconds = |ticks: u64| format!("{:.2} s", ticks as f64 * TICK_SECONDS);
        let parts = [
            self.pending.is(record, &keys.scope, "state").then(|| "the state's run".to_owned()),
            record.get(&keys.event).as_str().map(|event| format!("waits for `{:.60}`", event.text())),
            record.get(&keys.job).as_str().map(|job| format!("waits for the job {:.60}", job.text())),
            self.pending
                .number(record, &keys.due)
                .map(|due| format!("in {}", seconds(due.saturating_sub(self.tick.get())))),
            self.pending.number(record, &keys.period).map(|period| format!("every {}", seconds(period))),
        ];
        let place = place.or_else(|| self.start_text(entry)).unwrap_or_else(|| self.mods[entry.owner].id.clone());
        (place, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
