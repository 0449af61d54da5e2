//! What entities cost outside Lua, in memory and in the physics step, and which mod answers for it.

use std::collections::BTreeMap;
use std::time::Duration;

use tidelock_sim::{BodyKind, EntityId, ModelPart, Relief, Slot, World};
use tidelock_vfs::Problem;

use super::Sim;
use crate::realm::hidden;
use crate::vm::Charge;

/// Bytes for an entity's columns, its place in the indexes, and its copy for the client.
const ENTITY: usize = 400;
/// Bytes for a body in rapier.
const BODY: usize = 1200;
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
    Link(String),
}

/// The charges for all entities. A part is charged to the mod that last set it.
#[derive(Default)]
pub struct Charges {
    by_slot: Vec<Option<Charge>>,
    parts: BTreeMap<(EntityId, Part), Charge>,
}

impl Charges {
    pub fn release(&mut self, id: EntityId, slot: Slot) {
        self.by_slot.get_mut(slot.index()).map(Option::take);
        while let Some((key, _)) = self.parts.range((id, Part::Body)..).next().filter(|(key, _)| key.0 == id) {
            self.parts.remove(&key.clone());
        }
    }
}

fn bytes_of(world: &World, slot: Slot, part: &Part) -> Option<usize> {
    match part {
        // Physics has its own copy of a heightfield, even of a class's.
        Part::Body => world.body(slot).map(|body| BODY + 9 * body.shape.points()),
        Part::Model => {
            let parts = world.own_model(slot)?.parts.iter();
            Some(LABEL + parts.map(|part| size_of::<ModelPart>() + 8 * part.shape.points()).sum::<usize>())
        }
        Part::Name => world.name(slot).map(|name| LABEL + name.len()),
        Part::Link(name) => world.linked(slot, name).map(|_| 4 * LABEL + 2 * name.len()),
    }
}

impl Sim {
    /// The mod that spawned an entity; if that one is missing, its class's.
    fn spawner(&self, world: &World, slot: Slot) -> usize {
        let named = self.table_at(slot).get(&hidden::SPAWNER).to_text().and_then(|id| self.owner_named(&id));
        named.or_else(|| Some(self.classes().get(world.class(slot))?.owner)).unwrap_or(self.mods.len() - 1)
    }

    fn charge_part(&self, world: &World, slot: Slot, part: Part, owner: usize) {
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
        let parts = [Part::Body, Part::Model, Part::Name].into_iter().chain(links);
        parts
            .filter(|part| bytes_of(world, slot, part).is_some())
            .for_each(|part| self.charge_part(world, slot, part, owner));
        let by_slot = &mut self.charges.borrow_mut().by_slot;
        by_slot.resize_with(by_slot.len().max(slot.index() + 1), || None);
        by_slot[slot.index()] = Some(self.vm.guard().ledger.charge(owner, ENTITY));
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
        let bodies = world.all().map(|(_, slot)| slot).filter(|&slot| world.is_solid(slot));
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
