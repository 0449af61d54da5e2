//! `sound`, in a client. It keeps its own count of each sound's time, so that scripts run alike with or without a device.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use tidelock_sim::{Cue, SoundCue, SoundId};

use super::world::Seen;
use super::{Viewer, add};
use crate::declare::{Result, namespace};
use crate::sound::{Change, MOST_SOUNDS, PlayOptions, SoundHandle, stopped};
use crate::vm::{Function, Value};

struct Playing {
    /// Kept up to the present.
    cue: SoundCue,
    length: f64,
    owner: usize,
    on_end: Option<Function>,
}

/// What it keeps from frame to frame.
#[derive(Default)]
pub(super) struct State {
    playing: RefCell<BTreeMap<u64, Playing>>,
    started: Cell<u64>,
    has_warned: Cell<bool>,
}

impl Viewer {
    /// Runs in each frame, before the `frame` event: ends the sounds that are over.
    pub(super) fn begin_sound(&self) {
        let (time, mut ended) = (self.time.get(), Vec::new());
        self.sound.playing.borrow_mut().retain(|_, Playing { cue, length, owner, on_end }| {
            cue.advance(if cue.keeps_real_time() { time.real_dt } else { time.dt });
            if cue.looping && cue.entity.is_some_and(|id| self.replica().entity(id).is_none()) {
                (cue.stopping, cue.fade, *on_end) = (true, 0.0, None);
                self.presentation.borrow_mut().cues.push(Cue::Sound(cue.clone()));
            }
            let is_over = cue.remaining(*length).is_some_and(|seconds| seconds < 1e-6);
            ended.extend(on_end.take_if(|_| is_over).map(|on_end| (*owner, on_end)));
            !is_over
        });
        for (owner, on_end) in ended {
            self.run(owner, &on_end, &[], || "in the `on_end` of a sound".into());
        }
    }

    fn conduct(&self, handle: &SoundHandle, change: impl FnOnce(SoundCue) -> Result<SoundCue>) -> Result {
        let mut sounds = self.sound.playing.borrow_mut();
        let Some(playing) = sounds.get_mut(&handle.number()) else { return Ok(()) };
        let cue = change(playing.cue.clone())?;
        add(&mut self.presentation.borrow_mut().cues, Cue::Sound(cue.clone()))?;
        playing.on_end.take_if(|_| cue.stopping);
        playing.cue = cue;
        Ok(())
    }
}

namespace!(
    /// Sounds that only this player hears. A load or a reload ends them.
    pub static SOUND: Namespace<Viewer> = Functions("sound");

    /// Plays a WAV or Ogg Vorbis file. A loop goes on until it is stopped, or its entity is gone or offline.
    ///
    /// ```lua client
    /// net.on("paid", function() sound.play("sounds/buy.wav", { group = "interface" }) end)
    /// ```
    fn play(viewer: &Viewer, file: String, options: Option<PlayOptions>) -> Result<SoundHandle> {
        let State { playing, started, has_warned } = &viewer.sound;
        let number = started.replace(started.get() + 1);
        let (mut cue, options) = viewer.new_sound(SoundId::Client(number), &file, options)?;
        if options.get::<Option<Value>>("player")?.is_some() {
            return Err("`player` is for the simulation; a client's sounds are heard by its own player alone".into());
        }
        let (on_end, length) = (options.get("on_end")?, viewer.named_sound_length(&cue.source.file));
        if let Some(seen) = options.get_in::<_, Option<Seen>>(viewer, "entity")? {
            cue.entity = Some(seen.id());
            cue.position = viewer.replica().entity(seen.id()).map(|entity| entity.position);
        }
        if playing.borrow().len() >= MOST_SOUNDS {
            if !has_warned.replace(true) {
                viewer.warn_of_too_many_sounds();
            }
        } else if cue.entity.is_none() || cue.position.is_some() {
            add(&mut viewer.presentation.borrow_mut().cues, Cue::Sound(cue.clone()))?;
            playing.borrow_mut().insert(number, Playing { cue, length, owner: viewer.starter(), on_end });
        }
        Ok(SoundHandle::new(viewer, number))
    }

    /// Returns the seconds that a file lasts at pitch 1.
    fn length(viewer: &Viewer, file: String) -> f64 {
        viewer.named_sound_length(&viewer.asset_path(&file))
    }
);

namespace!(
    /// A sound that `sound.play` has started. Once it is over, its methods do nothing.
    pub static METHODS: Namespace<Viewer> = Methods("Sound");

    /// Ends it, at once or over `fade` seconds. Its `on_end` is not called.
    fn stop(viewer: &Viewer, this: SoundHandle, fade: Option<f32>) -> Result {
        viewer.conduct(&this, |cue| stopped(cue, fade))
    }

    /// Changes its volume, pitch or place.
    fn change(viewer: &Viewer, this: SoundHandle, change: Change) -> Result {
        viewer.conduct(&this, |cue| change.apply(cue))
    }

    /// Returns whether it has neither ended nor been stopped.
    fn is_playing(viewer: &Viewer, this: SoundHandle) -> bool {
        viewer.sound.playing.borrow().get(&this.number()).is_some_and(|playing| !playing.cue.stopping)
    }
);

pub(super) fn install(viewer: &Rc<Viewer>) {
    let methods = viewer.vm.table();
    METHODS.fill(viewer, &methods);
    viewer.install_sound_handles(methods);
}
