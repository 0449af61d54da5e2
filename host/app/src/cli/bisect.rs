//! The command `bisect`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::{GameArgs, assignment};
use super::session::catch_signals;
use super::to_stdout;
use crate::bisect::{Sought, Subject, bisect};
use crate::voice::Voice;
use crate::{Config, Error};

const DEFAULT_TICKS: u64 = 600;

#[derive(Debug, Args)]
pub(super) struct BisectArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Give each set of mods the start and the input of this replay
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mode", "level", "seed", "load", "input", "set", "exec"])]
    replay: Option<PathBuf>,
    /// The most ticks to play in each trial [default: 600, or the whole replay]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Look for the first error that has this in its message or its FILE:LINE [default: the first error]
    #[arg(long, value_name = "TEXT")]
    error: Option<String>,
    /// Look for a tick that takes longer than this [default: 50, if there is no error]
    #[arg(long, value_name = "MS", value_parser = duration, conflicts_with = "error")]
    slow: Option<Duration>,
    /// Set a console variable or a mod's setting; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Run console commands after each start; may be repeated
    #[arg(long, value_name = "CMD; CMD")]
    exec: Vec<String>,
    /// As every trial is; accepted so that the options of a run can be reused
    #[arg(long, hide = true)]
    headless: bool,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse::<f64>().ok().and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of milliseconds above 0")
}

pub(super) fn run(args: BisectArgs, config: Config, voice: &Voice) -> Result<(), Error> {
    let BisectArgs { game, replay, ticks, error, slow, set, exec, headless: _ } = args;
    let chosen = game.mods.choose(&config).map_err(|problems| voice.fail_with(problems))?;
    let (mods, mode) = (chosen.names, game.mode.or(chosen.mode));
    let config = Config { mods, mode, level: game.level, seed: game.seed, load: game.load, set, ..config };
    let ticks = ticks.or(replay.is_none().then_some(DEFAULT_TICKS));
    let subject = Subject { config, replay, input: game.input, exec, ticks, interrupted: catch_signals() };
    let sought = slow.map(Sought::SlowTick).or(error.map(Sought::Error)).unwrap_or(Sought::Anything);
    let ids = bisect(subject, &sought, voice)?;
    to_stdout(|output| writeln!(output, "{}", ids.join(" "))).map_err(|problem| voice.fail(problem))
}
