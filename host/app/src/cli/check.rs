//! `tidelock check`.

use serde_json::json;
use tidelock_api::Limits;
use tidelock_vfs::{Catalog, Plan, Problem, Selection, Severity};

use super::args::ModArgs;
use super::{print_rows, to_stdout};
use crate::console::shadow_warnings;
use crate::launch::scan;
use crate::voice::{Voice, counted};
use crate::{Config, Error};

/// A file or a data key that several mods set.
struct Contest {
    kind: &'static str,
    name: String,
    /// In load order, so the winner last.
    mods: Vec<String>,
}

#[derive(Default)]
pub(super) struct Findings {
    /// None if no mod could be selected.
    pub plan: Option<Plan>,
    pub problems: Vec<Problem>,
    contests: Vec<Contest>,
}

pub(super) fn run(args: &ModArgs, as_json: bool, config: &Config, voice: &Voice) -> Result<(), Error> {
    let findings = match args.choose(config) {
        Ok(chosen) => Findings::gather(&scan(&config.mods_dirs), chosen.names),
        Err(problems) => Findings { problems, ..Findings::default() },
    };
    let printed = if as_json { findings.print_json() } else { findings.print(voice) };
    printed.map_err(|problem| voice.fail(problem))?;
    let problems: Vec<_> = findings.problems.into_iter().filter(|it| it.severity == Severity::Error).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error::new(problems)) }
}

/// The named mods; if some cannot load, the others.
fn select(catalog: &Catalog, mut named: Vec<String>, problems: &mut Vec<Problem>) -> Option<Plan> {
    let select = |named: &[String]| catalog.select(&Selection { named: named.to_vec(), ..Selection::default() });
    select(&named).map_err(|causes| problems.extend(causes)).ok().or_else(|| {
        named.retain(|name| select(std::slice::from_ref(name)).is_ok());
        select(&named).ok().filter(|_| !named.is_empty())
    })
}

impl Findings {
    pub fn gather(catalog: &Catalog, named: Vec<String>) -> Self {
        let mut problems = catalog.problems().to_vec();
        let Some(plan) = select(catalog, named, &mut problems) else { return Self { problems, ..Self::default() } };
        for problem in &plan.problems {
            // A game can go on without these, but not as their authors meant.
            let is_skip = plan.skipped.iter().any(|skipped| Some(&skipped.id) == problem.mod_id.as_ref());
            let is_error = is_skip || problem.message.starts_with(tidelock_vfs::IDLE_OVERRIDE);
            problems.push(Problem {
                severity: if is_error { Severity::Error } else { problem.severity },
                ..problem.clone()
            });
        }
        let checked = tidelock_api::check(&plan.vfs, Limits::default());
        problems.extend(checked.problems);
        problems.extend(shadow_warnings(checked.console, &plan));
        let place = |id: &Option<String>| plan.vfs.mods().iter().position(|it| Some(&it.id) == id.as_ref());
        problems.sort_by_cached_key(|it| (place(&it.mod_id), it.file.clone(), it.line));

        let lists = [("file", plan.vfs.contested()), ("key", checked.contested_keys)];
        let contests = lists
            .into_iter()
            .flat_map(|(kind, list)| list.into_iter().map(move |(name, mods)| Contest { kind, name, mods }));
        Self { contests: contests.collect(), plan: Some(plan), problems }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    fn mod_ids(&self) -> Vec<&str> {
        self.plan.iter().flat_map(|plan| plan.vfs.mods()).map(|it| it.id.as_str()).collect()
    }

    fn print(&self, voice: &Voice) -> Result<(), Problem> {
        voice.quote_from(self.plan.as_ref().map(|plan| plan.vfs.clone()));
        voice.problems(&self.problems);
        let mut rows = Vec::new();
        for Contest { kind, name, mods } in &self.contests {
            let Some((winner, others)) = mods.split_last() else { continue };
            rows.push(vec![(*kind).to_owned(), name.clone(), format!("{winner} wins over {}", others.join(", "))]);
        }
        let mods = counted(self.mod_ids().len(), "mod");
        let (errors, warnings) =
            (counted(self.count(Severity::Error), "error"), counted(self.count(Severity::Warning), "warning"));
        rows.push(vec![format!("checked {mods}: {errors}, {warnings}")]);
        print_rows(&rows)
    }

    fn print_json(&self) -> Result<(), Problem> {
        let problems =
            self.problems.iter().map(|Problem { severity, mod_id, file, line, message, help, trace, .. }| {
                json!({
                    "severity": severity.to_string(), "mod": mod_id, "file": file, "line": line,
                    "message": message, "help": help, "trace": trace,
                })
            });
        let skipped =
            self.plan.iter().flat_map(|plan| &plan.skipped).map(|it| json!({ "id": it.id, "reason": it.reason }));
        let contested = self
            .contests
            .iter()
            .map(|it| json!({ "kind": it.kind, "name": it.name, "mods": it.mods, "winner": it.mods.last() }));
        let document = json!({
            "mods": self.mod_ids(),
            "skipped": Vec::from_iter(skipped),
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "problems": Vec::from_iter(problems),
            "contested": Vec::from_iter(contested),
        });
        to_stdout(|output| writeln!(output, "{document:#}"))
    }
}
