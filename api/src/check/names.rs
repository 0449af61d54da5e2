//! Names of classes, modes, states and actions that nothing declares.

use std::collections::BTreeSet;

use tidelock_vfs::{Problem, suggest};

use super::data::similar_archetype;
use super::scripts::Script;
use super::{Subject, finding_with_help};
use crate::mistakes::unknown;
use crate::vm::mentions::Literal;

/// What an argument names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A class or an archetype, to make one of.
    Spawned,
    /// A class or a component, to look for. That of a missing mod is no error.
    Sought,
    Mode,
    /// The target of a declaration, which loading has checked.
    Patched,
    Extended,
    State,
    Action,
}

/// Takers, with the position of the argument.
const ROLES: [(&str, usize, Role); 17] = [
    ("world.spawn", 0, Role::Spawned),
    ("world.all", 0, Role::Sought),
    ("world.count", 0, Role::Sought),
    ("world.near", 2, Role::Sought),
    (":is_a", 0, Role::Sought),
    ("game.set_mode", 0, Role::Mode),
    ("world.patch", 0, Role::Patched),
    ("game.patch", 0, Role::Patched),
    ("=extends", 0, Role::Extended),
    ("=components", 0, Role::Extended),
    (":goto_state", 0, Role::State),
    (":is_in_state", 0, Role::State),
    (":action", 0, Role::Action),
    (":pressed", 0, Role::Action),
    (":triggered", 0, Role::Action),
    (":in_phase", 0, Role::Action),
    (":held_for", 0, Role::Action),
];

/// What loading declared, and what it would have if it had not broken off.
struct Known<'a> {
    subject: &'a Subject,
    classes: BTreeSet<String>,
    components: BTreeSet<String>,
    modes: BTreeSet<String>,
    actions: BTreeSet<String>,
}

impl<'a> Known<'a> {
    fn new(subject: &'a Subject) -> Self {
        let with_written = |declared: &BTreeSet<String>, declarer: &str| {
            let mut names = declared.clone();
            for script in &subject.scripts {
                let spell = |name: &str| match declarer {
                    "input.action" => name.into(),
                    _ => subject.simulation().full_name_in(script.owner, name),
                };
                names.extend(script.given_to(&[declarer]).map(|name| spell(&name.text)));
            }
            names
        };
        let declared = &subject.declared;
        Self {
            subject,
            classes: with_written(&declared.classes, "world.class"),
            components: with_written(&declared.components, "world.component"),
            modes: with_written(&declared.modes, "game.mode"),
            actions: with_written(&declared.actions, "input.action"),
        }
    }

    /// Checks a name that belongs to a mod.
    fn check_full(&self, script: &Script, written: &str, role: Role) -> Vec<Problem> {
        let (subject, data) = (self.subject, self.subject.data());
        if role == Role::Spawned && data.section(written).is_some_and(|section| section.class().is_some()) {
            return Vec::new();
        }
        let name = subject.simulation().full_name_in(script.owner, written);
        let id = name.split(':').next().unwrap_or_default();
        let home = subject.owner_named(id);
        // Any table may have such a key; if it is a class's, loading has spoken.
        if role == Role::Extended && home.is_none() {
            return Vec::new();
        }
        let mut problems = Vec::from_iter(subject.undeclared(script, id, &name, role != Role::Sought));
        let (what, known): (_, Vec<&String>) = match role {
            Role::Mode => ("mode", self.modes.iter().collect()),
            Role::Sought => ("class", self.classes.iter().chain(&self.components).collect()),
            Role::Spawned => ("class", self.classes.iter().collect()),
            _ => return problems,
        };
        let Some(home) = home.filter(|_| !known.contains(&&name)) else { return problems };
        if role == Role::Spawned && self.components.contains(&name) {
            let problem = Problem::error(format!("`{name}` is a component"));
            problems.push(problem.help("spawn a class that lists it in `components`"));
            return problems;
        }
        let archetype = similar_archetype(&data, written).filter(|_| role == Role::Spawned);
        let why = match archetype {
            Some(meant) => format!("unknown class or archetype `{written}`\nhelp: did you mean `{meant}`?"),
            None => unknown(what, &name, known.iter().map(|name| name.as_str())),
        };
        if why.contains("\nhelp: ") || !subject.declared.unfinished.contains(&home) {
            // An archetype has no mod in its name, and so may be a missing one's.
            let may_be_elsewhere =
                role == Role::Spawned && !written.contains(':') && subject.misses_a_mod(script.author);
            let is_certain = why.contains("\nhelp: ") || !may_be_elsewhere;
            problems.push(finding_with_help(is_certain, &why, &format!("mod `{id}` declares no such {what}")));
        }
        problems
    }

    /// Checks a name that any mod may declare, also one that depends on this one and is not here.
    fn check_shared(&self, script: &Script, name: &str, role: Role) -> Option<Problem> {
        let (subject, declared) = (self.subject, &self.subject.declared);
        let (what, known) = if role == Role::State { ("state", &declared.states) } else { ("action", &self.actions) };
        let mut unread = declared.unfinished.iter().flat_map(|owner| subject.scripts_of(*owner));
        if known.contains(name) || unread.any(|script| script.mentions.keys.contains(name)) {
            return None;
        }
        let message = format!("unknown {what} `{name}`");
        match suggest(name, known.iter().map(String::as_str)) {
            Some(meant) => Some(Problem::error(message).help(format!("did you mean `{meant}`?"))),
            None if subject.misses_a_mod(script.author) || !declared.unfinished.is_empty() => None,
            None => Some(Problem::warning(message).help("none of these mods declares it")),
        }
    }

    /// Whether a mod, or one that it needs, has a method of that name on objects of its own.
    fn is_own_method(&self, script: &Script, taker: &str) -> bool {
        let Some(method) = taker.strip_prefix(':') else { return false };
        let owners = self.subject.needs.of(script.owner).filter_map(|id| self.subject.owner_named(id));
        owners.flat_map(|owner| self.subject.scripts_of(owner)).any(|script| script.mentions.methods.contains(method))
    }

    fn check(&self, script: &Script, literal: &Literal) -> Vec<Problem> {
        let role = ROLES.iter().find(|(taker, position, _)| *taker == literal.taker && *position == literal.position);
        match role.filter(|_| !literal.is_protected && !self.is_own_method(script, &literal.taker)) {
            None => Vec::new(),
            Some((.., role @ (Role::State | Role::Action))) => {
                Vec::from_iter(self.check_shared(script, &literal.text, *role))
            }
            Some((.., role)) => self.check_full(script, &literal.text, *role),
        }
    }

    fn check_default_mode(&self, owner: usize) -> Option<Problem> {
        let (subject, found) = (self.subject, &self.subject.vfs.mods()[owner]);
        let name = subject.simulation().full_name_in(owner, found.manifest.default_mode.as_ref()?);
        if self.modes.iter().any(|mode| mode.eq_ignore_ascii_case(&name)) || !subject.declared.unfinished.is_empty() {
            return None;
        }
        let path = format!("{}/mod.toml", found.id);
        let line = (1..)
            .zip(subject.vfs.read_text(&path).ok()?.lines())
            .find(|(_, line)| line.contains("default_mode"))
            .map(|it| it.0);
        let why = unknown("mode", &name, self.modes.iter().map(String::as_str));
        Some(finding_with_help(true, &why, "declare it with game.mode").in_mod(&found.id).at(path, line))
    }
}

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    let known = Known::new(subject);
    for script in &subject.scripts {
        for literal in &script.mentions.literals {
            found.extend(known.check(script, literal).into_iter().map(|problem| script.place(problem, literal.line)));
        }
    }
    found.extend((0..subject.vfs.mods().len()).filter_map(|owner| known.check_default_mode(owner)));
}
