//! The variables that a call can see.

use super::stack::Frame;
use crate::realm::Realm;
use crate::vm::{Activation, Function, Value, Variable};

/// A kind of variable, other than globals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Locals,
    Upvalues,
    /// The top-level variables of the function's file, also those that it does not use.
    File,
}

/// Where a variable's value is.
pub(super) enum Place {
    Register(Activation, u8),
    Shared(Variable),
    /// A closure's own copy of a variable that the code never assigns.
    Copy(Function, usize),
    /// Such a variable, of a file that has run.
    Fixed(Value),
}

impl Place {
    pub fn get(&self) -> Value {
        match self {
            Self::Register(call, register) => call.get(*register),
            Self::Shared(variable) => variable.get(),
            Self::Copy(function, index) => function.upvalues().swap_remove(*index),
            Self::Fixed(value) => value.clone(),
        }
    }

    pub fn set(&self, name: &str, value: &Value) -> Result<(), String> {
        match self {
            Self::Register(call, register) => call.set(*register, value),
            Self::Shared(variable) => variable.set(value.clone()),
            Self::Copy(function, index) => function.set_upvalue(*index, value),
            Self::Fixed(_) => return Err(format!("`{name}` cannot be set, because each function has its own copy")),
        }
        Ok(())
    }
}

impl Scope {
    /// From the one whose names hide the others'.
    pub const ALL: [Self; 3] = [Self::Locals, Self::Upvalues, Self::File];

    pub fn name(self) -> &'static str {
        match self {
            Self::Locals => "Locals",
            Self::Upvalues => "Upvalues",
            Self::File => "File",
        }
    }

    /// Its variables, without those that are hidden by a later one, or that the host's rewriting of loops made.
    pub fn variables(self, realm: &Realm, Frame { call, unit, .. }: &Frame) -> Vec<(String, Place)> {
        let Some(proto) = call.function.proto() else { return Vec::new() };
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        let all: Vec<_> = match self {
            Self::Locals => {
                let mut locals: Vec<_> = proto.locals_at(call.pc).collect();
                locals.sort_by_key(|(_, register)| *register);
                locals
                    .into_iter()
                    .map(|(name, register)| (text(name), Place::Register(call.clone(), register)))
                    .collect()
            }
            Self::Upvalues => {
                let place = |(index, value)| match value {
                    Value::Variable(variable) => Place::Shared(variable),
                    _ => Place::Copy(call.function.clone(), index),
                };
                proto
                    .upvalue_names()
                    .map(text)
                    .zip(call.function.upvalues().into_iter().enumerate().map(place))
                    .collect()
            }
            Self::File => {
                let record = unit.origin.owner.map(|owner| realm.mods[owner].record.clone());
                let steps = ["files", unit.origin.path.as_str(), "variables"];
                let variables = steps.iter().fold(record, |table, step| table?.field(step).into_table());
                let place = |(name, value)| match value {
                    Value::Variable(variable) => (name, Place::Shared(variable)),
                    value => (name, Place::Fixed(value)),
                };
                variables.iter().flat_map(|table| table.named_entries()).map(place).collect()
            }
        };
        let mut visible: Vec<(String, Place)> = Vec::new();
        for (name, place) in all.into_iter().filter(|(name, _)| !name.starts_with("__for_")) {
            visible.retain(|(earlier, _)| *earlier != name);
            visible.push((name, place));
        }
        visible
    }
}
