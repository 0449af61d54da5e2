//! Telling scripts of the moments that clips reach.
//!
//! A task that waits for one waits for an event of that entity and layer, so saves keep it as they keep any wait.

use std::sync::Arc;

use tidelock_sim::{EntityId, Model, Notify, Play, Slot, Timing, World};

use super::Name;
use super::clips::layer_name;
use crate::declare::{Result, namespace};
use crate::mistakes::unknown;
use crate::sim::Sim;
use crate::sim::entity::Entity;
use crate::sim::task::Wait;
use crate::vm::Value;

/// The event of a notify, or with `None` of the clip's end.
fn event(EntityId(id): EntityId, layer: &str, notify: Option<&str>) -> String {
    notify.map_or_else(|| format!("clip {id} {layer}"), |notify| format!("notify {id} {layer:?} {notify}"))
}

impl Sim {
    /// Has the tasks that wait for an event go on at the next tick, with no result.
    fn release(&self, event: &str) {
        for task in self.pending.waiting(event.as_bytes()).into_iter().filter_map(|id| self.pending.get(id)) {
            self.pending.set_wait(&task, Some(self.tick.get() + 1), Value::Nil);
        }
    }

    /// Lets go of the tasks that wait for a clip that will not go on.
    pub(super) fn release_waiters(&self, id: EntityId, layer: &str, play: &Play) {
        let notifies = play.timing().notifies.iter().map(|(_, name)| Some(&**name));
        notifies.chain([None]).for_each(|notify| self.release(&event(id, layer, notify)));
    }

    /// The same for all clips of an entity.
    pub(in crate::sim) fn release_all_waiters(&self, world: &World, slot: Slot) {
        for layer in world.animation(slot).iter().flat_map(|animation| &animation.layers) {
            layer.plays.last().into_iter().for_each(|play| self.release_waiters(world.id(slot), &layer.name, play));
        }
    }

    /// The timing of a loop's next lap, as the files have it now. While one is missing, the loop goes on as it was.
    fn retime(&self, id: EntityId, model: &Arc<Model>, layer: &str, play: &Play) -> Option<Arc<Timing>> {
        let rig = Some(self.setup.assets.rig(model)).filter(|rig| rig.is_whole())?;
        let (clip, toward) =
            (rig.clip(play.clip.as_ref()?).ok()?, play.toward.as_ref().and_then(|it| rig.clip(it).ok()));
        let timing =
            Some(clip.timing(toward, play.blend().goal(), play.is_reversed)).filter(|it| *it != **play.timing())?;
        let lost = play.timing().notifies.iter().filter(|old| timing.notifies.iter().all(|new| new.1 != old.1));
        lost.for_each(|(_, name)| self.release(&event(id, layer, Some(name))));
        Some(Arc::new(timing))
    }

    fn take_notify(&self, entity: &Entity) -> Option<Notify> {
        let mut world = self.world_mut();
        world.take_notify(entity.slot, |model, layer, play| self.retime(entity.id, model, layer, play))
    }

    /// Delivers the notifies that are due, entity by entity.
    pub(in crate::sim) fn deliver_notifies(&self) {
        let due = self.world.borrow().notifiers();
        for entity in due.into_iter().filter_map(|id| self.living(id)) {
            // A clip that a callback starts has its first notify at the next tick, so this ends.
            let before = self.world.borrow().animation(entity.slot).cloned();
            let notifies: Vec<_> = std::iter::from_fn(|| self.take_notify(&entity)).collect();
            let waiting = |notify: &Notify| {
                let event = event(entity.id, &notify.layer, notify.name.as_deref());
                let tasks: Vec<_> =
                    self.pending.waiting(event.as_bytes()).into_iter().filter_map(|id| self.pending.get(id)).collect();
                // They have had their notify, whatever the callbacks go on to play.
                tasks.iter().for_each(|task| self.pending.set_wait(task, Some(self.tick.get() + 1), Value::Nil));
                tasks
            };
            let waiters: Vec<_> = notifies.iter().map(waiting).collect();
            for ended in notifies.iter().filter(|notify| notify.name.is_none()) {
                let play = before.as_ref().and_then(|animation| animation.playing(&ended.layer));
                play.into_iter().for_each(|play| self.release_waiters(entity.id, &ended.layer, play));
            }
            for (Notify { layer, clip, name }, tasks) in notifies.iter().zip(waiters) {
                let callback = format!("on_{}", name.as_deref().unwrap_or("clip_end"));
                self.call_entity(&entity, &callback, &[self.vm.string(&**clip), self.vm.string(&**layer)]);
                for task in tasks.iter().filter(|task| !self.pending.is_over(&task.record)) {
                    self.resume(task, &[Value::Bool(true)]);
                }
            }
        }
    }

    /// Suspends the running task until a notify or the end of a layer's clip; for one tick if that cannot come.
    fn wait_on(&self, function: &str, entity: &Entity, layer: &str, notify: Option<&str>) -> Result<Wait> {
        let (task, world) = (self.waiting_task(function)?, self.world.borrow());
        let play = world.animation(entity.slot).and_then(|animation| animation.playing(layer));
        let play = play.filter(|play| !play.has_ended());
        let names = || play.into_iter().flat_map(|play| &play.timing().notifies).map(|(_, name)| &**name);
        let can_come = play.is_some() && notify.is_none_or(|notify| names().any(|name| name == notify));
        if let Some((play, notify)) = play.zip(notify).filter(|_| !can_come) {
            let rig = self.rig_of(entity)?;
            let clips = [&play.clip, &play.toward].into_iter().flatten().filter_map(|name| rig.clip(name).ok());
            let mut written = clips.flat_map(|clip| clip.timing(None, 0.0, false).notifies);
            if rig.is_whole() && !written.any(|(_, name)| *name == *notify) {
                return Err(self.blame(entity, unknown("notify", notify, names())));
            }
        }
        if can_come {
            self.pending.set_wait(&task, None, self.vm.string(event(entity.id, layer, notify)));
        } else {
            self.pending.set_wait(&task, Some(self.tick.get() + 1), Value::Nil);
        }
        Ok(Wait::Suspend)
    }
}

namespace!(
    /// Waiting for clips.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Suspends the task until the clip of a layer ends, by default that of the base, and returns `true`. If the clip is
    /// stopped or replaced first, or none is running, it returns nothing, a tick later.
    fn wait_for_clip(sim: &Sim, this: Entity, layer: Option<Name>) -> Result<Wait> {
        sim.wait_on("`wait_for_clip`", &this, &layer_name(layer), None)
    }

    /// Like `wait_for_clip`, but for a notify of that clip. It also returns nothing if the clip ends first.
    fn wait_for_notify(sim: &Sim, this: Entity, notify: Name, layer: Option<Name>) -> Result<Wait> {
        sim.wait_on("`wait_for_notify`", &this, &layer_name(layer), Some(&notify.0))
    }
);
