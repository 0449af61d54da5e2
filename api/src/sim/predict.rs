//! What a player's client predicts from: some fields of their entity, read at the end of each tick. No script runs.

use tidelock_sim::{BodyKind, EntityId, Plain, PlayerId, Slot};
use tidelock_vfs::Problem;

use super::Sim;
use super::player::Player;
use crate::actions::lua_value;
use crate::declare::{Result, alias, describe, namespace};
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// The key of the step's name in a published state. Its fields have strings for keys.
pub const STEP: Plain = Plain::Number(1.0);
/// The key of the height of a character's body.
pub const HEIGHT: Plain = Plain::Number(2.0);

const MOST_FIELDS: usize = 64;
/// Bytes of the name of a step or a field, and of a path.
pub const LONGEST_NAME: usize = 64;
/// A state must fit in one packet, beside what else is there.
const MOST_BYTES: usize = 900;

alias!(FieldList(Table) = "table<integer|string, string>");
alias!(Actions(Table) = "table<string, any>");

/// Each field's name in the state and its path from the entity, by name.
fn read_fields(list: &Table) -> Result<Vec<(String, String)>> {
    let mut fields = Vec::new();
    for (key, value) in list.entries() {
        let is_fit = |text: &String| (1..=LONGEST_NAME).contains(&text.len());
        let Some(path) = value.as_str().map(|text| text.text().into_owned()).filter(is_fit) else {
            return Err(format!("expected a field's name, of 1 to {LONGEST_NAME} bytes, got {}", describe(&value)));
        };
        let name = key.as_str().map_or_else(|| path.clone(), |name| name.text().into_owned());
        if name.contains('.') || !is_fit(&name) {
            return Err(format!("`{path}` needs a short name in the state\nhelp: write {{ name = \"{path}\" }}"));
        }
        if fields.len() == MOST_FIELDS {
            return Err(format!("at most {MOST_FIELDS} fields can be predicted"));
        }
        fields.push((name, path));
    }
    if fields.iter().any(|(name, _)| name == "position") {
        fields.extend(["velocity", "grounded"].map(|name| (name.into(), name.into())));
    }
    fields.sort();
    fields.dedup_by(|a, b| a.0 == b.0);
    Ok(fields)
}

/// About as many bytes as it takes on the wire.
fn bytes_of(plain: &Plain) -> usize {
    match plain {
        Plain::Nil | Plain::Bool(_) => 2,
        Plain::Number(_) | Plain::Entity(_) => 9,
        Plain::Vector(_) => 13,
        Plain::String(text) => 3 + text.len(),
        Plain::Table(entries) => 3 + entries.iter().map(|(key, value)| bytes_of(key) + bytes_of(value)).sum::<usize>(),
    }
}

impl Sim {
    /// What a player's client is to predict from; `Nil` if it is not to.
    pub(super) fn predicted_of(&self, id: PlayerId) -> Plain {
        let Some(record) = self.player(id).map(|player| player.record()) else { return Plain::Nil };
        let (Value::Table(wish), Some(entity)) =
            (record.field("prediction"), record.field("entity").as_table().and_then(entity_id))
        else {
            return Plain::Nil;
        };
        self.predicted_state(&wish, entity).unwrap_or_else(|why| {
            let (step, owner) = (wish.field("step").to_text().unwrap_or_default(), wish.field("owner").to_text());
            let problem = Problem::error(format!("`{step}` cannot be predicted: {why}"));
            self.setup.output.problem(Problem { mod_id: owner, ..problem });
            Plain::Nil
        })
    }

    fn predicted_state(&self, wish: &Table, entity: EntityId) -> Result<Plain> {
        let slot = self.world().slot(entity).filter(|_| self.is_alive(entity));
        let (Some(slot), Value::String(step), Value::Table(list)) = (slot, wish.field("step"), wish.field("fields"))
        else {
            return Ok(Plain::Nil);
        };
        let (fields, mut state) = (read_fields(&list)?, vec![(STEP, Plain::String(step.bytes().to_vec()))]);
        if fields.iter().any(|(name, _)| name == "position") {
            let world = self.world();
            let body = world.body(slot);
            if world.parent(slot).is_some() || body.is_some() && !world.is_solid(slot) {
                return Ok(Plain::Nil);
            }
            let character = body.filter(|body| body.kind == BodyKind::Character);
            state.extend(character.map(|body| (HEIGHT, Plain::Number(body.shape.extent().y.into()))));
        }
        for (name, path) in fields {
            let value = self.field_at(slot, &path)?;
            state.extend((value != Plain::Nil).then(|| (Plain::String(name.into_bytes()), value)));
        }
        let state = Plain::Table(state);
        if bytes_of(&state) > MOST_BYTES {
            return Err(format!("its fields take more than {MOST_BYTES} bytes; name fewer, or smaller ones"));
        }
        Ok(state)
    }

    fn field_at(&self, slot: Slot, path: &str) -> Result<Plain> {
        match path {
            "position" => Ok(Plain::Vector(self.world().position(slot))),
            "velocity" => Ok(Plain::Vector(self.world().velocity(slot))),
            "rotation" => Ok(Plain::Vector(self.world().rotation(slot))),
            "grounded" if self.table_at(slot).field(path).is_nil() => Ok(Plain::Bool(self.world().grounded(slot))),
            _ => {
                let inner = |value: Value, key| value.as_table().map_or(Value::Nil, |table| table.field(key));
                self.plain_part(&path.split('.').fold(self.table_at(slot).into(), inner), &mut 0)
            }
        }
    }
}

namespace!(
    /// Prediction.
    pub static METHODS: Namespace<Sim> = Methods("Player");

    /// Has their client, if it is at another machine, run ahead of the server with a step; with `nil`, no longer. `step`
    /// is a name that `client.lua` gave `net.predict`, or a file that returns the function, such as `"@my_mod/fly"`.
    /// `fields` names what it needs of the entity that they possess. A key gives a name to a path, and `position`
    /// brings `velocity` and `grounded` with it.
    ///
    /// ```lua
    /// world.class("pawn", { properties = { fuel = 3, pack = { thrust = 20 } } })
    /// events.on("player_joined", function(player)
    ///     player:possess(world.spawn("pawn"))
    ///     player:predict("jetpack", { "position", "fuel", thrust = "pack.thrust" })
    ///     assert(player:prediction() == "jetpack")
    /// end)
    /// ```
    fn predict(sim: &Sim, this: Player, step: Option<String>, fields: Option<FieldList>) -> Result {
        let Some(step) = step else {
            this.record().set_field("prediction", Value::Nil);
            return Ok(());
        };
        let fields = fields.ok_or("`predict` needs the fields of the state\nhelp: pass { \"position\" }, or more")?.0;
        if step.len() > LONGEST_NAME {
            return Err(format!("the name of a step has at most {LONGEST_NAME} bytes"));
        }
        read_fields(&fields)?;
        let (step, owner) = (sim.vm.string(step), sim.vm.string(&sim.mods[sim.owner()].id));
        // The list itself is kept, so that an edit of it reaches a running game.
        let wish = sim.vm.record([("step", step), ("fields", fields.into()), ("owner", owner)]);
        this.record().set_field("prediction", wish);
        Ok(())
    }

    /// Returns the name of the step that `predict` was last given, or `nil`.
    fn prediction(_: &Sim, this: Player) -> Option<String> {
        this.record().field("prediction").into_table()?.field("step").to_text()
    }

    /// Returns the value of every action by its name, as a step of prediction gets them.
    fn actions(sim: &Sim, this: Player) -> Actions {
        let actions = sim.vm.table();
        if let Some(controls) = this.id().map(|id| sim.controls_of(id)) {
            let at_rest = controls.scheme.actions.iter().map(|action| (action.name.clone(), action.kind.at_rest()));
            at_rest.chain(controls.values).for_each(|(name, value)| actions.set_field(&name, lua_value(value)));
        }
        Actions(actions)
    }
);
