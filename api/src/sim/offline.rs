//! Observers, and the scripts' part in going online and offline.

use std::time::{Duration, Instant};

use glam::Vec3;
use tidelock_sim::{EntityId, Slot, TICK_SECONDS};

use super::Sim;
use super::entity::Entity;
use super::rules::{OFFLINE_CAP_MS, OFFLINE_UPDATES, SWITCH_BUDGET};
use crate::Stop;
use crate::declare::{Result, namespace};

/// What each tick reuses.
#[derive(Default)]
pub struct Buffers {
    turns: Vec<(EntityId, Slot)>,
    switched: Vec<(EntityId, bool)>,
}

namespace!(
    /// An entity is online near an observer, and everywhere until the first observer is added.
    pub static OBSERVERS: Namespace<Sim> = Functions("world");

    /// Makes an entity an observer, until it is destroyed. What a player possesses is one already.
    fn add_observer(sim: &Sim, entity: Entity) -> Result {
        sim.world_mut().add_observer(entity.slot).map_err(|why| why.to_string())
    }

    /// Undoes `world.add_observer`.
    fn remove_observer(sim: &Sim, entity: Entity) {
        sim.world_mut().remove_observer(entity.slot);
    }

    /// Returns where the observers are, the players first.
    fn observers(sim: &Sim) -> Result<Vec<Vec3>> {
        sim.in_play("`world.observers`").map(|()| sim.world().observers().collect())
    }

    /// Returns the metres from a place to the nearest observer, or `math.huge` if there is none.
    fn observer_distance(sim: &Sim, position: Vec3) -> Result<f64> {
        sim.in_play("`world.observer_distance`").map(|()| sim.world().observer_distance(position).into())
    }
);

impl Sim {
    /// Gives the next few offline entities their `on_offline_update`.
    pub(super) fn update_offline(&self) {
        let classes = self.classes();
        if classes.updating_offline.is_empty() {
            return;
        }
        let mut turns = std::mem::take(&mut self.switches.borrow_mut().turns);
        let running = classes.updating_offline.iter().filter(|class| !self.is_masked(class)).map(|class| class.id);
        self.world().offline_turns(running, self.rule_number(&OFFLINE_UPDATES) as usize, &mut turns);

        let is_cut = self.offline_cap();
        for (&(id, slot), updates) in turns.iter().zip(0..) {
            if is_cut(updates) {
                self.note_stop(Stop::OfflineRound { updates });
                break;
            }
            let ticks = self.world_mut().take_turn(slot);
            if ticks > 0 {
                let elapsed = ticks as f64 * TICK_SECONDS;
                self.call_entity(&self.entity_at(id, slot), "on_offline_update", &[elapsed.into()]);
            }
        }
        self.switches.borrow_mut().turns = turns;
    }

    /// Says, given how many offline updates have been made, whether the round ends there. A replay goes by its record.
    fn offline_cap(&self) -> impl Fn(u64) -> bool {
        let (cap, start) = (Duration::from_secs_f64(self.rule_number(&OFFLINE_CAP_MS) / 1000.0), Instant::now());
        let planned = self.planned_stops();
        move |updates| match &planned {
            Some(stops) => stops.contains(&Stop::OfflineRound { updates }),
            None => updates > 0 && !cap.is_zero() && start.elapsed() >= cap,
        }
    }

    /// Switches this tick's share of entities, and then tells them.
    pub(super) fn switch_entities(&self) {
        let mut switched = std::mem::take(&mut self.switches.borrow_mut().switched);
        let budget = self.rule_number(&SWITCH_BUDGET) as usize;
        self.world_mut().switch(budget, &mut switched);
        for (id, is_online) in switched.drain(..) {
            let Some(entity) = self.living(id) else { continue };
            self.charge_switched(entity.slot);
            self.call_entity(&entity, if is_online { "on_online" } else { "on_offline" }, &[]);
            if !is_online {
                entity.table.trim();
            }
        }
        switched.shrink_to(1 << 12);
        self.switches.borrow_mut().switched = switched;
    }
}
