//! Bodies that wait for their ground, in a level that comes in sector by sector.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::columns::flag;
use crate::{Slot, World};

/// Saves store this as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ground {
    pub sector_size: Option<f32>,
    pub missing: BTreeSet<(i32, i32)>,
}

impl Ground {
    fn is_missing_under(&self, position: Vec3) -> bool {
        let cell = self.sector_size.map(|size| (position / size).floor().as_ivec3());
        cell.is_some_and(|cell| self.missing.contains(&(cell.x, cell.z)))
    }
}

impl World {
    /// Divides the world into square cells, none of them missing; with `None`, into none.
    pub fn set_sector_size(&mut self, size: Option<f32>) {
        self.ground = Ground { sector_size: size.filter(|size| size.is_finite() && *size > 0.0), ..Ground::default() };
    }

    /// Says whether the ground of a cell, `floor(x / size)` and `floor(z / size)`, has yet to come. From the next step,
    /// the dynamic bodies and characters over a missing cell stand still, out of physics.
    pub fn set_ground_missing(&mut self, cell: (i32, i32), missing: bool) {
        if missing {
            self.has_lost_ground |= self.ground.missing.insert(cell);
        } else {
            self.ground.missing.remove(&cell);
        }
    }

    /// Whether an entity waited for its ground at the last step.
    pub fn awaits_ground(&self, slot: Slot) -> bool {
        self.flags[slot] & (flag::WAITING | flag::ABSENT) == flag::WAITING
    }

    /// The position and velocity of each online entity that needs ground, whether it has it or waits.
    pub fn ground_users(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.online().filter(|&(_, slot)| self.needs_ground(slot)).map(|(_, slot)| self.motion(slot))
    }

    fn needs_ground(&self, slot: Slot) -> bool {
        if self.has(slot, flag::LIMP) {
            return self.wants_limbs(slot);
        }
        self.has(slot, flag::BODY | flag::WAITING)
            && !self.has(slot, flag::ABSENT | flag::OFFLINE | flag::CHILD | flag::HALTED)
            && self.body(slot).is_some_and(|body| body.kind.is_loose())
    }

    /// Has the step visit the resting bodies too, if one may have lost its ground.
    pub(super) fn rouse_ungrounded(&mut self) {
        if std::mem::take(&mut self.has_lost_ground) {
            let bodies = self.everyone.online.iter().filter(|&(_, slot)| self.is_solid(slot));
            bodies.collect::<Vec<_>>().into_iter().for_each(|(_, slot)| self.activate(slot));
        }
    }

    /// Has those of the active entities wait that must, and the rest go on. One that waits stays active.
    pub(super) fn check_ground(&mut self, active: &[Slot]) {
        let (mut changed, is_whole) = (Vec::new(), self.ground.missing.is_empty());
        for &slot in active {
            let waits = !is_whole && self.ground.is_missing_under(self.position(slot)) && self.needs_ground(slot);
            changed.extend((waits != self.has(slot, flag::WAITING)).then(|| (self.id(slot), slot)));
        }
        changed.sort_unstable_by_key(|&(id, _)| id);
        for (_, slot) in changed {
            self.flags[slot] ^= flag::WAITING;
            self.flags[slot] &= !flag::GROUNDED;
            self.rebuild_body(slot);
        }
    }
}
