//! `sound`: what players hear.
//!
//! A playing sound is a timer that is due at its end, with its last cue in its record. So it is saved, charged to its
//! mod and put to sleep with it as any timer is, and nothing in the simulation depends on what is heard.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use tidelock_sim::{Cue, PlayerId, SoundCue, SoundId, TICK_SECONDS, delay_ticks};

use super::Sim;
use super::entity::Entity;
use super::player::Player;
use crate::declare::{Result, namespace};
use crate::realm::pending::Entry;
use crate::sound::{Change, MOST_SOUNDS, PlayOptions, SoundHandle, stopped};
use crate::vm::{Function, Value};

/// The key of the cue in a timer's record. Saves store it.
const CUE: &str = "_sound";

/// The sounds that players are told of. It follows from the records, and may still hold some that have ended.
#[derive(Default)]
pub(super) struct Playlist {
    cues: RefCell<BTreeMap<u64, SoundCue>>,
    pruned_at: Cell<u64>,
    has_warned: Cell<bool>,
}

fn cue_of(entry: &Entry) -> Option<SoundCue> {
    SoundCue::unpack(entry.record.field(CUE).as_str()?.bytes()).filter(|cue| cue.id == SoundId::Simulation(entry.id))
}

impl Sim {
    /// Lists the sounds of a restored game, once its timers are indexed.
    pub(super) fn resume_sounds(&self) {
        let key = self.vm.string(CUE);
        let entries = self.pending.select(|entry| !entry.record.get(&key).is_nil());
        let cues = entries.iter().filter_map(|entry| Some((entry.id, cue_of(entry)?)));
        self.playlist.cues.replace(cues.take(MOST_SOUNDS).collect());
    }

    /// The sounds that are playing for a player.
    pub(super) fn publish_sounds(&self, viewer: PlayerId) -> Vec<SoundCue> {
        self.forget_ended_sounds();
        let cues = self.playlist.cues.borrow();
        cues.values().filter(|cue| cue.player.is_none_or(|player| player == viewer)).cloned().collect()
    }

    fn forget_ended_sounds(&self) {
        self.playlist.cues.borrow_mut().retain(|id, _| self.pending.get(*id).is_some());
    }

    /// A sound's timer, and the sound as it is now.
    fn playing(&self, handle: &SoundHandle) -> Option<(Entry, SoundCue)> {
        let entry = self.pending.get(handle.number())?;
        let (mut cue, now) = (cue_of(&entry)?, self.tick.get());
        cue.advance(now.saturating_sub(cue.tick) as f64 * TICK_SECONDS);
        Some((entry, SoundCue { tick: now, ..cue }))
    }

    /// Makes a cue the truth about its sound, and tells the players.
    fn conduct(&self, entry: &Entry, cue: SoundCue) {
        let remaining = cue.remaining(self.sound_length(&cue.source.file));
        self.pending.set_wait(entry, remaining.map(|seconds| self.tick.get() + delay_ticks(seconds)), Value::Nil);
        entry.record.set_field(CUE, self.vm.string(cue.pack()));
        let Playlist { cues, pruned_at, has_warned } = &self.playlist;
        if cues.borrow().len() >= MOST_SOUNDS && pruned_at.replace(cue.tick) != cue.tick {
            self.forget_ended_sounds();
        }
        if cues.borrow().len() < MOST_SOUNDS || cues.borrow().contains_key(&entry.id) {
            cues.borrow_mut().insert(entry.id, cue.clone());
            self.cue(Cue::Sound(cue));
        } else if !has_warned.replace(true) {
            self.warn_of_too_many_sounds();
        }
    }
}

namespace!(
    /// Sounds for the players to hear. They are saved with the game, and end at the same tick with or without a device.
    pub static SOUND: Namespace<Sim> = Functions("sound");

    /// Plays a WAV or Ogg Vorbis file. A loop goes on until it is stopped, its entity is destroyed or the mode changes.
    ///
    /// ```lua
    /// events.on("shot_fired", function(shooter)
    ///     sound.play("sounds/rifle.wav", { entity = shooter, range = 200, pitch_variation = 0.05 })
    /// end)
    /// ```
    fn play(sim: &Sim, file: String, options: Option<PlayOptions>) -> Result<SoundHandle> {
        sim.in_play("`sound.play`")?;
        let (mut cue, options) = sim.new_sound(SoundId::Simulation(sim.pending.next_id.get()), &file, options)?;
        if let Some(entity) = options.get_in::<_, Option<Entity>>(sim, "entity")? {
            (cue.entity, cue.position) = (Some(entity.id), Some(sim.world().position(entity.slot)));
        }
        cue.player = options.get_in::<_, Option<Player>>(sim, "player")?.and_then(|player| player.id());
        let on_end = options.get::<Option<Function>>("on_end")?;
        sim.named_sound_length(&cue.source.file);
        let entry = sim.start("timer", sim.starter(), on_end, &[], |record, keys| {
            if cue.looping {
                record.set(&keys.entity, cue.entity.map(|id| id.0 as f64));
                record.set(&keys.scope, sim.vm.string("mode"));
            }
        });
        sim.conduct(&entry, cue);
        Ok(SoundHandle::new(sim, entry.id))
    }

    /// Returns the seconds that a file lasts at pitch 1.
    fn length(sim: &Sim, file: String) -> f64 {
        sim.named_sound_length(&sim.asset_path(&file))
    }
);

namespace!(
    /// A sound that `sound.play` has started. Once it is over, its methods do nothing.
    pub static METHODS: Namespace<Sim> = Methods("Sound");

    /// Ends it, at once or over `fade` seconds. Its `on_end` is not called.
    fn stop(sim: &Sim, this: SoundHandle, fade: Option<f32>) -> Result {
        let Some((entry, cue)) = sim.playing(&this) else { return Ok(()) };
        sim.conduct(&entry, stopped(cue, fade)?);
        entry.record.set(&sim.pending.keys.callback, Value::Nil);
        Ok(())
    }

    /// Changes its volume, pitch or place.
    fn change(sim: &Sim, this: SoundHandle, change: Change) -> Result {
        let Some((entry, cue)) = sim.playing(&this) else { return Ok(()) };
        sim.conduct(&entry, change.apply(cue)?);
        Ok(())
    }

    /// Returns whether it has neither ended nor been stopped.
    fn is_playing(sim: &Sim, this: SoundHandle) -> bool {
        sim.playing(&this).is_some_and(|(_, cue)| !cue.stopping)
    }
);

pub(super) fn install(sim: &Rc<Sim>) {
    sim.install_sound_handles(sim.methods_of("Sound"));
}
