//! Starting a timer, task or handler, and saying where that was.

use super::{Entry, Keys, Start};
use crate::realm::Realm;
use crate::vm::{Table, Value};

impl Realm {
    /// The mod whose callback is running. Where one mod's callback wraps or joins another's, that is the innermost.
    pub fn starter(&self) -> usize {
        let mut inner = None;
        for site in self.vm.sites().skip(1).take(64) {
            let Some(unit) = self.code.unit(site.tag) else { break };
            match (unit.origin.owner, inner) {
                (None, Some(owner)) => return owner,
                (owner, _) => inner = owner,
            }
        }
        self.owner()
    }

    /// Makes a record and indexes it. `fill` sets the fields of its kind.
    pub fn start(
        &self,
        kind: &str,
        owner: usize,
        callback: impl Into<Value>,
        arguments: &[Value],
        fill: impl FnOnce(&Table, &Keys),
    ) -> Entry {
        let (vm, pending, keys) = (&self.vm, &self.pending, &self.pending.keys);
        let counter = if self.is_loading() { &pending.next_declared } else { &pending.next_id };
        let (id, record) = (counter.replace(counter.get() + 1), vm.table_with_room(0, 8));
        record.set(&keys.id, id as f64);
        record.set(&keys.kind, vm.string(kind));
        record.set(&keys.owner, vm.string(&self.mods[owner].id));
        record.set(&keys.callback, callback);
        if !arguments.is_empty() {
            let list = vm.list(arguments.iter().cloned());
            list.set_at(0, arguments.len() as f64);
            record.set(&keys.arguments, list);
        }
        fill(&record, keys);
        record.set_metatable(Some(&pending.metatable));
        if self.is_loading() {
            self.declarations().push(record.clone());
        }
        let start = vm.sites().find(|site| site.tag != 0).map(Start::At);
        let entry = Entry { id, owner, record: record.frozen(), start };
        pending.add(entry.clone());
        entry
    }

    /// Where a record was started, as `FILE:LINE`.
    pub fn start_text(&self, entry: &Entry) -> Option<String> {
        Some(match entry.start.as_ref()? {
            Start::At(site) => format!("{}:{}", self.code.unit(site.tag)?.name, site.line),
            Start::Text(text) => text.to_string(),
        })
    }

    /// Names a timer or task for the modder.
    pub fn describe_entry(&self, entry: &Entry, kind: &str) -> String {
        let keys = &self.pending.keys;
        let parts = [
            Some(kind.into()),
            entry.record.get(&keys.name).to_text().map(|name| format!("`{name}`")),
            self.pending.number(&entry.record, &keys.entity).map(|id| format!("of entity {id}")),
            self.start_text(entry).map(|place| format!("started at {place}")),
        ];
        parts.into_iter().flatten().collect::<Vec<String>>().join(" ")
    }
}
