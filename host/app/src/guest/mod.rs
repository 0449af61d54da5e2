//! Playing in the game of a server.
//!
//! Whatever game there is stands still while the host connects, downloads and loads. It is replaced only when the
//! server's world is first seen, so a join that fails loses nothing.

mod coming;
mod going;
mod inspect;
mod news;
mod places;
mod playing;

use std::path::PathBuf;

use tidelock_net::session::{Guest, GuestStats, Phase};
use tidelock_sim::PlayerId;
use tidelock_vfs::Problem;

use self::coming::Lookup;
pub(crate) use self::news::Headline;
use self::news::Log;
use crate::game::{Game, Role};
use crate::{Error, Host, NetworkReport};

/// What a player says to a server, beside their name.
#[derive(Clone, Default)]
pub(crate) struct JoinOptions {
    pub password: String,
    pub is_spectator: bool,
}

/// The connection to a server.
pub(crate) struct Visit {
    link: Guest,
    /// As it was typed.
    address: String,
    server_name: String,
    player: Option<PlayerId>,
    /// A game whose scripts have loaded, and whose world has not been seen yet.
    staged: Option<Game>,
    /// Whether the server has loaded or started a game since its world was last seen.
    is_new_world: bool,
    /// The ticks played, from when the world was first seen.
    ticks: Option<u64>,
    log: Log,
}

/// What comes before a [`Visit`], and what outlasts one.
#[derive(Default)]
pub(crate) struct Travel {
    /// In place of the usual one.
    pub identity_file: Option<PathBuf>,
    /// Whether the program was run to join, and so ends when the visit does.
    pub is_whole_run: bool,
    lookup: Option<Lookup>,
    failure: Option<Problem>,
}

impl Host {
    /// Whether the game is a server's.
    pub(crate) fn is_guest(&self) -> bool {
        self.game.role == Role::Guest
    }

    /// Whether the game is a server's, or is about to be.
    pub(crate) fn is_away(&self) -> bool {
        self.is_guest() || self.guest.is_some() || self.travel.lookup.is_some()
    }

    /// How far the host has come, while it waits to see a server's world.
    pub(crate) fn joining(&self) -> Option<Phase> {
        if self.travel.lookup.is_some() {
            return Some(Phase::Connecting { attempt: 1 });
        }
        let visit = self.guest.as_ref()?;
        match visit.link.phase() {
            Phase::Playing => visit.is_new_world.then_some(Phase::Syncing),
            phase => Some(phase),
        }
    }

    /// Whether it is joining, and has not played on that server yet.
    pub(crate) fn is_arriving(&self) -> bool {
        self.travel.lookup.is_some() || self.guest.as_ref().is_some_and(|visit| visit.ticks.is_none())
    }

    /// Why the last join failed, or the last visit was ended by the server.
    pub(crate) fn take_join_failure(&mut self) -> Option<Problem> {
        self.travel.failure.take()
    }

    /// The password of a join that is given none.
    pub(crate) fn join_password(&self) -> String {
        self.variables.text(crate::console::Variable::Password).to_owned()
    }

    pub(crate) fn server_name(&self) -> Option<&str> {
        self.guest.as_ref().map(|visit| if visit.server_name.is_empty() { &*visit.address } else { &visit.server_name })
    }

    pub(crate) fn guest_stats(&self) -> Option<GuestStats> {
        self.guest.as_ref().map(|visit| visit.link.stats())
    }

    /// The tick by which input is counted: the game's own, or else those played on the server.
    pub(crate) fn input_tick(&self) -> u64 {
        match &self.guest {
            Some(Visit { ticks: Some(ticks), .. }) => *ticks,
            _ => self.current_tick(),
        }
    }

    /// The gate before all that would change, save or replace the simulation.
    pub(crate) fn refuse_as_guest(&self) -> Result<(), Error> {
        if !self.is_away() {
            return Ok(());
        }
        let problem = Problem::error("only the server can change, pause or save this game");
        Err(self.voice.fail(problem.help("use the server's console, or `leave` for a game of your own")))
    }

    pub(crate) fn network_report(&self) -> Option<NetworkReport> {
        let visit = self.guest.as_ref()?;
        Some(NetworkReport {
            address: visit.address.clone(),
            server_name: visit.server_name.clone(),
            player: visit.player.map(|player| player.0),
            ticks: visit.ticks.unwrap_or(0),
            link: visit.link.stats(),
            prediction: self.game.client.prediction(),
        })
    }
}
