//! A tiny game behind a hub, with guests.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use tempfile::TempDir;
use tidelock_net::session::{Announcement, Fetching, Guest, GuestEvent, Hub, HubEvent, Phase, Seen};
use tidelock_net::transport::{Credentials, Door, Identity};
use tidelock_sim::{
    ActionDef, ActionKind, ActionValue, ControlScheme, EntityId, Input, Message, Plain, PlayerId, PlayerView, Replica,
    ReplicaControls, ReplicaEntity, ReplicaPlayer,
};
use tidelock_vfs::{Catalog, Selection, Vfs};

pub const DOWN: ActionValue = ActionValue::Button(true);
pub const UP: ActionValue = ActionValue::Button(false);
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn look(by: f32) -> ActionValue {
    ActionValue::Axis2(Vec2::new(by, 0.0))
}

pub fn act(name: &str, value: ActionValue) -> Input {
    Input::Action { player: PlayerId(1), name: name.into(), value }
}

pub fn scheme() -> ControlScheme {
    let walk = ActionDef { name: "walk".into(), scale: Vec2::ONE, ..ActionDef::default() };
    let look = ActionDef { name: "look".into(), kind: ActionKind::Axis2, mouse: Some(1.0), ..walk.clone() };
    ControlScheme { actions: vec![walk, look], contexts: Vec::new() }
}

pub fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

pub fn door() -> Door {
    Door { max_players: 8, ..Door::default() }
}

pub fn credentials(name: &str) -> Credentials {
    Credentials { identity: Identity::random(), name: name.into(), password: String::new(), is_spectator: false }
}

/// Numbers from 0 to 1.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// One mod, `toy`, whose only file is `data.bin`.
pub fn files(data: &[u8]) -> (TempDir, Arc<Vfs>) {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("toy")).unwrap();
    std::fs::write(folder.path().join("toy/init.lua"), "").unwrap();
    std::fs::write(folder.path().join("toy/data.bin"), data).unwrap();
    let plan = Catalog::scan(&[folder.path().into()], &[], &[]).select(&Selection::default()).unwrap();
    (folder, plan.vfs)
}

/// What one player's input has added up to.
#[derive(Debug, Default)]
pub struct Avatar {
    pub walked: u32,
    pub presses: u32,
    pub turned: f32,
    pub is_walking: bool,
    turning: f32,
}

impl Avatar {
    pub fn play<'a>(&mut self, inputs: impl IntoIterator<Item = &'a Input>) {
        for input in inputs {
            match input {
                Input::Action { value: ActionValue::Button(is_down), .. } => {
                    self.presses += u32::from(*is_down && !self.is_walking);
                    self.is_walking = *is_down;
                }
                Input::Action { value: ActionValue::Axis2(value), .. } => self.turning = value.x,
                _ => {}
            }
        }
        (self.walked, self.turned) = (self.walked + u32::from(self.is_walking), self.turned + self.turning);
    }
}

/// A guest, and all that it has been told.
pub struct Visitor {
    pub guest: Guest,
    pub events: Vec<GuestEvent>,
    pub seen: Vec<Seen>,
    /// For its next tick.
    pub inputs: Vec<Input>,
    pub is_loading: bool,
    _cache: TempDir,
}

impl Visitor {
    pub fn join(address: SocketAddr) -> Self {
        let cache = TempDir::new().unwrap();
        let local = Catalog::scan(&[], &[], &[]);
        let guest = Guest::join(
            address,
            credentials("Ada"),
            Fetching { cache_dir: cache.path().into(), local, most_bytes: 1 << 30 },
        );
        Self { guest, events: Vec::new(), seen: Vec::new(), inputs: Vec::new(), is_loading: false, _cache: cache }
    }

    pub fn frame(&mut self, now: Instant) {
        self.events.extend(self.guest.poll(now));
        if !self.is_loading {
            self.guest.ready();
        }
        // The test's ticks come faster than real ones, so a link may take longer than a client would wait.
        let is_far_ahead = self.seen.last().is_some_and(|seen| seen.frames.len() >= 24);
        let has_news = self.seen.last().is_none_or(|seen| seen.replica.tick < self.guest.stats().server_tick);
        if self.guest.speed() > 0.0 && (!is_far_ahead || has_news || !self.is_playing()) {
            self.seen.extend(self.guest.tick(&std::mem::take(&mut self.inputs)));
        }
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.guest.phase(), Phase::Playing)
    }

    pub fn tick(&self) -> u64 {
        self.seen.last().map_or(0, |seen| seen.replica.tick)
    }

    /// The contents of `data.bin` and whether the world was the same, for each game.
    pub fn games(&self) -> Vec<(Vec<u8>, bool)> {
        let game = |event: &GuestEvent| match event {
            GuestEvent::Game { plan, announcement } => {
                Some((plan.vfs.read("toy/data.bin").unwrap(), announcement.is_same_world))
            }
            _ => None,
        };
        self.events.iter().filter_map(game).collect()
    }

    pub fn messages(&self) -> Vec<&Message> {
        self.seen.iter().flat_map(|seen| &seen.messages).collect()
    }

    /// Whether any event, written out, has these words.
    pub fn was_told(&self, words: &str) -> bool {
        self.events.iter().any(|event| format!("{event:?}").contains(words))
    }
}

pub struct Rig {
    pub hub: Hub,
    pub visitors: Vec<Visitor>,
    pub events: Vec<HubEvent>,
    pub avatars: BTreeMap<PlayerId, Avatar>,
    /// Every message and line of chat that reached the game.
    pub said: Vec<Input>,
    /// For the next tick to send.
    pub messages: Vec<(PlayerId, Message)>,
    pub tick: u64,
    pub is_paused: bool,
    /// The time that hub and guests are given; it moves only when the test moves it, or with `runs_clock`.
    pub now: Instant,
    pub runs_clock: bool,
    pub frame_time: Duration,
    scheme: Arc<ControlScheme>,
    folders: Vec<TempDir>,
}

impl Rig {
    pub fn new(data: &[u8]) -> Self {
        let mut rig = Self {
            hub: Hub::open(loopback(), door()).unwrap(),
            visitors: Vec::new(),
            events: Vec::new(),
            avatars: BTreeMap::new(),
            said: Vec::new(),
            messages: Vec::new(),
            tick: 1000,
            is_paused: false,
            now: Instant::now(),
            runs_clock: true,
            frame_time: Duration::from_millis(4),
            scheme: Arc::new(scheme()),
            folders: Vec::new(),
        };
        rig.announce(data, false);
        rig
    }

    /// With one guest in the game, as player 2.
    pub fn playing() -> Self {
        let mut rig = Self::new(b"first");
        rig.admit(rig.hub.address());
        rig
    }

    pub fn admit(&mut self, address: SocketAddr) {
        self.visitors.push(Visitor::join(address));
        self.until("a guest to play", |rig| rig.visitors.iter().all(|visitor| !visitor.seen.is_empty()));
    }

    pub fn announce(&mut self, data: &[u8], is_same_world: bool) {
        let (folder, vfs) = files(data);
        self.hub.announce(&vfs, Announcement { is_same_world, ..Announcement::default() });
        self.folders.push(folder);
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            let phases = || self.visitors.iter().map(|it| (it.guest.phase(), it.guest.stats())).collect::<Vec<_>>();
            assert!(began.elapsed() < PATIENCE, "waited in vain for {what}: {:?} {:?}", phases(), self.events);
            self.frame();
        }
    }

    pub fn frame(&mut self) {
        std::thread::sleep(self.frame_time);
        self.now += if self.runs_clock { self.frame_time } else { Duration::ZERO };
        for event in self.hub.poll(self.now) {
            if let HubEvent::Ready { peer, .. } = event {
                let player = PlayerId(self.avatars.len() as u32 + 2);
                self.avatars.insert(player, Avatar::default());
                self.hub.seat(peer, player);
            }
            self.events.push(event);
        }
        self.hub.set_speed(if self.is_paused { 0.0 } else { 1.0 });
        if !self.is_paused {
            self.step();
        }
        self.publish();
        self.visitors.iter_mut().for_each(|visitor| visitor.frame(self.now));
    }

    /// Why clients left.
    pub fn departures(&self) -> Vec<&str> {
        let whys = self
            .events
            .iter()
            .filter_map(|event| if let HubEvent::Left { why, .. } = event { Some(&**why) } else { None });
        whys.collect()
    }

    fn step(&mut self) {
        let inputs = self.hub.take_inputs();
        for (id, avatar) in &mut self.avatars {
            avatar.play(inputs.iter().filter(|input| matches!(input, Input::Action { player, .. } if player == id)));
        }
        self.said.extend(inputs.into_iter().filter(|it| matches!(it, Input::Message { .. } | Input::Chat { .. })));
        self.tick += 1;
    }

    fn publish(&mut self) {
        let (mut common, mut views) = (Replica { tick: self.tick, ..Replica::default() }, Vec::new());
        for (&id, avatar) in &self.avatars {
            let (body, position) = (EntityId(id.0.into()), Vec3::X * avatar.walked as f32 / 16.0);
            let (entity, name) = (Some(body), "Ada".into());
            common.entities.push(ReplicaEntity::at(body, "toy:walker".into(), position));
            common.players.push(ReplicaPlayer {
                id,
                name,
                entity,
                is_spectator: false,
                score: None,
                ping: 0,
                shared: Plain::Nil,
            });
            views.push(PlayerView {
                player: id,
                entity,
                center: Some(position),
                shared: Plain::Nil,
                controls: ReplicaControls { scheme: self.scheme.clone(), ..ReplicaControls::default() },
                sounds: Vec::new(),
                predicted: Plain::Number(avatar.turned.into()),
            });
        }
        self.hub.publish(common, &views, &[], &std::mem::take(&mut self.messages));
    }
}
