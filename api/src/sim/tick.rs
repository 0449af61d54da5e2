//! The scripts' part of a tick.

use tidelock_sim::{Input, PhysicsEvent, Relief, Scripts, TICK_SECONDS};

use super::Sim;

impl Scripts for Sim {
    fn phase(&self, name: Option<&'static str>) {
        self.realm.phase(name);
    }

    fn relief(&self) -> Option<&dyn Relief> {
        Some(self)
    }

    fn input(&self, input: &Input) {
        self.tick.set(self.world.borrow().tick());
        match input {
            Input::Join { player, name, key, is_spectator } => self.join(*player, name, key, *is_spectator),
            Input::Leave { player } => self.leave(*player),
            Input::Action { player, name, value } => self.set_action(*player, name, *value),
            Input::Message { player, name, args } if name == super::WATCH_MESSAGE => self.watch(*player, args),
            Input::Message { player, name, args } => self.receive(*player, name, args),
            Input::Command { name, args } => self.run_command(name, args),
            Input::Variable { name, value } => self.set_variable(name, value),
            Input::Lua { code, mod_id } => self.run_typed(code, mod_id),
            Input::Lag { player, ticks } if self.player(*player).is_some() => self.world_mut().set_lag(*player, *ticks),
            Input::Lag { .. } => {}
            Input::Chat { player, text } => self.hear_chat(*player, text),
        }
    }

    fn run_due(&self) {
        self.tick.set(self.world.borrow().tick());
        self.end_messages();
        self.advance_actions();
        self.run_jobs_and_timers();
    }

    fn update_mode(&self) {
        self.call_mode("on_update", &[TICK_SECONDS.into()]);
    }

    fn emit_tick(&self) {
        self.emit("tick", &[TICK_SECONDS.into()]);
    }

    fn update_entities(&self) {
        self.update_all(false);
    }

    fn physics_event(&self, event: &PhysicsEvent) {
        self.tell_of_physics_event(event);
    }

    fn follow_bones(&self) {
        self.move_with_bones();
    }

    fn notify(&self) {
        self.deliver_notifies();
    }

    fn post_update(&self) {
        self.update_all(true);
        self.call_mode("on_post_update", &[TICK_SECONDS.into()]);
    }

    fn switch(&self) {
        self.warn_of_fall();
        self.update_offline();
        self.stream_sectors();
        self.switch_entities();
    }

    fn forget(&self) {
        self.forget_presses();
        self.forget_destroyed();
    }
}
