//! The order of a tick.

use std::cell::RefCell;

use crate::{Input, PhysicsEvent, Relief, World};

/// What the simulation asks of the scripts. The world is never borrowed during these calls.
pub trait Scripts {
    /// What keeps the physics step within bounds, if anything does.
    fn relief(&self) -> Option<&dyn Relief>;
    /// Is told that a phase of the tick begins, or with `None` that the last has ended.
    fn phase(&self, name: Option<&'static str>);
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
    /// Moves what is attached to bones.
    fn follow_bones(&self);
    /// Delivers the notifies of clips.
    fn notify(&self);
    /// Runs every `on_post_update`.
    fn post_update(&self);
    /// Loads and unloads sectors, and takes entities online and offline.
    fn switch(&self);
    /// Lets go of destroyed entities, whose slots are about to be freed.
    fn forget(&self);
}

/// Runs one tick.
pub fn tick(world: &RefCell<World>, scripts: &impl Scripts, inputs: &[Input]) {
    let phase = |name| scripts.phase(Some(name));
    phase("input");
    world.borrow_mut().advance();
    inputs.iter().for_each(|input| scripts.input(input));
    phase("timers");
    scripts.run_due();
    phase("mode");
    scripts.update_mode();
    scripts.emit_tick();
    phase("update");
    scripts.update_entities();

    phase("physics");
    let relief = scripts.relief();
    world.borrow_mut().step_with(relief);
    scripts.follow_bones();
    phase("contacts");
    let events = world.borrow_mut().take_events();
    events.iter().for_each(|event| scripts.physics_event(event));
    world.borrow_mut().reuse_events(events);
    phase("animation");
    scripts.notify();

    phase("post_update");
    scripts.post_update();
    phase("offline");
    scripts.switch();
    phase("removals");
    scripts.forget();
    world.borrow_mut().extend_trails();
    world.borrow_mut().sweep();
    scripts.phase(None);
}
