//! What the commands that play a game do alike, before it and after it.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Receiver;

use signal_hook::consts::{SIGINT, SIGTERM};
use tidelock_vfs::Problem;

use super::args::{GameArgs, SessionArgs};
use crate::console::{Variable, Variables};
use crate::error::problem_from;
use crate::frame::{Pane, Screen, Session, read_stdin};
use crate::preferences::Preferences;
use crate::voice::Voice;
use crate::{Config, Error, Host};

/// Game seconds between autosaves, in a game that has no set end.
const AUTOSAVE_SECONDS: u32 = 300;

pub(super) fn configure(game: &GameArgs, args: &SessionArgs, config: Config, voice: &Voice) -> Result<Config, Error> {
    let chosen = game.mods.choose(&config).map_err(|problems| voice.fail_with(problems))?;
    Ok(Config {
        mods: chosen.names,
        mode: game.mode.clone().or(chosen.mode),
        level: game.level.clone(),
        seed: game.seed,
        load: game.load.clone(),
        set: args.set.clone(),
        ..config
    })
}

/// Gives the variables the values that the program has for them, beneath those of `--set`.
pub(super) fn add_defaults(config: &mut Config, args: &SessionArgs) {
    let autosave = args.ticks.is_none().then(|| ("autosave".to_owned(), AUTOSAVE_SECONDS.to_string()));
    config.set.splice(..0, passwords().chain(autosave));
}

/// The variables that the environment sets, where other users of the machine cannot see them.
fn passwords() -> impl Iterator<Item = (String, String)> {
    let names = [("password", "TIDELOCK_PASSWORD"), ("rcon_password", "TIDELOCK_RCON_PASSWORD")];
    let read = |(name, source)| Some((String::from(name), std::env::var_os(source)?.to_string_lossy().into_owned()));
    names.into_iter().filter_map(read)
}

/// The lines of standard input. A terminal is left alone if nobody `may_type` at it, or if the program is in the
/// background, where reading would stop it.
pub(super) fn typed_lines(may_type: bool) -> Option<Receiver<String>> {
    (!io::stdin().is_terminal() || may_type && !is_in_background()).then(read_stdin)
}

/// Whether another group of processes has the terminal, where the system tells.
fn is_in_background() -> bool {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let fields: Vec<&str> = status.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
    matches!(fields[..], [_, _, group, _, _, foreground, ..] if foreground != group && foreground != "-1")
}

/// Opens the window on its loading screen.
pub(super) fn open_window(
    pane: Pane,
    config: &Config,
    interrupted: &Arc<AtomicBool>,
    voice: &Voice,
) -> Result<(Pane, Preferences), Error> {
    let (preferences, mut variables) = (Preferences::read(&config.saves_dir), Variables::default());
    // What is wrong with these is told when the host takes them.
    preferences.options().iter().chain(&config.set).for_each(|(name, text)| drop(variables.set(name, text)));
    let opened = pane.open(variables.window_size(), variables.is_on(Variable::Borderless), interrupted.clone());
    opened.map_err(|error| voice.fail(problem_from(error).help("add `--headless` to run without a window")))?;
    super::folders::tell(config, voice);
    Ok((pane, preferences))
}

pub(super) fn session(args: &SessionArgs, screen: Option<Screen>, host: &mut Host) -> Result<Session, Error> {
    args.record_sound.iter().try_for_each(|path| host.record_sound(path))?;
    if screen.is_some() {
        host.open_sound();
    }
    args.exec.iter().for_each(|line| host.buffer.push(line));
    Ok(Session { screen, ticks_left: args.ticks, ..Session::default() })
}

/// A second signal does no more than the first, since `timeout` and some shells send two at once.
pub(super) fn catch_signals() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        if let Err(error) = signal_hook::flag::register(signal, flag.clone()) {
            tracing::warn!("signal {signal} will end the game without saving: {error}");
        }
    }
    flag
}

/// Writes all that is due on exit; one failure stops none of the rest.
pub(super) fn conclude(mut host: Host, args: &SessionArgs) -> Result<(), Error> {
    let finished = host.finish().and(host.end_sound());
    let drawn = args.screenshot.as_ref().map_or(Ok(()), |path| host.screenshot(path));
    let reported = args.report.as_ref().map_or(Ok(()), |path| host.write_report(path));
    finished.and(drawn).and(reported)?;
    if args.strict && host.voice.error_count() > 0 {
        return Err(host.voice.fail(Problem::error("there were errors, and `--strict` allows none")));
    }
    Ok(())
}
