//! What to write instead of what Luau, the sandbox or this realm lacks.

use std::rc::Rc;

use tidelock_vfs::{Problem, suggest};

use super::Realm;
use crate::code::{SyntaxError, Unit};
use crate::declare::Namespace;

/// What other Luas have and the sandbox lacks, and what to write instead.
const MISSING: [(&str, &str); 29] = [
    (
        "io.",
        "mods cannot open files: read with vfs.read, write with print, and keep state in variables, which are saved",
    ),
    ("dofile", "write require(\"./name\")"),
    ("loadfile", "write require(\"./name\"), or load(vfs.read(path))"),
    ("setfenv", "give the chunk its globals as it loads: load(source, name, \"t\", env)"),
    ("getfenv", "a mod's globals are in _G"),
    ("module", "return a table from the file"),
    ("newproxy", "use a table with a metatable"),
    ("os.execute", "mods cannot start programs"),
    ("os.exit", "write game.quit()"),
    ("os.getenv", "declare a setting in mod.toml, and read it from mod.settings"),
    ("os.remove", "mods cannot change files"),
    ("os.rename", "mods cannot change files"),
    ("os.tmpname", "mods cannot write files; variables are saved with the game"),
    ("string.dump", "functions are saved with the game, and only source can be loaded"),
    ("package.loadlib", "mods cannot load native code"),
    ("debug.sethook", "the host stops runaway scripts by itself"),
    ("debug.", "of `debug`, only traceback, info and getinfo exist"),
    ("ffi.", "mods cannot call native code; a `buffer` holds raw bytes"),
    ("jit.", "scripts are compiled to native code already"),
    ("math.type", "write x % 1 == 0 to tell whole numbers"),
    ("math.tointeger", "write math.floor(x)"),
    ("math.maxinteger", "whole numbers are exact up to 2^53"),
    ("math.mininteger", "whole numbers are exact down to -2^53"),
    ("math.mod", "write math.fmod(a, b), or a % b"),
    ("string.gfind", "write string.gmatch"),
    ("vector.new", "write vector.create(x, y, z)"),
    ("Vector3.", "write vector.create(x, y, z)"),
    ("wait", "write task.wait(seconds)"),
    ("table.setn", "a list's length is found from its contents"),
];

/// Why a script finds no `test`.
pub const ONLY_IN_TESTS: &str = "`test` is for the files in the mod's tests/ folder, which `tidelock test` runs";

/// Parts of Luau's messages and of the failing line, and what to write instead.
const REFUSALS: [(&str, &str, &str); 7] = [
    ("readonly table", ".shared", "a client only reads shared data; ask the simulation with net.send"),
    (
        "readonly table",
        "",
        "the libraries, the API, data sections and frozen tables cannot be changed; keep additions in a table of your own, or change a copy from table.clone",
    ),
    ("yield across", "", "only a task can wait: wrap the code in task.spawn(function() ... end)"),
    (
        "protected metatable",
        "_G",
        "each mod has its own globals already; a linter such as selene finds undeclared ones",
    ),
    ("protected metatable", "", "the host's objects keep their metatables; give an entity methods in its class"),
    (
        "index vector with",
        "",
        "a vector has only x, y and z, which cannot be changed: make another with vector.create, and use functions such as vector.magnitude(v)",
    ),
    ("call a table value", "vector(", "write vector.create(x, y, z)"),
];

const UNSEEN: &str = "of an entity's own fields, client.lua sees only those that its class lists in `replicate`";

/// Syntax of other Luas, and what to write instead.
const FOREIGN: [(&[&str], &str); 5] = [
    (
        &["goto ", "::"],
        "`goto` works only to a label that ends the innermost loop's body; otherwise use `break` or a function",
    ),
    (&["<const>", "<close>"], "leave out the attribute, which belongs to Lua 5.4"),
    (&["LL"], "there are no 64-bit integers; whole numbers are exact up to 2^53"),
    (&["!="], "\"not equal\" is written ~="),
    (&["<<", ">>", " & ", " | ", " ~ "], "use bit.band, bit.bor, bit.bxor, bit.lshift and bit.rshift"),
];

fn line_of(text: &str, line: u32) -> &str {
    text.lines().nth((line as usize).saturating_sub(1)).unwrap_or("")
}

/// What to write instead of a line that does not parse.
pub(super) fn syntax_help(text: &str, line: u32) -> Option<&'static str> {
    let line = line_of(text, line);
    FOREIGN.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign))).map(|(_, help)| *help)
}

/// The report for a file that does not parse.
pub fn syntax_problem(path: &str, text: &str, SyntaxError { line, message }: SyntaxError) -> Problem {
    Problem { help: syntax_help(text, line).map(Into::into), ..Problem::error(message) }.at(path, Some(line))
}

/// What to write instead of a name that the sandbox lacks.
pub fn missing_help(word: &str) -> Option<&'static str> {
    let lacks = |(name, _): &&(&str, &str)| word == *name || name.ends_with('.') && word.starts_with(name);
    MISSING.iter().find(lacks).map(|(_, help)| *help)
}

/// Whether a realm has a namespace, and a function or field in it.
fn has<C>(namespaces: &[&Namespace<C>], head: &str, field: &str) -> [bool; 2] {
    let named = || namespaces.iter().filter(|namespace| namespace.name() == head);
    let mut names = named().flat_map(|namespace| namespace.functions).map(|(signature, _)| signature.name());
    [named().next().is_some(), names.any(|name| name.trim_start_matches("get_") == field)]
}

impl Realm {
    /// Advice for an error of Luau's own, from its message and the line that failed.
    pub(super) fn guess_help(&self, message: &str, (unit, line): &(Rc<Unit>, u32)) -> Option<String> {
        let text = line_of(&unit.text, *line);
        if let Some((.., help)) =
            REFUSALS.iter().find(|(said, written, _)| message.contains(said) && text.contains(written))
        {
            return Some((*help).into());
        }
        if let Some(rest) = message.strip_prefix("attempt to call missing method '") {
            let hosts = self.hosts.borrow();
            let names = [hosts.names_in("<Entity>"), hosts.names_in("<Player>")].concat();
            let meant = suggest(rest.split('\'').next()?, names.iter().map(String::as_str));
            return meant
                .filter(|meant| !rest.starts_with(&format!("{meant}'")))
                .map(|meant| format!("did you mean `{meant}`?"));
        }
        if !message.contains("nil") {
            return None;
        }
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        let globals = &self.mods[unit.origin.owner?].globals;
        let help = words.filter(|word| !word.is_empty()).find_map(|word| {
            let (head, field) = word.split_once('.').unwrap_or((word, ""));
            unit.outline().globals.iter().find(|used| used.line == *line && used.name == head && !used.assigned)?;
            let own = globals.field(head);
            let value = if own.is_nil() { self.libraries.field(head) } else { own };
            let is_missing = value.is_nil()
                || value.as_table().is_some_and(|table| table.field(field).is_nil() && !field.is_empty());
            if let Some(help) = missing_help(word).filter(|_| is_missing) {
                return Some(format!("`{word}` does not exist here: {help}"));
            }
            if head == "test" && value.is_nil() {
                return Some(ONLY_IN_TESTS.into());
            }
            if let Some(help) = self.other_realm_help(head, field).filter(|_| is_missing) {
                return Some(help);
            }
            let names = self.hosts.borrow().names_in(head);
            if !names.is_empty() && !field.is_empty() && !names.iter().any(|name| field.starts_with(name.as_str())) {
                return suggest(field, names.iter().map(String::as_str))
                    .map(|name| format!("did you mean `{head}.{name}`?"));
            }
            let names = self.hosts.borrow().names_in("");
            value.is_nil().then(|| match suggest(head, names.iter().map(String::as_str)) {
                Some(name) => format!("there is no global `{head}`; did you mean `{name}`?"),
                None => format!("there is no global `{head}`; a local variable exists only below its declaration"),
            })
        });
        let is_of_value = ["arithmetic", "compare", "concatenate"].iter().any(|word| message.contains(word));
        let is_of_client = !self.is_simulation && !self.is_job() && is_of_value && text.contains('.');
        help.or_else(|| is_of_client.then(|| UNSEEN.into()))
    }

    /// Advice for a global, or a field of one, that only the other realm has.
    pub fn other_realm_help(&self, head: &str, field: &str) -> Option<String> {
        let field = field.split('.').next()?;
        let (sim, client) =
            (has(&crate::sim::namespaces(), head, field), has(&crate::client::namespaces(), head, field));
        if self.is_job() {
            let name = if head == "mod" { "mod.shared" } else { head };
            let is_absent = sim[0] || client[0] || head == "events" || (head, field) == ("mod", "shared");
            let help = "which sees no world: pass what it needs in its input, and act on its result in the task";
            return is_absent.then(|| format!("`{name}` does not exist in a job, {help}"));
        }
        let (here, there, place) = if self.is_simulation {
            (sim, client, "client.lua: hand it what it needs through mod.shared or player:send")
        } else {
            (client, sim, "the simulation, init.lua: ask that with net.send")
        };
        let name = if here[0] { format!("{head}.{field}") } else { head.into() };
        (there[0] && !here[0] || there[1] && !here[1]).then(|| format!("`{name}` exists only in {place}"))
    }
}
