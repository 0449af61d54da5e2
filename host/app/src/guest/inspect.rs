//! The inspector of a guest, which knows only what the server sends.

use glam::Vec3;
use tidelock_api::Inspection;
use tidelock_sim::{EntityId, Plain};

use crate::game::Game;

/// How many entries of a table are shown.
const MOST_ENTRIES: usize = 8;

impl Game {
    /// The entity with an id or a name.
    pub fn entity_called(&self, word: &str) -> Option<EntityId> {
        let Some(replica) = self.received() else {
            return self.sim.entity_called(word);
        };
        let named = || replica.entities.iter().find(|entity| entity.name.as_deref() == Some(word));
        word.parse().ok().and_then(|id| replica.entity(EntityId(id))).or_else(named).map(|entity| entity.id)
    }

    pub fn inspect(&self, id: EntityId) -> Option<Inspection> {
        let Some(replica) = self.received() else {
            return self.sim.inspect_entity(id);
        };
        let entity = replica.entity(id)?;
        let class = entity.class.escape_debug().to_string();
        let basics = [
            ("id", Some(id.0.to_string())),
            ("name", entity.name.as_ref().map(|name| format!("{name:?}"))),
            ("class", Some(class.clone())),
            ("state", entity.state.as_ref().map(|state| state.escape_debug().to_string())),
            ("position", Some(vector(entity.position))),
            ("velocity", Some(vector(entity.velocity))),
            ("parent", entity.parent.map(|parent| format!("entity {}", parent.0))),
        ];
        let basics = basics.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
        let fields = entity.fields.iter().map(|(name, value)| (name.escape_debug().to_string(), in_brief(value, 2)));
        Some(Inspection { class, position: entity.position, basics, fields: fields.collect(), ..Inspection::default() })
    }
}

fn vector(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x:.3}, {y:.3}, {z:.3}")
}

fn in_brief(value: &Plain, depth: usize) -> String {
    match value {
        Plain::Nil => "nil".to_owned(),
        Plain::Bool(value) => value.to_string(),
        Plain::Number(value) => value.to_string(),
        Plain::Vector(value) => vector(*value),
        Plain::String(bytes) => format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(200)])),
        Plain::Entity(id) => format!("entity {}", id.0),
        Plain::Table(_) if depth == 0 => "{...}".to_owned(),
        Plain::Table(entries) => {
            let entry =
                |(key, value): &(Plain, Plain)| format!("[{}] = {}", in_brief(key, 0), in_brief(value, depth - 1));
            let more = (entries.len() > MOST_ENTRIES).then(|| "...".to_owned());
            format!("{{ {} }}", entries.iter().take(MOST_ENTRIES).map(entry).chain(more).collect::<Vec<_>>().join(", "))
        }
    }
}
