//! Fitting restored entities to the classes that there are now.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Life};
use tidelock_vfs::Problem;

use crate::realm::plain::entity_id;
use crate::sim::archetype::given_fields;
use crate::sim::life::is_built_in;
use crate::sim::{Restore, Sim, properties};
use crate::vm::{Table, Value};

impl Sim {
    /// Gives each entity its table and its present class. Returns those whose state is gone.
    pub(super) fn adopt_entities(&self, root: &Table, why: Restore, notices: &mut Vec<Problem>) -> Vec<EntityId> {
        let (classes, defaults) = (self.classes(), root.child("defaults"));
        let tables = root.child("entities").sequence().filter_map(Value::into_table).collect::<Vec<_>>();
        let mut tables: FxHashMap<_, _> = tables
            .into_iter()
            .filter(|table| !table.is_frozen())
            .filter_map(|table| Some((entity_id(&table)?, table)))
            .collect();
        let mut by_class: BTreeMap<String, Vec<_>> = BTreeMap::new();
        {
            let world = self.world();
            let mut by_id: FxHashMap<usize, Vec<_>> = FxHashMap::default();
            for (id, slot) in world.all().chain(world.dormant()) {
                let table = tables.remove(&id).unwrap_or_else(|| self.entity_table(id, 0));
                self.tables.set(slot.index(), Some(&table));
                by_id.entry(world.class(slot).index()).or_default().push((id, slot));
            }
            by_class.extend(
                by_id.into_values().map(|members| (world.class_name(world.class(members[0].1)).to_string(), members)),
            );
        }

        let (mut stateless, mut lost_states) = (Vec::new(), BTreeSet::new());
        for (name, members) in by_class {
            let mut world = self.world_mut();
            let Some(class) = self.migrations.borrow().later_names(&name).find_map(|name| classes.by_name.get(name))
            else {
                let is_news = members.iter().any(|(_, slot)| world.life(*slot) == Life::Alive);
                if let Some(id) = name.split(':').next().filter(|id| is_news && self.owner_named(id).is_some()) {
                    let message = format!(
                        "the class `{name}` is gone, so its {} entities are dormant until it returns",
                        members.len()
                    );
                    notices.push(
                        Problem::warning(message)
                            .in_mod(id)
                            .help("if it has a new name, declare that with mod.rename_class"),
                    );
                }
                members.iter().for_each(|(_, slot)| world.set_dormant(*slot, true));
                self.dormant.borrow_mut().defaults.insert(name.clone(), defaults.field(&name));
                continue;
            };
            let old = defaults.field(&name).into_table().unwrap_or_else(|| self.vm.table());
            let edited = class
                .properties
                .entries()
                .filter(|(key, new)| !is_built_in(key, new) && !properties::alike(new, &old.get(key)));
            let edited: Vec<_> = edited.collect();
            for &(id, slot) in &members {
                world.set_class(slot, class.id);
                world.set_dormant(slot, false);
                let table = self.table_at(slot);
                edited
                    .iter()
                    .filter(|(key, _)| given_fields(&table).is_none_or(|given| given.get(key).is_nil()))
                    .filter(|(key, _)| properties::alike(&table.get(key), &old.get(key)))
                    .for_each(|(key, new)| table.set(key, properties::copy(new)));
                let state = world.state(slot);
                if state.map_or(class.initial_state.is_some(), |state| {
                    class.states.iter().all(|(_, known)| *known != state)
                }) {
                    lost_states.extend(state.map(|state| (class.name.clone(), world.state_name(state).clone())));
                    world.set_state(slot, None);
                    stateless.push(id);
                }
            }
            // They were checked as the class was resolved.
            _ = world.set_class_parts(class.id, class.body.clone(), class.model.clone());
            drop(world);
            members
                .iter()
                .filter(|_| !class.persist && why == Restore::Load)
                .for_each(|&(id, slot)| self.remove(&self.entity_at(id, slot)));
        }
        let explain = |(class, state)| {
            Problem::warning(format!(
                "the state `{state}` of class `{class}` is gone, so its entities enter the initial state"
            ))
        };
        notices.extend(lost_states.into_iter().map(explain));
        stateless.sort();
        stateless
    }
}
