//! Restoring functions: in the new code where they have a sure match, else in the source that the save carries.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tidelock_store as store;

use super::baseline::Sleeper;
use super::{DORMANT, Restorer};
use crate::code::{Origin, Unit, bytecode, compile, matching};
use crate::declare::Result;
use crate::vm::{Function, Proto, Table, Value};

/// The name of the upvalue that holds the globals of a chunk that `load` gave its own.
pub const ENVIRONMENT: &[u8] = b"(globals)";

/// A saved source, beside the code of today.
struct Source {
    origin: Origin,
    /// The same file as it has now been loaded, and each saved function's index in it.
    current: Option<(Rc<Unit>, Vec<Option<usize>>)>,
}

/// What has been worked out about the save's sources.
#[derive(Default)]
pub struct Sources {
    /// `None` for one of a missing mod.
    known: FxHashMap<u32, Option<Rc<Source>>>,
    old: FxHashMap<u32, Rc<Unit>>,
    /// By a function's tag and index.
    assigned: FxHashMap<(usize, usize), Rc<[bool]>>,
}

impl Restorer<'_> {
    fn source(&mut self, index: u32) -> Result<Option<Rc<Source>>> {
        if let Some(known) = self.sources.known.get(&index) {
            return Ok(known.clone());
        }
        let saved = &self.graph.sources[index as usize];
        let origin = Origin { owner: self.realm.owner_named(&saved.owner), path: saved.path.clone() };
        let source = if origin.owner.is_none() && !saved.owner.is_empty() {
            None
        } else {
            let files = origin.owner.map(|owner| self.realm.mods[owner].files.borrow());
            let current = files.iter().flat_map(|files| files.iter()).find(|unit| unit.origin == origin).map(|unit| {
                let successors = match unit.text == saved.text {
                    true => (0..unit.outline().functions.len()).map(Some).collect(),
                    false => matching::successors(
                        &compile(&saved.text, true).map_err(|error| error.message)?.outline,
                        unit.outline(),
                    ),
                };
                Result::Ok((unit.clone(), successors))
            });
            Some(Rc::new(Source { current: current.transpose()?, origin: origin.clone() }))
        };
        self.sources.known.insert(index, source.clone());
        Ok(source)
    }

    /// Whether a function belongs to a missing mod.
    pub(super) fn is_asleep(&mut self, saved: &store::Function) -> Result<bool> {
        Ok(self.source(saved.source)?.is_none())
    }

    /// The code that a function had when it was saved.
    pub(super) fn old_proto(&mut self, saved: &store::Function) -> Result<Proto> {
        if !self.sources.old.contains_key(&saved.source) {
            let origin = self.source(saved.source)?.ok_or("a missing mod's code cannot run")?.origin.clone();
            let (name, is_stale) = (self.realm.name_of(&origin), origin.is_file());
            let text = self.graph.sources[saved.source as usize].text.clone();
            let unit =
                self.realm.code.load(&self.realm.vm, origin, name, text, is_stale).map_err(|error| error.message)?;
            self.sources.old.insert(saved.source, unit);
        }
        Ok(self.sources.old[&saved.source]
            .proto(saved.index as usize)
            .ok_or("a function is not in its source")?
            .clone())
    }

    fn saved_upvalue(&self, saved: &store::Function, name: &[u8]) -> Option<store::Value> {
        let is_named = |key: &store::Value| matches!(key, store::Value::String(id) if self.graph.string(*id) == name);
        self.graph.pairs(saved.upvalues).find(|(key, _)| is_named(key)).map(|(_, value)| value)
    }

    /// The present file's variable that an upvalue stands for, if it does.
    fn file_variable(&self, proto: &Proto, name: &[u8]) -> Option<Value> {
        let unit = self.realm.code.unit_of(proto);
        unit.outline().functions[proto.index()].uses.iter().find(|used| used.as_bytes() == name)?;
        let owner = &self.realm.mods[unit.origin.owner?];
        owner.files.borrow().iter().find(|file| file.origin == unit.origin)?;
        let file = owner.record.child("files").field(&unit.origin.path).into_table()?;
        let variable = file.field("variables").into_table()?.get(&self.realm.vm.string(name));
        (!variable.is_nil() || !unit.is_stale).then_some(variable)
    }

    fn environment(&mut self, saved: &store::Function, proto: &Proto) -> Result<Table> {
        // Making the table makes nothing else, so this cannot recurse.
        let own = self.saved_upvalue(saved, ENVIRONMENT).filter(|value| {
            matches!(value, store::Value::Node(id) if matches!(self.graph.node(*id), store::Node::Table(_) | store::Node::Host(_)))
        });
        let own = own.map(|value| self.value(value)).transpose()?.and_then(Value::into_table);
        let owner = self.realm.code.unit_of(proto).origin.owner;
        Ok(own.unwrap_or_else(|| owner.map_or(&self.realm.libraries, |owner| &self.realm.mods[owner].globals).clone()))
    }

    /// A closure of the code that a function was saved with. Its upvalues are yet to be filled.
    pub(super) fn make_old_function(&mut self, saved: &store::Function) -> Result<Function> {
        let proto = self.old_proto(saved)?;
        Ok(proto.instantiate(&self.environment(saved, &proto)?))
    }

    /// The same for a function that has no successor, which the modder is told of.
    fn make_unmatched_function(&mut self, saved: &store::Function) -> Result<Function> {
        let proto = self.old_proto(saved)?;
        let unit = self.realm.code.unit_of(&proto);
        if unit.is_stale {
            let name = Some(self.graph.text(saved.name))
                .filter(|name| !name.is_empty())
                .map_or(String::new(), |name| format!("`{name}` at "));
            self.stale.insert(format!("{name}{}:{}", unit.name, proto.line()));
        }
        self.make_old_function(saved)
    }

    pub(super) fn make_function(&mut self, saved: &store::Function) -> Result<Function> {
        let Some(source) = self.source(saved.source)? else {
            let model = self.realm.hosts.borrow().get(DORMANT).cloned().and_then(Value::into_function);
            let stand_in = model.expect("the simulation installs it").duplicate_host();
            stand_in.set_upvalue(1, &self.realm.vm.string(&self.graph.sources[saved.source as usize].owner));
            return Ok(stand_in);
        };
        let successor = source
            .current
            .as_ref()
            .and_then(|(unit, successors)| unit.proto((*successors.get(saved.index as usize)?)?));
        let is_known = |proto: &Proto, name| {
            self.saved_upvalue(saved, name).is_some() || self.file_variable(proto, name).is_some()
        };
        match successor.filter(|proto| proto.upvalue_names().all(|name| is_known(proto, name))) {
            Some(proto) => Ok(proto.instantiate(&self.environment(saved, proto)?)),
            None => self.make_unmatched_function(saved),
        }
    }

    pub(super) fn fill_function(&mut self, saved: &store::Function, function: &Function) -> Result {
        let graph = self.graph;
        let Some(proto) = function.proto() else {
            let upvalues = graph.pairs(saved.upvalues).map(|(name, value)| {
                Ok((self.value(name)?.as_str().map_or(Vec::new(), |name| name.bytes().into()), self.value(value)?))
            });
            let (upvalues, name) = (upvalues.collect::<Result<_>>()?, graph.string(saved.name).into());
            let sleeper = Sleeper::Function {
                source: graph.sources[saved.source as usize].clone(),
                index: saved.index,
                name,
                upvalues,
            };
            self.sleepers.insert(function.address(), (function.clone().into(), sleeper));
            return Ok(());
        };
        let assigned = self.sources.assigned.entry((proto.tag(), proto.index()));
        let assigned = assigned.or_insert_with(|| bytecode::assigned_upvalues(&proto).into()).clone();
        for (index, name) in proto.upvalue_names().enumerate() {
            let can_serve = |value: &Value| !assigned[index] || matches!(value, Value::Variable(_));
            let value = match self.file_variable(&proto, name).filter(can_serve) {
                Some(variable) => variable,
                None => self.value(self.saved_upvalue(saved, name).unwrap_or_default())?,
            };
            function.set_upvalue(
                index,
                &if can_serve(&value) { value } else { Value::Variable(self.realm.vm.variable(value)) },
            );
        }
        Ok(())
    }
}
