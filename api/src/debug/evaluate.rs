//! Running what the user types.
//!
//! It becomes an ordinary chunk of the mod, with copies of the variables that it names, and those that it changes are
//! copied back. So a function that it leaves in the game can be saved, and loaded without the debugger.

use std::rc::Rc;

use super::Debugger;
use super::scopes::{Place, Scope};
use super::stack::Frame;
use super::values::{self, Shown};
use crate::code::compile;
use crate::realm::Realm;
use crate::vm::{Deferred, Function, Value, syntax};

/// What errors call the chunk.
const NAME: &str = "debugger";

pub(super) const TOO_COSTLY: &str = "it ran for over a second, or used over 256 MiB, and was stopped";

/// Where code is evaluated: in a call, or else among the console's globals.
#[derive(Clone)]
pub(super) struct Context {
    pub realm: Rc<Realm>,
    pub frame: Option<Frame>,
}

impl Context {
    fn owner(&self) -> usize {
        self.frame.as_ref().and_then(|frame| frame.unit.origin.owner).unwrap_or(self.realm.mods.len() - 1)
    }

    /// Calls a function, within the debugger's limits.
    pub fn call(&self, function: &Function, arguments: &[Value]) -> Result<Vec<Value>, String> {
        let (realm, vm) = (&self.realm, &self.realm.vm);
        // The numbers that `tostring` gives out are part of the game, so it is given a copy to write in.
        let serials = realm.serials.replace(vm.table());
        serials.entries().for_each(|(object, serial)| realm.serials.borrow().set(&object, serial));
        let _restore = Deferred(|| _ = realm.serials.replace(serials.clone()));
        let outcome = vm.bounded(|| vm.as_owner(self.owner(), || vm.call(function, arguments))).ok_or(TOO_COSTLY)?;
        outcome.map_err(|failure| {
            let text = values::as_text(realm, &failure.error);
            text.strip_prefix(&format!("{NAME}:1: ")).unwrap_or(&text).to_owned()
        })
    }

    /// Runs a chunk among the call's globals.
    pub fn run_chunk(&self, text: &str, arguments: &[Value]) -> Result<Vec<Value>, String> {
        let globals = self.frame.as_ref().map(|frame| frame.call.function.env());
        self.call(&self.realm.compile_string(self.owner(), NAME, text, globals)?, arguments)
    }

    /// The variables whose names are in some code.
    fn variables_in(&self, code: &str) -> Vec<(String, Place)> {
        let words: Vec<_> = syntax::tokens(code.as_bytes()).into_iter().filter_map(|token| code.get(token)).collect();
        let mut found: Vec<(String, Place)> = Vec::new();
        if let Some(frame) = &self.frame {
            for (name, place) in Scope::ALL.into_iter().flat_map(|scope| scope.variables(&self.realm, frame)) {
                if words.contains(&name.as_str()) && found.iter().all(|(inner, _)| *inner != name) {
                    found.push((name, place));
                }
            }
        }
        found
    }

    /// Runs statements as if they were in the call.
    fn run(&self, code: &str) -> Result<Vec<Value>, String> {
        compile(&code.into(), false).map_err(|error| error.message)?;
        let variables = self.variables_in(code);
        let names = variables.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(",");
        let before: Vec<_> = variables.iter().map(|(_, place)| place.get()).collect();
        let head = if names.is_empty() { String::new() } else { format!("local {names}=... ") };
        let chunk = format!("{head}return function(...) {code}\nend, function() return {names} end");
        let [Value::Function(body), Value::Function(read)] = &self.run_chunk(&chunk, &before)?[..] else {
            return Err("this is not Lua that can be evaluated".into());
        };
        let results = self.call(body, &self.frame.as_ref().map(|frame| frame.call.varargs()).unwrap_or_default());
        for (((name, place), before), after) in variables.iter().zip(&before).zip(self.call(read, &[])?) {
            if !after.is(before) {
                place.set(name, &after)?;
            }
        }
        results
    }

    /// The first value of an expression.
    pub fn value_of(&self, expression: &str) -> Result<Value, String> {
        Ok(self.run(&format!("return {expression}"))?.into_iter().next().into())
    }
}

impl Debugger {
    /// Evaluates an expression or, if `may_be_statements`, any Lua. With no frame it sees what the console's `lua` does.
    pub fn evaluate(&self, frame: Option<u32>, code: &str, may_be_statements: bool) -> Result<Shown, String> {
        let context = match frame {
            Some(frame) => self.handles.get(frame)?.0,
            None => {
                let realm = self.realm(true).or_else(|| self.realm(false));
                Context { realm: realm.ok_or("no script has loaded yet")?, frame: None }
            }
        };
        context.realm.vm.aside(|| {
            let expression = format!("return {code}");
            let is_expression = !may_be_statements || compile(&expression.as_str().into(), false).is_ok();
            let results = context.run(if is_expression { &expression } else { code })?;
            Ok(match &results[..] {
                [value] => self.show(&context, String::new(), value),
                all => {
                    let texts: Vec<_> =
                        all.iter().take(100).map(|value| values::in_brief(&context.realm, value, 0)).collect();
                    Shown { value: texts.join(", "), ..Shown::default() }
                }
            })
        })
    }
}
