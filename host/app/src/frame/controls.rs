//! The player's devices, as actions for the simulation and the client.

use glam::Vec2;
use tidelock_api::Output;
use tidelock_sim::{ActionDef, ContextDef, ControlScheme};
use tidelock_vfs::Problem;
use tidelock_view::{Actions, Bindings, Conditions, DeviceFrame, Sensed};

use crate::Host;
use crate::console::Variable;
use crate::interface::actions;

/// The picture's height, in the HUD's units.
const HUD_HEIGHT: f32 = 720.0;

/// The most seconds that a held stick turns a view by in one frame, so that a stall does not spin it.
const LONGEST_FRAME: f64 = 0.25;

pub(crate) struct Controls {
    actions: Actions,
    scheme: ControlScheme,
    /// The [`Host::generation`] and the bindings that `actions` was set up for.
    bound: Option<(u64, Bindings)>,
    /// The generation that `actions` has spoken to.
    told: Option<u64>,
    /// The last tick that was fed. A game that is beyond it takes its input from a file.
    fed_until: u64,
    uses_pad: bool,
}

impl Controls {
    pub fn new(host: &Host) -> Self {
        Self {
            actions: Actions::default(),
            scheme: ControlScheme::default(),
            bound: None,
            // In a new game every action is at rest, and saying so would make its input unlike a headless game's.
            told: (host.current_tick() == 0).then_some(host.generation),
            fed_until: 0,
            uses_pad: false,
        }
    }

    /// Takes in the devices; call it once a frame. Unless `is_playing`, a menu or the console has them.
    pub fn listen(&mut self, host: &mut Host, devices: &DeviceFrame, is_playing: bool) {
        devices.notes.iter().for_each(|note| host.voice.announce(note));
        self.follow(host);
        let is_mouse_moved = devices.mouse_delta != Vec2::ZERO;
        self.uses_pad = devices.pressed.last().map_or(self.uses_pad && !is_mouse_moved, |key| key.is_pad());

        let is_in_charge = host.playback.is_none() && host.input_tick() <= self.fed_until;
        let (theirs, scheme) = (host.game.controls(), &self.scheme);
        let is_on = |context: &ContextDef| match theirs.scheme.context(&context.name) {
            Some(_) => theirs.contexts.contains(&context.name),
            None => host.game.client.is_in_context(context),
        };
        let priority = |action: &ActionDef| {
            let is_heard = is_playing && (action.is_local || is_in_charge && host.speed() > 0.0);
            let is_hosts = action.is_local && action.owner == actions::OWNER;
            if is_hosts { host.own_priority(action) } else { scheme.priority(action, is_on) }.filter(|_| is_heard)
        };
        let up = if host.variables.is_on(Variable::InvertMouse) { -1.0 } else { 1.0 };
        let sensitivity = Vec2::new(1.0, up) * host.variables.number(Variable::MouseSensitivity) as f32;
        let conditions =
            Conditions { priority: &priority, dt: host.clock.real_dt.min(LONGEST_FRAME) as f32, sensitivity };
        let mut sensed =
            Sensed { actions: self.actions.listen(devices, conditions), uses_pad: self.uses_pad, ..Sensed::default() };
        if !is_in_charge {
            sensed.actions.retain(|name, _| theirs.scheme.action(name).is_none());
        }
        if is_playing {
            sensed.mouse = devices.mouse_delta * Vec2::new(1.0, -1.0) * sensitivity + 0.0;
            sensed.wheel = devices.wheel;
            sensed.pointer = devices.pointer.map(|pointer| pointer * HUD_HEIGHT / devices.size.y.max(1.0));
        }
        host.interface.actions.sense(scheme, &sensed);
        host.game.client.sense(sensed);
    }

    /// Gives the host the input of its next tick.
    pub fn feed(&mut self, host: &mut Host) {
        self.follow(host);
        if self.told.replace(host.generation) != Some(host.generation) {
            self.actions.resend();
        }
        self.actions.drain(host.game.player, &mut host.inputs);
        host.game.client.mark_input_sent();
        self.fed_until = host.input_tick().saturating_add(1);
    }

    /// Keeps up with loads, reloads and the player's bindings.
    fn follow(&mut self, host: &Host) {
        let bindings = self.bound.as_ref().filter(|(generation, _)| *generation == host.generation).map(|it| &it.1);
        if bindings == Some(&host.bindings) {
            return;
        }
        if bindings.is_none() {
            (self.scheme, self.fed_until) = (host.scheme(), host.input_tick());
        }
        self.actions.bind(&self.scheme, &host.bindings);
        self.bound = Some((host.generation, host.bindings.clone()));
        for fault in host.bindings.faults(&self.scheme) {
            host.voice.problem(Problem::warning(fault).help("choose its keys again, in the options or with `bind`"));
        }
    }
}

impl Host {
    /// The actions and contexts of both realms, and then the host's own.
    pub(crate) fn scheme(&self) -> ControlScheme {
        self.game.client.scheme_with(&self.game.controls().scheme).joined(&actions::SCHEME)
    }
}
