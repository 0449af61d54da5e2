//! `tidelock status` and `tidelock rcon`: questions to a server that runs elsewhere.

use std::fs::File;
use std::io::Read;
use std::net::SocketAddr;
use std::path::Path;

use serde::Serialize;
use tidelock_net::transport::{Ending, Status, query, remote_command, resolve};
use tidelock_vfs::{Problem, decode_text};

use super::args::{RconArgs, StatusArgs};
use super::{print_rows, to_stdout};
use crate::Error;
use crate::calendar::hours;
use crate::voice::Voice;

const PASSWORD_VARIABLE: &str = "TIDELOCK_RCON_PASSWORD";
const MOST_PASSWORD_FILE_BYTES: u64 = 64 << 10;

#[derive(Serialize)]
struct Document<'a> {
    address: SocketAddr,
    #[serde(flatten)]
    status: &'a Status,
}

pub(super) fn status(args: &StatusArgs, voice: &Voice) -> Result<(), Error> {
    let address = resolve(&args.address).map_err(|problem| voice.fail(problem))?;
    let status = query(address).map_err(|ending| voice.fail(failure(address, &ending)))?;
    let printed = if args.json {
        to_stdout(|output| {
            serde_json::to_writer_pretty(&mut *output, &Document { address, status: &status })?;
            writeln!(output)
        })
    } else {
        print_rows(&rows(address, &status))
    };
    printed.map_err(|problem| voice.fail(problem))
}

fn rows(address: SocketAddr, status: &Status) -> Vec<Vec<String>> {
    let facts = [
        ("name", status.name.clone()),
        ("address", address.to_string()),
        ("version", status.version.clone()),
        ("uptime", hours(status.uptime)),
        ("mode", status.mode.clone()),
        ("mods", status.mods.join(", ")),
        ("tick", format!("{}, {:.2} ms each", status.tick, status.tick_ms)),
        ("password", if status.has_password { "yes" } else { "no" }.to_owned()),
        ("players", format!("{} of {}", status.players.len(), status.max_players)),
    ];
    let players = status.players.iter().map(|player| {
        let role = if player.is_spectator { "watching" } else { "playing " };
        ("", format!("{:>4} ms  {role}  {}", player.ping_ms, player.name))
    });
    facts.into_iter().chain(players).map(|(label, value)| vec![label.to_owned(), value]).collect()
}

pub(super) fn command(args: &RconArgs, voice: &Voice) -> Result<(), Error> {
    let password = password(args.password_file.as_deref()).map_err(|problem| voice.fail(problem).into_usage())?;
    let address = resolve(&args.address).map_err(|problem| voice.fail(problem))?;
    let answer = remote_command(address, &password, &args.words.join(" "))
        .map_err(|ending| voice.fail(failure(address, &ending)))?;
    to_stdout(|output| answer.text.lines().try_for_each(|line| writeln!(output, "{line}")))
        .map_err(|problem| voice.fail(problem))?;
    if answer.has_failed {
        return Err(voice.fail(Problem::error(format!("{address}: the command failed"))));
    }
    Ok(())
}

/// There is no option for the password itself, since other users of a machine can read a command line.
fn password(file: Option<&Path>) -> Result<String, Problem> {
    let Some(path) = file else {
        return std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty()).ok_or_else(|| {
            Problem::error("the remote console needs its password")
                .help(format!("set {PASSWORD_VARIABLE}, or name a file that holds it with --password-file"))
        });
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_PASSWORD_FILE_BYTES).read_to_end(&mut bytes))
        .map_err(|error| Problem::error(format!("cannot read {}: {error}", path.display())))?;
    let text = decode_text(&bytes, None);
    text.lines().next().filter(|line| !line.is_empty()).map(str::to_owned).ok_or_else(|| {
        Problem::error(format!("the first line of {} is empty", path.display())).help("put the password there")
    })
}

fn failure(address: SocketAddr, ending: &Ending) -> Problem {
    let problem = Problem { message: format!("{address}: {ending}"), ..ending.problem() };
    match ending {
        Ending::WrongPassword => problem.help("give the server's `rcon_password`, which is not the players' password"),
        _ => problem,
    }
}
