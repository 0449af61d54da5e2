//! Taking entities online and offline.
//!
//! The result is always that of looking at every entity at every tick. To spare that, a *survey* finds the entities near
//! their border, and until an observer strays from where it was then, only those and the active ones are looked at.
//! So nothing of a survey is saved.

use std::mem::take;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::columns::{flag, relax};
use super::grid::Tier;
use super::observers::{Regime, nearest};
use super::parts::LEAST_SCENERY;
use crate::{ClassId, EntityId, Life, Slot, World};

/// How far an observer may go before there is a new survey.
const STRAY: f32 = 8.0;
/// How much nearer or further an observer can come between two surveys, with room for rounding at the world's edge.
const BAND: f32 = 2.0 * STRAY + 4.0;
/// So many entities with no body and no callback count as one against the budget.
const LIGHT: usize = 10;
/// How many times the budget serves while the first observer sends the world offline. That is part of loading.
const SETTLING: usize = 250;

/// The distances at which entities switch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Borders {
    /// Within this of an observer, an entity goes online.
    pub inner: f32,
    /// Beyond this from all, it goes offline.
    pub outer: f32,
}

/// How the entities of a class switch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switching {
    /// Whether they can go offline, and online. One that can go only one way goes, wherever it is.
    pub can_switch: [bool; 2],
    /// Whether a script runs when they do.
    pub is_heard: bool,
}

impl Default for Switching {
    fn default() -> Self {
        Self { can_switch: [true; 2], is_heard: false }
    }
}

/// Nothing here is saved.
pub(super) struct Switchboard {
    borders: Borders,
    /// The entities too wide for a search of the grid.
    pub scenery: FxHashSet<Slot>,
    /// Where the observers were at the last survey, if it still holds.
    anchors: Option<Vec<Vec3>>,
    watched: Vec<Slot>,
    observers: Vec<Vec3>,
    /// Those that should go offline, and online, each with its rank.
    due: [Vec<(f32, EntityId, Slot)>; 2],
    family: Vec<Slot>,
}

impl Default for Switchboard {
    fn default() -> Self {
        Self {
            borders: Borders { inner: 675.0, outer: 825.0 },
            scenery: FxHashSet::default(),
            anchors: None,
            watched: Vec::new(),
            observers: Vec::new(),
            due: Default::default(),
            family: Vec::new(),
        }
    }
}

impl Switchboard {
    pub fn forget_survey(&mut self) {
        self.anchors = None;
    }
}

/// The rank of one that has no choice. It goes first, and even once the budget is spent.
const FORCED: f32 = f32::NEG_INFINITY;

enum Verdict {
    /// It should switch. The lowest rank goes first.
    Switch(f32),
    /// It may have to before the next survey.
    Watch,
    Stay,
}

impl World {
    /// Whether an entity is online, or was when it was last alive.
    #[inline]
    pub fn is_online(&self, slot: Slot) -> bool {
        !self.has(slot, flag::OFFLINE)
    }

    /// Whether an entity can go offline, and online.
    pub fn can_switch(&self, slot: Slot) -> [bool; 2] {
        let (own, of_class) = (self.parts[slot].can_switch, self.by_class[self.class(slot).index()].switching);
        [0, 1].map(|way| own[way].unwrap_or(of_class.can_switch[way]))
    }

    /// Says whether an entity can go online, or offline. With `None` its class decides again.
    pub fn set_can_switch(&mut self, slot: Slot, online: bool, can: Option<bool>) {
        self.change_parts(slot, |parts| parts.can_switch[usize::from(online)] = can);
    }

    /// Says how a class's entities switch. It is not saved, and must be said before the first tick.
    pub fn set_class_switching(&mut self, class: ClassId, switching: Switching) {
        let members = &mut self.by_class[class.index()];
        if std::mem::replace(&mut members.switching, switching) != switching {
            for (_, slot) in members.living.iter().collect::<Vec<_>>() {
                self.activate(slot);
            }
        }
    }

    /// Sets the distances at which entities switch. They are not saved.
    pub fn set_borders(&mut self, borders: Borders) {
        if std::mem::replace(&mut self.switchboard.borders, borders) != borders {
            self.switchboard.forget_survey();
        }
    }

    /// Whether an entity that has just been made starts offline.
    pub(super) fn starts_offline(&self, slot: Slot) -> bool {
        let distance = || self.observer_distance(self.position(slot)) - self.parts[slot].reach;
        self.is_observed()
            && match self.can_switch(slot) {
                [true, true] => distance() > self.switchboard.borders.inner,
                [can_go_offline, _] => can_go_offline,
            }
    }

    /// Has the next switch look at an entity, which may be about to leave the active list.
    #[inline]
    pub(super) fn watch(&mut self, slot: Slot) {
        if self.is_observed() && !self.has(slot, flag::WATCHED) {
            self.flags[slot] |= flag::WATCHED;
            self.switchboard.watched.push(slot);
        }
    }

    /// Switches about `budget` entities each way: the farthest offline, then the nearest online. A family switches as
    /// one. Those that did are added to `switched`, parents first, each with whether it went online.
    pub fn switch(&mut self, budget: usize, switched: &mut Vec<(EntityId, bool)>) {
        if !self.is_observed() {
            return;
        }
        self.follow_players();
        let mut observers = take(&mut self.switchboard.observers);
        observers.clear();
        observers.extend(self.observers());
        self.survey(&observers);
        self.find_due(&observers);
        for online in [false, true] {
            let is_settling = !online && self.observers.regime == Regime::Settling;
            let mut left = budget.saturating_mul(if is_settling { SETTLING * LIGHT } else { LIGHT });
            let mut due = take(&mut self.switchboard.due[usize::from(online)]);
            let by_rank =
                |a: &(f32, EntityId, Slot), b: &(f32, EntityId, Slot)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            if due.len() > left {
                due.select_nth_unstable_by(left, by_rank);
                due.truncate(left);
            }
            due.sort_unstable_by(by_rank);
            for (rank, _, slot) in due.drain(..) {
                // Its parent may have switched since.
                let is_due = self.leader(slot).is_none_or(|leader| self.is_online(leader) == online);
                if is_due && (left > 0 || rank == FORCED) {
                    left = left.saturating_sub(self.switch_family(slot, online, switched));
                }
            }
            if is_settling && left > 0 {
                self.observers.regime = Regime::Settled;
            }
            relax(&mut due, self.switchboard.watched.len());
            self.switchboard.due[usize::from(online)] = due;
        }
        self.switchboard.observers = observers;
    }

    /// Unless the last survey holds, watches all that are online, and all offline that may be near their border.
    fn survey(&mut self, observers: &[Vec3]) {
        let Self { switchboard, flags, grid, everyone, .. } = self;
        let holds = |anchors: &Vec<Vec3>| {
            anchors.len() == observers.len() && anchors.iter().zip(observers).all(|(a, b)| a.distance(*b) <= STRAY)
        };
        if switchboard.anchors.as_ref().is_some_and(holds) {
            return;
        }
        observers.clone_into(switchboard.anchors.get_or_insert_default());
        let mut watch = |slot| {
            if flags[slot] & flag::WATCHED == 0 {
                flags[slot] |= flag::WATCHED;
                switchboard.watched.push(slot);
            }
        };
        everyone.online.iter().for_each(|(_, slot)| watch(slot));
        switchboard.scenery.iter().for_each(|&slot| watch(slot));
        let (radius, mut visits) = (switchboard.borders.inner + LEAST_SCENERY + BAND, 0);
        for &observer in observers {
            // Many observers around one crowd would go over it again and again.
            if visits > everyone.living.len() {
                return everyone.living.iter().for_each(|(_, slot)| watch(slot));
            }
            grid.around(Tier::Offline, observer, radius, |slot| {
                visits += 1;
                watch(slot);
            });
        }
    }

    /// Lists those that should switch, and stops watching those that cannot have to.
    fn find_due(&mut self, observers: &[Vec3]) {
        for place in 0..self.active.len() {
            let slot = self.active[place];
            if !self.has(slot, flag::WATCHED) && matches!(self.judge(slot, observers), Verdict::Switch(_)) {
                self.watch(slot);
            }
        }
        let mut watched = take(&mut self.switchboard.watched);
        let needed = watched.len().max(self.count_online());
        relax(&mut watched, needed);
        watched.retain(|&slot| {
            match self.judge(slot, observers) {
                Verdict::Switch(rank) => {
                    let (way, id) = (usize::from(!self.is_online(slot)), self.id(slot));
                    self.switchboard.due[way].push((rank, id, slot));
                }
                Verdict::Watch => {}
                Verdict::Stay => self.flags[slot] &= !flag::WATCHED,
            }
            self.has(slot, flag::WATCHED)
        });
        self.switchboard.watched = watched;
    }

    /// The living parent that an entity switches with.
    #[inline]
    fn leader(&self, slot: Slot) -> Option<Slot> {
        self.parent(slot).filter(|&parent| self.life(parent) == Life::Alive)
    }

    #[inline]
    fn judge(&self, slot: Slot, observers: &[Vec3]) -> Verdict {
        let is_online = self.is_online(slot);
        if self.has(slot, flag::ABSENT) {
            return Verdict::Stay;
        }
        if let Some(leader) = self.leader(slot) {
            return if self.is_online(leader) == is_online { Verdict::Stay } else { Verdict::Switch(FORCED) };
        }
        let reach = if self.has(slot, flag::WIDE) { self.parts[slot].reach } else { 0.0 };
        let distance = nearest(observers.iter().copied(), self.position(slot)) - reach;
        let Borders { inner, outer } = self.switchboard.borders;
        let (is_across, margin, rank) = match is_online {
            true => (distance > outer, outer - distance, -distance),
            false => (distance <= inner, distance - inner, distance),
        };
        let can_switch = self.can_switch(slot);
        match (can_switch[usize::from(!is_online)], can_switch[usize::from(is_online)]) {
            (false, _) => Verdict::Stay,
            (true, false) => Verdict::Switch(FORCED),
            _ if is_across => Verdict::Switch(rank),
            _ if margin <= BAND => Verdict::Watch,
            _ => Verdict::Stay,
        }
    }

    /// Returns the cost.
    fn switch_family(&mut self, top: Slot, online: bool, switched: &mut Vec<(EntityId, bool)>) -> usize {
        let (mut family, mut cost) = (take(&mut self.switchboard.family), 0);
        family.push(top);
        while let Some(slot) = family.pop() {
            if self.is_online(slot) == online {
                continue;
            }
            self.set_online(slot, online);
            switched.push((self.id(slot), online));
            let is_heard = self.by_class[self.class(slot).index()].switching.is_heard;
            cost += if is_heard || self.body(slot).is_some() { LIGHT } else { 1 };
            let first = family.len();
            family.extend(self.children(slot).map(|(_, child)| child));
            family[first..].reverse();
        }
        self.switchboard.family = family;
        cost
    }

    fn set_online(&mut self, slot: Slot, online: bool) {
        let (id, class, settled) = (self.id(slot), self.class(slot), self.motion[slot].settled);
        self.grid.remove(self.tier(slot), slot, settled);
        self.set_flag(slot, flag::OFFLINE, !online);
        self.grid.insert(self.tier(slot), slot, settled);
        for members in [&mut self.everyone, &mut self.by_class[class.index()]] {
            if online { members.online.insert(id, slot) } else { members.online.remove(id) }
        }
        self.identity[slot].updated = self.tick;
        self.flags[slot] &= !(flag::GROUNDED | flag::WAITING);
        self.rebuild_body(slot);
    }

    /// Fills `turns` with the next `count` offline entities of some classes, going round by id, and none twice.
    pub fn offline_turns(
        &self,
        classes: impl Iterator<Item = ClassId>,
        count: usize,
        turns: &mut Vec<(EntityId, Slot)>,
    ) {
        let last = self.observers.last_turn;
        turns.clear();
        for members in classes.map(|class| &self.by_class[class.index()]) {
            let offline = members.living.round_from(EntityId(last)).filter(|&(_, slot)| !self.is_online(slot));
            turns.extend(offline.take(count.min(members.living.len() - members.online.len())));
        }
        turns.sort_unstable_by_key(|&(id, _)| (id.0 <= last, id));
        turns.truncate(count);
    }

    /// Notes that an entity has had its turn, and returns the ticks since its last, or since it went offline.
    pub fn take_turn(&mut self, slot: Slot) -> u64 {
        self.observers.last_turn = self.id(slot).0;
        self.tick.saturating_sub(std::mem::replace(&mut self.identity[slot].updated, self.tick))
    }
}
