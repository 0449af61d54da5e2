//! The simulation's realm: `init.lua`, and the API that only it has.

mod animation;
mod archetype;
mod behaviour;
mod body_files;
mod burden;
mod catalogue;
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
mod migration;
mod nav;
mod net;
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
mod sectors;
mod senses;
mod simulation;
mod slots;
mod snapshot;
mod sound;
mod spectators;
mod states;
pub mod survey;
mod task;
pub mod test;
mod tick;
mod timer;
mod undeclared;
mod update;
mod vehicles;
mod warnings;
mod weather;
mod world;

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_sim::{ControlScheme, Cue, EntityId, Message, PlayerId, Slot, StateId, World};
use tidelock_vfs::Problem;

pub use catalogue::{members, namespaces, records};
pub use game::ModeListing;
pub use inspect::Inspection;
pub use seats::Seat;
pub use simulation::{Restore, Simulation};
pub use snapshot::Snapshot;
pub use spectators::WATCH_MESSAGE;

use crate::declare::{Context, Place, bind};
use crate::heap::DORMANT;
use crate::realm::Realm;
use crate::vm::{Field, Seats, Table, Value};
use crate::{Request, Setup};

/// How many effects and sounds may wait for the end of a tick. Further ones are dropped, since none could be made out.
const MOST_CUES: usize = 4096;

/// The simulation's scripts and its world.
pub struct Sim {
    realm: Rc<Realm>,
    seed: u64,
    /// Go through [`Sim::world`], unless the position and velocity of the entity being updated cannot matter.
    world: RefCell<World>,
    declarations: RefCell<declarations::Declarations>,
    library_index: OnceCell<undeclared::LibraryIndex>,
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
    players: RefCell<BTreeMap<PlayerId, player::Player>>,
    /// The players who have left, and may return.
    absent: RefCell<BTreeMap<PlayerId, player::Player>>,
    /// Whether a message from another machine has reached a handler in this tick.
    heard_remote: Cell<bool>,
    scheme: RefCell<std::sync::Arc<ControlScheme>>,
    migrations: RefCell<migration::Migrations>,
    dormant: RefCell<load::Dormant>,
    jobs: jobs::Jobs,
    nav: nav::Navigation,
    stream: sectors::Stream,
    playlist: sound::Playlist,
    warnings: warnings::Warnings,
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
            library_index: OnceCell::new(),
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
            stream: sectors::Stream::default(),
            playlist: sound::Playlist::default(),
            warnings: warnings::Warnings::default(),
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
        let dormant = bind(self, "dormant", |sim, call| {
            sim.warn_of_missing_mod(&call.upvalue().to_text().unwrap_or_default());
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

    /// The mod that a `MOD_ID/PATH` lies in.
    fn owner_of_path(&self, path: &str) -> Option<usize> {
        self.owner_named(path.split('/').next()?)
    }

    fn classes(&self) -> Rc<class::Classes> {
        self.classes.borrow().clone()
    }
}
