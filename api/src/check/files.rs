//! Scripts and assets that are asked for and are not there.

use tidelock_vfs::data::Level;
use tidelock_vfs::{Problem, Severity};

use super::scripts::Script;
use super::{ABOUT_PATHS, Subject, finding_with_help};
use crate::vm::mentions::Literal;

/// What takes the path of a file.
const READERS: [&str; 3] = ["vfs.read", "data.load", "world.load_level"];

fn check_require(subject: &Subject, script: &Script, name: &str) -> Vec<Problem> {
    let other = name.strip_prefix('@').and_then(|path| path.split(['/', '\\']).next()).map(str::to_lowercase);
    let other = other.filter(|id| id != "std");
    let undeclared = other.as_ref().and_then(|id| subject.undeclared(script, id, name, true));
    if other.is_some_and(|id| subject.owner_named(&id).is_none()) {
        return undeclared.into_iter().collect();
    }
    let failures: Option<Vec<String>> = script
        .realms()
        .map(|realm| &subject.realms[realm])
        .map(|realm| {
            realm.resolve_in(script.owner, &script.path, name).err().filter(|_| !realm.is_provided(script.owner, name))
        })
        .collect();
    let missing = failures.and_then(|failures| failures.into_iter().next()).map(|why| {
        let mut uses = subject.scripts_of(script.owner).iter().flat_map(|script| &script.mentions.uses);
        let is_bare = !name.starts_with(['.', '@']);
        let may_preload = is_bare && uses.any(|it| it.path.starts_with("package.preload"));
        let problem =
            finding_with_help(!may_preload, &why, "a name starts at the mod's root, or with ./ beside this file");
        if is_bare && !why.contains("did you mean") { subject.unless_in_library(script, problem) } else { problem }
    });
    undeclared.into_iter().chain(missing).collect()
}

fn check_asset(subject: &Subject, script: &Script, asked: &Literal) -> Option<Problem> {
    let (realm, vfs) = (subject.simulation(), &subject.vfs);
    let level = (asked.taker == "world.load_level").then(|| subject.level_of(script, asked));
    let path = level.clone().and_then(Result::ok).unwrap_or_else(|| realm.asset_path_in(script.owner, &asked.text));
    let first = asked.text.split(['/', '\\']).next()?.to_lowercase();
    let looks_first = script.given_to(&["vfs.exists"]).any(|it| it.text == asked.text);
    let is_optional = asked.is_tested || looks_first;
    if vfs.exists(&path) {
        return realm.owner_named(&first).and_then(|_| subject.undeclared(script, &first, &asked.text, !is_optional));
    }
    if realm.owner_named(&first).is_none() && subject.needs.declares(script.author, &first) {
        return None;
    }
    if let Some(Err(problem)) = level {
        return Some(problem);
    }
    let help = vfs.read(&path).err()?.help;
    let severity = match (is_optional, &help) {
        (false, _) => Severity::Error,
        (true, Some(_)) if !looks_first => Severity::Warning,
        (true, _) => Severity::Note,
    };
    let help = help.unwrap_or_else(|| ABOUT_PATHS.into());
    Some(Problem { severity, ..Problem::error(format!("there is no file `{}`", asked.text)).help(help) })
}

impl Subject {
    /// The path of the level that a script asks for.
    pub(super) fn level_of(&self, script: &Script, asked: &Literal) -> Result<String, Problem> {
        Level::find(&self.vfs, &asked.text, [self.vfs.mods()[script.owner].id.as_str()].into_iter())
    }
}

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    for script in &subject.scripts {
        for name in script.given_to(&["require", "jobs.run"]).filter(|name| !name.is_protected) {
            found.extend(check_require(subject, script, &name.text).into_iter().map(|it| script.place(it, name.line)));
        }
        for path in script.given_to(&READERS).filter(|path| !path.is_protected) {
            found.extend(check_asset(subject, script, path).map(|problem| script.place(problem, path.line)));
        }
    }
}
