//! Where entities are and how they move, as scripts read and write it.

use glam::{Quat, Vec3};

use super::columns::flag;
use crate::limits::usable;
use crate::physics::{BodyState, Pose};
use crate::{Refused, Slot, World, is_usable, orientation};

impl World {
    /// An entity's position and velocity.
    #[inline]
    pub fn motion(&self, slot: Slot) -> (Vec3, Vec3) {
        let motion = &self.motion[slot];
        (motion.position, motion.velocity)
    }

    /// Writes a position and a velocity that have both passed [`is_usable`]. Writing back what was read changes nothing.
    #[inline(always)]
    pub fn set_motion(&mut self, slot: Slot, position: Vec3, velocity: Vec3) {
        debug_assert!(is_usable(position) && is_usable(velocity));
        if self.flags[slot] & (flag::ACTIVE | flag::CHILD | flag::IN_STEP) != flag::ACTIVE {
            // Copied part by part, so that the usual way can keep it in registers.
            self.prepare_move(slot, position.map(std::convert::identity));
        }
        let motion = &mut self.motion[slot];
        motion.position = position;
        motion.velocity = velocity;
    }

    #[inline(never)]
    fn prepare_move(&mut self, slot: Slot, position: Vec3) {
        self.activate(slot);
        if position != self.position(slot) {
            self.hold_at(slot, Some(position), None);
        }
    }

    /// Where an entity is.
    #[inline]
    pub fn position(&self, slot: Slot) -> Vec3 {
        self.motion[slot].position
    }

    /// Moves an entity. Queries and its children follow at the next step.
    pub fn set_position(&mut self, slot: Slot, position: Vec3) -> Result<(), Refused> {
        self.set_motion(slot, usable("position", position)?, self.velocity(slot));
        Ok(())
    }

    /// Metres a second.
    #[inline]
    pub fn velocity(&self, slot: Slot) -> Vec3 {
        self.motion[slot].velocity
    }

    /// Sets an entity's velocity. It does not move a static body, or an entity that is attached or offline.
    pub fn set_velocity(&mut self, slot: Slot, velocity: Vec3) -> Result<(), Refused> {
        self.set_motion(slot, self.position(slot), usable("velocity", velocity)?);
        Ok(())
    }

    /// Pitch, yaw and roll.
    pub fn rotation(&self, slot: Slot) -> Vec3 {
        self.turn[slot].rotation()
    }

    /// Turns an entity. A character's body stays upright whatever its rotation.
    pub fn set_rotation(&mut self, slot: Slot, rotation: Vec3) -> Result<(), Refused> {
        if usable("rotation", rotation)? != self.rotation(slot) {
            let turn = &mut self.turn[slot];
            (turn.rotation, turn.orientation) = (rotation, orientation(rotation));
            self.hold_at(slot, None, Some(self.turn[slot].orientation));
            self.note_turning(slot);
        }
        Ok(())
    }

    /// Radians a second about each of the world's axes.
    pub fn angular_velocity(&self, slot: Slot) -> Vec3 {
        self.turn[slot].angular_velocity
    }

    /// Sets an entity spinning.
    pub fn set_angular_velocity(&mut self, slot: Slot, angular_velocity: Vec3) -> Result<(), Refused> {
        self.turn[slot].angular_velocity = usable("angular_velocity", angular_velocity)?;
        self.note_turning(slot);
        Ok(())
    }

    /// The way an entity faces, of length 1.
    pub fn forward(&self, slot: Slot) -> Vec3 {
        self.turn[slot].orientation * Vec3::NEG_Z
    }

    /// Whether it is a character that stood on something at the last step.
    pub fn grounded(&self, slot: Slot) -> bool {
        self.has(slot, flag::GROUNDED)
    }

    /// Moves an entity and all that is attached to it. Queries see that at once, and the picture shows no travel.
    pub fn teleport(&mut self, slot: Slot, position: Vec3) -> Result<(), Refused> {
        self.set_position(slot, position)?;
        self.land(slot);
        self.carry_descendants(slot, Self::land);
        Ok(())
    }

    pub(super) fn land(&mut self, slot: Slot) {
        self.motion[slot].previous = self.motion[slot].position;
        self.turn[slot].previous = self.turn[slot].orientation;
        self.flags[slot] &= !flag::GROUNDED;
        self.lag.cut(self.identity[slot].id);
        if self.has(slot, flag::LIMP) {
            self.rebuild_limbs(slot);
        }
        self.arrive(slot);
    }

    /// Shows an entity to every query where it is now.
    pub(super) fn arrive(&mut self, slot: Slot) {
        self.settle(slot);
        if self.has(slot, flag::BODY) {
            self.physics.place(self.id(slot), self.pose(slot));
        }
    }

    /// Shows an entity to `near` where it is now.
    #[inline]
    pub(super) fn settle(&mut self, slot: Slot) {
        let (tier, motion) = (self.tier(slot), &mut self.motion[slot]);
        if self.flags[slot] & flag::ABSENT == 0 {
            self.grid.shift(tier, slot, motion.settled, motion.position);
        }
        motion.settled = motion.position;
    }

    pub(super) fn pose(&self, slot: Slot) -> Pose {
        Pose::from_parts(self.position(slot), self.turn[slot].orientation)
    }

    pub(super) fn body_state(&self, slot: Slot) -> BodyState {
        BodyState {
            pose: self.pose(slot),
            velocity: self.velocity(slot),
            angular_velocity: self.angular_velocity(slot),
        }
    }

    /// Takes an orientation that the simulation computed.
    pub(super) fn orient(&mut self, slot: Slot, orientation: Quat) {
        let turn = &mut self.turn[slot];
        if orientation != turn.orientation {
            (turn.rotation, turn.orientation) = (Vec3::NAN, orientation);
            self.note_turning(slot);
        }
    }

    pub(super) fn note_turning(&mut self, slot: Slot) {
        self.flags[slot] |= flag::TURNING;
        self.activate(slot);
    }
}
