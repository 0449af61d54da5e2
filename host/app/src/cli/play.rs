//! The commands that play a game: `run`, `replay` and `verify`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use tidelock_store::Slots;
use tidelock_vfs::Problem;

use super::args::{GameArgs, SessionArgs};
use crate::error::problem_from;
use crate::frame::{InputScript, Screen, Session, read_stdin};
use crate::replay::{self, Recorder};
use crate::voice::Voice;
use crate::{Config, Error, Host};

/// Game seconds between autosaves, in a game that has no set end.
const AUTOSAVE_SECONDS: u32 = 300;
const VERIFIED_TICKS: u64 = 600;

pub(super) fn run(game: &GameArgs, args: SessionArgs, config: Config, voice: &Voice) -> Result<(), Error> {
    let interrupted = catch_signals();
    let at_full_speed = args.headless && args.ticks.is_some();
    let mut config = Config { watch: !at_full_speed, ..configure(game, &args, config, voice)? };
    if args.ticks.is_none() {
        config.set.insert(0, ("autosave".to_owned(), AUTOSAVE_SECONDS.to_string()));
    }
    let mut host = Host::new(config)?;
    let mut session =
        Session { script: input_script(game, &host)?, at_full_speed, interrupted, ..session(&args, &mut host)? };
    // A run in the background is stopped if it reads the terminal, and nobody types at one that has a set end.
    session.typed = (args.headless && !(at_full_speed && io::stdin().is_terminal())).then(read_stdin);
    let mut outcome = session.play(&mut host);
    if session.is_interrupted() && host.config.save.is_none() {
        outcome = host.guarded(|host| {
            host.autosave();
            host.await_saves()
        });
    }
    conclude(host, &args).and(outcome)
}

pub(super) fn replay(file: &Path, args: SessionArgs, config: Config) -> Result<(), Error> {
    let interrupted = catch_signals();
    let mut host = Host::replay(config, file)?;
    for (name, value) in &args.set {
        host.set(name, value).map_err(Error::into_usage)?;
    }
    let outcome = Session { at_full_speed: args.headless, interrupted, ..session(&args, &mut host)? }.play(&mut host);
    conclude(host, &args).and(outcome)
}

pub(super) fn verify(
    game: &GameArgs,
    args: SessionArgs,
    every: u64,
    config: Config,
    voice: &Voice,
) -> Result<(), Error> {
    let (interrupted, mut config) = (catch_signals(), configure(game, &args, config, voice)?);
    // What scripts save must not replace the player's own saves.
    let scratch = tempfile::tempdir().map_err(|error| voice.fail(problem_from(error)))?;
    let slots = Slots::new(std::mem::replace(&mut config.saves_dir, scratch.path().to_owned()));
    if let Some(Ok(path)) = config.load.as_deref().map(|save| slots.resolve(save)) {
        config.load = Some(path.display().to_string());
    }
    let mut host = Host::open(config, Some(Recorder::Memory(Vec::new())))?;
    let script = input_script(game, &host)?;
    args.exec.iter().for_each(|line| host.buffer.push(line));
    let feed = |host: &mut Host| {
        host.is_running &= !interrupted.load(Ordering::Relaxed);
        script.iter().for_each(|script| script.feed(host));
    };
    let verdict = replay::verify(&mut host, args.ticks.unwrap_or(VERIFIED_TICKS), every, feed);
    verdict.and(conclude(host, &args))
}

fn configure(game: &GameArgs, args: &SessionArgs, config: Config, voice: &Voice) -> Result<Config, Error> {
    let mods = game.mods.names().map_err(|problem| voice.fail(problem))?;
    Ok(Config {
        mods,
        mode: game.mode.clone(),
        level: game.level.clone(),
        seed: game.seed,
        load: game.load.clone(),
        set: args.set.clone(),
        ..config
    })
}

fn input_script(game: &GameArgs, host: &Host) -> Result<Option<InputScript>, Error> {
    let script = game.input.as_deref().map(|path| InputScript::read(path, &host.scheme().actions));
    script.transpose().map_err(|problem| host.voice.fail(problem))
}

fn session(args: &SessionArgs, host: &mut Host) -> Result<Session, Error> {
    let screen =
        (!args.headless).then(|| Screen::open(host)).transpose().map_err(|problem| host.voice.fail(problem))?;
    args.exec.iter().for_each(|line| host.buffer.push(line));
    Ok(Session { screen, ticks_left: args.ticks, ..Session::default() })
}

/// A second signal does no more than the first, since `timeout` and some shells send two at once.
fn catch_signals() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        if let Err(error) = signal_hook::flag::register(signal, flag.clone()) {
            tracing::warn!("signal {signal} will end the game without saving: {error}");
        }
    }
    flag
}

/// Writes all that is due on exit; one failure stops none of the rest.
fn conclude(mut host: Host, args: &SessionArgs) -> Result<(), Error> {
    let finished = host.finish();
    let drawn = args.screenshot.as_ref().map_or(Ok(()), |path| host.screenshot(path));
    let reported = args.report.as_ref().map_or(Ok(()), |path| host.write_report(path));
    finished.and(drawn).and(reported)?;
    if args.strict && host.voice.error_count() > 0 {
        return Err(host.voice.fail(Problem::error("there were errors, and `--strict` allows none")));
    }
    Ok(())
}
