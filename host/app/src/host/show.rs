//! The client's frame, and the picture of it.

use std::path::Path;

use tidelock_api::{FrameTime, Output};
use tidelock_sim::{Cue, Input, Replica, TICK_RATE, TICK_SECONDS};
use tidelock_vfs::Problem;
use tidelock_view::scene::View;
use tidelock_view::{Frame, Picture, Renderer, shown_time};

use crate::files::write_with;
use crate::profile::Lap;
use crate::{Error, Host};

/// A client goes on sending while the game is paused.
const MOST_WAITING_INPUTS: usize = 100_000;

impl Host {
    /// Draws what the player sees, at the size in the variables `window_width` and `window_height`, as a PNG file.
    pub fn screenshot(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.guarded(|host| {
            let picture = host.picture();
            write_with(path.as_ref(), |path| picture.save_png(path)).map_err(|problem| host.voice.fail(problem))
        })
    }

    /// What the player sees, without the host's own menus and tools.
    fn picture(&mut self) -> Picture {
        if self.game.presentation.is_none() {
            self.frame_for_tick();
        }
        let (width, height) = self.variables.window_size();
        let mut picture = Picture::new(width, height);
        let view = self.draw(&mut Renderer::new(), 1.0, &mut picture);
        self.draw_display(&view, &mut picture);
        self.tell_of_assets();
        picture
    }

    /// Runs the client for one frame, and starts the effects and sounds that are due.
    pub(crate) fn frame(&mut self, time: FrameTime) {
        self.frames += 1;
        self.game.client.use_bindings(&self.bindings);
        let time = FrameTime { count: self.frames, at_title: self.is_at_title, ..time };
        self.describe_display();
        let spectator = self.follow_company(time);
        let sent = self.game.frame(time, &mut self.profile);
        spectator.into_iter().for_each(|camera| self.overrule_camera(camera));
        let now = shown_time(self.current_tick(), time.blend);
        let mut sounds = Vec::new();
        for cue in self.game.cues.drain(..) {
            match cue {
                Cue::Effect(effect) => self.effects.start(&effect, now),
                Cue::Sound(sound) => sounds.push(sound),
            }
        }
        self.effects.advance(now);
        self.effects.take_warnings().into_iter().for_each(|warning| self.voice.problem(Problem::warning(warning)));
        self.play_sounds(sounds, time);
        self.tell_of_assets();
        for message in sent {
            if self.inputs.len() >= MOST_WAITING_INPUTS {
                return self.voice.problem(Problem::warning("too many `net.send` messages are waiting; some are lost"));
            }
            self.inputs.push(Input::Message { player: self.game.player, name: message.name, args: message.args });
        }
    }

    /// The frame that follows each tick when there is no window. It knows no real time, so that such runs repeat.
    pub(crate) fn frame_for_tick(&mut self) {
        if self.game.role == crate::game::Role::Server {
            return self.tell_of_assets();
        }
        let fps = f64::from(TICK_RATE);
        self.frame(FrameTime { dt: TICK_SECONDS, real_dt: TICK_SECONDS, fps, blend: 1.0, ..FrameTime::default() });
    }

    /// Draws the world of the client's last frame, and returns its point of view.
    pub(crate) fn draw(&mut self, renderer: &mut Renderer, blend: f32, picture: &mut Picture) -> View {
        let (replica, lap) = (self.game.replica(&mut self.profile), Lap::begin("draw"));
        let view = renderer.draw(&self.frame_of(&replica, blend), picture);
        self.profile.end(lap);
        view
    }

    /// All that a picture of `replica` is made from.
    pub(crate) fn frame_of<'a>(&'a mut self, replica: &'a Replica, blend: f32) -> Frame<'a> {
        Frame {
            replica,
            blend,
            presentation: self.game.presentation.get_or_insert_default(),
            effects: &self.effects,
            assets: &self.game.setup.assets,
            quality: self.variables.quality(),
        }
    }

    fn tell_of_assets(&self) {
        self.game.setup.assets.take_problems().into_iter().for_each(|problem| self.voice.problem(problem));
    }
}
