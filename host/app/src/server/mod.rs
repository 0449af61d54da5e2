//! The game's door: a [`Hub`], and what the host does for the players who come through it.
//!
//! The simulation hears of them only through the funnel, so a recording of a server is complete.

mod bans;
mod commands;
mod figures;
mod moderation;
mod remote;
mod seating;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use tidelock_api::Output;
use tidelock_net::replication::Allowance;
use tidelock_net::session::{Announcement, Hub, HubEvent, PeerInfo};
use tidelock_net::transport::{CommandAnswer, DEFAULT_PORT, Door, PlayerStatus, Status, plain_text, resolve};
use tidelock_sim::{ChatLine, Cue, Input, Message, PlayerId};
use tidelock_vfs::Problem;

use self::bans::Bans;
pub(crate) use self::commands::{ban, bans, close, kick, open, players, unban};
use self::figures::Figures;
pub use self::figures::{PlayerReport, ServerReport};
use self::seating::Visitor;
use crate::console::Variable;
use crate::game::Role;
use crate::host::LONGEST_NAME;
use crate::profile::Lap;
use crate::{Error, Host};

/// Where a server listens unless it is told otherwise.
pub(crate) const LOOPBACK: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), DEFAULT_PORT);

pub(crate) const SHUTTING_DOWN: &str = "the server is shutting down";

/// How old the answer to a status query may be.
const STATUS_PERIOD: Duration = Duration::from_millis(100);
const LONGEST_REASON: usize = 200;

/// What the simulation has for the players since it was last published.
#[derive(Default)]
pub(crate) struct Outbox {
    pub cues: Vec<Cue>,
    pub messages: Vec<(PlayerId, Message)>,
}

/// A game's being open to other machines.
pub(crate) struct Server {
    hub: Hub,
    pub outbox: Outbox,
    /// Those who are in the game, by the number of their connection.
    visitors: BTreeMap<u64, Visitor>,
    bans: Bans,
    /// The password, that of the remote console, and the limit on players, as the hub has them.
    locks: (String, String, usize),
    figures: Figures,
    status_due: Instant,
    /// Whether it has said that a mod may need a player; if not, the errors before a tick that has none.
    has_hinted: bool,
    errors_before: Option<u64>,
}

impl Server {
    /// Shows a line to one player at another machine, or to all.
    pub fn chat(&mut self, to: Option<PlayerId>, line: &ChatLine) {
        self.hub.chat(to, line);
    }

    /// Forgets all times and counts.
    pub fn reset_figures(&mut self) {
        self.figures.reset(&self.hub.peers(), Instant::now());
    }

    fn has_players(&self) -> bool {
        self.visitors.values().any(|visitor| !visitor.is_spectator)
    }

    fn refit_door(&mut self) {
        self.hub.set_door(door(self.locks.clone(), &self.bans));
    }

    /// The hub's, under the names that they have in the game.
    fn peers(&self) -> Vec<PeerInfo> {
        let named = |peer: PeerInfo| {
            let name = self.visitors.get(&peer.peer.0).map(|visitor| visitor.name.clone());
            PeerInfo { name: name.unwrap_or_else(|| plain_text(&peer.name, LONGEST_NAME)), ..peer }
        };
        self.hub.peers().into_iter().map(named).collect()
    }

    /// Its figures so far.
    pub fn report(&self) -> ServerReport {
        self.figures.report(self.hub.address(), &self.peers(), Instant::now())
    }
}

/// The address that `--bind` or `open` means; a port alone is one of loopback.
pub(crate) fn bind_address(text: &str) -> Result<SocketAddr, Problem> {
    match text.strip_prefix(':').unwrap_or(text).parse() {
        Ok(port) => Ok(SocketAddr::new(LOOPBACK.ip(), port)),
        Err(_) => resolve(text),
    }
}

fn door((password, rcon_password, max_players): (String, String, usize), bans: &Bans) -> Door {
    Door { password, rcon_password, max_players, banned_keys: bans.keys(), banned_addresses: bans.addresses() }
}

impl Host {
    /// Lets players at other machines join, and returns the address: port 0 takes any that is free. They are served
    /// by [`Self::tick`], so call that in real time.
    pub fn open_server(&mut self, address: SocketAddr) -> Result<SocketAddr, Error> {
        self.refuse_after_crash()?;
        self.refuse_unless_in_charge()?;
        let server = self.make_server(address).map_err(|problem| self.voice.fail(problem))?;
        let address = server.hub.address();
        (self.server, self.served) = (Some(server), None);
        self.announce_game(false);
        self.tend_door(Instant::now());
        self.voice.announce(&format!("listening on {address}"));
        if address.ip().is_loopback() {
            self.voice.reply("only this machine can join; to let others, listen on 0.0.0.0");
        }
        Ok(address)
    }

    fn make_server(&self, address: SocketAddr) -> Result<Server, Problem> {
        if let Some(open) = self.server_address() {
            return Err(Problem::error(format!("the game is open already, on {open}")).help("`close` it first"));
        }
        if self.is_at_title {
            return Err(Problem::error("there is no game to open").help("start or load one first"));
        }
        let (bans, locks, now) = (self.read_bans()?, self.locks(), Instant::now());
        let hub = Hub::open(address, door(locks.clone(), &bans)).map_err(|error| {
            Problem::error(format!("cannot listen on {address}: {error}")).help(match error.kind() {
                ErrorKind::AddrInUse => "stop the program that has this port, or choose another",
                ErrorKind::PermissionDenied => "choose a port above 1023",
                _ => "give an address of this machine, or 0.0.0.0 for all of them",
            })
        })?;
        let (outbox, visitors, figures, has_hinted, errors_before) = Default::default();
        Ok(Server { hub, outbox, visitors, bans, locks, figures, status_due: now, has_hinted, errors_before })
    }

    /// Sends all players at other machines away, and lets no more in. The game goes on.
    pub fn close_server(&mut self) {
        let players = self.stop_serving("the host closed the game");
        // The next tick returns any crash.
        let _ = self.guarded(|host| {
            players.into_iter().for_each(|player| host.let_go(player));
            Ok(())
        });
    }

    /// Tells the players why the server ends, and returns their ids. The simulation hears nothing of it.
    pub(crate) fn stop_serving(&mut self, reason: &str) -> Vec<PlayerId> {
        let Some(server) = self.server.take() else { return Vec::new() };
        self.served = Some(server.report());
        self.voice.reply(&format!("closed {}", server.hub.address()));
        server.hub.close(reason);
        server.visitors.values().map(|visitor| visitor.player).collect()
    }

    /// Where the game is open to others, if it is.
    pub fn server_address(&self) -> Option<SocketAddr> {
        self.server.as_ref().map(|server| server.hub.address())
    }

    /// Those who are connected from other machines, also while they fetch the mods.
    pub(crate) fn peers(&self) -> Vec<PeerInfo> {
        self.server.as_ref().map(Server::peers).unwrap_or_default()
    }

    /// Whether other machines count on this one's keeping time.
    pub(crate) fn is_networked(&self) -> bool {
        self.server.is_some() || self.is_away()
    }

    /// Whether a dedicated server stands still for want of players.
    pub(crate) fn waits_for_players(&self) -> bool {
        self.is_deserted() && self.variables.is_on(Variable::PauseWhenEmpty)
    }

    fn is_deserted(&self) -> bool {
        self.game.role == Role::Server
            && self.leaving.is_empty()
            && !self.server.as_ref().is_some_and(Server::has_players)
    }

    /// Hears what has come from the network. Call it each frame, paused or not.
    pub(crate) fn serve(&mut self) {
        let Some(server) = &mut self.server else { return };
        let (lap, now) = (Lap::begin("network"), Instant::now());
        let events = server.hub.poll(now);
        server.figures.spend(self.profile.end(lap));
        if !events.is_empty() {
            server.status_due = now;
        }
        let mut commands = Vec::new();
        for event in events {
            match event {
                HubEvent::Arrived { name, address, .. } => {
                    self.voice.reply(&format!("{} is connecting from {address}", plain_text(&name, LONGEST_NAME)));
                }
                HubEvent::Ready { peer, key, name, is_spectator } => self.admit(peer, key, &name, is_spectator),
                HubEvent::Left { peer, name, why, .. } => self.see_off(peer, &name, &why),
                HubEvent::Command { id, address, line } => commands.push((id, address, line)),
            }
        }
        // These come last, since one may replace the game that the others speak of.
        for (id, address, line) in commands {
            let CommandAnswer { text, has_failed } = self.run_remotely(address, &line);
            self.server.iter_mut().for_each(|server| server.hub.answer(id, &text, has_failed));
        }
        self.tend_door(now);
        if self.speed() == 0.0 {
            self.publish();
            self.server.iter_mut().for_each(|server| server.figures.stand_still());
        }
    }

    /// What the players have for the next tick.
    pub(crate) fn remote_inputs(&mut self) -> Vec<Input> {
        let Some(server) = &mut self.server else { return Vec::new() };
        server.figures.begin_tick();
        server.errors_before = (!server.has_hinted && !server.has_players()).then(|| self.voice.error_count());
        let lap = Lap::begin("network");
        let inputs = server.hub.take_inputs();
        server.figures.spend(self.profile.end(lap));
        inputs
    }

    /// Does what follows a tick that was played.
    pub(crate) fn serve_tick(&mut self) {
        self.finish_leaving();
        self.publish();
        let is_deserted = self.is_deserted();
        let Some(server) = &mut self.server else { return };
        server.figures.end_tick();
        if is_deserted && server.errors_before.is_some_and(|before| before < self.voice.error_count()) {
            server.has_hinted = true;
            let problem = Problem::note("nobody is playing, so `game.players()` is empty");
            self.voice.problem(problem.help("for a mod that needs a player, use `--set pause_when_empty=true`"));
        }
    }

    fn publish(&mut self) {
        let Some(server) = &mut self.server else { return };
        let Outbox { cues, messages } = std::mem::take(&mut server.outbox);
        if server.visitors.is_empty() {
            return;
        }
        let (lap, sim) = (Lap::begin("network"), &self.game.sim);
        let views: Vec<_> = server.visitors.values().map(|visitor| sim.view_of(visitor.player)).collect();
        server.hub.publish(sim.publish_common(), &views, &cues, &messages);
        server.figures.spend(self.profile.end(lap));
    }

    /// Tells the clients of a game that has been started, loaded or reloaded.
    fn announce_game(&mut self, is_same_world: bool) {
        let (settings, server_name) = (self.game.settings(), self.own_server_name());
        let Some(server) = &mut self.server else { return };
        server.outbox = Outbox::default();
        server.hub.announce(&self.game.plan.vfs, Announcement { settings, is_same_world, server_name });
        self.voice.problems(server.hub.withheld());
    }

    pub(crate) fn own_server_name(&self) -> String {
        match plain_text(self.variables.text(Variable::ServerName), 2 * LONGEST_NAME).trim() {
            "" if self.game.role == Role::Player => format!("{}'s game", self.player_name()),
            "" => "Tidelock server".to_owned(),
            name => name.to_owned(),
        }
    }

    fn locks(&self) -> (String, String, usize) {
        let [password, rcon] =
            [Variable::Password, Variable::RconPassword].map(|it| self.variables.text(it).to_owned());
        let own_places = usize::from(self.game.role == Role::Player);
        (password, rcon, self.variables.number(Variable::MaxPlayers) as usize - own_places)
    }

    /// Brings the hub up to date with the variables and the game.
    fn tend_door(&mut self, now: Instant) {
        let (locks, speed) = (self.locks(), self.speed());
        let status = self.server.as_ref().filter(|server| now >= server.status_due).map(|it| self.status_of(it));
        let Some(server) = &mut self.server else { return };
        if server.locks != locks {
            server.locks = locks;
            server.refit_door();
        }
        server.hub.set_speed(speed);
        server.hub.set_allowance(Allowance {
            bytes_per_second: self.variables.number(Variable::NetRate) as u32,
            distance: self.variables.number(Variable::NetDistance) as f32,
        });
        if let Some(status) = status {
            server.status_due = now + STATUS_PERIOD;
            server.hub.set_status(status);
            server.figures.observe(&server.peers(), now);
        }
    }

    fn status_of(&self, server: &Server) -> Status {
        let own = (self.game.role == Role::Player).then(|| PlayerStatus {
            name: self.player_name(),
            ping_ms: 0,
            is_spectator: false,
        });
        let others = server.peers().into_iter().filter(|peer| peer.player.is_some()).map(|peer| PlayerStatus {
            name: peer.name,
            ping_ms: peer.stats.round_trip.as_millis().try_into().unwrap_or(u32::MAX),
            is_spectator: peer.is_spectator,
        });
        Status {
            name: self.own_server_name(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            mode: self.game.sim.current_mode().unwrap_or_default(),
            tick: self.current_tick(),
            tick_ms: server.figures.recent_tick_ms as f32,
            mods: self.game.mod_ids(),
            players: own.into_iter().chain(others).collect(),
            max_players: self.variables.number(Variable::MaxPlayers) as usize,
            ..Status::default()
        }
    }
}
