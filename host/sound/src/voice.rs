//! One sound on its way to the speakers.
//!
//! A voice decodes as it is mixed. kira's own streaming sounds decode on a thread each, and play silence when that is
//! late, so a recording of them would not repeat.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::SoundData;
use kira::{Frame, interpolate_frame};
use tidelock_assets::{Sound, SoundReader};

use crate::backend::Manager;

/// Seconds in which most of a change of loudness is made, so that it does not click.
const GLIDE: f32 = 0.006;
const SILENT: f32 = 1e-4;

/// How a voice is to sound now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tone {
    /// Left and right.
    pub gains: [f32; 2],
    /// A factor on its speed; at 0 it falls silent and waits.
    pub speed: f32,
    /// Whether its two channels are made one first, as for a sound that comes from a point.
    pub is_mono: bool,
}

/// A voice, as the frame holds it. Dropping it lets the sound die away.
pub(crate) struct Voice {
    /// `None` ends it.
    orders: CommandWriter<Option<Tone>>,
    is_over: Arc<AtomicBool>,
}

impl Voice {
    /// Plays a sound from `seconds` on, unless kira has no room.
    pub fn start(manager: &mut Manager, sound: Arc<Sound>, seconds: f64, looping: bool, tone: Tone) -> Option<Self> {
        let ((orders, inbox), is_over) = (command_writer_and_reader(), Arc::<AtomicBool>::default());
        let player = Player {
            sound,
            start: seconds,
            looping,
            reader: None,
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            round: None,
            overrun: 0,
            // A sound's own beginning must keep its attack.
            gains: if seconds == 0.0 && !looping { tone.gains } else { [0.0; 2] },
            tone,
            speed: tone.speed,
            is_released: false,
            inbox,
            is_over: is_over.clone(),
        };
        manager.play(player).ok().map(|()| Self { orders, is_over })
    }

    pub fn set(&mut self, tone: Tone) {
        self.orders.write(Some(tone));
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.orders.write(None);
    }
}

/// A voice, as kira holds it.
struct Player {
    sound: Arc<Sound>,
    start: f64,
    looping: bool,
    /// Opened when it is first mixed, so that the frame does no decoding.
    reader: Option<SoundReader>,
    /// What is heard lies `fraction` of the way from the second of these to the third.
    window: [Frame; 4],
    fraction: f64,
    /// Frames read since the loop last began again.
    round: Option<f64>,
    /// Frames read beyond the end.
    overrun: usize,
    tone: Tone,
    gains: [f32; 2],
    /// The last that was not 0.
    speed: f32,
    is_released: bool,
    inbox: CommandReader<Option<Tone>>,
    is_over: Arc<AtomicBool>,
}

impl Player {
    fn read(&mut self) -> Frame {
        let reader = self.reader.get_or_insert_with(|| self.sound.read_from(self.start));
        let frame = reader.next().or_else(|| {
            // A file that holds far less than it claims would be opened again for every few frames.
            let is_whole =
                self.round.is_none_or(|frames| frames * 2.0 >= self.sound.seconds() * f64::from(self.sound.rate()));
            *reader = (self.looping && is_whole && self.overrun == 0).then(|| self.sound.read_from(0.0))?;
            self.round = Some(0.0);
            reader.next()
        });
        self.round = self.round.map(|frames| frames + 1.0);
        self.overrun += usize::from(frame.is_none());
        frame.unwrap_or(Frame::ZERO)
    }
}

impl SoundData for Player {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl kira::sound::Sound for Player {
    fn on_start_processing(&mut self) {
        match self.inbox.read() {
            Some(Some(tone)) => self.tone = tone,
            Some(None) => self.is_released = true,
            None => {}
        }
        self.speed = if self.tone.speed > 0.0 { self.tone.speed } else { self.speed };
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let is_held = self.is_released || self.tone.speed == 0.0;
        if is_held && self.gains.iter().all(|gain| *gain < SILENT) {
            self.is_over.fetch_or(self.is_released, Ordering::Relaxed);
            return out.fill(Frame::ZERO);
        }
        let ([left, right], glide) = (if is_held { [0.0; 2] } else { self.tone.gains }, dt as f32 / GLIDE);
        let step = f64::from(self.speed) * f64::from(self.sound.rate()) * dt;
        for out in out {
            while self.fraction >= 1.0 {
                self.window = [self.window[1], self.window[2], self.window[3], self.read()];
                self.fraction -= 1.0;
            }
            let [a, b, c, d] = self.window;
            let frame = interpolate_frame(a, b, c, d, self.fraction as f32);
            let frame = if self.tone.is_mono { frame.as_mono() } else { frame };
            self.gains[0] += (left - self.gains[0]) * glide;
            self.gains[1] += (right - self.gains[1]) * glide;
            *out = Frame::new(frame.left * self.gains[0], frame.right * self.gains[1]);
            self.fraction += step;
        }
        self.is_over.fetch_or(self.overrun >= self.window.len(), Ordering::Relaxed);
    }

    fn finished(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}
