//! Kicks and bans.

use tidelock_api::Output;
use tidelock_net::session::PeerInfo;
use tidelock_net::transport::{PeerId, plain_text};
use tidelock_vfs::Problem;

use super::LONGEST_REASON;
use super::bans::{Bans, Target};
use crate::{Error, Host};

fn with_reason(what: &str, reason: &str) -> String {
    match plain_text(reason, LONGEST_REASON).trim() {
        "" => what.to_owned(),
        reason => format!("{what}: {reason}"),
    }
}

impl Host {
    /// Sends away someone of [`Self::peers`], who may come back. The reason may be empty.
    pub(crate) fn kick(&mut self, peer: PeerId, reason: &str) {
        self.server.iter_mut().for_each(|server| server.hub.dismiss(peer, &with_reason("kicked", reason)));
    }

    /// Sends them away for good. It bans their key, and also their address, unless that is this machine's or someone
    /// else who is connected has it too.
    pub(crate) fn ban(&mut self, peer: PeerId, reason: &str) -> Result<(), Error> {
        let (culprits, others): (Vec<_>, Vec<_>) = self.peers().into_iter().partition(|other| other.peer == peer);
        let culprit = culprits.first().ok_or_else(|| self.voice.fail(Problem::error("that player has left")))?;
        let address = culprit.address.ip().to_canonical();
        let is_shared = address.is_loopback() || others.iter().any(|it| it.address.ip().to_canonical() == address);
        let targets = [Target::Key(culprit.key), Target::Address(address)];
        self.ban_targets(&targets[..if is_shared { 1 } else { 2 }], &culprit.name, reason)
    }

    /// The ban holds until the server stops even if it cannot be written.
    pub(super) fn ban_targets(&mut self, targets: &[Target], name: &str, reason: &str) -> Result<(), Error> {
        let mut bans = self.read_bans().map_err(|problem| self.voice.fail(problem))?;
        bans.add(targets, name, &plain_text(reason, LONGEST_REASON));
        self.voice.reply(&format!("banned {}", bans.list().last().unwrap_or_default()));
        let written = bans.write();
        self.enforce(bans, reason);
        written.map_err(|problem| self.voice.fail(problem.help("the ban holds, but will be forgotten")))
    }

    /// Reads the file anew, since it may have been edited.
    pub(super) fn read_bans(&self) -> Result<Bans, Problem> {
        let bans = Bans::read(&self.config.saves_dir)?;
        bans.mistakes().into_iter().for_each(|mistake| self.voice.problem(mistake));
        Ok(bans)
    }

    /// Keeps out whom `bans` name, and sends away those who are in.
    pub(super) fn enforce(&mut self, bans: Bans, reason: &str) {
        let Some(server) = &mut self.server else { return };
        let (keys, addresses) = (bans.keys(), bans.addresses());
        server.bans = bans;
        server.refit_door();
        let is_banned = |it: &PeerInfo| keys.contains(&it.key) || addresses.contains(&it.address.ip().to_canonical());
        for culprit in server.peers().into_iter().filter(is_banned) {
            server.hub.dismiss(culprit.peer, &with_reason("banned", reason));
        }
    }
}
