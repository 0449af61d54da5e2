//! From a Lua error to a report for the modder.

use std::rc::Rc;

use tidelock_vfs::Problem;

use super::Realm;
use crate::Stop;
use crate::code::Unit;
use crate::mistakes::split_help;
use crate::vm::{Failure, Site, Value};

const MOST_MESSAGE: usize = 4000;

/// How Luau says that something would be larger than it can make.
const TOO_LARGE: [&str; 6] = [
    "resulting string too large",
    "string length overflow",
    "memory allocation error: block too big",
    "buffer too large",
    "table overflow",
    "not enough memory",
];

pub(super) fn is_for_memory(failure: &Failure) -> bool {
    let message = failure.error.as_str().map_or(&[][..], |text| text.bytes());
    let mut places = TOO_LARGE.iter().filter_map(|words| message.strip_suffix(words.as_bytes()));
    places.any(|place| matches!(place, [] | [.., b'0'..=b'9', b':', b' ']))
}

impl Realm {
    fn places(&self, trace: &[Site]) -> Vec<(Rc<Unit>, u32)> {
        let places = trace.iter().filter_map(|site| Some((self.code.unit(site.tag)?, site.line)));
        places.filter(|(unit, _)| unit.origin.owner.is_some()).collect()
    }

    /// Gives a problem the mod, file and line of the first place that a modder can edit, and the traceback.
    fn locate(&self, mut problem: Problem, places: &[(Rc<Unit>, u32)], first: usize, context: &str) -> Problem {
        let editable = |(unit, _): &&(Rc<Unit>, u32)| unit.origin.is_file() && !unit.origin.is_library();
        if let Some((unit, line)) = places.iter().skip(first).find(editable).or(places.get(first)) {
            problem = problem.at(&unit.name, Some(*line));
            problem.mod_id = unit.origin.owner.map(|owner| self.mods[owner].id.clone());
        }
        let stale = |unit: &Unit| if unit.is_stale { " (as it was before an edit)" } else { "" };
        let calls = places.iter().map(|(unit, line)| format!("at {}:{line}{}", unit.name, stale(unit)));
        let lines: Vec<_> = calls.chain(context.lines().map(Into::into)).collect();
        if lines.is_empty() { problem } else { problem.trace(lines.join("\n")) }
    }

    /// A problem at the line that called the running host function.
    pub fn here(&self, problem: Problem) -> Problem {
        let places: Vec<_> = self.callers().take(8).collect();
        self.locate(problem.in_mod(&self.mods[self.owner()].id), &places, 0, "")
    }

    /// A problem at the innermost of some calls.
    pub fn at_trace(&self, problem: Problem, trace: &[Site]) -> Problem {
        self.locate(problem, &self.places(trace), 0, "")
    }

    /// Describes an error. Blame follows the code that failed; `owner` takes it only if there was none.
    pub fn problem_of(&self, failure: &Failure, owner: usize, context: &str) -> Problem {
        let message = match &failure.error {
            Value::String(text) => {
                String::from_utf8_lossy(&text.bytes()[..text.bytes().len().min(MOST_MESSAGE)]).into_owned()
            }
            Value::Table(table) => {
                table.field("message").to_text().unwrap_or_else(|| "the script threw a table".into())
            }
            other => format!("the script threw {}", crate::declare::describe(other)),
        };
        let places = self.places(&failure.trace);
        let prefix = |(index, (unit, line)): (usize, &(Rc<Unit>, u32))| {
            Some((index, message.strip_prefix(&format!("{}:{line}: ", unit.name))?))
        };
        let (first, text) = places.iter().enumerate().find_map(prefix).unwrap_or((0, &message));
        let (text, help) = split_help(text);
        let help = help.map(Into::into).or_else(|| self.guess_help(text, places.first()?));
        let problem = Problem { help, ..Problem::error(text).in_mod(&self.mods[owner].id) };
        let problem = self.locate(problem, &places, first, context);
        // A file that does not compile is blamed rather than the `require` of it.
        match self.files.take_mistake() {
            Some(mistake) if message.ends_with(&mistake.message) => Problem { trace: problem.trace, ..mistake },
            _ => problem,
        }
    }

    /// Reports an error, unless it only ended a callback of a mod whose suspension is reported instead. That takes
    /// time, which is the mod's.
    pub fn report(&self, failure: &Failure, owner: usize, context: &str) {
        self.vm.as_callback(owner, || {
            if is_for_memory(failure) {
                self.vm.refuse_memory(failure.trace.clone());
            } else if !self.vm.guard().is_suspended(owner) {
                self.setup.output.problem(self.problem_of(failure, owner, context));
            }
        });
    }

    /// Says that a mod is suspended for its memory, or else for its time.
    pub fn overrun(&self, owner: usize, memory: bool) -> Problem {
        let (cause, help) = if memory {
            ("used too much memory", "look for data that grows without end, or raise script_memory_mb")
        } else {
            (
                "ran for too long (timeout)",
                "look for an endless loop, spread the work with task.wait, or raise script_timeout_ms",
            )
        };
        let id = &self.mods[owner].id;
        Problem::error(format!("mod `{id}` {cause}, and is suspended until it is reloaded")).help(help).in_mod(id)
    }

    /// The suspensions that have not been reported.
    pub fn take_halts(&self) -> Vec<Problem> {
        let halts = self.vm.guard().take_halts().into_iter();
        let problems = halts.map(|halt| {
            let id = &self.mods[halt.owner].id;
            self.note_stop(Stop::Mod { mod_id: id.clone(), interrupts: halt.interrupts, memory: halt.memory });
            let places = self.places(&halt.trace);
            let first = places.iter().position(|(unit, _)| unit.origin.owner == Some(halt.owner)).unwrap_or(0);
            self.locate(self.overrun(halt.owner, halt.memory), &places, first, "").in_mod(id)
        });
        problems.collect()
    }
}
