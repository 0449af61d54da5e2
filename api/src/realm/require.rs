//! `require`, and running files.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_vfs::{Problem, normalize, suggest};

use super::Realm;
use super::hints::{missing_help, syntax_help};
use crate::code::{Origin, SyntaxError, Unit};
use crate::declare::{Result, bind, namespace};
use crate::vm::{Deferred, Failure, Function, Table, Value};

const LIBRARIES: [&str; 10] = ["bit", "bit32", "buffer", "coroutine", "debug", "math", "os", "string", "table", "utf8"];

/// The state of `require`.
#[derive(Default)]
pub struct Files {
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
        self.code.load(&self.vm, origin.clone(), name.clone(), text.clone(), false).map_err(
            |SyntaxError { line, message }| {
                let problem = Problem { help: syntax_help(&text, line).map(Into::into), ..Problem::error(message) };
                problem.at(name, Some(line)).in_mod(&self.mods[origin.owner.unwrap_or(0)].id)
            },
        )
    }

    /// Compiles a string for the calling mod. The function sees `env`, or else that mod's globals.
    pub fn compile_string(&self, owner: usize, name: &str, text: &str, env: Option<Table>) -> Result<Function> {
        let origin = Origin { owner: Some(owner), path: format!("={name}") };
        match self.code.load(&self.vm, origin, name.into(), text.into(), false) {
            Ok(unit) => Ok(unit.main().instantiate(&env.unwrap_or_else(|| self.mods[owner].globals.clone()))),
            Err(SyntaxError { line, message }) => {
                let help = syntax_help(text, line).map_or(String::new(), |help| format!("\nhelp: {help}"));
                Err(format!("{name}:{line}: {message}{help}"))
            }
        }
    }

    /// The script at a path with no ending. A library file is run once for each mod that asks for it.
    fn find_script(&self, asking: usize, path: &str) -> Option<Origin> {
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
        let run =
            self.hosts.borrow().get("<require>").cloned().and_then(Value::into_function).expect("it is installed");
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

    fn run_file(&self, origin: &Origin, asked_as: &str) -> Result<Value> {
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

    /// The script that a name means to the file that called the running host function.
    pub fn resolve(&self, name: &str) -> Result<Origin> {
        let asking = self.calling_mod();
        let file = self.callers().find(|(unit, _)| unit.origin.is_file()).map(|(unit, _)| unit.name.clone());
        let file = file.unwrap_or_else(|| format!("{}/init.lua", self.mods[asking].id));
        self.resolve_in(asking, &file, name)
    }

    /// Whether `require` can answer a name without a file.
    pub fn is_provided(&self, owner: usize, name: &str) -> bool {
        let package = self.mods[owner].record.child("package");
        let holds = |table| package.field(table).into_table().is_some_and(|table| table.field(name).is_true());
        LIBRARIES.contains(&name) || holds("loaded") || holds("preload")
    }

    /// The script that `require(name)` means in a file of the mod `asking`.
    pub fn resolve_in(&self, asking: usize, file: &str, name: &str) -> Result<Origin> {
        let (root, folder) =
            (file.split('/').next().unwrap_or(""), file.rsplit_once('/').map_or("", |(folder, _)| folder));
        let name = &name.replace('\\', "/");
        let path = if name.starts_with("./") || name.starts_with("../") {
            format!("{folder}/{name}")
        } else if let Some(path) = name.strip_prefix('@').filter(|_| !name.starts_with("@std/")) {
            let (id, rest) = path.split_once('/').unwrap_or((path, ""));
            let owner = self.owner_named(&id.to_lowercase());
            let is_waiting = |owner: &usize| *owner > self.owner() && self.is_declaring();
            if owner.filter(|owner| !is_waiting(owner)).is_none() {
                return Err(format!(
                    "mod `{id}` is not loaded before this one\nhelp: add it to [dependencies] in mod.toml"
                ));
            }
            let entry = if self.is_simulation { "init" } else { "client" };
            format!("{id}/{}", if rest.is_empty() { entry } else { rest })
        } else if name.starts_with('@') {
            name.clone()
        } else if name.ends_with(".lua") && self.setup.vfs.exists(&format!("{root}/{name}")) {
            format!("{root}/{name}")
        } else {
            format!("{root}/{}", name.replace('.', "/"))
        };
        let path = normalize(&path)
            .ok_or_else(|| format!("{name:?} leaves its mod\nhelp: write require(\"@other_mod/file\")"))?;
        self.find_script(asking, &path).ok_or_else(|| {
            let (folder, stem) = path.rsplit_once('/').unwrap_or((&path, ""));
            let near = self.setup.vfs.list(folder);
            let stems = near.iter().filter_map(|file| file.rsplit('/').next()?.strip_suffix(".lua"));
            let help = suggest(stem, stems).map(|stem| format!("did you mean `{stem}`?"));
            let help = help.or_else(|| missing_help(&format!("{name}.")).map(Into::into));
            let help = help.map_or(String::new(), |help| format!("\nhelp: {help}"));
            format!("module {name:?} not found: there is no {path}.lua{help}")
        })
    }
}

namespace!(
    /// Loading files.
    pub static REQUIRE: Namespace<Realm> = Functions("");

    /// Runs a script once, and returns what it returned. The name is `"./near"`, `"lib.json"` (from the mod's root),
    /// `"@other_mod"`, `"@other_mod/file"` or `"@std/name"`.
    fn require(realm: &Realm, name: String) -> Result<Value> {
        let package = realm.mods[realm.calling_mod()].record.child("package");
        let is_bare = !name.starts_with(['.', '@']);
        let known = |table: &str| {
            package.field(table).into_table().filter(|_| is_bare).map_or(Value::Nil, |table| table.field(&name))
        };
        if known("loaded").is_true() {
            return Ok(known("loaded"));
        }
        let result = match (known("preload"), realm.resolve(&name)) {
            (Value::Function(loader), _) => {
                realm.vm.call_through(&loader, &[realm.vm.string(&name)]).into_iter().next().into()
            }
            (_, Err(_)) if LIBRARIES.contains(&name.as_str()) => return Ok(realm.libraries.field(&name)),
            (_, origin) => realm.run_file(&origin?, &name)?,
        };
        let result = if result == Value::Bool(true) && known("loaded").is_true() { known("loaded") } else { result };
        if let Some(loaded) = package.field("loaded").into_table().filter(|loaded| is_bare && !loaded.is_frozen()) {
            loaded.set_field(&name, result.clone());
        }
        Ok(result)
    }
);

pub(super) fn install(realm: &Rc<Realm>) {
    let run = bind(realm, "require", |realm, call| {
        let owner = call.argument(0).as_number().map(|owner| owner as usize).filter(|owner| *owner < realm.mods.len());
        let path = call.argument(1).to_text().unwrap_or_default();
        realm
            .run_file(&Origin { owner, path: path.clone() }, path.trim_end_matches(".lua"))
            .map(|result| call.give(result))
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
