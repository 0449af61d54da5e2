//! Merging what mods have declared into classes and modes.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_sim::Switching;
use tidelock_vfs::{Problem, Severity};

use super::{CLASS, Class, Classes, STATE, Stance};
use crate::declare::{FromLua, Seconds};
use crate::realm::plain::ENTITY_FIELDS;
use crate::sim::behaviour::{Behaviour, Draft, Glue};
use crate::sim::declarations::{Kind, Layer};
use crate::sim::life::part_named;
use crate::sim::replicate::{add_fields, relevance};
use crate::sim::{Sim, entity, game, properties};
use crate::vm::{Table, Value};

type Layers = [(Rc<Layer>, Rc<Layer>)];

/// The strongest layer's value for a key.
fn last<T: FromLua<Sim>>(sim: &Sim, layers: &Layers, key: &str) -> Result<Option<T>, Problem> {
    layers.iter().try_fold(None, |found, (layer, _)| Ok(layer.read(sim, &layer.def, key)?.or(found)))
}

/// A body or a model, merged by key. `false` removes what weaker layers gave.
fn part<T: FromLua<Sim>>(sim: &Sim, layers: &Layers, key: &str) -> Result<(Option<Table>, Option<Arc<T>>), Problem> {
    let mut merged: Option<(Table, &Layer)> = None;
    for (layer, _) in layers {
        if layer.def.field(key) == Value::Bool(false) {
            merged = None;
        } else if let Some(table) = layer.read::<Table>(sim, &layer.def, key)? {
            let home = sim.owner_named(&layer.home).unwrap_or(layer.owner);
            merged = Some((sim.vary(key, merged.as_ref().map(|(table, _)| table), &table, home), layer));
        }
    }
    let Some((table, layer)) = merged else { return Ok((None, None)) };
    let holder = sim.vm.record([(key, table.clone().into())]);
    Ok((Some(table), layer.read(sim, &holder, key)?.map(Arc::new)))
}

fn stance(sim: &Sim, glue: &Glue, draft: Draft, interval: Option<Seconds>, has_run: bool) -> Stance {
    let behaviour = draft.finish(sim, glue);
    let [on_update, on_post_update, run] =
        ["on_update", "on_post_update", "run"].map(|name| behaviour.callback(name).cloned());
    Stance {
        on_update,
        on_post_update,
        run: run.filter(|_| has_run),
        interval: interval.map_or(1, Seconds::ticks),
        behaviour,
    }
}

/// A key of a state that has a meaning only in a class.
fn class_key_in(state: &Table) -> Option<&'static str> {
    let keys = CLASS.keys.iter().filter(|(_, lua_type, _)| !lua_type.starts_with("fun")).map(|(key, ..)| *key);
    keys.filter(|key| !matches!(*key, "wrap" | "update_interval" | "priority")).find(|key| !state.field(key).is_nil())
}

fn resolve_class(sim: &Sim, glue: &Glue, definition: &Layer, layers: &Layers) -> Result<Class, Problem> {
    let (name, vm) = (Arc::<str>::from(definition.name.as_str()), &sim.vm);
    let (mut draft, properties, mut replicate) = (Draft::default(), vm.table(), BTreeMap::new());
    let mut state_tables: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for pair @ (layer, _) in layers {
        draft.add(sim, pair, &layer.def, &[&CLASS], &format!("{} `{}`", layer.kind.word(), layer.name))?;
        if let Some(own) = layer.read::<Table>(sim, &layer.def, "properties")? {
            if let Some(key) = entity::READ_ONLY.iter().find(|key| !own.field(key).is_nil()) {
                return Err(layer.error(
                    sim,
                    key,
                    &format!("`{key}` is a field of every entity\nhelp: give the property another name"),
                ));
            }
            let is_section = sim.data.tables.holds(&own.clone().into());
            let has_model = part_named(&vm.string("model"), &own.field("model")).is_some();
            properties::merge(&properties, &if is_section { properties::thaw(&own) } else { own });
            if let Some(model) = properties.field("model").as_table().filter(|_| has_model) {
                properties.set_field("model", sim.rooted_table(model, &|_| layer.owner));
            }
        }
        for key in ENTITY_FIELDS.iter().filter(|key| !layer.def.field(key).is_nil()) {
            let help = "give it another name, or put a starting value in `properties`";
            let message =
                format!("`{key}` of `{}` is hidden by the field that every entity has\nhelp: {help}", layer.name);
            sim.setup.output.problem(Problem { severity: Severity::Warning, ..layer.error(sim, key, &message) });
        }
        add_fields(sim, layer, &mut replicate)?;
        if let Some(states) = layer.read::<Table>(sim, &layer.def, "states")? {
            if !states.at(1).is_nil() {
                let message = "`states` is not a list\nhelp: give each its name, as in states = { idle = {} }";
                return Err(layer.error(sim, "states", message));
            }
            for (state, _) in states.named_entries() {
                let table = layer.read::<Table>(sim, &states, &state)?;
                if let Some(key) = table.as_ref().and_then(class_key_in) {
                    let message = format!(
                        "state `{state}` cannot have `{key}`\nhelp: only a class can; set what changes in `on_enter`"
                    );
                    return Err(layer.error(sim, &state, &message));
                }
                state_tables.entry(state).or_default().extend(table.map(|table| (pair, table)));
            }
        }
    }

    let interval = last(sim, layers, "update_interval")?;
    let (mut states, mut stances) = (Vec::new(), Vec::new());
    for (state, tables) in state_tables {
        let (mut draft, mut interval) = (draft.clone(), interval);
        for (pair, table) in &tables {
            draft.add(sim, pair, table, &[&STATE, &CLASS], &format!("state `{state}` of class `{}`", pair.0.name))?;
            interval = pair.0.read(sim, table, "update_interval")?.or(interval);
        }
        let id = sim.world.borrow_mut().intern_state(&state);
        stances.resize_with(stances.len().max(id.index() + 1), || None);
        stances[id.index()] =
            Some(stance(sim, glue, draft, interval, tables.iter().any(|(_, table)| table.field("run").is_true())));
        states.push((state.into(), id));
    }

    let mut kinds: Vec<Arc<str>> = layers.iter().map(|(_, part_of)| part_of.name.as_str().into()).collect();
    kinds.dedup();
    let ((body_table, body), (model_table, model)) = (part(sim, layers, "body")?, part(sim, layers, "model")?);
    let id = sim.world.borrow_mut().intern_class(&name);
    let mut class = Class {
        id,
        owner: definition.owner,
        replicate: replicate.into_values().collect(),
        relevance: layers.iter().try_fold(None, |found, (layer, _)| relevance(sim, layer).map(|own| own.or(found)))?,
        body_table,
        model_table,
        initial_state: None,
        persist: last(sim, layers, "persist")?.unwrap_or(true),
        is_ai: is_ai(sim, layers)?,
        priority: last::<f32>(sim, layers, "priority")?.map_or(0.0, f64::from),
        stateless: stance(sim, glue, draft, interval, false),
        name,
        kinds,
        properties,
        body,
        model,
        states,
        stances,
    };
    if let Some((layer, _)) = layers.iter().rfind(|(layer, _)| !layer.def.field("initial_state").is_nil()) {
        let state = layer.read::<String>(sim, &layer.def, "initial_state")?.unwrap_or_default();
        class.initial_state = Some(class.state_named(&state).map_err(|why| layer.error(sim, "initial_state", &why))?);
    }
    let can_switch = [last(sim, layers, "can_switch_offline")?, last(sim, layers, "can_switch_online")?];
    let is_heard = class.has("on_online") || class.has("on_offline");
    let switching = Switching { can_switch: can_switch.map(|can| can.unwrap_or(true)), is_heard };
    sim.world.borrow_mut().set_class_switching(id, switching);
    Ok(class)
}

fn is_ai(sim: &Sim, layers: &Layers) -> Result<bool, Problem> {
    layers.iter().try_fold(false, |is_ai, (layer, _)| {
        match layer.read::<String>(sim, &layer.def, "update_phase")?.as_deref() {
            None => Ok(is_ai),
            Some(phase @ ("ai" | "main")) => Ok(phase == "ai"),
            Some(phase) => {
                let message = format!("unknown `update_phase` {phase:?}\nhelp: choose one of main, ai");
                Err(layer.error(sim, "update_phase", &message))
            }
        }
    })
}

fn resolve_mode(sim: &Sim, glue: &Glue, layers: &Layers) -> Result<Behaviour, Problem> {
    for (layer, _) in layers {
        layer.read::<String>(sim, &layer.def, "title")?;
        layer.read::<String>(sim, &layer.def, "description")?;
    }
    let mut draft = Draft::default();
    layers
        .iter()
        .try_for_each(|pair| draft.add(sim, pair, &pair.0.def, &[&game::MODE], &format!("mode `{}`", pair.0.name)))?;
    Ok(draft.finish(sim, glue))
}

impl Sim {
    fn resolve(&self) -> Result<Classes, Vec<Problem>> {
        let (declarations, glue) = (self.declarations.borrow(), Glue::new(self));
        let (mut classes, mut problems, mut ordered) = (Classes::default(), Vec::new(), Vec::new());
        for definition in &declarations.definitions {
            let resolved = declarations.layers(self, definition).and_then(|layers| match definition.kind {
                Kind::Mode => resolve_mode(self, &glue, &layers)
                    .map(|mode| _ = classes.modes.insert(definition.name.clone(), mode)),
                Kind::Class => {
                    resolve_class(self, &glue, definition, &layers).map(|class| ordered.push(Rc::new(class)))
                }
                Kind::Component => {
                    classes.families.entry(definition.name.as_str().into()).or_default();
                    Ok(())
                }
            });
            problems.extend(resolved.err().filter(|problem| !problems.contains(problem)));
        }
        ordered.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        for class in &ordered {
            classes.by_id.resize(classes.by_id.len().max(class.id.index() + 1), None);
            classes.by_id[class.id.index()] = Some(class.clone());
            classes.by_name.insert(class.name.clone(), class.clone());
            class.kinds.iter().for_each(|kind| classes.families.entry(kind.clone()).or_default().push(class.clone()));
            let with = |callback| class.has(callback).then(|| class.clone());
            classes.updating[0].extend(with("on_update"));
            classes.updating[1].extend(with("on_post_update"));
            classes.updating_offline.extend(with("on_offline_update"));
        }
        classes.kinds = Arc::new(ordered.iter().map(|class| (class.name.clone(), class.kinds.clone())).collect());
        classes.relevance = Arc::new(ordered.iter().filter_map(|it| Some((it.name.clone(), it.relevance?))).collect());
        if problems.is_empty() { Ok(classes) } else { Err(problems) }
    }

    /// Resolves all that mods declared, at the end of loading.
    pub(in crate::sim) fn resolve_declarations(&self) -> Result<(), Vec<Problem>> {
        let classes = self.resolve()?;
        self.declarations
            .borrow()
            .idle_patches(self)
            .into_iter()
            .for_each(|(_, problem)| self.setup.output.problem(problem));
        // A task can be inside the glue, so the baseline must hold that too.
        for class in classes.by_name.values() {
            let holder = self.mods[class.owner].record.child("resolved");
            holder.set_field(&class.name, class.stateless.behaviour.members.clone());
            for (state, id) in &class.states {
                holder.set_field(
                    &format!("{} in {state}", class.name),
                    class.stance(Some(*id)).behaviour.members.clone(),
                );
            }
        }
        for definition in
            self.declarations.borrow().definitions.iter().filter(|definition| definition.kind == Kind::Mode)
        {
            let members = classes.modes[&definition.name].members.clone();
            self.mods[definition.owner]
                .record
                .child("resolved")
                .set_field(&format!("mode {}", definition.name), members);
        }
        self.classes.replace(Rc::new(classes));
        Ok(())
    }

    /// Takes newly suspended mods' callbacks out of the classes and modes of others.
    pub(in crate::sim) fn route_around_suspended(&self) {
        let suspensions = self.vm.guard().suspensions();
        if self.resolved_without.replace(suspensions) != suspensions
            && let Ok(classes) = self.resolve()
        {
            self.classes.replace(Rc::new(classes));
        }
    }
}
