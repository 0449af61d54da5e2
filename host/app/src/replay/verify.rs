//! `tidelock verify`: one game played straight, beside a twin that follows its recording through saves and loads.

use std::rc::Rc;

use tidelock_api::{Restore, Simulation, Snapshot};
use tidelock_store::Save;
use tidelock_vfs::Problem;

use super::{Playback, Record, Recorder};
use crate::error::problem_from;
use crate::voice::{Bar, Deaf, Voice};
use crate::{Config, Error, Host};

/// Plays `ticks` of a host that records to memory, with a save and a load of the twin after each `every` of them.
/// `feed` gives each tick its input.
pub(crate) fn verify(host: &mut Host, ticks: u64, every: u64, mut feed: impl FnMut(&mut Host)) -> Result<(), Error> {
    let voice = host.voice.clone();
    let fail = |error: Error| voice.fail_with(error.problems);
    let config = Config { mods_dirs: host.config.mods_dirs.clone(), ..Config::default() };
    let mut playback = Playback::default();
    playback.records.extend(take_records(host));
    let mut twin = Host::following(playback, config, Voice::new(Rc::new(Deaf))).map_err(fail)?;
    let (mut loads, bar) = (0, Bar::new("verifying", ticks));
    for played in 0..=ticks {
        bar.set(played);
        if played > 0 {
            feed(host);
            host.tick()?;
        }
        follow(&mut twin, take_records(host)).map_err(fail)?;
        let is_last = played == ticks || !host.is_running();
        if played % every == 0 || is_last {
            save_and_load(&mut twin).map_err(|problems| voice.fail_with(problems))?;
            loads += 1;
        }
        if host.state_hash() != twin.state_hash() {
            return Err(voice.fail(disagreement(host, &twin)));
        }
        if is_last {
            break;
        }
    }
    voice.reply(&format!("the game is the same up to tick {} through {loads} saves and loads", host.current_tick()));
    Ok(())
}

fn take_records(host: &mut Host) -> Vec<Record> {
    match &mut host.recorder {
        Some(Recorder::Memory(records)) => std::mem::take(records),
        _ => Vec::new(),
    }
}

fn follow(twin: &mut Host, records: Vec<Record>) -> Result<(), Error> {
    twin.playback.get_or_insert_default().records.extend(records);
    while twin.is_running && twin.playback.as_ref().is_some_and(|playback| !playback.records.is_empty()) {
        twin.play_record();
    }
    // Its client never runs.
    twin.game.messages.clear();
    twin.game.cues.clear();
    twin.failure.take().map_or(Ok(()), Err)
}

fn save_and_load(twin: &mut Host) -> Result<(), Vec<Problem>> {
    let save = twin.capture().into_save(0).to_bytes().and_then(|bytes| Save::from_bytes(&bytes));
    let snapshot = save.map_err(problem_from).and_then(|save| Snapshot::from_save(save).map_err(Problem::error));
    twin.game.sim = Simulation::restore(twin.game.setup.clone(), &snapshot.map_err(|it| vec![it])?, Restore::Load)?;
    Ok(())
}

fn disagreement(straight: &Host, twin: &Host) -> Problem {
    let message = format!("saving and loading changes the game at tick {}", straight.current_tick());
    let problem = match straight.game.sim.inspect().first_difference(&twin.game.sim.inspect()) {
        Some((Some(id), value)) => Problem::error(format!("{message}, in mod `{id}`: {value}")).in_mod(id),
        Some((None, value)) => Problem::error(format!("{message}: {value}")),
        None => Problem::error(message),
    };
    problem.help(
        "the first value is from the straight game; a mod must change nothing in `save_state` or `load_state`, and \
         depend on neither the collector nor the order of object keys",
    )
}
