//! The entities that are animated. A tick visits only those with something due.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::columns::flag;
use crate::{Animation, EntityId, Model, Notify, Play, Ragdoll, Slot, Timing, World};

struct Entry {
    animation: Arc<Animation>,
    /// Its place in the schedule.
    due: Option<u64>,
    /// Whether its loops notify.
    is_heard: bool,
}

#[derive(Default)]
pub(super) struct Animations {
    entries: FxHashMap<Slot, Entry>,
    schedule: BTreeSet<(u64, EntityId)>,
    pub ragdolls: BTreeMap<EntityId, Ragdoll>,
}

impl World {
    /// What an entity's model is doing.
    #[inline]
    pub fn animation(&self, slot: Slot) -> Option<&Arc<Animation>> {
        self.has(slot, flag::ANIMATED).then(|| &self.animations.entries[&slot].animation)
    }

    /// Changes what an entity's model is doing.
    pub fn animate<T>(&mut self, slot: Slot, change: impl FnOnce(&mut Animation) -> T) -> T {
        let (tick, is_heard) = (self.tick, !self.has(slot, flag::ABSENT | flag::OFFLINE));
        let new = || Entry { animation: Arc::default(), due: None, is_heard };
        let entry = self.animations.entries.entry(slot).or_insert_with(new);
        let animation = Arc::make_mut(&mut entry.animation);
        if is_heard && !entry.is_heard {
            animation.layers.iter_mut().filter_map(|layer| layer.plays.last_mut()).for_each(|play| play.catch_up(tick));
        }
        entry.is_heard = is_heard;
        let result = change(animation);
        animation.tidy(tick);
        self.reschedule(slot);
        result
    }

    /// The entities that may have a notify by now, in the order of their ids.
    pub fn notifiers(&self) -> Vec<EntityId> {
        let due = self.animations.schedule.range(..=(self.tick, EntityId(u64::MAX)));
        let mut ids: Vec<_> = due.map(|&(_, id)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// Takes an entity's next notify that is due. As a loop starts again, `retime` is given its layer and may give it
    /// another length and other notifies.
    pub fn take_notify(
        &mut self,
        slot: Slot,
        mut retime: impl FnMut(&Arc<Model>, &str, &Play) -> Option<Arc<Timing>>,
    ) -> Option<Notify> {
        self.animations.entries.get(&slot)?.due.filter(|due| *due <= self.tick)?;
        let (tick, is_online, model) = (self.tick, self.is_online(slot), self.model(slot).cloned());
        let mut retime = |layer: &str, play: &Play| retime(model.as_ref()?, layer, play);
        self.animate(slot, |animation| animation.take_notify(tick, is_online, &mut retime))
    }

    /// Gives an entity the animation that a save held.
    pub(super) fn restore_animation(&mut self, slot: Slot, animation: Arc<Animation>) {
        let is_heard = !self.has(slot, flag::ABSENT | flag::OFFLINE);
        self.animations.entries.insert(slot, Entry { animation, due: None, is_heard });
        self.reschedule(slot);
    }

    /// Makes the flag and the schedule agree with an entity's animation, which goes if nothing is left of it.
    fn reschedule(&mut self, slot: Slot) {
        let (id, is_absent, is_online) = (self.id(slot), self.has(slot, flag::ABSENT), self.is_online(slot));
        let Animations { entries, schedule, .. } = &mut self.animations;
        let Some(entry) = entries.get_mut(&slot) else { return };
        let due = entry.animation.due(is_online).filter(|_| !is_absent);
        if due != entry.due {
            entry.due.inspect(|&old| _ = schedule.remove(&(old, id)));
            schedule.extend(due.map(|due| (due, id)));
            entry.due = due;
        }
        let is_empty = entry.animation.is_empty();
        if is_empty {
            entries.remove(&slot);
        }
        self.set_flag(slot, flag::ANIMATED, !is_empty);
    }

    /// Makes an entity's animation, ragdoll and hold on a bone agree with its life and with whether it is online.
    pub(super) fn review_animation(&mut self, slot: Slot) {
        if self.has(slot, flag::DESTROYED) {
            self.drop_ragdoll(slot);
            self.animate(slot, |animation| *animation = Animation::default());
        } else if self.has(slot, flag::ANIMATED) {
            self.animate(slot, |_| {});
        }
        self.rebuild_limbs(slot);
    }
}
