//! A simulation and a guest's client in this process, with a delay between them and no network.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::{Vec2, Vec3};
use tidelock_api::{Client, FrameTime, Limits, Output, PredictionStats, Setup, Simulation};
use tidelock_sim::{ActionValue, Authority, Input, InputFrame, Plain, PlayerId, Replica, ReplicaEntity};
use tidelock_vfs::{Catalog, Problem, Selection};

use crate::support::{Sandbox, files_below, root};

pub const PLAYER: PlayerId = PlayerId(1);
/// Ticks each way.
pub const DELAY: usize = 4;
/// Ticks by which the replica trails the server's newest word.
const INTERPOLATION: usize = 3;
/// Ticks after which the client has heard, and shows, all that came of an input.
pub const SETTLED: usize = 2 * DELAY + INTERPOLATION + 2;

pub type Keys<'a> = &'a [(&'a str, ActionValue)];
pub const ON: ActionValue = ActionValue::Button(true);
pub const FORWARD: (&str, ActionValue) = ("move", axes(0.0, 1.0));

pub const fn axes(x: f32, y: f32) -> ActionValue {
    ActionValue::Axis2(Vec2::new(x, y))
}

static STDLIB: LazyLock<Vec<(&str, &[u8])>> = LazyLock::new(|| {
    let folder = root().join("stdlib");
    let files = files_below(&folder).into_iter().map(|path| {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
        (&*name.leak(), &*fs::read(path).unwrap().leak())
    });
    files.collect()
});

#[derive(Default)]
pub struct Heard {
    pub prints: RefCell<Vec<String>>,
    pub problems: RefCell<Vec<Problem>>,
}

impl Output for Heard {
    fn print(&self, line: &[u8]) {
        self.prints.borrow_mut().push(String::from_utf8_lossy(line).into_owned());
    }

    fn log(&self, _: tracing::Level, _: &str, _: &str) {}

    fn problem(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }
}

pub struct Pair {
    pub sim: Simulation,
    pub client: Client,
    pub heard: Rc<Heard>,
    /// What the client last showed.
    pub shown: Rc<Replica>,
    /// The server's newest word that has reached the client.
    pub authority: Option<Authority>,
    frames: Vec<InputFrame>,
    played: usize,
    down: VecDeque<(Replica, Option<Authority>)>,
    _sandbox: Sandbox,
}

impl Pair {
    /// One mod, `m`.
    pub fn new(init: &str, client: &str) -> Self {
        Self::with(Sandbox::new(&[("m/init.lua", init), ("m/client.lua", client)]), None)
    }

    /// The mod `m`, which may depend on the bundled ones. The player has joined, and come to rest.
    pub fn with(sandbox: Sandbox, mode: Option<&str>) -> Self {
        let catalog = Catalog::scan(&[sandbox.path("mods"), root().join("mods")], &[], &STDLIB);
        let vfs = catalog.select(&Selection { named: vec!["m".into()], ..Selection::default() }).unwrap().vfs;
        let (heard, long) = (Rc::new(Heard::default()), Duration::from_secs(60));
        let setup = Setup {
            assets: Arc::new(tidelock_assets::Library::new(vfs.clone())),
            vfs,
            settings: BTreeMap::new(),
            variables: Vec::new(),
            limits: Limits { timeout: long, load_timeout: long, ..Limits::default() },
            output: heard.clone(),
            test: None,
        };
        let (sim, client) = (Simulation::start(setup.clone(), 1, mode, None).unwrap(), Client::start(setup).unwrap());
        sim.apply(&Input::Join { player: PLAYER, name: "Ann".into(), key: String::new(), is_spectator: false });
        let (shown, frames, down) = Default::default();
        let mut pair = Self { sim, client, heard, shown, authority: None, frames, played: 0, down, _sandbox: sandbox };
        pair.hold(&[], 30);
        pair
    }

    /// Runs Lua on the server, where `hero` is the player's entity.
    pub fn lua(&mut self, code: &str) -> &mut Self {
        let code = format!("local player, v = game.players()[1], vector.create local hero = player.entity {code}");
        self.sim.apply(&Input::Lua { code, mod_id: "console".into() });
        self
    }

    /// Plays some ticks of both.
    pub fn hold(&mut self, keys: Keys, ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            let values = keys.iter().map(|(name, value)| (name.to_string(), *value)).collect();
            self.frames.push(InputFrame { number: self.frames.len() as u64 + 1, values });
            self.serve(self.frames.len() > DELAY);
            self.show();
        }
        self
    }

    /// A tick of the server, which repeats the last input and its last word unless it `has_frame`.
    pub fn serve(&mut self, has_frame: bool) {
        self.played += usize::from(has_frame);
        let given = self.frames[..self.played].last().map_or(&[][..], |frame| &frame.values);
        let scheme = self.sim.controls(PLAYER).scheme;
        let inputs = scheme.actions.iter().map(|action| {
            let value = given.iter().find(|(name, _)| *name == action.name).map_or(action.kind.at_rest(), |it| it.1);
            Input::Action { player: PLAYER, name: action.name.clone(), value }
        });
        self.sim.tick(&inputs.collect::<Vec<_>>());
        let _ = (self.sim.take_messages(), self.sim.take_cues());
        let (view, tick, frame) = (self.sim.view_of(PLAYER), self.sim.current_tick(), self.played as u64);
        let entity = view.entity.filter(|_| view.predicted != Plain::Nil);
        let mut authority = entity.map(|entity| Authority { tick, frame, entity, state: view.predicted });
        if let Some((_, Some(last))) = self.down.front().filter(|_| !has_frame && frame > 0) {
            authority = Some(Authority { tick, ..last.clone() });
        }
        self.down.push_front((self.sim.publish(PLAYER), authority));
        self.down.truncate(DELAY + INTERPOLATION + 1);
    }

    fn show(&mut self) {
        let Some((replica, _)) = self.down.get(DELAY + INTERPOLATION) else { return };
        let mut replica = replica.clone();
        self.authority.clone_from(&self.down[DELAY].1);
        let unplayed = &self.frames[self.authority.as_ref().map_or(0, |it| it.frame as usize)..];
        self.client.predict(&mut replica, self.authority.as_ref(), unplayed);
        self.shown = Rc::new(replica);
        self.client.frame(&self.shown, &[], FrameTime { dt: 1.0 / 60.0, blend: 1.0, ..FrameTime::default() });
        self.client.collect_garbage();
    }

    /// The player's entity, as the client shows it.
    pub fn hero(&self) -> &ReplicaEntity {
        hero_in(&self.shown)
    }

    /// The same on the server, now.
    pub fn true_hero(&self) -> &ReplicaEntity {
        hero_in(&self.down[0].0)
    }

    /// Insists that no script has failed.
    #[track_caller]
    pub fn stats(&self) -> PredictionStats {
        assert_eq!(format!("{:?}", self.heard.problems.borrow()), "[]");
        self.client.prediction()
    }

    /// Insists that so many more positions were checked than at `before`, and that all were right.
    #[track_caller]
    pub fn is_exact_since(&self, before: PredictionStats, checked: u64) {
        let now = self.stats();
        assert!(now.checked >= before.checked + checked, "{now:?} after {before:?}");
        assert_eq!((now.corrections, now.slips), (before.corrections, before.slips), "{now:?}");
    }
}

fn hero_in(replica: &Replica) -> &ReplicaEntity {
    replica.entity(replica.players[0].entity.unwrap()).unwrap()
}

pub fn field<'a>(entity: &'a ReplicaEntity, name: &str) -> &'a Plain {
    &entity.fields.iter().find(|(known, _)| **known == *name).unwrap().1
}

pub fn aim(entity: &ReplicaEntity) -> Vec3 {
    let Plain::Vector(aim) = field(entity, "aim") else { panic!("the aim is no vector") };
    *aim
}

pub fn stance(entity: &ReplicaEntity) -> String {
    let Plain::String(stance) = field(entity, "stance") else { panic!("the stance is no string") };
    String::from_utf8_lossy(stance).into_owned()
}
