//! `tidelock bisect`: one game played again and again with fewer mods, until none can be spared.

mod search;
mod symptom;
mod trial;

use std::collections::BTreeSet;
use std::time::Duration;

use tidelock_api::Output;
use tidelock_vfs::{Mod, Problem};

use self::search::{Search, Set};
use self::symptom::Symptom;
pub(crate) use self::trial::Subject;
use self::trial::{Bench, Sighting};
use crate::Error;
use crate::report::milliseconds;
use crate::voice::{Bar, Voice, counted};

/// Three frames are lost to such a tick, which a sound game does not take even as it warms up.
const SLOW_TICK: Duration = Duration::from_millis(50);

/// What to look for.
pub(crate) enum Sought {
    /// The first error, or else a slow tick.
    Anything,
    /// The first error that has this in its message or its place.
    Error(String),
    /// A tick that takes longer than this.
    SlowTick(Duration),
}

/// Returns the ids of mods that show the fault and of which none can be left out, in load order.
pub(crate) fn bisect(subject: Subject, sought: &Sought, voice: &Voice) -> Result<Vec<String>, Error> {
    let bar = Bar::new("bisecting", 0);
    let mut bench = Bench::new(subject, &bar, voice)?;
    let (symptom, first) = first_sight(&mut bench, sought, voice)?;
    let mods = bench.mods().to_vec();
    voice.reply(&format!("looking for {} among {}", first.what, counted(mods.len(), "mod")));

    let ids = |set: &Set| -> Vec<String> { set.iter().map(|&place| mods[place].id.clone()).collect() };
    let (mut trials, mut last) = (0, None);
    let mut search = Search::new(needs_of(&mods), |set: &Set| {
        trials += 1;
        bar.describe(&format!("trial {trials}, with {}", counted(set.len(), "mod")));
        let sighting = bench.try_with(&ids(set), &symptom)?;
        Ok(sighting.map(|sighting| last = Some(sighting)).is_some())
    });
    let blamed = mods.iter().position(|it| Some(it.id.as_str()) == symptom.mod_id());
    let outcome = search.run(blamed);
    let found = search.smallest().map(ids);
    let found = match (outcome, found) {
        (Ok(()), Some(found)) => found,
        (Ok(()), None) => {
            let problem = Problem::error("nothing to bisect: it did not happen again with the same mods");
            return Err(voice.fail(problem.help("it may lie near a limit: lower `--slow`, or `script_timeout_ms`")));
        }
        (Err(error), found) => {
            found.inspect(|found| voice.reply(&format!("the smallest set so far: {}", found.join(" "))));
            return Err(error);
        }
    };
    if found.is_empty() {
        return Err(voice.fail(Problem::error("no mod is to blame: it happens with none at all")));
    }
    last.into_iter().flat_map(|sighting| sighting.notes).for_each(|note| voice.problem(note));
    let (all, trials) = (counted(mods.len(), "mod"), counted(trials, "trial"));
    voice.reply(&format!("it takes {} of {all}, found in {trials}", found.len()));
    explain(&mods, &found, voice);
    Ok(found)
}

/// Plays all the mods, to learn what the fault is.
fn first_sight(bench: &mut Bench, sought: &Sought, voice: &Voice) -> Result<(Symptom, Sighting), Error> {
    let text = if let Sought::Error(text) = sought { text.as_str() } else { "" };
    let limit = match sought {
        Sought::SlowTick(limit) => *limit,
        _ => match bench.first_error(text)? {
            Some(found) => return Ok(found),
            None if matches!(sought, Sought::Anything) => SLOW_TICK,
            None => {
                let problem = Problem::error(format!("nothing to bisect: no error mentions `{text}`"));
                return Err(voice.fail(problem.help("raise `--ticks`, or start nearer the fault with `--load`")));
            }
        },
    };
    if let Some(sighting) = bench.slow_tick(None, limit)? {
        return Ok((Symptom::SlowTick(limit), sighting));
    }
    let no_error = if matches!(sought, Sought::Anything) { "no script fails, and " } else { "" };
    let message = format!("nothing to bisect: {no_error}no tick keeps taking over {} ms", milliseconds(limit));
    Err(voice.fail(Problem::error(message).help("raise `--ticks`, lower `--slow`, or give the input with `--replay`")))
}

/// For each mod, the places of its dependencies.
fn needs_of(mods: &[Mod]) -> Vec<Vec<usize>> {
    let place = |id: &String| mods.iter().position(|it| it.id == *id);
    mods.iter().map(|it| it.manifest.dependencies.keys().filter_map(place).collect()).collect()
}

/// Names the mods that may be in the answer only because others depend on them.
fn explain(mods: &[Mod], found: &[String], voice: &Voice) {
    let needed: BTreeSet<&String> =
        mods.iter().filter(|it| found.contains(&it.id)).flat_map(|it| it.manifest.dependencies.keys()).collect();
    let carried: Vec<&str> = found.iter().filter(|id| needed.contains(id)).map(String::as_str).collect();
    if !carried.is_empty() {
        voice.reply(&format!("as dependencies of the others, these could not be left out: {}", carried.join(" ")));
    }
}
