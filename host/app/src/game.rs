//! Both realms of one game, as they were loaded together.

use std::collections::BTreeMap;
use std::rc::Rc;

use tidelock_api::{Client, FrameTime, Setup, Simulation, Usage};
use tidelock_sim::{Cue, Message, PlayerId, Replica, ReplicaControls};
use tidelock_vfs::{Plan, Selection};
use tidelock_view::Presentation;

use crate::profile::{Lap, Profile};
use crate::server::Outbox;

/// The player at the machine that runs the simulation.
pub(crate) const PLAYER: PlayerId = PlayerId(1);

/// Mod settings as they are typed, by mod id and name.
pub(crate) type Settings = BTreeMap<String, BTreeMap<String, String>>;

/// The part that this program has in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It runs both realms, for a player at this machine.
    #[default]
    Player,
    /// It runs only the simulation, and has no player of its own.
    Server,
    /// It runs only the client, on what a server sends.
    Guest,
}

/// What a start, a load or a reload replaces whole.
pub(crate) struct Game {
    pub role: Role,
    /// The player at this machine, if there is one.
    pub player: PlayerId,
    pub sim: Simulation,
    pub client: Client,
    pub setup: Setup,
    pub plan: Plan,
    /// What was asked for, which a reload asks for again.
    pub selection: Selection,
    /// What the simulation has sent the client since its last frame.
    pub messages: Vec<Message>,
    /// The effects and sounds that have not started yet.
    pub cues: Vec<Cue>,
    /// What the client asked for in that frame.
    pub presentation: Option<Presentation>,
    /// What was last published, until the simulation changes. A guest always has what it last received.
    pub replica: Option<Rc<Replica>>,
}

impl Game {
    pub fn new(role: Role, sim: Simulation, client: Client, setup: Setup, plan: Plan, selection: Selection) -> Self {
        let (messages, cues, presentation, replica) = Default::default();
        Self { role, player: PLAYER, sim, client, setup, plan, selection, messages, cues, presentation, replica }
    }

    /// What a server last sent, if the game is a server's.
    pub fn received(&self) -> Option<&Replica> {
        self.replica.as_deref().filter(|_| self.role == Role::Guest)
    }

    /// The last tick that has been played, or shown.
    pub fn tick(&self) -> u64 {
        self.received().map_or_else(|| self.sim.current_tick(), |replica| replica.tick)
    }

    /// How many entities live, and how many of them are online. A guest knows only those that it is sent.
    pub fn entity_counts(&self) -> [usize; 2] {
        self.received().map_or_else(|| [self.sim.entity_count(), self.sim.online_count()], |it| [it.entities.len(); 2])
    }

    /// How the player's controls stand.
    pub fn controls(&self) -> ReplicaControls {
        self.received().map_or_else(|| self.sim.controls(self.player), |replica| replica.controls.clone())
    }

    /// The ids of the loaded mods, in load order.
    pub fn mod_ids(&self) -> Vec<String> {
        self.plan.vfs.mods().iter().map(|loaded| loaded.id.clone()).collect()
    }

    /// The settings that were chosen rather than left to their defaults.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::new();
        for (id, values) in &self.setup.settings {
            settings.insert(id.clone(), values.iter().map(|(name, value)| (name.clone(), value.to_string())).collect());
        }
        settings
    }

    /// What each mod has used in the simulation, and then in the client.
    pub fn usage(&self) -> impl Iterator<Item = Usage> {
        self.sim.usage().into_iter().chain(self.client.usage())
    }

    /// Takes note that the simulation has run. `outbox` gets what is for players at other machines.
    pub fn changed(&mut self, outbox: Option<&mut Outbox>) {
        self.replica = None;
        let (cues, mut sent) = (self.sim.take_cues(), self.sim.take_messages());
        if self.client.has_scripts() {
            self.messages.extend(sent.extract_if(.., |(player, _)| *player == PLAYER).map(|(_, message)| message));
        }
        if let Some(outbox) = outbox {
            outbox.cues.extend_from_slice(&cues);
            outbox.messages.append(&mut sent);
        }
        if self.role != Role::Server {
            self.cues.extend(cues);
        }
    }

    /// The game as the player sees it.
    pub fn replica(&mut self, profile: &mut Profile) -> Rc<Replica> {
        let publish = || {
            let (lap, replica) = (Lap::begin("publish"), self.sim.publish(PLAYER));
            profile.end(lap);
            Rc::new(replica)
        };
        self.replica.get_or_insert_with(publish).clone()
    }

    /// Runs the client for a frame, and returns what it sends. Entities are published only if a script looks at them.
    pub fn frame(&mut self, time: FrameTime, profile: &mut Profile) -> Vec<Message> {
        // The replay of a dedicated server may have no player 1, whom scripts count on.
        if !self.client.has_scripts() || self.role == Role::Player && !self.sim.has_player(PLAYER) {
            self.presentation.get_or_insert_default();
            return Vec::new();
        }
        let lap = Lap::begin("client");
        let replica = self.replica.clone().unwrap_or_else(|| {
            let (outline, entities) = self.sim.publish_lazily(PLAYER);
            self.client.look_through(entities);
            Rc::new(outline)
        });
        let shown = self.presentation.insert(self.client.frame(&replica, &self.messages, time));
        self.cues.append(&mut shown.cues);
        self.messages.clear();
        self.client.collect_garbage();
        profile.end(lap);
        self.client.take_messages()
    }
}
