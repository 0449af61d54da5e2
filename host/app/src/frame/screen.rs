//! The window: its picture, the host's keys, and the player's devices.

use std::time::{Duration, Instant};

use tidelock_api::FrameTime;
use tidelock_sim::TICK_RATE;
use tidelock_vfs::Problem;
use tidelock_view::{AdaptiveScale, Picture, Renderer, Window};

use super::Controls;
use crate::Host;
use crate::clock::least_frame_time;
use crate::console::Variable;
use crate::error::problem_from;
use crate::interface::Tools;
use crate::profile::Lap;

pub(crate) struct Screen {
    window: Window,
    renderer: Renderer,
    tools: Tools,
    scale: AdaptiveScale,
    picture: Picture,
    controls: Controls,
    /// Whether `picture` is black, under `no_picture`.
    is_blank: bool,
}

impl Screen {
    pub fn open(host: &Host) -> Result<Self, Problem> {
        let (width, height) = host.variables.window_size();
        let window = Window::open("Tidelock", width, height)
            .map_err(|error| problem_from(error).help("add `--headless` to run without a window"))?;
        Ok(Self {
            window,
            renderer: Renderer::new(),
            tools: Tools::new(None),
            scale: AdaptiveScale::new(Duration::from_secs(1) / TICK_RATE),
            picture: Picture::new(width, height),
            controls: Controls::new(host),
            is_blank: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// Reads the devices. Call it once a frame.
    pub fn listen(&mut self, host: &mut Host) {
        let mut frame = self.window.poll();
        self.tools.listen(host, &mut frame, false);
        frame.pressed.iter().for_each(|key| self.press(key.name(), host));
        let is_playing = host.speed() > 0.0 && host.playback.is_none();
        self.controls.listen(host, &frame, !self.tools.is_console_open());
        self.window.set_captured(is_playing && host.game.client.wants_pointer() && !self.tools.frees_pointer(host));
    }

    fn press(&mut self, key: &str, host: &mut Host) {
        let is_watching = host.playback.is_some();
        let speed = host.variables.number(Variable::TimeScale);
        match key {
            "escape" | "pause" => host.variables.toggle(Variable::Paused),
            "f5" => host.buffer.push("save"),
            "f9" => host.buffer.push("load"),
            "f10" => host.buffer.push("step"),
            "space" if is_watching => host.variables.toggle(Variable::Paused),
            "minus" if is_watching => host.variables.set_number(Variable::TimeScale, speed / 2.0),
            "equal" if is_watching => host.variables.set_number(Variable::TimeScale, speed * 2.0),
            _ => {}
        }
    }

    /// Gives the host the input of its next tick.
    pub fn feed(&mut self, host: &mut Host) {
        self.controls.feed(host);
    }

    /// Runs the client and shows its picture, in the frame that `began` then.
    pub fn show(&mut self, host: &mut Host, began: Instant) {
        let is_masked = host.variables.is_on(Variable::NoPicture);
        if !is_masked {
            // Published once, for the client and the picture alike.
            host.game.replica(&mut host.profile);
        }
        let (clock, paused) = (&host.clock, host.speed() == 0.0);
        let blend = clock.blend();
        host.frame(FrameTime { dt: clock.game_dt, real_dt: clock.real_dt, fps: clock.fps(), count: 0, blend, paused });
        let (width, height) = self.window.size();
        let was_blank = std::mem::replace(&mut self.is_blank, is_masked && !self.tools.is_console_open());
        if self.picture.size() != (width, height) || self.is_blank && !was_blank {
            self.picture = Picture::new(width, height);
        }
        if !self.is_blank {
            let view = host.draw(&mut self.renderer, blend, &mut self.picture);
            self.tools.draw_game(host, &view, &mut self.picture);
            self.tools.draw_over(host, &mut self.picture);
        }
        let lap = Lap::begin("present");
        self.window.present(&self.picture);
        host.profile.end(lap);
        let (adapted, chosen) = (self.scale.update(began.elapsed()), host.variables.number(Variable::RenderScale));
        self.renderer.render_scale = if chosen > 0.0 { chosen as f32 } else { adapted };
    }

    /// The least time that a frame takes.
    pub fn frame_time(&self, host: &Host) -> Duration {
        let [max, unfocused] = [Variable::FpsMax, Variable::FpsUnfocused].map(|it| host.variables.number(it));
        least_frame_time(max, unfocused, self.window.is_focused())
    }
}
