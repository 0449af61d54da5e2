//! The command `join`.

use std::path::PathBuf;

use clap::Args;
use tidelock_vfs::Problem;

use super::args::SessionArgs;
use super::session::{add_defaults, catch_signals, conclude, open_window, session, typed_lines};
use crate::console::Variables;
use crate::files::read_text;
use crate::frame::{Pane, Screen, Session};
use crate::guest::JoinOptions;
use crate::host::Opening;
use crate::voice::Voice;
use crate::{Config, Error, Host};

#[derive(Debug, Args)]
pub(super) struct JoinArgs {
    /// The server: HOST, HOST:PORT or [IPV6]:PORT
    address: String,
    /// The name that others see [default: the variable player_name]
    #[arg(long)]
    name: Option<String>,
    /// The server's password [default: TIDELOCK_PASSWORD]
    #[arg(long)]
    password: Option<String>,
    /// Watch, with no character
    #[arg(long)]
    spectate: bool,
    /// The file of the key by which servers know the player; it is made if it is missing
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,
    /// Feed the player's actions from a file of `TICK ACTION VALUE` lines
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
}

pub(super) fn run(
    join: JoinArgs,
    args: SessionArgs,
    config: Config,
    pane: Option<Pane>,
    voice: &Voice,
) -> Result<(), Error> {
    let interrupted = catch_signals();
    refuse_foreign_options(&args.set).map_err(|problem| voice.fail(problem).into_usage())?;
    // Its actions can be checked only in the game, but a wrong path need not wait for that.
    join.input.as_deref().map(read_text).transpose().map_err(|problem| voice.fail(problem))?;
    let mut config = Config { set: args.set.clone(), watch: pane.is_some(), ..config };
    // Autosaves are for a game of the player's own, from the menu that they may leave to.
    add_defaults(&mut config, &args);
    config.set.extend(join.name.map(|name| ("player_name".to_owned(), name)));
    let window = pane.map(|pane| open_window(pane, &config, &interrupted, voice)).transpose()?;
    let mut opening = Opening { is_at_title: true, is_empty: true, ..Opening::default() };
    if let Some((pane, preferences)) = &window {
        config.set.splice(..0, preferences.options());
        opening = Opening { progress: pane.progress(), stored: preferences.settings(), ..opening };
    }
    let mut host = Host::start(config, opening)?;
    let screen = window.map(|(pane, preferences)| Screen::open(pane, preferences, Vec::new(), &mut host));
    let mut session = Session { script_file: join.input, interrupted, ..session(&args, screen, &mut host)? };
    if args.headless {
        session.typed = typed_lines(args.ticks.is_none());
    }
    if !args.exec.is_empty() {
        // The arrival ends this wait.
        host.buffer.wait(1);
    }
    host.travel.identity_file = join.identity;
    let password = join.password.unwrap_or_else(|| host.join_password());
    host.join(&join.address, JoinOptions { password, is_spectator: join.spectate })?;
    host.travel.is_whole_run = true;
    let outcome = session.play(&mut host).and_then(|()| session.save_if_cut_short(&mut host));
    conclude(host, &args).and(outcome)
}

/// The settings and variables of mods are the server's to choose.
fn refuse_foreign_options(options: &[(String, String)]) -> Result<(), Problem> {
    let mut variables = Variables::default();
    let Some((name, _)) = options.iter().find(|(name, text)| variables.set(name, text).is_none()) else {
        return Ok(());
    };
    let advice = "the settings and variables of mods are chosen on the server";
    Err(crate::error::unknown("variable", name, variables.names(), advice))
}
