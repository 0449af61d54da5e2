//! What entities cost outside Lua, in memory and in the physics step, and which mod answers for it.

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use tidelock_sim::{BodyDef, BodyKind, Content, EntityId, ModelPart, Relief, Slot, World};
use tidelock_vfs::Problem;

use super::Sim;
use crate::realm::hidden;
use crate::vm::{Charge, Guard};

/// Bytes for an entity's columns, its place in the indexes, and its copy for the client.
const ENTITY: usize = 400;
/// Bytes for a body in rapier.
const BODY: usize = 1200;
/// Bytes for a joint.
const JOINT: usize = 800;
/// Bytes for a name or a link, beside its text.
const LABEL: usize = 160;
/// A low time limit for scripts does not stop an ordinary game's physics.
const LEAST_BUDGET: Duration = Duration::from_millis(50);

/// A part of an entity that a script can make large.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Body,
    Model,
    Name,
    Animation,
    Joints,
    Link(String),
}

/// The charges for all entities. A part is charged to the mod that last set it.
#[derive(Default)]
pub struct Charges {
    /// For each slot, one more than the mod that pays for it; or 0.
    by_slot: Vec<u32>,
    /// For each mod, how many entities it pays for.
    by_owner: Vec<(usize, Option<Charge>)>,
    parts: BTreeMap<(EntityId, Part), Charge>,
}

impl Charges {
    fn count(&mut self, guard: &Guard, owner: usize, change: isize) {
        self.by_owner.resize_with(self.by_owner.len().max(owner + 1), Default::default);
        let count = self.by_owner[owner].0.saturating_add_signed(change);
        self.by_owner[owner] = (count, Some(guard.ledger.charge(owner, count * ENTITY)));
    }

    pub fn release(&mut self, guard: &Guard, id: EntityId, slot: Slot) {
        if let Some(owner) = self.by_slot.get_mut(slot.index()).and_then(|payer| take(payer).checked_sub(1)) {
            self.count(guard, owner as usize, -1);
        }
        while let Some((key, _)) = self.parts.range((id, Part::Body)..).next().filter(|(key, _)| key.0 == id) {
            self.parts.remove(&key.clone());
        }
    }
}

fn bytes_of_slot(part: &ModelPart) -> usize {
    let content = match &part.content {
        Content::Shape(shape) => 8 * shape.points(),
        Content::File(path) => path.len(),
        Content::Scenery(scenery) => scenery.bytes(),
        Content::Sound(source) => size_of_val(&**source) + source.file.len(),
        Content::Empty => 0,
    };
    let texts = [&part.name, &part.parent, &part.texture].into_iter().flatten();
    size_of::<ModelPart>() + content + texts.map(|text| text.len()).sum::<usize>()
}

fn bytes_of_names(body: &BodyDef) -> usize {
    let layers =
        body.layers.iter().flat_map(|it| it.meets.only.iter().flatten().chain(&it.meets.except).chain([&it.own]));
    layers.chain(body.shape.parts().iter().flat_map(|part| &part.name)).map(|name| 32 + name.len()).sum()
}

fn bytes_of(world: &World, slot: Slot, part: &Part) -> Option<usize> {
    match part {
        // Physics has its own copy of a heightfield, even of a class's.
        Part::Body if world.is_online(slot) => {
            world.body(slot).map(|body| BODY + 9 * body.shape.points() + bytes_of_names(body))
        }
        Part::Body => world.own_body(slot).map(|body| LABEL + 4 * body.shape.points() + bytes_of_names(body)),
        Part::Model => {
            let model = world.own_model(slot)?;
            let texts = model.clips.iter().chain(&model.animation).map(|text| text.len());
            Some(LABEL + model.parts.iter().map(bytes_of_slot).chain(texts).sum::<usize>())
        }
        Part::Animation => world.animation(slot).map(|animation| animation.bytes()),
        Part::Joints => {
            let own =
                world.joints(slot).filter(|&id| world.joint(id).is_some_and(|joint| joint.entity == world.id(slot)));
            Some(JOINT * own.count()).filter(|bytes| *bytes > 0)
        }
        Part::Name => world.name(slot).map(|name| LABEL + name.len()),
        Part::Link(name) => world.linked(slot, name).map(|_| 4 * LABEL + 2 * name.len()),
    }
}

impl Sim {
    /// The mod that spawned an entity; if that one is missing, its class's.
    pub(super) fn spawner(&self, world: &World, slot: Slot) -> usize {
        let named = self.table_at(slot).get(&hidden::SPAWNER).to_text().and_then(|id| self.owner_named(&id));
        named.or_else(|| Some(self.classes().get(world.class(slot))?.owner)).unwrap_or(self.mods.len() - 1)
    }

    pub(super) fn charge_part(&self, world: &World, slot: Slot, part: Part, owner: usize) {
        let parts = &mut self.charges.borrow_mut().parts;
        match bytes_of(world, slot, &part) {
            Some(bytes) => parts.insert((world.id(slot), part), self.vm.guard().ledger.charge(owner, bytes)),
            None => parts.remove(&(world.id(slot), part)),
        };
    }

    /// Charges the running mod for a part that it has set.
    pub(super) fn charge_change(&self, slot: Slot, part: Part) {
        self.charge_part(&self.world.borrow(), slot, part, self.owner());
    }

    /// Charges a mod for the whole of an entity.
    pub(super) fn charge_entity(&self, world: &World, slot: Slot, owner: usize) {
        let links = world.links(slot).map(|(name, _)| Part::Link(name.into()));
        let parts = [Part::Body, Part::Model, Part::Name, Part::Animation, Part::Joints].into_iter().chain(links);
        parts
            .filter(|part| bytes_of(world, slot, part).is_some())
            .for_each(|part| self.charge_part(world, slot, part, owner));
        let mut charges = self.charges.borrow_mut();
        if charges.by_slot.len() <= slot.index() {
            charges.by_slot.resize(slot.index() + 1, 0);
        }
        charges.by_slot[slot.index()] = owner as u32 + 1;
        charges.count(self.vm.guard(), owner, 1);
    }

    /// Charges anew for the body of an entity that has gone online or offline.
    pub(super) fn charge_switched(&self, slot: Slot) {
        let world = self.world.borrow();
        if world.body(slot).is_some() {
            self.charge_part(&world, slot, Part::Body, self.spawner(&world, slot));
        }
    }

    /// Charges for the entities that a save brought.
    pub(super) fn charge_restored(&self) {
        let world = self.world();
        world.all().for_each(|(_, slot)| self.charge_entity(&world, slot, self.spawner(&world, slot)));
    }
}

impl Relief for Sim {
    fn physics_budget(&self) -> Duration {
        self.limits.get().timeout.max(LEAST_BUDGET)
    }

    /// Suspends the mod with the greatest share. Its static bodies may be others' ground, so they are halted only if
    /// it has no others left.
    fn choose_halted(&self, world: &World, shares: &[(Slot, u64)]) -> Vec<Slot> {
        let mut totals = vec![0u64; self.mods.len()];
        shares.iter().for_each(|&(slot, share)| totals[self.spawner(world, slot)] += share);
        let culprit = (0..totals.len()).max_by_key(|&owner| totals[owner]).unwrap_or(0);
        let bodies = world.online().map(|(_, slot)| slot).filter(|&slot| world.is_solid(slot));
        let (fixed, moving): (Vec<_>, Vec<_>) = bodies
            .filter(|&slot| self.spawner(world, slot) == culprit)
            .partition(|&slot| world.body(slot).is_some_and(|body| body.kind == BodyKind::Static));
        let halted = if moving.is_empty() { fixed } else { moving };

        self.vm.suspend(culprit);
        let (id, count) = (&self.mods[culprit].id, halted.len());
        let problem = Problem::error(format!(
            "the bodies of mod `{id}` would take too long to move (timeout), so it is suspended, and {count} of them \
             are out of physics, until it is reloaded"
        ));
        let help = "look for bodies crowded in one place, such as many spawned with no `position`, or for a large \
                    one on fine terrain; or raise script_timeout_ms";
        self.setup.output.problem(problem.in_mod(id).help(help));
        halted
    }
}
