//! Globals that nothing defines, and members that the API's tables lack.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use tidelock_vfs::{Problem, Severity, suggest};

use super::scripts::Script;
use super::{Subject, finding};
use crate::declare::{Namespace, Place};
use crate::realm::Realm;
use crate::realm::hints::{ONLY_IN_TESTS, missing_help};
use crate::vm::Table;
use crate::vm::mentions::Use;
use crate::{client, is_test_path, sim};

/// Tables that other Luas have too. A script that uses no other is a library, written for anywhere.
const STANDARD: [&str; 13] =
    ["_G", "bit", "bit32", "buffer", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"];

/// What other Luas have and the sandbox has no advice for.
const FOREIGN: [&str; 6] = ["_ENV", "arg", "warn", "os.setlocale", "math.ult", "coroutine.setcstacklimit"];

/// What can make a global from a string.
const MAKERS: [&str; 3] = ["_G", "load", "loadstring"];

/// The tables whose keys are all known, with those keys. The globals are the table with no name.
type Tables = BTreeMap<String, BTreeSet<String>>;

fn keys_of(table: &Table) -> impl Iterator<Item = String> + use<> {
    let inherited = table.metatable().and_then(|metatable| metatable.field("__index").into_table());
    let entries = table.named_entries().into_iter().chain(inherited.iter().flat_map(Table::named_entries));
    entries.map(|(key, _)| key).collect::<Vec<_>>().into_iter()
}

fn api_of<C>(realm: &Realm, namespaces: &[&Namespace<C>]) -> Tables {
    let mut tables = Tables::new();
    for (name, value) in realm.libraries.named_entries() {
        if let Some(table) = value.as_table() {
            tables.insert(name.clone(), keys_of(table).chain(realm.hosts.borrow().names_in(&name)).collect());
        }
        tables.entry(String::new()).or_default().insert(name);
    }
    for namespace in namespaces.iter().filter(|namespace| matches!(namespace.place, Place::Fields(_))) {
        let fields = namespace.functions.iter().filter_map(|(signature, _)| signature.name().strip_prefix("get_"));
        tables.entry(namespace.name().into()).or_default().extend(fields.map(Into::into));
    }
    tables
}

/// A path as the host sees it: `_G.x` is `x`.
fn plain(path: &str) -> &str {
    path.strip_prefix("_G.").unwrap_or(path)
}

/// What one mod's scripts can name.
struct Scope<'a> {
    /// For each realm.
    tables: [Tables; 2],
    /// The paths that it assigns, and whether each realm may do so.
    assigned: BTreeMap<&'a str, [bool; 2]>,
    /// Whether it makes globals whose names are worked out as it runs.
    is_open: bool,
}

impl<'a> Scope<'a> {
    fn new(subject: &'a Subject, owner: usize, api: &[Tables; 2]) -> Self {
        let (scripts, mut tables, mut assigned) =
            (subject.scripts_of(owner), api.clone(), BTreeMap::<_, [bool; 2]>::new());
        for script in scripts {
            let paths = script.mentions.uses.iter().filter(|it| it.is_assigned).map(|it| plain(&it.path));
            // Code in a string may set any name that is in it.
            let texts = script.given_to(&MAKERS).map(|it| it.text.as_str());
            let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let is_new = |word: &&str| !word.is_empty() && api.iter().all(|tables| !tables[""].contains(*word));
            for path in paths.chain(words.filter(is_new)) {
                script.realms().for_each(|realm| assigned.entry(path).or_default()[realm] = true);
            }
        }
        for (tables, realm) in tables.iter_mut().zip(&subject.realms) {
            let own = &realm.mods[owner];
            tables.insert("mod".into(), keys_of(&own.table()).collect());
            tables.insert("mod.settings".into(), subject.vfs.mods()[owner].manifest.settings.keys().cloned().collect());
            tables.entry(String::new()).or_default().extend(keys_of(&own.globals));
            // A mod may put a table of its own in the place of the API's.
            tables.retain(|name, _| !assigned.contains_key(name.split('.').next().unwrap_or(name)));
        }
        Self {
            tables,
            assigned,
            is_open: scripts.iter().any(|script| MAKERS.iter().any(|maker| script.mentions.computed.contains(*maker))),
        }
    }

    /// The shortest start of a path that a realm lacks.
    fn missing_in<'p>(&self, realm: usize, path: &'p str) -> Option<&'p str> {
        let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
        for start in ends.map(|end| &path[..end]) {
            let (table, key) = start.rsplit_once('.').unwrap_or(("", start));
            if !self.tables[realm].get(table)?.contains(key) {
                return Some(start).filter(|_| !self.assigned.get(start).is_some_and(|realms| realms[realm]));
            }
        }
        None
    }

    /// The same for all the realms that may run a script: it may take care to use each name only where it exists.
    fn missing<'p>(&self, script: &Script, path: &'p str) -> Option<&'p str> {
        let starts: Option<Vec<_>> = script.realms().map(|realm| self.missing_in(realm, path)).collect();
        starts?.into_iter().max_by_key(|start| start.len())
    }

    /// The name that `missing` is most likely a misspelling of.
    fn meant(&self, script: &Script, missing: &str) -> Option<String> {
        let (table, key) = missing.rsplit_once('.').unwrap_or(("", missing));
        let known = script.realms().filter_map(|realm| self.tables[realm].get(table)).flatten();
        let locals = script.mentions.locals.iter().filter(|_| table.is_empty());
        let own = self.assigned.keys().copied().filter(|_| table.is_empty());
        let meant = suggest(key, known.chain(locals).map(String::as_str).chain(own).filter(|name| *name != key))?;
        Some(format!("{}{meant}", &missing[..missing.len() - key.len()]))
    }

    fn describe(&self, subject: &Subject, script: &Script, used: &Use, missing: &str) -> Problem {
        let what = match missing.rsplit_once('.') {
            Some(("mod.settings", _)) => "setting",
            Some(_) => "member",
            None => "global",
        };
        let unknown = |is_certain| finding(is_certain, format!("unknown {what} `{missing}`"));
        let (head, field) = used.path.split_once('.').unwrap_or((&used.path, ""));
        if self.assigned.contains_key(missing) {
            return unknown(false).help("only the other realm sets it, and each has its own globals");
        }
        if missing == "test" {
            return unknown(script.is_run()).help(ONLY_IN_TESTS);
        }
        if let Some(help) = script.realms().find_map(|realm| subject.realms[realm].other_realm_help(head, field)) {
            return unknown(script.is_run()).help(help);
        }
        let habit = missing_help(missing).or_else(|| missing_help(&used.path));
        if let Some(help) = habit.or(FOREIGN.contains(&missing).then_some("other Luas have it, and Luau does not")) {
            return subject.unless_in_library(script, unknown(script.is_run()).help(help));
        }
        if what == "global" && script.mentions.locals.contains(missing) {
            return unknown(script.is_run())
                .help("a local variable exists only below its declaration, and in its block");
        }
        match (self.meant(script, missing), what) {
            (Some(meant), _) => unknown(what != "global" || !self.is_open).help(format!("did you mean `{meant}`?")),
            (None, "global") => unknown(script.is_run() && !self.is_open).help("no script of this mod sets it"),
            (None, "setting") => unknown(true).help("declare it under [settings] in mod.toml"),
            (None, _) => unknown(script.is_run()).help("the reference lists what the API has"),
        }
    }

    fn check(&self, subject: &Subject, script: &Script, found: &mut Vec<Problem>) {
        let uses = script.mentions.uses.iter();
        let missing: Vec<(&Use, &str)> =
            uses.filter_map(|it| Some((it, self.missing(script, plain(&it.path))?))).collect();
        // Going through `_G` is a way of asking too.
        let is_test = |(used, name): &&(&Use, &str)| {
            (used.is_tested || used.path.starts_with("_G.")) && plain(&used.path) == *name
        };
        let tested: BTreeSet<&str> = missing.iter().filter(is_test).map(|(_, name)| *name).collect();
        let versions = script.mentions.uses.iter().filter(|used| used.path == "_VERSION");
        let guards = missing.iter().filter(is_test).map(|(used, _)| *used).chain(versions);
        let guarded: Vec<_> = guards.filter_map(|used| Some(used.line..=used.guards_until?)).collect();

        let mut told = BTreeSet::new();
        for (used, name) in missing {
            let is_excused =
                used.is_protected || tested.contains(name) || guarded.iter().any(|lines| lines.contains(&used.line));
            if !is_excused && !told.contains(name) {
                let problem = self.describe(subject, script, used, name);
                // Each error needs mending where it is, but one warning says all there is to say.
                told.extend((problem.severity != Severity::Error).then_some(name));
                found.push(script.place(problem, used.line));
            }
        }
    }
}

impl Subject {
    /// Makes a note of a problem in a script that never uses the API. That is a library, whose functions for other
    /// hosts may well never be called.
    pub(super) fn unless_in_library(&self, script: &Script, problem: Problem) -> Problem {
        let is_api = |head: &str| {
            let is_table = |realm: usize| self.realms[realm].libraries.field(head).as_table().is_some();
            head == "mod" || !STANDARD.contains(&head) && (0..2).any(is_table)
        };
        let mut heads = script.mentions.uses.iter().filter_map(|it| it.path.split('.').next());
        let is_library = script.entry_of().is_none() && !heads.any(is_api);
        Problem { severity: if is_library { Severity::Note } else { problem.severity }, ..problem }
    }
}

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    let api = [api_of(&subject.realms[0], &sim::namespaces()), api_of(&subject.realms[1], &client::namespaces())];
    let mut with_test = api.clone();
    with_test[0].entry(String::new()).or_default().insert("test".into());
    with_test[0].insert("test".into(), sim::test::members().map(Into::into).collect());
    for owner in 0..subject.vfs.mods().len() {
        let (scope, scripts) = (Scope::new(subject, owner, &api), subject.scripts_of(owner));
        let scope_of_tests = LazyCell::new(|| Scope::new(subject, owner, &with_test));
        // A file that is read as text is run, if at all, with globals of its reader's choosing.
        let texts = scripts.iter().flat_map(|script| script.given_to(&["vfs.read"]));
        let texts: BTreeSet<_> =
            texts.filter_map(|path| subject.vfs.find(&subject.simulation().asset_path_in(owner, &path.text))).collect();
        for script in scripts.iter().filter(|script| script.is_run() || !texts.contains(script.path.as_str())) {
            if is_test_path(&script.path) { &scope_of_tests } else { &scope }.check(subject, script, found);
        }
    }
}
