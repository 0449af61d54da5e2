//! The simulation's realm: `init.lua`, and the API that only it has.

mod animation;
mod archetype;
mod behaviour;
mod body_files;
mod burden;
mod chat;
mod class;
mod console;
mod contacts;
mod controls;
mod data_faults;
mod declarations;
mod effects;
mod entity;
mod explosions;
mod game;
mod input;
mod inspect;
mod jobs;
mod joints;
mod level;
mod life;
mod load;
mod messages;
mod migration;
mod nav;
mod offline;
pub mod physics;
mod pieces;
mod player;
pub mod predict;
mod properties;
mod publish;
mod replicate;
mod rules;
mod save;
mod seats;
mod senses;
mod simulation;
mod slots;
mod snapshot;
mod sound;
mod spectators;
mod states;
mod stream;
pub mod survey;
pub mod test;
mod tick;
mod timer;
mod update;
mod vehicles;
mod weather;
mod world;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_sim::{ControlScheme, Cue, EntityId, Message, PlayerId, Slot, StateId, World};
use tidelock_vfs::Problem;

pub use game::ModeListing;
pub use inspect::Inspection;
pub use seats::Seat;
pub use simulation::{Restore, Simulation};
pub use snapshot::Snapshot;
pub use spectators::WATCH_MESSAGE;

use crate::declare::{Context, Namespace, Place, Record, bind};
use crate::heap::DORMANT;
use crate::realm::Realm;
use crate::vm::{Field, Seats, Table, Value};
use crate::{Request, Setup};

/// The global API, each namespace's functions before its fields.
pub fn namespaces() -> Vec<&'static Namespace<Sim>> {
    let own = [
        &world::WORLD,
        &offline::OBSERVERS,
        &stream::SECTORS,
        &timer::TIMER,
        &timer::TASK,
        &jobs::JOBS,
        &game::GAME,
        &game::GAME_FIELDS,
        &physics::PHYSICS,
        &vehicles::WATER,
        &explosions::FUNCTIONS,
        &joints::FUNCTIONS,
        &physics::PHYSICS_FIELDS,
        &nav::NAV,
        &senses::SENSES,
        &input::INPUT,
        &messages::NET,
        &chat::CHAT,
        &console::CONSOLE,
    ];
    [&own, effects::NAMESPACES, weather::NAMESPACES, sound::NAMESPACES].concat()
}

/// The API of `mod`, entities and players.
pub fn members() -> Vec<&'static Namespace<Sim>> {
    let own = [&migration::MOD, &entity::FIELDS, &entity::METHODS, &slots::METHODS, &player::FIELDS, &player::METHODS];
    [
        &own,
        physics::MEMBERS,
        animation::MEMBERS,
        &[&vehicles::METHODS, &predict::METHODS],
        effects::MEMBERS,
        weather::MEMBERS,
        sound::MEMBERS,
        input::MEMBERS,
    ]
    .concat()
}

/// The option tables and results of the API.
pub fn records() -> Vec<&'static Record> {
    let own = [
        &class::CLASS,
        &class::STATE,
        &replicate::REPLICATED,
        &game::MODE,
        &life::SPAWN,
        &physics::FILTER,
        &physics::HIT,
        &contacts::CONTACT,
        &physics::RAY,
        &world::NEAR,
        &vehicles::WHEEL_STATE,
        &jobs::OPTIONS,
        &nav::AGENT,
        &nav::OPTIONS,
        &senses::VIEW,
        &senses::HEARING,
        &console::VARIABLE,
        &messages::OPTIONS,
        &messages::ARGUMENT,
        &chat::LINE,
    ];
    [&own, physics::RECORDS, input::RECORDS, animation::RECORDS, effects::RECORDS, weather::RECORDS, sound::RECORDS]
        .concat()
}

/// How many effects and sounds may wait for the end of a tick. Further ones are dropped, since none could be made out.
const MOST_CUES: usize = 4096;

/// The simulation's scripts and its world.
pub struct Sim {
    realm: Rc<Realm>,
    seed: u64,
    /// Go through [`Sim::world`], unless the position and velocity of the entity being updated cannot matter.
    world: RefCell<World>,
    declarations: RefCell<declarations::Declarations>,
    classes: RefCell<Rc<class::Classes>>,
    /// How many mods were suspended when the classes were resolved.
    resolved_without: Cell<usize>,
    /// The start that the entities of each archetype share.
    archetypes: RefCell<FxHashMap<String, Table>>,
    /// The level of each mode that has one.
    levels: RefCell<BTreeMap<String, String>>,
    entity_metatable: Table,
    player_metatable: Table,
    /// Each entity's table, by slot.
    tables: Seats,
    charges: RefCell<burden::Charges>,
    file_shapes: RefCell<body_files::Shapes>,
    /// The entity whose position and velocity are plain fields just now.
    lent: Cell<Option<Slot>>,
    lent_fields: [Field; 2],
    /// The entities in the middle of a change of state, each with the changes asked for since.
    transitions: RefCell<FxHashMap<EntityId, VecDeque<StateId>>>,
    dying: RefCell<FxHashSet<EntityId>>,
    destroyed: RefCell<Vec<Slot>>,
    /// Reused for each class's entities.
    batch: RefCell<Vec<Slot>>,
    switches: RefCell<offline::Buffers>,
    mode: RefCell<Option<String>>,
    next_mode: RefCell<Option<String>>,
    /// Those who are in the game, spectators too.
    players: RefCell<BTreeMap<PlayerId, Table>>,
    /// The players who have left, and may return.
    absent: RefCell<BTreeMap<PlayerId, Table>>,
    /// Whether a message from another machine has reached a handler in this tick.
    heard_remote: Cell<bool>,
    scheme: RefCell<std::sync::Arc<ControlScheme>>,
    migrations: RefCell<migration::Migrations>,
    dormant: RefCell<load::Dormant>,
    jobs: jobs::Jobs,
    nav: nav::Navigation,
    stream: stream::Stream,
    playlist: sound::Playlist,
    requests: RefCell<Vec<Request>>,
    messages: RefCell<Vec<(PlayerId, Message)>>,
    cues: RefCell<Vec<Cue>>,
    /// Each line with the player whom it is for, unless it is for all.
    chat: RefCell<Vec<(Option<PlayerId>, tidelock_sim::ChatLine)>>,
}

impl Deref for Sim {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        &self.realm
    }
}

impl Context for Sim {
    fn realm(&self) -> &Realm {
        &self.realm
    }
}

impl Sim {
    /// Loads every mod, for a game in `world`.
    fn load(setup: Setup, seed: u64, world: World) -> Result<Rc<Self>, Vec<Problem>> {
        let sim = Self::new(setup, seed, world);
        let resolve = |()| sim.while_loading(|| sim.resolve_declarations());
        sim.load_mods("init").and_then(resolve).map_err(|errors| sim.with_data_errors(errors))?;
        sim.find_levels()?;
        sim.extend_baseline();
        Ok(sim)
    }

    /// A realm with its API, in which no mod has run yet.
    fn new(setup: Setup, seed: u64, world: World) -> Rc<Self> {
        let realm = Realm::new(setup, seed, true);
        realm.tick.set(world.tick());
        let sim = Rc::new(Self {
            seed,
            world: RefCell::new(world),
            declarations: RefCell::default(),
            classes: RefCell::default(),
            resolved_without: Cell::new(0),
            archetypes: RefCell::default(),
            levels: RefCell::default(),
            entity_metatable: realm.vm.table(),
            player_metatable: realm.vm.table(),
            tables: Seats::new(&realm.vm),
            charges: RefCell::default(),
            lent: Cell::new(None),
            lent_fields: realm.order.lent.clone().map(Field::new),
            transitions: RefCell::default(),
            dying: RefCell::default(),
            destroyed: RefCell::default(),
            batch: RefCell::default(),
            switches: RefCell::default(),
            mode: RefCell::default(),
            next_mode: RefCell::default(),
            players: RefCell::default(),
            absent: RefCell::default(),
            heard_remote: Cell::new(false),
            scheme: RefCell::default(),
            migrations: RefCell::default(),
            dormant: RefCell::default(),
            file_shapes: RefCell::default(),
            jobs: jobs::Jobs::default(),
            nav: nav::Navigation::default(),
            stream: stream::Stream::default(),
            playlist: sound::Playlist::default(),
            requests: RefCell::default(),
            messages: RefCell::default(),
            cues: RefCell::default(),
            chat: RefCell::default(),
            realm,
        });
        sim.install();
        sim
    }

    fn install(self: &Rc<Self>) {
        namespaces().iter().for_each(|namespace| namespace.install(self));
        entity::install(self);
        player::install(self);
        sound::install(self);
        joints::install(self);
        test::install(self);
        self.declare_bare_class(pieces::DEBRIS);
        let warned = RefCell::new(FxHashSet::default());
        let dormant = bind(self, "dormant", move |sim, call| {
            let id = call.upvalue().to_text().unwrap_or_default();
            if warned.borrow_mut().insert(id.clone()) {
                let message = format!(
                    "a function of the missing mod `{id}` was called; it returns nothing until that mod is back"
                );
                sim.setup.output.problem(sim.here(Problem::warning(message)));
            }
            Ok(())
        });
        self.hosts.borrow_mut().add(DORMANT, Value::from(dormant));
        let mod_functions = self.vm.table();
        migration::MOD.fill(self, &mod_functions);
        self.realm.seal(mod_functions);
    }

    /// The world, with every script's changes in it. Never run Lua while holding it.
    fn world(&self) -> Ref<'_, World> {
        self.settle();
        self.world.borrow()
    }

    /// [`Sim::world`], for changing it.
    fn world_mut(&self) -> RefMut<'_, World> {
        self.settle();
        self.world.borrow_mut()
    }

    /// Shows or plays something for the players.
    fn cue(&self, cue: Cue) {
        let mut cues = self.cues.borrow_mut();
        if cues.len() < MOST_CUES {
            cues.push(cue);
        }
    }

    /// A table of all the methods of one type.
    fn methods_of(self: &Rc<Self>, name: &'static str) -> Table {
        let methods = self.vm.table();
        members().iter().filter(|it| it.place == Place::Methods(name)).for_each(|it| it.fill(self, &methods));
        methods
    }

    fn classes(&self) -> Rc<class::Classes> {
        self.classes.borrow().clone()
    }
}
