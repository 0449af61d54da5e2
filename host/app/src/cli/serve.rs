//! `tidelock serve`: a game with no player of its own.

use std::net::SocketAddr;

use clap::Args;
use tidelock_store::Slots;
use tidelock_vfs::Problem;

use super::args::{GameArgs, SessionArgs};
use super::session::{add_defaults, catch_signals, conclude, configure, session, typed_lines};
use crate::error::problem_from;
use crate::frame::Session;
use crate::game::Role;
use crate::host::Opening;
use crate::server::{LOOPBACK, bind_address};
use crate::voice::Voice;
use crate::{Config, Error, Host};

#[derive(Debug, Args)]
pub(super) struct ServeArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    pub session: SessionArgs,
    /// Where to listen; 0.0.0.0:7777 lets other machines in, and port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = address, default_value_t = LOOPBACK)]
    bind: SocketAddr,
    /// Start from this save if it exists, and write it at each autosave and on exit
    #[arg(long, value_name = "SAVE", conflicts_with_all = ["load", "save"])]
    resume: Option<String>,
    /// Write this save on exit, in place of an autosave
    #[arg(long)]
    save: Option<String>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<std::path::PathBuf>,
}

pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    bind_address(text).map_err(|problem| problem.message)
}

pub(super) fn run(args: ServeArgs, config: Config, voice: &Voice) -> Result<(), Error> {
    let ServeArgs { game, session: options, bind, resume, save, record } = args;
    let misuse = |problem| voice.fail(problem).into_usage();
    if game.input.is_some() {
        let problem = Problem::error("a dedicated server has no player to take `--input`");
        return Err(misuse(problem.help("give it to `tidelock join`")));
    }
    let interrupted = catch_signals();
    let mut config = Config { watch: true, save, record, ..configure(&game, &options, config, voice)? };
    add_defaults(&mut config, &options);
    let own_file = resume.as_deref().map(|save| Slots::new(&config.saves_dir).resolve(save)).transpose();
    let own_file = own_file.map_err(|error| misuse(problem_from(error)))?;
    if let Some(path) = &own_file {
        // A save that is there but cannot be read must stop the server, or a new game would replace it.
        config.load = resume.clone().filter(|_| path.try_exists().unwrap_or(true));
        config.save = resume;
    }

    let mut host = Host::start(config, Opening { role: Role::Server, ..Opening::default() })?;
    host.autosave_file = own_file;
    host.open_server(bind)?;
    let mut session = Session { interrupted, ..session(&options, None, &mut host)? };
    session.typed = typed_lines(true);
    let mut outcome = session.play(&mut host);
    host.stop_serving(crate::server::SHUTTING_DOWN);
    if session.ticks_left != Some(0) && host.config.save.is_none() {
        outcome = host.guarded(|host| {
            host.autosave();
            host.await_saves()
        });
    }
    conclude(host, &options).and(outcome)
}
