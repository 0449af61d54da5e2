//! Finding where two records part, for `verify`.

use serde::Serialize;

use super::{EntityRecord, Saved, WorldRecord, append};

/// Compares as the hash does, so that 0 and -0 differ.
fn differ<T: Serialize>(ours: T, theirs: T) -> bool {
    append(&ours, Vec::new()) != append(&theirs, Vec::new())
}

fn entry<T>(list: &[T], place: Option<u32>) -> Option<&T> {
    place.map(|place| &list[place as usize])
}

impl WorldRecord {
    /// The first thing that differs, if the hashes do: the class of the entity concerned (empty when it is none), and
    /// a path such as `entity 7 position`.
    pub fn first_difference(&self, other: &Self) -> Option<(String, String)> {
        if self.world_bytes() == other.world_bytes() {
            return None;
        }
        let (ours, theirs) = (&self.saved, &other.saved);
        let blame = |saved: &Saved, entity: &EntityRecord, what: &str| {
            Some((saved.classes[entity.class as usize].to_string(), format!("entity {} {what}", entity.id.0)))
        };
        for place in 0..ours.entities.len().max(theirs.entities.len()) {
            match (ours.entities.get(place), theirs.entities.get(place)) {
                (Some(a), Some(b)) if a.id == b.id => {
                    if let Some(field) = differing_field((ours, a), (theirs, b)) {
                        return blame(ours, a, field);
                    }
                }
                (Some(a), b) if b.is_none_or(|b| a.id < b.id) => return blame(ours, a, "alive"),
                (_, b) => return blame(theirs, b?, "alive"),
            }
        }
        let globals = [
            ("tick", ours.tick != theirs.tick),
            ("next id", ours.last_id != theirs.last_id),
            ("gravity", differ(ours.gravity, theirs.gravity)),
            ("weather", differ(&ours.weather, &theirs.weather)),
            ("vehicles", differ(&ours.crafts, &theirs.crafts)),
            ("observers", differ(&ours.observers, &theirs.observers)),
            ("lag", differ(&ours.lag, &theirs.lag)),
            ("joints", differ((ours.last_joint, &ours.joints), (theirs.last_joint, &theirs.joints))),
            ("ground", ours.ground != theirs.ground),
        ];
        Some((String::new(), first(&globals).unwrap_or("contacts").to_owned()))
    }
}

fn differing_field((ours, a): (&Saved, &EntityRecord), (theirs, b): (&Saved, &EntityRecord)) -> Option<&'static str> {
    first(&[
        ("class", ours.classes[a.class as usize] != theirs.classes[b.class as usize]),
        ("state", entry(&ours.states, a.state) != entry(&theirs.states, b.state)),
        ("name", a.name != b.name),
        ("dormant", a.dormant != b.dormant),
        ("online", a.offline != b.offline),
        ("awaits_ground", a.awaits_ground != b.awaits_ground),
        ("can_switch", a.can_switch != b.can_switch),
        ("last update", a.updated != b.updated),
        ("position", differ((a.position, a.settled), (b.position, b.settled))),
        ("velocity", differ(a.velocity, b.velocity)),
        ("rotation", differ((a.rotation, a.orientation), (b.rotation, b.orientation))),
        ("angular_velocity", differ(a.angular_velocity, b.angular_velocity)),
        ("force", differ(a.force, b.force)),
        ("grounded", a.grounded != b.grounded),
        ("body", differ((a.own_body, entry(&ours.bodies, a.body)), (b.own_body, entry(&theirs.bodies, b.body)))),
        ("model", differ((a.own_model, entry(&ours.models, a.model)), (b.own_model, entry(&theirs.models, b.model)))),
        ("parent", differ(&a.attachment, &b.attachment)),
        ("animation", differ(&a.animation, &b.animation)),
        ("ragdoll", differ(&a.ragdoll, &b.ragdoll)),
        ("links", a.links != b.links),
    ])
}

fn first(fields: &[(&'static str, bool)]) -> Option<&'static str> {
    fields.iter().find(|(_, differs)| *differs).map(|&(name, _)| name)
}
