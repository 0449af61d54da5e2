//! The commands that play a game: `run`, `replay` and `verify`.

use std::path::Path;
use std::sync::atomic::Ordering;

use tidelock_store::Slots;
use tidelock_vfs::Problem;

use super::args::{GameArgs, SessionArgs};
use super::session::{add_defaults, catch_signals, conclude, configure, open_window, session, typed_lines};
use crate::error::problem_from;
use crate::frame::{InputScript, Pane, Screen, Session};
use crate::host::Opening;
use crate::replay::{self, Recorder};
use crate::voice::Voice;
use crate::{Config, Error, Host};

const VERIFIED_TICKS: u64 = 600;

pub(super) fn run(
    game: &GameArgs,
    args: SessionArgs,
    bind: Option<std::net::SocketAddr>,
    config: Config,
    pane: Option<Pane>,
    voice: &Voice,
) -> Result<(), Error> {
    let interrupted = catch_signals();
    let at_full_speed = args.headless && args.ticks.is_some() && bind.is_none();
    let mut config = Config { watch: !at_full_speed, ..configure(game, &args, config, voice)? };
    add_defaults(&mut config, &args);
    let window = pane.map(|pane| open_window(pane, &config, &interrupted, voice)).transpose()?;
    let mut opening = Opening::default();
    if let Some((pane, preferences)) = &window {
        config.set.splice(..0, preferences.options());
        let is_at_title = game.mods.mod_list.is_none() && bind.is_none() && is_bare(&config, game, &args);
        opening = Opening { progress: pane.progress(), stored: preferences.settings(), is_at_title, ..opening };
    }
    let (mut host, trouble) = start(config, opening)?;
    bind.map(|address| host.open_server(address)).transpose()?;
    let screen = window.map(|(pane, preferences)| Screen::open(pane, preferences, trouble, &mut host));
    let script = input_script(game, &host)?;
    let mut session = Session { script, at_full_speed, interrupted, ..session(&args, screen, &mut host)? };
    if args.headless {
        session.typed = typed_lines(args.ticks.is_none());
    }
    let outcome = session.play(&mut host).and_then(|()| session.save_if_cut_short(&mut host));
    conclude(host, &args).and(outcome)
}

/// Whether the command line leaves it to the player what to play.
fn is_bare(config: &Config, game: &GameArgs, args: &SessionArgs) -> bool {
    let names_game = !config.mods.is_empty() || game.mode.is_some() || game.level.is_some() || game.load.is_some();
    let is_scripted = args.ticks.is_some() || game.input.is_some() || !args.exec.is_empty() || config.record.is_some();
    !names_game && !is_scripted
}

/// Starts the host. The main menu comes up even if the mods do not, and then with none, and with what stopped them.
fn start(config: Config, opening: Opening) -> Result<(Host, Vec<Problem>), Error> {
    let (progress, stored, is_at_title) = (opening.progress.clone(), opening.stored.clone(), opening.is_at_title);
    match Host::start(config.clone(), opening) {
        Err(error) if is_at_title && !error.is_usage => {
            let opening = Opening { progress, stored, is_at_title, is_empty: true, ..Opening::default() };
            Ok((Host::start(config, opening)?, error.problems))
        }
        started => Ok((started?, Vec::new())),
    }
}

pub(super) fn replay(
    file: &Path,
    args: SessionArgs,
    config: Config,
    pane: Option<Pane>,
    voice: &Voice,
) -> Result<(), Error> {
    let (interrupted, asked) = (catch_signals(), Config { set: args.set.clone(), ..config.clone() });
    let window = pane.map(|pane| open_window(pane, &asked, &interrupted, voice)).transpose()?;
    let mut host = Host::replay(config, file)?;
    let stored = window.as_ref().map(|(_, preferences)| preferences.options()).unwrap_or_default();
    for (name, value) in stored.iter().chain(&args.set) {
        host.set(name, value).map_err(Error::into_usage)?;
    }
    let screen = window.map(|(pane, preferences)| Screen::open(pane, preferences, Vec::new(), &mut host));
    let mut session = Session { at_full_speed: args.headless, interrupted, ..session(&args, screen, &mut host)? };
    let outcome = session.play(&mut host);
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
    let mut host = Host::start(config, Opening { recorder: Some(Recorder::Memory(Vec::new())), ..Opening::default() })?;
    // The first mods folder is where scripts write levels.
    host.config.mods_dirs.insert(0, scratch.path().join("mods"));
    args.record_sound.iter().try_for_each(|path| host.record_sound(path))?;
    let script = input_script(game, &host)?;
    args.exec.iter().for_each(|line| host.buffer.push(line));
    let feed = |host: &mut Host| {
        host.is_running &= !interrupted.load(Ordering::Relaxed);
        script.iter().for_each(|script| script.feed(host));
    };
    let verdict = replay::verify(&mut host, args.ticks.unwrap_or(VERIFIED_TICKS), every, feed);
    verdict.and(conclude(host, &args))
}

fn input_script(game: &GameArgs, host: &Host) -> Result<Option<InputScript>, Error> {
    let script = game.input.as_deref().map(|path| InputScript::read(path, &host.scheme().actions));
    script.transpose().map_err(|problem| host.voice.fail(problem))
}
