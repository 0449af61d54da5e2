//! The client's realm: `client.lua`, which reads what the simulation publishes and says what to draw.

mod animation;
mod camera;
mod draw;
mod effects;
mod game;
mod hud;
mod input;
mod model_cache;
mod physics;
mod predict;
mod sound;
mod ui;
mod world;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Message, Plain, PlayerId, Probe, Replica, ReplicaEntity, Vicinity};
use tidelock_vfs::Problem;
use tidelock_view::Presentation;

pub use self::predict::PredictionStats;
use crate::declare::{Context, Namespace, Record};
use crate::realm::Realm;
use crate::realm::events::MESSAGE;
use crate::vm::{Table, Value};
use crate::{Cost, Limits, Setup, Subject, Usage};

/// The global API, each namespace's functions before its fields.
pub fn namespaces() -> Vec<&'static Namespace<Viewer>> {
    vec![
        &world::WORLD,
        &game::GAME,
        &game::GAME_FIELDS,
        &game::NET,
        &predict::NET,
        &camera::CAMERA,
        &camera::CAMERA_FIELDS,
        &physics::PHYSICS,
        &physics::PHYSICS_FIELDS,
        &draw::DRAW,
        &effects::EFFECTS,
        &effects::WEATHER_FIELDS,
        &sound::SOUND,
        &input::INPUT,
        &input::INPUT_FIELDS,
        &hud::HUD,
        &hud::HUD_FIELDS,
        &ui::widgets::UI,
        &ui::locale::LOCALE,
        &ui::locale::LOCALE_FIELDS,
    ]
}

/// The API of entities, and of the other types.
pub fn members() -> Vec<&'static Namespace<Viewer>> {
    vec![&world::FIELDS, &world::METHODS, &predict::METHODS, &animation::METHODS, &sound::METHODS]
}

/// The option tables and results of the API.
pub fn records() -> Vec<&'static Record> {
    vec![
        &game::PLAYER,
        &camera::VIEW,
        &camera::RENDER,
        &crate::sim::physics::FILTER,
        &crate::sim::physics::HIT,
        &draw::OPTIONS,
        &draw::SKY,
        &crate::actions::ACTION,
        &crate::actions::CONTEXT,
        &hud::STYLE,
        &ui::widgets::WINDOW,
        &ui::widgets::WIDGET,
    ]
}

/// How many things of one kind a frame may have.
const MOST_ITEMS: usize = 10_000;

/// Adds to one of a frame's lists, which lie outside Lua's memory.
fn add<T>(list: &mut Vec<T>, item: T) -> crate::declare::Result {
    if list.len() >= MOST_ITEMS {
        return Err("more than 10,000 of these were drawn in one frame".into());
    }
    list.push(item);
    Ok(())
}

/// The clocks of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameTime {
    /// Seconds of game time since the last frame.
    pub dt: f64,
    /// Real seconds since the last frame.
    pub real_dt: f64,
    /// Frames a second, smoothed.
    pub fps: f64,
    /// Frames so far.
    pub count: u64,
    /// The moment between the last two ticks: 0 is the earlier, 1 the later.
    pub blend: f32,
    /// Whether the game is paused.
    pub paused: bool,
    /// Whether the game is only the backdrop of the main menu.
    pub at_title: bool,
}

type Look = Box<dyn FnOnce() -> Vec<ReplicaEntity>>;

/// The client's scripts, and what they can see.
pub struct Viewer {
    realm: Rc<Realm>,
    player: Cell<PlayerId>,
    replica: RefCell<Rc<Replica>>,
    /// Gives the replica's entities, if it came without them.
    look: RefCell<Option<Look>>,
    time: Cell<FrameTime>,
    entity_metatable: Table,
    /// The entities that scripts have asked for, so that each stays the same object.
    entities: RefCell<FxHashMap<EntityId, Table>>,
    players: RefCell<FxHashMap<PlayerId, Table>>,
    /// Each mod's `mod.shared`. A script can put any table in that field, so the host fills only its own.
    shared: Vec<Table>,
    presentation: RefCell<Presentation>,
    models: RefCell<model_cache::ModelCache>,
    probe: RefCell<Probe>,
    vicinity: RefCell<Vicinity>,
    predictor: predict::Predictor,
    wants_pointer: Cell<bool>,
    messages: RefCell<Vec<Message>>,
    hud: hud::State,
    input: input::State,
    sound: sound::State,
    ui: ui::State,
}

impl Deref for Viewer {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        &self.realm
    }
}

impl Context for Viewer {
    fn realm(&self) -> &Realm {
        &self.realm
    }
}

impl Viewer {
    /// A realm with its API, in which no mod has run yet.
    fn new(setup: Setup) -> Rc<Self> {
        let realm = Realm::new(setup, 0, false);
        let viewer = Rc::new(Self {
            player: Cell::new(PlayerId(1)),
            replica: RefCell::default(),
            look: RefCell::default(),
            time: Cell::default(),
            entity_metatable: realm.vm.table(),
            entities: RefCell::default(),
            players: RefCell::default(),
            shared: realm.mods.iter().map(|_| realm.vm.table().frozen()).collect(),
            presentation: RefCell::default(),
            models: RefCell::default(),
            probe: RefCell::default(),
            vicinity: RefCell::default(),
            predictor: predict::Predictor::new(&realm.vm),
            wants_pointer: Cell::new(false),
            messages: RefCell::default(),
            hud: Default::default(),
            input: Default::default(),
            sound: Default::default(),
            ui: Default::default(),
            realm,
        });
        namespaces().iter().for_each(|namespace| namespace.install(&viewer));
        sound::install(&viewer);
        world::install(&viewer);
        predict::install(&viewer);
        viewer.realm.seal(viewer.vm.table());
        for (found, shared) in viewer.mods.iter().zip(&viewer.shared) {
            found.table().set_field("shared", shared.clone());
        }
        viewer
    }

    /// The replica, with its entities.
    fn replica(&self) -> Rc<Replica> {
        if let Some(look) = self.look.take() {
            Rc::make_mut(&mut self.replica.borrow_mut()).entities = look();
            self.forget_the_gone();
        }
        self.replica.borrow().clone()
    }

    fn forget_the_gone(&self) {
        let replica = self.replica();
        self.entities.borrow_mut().retain(|id, _| replica.entity(*id).is_some());
    }

    fn read_only(&self, plain: &Plain) -> Value {
        self.value_of(plain, true, &|id| self.entity(id).0.into())
    }

    /// Gives a table new contents, so that a script may keep hold of it.
    fn refill(&self, table: &Table, plain: &Plain) {
        table.keys().for_each(|key| table.set(&key, Value::Nil));
        self.read_only(plain)
            .as_table()
            .into_iter()
            .flat_map(Table::entries)
            .for_each(|(key, value)| table.set(&key, value));
        table.set_frozen(true);
    }

    fn see(&self, replica: &Rc<Replica>) {
        let before = self.replica.replace(replica.clone());
        if Rc::ptr_eq(&before, replica) {
            return;
        }
        self.tick.set(replica.tick);
        self.vicinity.borrow_mut().expire();
        // Messages can bring entities to a client that never looks at one.
        if self.look.borrow().is_none() || replica.tick.is_multiple_of(600) && self.entities.borrow().len() > 1000 {
            self.forget_the_gone();
        }
        for (found, table) in self.mods.iter().zip(&self.shared) {
            if let Some(shared) = replica.shared.get(&found.id).filter(|it| before.shared.get(&found.id) != Some(it)) {
                self.refill(table, shared);
                found.table().set_field("shared", table.clone());
            }
        }
        self.see_players(replica);
    }
}

/// Runs all top-level code, and reports all that is wrong with it to the setup's output.
pub fn survey(setup: Setup) -> Rc<Realm> {
    let viewer = Viewer::new(setup);
    viewer.load_mods("client").err().into_iter().flatten().for_each(|problem| viewer.setup.output.problem(problem));
    viewer.realm.clone()
}

/// Every mod's `client.lua`, for one player.
pub struct Client {
    viewer: Rc<Viewer>,
}

impl Client {
    /// Loads the scripts. A problem's `mod_id` names a mod that could not load.
    pub fn start(setup: Setup) -> Result<Self, Vec<Problem>> {
        let client = Self::idle(setup);
        client.viewer.load_mods("client")?;
        Ok(client)
    }

    /// One that runs no script, for a game that nobody watches.
    pub fn idle(setup: Setup) -> Self {
        Self { viewer: Viewer::new(setup) }
    }

    /// Says whose client it is, from the next frame on. Until then it is player 1's.
    pub fn seat(&self, player: PlayerId) {
        self.viewer.player.set(player);
    }

    /// Whether any mod has a `client.lua`.
    pub fn has_scripts(&self) -> bool {
        self.viewer.mods.iter().any(|found| !found.files.borrow().is_empty())
    }

    /// Has the next frame get its entities from `look`, which is called only if a script asks about one.
    pub fn look_through(&self, look: impl FnOnce() -> Vec<ReplicaEntity> + 'static) {
        self.viewer.look.replace(Some(Box::new(look)));
    }

    /// Delivers messages, emits `frame`, and returns what scripts asked to have drawn.
    pub fn frame(&self, replica: &Rc<Replica>, messages: &[Message], time: FrameTime) -> Presentation {
        let viewer = &self.viewer;
        viewer.time.set(time);
        viewer.see(replica);
        viewer.begin_round(false, None);
        for Message { name, args } in messages {
            viewer.emit(
                format!("{MESSAGE}{name}"),
                &args.iter().map(|argument| viewer.read_only(argument)).collect::<Vec<_>>(),
            );
        }
        viewer.begin_input();
        viewer.begin_sound();
        viewer.begin_hud();
        viewer.begin_ui();
        viewer.emit("frame", &[time.dt.into()]);
        viewer.end_round();
        viewer.look.take();
        viewer.take_stops();
        viewer.presentation.replace_with(|shown| shown.kept())
    }

    /// What `net.send` has sent since the last call.
    pub fn take_messages(&self) -> Vec<Message> {
        self.viewer.messages.take()
    }

    /// Whether a script has asked for the mouse to be captured.
    pub fn wants_pointer(&self) -> bool {
        self.viewer.wants_pointer.get()
    }

    /// What each mod has used.
    pub fn usage(&self) -> Vec<Usage> {
        self.viewer.usage()
    }

    /// What each callback has used. A subject may come more than once.
    pub fn costs(&self) -> Vec<(Subject, Cost)> {
        self.viewer.costs()
    }

    /// Starts all counts of time and allocation again from zero.
    pub fn forget_costs(&self) {
        self.viewer.forget_costs();
    }

    /// Does a frame's share of collecting garbage. Call it after each frame.
    pub fn collect_garbage(&self) {
        self.viewer.vm.collect_share();
    }

    /// Changes the limits from the next frame on.
    pub fn set_limits(&self, limits: Limits) {
        self.viewer.limits.set(limits);
    }
}
