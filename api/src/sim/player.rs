//! A player, as scripts see one.

use std::rc::Rc;

use tidelock_sim::{Message, PlayerId};

use super::Sim;
use super::entity::{AnyEntity, Entity};
use crate::declare::{Fields, FromLua, Rest, Result, Returns, ToLua, Typed, bind, describe, namespace};
use crate::realm::hidden;
use crate::vm::{Table, Value, Vm};

/// How many messages may wait for the end of a tick.
const MOST_MESSAGES: usize = 10_000;

/// A player's table, which holds a script's own fields and, hidden, the host's.
#[derive(Clone, PartialEq)]
pub struct Player(pub Table);

impl Player {
    pub fn id(&self) -> Option<PlayerId> {
        self.0.get(&hidden::PLAYER).as_number().map(|id| PlayerId(id as u32))
    }

    /// Holds `name`, `entity`, `shared`, and the tables of their input.
    pub fn record(&self) -> Table {
        self.0.get(&hidden::RECORD).into_table().unwrap_or_else(|| self.0.vm().table())
    }

    pub fn name(&self) -> String {
        self.record().field("name").to_text().unwrap_or_default()
    }

    pub fn is_spectator(&self) -> bool {
        self.record().field("is_spectator").is_true()
    }

    /// The key of whoever plays them from another machine, or last did.
    pub fn remote_key(&self) -> Option<String> {
        self.record().field("key").to_text().filter(|_| !self.record().field("is_borrowed").is_true())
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
    /// The living entity that a player possesses.
    pub(super) fn entity_of(&self, player: &Player) -> Option<Entity> {
        self.living(AnyEntity::from_lua(self, player.record().field("entity")).ok()?.id)
    }
}

namespace!(
    /// Someone who plays. A player is not an entity, but can hold fields of a script's own.
    pub static FIELDS: Namespace<Sim> = Fields("Player");

    /// Their number, from 1, which stays theirs when they return. That of a spectator is above a billion.
    fn get_id(_: &Sim, this: Player) -> i64 {
        this.id().map_or(0, |id| id.0.into())
    }

    /// Their name.
    fn get_name(_: &Sim, this: Player) -> String {
        this.name()
    }

    /// The public key by which a server knows them, in hexadecimal; `nil` for the player at the machine that runs the
    /// game. Unlike a name, nobody else can give it as theirs.
    fn get_public_key(_: &Sim, this: Player) -> Option<String> {
        this.remote_key()
    }

    /// Whether they are in the game. One who has left keeps their fields and their entity until they return.
    fn get_connected(sim: &Sim, this: Player) -> bool {
        sim.present_id(&this).is_some()
    }

    /// Whether they only watch. A spectator has no actions and possesses nothing.
    fn get_spectator(_: &Sim, this: Player) -> bool {
        this.is_spectator()
    }

    /// Seconds by which they see the others behind where those are, up to 0.5. It is 0 for the player at the machine
    /// that runs the game. A query's `seen_by` makes up for it.
    fn get_lag(sim: &Sim, this: Player) -> f64 {
        this.id().map_or(0.0, |id| f64::from(sim.world.borrow().lag(id)) * tidelock_sim::TICK_SECONDS)
    }

    /// The living entity that they possess.
    fn get_entity(sim: &Sim, this: Player) -> Option<Entity> {
        sim.entity_of(&this)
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
    fn possess(sim: &Sim, this: Player, entity: Option<Entity>) -> Result {
        if this.is_spectator() && entity.is_some() {
            return Err("a spectator cannot possess an entity".into());
        }
        if let Some(id) = sim.present_id(&this) {
            sim.world_mut().observe_from(id, entity.as_ref().map(|entity| entity.slot));
        }
        this.record().set_field("entity", entity.map(|entity| entity.table));
        Ok(())
    }

    /// Sends a copy of plain data to the `net.on` handlers of their client.
    fn send(sim: &Sim, this: Player, name: String, arguments: Rest) -> Result {
        if sim.messages.borrow().len() >= MOST_MESSAGES {
            return Err("more than 10,000 messages were sent in one tick".into());
        }
        let args = sim.message_arguments(&arguments.0)?;
        sim.messages.borrow_mut().extend(sim.present_id(&this).map(|id| (id, Message { name, args })));
        Ok(())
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
