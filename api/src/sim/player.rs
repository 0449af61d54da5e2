//! Players, and the messages between them and the simulation.

use std::rc::Rc;

use tidelock_sim::{Message, Plain, PlayerId};

use super::Sim;
use super::entity::{AnyEntity, Entity};
use crate::declare::{Fields, FromLua, Rest, Result, Returns, ToLua, Typed, bind, describe, namespace};
use crate::realm::events::MESSAGE;
use crate::realm::hidden;
use crate::realm::pending::Handle;
use crate::vm::{Function, Table, Value, Vm};

/// How many messages may wait for the end of a tick.
const MOST_MESSAGES: usize = 10_000;

/// A player's table, which holds a script's own fields and, hidden, the host's.
pub struct Player(pub Table);

impl Player {
    pub fn id(&self) -> Option<PlayerId> {
        self.0.get(&hidden::PLAYER).as_number().map(|id| PlayerId(id as u32))
    }

    /// Holds `name`, `entity`, `shared`, and the tables of their input.
    pub fn record(&self) -> Table {
        self.0.get(&hidden::RECORD).into_table().unwrap_or_else(|| self.0.vm().table())
    }
}

impl Typed for Player {
    fn lua_type() -> String {
        "Player".into()
    }
}

impl FromLua<Sim> for Player {
    fn from_lua(_: &Sim, value: Value) -> Result<Self> {
        let player = value.as_table().cloned().map(Self).filter(|player| player.id().is_some());
        player.ok_or_else(|| {
            format!("expected a player, got {}\nhelp: methods are called with a colon", describe(&value))
        })
    }
}

impl ToLua for Player {
    fn to_lua(self, _: &Vm) -> Value {
        self.0.into()
    }
}

impl Sim {
    pub(super) fn player(&self, id: PlayerId) -> Option<Player> {
        self.players.borrow().get(&id).cloned().map(Player)
    }

    pub(super) fn join(&self, id: PlayerId, name: &str) {
        if self.player(id).is_some() {
            return;
        }
        let (vm, player) = (&self.vm, self.vm.table());
        player.set(&hidden::PLAYER, f64::from(id.0));
        let [shared, actions, pressed] = [(); 3].map(|()| vm.table().into());
        player.set(
            &hidden::RECORD,
            vm.record([("name", vm.string(name)), ("shared", shared), ("actions", actions), ("pressed", pressed)]),
        );
        player.set_metatable(Some(&self.player_metatable));
        self.players.borrow_mut().insert(id, player.clone());
        self.call_mode("on_player_joined", &[player.clone().into()]);
        self.emit("player_joined", &[player.into()]);
    }

    pub(super) fn leave(&self, id: PlayerId) {
        let Some(player) = self.players.borrow_mut().remove(&id) else { return };
        self.world_mut().remove_player(id);
        self.call_mode("on_player_left", &[player.clone().into()]);
        self.emit("player_left", &[player.into()]);
    }

    pub(super) fn receive(&self, id: PlayerId, name: &str, arguments: &[Plain]) {
        let Some(player) = self.player(id) else { return };
        let arguments = arguments.iter().map(|argument| self.value_of(argument, false, &|id| self.table_of(id).into()));
        self.emit(format!("{MESSAGE}{name}"), &[player.0.into()].into_iter().chain(arguments).collect::<Vec<_>>());
    }
}

namespace!(
    /// Someone who plays. A player is not an entity, but can hold fields of a script's own.
    pub static FIELDS: Namespace<Sim> = Fields("Player");

    /// Their number; the local player's is 1.
    fn get_id(_: &Sim, this: Player) -> i64 {
        this.id().map_or(0, |id| id.0.into())
    }

    /// Their name.
    fn get_name(_: &Sim, this: Player) -> String {
        this.record().field("name").to_text().unwrap_or_default()
    }

    /// The living entity that they possess.
    fn get_entity(sim: &Sim, this: Player) -> Option<Entity> {
        sim.living(AnyEntity::from_lua(sim, this.record().field("entity")).ok()?.id)
    }

    /// Plain data that their own client, and no other, can read.
    fn get_shared(_: &Sim, this: Player) -> Table {
        this.record().child("shared")
    }

    fn set_shared(_: &Sim, this: Player, assigned: Table) {
        this.record().set_field("shared", assigned);
    }
);

namespace!(
    /// What a player does and is told.
    pub static METHODS: Namespace<Sim> = Methods("Player");

    /// Makes an entity theirs, and their observer; with `nil`, none. While they have none, they observe from where
    /// their last one was.
    fn possess(sim: &Sim, this: Player, entity: Option<Entity>) {
        if let Some(id) = this.id().filter(|id| sim.player(*id).is_some()) {
            sim.world_mut().observe_from(id, entity.as_ref().map(|entity| entity.slot));
        }
        this.record().set_field("entity", entity.map(|entity| entity.table));
    }

    /// Sends a copy of plain data to the `net.on` handlers of their client.
    fn send(sim: &Sim, this: Player, name: String, arguments: Rest) -> Result {
        if sim.messages.borrow().len() >= MOST_MESSAGES {
            return Err("more than 10,000 messages were sent in one tick".into());
        }
        let args = sim.message_arguments(&arguments.0)?;
        sim.messages.borrow_mut().extend(this.id().map(|id| (id, Message { name, args })));
        Ok(())
    }
);

namespace!(
    /// Messages from clients.
    pub static NET: Namespace<Sim> = Functions("net");

    /// Calls `callback(player, ...)` for each `net.send` of that name. Check the arguments: a client can send anything.
    fn on(sim: &Sim, name: String, callback: Function) -> Handle {
        sim.listen(format!("{MESSAGE}{name}").as_bytes(), callback)
    }
);

pub(super) fn install(sim: &Rc<Sim>) {
    let (methods, getters, setters) = (sim.methods_of("Player"), Fields::new(sim, &FIELDS), Fields::new(sim, &FIELDS));
    sim.hosts.borrow_mut().add_all("<Player>", &methods);
    let index = bind(sim, "__index", move |sim, call| match getters.getter(&call.argument(1)) {
        Some(getter) => getter(sim, call),
        None => methods.get(&call.argument(1)).give(call),
    });
    let new_index = bind(sim, "__newindex", move |sim, call| {
        let key = call.argument(1);
        match (setters.setter(&key), setters.getter(&key)) {
            (Some(setter), _) => {
                call.skip(1);
                setter(sim, call)
            }
            (None, Some(_)) if key.to_text().is_some_and(|key| key == "entity") => {
                Err("a player's `entity` is read-only\nhelp: call :possess(entity)".into())
            }
            (None, Some(_)) => Err(format!("{} is a read-only field of a player", describe(&key))),
            (None, None) => Player::from_lua(sim, call.argument(0)).map(|player| player.0.set(&key, call.argument(2))),
        }
    });
    sim.protect_metatable(
        &sim.player_metatable,
        "player",
        [("__index", index.into()), ("__newindex", new_index.into())],
    );
}
