//! Every script of the mods, and the realms that run it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_vfs::{Problem, Vfs};

use crate::code::{compile, lua_habits};
use crate::is_test_path;
use crate::realm::Realm;
use crate::realm::hints::syntax_problem;
use crate::vm::mentions::{Literal, Mentions, mentions};

/// In a comment, this marks a line whose mistake is meant.
const ALLOW: &str = "check: allow";

/// The file that each realm starts from.
const ENTRIES: [&str; 2] = ["init", "client"];

/// A script that compiles.
pub struct Script {
    /// Its `MOD_ID/PATH`.
    pub path: String,
    /// The mod whose globals and bare names it has.
    pub owner: usize,
    /// The mod that it comes from, which an override makes another.
    pub author: usize,
    pub mentions: Mentions,
    /// Whether the simulation is known to run it, and whether the client is.
    pub runs_in: [bool; 2],
    author_id: String,
    text: Arc<str>,
}

impl Script {
    /// Puts a problem on one of its lines.
    pub fn place(&self, problem: Problem, line: u32) -> Problem {
        problem.in_mod(&self.author_id).at(&self.path, Some(line))
    }

    pub fn is_run(&self) -> bool {
        self.runs_in.contains(&true)
    }

    /// The realms that may run it: both, if neither is known to.
    pub fn realms(&self) -> impl Iterator<Item = usize> + Clone {
        (0..2).filter(|realm| self.runs_in[*realm] || !self.is_run())
    }

    /// The realm that starts from it.
    pub fn entry_of(&self) -> Option<usize> {
        let (stem, _) = self.path.split_once('/')?.1.rsplit_once('.')?;
        ENTRIES.iter().position(|entry| stem.eq_ignore_ascii_case(entry))
    }

    /// Whether it is among the mod's tests, and uses `test`. Other scripts there may be for another runner.
    fn declares_tests(&self) -> bool {
        is_test_path(&self.path) && self.mentions.uses.iter().any(|it| it.path.split('.').next() == Some("test"))
    }

    /// The strings that it gives first to any of `takers`.
    pub fn given_to<'a>(&'a self, takers: &'a [&str]) -> impl Iterator<Item = &'a Literal> {
        self.mentions.literals.iter().filter(|it| it.position == 0 && takers.contains(&it.taker.as_str()))
    }

    /// The lines that are marked with [`ALLOW`], at their end or just above.
    pub fn allowed_lines(&self) -> impl Iterator<Item = u32> {
        (1..).zip(self.text.lines()).filter_map(|(number, line)| {
            let (code, _) = line.split_once("--").filter(|(_, comment)| comment.contains(ALLOW))?;
            Some(number + u32::from(code.trim().is_empty()))
        })
    }
}

fn scripts_under(vfs: &Vfs, folder: &str, paths: &mut Vec<String>) {
    for path in vfs.list(folder) {
        if path.ends_with('/') {
            scripts_under(vfs, &path, paths);
        } else if [".lua", ".luau"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
            paths.push(path);
        }
    }
}

fn compiled_text(vfs: &Vfs, path: &str) -> Result<Arc<str>, Problem> {
    let text: Arc<str> = vfs.read_text(path)?.into();
    compile(&text, true).map_err(|error| syntax_problem(path, &text, error))?;
    Ok(text)
}

/// Returns the scripts that compile, by owner, and an error for each other one.
pub fn read_all(realms: &[Rc<Realm>; 2]) -> (Vec<Script>, Vec<Problem>) {
    let (vfs, mut scripts, mut problems) = (&realms[0].setup.vfs, Vec::new(), Vec::new());
    for (owner, found) in vfs.mods().iter().enumerate() {
        let mut paths = Vec::new();
        scripts_under(vfs, &found.id, &mut paths);
        for path in paths {
            let within = path[found.id.len() + 1..].to_lowercase();
            let target = within.strip_prefix("overrides/");
            // An override that has won is read in its target's place. Any other never runs, and need only compile.
            if target.is_some_and(|target| vfs.provider(target) == Some(&found.id)) {
                continue;
            }
            let author_id = vfs.provider(&path).unwrap_or(&found.id).to_owned();
            match compiled_text(vfs, &path) {
                Err(problem) => problems.push(problem.in_mod(author_id)),
                Ok(_) if target.is_some() => {}
                Ok(text) => {
                    let author = realms[0].owner_named(&author_id).unwrap_or(owner);
                    let mentions = mentions(&lua_habits(text.as_bytes()));
                    scripts.push(Script { path, owner, author, mentions, runs_in: [false; 2], author_id, text });
                }
            }
        }
    }
    let catchers = scripts.iter().flat_map(|script| script.mentions.catchers.clone()).collect();
    scripts.iter_mut().for_each(|script| script.mentions.protect(&catchers));
    realms.iter().enumerate().for_each(|(index, realm)| follow_requires(&mut scripts, index, realm));
    (scripts, problems)
}

/// Marks the scripts that a realm has run, and all that those can require.
fn follow_requires(scripts: &mut [Script], index: usize, realm: &Realm) {
    let places: BTreeMap<String, usize> = scripts.iter().map(|it| it.path.to_lowercase()).zip(0..).collect();
    let is_start = |it: &&Script| it.entry_of() == Some(index) || realm.is_simulation && it.declares_tests();
    let mut waiting: Vec<String> = scripts.iter().filter(is_start).map(|it| it.path.clone()).collect();
    for found in &realm.mods {
        waiting.extend(found.files.borrow().iter().map(|unit| unit.name.clone()));
    }
    while let Some(path) = waiting.pop() {
        let Some(script) = places.get(&path.to_lowercase()).map(|place| &mut scripts[*place]) else { continue };
        if !std::mem::replace(&mut script.runs_in[index], true) {
            let names = script.given_to(&["require"]);
            let origins = names.filter_map(|name| realm.resolve_in(script.owner, &script.path, &name.text).ok());
            waiting.extend(origins.map(|origin| realm.name_of(&origin)));
        }
    }
}
