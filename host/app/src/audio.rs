//! The game's sound, from the host's side.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::Vec3;
use tidelock_api::{FrameTime, Output};
use tidelock_sim::{Replica, SoundCue};
use tidelock_sound::{Device, Listener, Mixer, Moment, Settings, Tape};
use tidelock_vfs::Problem;

use crate::console::{Variable, Variables};
use crate::files::{cannot_write, write_with};
use crate::profile::Lap;
use crate::{Error, Host};

enum Sink {
    Device(Device),
    Tape(Box<Tape>, PathBuf),
}

/// The mixer, which outlasts loads and reloads. There is none until a window opens or a recording starts.
#[derive(Default)]
pub(crate) struct Audio(Option<(Mixer, Sink)>);

fn settings(variables: &Variables) -> Settings {
    use Variable::*;
    let groups = [VolumeEffects, VolumeMusic, VolumeAmbience, VolumeVoice, VolumeInterface];
    Settings {
        volumes: groups.map(|group| (variables.number(Volume) * variables.number(group)) as f32),
        voices: variables.number(SoundVoices) as usize,
    }
}

impl Host {
    /// Plays on the system's sound device from now on, unless sound is being recorded.
    pub(crate) fn open_sound(&mut self) {
        self.audio.0.get_or_insert_with(|| {
            let (device, mixer) = Device::open();
            (mixer, Sink::Device(device))
        });
    }

    /// Mixes sound into a WAV file from now on, in game time.
    pub(crate) fn record_sound(&mut self, path: &Path) -> Result<(), Error> {
        let start = |path: &Path| {
            let (tape, mixer) = Tape::create(path)?;
            self.audio.0 = Some((mixer, Sink::Tape(Box::new(tape), path.to_owned())));
            Ok(())
        };
        write_with(path, start).map_err(|problem| self.voice.fail(problem))
    }

    /// Closes the device, or completes the recording.
    pub(crate) fn end_sound(&mut self) -> Result<(), Error> {
        let Some((_, Sink::Tape(tape, path))) = self.audio.0.take() else { return Ok(()) };
        tape.finish().map_err(|error| self.voice.fail(cannot_write(&path, error)))
    }

    /// Plays one frame's sound, after the client has run.
    pub(crate) fn play_sounds(&mut self, cues: Vec<SoundCue>, time: FrameTime) {
        let Some((mut mixer, mut sink)) = self.audio.0.take() else { return };
        let is_masked = self.variables.is_on(Variable::NoSound);
        let replica = match is_masked {
            true => Rc::new(Replica { tick: self.current_tick(), ..Replica::default() }),
            false => self.game.replica(&mut self.profile),
        };
        let (lap, mut settings) = (Lap::begin("sound"), settings(&self.variables));
        let (real_dt, speed) = match &mut sink {
            Sink::Device(device) => {
                if let Some(why) = device.take_trouble() {
                    self.voice.problem(Problem::note(format!("the game is silent, because {why}")));
                }
                settings.voices = if device.is_missing() { 0 } else { settings.voices };
                (time.real_dt, if time.paused { 0.0 } else { self.speed() })
            }
            Sink::Tape(..) => (time.dt, 1.0),
        };
        let (listener, assets) = (self.listener(&replica, time.blend), &self.game.setup.assets);
        let moment = Moment {
            replica: &replica,
            blend: time.blend,
            assets,
            player: self.game.player,
            listener,
            real_dt,
            speed,
            settings,
        };
        if is_masked {
            mixer.skip(&moment, &cues)
        } else {
            mixer.update(&moment, &cues)
        };
        self.show_subtitles(&mixer);
        let recorded = match &mut sink {
            Sink::Tape(tape, path) => tape.record(time.dt).map_err(|error| cannot_write(path, error)),
            Sink::Device(_) => Ok(()),
        };
        match recorded {
            Ok(()) => self.audio.0 = Some((mixer, sink)),
            Err(problem) => self.fail_run(self.voice.fail(problem)),
        }
        self.profile.end(lap);
    }

    /// At the camera; if scripts have set none, at the player's entity, or else at the origin.
    fn listener(&self, replica: &Replica, blend: f32) -> Listener {
        if let Some(camera) = self.game.presentation.as_ref().and_then(|shown| shown.camera.as_ref()) {
            return Listener::new(camera.eye, camera.target - camera.eye);
        }
        let own = replica.players.iter().find(|player| player.id == self.game.player).and_then(|player| player.entity);
        let (position, turn) = own.and_then(|id| replica.entity(id)).map(|it| it.pose(blend)).unwrap_or_default();
        Listener::new(position, turn * Vec3::NEG_Z)
    }

    fn show_subtitles(&mut self, mixer: &Mixer) {
        let lines = if self.variables.is_on(Variable::Subtitles) { mixer.subtitles() } else { &[] };
        let lines = lines.iter().map(|line| self.words().get(&line.text)).collect();
        self.game.presentation.get_or_insert_default().display.subtitles = lines;
    }
}
