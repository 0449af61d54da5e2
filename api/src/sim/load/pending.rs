//! Taking up restored timers, tasks and handlers.

use std::collections::BTreeSet;

use tidelock_sim::{EntityId, Life};
use tidelock_vfs::Problem;

use crate::code::Origin;
use crate::realm::pending::{Entry, FIRST_PLAY_ID, Start};
use crate::sim::Sim;
use crate::vm::{Table, Value};

impl Sim {
    /// What top-level code has declared, now or in the `carried` files, under the ids that the records have now.
    fn take_declared(&self, carried: &[Origin]) -> Vec<Entry> {
        let (pending, mut declared) = (&self.pending, self.pending.take_all());
        for Origin { owner, path } in carried {
            let list = self.mods[owner.unwrap_or(0)].record.child("files").field(path).into_table();
            let Some(list) = list.and_then(|file| file.field("declared").into_table()) else { continue };
            let records = list.sequence().filter_map(Value::into_table).filter(|table| pending.id_of(table).is_some());
            declared.extend(records.map(|record| Entry { id: 0, owner: 0, record, start: None }));
        }
        let mut taken = BTreeSet::new();
        for entry in &mut declared {
            let next = pending.next_declared.get();
            let id = pending.id_of(&entry.record).filter(|id| *id < FIRST_PLAY_ID / 2 && !taken.contains(id));
            entry.id = id.unwrap_or(next);
            entry.record.set(&pending.keys.id, entry.id as f64);
            pending.next_declared.set(next.max(entry.id + 1));
            taken.insert(entry.id);
        }
        declared
    }

    /// Indexes the timers, tasks and handlers that can run, and sets the others aside.
    pub(super) fn adopt_pending(&self, root: &Table, starts: &Table, carried: &[Origin], notices: &mut Vec<Problem>) {
        let (pending, keys, now) = (&self.pending, &self.pending.keys, self.tick.get());
        let saved = root.child("pending").sequence().filter_map(Value::into_table).collect::<Vec<_>>();
        let saved = saved.into_iter().filter_map(|record| {
            let id = pending.id_of(&record).filter(|id| (FIRST_PLAY_ID..1 << 53).contains(id))?;
            let start = starts.get(&Value::Number(id as f64)).to_text().map(|text| Start::Text(text.into()));
            Some(Entry { id, owner: 0, record, start })
        });
        let next_id = root.field("next_id").as_number().map_or(0, |id| id as u64);
        pending.next_id.set(next_id.clamp(FIRST_PLAY_ID, 1 << 53));
        for entry in self.take_declared(carried).into_iter().chain(saved) {
            let Some(id) = entry.record.get(&keys.owner).to_text() else { continue };
            let (record, world) = (&entry.record, self.world());
            pending.next_id.set(pending.next_id.get().max(entry.id + 1));
            let place = pending
                .number(record, &keys.entity)
                .map(|id| world.slot(EntityId(id)).map(|slot| (world.life(slot), world.state(slot))));
            match (self.owner_named(&id), place) {
                (_, Some(None | Some((Life::Destroyed, _)))) => pending.cancel(record),
                (_, Some(Some((Life::Alive, None)))) if pending.is(record, &keys.scope, "state") => {
                    pending.cancel(record)
                }
                (Some(owner), None | Some(Some((Life::Alive, _)))) => {
                    if self.is_asleep(record) {
                        let task = self.describe_entry(&entry, "the task");
                        let problem = Problem::warning(format!("{task} waits inside a missing mod until it is back"));
                        notices.push(problem.in_mod(&id).help("after `tidelock saves purge` it goes on without it"));
                    }
                    // Time stood still for a mod while it was missing.
                    if let (Some(since), Some(due)) =
                        (root.child("dormant_since").field(&id).as_number(), pending.number(record, &keys.due))
                    {
                        record.set(&keys.due, due.saturating_add(now.saturating_sub(since as u64)) as f64);
                    }
                    pending.add(Entry { owner, ..entry.clone() });
                }
                _ => self.dormant.borrow_mut().pending.push(entry.clone()),
            }
        }
        self.arm_declared_timers();
    }
}
