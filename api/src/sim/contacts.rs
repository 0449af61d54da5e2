//! Telling entities of contacts and triggers.

use tidelock_sim::{EntityId, PhysicsEvent};

use super::Sim;
use crate::declare::Record;
use crate::realm::hidden;
use crate::vm::{Deferred, Table, Value};

/// What `on_collision` is told.
pub static CONTACT: Record = Record {
    name: "Contact",
    doc: "Where two bodies met.",
    keys: &[
        ("point", "vector", "Where."),
        ("normal", "vector", "From the other body toward this one."),
        ("impulse", "number", "How hard, in newton seconds."),
        ("part", "string?", "The name of the part of this body."),
        ("other_part", "string?", "The name of the part of the other."),
    ],
};

impl Sim {
    pub(super) fn tell_of_physics_event(&self, event: &PhysicsEvent) {
        match *event {
            PhysicsEvent::Collision { a, b, point, normal, impulse, parts } if self.is_alive(a) && self.is_alive(b) => {
                // The first to be told may break its part off.
                let names = [self.part_name(a, parts[0]), self.part_name(b, parts[1])];
                self.tell_both("on_collision", [a, b].map(|id| (id, self.table_of(id))), |is_first| {
                    let contact = self.vm.record([
                        ("point", point.into()),
                        ("normal", if is_first { normal } else { -normal }.into()),
                        ("impulse", f64::from(impulse).into()),
                    ]);
                    let keys = if is_first { ["part", "other_part"] } else { ["other_part", "part"] };
                    let named = keys.into_iter().zip(&names).filter(|(_, name)| !name.is_nil());
                    named.for_each(|(key, name)| contact.set_field(key, name.clone()));
                    Some(contact.into())
                });
            }
            PhysicsEvent::Overstrain { entity, part } => self.give_way(entity, part, |_| {}),
            PhysicsEvent::JointBreak { joint, entity, other } => self.tell_of_broken_joint(joint, entity, other),
            PhysicsEvent::TriggerEnter { trigger, other } => self.cross_trigger(trigger, other, true),
            PhysicsEvent::TriggerLeave { trigger, other } => self.cross_trigger(trigger, other, false),
            _ => {}
        }
    }

    /// Tells each of two entities of the other, even if the first then destroys itself, as a bullet does. `extra`
    /// gives any further argument, for the first or the second.
    fn tell_both(&self, name: &str, pair: [(EntityId, Table); 2], extra: impl Fn(bool) -> Option<Value>) {
        for (is_first, (own, _), (other, table)) in [(true, &pair[0], &pair[1]), (false, &pair[1], &pair[0])] {
            let Some(entity) = self.living(*own) else { continue };
            let (classes, world) = (self.classes(), self.world.borrow());
            let stance = classes.stance_of(&world, entity.slot);
            drop(world);
            let Some(callback) = stance.and_then(|stance| stance.behaviour.callback(name)) else { continue };
            // One that has been destroyed can still be asked what it was.
            let is_gone = !self.is_alive(*other) && self.dying.borrow_mut().insert(*other);
            let _done = Deferred(|| _ = is_gone && self.dying.borrow_mut().remove(other));
            let parameters = callback.function.proto().map(|proto| proto.parameters());
            let is_extra_read = parameters.is_none_or(|(count, is_vararg)| count > 2 || is_vararg);
            match is_extra_read.then(|| extra(is_first)).flatten() {
                Some(extra) => self.call_entity(&entity, name, &[table.clone().into(), extra]),
                None => self.call_entity(&entity, name, &[table.clone().into()]),
            };
        }
    }

    /// Tells a trigger and its visitor of an arrival or a departure. The trigger holds the visitor's table meanwhile,
    /// so that one destroyed inside leaves as the same object.
    fn cross_trigger(&self, trigger: EntityId, other: EntityId, enters: bool) {
        let (table, key) = (self.table_of(trigger), Value::Number(other.0 as f64));
        let visitors = table.get(&hidden::VISITORS).into_table().unwrap_or_else(|| self.vm.table());
        let visitor = if enters {
            self.living(trigger).and(self.living(other)).map(|visitor| visitor.table)
        } else {
            visitors.get(&key).into_table()
        };
        // One that was destroyed before its arrival could be told does not depart either.
        let Some(visitor) = visitor else { return };
        visitors.set(&key, enters.then(|| visitor.clone()));
        table.set(&hidden::VISITORS, visitors);
        let name = if enters { "on_trigger_enter" } else { "on_trigger_leave" };
        self.tell_both(name, [(trigger, table), (other, visitor)], |_| None);
    }
}
