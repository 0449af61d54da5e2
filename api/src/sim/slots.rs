//! The methods of entities that change one slot of their model.

use tidelock_sim::{Color, Content, ModelPart, Shape, SlotKeys};
use tidelock_vfs::suggest;

use super::Sim;
use super::burden::Part;
use super::entity::Entity;
use crate::declare::{Result, alias, namespace};
use crate::parts::{change_slot, check_slots, kind_of, roundness};
use crate::vm::{Table, Value, Vm};

alias!(SlotTable(Table) = "Slot");

fn table_of(vm: &Vm, part: &ModelPart) -> Table {
    let text = |text: Option<&str>| text.map_or(Value::Nil, |text| vm.string(text));
    let number = |number: Option<f32>| number.map_or(Value::Nil, |number| Value::Number(number.into()));
    let Color([red, green, blue, alpha]) = part.color;
    let opacity = if alpha == 255 { String::new() } else { format!("{alpha:02x}") };
    let (radius, height) = part.shape().map_or((None, None), roundness);
    let size = match part.shape() {
        Some(Shape::Box { size }) => Value::Vector(*size),
        Some(Shape::Heightfield(field)) => Value::Vector(field.size),
        _ => Value::Nil,
    };
    vm.record([
        ("name", text(part.name.as_deref())),
        ("parent", text(part.parent.as_deref())),
        ("shape", text(part.shape().map(kind_of))),
        ("size", size),
        ("radius", number(radius)),
        ("height", number(height)),
        ("file", text(if let Content::File(path) = &part.content { Some(path) } else { None })),
        ("offset", part.offset.into()),
        ("rotation", part.rotation.into()),
        ("scale", part.scale.into()),
        ("visible", part.visible.into()),
        ("color", vm.string(format!("#{red:02x}{green:02x}{blue:02x}{opacity}"))),
        ("texture", text(part.texture.as_deref())),
        ("tiling", part.tiling.extend(0.0).into()),
        ("glow", part.glow.into()),
        ("additive", part.additive.into()),
        ("sway", number(Some(part.sway))),
        ("near", number(Some(part.near))),
        ("far", number(Some(part.far).filter(|far| *far < f32::MAX))),
    ])
}

impl Sim {
    fn slot_of(&self, entity: &Entity, name: &str) -> Option<(usize, ModelPart)> {
        let world = self.world.borrow();
        let model = world.model(entity.slot)?;
        model.find(name).map(|at| (at, model.parts[at].clone()))
    }

    fn no_such_slot(&self, entity: &Entity, name: &str) -> String {
        let model = self.world.borrow().model(entity.slot).cloned().unwrap_or_default();
        let help = match suggest(name, model.parts.iter().filter_map(|part| part.name.as_deref())) {
            Some(guess) => format!("did you mean `{guess}`?"),
            None => "give the slot a `name` in its model, or add it with `set_slot`".into(),
        };
        format!("{} has no slot `{name}`\nhelp: {help}", self.describe_entity(&entity.table))
    }
}

namespace!(
    /// The slots of an entity's model. What these leave alone goes on following the class's model.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Changes the given keys of a slot, or adds the slot. A `light`, `emitter`, `fog`, `water` or `sound` is replaced
    /// whole.
    ///
    /// ```lua
    /// world.class("signal", {
    ///     model = { name = "bulb", shape = "sphere", color = "#c03020" },
    ///     on_cleared = function(self) self:set_slot("bulb", { color = "#30c040", glow = true }) end,
    /// })
    /// ```
    fn set_slot(sim: &Sim, this: Entity, name: String, keys: SlotTable) -> Result {
        let explain = |why| format!("slot `{name}` of {}: {why}", sim.describe_entity(&this.table));
        let old = sim.slot_of(&this, &name).map(|(_, part)| part);
        let keys = sim.rooted_table(&keys.0, &|_| sim.calling_mod());
        let (part, changed) = change_slot(old.as_ref(), &name, &keys).map_err(explain)?;
        if old.is_none_or(|old| old.parent != part.parent || old.content != part.content) {
            let mut trial = sim.world.borrow().model(this.slot).map(|model| (**model).clone()).unwrap_or_default();
            trial.set_slot(part.clone(), changed);
            check_slots(&trial, trial.find(&name).into_iter()).map_err(explain)?;
        }
        sim.world_mut().edit_model(this.slot, |model| model.set_slot(part, changed));
        sim.charge_change(this.slot, Part::Model);
        Ok(())
    }

    /// Shows a slot, or with `false` hides it and what hangs from it. It is cheap enough for every tick.
    fn show_slot(sim: &Sim, this: Entity, name: String, visible: Option<bool>) -> Result {
        let (_, part) = sim.slot_of(&this, &name).ok_or_else(|| sim.no_such_slot(&this, &name))?;
        let visible = visible.unwrap_or(true);
        if part.visible != visible {
            let changed = SlotKeys::of(|key| key == "visible");
            sim.world_mut().edit_model(this.slot, |model| model.set_slot(ModelPart { visible, ..part }, changed));
            sim.charge_change(this.slot, Part::Model);
        }
        Ok(())
    }

    /// Removes a slot, and the slots that hang from it. Returns whether there was one.
    fn remove_slot(sim: &Sim, this: Entity, name: String) -> bool {
        let Some((at, _)) = sim.slot_of(&this, &name) else { return false };
        sim.world_mut().edit_model(this.slot, |model| model.remove_slot(at));
        sim.charge_change(this.slot, Part::Model);
        true
    }

    /// Returns a copy of a slot's keys, or `nil`. It lacks `heights`, `colors`, and the table of a light and its like.
    fn get_slot(sim: &Sim, this: Entity, name: String) -> Option<SlotTable> {
        sim.slot_of(&this, &name).map(|(_, part)| SlotTable(table_of(&sim.vm, &part)))
    }
);
