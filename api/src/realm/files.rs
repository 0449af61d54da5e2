//! Finding, compiling and running files.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_vfs::Problem;

use super::Realm;
use super::hints::{syntax_help, syntax_problem};
use crate::code::{Origin, Unit};
use crate::declare::{Result, bind};
use crate::vm::{Deferred, Failure, Function, Table, Value};

/// The files of a realm that are running, or that ran late.
#[derive(Default)]
pub(super) struct Files {
    /// The files whose top-level code is running, outermost first, with their records.
    running: RefCell<Vec<(Rc<Unit>, Table)>>,
    /// The last file that could not be read or compiled.
    mistake: RefCell<Option<Problem>>,
    /// The files first required during play, in order.
    late: RefCell<Vec<Origin>>,
}

impl Files {
    pub fn take_mistake(&self) -> Option<Problem> {
        self.mistake.take()
    }
}

impl Realm {
    /// Runs a chunk of the host's own, and returns its results.
    pub fn host_chunk(&self, name: &str, text: &str) -> Vec<Value> {
        let origin = Origin { owner: None, path: format!("={name}") };
        let unit = self.code.load(&self.vm, origin, name.into(), text.into(), false).expect("the host's Lua compiles");
        self.vm.call(&unit.main().instantiate(&self.libraries), &[]).ok().expect("the host's Lua runs")
    }

    /// The path of a file in the virtual file system, or the name of other code.
    pub fn name_of(&self, origin: &Origin) -> String {
        match origin.owner {
            Some(owner) if origin.is_file() && !origin.is_library() => {
                format!("{}/{}", self.mods[owner].id, origin.path)
            }
            _ => origin.path.trim_start_matches('=').into(),
        }
    }

    /// Compiles a file as it is now.
    pub fn compile_file(&self, origin: &Origin) -> std::result::Result<Rc<Unit>, Problem> {
        let name = self.name_of(origin);
        let text: Arc<str> = match &self.job {
            Some(job) => job.script(&name)?,
            None => self.setup.vfs.read_text(&name)?.into(),
        };
        let name = self.setup.vfs.find(&name).map_or(name.clone(), Into::into);
        let loaded = self.code.load(&self.vm, origin.clone(), name.clone(), text.clone(), false);
        loaded.map_err(|error| syntax_problem(&name, &text, error).in_mod(&self.mods[origin.owner.unwrap_or(0)].id))
    }

    /// Compiles a string for the calling mod. The function sees `env`, or else that mod's globals.
    pub fn compile_string(&self, owner: usize, name: &str, text: &str, env: Option<Table>) -> Result<Function> {
        let origin = Origin { owner: Some(owner), path: format!("={name}") };
        match self.code.load(&self.vm, origin, name.into(), text.into(), false) {
            Ok(unit) => Ok(unit.main().instantiate(&env.unwrap_or_else(|| self.mods[owner].globals.clone()))),
            Err(error) => {
                let help = syntax_help(text, error.line).map_or(String::new(), |help| format!("\nhelp: {help}"));
                Err(format!("{name}:{}: {}{help}", error.line, error.message))
            }
        }
    }

    /// The script at a path with no ending. A library file is run once for each mod that asks for it.
    pub(super) fn find_script(&self, asking: usize, path: &str) -> Option<Origin> {
        let endings = [".lua", ".luau", "/init.lua", "/init.luau", ""].map(|ending| format!("{path}{ending}"));
        endings.iter().find_map(|path| self.script_at(asking, path))
    }

    /// The script at a whole path.
    pub fn script_at(&self, asking: usize, path: &str) -> Option<Origin> {
        let path = Some(self.setup.vfs.find(path)?.to_lowercase());
        let path = path.filter(|path| path.ends_with(".lua") || path.ends_with(".luau"))?;
        match path.split_once('/')? {
            ("@std", _) => Some(Origin { owner: Some(asking), path }),
            (id, rest) => Some(Origin { owner: Some(self.owner_named(id)?), path: rest.into() }),
        }
    }

    /// Runs a mod's `init` or `client`, if it has one.
    pub(super) fn load_entry(&self, owner: usize, file: &str) -> std::result::Result<(), Problem> {
        let origin = self.find_script(owner, &format!("{}/{file}", self.mods[owner].id));
        let Some(origin) = origin.filter(|origin| !origin.path.contains('/')) else { return Ok(()) };
        self.load_file(&origin).map_err(|problem| {
            // The mod that could not load is the one to leave out, whoever's code failed.
            problem.in_mod(&self.mods[owner].id)
        })
    }

    /// Runs the setup's file of tests, if it is this mod's.
    pub(super) fn load_tests(&self, owner: usize) -> std::result::Result<(), Problem> {
        let rig = self.setup.test.as_ref().filter(|rig| self.is_simulation && rig.mod_id() == self.mods[owner].id);
        let Some(origin) = rig.and_then(|rig| self.script_at(owner, rig.file())) else { return Ok(()) };
        self.load_file(&origin).map_err(|problem| problem.in_mod(&self.mods[owner].id))
    }

    /// Runs a file that has not run yet, from outside any script.
    pub fn load_file(&self, origin: &Origin) -> std::result::Result<(), Problem> {
        self.try_file(origin).map(drop).map_err(|failure| self.problem_of(&failure, origin.owner.unwrap_or(0), ""))
    }

    /// The same, with what the file returned or threw.
    pub fn try_file(&self, origin: &Origin) -> std::result::Result<Value, Failure> {
        let owner = origin.owner.unwrap_or(0);
        let run = self.host_function("require");
        let arguments = [Value::Number(owner as f64), self.vm.string(&origin.path)];
        let results = self.enter(owner, || self.vm.call(&run, &arguments)).transpose()?;
        Ok(results.into_iter().flatten().next().into())
    }

    /// The files first required during play, which a restore must require again.
    pub fn late_files(&self) -> Vec<Origin> {
        self.files.late.borrow().clone()
    }

    /// Counts a file among [`Realm::late_files`] although it has not run.
    pub fn keep_late_file(&self, origin: Origin) {
        self.files.late.borrow_mut().push(origin);
    }

    /// The list that holds what top-level code declares now.
    pub fn declarations(&self) -> Table {
        let running = self.files.running.borrow();
        let late = running.last().filter(|_| self.baseline.borrow().is_some());
        late.map_or(&self.mods[self.owner()].record, |(_, record)| record).child("declared")
    }

    /// Runs a file from a host function, unless it has run, and returns what it returned.
    pub(super) fn run_file(&self, origin: &Origin, asked_as: &str) -> Result<Value> {
        let owner = origin.owner.unwrap_or(0);
        self.visit(owner);
        let files = self.mods[owner].record.child("files");
        if let Value::Table(record) = files.field(&origin.path) {
            return Ok(record.field("result"));
        }
        let running = self.files.running.borrow().iter().map(|(unit, _)| unit.clone()).collect::<Vec<_>>();
        if let Some(start) = running.iter().position(|unit| unit.origin == *origin) {
            let ring: Vec<_> =
                running[start..].iter().chain([&running[start]]).map(|unit| unit.name.as_str()).collect();
            return Err(format!(
                "these files require each other: {}\nhelp: move what they share to a third file",
                ring.join(" -> ")
            ));
        }
        let unit = self.compile_file(origin).map_err(|problem| {
            let message = format!("{}:{}: {}", self.name_of(origin), problem.line.unwrap_or(1), problem.message);
            self.files.mistake.replace(Some(problem));
            message
        })?;

        let is_late = !self.is_loading() && self.baseline.borrow().is_some();
        let _extend = Deferred(|| {
            if is_late {
                self.extend_baseline();
                self.arm_declared_timers();
            }
        });
        let record = self.while_loading(|| {
            let record = self.vm.table();
            self.files.running.borrow_mut().push((unit.clone(), record.clone()));
            let _leave = Deferred(|| _ = self.files.running.borrow_mut().pop());
            let main = unit.main().instantiate(&self.mods[owner].globals);
            let run = || self.vm.call_through(&main, &[self.vm.string(asked_as)]);
            let result = if origin.is_library() { run() } else { self.vm.as_owner(owner, run) }.into_iter().next();
            record.set_field("result", result.filter(|result| !result.is_nil()).unwrap_or(Value::Bool(true)));
            record
        });
        files.set_field(&origin.path, record.clone());
        self.mods[owner].files.borrow_mut().push(unit);
        if self.baseline.borrow().is_some() {
            self.files.late.borrow_mut().push(origin.clone());
        }
        Ok(record.field("result"))
    }
}

pub(super) fn install(realm: &Rc<Realm>) {
    let run = bind(realm, "require", |realm, call| {
        let owner = call.argument(0).as_number().map(|owner| owner as usize).filter(|owner| *owner < realm.mods.len());
        let origin = Origin { owner, path: call.argument(1).to_text().unwrap_or_default() };
        realm.run_file(&origin, origin.path.trim_end_matches(".lua")).map(|result| call.give(result))
    });
    realm.hosts.borrow_mut().add("<require>", run.into());

    // Each file ends by passing this a closure over its variables.
    let note_variables = bind(realm, "__variables", |realm, call| {
        let closure = call.argument(0).into_function();
        let proto = closure.as_ref().and_then(Function::proto);
        if let (Some(closure), Some(proto), Some((_, record))) = (&closure, proto, realm.files.running.borrow().last())
        {
            let variables = record.child("variables");
            proto
                .upvalue_names()
                .zip(closure.upvalues())
                .for_each(|(name, value)| variables.set(&realm.vm.string(name), value));
        }
        Ok(())
    });
    realm.libraries.set_field("__variables", note_variables);
}
