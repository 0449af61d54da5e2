//! The order of a tick.

use std::cell::RefCell;

use crate::{Input, PhysicsEvent, Relief, World};

/// What the simulation asks of the scripts. The world is never borrowed during these calls.
pub trait Scripts {
    /// What keeps the physics step within bounds, if anything does.
    fn relief(&self) -> Option<&dyn Relief> {
        None
    }
    /// Takes one input or command.
    fn input(&self, input: &Input);
    /// Runs the timers and tasks that are due.
    fn run_due(&self);
    /// Runs the mode's `on_update`.
    fn update_mode(&self);
    /// Runs the `tick` handlers.
    fn emit_tick(&self);
    /// Runs the entities' `on_update`.
    fn update_entities(&self);
    /// Delivers a contact or a trigger event. Either entity may be gone by now.
    fn physics_event(&self, event: &PhysicsEvent);
    /// Runs every `on_post_update`.
    fn post_update(&self);
    /// Lets go of destroyed entities, whose slots are about to be freed.
    fn forget(&self);
}

/// Runs one tick.
pub fn tick(world: &RefCell<World>, scripts: &impl Scripts, inputs: &[Input]) {
    world.borrow_mut().advance();
    for input in inputs {
        scripts.input(input);
    }
    scripts.run_due();
    scripts.update_mode();
    scripts.emit_tick();
    scripts.update_entities();

    let relief = scripts.relief();
    world.borrow_mut().step_with(relief);
    let events = world.borrow_mut().take_events();
    for event in &events {
        scripts.physics_event(event);
    }

    scripts.post_update();
    scripts.forget();
    world.borrow_mut().sweep();
}
