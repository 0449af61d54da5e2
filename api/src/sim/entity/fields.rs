//! The fields that every entity has.

use glam::Vec3;
use tidelock_sim::{Life, World};

use super::{AnyEntity, Entity, Vector};
use crate::declare::{Result, namespace};
use crate::realm::hidden;
use crate::sim::Sim;
use crate::sim::burden::Part;
use crate::vm::Value;

namespace!(
    /// A thing in the world. Beside these it has its own fields, and its class's methods.
    pub static FIELDS: Namespace<Sim> = Fields("Entity");

    /// Its number, which no other entity of this game ever has.
    fn get_id(_: &Sim, this: AnyEntity) -> i64 {
        this.id.0 as i64
    }

    /// The full name of its class.
    fn get_class(sim: &Sim, this: AnyEntity) -> String {
        sim.class_name_of(&this.table)
    }

    /// False from the moment that it is destroyed, and while it is dormant.
    fn get_alive(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::life) == Some(Life::Alive)
    }

    /// Whether its mod or its class is missing.
    fn get_dormant(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::life) == Some(Life::Dormant)
    }

    /// Whether it is alive and has its body, its model and its `on_update`, as it does near an observer.
    fn get_online(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, |world, slot| world.is_online(slot) && world.life(slot) == Life::Alive) == Some(true)
    }

    /// With `false`, it is offline once there is an observer. Assigning `nil` leaves this to its class again.
    fn get_can_switch_online(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::can_switch).is_some_and(|[_, can]| can)
    }

    fn set_can_switch_online(sim: &Sim, this: Entity, assigned: Option<bool>) {
        sim.world.borrow_mut().set_can_switch(this.slot, true, assigned);
    }

    /// With `false`, it is online wherever it is. Assigning `nil` leaves this to its class again.
    fn get_can_switch_offline(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::can_switch).is_some_and(|[can, _]| can)
    }

    fn set_can_switch_offline(sim: &Sim, this: Entity, assigned: Option<bool>) {
        sim.world.borrow_mut().set_can_switch(this.slot, false, assigned);
    }

    /// Whether its body is held still until its sector has loaded. An own field of this name hides it.
    fn get_awaits_ground(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::awaits_ground) == Some(true)
    }

    /// The name of its state.
    pub(super) fn get_state(sim: &Sim, this: AnyEntity) -> Option<String> {
        this.read(sim, |world, slot| world.state(slot).map(|state| world.state_name(state).to_string()))?
    }

    /// What it is attached to.
    fn get_parent(sim: &Sim, this: AnyEntity) -> Option<Entity> {
        this.read(sim, |world, slot| world.parent(slot).map(|parent| sim.entity_at(world.id(parent), parent)))?
    }

    /// The way that it faces; -Z with no rotation.
    fn get_forward(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::forward).unwrap_or(Vec3::NEG_Z)
    }

    /// Whether a character stood on something in the last physics step. An own field of this name hides it.
    fn get_grounded(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::grounded) == Some(true)
    }

    /// Its name, for `world.find`.
    fn get_name(sim: &Sim, this: AnyEntity) -> Option<String> {
        this.read(sim, |world, slot| world.name(slot).map(|name| name.to_string()))?
    }

    fn set_name(sim: &Sim, this: Entity, assigned: Option<String>) {
        sim.world.borrow_mut().set_name(this.slot, assigned.map(Into::into));
        sim.charge_change(this.slot, Part::Name);
    }

    /// Where its centre is, or last was. Scripts see a new one at once, and queries from the next physics step.
    fn get_position(sim: &Sim, this: AnyEntity) -> Vec3 {
        let last =
            || if let Value::Vector(position) = this.table.get(&hidden::POSITION) { position } else { Vec3::ZERO };
        this.read(sim, World::position).unwrap_or_else(last)
    }

    fn set_position(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "position", assigned, World::set_position)
    }

    /// Metres a second. An entity with no body moves by it too, while it is online.
    fn get_velocity(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::velocity).unwrap_or_default()
    }

    fn set_velocity(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "velocity", assigned, World::set_velocity)
    }

    /// Pitch, yaw and roll, in radians. Positive pitch looks up, and positive yaw left.
    fn get_rotation(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::rotation).unwrap_or_default()
    }

    fn set_rotation(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "rotation", assigned, World::set_rotation)
    }

    /// Radians a second about each axis.
    fn get_angular_velocity(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::angular_velocity).unwrap_or_default()
    }

    fn set_angular_velocity(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "angular_velocity", assigned, World::set_angular_velocity)
    }
);
