//! The console's commands for a server.

use tidelock_net::session::PeerInfo;
use tidelock_vfs::Problem;

use super::bans::Target;
use super::{LOOPBACK, bind_address};
use crate::error::unknown;
use crate::game::{PLAYER, Role};
use crate::{Error, Host};

pub(crate) fn open(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let address = words.first().map_or(Ok(LOOPBACK), |word| bind_address(word));
    host.open_server(address.map_err(|problem| host.voice.fail(problem))?).map(drop)
}

pub(crate) fn close(host: &mut Host, _: &[String]) -> Result<(), Error> {
    need_server(host)?;
    host.close_server();
    Ok(())
}

pub(crate) fn players(host: &mut Host, _: &[String]) -> Result<(), Error> {
    need_server(host)?;
    let row = |cells: [&str; 6]| {
        let [id, name, ping, loss, address, key] = cells;
        host.voice.reply(format!("{id:<10} {name:<20} {ping:>7} {loss:>5}  {address:<21} {key}").trim_end());
    };
    row(["id", "name", "ping", "loss", "address", "key"]);
    if host.game.role == Role::Player {
        row([&PLAYER.0.to_string(), &host.player_name(), "", "", "this machine", ""]);
    }
    let mut peers = host.peers();
    peers.sort_by_key(|peer| (peer.player.is_none(), peer.player));
    for PeerInfo { player, name, stats, address, key, .. } in peers {
        let id = player.map_or("joining".to_owned(), |player| player.0.to_string());
        let (ping, loss) = (format!("{} ms", stats.round_trip.as_millis()), format!("{:.0}%", stats.loss * 100.0));
        row([&id, &name, &ping, &loss, &address.to_string(), &key.to_string()]);
    }
    Ok(())
}

pub(crate) fn kick(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let culprit = find(host, &words[0])?;
    host.kick(culprit.peer, &words[1..].join(" "));
    host.voice.reply(&format!("kicked {}", culprit.name));
    Ok(())
}

pub(crate) fn ban(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let (reason, peers) = (words[1..].join(" "), host.peers());
    match Target::parse(&words[0]) {
        Some(target) => {
            let holder = peers.iter().find(|peer| Target::Key(peer.key) == target);
            host.ban_targets(&[target], holder.map_or("someone", |peer| &peer.name), &reason)
        }
        None => host.ban(find(host, &words[0])?.peer, &reason),
    }
}

pub(crate) fn unban(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let (whom, mut bans) = (words.join(" "), host.read_bans().map_err(|problem| host.voice.fail(problem))?);
    if bans.remove(&whom) == 0 {
        let problem = Problem::error(format!("no ban has the key, address or name `{whom}`"));
        return Err(host.voice.fail(problem.help("`bans` lists them")));
    }
    bans.write().map_err(|problem| host.voice.fail(problem))?;
    host.enforce(bans, "");
    host.voice.reply(&format!("unbanned {whom}"));
    Ok(())
}

pub(crate) fn bans(host: &mut Host, _: &[String]) -> Result<(), Error> {
    let bans = host.read_bans().map_err(|problem| host.voice.fail(problem))?;
    bans.list().for_each(|line| host.voice.reply(line));
    if bans.list().next().is_none() {
        host.voice.reply("nobody is banned");
    }
    host.enforce(bans, "");
    Ok(())
}

fn need_server(host: &Host) -> Result<(), Error> {
    let problem = || Problem::error("the game is not open to other players").help("`open` opens it");
    host.server.as_ref().map(drop).ok_or_else(|| host.voice.fail(problem()))
}

/// Whoever is connected and has an id, a key or a name. An id wins, so that no name can stand in for another's.
fn find(host: &Host, word: &str) -> Result<PeerInfo, Error> {
    need_server(host)?;
    let mut peers = host.peers();
    peers.sort_by_key(|peer| peer.player.is_none());
    let has_id = |peer: &PeerInfo| peer.player.is_some_and(|id| id.0.to_string() == word);
    let has_key = |peer: &PeerInfo| Target::parse(word) == Some(Target::Key(peer.key));
    let has_name = |peer: &PeerInfo| peer.name.to_lowercase() == word.to_lowercase();
    let place = peers.iter().position(|it| has_id(it) || has_key(it)).or_else(|| peers.iter().position(has_name));
    place.map(|place| peers.swap_remove(place)).ok_or_else(|| {
        let names = peers.iter().map(|peer| peer.name.as_str());
        host.voice.fail(unknown("player at another machine with the id or name", word, names, "`players` lists them"))
    })
}
