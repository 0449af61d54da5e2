//! `tidelock test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Args;
use tidelock_api::{Output, TestCase, measure_coverage, take_coverage};
use tidelock_vfs::{Catalog, Problem, Selection, Watcher};

use super::args::{ModArgs, assignment};
use super::session::catch_signals;
use super::{print_rows, to_stdout};
use crate::files::write_with;
use crate::launch::scan;
use crate::testing::{Measured, Outcome, Runner, Suite, TestFile, Verdict, junit, suites, tally};
use crate::voice::{Bar, Voice, harmless};
use crate::{Config, Error};

const POLL: Duration = Duration::from_millis(50);

#[derive(Debug, Args)]
pub(super) struct TestArgs {
    #[command(flatten)]
    mods: ModArgs,
    /// Run only the tests whose file or name has this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Print the tests, and run none
    #[arg(long, conflicts_with_all = ["watch", "junit", "coverage"])]
    list: bool,
    /// Run again whenever a file of the mods changes
    #[arg(long)]
    watch: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print which lines ran, and write that to FILE as LCOV
    #[arg(long, value_name = "FILE")]
    coverage: Option<Option<PathBuf>>,
    /// Measure this mod, or @std, in place of the tested ones; may be repeated
    #[arg(long, value_name = "ID", requires = "coverage")]
    cover: Vec<String>,
    /// Play each test again with saves, loads and reloads on the way, and fail if that changes it
    #[arg(long)]
    verify: bool,
    /// Fail a test on a warning too
    #[arg(long)]
    strict: bool,
    /// Game seconds for each test that has no limit of its own [default: 7200, or 30 real ones]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Set a console variable or a mod's setting in every test; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    pub debug: crate::debug::DebugArgs,
}

pub(super) fn run(mut args: TestArgs, config: &Config, voice: &Voice) -> Result<(), Error> {
    if let Some(file) = &mut args.coverage {
        measure_coverage();
        // In `--coverage patrol`, the word is a mod and must not be written over.
        let named = file.take_if(|word| is_mod(word, config));
        args.mods.mods.extend(named.map(|word| word.display().to_string()));
    }
    let names = args.mods.choose(config).map_err(|problems| voice.fail_with(problems))?.names;
    let interrupted = catch_signals();
    let mut watcher = args.watch.then(Watcher::new).transpose().map_err(|problem| voice.fail(problem))?;
    let mut is_first = true;
    loop {
        let catalog = scan(&config.mods_dirs);
        watcher.iter_mut().for_each(|watcher| follow(watcher, &catalog, &names, std::mem::take(&mut is_first)));
        let mut runner = Runner::new(config.mods_dirs.clone(), &catalog, args.strict, interrupted.clone());
        (runner.set, runner.limit, runner.verifies) = (args.set.clone(), args.limit.map(f64::from), args.verify);
        let result = voice.afresh(|| {
            voice.problems(catalog.problems());
            args.run_once(&runner, &suites(&catalog, &names), voice)
        });
        let Some(watcher) = &mut watcher else { return result };
        voice.reply("waiting for changes; Ctrl-C ends");
        let Some(edits) = args.next_edits(watcher, &interrupted) else { return result };
        voice.reply(&format!("changed: {}", edits.join(", ")));
    }
}

fn is_mod(word: &Path, config: &Config) -> bool {
    let is_id = |id: &str| scan(&config.mods_dirs).mods().iter().any(|found| found.id.eq_ignore_ascii_case(id));
    word.is_dir()
        || word
            .extension()
            .is_some_and(|ending| ["zip", "lua", "luau"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
        || word.to_str().is_some_and(|list| list.split(',').all(is_id))
}

/// Watches the named mods and their dependencies, or else all. If a named one has broken, it goes on as it was.
fn follow(watcher: &mut Watcher, catalog: &Catalog, names: &[String], is_first: bool) {
    let wanted = catalog.mods().iter().map(|found| found.id.clone()).collect();
    let all = Selection { wanted, ..Selection::default() };
    let named = Selection { named: names.to_vec(), ..Selection::default() };
    let plan = catalog.select(if names.is_empty() { &all } else { &named });
    if let Ok(plan) = plan.or_else(|problems| if is_first { catalog.select(&all) } else { Err(problems) }) {
        watcher.follow(&plan.vfs);
    }
}

/// A test's name as it is listed and filtered.
fn label(file: &str, name: &str) -> String {
    harmless(&format!("{file}: {name}")).replace('\n', "\\n")
}

fn print_outcome(outcome: &Outcome) -> Result<(), Problem> {
    let label = label(&outcome.file, &outcome.name);
    to_stdout(|output| match &outcome.verdict {
        Verdict::Passed => writeln!(output, "ok      {label}"),
        Verdict::Skipped(why) if why.is_empty() => writeln!(output, "skipped {label}"),
        Verdict::Skipped(why) => writeln!(output, "skipped {label} ({})", harmless(why).replace('\n', "\\n")),
        Verdict::Failed(faults) => {
            writeln!(output, "FAILED  {label}")?;
            faults.iter().flat_map(|fault| fault.rendered.lines()).try_for_each(|line| writeln!(output, "    {line}"))
        }
    })?;
    let mut logged = outcome.logged_errors.iter().flat_map(|entry| entry.lines());
    to_stdout(|output| logged.try_for_each(|line| writeln!(output, "    {line}")))
}

/// What a file that does not load counts as.
fn broken(file: &TestFile) -> Option<Outcome> {
    let verdict = Verdict::Failed(file.cases.as_ref().err()?.clone());
    let (name, time, printed) = ("(loading)".to_owned(), Duration::ZERO, String::new());
    Some(Outcome { file: file.path.clone(), name, line: None, verdict, time, logged_errors: Vec::new(), printed })
}

fn write(path: &Path, text: &str) -> Result<(), Problem> {
    write_with(path, |path| std::fs::write(path, text))
}

impl TestArgs {
    fn chosen<'a>(&'a self, file: &'a TestFile) -> impl Iterator<Item = &'a TestCase> {
        file.cases.iter().flatten().filter(|case| {
            let label = label(&file.path, &case.name).to_lowercase();
            self.filter.is_empty() || self.filter.iter().any(|text| label.contains(&text.to_lowercase()))
        })
    }

    fn run_once(&self, runner: &Runner, suites: &[Suite], voice: &Voice) -> Result<(), Error> {
        let (began, fail) = (Instant::now(), |problem| voice.fail(problem));
        let files: Vec<_> = suites.iter().flat_map(|suite| runner.read(suite)).collect();
        if self.coverage.is_some() {
            // Finding the tests has run top-level code.
            take_coverage([]);
        }
        let total =
            files.iter().map(|file| self.chosen(file).count() + usize::from(file.cases.is_err())).sum::<usize>();
        let (mut outcomes, bar) = (Vec::new(), Bar::new("testing", total as u64));
        for file in &files {
            let cases = self.chosen(file).take_while(|_| !runner.is_interrupted());
            if self.list {
                print_rows(&Vec::from_iter(cases.map(|case| vec![label(&file.path, &case.name)]))).map_err(fail)?;
            } else {
                for case in cases {
                    bar.set(outcomes.len() as u64);
                    bar.describe(&case.name);
                    let outcome = runner.run(file, case);
                    print_outcome(&outcome).map_err(fail)?;
                    outcomes.push(outcome);
                }
            }
            if let Some(outcome) = broken(file) {
                print_outcome(&outcome).map_err(fail)?;
                outcomes.push(outcome);
            }
        }
        drop(bar);
        let written = self.junit.as_deref().map_or(Ok(()), |path| write(path, &junit(&outcomes))).map_err(fail);
        if runner.is_interrupted() {
            return Err(fail(Problem::error("the tests were interrupted")));
        }
        self.insist_on_tests(suites, &files, voice)?;
        let [passed, failed, skipped] = tally(&outcomes);
        let measured = self.report_coverage(suites).map_err(fail);
        if !self.list {
            let failures = outcomes.iter().filter(|outcome| matches!(outcome.verdict, Verdict::Failed(_)));
            let mut rows = Vec::from_iter(failures.map(|it| vec![format!("failed: {}", label(&it.file, &it.name))]));
            let noisy = outcomes.iter().filter(|outcome| !outcome.logged_errors.is_empty());
            rows.extend(noisy.map(|it| vec![format!("logged an error: {}", label(&it.file, &it.name))]));
            let seconds = began.elapsed().as_secs_f64();
            rows.push(vec![format!("{passed} passed, {failed} failed, {skipped} skipped, in {seconds:.1} s")]);
            print_rows(&rows).map_err(fail)?;
        }
        if failed > 0 {
            return Err(Error::new(vec![Problem::error("tests have failed")]));
        }
        written.and(measured)
    }

    /// A run that tests nothing must not pass for one that went well.
    fn insist_on_tests(&self, suites: &[Suite], files: &[TestFile], voice: &Voice) -> Result<(), Error> {
        let has_tests = |file: &&TestFile| !file.cases.as_ref().is_ok_and(Vec::is_empty);
        let lacks_tests = |suite: &&Suite| files.iter().filter(has_tests).all(|file| file.suite.id != suite.id);
        let ids: Vec<_> = suites.iter().filter(lacks_tests).map(|suite| format!("`{}`", suite.id)).collect();
        let place = if suites.is_empty() { "the mods folders".to_owned() } else { ids.join(", ") };
        let message = format!("no tests were found in {place}");
        if ids.len() == suites.len() {
            let help = "write test(\"name\", function() ... end) in a file such as MOD/tests/rules.lua";
            return Err(voice.fail(Problem::error(message).help(help)));
        } else if !ids.is_empty() {
            voice.problem(Problem::warning(message));
        }
        if files.iter().all(|file| file.cases.is_ok() && self.chosen(file).next().is_none()) {
            let message = format!("no test matches the filter `{}`", self.filter.join("` or `"));
            return Err(voice.fail(Problem::error(message).help("`tidelock test --list` shows the tests")));
        }
        Ok(())
    }

    fn report_coverage(&self, suites: &[Suite]) -> Result<(), Problem> {
        let Some(file) = &self.coverage else { return Ok(()) };
        let is_loaded = |id: &String| suites.iter().flat_map(|suite| &suite.vfs).any(|vfs| !vfs.list(id).is_empty());
        if let Some(id) = self.cover.iter().find(|id| !is_loaded(id)) {
            let problem = Problem::error(format!("cannot measure `{id}`, which these tests do not load"));
            return Err(problem.help("`--cover` takes the id of a tested mod or of a dependency, or @std"));
        }
        let measured = Measured::take(suites, &self.cover);
        print_rows(&measured.rows())?;
        file.as_deref().map_or(Ok(()), |path| write(path, &measured.lcov()))
    }

    /// Waits for files to change, other than the reports of this command. Returns `None` on a signal.
    fn next_edits(&self, watcher: &mut Watcher, interrupted: &Arc<AtomicBool>) -> Option<Vec<String>> {
        let reports = self.junit.iter().chain(self.coverage.iter().flatten());
        let own: Vec<_> = reports.filter_map(|path| path.file_name()).collect();
        while !interrupted.load(Ordering::Relaxed) {
            let mut edits = watcher.poll();
            edits.retain(|path| Path::new(path).file_name().is_none_or(|name| !own.contains(&name)));
            if !edits.is_empty() {
                return Some(edits);
            }
            crate::debug::between_frames();
            std::thread::sleep(POLL);
        }
        None
    }
}
