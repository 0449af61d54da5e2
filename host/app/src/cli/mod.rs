//! The `tidelock` program.

mod args;
mod bisect;
mod check;
mod completions;
mod editor_files;
mod examples;
mod folders;
mod install;
mod join;
mod lock;
mod mod_args;
mod mods;
mod new;
mod pack;
mod play;
mod remote;
mod save_json;
mod saves;
mod serve;
mod session;
mod test;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::rc::Rc;

use tidelock_api::Output;
use tidelock_vfs::{Problem, Severity};

use self::args::{Cli, Command, ModsCommand};
use crate::debug::Debugging;
use crate::frame::Pane;
use crate::host::problem_of_panic;
use crate::profile::Trace;
use crate::voice::{Terminal, Voice, allow_bars, harmless, log_to_stderr, make_room};
use crate::{Config, Error};

const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Does what the process's arguments say, as the `tidelock` program. Call it on the main thread.
pub fn run_command_line() -> ExitCode {
    let cli = match args::parse(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { WRONG_USAGE } else { 0 });
        }
    };
    match supervise(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => ExitCode::from(if error.is_usage { WRONG_USAGE } else { FAILED }),
    }
}

/// Reads arguments as the program would, its name first, and does nothing more. It is for the tests of `--help`.
#[doc(hidden)]
pub fn parse_command_line(arguments: Vec<std::ffi::OsString>) -> Result<(), String> {
    args::parse(arguments).err().filter(clap::Error::use_stderr).map_or(Ok(()), |error| Err(error.to_string()))
}

/// Runs the command, with its log and its trace, which is completed however the command ends.
fn supervise(cli: Cli) -> Result<(), Error> {
    let voice = Voice::new(Rc::new(Terminal));
    let path = cli.command.session().and_then(|session| session.trace.as_deref());
    let trace = path.map(Trace::create).transpose().map_err(|problem| voice.fail(problem))?;
    log_to_stderr(trace.clone());
    allow_bars();
    let has_window = cli.command.has_window();
    let shared_trace = trace.clone();
    let work = move |pane: Option<Pane>| {
        let voice = Voice::new(Rc::new(Terminal));
        catch_unwind(AssertUnwindSafe(|| execute(cli, shared_trace, pane, &voice)))
            .unwrap_or_else(|payload| Err(voice.fail(problem_of_panic(&*payload))))
    };
    let outcome = if has_window {
        Pane::serve(move |pane| work(Some(pane))).unwrap_or_else(|problem| Err(voice.fail(problem)))
    } else {
        work(None)
    };
    match trace.and_then(|trace| trace.finish()) {
        Some(problem) if problem.severity == Severity::Error => return outcome.and(Err(voice.fail(problem))),
        Some(problem) => voice.problem(problem),
        None => {}
    }
    outcome
}

fn start_workers(threads: Option<u16>, trace: Option<Trace>) -> Result<(), Problem> {
    // Work that hands its panic to nobody may be awaited for ever.
    let give_up = move |payload: Box<dyn std::any::Any + Send>| {
        Voice::new(Rc::new(Terminal)).problem(problem_of_panic(&*payload));
        trace.as_ref().map(Trace::finish);
        std::process::exit(FAILED.into());
    };
    // The realms cannot leave this thread, so it joins the pool rather than handing work over to it.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).use_current_thread();
    let pool = pool.thread_name(|index| format!("worker {index}")).panic_handler(give_up);
    pool.build_global().map_err(|error| Problem::error(format!("cannot start threads: {error}")))
}

fn execute(cli: Cli, trace: Option<Trace>, pane: Option<Pane>, voice: &Voice) -> Result<(), Error> {
    let mut config = Config::default();
    let makes_first = matches!(
        cli.command,
        Command::New { .. } | Command::Folders { .. } | Command::Mods { command: Some(ModsCommand::Install { .. }) }
    );
    for dir in cli.mods_dir.iter().skip(makes_first.into()).filter(|dir| !dir.exists()) {
        voice.problem(Problem::warning(format!("there is no mods folder at {}", dir.display())));
    }
    if !cli.mods_dir.is_empty() {
        config.mods_dirs = cli.mods_dir;
    }
    config.saves_dir = cli.saves_dir.unwrap_or(config.saves_dir);
    if cli.command.plays() {
        start_workers(cli.threads, trace).map_err(|problem| voice.fail(problem))?;
    }
    let debugging =
        cli.command.debug().map_or(Ok(None), |args| Debugging::open(args, session::catch_signals, pane.as_ref()));
    let debugging = debugging.map_err(|problem| voice.fail(problem))?;
    match &debugging {
        Some(debugging) if debugging.is_interrupted() => return Ok(()),
        Some(debugging) => config.listener = debugging.listener(),
        None => {}
    }
    match cli.command {
        Command::Run { game, session, save, record, bind } => {
            play::run(&game, session, bind, Config { save, record, ..config }, pane, voice)
        }
        Command::Join { join, session } => join::run(join, session, config, pane, voice),
        Command::Serve(args) => serve::run(args, config, voice),
        Command::Check { mods, json } => check::run(&mods, json, &config, voice),
        Command::Test(args) => test::run(args, &config, voice),
        Command::Verify { game, session, every } => play::verify(&game, session, every, config, voice),
        Command::Bisect(args) => bisect::run(args, config, voice),
        Command::Completions { shell } => completions::run(shell).map_err(|problem| voice.fail(problem)),
        Command::Replay { file, session } => play::replay(&file, session, config, pane, voice),
        Command::Status(args) => remote::status(&args, voice),
        Command::Rcon(args) => remote::command(&args, voice),
        Command::New { name, editor: false } => new::run(&name, &config, voice),
        Command::New { name, editor: true } => editor_files::run(&name, &config, voice),
        Command::Pack { name, out } => pack::run(name, out, &config, voice),
        Command::Folders { only } => folders::run(only, &config).map_err(|problem| voice.fail(problem)),
        Command::Mods { command } => mods::run(command, &config, voice),
        Command::Saves { command } => saves::run(command, &config).map_err(|problem| voice.fail(problem)),
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    let _room = make_room();
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Problem::error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints rows with their columns lined up. Each cell stays on its line, whatever a mod or a save has put in it.
fn print_rows(rows: &[Vec<String>]) -> Result<(), Problem> {
    let clean = |cell: &String| harmless(cell).replace('\n', "\\n");
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(clean).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        // The last cell may run on.
        let cells = widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]);
        cells.for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    to_stdout(|output| {
        rows.iter().try_for_each(|row| {
            let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            writeln!(output, "{}", cells.join("  ").trim_end())
        })
    })
}
