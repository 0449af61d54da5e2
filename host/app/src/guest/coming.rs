//! From an address to a game that is ready to be shown.

use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Instant;

use tidelock_api::Output;
use tidelock_net::session::{Announcement, Fetching, Guest, GuestEvent};
use tidelock_net::transport::{Credentials, Identity, plain_text, resolve};
use tidelock_vfs::{Plan, Problem};

use super::{JoinOptions, Visit, places};
use crate::console::Variable;
use crate::launch::{launch_guest, scan};
use crate::{Error, Host};

/// The most characters that are shown of an address.
const LONGEST_ADDRESS: usize = 100;

/// A name that is being looked up. That can take many seconds, so it has a thread of its own.
pub(super) struct Lookup {
    pub address: String,
    answer: Receiver<Result<SocketAddr, Problem>>,
    credentials: Credentials,
}

impl Host {
    /// Begins to join a server, in place of any other, and returns at once.
    pub(crate) fn join(
        &mut self,
        address: &str,
        JoinOptions { password, is_spectator }: JoinOptions,
    ) -> Result<(), Error> {
        if self.playback.is_some() {
            return Err(self.voice.fail(Problem::error("a server cannot be joined during a replay")));
        }
        self.close_server();
        // These hold the identity.
        (self.guest, self.travel.lookup, self.travel.failure) = (None, None, None);
        let file = self.travel.identity_file.clone().unwrap_or_else(|| places::identity_file(&self.config.saves_dir));
        let begun = Identity::open(&file).and_then(|identity| {
            let credentials = Credentials { identity, name: self.player_name(), password, is_spectator };
            Lookup::begin(address, credentials)
        });
        match begun {
            Ok(lookup) => {
                self.voice.reply(&format!("connecting to {}", lookup.address));
                self.travel.lookup = Some(lookup);
                Ok(())
            }
            Err(problem) => {
                let error = self.voice.fail(problem);
                self.return_home();
                Err(error)
            }
        }
    }

    /// Takes in what the server has sent. Call it once a frame, before the ticks.
    pub(crate) fn hear_server(&mut self) {
        self.connect_if_found();
        let events = self.guest.as_mut().map(|visit| visit.link.poll(Instant::now())).unwrap_or_default();
        for event in events {
            let Some(visit) = self.guest.as_mut().filter(|_| self.is_running) else { return };
            match event {
                GuestEvent::Game { plan, announcement } => self.stage(plan, announcement),
                GuestEvent::Seated(player) => visit.player = Some(player),
                GuestEvent::Chat(line) => self.hear_chat(line),
                GuestEvent::Warning(problem) => self.voice.problem(problem),
                GuestEvent::Ended(problem) => self.give_up(self.voice.afresh(|| self.voice.fail(problem))),
                GuestEvent::Closed(reason) => self.see_server_close(&reason),
            }
        }
        self.bear_pause();
        self.log_progress();
    }

    fn connect_if_found(&mut self) {
        let answer = match self.travel.lookup.as_ref().map(|lookup| lookup.answer.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(Ok(answer)) => answer,
            Some(Err(TryRecvError::Disconnected)) => Err(Problem::error("the address could not be looked up")),
        };
        let Some(Lookup { address, credentials, .. }) = self.travel.lookup.take() else { return };
        let found = match answer {
            Ok(found) => found,
            Err(problem) => return self.give_up(self.voice.afresh(|| self.voice.fail(problem))),
        };
        let fetching = Fetching {
            cache_dir: places::cache_dir(&self.config.saves_dir),
            local: scan(&self.config.mods_dirs),
            most_bytes: (self.variables.number(Variable::DownloadLimitMb) * f64::from(1 << 20)) as u64,
        };
        self.guest = Some(Visit {
            link: Guest::join(found, credentials, fetching),
            address,
            server_name: String::new(),
            player: None,
            staged: None,
            is_new_world: true,
            ticks: None,
            log: Default::default(),
        });
    }

    /// Loads the client scripts of the server's game. They take over when its world is next seen.
    fn stage(&mut self, plan: Plan, Announcement { settings, is_same_world, server_name }: Announcement) {
        let (voice, _loading) = (self.voice.clone(), self.progress.begin());
        let has_same_mods = plan.vfs.mods().iter().map(|it| &it.id).eq(&self.game.mod_ids());
        voice.board().clear_errors();
        let game = voice.afresh(|| launch_guest(plan, &settings, self.variables.limits(), &self.progress, &voice));
        let Some(visit) = &mut self.guest else { return };
        visit.server_name = server_name;
        visit.is_new_world |= !is_same_world;
        match game {
            Ok(game) => visit.staged = Some(game),
            // A slip in an edit must not empty the server.
            Err(_) if visit.ticks.is_some() && has_same_mods => {
                voice.board().pin_errors();
                voice.announce("the server's new client scripts failed to load, so the old ones go on");
            }
            Err(_) => {
                let problem = Problem::error("the server's client scripts failed to load");
                let advice = "they run under this machine's `script_memory_mb` and `script_load_timeout_ms`";
                return self.give_up(voice.fail(problem.help(advice)));
            }
        }
        visit.link.ready();
    }
}

impl Lookup {
    fn begin(address: &str, credentials: Credentials) -> Result<Self, Problem> {
        let ((sender, answer), text) = (mpsc::channel(), address.trim().to_owned());
        let address = plain_text(&text, LONGEST_ADDRESS);
        let thread = std::thread::Builder::new().name("lookup".to_owned());
        let started = thread.spawn(move || drop(sender.send(resolve(&text))));
        started.map_err(|error| Problem::error(format!("cannot start threads: {error}")))?;
        Ok(Self { address, answer, credentials })
    }
}
